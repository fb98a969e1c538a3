"""Lesson 7: the final choice."""

from collections.abc import Callable
from math import exp

import pandas as pd
from scipy import stats

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Choice, Terms
from varsel_teach.models.comparison import anova
from varsel_teach.models.fitting import Fit, lm
from varsel_teach.selection.subsets import regsubsets

bank = Bank()


@bank.exercise(
    "7.1",
    "Peut-on obtenir l'un des modèles en annulant des coefficients de l'autre ?",
    "L'ordre des modèles et des variables ne compte pas. La réponse, elle, doit être la même.",
)
def nested_pair() -> Choice:
    return Choice(
        "b",
        list("abcd"),
        [
            ("a", "Être plus petit ne suffit pas : IL1 n'est pas dans le grand modèle."),
            ("c", "Regardez à gauche du ~ : ces SCR ne sont pas dans la même unité."),
            ("d", "Chacun de ces modèles a une variable que l'autre n'a pas."),
        ],
    )


@bank.exercise(
    "7.2",
    "Rejette-t-on H₀ pour les petites ou pour les grandes valeurs de F ?",
    "Le second nombre de degrés de liberté est celui du modèle qui sert à estimer σ².",
)
def repaired_p_value() -> Number:
    fisher, n, small, large = 3.2, 40, 3, 6
    right, wrong = (stats.f(large - small, n - size - 1) for size in (large, small))
    return Number(
        right.sf(fisher),
        [
            (wrong.cdf(fisher), "Les deux erreurs sont encore là : le côté, et les ddl."),
            (right.cdf(fisher), "Les ddl sont justes, mais c'est l'aire à gauche de F."),
            (wrong.sf(fisher), "Le côté est le bon ; ces ddl sont ceux du petit modèle."),
            (
                stats.f.sf(fisher, large, n - large - 1),
                "Les premiers ddl comptent les coefficients testés, pas tous ceux du grand modèle.",
            ),
            (
                stats.f.sf(fisher, large - small, n - large),
                "Presque : la constante coûte aussi un degré de liberté.",
            ),
        ],
    )


@bank.exercise(
    "7.3",
    "Ajustez les deux modèles avec smf.ols(formule, data).fit(), puis suivez la formule de Tn.",
    "Le nombre de coefficients testés est la différence des deux .df_resid.",
    "Terminez par stats.f.sf(F, coefficients testés, ddl résiduels du grand modèle).",
)
def nested_test() -> Function:
    def test(data: pd.DataFrame, small: str, large: str) -> pd.Series:
        return anova(lm(small, data), lm(large, data)).iloc[-1]

    def undivided(data: pd.DataFrame, small: str, large: str) -> float:
        row = test(data, small, large)
        return float(stats.f.sf(row["F"] * row["df"], row["df"], row["df_resid"]))

    def small_variance(data: pd.DataFrame, small: str, large: str) -> float:
        row = test(data, small, large)
        fisher = row["gain"] / row["df"] / lm(small, data).scale
        return float(stats.f.sf(fisher, row["df"], row["df_resid"]))

    def swapped(data: pd.DataFrame, small: str, large: str) -> float:
        row = test(data, small, large)
        return float(stats.f.sf(row["F"], row["df_resid"], row["df"]))

    def small_degrees(data: pd.DataFrame, small: str, large: str) -> float:
        row = test(data, small, large)
        return float(stats.f.sf(row["F"], row["df"], row["df_resid"] + row["df"]))

    data = simulate(30, 5, coef=[1, 0.4, 0.3], seed=1)
    return Function(
        lambda *case: test(*case)["p_value"],
        [
            (data, "y ~ x1", "y ~ x1 + x2"),
            (data, "y ~ x1 + x2", "y ~ x1 + x2 + x3 + x4 + x5"),
            (simulate(45, 2, coef=[0.3], seed=2), "y ~ 1", "y ~ x1 + x2"),
        ],
        [
            (lambda *case: test(*case)["F"], "C'est la statistique F ; on attend sa p-valeur."),
            (lambda *case: 1 - test(*case)["p_value"], "C'est l'aire à gauche de F."),
            (undivided, "Divisez la baisse de SCR par le nombre de coefficients testés."),
            (small_variance, "Au dénominateur, σ² s'estime dans le grand modèle."),
            (swapped, "F est juste, mais ses deux nombres de ddl sont inversés."),
            (small_degrees, "F est juste, mais vos ddl résiduels sont ceux du petit modèle."),
        ],
    )


@bank.exercise(
    "7.4",
    "Une courbure déplace le centre du nuage ; un défaut de variance change son épaisseur.",
    "Comparez la dispersion des résidus pour les petites et les grandes valeurs ajustées.",
)
def diagnosis() -> Choice:
    return Choice(
        "variance",
        {
            "courbure": ["linéarité"],
            "variance": ["entonnoir", "hétéroscédasticité"],
            "aucun": ["aucune"],
        },
        [
            ("courbure", "La tendance s'écarte peu de zéro, au regard de l'épaisseur du nuage."),
            ("aucun", "Le nuage a-t-il la même épaisseur à gauche et à droite ?"),
        ],
    )


