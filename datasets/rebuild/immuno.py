"""Reconstruct immuno.csv from the 210 figures that the lecture prints.

The figures fix the means and the covariance matrix. Rows are then drawn at random and moved
until they have those moments and the printed residual quantiles. They are not measurements.
"""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, special

HERE = Path(__file__).parent
NAMES = ["IL12", "IL1", "IL6", "IL4", "IL5", "IFNg"]
N_ROWS = 100
FIRST_ROWS = [
    [0, 0, 0, 101.40, 206.88, 10.97],
    [106.42, 73.74, 173185.80, 244.55, 1381.31, 9.93],
    [540, 176, 216608, 146, 686, 9.51],
    [73.2, 130, 48242, 134, 502, 9.84],
    [1.13, 0.25, 872, 304, 536, 11.1],
    [0, 0.31, 0, 204, 1886, 10.0],
]
LAST_ROWS = [[23, 2.1, 25088, 690, 1388, 10.7], [248, 236, 46309, 1278, 2492, 11.1]]

# The fit of the moments stalls unless it starts near the answer.
START_MEANS = np.array([1422.73, 224.449, 38839.2, 272.016, 1054.32, 9.49175])
START_DEVIATIONS = np.array([5568.21, 769.813, 60960.9, 279.890, 980.622, 1.43979])
START_CORRELATIONS = [
    *(0.00512, 0.00356, -0.08945, -0.23070, 0.37600),
    *(0.60624, -0.18700, -0.21740, 0.14509),
    *(-0.17068, -0.29571, 0.21276),
    *(0.48396, 0.23902),
    -0.12031,
]

FIGURES = pd.read_csv(HERE / "immuno_figures.csv", dtype=str, keep_default_na=False)
FIGURES["value"] = FIGURES["printed"].astype(float)
FIGURES["unit"] = [10.0 ** int(Decimal(text).as_tuple().exponent) for text in FIGURES["printed"]]
IS_QUANTILE = FIGURES["statistic"] == "residual_quantile"


def columns_of(model: str) -> list[int]:
    return [NAMES.index(name) for name in model.split("+") if name != "1"]


def regress(columns: list[int], means: np.ndarray, scatter: np.ndarray) -> tuple:
    """Coefficients, their unscaled variances (intercept first) and the RSS, from the moments."""
    inverse = np.linalg.inv(scatter[np.ix_(columns, columns)])
    slopes = inverse @ scatter[columns, -1]
    centre = means[columns]
    coefficients = np.r_[means[-1] - centre @ slopes, slopes]
    variances = np.r_[1 / N_ROWS + centre @ inverse @ centre, np.diag(inverse)]
    return coefficients, variances, scatter[-1, -1] - slopes @ scatter[columns, -1]


def figure(statistic: str, model: str, term: str, means: np.ndarray, scatter: np.ndarray) -> float:
    columns = columns_of(model)
    coefficients, variances, rss = regress(columns, means, scatter)
    size = len(columns) + 1
    df = N_ROWS - size
    if statistic in ("coef", "std_error", "t_value", "p_value"):
        position = ["Intercept", *model.split("+")].index(term)
        estimate, error = coefficients[position], np.sqrt(variances[position] * rss / df)
        p_value = 2 * special.stdtr(df, -abs(estimate / error))
        values = {"coef": estimate, "std_error": error, "t_value": estimate / error}
        return values.get(statistic, p_value)
    if statistic.startswith(("drop", "nested", "global")):
        removed = columns_of(term or model)
        gain = regress([c for c in columns if c not in removed], means, scatter)[2] - rss
        fisher = gain / len(removed) / (rss / df)
        if statistic.endswith("_p"):
            return special.fdtrc(len(removed), df, fisher)
        return fisher if statistic.endswith("_F") else gain
    misfit = N_ROWS * np.log(rss / N_ROWS)
    constant = N_ROWS * (1 + np.log(2 * np.pi))
    return {
        "rss": rss,
        "r2": 1 - rss / scatter[-1, -1],
        "adj_r2": 1 - rss / df / (scatter[-1, -1] / (N_ROWS - 1)),
        "sigma": np.sqrt(rss / df),
        "step_AIC": misfit + 2 * size,
        "step_BIC": misfit + np.log(N_ROWS) * size,
        "AIC": constant + misfit + 2 * (size + 1),
        "BIC": constant + misfit + np.log(N_ROWS) * (size + 1),
    }[statistic]


