"""Lesson 16: the student's own project. No exercise reads the student's file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.data.reading import read_table
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.verbal import Terms
from varsel_teach.models.comparison import aic, bic
from varsel_teach.models.design import build_design
from varsel_teach.models.fitting import lm
from varsel_teach.selection.contest import run_contest
from varsel_teach.selection.folds import units_of
from varsel_teach.selection.resampling import selection_frequency
from varsel_teach.selection.stepwise import step
from varsel_teach.writing import write_file

bank = Bank()

_READINGS = """station;pluie;vent
;mm;km/h
A;12,4;18
B;panne;25
C;0;11
D;-999;32
E;31,7;-999
F;8,2;14
"""


@bank.exercise(
    "16.1",
    "Lisez d'abord le fichier sans argument : le message dit ce qui gêne. Puis regardez le "
    "tableau obtenu : toutes ses valeurs sont-elles possibles ?",
    "La ligne 2 donne les unités (skip_rows), et il y a deux façons d'écrire une mesure "
    "manquante (na_values). Une pluie nulle, elle, est une vraie mesure.",
)
def mean_rain() -> Number:
    with TemporaryDirectory() as folder:
        path = Path(folder, "pluie.csv")
        write_file(path, _READINGS)
        coded = read_table(path, skip_rows=[2], na_values=["panne"])
        clean = read_table(path, skip_rows=[2], na_values=["panne", -999])
    rain = clean["pluie"]
    return Number(
        rain.mean(),
        [
            (coded["pluie"].mean(), "Une pluie négative ? Un code est lu comme une mesure."),
            (rain.fillna(0).mean(), "Une mesure manquante n'est pas une pluie nulle."),
            (rain[rain > 0].mean(), "Une pluie nulle est une vraie mesure : gardez-la."),
            (
                clean.dropna()["pluie"].mean(),
                "Vous perdez une station dont seul le vent manque : sa pluie est connue.",
            ),
        ],
    )


def _gap_cases() -> list[tuple[pd.DataFrame, str]]:
    """Gaps that overlap, so that counting a column's own gaps is not enough."""
    table = simulate(60, 3, coef=[1], seed=5)
    holed = table.mask(np.random.default_rng(5).random(table.shape) < 0.25)
    return [(holed, "x1"), (holed, "x3"), (table, "x2")]


@bank.exercise(
    "16.2",
    "len(table.dropna()) compte les lignes complètes d'un tableau.",
    "Comptez-les deux fois : dans table.drop(columns=name), et dans table.",
)
def rows_gained() -> Function:
    def left(table: pd.DataFrame, name: str) -> int:
        return len(table.drop(columns=name).dropna())

    return Function(
        lambda table, name: left(table, name) - len(table.dropna()),
        _gap_cases(),
        [
            (
                lambda table, name: int(table[name].isna().sum()),
                "Vous comptez les trous de la colonne. Or une ligne qui a un autre trou reste "
                "incomplète.",
            ),
            (left, "C'est le nombre de lignes complètes sans la colonne ; on demande le gain."),
            (
                lambda table, name: len(table.dropna()) - left(table, name),
                "La soustraction est à l'envers : écarter une colonne ne fait jamais perdre "
                "de ligne.",
            ),
        ],
    )


@bank.exercise(
    "16.3",
    'Lisez vt.data_card("ais"). Pour chaque colonne : le médecin peut-il l\'obtenir ?',
    "Deux colonnes sont à écarter : l'une demande un autre instrument, l'autre se calcule à "
    "partir de la réponse.",
)
def without_leak() -> Terms:
    def search(removed: str, criterion: str = "BIC") -> list[str]:
        return step(f"Bfat ~ . {removed}", load_data("ais"), "backward", criterion=criterion).terms

    return Terms(
        search("- LBM - SSF"),
        [
            (search(""), "C'est le modèle du camarade : le médecin ne pourra pas s'en servir."),
            (search("- SSF"), "Il reste une colonne qui se calcule à partir de la réponse."),
            (search("- LBM"), "La fuite est réparée. Mais le médecin mesure-t-il tout le reste ?"),
            (
                search("- LBM - SSF - BMI"),
                "BMI se calcule avec la balance et la toise, sans la réponse : gardez-le candidat.",
            ),
            *(
                (formula, "Bonne formule : lancez la sélection, et donnez ce qu'elle retient.")
                for formula in ("Bfat ~ . - LBM - SSF", "Bfat ~ . - SSF - LBM")
            ),
        ],
    )


