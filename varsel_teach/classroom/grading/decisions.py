"""The teacher's sheet: the one place for points, grades and comments given by hand.

A filled row is stamped with what it judged. When that changes, the row is set aside, not
dropped, and applies again if the same answer comes back.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from varsel_teach.classroom.grading.marks import OUT_OF, GradedCopy, Mark, french, shown
from varsel_teach.classroom.grading.spreadsheets import (
    as_typed,
    for_excel,
    named_copies,
    number,
    read_sheet,
    require_number,
    survives_as,
)
from varsel_teach.errors import VarselError, quoted, suggestion
from varsel_teach.exercises.saved import digest
from varsel_teach.exercises.verbal import fold

SHEET = "questions_ouvertes.csv"
COLUMNS = {
    "copy": "Copie",
    "question": "Question",
    "possible": "Sur",
    "points": "Points",
    "comment": "Commentaire",
    "answer": "Réponse",
    "task": "À faire",
    "stamp": "Empreinte",
}
WHOLE_COPY = "Note"
CONFIRMATION = "ok"
_BY_TEXT = "texte"  # sheets from 0.1 and 0.2 have no stamps: their rows quote what they judged


@dataclass(frozen=True)
class Row:
    copy: str = ""
    question: str = ""
    possible: str = ""
    points: str = ""
    comment: str = ""
    answer: str = ""
    task: str = ""
    stamp: str = ""
    extras: list[str] = field(default_factory=list)  # the teacher's own columns

    @property
    def is_filled(self) -> bool:
        return bool((self.points + self.comment).strip())

    @property
    def place(self) -> str:
        return f"{SHEET}, {self.copy}, {self.question}"


@dataclass
class Subject:
    """What a row is about: one question of a copy, or with `question` None the whole copy."""

    copy: GradedCopy
    question: str | None
    possible: float
    rows: list[Row] = field(default_factory=list)
    set_aside: list[Row] = field(default_factory=list)

    @property
    def mark(self) -> Mark | None:
        return None if self.question is None else self.copy.marks.get(self.question)

    @property
    def is_readable(self) -> bool:
        return bool(self.copy.submission.files and (self.question is None or self.mark))

    @property
    def _signature(self) -> str:
        submission = self.copy.submission
        # The letter keeps a spreadsheet from reading a number.
        return "x" + digest(submission.participant or submission.name, str(self.question))[:5]

    @property
    def stamp(self) -> str:
        evidence = (self.mark and self.mark.evidence) or self.copy.submission.digest
        return self._signature + digest(evidence, french(self.possible))[:8]

    def fits(self, row: Row) -> bool:
        if row.stamp.startswith(self._signature):
            return row.stamp == self.stamp or (self.question is None and not row.points.strip())
        if row.stamp != _BY_TEXT:  # typed, or pasted from another row
            return True
        given = shown(self.mark.given) if self.mark else ""
        return survives_as(given, row.answer) and number(row.possible) == self.possible

    def _task(self) -> str:
        if self.mark:
            is_unread = self.mark.earned is None and self.copy.set_grade is None
            return (self.mark.doubt or "Réponse à noter.") if is_unread else ""
        copy = self.copy
        if self.question is not None or copy.set_grade is not None:
            return ""
        if not copy.marks:
            return f"{copy.refusal} Vous pouvez donner ici sa note."
        if copy.confirmed or not copy.doubts:
            return ""
        return f"{' '.join(copy.doubts)} Écrivez {CONFIRMATION} pour garder la note calculée."

    def row(self) -> Row | None:
        """Its line in the next sheet, if it needs one."""
        mine = next((row for row in self.rows if row.is_filled), next(iter(self.rows), Row()))
        if not (task := self._task()) and not mine.is_filled and not any(mine.extras):
            return None
        answer = ""
        if mark := self.mark:
            is_recorded = mark.given is not None and not (mark.doubt and mark.is_open)
            answer = shown(mark.given) if is_recorded else ""
            answer += f"\n{mark.code[:10_000]}" * bool(mark.doubt or not is_recorded)
        return replace(
            mine,
            copy=self.copy.submission.label,
            question=WHOLE_COPY if self.question is None else f"Q{self.question}",
            possible=french(self.possible),
            answer=answer.strip(),
            task=task,
            stamp=self.stamp,
        )


class Decisions:
    def __init__(self, folder: Path, set_aside: list[Row]) -> None:
        self.own_columns, self.rows = _read(folder / SHEET)
        self.set_aside = set_aside
        self.orphans: list[str] = []  # the copies of filled rows that this run does not have

    def _subject(
        self, row: Row, copies: list[GradedCopy], points: dict[str, float]
    ) -> Subject | None:
        """None for a row of ours about a copy or question that this run does not have."""
        found = named_copies(row.copy, copies)
        spellings: dict[str, str | None] = dict.fromkeys(("note", "total", "copie"))
        spellings |= {fold(start + q): q for start in ("", "question", "Q") for q in points}
        if len(found) == 1 and fold(row.question) in spellings:
            question = spellings[fold(row.question)]
            return Subject(found[0], question, OUT_OF if question is None else points[question])
        if not row.is_filled or (len(found) < 2 and row.stamp):
            return None
        labels = [copy.submission.label for copy in found or copies]
        if len(found) == 1:
            choices = quoted([WHOLE_COPY, *(f"Q{question}" for question in points)], 30)
            raise VarselError(f"{row.place} : la colonne Question prend l'un de {choices}.")
        cause = "désigne plusieurs copies" if found else "ne désigne aucune copie"
        advice = f"Choisissez parmi {quoted(labels)}." if found else suggestion(row.copy, labels)
        raise VarselError(f"{SHEET} : « {row.copy} » {cause}. {advice}")

    def apply(self, copies: list[GradedCopy], points: dict[str, float]) -> None:
        """Give the copies what the teacher decided, and list what is left to decide."""
        subjects: dict[tuple[int, str | None], Subject] = {}
        layout: list[Subject | Row] = []

        def known(subject: Subject) -> Subject:
            if (key := (id(subject.copy), subject.question)) not in subjects:
                layout.append(subject)
            return subjects.setdefault(key, subject)

        for row in self.rows:
            subject = self._subject(row, copies, points)
            if subject and subject.fits(row):
                known(subject).rows.append(row)
            elif subject and subject.is_readable:
                known(subject).set_aside += [row] * row.is_filled
            elif row.is_filled:  # its copy is missing or unreadable today
                layout.append(row)
                self.orphans += [row.copy] * (subject is None)
        earlier, self.set_aside = self.set_aside, []
        for row in earlier:
            subject = self._subject(row, copies, points)
            (known(subject).set_aside if subject else self.set_aside).append(row)
        for subject in list(subjects.values()):
            _settle(subject, points)
            self.set_aside += subject.set_aside
        for copy in copies:
            for question in [None, *copy.marks] if copy.submission.files or copy.marks else []:
                known(Subject(copy, question, OUT_OF if question is None else points[question]))
        rows = (item.row() if isinstance(item, Subject) else item for item in layout)
        self.rows = list(filter(None, rows))

    @property
    def pending(self) -> int:
        return sum(bool(row.task) and not row.points.strip() for row in self.rows)

    def content(self) -> bytes:
        rows = [[*(getattr(row, name) for name in COLUMNS), *row.extras] for row in self.rows]
        return for_excel([[*COLUMNS.values(), *self.own_columns], *rows])


def _decision(subject: Subject) -> Row | None:
    if not any(row.is_filled for row in subject.rows):
        for row in filter(subject.fits, subject.set_aside):
            subject.set_aside.remove(row)
            subject.rows = [row]
            break
    filled = [row for row in subject.rows if row.is_filled]
    if len({(row.points.strip(), row.comment.strip()) for row in filled}) > 1:
        raise VarselError(f"{filled[0].place} : deux lignes se contredisent. N'en gardez qu'une.")
    return filled[0] if filled else None


def _settle(subject: Subject, points: dict[str, float]) -> None:
    copy, row = subject.copy, _decision(subject) or Row()
    typed, earned = row.points.strip(), None
    is_confirmation = subject.question is None and fold(typed) == CONFIRMATION
    if typed and not is_confirmation:
        if not row.stamp and row.possible.strip() and number(row.possible) != subject.possible:
            raise VarselError(
                f"{row.place} : les points se donnent sur {french(subject.possible)}."
            )
        earned = require_number(typed, row.place, subject.possible)
    outdated = [] if typed else [old.points for old in subject.set_aside if old.points.strip()]
    if subject.question is None:
        copy.set_grade, copy.confirmed, copy.comment = earned, is_confirmation, row.comment.strip()
        if outdated and copy.submission.files:
            copy.doubts.append(f"La copie n'est plus celle où vous aviez mis « {outdated[0]} ».")
        return
    if not copy.marks and row.is_filled:
        copy.marks = {q: Mark(possible, doubt=copy.refusal) for q, possible in points.items()}
    if mark := subject.mark:
        mark.comment = row.comment.strip()
        if earned is not None:
            mark.earned, mark.doubt, mark.by_teacher = earned, "", True
        elif outdated:
            proposal = "" if mark.earned is None else f" Le calcul donne {french(mark.earned)}."
            change = f"La réponse n'est plus celle où vous aviez mis {outdated[0]}.{proposal}"
            mark.earned, mark.doubt = None, f"{mark.doubt} {change}".strip()


def _refuse_other_format(path: Path) -> None:
    for workbook in map(path.with_suffix, (".xlsx", ".xls", ".ods", ".numbers")):
        if workbook.exists() and workbook.stat().st_mtime > path.stat().st_mtime:
            raise VarselError(
                f"{workbook.name} est plus récent que {SHEET}, le seul qui soit lu. Enregistrez "
                "votre classeur en CSV sous ce nom, ou déplacez-le."
            )


def _read(path: Path) -> tuple[list[str], list[Row]]:
    if not path.exists():
        return [], []
    _refuse_other_format(path)
    sheet = read_sheet(path, lambda names: {"copie", "question", "points"} <= names)
    if sheet is None:
        raise VarselError(f"{SHEET} doit garder ses colonnes : {', '.join(COLUMNS.values())}.")
    header, *lines = sheet
    names = list(map(fold, header))
    ours = {role: names.index(fold(name)) for role, name in COLUMNS.items() if fold(name) in names}
    others = [column for column in range(len(header)) if column not in ours.values()]
    rows = []
    for line in lines:
        cells = list(map(as_typed, line))
        extras = [cells[column] for column in others] + cells[len(header) :]
        row = Row(**{role: cells[column] for role, column in ours.items()}, extras=extras)
        stamp = _BY_TEXT if row.answer and "stamp" not in ours else row.stamp.strip()
        rows.append(replace(row, stamp=stamp))
    return [header[column] for column in others], rows
