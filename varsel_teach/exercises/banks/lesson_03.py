"""Lesson 3: exhaustive search."""

from math import comb, perm

import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Terms
from varsel_teach.models.fitting import lm
from varsel_teach.selection.subsets import regsubsets

bank = Bank()


@bank.exercise(
    "3.1",
    "Les résidus d'un modèle ajusté sont dans .resid ; la SCR est la somme de leurs carrés.",
    "Reprenez le calcul fait pour le modèle complet : tss ne change pas, seule la SCR change.",
)
def r2_by_hand() -> Number:
    immuno = load_data("immuno")
    fit = lm("IFNg ~ IL1 + IL6", immuno)
    return Number(
        fit.rsquared,
        [
            (1 - fit.rsquared, "C'est la part de la variation que le modèle n'explique pas."),
            (1.0, "La somme des résidus est nulle : élevez-les au carré avant de les additionner."),
            (fit.rsquared_adj, "C'est le R² ajusté : ici, on ne divise pas par les ddl."),
            (
                lm("IFNg ~ .", immuno).rsquared,
                "C'est le R² du modèle complet : recalculez la SCR pour le modèle demandé.",
            ),
            (
                sum(lm(f"IFNg ~ {name}", immuno).rsquared for name in fit.terms),
                "Les R² ne s'additionnent pas : ajustez un seul modèle, à deux variables.",
            ),
        ],
    )


@bank.exercise(
    "3.2",
    "Les sommes de carrés sont à leur place : regardez par quoi elles sont divisées.",
    "Combien de coefficients le modèle estime-t-il ? Et combien de ddl a une variance empirique ?",
)
def repaired_adjusted_r2() -> Number:
    n, q, rss, tss = 25, 6, 420, 1000

    def value(residual_df: int, total_df: int) -> float:
        return 1 - (rss / residual_df) / (tss / total_df)

    return Number(
        value(n - q - 1, n - 1),
        [
            (value(n - q, n), "Les deux erreurs sont encore là : revoyez les degrés de liberté."),
            (value(n - q - 1, n), "Les ddl de la SCR sont justes ; restent ceux de la SCT."),
            (value(n - q, n - 1), "Les ddl de la SCT sont justes ; recomptez les coefficients."),
            (value(n, n), "C'est le R² ordinaire, sans ajustement."),
        ],
    )


@bank.exercise(
    "3.3",
    "Il faut deux modèles : le complet fournit S², le candidat fournit la SCR et q.",
    "S² vaut swiss_full.ssr / (n - p - 1), avec le n et le p de swiss, pas ceux d'immuno.",
)
def swiss_cp() -> Number:
    swiss = load_data("swiss")
    full, fit = lm("Fertility ~ .", swiss), lm("Fertility ~ Education + Catholic", swiss)
    n, size = len(swiss), len(fit.params)

    def value(variance: float, rows: int = n) -> float:
        return fit.ssr / variance - rows + 2 * size

    immuno = load_data("immuno")
    other_n = len(immuno)
    stale_n = "La variable n du notebook est celle d'immuno : swiss a moins de lignes."
    other_variance = lm("IFNg ~ .", immuno).scale
    return Number(
        value(full.scale),
        [
            (value(fit.scale), "Vous estimez σ² sur le candidat : prenez le modèle complet."),
            (value(full.scale, other_n), stale_n),
            (
                value(other_variance),
                "La variable variance du notebook est celle d'immuno : recalculez S² sur swiss.",
            ),
            (
                value(other_variance, other_n),
                "variance et n sont encore ceux d'immuno : recalculez les deux sur swiss.",
            ),
            (
                value(full.ssr / (n - size)),
                "S² divise la SCR du modèle complet par les ddl de ce même modèle.",
            ),
            (value(full.scale) - 2, "Il manque un coefficient : la constante compte."),
            (
                value(full.ssr / (full.df_resid + 1)),
                "Recomptez les ddl de S² : le modèle complet estime aussi la constante.",
            ),
            (value(full.ssr / n), "S² divise la SCR par ses degrés de liberté, pas par n."),
            (value(full.ssr / (other_n - len(full.params)), other_n), stale_n),
        ],
    )


