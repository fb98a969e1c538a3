"""Lesson 9: Poisson regression, overdispersion and logistic regression."""

from collections.abc import Callable
from functools import partial
from math import exp
from typing import Any

import numpy as np
from scipy.special import expit, xlogy
from scipy.stats import chi2, poisson

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.answer import Judgement, Mistakes
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Terms
from varsel_teach.models.families import POISSON
from varsel_teach.models.fitting import glm
from varsel_teach.selection.single_moves import add1, drop1
from varsel_teach.selection.stepwise import step

bank = Bank()

_FORGOTTEN_FAMILY = 'Votre modèle est gaussien : il manque family="poisson".'


@bank.exercise(
    "9.1",
    "Passez par l'événement contraire : quelles valeurs de Y contient-il ?",
    "poisson.cdf(y, nightly_mean) additionne les probabilités de 0 à y, y compris.",
)
def bad_night() -> Number:
    law = poisson(1.8)
    return Number(
        law.sf(2),
        [
            (law.sf(3), "C'est P(Y > 3) : « au moins trois » comprend trois."),
            (law.pmf(3), "C'est la probabilité d'en capturer exactement trois."),
            (law.cdf(3), "C'est la probabilité d'en capturer au plus trois."),
            (law.cdf(2), "C'est la probabilité de l'événement contraire."),
        ],
    )


@bank.exercise(
    "9.2",
    'Ajustez le modèle avec vt.glm ; le coefficient est dans .params["rainy_days"].',
    "De combien ln μ augmente-t-il avec quatre jours de plus ? Revenez ensuite à μ.",
)
def four_rainy_days() -> Number:
    def slope(terms: str = "rainy_days + soil", family: str = "poisson") -> float:
        fit = glm(f"anopheles ~ {terms}", load_data("anopheles"), family)
        return float(fit.params["rainy_days"])

    alpha = slope()
    return Number(
        exp(4 * alpha),
        [
            (4 * exp(alpha), "Les effets successifs se multiplient, ils ne s'additionnent pas."),
            (
                1 + 4 * (exp(alpha) - 1),
                "Des hausses en pourcentage ne s'additionnent pas : chacune s'applique à la "
                "précédente.",
            ),
            (exp(alpha), "C'est l'effet d'un seul jour."),
            (4 * alpha, "C'est la hausse de ln μ ; on demande par combien μ est multiplié."),
            (exp(4 * alpha) - 1, "C'est la hausse relative ; on demande le multiplicateur."),
            (exp(4 * slope(family="gaussian")), _FORGOTTEN_FAMILY),
            (exp(4 * slope("rainy_days")), "« À sol égal » : soil doit être dans le modèle."),
        ],
        tolerance=1e-3,  # the coefficient may be copied from the printed table
    )


@bank.exercise(
    "9.3",
    "Traduisez la dernière ligne du calcul de la déviance, puis additionnez avec np.sum.",
    "Le premier terme du crochet s'écrit xlogy(y, y / mu) : il vaut 0, et non nan, quand y = 0.",
)
def poisson_deviance() -> Function:
    def deviance(y: np.ndarray, mu: np.ndarray) -> float:
        return float(POISSON.unit_deviance(y, mu).sum())

    generator = np.random.default_rng(9)
    cases = [
        (generator.poisson(mean, size), generator.uniform(0.5, 2 * mean, size))
        for mean, size in [(20, 6), (1, 30), (3, 50)]
    ]
    return Function(
        deviance,
        cases,
        [
            (lambda y, mu: deviance(y, mu) / 2, "Il manque le facteur 2."),
            (
                lambda y, mu: 2 * xlogy(y, y / mu).sum(),
                "Il manque le terme y − μ : pour des prédictions quelconques, sa somme n'est pas "
                "nulle.",
            ),
            (
                lambda y, mu: 2 * (xlogy(y, y / mu) - y - mu).sum(),
                "Vérifiez les parenthèses autour de y − μ.",
            ),
            (
                lambda y, mu: deviance(y[y > 0], mu[y > 0]),
                "Ne retirez pas les zéros : prédire μ quand on observe 0 a aussi un coût.",
            ),
            (
                lambda y, mu: -2 * poisson.logpmf(y, mu).sum(),
                "C'est −2 ln L : la log-vraisemblance du modèle saturé n'est pas nulle.",
            ),
        ],
    )


