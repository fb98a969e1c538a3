"""An answer, shown to the student and stored as data in the cell's output."""

from dataclasses import dataclass
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from varsel_teach.display.document import Document, Paragraph
from varsel_teach.exercises.answer import Answer, Status, Unreadable, Untried, is_blank
from varsel_teach.exercises.saved import MIME_TYPE


@dataclass(frozen=True)
class Reading:
    """What a student's value holds: data, or the reason why there is none."""

    data: Any = None
    status: Status | None = None
    message: str = ""


def read_safely(answer: Answer, value: object) -> Reading:
    try:
        if is_blank(value):
            raise Untried
        return Reading(answer.read(value))
    except Untried as blank:
        default = "Remplacez les « ... » par votre réponse, puis exécutez la cellule."
        return Reading(None, "untried", str(blank) or default)
    except Unreadable as error:
        return Reading(None, "wrong", str(error))
    except Exception:  # a student's object can fail in any way when it is looked at
        return Reading(None, "wrong", "Cette réponse n'a pas la forme demandée par l'énoncé.")


def bundle(document: Document, record: dict[str, Any] | None = None) -> dict[str, Any]:
    views = {"text/plain": document.text(), "text/html": document.html()}
    return views | ({MIME_TYPE: record} if record else {})


def show(views: dict[str, Any]) -> None:
    """Displayed rather than returned, so that it appears from any line of a cell."""
    if get_ipython() is None:
        print(views["text/plain"])
    else:
        display(views, raw=True)


@dataclass(frozen=True)
class Verdict:
    """Le résultat d'une vérification : `status` vaut "untried", "wrong" ou "right"."""

    status: Status
    message: str
    record: dict[str, Any]

    def __bool__(self) -> bool:
        return self.status == "right"

    def __str__(self) -> str:
        return self.message

    def announce(self) -> "Verdict":
        show(bundle(Document(Paragraph(self.message, f"box {self.status}")), self.record))
        return self

    def _ipython_display_(self) -> None:
        """Already shown by `announce`."""
