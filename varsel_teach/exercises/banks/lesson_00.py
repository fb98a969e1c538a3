"""Lesson 0: from R to Python."""

from collections.abc import Callable
from math import sqrt
from typing import Any

import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.answer import Unreadable
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.verbal import Terms
from varsel_teach.models.fitting import lm

bank = Bank()


class _ListPreserving(Function):
    """A function that must leave its first argument, a list, as it found it."""

    def read(self, value: Any) -> list[Any]:
        records = super().read(value)
        for names, *others in self.cases:
            given = [*names]
            value(given, *others)
            if given != names:
                raise Unreadable(
                    "Votre fonction modifie la liste qu'elle reçoit, alors qu'on en veut une "
                    "nouvelle. Attention, b = a ne fait pas de copie."
                )
        return records


@bank.exercise(
    "0.1",
    "La cellule qui calcule une proportion contient aussi une puissance.",
    "2 puissance 5 s'écrit 2**5.",
)
def power() -> Number:
    return Number(
        3**7,
        [
            (3 ^ 7, "En Python, ^ ne calcule pas une puissance : il faut un autre opérateur."),
            (3 * 7, "Une seule étoile fait une multiplication."),
            (7**3, "Vous avez échangé la base et l'exposant."),
        ],
    )


@bank.exercise(
    "0.2",
    "R renvoie trois éléments, du deuxième au quatrième. Quels sont leurs indices en Python ?",
    "Une tranche a:b commence à l'indice a et s'arrête juste avant l'indice b.",
)
def translated_slice() -> Terms:
    variables = list(load_data("swiss").columns.drop("Fertility"))
    return Terms(
        variables[1:4],
        [
            (variables[2:4], "En Python, l'indice 2 désigne le troisième élément."),
            (variables[1:3], "Le début est bon, mais la borne de droite est exclue."),
            (variables[1:5], "Le début est bon, mais la tranche va un rang trop loin."),
            (variables[2:5], "Il y a bien trois éléments, mais ils sont décalés d'un rang."),
        ],
        ordered=True,
    )


@bank.exercise(
    "0.3",
    "Écrivez les deux conditions, chacune entre parenthèses, et reliez-les par &.",
    'Si rows contient cette condition, swiss.loc[rows, "Fertility"] donne les valeurs à résumer.',
)
def filtered_mean() -> Number:
    swiss = load_data("swiss")
    fertility = swiss["Fertility"]
    rural, minority = swiss["Agriculture"] > 50, swiss["Catholic"] < 50
    return Number(
        fertility[rural & minority].mean(),
        [
            (fertility[rural | minority].mean(), "| signifie « ou » ; il faut les deux à la fois."),
            (fertility[rural].mean(), "Il manque la condition sur Catholic."),
            (fertility[minority].mean(), "Il manque la condition sur Agriculture."),
            (fertility[rural & ~minority].mean(), "Vérifiez le sens de la condition sur Catholic."),
            (
                (rural & minority).mean(),
                "C'est la proportion de ces provinces, pas leur fécondité.",
            ),
        ],
    )


@bank.exercise(
    "0.4",
    "La première erreur dit que le modèle n'a pas de résidus : a-t-il été ajusté ?",
    "Regardez ensuite comment le carré est écrit, puis les majuscules.",
)
def repaired_code() -> Number:
    swiss = load_data("swiss")
    fit, n = lm("Fertility ~ Agriculture + Catholic", swiss), len(swiss)
    return Number(
        sqrt(fit.ssr / n),
        [
            (fit.ssr / n, "Il manque la racine carrée."),
            (sqrt(fit.scale), "C'est l'écart type résiduel ; ici, on divise la SCR par n."),
            (
                sqrt(lm("Fertility ~ Education", swiss).ssr / n),
                "Ce sont les résidus de fit, le modèle de la section 5 : ajustez model.",
            ),
        ],
    )


@bank.exercise(
    "0.5",
    "Dressez d'abord la liste des candidates, avec une compréhension qui écarte response.",
    'La SCR d\'une candidate name est vt.lm(f"{response} ~ {name}", data).ssr.',
    "Rangez ces SCR dans un dictionnaire, puis renvoyez la clé de plus petite valeur (section 3).",
)
def best_variable() -> Function:
    def picking(pick: Callable[[pd.Series], object]) -> Callable[[pd.DataFrame, str], object]:
        def choose(data: pd.DataFrame, response: str) -> object:
            names = data.columns.drop(response)
            return pick(pd.Series({name: lm(f"{response} ~ {name}", data).ssr for name in names}))

        return choose

    return Function(
        picking(pd.Series.idxmin),
        [
            (simulate(40, 4, coef=[0, 1, -3], seed=1), "y"),
            (load_data("cement"), "x3"),
            (simulate(40, 5, coef=[1, 3], seed=2).rename(columns={"y": "score"}), "score"),
        ],
        [
            (picking(pd.Series.idxmax), "Vous renvoyez la variable de plus grande SCR."),
            (
                picking(lambda scores: min(scores.index)),
                "Vous renvoyez le premier nom : min a besoin de key= pour comparer les valeurs, "
                "et return doit venir après la boucle.",
            ),
            (lambda _, response: response, "La réponse ne doit pas faire partie des candidates."),
        ],
        returns=Terms,
    )