@bank.exercise(
    "9.4",
    "La statistique est la baisse de la déviance. Combien de coefficients a-t-on ajoutés ?",
    "Chaque coefficient ajouté retire un degré de liberté. Utilisez chi2.sf(statistique, df=q).",
)
def likelihood_ratio_test() -> Number:
    gain, df = 131.4 - 124.5, 117 - 114
    return Number(
        chi2.sf(gain, df),
        [
            (chi2.sf(gain, 1), "Ce facteur apporte plusieurs coefficients : comparez les ddl."),
            (chi2.sf(gain, df + 1), "On compte les coefficients ajoutés, pas les modalités."),
            (chi2.sf(2 * gain, df), "Le facteur 2 est déjà dans la déviance."),
            (
                chi2.sf(-gain, df),
                "Votre statistique est négative : retranchez la déviance du grand modèle de celle "
                "du petit.",
            ),
            (chi2.cdf(gain, df), "La p-valeur est la probabilité de dépasser la statistique."),
            (chi2.sf(124.5, 114), "Ce calcul ne regarde que le modèle 2 : comparez les deux."),
            (gain, "C'est la statistique de test ; on demande sa p-valeur."),
        ],
    )


@bank.exercise(
    "9.5",
    "Il y a une erreur par ligne. Comment l'exposition doit-elle entrer dans la formule ?",
    "Reprenez l'offset de l'exemple. Ensuite, un coefficient est-il déjà un rapport de taux ?",
)
def repaired_rate_ratio() -> Number:
    groups = load_data("vietnam").groupby("commune")
    communes = groups.agg(
        visits=("pharvis", "sum"), people=("pharvis", "size"), educ=("educ", "mean")
    )

    def slope(exposure: str) -> float:
        return float(glm(f"visits ~ educ + {exposure}", communes, "poisson").params["educ"])

    alpha = slope("offset(log(people))")
    return Number(
        exp(alpha),
        [
            (slope("people"), "Les deux erreurs sont encore là."),
            (alpha, "Le modèle est le bon, mais ce coefficient n'est pas un rapport de taux."),
            (exp(slope("people")), "L'exponentielle est juste ; reste la place de people."),
            (exp(slope("log(people)")), "Le coefficient de log(people) doit être fixé à 1."),
            (exp(slope("offset(people)")), "L'offset s'ajoute à ln μ : il lui faut un logarithme."),
            (
                exp(slope("people + offset(log(people))")),
                "L'offset remplace people : ne gardez pas les deux.",
            ),
            (exp(slope("1")), "Sans exposition, vous comparez des totaux, pas des taux."),
        ],
        tolerance=1e-4,  # the coefficient may be copied from the printed table
    )


@bank.exercise(
    "9.6",
    "Passez en revue les dix termes : un terme présent peut-il sortir, un terme absent entrer ?",
    "Que protège a:b ? Et quelles interactions ont déjà leurs deux variables dans le modèle ?",
)
def allowed_moves() -> Terms:
    data = simulate(50, 4).set_axis(["y", "a", "b", "c", "d"], axis="columns")
    fit = glm("y ~ a + b + c + a:b", data)
    leaving, entering = (
        [move[2:] for move in table.index[1:]]
        for table in (drop1(fit), add1(fit, "(a + b + c + d)^2"))
    )
    allowed, protected, early = leaving + entering, ["a", "b"], ["a:d", "b:d", "c:d"]
    return Terms(
        allowed,
        [
            (allowed + protected, "Une variable ne sort pas tant qu'une interaction la contient."),
            (allowed + early, "Une interaction n'entre que si ses deux variables sont là."),
            (allowed + protected + early, "Ce sont les dix termes : appliquez la hiérarchie."),
            ([*entering, "a:b"], "Une variable qu'aucune interaction ne contient peut sortir."),
            ([*entering, "c"], "Une interaction peut sortir, elle aussi."),
            (
                entering + [f"- {term}" for term in leaving],
                "Ce sont les bons mouvements : donnez les termes sans leur signe.",
            ),
            (entering, "Ce sont les ajouts ; la recherche essaie aussi des retraits."),
            (leaving, "Ce sont les retraits ; la recherche essaie aussi des ajouts."),
        ],
    )


class _QuasiSelection(Terms):
    """A dispersion and the terms it selects: a wide range of dispersions selects the same ones.

    Terms alone are still read, because students' copies of the notebook may check nothing else.
    """

    def __init__(self, dispersion: Number, expected: list[str], mistakes: Mistakes) -> None:
        super().__init__(expected, mistakes)
        self.dispersion = dispersion

    def read(self, value: Any) -> Any:
        if isinstance(value, dict) and set(value) == {"dispersion", "selected"}:
            return {
                "dispersion": self.dispersion.read(value["dispersion"]),
                "selected": super().read(value["selected"]),
            }
        return super().read(value)

    def judge(self, given: Any) -> Judgement:
        if not isinstance(given, dict):
            return super().judge(given)
        first = self.dispersion.judge(given["dispersion"])
        if first.status == "right":
            return super().judge(given["selected"])
        return Judgement("wrong", f"Revoyez la dispersion. {first.message}", first.recognised)


