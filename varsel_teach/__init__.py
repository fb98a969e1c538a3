"""La sélection de variables, comme dans R et en français : `import varsel_teach as vt`."""

from importlib import import_module
from typing import Any

from varsel_teach.errors import VarselError

# Loaded on first use, so that `import varsel_teach` and `varsel --help` answer at once.
_MODULES = {
    "data.bundled": ("load_data", "data_card"),
    "data.reading": ("read_table",),
    "data.simulation": ("simulate",),
    "models.fitting": ("lm", "glm"),
    "models.comparison": ("aic", "bic", "extract_aic", "anova"),
    "models.intervals": ("confint", "effects"),
    "models.inflation": ("vif",),
    "selection.single_moves": ("add1", "drop1"),
    "selection.stepwise": ("step",),
    "selection.subsets": ("regsubsets",),
    "selection.lasso": ("lasso_path", "cv_lasso"),
    "selection.lolo": ("lolo_dcv",),
    "selection.resampling": ("selection_frequency",),
    "methods.stepwise_selector": ("StepwiseSelector",),
    "project.analysis": ("compare",),
    "display.correlations": ("pairs", "corrplot"),
    "display.figures": ("figure",),
    "widgets.explore": ("explore",),
    "exercises.exercise": ("exercise",),
    "exercises.assignment": ("assignment",),
    "exercises.sitting": ("recorded_answers",),
    "classroom.progress": ("progress",),
    "classroom.transfer": ("export_work", "import_work"),
    "classroom.workspace": ("reset_lesson",),
    "exercises.journal": ("pause_journal",),
    "exercises.quiz": ("quiz",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = ["VarselError"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"varsel_teach n'a pas de fonction « {name} ».")
    globals()[name] = getattr(import_module(f"varsel_teach.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
