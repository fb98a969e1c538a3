"""The marks and tags of an assignment's source. A mistyped one would hand a solution out."""

import re
from typing import Any

from varsel_teach.errors import VarselError, suggestion
from varsel_teach.exercises.sources import tags, with_blanks

TAGS = ("solution", "illustration", "folded", "raises-exception")
# What jupytext and JupyterLab write in a cell's header.
_METADATA = re.compile(
    r"tags|lines_to_\w+|cell_marker|id|editable|deletable|slideshow|jupyter|collapsed|scrolled"
)
_HTML = re.compile(
    r"[abipsu]|h[1-6]|t[dhr]|[dou]l|d[dt]|li|em|su[bp]|div|span|strong|small|mark|kbd|code|pre|"
    r"font|center|table|thead|tbody|caption|details|summary|blockquote|figure|figcaption|"
    r"[bh]r|img|video|audio|iframe|svg|math|section|del|ins",
    re.IGNORECASE,
)
_MARK = re.compile(
    r"<(?:\s*/\s*)?(?P<name>[^\W\d][\w-]+)\s*>|<\s*/?\s*solution[^>\n]*>?|(BEGIN|END) SOLUTION"
    r"|^[# ]*tags? *=.*",
    re.IGNORECASE | re.MULTILINE,
)
_LOST_HEADER = re.compile(r"^[# ]*%.*(\btags? *=|\[markdown\]).*", re.MULTILINE)


def _check_header(cell: Any) -> None:
    for name, value in cell.metadata.items():
        if not _METADATA.fullmatch(name):
            typed = value if name in ("title", "incorrectly_encoded_metadata") else name
            raise VarselError(
                f"L'en-tête contient « {typed} ». Il ne prend que des étiquettes, entre "
                'guillemets droits : # %% tags=["solution"].'
            )
    for tag in tags(cell):
        if tag not in TAGS:
            raise VarselError(f"L'étiquette « {tag} » est inconnue. {suggestion(tag, TAGS)}")


def check_marks(cell: Any) -> None:
    _check_header(cell)
    if "solution" in tags(cell):
        return
    is_code = cell.cell_type == "code"
    handed_out = with_blanks(cell.source) if is_code else cell.source
    if header := _LOST_HEADER.search(handed_out):
        raise VarselError(
            f"« {header[0]} » n'ouvre pas une cellule : commencez la ligne par « # %% », suivi "
            "d'une espace."
        )
    prose = "\n".join(re.findall(r"(?m)^ *#.*", handed_out)) if is_code else handed_out
    marks = [mark[0] for mark in _MARK.finditer(prose) if not _HTML.fullmatch(mark["name"] or "")]
    if marks := marks + re.findall("<!--", prose):
        raise VarselError(
            f"La marque « {marks[0]} » ne cache rien ici. Dans du code, écrivez « # <solution> » "
            'et « # </solution> » ; un texte à cacher va dans une cellule tags=["solution"].'
        )
