"""French spacing, applied to notebooks and to HTML, so that authors can type plain spaces."""

import re

_CODE_OR_MATHS = r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$"
_BREAKABLE = r"(?<=[^\s|]) (?=[:;?»%]|!(?!=))|(?<=«) |(?<=\d) (?=\d{3}\b)"
_SPACING = re.compile(f"({_CODE_OR_MATHS})|{_BREAKABLE}", re.DOTALL)


def with_french_spacing(markdown: str) -> str:
    """No line may start with high punctuation, nor split a number."""
    return _SPACING.sub(lambda match: match[1] or "\u00a0", markdown)