@bank.exercise(
    "9.7",
    "Ajustez visits_scope avec vt.glm, puis divisez pearson_chi2 par df_resid.",
    'Donnez à vt.step family="poisson" et une pénalité k égale à deux fois cette dispersion.',
)
def quasi_selection() -> Terms:
    formula, vietnam = "pharvis ~ . - lnhhexp - commune", load_data("vietnam")
    full = glm(formula, vietnam, "poisson")
    phi, visits = full.pearson_chi2 / full.df_resid, vietnam["pharvis"]
    mosquitoes = glm(
        "anopheles ~ season + rainfall + soil + watercourse + rainy_days * vegetation"
        " + temperature + moon + bednet + repellent + containers + works",
        load_data("anopheles"),
        "poisson",
    )
    whole_column = "Cette variance est celle de toute la colonne : partez du modèle complet."
    dispersion = Number(
        phi,
        [
            (
                mosquitoes.pearson_chi2 / mosquitoes.df_resid,
                "C'est celle des moustiques : estimez celle de vietnam.",
            ),
            (full.deviance / full.df_resid, "Prenez les résidus de Pearson, pas la déviance."),
            (visits.var() / visits.mean(), whole_column),
            (visits.var(ddof=0) / visits.mean(), whole_column),
            (full.pearson_chi2, "Il reste à diviser par les degrés de liberté."),
            (phi**0.5, "C'est sa racine carrée, qui ne sert qu'aux erreurs types."),
            (2 * phi, "C'est la pénalité k, qui en est le double."),
        ],
    )
    k = 2 * phi
    search = partial(step, formula, vietnam, family="poisson")
    return _QuasiSelection(
        dispersion,
        search(k=k).terms,
        [
            (
                search().terms,
                "C'est le choix de l'AIC : la pénalité est trop faible. Vaut-elle deux fois la "
                "dispersion, estimée par les résidus de Pearson ?",
            ),
            (
                search(criterion="BIC").terms,
                "La pénalité est trop forte : on demande le QAIC, avec la dispersion de vietnam.",
            ),
            (search(k=k, family="gaussian").terms, _FORGOTTEN_FAMILY),
        ],
    )


def _newton(
    weights: Callable[[np.ndarray], np.ndarray],
    always: int | None = None,
    mean: Callable[[np.ndarray], np.ndarray] = expit,
) -> Callable[[np.ndarray, np.ndarray, int], np.ndarray]:
    def run(matrix: np.ndarray, y: np.ndarray, steps: int) -> np.ndarray:
        theta = np.zeros(matrix.shape[1])
        for _ in range(always or steps):
            mu = mean(matrix @ theta)
            theta += np.linalg.solve((matrix.T * weights(mu)) @ matrix, matrix.T @ (y - mu))
        return theta

    return run


@bank.exercise(
    "9.8",
    "Dans la boucle de la section 4, seuls la moyenne mu et les poids de np.diag changent.",
    "Lisez la ligne « binomial » du tableau, avec η = X @ theta : les poids sont les variances.",
    "Recalculez mu et les poids à chaque tour, et placez return après la boucle.",
)
def logistic_newton() -> Function:
    def case(p: int, steps: int) -> tuple[np.ndarray, np.ndarray, int]:
        values = simulate(80, p, coef=[1.5], intercept=-0.5, family="binomial", seed=p).to_numpy()
        return np.column_stack([np.ones(len(values)), values[:, 1:]]), values[:, 0], steps

    def variance(mu: np.ndarray) -> np.ndarray:
        return mu * (1 - mu)

    def mirrored(eta: np.ndarray) -> np.ndarray:
        return np.asarray(expit(-eta))

    sign_of_eta = "Vérifiez le signe dans l'exponentielle : μ doit augmenter avec η."
    return Function(
        _newton(variance),
        # With more steps, a wrong sign diverges to a singular matrix before it can be recognised.
        [case(1, 1), case(2, 2), case(3, 3)],
        [
            (
                _newton(lambda mu: -variance(mu)),
                "Votre pas va dans le mauvais sens : on l'ajoute à θ, avec y − μ et les poids "
                "μ(1 − μ). Vérifiez ces trois signes.",
            ),
            (_newton(variance, mean=mirrored), sign_of_eta),
            (_newton(lambda mu: -variance(mu), mean=mirrored), sign_of_eta),
            (_newton(lambda mu: mu * (1 + mu)), "Vérifiez le signe dans la variance μ(1 − μ)."),
            (_newton(lambda mu: mu), "Ces poids sont ceux de Poisson : changez de variance."),
            (
                _newton(lambda mu: mu, mean=np.exp),
                "C'est encore la régression de Poisson : changez la moyenne et les poids.",
            ),
            (_newton(variance, 8), "Vous faites toujours huit pas : utilisez steps."),
            (_newton(np.ones_like), "Il manque les poids W dans la courbure."),
            (_newton(variance, 1), "Vous ne faites qu'un pas : return est-il dans la boucle ?"),
        ],
        returns=Numbers,
    )


