"""Lesson 8: ridge and the Lasso."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.data.bundled import load_data
from varsel_teach.data.simulation import simulate
from varsel_teach.exercises.answer import Unreadable, Untried
from varsel_teach.exercises.bank import Bank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.verbal import Terms
from varsel_teach.selection.folds import Curve
from varsel_teach.selection.lasso import cv_lasso, lasso_path
from varsel_teach.selection.stepwise import step

bank = Bank()


def _training_rows() -> pd.DataFrame:
    return load_data("prostate").query("train").drop(columns="train")


def _standardised(
    data: pd.DataFrame, response: str, ddof: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    centred = data - data.mean()
    x = centred.drop(columns=response)
    return (x / x.std(ddof=ddof)).to_numpy(), centred[response].to_numpy()


@bank.exercise(
    "8.1",
    "Calculez le biais et la variance avec les deux formules qui précèdent la figure.",
    "v est le carré de l'erreur type, et le biais entre au carré dans la somme.",
)
def shrunk_error() -> Number:
    alpha, std_error, lam = 2, 3, 4
    bias, variance = lam * alpha / (1 + lam), (std_error / (1 + lam)) ** 2
    return Number(
        bias**2 + variance,
        [
            (bias**2 + variance / std_error, "v est une variance, pas une erreur type."),
            (bias + variance, "Le biais doit être élevé au carré."),
            (variance - bias, "Le biais doit être élevé au carré."),
            (bias**2 + variance * (1 + lam), "Diviser par 1 + λ divise la variance par son carré."),
            (
                (alpha - bias) ** 2 + variance,
                "α / (1 + λ) est l'espérance : le biais est son écart à α.",
            ),
            (variance, "C'est la variance seule : l'estimateur est aussi biaisé."),
        ],
    )


@bank.exercise(
    "8.2",
    "Affichez Z.T @ Z + 0.5 et Z.T @ Z : quelles cases ont changé ?",
    "Comparez à la formule : où sont passés l'identité et les deux facteurs 1/n ?",
)
def repaired_ridge() -> Numbers:
    z, y = _standardised(_training_rows(), "lpsa")
    (n, p), lam = z.shape, 0.5

    def solved(added: float | np.ndarray) -> np.ndarray:
        return np.linalg.solve(z.T @ z + added, z.T @ y)

    expected = solved(n * lam * np.eye(p))
    return Numbers(
        dict(zip(_training_rows().columns.drop("lpsa"), expected, strict=True)),
        [
            (solved(lam), "Les deux erreurs sont encore là : regardez ce qu'on ajoute à Z.T @ Z."),
            (solved(lam * np.eye(p)), "La diagonale est réparée ; il manque encore n."),
            (solved(n * lam), "L'échelle est la bonne, mais λ s'ajoute à toutes les cases."),
            (n * expected, "Si vous divisez Z.T @ Z par n, divisez aussi Z.T @ y."),
        ],
    )


def _soft(c: float, lam: float) -> float:
    return float(np.sign(c) * max(abs(c) - lam, 0))


@bank.exercise(
    "8.3",
    "Il y a trois cas : c au-dessus de lam, c en dessous de -lam, et c entre les deux.",
    "Dans les deux premiers cas, le résultat est plus proche de zéro que c, de lam exactement.",
)
def soft_threshold() -> Function:
    return Function(
        _soft,
        [(2.5, 1.0), (-2.5, 0.75), (0.4, 1.0), (-0.4, 0.5), (1.0, 1.0), (0.0, 2.0), (-3.0, 0.0)],
        [
            (lambda c, lam: c * (abs(c) > lam), "C'est « garder ou jeter » : il faut rétrécir."),
            (lambda c, lam: max(c - lam, 0), "Vous annulez tous les c négatifs, même grands."),
            (lambda c, lam: abs(_soft(c, lam)), "Le résultat doit garder le signe de c."),
            (lambda c, lam: c - np.sign(c) * lam, "Un petit c doit s'arrêter à zéro."),
            (
                lambda c, lam: (c - lam) * (abs(c) > lam),
                "Un c négatif doit se rapprocher de zéro, pas s'en éloigner.",
            ),
        ],
    )


def _descent(
    rounds: int = 200,
    own_share: int = 1,
    shrink: Callable[[float, float], float] = _soft,
    n: int | None = None,
) -> Callable[[np.ndarray, np.ndarray, float], np.ndarray]:
    """The algorithm as the lesson states it; the arguments reproduce the usual slips."""

    def descend(z: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
        alpha = np.zeros(z.shape[1])
        for _ in range(rounds):
            for j, column in enumerate(z.T):
                residual = y - z @ alpha + own_share * column * alpha[j]
                alpha[j] = shrink(column @ residual / (n or len(y)), lam)
        return alpha

    return descend


_COEFFICIENTS = partial(Numbers, tolerance=1e-4)


def _agrees(function: Any, model: Callable[..., np.ndarray], *case: Any) -> bool:
    probe = Function(model, [case], returns=_COEFFICIENTS)
    try:
        return probe.judge(probe.read(function)).status == "right"
    except (Unreadable, Untried):
        return False


class _Descent(Function):
    """Also names two slips that leave no finite result to compare with a known mistake."""

    def read(self, value: Any) -> list[Any]:
        z, y = _standardised(_training_rows(), "lpsa")
        with np.errstate(over="ignore", invalid="ignore"):
            # Without 1/n the descent diverges, except on a single column.
            if _agrees(value, _descent(n=1), z[:, :1], y, 0.1):
                raise Unreadable("Il manque la division par n dans le calcul de c.")
            try:
                return super().read(value)
            except Unreadable:
                if _agrees(value, self.expected, z, y, 0.1):
                    raise Unreadable(
                        "Votre fonction est juste sur prostate, mais échoue sur d'autres "
                        "dimensions : recalculez n et p dans la fonction, d'après Z."
                    ) from None
                raise


@bank.exercise(
    "8.4",
    "Commencez par n, p = Z.shape et alpha = np.zeros(p) : ceux du notebook ne conviennent pas.",
    "Il faut deux boucles emboîtées : les 200 tours, puis j dans range(p).",
    "Reprenez le corps de la boucle ci-dessus, en remplaçant c - 0.1 par le seuillage doux.",
)
def coordinate_descent() -> Function:
    wide = _standardised(simulate(40, 6, coef=[2, 0, -1.5, 0.5], rho=0.6, seed=1), "y")
    narrow = _standardised(simulate(30, 3, coef=[-1, -1], rho=0.5, seed=2), "y")

    def divided_late(z: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
        return _descent()(z, y, lam / len(y))

    return _Descent(
        _descent(),
        [(*wide, 0.2), (*narrow, 0.05), (*narrow, 10.0), (*wide, 0.0)],
        [
            (_descent(rounds=1), "Le premier tour est juste ; il faut maintenant le répéter."),
            (
                _descent(own_share=0),
                "Vous utilisez le résidu complet : le résidu partiel ne retire pas la variable j.",
            ),
            (
                _descent(n=len(_training_rows())),
                "Votre n est celui de prostate : recalculez-le dans la fonction, d'après Z.",
            ),
            (
                _descent(shrink=lambda c, lam: int(_soft(c, lam))),
                "Un tableau d'entiers tronque ce qu'on y range : partez de np.zeros(p).",
            ),
            (divided_late, "Divisez par n avant le seuillage, et non après."),
            (_descent(shrink=lambda c, lam: c), "Sans seuillage, ce sont les moindres carrés."),
            (
                _descent(shrink=lambda c, lam: c - lam),
                "c - lam n'est que le premier des trois cas du seuillage.",
            ),
        ],
        returns=_COEFFICIENTS,
    )


@bank.exercise(
    "8.5",
    "Quand tous les coefficients sont nuls, le résidu partiel est la réponse centrée.",
    "Standardisez (ddof=0), puis calculez le c de chaque variable. Quel λ les annule tous ?",
)
def largest_lambda() -> Number:
    swiss = load_data("swiss")
    z, y = _standardised(swiss, "Fertility")
    slopes = z.T @ y / len(y)
    largest = np.abs(slopes).max()
    return Number(
        largest,
        [
            (slopes.max(), "Un c très négatif fait aussi entrer sa variable."),
            (np.abs(slopes).min(), "Ce λ n'annule qu'un seul des c : il faut les annuler tous."),
            (
                swiss.cov(ddof=0)["Fertility"].drop("Fertility").abs().max(),
                "Les colonnes sont centrées, mais pas réduites.",
            ),
            (largest * len(y), "Il manque la division par n."),
            (
                largest * len(y) / len(_training_rows()),
                "Votre n est celui de prostate : comptez les lignes de swiss.",
            ),
            (
                lasso_path("lpsa ~ .", _training_rows()).lambdas.max(),
                "C'est la valeur pour prostate : refaites le calcul sur swiss.",
            ),
            (largest / y.std(), "C'est une corrélation : centrez la réponse sans la réduire."),
            (
                np.abs(_standardised(swiss, "Fertility", ddof=1)[0].T @ y).max() / len(y),
                "Presque : réduisez les colonnes avec ddof=0.",
            ),
        ],
    )


@bank.exercise(
    "8.6",
    "Sur quelles lignes path a-t-il été ajusté ?",
    "À chaque tour, ajustez un nouveau chemin sur train[folds != k].",
)
def honest_error() -> Number:
    train = _training_rows()
    folds = np.arange(len(train)) % 10
    error, shown = cv_lasso("lpsa ~ .", train, folds=folds, lambdas=[0.3, 0.1]).cv_mean

    def squares(learning: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
        return (new["lpsa"] - lasso_path("lpsa ~ .", learning).predict(new, 0.3)) ** 2

    blocks = [train[folds == fold] for fold in range(10)]
    by_fold = [squares(train.drop(block.index), block).mean() for block in blocks]
    return Number(
        error,
        [
            (np.mean(by_fold), "Presque : les blocs sont inégaux, moyennez les 67 erreurs."),
            (
                squares(train, train).mean(),
                "C'est l'erreur d'apprentissage : le modèle a vu les lignes prédites.",
            ),
            (
                pd.concat([squares(block, block) for block in blocks]).mean(),
                "Vous ajustez sur le bloc à prédire : il faut ajuster sur les neuf autres.",
            ),
            (shown, "C'est l'erreur pour λ = 0.1 : changez la pénalité."),
            (error * len(train), "C'est la somme des erreurs ; on attend leur moyenne."),
        ],
        tolerance=1e-4,
    )


@bank.exercise(
    "8.7",
    "Repérez la plus petite erreur, et ajoutez-lui son erreur type : c'est le plafond.",
    "Parmi les λ dont l'erreur reste sous ce plafond, lequel pénalise le plus ?",
)
def one_standard_error() -> Number:
    lambdas = 2 ** np.arange(6, -1, -1)
    mean, se = np.array([70, 57, 54, 51, 50, 52, 54]), np.array([9, 8, 6, 5, 5, 6, 6])
    curve = Curve(lambdas, mean, se)
    best = curve.index("min")
    ceiling = mean[best] + se[best]
    return Number(
        int(lambdas[curve.index("1se")]),
        [
            (lambdas[best], "C'est λ.min."),
            (lambdas[mean <= ceiling].min(), "Un petit λ donne un modèle plus complexe."),
            (lambdas[mean - se <= mean[best]].max(), "Utilisez l'erreur type du minimum."),
            (lambdas[best - 1], "Ce λ reste sous le plafond, mais ce n'est pas le plus grand."),
            (mean[curve.index("1se")], "C'est une erreur ; on attend le λ qui lui correspond."),
            (lambdas[best] + se[best], "L'erreur type s'ajoute à l'erreur, pas à λ."),
            (ceiling, "C'est le plafond ; on attend une valeur de λ."),
        ],
    )


@bank.exercise(
    "8.8",
    'Appelez vt.cv_lasso avec la formule "y ~ .", sans l\'argument folds.',
    'La méthode .terms du résultat prend "min" ou "1se".',
)
def short_list() -> Terms:
    diabetes = load_data("diabetes")
    cv = cv_lasso("y ~ .", diabetes)
    return Terms(
        cv.terms("1se"),
        [
            (cv.terms("min"), "C'est la sélection de λ.min."),
            (step("y ~ .", diabetes, criterion="BIC").terms, "C'est la sélection pas à pas."),
            (
                list(diabetes.columns.drop("y")),
                "Ce sont les dix variables : ne gardez que celles de coefficient non nul.",
            ),
        ],
    )


bank.question(
    "On augmente λ. Que devient la SCR sur les lignes d'apprentissage ?",
    right="Elle augmente, ou reste égale.",
    because="On sacrifie toujours plus d'ajustement à la pénalité : la SCR ne peut pas choisir λ.",
    wrong={
        "Elle diminue, ou reste égale.": "Son minimum est atteint pour λ = 0.",
        "Elle diminue d'abord, puis augmente.": "C'est l'allure de l'erreur de validation.",
        "Elle ne dépend pas de λ.": "Les coefficients changent, donc les résidus aussi.",
    },
)
bank.question(
    "Sans standardiser, on convertit une taille des mètres en millimètres. Que fait le Lasso ?",
    right="Il pénalise beaucoup moins cette variable.",
    because="Un coefficient mille fois plus petit suffit au même effet, et ne coûte presque rien.",
    wrong={
        "Il pénalise beaucoup plus cette variable.": "Les valeurs grandissent, pas le coefficient.",
        "Il donne exactement les mêmes prédictions.": "C'est vrai des moindres carrés seulement.",
        "Il pénalise moins toutes les variables.": "Un seul coefficient change d'échelle.",
    },
)
bank.question(
    "Une seule variable, réduite, a pour coefficient des moindres carrés 0,6. Avec λ = 1 dans les "
    "formules de la leçon, que donnent ridge et le Lasso ?",
    right="Ridge 0,3 ; Lasso 0.",
    because="Ridge divise par 1 + λ ; le Lasso retranche λ et s'arrête à zéro.",
    wrong={
        "Ridge 0 ; Lasso 0,3.": "C'est le Lasso qui annule, et ridge qui divise.",
        "Ridge 0,3 ; Lasso −0,4.": "Le seuillage ne change jamais le signe.",
        "Ridge 0,6 ; Lasso 0.": "Ridge garde la variable, mais rétrécit son coefficient.",
    },
)
bank.question(
    "Après une validation croisée en 10 blocs, d'où viennent les coefficients finaux ?",
    right="D'un ajustement sur les dix blocs réunis, au λ choisi.",
    because="Les dix ajustements partiels ne servent qu'à choisir λ.",
    wrong={
        "Du tour qui a donné la plus petite erreur.": "Son bloc était peut-être le plus facile.",
        "De la moyenne des coefficients des dix tours.": "On fait la moyenne des erreurs.",
        "Des moindres carrés, refaits sur les variables actives.": "Ils restent rétrécis.",
    },
)
bank.question(
    "Deux variables presque jumelles ont le même effet sur la réponse. Que fait le plus souvent "
    "le Lasso ?",
    right="Il en favorise une, qui change selon l'échantillon.",
    because="Elles portent la même information : celle qu'il écarte n'est donc pas sans effet.",
    wrong={
        "Il partage l'effet entre elles, à parts presque égales.": (
            "C'est ce que fait ridge. Pour la pénalité du Lasso, tous les partages se valent."
        ),
        "Il les annule toutes deux, car chacune masque l'autre.": (
            "C'est ce que suggèrent leurs tests de Student ; le Lasso perdrait tout leur effet."
        ),
        "Il leur donne de grands coefficients, de signes opposés.": (
            "Cela arrive aux moindres carrés ; la pénalité rend cette compensation coûteuse."
        ),
    },
)
