"""Lesson 13: non-linear models."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from statsmodels.gam.api import BSplines, GLMGam

from varsel_teach.data.bundled import load_data
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Choice, Terms
from varsel_teach.methods.ace import Avas
from varsel_teach.methods.mars import Hinge, Mars, Stage, gcv
from varsel_teach.methods.stepwise_selector import StepwiseSelector

bank = Bank()


def _houses() -> tuple[pd.DataFrame, pd.Series]:
    windsor = load_data("windsor")
    X = pd.get_dummies(windsor.drop(columns="price"), drop_first=True, dtype=float)
    return X.assign(lotsize=X["lotsize"] / 1000), np.log(windsor["price"])


def _backfitting(
    columns: Sequence[np.ndarray], y: np.ndarray, sweeps: int, own: int = 1, others: int = 1
) -> np.ndarray:
    """With the lesson's smoother. `own=0`, `own=-1` and `others=0` are the usual slips."""
    effects = np.zeros((len(columns), len(y)))
    smoother = make_pipeline(SplineTransformer(n_knots=4), LinearRegression())
    for _ in range(sweeps):
        for j, x in enumerate(columns):
            removed = others * (effects.sum(axis=0) - effects[j]) + (1 - own) * effects[j]
            effects[j] = smoother.fit(x[:, None], y - y.mean() - removed).predict(x[:, None])
    return y.mean() + effects.sum(axis=0)


@bank.exercise(
    "13.1",
    "Comparez la ligne partial à la formule des résidus partiels : sur quels k porte la somme ?",
    "sum(effects) contient aussi effects[j], la courbe que l'on veut remplacer.",
)
def repaired_backfitting() -> Function:
    x = np.random.default_rng(0).normal(size=(3, 40)).cumsum(axis=0)
    y = 5 + np.sin(x[0]) + np.abs(x[1]) + np.cos(7 * x[2])
    return Function(
        _backfitting,
        [(list(x), y, 3), (list(x[:2]), 2 * y, 2)],
        [
            (
                partial(_backfitting, own=0),
                "Vous lissez encore les résidus ordinaires, sans la courbe à remplacer.",
            ),
            (
                partial(_backfitting, own=-1),
                "Gare au signe : vous retirez deux fois la courbe que vous mettez à jour.",
            ),
            (
                partial(_backfitting, others=0),
                "Chaque courbe ignore les autres : il faut retirer leurs effets avant de lisser.",
            ),
            (
                lambda columns, y, sweeps: _backfitting(columns, y, 1),
                "C'est le résultat du premier tour. Le return est-il hors des boucles ? "
                "Retirez-vous aussi les courbes qui viennent après j ?",
            ),
            (
                lambda columns, y, sweeps: _backfitting(columns, y, sweeps) - y.mean(),
                "Vos courbes sont justes, mais il manque la constante dans le résultat.",
            ),
        ],
        returns=Numbers,
    )


@bank.exercise(
    "13.2",
    "Reprenez twins avec deux autres surfaces, en milliers de pieds carrés.",
    "Le modèle prédit ln(prix). Que vaut exp(ln b − ln a) ?",
)
def garden_premium() -> Number:
    X, y = _houses()
    bounds = [{"lower_bound": 1, "upper_bound": 17}]
    splines = BSplines(X[["lotsize"]], df=[10], degree=[3], knot_kwds=bounds)
    others = X.drop(columns="lotsize").assign(const=1.0)
    gam = GLMGam(y, others, smoother=splines, alpha=[10]).fit()
    lots = np.array([[3.0], [6], [7], [10]])
    three, six, small, large = gam.predict(others.to_numpy()[[0] * 4], exog_smooth=lots)
    return Number(
        np.exp(large - small),
        [
            (large - small, "C'est l'écart des logarithmes : revenez à l'échelle des prix."),
            (1 + large - small, "1 + d n'est qu'une approximation de exp(d)."),
            (np.exp(small - large), "Le rapport est inversé : le terrain s'agrandit."),
            (large / small, "C'est le rapport des logarithmes, pas celui des prix."),
            (np.exp(large - small) - 1, "C'est la hausse relative ; on attend le multiplicateur."),
            (
                100 * (np.exp(large - small) - 1),
                "C'est la hausse en pourcentage ; on attend le multiplicateur.",
            ),
            (np.exp(large) - np.exp(small), "C'est l'écart des prix ; on attend leur rapport."),
            (np.exp(six - three), "C'est le gain de 3 000 à 6 000 : il n'est pas le même partout."),
        ],
    )