@bank.exercise(
    "9.9",
    'Ajustez avec family="negbin" : le résultat donne theta et fittedvalues.',
    "Appliquez la formule de P(Y = 0) à toute la colonne des moyennes, puis faites la moyenne.",
)
def share_of_zeros() -> Number:
    formula, vietnam = "pharvis ~ illness + illdays + insurance", load_data("vietnam")
    fit = glm(formula, vietnam, "negbin")
    means, poisson_means = fit.fittedvalues, glm(formula, vietnam, "poisson").fittedvalues

    def zeros(theta: float, mean: Any) -> float:
        return float(np.mean((theta / (theta + mean)) ** theta))

    expected = zeros(fit.theta, means)
    return Number(
        expected,
        [
            (
                np.mean(vietnam["pharvis"] == 0),
                "C'est la proportion observée, pas celle du modèle.",
            ),
            (np.mean(np.exp(-poisson_means)), "C'est la prévision du modèle de Poisson."),
            (
                np.mean(np.exp(-means)),
                "exp(−μ) est la probabilité d'un zéro sous la loi de Poisson.",
            ),
            (
                zeros(fit.theta, means.mean()),
                "Calculez chaque probabilité avant de faire la moyenne.",
            ),
            (zeros(1 / fit.theta, means), "Vous avez pris 1/θ, le alpha de statsmodels, pour θ."),
            (np.mean(fit.theta / (fit.theta + means)), "Il manque la puissance θ."),
            (expected * len(vietnam), "C'est un nombre de personnes : on attend une proportion."),
            (1 - expected, "C'est la proportion de personnes qui viennent au moins une fois."),
        ],
        tolerance=1e-4,
    )


bank.question(
    "Dans une régression de Poisson, le coefficient de « répulsif : oui » vaut −0,7. Les autres "
    "variables étant fixées, que devient la moyenne avec un répulsif ?",
    right="Elle baisse d'environ 50 %.",
    because="Elle est multipliée par exp(−0,7), soit environ 0,5.",
    wrong={
        "Elle baisse de 0,7 moustique par capture.": "C'est ln μ qui baisse de 0,7, pas μ.",
        "Elle baisse d'environ 70 %.": "Cette lecture ne vaut que pour un petit coefficient.",
        "Elle est multipliée par 0,7.": "Le multiplicateur est l'exponentielle du coefficient.",
    },
)
bank.question(
    "Des pièges sont restés posés de une à cinq nuits. Comment modéliser les captures par nuit ?",
    right="Ajouter offset(log(nuits)).",
    because="La moyenne devient proportionnelle à la durée, et la réponse reste un comptage.",
    wrong={
        "Ajouter offset(nuits).": "Chaque nuit de plus multiplierait la moyenne par e.",
        "Diviser les captures par les nuits, puis arrondir.": (
            "On oublierait que cinq nuits renseignent mieux qu'une."
        ),
        "Laisser step décider si nuits doit entrer.": (
            "L'exposition définit le taux étudié : ce n'est pas une candidate."
        ),
    },
)
bank.question(
    "On ajoute un facteur à cinq modalités, et la déviance baisse de 6. Que fait l'AIC ?",
    right="Il monte de 2.",
    because="Quatre coefficients coûtent 8, et ne rapportent que 6.",
    wrong={
        "Il baisse de 4.": "Un facteur paie chacun de ses coefficients, pas un seul.",
        "Il monte de 4.": "La modalité de référence n'a pas de coefficient.",
        "Il baisse de 6.": "C'est la déviance seule : il manque la pénalité.",
    },
)
bank.question(
    "La dispersion estimée vaut 4. Que change le passage de Poisson à quasi-Poisson ?",
    right="Les erreurs types doublent.",
    because="Les variances sont multipliées par 4, donc les erreurs types par 2.",
    wrong={
        "Les erreurs types sont multipliées par 4.": "Ce sont les variances qui le sont.",
        "Les coefficients sont divisés par 2.": "Leur équation ne contient pas la dispersion.",
        "Les p-valeurs diminuent.": "Elles augmentent : celles de Poisson étaient trop petites.",
    },
)
bank.question(
    "Dans une régression logistique, exp(α) = 4. Pour une personne, la probabilité vaut 1/5. Que "
    "devient cette probabilité si la variable augmente d'une unité ?",
    right="1/2",
    because="La cote passe de 1/4 à 1 : une chance contre une.",
    wrong={
        "4/5": "C'est la cote qui est multipliée par 4, pas la probabilité.",
        "4/9": "La cote de départ n'est pas 1/5 : c'est une chance contre quatre.",
        "1": "C'est la nouvelle cote : il reste à revenir à la probabilité.",
    },
)
