"""Whether a copy comes from the source that grades it."""

from varsel_teach.classroom.homework import PRINTED_VERSION, Homework
from varsel_teach.exercises.saved import SavedNotebook, digest


def other_version(notebook: SavedNotebook, homework: Homework) -> str:
    """The version of the copy's handout, or nothing if it is the source's."""
    texts = [cell.source for cell in notebook.cells if cell.kind == "markdown"]
    # Some editors drop a notebook's metadata, and some students its last cells.
    printed = PRINTED_VERSION.findall("\n".join(texts))
    if stamp := notebook.stamps.get("source") or next(iter(printed), None):
        return "" if stamp == homework.version else str(stamp)[:20]
    # Handouts made with 0.1 and 0.2 bear only a hash of their cells: the statements decide.
    handout_hash = notebook.stamps.get("version")
    if handout_hash == homework.blank.metadata["varsel"]["version"] or not (texts or handout_hash):
        return ""
    squeezed = "".join("".join(texts).split())
    statements = [cell.source for cell in homework.blank.cells if cell.cell_type == "markdown"]
    if all("".join(statement.split()) in squeezed for statement in statements):
        return ""
    return str(handout_hash or digest(*texts))[:20]


def mismatch(version: str, homework: Homework) -> str:
    same_statements = version.partition("-")[0] == homework.version.partition("-")[0]
    difference = "seul le code diffère" if same_statements else "l'énoncé diffère"
    return (
        f"Le sujet distribué (version {version}) n'est pas celui de la correction : {difference}. "
        "Donnez sa source avec --assignment ou, si vous l'avez corrigée depuis, ajoutez "
        f"--accept {version}."
    )
