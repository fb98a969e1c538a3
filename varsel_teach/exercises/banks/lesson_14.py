"""Lesson 14: trees and ensembles."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneGroupOut, PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.answer import Judgement, Mistakes
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.methods.prim import Prim

bank = Bank()


@bank.exercise(
    "14.1",
    'Le groupe de gauche est sick[children["Number"] <= 4.5].',
    "Chaque impureté est pondérée par la part des enfants qui tombent de ce côté.",
)
def gini_gain() -> Number:
    kyphosis = load_data("kyphosis")
    sick = kyphosis["Kyphosis"] == "present"
    sides = sick.groupby(kyphosis["Number"] <= 4.5)
    impurities = 2 * sides.mean() * (1 - sides.mean())
    before = 2 * sick.mean() * (1 - sick.mean())
    after = np.average(impurities, weights=sides.size())
    return Number(
        before - after,
        [
            (before - impurities.mean(), "Les deux groupes n'ont pas la même taille : pondérez."),
            (before - impurities.sum(), "Pondérez chaque impureté par la part de son groupe."),
            (after, "C'est l'impureté qui reste ; on demande de combien elle a baissé."),
        ],
    )


def _cut_costs(
    x: np.ndarray,
    y: np.ndarray,
    cost: Callable[[np.ndarray], float],
    halfway: bool = True,
    distinct: bool = True,
) -> pd.Series:
    values = np.unique(x) if distinct else np.sort(x)
    cuts = (values[:-1] + values[1:]) / 2 if halfway else values[:-1]
    cuts = cuts[cuts < values[-1]]
    return pd.Series({cut: cost(y[x <= cut]) + cost(y[x > cut]) for cut in cuts})


@bank.exercise(
    "14.2",
    "Avec values = np.unique(x), les seuils sont (values[:-1] + values[1:]) / 2.",
    "Pour chaque seuil, les groupes sont y[x <= cut] et y[x > cut]. Rangez les SCR totales dans "
    "une liste : np.argmin donne la position de la plus petite.",
)
def best_cut() -> Function:
    rng = np.random.default_rng(14)
    samples = [rng.integers(0, 30, size).astype(float) for size in (25, 40, 60)]
    cases = [(x, (x > 6 * rank) + rng.normal(size=len(x))) for rank, x in enumerate(samples, 1)]
    by_rss = partial(_cut_costs, cost=lambda group: len(group) * group.var())
    return Function(
        lambda x, y: by_rss(x, y).idxmin(),
        cases,
        [
            (
                lambda x, y: _cut_costs(x, y, np.var).idxmin(),
                "Vous additionnez des variances : un petit groupe pèse alors autant qu'un grand.",
            ),
            (
                lambda x, y: by_rss(x, y, halfway=False).idxmin(),
                "Les groupes sont les bons ; placez le seuil à mi-chemin entre deux valeurs.",
            ),
            (
                lambda x, y: by_rss(x, y, distinct=False).idxmin(),
                "x contient des ex æquo : prenez les milieux entre ses valeurs distinctes.",
            ),
            (lambda x, y: by_rss(x, y).min(), "C'est la plus petite SCR ; renvoyez son seuil."),
            (
                lambda x, y: by_rss(x, y).argmin(),
                "C'est la position du meilleur seuil parmi les candidats ; renvoyez sa valeur.",
            ),
        ],
    )


@bank.exercise(
    "14.3",
    "Calculez R(T) + α × (nombre de feuilles) pour chacun des cinq arbres.",
    "On retient le plus petit total, et l'on répond par un nombre de feuilles.",
)
def pruned_size() -> Number:
    impurity = pd.Series({1: 0.50, 2: 0.34, 4: 0.22, 7: 0.16, 12: 0.13})

    def size(alpha: float) -> int:
        return int((impurity + alpha * impurity.index).idxmin())

    return Number(
        size(0.03),
        [
            ((impurity + 0.03 * impurity.index).min(), "C'est le coût de l'arbre, pas sa taille."),
            (size(0), "C'est l'arbre le plus pur : vous avez oublié le prix des feuilles."),
            (
                int(impurity.index[impurity.diff() < -0.03 - 1e-9][-1]),
                "Son gain dépasse α, mais il ajoute plusieurs feuilles, et chacune coûte α.",
            ),
        ],
    )


@bank.exercise(
    "14.4",
    "Ajustez sur noise[:100] et coin[:100] ; apply(noise[100:]) vaut 1 dans la boîte.",
    "Faites la moyenne de coin[100:] sur ces lignes-là, sans réajuster.",
)
def box_on_new_rows() -> Number:
    rng = np.random.default_rng(2)
    noise, coin = rng.uniform(size=(2000, 10)), rng.integers(0, 2, size=2000)
    prim = Prim(min_support=0.15).fit(noise[:100], coin[:100])
    inside = prim.apply(noise[100:]) == 1
    return Number(
        coin[100:][inside].mean(),
        [
            (
                prim.history_[0][-1].mean,
                "C'est la moyenne sur les lignes qui ont servi à choisir la boîte.",
            ),
            (coin[prim.apply(noise) == 1].mean(), "Écartez les 100 lignes d'apprentissage."),
            (coin[100:].mean(), "C'est la moyenne des 1 900 lignes : gardez celles de la boîte."),
            (
                prim.predict(noise[100:]).mean(),
                "predict récite les moyennes de l'apprentissage : regardez les vraies valeurs "
                "de coin.",
            ),
            (
                inside.mean(),
                "C'est le support de la boîte. Pour filtrer coin, il faut des booléens : "
                "comparez à 1 le résultat de apply.",
            ),
        ],
    )


@bank.exercise(
    "14.5",
    "Appliquez trois fois la formule de la variance d'une moyenne d'arbres.",
    "Le premier terme, ρσ², ne dépend pas de B.",
)
def variance_of_the_mean() -> Numbers:
    rho, trees = np.array([0.5, 0.5, 0.2]), np.array([20, 2000, 20])
    return Numbers(
        16 * (rho + (1 - rho) / trees),
        [
            (16 / trees, "Ce serait vrai pour des arbres indépendants : ici, ρ n'est pas nul."),
            (16**2 * (rho + (1 - rho) / trees), "16 est déjà σ² : ne l'élevez pas au carré."),
            (16 * rho, "C'est la limite pour une infinité d'arbres : il manque le second terme."),
            (16 * (rho + 1 / trees), "Il manque le facteur 1 − ρ dans le second terme."),
        ],
    )


def _boost(
    X: np.ndarray, y: np.ndarray, n_trees: int, rate: float, refresh: bool = True
) -> np.ndarray:
    prediction = np.full(len(y), y.mean())
    for _ in range(n_trees):
        residuals = y - (prediction if refresh else y.mean())
        prediction += rate * DecisionTreeRegressor(max_depth=1).fit(X, residuals).predict(X)
    return prediction


@bank.exercise(
    "14.6",
    "Dans ce code, le deuxième arbre est-il différent du premier ?",
    "Un des quatre arguments ne sert jamais.",
)
def repaired_boosting() -> Function:
    def case(seed: int, n_trees: int, rate: float) -> tuple[Any, ...]:
        data = simulate(30, 2, coef=[2, 1], seed=seed)
        return data.drop(columns="y").to_numpy(), data["y"].to_numpy(), n_trees, rate

    return Function(
        _boost,
        [case(1, 5, 0.3), case(2, 8, 0.1)],
        [
            (partial(_boost, refresh=False), "Le pas est bon, mais tous vos arbres sont pareils."),
            (
                lambda X, y, n_trees, rate: _boost(X, y, n_trees, 1),
                "Les résidus sont à jour ; reste à n'ajouter qu'une fraction de chaque arbre.",
            ),
            (
                lambda X, y, n_trees, rate: _boost(X, y, n_trees, 1, refresh=False),
                "Les deux erreurs sont encore là : comparez la boucle à l'algorithme.",
            ),
        ],
        returns=Numbers,
    )


class _EitherNumber(Number):
    """A number with a second right value."""

    def __init__(self, expected: float, other: float, mistakes: Mistakes) -> None:
        super().__init__(expected, mistakes)
        self.other = Number(other, mistakes)

    def judge(self, given: float) -> Judgement:
        judgement = self.other.judge(given)
        return judgement if judgement.status == "right" else super().judge(given)


@bank.exercise(
    "14.7",
    'Passez à cross_val_score cv=LeaveOneGroupOut() et groups=vowel["speaker"].',
    "Pour un classifieur, le score par défaut est la part de bonnes réponses.",
)
def error_on_a_new_speaker() -> Number:
    vowel = load_data("vowel")
    tree = DecisionTreeClassifier(max_depth=6, random_state=0)
    scores = partial(cross_val_score, tree, X=vowel[["V2", "V5"]], y=vowel["vowel"])
    by_speaker = partial(scores, cv=LeaveOneGroupOut(), groups=vowel["speaker"])
    accuracy = by_speaker().mean()
    return _EitherNumber(
        1 - accuracy,
        1 - by_speaker(X=vowel[["V5", "V2"]]).mean(),  # column order breaks ties between cuts
        [
            (accuracy, "C'est la part de bonnes réponses ; on demande le taux d'erreur."),
            (
                1 - scores(cv=KFold(5, shuffle=True, random_state=0)).mean(),
                "Vos blocs sont tirés au hasard : chaque voix est des deux côtés.",
            ),
            (
                1 - scores(cv=PredefinedSplit(vowel["speaker"] % 5)).mean(),
                "by_speaker écarte trois locuteurs à la fois : il faut un bloc par locuteur.",
            ),
            (
                1 - by_speaker(X=vowel.drop(columns=["speaker", "vowel"])).mean(),
                "C'est l'erreur avec les neuf mesures : ne gardez que V2 et V5.",
            ),
        ],
    )


def _shuffled_error(model: Any, X: pd.DataFrame, y: Any, columns: list[str], order: Any) -> float:
    shuffled = X.assign(**{name: X[name].to_numpy()[order] for name in columns})
    return float(np.mean((y - model.predict(shuffled)) ** 2))


@bank.exercise(
    "14.8",
    "Travaillez sur shuffled = X.copy(), et comparez deux erreurs quadratiques moyennes.",
    "Si values est un tableau numpy, values[order] en permute les lignes. X[columns].to_numpy() "
    "donne un tel tableau.",
)
def group_importance() -> Function:
    def case(seed: int, columns: list[str]) -> tuple[Any, ...]:
        X = simulate(40, 3, coef=[2, 1, 1], rho=0.7, seed=seed)
        X.index = X.index[::-1]  # labels are not positions, as in the lesson's X[400:]
        y = X.pop("y")
        return LinearRegression().fit(X, y), X, y, columns, np.random.default_rng(0).permutation(40)

    def rise(model: Any, X: pd.DataFrame, y: Any, columns: list[str], order: Any) -> float:
        error = partial(_shuffled_error, model, X, y, order=order)
        return error(columns) - error([])

    return Function(
        rise,
        [case(1, ["x1", "x2"]), case(2, ["x3"]), case(3, ["x2", "x3"])],
        [
            (_shuffled_error, "C'est l'erreur après permutation : retranchez celle d'avant."),
            (
                lambda model, X, y, columns, order: 0.0,
                "Vos deux erreurs sont égales. Soit pandas a réaligné les lignes sur leur "
                "index (passez par to_numpy), soit vous avez modifié X lui-même (passez par "
                "X.copy()).",
            ),
            (
                lambda model, X, y, columns, order: sum(
                    rise(model, X, y, [name], order) for name in columns
                ),
                "Vous additionnez des importances séparées : permutez tout le groupe à la fois.",
            ),
            (
                lambda model, X, y, columns, order: rise(
                    model, X, y, columns, X.index.get_indexer(order)
                ),
                "order contient des positions, alors que loc lit les étiquettes de l'index : "
                "celles de X[400:] ne commencent pas à 0.",
            ),
            (
                lambda model, X, y, columns, order: rise(model, X, y, columns, order[X.index]),
                "pandas réaligne vos lignes sur l'index de X, qui n'est pas toujours 0, 1, 2… : "
                "passez par to_numpy.",
            ),
            (
                lambda model, X, y, columns, order: rise(model, X, y, list(X), order),
                "Vous permutez toutes les colonnes : celles hors de columns restent en place.",
            ),
        ],
    )


bank.question(
    "On remplace Age par son logarithme, puis on refait pousser l'arbre. Que deviennent les "
    "groupes d'enfants formés par les feuilles ?",
    right="Ils restent les mêmes.",
    because="Une coupure ne dépend que de l'ordre des valeurs, que le logarithme conserve.",
    wrong={
        "Ils changent, car Age pèse moins.": "L'échelle compte pour le Lasso, pas pour un arbre.",
        "Ils deviennent plus purs.": "Les partages possibles sont exactement les mêmes.",
        "Ils sont moins nombreux.": "Les gains ne changent pas, donc l'élagage non plus.",
    },
)
bank.question(
    "On passe de 200 à 20 000 arbres. Quelle méthode risque d'y perdre nettement ?",
    right="Le boosting.",
    because="Chaque arbre ajuste les résidus des précédents, et finit par ajuster le bruit.",
    wrong={
        "Le bagging.": "Sa moyenne se stabilise : seul le temps de calcul augmente.",
        "La forêt aléatoire.": "Comme pour le bagging, son erreur atteint un plateau.",
        "Aucune des trois.": "L'une d'elles réduit sans cesse son erreur d'apprentissage.",
    },
)
bank.question(
    "Pourquoi une forêt ne propose-t-elle que quelques variables à chaque nœud ?",
    right="Pour que ses arbres se ressemblent moins.",
    because="La variance de leur moyenne ne descend pas sous ρσ² : il faut réduire ρ.",
    wrong={
        "Pour éliminer les variables inutiles.": "Le tirage est aveugle : il n'élimine rien.",
        "Pour que chaque arbre, pris seul, prédise mieux.": "Il prédit en général moins bien.",
        "Pour réduire le biais, que le bagging laisse intact.": (
            "Priver un nœud de variables augmente plutôt le biais : le gain vient de la variance."
        ),
    },
)
bank.question(
    "Chaque patient fournit dix lignes. Que vaut l'erreur hors sac pour un nouveau patient ?",
    right="Elle risque d'être bien trop optimiste.",
    because="Une ligne est hors sac, mais les autres lignes du patient sont dans le sac.",
    wrong={
        "Elle est fiable, car la ligne prédite n'a pas servi.": "Son patient, lui, a servi.",
        "Elle devient fiable avec assez d'arbres.": "Plus d'arbres ne répare pas cette fuite.",
        "Elle est trop pessimiste.": "Avoir déjà vu le patient facilite la prédiction.",
    },
)
bank.question(
    "Une variable a une forte importance par permutation. Que peut-on affirmer ?",
    right="Cette forêt s'en sert pour prédire.",
    because="L'importance décrit un modèle ajusté, et rien de plus.",
    wrong={
        "Elle agit sur la réponse.": "La doublure de x1 est importante sans avoir d'effet.",
        "Une forêt réajustée sans elle prédirait mal.": "Une variable corrélée peut la remplacer.",
        "La réponse augmente avec elle.": "Une importance ne donne pas le sens de l'effet.",
    },
)
