"""Simulate anopheles.csv. Only the outline of the survey is published; see the card."""

from pathlib import Path

import numpy as np
import pandas as pd

VILLAGES, HOUSES_PER_VILLAGE, MISSIONS = 9, 4, 17
DISPERSION = 0.5  # variance = mean + DISPERSION × mean²
# By month: southern Benin has two rainy seasons a year.
SEASONS = ["grande_seche"] * 3 + ["grandes_pluies"] * 4 + ["petite_seche"]
SEASONS += ["petites_pluies"] * 3 + ["grande_seche"]
RAIN_CHANCE = {
    "grande_seche": 0.08,
    "grandes_pluies": 0.45,
    "petite_seche": 0.2,
    "petites_pluies": 0.35,
}
SEASON_EFFECT = {
    "grande_seche": 0.0,
    "grandes_pluies": 1.2,
    "petite_seche": 0.3,
    "petites_pluies": 0.8,
}


def simulate(generator: np.random.Generator) -> pd.DataFrame:
    n_houses = VILLAGES * HOUSES_PER_VILLAGE
    house = np.repeat(np.arange(n_houses), MISSIONS)
    village = house // HOUSES_PER_VILLAGE
    mission = np.tile(np.arange(MISSIONS), n_houses)
    dates = pd.date_range("2007-07-15", periods=MISSIONS, freq="42D")
    seasons = [SEASONS[month - 1] for month in dates.month]

    def per_house(levels: list[str]) -> np.ndarray:
        return generator.choice(levels, n_houses)[house]

    def shared_within_village(levels: list[str]) -> np.ndarray:
        tendency = np.repeat(generator.beta(2, 2, VILLAGES), HOUSES_PER_VILLAGE)
        return np.array(levels)[generator.binomial(1, tendency)][house]

    def per_catch(levels: list[str], chances: list[float]) -> np.ndarray:
        return generator.choice(levels, len(house), p=chances)

    chances = [RAIN_CHANCE[season] for season in seasons]
    rainy_days = generator.binomial(10, chances, (VILLAGES, MISSIONS))
    rainfall = rainy_days * generator.gamma(4, 0.4, rainy_days.shape)
    table = pd.DataFrame(
        {
            "village": [f"V{number + 1}" for number in village],
            "house": [f"M{number + 1:02}" for number in house],
            "mission": mission + 1,
            "season": np.array(seasons)[mission],
            "rainy_days": rainy_days[village, mission],
            "rainfall": rainfall[village, mission].round(1),
            "temperature": generator.normal(25, 1.5, rainy_days.shape)[village, mission].round(1),
            "moon": generator.choice(["nouvelle", "pleine", "quartier"], rainy_days.shape)[
                village, mission
            ],
            "vegetation": shared_within_village(["clairsemee", "dense"]),
            "soil": shared_within_village(["sec", "humide"]),
            "watercourse": shared_within_village(["non", "oui"]),
            "roof": per_house(["paille", "tole", "tuile"]),
            "walls": per_house(["banco", "bois", "ciment"]),
            "openings": generator.integers(1, 6, n_houses)[house],
            "inhabitants": 1 + generator.poisson(3, n_houses)[house],
            "bednet": per_house(["non", "oui"]),
            "repellent": per_catch(["non", "oui"], [0.7, 0.3]),
            "containers": per_catch(["non", "oui"], [0.6, 0.4]),
            "works": per_catch(["non", "oui"], [0.85, 0.15]),
        }
    )
    dense = table["vegetation"] == "dense"
    log_mean = (
        -1.6
        + table["season"].map(SEASON_EFFECT)
        + 0.06 * table["rainfall"]
        + 0.4 * dense
        + 0.4 * (table["soil"] == "humide")
        + 0.7 * (table["watercourse"] == "oui")
        + 0.1 * table["rainy_days"] * dense
        + generator.normal(0, 0.35, VILLAGES)[village]
        + generator.normal(0, 0.2, n_houses)[house]
    )
    luck = generator.gamma(1 / DISPERSION, DISPERSION, len(table))
    table.insert(0, "anopheles", generator.poisson(np.exp(log_mean) * luck))
    return table


if __name__ == "__main__":
    path = Path(__file__).parents[1] / "anopheles.csv"
    simulate(np.random.default_rng(2007)).to_csv(path, index=False)