@bank.exercise(
    "3.4",
    "Une seule boucle suffit : for terms in combinations(data.columns.drop(response), size).",
    'La formule s\'écrit f"{response} ~ " + " + ".join(terms). Rangez chaque SCR dans un '
    "dictionnaire : scores[terms] = ...",
    "Après la boucle, min(scores, key=scores.get) donne la clé de plus petite valeur.",
)
def best_subset() -> Function:
    def ranking(data: pd.DataFrame, response: str, size: int) -> list[tuple[str, ...]]:
        table = regsubsets(f"{response} ~ .", data, nbest=comb(data.shape[1] - 1, size)).table
        return list(table.loc[table["size"] == size, "terms"])

    def most_correlated(data: pd.DataFrame, response: str, size: int) -> list[str]:
        return list(data.corr()[response].drop(response).abs().nlargest(size).index)

    # x4 is the best single variable, yet is not in the best pair.
    proxied = simulate(80, 4, coef=[1, 1], sigma=0.4, seed=3)
    proxied["x4"] = proxied["x1"] + proxied["x2"] + 0.6 * proxied["x4"]
    spread = simulate(60, 5, coef=[0, 1, 0, -1, 2], rho=0.5, seed=2).rename(columns={"y": "score"})
    return Function(
        lambda *case: ranking(*case)[0],
        [(proxied, "y", 1), (proxied, "y", 2), (spread, "score", 3)],
        [
            (lambda *case: ranking(*case)[-1], "C'est le pire modèle : la SCR se minimise."),
            (
                most_correlated,
                "Les meilleures variables une à une ne font pas le meilleur groupe : "
                "ajustez chaque combinaison.",
            ),
            (
                lambda data, response, size: list(data.columns.drop(response)[:size]),
                "Vous renvoyez la première combinaison : return est-il dans la boucle, ou "
                "manque-t-il key= à min ?",
            ),
            (
                lambda data, response, size: list(data.columns.drop(response)[-size:]),
                "Vous renvoyez la dernière combinaison essayée, pas la meilleure.",
            ),
        ],
        returns=Terms,
    )


@bank.exercise(
    "3.5",
    "L'axe de droite donne le nombre de variables de chaque ligne.",
    "Descendez depuis le haut jusqu'à la première ligne de taille 4 ou moins, et lisez ses cases "
    "sombres.",
)
def tile_reading() -> Terms:
    table = regsubsets("lpsa ~ . - train", load_data("prostate"), nbest=2).table.sort_values("cp")
    terms, sizes = table["terms"], table["size"]
    return Terms(
        terms[sizes <= 4].iloc[0],
        [
            (terms.iloc[0], "C'est le meilleur Cp, mais il demande trop de mesures."),
            (terms[sizes == 4].iloc[0], "Quatre est un maximum : un modèle plus petit fait mieux."),
            (terms.iloc[-1], "C'est le plus grand Cp, donc le pire : le meilleur est en haut."),
        ],
    )


@bank.exercise(
    "3.6",
    'Lancez vt.regsubsets avec la formule "y ~ .".',
    "Sa méthode .best attend le nom du critère ; celui du R² ajusté est adj_r2.",
)
def cement_selection() -> Terms:
    subsets = regsubsets("y ~ .", load_data("cement"))
    return Terms(
        subsets.best("adj_r2"),
        [
            (subsets.best("bic"), "C'est le choix du BIC, critère par défaut, et celui du Cp."),
            (subsets.best("r2"), "C'est le choix du R² ordinaire, qui garde toujours tout."),
        ],
    )


@bank.exercise(
    "3.7",
    "Que peut-on dire de la SCR d'un modèle dont toutes les variables sont parmi x1 à x6 ?",
    "Comptez les façons de choisir trois de ces variables, sans tenir compte de l'ordre.",
)
def pruned_models() -> Number:
    p, fitted, size = 8, 6, 3
    return Number(
        comb(fitted, size),
        [
            (comb(p, size), "Ce sont tous les triplets : certains peuvent encore gagner."),
            (comb(p, size) - comb(fitted, size), "Ce sont les triplets qui restent en course."),
            (
                2**fitted,
                "Ce sont les sous-modèles de toutes tailles ; on ne veut que les triplets.",
            ),
            (0, "Un triplet pris parmi x1 à x6 peut-il avoir une SCR inférieure à 54 ?"),
            (1, "Ce modèle a six variables : ce sont ses sous-modèles que l'on élimine."),
            (perm(fitted, size), "L'ordre des variables ne change pas le modèle."),
        ],
    )


