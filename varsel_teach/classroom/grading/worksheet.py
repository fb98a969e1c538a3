"""Moodle's grading worksheet, and whose copy each submission is."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from varsel_teach.classroom.grading.marks import GradedCopy
from varsel_teach.classroom.grading.spreadsheets import read_sheet
from varsel_teach.classroom.grading.submissions import Submission
from varsel_teach.errors import VarselError
from varsel_teach.exercises.verbal import fold

_HEADERS = {
    "identifier": ("identifiant", "identifier"),
    "name": ("nomcomplet", "fullname"),
    "status": ("statut", "status"),
    "group": ("groupe", "group"),
    "grade": ("note", "grade"),
    "maximum": ("notemaximale", "maximumgrade"),
    "editable": ("lanotepeutetremodifiee", "gradecanbechanged"),
    "feedback": ("feedbackparcommentaires", "feedbackcomments"),
}
_SCALE_HEADERS = {"bareme", "scale"}  # Moodle would ignore every numeric mark


def _as_file_name(name: str) -> str:
    """Without what Moodle removes from the names of its folders."""
    return re.sub(r"""[\s_&<>"`|':\\/]""", "", normalize("NFC", name))


@dataclass
class Participant:
    cells: list[str]
    columns: dict[str, int]
    copy: GradedCopy | None = None

    def __getitem__(self, role: str) -> str:
        return self.cells[self.columns[role]].strip() if role in self.columns else ""

    @property
    def identifier(self) -> str:
        return re.sub(r"\D", "", self["identifier"])

    @property
    def name(self) -> str:
        return normalize("NFC", self["name"]) or "Participant"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.identifier})"

    def status_is(self, *openings: str) -> bool:
        return fold(self["status"]).startswith(openings)


class Worksheet:
    def __init__(self, path: Path) -> None:
        def is_header(names: set[str]) -> bool:
            return all(names & set(_HEADERS[role]) for role in ("identifier", "grade"))

        if (sheet := read_sheet(path, is_header)) is None:
            raise VarselError(
                f"« {path.name} » n'est pas un formulaire d'évaluation de Moodle : il lui faut "
                f"les colonnes Identifiant et Note."
            )
        self.header, *rows = sheet
        names = list(map(fold, self.header))
        if _SCALE_HEADERS & set(names):
            raise VarselError(
                "Dans Moodle, ce devoir est évalué par un barème : choisissez une note en points, "
                "puis téléchargez à nouveau le formulaire."
            )
        self.columns = {
            role: names.index(name)
            for role, spellings in _HEADERS.items()
            for name in spellings
            if name in names
        }
        participants = (Participant(row, self.columns) for row in rows)
        self.participants = list({p.identifier: p for p in participants if p.identifier}.values())

    def _authors(self, submission: Submission) -> list[Participant]:
        numbered = [p for p in self.participants if p.identifier == submission.participant]
        if "group" not in self.columns:
            return numbered
        # The folder bears the group's name and number. Older Moodles made one for each member.
        folder = _as_file_name(submission.name)
        members = [p for p in self.participants if _as_file_name(p["group"]) == folder]
        return members or [p for p in numbered if folder.endswith(_as_file_name(p.name))]

    def attribute(self, copies: list[GradedCopy]) -> list[GradedCopy]:
        """Give each participant their copy; return empty ones for those who have none."""
        claims = [(copy, self._authors(copy.submission)) for copy in copies]
        claimed = Counter(author.identifier for _, authors in claims for author in authors)
        for copy, authors in claims:
            if any(claimed[author.identifier] > 1 for author in authors):
                copy.remarks.append("Une autre copie a le même nom : notez-les dans Moodle.")
                continue
            if not authors:
                copy.remarks.append("Absente du formulaire : sa note n'ira pas dans Moodle.")
            for author in authors:
                author.copy = copy
            copy.doubts += _doubts(copy, authors)
        absentees = [participant for participant in self.participants if not participant.copy]
        missing = []
        for absentee in absentees:
            submission = Submission(absentee.name, absentee.identifier, [])
            absentee.copy = GradedCopy(submission, refusal="Aucune copie dans ce lot.")
            missing.append(absentee.copy)
        return missing


def _doubts(copy: GradedCopy, authors: list[Participant]) -> list[str]:
    if any(author.status_is("brouillon", "draft") for author in authors):
        return ["Dans Moodle, cette copie est un brouillon, que l'étudiant n'a pas remis."]
    if any(author.status_is("pasdetravail", "nosubmission") for author in authors):
        return ["Selon le formulaire, aucun travail n'est remis : est-il à jour ?"]
    folder = fold(copy.submission.name)
    for author in authors:
        words = re.split(r"[\s_'’-]+", author["name"])
        if not author["group"] and not any(
            fold(word) in folder for word in words if len(word) > 1 or len(words) == 1
        ):
            return [f"Dans le formulaire, ce numéro est celui de {author.name} : est-ce le bon ?"]
    if len(authors) > 1 and not copy.submission.participant:
        return ["Moodle attribue cette copie à tous les étudiants sans groupe."]
    return []
