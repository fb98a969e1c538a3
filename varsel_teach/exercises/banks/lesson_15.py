"""Lesson 15: support vector machines, networks, outliers and the final comparison."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_selection import RFE
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneGroupOut, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from varsel_teach.data.bundled import load_data
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.verbal import Terms
from varsel_teach.methods.stepwise_selector import StepwiseSelector

bank = Bank()
Arcs = list[tuple[str, str]]
_UNSCALED = "Les variables ne sont pas réduites : il manque une étape dans le pipeline."


def _scaled(model: Any) -> Any:
    return make_pipeline(StandardScaler(), model)


@bank.exercise(
    "15.1",
    "Calculez d'abord les cinq produits y × f(x), sans oublier la constante de f.",
    "Les pertes sont np.maximum(0, 1 - produits). Dans ‖α‖², la constante ne compte pas.",
)
def soft_margin() -> Number:
    points = np.array([[2, 0], [1, 0.6], [0, 0.5], [0, 2], [1, 1.2]])
    signs, slopes, intercept, cost = np.array([1, 1, 1, -1, -1]), np.array([2, -1]), -1, 3
    products = signs * (points @ slopes + intercept)
    losses, penalty = np.maximum(0, 1 - products), slopes @ slopes / 2
    paid = cost * losses.sum()
    return Number(
        penalty + paid,
        [
            (paid, "C'est le prix des infractions ; il manque le terme qui élargit la marge."),
            (2 * penalty + paid, "Il manque le facteur 1/2 devant ‖α‖²."),
            (np.linalg.norm(slopes) / 2 + paid, "Le critère contient le carré de ‖α‖."),
            (penalty + intercept**2 / 2 + paid, "La constante β n'entre pas dans ‖α‖²."),
            (penalty + losses.sum(), "Les pertes doivent être multipliées par C."),
            (
                penalty + cost * losses.mean(),
                "Le critère fait la somme des pertes, pas leur moyenne.",
            ),
            (
                penalty + cost * losses[products < 0].sum(),
                "Un point bien classé paie aussi, s'il est dans la marge.",
            ),
            (penalty + cost * (1 - products).sum(), "Une perte n'est jamais négative."),
            (
                penalty + cost * np.maximum(0, 1 - signs * (points @ slopes)).sum(),
                "Vous avez oublié la constante de f.",
            ),
            (
                penalty + cost * np.maximum(0, 1 - signs * products).sum(),
                "La perte dépend de la classe du point : multipliez f(x) par signs.",
            ),
        ],
    )


def _decider(
    squares: Callable[[np.ndarray], Any] = lambda gaps: (gaps**2).sum(axis=1),
    constant: bool = True,
    sign: int = -1,
) -> Callable[..., float]:
    def decide(
        x: np.ndarray, support: np.ndarray, weights: np.ndarray, beta: float, gamma: float
    ) -> float:
        kernel = np.exp(sign * gamma * squares(support - x))
        return float(beta * constant + (weights * kernel).sum())

    return decide


@bank.exercise(
    "15.2",
    "Calculez d'abord le carré de la distance de x à chaque vecteur support.",
    "Ces carrés sont ((support - x) ** 2).sum(axis=1). Passez-les dans le noyau, puis "
    "faites la somme pondérée par weights.",
)
def kernel_decision() -> Function:
    draw = np.random.default_rng(15).normal
    cases = [
        (draw(size=p), draw(size=(n, p)), draw(size=n), draw(), gamma)
        for n, p, gamma in ((5, 2, 0.5), (8, 4, 0.1), (3, 3, 0.3))
    ]
    return Function(
        _decider(),
        cases,
        [
            (
                _decider(lambda gaps: np.linalg.norm(gaps, axis=1)),
                "Le noyau gaussien utilise le carré de la distance.",
            ),
            (
                _decider(lambda gaps: gaps.sum(axis=1) ** 2),
                "Élevez les écarts au carré avant de les additionner.",
            ),
            (
                _decider(lambda gaps: (gaps**2).sum()),
                "Il faut une distance par vecteur support : sans axis=1, sum additionne tout.",
            ),
            (_decider(constant=False), "Il manque la constante β."),
            (_decider(sign=1), "Le noyau doit diminuer avec la distance : vérifiez son signe."),
            (lambda *case: np.sign(_decider()(*case)), "On attend f(x), pas la classe prédite."),
        ],
    )


@bank.exercise(
    "15.3",
    "Dans son découpage, le locuteur d'un son testé est-il vraiment inconnu du modèle ?",
    "Prenez cv=LeaveOneGroupOut(), et donnez les locuteurs à cross_val_score par groups=.",
)
def new_speakers() -> Number:
    vowel = load_data("vowel")

    def accuracy(model: Any, rows: pd.DataFrame = vowel, blocks: Any = None) -> float:
        sounds = rows.drop(columns=["speaker", "vowel"])
        blocks = blocks or LeaveOneGroupOut().split(rows, groups=rows["speaker"])
        return float(cross_val_score(model, sounds, rows["vowel"], cv=blocks).mean())

    model = _scaled(SVC())
    return Number(
        accuracy(model),
        [
            (
                accuracy(model, blocks=KFold(15, shuffle=True, random_state=0)),
                "Chaque voix est encore des deux côtés : KFold ne tient pas compte des locuteurs.",
            ),
            (accuracy(SVC()), _UNSCALED),
            (accuracy(model, vowel[vowel["speaker"] < 8]), "Utilisez les quinze locuteurs."),
        ],
    )


@bank.exercise(
    "15.4",
    "Les biopsies d'un bloc ne doivent pas servir à choisir les gènes sur lesquels on les teste.",
    "Enchaînez StandardScaler et RFE dans un pipeline, et passez-lui les 2 000 gènes.",
)
def five_genes() -> Number:
    colon = load_data("colon")
    genes, tissue = np.log(colon.drop(columns="tissue").to_numpy()), colon["tissue"]
    machine = SVC(kernel="linear")
    elimination = RFE(machine, n_features_to_select=5, step=200)

    def accuracy(model: Any, columns: np.ndarray = genes) -> float:
        strata = StratifiedKFold(5, shuffle=True, random_state=0)
        return float(cross_val_score(model, columns, tissue, cv=strata).mean())

    return Number(
        accuracy(_scaled(elimination)),
        [
            (
                accuracy(machine, _scaled(elimination).fit_transform(genes, tissue)),
                "Les gènes ont été choisis sur toutes les biopsies : ce score est trop beau.",
            ),
            (accuracy(elimination), _UNSCALED),
            (
                accuracy(elimination, StandardScaler().fit_transform(genes)),
                "La réduction a vu les biopsies testées : mettez-la aussi dans le pipeline.",
            ),
        ],
    )


@bank.exercise(
    "15.5",
    "Combien y a-t-il de mesures en entrée ? Et de sorties, à raison d'une par voyelle ?",
    "Chaque neurone et chaque sortie a un poids par valeur reçue, plus une constante.",
)
def network_size() -> Number:
    vowel = load_data("vowel")
    inputs, neurons, outputs = vowel.shape[1] - 2, 20, vowel["vowel"].nunique()
    hidden, last = (inputs + 1) * neurons, (neurons + 1) * outputs
    return Number(
        hidden + last,
        [
            (hidden + last - neurons - outputs, "Ce sont les poids ; ajoutez les constantes."),
            (hidden + neurons + 1, "Pour classer, il faut une sortie par voyelle."),
            (
                hidden + last - neurons - 1,
                "Ici, aucune voyelle ne sert de référence : chacune a sa sortie.",
            ),
            (hidden, "C'est la couche cachée ; il reste à la relier aux sorties."),
            (hidden + last + neurons, "Le numéro du locuteur n'est pas une entrée."),
        ],
    )


def _parents(arcs: Arcs, nodes: set[str]) -> set[str]:
    return {parent for parent, child in arcs if child in nodes}


def _children(arcs: Arcs, nodes: set[str]) -> set[str]:
    return {child for parent, child in arcs if parent in nodes}


@bank.exercise(
    "15.6",
    "Construisez trois ensembles : les parents, les enfants, puis les parents des enfants.",
    "Les enfants sont {b for a, b in arcs if a == target}. À la fin, pensez à retirer la cible.",
)
def markov_blanket() -> Function:
    def neighbours(arcs: Arcs, target: str) -> set[str]:
        return _parents(arcs, {target}) | _children(arcs, {target})

    def with_target(arcs: Arcs, target: str) -> set[str]:
        return neighbours(arcs, target) | _parents(arcs, _children(arcs, {target}))

    arcs = [("a", "b"), ("b", "c"), ("b", "h"), ("c", "d"), ("e", "d"), ("d", "f"), ("g", "e")]
    return Function(
        lambda arcs, target: with_target(arcs, target) - {target},
        [*((arcs, target) for target in "cdaf"), ([("u", "w"), ("v", "w"), ("u", "v")], "u")],
        [
            (neighbours, "Il manque les autres parents des enfants."),
            (with_target, "La cible ne fait pas partie de sa propre couverture."),
            (
                lambda arcs, target: _parents(arcs, {target}),
                "Les parents ne suffisent pas : un enfant renseigne aussi sur la cible.",
            ),
        ],
        returns=Terms,
    )


@bank.exercise(
    "15.7",
    "Z contient déjà les écarts à la moyenne, en nombre d'écarts types.",
    "pd.Series(Z[98], measures.columns) leur donne un nom. Un écart peut être négatif.",
)
def odd_measure() -> Terms:
    measures = load_data("ais").drop(columns=["sex", "sport"])
    gaps = measures.iloc[98] - measures.mean()
    scores = gaps / measures.std()
    return Terms(
        scores.abs().idxmax(),
        [
            (scores.idxmax(), "On peut aussi être très loin en dessous de la moyenne."),
            (
                gaps.abs().idxmax(),
                "C'est son plus grand écart brut, mais les unités diffèrent : il faut réduire.",
            ),
        ],
    )


@bank.exercise(
    "15.8",
    "fold_errors garantit les mêmes blocs. De quoi a besoin une méthode fondée sur des distances ?",
    'Servez-vous de scaled, puis retranchez errors["Linéaire sélectionné"] et faites la moyenne.',
)
def one_more_contender() -> Number:
    windsor = load_data("windsor")
    columns = pd.get_dummies(windsor.drop(columns="price"), drop_first=True, dtype=float)
    columns["lotsize"] = np.log(columns["lotsize"])
    prices = np.log(windsor["price"])

    def error(model: Any, blocks: Any = None) -> float:
        blocks = blocks or KFold(5, shuffle=True, random_state=0)
        scoring = "neg_root_mean_squared_error"
        return -float(cross_val_score(model, columns, prices, cv=blocks, scoring=scoring).mean())

    baseline = error(make_pipeline(StepwiseSelector(criterion="BIC"), LinearRegression()))
    neighbours = KNeighborsRegressor(10)
    own = error(_scaled(neighbours))
    return Number(
        own - baseline,
        [
            (own, "C'est sa RMSE ; on demande l'écart au modèle linéaire sélectionné."),
            (error(neighbours) - baseline, _UNSCALED),
            (error(_scaled(neighbours), 5) - baseline, "Ce ne sont pas les mêmes blocs."),
        ],
    )


bank.question(
    "Une SVM gaussienne ne fait aucune erreur d'apprentissage, mais beaucoup en validation. "
    "Que faut-il essayer ?",
    right="Diminuer C ou γ.",
    because="Un petit C tolère des infractions, et un petit γ lisse la frontière.",
    wrong={
        "Augmenter C, pour pénaliser davantage les "
        "coefficients.": "C pénalise les infractions : il agit à l'inverse de λ.",
        "Augmenter γ.": "Chaque support agirait sur un voisinage encore plus petit.",
        "Ne garder que les vecteurs supports.": "On retrouverait la même frontière.",
    },
)
bank.question(
    "On retire un point bien classé, loin de la marge, et l'on réajuste la SVM avec les "
    "mêmes réglages. Que devient la frontière ?",
    right="Elle reste où elle était.",
    because="Ce point a un multiplicateur nul : il n'intervient pas dans f.",
    wrong={
        "Elle s'éloigne de sa classe.": "Seuls les vecteurs supports la déterminent.",
        "Elle pivote un peu.": (
            "Ce serait vrai en régression logistique, où tous les points pèsent."
        ),
        "Elle ne bouge pas, mais la marge s'élargit.": (
            "La marge repose sur les vecteurs supports, qui sont tous encore là."
        ),
    },
)
bank.question(
    "Deux ajustements du même réseau de neurones, sur les mêmes données, prédisent "
    "différemment. Pourquoi ?",
    right="La descente ne part pas des mêmes poids.",
    because="Ils sont tirés au hasard, et le critère a des minimums locaux : variez la graine.",
    wrong={
        "Chaque neurone tire au sort les variables qu'il utilise.": "Il les reçoit toutes.",
        "Chacun apprend sur un échantillon bootstrap.": (
            "C'est le bagging. Le réseau apprend sur toutes les lignes."
        ),
        "L'un des deux a été arrêté avant le minimum, qui est unique.": (
            "Contrairement à celui de la SVM, ce critère a plusieurs minimums locaux."
        ),
    },
)
bank.question(
    "Sur deux variables seulement, le réseau bayésien appris par le BIC est price → garage. "
    "Que peut-on dire ?",
    right="Connaître le garage renseigne sur le prix.",
    because="La flèche signale une dépendance, qui vaut dans les deux sens ; pas une cause.",
    wrong={
        "Le graphe price ← garage a un moins bon BIC.": (
            "Les deux graphes décrivent les mêmes lois : ils ont le même BIC."
        ),
        "Le prix aide à prédire le garage, mais pas l'inverse.": (
            "Un enfant fait partie de la couverture de Markov : il renseigne sur son parent."
        ),
        "La couverture de Markov du prix est vide.": (
            "Le prix n'a pas de parent, mais sa couverture contient aussi ses enfants."
        ),
    },
)
bank.question(
    "Parmi quinze méthodes, la meilleure bat le modèle linéaire de 1 % en moyenne, et perd "
    "dans deux blocs sur cinq. Que conclure ?",
    right="L'écart est trop fragile pour renoncer au modèle simple.",
    because="Le meilleur de quinze scores doit une part de son avance à la chance.",
    wrong={
        "Elle surapprend, sinon elle gagnerait dans les cinq blocs.": (
            "Quand deux méthodes se valent presque, le hasard suffit à inverser un bloc."
        ),
        "Son score est sans biais, puisqu'il vient d'une validation croisée.": (
            "L'avoir choisie sur ce score le rend optimiste : c'est encore une sélection."
        ),
        "Les blocs étant les mêmes pour toutes, l'écart ne doit rien au hasard.": (
            "Des blocs communs réduisent le bruit de la comparaison, sans le supprimer."
        ),
    },
)