@bank.exercise(
    "16.4",
    'Ajustez "log(ozone) ~ month", puis le même modèle avec factor(month).',
    "vt.aic(modèle) donne l'AIC. On demande celui du premier moins celui du second.",
)
def month_as_factor() -> Number:
    ozone = load_data("ozone")

    def gap(response: str, penalised: str = "AIC", rows: pd.DataFrame = ozone) -> float:
        line, levels = (lm(f"{response} ~ {term}", rows) for term in ("month", "factor(month)"))
        return float(aic(line) - aic(levels) if penalised == "AIC" else bic(line) - bic(levels))

    return Number(
        gap("log(ozone)"),
        [
            (gap("ozone"), "La réponse demandée est le logarithme de l'ozone."),
            (gap("log(ozone)", "BIC"), "C'est l'écart de BIC ; on demande celui de l'AIC."),
            *(
                (
                    gap("log(ozone)", rows=table.dropna()),
                    "Vous perdez des jours où seule la météo manque : ajustez sur le "
                    "tableau ozone entier.",
                )
                for table in (ozone, ozone.drop(columns="temp_el_monte"))
            ),
        ],
    )


@bank.exercise(
    "16.5",
    'Donnez un autre nom qu\'analysis au résultat de vt.compare, et lisez .table["cv_mean"].',
    'Il vous faut les lignes "both" et "null" de cette colonne.',
)
def honest_share() -> Number:
    swiss = load_data("swiss")
    design = build_design("Fertility ~ .", swiss)

    def ratio(method: str, criterion: str = "BIC") -> float:
        errors = run_contest(design, criterion, units_of(design, None), seed=0, n_jobs=1).errors
        return errors[method][0] / errors["null"][0]

    return Number(
        1 - ratio("both"),
        [
            (
                ratio("both"),
                "C'est la part de l'erreur qui reste ; on demande celle qui disparaît.",
            ),
            (1 - ratio("both", "AIC"), "C'est le résultat de l'AIC, le critère par défaut."),
            (1 - ratio("full"), "C'est le modèle complet ; on demande la ligne both."),
            (
                step("Fertility ~ .", swiss, criterion="BIC").model.rsquared,
                "C'est le R², calculé sur les lignes qui ont servi à choisir et à ajuster.",
            ),
        ],
    )


@bank.exercise(
    "16.6",
    "Les variables retenues sont dans .model.terms, les fréquences dans .stability.frequencies.",
    "Ne gardez que les variables qui remplissent les deux conditions : être dans le modèle, et "
    "avoir une fréquence inférieure à 0.6.",
)
def fragile_terms() -> Terms:
    diabetes = load_data("diabetes")
    kept = step("y ~ .", diabetes, criterion="BIC").terms
    stability = selection_frequency("y ~ .", diabetes, criterion="BIC")
    stable = stability.stable()
    return Terms(
        [name for name in kept if name not in stable],
        [
            (stable, "Ce sont les variables stables ; on demande les fragiles."),
            (kept, "C'est le modèle entier : regardez la fréquence de chacune de ses variables."),
            (
                list(stability.frequencies.index.drop(stable)),
                "Certaines de ces variables ne sont pas dans le modèle retenu.",
            ),
        ],
    )


