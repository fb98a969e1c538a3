"""Lesson 2: Student's tests and collinearity."""

from collections.abc import Callable
from itertools import combinations
from math import sqrt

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
from varsel_teach.models.inflation import vif

bank = Bank()


@bank.exercise(
    "2.1",
    "Dans l'ordre : les degrés de liberté, s², l'erreur type, la statistique, la p-valeur.",
    "s² = SCR / (n − p − 1), puis t = estimation / np.sqrt(s² × c₂₂).",
    "La p-valeur est 2 * stats.t.sf(abs(t), ddl).",
)
def student_by_hand() -> Number:
    n, p, rss, estimate, c = 12, 3, 32, -3, 0.5
    df = n - p - 1

    def statistic(df: int) -> float:
        return estimate / sqrt(rss / df * c)

    def two_sided(t: float, df: int) -> float:
        return float(2 * stats.t.sf(abs(t), df))

    t = statistic(df)
    return Number(
        two_sided(t, df),
        [
            (two_sided(t, df) / 2, "Le test est bilatéral : il manque une queue de la loi."),
            (
                2 * stats.t.sf(t, df),
                "Une p-valeur ne dépasse pas 1 : prenez la valeur absolue de t.",
            ),
            (2 * stats.norm.sf(abs(t)), "σ² est estimée : la loi n'est pas la loi normale."),
            (
                two_sided(statistic(n - p), n - p),
                "Recomptez les degrés de liberté : la constante aussi est estimée.",
            ),
            (
                two_sided(estimate / (rss / df * c), df),
                "s² × c₂₂ est une variance ; l'erreur type est sa racine.",
            ),
            (
                two_sided(statistic(1), df),
                "La SCR n'est pas s² : divisez-la par les degrés de liberté.",
            ),
            (
                two_sided(t, int(lm("IFNg ~ .", load_data("immuno")).df_resid)),
                "La variable df du notebook est celle d'immuno : ce modèle a ses propres ddl.",
            ),
            (
                two_sided(estimate / (sqrt(rss / df) * c), df),
                "La racine porte sur tout le produit s² × c₂₂.",
            ),
            (t, "C'est la statistique ; on demande sa p-valeur."),
        ],
    )


def _prostate_fit() -> Fit:
    return lm("lpsa ~ . - train", load_data("prostate"))


def _significant(fit: Fit, level: float = 0.05) -> list[str]:
    return [term for term in fit.terms if fit.pvalues[term] < level]


@bank.exercise(
    "2.2",
    "Affichez prostate_full dans une cellule, et lisez la colonne des p-valeurs.",
    "Pour filtrer une Series s, écrivez s[s < 0.05] ; les noms sont dans son .index.",
)
def naive_selection() -> Terms:
    fit = _prostate_fit()
    kept = _significant(fit)
    return Terms(
        kept,
        [
            (
                [term for term in fit.terms if term not in kept],
                "Ce sont celles que l'on retirerait : significatif veut dire petite p-valeur.",
            ),
            (_significant(fit, 0.1), "Le point signale une p-valeur entre 5 et 10 % : c'est trop."),
            (_significant(fit, 0.001), "À 5 %, une seule étoile suffit."),
        ],
    )


@bank.exercise(
    "2.3",
    "Ajustez d'abord le petit modèle : il ne contient que les variables gardées à l'exercice 2.2.",
    "Affichez vt.anova(petit, prostate_full) : la p-valeur est sur la deuxième ligne.",
)
def joint_removal() -> Number:
    full = _prostate_fit()
    small = lm(f"lpsa ~ {' + '.join(_significant(full))}", full.design.data)
    test = anova(small, full).iloc[-1]
    swapped = lm(f"lpsa ~ . - train - {' - '.join(small.terms)}", full.design.data)
    return Number(
        test["p_value"],
        [
            (
                anova(swapped, full)["p_value"].iloc[-1],
                "Le petit modèle contient les variables gardées, pas celles que l'on retire.",
            ),
            (full.f_pvalue, "C'est le test global : il retire aussi les variables gardées."),
            (test["F"], "C'est la statistique F ; on demande sa p-valeur."),
            (
                anova(small, lm("lpsa ~ .", full.design.data))["p_value"].iloc[-1],
                "Votre grand modèle contient la colonne train : utilisez prostate_full.",
            ),
            (
                full.pvalues.max(),
                "C'est le test d'une seule variable ; on veut tester tous les retraits ensemble.",
            ),
        ],
    )


