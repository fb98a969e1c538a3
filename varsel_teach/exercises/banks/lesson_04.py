"""Lesson 4: the likelihood."""

from collections.abc import Callable
from itertools import combinations
from math import log, pi, sqrt

import numpy as np
from scipy.stats import norm

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Choice
from varsel_teach.models.fitting import lm

bank = Bank()

_VARIANCE_AS_SCALE = "Vous avez pris la variance pour l'écart type : scale attend σ, pas σ²."


def _maximum(count: float, variance: float) -> float:
    return -count / 2 * (log(variance) + 1 + log(2 * pi))


@bank.exercise(
    "4.1",
    "Dans N(μ, σ²), le second paramètre est la variance.",
    "norm.pdf(valeur, loc=..., scale=...) attend l'écart type : pensez à np.sqrt.",
)
def one_density() -> Number:
    y, mean, variance = 10.1, 10, 1 / 25
    return Number(
        norm.pdf(y, mean, sqrt(variance)),
        [
            (norm.pdf(y, mean, variance), _VARIANCE_AS_SCALE),
            (
                norm.pdf(y, mean, 0.7),
                "C'est le σ de la cellule précédente : cette loi a sa propre variance.",
            ),
            (
                norm.cdf(y, mean, sqrt(variance)),
                "C'est la probabilité d'être sous cette valeur (cdf) ; on attend la densité (pdf).",
            ),
            (
                norm.pdf((y - mean) / sqrt(variance)),
                "C'est la densité de la valeur centrée réduite : il manque le σ du dénominateur.",
            ),
        ],
    )


@bank.exercise(
    "4.2",
    "Calculez la vraisemblance de sample pour chacune des deux moyennes, avec scale=0.7.",
    "Chaque vraisemblance est le produit de cinq densités ; « combien de fois » est un quotient.",
)
def likelihood_ratio() -> Number:
    sample = load_data("immuno")["IFNg"].head(5)
    high, low = (norm.pdf(sample, mean, 0.7) for mean in (10.5, 9.5))
    ratio = high.prod() / low.prod()
    return Number(
        ratio,
        [
            (high.sum() / low.sum(), "Les densités se multiplient ; vous les avez additionnées."),
            (log(ratio), "C'est le logarithme du quotient ; on demande le quotient lui-même."),
            (
                log(high.prod()) / log(low.prod()),
                "Divisez les vraisemblances, pas leurs logarithmes.",
            ),
            (1 / ratio, "Le quotient est à l'envers."),
            (high.prod() - low.prod(), "C'est une différence ; on demande un quotient."),
            (high.prod(), "C'est la vraisemblance d'une seule des deux moyennes."),
        ],
    )


@bank.exercise(
    "4.3",
    "Une erreur produit le -inf. L'autre est muette : relisez les paramètres de la loi.",
    "Additionnez des norm.logpdf au lieu de multiplier des norm.pdf, et vérifiez scale.",
)
def repaired_log_likelihood() -> Number:
    values = np.random.default_rng(4).normal(size=1000)
    terms = norm.logpdf(values, 0, 2)
    return Number(
        terms.sum(),
        [
            (norm.logpdf(values, 0, 4).sum(), f"Le -inf a disparu. {_VARIANCE_AS_SCALE}"),
            (
                np.log(np.exp(terms).sum()),
                "C'est le logarithme de la somme ; il faut la somme des logarithmes.",
            ),
            (
                norm.logpdf(values, 0, 16).sum(),
                "Le 4 est déjà σ² : prenez sa racine, pas son carré.",
            ),
            (terms.prod(), "Le logarithme change le produit en somme : remplacez aussi np.prod."),
            (terms.sum() / log(10), "On attend le logarithme népérien, np.log."),
            (norm.logpdf(values).sum(), "C'est le résultat pour la loi N(0, 1)."),
        ],
    )


