"""Lesson 5: penalised likelihood."""

from collections.abc import Callable
from itertools import count
from math import e, log, pi

import numpy as np
import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Terms
from varsel_teach.models.comparison import aic, bic
from varsel_teach.models.compression import compress
from varsel_teach.models.criteria import PENALTIES
from varsel_teach.models.fitting import lm
from varsel_teach.selection.subsets import regsubsets

bank = Bank()

_BORROWED_CONSTANT = "La variable C de la leçon vaut pour n = 100 : recalculez-la."


def _constant(n: int) -> float:
    return n * (1 + log(2 * pi))


@bank.exercise(
    "5.1",
    "Calculez d'abord −2 ln L = C + n ln(SCR/n), avec C = n (1 + ln 2π).",
    "Ajoutez 2 par coefficient, sans oublier la constante β. En Python, π s'écrit np.pi.",
)
def aic_from_rss() -> Number:
    n, size, rss = 30, 4, 12
    constant, borrowed = _constant(n), _constant(len(load_data("immuno")))
    misfit, penalty = constant + n * log(rss / n), 2 * (size + 1)
    return Number(
        misfit + penalty,
        [
            (misfit + penalty - 2, "Il manque un coefficient dans la pénalité : β compte."),
            (misfit + penalty + 2, "Vous avez un paramètre de trop : ici, σ² ne compte pas."),
            (misfit + penalty - constant, "Il manque la constante C."),
            (misfit + penalty - constant + borrowed, _BORROWED_CONSTANT),
            (constant + n * log(rss) + penalty, "Dans le logarithme, divisez la SCR par n."),
            (misfit - penalty, "La pénalité s'ajoute : elle doit dégrader le critère."),
            (-misfit / 2 + penalty, "Le premier terme est −2 ln L, et non ln L."),
            (
                constant + n * log(rss / (n - size - 1)) + penalty,
                "Le maximum de vraisemblance divise la SCR par n, pas par n − p − 1.",
            ),
        ],
    )


@bank.exercise(
    "5.2",
    "Comparez les prix d'un coefficient : k = 2 f(n) pour chacun des deux critères.",
    "Résolvez 2 ln(ln n) > 2 en prenant deux fois l'exponentielle ; n est un entier.",
)
def hannan_quinn_threshold() -> Number:
    def first_above(penalty: Callable[[int], float]) -> int:
        return next(n for n in count(3) if penalty(n) > PENALTIES["AIC"](n))

    threshold = first_above(PENALTIES["hq"])
    return Number(
        threshold,
        [
            (threshold - 1, "Pour ce n, le prix est encore juste en dessous de celui de l'AIC."),
            (e**e, "C'est le point où les deux prix sont égaux ; on attend un n entier."),
            (first_above(log), "C'est le seuil du BIC : ici, il y a deux logarithmes."),
            (
                first_above(lambda n: log(log(n))),
                "Vous comparez f(n) à 2 : le prix d'un coefficient est 2 f(n).",
            ),
        ],
    )


@bank.exercise(
    "5.3",
    "Dans le tableau de la section 3, qu'est-ce qui sépare chaque formule de celle de AIC() ?",
    "De step à statsmodels, ajoutez C = n (1 + ln 2π). De statsmodels à R, ajoutez le prix de σ².",
)
def three_conventions() -> Numbers:
    n, announced = 47, np.array([193.29, 324.07, 325.24])
    constant = np.array([_constant(n), 0, 0])
    borrowed = np.array([_constant(len(load_data("immuno"))), 0, 0])
    variance = np.array([2, 2, 0])
    on_r_scale = announced + constant + variance

    def named(values: np.ndarray) -> pd.Series:
        return pd.Series(values, ["Alice", "Bilal", "Chloé"])

    mistakes = [
        (announced, "Ce sont les nombres annoncés : deux d'entre eux sont à convertir."),
        (announced + constant, "C est bien ajoutée. Mais R compte un paramètre de plus."),
        (announced + variance, "Il manque à Alice la constante C, que step omet."),
        (on_r_scale - [2, 0, 0], "Revoyez Alice : step ne compte pas non plus σ²."),
        (on_r_scale - [0, 2, 0], "Revoyez Bilal : statsmodels ne compte pas σ²."),
        (on_r_scale - [0, 4, 0], "Revoyez Bilal : R compte un paramètre de plus, pas de moins."),
        (announced + borrowed + variance, _BORROWED_CONSTANT),
        (on_r_scale - 2, "C'est l'échelle de statsmodels ; on attend celle de R."),
    ]
    return Numbers(named(on_r_scale), [(named(values), why) for values, why in mistakes])


