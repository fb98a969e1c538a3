"""Lesson 11: inference after selection."""

from collections.abc import Callable
from math import ceil, floor, log, log10, sqrt

import numpy as np
import pandas as pd
from scipy.stats import chi2

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.verbal import Choice, Terms
from varsel_teach.models.fitting import Fit, lm
from varsel_teach.selection.resampling import selection_frequency
from varsel_teach.selection.stepwise import step

bank = Bank()


def _study() -> pd.DataFrame:
    return simulate(100, 50, coef=[], seed=6)


def _below(fit: Fit, level: float) -> list[str]:
    return [term for term in fit.terms if fit.pvalues[term] < level]


@bank.exercise(
    "11.1",
    'La formule du nouveau modèle est "y ~ " + " + ".join(promising).',
    "Imitez les trois premières lignes de la cellule précédente, avec cette formule, le seuil "
    "0.05 et de nouveaux noms.",
)
def false_discoveries() -> Terms:
    full = lm("y ~ .", _study())
    reduced = lm("y ~ " + " + ".join(_below(full, 0.25)), _study())
    return Terms(
        _below(reduced, 0.05),
        [
            (_below(full, 0.05), "Ce sont les tests du modèle complet : il faut réajuster."),
            (reduced.terms, "Ce sont tous les marqueurs prometteurs : gardez les significatifs."),
        ],
    )


@bank.exercise(
    "11.2",
    'Gardez les lignes où selected["term"] == "x2" : il y en a une par étude qui la retient.',
    'Faites la moyenne de leur colonne "estimate", puis divisez par la vraie valeur.',
)
def winners_curse() -> Number:
    effect, studies = 0.15, 1000
    estimates, everywhere, all_terms = [], [], []
    for seed in range(studies):
        data = simulate(100, 20, coef=[1, effect], seed=seed)
        path = step("y ~ .", data, criterion="BIC")
        centred = path.design.matrix - path.design.matrix.mean(axis=0)
        everywhere.append(np.linalg.lstsq(centred, path.design.y, rcond=None)[0][1])
        columns = centred[:, list(path.steps[-1].positions)]
        slopes = np.linalg.lstsq(columns, path.design.y, rcond=None)[0]
        all_terms.extend(slopes)
        if "x2" in path.terms:
            estimates.append(slopes[path.terms.index("x2")])
    mean = float(np.mean(estimates))
    return Number(
        mean / effect,
        [
            (mean, "C'est l'estimation moyenne : rapportez-la à la vraie valeur."),
            (effect / mean, "Le rapport est à l'envers : divisez l'estimation par la vérité."),
            (np.mean(everywhere) / effect, "C'est le tableau fixed, celui du modèle complet."),
            (
                sum(estimates) / studies / effect,
                "Ne comptez que les études où x2 est retenue, pas les 1000.",
            ),
            (
                np.mean(all_terms) / effect,
                "Votre moyenne mêle toutes les variables : ne gardez que les lignes de x2.",
            ),
        ],
        tolerance=1e-3,  # the mean may be rounded before it is divided
    )


@bank.exercise(
    "11.3",
    "Les deux moitiés sont study.iloc[:50] et study.iloc[50:].",
    "Le résultat de vt.step a un attribut .formula : donnez-le à vt.lm, avec l'autre moitié.",
)
def split_test() -> Number:
    study = _study()
    first, second = study.iloc[:50], study.iloc[50:]

    def p_value(choosing: pd.DataFrame, testing: pd.DataFrame, criterion: str = "BIC") -> float:
        return float(lm(step("y ~ .", choosing, criterion=criterion).formula, testing).f_pvalue)

    return Number(
        p_value(first, second),
        [
            (
                p_value(first, first),
                "Ce modèle est encore ajusté sur les lignes qui l'ont choisi : réajustez-le.",
            ),
            (p_value(first, study), "Réajustez sur la seconde moitié seule, pas sur tout study."),
            (p_value(study, second), "La sélection a vu toutes les lignes, celles du test aussi."),
            (p_value(first, second, "AIC"), "C'est le modèle de l'AIC, le critère par défaut."),
        ],
    )


@bank.exercise(
    "11.4",
    "Pour chaque équipe, faites la liste des décisions qui utilisent y.",
    "Les valeurs de y des lignes de test ont-elles pesé sur l'une de ces décisions ?",
)
def sound_protocol() -> Choice:
    return Choice(
        "C",
        list("ABCD"),
        [
            ("A", "Le tiers de test est mis de côté trop tard : step l'a déjà vu."),
            ("B", "Garder la meilleure de quarante erreurs, c'est choisir sur les lignes de test."),
            ("D", "Ces corrélations sont calculées avec le y de toutes les lignes."),
        ],
    )


