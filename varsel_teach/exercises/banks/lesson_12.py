"""Lesson 12: reducing the dimension."""

from collections.abc import Callable
from functools import partial
from math import log
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from statsmodels.regression.dimred import PHD, SAVE, SIR

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.verbal import Choice, Terms
from varsel_teach.selection.stepwise import step

bank = Bank()


def _spectra() -> tuple[np.ndarray, np.ndarray]:
    gasoline = load_data("gasoline")
    return gasoline.drop(columns="octane").to_numpy(), gasoline["octane"].to_numpy()


@bank.exercise(
    "12.1",
    "n est le nombre de lignes, p le nombre de longueurs d'onde ; ln s'écrit np.log.",
    'Reprenez le premier appel à vt.step de la leçon, avec "octane ~ ." et k=..., puis '
    "lisez .terms.",
)
def heavier_penalty() -> Terms:
    search = partial(step, "octane ~ .", load_data("gasoline"), "forward")
    n, p = _spectra()[0].shape
    return Terms(
        search(k=log(n) + 2 * log(p)).terms,
        [
            (search(k=log(n)).terms, "C'est le choix du BIC : il manque le terme en ln p."),
            (search().terms, "C'est le choix de l'AIC : transmettez la pénalité avec k=."),
            (
                search(k=2 * log(p)).terms,
                "Pénalité trop légère : il faut ln n et 2 ln p, avec np.log.",
            ),
        ],
    )


def _pruner(
    strength: Callable[[Any], Any] = np.abs,
    rivals: Callable[[list[str], list[str]], list[str]] = lambda kept, seen: kept,
) -> Callable[[pd.DataFrame, float], list[str]]:
    def prune(table: pd.DataFrame, threshold: float) -> list[str]:
        links, names = strength(table.corr()), list(table.columns)
        kept: list[str] = []
        for rank, name in enumerate(names):
            if (links.loc[name, rivals(kept, names[:rank])] < threshold).all():
                kept.append(name)
        return kept

    return prune


@bank.exercise(
    "12.2",
    "Partez d'une liste vide kept, et parcourez table.columns dans l'ordre.",
    "table.corr().loc[name, kept] donne les corrélations de name avec les colonnes gardées. "
    "Après une comparaison, .all() dit si elle est vraie partout.",
)
def without_duplicates() -> Function:
    chain, opposed = (
        simulate(200, 6, coef=[], rho=0.85, seed=seed).drop(columns="y") for seed in (1, 2)
    )
    opposed["x2"] *= -1
    return Function(
        _pruner(),
        [(chain, 0.78), (opposed, 0.5), (chain, 0.99), (chain.iloc[:, [0, 3, 1, 5, 2]], 0.78)],
        [
            (_pruner(np.positive), "Une forte corrélation négative signale aussi un doublon."),
            (
                _pruner(rivals=lambda kept, seen: seen),
                "Ne comparez qu'aux colonnes gardées : une colonne écartée n'en chasse aucune.",
            ),
            (
                _pruner(rivals=lambda kept, seen: kept[-1:]),
                "Comparez à toutes les colonnes gardées, pas seulement à la dernière.",
            ),
        ],
        returns=partial(Terms, ordered=True),
    )


@bank.exercise(
    "12.3",
    "Quelles lignes SelectKBest a-t-il vues ? Toutes, y compris celles qui servent ensuite "
    "de test.",
    "Placez SelectKBest et LinearRegression dans un make_pipeline, et donnez X entier à rmse.",
)
def screening_inside_the_folds() -> Number:
    x, y = _spectra()
    folds = KFold(5, shuffle=True, random_state=0)
    score = partial(cross_val_score, y=y, cv=folds, scoring="neg_root_mean_squared_error")
    screen = SelectKBest(f_regression, k=30)
    return Number(
        -score(make_pipeline(screen, LinearRegression()), x).mean(),
        [
            (
                -score(LinearRegression(), screen.fit_transform(x, y)).mean(),
                "Le criblage voit encore toutes les lignes : il doit entrer dans le pipeline.",
            ),
            (-score(LinearRegression(), x).mean(), "Le criblage a disparu de votre modèle."),
            (
                -score(make_pipeline(SelectKBest(k=30), LinearRegression()), x).mean(),
                "Sans f_regression, SelectKBest prend chaque valeur de y pour une classe.",
            ),
            (
                -score(make_pipeline(SelectKBest(f_regression), LinearRegression()), x).mean(),
                "C'est l'erreur avec 10 longueurs d'onde : le camarade en essaie 30.",
            ),
        ],
    )


