"""Lesson 10: the malaria case study, and double cross-validation."""

from collections.abc import Callable
from math import comb

import numpy as np
import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.verbal import Terms
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.families import POISSON
from varsel_teach.selection.lasso import CvLasso, cv_lasso

bank = Bank()

_TRUTH = {"season", "rainfall", "vegetation", "soil", "watercourse", "rainy_days:vegetation"}


def _formula(catches: pd.DataFrame, order: int) -> str:
    covariates = catches.columns.drop(["anopheles", "village", "house", "mission"])
    return f"anopheles ~ ({' + '.join(covariates)})^{order}"


def _predict(design: Design, columns: np.ndarray, test: np.ndarray) -> np.ndarray:
    """As the lesson's predict_village: unlike the engine's refit, it bounds nothing."""
    from statsmodels.genmod.families import Poisson
    from statsmodels.genmod.generalized_linear_model import GLM

    matrix = np.column_stack([np.ones(design.n), design.matrix[:, columns]])
    fit = GLM(design.y[~test], matrix[~test], family=Poisson()).fit()
    return np.asarray(fit.predict(matrix[test]))


@bank.exercise(
    "10.1",
    "Comptez d'abord les colonnes de chaque variable : une de moins que de modalités.",
    "Il y a dix paires de variables. Chacune apporte le produit de ses deux nombres de colonnes.",
)
def column_count() -> Number:
    catches, variables = load_data("anopheles"), "village + season + roof + vegetation + rainfall"
    simple = build_design(f"anopheles ~ {variables}", catches).matrix.shape[1]
    design = build_design(f"anopheles ~ ({variables})^2", catches)
    count = design.matrix.shape[1]
    widths = np.bincount(design.owners)[:5]
    levels = widths + np.array([1, 1, 1, 1, 0])
    return Number(
        count,
        [
            (count + 1, "Vous comptez aussi la constante."),
            (count - simple, "Ce sont les interactions ; ajoutez les effets simples."),
            (
                len(design.formula.terms),
                "C'est le nombre de termes, ou de colonnes d'effets simples : comptez aussi "
                "celles de chaque interaction.",
            ),
            (simple + comb(simple, 2), "On ne croise pas deux colonnes d'un même facteur."),
            (
                int(levels.sum() + np.triu(np.outer(levels, levels), 1).sum()),
                "La modalité de référence d'un facteur n'a pas de colonne.",
            ),
        ],
    )


@bank.exercise(
    "10.2",
    "Sur quelles lignes les corrélations ont-elles été calculées ?",
    "Recopiez la boucle de held_out_deviance. À chaque tour, appelez most_correlated sur "
    "noise[~test] et X[~test].",
)
def repaired_validation() -> Number:
    catches = load_data("anopheles")
    catches["anopheles"] = np.random.default_rng(0).poisson(2, size=len(catches))
    design = build_design(_formula(catches, 2), catches, "poisson")

    def most_correlated(rows: np.ndarray) -> np.ndarray:
        matrix, y = design.matrix[rows], design.y[rows]
        spread = matrix.std(axis=0)
        strength = np.abs((y - y.mean()) @ matrix) / np.where(spread > 0, spread, np.inf)
        return np.argsort(-strength, kind="stable")[:10]

    def deviances(choose: Callable[[np.ndarray], np.ndarray]) -> list[float]:
        tests = [(catches["village"] == name).to_numpy() for name in catches["village"].unique()]
        return [
            POISSON.unit_deviance(design.y[test], _predict(design, choose(test), test)).sum()
            for test in tests
        ]

    honest = deviances(lambda test: most_correlated(~test))
    return Number(
        sum(honest),
        [
            (
                sum(deviances(lambda test: most_correlated(np.ones_like(test)))),
                "Les colonnes sont encore choisies sur toutes les lignes, test compris.",
            ),
            (
                sum(deviances(most_correlated)),
                "Vous choisissez les colonnes sur le village de test : prenez les huit autres.",
            ),
            (
                sum(deviances(lambda test: np.arange(0))),
                "C'est la déviance du modèle nul : on demande celle des dix colonnes.",
            ),
            (honest[-1], "C'est la déviance du dernier village : additionnez les neuf."),
            (float(np.mean(honest)), "C'est la moyenne par village ; on demande le total."),
        ],
    )