@bank.exercise(
    "3.8",
    "Pour compter les modèles, un facteur est un seul terme : il est présent ou absent.",
    "Pour compter les coefficients, un facteur à K modalités en apporte K - 1.",
)
def counts_with_factors() -> Numbers:
    numeric, levels = 3, (7, 4)
    terms = numeric + len(levels)
    columns = numeric + sum(count - 1 for count in levels)
    return Numbers(
        [2**terms, columns + 1],
        [
            ([2**columns, columns + 1], "Les indicatrices d'un facteur entrent toutes ensemble."),
            ([2**terms, 1 + numeric + sum(levels)], "Une modalité de référence ne coûte rien."),
            ([2**terms, terms + 1], "Un facteur est un seul terme, mais a plusieurs coefficients."),
            ([2**terms - 1, columns + 1], "Il manque un modèle : M1 compte aussi."),
            ([2**terms, columns], "Il manque un coefficient : la constante compte."),
        ],
    )


bank.question(
    "On ajoute à un modèle une colonne tirée au hasard. Que se passe-t-il ?",
    right="Le R² ne baisse pas ; le R² ajusté peut monter ou baisser.",
    because="La SCR ne peut pas monter. Le R² ajusté monte si |t| > 1, ce qui arrive par hasard.",
    wrong={
        "Le R² ne baisse pas ; le R² ajusté baisse à coup sûr.": (
            "Il monte environ une fois sur trois : il suffit que |t| dépasse 1."
        ),
        "Les deux baissent, car cette colonne dégrade l'ajustement du modèle.": (
            "Au pire, son coefficient est nul et la SCR ne change pas."
        ),
        "Aucun des deux ne change.": "Son coefficient estimé n'est presque jamais exactement nul.",
    },
)
bank.question(
    "Deux modèles ont chacun trois variables numériques, sur les mêmes données. Le premier a le "
    "plus grand R². Lequel a le plus petit Cp ?",
    right="Le premier, forcément.",
    because="Même taille, donc même pénalité : la plus petite SCR gagne pour tous les critères.",
    wrong={
        "Le second, forcément.": "Un grand R² signifie une petite SCR, donc un petit Cp.",
        "Cela dépend de S².": "S² vient du modèle complet : il est le même pour les deux.",
        "Cela dépend de leur emboîtement.": "Un critère compare aussi des modèles non emboîtés.",
    },
)
bank.question(
    "Un modèle complet a 9 variables numériques. Que vaut son Cp ?",
    right="10, même s'il s'ajuste très mal.",
    because="S² est calculé sur ce modèle, dont le Cp vaut donc toujours p + 1.",
    wrong={
        "Environ 10 s'il est sans biais, davantage sinon.": (
            "C'est vrai d'un sous-modèle. Le modèle complet fournit S² : il est jugé sur lui-même."
        ),
        "9, même s'il s'ajuste très mal.": "Il a 10 coefficients, en comptant la constante.",
        "Moins que celui de tous ses sous-modèles.": (
            "C'est vrai de sa SCR, mais le Cp fait payer chaque coefficient."
        ),
    },
)
bank.question(
    "Dans regsubsets, on passe de nbest=1 à nbest=5. Qu'est-ce qui change ?",
    right="On voit aussi les suivants de chaque taille.",
    because="nbest règle le nombre de modèles conservés par taille, pas l'étendue de la recherche.",
    wrong={
        "Les modèles peuvent avoir jusqu'à cinq variables.": "La taille maximale est nvmax.",
        "Le gagnant peut être meilleur qu'avant.": "La recherche était déjà exacte.",
        "On garde cinq modèles en tout.": "On en garde jusqu'à cinq pour chaque taille.",
    },
)
bank.question(
    "Ajuster un à un tous les modèles à partir de 20 variables prend un quart d'heure. "
    "Et à partir de 25 ?",
    right="Environ 8 heures.",
    because="Cinq variables de plus multiplient le nombre de modèles par 2⁵ = 32.",
    wrong={
        "Environ 19 minutes.": "Le nombre de modèles n'est pas proportionnel à p.",
        "Environ 75 minutes.": "Chaque variable double le travail : on ne multiplie pas par 5.",
        "Environ 150 minutes.": "Doubler cinq fois ne revient pas à multiplier par 10.",
    },
)