def _cross_validation(
    model: Callable[[pd.DataFrame, pd.DataFrame], Fit],
) -> Callable[[pd.DataFrame, np.ndarray], float]:
    """`model` receives all the rows, then the training rows."""

    def error(data: pd.DataFrame, folds: np.ndarray) -> float:
        squares = []
        for fold in np.unique(folds):
            train, test = data[folds != fold], data[folds == fold]
            squares.append((test["y"] - model(data, train).predict(test)) ** 2)
        return float(pd.concat(squares).mean())

    return error


@bank.exercise(
    "11.5",
    "Quelle ligne de la fonction regarde le y des lignes de test avant qu'on les prédise ?",
    "La sélection doit être refaite à chaque tour de boucle, et ne voir que train.",
)
def honest_cross_validation() -> Function:
    return Function(
        _cross_validation(lambda data, train: step("y ~ .", train).model),
        # Equal folds: averaging by fold or by row gives the same answer.
        [
            (simulate(45, 10, coef=[], seed=1), np.arange(45) % 3),
            (simulate(60, 8, coef=[1, 0.3], rho=0.5, seed=2), np.arange(60) // 15 + 1),
        ],
        [
            (
                _cross_validation(lambda data, train: lm(step("y ~ .", data).formula, train)),
                "La fuite est toujours là : quelles lignes vt.step reçoit-il ?",
            ),
            (
                _cross_validation(lambda data, train: step("y ~ .", data).model),
                "Le modèle est choisi et ajusté sur toutes les lignes, celles du test comprises.",
            ),
            (
                _cross_validation(lambda data, train: lm(step("y ~ .", train).formula, data)),
                "La sélection est honnête, mais les coefficients ont vu les lignes de test.",
            ),
            (
                _cross_validation(
                    lambda data, train: lm(step("y ~ .", data.drop(train.index)).formula, train)
                ),
                "Vous choisissez les variables sur les lignes de test.",
            ),
            (
                _cross_validation(lambda data, train: lm("y ~ .", train)),
                "Plus de fuite, mais plus de sélection non plus : c'est le modèle complet.",
            ),
            (
                _cross_validation(lambda data, train: step("y ~ .", train, criterion="BIC").model),
                "La boucle est juste, mais on demande l'AIC.",
            ),
        ],
    )


@bank.exercise(
    "11.6",
    'bootstrap.selections["IL6"] dit, pour chaque tirage, si IL6 est retenu.',
    "Combinez les deux colonnes avec |, entre parenthèses, puis prenez la moyenne.",
)
def either_proxy() -> Number:
    result = selection_frequency("IFNg ~ .", load_data("immuno"), criterion="BIC", n_resamples=1000)
    il6, il1 = result.selections["IL6"], result.selections["IL1"]
    return Number(
        (il6 | il1).mean(),
        [
            (il6.mean() + il1.mean(), "La somme compte deux fois les tirages qui ont les deux."),
            ((il6 | il1).sum(), "C'est un nombre de tirages ; on demande leur proportion."),
            ((il6 & il1).mean(), "Ce sont les tirages qui retiennent les deux à la fois."),
            (
                1 - (1 - il6.mean()) * (1 - il1.mean()),
                "Ce calcul suppose les deux sélections indépendantes : comptez les tirages.",
            ),
        ],
    )


@bank.exercise(
    "11.7",
    "Écrivez que la borne q² / ((2π − 1) p) ne dépasse pas 2, où π est le seuil.",
    "Isolez q², prenez la racine, puis vérifiez que votre entier respecte la borne.",
)
def largest_q() -> Number:
    p, threshold, tolerated = 2000, 0.8, 2
    square = tolerated * (2 * threshold - 1) * p
    return Number(
        floor(sqrt(square)),
        [
            (ceil(sqrt(square)), "Avec cet entier, la borne dépasse 2 : revoyez l'arrondi."),
            (sqrt(square), "q est un nombre de variables : donnez un entier."),
            (round(square), "C'est q² : il reste à prendre la racine."),
            (floor(sqrt(square / tolerated)), "Ce réglage tolère un seul faux positif, pas deux."),
            (floor(sqrt(tolerated * threshold * p)), "Le dénominateur contient 2π − 1, pas π."),
        ],
    )


@bank.exercise(
    "11.8",
    "Combien y a-t-il de variables inutiles ? Et que vaut la pénalité k du BIC ?",
    "stats.chi2.cdf(k, df=1) est la probabilité qu'une variable inutile reste dehors.",
)
def bic_success() -> Number:
    n, p, useful = 1000, 100, 5
    stays_out = chi2.cdf(log(n), 1)
    return Number(
        stays_out ** (p - useful),
        [
            (stays_out, "C'est pour une seule variable inutile : toutes doivent rester dehors."),
            (stays_out**useful, "L'exposant compte les variables inutiles, pas les utiles."),
            (chi2.cdf(2, 1) ** (p - useful), "C'est la pénalité de l'AIC ; on demande le BIC."),
            (stays_out**p, "L'exposant ne compte que les variables inutiles."),
            (1 - stays_out ** (p - useful), "C'est la probabilité d'au moins un faux positif."),
            (chi2.cdf(log(p), 1) ** (p - useful), "La pénalité du BIC dépend de n, pas de p."),
            (chi2.cdf(log10(n), 1) ** (p - useful), "Le BIC utilise le logarithme népérien."),
        ],
    )


bank.question(
    "Après un step sur 80 variables, l'une des variables retenues a une p-valeur de 0,01. "
    "Que peut-on en dire ?",
    right="Du bruit pur aurait facilement donné une telle p-valeur.",
    because="Elle ignore que la variable a été choisie parmi 80 pour son bon ajustement.",
    wrong={
        "La variable a 99 % de chances d'avoir un effet.": (
            "Même sans sélection, une p-valeur n'est pas la probabilité d'une hypothèse."
        ),
        "Le test est valide, pourvu que les résidus du modèle soient gaussiens.": (
            "Ils l'étaient dans nos simulations : le défaut vient de la sélection."
        ),
        "Le test est valide si step a utilisé le BIC, plus sévère que l'AIC.": (
            "Le BIC ne garde que de petites p-valeurs, y compris celles du hasard."
        ),
    },
)
bank.question(
    "Une variable a un faible effet positif. Dans les études où le BIC la retient, que vaut en "
    "moyenne son coefficient estimé ?",
    right="Plus que la vraie valeur, même avec des variables indépendantes.",
    because="Elle n'est retenue que dans les études où le hasard a grossi son effet.",
    wrong={
        "Moins que la vraie valeur, car le BIC pénalise les coefficients.": (
            "Le BIC pénalise leur nombre ; c'est le Lasso qui les rétrécit."
        ),
        "La vraie valeur, car les moindres carrés sont sans biais.": (
            "Ils le sont sur toutes les études, pas sur celles que l'on a triées."
        ),
        "La vraie valeur, pourvu que l'on réajuste le modèle retenu avec lm.": (
            "Sur les mêmes lignes, lm redonne le même coefficient."
        ),
    },
)
bank.question(
    "Vous choisissez un modèle sur la première moitié des lignes, pour le tester sur la seconde. "
    "Que pouvez-vous faire sans fausser les tests ?",
    right="Essayer vingt méthodes sur la première moitié, et garder mon modèle préféré.",
    because="Tout est permis sur la première moitié, tant que la seconde ne pèse sur aucun choix.",
    wrong={
        "Réajuster le modèle choisi sur toutes les lignes, pour gagner en précision.": (
            "La moitié de ces lignes a servi à le choisir : le biais revient."
        ),
        "Retirer les variables non significatives sur la seconde moitié, puis l'y réajuster.": (
            "La seconde moitié servirait à son tour deux fois."
        ),
        "Écarter, avant le partage, les variables peu corrélées à y.": (
            "Ce tri regarde le y de la seconde moitié."
        ),
    },
)
bank.question(
    "Dans une validation croisée, step retient des variables différentes d'un bloc à l'autre. "
    "Que faites-vous ?",
    right="Rien : c'est la procédure entière que l'on évalue.",
    because="Cette instabilité fait partie de l'erreur que l'on veut mesurer.",
    wrong={
        "Je fixe les variables avant la boucle, avec un step sur toutes les lignes.": (
            "C'est la fuite de la section 4."
        ),
        "Je garde le bloc de plus petite erreur.": "Ce serait choisir sur les lignes de test.",
        "Je revalide avec les variables communes aux blocs.": (
            "Cette liste dépend de toutes les lignes : l'erreur serait optimiste."
        ),
    },
)
bank.question(
    "Une variable est retenue dans 80 % des échantillons bootstrap. Qu'est-ce que cela montre ?",
    right="Sa sélection est assez stable dans cet échantillon.",
    because="Rien de plus : le bootstrap reproduit aussi les coïncidences de l'échantillon.",
    wrong={
        "Elle a 80 % de chances d'appartenir au vrai modèle.": (
            "Sur du bruit pur, des variables atteignent de fortes fréquences."
        ),
        "Sa p-valeur, corrigée de la sélection, vaut 0,2.": "Une fréquence n'est pas un test.",
        "Elle serait retenue dans 80 % des nouvelles études.": (
            "Les tirages viennent tous des mêmes lignes, pas de la population."
        ),
    },
)