@bank.exercise(
    "2.4",
    "Le seuil de T est un quantile de la loi de Student à n − 2 degrés de liberté : stats.t.ppf.",
    "Élevez la formule au carré : t² (1 − r²) = r² (n − 2). Regroupez les termes en r².",
)
def smallest_significant_correlation() -> Number:
    def smallest(n: int, probability: float = 0.975) -> float:
        t = float(stats.t.ppf(probability, n - 2))
        return t / sqrt(n - 2 + t**2)

    return Number(
        smallest(1000),
        [
            (smallest(1000, 0.95), "Le test est bilatéral : les 5 % se partagent en deux queues."),
            (smallest(1000) ** 2, "C'est r² : il reste à prendre la racine."),
            (
                stats.t.ppf(0.975, 998) / sqrt(998),
                "C'est presque cela, mais vous avez négligé le 1 − r² du dénominateur.",
            ),
            (smallest(100), "C'est le seuil pour immuno : ici, n vaut 1000."),
            (stats.t.ppf(0.975, 998), "C'est le seuil de T ; déduisez-en celui de r."),
        ],
        # With 998 degrees of freedom, 1.96 is a fair threshold.
        tolerance=1.5e-3,
    )


@bank.exercise(
    "2.5",
    "Il vous faut deux listes de signes : ceux des corrélations avec lpsa, et ceux des "
    "coefficients du modèle complet.",
    "Comparez vt.corrplot(measures) au tableau de prostate_full, sans oublier les étoiles.",
)
def reversed_sign() -> Terms:
    full = _prostate_fit()
    simple = {term: lm(f"lpsa ~ {term}", full.design.data) for term in full.terms}
    flipped = [term for term in full.terms if full.params[term] * simple[term].params[term] < 0]
    significant = [term for term in flipped if _significant(simple[term])]
    return Terms(
        significant,
        [
            (flipped, "Toutes changent de signe, mais une seule est significative à elle seule."),
            *(
                (term, "Son signe change, mais sa régression simple n'est pas significative.")
                if term in flipped
                else (term, "Son coefficient a le même signe dans les deux modèles.")
                for term in full.terms
                if term not in significant
            ),
        ],
    )


@bank.exercise(
    "2.6",
    "Relisez la définition de R²ₖ : sur quelles variables régresse-t-on xₖ ?",
    "Une erreur est dans la formule du modèle, l'autre dans la ligne suivante. Que vaut rsquared ?",
)
def repaired_vif() -> Number:
    swiss = load_data("swiss")
    right, leaky = (lm(f"Education ~ {terms}", swiss).rsquared for terms in (". - Fertility", "."))
    return Number(
        vif(lm("Fertility ~ .", swiss))["Education"],
        [
            (1 / (1 - leaky**2), "Les deux erreurs sont encore là : il y en a une par ligne."),
            (1 / (1 - leaky), "La deuxième ligne est réparée ; une variable est de trop."),
            (1 / (1 - right**2), "La régression est la bonne ; regardez ce qu'est rsquared."),
            (
                1 / (1 - lm("Fertility ~ .", swiss).rsquared),
                "C'est le R² du modèle de Fertility : Education doit rester à gauche du ~.",
            ),
            (right, "C'est R²ₖ ; déduisez-en le VIF."),
        ],
    )


@bank.exercise(
    "2.7",
    "Commencez par un tableau sans la réponse, puis bouclez sur ses colonnes.",
    'Dans la boucle, vt.lm(f"{name} ~ .", tableau).rsquared donne R²ₖ.',
    "Partez de vifs = {}, remplissez vifs[name] à chaque tour, et placez return après la boucle.",
)
def all_vifs() -> Function:
    def from_regressions(
        score: Callable[[Fit], float], with_response: bool = False
    ) -> Callable[[pd.DataFrame, str], dict[str, float]]:
        return lambda data, response: {
            name: score(lm(f"{name} ~ ." + f" - {response}" * (not with_response), data))
            for name in data.columns.drop(response)
        }

    return Function(
        lambda data, response: vif(lm(f"{response} ~ .", data)).to_dict(),
        [
            (simulate(40, 3, rho=0.8, seed=1), "y"),
            (simulate(30, 4, rho=-0.6, seed=2).rename(columns={"y": "score"}), "score"),
            (simulate(25, 4, rho=0.5, seed=3), "x2"),
        ],
        [
            (
                from_regressions(lambda fit: 1 / (1 - fit.rsquared), with_response=True),
                "La réponse figure dans vos régressions : retirez-la d'abord du tableau.",
            ),
            (from_regressions(lambda fit: fit.rsquared), "Ce sont les R²ₖ, pas encore les VIF."),
            (
                from_regressions(lambda fit: 1 - fit.rsquared),
                "Ce sont les 1 − R²ₖ : prenez leur inverse, avec des parenthèses au dénominateur.",
            ),
            (
                from_regressions(lambda fit: 1 / (1 - fit.rsquared**2)),
                "rsquared est déjà un carré.",
            ),
        ],
        returns=Numbers,
    )


