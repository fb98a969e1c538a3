"""The notebook for the class. It is run, blank and then solved, before it is handed out."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from varsel_teach.classroom.homework import TRIAL_NUMBERS, Homework
from varsel_teach.classroom.notebooks import RUNS_ON, execute, generate
from varsel_teach.classroom.source_marks import check_marks
from varsel_teach.errors import VarselError
from varsel_teach.exercises.answer import is_blank
from varsel_teach.exercises.saved import cell_records
from varsel_teach.exercises.sources import with_solution

_CLOSING = (
    "## Avant de rendre\n\nRedémarrez le noyau et exécutez toutes les cellules : la dernière dit "
    "quelles réponses sont enregistrées.\n\n*Version du sujet : {version}*"
)
# Run before each rehearsal: a fresh namespace, and an assignment that types the number itself.
_REHEARSAL = """%reset -f
from varsel_teach.classroom.handout import rehearse
rehearse({student!r})
del rehearse"""


def rehearse(student: str | None) -> None:
    """In the kernel of a rehearsal only."""
    import varsel_teach
    from varsel_teach.exercises.assignment import Assignment

    class Rehearsed(Assignment):
        def _record(self, question: str, value: Any, *options: Any) -> None:
            parts = value.values() if isinstance(value, dict) else value
            # One blank makes a list read as not tried, whatever the rest gives away.
            if value is not ... and is_blank(value) and any(p is not ... for p in parts or ()):
                value = 0
            super()._record(question, value, *options)

        def mistake(self, question: str, value: Any, message: str) -> None:
            if student is None:
                raise VarselError('.mistake() va dans une cellule marquée tags=["solution"].')

    varsel_teach.pause_journal()
    typed = student
    vars(varsel_teach)["assignment"] = lambda name, student: Rehearsed(name, typed or student)


def handout(homework: Homework) -> Any:
    notebook = deepcopy(homework.blank)
    questions = json.dumps(list(homework.sample.points), ensure_ascii=False)
    summary = f"import varsel_teach as vt\n\nvt.recorded_answers({questions})"
    notebook.cells += [
        new_markdown_cell(_CLOSING.format(version=homework.version), id="closing"),
        new_code_cell(summary, id="summary"),
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), RUNS_ON})
    notebook.metadata["varsel"].update(assignment=homework.sample.name, source=homework.version)
    return notebook


def _check_personal(homework: Homework) -> None:
    keys = [homework.key(number) for number in (*TRIAL_NUMBERS, TRIAL_NUMBERS[0])]
    answers = [[answer.read(answer.expected) for answer in key.answers.values()] for key in keys]
    if answers[0] != answers[2]:
        raise VarselError(
            "Les réponses changent d'une exécution à l'autre : tirez tout au hasard "
            "avec la graine .seed du devoir."
        )
    if answers[0] == answers[1]:
        raise VarselError(
            "Tous les étudiants auraient les mêmes réponses : tirez les données avec la "
            "graine .seed du devoir."
        )


def _rehearsals(homework: Homework) -> list[dict[int, Any]]:
    """The cells of the blank run, then of the solved one, by their position in the source."""
    solved = generate(homework.source, with_solution, keep_solutions=False)
    runs, cells = [], []
    for notebook, student in ((deepcopy(homework.blank), None), (solved, TRIAL_NUMBERS[0])):
        runs.append({int(cell.id.removeprefix("cell-")): cell for cell in notebook.cells})
        cells += [new_code_cell(_REHEARSAL.format(student=student)), *notebook.cells]
    both = new_notebook(metadata=solved.metadata)
    both.cells = cells
    execute(both, Path.cwd(), allow_errors=True)
    return runs


def _answers(homework: Homework, run: dict[int, Any], kind: str) -> dict[str, dict[str, Any]]:
    """The record of each question, provided that no cell failed."""
    for position, cell in run.items():
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                raise VarselError(
                    f"{homework.place(position)} : le sujet {kind} s'arrête sur une erreur "
                    f"({output.ename} : {output.evalue}). Le code distribué doit s'exécuter sans "
                    "aucun nom défini par une solution."
                )
    records = [record for cell in run.values() for record in cell_records(cell)]
    answers = {record["question"]: record for record in records if "question" in record}
    if skipped := sorted(answers.keys() - homework.sample.cells):
        raise VarselError(
            f"La question {skipped[0]} est dans une cellule « illustration », que la correction "
            "saute."
        )
    for question, position in homework.sample.cells.items():
        if question not in answers:
            raise VarselError(
                f"{homework.place(position)} : le sujet {kind} n'enregistre pas la question "
                f"{question}. Placez la ligne qui l'enregistre hors de toute solution."
            )
    return answers


def _check_blank(homework: Homework, run: dict[int, Any]) -> None:
    for question, record in _answers(homework, run, "vierge").items():
        place = homework.place(homework.sample.cells[question])
        if record["student"]:
            raise VarselError(
                f"{homework.path.name} : le numéro d'étudiant « {record['student']} » est resté "
                'dans le sujet. Écrivez student="...".'
            )
        if record["tried"]:
            raise VarselError(
                f"{place} : la réponse à la question {question} serait distribuée aux étudiants. "
                "Calculez-la dans un bloc <solution>, et enregistrez le nom qu'il définit."
            )


def _check_solved(homework: Homework, run: dict[int, Any]) -> None:
    for question, record in _answers(homework, run, "résolu").items():
        answer, given = homework.sample.answers[question], record["answer"]
        if given is None or answer.judge(answer.reread(given)).status != "right":
            raise VarselError(
                f"{homework.place(homework.sample.cells[question])} : recopiée dans le sujet, "
                f"votre solution de la question {question} serait comptée fausse. Une cellule "
                "« illustration » ou « solution » modifie-t-elle les données ?"
            )


def checked_handout(homework: Homework) -> Any:
    for position, cell in enumerate(homework.source.cells):
        try:
            check_marks(cell)
        except VarselError as error:
            raise VarselError(f"{homework.place(position)}. {error}") from None
    _check_personal(homework)
    blank, solved = _rehearsals(homework)
    _check_blank(homework, blank)
    _check_solved(homework, solved)
    return handout(homework)