@bank.exercise(
    "13.3",
    'Avas().fit(diabetes.drop(columns="y"), progression).theta_ donne θ(y) pour chaque patient.',
    "np.corrcoef(theta, np.log(progression))[0, 1] mesure l'alignement avec le logarithme. "
    "Comparez les quatre corrélations, avec trois décimales.",
)
def suggested_transformation() -> Choice:
    diabetes = load_data("diabetes")
    y = diabetes.pop("y")
    shapes = pd.DataFrame(
        {"identité": y, "racine": np.sqrt(y), "logarithme": np.log(y), "inverse": -1 / y}
    )
    theta = pd.Series(Avas().fit(diabetes, y).theta_)
    return Choice(
        str(shapes.corrwith(theta).idxmax()),
        {
            "identité": ("aucune",),
            "racine": ("racine carrée", "sqrt"),
            "logarithme": ("log", "ln"),
            "inverse": (),
        },
        [
            ("logarithme", "Il convenait aux prix. Ici, tracez θ contre ln(y) : est-ce droit ?"),
            (
                "identité",
                "Une autre candidate fait mieux. Si votre corrélation vaut 1, la colonne y est "
                "restée parmi les variables explicatives.",
            ),
        ],
    )


def _knot_search(
    answer: Callable[[pd.Series], float], signs: tuple[int, ...] = (1, -1)
) -> Callable[[np.ndarray, np.ndarray], float]:
    def search(x: np.ndarray, y: np.ndarray) -> float:
        def rss(knot: float) -> float:
            return Stage.of([(), *((Hinge(0, knot, s),) for s in signs)], x[:, None], y, 0).rss

        return answer(pd.Series({knot: rss(knot) for knot in np.unique(x)[1:-1]}))

    return search


@bank.exercise(
    "13.4",
    "Bouclez sur np.unique(x)[1:-1] : la tranche [1:-1] ôte les deux extrêmes.",
    "Rangez fit_pair(x, y, knot).ssr dans un dictionnaire scores, puis prenez "
    "min(scores, key=scores.get).",
)
def best_knot() -> Function:
    generator = np.random.default_rng(0)
    x, noise = generator.uniform(-5, 5, 40).round(1), generator.normal(scale=0.3, size=40)
    return Function(
        _knot_search(pd.Series.idxmin),
        [(x, np.abs(x - 2) + noise), (10 * x, np.minimum(3 * x, x - 4) + noise)],
        [
            (_knot_search(pd.Series.min), "Vous renvoyez la plus petite SCR, et non son nœud."),
            (_knot_search(pd.Series.argmin), "C'est le rang du nœud ; on attend sa valeur."),
            (
                _knot_search(lambda scores: scores.index[scores.argmin() - 1]),
                "Vous êtes décalé d'un rang : cherchez le nœud dans la liste privée de ses "
                "extrêmes.",
            ),
            (_knot_search(pd.Series.idxmin, (1,)), "Il faut les deux charnières de la paire."),
        ],
    )


@bank.exercise(
    "13.5",
    "Calculez d'abord C pour chaque modèle : avec 9 termes, on compte 4 nœuds.",
    "Avec des tableaux numpy, la formule s'écrit une seule fois. N'oubliez pas le carré.",
)
def pruning_scores() -> Numbers:
    models = {9: 40, 7: 43, 5: 49, 3: 80}

    def scores(penalty: float) -> np.ndarray:
        return np.array([gcv(rss, 60, size, penalty) for size, rss in models.items()])

    return Numbers(
        dict(zip(models, scores(2), strict=True)),
        [
            (scores(0), "Vous avez pris C = M : les nœuds ont aussi un coût."),
            (scores(4), "Il y a un nœud par paire de termes, pas un par terme."),
            (60 * scores(2), "Au numérateur, la SCR est divisée par n."),
            (np.sqrt(scores(2) * list(models.values()) / 60), "Le dénominateur est au carré."),
        ],
    )


@bank.exercise(
    "13.6",
    "lotsize vaut 5. Parmi ses trois charnières, lesquelles ne sont pas nulles ?",
    "Là où elle n'est pas nulle, h(x − t) a pour pente 1, et h(t − x) a pour pente −1.",
)
def local_slope() -> Number:
    model = Mars().fit(*_houses()).best_
    hinges = [(h, coef) for term, coef in zip(model.terms, model.coef, strict=True) for h in term]
    lot = [(h, coef) for h, coef in hinges if h.variable == 0]
    active = [(h.sign, coef) for h, coef in lot if h.sign * (5 - h.knot) > 0]
    slope = sum(sign * coef for sign, coef in active)
    return Number(
        slope,
        [
            (slope / 1000, "C'est la pente par pied carré ; lotsize compte en milliers."),
            (
                sum(coef for h, coef in lot if h.sign > 0),
                "C'est la pente après le dernier nœud. En 5, h(t − x) n'est pas nulle si t "
                "dépasse 5.",
            ),
            (sum(coef for _, coef in active), "h(t − x) diminue quand x augmente : gare au signe."),
            (sum(h.sign * coef for h, coef in lot), "Une des trois charnières est nulle en 5."),
            (
                sum(-coef for sign, coef in active if sign < 0),
                "Une autre charnière est active en 5 : lisez le tableau jusqu'en bas.",
            ),
            (
                sum(coef for sign, coef in active if sign > 0),
                "Une charnière h(t − x) est active aussi : elle n'est nulle qu'après son nœud.",
            ),
        ],
        tolerance=0.02,  # the table is rounded
    )