@bank.exercise(
    "5.4",
    "Comparez l'attribut .nobs des deux modèles : sur combien de jours chacun est-il ajusté ?",
    "Avec dropna(subset=[...]), gardez les jours où les trois colonnes utilisées sont connues, "
    "puis réajustez les deux modèles.",
)
def gain_on_common_rows() -> Number:
    ozone = load_data("ozone")
    formulas = "ozone ~ temp_sandburg", "ozone ~ temp_sandburg + pressure_height"
    common = ozone.dropna(subset=["ozone", "temp_sandburg", "pressure_height"])

    def gain(data: pd.DataFrame, score: Callable[..., float] = aic) -> float:
        small, large = (score(lm(formula, data)) for formula in formulas)
        return small - large

    return Number(
        gain(common),
        [
            (gain(ozone), "Les deux modèles ne portent toujours pas sur les mêmes jours."),
            (
                gain(ozone.dropna()),
                "La comparaison est valide, mais dropna() sans subset écarte aussi des jours où "
                "seule manque une colonne que ces modèles n'utilisent pas.",
            ),
            *(
                (
                    gain(rows.dropna(subset=["temp_el_monte", "temp_sandburg"])),
                    "Le tableau common de la leçon a été construit pour d'autres colonnes.",
                )
                for rows in (ozone, common)
            ),
            (gain(common, bic), "Les lignes sont les bonnes, mais c'est l'écart de BIC."),
        ],
    )


@bank.exercise(
    "5.5",
    "Descendez la colonne Education jusqu'à sa première case blanche.",
    "Sur cette ligne, les variables du modèle sont les cases sombres.",
)
def best_without_education() -> Terms:
    swiss = load_data("swiss")
    ranked = regsubsets("Fertility ~ .", swiss, nbest=5).table.sort_values("bic")["terms"]
    without = [terms for terms in ranked if "Education" not in terms]
    return Terms(
        without[0],
        [
            (ranked.iloc[0], "C'est le meilleur de tous, mais il contient Education."),
            (without[-1], "Les meilleurs modèles sont en haut : le BIC se minimise."),
            (
                [name for name in ranked.iloc[0] if name != "Education"],
                "Retirer Education du meilleur modèle ne suffit pas : une autre variable peut "
                "prendre le relais.",
            ),
        ],
    )


@bank.exercise(
    "5.6",
    'Partez des écarts : delta = models["bic"] - models["bic"].min().',
    "Calculez np.exp(-delta / 2), divisez par la somme, et prenez le plus grand de ces poids.",
)
def posterior_of_the_best() -> Number:
    models = regsubsets("IFNg ~ .", load_data("immuno"), nbest=10).table_with_null

    def largest_weight(values: pd.Series) -> float:
        return float(1 / np.exp((values.min() - values) / 2).sum())

    unsigned = np.exp(models["bic"] / 2)
    return Number(
        largest_weight(models["bic"]),
        [
            (
                largest_weight(2 * models["bic"]),
                "Il manque la division par 2 dans l'exponentielle.",
            ),
            (largest_weight(models["aic"]), "Ce poids vient de la colonne aic."),
            *(
                (weight, "Un grand BIC doit donner un petit poids : le signe ?")
                for weight in (unsigned.max() / unsigned.sum(), unsigned.min() / unsigned.sum())
            ),
            (1.0, "Divisez par la somme des poids, pour que leur total fasse 1."),
        ],
    )


@bank.exercise(
    "5.7",
    "np.arange(len(rss)) donne les tailles 0, 1, 2… ; np.log s'applique à tout un tableau.",
    "Calculez n ln(SCR/n) + k (q + 1) pour toutes les tailles ; np.argmin donne la position du "
    "minimum.",
)
def best_size() -> Function:
    def values(rss: np.ndarray, n: int, k: float) -> np.ndarray:
        return np.asarray(n * np.log(rss / n) + k * np.arange(1, len(rss) + 1))

    def size(rss: np.ndarray, n: int, k: float) -> int:
        return int(values(rss, n, k).argmin())

    def first_dip(rss: np.ndarray, n: int, k: float) -> int:
        return int(np.argmax(np.diff(values(rss, n, k), append=np.inf) > 0))

    def case(n: int, coef: list[float], k: float) -> tuple[np.ndarray, int, float]:
        data = simulate(n, 6, coef=coef, sigma=3, seed=1).to_numpy()
        return compress(data[:, 1:], data[:, 0]).nested_rss, n, k

    return Function(
        size,
        [
            case(80, [3, 2, 1], 2),
            case(80, [3, 2, 1], 20),
            case(200, [3, 0, 0, 2], log(200)),  # a local minimum before the global one
            case(50, [], log(50)),
            case(40, [3], 0),
            case(80, [3, 2, 1], 5),  # the third variable is worth k, but not 2 k
        ],
        [
            (lambda rss, n, k: size(rss, n, 2), "Votre fonction ignore k : c'est toujours l'AIC."),
            (
                lambda rss, n, k: size(rss, n, n * k),
                "Il manque le facteur n devant le logarithme.",
            ),
            (lambda rss, n, k: size(rss, n, 2 * k), "Le prix k contient déjà le facteur 2."),
            (
                lambda rss, n, k: np.argmin(rss + k * np.arange(len(rss))),
                "Le terme d'ajustement est n ln(SCR/n), et non la SCR elle-même.",
            ),
            (lambda *case: size(*case) + 1, "Vous comptez les coefficients, pas les variables."),
            (lambda *case: values(*case).argmax(), "Le critère se minimise."),
            (
                lambda *case: values(*case).min(),
                "Vous renvoyez la valeur du minimum ; on attend sa position.",
            ),
            (
                first_dip,
                "Vous vous arrêtez au premier creux : le critère peut redescendre ensuite.",
            ),
        ],
    )