@bank.exercise(
    "10.3",
    "Reprenez les cellules du tour de V1. La validation croisée interne est à refaire, sans V3.",
    "predict_village(y, columns, test) fait les étapes 3 et 4 ; il reste à sommer.",
)
def another_round() -> Number:
    catches = load_data("anopheles")
    formula, test = _formula(catches, 2), (catches["village"] == "V3").to_numpy()
    design = build_design(formula, catches, "poisson")

    def total(cv: CvLasso, rule: str = "1se") -> float:
        return float(_predict(design, np.flatnonzero(cv.coef(rule).iloc[1:]), test).sum())

    def without(village: str) -> CvLasso:
        return cv_lasso(formula, catches[catches["village"] != village], "poisson", folds="village")

    inner = without("V3")
    return Number(
        total(inner),
        [
            (total(inner, "min"), "C'est le résultat avec λ.min."),
            (
                total(without("V1")),
                "Ce sont les colonnes du tour de V1, choisies avec V3 : refaites l'étape 2.",
            ),
            (
                inner.predict(catches[test]).sum(),
                "Ce sont les prédictions du Lasso : il manque le réajustement.",
            ),
            (
                total(cv_lasso(formula, catches, "poisson", folds="village")),
                "V3 a servi à choisir les colonnes : écartez-le avant d'appeler cv_lasso.",
            ),
            (
                total(cv_lasso(formula, catches[~test], "poisson")),
                'Vos blocs internes sont tirés au hasard : il manque folds="village".',
            ),
            (design.y[test].sum(), "C'est le nombre capturé ; on demande le nombre prédit."),
        ],
        tolerance=1e-4,
    )


@bank.exercise(
    "10.4",
    "Bouclez sur groups.unique() ; groups == level est le masque des lignes d'un niveau.",
    "Divisez la déviance de chaque niveau par son effectif, faites la moyenne, multipliez par n.",
)
def weighted_deviance() -> Function:
    def scorer(combine: Callable[[pd.Series, pd.Series], float]) -> Callable[..., float]:
        def score(observed: pd.Series, predicted: pd.Series, groups: pd.Series) -> float:
            deviances = POISSON.unit_deviance(observed.to_numpy(), predicted.to_numpy())
            by_level = pd.Series(deviances).groupby(groups)
            return combine(by_level.sum(), by_level.size())

        return score

    catches = load_data("anopheles")
    generator, cases = np.random.default_rng(10), []
    for sizes in ([4, 30], [25, 5, 12], [8, 8, 40, 3]):
        groups = pd.Series(np.repeat(list("abcd")[: len(sizes)], sizes))
        predicted = pd.Series(generator.uniform(0.3, 4, len(groups)))
        cases.append((pd.Series(generator.poisson(2, len(groups))), predicted, groups))
    return Function(
        scorer(lambda totals, sizes: sizes.sum() * (totals / sizes).mean()),
        cases,
        [
            (scorer(lambda totals, _: totals.sum()), "C'est la déviance sans pondération."),
            (
                scorer(lambda totals, sizes: (totals / sizes).mean()),
                "Il reste à multiplier par le nombre total de lignes.",
            ),
            (
                scorer(lambda totals, sizes: sizes.sum() * (totals / sizes).sum()),
                "Il reste à diviser par le nombre de niveaux.",
            ),
            (
                scorer(lambda totals, sizes: len(catches) * (totals / sizes).mean()),
                "Votre n est celui des captures : calculez-le d'après les arguments.",
            ),
            (
                scorer(
                    lambda totals, sizes: (
                        sizes.sum() * (totals / sizes).sum() / catches["village"].nunique()
                    )
                ),
                "Il n'y a pas toujours neuf niveaux : comptez ceux de groups.",
            ),
        ],
    )