@bank.exercise(
    "13.7",
    "Suivez le chemin de chaque expert sur la figure : g à droite, 1 − g à gauche.",
    "Multipliez les deux probabilités de chaque chemin. Les quatre poids ont pour somme 1.",
)
def mixed_prediction() -> Number:
    opinions = np.array([40, 60, 80, 120])

    def weights(a: float, b: float, c: float) -> np.ndarray:
        return np.repeat([1 - a, a], 2) * [1 - b, b, 1 - c, c]

    right = weights(0.8, 0.4, 0.25)
    return Number(
        right @ opinions,
        [
            (weights(0.2, 0.6, 0.75) @ opinions, "g est la probabilité d'aller à droite."),
            (opinions[right.argmax()], "Le mélange ne choisit pas un expert : il les pondère."),
            (1000 * right @ opinions, "Donnez ce prix en milliers de dollars."),
            (opinions.mean(), "Les quatre experts n'ont pas le même poids."),
            (2 * weights(0.5, 0.4, 0.25) @ opinions, "Vous avez oublié la porte A."),
        ],
    )


@bank.exercise(
    "13.8",
    "Mars(max_degree=2).fit(friedman, target).variables_ liste les variables de MARS.",
    "Réajustez linear sur ces données. set(a) - set(b) donne ce qui est dans a sans être dans b.",
)
def missed_by_the_line() -> Terms:
    values, target = make_friedman1(n_samples=200, n_features=8, noise=1, random_state=1)
    friedman = pd.DataFrame(values, columns=[f"x{j}" for j in range(1, 9)])
    flexible = set(Mars(max_degree=2).fit(friedman, target).variables_)
    straight = set(StepwiseSelector().fit(friedman, target).get_feature_names_out())
    return Terms(
        flexible - straight,
        [
            (flexible, "Ce sont toutes celles de MARS : ôtez celles du modèle linéaire."),
            (set(friedman) - straight, "Le modèle linéaire les écarte, mais MARS les garde-t-il ?"),
            (
                [f"x{friedman.columns.get_loc(name)}" for name in flexible - straight],
                "Avez-vous ajusté sur values ? Ses colonnes sont numérotées à partir de x0 "
                ": prenez friedman.",
            ),
        ],
    )


bank.question(
    "Lequel de ces effets un modèle additif ne peut-il pas représenter ?",
    right="Un effet du terrain qui dépend du quartier.",
    because="C'est une interaction : dans une somme, chaque courbe ignore les autres variables.",
    wrong={
        "Un effet du terrain qui plafonne pour les grandes surfaces.": "Une courbe peut plafonner.",
        "Un effet en forme de U.": "Les courbes n'ont pas à être monotones.",
        "Un effet exactement linéaire.": "Une droite est une courbe particulière.",
    },
)
bank.question(
    "Dans un GAM, on fait tendre vers l'infini la pénalité de courbure d'une variable. "
    "Que devient son effet ?",
    right="Une droite.",
    because="Une droite a une dérivée seconde nulle : elle ne paie aucune pénalité.",
    wrong={
        "Il s'annule.": "Cette pénalité porte sur la courbure, pas sur la pente.",
        "Une courbe qui passe par tous les points.": "Une forte pénalité rend la courbe rigide.",
        "Une ligne brisée.": "Les lignes brisées sont celles de MARS.",
    },
)
bank.question(
    "Pourquoi ACE impose-t-il à θ(Y) d'être de variance 1 ?",
    right="Sinon, des fonctions toutes nulles donneraient une SCR nulle.",
    because="La contrainte écarte cette solution parfaite et inutile.",
    wrong={
        "Pour que les résidus aient la même variance à tous les niveaux de prix.": (
            "C'est le but d'AVAS ; réduire θ ne change que l'unité."
        ),
        "Pour que θ soit croissante.": "La θ d'ACE peut très bien ne pas l'être.",
        "Pour que θ(Y) suive une loi normale.": "Réduire ne change pas la forme d'une loi.",
    },
)
bank.question(
    "Pourquoi le GCV de MARS compte-t-il plus de paramètres qu'il n'y a de termes ?",
    right="Les nœuds ont été choisis sur les données.",
    because="Garder le meilleur de nombreux nœuds fait baisser la SCR, même sur du bruit.",
    wrong={
        "Chaque charnière a deux coefficients.": "Elle n'en a qu'un ; une paire en a deux.",
        "Le modèle est réajusté dans chacun des dix blocs.": "Le GCV ne découpe pas les données.",
        "Les variables écartées comptent aussi.": "Seuls les termes présents entrent dans C.",
    },
)
bank.question(
    "Deux ajustements d'un mélange d'experts, sur les mêmes données mais avec deux graines, "
    "donnent des experts très différents. Pourquoi ?",
    right="EM s'arrête sur un maximum local, qui dépend du départ.",
    because="On essaie donc plusieurs départs, et l'on garde la meilleure vraisemblance.",
    wrong={
        "Chaque prédiction tire un expert au hasard.": "Elle fait leur moyenne pondérée.",
        "EM choisit la profondeur de l'arbre.": "La forme de l'arbre est fixée d'avance.",
        "La vraisemblance monte et descend au hasard d'un tour à l'autre.": (
            "Elle ne baisse jamais au cours d'EM."
        ),
    },
)
