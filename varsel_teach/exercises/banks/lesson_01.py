"""Lesson 1: why select, the full model and the global F test."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Choice
from varsel_teach.models.fitting import lm

bank = Bank()


@bank.exercise(
    "1.1",
    'La formule "y ~ ." prend toutes les variables. Le modèle s\'ajuste sur train.',
    "Reprenez la dernière ligne de la cellule précédente, avec votre modèle au lieu de true_model.",
)
def error_on_new_rows() -> Number:
    simulated = simulate(1040, 20, coef=[1, 1, 1], seed=1)
    train, new = simulated.iloc[:40], simulated.iloc[40:]

    def error(fitted_on: pd.DataFrame, scored_on: pd.DataFrame, terms: str = ".") -> float:
        predicted = lm(f"y ~ {terms}", fitted_on).predict(scored_on)
        return float(np.mean((scored_on["y"] - predicted) ** 2))

    leak = "Votre modèle a été ajusté avec les lignes de new : elles ne sont plus nouvelles."
    return Number(
        error(train, new),
        [
            (error(train, train), "C'est l'erreur sur les lignes de l'ajustement."),
            (error(new, new), leak),
            (error(simulated, new), leak),
            (error(train, new, "x1 + x2 + x3"), "C'est l'erreur du modèle à trois variables."),
            (
                (new["y"] - lm("y ~ .", train).predict(new)).mean() ** 2,
                "C'est le carré de la moyenne : élevez chaque écart au carré avant de moyenner.",
            ),
            (error(train, new) * len(new), "C'est la somme des carrés ; on attend leur moyenne."),
        ],
    )


@bank.exercise(
    "1.2",
    "Posez-vous deux questions : prévoit-il bien ? Décrit-il une cause ?",
    "Si le maire interdisait les glaces, y aurait-il moins de coups de soleil ?",
)
def kind_of_model() -> Choice:
    return Choice(
        "prédictif",
        ["explicatif", "prédictif", "les deux", "aucun"],
        [
            ("explicatif", "Un coefficient significatif indique une liaison, pas une cause."),
            ("les deux", "Agir sur les ventes de glaces changerait-il les coups de soleil ?"),
            ("aucun", "Relisez ce qui se passe l'été suivant."),
        ],
    )


@bank.exercise(
    "1.3",
    "Pour combien de variables reste-t-il une décision à prendre ?",
    "Chaque décision, garder ou écarter, double le total. La puissance s'écrit **.",
)
def models_left() -> Number:
    candidates, imposed = 15, 2
    free = candidates - imposed
    return Number(
        2**free,
        [
            (2**candidates, "Vous comptez aussi les modèles sans l'âge ou sans le poids."),
            (2**candidates - imposed, "Imposer une variable écarte bien plus d'un modèle."),
            (2 ** (candidates - 1), "Deux variables sont imposées, et non une seule."),
            (2**free - 1, "Le modèle réduit à l'âge et au poids compte aussi."),
            (free**2, "Vous avez échangé la base et l'exposant."),
            (2 * free, "Les possibilités se multiplient, elles ne s'additionnent pas."),
            (2 ^ free, "Avez-vous écrit ^ ? En Python, la puissance s'écrit **."),
        ],
    )


@bank.exercise(
    "1.4",
    "Combien de coefficients ce modèle a-t-il ? Et combien de colonnes a X2 ?",
    "Construisez X2 comme X, avec np.column_stack et np.ones(n).",
)
def repaired_coefficients() -> Numbers:
    immuno, kept = load_data("immuno"), ["IL12", "IL4"]
    through_origin = np.linalg.lstsq(immuno[kept], immuno["IFNg"], rcond=None)[0]
    theta = lm("IFNg ~ IL12 + IL4", immuno).params
    return Numbers(
        theta,
        [
            (through_origin, "C'est le résultat de votre camarade : où est passé β ?"),
            (theta[kept], "Les pentes sont justes, mais θ contient aussi la constante."),
            (
                lm("IFNg ~ .", immuno).params[theta.index],
                "Ces coefficients viennent du modèle complet : il faut les réestimer.",
            ),
        ],
    )


@bank.exercise(
    "1.5",
    "Écrivez la ligne que cette expérience occuperait dans X, avec np.array([...]).",
    "Cette ligne a six éléments, comme theta. Multipliez les deux avec @.",
)
def prediction() -> Number:
    intercept, *slopes = lm("IFNg ~ .", load_data("immuno")).params
    signals = np.array([5000, 200, 40000, 600, 1000])
    return Number(
        intercept + signals @ slopes,
        [
            (signals @ slopes, "Il manque la constante β."),
            (
                np.append(signals, 1) @ [intercept, *slopes],
                "Le 1 de la constante se place en premier, comme dans X.",
            ),
            (intercept + signals @ np.abs(slopes), "Un des coefficients est négatif."),
        ],
        # The coefficients may be copied from the table, which has four digits.
        tolerance=2e-4,
    )


def _f_statistics() -> list[tuple[Callable[[float, float, int, int], float], str]]:
    """From (SCT, SCR, n, p): the right formula, then the usual wrong ones."""
    return [
        (lambda tss, rss, n, p: (tss - rss) / p / (rss / (n - p - 1)), ""),
        (
            lambda tss, rss, n, p: (tss - rss) / rss,
            "Divisez chaque somme de carrés par ses degrés de liberté.",
        ),
        (
            lambda tss, rss, n, p: (tss - rss) / (p + 1) / (rss / (n - p - 1)),
            "Au numérateur, la constante ne compte pas : elle est dans les deux modèles.",
        ),
        (
            lambda tss, rss, n, p: (tss - rss) / p / (rss / (n - p)),
            "Recomptez les degrés de liberté résiduels : la constante en consomme un.",
        ),
        (
            lambda tss, rss, n, p: (tss - rss) / p / (tss / (n - 1)),
            "Le dénominateur se calcule sur le modèle complet, pas sur M1.",
        ),
        (
            lambda tss, rss, n, p: (tss - rss) / p / (rss / (n - p - 2)),
            "Il manque un degré de liberté résiduel : ne retirez la constante qu'une fois.",
        ),
        (
            lambda tss, rss, n, p: (tss - rss) / p / (rss / n),
            "Au dénominateur, la SCR se divise par ses degrés de liberté, pas par n.",
        ),
        (
            lambda tss, rss, n, p: tss / (n - 1) / (rss / (n - p - 1)),
            "Le numérateur mesure la baisse de SCR d'un modèle à l'autre, pas la SCR de M1.",
        ),
        (
            lambda tss, rss, n, p: (tss - rss) / p / rss / (n - p - 1),
            "Il manque des parenthèses autour du dénominateur.",
        ),
    ]


_STUDY_N, _STUDY_P = 40, 4


@bank.exercise(
    "1.6",
    "Les ddl résiduels valent n − 1 pour le modèle sans variable, n − p − 1 pour le complet.",
    "Divisez la baisse de SCR par p, puis le tout par SCR / (n − p − 1) du modèle complet.",
)
def statistic_from_table() -> Number:
    (expected, _), *mistakes = [
        (formula(180, 144, _STUDY_N, _STUDY_P), message) for formula, message in _f_statistics()
    ]
    return Number(expected, mistakes)


@bank.exercise(
    "1.7",
    "Les degrés de liberté de la loi sont les deux diviseurs de l'exercice 1.6, dans l'ordre.",
    "Le seuil laisse une probabilité δ à sa droite : stats.f(…, …).ppf(1 - δ).",
)
def rejection_threshold() -> Number:
    p, residual = _STUDY_P, _STUDY_N - _STUDY_P - 1
    law = stats.f(p, residual)
    return Number(
        law.ppf(0.99),
        [
            (law.ppf(0.95), "C'est le seuil au niveau 5 %."),
            (law.ppf(0.9), "C'est le seuil au niveau 10 % : 1 % s'écrit 0.01."),
            (law.sf(statistic_from_table().expected), "C'est la p-valeur ; on demande le seuil."),
            (law.sf(0.99), "sf renvoie une probabilité ; un seuil est un quantile."),
            (law.ppf(0.01), "Ce quantile laisse 1 % à sa gauche ; on rejette à droite."),
            (law.ppf(0.995), "On ne rejette que d'un côté : ne divisez pas δ par deux."),
            (stats.f(residual, p).ppf(0.99), "Les deux degrés de liberté sont échangés."),
            (stats.f(p, _STUDY_N - 1).ppf(0.99), "Prenez les ddl résiduels du modèle complet."),
            (stats.f(5, 94).ppf(0.99), "Ce sont les degrés de liberté d'immuno."),
        ],
    )


@bank.exercise(
    "1.8",
    "Une fois n et p lus, construisez X en ajoutant à variables la colonne de 1.",
    "Enchaînez les calculs de la leçon : theta, la SCR, la SCT, puis la statistique.",
)
def global_f() -> Function:
    def using(formula: Callable[..., float], intercept: bool = True) -> Callable[..., float]:
        def statistic(variables: np.ndarray, y: np.ndarray) -> float:
            n, p = variables.shape
            matrix = np.column_stack([np.ones(n), variables]) if intercept else variables
            rss = np.linalg.lstsq(matrix, y, rcond=None)[1].item()
            return formula(n * y.var(), rss, n, p)

        return statistic

    (right, _), *wrong = _f_statistics()
    immuno_tss = lm("IFNg ~ 1", load_data("immuno")).ssr
    samples = [
        simulate(n, p, coef=[1], intercept=3, seed=n).to_numpy()
        for n, p in ((25, 2), (60, 7), (15, 4))
    ]
    return Function(
        using(right),
        [(sample[:, 1:], sample[:, 0]) for sample in samples],
        [
            (using(right, intercept=False), "Il manque la colonne de 1."),
            (
                using(lambda tss, rss, n, p: right(tss, rss, n, p + 1)),
                "Votre p compte la colonne de 1 : lisez-le avant de l'ajouter.",
            ),
            (
                using(lambda tss, rss, n, p: right(tss, rss, n, 5)),
                "Votre p est celui d'immuno : recalculez-le dans la fonction.",
            ),
            (
                using(lambda _, rss, n, p: right(immuno_tss, rss, n, p)),
                "Votre SCT est celle d'immuno : recalculez-la dans la fonction.",
            ),
            *((using(formula), message) for formula, message in wrong),
        ],
    )


bank.question(
    "On ajoute à un modèle une variable tirée au hasard. Que devient la SCR ?",
    right="Elle baisse, ou au pire ne change pas.",
    because="Un coefficient nul redonnerait l'ancien modèle : on fait au moins aussi bien.",
    wrong={
        "Elle monte, car la variable ajoute du bruit.": (
            "C'est l'erreur sur de nouvelles lignes qui monte en moyenne, pas la SCR."
        ),
        "Elle reste exactement la même.": "Le hasard crée presque toujours un petit lien.",
        "Elle monte ou baisse selon le tirage.": "Seule l'ampleur de la baisse en dépend.",
    },
)
bank.question(
    "On passe de 10 à 12 variables candidates. Que devient le nombre de modèles ?",
    right="Il est multiplié par 4.",
    because="Chaque variable le double : on passe de 1 024 à 4 096.",
    wrong={
        "Il augmente de 2.": "Chaque ancien modèle peut recevoir chaque nouvelle variable.",
        "Il est multiplié par 2.": "Il double déjà avec une seule variable de plus.",
        "Il passe de 100 à 144.": "Le nombre de modèles est 2 puissance p, et non p au carré.",
    },
)
bank.question(
    "Le test global rejette H₀. Que peut-on en conclure ?",
    right="Au moins un coefficient αⱼ n'est pas nul.",
    because="C'est le contraire de « tous sont nuls ». Le test ne dit pas lequel.",
    wrong={
        "Aucun des coefficients αⱼ n'est nul.": "Une seule variable utile peut suffire.",
        "Le modèle complet est le meilleur de tous les modèles.": "On ne l'a comparé qu'à M1.",
        "Le modèle prédit avec précision.": "Sur immuno, on rejette H₀ avec un R² de 30 %.",
    },
)
bank.question(
    "Avec 50 individus et 4 variables, quelle est la taille de la matrice X du modèle complet ?",
    right="50 lignes et 5 colonnes",
    because="Une ligne par individu ; une colonne par variable, plus la colonne de 1.",
    wrong={
        "50 lignes et 4 colonnes": "Il manque la colonne de la constante.",
        "5 lignes et 5 colonnes": "Ce sont les dimensions de la transposée de X multipliée par X.",
        "45 lignes et 5 colonnes": "45 est le nombre de degrés de liberté résiduels.",
    },
)
bank.question(
    "La sélection retient IL12. Qu'est-ce qui établirait que ce signal agit sur l'IFNg ?",
    right="Voir l'IFNg changer quand on impose la dose d'IL12.",
    because="En agissant sur le signal, on écarte les causes communes : c'est la troisième étape.",
    wrong={
        "Retrouver le même coefficient sur 10 000 lignes de plus.": (
            "La liaison serait certaine, mais une cause commune la produirait tout aussi bien."
        ),
        "Le voir rester significatif, les quatre autres signaux étant fixés.": (
            "Un sixième signal, que l'on n'a pas mesuré, peut agir à la fois sur IL12 et l'IFNg."
        ),
        "Bien prédire l'IFNg de nouvelles expériences.": (
            "Les glaces prédisent bien les coups de soleil de l'été suivant, sans les causer."
        ),
    },
)