def fit_moments() -> tuple[np.ndarray, np.ndarray]:
    lower = np.tril_indices(6)
    correlations = np.eye(6)
    correlations[np.triu_indices(6, 1)] = START_CORRELATIONS
    factor = np.linalg.cholesky(correlations + np.triu(correlations, 1).T)
    start = np.r_[START_MEANS / START_DEVIATIONS, factor[lower]]

    def moments(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cholesky = np.zeros((6, 6))
        cholesky[lower] = parameters[6:]
        cholesky *= START_DEVIATIONS[:, None]
        return parameters[:6] * START_DEVIATIONS, (N_ROWS - 1) * cholesky @ cholesky.T

    rows = list(FIGURES[~IS_QUANTILE].itertuples())

    def errors(parameters: np.ndarray) -> np.ndarray:
        state = moments(parameters)
        misses = [(figure(r.statistic, r.model, r.term, *state) - r.value) / r.unit for r in rows]
        # The means keep one degree of freedom, which the last entries pin.
        return np.r_[misses, parameters[:6] - start[:6]]

    return moments(optimize.least_squares(errors, start, method="lm").x)


def draw_rows(means: np.ndarray, scatter: np.ndarray, seed: int) -> np.ndarray | None:
    """Move log-normal rows by minimum-norm Gauss-Newton steps; None if they do not converge."""
    deviations = np.sqrt(np.diag(scatter) / (N_ROWS - 1))
    norms = np.outer(deviations, deviations) * (N_ROWS - 1)
    targets = []
    for model, printed in FIGURES[IS_QUANTILE].groupby("model"):
        columns = columns_of(model)
        coefficients = regress(columns, means, scatter)[0]
        targets.append((columns, coefficients, printed["term"].astype(float), printed["value"]))

    def table(logs: np.ndarray) -> np.ndarray:
        return np.vstack([FIRST_ROWS, np.exp(logs).reshape(-1, 6), LAST_ROWS])

    def gaps(logs: np.ndarray) -> np.ndarray:
        rows = table(logs)
        parts = [
            (rows.mean(axis=0) - means) / deviations,
            ((np.cov(rows.T) * (N_ROWS - 1) - scatter) / norms)[np.triu_indices(6)],
        ]
        for columns, coefficients, levels, values in targets:
            residuals = rows[:, -1] - coefficients[0] - rows[:, columns] @ coefficients[1:]
            parts.append(np.quantile(residuals, levels.to_numpy()) - values.to_numpy())
        return np.concatenate(parts)

    spread = np.sqrt(np.log1p((deviations / means) ** 2))
    normal = np.random.default_rng(seed).multivariate_normal(
        np.zeros(6), scatter / norms, 92, method="cholesky"
    )
    logs = (np.log(means) - spread**2 / 2 + spread * normal).ravel()
    weights = np.tile(spread, 92)
    for _ in range(80):
        gap = gaps(logs)
        if np.abs(gap).max() < 1e-12:
            return table(logs)
        jacobian = optimize.approx_fprime(logs, gaps, 1e-7) * weights
        move = np.linalg.lstsq(jacobian, -gap)[0]
        logs = logs + weights * move * min(1, 0.4 / np.abs(move).max())
    return None


if __name__ == "__main__":
    fitted = fit_moments()
    rows = next(rows for seed in range(50) if (rows := draw_rows(*fitted, seed)) is not None)
    immuno = pd.DataFrame(rows, columns=NAMES)[["IFNg", *NAMES[:-1]]]
    immuno.to_csv(HERE.parent / "immuno.csv", index=False, float_format="%.12g")