@bank.exercise(
    "2.8",
    "Le test de Fisher demande deux modèles emboîtés.",
    "Cherchez un modèle dont toutes les variables, sans exception, figurent dans un autre.",
)
def nested_pair() -> Choice:
    models = {
        "A": {"IL12", "IL6"},
        "B": {"IL12", "IL1", "IL4"},
        "C": {"IL4", "IL5"},
        "D": {"IL1", "IL6", "IL4", "IL5"},
    }
    spellings, nested, mistakes = {}, [], []
    for one, other in combinations(models, 2):
        pair = one + other
        orders = pair, pair[::-1]
        spellings[pair] = [link.join(order) for order in orders for link in ("", ",", "-", "et")]
        small, large = sorted(pair, key=lambda name: len(models[name]))
        if extra := sorted(models[small] - models[large]):
            mistakes.append((pair, f"{extra[0]} est dans {small} sans être dans {large}."))
        else:
            nested.append(pair)
    return Choice(nested[0], spellings, mistakes)


bank.question(
    "Dans le modèle complet, le test de Student de x₁ a une p-valeur de 0,6. Que peut-on dire ?",
    right="Rien ne montre que x₁ ajoute quelque chose aux autres variables.",
    because="Le test compare le modèle complet au même modèle sans x₁, et ne dit rien de plus.",
    wrong={
        "x₁ n'est pas corrélée à la réponse.": (
            "Elle peut l'être fortement, si une autre variable porte la même information."
        ),
        "Le coefficient de x₁ a 60 % de chances d'être nul dans la population.": (
            "La p-valeur se calcule en supposant H₀ vraie : ce n'est pas la probabilité de H₀."
        ),
        "x₁ ne sera significative dans aucun modèle plus petit.": (
            "IL1, avec 0,54 dans le modèle complet, devient significatif sans IL6 ni IL5."
        ),
    },
)
bank.question(
    "Le test global est très significatif, mais aucun test de Student ne l'est. Que soupçonner ?",
    right="Des variables explicatives redondantes.",
    because="Ensemble, elles expliquent la réponse ; chacune peut être remplacée par les autres.",
    wrong={
        "Des variables trop corrélées à la réponse.": (
            "Cela aiderait leurs tests : c'est leur corrélation entre elles qui les masque."
        ),
        "Une constante très significative.": "Le test global ne porte pas sur la constante.",
        "Des variables mesurées dans de trop grandes unités.": (
            "L'unité change l'estimation et son erreur type dans le même rapport : t ne bouge pas."
        ),
    },
)
bank.question(
    "Une variable a un VIF de 9. Du fait de la colinéarité, son erreur type est…",
    right="multipliée par 3.",
    because="Le VIF multiplie la variance ; l'erreur type en est la racine.",
    wrong={
        "multipliée par 9.": "C'est la variance qui est multipliée par 9.",
        "multipliée par 81.": "L'erreur type est la racine de la variance, pas son carré.",
        "inchangée.": "C'est l'espérance de l'estimateur qui ne change pas.",
    },
)
bank.question(
    "Aucune corrélation entre deux variables explicatives ne dépasse 0,4 en valeur absolue. "
    "Un VIF peut-il dépasser 10 ?",
    right="Oui, si une variable est presque la somme de plusieurs autres.",
    because="La somme de dix variables indépendantes de même variance n'a qu'une corrélation de "
    "0,32 avec chacune, et pourtant elles la déterminent entièrement.",
    wrong={
        "Non, le VIF se déduit de la plus forte corrélation.": "Seulement avec deux variables.",
        "Oui, si une variable explicative est très corrélée à la réponse.": (
            "La réponse n'entre pas dans le calcul du VIF."
        ),
        "Non, sauf si le bruit est très fort.": "Le VIF ne dépend pas de σ².",
    },
)
bank.question(
    "x₁ et x₂ ont une corrélation de 0,98, et le modèle qui contient les deux est le vrai. "
    "Qu'est-ce qui est le plus dégradé ?",
    right="La précision de chacun des deux coefficients.",
    because="Les données peinent à répartir l'effet entre deux variables presque égales.",
    wrong={
        "L'espérance des estimateurs.": "Ils restent sans biais, centrés sur les vraies valeurs.",
        "La précision de la somme des deux coefficients.": "Leurs erreurs se compensent.",
        "Les prédictions pour des observations semblables.": (
            "Quand x₁ ≈ x₂, elles ne dépendent guère que de la somme, qui est bien estimée."
        ),
    },
)
