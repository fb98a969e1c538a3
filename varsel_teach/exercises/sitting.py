"""What the running kernel knows of an assignment: the answers recorded, and the cells that fail."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from IPython.core.getipython import get_ipython

from varsel_teach.display.document import Document, Paragraph
from varsel_teach.errors import quoted
from varsel_teach.exercises.record import bundle, show
from varsel_teach.exercises.saved import cell_digest, make_record

_SUMMARY = {
    "recorded": "✓ Réponses enregistrées : {}.",
    "untried": "○ Sans réponse : {}.",
    "wrong": "✗ Réponses refusées : {}. Le message sous chaque cellule dit pourquoi.",
    None: "✗ Non enregistrées : {}. Leur cellule s'arrête sur une erreur, ou n'a pas été exécutée.",
}


@dataclass
class Sitting:
    name: str
    student: str | None
    outcomes: dict[str, str] = field(default_factory=dict)
    cells: dict[str, str | None] = field(default_factory=dict)

    def note(self, question: str, outcome: str) -> None:
        self.outcomes[question] = outcome
        self.cells[question] = _request().get("metadata", {}).get("cellId")


_current: Sitting | None = None


def _request() -> dict[str, Any]:
    """The message that asked the kernel to run this cell."""
    return getattr(get_ipython(), "parent_header", None) or {}


def running_code() -> str | None:
    """Lets the grader see that a cell was edited after it ran."""
    code = _request().get("content", {}).get("code")
    return None if code is None else cell_digest(code)


def _before_cell(cell: Any) -> None:
    """Running a cell erases its outputs, and so the answers that they held."""
    if _current and cell.cell_id:
        for question in [q for q, home in _current.cells.items() if home == cell.cell_id]:
            del _current.outcomes[question], _current.cells[question]


def _after_cell(result: Any) -> None:
    if _current and (error := result.error_before_exec or result.error_in_exec):
        record = make_record(
            assignment=_current.name,
            student=_current.student,
            error=type(error).__name__,
            code=running_code(),
        )
        text = "✗ Cette cellule s'arrête sur une erreur : corrigez-la, puis exécutez-la à nouveau."
        show(bundle(Document(Paragraph(text, "box wrong")), record))


def begin(name: str, student: str | None) -> Sitting:
    global _current
    if _current is None or (_current.name, _current.student) != (name, student):
        _current = Sitting(name, student)
    if shell := get_ipython():  # IPython registers a function once
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
    return _current


def recorded_answers(questions: Sequence[str]) -> None:
    """Dit lesquelles de ces questions du devoir en cours ont une réponse enregistrée."""
    if _current is None or _current.student is None:
        text = (
            "✗ Rien n'a été enregistré depuis le démarrage du noyau : vérifiez votre numéro "
            "d'étudiant, en haut du notebook, puis exécutez toutes les cellules."
        )
        show(bundle(Document(Paragraph(text, "box wrong"))))
        return
    outcomes = {str(question): _current.outcomes.get(str(question)) for question in questions}
    recorded = list(outcomes.values()).count("recorded")
    lines = [Paragraph(f"Questions enregistrées : {recorded} sur {len(outcomes)}.", "title")]
    for outcome, text in _SUMMARY.items():
        if names := [question for question in outcomes if outcomes[question] == outcome]:
            role = "right" if outcome == "recorded" else outcome or "wrong"
            lines.append(Paragraph(text.format(quoted(names, len(names))), f"box {role}"))
    closing = "Enregistrez le notebook (Ctrl + S), puis rendez-le avec ses sorties."
    show(bundle(Document(*lines, Paragraph(closing))))