@bank.exercise(
    "10.5",
    "Rien n'oblige la constante à être un entier.",
    "L'inégalité est large : une constante peut-elle convenir à deux comptages à la fois ?",
)
def laziest_guess() -> Number:
    y = load_data("anopheles")["anopheles"]

    def share(guess: float) -> float:
        return float(((y - guess).abs() <= 0.5).mean())

    return Number(
        max(share(guess) for guess in np.arange(0, y.max(), 0.5)),
        [
            (share(0), "C'est le score de zéro : votre constante n'attrape qu'un seul comptage."),
            (
                share(y.median()),
                "Cette constante n'attrape qu'un seul comptage, et pas le plus courant.",
            ),
            (share(y.mean()), "La moyenne est la meilleure constante pour la déviance, pas ici."),
            (0.5, "C'est la constante ; on demande son pouvoir prédictif."),
        ],
    )


@bank.exercise(
    "10.6",
    "presence.mean(axis=1) donne une fréquence par ligne.",
    "Comparez cette Series au seuil, et servez-vous du masque pour filtrer son index.",
)
def frequent_terms() -> Function:
    def keeper(keep: Callable[[pd.DataFrame, float], pd.Series]) -> Callable[..., list[str]]:
        return lambda presence, threshold: list(presence.index[keep(presence, threshold)])

    def table(counts: list[int], rounds: int) -> pd.DataFrame:
        present = np.arange(rounds) < np.array(counts)[:, None]
        return pd.DataFrame(present, ["a", "b", "a:b", "c", "b:c"]).add_prefix("V")

    return Function(
        keeper(lambda presence, threshold: presence.mean(axis=1) >= threshold),
        [
            (table([1, 4, 2, 0, 3], 4), 0.5),
            (table([8, 7, 0, 8, 2], 8), 1.0),
            (table([2, 6, 5, 1, 4], 6), 0.6),
        ],
        [
            (
                keeper(lambda presence, threshold: presence.mean(axis=1) > threshold),
                "Un terme dont la fréquence est égale au seuil doit être gardé.",
            ),
            (
                keeper(lambda presence, threshold: presence.sum(axis=1) >= threshold),
                "Vous comparez un nombre de tours au seuil, qui est une proportion.",
            ),
            (
                lambda presence, threshold: list(presence.columns[presence.mean() >= threshold]),
                "Vous renvoyez des tours, pas des termes : faites la moyenne de chaque ligne.",
            ),
        ],
        returns=Terms,
    )


@bank.exercise(
    "10.7",
    'La formule est f"anopheles ~ {additive}" ; réglez family et folds.',
    'Gardez les termes de .terms("min") qui vérifient « term not in truth ».',
)
def false_discoveries() -> Terms:
    catches = load_data("anopheles")
    formula = _formula(catches, 1)
    cv = cv_lasso(formula, catches, "poisson", folds="village")
    return Terms(
        set(cv.terms("min")) - _TRUTH,
        [
            (set(cv.terms("1se")) - _TRUTH, "Ce sont ceux de λ.1se, le choix par défaut."),
            (cv.terms("min"), "Ce sont tous les termes retenus : retirez ceux de truth."),
            (_TRUTH - set(cv.terms("min")), "C'est un terme manqué, pas un terme retenu à tort."),
            (
                set(cv_lasso(formula, catches, "poisson").terms("min")) - _TRUTH,
                "Vos blocs sont tirés au hasard : prenez les villages.",
            ),
            (
                set(cv_lasso(formula, catches, folds="village").terms("min")) - _TRUTH,
                'Votre Lasso est gaussien : il manque family="poisson".',
            ),
        ],
    )


