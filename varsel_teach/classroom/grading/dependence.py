"""Which cells may depend on which. Their code may not even parse, so this errs towards yes."""

import re
from collections.abc import Callable, Sequence

from varsel_teach.exercises.saved import SavedCell

_BINDING = re.compile(
    r"^\s*(?:def|class)\s+(\w+)"
    r"|\bimport\s+(.*)"
    r"|^\s*for\s+(.*?)\s+in\b"
    r"|^\s*(\w+)\..*\b(?:inplace|append|remove|sort)\b"
    r"|^\s*(\w+)[\[.][^=(]*=(?!=)"
    r"|^\s*([\w, ()*]+?)\s*(?::\s*\w+\s*|[-+*/])?=(?!=)",
    re.MULTILINE,
)


def _words(code: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", code))


def _bound(code: str) -> set[str]:
    return _words(" ".join(part for match in _BINDING.findall(code) for part in match)) - {"as"}


def depends_on(run: Sequence[SavedCell], is_suspect: Callable[[SavedCell], bool]) -> bool:
    """Whether the last cell uses a name set by a suspect cell above it, even indirectly."""
    tainted: set[str] = set()
    for cell in run[:-1]:
        if is_suspect(cell) or tainted & _words(cell.source):
            tainted |= _bound(cell.source)
    return bool(tainted & _words(run[-1].source))
