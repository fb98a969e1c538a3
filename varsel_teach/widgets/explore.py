"""`explore`: the widget that goes with a result."""

from importlib import import_module
from typing import Any

from varsel_teach.errors import VarselError
from varsel_teach.result import Result

# By the result's view; imported on demand, so that one widget does not load them all.
_WIDGETS = {
    "path": ("step_through", "StepThrough"),
    "subsets": ("subset_browser", "SubsetBrowser"),
    "fit": ("term_picker", "TermPicker"),
    "lasso": ("lambda_slider", "LambdaSlider"),
    "cv_lasso": ("lambda_slider", "LambdaSlider"),
    "lolo": ("double_cv", "DoubleCvStepper"),
    "frequency": ("frequency_threshold", "FrequencyThreshold"),
}


def explore(result: Result, **options: Any) -> Any:
    """Ouvre le widget d'un résultat.

    Pour `step`, les étapes une à une (`play=True` ouvre le mode « À vous de jouer ») ; pour
    `regsubsets`, les critères selon la taille ; pour un modèle, des variables à cocher ; pour
    le Lasso, un curseur sur λ ; pour `lolo_dcv`, les tours un à un ; pour `selection_frequency`, un
    curseur sur le seuil. Un résultat qui n'est qu'un tableau est rendu tel quel.
    """
    from varsel_teach.models.foreign import is_foreign, require_fit

    result = require_fit(result) if is_foreign(result) else result
    if not isinstance(result, Result):
        raise VarselError(
            "explore attend un résultat de varsel_teach (step, regsubsets, lm…), "
            f"et non un {type(result).__name__}."
        )
    if result._view not in _WIDGETS:
        return result
    module, name = _WIDGETS[result._view]
    return getattr(import_module(f"varsel_teach.widgets.{module}"), name)(result, **options)
