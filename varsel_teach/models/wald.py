"""Tests between nested models whose errors are clustered, as R's lmtest::waldtest."""

import numpy as np
from scipy import linalg, special

from varsel_teach.models.estimation import Estimate


def wald_test(
    large: Estimate, small_columns: np.ndarray, shift: np.ndarray | float = 0
) -> tuple[float, float]:
    """F in a linear model, χ² otherwise, and the p-value.

    The smaller model is the intercept, if any, and these columns; `shift` is its extra offset.
    """
    design = large.design
    # In orthonormal coordinates, what the smaller model lacks is a null space.
    basis, triangle = np.linalg.qr(large.exog)
    spanned = np.column_stack([large.exog[:, : int(design.formula.intercept)], small_columns])
    spanned[:, 1:] -= spanned[:, 1:].mean(axis=0) * design.formula.intercept
    norms = np.linalg.norm(spanned, axis=0)
    restrictions = linalg.null_space((spanned[:, norms > 0] / norms[norms > 0]).T @ basis, 1e-7).T
    gap = restrictions @ (triangle @ large.params - basis.T @ (shift + np.zeros(design.n)))
    root, df = restrictions @ triangle @ large.covariance_root, len(restrictions)
    if not df or np.linalg.matrix_rank(root, rtol=1e-7) < df:  # more coefficients than groups
        return np.nan, np.nan
    statistic = float(gap @ np.linalg.solve(root @ root.T, gap))
    if design.family.is_least_squares:
        return statistic / df, special.fdtrc(df, design.n - len(large.params), statistic / df)
    return statistic, special.chdtrc(df, statistic)
