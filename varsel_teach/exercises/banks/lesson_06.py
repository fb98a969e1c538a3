"""Lesson 6: stepwise selection."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, takewhile
from math import log, log10
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Moves, Terms
from varsel_teach.models.comparison import aic, bic, extract_aic
from varsel_teach.models.fitting import Fit, lm
from varsel_teach.selection.single_moves import drop1
from varsel_teach.selection.stepwise import step

bank = Bank()

_OTHER_SCORES: list[tuple[Callable[[Fit], float], str]] = [
    (lambda fit: fit.aic, "C'est l'AIC de statsmodels ; on attend l'échelle de step."),
    (aic, "C'est l'échelle de AIC() dans R ; on attend celle de step."),
    (
        lambda fit: extract_aic(fit) - 2,
        "Il manque un coefficient dans la pénalité : la constante compte.",
    ),
]


@bank.exercise(
    "6.1",
    "Reprenez le calcul de first_step : seule la liste de variables passée à criterion change.",
    'Pour le candidat IL4, cette liste est ["IL12", "IL4"]. IL12 n\'est plus un candidat.',
)
def second_step() -> Numbers:
    immuno = load_data("immuno")

    def table(start: str, score: Callable[[Fit], float]) -> dict[str, float]:
        names = immuno.columns.drop(["IFNg", "IL12"])
        return {name: score(lm(f"IFNg ~ {start} + {name}", immuno)) for name in names}

    return Numbers(
        table("IL12", extract_aic),
        [
            (
                table("1", extract_aic),
                "Ce sont les modèles de la première étape : IL12 doit y rester.",
            ),
            *((table("IL12", score), why) for score, why in _OTHER_SCORES),
        ],
    )


@bank.exercise(
    "6.2",
    "Le terme d'ajustement est juste : les deux erreurs sont dans la pénalité.",
    "Quel logarithme le BIC utilise-t-il ? Et combien de coefficients ce modèle estime-t-il ?",
)
def repaired_bic() -> Number:
    immuno = load_data("immuno")
    n, fit = len(immuno), lm("IFNg ~ IL1 + IL5", immuno)
    misfit = extract_aic(fit, k=0)
    return Number(
        extract_aic(fit, k=log(n)),
        [
            (misfit + 2 * log10(n), "Les deux erreurs sont encore là : regardez la pénalité."),
            (misfit + 3 * log10(n), "Le compte des coefficients est bon ; reste le logarithme."),
            (misfit + 2 * log(n), "Le logarithme est le bon ; recomptez les coefficients."),
            (
                misfit + 6 * log(n),
                "Le prix du BIC, ln n, remplace le 2 de l'AIC : il ne le multiplie pas.",
            ),
            (misfit + 4 * log(n), "Un paramètre de trop : step ne compte pas σ²."),
            (fit.bic, "C'est le BIC de statsmodels ; on attend l'échelle de step."),
            (bic(fit), "C'est l'échelle de BIC() dans R ; on attend celle de step."),
            (
                extract_aic(lm("IFNg ~ IL12 + IL4", immuno), k=log(n)),
                "Le calcul est réparé. Appliquez-le maintenant au modèle demandé.",
            ),
        ],
    )


@bank.exercise(
    "6.3",
    "Chaque ligne donne l'AIC du modèle privé de cette variable.",
    "Cherchez le plus petit AIC du tableau, et comparez-le à celui de la ligne <aucun>.",
)
def first_removal() -> Terms:
    values = drop1(lm("Fertility ~ .", load_data("swiss")))["value"]
    return Terms(
        str(values.idxmin()).removeprefix("- "),
        [
            (
                str(values.idxmax()).removeprefix("- "),
                "Sans elle, l'AIC est le plus grand : c'est la variable la plus utile.",
            ),
            *(
                (move.removeprefix("- "), "Ce retrait fait monter l'AIC : comparez à <aucun>.")
                for move in values.index[values > values["<aucun>"]].drop(values.idxmax())
            ),
            ([], "On ne s'arrête que si aucune ligne n'a un AIC inférieur à celui de <aucun>."),
        ],
    )


@bank.exercise(
    "6.4",
    "Il y a trois arguments à régler : direction, criterion et start.",
    'La formule est "lpsa ~ . - train", et les variables retenues sont dans .terms.',
)
def prostate_selection() -> Terms:
    search = partial(step, "lpsa ~ . - train", load_data("prostate"), start="full")
    return Terms(
        search(criterion="BIC").terms,
        [
            (search().terms, "C'est le choix de l'AIC, le critère par défaut."),
            (search("forward").terms, "Rien n'a été retiré : vérifiez l'argument direction."),
        ],
    )


@bank.exercise(
    "6.5",
    "Les quatre modèles : aucune variable, before seule, after seule, les deux.",
    'criterion(trap, "y", variables, k=np.log(100)) donne le BIC de chacun.',
)
def missed_optimum() -> Number:
    level, change, noise = np.random.default_rng(1).normal(size=(3, 100))
    trap = pd.DataFrame(
        {"before": 20 * level, "after": 20 * level + change, "y": change + noise / 2}
    )
    null, full = lm("y ~ 1", trap), lm("y ~ .", trap)
    return Number(
        bic(null) - bic(full),
        [
            (aic(null) - aic(full), "C'est l'écart d'AIC : changez la pénalité."),
            (
                extract_aic(null, k=log(len(trap))) - extract_aic(full),
                "Vous retranchez un AIC à un BIC : donnez la même pénalité aux deux modèles.",
            ),
            *(
                (
                    sign * (extract_aic(null, k=log(len(trap))) - other),
                    "Vos deux BIC ne sont pas sur la même échelle : gardez celle de step.",
                )
                for other in (bic(full), full.bic)
                for sign in (1, -1)
            ),
            (
                extract_aic(full, k=log(len(trap))),
                "C'est le BIC du meilleur modèle ; on demande son écart à celui du modèle retenu.",
            ),
        ],
        tolerance=1e-5,  # the lesson prints the first BIC to three decimals
    )


@bank.exercise(
    "6.6",
    'Reprenez l\'appel qui a produit by_tests, avec direction="both".',
    "Le seuil se règle avec alpha_in, que alpha_out suit par défaut. Le résultat a un "
    "attribut .moves.",
)
def moves_by_tests() -> Moves:
    search = partial(step, "y ~ .", load_data("cement"), criterion="p_value")
    return Moves(
        search(alpha_in=0.1).moves,
        [
            (search().moves, "Ce sont les mouvements au seuil par défaut, 5 %."),
            (search("forward", alpha_in=0.1).moves, "Votre recherche n'a pas le droit de retirer."),
            (search(start="full", alpha_in=0.1).moves, "Vous êtes parti du modèle complet."),
        ],
    )


def _search_cases() -> list[tuple[pd.DataFrame, str, float]]:
    """A proxy that enters then leaves, no signal, nothing but signal, and a local optimum."""
    proxied = simulate(80, 4, coef=[1, 1], sigma=0.4, seed=3)
    proxied["x4"] = proxied["x1"] + proxied["x2"] + 0.6 * proxied["x4"]
    weak = simulate(60, 6, coef=[0, 0.3, 1, 0, 0.25], rho=0.6, seed=2).rename(
        columns={"y": "score"}
    )
    return [
        (weak, "score", 2),
        (weak, "score", 8),
        (proxied, "y", log(80)),
        (simulate(50, 3, coef=[], seed=1), "y", log(50)),
        (simulate(50, 3, coef=[1, 3, 2], seed=4), "y", 2),
        (simulate(60, 3, coef=[1, -1], rho=0.97, sigma=0.15, seed=0), "y", log(60)),
    ]


def _searcher(
    direction: str, penalty: float | None = None, start: str = "null"
) -> Callable[..., Any]:
    return lambda data, response, k: (
        step(f"{response} ~ .", data, direction, k=penalty or k, start=start).terms
    )


_IGNORED_PENALTY = "Votre fonction utilise toujours l'AIC : transmettez k à criterion."


@bank.exercise(
    "6.7",
    "Tenez deux listes à jour : les variables retenues et celles qui restent.",
    "À chaque tour, rangez le critère de chaque candidate dans un dictionnaire scores ; "
    "min(scores, key=scores.get) donne la meilleure.",
    "Bouclez avec « while remaining: », et sortez par break si la meilleure candidate ne bat pas "
    "criterion(data, response, selected, k).",
)
def forward_selection() -> Function:
    def never_stops(data: pd.DataFrame, response: str, k: float) -> list[str]:
        return step(f"{response} ~ .", data, "forward", k=0).terms

    def beats_the_start(data: pd.DataFrame, response: str, k: float) -> list[str]:
        order = never_stops(data, response, k)
        formulas = accumulate(order, "{} + {}".format, initial=f"{response} ~ 1")
        start, *values = (extract_aic(lm(formula, data), k=k) for formula in formulas)
        return order[: len(list(takewhile(lambda value: value < start, values)))]

    def one_pass(data: pd.DataFrame, response: str, k: float) -> list[str]:
        return _searcher("forward")(data, response, k)[:1]

    return Function(
        _searcher("forward"),
        _search_cases(),
        [
            (_searcher("forward", 2), _IGNORED_PENALTY),
            (never_stops, "Toutes les variables entrent : il manque le test d'arrêt."),
            (beats_the_start, "Le score à battre doit être mis à jour après chaque entrée."),
            (one_pass, "La première étape est juste ; il faut maintenant la répéter."),
        ],
        returns=partial(Terms, ordered=True),
    )


@bank.exercise(
    "6.8",
    "Un modèle a un voisin par variable : on l'ajoute si elle manque, on la retire sinon.",
    "Construisez la liste des voisins, prenez celui de plus petit critère, et arrêtez-vous s'il "
    "ne bat pas le modèle courant.",
)
def stepwise_selection() -> Function:
    return Function(
        _searcher("both"),
        _search_cases(),
        [
            (
                _searcher("forward"),
                "Une variable entrée ne ressort jamais : essayez aussi les retraits.",
            ),
            (_searcher("both", 2), _IGNORED_PENALTY),
            (_searcher("both", start="full"), "Votre recherche part du modèle complet."),
        ],
        returns=Terms,
    )


@bank.exercise(
    "6.9",
    "Combien de coefficients un facteur à sept modalités ajoute-t-il au modèle (leçon 3) ?",
    "Ajustez chaque candidat avec smf.ols : len(fit.params) compte ses coefficients.",
)
def step_with_a_factor() -> Numbers:
    ozone = load_data("ozone")
    fits = {
        name: lm(f"ozone ~ temp_sandburg + {name}", ozone)
        for name in ("wind", "visibility", "weekday")
    }

    def table(score: Callable[[Fit], float]) -> dict[str, float]:
        return {name: score(fit) for name, fit in fits.items()}

    right, borrowed = table(extract_aic), len(load_data("immuno"))
    return Numbers(
        right,
        [
            (
                table(lambda fit: extract_aic(fit, k=0) + 2 * (len(fit.terms) + 1)),
                "Vous faites payer un seul coefficient à weekday, qui en apporte plusieurs.",
            ),
            (
                right | {"weekday": right["weekday"] + 2},
                "Un coefficient de trop pour weekday : la modalité de référence n'en a pas.",
            ),
            (
                table(lambda fit: borrowed * log(fit.ssr / borrowed) + 2 * len(fit.params)),
                "La variable n de la leçon est celle d'immuno : comptez les lignes de days.",
            ),
            *((table(score), why) for score, why in _OTHER_SCORES),
        ],
    )


@bank.exercise(
    "6.10",
    'Commencez par vt.drop1(vt.lm("ozone ~ .", weather)), et cherchez la plus grande p-valeur.',
    'Si elle dépasse le seuil, retirez cette seule variable, avec "ozone ~ . - nom", puis '
    "refaites le tableau. Arrêtez-vous quand toutes les p-valeurs sont sous le seuil.",
)
def removals_by_tests() -> Moves:
    weather = load_data("ozone").drop(columns=["month", "day", "weekday"]).dropna()
    search = partial(step, "ozone ~ .", weather, "backward")
    p_values = drop1(lm("ozone ~ .", weather))["p_value"]
    at_once = p_values[p_values > 0.05]
    right = search(criterion="p_value").moves
    return Moves(
        right,
        [
            *(
                (moves, "Vous lisez tout dans le premier tableau : refaites-le à chaque retrait.")
                for moves in (at_once.index, at_once.sort_values(ascending=False).index)
            ),
            (search().moves, "L'AIC s'arrêterait là. Mais une p-valeur dépasse encore le seuil."),
            (right[:1], "Le premier retrait est juste ; il faut maintenant recommencer."),
        ],
    )


bank.question(
    "Dans une trace, la ligne <aucun> arrive en tête du tableau. Que fait l'algorithme ?",
    right="Il s'arrête et garde le modèle courant.",
    because="Aucun mouvement ne fait mieux que de ne rien changer.",
    wrong={
        "Il joue le mouvement de la deuxième ligne.": "Ce mouvement dégraderait le critère.",
        "Il retient le modèle sans aucune variable.": "<aucun> signifie « aucun changement ».",
        "Il annule son dernier mouvement, puis s'arrête.": (
            "Ce mouvement avait amélioré le critère : il reste acquis."
        ),
    },
)
bank.question(
    "En sélection ascendante sur des variables numériques, on remplace l'AIC par le BIC "
    "(n = 100). Qu'est-ce qui peut changer ?",
    right="Le nombre de variables retenues.",
    because="Les candidats d'une étape ont tous la même pénalité : seul l'arrêt en dépend.",
    wrong={
        "La première variable qui entre.": (
            "C'est celle de plus petite SCR, pour les deux critères."
        ),
        "L'ordre d'entrée des variables retenues.": (
            "À taille égale, seule la SCR classe les candidats."
        ),
        "La SCR de chaque candidat.": "La SCR vient de l'ajustement, pas du critère.",
    },
)
bank.question(
    "Avec 10 variables, combien de nouveaux modèles la troisième étape d'une sélection "
    "ascendante ajuste-t-elle ?",
    right="8",
    because="Deux variables sont entrées : on essaie chacune des huit autres.",
    wrong={
        "10": "Ce serait le cas dans les deux sens, où l'on essaie aussi les deux retraits.",
        "120": (
            "C'est le nombre de tous les modèles à trois variables ; on garde les deux premières."
        ),
        "7": "Au début de la troisième étape, deux variables seulement sont entrées.",
    },
)
bank.question(
    "Pourquoi une variable entrée la première peut-elle ressortir ?",
    right="Celles qui sont entrées ensuite portent la même information.",
    because="C'est le cas de x4 dans cement, une fois x1 et x2 présentes.",
    wrong={
        "Sa corrélation avec la réponse diminue au fil des étapes de la recherche.": (
            "Cette corrélation ne dépend pas du modèle ; c'est son apport qui change."
        ),
        "La pénalité par coefficient augmente à chaque étape.": "Elle reste égale à k.",
        "Son coefficient est figé depuis son entrée.": "Tous les coefficients sont réestimés.",
    },
)
bank.question(
    "Par le BIC, les sélections ascendante et descendante aboutissent au même modèle. De quoi "
    "est-on sûr ?",
    right="Ni l'ajout ni le retrait d'une variable ne fait baisser son BIC.",
    because="L'une a essayé tous les ajouts, l'autre tous les retraits : c'est un optimum local.",
    wrong={
        "Une recherche exhaustive par le BIC aboutirait aussi à ce modèle.": (
            "Les deux recherches peuvent manquer le même modèle, qu'aucune n'a examiné."
        ),
        "Aucun modèle de même taille n'a une SCR plus petite.": (
            "Seule la recherche exhaustive compare tous les modèles d'une taille."
        ),
        "Échanger une variable contre une autre ne fait pas baisser son BIC.": (
            "Un échange demande deux mouvements ; chaque étape n'en essaie qu'un."
        ),
    },
)