bank.question(
    "La réponse passe des grammes aux kilogrammes, et l'on réajuste tous les modèles. Que "
    "deviennent leurs AIC ?",
    right="Ils baissent tous d'autant : le classement reste le même.",
    because="Chaque SCR est divisée par 1000², ce qui retranche à tous n ln(1000²). Un AIC peut "
    "ainsi devenir négatif : seuls les écarts ont un sens.",
    wrong={
        "Ils ne bougent pas, pas plus que les R².": (
            "Le R² est un rapport de sommes de carrés ; l'AIC dépend de la SCR, qui a une unité."
        ),
        "Ils sont tous divisés par 1000 : le classement reste le même.": (
            "La SCR passe par un logarithme, qui change une division en soustraction."
        ),
        "La pénalité pèse davantage : les petits modèles remontent.": (
            "Le gain d'une variable dépend du rapport de deux SCR, qui n'a pas changé."
        ),
    },
)
bank.question(
    "Avec n = 100, ajouter une variable numérique fait baisser −2 ln L de 3. Qui la garde ?",
    right="L'AIC, mais pas le BIC.",
    because="Le gain dépasse le prix de l'AIC (2), pas celui du BIC (ln 100, environ 4,6).",
    wrong={
        "Le BIC, mais pas l'AIC.": "Dès n = 8, le BIC est le plus sévère des deux.",
        "Les deux, car la vraisemblance augmente.": "Elle augmente toujours : il faut payer k.",
        "Aucun des deux.": "Comparez le gain au prix d'un coefficient pour l'AIC.",
    },
)
bank.question(
    "Quels modèles peut-on comparer directement par leur AIC ?",
    right="y ~ x1 et y ~ log(x2) + x3, sur les mêmes lignes.",
    because="Même réponse, mêmes lignes : les modèles n'ont pas besoin d'être emboîtés.",
    wrong={
        "y ~ x1 et log(y) ~ x1, sur les mêmes lignes.": "Les deux réponses sont différentes.",
        "y ~ x1 sur 200 lignes et y ~ x1 + x2 sur 180 d'entre elles.": (
            "Les deux log-vraisemblances n'additionnent pas les mêmes observations."
        ),
        "y ~ x1 sur deux échantillons de même taille.": "Il faut exactement les mêmes lignes.",
    },
)
bank.question(
    "Le vrai modèle est parmi les candidats, avec d'autres plus grands. Que se passe-t-il quand "
    "n devient très grand ?",
    right="Le BIC finit par le trouver ; l'AIC peut garder des variables en trop.",
    because="Le gain d'une variable inutile ne grandit pas avec n ; le prix du BIC, si.",
    wrong={
        "Les deux critères finissent par le trouver.": (
            "Le prix de l'AIC reste 2 : le hasard continue de le dépasser de temps en temps."
        ),
        "L'AIC finit par le trouver ; le BIC, trop sévère, oublie des variables.": (
            "Le gain d'une variable utile grandit comme n, bien plus vite que ln n."
        ),
        "La pénalité du BIC s'efface, et il choisit le modèle complet.": "ln n augmente avec n.",
    },
)
bank.question(
    "Deux modèles ont les mêmes lignes, la même réponse et quatre variables numériques chacun. "
    "L'AIC préfère le premier. Et le BIC ?",
    right="Il préfère aussi le premier.",
    because="À nombre de coefficients égal, les pénalités s'annulent : la plus petite SCR gagne.",
    wrong={
        "Il préfère le second.": "Le BIC ne s'écarte de l'AIC qu'entre des tailles différentes.",
        "Cela dépend du nombre d'observations.": "Quel que soit n, ils paient la même pénalité.",
        "Il ne peut pas les départager.": "Leurs pénalités sont égales, mais pas leurs SCR.",
    },
)
