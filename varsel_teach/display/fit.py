"""The views of a fitted model: R's summary, and its four diagnostic plots."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.tables import Table, number, p_value, stars
from varsel_teach.models.comparison import aic
from varsel_teach.models.fitting import Fit, LinearFit

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def coefficients_table(fit: Fit) -> Table:
    with np.errstate(all="ignore"):  # an exact fit has zero standard errors
        columns = {
            "coef": fit.params,
            "std_error": fit.bse,
            "t" if fit.use_t else "z": fit.tvalues,
            "p_value": fit.pvalues,
        }
    if not fit.is_overdispersed:
        columns["stars"] = columns["p_value"].map(stars)
    return Table(pd.DataFrame(columns))


def _quality(fit: Fit) -> list[str]:
    df = int(fit.df_resid)
    if not isinstance(fit, LinearFit):
        criterion = f" ; AIC : {aic(fit):.3f}" if fit.design.family.has_likelihood else ""
        return [
            f"Déviance : {number(fit.deviance, 5)} sur {df} ddl{criterion} ; n = {fit.design.n}"
        ]
    lines = [
        f"Écart type résiduel : {number(np.sqrt(fit.scale))} sur {df} ddl ; n = {fit.design.n}"
    ]
    if fit.df_model and fit.ssr > 0:
        lines.append(f"R² : {fit.rsquared:.4f} ; R² ajusté : {fit.rsquared_adj:.4f}")
        if np.isfinite(fit.fvalue):
            lines.append(
                f"Test global : F = {number(fit.fvalue)} sur {fit.df_model:.0f} et {df} ddl ; "
                f"p-valeur : {p_value(fit.f_pvalue)}"
            )
    return lines


def summary(fit: Fit) -> Document:
    heading = title(f"{fit.design.family.model_name} : {fit.formula}")
    return Document(
        heading, coefficients_table(fit), *map(Paragraph, _quality(fit)), *notes(fit.notes)
    )


def draw(fit: Fit) -> "Figure":
    from statsmodels.nonparametric.smoothers_lowess import lowess

    from varsel_teach.display.figures import figure, literal

    is_linear = isinstance(fit, LinearFit)
    fitted = np.asarray(fit.fittedvalues)
    residuals = np.asarray(fit.wresid if is_linear else fit.resid_deviance)
    leverage = fit.estimate.leverage
    standardised = residuals / np.sqrt(max(fit.scale, 1e-300) * np.maximum(1 - leverage, 1e-12))
    ranks = standardised.argsort().argsort() + 0.5
    name = "Résidus" if is_linear else "Résidus de déviance"
    panels = [
        (fitted, residuals, "Valeurs ajustées", name, "Linéarité"),
        (
            special.ndtri(ranks / len(ranks)),
            standardised,
            "Quantiles de la loi normale",
            "Résidus standardisés",
            "Normalité",
        ),
        (
            fitted,
            np.sqrt(abs(standardised)),
            "Valeurs ajustées",
            "√|résidus standardisés|",
            "Variance constante",
        ),
        (leverage, standardised, "Levier", "Résidus standardisés", "Points influents"),
    ]
    canvas, grid = figure(2, 2, notes=fit.notes)
    cook = standardised**2 * leverage / np.maximum(1 - leverage, 1e-12)
    for axes, (x, y, x_label, y_label, heading) in zip(grid.flat, panels, strict=True):
        axes.plot(x, y, ".", color=BLUE, alpha=0.7)
        axes.set(xlabel=x_label, ylabel=y_label, title=heading, ymargin=0.1)
        if x is fitted and np.ptp(x) > 0:
            with np.errstate(all="ignore"):
                axes.plot(*lowess(y, x, delta=0.01 * np.ptp(x)).T, color=ORANGE)
        extremes = np.argsort(cook if x is leverage else abs(standardised))[-2:]
        # The lower label goes under its point, so that two neighbours stay legible.
        for row, rise in zip(extremes[y[extremes].argsort()], (-8, 2), strict=True):
            label = literal(fit.design.index[row])
            axes.annotate(
                label, (x[row], y[row]), xytext=(4, rise), textcoords="offset points", size=8
            )
    grid[0, 1].axline((0, 0), slope=1, color=ORANGE)
    for axes in (grid[0, 0], grid[1, 1]):
        axes.axhline(0, color=GREY, linestyle=":")
    return canvas