@bank.exercise(
    "7.5",
    "Une ligne est utilisable si le plus grand des modèles comparés peut s'en servir.",
    'ozone[["a", "b"]] garde deux colonnes ; .dropna() retire ensuite les lignes incomplètes.',
)
def common_rows() -> Number:
    ozone = load_data("ozone")
    used = ozone[["ozone", "humidity", "temp_el_monte", "wind"]]
    return Number(
        len(used.dropna()),
        [
            (len(ozone.dropna()), "Vous perdez des lignes à cause de colonnes qui ne servent pas."),
            (len(used.drop(columns="ozone").dropna()), "La réponse aussi a des trous."),
            (len(ozone), "Certains modèles ne peuvent pas utiliser toutes ces lignes."),
            (
                len(ozone) - int(used.isna().sum().sum()),
                "Une ligne qui a plusieurs trous ne se retire qu'une fois.",
            ),
        ],
    )


@bank.exercise(
    "7.6",
    'De combien le logarithme du salaire augmente-t-il ? Le coefficient est final.params["Runs"].',
    "Ajouter d au logarithme multiplie le salaire par np.exp(d). Reste à en faire un pourcentage.",
)
def salary_increase() -> Number:
    fit = lm("log(Salary) ~ Runs + PutOuts + log(Years)", load_data("hitters"))
    slope = fit.params["Runs"]
    factor = exp(30 * slope)
    return Number(
        100 * (factor - 1),
        [
            (100 * 30 * slope, "Cette approximation ne vaut que pour une petite variation."),
            (30 * slope, "C'est la hausse du logarithme : revenez au salaire."),
            (factor, "C'est le facteur multiplicatif : convertissez-le en hausse, en %."),
            (factor - 1, "C'est la bonne proportion : donnez-la en %, comme 12.5."),
            (100 * factor, "C'est le nouveau salaire en % de l'ancien ; on demande la hausse."),
            (30 * 100 * (exp(slope) - 1), "Les pourcentages se composent, sans s'additionner."),
        ],
        tolerance=2e-3,  # the coefficient may be copied from the printed table
        percent=True,
    )


@bank.exercise(
    "7.7",
    'La formule commence par "log(ozone) ~ . - month" ; écartez de même les trois autres colonnes.',
    "Donnez ozone tel quel à vt.regsubsets, qui ne retire que les lignes nécessaires, puis "
    'utilisez .best("aic").',
)
def ozone_study() -> Terms:
    ozone, scope = load_data("ozone"), "~ . - month - day - weekday - temp_el_monte"
    search = regsubsets(f"log(ozone) {scope}", ozone)
    return Terms(
        search.best("aic"),
        [
            (
                search.best("bic"),
                "Deux causes possibles : le critère par défaut, qui est le BIC, ou un dropna sur "
                "tout le tableau, qui perd des lignes à cause de temp_el_monte.",
            ),
            (regsubsets(f"ozone {scope}", ozone).best("aic"), "Il manque le logarithme."),
        ],
    )


@bank.exercise(
    "7.8",
    "Cherchez un modèle dont tous les termes sont dans un autre, avec la même réponse.",
    "Un facteur à K modalités apporte K − 1 coefficients : comptez-les dans les deux ddl.",
)
def statistic_from_a_table() -> Number:
    n, levels, large_rss, nested_rss, other_rss = 60, 4, 220, 280, 300

    def degrees(factor_columns: int) -> tuple[int, int]:
        small, large = 2, 3 + factor_columns
        return large - small, n - large - 1

    def fisher(small_rss: float, factor_columns: int) -> float:
        tested, residual = degrees(factor_columns)
        return (small_rss - large_rss) / tested / (large_rss / residual)

    right, (_, residual) = fisher(nested_rss, levels - 1), degrees(levels - 1)
    return Number(
        right,
        [
            (
                fisher(nested_rss, 1),
                "C'est le bon couple, mais region vaut plusieurs coefficients.",
            ),
            (fisher(nested_rss, levels), "La modalité de référence n'a pas de coefficient."),
            (
                right * (residual + 1) / residual,
                "Presque : la constante coûte aussi un degré de liberté.",
            ),
            *(
                (fisher(other_rss, columns), "Ces modèles ne sont pas emboîtés : cherchez x2.")
                for columns in (1, levels - 1, levels)
            ),
            (
                stats.f.sf(right, *degrees(levels - 1)),
                "C'est la bonne p-valeur ; on demande la statistique.",
            ),
        ],
    )