@bank.exercise(
    "4.4",
    "Calculez d'abord les écarts y - (beta + alpha * x), puis la somme de leurs carrés.",
    "n vaut len(y) et π s'écrit np.pi. Attention : a / 2 * b multiplie par b ; a / (2 * b) divise.",
)
def log_likelihood() -> Function:
    def written(formula: Callable[[int, float, float], float]) -> Callable[..., float]:
        return lambda y, x, beta, alpha, variance: formula(
            len(y), float(np.sum((y - beta - alpha * x) ** 2)), variance
        )

    def constant(n: int, variance: float) -> float:
        return -n / 2 * log(2 * pi * variance)

    samples = [simulate(n, 1, coef=[2], seed=n) for n in (8, 25, 60)]
    parameters = [(0.5, 1.5, 4.0), (-1.0, 2.0, 0.3), (0.0, -1.0, 9.0)]
    right = written(lambda n, s, v: constant(n, v) - s / (2 * v))
    return Function(
        right,
        [(data["y"], data["x1"], *at) for data, at in zip(samples, parameters, strict=True)],
        [
            (
                written(lambda n, s, v: constant(n, v**2) - s / (2 * v**2)),
                "L'argument variance est déjà σ² : ne l'élevez pas au carré.",
            ),
            (
                written(lambda n, s, v: constant(n, v) - s / 2 * v),
                "Vous multipliez par la variance : il manque des parenthèses au dénominateur.",
            ),
            (
                lambda y, x, beta, alpha, v: (
                    constant(len(y), v) - np.sum(y - beta - alpha * x) ** 2 / (2 * v)
                ),
                "C'est le carré de la somme des écarts ; il faut la somme de leurs carrés.",
            ),
            (
                lambda y, x, beta, alpha, v: (
                    constant(len(y), v) - np.sum((y - beta + alpha * x) ** 2) / (2 * v)
                ),
                "Le signe moins porte sur toute la prédiction : mettez-la entre parenthèses.",
            ),
            (
                lambda y, x, beta, alpha, v: right(y, x, alpha, beta, v),
                "Dans ce cours, beta est la constante et alpha la pente : vous les avez échangées.",
            ),
            (
                written(lambda n, s, v: constant(1, v) - s / (2 * v)),
                "Le terme en ln(2πσ²) revient une fois par observation : il manque n.",
            ),
            (
                written(lambda n, s, v: s / (2 * v) - constant(n, v)),
                "Votre fonction renvoie −ln L : vérifiez les signes.",
            ),
        ],
    )


@bank.exercise(
    "4.5",
    'Ajustez smf.ols("Fertility ~ Education + Catholic", swiss).fit() ; la SCR est dans .ssr.',
    "Le maximum de vraisemblance ne tient pas compte des degrés de liberté.",
)
def variance_estimate() -> Number:
    fit = lm("Fertility ~ Education + Catholic", load_data("swiss"))
    return Number(
        fit.ssr / fit.nobs,
        [
            (fit.scale, "C'est l'estimateur sans biais : revoyez le dénominateur."),
            (fit.ssr / (fit.nobs - 1), "Vous divisez par n − 1, comme .var() dans pandas."),
            (sqrt(fit.ssr / fit.nobs), "C'est l'estimation de σ ; on demande celle de σ²."),
            (
                fit.ssr / len(load_data("cement")),
                "Ce diviseur est le n de cement, pas celui de swiss.",
            ),
            (fit.ssr, "C'est la SCR : il reste à la diviser."),
        ],
    )


@bank.exercise(
    "4.6",
    "Partez de l'espérance de la SCR, puis divisez comme le fait le maximum de vraisemblance.",
    "E(SCR) = (n − p − 1) σ², où p ne compte pas la constante.",
)
def expected_estimate() -> Number:
    n, p, variance = 30, 11, 9
    return Number(
        variance * (n - p - 1) / n,
        [
            (variance * (n - p) / n, "Il manque un coefficient : la constante compte."),
            (variance, "C'est la vraie variance, mais cet estimateur est biaisé."),
            (variance * n / (n - p - 1), "La fraction est à l'envers : il sous-estime σ²."),
            (variance**2 * (n - p - 1) / n, "L'énoncé donne déjà σ² : ne l'élevez pas au carré."),
            ((n - p - 1) / n, "C'est la fraction de σ² qu'il retrouve : il reste à multiplier."),
            (-variance * (p + 1) / n, "C'est son biais ; on demande son espérance."),
            (variance * (p + 1) / n, "C'est ce qui lui manque en moyenne, pas ce qu'il vaut."),
        ],
    )


@bank.exercise(
    "4.7",
    "Les degrés de liberté valent n − p − 1 : déduisez-en n. Le carré de l'écart type "
    "résiduel vaut SCR / (n − p − 1) : déduisez-en la SCR.",
    "Reportez n et la SCR dans la formule encadrée de la section 7.",
)
def log_likelihood_from_r() -> Number:
    fit = lm("lpsa ~ lcavol + lweight + svi", load_data("prostate"))
    n, df = fit.nobs, fit.df_resid

    return Number(
        fit.llf,
        [
            (_maximum(n, fit.scale), "Dans summary, R divise la SCR par n − p − 1, pas par n."),
            (
                _maximum(df, fit.scale),
                "Les degrés de liberté ne sont pas le nombre d'observations.",
            ),
            (
                _maximum(n - 1, fit.ssr / (n - 1)),
                "Recomptez n : la constante coûte aussi un degré.",
            ),
            (_maximum(n, sqrt(fit.scale) * df / n), "L'écart type doit être élevé au carré."),
            (-n / 2 * log(fit.ssr / n), "Il manque le second terme, celui qui contient 2π."),
        ],
        tolerance=2e-4,  # the statement gives the standard error to four digits
    )


@bank.exercise(
    "4.8",
    "Le raisonnement de la section 8 demande que le grand modèle puisse imiter le petit.",
    "Cherchez le modèle qui redonne celui de départ quand on annule certains coefficients.",
)
def guaranteed_gain() -> Choice:
    return Choice(
        "C",
        ["A", "B", "C", "D"],
        [
            ("A", "Il a plus de variables, mais peut-il imiter le modèle de départ ?"),
            ("B", "C'est lui qui est contenu dans le modèle de départ : il ne peut pas le battre."),
            ("D", "Sa réponse est différente : ce n'est pas la densité des mêmes observations."),
        ],
    )


