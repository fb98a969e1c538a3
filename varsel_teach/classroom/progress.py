"""What a student has done and what comes next, read from their journal."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from varsel_teach.classroom.copies import current_copy, existing_folder
from varsel_teach.exercises.bank import load_bank
from varsel_teach.exercises.journal import Journal, since_reset
from varsel_teach.exercises.quiz_score import quiz_score
from varsel_teach.exercises.saved import Record
from varsel_teach.exercises.sources import checked_exercises, lesson_sources, lesson_title
from varsel_teach.resources import WELCOME
from varsel_teach.writing import write_file


@dataclass(frozen=True)
class LessonProgress:
    title: str
    file: str
    total: int
    remaining: list[str]
    quiz: str

    @property
    def done(self) -> str:
        return f"{self.total - len(self.remaining)} sur {self.total}{' ✓' * (not self.remaining)}"


@dataclass(frozen=True, repr=False)
class Progress:
    """Votre avancement, leçon par leçon."""

    lessons: list[LessonProgress]
    problems: list[str]

    def _next(self, link: bool) -> str:
        for lesson in self.lessons:
            if lesson.remaining:
                name = f"[{lesson.title}]({lesson.file})" if link else lesson.title
                return f"La suite : {name}, exercice {lesson.remaining[0]}."
        return "Vous avez réussi tous les exercices du cours."

    def __repr__(self) -> str:
        width = max(len(lesson.title) for lesson in self.lessons)
        lines = [f"{'Leçon':{width}}  Exercices   Quiz"]
        lines += [
            f"{row.title:{width}}  {row.done:10}  {row.quiz}".rstrip() for row in self.lessons
        ]
        return "\n".join([*lines, "", self._next(link=False), *self.problems])

    def _repr_markdown_(self) -> str:
        started = [row for row in self.lessons if len(row.remaining) < row.total or row.quiz]
        rows = [f"| [{row.title}]({row.file}) | {row.done} | {row.quiz} |" for row in started]
        table = ["| Leçon | Exercices réussis | Quiz |", "|:--|:--|:--|", *rows] if rows else []
        return "\n\n".join([f"**{self._next(link=True)}**", "\n".join(table), *self.problems])


def _lesson_progress(source: Path, records: list[Record], folder: Path) -> LessonProgress:
    number = str(int(source.name[:2]))
    records = since_reset(records, number)
    solved = {str(record.get("exercise")) for record in records if record.get("status") == "right"}
    names = list(dict.fromkeys(checked_exercises(source.read_text("utf-8"))))
    remaining = [name for name in names if name not in solved]
    # A bank takes a second to import.
    has_quiz = any("quiz" in record for record in records)
    score = quiz_score(records, load_bank(number).questions) if has_quiz else None
    latest = current_copy(source, folder)
    file = quote(latest.relative_to(folder).as_posix())
    quiz = str(score) if score and score.answered else ""
    return LessonProgress(lesson_title(source), file, len(names), remaining, quiz)


def progress(folder: str | Path | None = None) -> Progress:
    """Les exercices réussis, les quiz et la suite à donner, d'après votre journal."""
    journal = Journal(existing_folder(folder))
    records, problems = journal.catch_up()
    lessons = [_lesson_progress(source, records, journal.folder) for source in lesson_sources()]
    return Progress(lessons, problems)


def show_on_welcome_page(folder: Path) -> None:
    """Refresh the output of the page's progress cell, and nothing else in it."""
    path, report = folder / f"{WELCOME}.ipynb", progress(folder)
    data = {"text/markdown": report._repr_markdown_(), "text/plain": repr(report)}
    try:
        notebook = json.loads(path.read_bytes())
        before = json.dumps(notebook)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code" and "".join(cell["source"]).endswith("vt.progress()"):
                cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
    except (ValueError, KeyError, TypeError):
        return  # damaged: a clean copy has been put aside
    if json.dumps(notebook) != before:
        write_file(path, json.dumps(notebook, ensure_ascii=False, indent=1))