@bank.exercise(
    "12.4",
    "np.cumsum(pca.explained_variance_ratio_) donne les parts cumulées.",
    "Comptez les parts cumulées inférieures à 0.99 : il faut une composante de plus.",
)
def components_needed() -> Number:
    def needed(x: np.ndarray) -> int:
        return int((PCA().fit(x).explained_variance_ratio_.cumsum() < 0.99).sum()) + 1

    x, _ = _spectra()
    return Number(
        needed(scale(x)),
        [
            (needed(scale(x)) - 1, "Le seuil n'est pas atteint : Python numérote à partir de 0."),
            (needed(x), "C'est le compte sans standardisation : travaillez sur Z."),
        ],
    )


@bank.exercise(
    "12.5",
    "Calculez d'abord le tableau des résidus (étape 2), puis refaites sur lui le calcul de w1 et "
    "de t1.",
    "Les résidus sont Z - np.outer(t1, t1 @ Z) / (t1 @ t1). Le R² d'un modèle ajusté est "
    "son score.",
)
def second_pls_component() -> Number:
    x, y = _spectra()
    one, two = (PLSRegression(count).fit(x, y).score(x, y) for count in (1, 2))
    z = scale(x)
    pcr = make_pipeline(PCA(2), LinearRegression()).fit(z, y)
    first = z @ z.T @ y / np.linalg.norm(z.T @ y)
    undivided = z - np.outer(first, first @ z)
    pair = np.column_stack([first, undivided @ undivided.T @ y])
    return Number(
        two,
        [
            (
                LinearRegression().fit(pair, y).score(pair, y),
                "Dans le calcul des résidus, il manque la division par t1 @ t1.",
            ),
            (one, "C'est le R² de t1 seule. Sans l'étape des résidus, t2 ne fait que répéter t1."),
            (two - one, "C'est l'apport de t2 seule : régressez y sur les deux composantes."),
            (pcr.score(z, y), "Ce sont les composantes de l'ACP, pas celles de PLS."),
        ],
    )


@bank.exercise(
    "12.6",
    "slice_n est le nombre de lignes par tranche, et il y a 202 lignes.",
    "Les valeurs propres sont dans .eigs, de la plus grande à la plus petite.",
)
def four_slices() -> Number:
    ais = load_data("ais")
    model = SIR(ais["Bfat"], ais[["Ht", "Wt", "RCC", "WCC"]])
    lean = SIR(ais["LBM"], ais[["Ht", "Wt", "RCC", "WCC"]])
    size = len(ais) // 4
    return Number(
        model.fit(slice_n=size).eigs[0],
        [
            (model.fit(slice_n=4).eigs[0], "slice_n compte les lignes d'une tranche."),
            (model.fit(slice_n=size + 1).eigs[0], "Cela ne fait que trois tranches pleines."),
            (model.fit().eigs[0], "Vous avez gardé dix tranches : réglez slice_n."),
            (model.fit(slice_n=size).eigs[1], "C'est la deuxième : Python numérote à partir de 0."),
            (lean.fit(slice_n=size).eigs[0], "La réponse est maintenant Bfat."),
        ],
    )


@bank.exercise(
    "12.7",
    "Une courbe en S tourne dans un sens, puis dans l'autre. Que vaut sa courbure moyenne ?",
    "La direction de SIR est first_direction(SIR(y_s, cloud).fit()). Faites de même pour "
    "SAVE et PHD, et comparez les trois corrélations en valeur absolue.",
)
def blind_to_an_s() -> Choice:
    x = simulate(400, 6, coef=[], seed=0).drop(columns="y")
    index = x["x1"] + x["x2"]
    y = np.tanh(index) + 0.1 * np.random.default_rng(1).normal(size=len(x))
    agreement = {
        name: abs(index.corr(x @ method(y, x).fit().params[0]))
        for name, method in {"SIR": SIR, "SAVE": SAVE, "pHd": PHD}.items()
    }
    return Choice(
        min(agreement, key=agreement.__getitem__),
        list(agreement),
        [
            ("SIR", "Le lien est croissant : les moyennes des tranches sont bien séparées."),
            ("SAVE", "Chaque tranche est étroite dans la bonne direction, et SAVE le voit."),
        ],
    )