bank.question(
    "Dans votre fichier, un âge inconnu est noté 999. Vous le lisez sans argument. "
    "Que deviennent ces 999 ?",
    right="Ils entrent dans les calculs comme de vrais âges.",
    because="Un code numérique passe pour une mesure : c'est à vous de le mettre dans na_values.",
    wrong={
        "La lecture s'arrête, et réclame na_values.": (
            "Elle le fait pour un mot parmi des nombres. 999 est un nombre comme un autre."
        ),
        "Ils sont lus comme manquants, de même que « n.d. ».": (
            "Rien ne distingue ce code d'une vraie valeur : il faut le déclarer."
        ),
        "La sélection écarte ces lignes, trop éloignées des autres.": (
            "La sélection écarte des variables, jamais des valeurs aberrantes."
        ),
    },
)
bank.question(
    "Vous prédisez le prix d'un logement. Le fichier contient sa surface et son prix au m². "
    "Que faire du prix au m² ?",
    right="L'écarter avant toute sélection.",
    because="Il se calcule à partir de la réponse : on ne l'aura pas au moment de prédire.",
    wrong={
        "Le garder si le BIC le retient.": "Le BIC le retiendra, justement à cause de la fuite.",
        "Le garder si la validation croisée "
        "est bonne.": "La fuite est aussi dans les blocs de test.",
        "Le garder si son VIF est faible.": (
            "Le VIF compare les candidates entre elles : il ne voit pas la réponse."
        ),
    },
)
bank.question(
    "Quarante patients ont été mesurés cinq fois chacun. Vous voulez prédire pour de nouveaux "
    "patients. À quoi sert la colonne du numéro de patient ?",
    right="À former les groupes de la validation croisée.",
    because="Les cinq lignes d'un patient restent ensemble : on évalue sur des patients inconnus.",
    wrong={
        "À rien : on l'écarte.": "Un même patient serait dans l'apprentissage et dans le test.",
        "De candidate numérique.": "Un numéro n'est pas une quantité.",
        "De candidate, après l'avoir déclarée comme un facteur.": (
            "Un nouveau patient n'aurait pas de coefficient."
        ),
    },
)
bank.question(
    "L'erreur de validation croisée vaut 12,1 pour le Lasso et 12,4 pour le pas à pas, avec des "
    "erreurs types de 1,5. Qu'écrivez-vous ?",
    right="Ces résultats ne départagent pas les deux méthodes.",
    because="L'écart est cinq fois plus petit que l'erreur type.",
    wrong={
        "Le Lasso prédit un peu mieux, puisque les blocs sont les mêmes.": (
            "Même avec des blocs communs, un autre découpage pourrait inverser l'ordre."
        ),
        "Les deux méthodes retiennent à peu près les mêmes variables.": (
            "Des modèles différents peuvent prédire aussi bien."
        ),
        "Les deux prédisent bien : l'erreur type est petite devant l'erreur.": (
            "L'erreur type dit si l'erreur est bien mesurée. Pour la juger, il faut celle du "
            "modèle nul."
        ),
    },
)
bank.question(
    "Le pas à pas retient trois variables, de p-valeurs inférieures à 0,01. Mais son erreur de "
    "validation croisée dépasse celle du modèle nul. Que concluez-vous ?",
    right="Rien ne montre que ces variables aident à prédire.",
    because="Sur du bruit aussi, la sélection trouve de petites p-valeurs. Ce résultat négatif "
    "est une conclusion à part entière.",
    wrong={
        "Leurs effets sont établis, mais trop faibles pour prédire.": (
            "Calculées après la sélection, ces p-valeurs sont trop petites : elles "
            "n'établissent rien."
        ),
        "Le calcul est faux : des variables en plus font baisser l'erreur.": (
            "C'est vrai sur les lignes d'apprentissage, pas sur des lignes nouvelles."
        ),
        "Les candidates sont sans lien avec la réponse.": (
            "Ne pas détecter un effet ne l'exclut pas : il peut être faible, ou non linéaire."
        ),
    },
)
