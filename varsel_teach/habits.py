"""French errors for calls that Python would refuse, with our spelling of R's habits."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import ParamSpec, TypeVar

from varsel_teach.errors import VarselError, quoted, suggestion

Arguments = ParamSpec("Arguments")
Output = TypeVar("Output")

SPELLINGS = {
    "offset": 'Écrivez l\'offset dans la formule : "y ~ x + offset(log(n))".',
    "subset": 'Choisissez les lignes dans le tableau : data[data["x"] > 0].',
    "nfolds": "Écrivez folds=10.",
    "foldid": "Écrivez folds=, avec une étiquette par ligne.",
    "s": 'Écrivez at="min", at="1se" ou at=une valeur de λ.',
    "newx": "Donnez les nouvelles lignes en premier argument, dans un DataFrame.",
    "newdata": "Donnez les nouvelles lignes en premier argument, dans un DataFrame.",
    "trace": "print(résultat) en affiche le détail.",
    "scope": "La formule donne le plus grand modèle ; avec step, keep= impose des termes.",
    "test": "Le test dépend de la famille : F si elle estime sa dispersion, χ² sinon.",
    "type": "predict rend la moyenne ; pour le prédicteur linéaire, ajustez avec vt.glm.",
    "interval": 'Les intervalles viennent de fit.predict(lignes, interval="confidence").',
    "family": "Pour choisir une famille, ajustez avec vt.glm.",
    "na_action": "Les lignes incomplètes sont toujours écartées, et l'affichage le dit.",
    "parm": 'Choisissez les lignes du résultat : vt.confint(fit).loc[["x"]].',
    "cluster": 'Écrivez groups="colonne".',
}


def _refusal(function: Callable[..., object], given: int, names: list[str]) -> str | None:
    """Why the arguments do not fit, if that is what went wrong."""
    parameters = dict(signature(function).parameters)
    kinds = [parameter.kind for parameter in parameters.values()]
    ordered = [name for name, p in parameters.items() if p.kind == Parameter.POSITIONAL_OR_KEYWORD]
    known, called = [name for name in parameters if name != "self"], function.__name__
    if Parameter.VAR_KEYWORD not in kinds and (unknown := [n for n in names if n not in known]):
        advice = SPELLINGS.get(unknown[0]) or suggestion(unknown[0], known)
        return f"{called} n'a pas d'argument « {unknown[0]} ». {advice}"
    if given > len(ordered) and Parameter.VAR_POSITIONAL not in kinds:
        return f"{called} reçoit trop d'arguments : nommez-les. {suggestion('', known)}"
    if twice := [name for name in ordered[:given] if name in names]:
        return f"{called} reçoit deux fois {quoted(twice)}."
    absent = [
        n for n in ordered[given:] if parameters[n].default is Parameter.empty and n not in names
    ]
    return f"Il manque à {called} : {quoted(absent)}." if absent else None


def in_french(function: Callable[Arguments, Output]) -> Callable[Arguments, Output]:
    @wraps(function)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Output:
        try:
            return function(*arguments, **options)
        except TypeError:
            if refusal := _refusal(function, len(arguments), list(options)):
                raise VarselError(refusal) from None
            raise
        except MemoryError:
            raise VarselError(
                f"La mémoire ne suffit pas à {function.__name__} pour ces données : retirez des "
                "termes, regroupez des modalités ou travaillez sur un échantillon."
            ) from None

    return checked
