"""The Python and R code that give a report's results again."""

import json
import re

from varsel_teach.models.criteria import PENALTIES
from varsel_teach.models.variables import BACKTICKED
from varsel_teach.project.analysis import Analysis

EXPORTED = "donnees_du_rapport.csv"
FOLD_COLUMN = "bloc_du_rapport"
_R_FITS = {"gaussian": "lm({}, data = d)", "negbin": "MASS::glm.nb({}, data = d)"}
_RESERVED = r"if|else|repeat|while|function|for|next|break|in|NULL|NaN|NA|_[\w.]*"
_R_KEYWORDS = rf"{BACKTICKED}|(?<![\w.%])({_RESERVED})(?![\w.])"


def _string(text: str) -> str:
    """A literal that both languages read back as this text."""
    return json.dumps(text, ensure_ascii=False)


def python_code(analysis: Analysis) -> str:
    design = analysis.design
    options = {
        "family": design.family.name,
        "criterion": analysis.criterion,
        "method": analysis.method,
    }
    arguments = [f"{name}={_string(value)}" for name, value in options.items()] + [
        f"seed={analysis.seed}"
    ]
    if analysis.groups is not None:
        arguments.append(
            f"groups={_string(analysis.groups) if isinstance(analysis.groups, str) else 'groups'}"
        )
    lines = [
        "import varsel_teach as vt",
        "",
        f"data = {analysis.loading}" if analysis.loading else "# data : votre DataFrame",
        f"formula = {_string(str(design.formula))}",
        f"analysis = vt.compare(formula, data, {', '.join(arguments)})",
        "print(analysis.model)",
        "",
        "# Les lignes utilisées et leurs blocs de validation croisée, pour R",
        f"rows = analysis.design.data.assign({FOLD_COLUMN}=analysis.contest.folds + 1)",
        f'rows.to_csv("{EXPORTED}", index=False)',
    ]
    return "\n".join(lines)


def _r_formula(formula: str) -> str:
    quoted = re.sub(_R_KEYWORDS, lambda match: f"`{match[1]}`" if match[1] else match[0], formula)
    quoted = re.sub(r"(?<![\w.`])np\.(?=\w+\()", "", quoted)
    return re.sub(r"(?<![\w.`])C\(", "factor(", quoted)


def r_code(analysis: Analysis) -> str:
    design, family = analysis.design, analysis.design.family
    data = design.data[design.formula.columns]
    classes = ", ".join(
        f'{_string(name)} = "factor"' for name in data.select_dtypes(exclude=["number", "bool"])
    )
    fit = _R_FITS.get(family.name, f"glm({{}}, family = {family.name}, data = d)")
    law = family.name.removeprefix("quasi")
    lines = [
        f'd <- read.csv("{EXPORTED}", check.names = FALSE, na.strings = "", encoding = "UTF-8",',
        f"              colClasses = {f'c({classes})' if classes else 'NA'})",
        f"complet <- {fit.format(_r_formula(str(design.formula)))}",
        f"nul <- {fit.format(_r_formula(str(design.formula.subset([]))))}",
    ]
    if {"ns", "bs"} & {variable.function for variable in design.formula.variables}:
        lines.insert(0, "library(splines)")
    if analysis.criterion in PENALTIES and family.has_likelihood:
        penalty = {"AIC": "2", "BIC": "log(nrow(d))"}.get(analysis.criterion)
        lines.append(f"k <- {penalty or PENALTIES[analysis.criterion](design.n)}")
        for method in ("forward", "backward", "both"):
            if method in analysis.contest.selections:
                start = "complet" if method == "backward" else "nul, formula(complet)"
                lines.append(f'{method} <- step({start}, direction = "{method}", k = k, trace = 0)')
    else:
        lines.append("# La fonction step de R ne connaît pas ce critère.")
    if (
        "exhaustive" in analysis.contest.selections
        and family.is_least_squares
        and design.formula.plain
        and not design.encoding.bases
    ):
        lines.append(
            f"exhaustive <- leaps::regsubsets(formula(complet), d, nvmax = "
            f"{len(design.formula.terms)})"
        )
    if "lasso" in analysis.contest.selections and design.matrix.shape[1] > 1:
        lines += [
            "x <- model.matrix(complet)[, -1]",
            "y <- model.response(model.frame(complet))",
            f'chemin <- glmnet::glmnet(x, y, "{law}", offset = complet$offset)',
            f'lasso <- glmnet::cv.glmnet(x, y, family = "{law}", offset = complet$offset,',
            f"                           foldid = d${FOLD_COLUMN}, lambda = chemin$lambda)",
        ]
    lines.append(f"summary({fit.format(_r_formula(analysis.model.formula))})")
    return "\n".join(lines)