@bank.exercise(
    "4.9",
    "Quels modèles du tableau sont contenus dans y ~ a + b + c ? Lesquels le contiennent ?",
    "Encadrez d'abord la SCR, en gardant de chaque côté la valeur la plus contraignante. "
    "La formule de la section 7 la convertit ensuite en log-vraisemblance.",
)
def bracketed_likelihood() -> Numbers:
    n, target = 50, set("abc")
    table = {"ab": 240, "c": 210, "ad": 180, "abde": 150, "abcef": 135, "abcd": 120}
    inside = [rss for terms, rss in table.items() if set(terms) < target]
    around = [rss for terms, rss in table.items() if set(terms) > target]
    unrelated = [rss for rss in table.values() if rss not in inside + around]
    worst, best = min(inside), max(around)

    def interval(*sums: int) -> list[float]:
        return [_maximum(n, rss / n) for rss in sums]

    loose = "L'encadrement est vrai, mais le tableau permet de resserrer"
    unconverted = "Ce sont les bonnes SCR : convertissez-les en log-vraisemblances."
    return Numbers(
        interval(worst, best),
        [
            (interval(max(inside), best), f"{loose} la borne inférieure."),
            (interval(worst, min(around)), f"{loose} la borne supérieure."),
            (interval(max(inside), min(around)), f"{loose} les deux bornes."),
            ([worst, best], unconverted),
            ([best, worst], unconverted),
            *(
                (interval(*pair), "Sans emboîtement, un modèle ne garantit rien sur un autre.")
                for pair in combinations(table.values(), 2)
                if set(pair) & set(unrelated)
            ),
        ],
    )


bank.question(
    "Dans la fonction de vraisemblance, qu'est-ce qui varie ?",
    right="Les paramètres, à données fixées.",
    because="Les données sont observées une fois pour toutes ; on compare des paramètres.",
    wrong={
        "Les données, à paramètres fixés.": "C'est le point de vue de la densité.",
        "Les données et les paramètres à la fois.": "On garde toujours les mêmes observations.",
        "Rien : c'est la probabilité du modèle.": (
            "C'est une fonction, et elle ne donne pas la probabilité qu'un modèle soit vrai."
        ),
    },
)
bank.question(
    "Quelle hypothèse permet d'écrire la vraisemblance comme un produit de densités ?",
    right="Les observations sont indépendantes.",
    because="La densité jointe de variables indépendantes est le produit de leurs densités.",
    wrong={
        "Les erreurs sont gaussiennes.": "Cela donne la forme de chaque facteur, pas le produit.",
        "Les erreurs ont toutes la même variance.": "Le produit ne le demande pas.",
        "Les variables explicatives ne sont pas corrélées.": "Elles peuvent l'être.",
    },
)
bank.question(
    "Sur les mêmes données, ln L vaut −150 pour un réglage A et −153 pour un réglage B. "
    "Que peut-on dire ?",
    right="A est environ 20 fois plus vraisemblable.",
    because="L'écart des logarithmes vaut 3, donc le rapport des vraisemblances vaut exp(3).",
    wrong={
        "B est environ 20 fois plus vraisemblable.": "−150 est plus grand que −153.",
        "Ils se valent, à 2 % près.": "Ce qui compte est la différence des ln L, pas leur rapport.",
        "A est environ 3 fois plus vraisemblable.": "3 est le logarithme du rapport.",
    },
)
bank.question(
    "Dans le modèle linéaire gaussien, sur quoi le MLE diffère-t-il "
    "de l'estimation habituelle, celle de summary ?",
    right="Sur la variance, qu'il estime plus petite.",
    because="Il divise la même SCR par n, au lieu de n − p − 1.",
    wrong={
        "Sur la variance, qu'il estime plus grande.": "Diviser par n donne moins.",
        "Sur les pentes, qu'il rapproche de zéro.": "Ce sont celles des moindres carrés.",
        "Sur les pentes, qu'il éloigne de zéro.": "Maximiser ln L, c'est minimiser les carrés.",
    },
)
bank.question(
    "Sur 500 observations, on ajoute une colonne de pur bruit à un petit modèle. Que fait en "
    "moyenne sa log-vraisemblance maximale ?",
    right="Elle monte d'environ 0,5.",
    because="La SCR perd une fraction 1/n, et ln L multiplie cette baisse par n/2.",
    wrong={
        "Elle monte d'environ 1/500.": (
            "C'est la fraction que perd la SCR. Dans ln L, elle est multipliée par n/2."
        ),
        "Elle baisse d'environ 0,5.": (
            "Avec un coefficient nul, le nouveau modèle fait déjà aussi bien que l'ancien."
        ),
        "Rien : hausses et baisses se compensent.": (
            "Le coefficient estimé est nul en moyenne, mais ln L monte quel que soit son signe."
        ),
    },
)
