"""What a results folder remembers from one run to the next. This is a stored format."""

import json
import re
from dataclasses import asdict, dataclass, field
from html import unescape
from pathlib import Path

from varsel_teach.classroom.grading.batch import Runs
from varsel_teach.classroom.grading.decisions import Row
from varsel_teach.classroom.grading.spreadsheets import Rows
from varsel_teach.errors import VarselError
from varsel_teach.exercises.saved import SavedCell, SavedNotebook

MEMORY_FILE, REPORT_FILE = "memoire.json", "bilan.html"
FORMAT_VERSION = 1


@dataclass
class Memory:
    assignment: str = ""
    accepted: dict[str, list[str]] = field(default_factory=dict)  # handouts, by source version
    runs: Runs = field(default_factory=dict)
    set_aside: list[Row] = field(default_factory=list)
    marks: Rows = field(default_factory=list)
    overridden: dict[str, list[float]] = field(default_factory=dict)

    def content(self) -> bytes:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)}).encode()


def _of_earlier_release(folder: Path) -> Memory:
    """0.1 and 0.2 kept nothing, but their report's title names the assignment."""
    report = folder / REPORT_FILE
    html = report.read_text("utf-8", errors="replace") if report.exists() else ""
    title = re.search(r"<title>(.*?) : bilan de la classe", html)
    return Memory(unescape(title[1]) if title else "")


def recall(folder: Path) -> Memory:
    path = folder / MEMORY_FILE
    if not path.exists():
        return _of_earlier_release(folder)
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= FORMAT_VERSION:
            runs = {
                digest: SavedNotebook([SavedCell(**cell) for cell in run["cells"]], run["stamps"])
                for digest, run in stored["runs"].items()
            }
            set_aside = [Row(**row) for row in stored["set_aside"]]
            return Memory(
                stored["assignment"],
                stored["accepted"],
                runs,
                set_aside,
                stored["marks"],
                stored["overridden"],
            )
    except (ValueError, KeyError, TypeError, AttributeError):
        raise VarselError(
            f"« {path} » est abîmé. Supprimez-le : vos points restent dans leur tableau, mais il "
            "faudra redonner --run et --accept."
        ) from None
    raise VarselError(f"« {folder} » vient d'une version plus récente de varsel-teach.")