@bank.exercise(
    "0.6",
    "Inspirez-vous de la compréhension qui fabrique remaining : seule la condition change.",
    "« Différent de » s'écrit !=. Placez return devant la compréhension.",
)
def without() -> Function:
    def keeping(keep: Callable[[str, str], bool]) -> Callable[[list[str], str], list[str]]:
        return lambda names, dropped: [name for name in names if keep(name, dropped)]

    return _ListPreserving(
        keeping(lambda name, dropped: name != dropped),
        [(["x3", "x1", "x2"], "x1"), (["IL12", "IL1", "IL6", "IL4"], "IL12"), (["u", "v"], "v")],
        [
            (
                keeping(lambda name, dropped: name == dropped),
                "Vous ne gardez que la variable à retirer : inversez la condition.",
            ),
            (
                keeping(lambda name, dropped: name not in dropped),
                "dropped est un texte, pas une liste : in y cherche un morceau, et trouve "
                "« IL1 » dans « IL12 ». Comparez les noms entiers.",
            ),
            (
                lambda names, _: names,
                "Rien n'est retiré : comparez chaque nom à dropped, sans guillemets.",
            ),
        ],
        returns=lambda names: Terms(names, ordered=True),
    )


bank.question(
    'Avec v = ["a", "b", "c", "d"], que vaut v[1:3] ?',
    right='["b", "c"]',
    because="La tranche contient les indices 1 et 2, et l'on compte à partir de 0.",
    wrong={
        '["a", "b", "c"]': "C'est la réponse de R, qui compte à partir de 1.",
        '["b", "c", "d"]': "La borne de droite, 3, est exclue.",
        '["a", "b"]': "L'indice 1 désigne le deuxième élément.",
    },
)
bank.question(
    "Vous rouvrez le lendemain un notebook enregistré. swiss.head() donne une NameError. "
    "Que faire ?",
    right="Exécuter à nouveau les cellules depuis le début.",
    because="Le fichier garde le code et les sorties, mais pas la mémoire du noyau.",
    wrong={
        "Exécuter à nouveau la seule cellule des import.": "Elle ne définit pas le nom swiss.",
        "Enregistrer le notebook, puis relancer cette cellule.": "Enregistrer n'exécute rien.",
        "Redémarrer le noyau, puis relancer cette cellule.": "Un noyau neuf ne connaît aucun nom.",
    },
)
bank.question(
    'Après a = ["x1"] puis b = [*a, "x2"], que contient a ?',
    right='["x1"]',
    because="[*a, …] crée une nouvelle liste et laisse l'ancienne intacte.",
    wrong={
        '["x1", "x2"]': 'C\'est le contenu de b. Pour modifier a, on écrirait a.append("x2").',
        "Une liste vide": "L'étoile recopie les éléments de a, elle ne les déplace pas.",
        '["x2"]': "Rien n'est affecté à a dans la seconde instruction.",
    },
)
bank.question(
    'Pourquoi smf.ols("y ~ x", data).params provoque-t-il une erreur ?',
    right="Le modèle n'a pas été ajusté par .fit().",
    because="ols ne fait que décrire le modèle ; les coefficients viennent de l'ajustement.",
    wrong={
        "La formule ne doit pas être entre guillemets.": "En Python, une formule est un texte.",
        "Il manque des parenthèses après params.": "params est une valeur, pas une méthode.",
        "Il manque la constante.": "Une formule l'ajoute d'elle-même, comme dans R.",
    },
)
bank.question(
    "Une cellule affiche quarante lignes d'erreur, avec plusieurs flèches. Où lire ce qui ne va "
    "pas, et où corriger ?",
    right="Lire la dernière ligne ; corriger à la flèche de la cellule.",
    because="La dernière ligne dit quoi, et la flèche placée dans votre code dit où.",
    wrong={
        "Lire la première ligne ; corriger à la flèche de la cellule.": (
            "La première ligne donne au mieux le type de l'erreur, sans sa cause."
        ),
        "Lire la dernière ligne ; corriger à la dernière flèche.": (
            "La dernière flèche est dans une bibliothèque, qui ne fait que constater l'erreur."
        ),
        "Lire la première ligne ; corriger à la dernière flèche.": (
            "La cause est écrite à la fin, et la dernière flèche est dans une bibliothèque."
        ),
    },
)
