"""A stepwise search in words and tables: shared by the printed trace and the step-through."""

import pandas as pd

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.tables import Table, model_name, p_value
from varsel_teach.selection.path import NO_CHANGE, Step, StepPath

DIRECTION_NAMES = {"forward": "ascendante", "backward": "descendante", "both": "dans les deux sens"}
_ARTICLES = {"AIC": "l'AIC", "AICc": "l'AICc"}
_STOPS = {
    "exact": "Le modèle reproduit exactement la réponse : on s'arrête.",
    "saturated": "Un terme de plus saturerait le modèle (autant de coefficients que de lignes) : "
    "on s'arrête. Un modèle aussi grand est surajusté ; préférez le Lasso.",
    "cycle": "Le mouvement suivant ramènerait à un modèle déjà visité : on s'arrête.",
    "exhausted": "Il ne reste aucun mouvement possible : on s'arrête.",
}


def criterion_phrase(step: Step) -> str:
    """The criterion with its article: l'AIC, le BIC, le critère de Bozdogan."""
    criterion = step.rules.criterion
    if criterion.name in ("hq", "bozdogan"):
        return f"le critère de {criterion.label}"
    return _ARTICLES.get(criterion.label, f"le {criterion.label.replace('Critère', 'critère')}")


def criterion_value(step: Step, value: float) -> str:
    return f"{value:z.4f}" if step.rules.criterion.name == "adj_r2" else f"{value:z.3f}"


def heading(path: StepPath) -> str:
    rules = path.rules
    guide = f"critère : {rules.criterion.label}"
    if rules.by_tests:
        guide = f"p-valeurs (entrée sous {rules.alpha_in:g}, sortie au-delà de {rules.alpha_out:g})"
    return f"Sélection {DIRECTION_NAMES[rules.direction]}, {guide}, n = {path.design.n}"


def action(step: Step, candidate: int) -> str:
    sign, term = step.label(candidate).split(" ", 1)
    return f"{'Ajouter' if sign == '+' else 'Retirer'} {term}"


def explain(step: Step, stop: str = "optimum") -> str:
    """One sentence on why the search moves, or stops, here."""
    name, now = criterion_phrase(step), criterion_value(step, step.value)
    if step.chosen is None:
        if stop in _STOPS:
            return _STOPS[stop]
        if step.rules.by_tests:
            return "Aucun terme ne franchit son seuil : on s'arrête."
        return f"Aucun mouvement n'améliore {name} ({now}) : on s'arrête."
    move, change = action(step, step.chosen), step.changes[step.chosen]
    if change == 0:
        return f"{move} ne change pas l'ajustement : ce terme est redondant, il sort."
    if step.rules.by_tests:
        rank = "la plus petite, sous" if change > 0 else "la plus grande, au-delà de"
        threshold = step.rules.alpha_in if change > 0 else step.rules.alpha_out
        observed = p_value(step.tests[1][step.chosen])
        return f"{move} : sa p-valeur ({observed}) est {rank} {threshold:g}."
    then = criterion_value(step, step.values[step.chosen])
    return f"{move} fait passer {name} de {now} à {then} : c'est le meilleur mouvement."


def candidates_table(step: Step, limit: int | None = None, with_gain: bool = True) -> Table:
    table = step.table
    if limit is not None:
        table = table[(table.reset_index().index < limit) | (table.index == NO_CHANGE)]
    tests = list(table.columns[-2:])
    table = table.drop(columns=["value"] if step.rules.by_tests else tests)
    table = table if with_gain else table.drop(columns="gain")
    marks = {list(table.index).index(NO_CHANGE): "current", 0: "winner"}
    headers = {
        "value": step.rules.criterion.label,
        "gain": "Somme des carrés" if step.design.family.is_least_squares else "Écart",
        "deviance": step.design.family.deviance_name,
    }
    return Table(table, index="Mouvement", marks=marks, headers=headers)


def conclusion(path: StepPath) -> str:
    last = path.steps[-1]
    value = f"{path.rules.criterion.label} = {criterion_value(last, last.value)}"
    return f"Modèle retenu : {path.formula} ({value})"


def details(path: StepPath) -> Document:
    """Every step's candidates, as R's step prints them."""
    blocks: list[Paragraph | Table] = [title(heading(path)), *notes(path.notes)]
    for rank, step in enumerate(path.steps, 1):
        value = f"{path.rules.criterion.label} = {criterion_value(step, step.value)}"
        blocks += [title(f"Étape {rank} : {step.formula} ({value})"), candidates_table(step)]
        blocks.append(Paragraph(explain(step, path.stop)))
    return Document(*blocks, title(conclusion(path)))


def summary(path: StepPath) -> Document:
    """One line per move."""
    steps = path.steps
    family = path.design.family
    columns: dict[str, object] = {
        family.deviance_column: [step.deviance for step in steps],
        "value": [step.value for step in steps],
    }
    if path.rules.by_tests:
        columns["p_value"] = [float("nan"), *(step.tests[1][step.chosen] for step in steps[:-1])]
    start = steps[0].terms
    origin = model_name(start) if len(start) < 7 else f"{len(start)} termes"
    table = pd.DataFrame(columns, index=[f"départ : {origin}", *path.moves])
    return Document(
        title(heading(path)),
        Table(
            table,
            index="Mouvement",
            headers={"value": path.rules.criterion.label, "deviance": family.deviance_name},
        ),
        Paragraph(explain(steps[-1], path.stop)),
        Paragraph(conclusion(path), "box"),
        *notes(path.notes),
    )