@bank.exercise(
    "10.8",
    "Un écart relatif est une différence, divisée par la valeur de référence.",
    'Les deux valeurs sont dans published["Déviance"]. Une déviance plus grande est moins bonne.',
)
def published_gap() -> Number:
    experts, lolo = 3101.68, 5573.98  # tables 1 and 2 of the paper
    return Number(
        lolo / experts - 1,
        [
            (lolo - experts, "C'est l'écart absolu : rapportez-le à la référence."),
            (lolo / experts, "C'est le rapport des déviances, pas leur écart relatif."),
            (1 - experts / lolo, "La référence est B-GLM : c'est par elle qu'on divise."),
        ],
    )


bank.question(
    "Dans une double validation croisée, à quoi sert la boucle interne ?",
    right="À choisir λ sans regarder le niveau écarté.",
    because="Le niveau écarté reste ainsi disponible pour juger toute la méthode.",
    wrong={
        "À mesurer l'erreur que l'on annoncera.": "C'est le rôle de la boucle externe.",
        "À retirer le rétrécissement des coefficients.": "C'est le rôle du réajustement.",
        "À choisir un même λ pour tous les tours externes.": (
            "Chaque tour a le sien : un λ commun aurait vu tous les niveaux."
        ),
    },
)
bank.question(
    "Un modèle doit servir dans de nouveaux services des hôpitaux déjà étudiés. Que faut-il "
    "écarter à chaque tour, et que faire de la variable hôpital ?",
    right="Des services entiers ; elle peut rester.",
    because="Le test imite ainsi l'usage prévu : un service inconnu, dans un hôpital connu.",
    wrong={
        "Des patients au hasard ; elle peut rester.": (
            "Leur service serait connu de l'apprentissage : le score serait optimiste."
        ),
        "Des hôpitaux entiers ; il faut la retirer.": (
            "On jugerait un autre usage : prédire dans un hôpital jamais vu."
        ),
        "Des services entiers ; il faut la retirer.": (
            "Ce n'est pas une fuite : l'effet de l'hôpital s'apprend dans ses autres services."
        ),
    },
)
bank.question(
    "Des comptages ont 70 % de zéros et une moyenne de 2. Face au modèle nul, que donne la "
    "prédiction « toujours zéro » ?",
    right="Un meilleur pouvoir prédictif, une pire déviance.",
    because="Elle tombe juste pour 70 % des lignes, mais sa déviance est infinie.",
    wrong={
        "Les mêmes scores : c'est le modèle nul.": "Le modèle nul prédit la moyenne, pas zéro.",
        "Un meilleur pouvoir prédictif, une meilleure déviance.": (
            "Un seul comptage positif, prédit à zéro, rend la déviance infinie."
        ),
        "Un pire pouvoir prédictif, une pire déviance.": (
            "En prédisant 2, le modèle nul manque tous les zéros : il ne dépasse pas 30 %."
        ),
    },
)
bank.question(
    "On garde les termes fréquents sur les neuf tours, puis on les évalue sur les neuf mêmes "
    "villages, écartés un à un. Que vaut ce score ?",
    right="Il est optimiste : chaque village a pesé sur le choix des termes.",
    because="Chaque village était dans l'apprentissage de huit tours sur neuf.",
    wrong={
        "Il est honnête, car les coefficients sont réestimés à chaque tour.": (
            "Les coefficients ignorent le test, mais pas la liste des termes."
        ),
        "Il est honnête si le seuil vaut 100 %.": "Les huit autres tours votent toujours.",
        "Il est pessimiste : il reste moins de termes.": "La taille ne répare pas la fuite.",
    },
)
bank.question(
    "Une interaction est retenue à chacun des neuf tours. Que peut-on en dire ?",
    right="Sa sélection ne tient pas à un seul village.",
    because="Elle est stable, ce qui ne l'empêche pas de tenir lieu de deux effets simples.",
    wrong={
        "L'effet de l'une de ses variables dépend de l'autre.": (
            "season:watercourse est toujours retenue, sans être dans le vrai modèle."
        ),
        "Le hasard réussirait rarement neuf fois de suite.": (
            "Deux tours ont sept villages en commun : une même coïncidence peut servir neuf fois."
        ),
        "Ses deux effets simples sont retenus eux aussi.": "Le Lasso ignore la hiérarchie.",
    },
)
