"""Data drawn from a known model."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from varsel_teach.data.bundled import LABEL_BY_NATURE
from varsel_teach.errors import VarselError, require_between, require_choice, require_integer

MAX_LOG_MEAN = 30


@lru_cache(maxsize=8)
def _column_names(p: int) -> pd.Index:
    return pd.Index(["y", *(f"x{j}" for j in range(1, p + 1))])


@lru_cache(maxsize=8)
def _chain_factor(p: int, rho: float) -> np.ndarray:
    """The Cholesky factor of the matrix rho^|j-k|."""
    lags = np.subtract.outer(np.arange(p), np.arange(p))
    factor = np.tril(rho ** np.abs(lags))
    factor[:, 1:] *= np.sqrt(1 - rho**2)
    return factor


def simulate(
    n: int = 100,
    p: int = 10,
    *,
    coef: Sequence[float] | None = None,
    rho: float = 0.0,
    sigma: float = 1.0,
    intercept: float = 0.0,
    family: str = "gaussian",
    seed: int = 0,
) -> pd.DataFrame:
    """Simule n observations d'une réponse `y` et de p variables `x1`, …, `xp`.

    Les variables sont gaussiennes, centrées et réduites, avec cor(xj, xk) = rho^|j − k|.
    `coef` donne les premiers coefficients (par défaut 1, 1, 1), les autres sont nuls : `coef=[]`
    produit du bruit pur.

    `sigma` est l'écart type du bruit gaussien. Les variables du vrai modèle sont dans
    `data.attrs["true_terms"]`.
    """
    n, p = require_integer("n", n), require_integer("p", p)
    rho = require_between("rho", rho, -1, 1)
    sigma = require_between("sigma", sigma, 0, np.inf)
    family = require_choice("family", family, ("gaussian", "poisson", "binomial"))
    coef = [1.0] * min(p, 3) if coef is None else coef
    try:
        slopes = np.array(coef, dtype=float).reshape(len(coef))
    except (TypeError, ValueError):
        raise VarselError("coef doit être une liste de nombres, par exemple [1, 0, 2].") from None
    if len(slopes) > p:
        raise VarselError(
            f"coef contient {len(slopes)} coefficients pour p = {p} variables : "
            "donnez une liste coef plus courte."
        )

    generator = np.random.default_rng(require_integer("seed", seed, 0))
    values = generator.standard_normal((p + 1, n))
    if rho:
        values[1:] = _chain_factor(p, rho) @ values[1:]
    predictor = intercept + slopes @ values[1 : len(slopes) + 1]
    if family == "gaussian":
        values[0] = predictor + sigma * values[0]
    elif family == "binomial":
        values[0] = generator.logistic(size=n) < predictor
    elif predictor.max() > MAX_LOG_MEAN:
        raise VarselError("Ces coefficients donnent des comptages démesurés : réduisez coef.")
    else:
        values[0] = generator.poisson(np.exp(predictor))

    table = pd.DataFrame(values.T, columns=_column_names(p).copy(), copy=False)
    table.attrs = {
        "label": LABEL_BY_NATURE["simulées"],
        "true_terms": [f"x{j + 1}" for j, slope in enumerate(slopes.tolist()) if slope],
    }
    return table
