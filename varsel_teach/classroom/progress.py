"""What a student has done and what comes next, read from their saved notebooks."""

import json
from dataclasses import dataclass
from pathlib import Path

from varsel_teach.errors import VarselError
from varsel_teach.exercises.saved import saved_records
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


def progress(folder: str | Path = ".") -> Progress:
    """Les exercices réussis et la suite à donner, d'après les notebooks enregistrés du dossier."""
    folder = Path(folder)
    if not folder.is_dir():
        raise VarselError(f"Le dossier « {folder} » n'existe pas : lancez d'abord varsel lab.")
    records, problems = [], []
    for path in sorted([*folder.glob("*.ipynb"), *folder.glob("[!.]*/*.ipynb")]):
        try:
            records += saved_records(path.read_bytes())
        except VarselError as error:
            problems.append(f"`{path.name}` : {error}")
    records.sort(key=lambda record: str(record["time"]))
    solved = {str(record.get("exercise")) for record in records if record.get("status") == "right"}
    quizzes = {
        str(r.get("quiz")): f"{r.get('score')} sur {r.get('total')}"
        for r in records
        if r.get("answered")
    }
    lessons = []
    for source in lesson_sources():
        names = list(dict.fromkeys(checked_exercises(source.read_text("utf-8"))))
        remaining = [name for name in names if name not in solved]
        quiz = quizzes.get(str(int(source.name[:2])), "")
        lessons.append(
            LessonProgress(
                lesson_title(source), f"{source.stem}.ipynb", len(names), remaining, quiz
            )
        )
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
