"""The two files for Moodle. They hold final marks only, and erase nothing typed in Moodle."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape, unescape
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from varsel_teach.classroom.grading.marks import OUT_OF, GradedCopy
from varsel_teach.classroom.grading.reports import feedback_page, page_name
from varsel_teach.classroom.grading.spreadsheets import number, require_number, to_csv
from varsel_teach.classroom.grading.worksheet import Participant, Worksheet
from varsel_teach.errors import VarselError, counted, quoted

MARKS_FILE, PAGES_FILE = "moodle.csv", "retours.zip"
_HEADLINE = re.compile(
    rf"Note : ([\d,]+) sur {OUT_OF}( \(provisoire, sans les réponses rédigées\))?\."
)
Overridden = dict[str, list[float]]  # by participant: the mark typed in Moodle, and ours
_KEPT = "Ajouté dans Moodle :"


@dataclass
class Sent:
    """What earlier runs wrote for one participant, as opposed to what the teacher typed."""

    grades: set[float | None] = field(default_factory=set)
    lines: set[str] = field(default_factory=set)


def _sent_before(folder: Path) -> defaultdict[str, Sent]:
    sent: defaultdict[str, Sent] = defaultdict(Sent)
    for path in [*folder.glob(MARKS_FILE), *folder.glob("moodle.ancien-*.csv")]:
        with suppress(VarselError):
            for row in Worksheet(path).participants:
                # 0.1 and 0.2 also repeated the rows that they did not fill.
                if "<br>" in row["feedback"] or "feedback" not in row.columns:
                    sent[row.identifier].grades.add(number(row["grade"]))
                    lines = map(unescape, row["feedback"].split("<br>"))
                    sent[row.identifier].lines |= {x for x in lines if not x.startswith(_KEPT)}
    return sent


def _typed_in_moodle(comment: str, ours: set[str]) -> str:
    """Moodle's worksheet gives a comment back with its lines run together."""
    text = " ".join(unescape(comment.replace("<br>", "")).split())
    for line in sorted(filter(None, {*ours, _KEPT}), key=len, reverse=True):
        text = text.replace(" ".join(line.split()), " ", 1)
    return " ".join(_HEADLINE.sub(" ", text).split())


def _scaled(grade: float, participant: Participant) -> float:
    maximum = require_number(participant["maximum"] or str(OUT_OF), "Note maximale")
    return round(grade * maximum / OUT_OF, 2)


def _yields_to_moodle(
    participant: Participant, copy: GradedCopy, grade: float, sent: Sent, overridden: Overridden
) -> bool:
    """A mark typed in Moodle gives way only to a newer one from the teacher's sheet."""
    if (current := number(participant["grade"])) is None:
        return False
    headline = _HEADLINE.search(participant["feedback"])
    announced = headline and _scaled(number(headline[1]) or 0, participant)
    if current in {grade, announced, *sent.grades}:
        return False
    # Until it is uploaded, a new grade stays new through any number of runs.
    is_new = grade not in sent.grades or overridden.get(participant.identifier) == [current, grade]
    if copy.set_grade is None or announced == grade or not is_new:
        return True
    overridden[participant.identifier] = [current, grade]
    return False


def _filled(participant: Participant, copy: GradedCopy, grade: float, sent: Sent) -> list[str]:
    cells, text = list(participant.cells), f"{grade:.2f}"
    is_french = "," in participant["maximum"]
    cells[participant.columns["grade"]] = text.replace(".", ",") if is_french else text
    if "feedback" in participant.columns:
        lines = copy.feedback()
        if typed := _typed_in_moodle(participant["feedback"], {*lines, *sent.lines}):
            lines.append(f"{_KEPT} {typed}")
        cells[participant.columns["feedback"]] = "<br>".join(map(escape, lines))
    return cells


def _archive(pages: dict[str, str]) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, html in pages.items():
            archive.writestr(ZipInfo(name), html.encode(errors="replace"), ZIP_DEFLATED)
    return content.getvalue()


def upload_files(
    worksheet: Worksheet, assignment: str, folder: Path, overridden: Overridden
) -> tuple[dict[Path, bytes], list[str]]:
    """The files, and what the teacher should know before uploading them."""
    sent, rows, pages, changed = _sent_before(folder), [], {}, 0
    left_out = defaultdict(list)
    for participant in worksheet.participants:
        copy, earlier = participant.copy, sent[participant.identifier]
        if copy is None or copy.grade is None or not copy.is_final:
            if copy and copy.submission.files and participant["grade"]:
                left_out["Copies en attente qui gardent leur note de Moodle"].append(participant)
            elif copy and not copy.submission.files and participant.status_is("remis", "submitted"):
                left_out["Travaux remis dans Moodle, mais absents du lot"].append(participant)
            continue
        grade = _scaled(copy.grade, participant)
        if participant["editable"].casefold() in ("non", "no"):
            left_out["Notes verrouillées dans Moodle, non envoyées"].append(participant)
        elif _yields_to_moodle(participant, copy, grade, earlier, overridden):
            left_out["Notes saisies dans Moodle, laissées telles quelles"].append(participant)
        else:
            rows.append(_filled(participant, copy, grade, earlier))
            name = page_name(participant.name, participant.identifier)
            pages[f"{name}.html"] = feedback_page(copy, assignment, participant["name"])
            changed += number(participant["grade"]) != grade
    messages = [
        f"{cause} : {quoted((participant.label for participant in group), 50)}."
        for cause, group in left_out.items()
    ]
    summary = f"{MARKS_FILE} : {counted(len(rows), 'ligne')}."
    if rows:
        summary += (
            " Au dépôt, cochez la case qui autorise la mise à jour des enregistrements modifiés "
            f"plus récemment : Moodle doit annoncer {counted(changed, 'note')} à changer."
        )
    files = {MARKS_FILE: to_csv([worksheet.header, *rows], ","), PAGES_FILE: _archive(pages)}
    return {folder / name: content for name, content in files.items()}, [*messages, summary]