@bank.exercise(
    "12.8",
    "np.log(measures) transforme toutes les colonnes d'un coup.",
    "Appliquez bic_gain à chaque colonne avec .apply, puis gardez les gains supérieurs à 10.",
)
def two_groups_after_logs() -> Terms:
    def gain(column: pd.Series) -> float:
        values = column.to_frame()
        one, two = (GaussianMixture(k, random_state=0).fit(values).bic(values) for k in (1, 2))
        return float(one - two)

    measures = load_data("ais").drop(columns=["sex", "sport"])
    gains = measures.apply(np.log).apply(gain)
    return Terms(
        gains > 10,
        [
            (measures.apply(gain) > 10, "C'est le résultat sans logarithme."),
            (gains > 0, "Un gain positif ne suffit pas : on demande plus de 10."),
            (gains < -10, "Pour ces variables, c'est la gaussienne unique qui gagne."),
        ],
    )


bank.question(
    "Avec 20 lignes et 500 variables sans lien avec y, que donne une sélection ascendante par "
    "le BIC ?",
    right="Un modèle dont le R² est proche de 1.",
    because="Avec tant de candidates, il s'en trouve toujours une pour réduire les résidus.",
    wrong={
        "Le modèle nul, car le BIC est consistant.": (
            "Il l'est quand n grandit, avec un nombre fixé de candidates."
        ),
        "Une ou deux variables, par hasard.": (
            "À chaque étape, la meilleure des candidates gagne plus que la pénalité."
        ),
        "Rien : elle ne peut pas démarrer quand p dépasse n.": (
            "C'est la sélection descendante qui a besoin du modèle complet."
        ),
    },
)
bank.question(
    "Pourquoi placer SelectKBest dans le pipeline que reçoit cross_val_score ?",
    right="Pour choisir les variables sans les lignes de test.",
    because="Le pipeline entier est réajusté sur les lignes d'apprentissage de chaque bloc.",
    wrong={
        "Pour garder les mêmes variables dans tous les blocs.": "Elles peuvent justement changer.",
        "Pour que la validation croisée choisisse k.": (
            "k reste fixé : c'est GridSearchCV qui essaie plusieurs réglages."
        ),
        "Pour écarter les variables redondantes.": "Il note toujours chaque variable isolément.",
    },
)
bank.question(
    "Un modèle PLS à 5 composantes est ajusté sur 401 longueurs d'onde. Combien faut-il en "
    "mesurer pour prédire une nouvelle essence ?",
    right="Les 401.",
    because="Chaque composante combine toutes les variables : réduire n'est pas sélectionner.",
    wrong={
        "5.": "Une composante n'est pas une longueur d'onde.",
        "Autant que d'essences, soit 60.": (
            "Le nombre de lignes ne borne que celui des composantes."
        ),
        "Celles dont le coefficient est "
        "significatif.": "La prédiction utilise tous les coefficients.",
    },
)
bank.question(
    "La première composante principale porte 90 % de la variance des variables. Que peut valoir "
    "le R² de la régression de y sur cette composante ?",
    right="De 0 à 1.",
    because="L'ACP ignore la réponse, qui peut suivre n'importe quelle direction.",
    wrong={
        "De 0,9 à 1.": "Ces 90 % concernent les variables explicatives, pas y.",
        "De 0 à 0,9.": "Si y est égale à cette composante, le R² vaut 1.",
        "Au moins celui de la deuxième composante.": "gasoline montre le contraire.",
    },
)
bank.question(
    "Toutes les valeurs propres de SIR sont proches de zéro. Que faites-vous ?",
    right="J'essaie SAVE ou pHd.",
    because="Un lien symétrique laisse les moyennes des tranches au centre du nuage.",
    wrong={
        "Je conclus que y ne dépend pas des variables.": "SIR ne voit pas une parabole centrée.",
        "Je passe à PLS.": "Un lien symétrique annule aussi les covariances.",
        "Je garde quand même la première direction.": "Elle peut ne refléter que du bruit.",
    },
)
