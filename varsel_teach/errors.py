"""The one exception that users see, and the wording that its messages share."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Integral


class VarselError(ValueError):
    """Erreur dans une formule, des données ou un argument ; le message en donne la cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook: a student needs the sentence, not our call stack.
        return [f"\x1b[31mVarselError\x1b[0m : {self}"]


def quoted(names: Iterable[object], limit: int = 8) -> str:
    """« a », « b » et « c », cut after `limit` names."""
    items = [f"« {name} »" for name in names]
    if len(items) > limit + 1:
        items = [*items[:limit], f"{len(items) - limit} autres"]
    return " et ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    """`count` followed by `noun`, each of whose words takes an s from two on."""
    return f"{count} " + " ".join(word + "s" if count > 1 else word for word in noun.split())


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the closest known name, or lists them."""
    by_folded = {str(item).casefold(): item for item in known}
    close = get_close_matches(str(name).casefold(), by_folded, n=1)
    if close:
        return f"Vouliez-vous dire « {by_folded[close[0]]} » ?"
    return f"Noms possibles : {quoted(by_folded.values(), limit=12) or 'aucun'}."


def require_choice(argument: str, value: object, choices: Collection[str]) -> str:
    """The choice that `value` spells, whatever its case."""
    if isinstance(value, str) and value in choices:
        return value
    by_folded = {choice.casefold(): choice for choice in choices}
    if isinstance(value, str) and value.casefold() in by_folded:
        return by_folded[value.casefold()]
    possible = quoted(by_folded.values(), limit=20)
    raise VarselError(f"{argument} ne peut pas valoir « {value} ». Valeurs possibles : {possible}.")


def require_integer(argument: str, value: object, minimum: int = 1) -> int:
    # int comes first, because asking the abstract class is slow.
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < minimum:
        raise VarselError(
            f"{argument} doit être un entier supérieur ou égal à {minimum}, et non « {value} »."
        )
    return int(value)


def require_between(argument: str, value: object, low: float, high: float) -> float:
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        number = float("nan")
    if not low <= number <= high or abs(number) == float("inf"):
        bounds = f"entre {low:g} et {high:g}" if high < float("inf") else f"d'au moins {low:g}"
        raise VarselError(f"{argument} doit être un nombre {bounds}, et non « {value} ».")
    return number