@bank.exercise(
    "7.9",
    "high = fit.fittedvalues > fit.fittedvalues.median() désigne le premier groupe.",
    "Ses résidus sont fit.resid[high], et ceux du second fit.resid[~high] ; .std() donne un "
    "écart type.",
)
def spread_ratios() -> Numbers:
    hitters = load_data("hitters")
    fits = [lm(formula, hitters) for formula in ("CHits ~ CAtBat", "log(CHits) ~ log(CAtBat)")]

    def ratios(split: Callable[[Fit], pd.Series]) -> pd.Series:
        spreads = [fit.resid.groupby(split(fit)).std() for fit in fits]
        return pd.Series([spread[True] / spread[False] for spread in spreads])

    right = ratios(lambda fit: fit.fittedvalues > fit.fittedvalues.median())
    return Numbers(
        right,
        [
            (right**2, "Ce sont des rapports de variances ; on demande des écarts types."),
            (1 / right, "Les rapports sont à l'envers."),
            (
                ratios(lambda fit: fit.fittedvalues > fit.fittedvalues.mean()),
                "Vous coupez à la moyenne des valeurs ajustées ; on demande leur médiane.",
            ),
            (
                ratios(lambda fit: fit.resid > fit.resid.median()),
                "Les groupes se font d'après les valeurs ajustées, pas d'après les résidus.",
            ),
        ],
        tolerance=3e-2,  # two players sit on the median, and may be put on either side
    )


bank.question(
    "Le test de Fisher du modèle retenu contre le modèle complet donne une p-valeur de 0,29. "
    "Que peut-on écrire ?",
    right="Le modèle complet ne fait pas significativement mieux.",
    because="On ne rejette pas le petit modèle, ce qui ne prouve pas qu'il soit vrai.",
    wrong={
        "Au risque de 5 %, les variables écartées ont un coefficient nul.": (
            "Les 5 % sont le risque de rejeter H₀ à tort, pas celui de manquer un effet faible."
        ),
        "Le modèle retenu a 29 % de chances d'être le bon.": (
            "Une p-valeur n'est pas la probabilité d'une hypothèse."
        ),
        "Le modèle retenu s'ajuste significativement mieux.": (
            "Un sous-modèle n'a jamais une SCR plus petite ; ne pas le rejeter n'est pas un gain."
        ),
    },
)
bank.question(
    "Sur les mêmes lignes, vous hésitez entre un modèle de Salary et un modèle de log(Salary). "
    "Qu'est-ce qui permet de juger la transformation ?",
    right="Les graphiques de leurs résidus.",
    because="Les réponses diffèrent : aucun nombre tiré de la SCR ne se compare directement.",
    wrong={
        "Leurs BIC, s'ils sont sur la même échelle.": (
            "Compter les salaires en millions ferait aussi chuter le BIC."
        ),
        "Leurs R² ajustés, qui n'ont pas d'unité.": (
            "Ce sont des parts de deux variations différentes : celle du salaire, celle de son "
            "logarithme."
        ),
        "Un test de Fisher entre les deux.": "Il exige la même réponse.",
    },
)
bank.question(
    "Aucune des 20 candidates n'agit sur la réponse. On sélectionne par l'AIC, puis on fait le "
    "test global du modèle retenu, à 5 %. Dans combien d'études sera-t-il significatif ?",
    right="Plus de la moitié d'entre elles.",
    because="Les variables sont choisies pour leur bon ajustement, ce que le test ignore.",
    wrong={
        "Environ 5 %, le risque du test.": (
            "Ce risque ne vaut que pour un modèle choisi avant de voir les données."
        ),
        "Environ 16 %, le seuil de l'AIC.": (
            "C'est le risque d'entrée d'une seule variable inutile, et 20 tentent leur chance."
        ),
        "Moins de 5 %, grâce à la pénalité.": (
            "La pénalité écarte les variables qui s'ajustent mal, et laisse les plus chanceuses."
        ),
    },
)
bank.question(
    "Les résidus du modèle retenu forment un entonnoir, et la réponse est positive. Que tenter ?",
    right="Prendre le logarithme de la réponse et refaire la sélection.",
    because="Les variables utiles sur la nouvelle échelle ne sont pas forcément les mêmes.",
    wrong={
        "Ajouter le carré des variables retenues et refaire la sélection.": (
            "Un carré corrige une courbure : il déplace le centre du nuage, pas son épaisseur."
        ),
        "Centrer et réduire la réponse, et refaire la sélection.": (
            "Tous les résidus seraient divisés par le même nombre : l'entonnoir resterait."
        ),
        "Refaire la sélection avec l'AIC, moins sévère que le BIC.": (
            "Les deux supposent une variance constante."
        ),
    },
)
bank.question(
    "Avec statsmodels, ajouter une variable à laquelle manquent 30 valeurs sur 100 fait chuter "
    "l'AIC. Que faire d'abord ?",
    right="Réajuster les deux modèles sur les 70 lignes communes.",
    because="La log-vraisemblance est une somme sur les lignes : il faut les mêmes des deux côtés.",
    wrong={
        "Confirmer par un test de Fisher entre ces deux ajustements.": (
            "Il exige lui aussi les mêmes lignes : en perdre 30 suffit à faire baisser la SCR."
        ),
        "Comparer plutôt les BIC, qui tiennent compte de n.": (
            "Le BIC dépend lui aussi des lignes utilisées."
        ),
        "Diviser chaque AIC par son nombre de lignes.": (
            "Les 30 lignes perdues peuvent être les plus difficiles à prédire."
        ),
    },
)
