"""The views of a cross-validated Lasso."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.lasso import heading
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.tables import Table, model_name
from varsel_teach.selection.lasso import RULES, CvLasso

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TERMS_SHOWN = 15
RULE_COLOURS = {"min": ORANGE, "1se": GREEN}


def summary(cv: CvLasso) -> Document:
    chosen = [cv.curve.index(rule) for rule in RULES]
    columns = {
        "lambda": cv.lambdas[chosen],
        cv.path.design.family.error_name: cv.cv_mean[chosen],
        "std_error": cv.cv_se[chosen],
        "active": cv.path.table["active"].to_numpy()[chosen],
    }
    selections = []
    for rule in RULES:
        terms = cv.terms(rule)
        rest = f" + {len(terms) - MAX_TERMS_SHOWN} autres" * (len(terms) > MAX_TERMS_SHOWN)
        selections.append(Paragraph(f"Avec λ.{rule} : {model_name(terms[:MAX_TERMS_SHOWN])}{rest}"))
    return Document(
        title(heading(cv.path)),
        Paragraph(f"Validation croisée en {len(np.unique(cv.folds))} blocs"),
        Table(pd.DataFrame(columns, index=[f"λ.{rule}" for rule in RULES])),
        *selections,
        *notes(cv.notes),
    )


def draw(cv: CvLasso) -> "Figure":
    from varsel_teach.display.figures import figure

    canvas, axes = figure(size=(7, 4.2), notes=cv.notes)
    axes.errorbar(
        cv.lambdas, cv.cv_mean, cv.cv_se, fmt=".", color=BLUE, ecolor=GREY, elinewidth=0.6
    )
    active = cv.path.table["active"]
    for rule, colour in RULE_COLOURS.items():
        index = cv.curve.index(rule)
        label = f"λ.{rule} (coefficients non nuls : {active[index]})"
        axes.axvline(cv.lambdas[index], color=colour, linestyle="--", label=label)
    # Small λ can overfit so badly that the minimum would vanish from the picture.
    if axes.get_ylim()[1] > (ceiling := 2 * (cv.cv_mean[0] + cv.cv_se[0])):
        axes.set_ylim(0.9 * (cv.cv_mean - cv.cv_se)[cv.curve.index("min")], ceiling)
    axes.set(
        xscale="log",
        xlabel="λ",
        ylabel=cv.path.design.family.error_name,
        title="Validation croisée (± une erreur type)",
    )
    canvas.legend(loc="outside upper center", ncols=2, frameon=False, fontsize=9)
    return canvas
