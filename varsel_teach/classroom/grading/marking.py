"""One copy against the teacher's key. Only the recorded values count, never a recorded verdict."""

import json
from dataclasses import replace
from math import isclose
from typing import Any

from varsel_teach.classroom.grading.marks import GradedCopy, Mark
from varsel_teach.classroom.grading.traces import Trace
from varsel_teach.classroom.homework import Homework
from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.answer import Answer, Judgement
from varsel_teach.exercises.assignment import student_id
from varsel_teach.exercises.saved import Record, SavedNotebook, digest
from varsel_teach.exercises.verbal import Text

RECOVERY = "relancez avec --run."


def _judge(answer: Answer, given: Any) -> Judgement | None:
    try:
        value = answer.reread(given)
        # A rounding that also fits a known mistake gets the benefit of the doubt.
        right = answer.matches(value, answer.read(answer.expected))
        return Judgement("right") if right else answer.judge(value)
    except Exception:  # the copy is a file that anyone may have edited
        return None


def _unrecorded(answer: Answer, trace: Trace) -> Judgement | str:
    """A zero that the student has earned, or else a doubt."""
    if trace.error and isinstance(answer, Text):
        return f"La réponse rédigée n'a pas été enregistrée ({trace.error}) : lisez-la ici."
    if trace.fails_by_itself:
        return Judgement("wrong", f"Votre code s'arrête sur une erreur ({trace.error}).")
    if trace.error:
        return f"Le code s'arrête sur une erreur ({trace.error}), dont la cause peut être ailleurs."
    if trace.filled:
        return f"La cellule est remplie, mais aucune réponse n'est enregistrée : {RECOVERY}"
    if not trace.cells:
        return "La cellule de la réponse est introuvable."
    if trace.beside:
        return "La cellule est vierge, mais l'étudiant a écrit ailleurs."
    return Judgement("untried", "Aucune réponse enregistrée.")


def _recorded(answer: Answer, given: Any, trace: Trace) -> Judgement | str:
    is_open = isinstance(answer, Text)
    refusal = "Réponse refusée à la saisie : le message sous sa cellule dit pourquoi."
    judgement = Judgement("wrong", refusal) if given is None else _judge(answer, given)
    if judgement is None:
        return "La réponse enregistrée n'a pas la forme, ou les noms, que demande votre source."
    if is_open and given is None:
        return "La réponse rédigée n'a pas été enregistrée (trop longue, ou sans guillemets)."
    if (is_open or judgement.status != "right") and trace.has_unrecorded_code:
        return f"Le code a changé depuis la réponse enregistrée : {RECOVERY}"
    if is_open or judgement.status == "right":
        return Judgement("untried") if is_open else judgement
    if trace.follows_a_change:
        return (
            f"La réponse est fausse, mais une cellule dont elle dépend a changé depuis : {RECOVERY}"
        )
    if trace.follows_an_error:
        return "La réponse est fausse, mais une cellule dont elle dépend s'arrête sur une erreur."
    if trace.is_other_version and trace.has_other_given_code:
        return "La réponse est fausse, mais le code distribué pour cette question a changé."
    return judgement


def _mark(answer: Answer, points: float, trace: Trace) -> Mark:
    given = trace.record.get("answer") if trace.record else None
    verdict = _recorded(answer, given, trace) if trace.record else _unrecorded(answer, trace)
    mark = Mark(points, given=given, is_open=isinstance(answer, Text), code=trace.code)
    is_to_read = mark.is_open and given is not None and not isinstance(verdict, str)
    mark.evidence = digest(json.dumps(given), "" if is_to_read else trace.code)
    if isinstance(verdict, str):
        return replace(mark, doubt=verdict)
    earned = None if is_to_read else points * (verdict.status == "right")
    crashed = trace.record is None and verdict.status == "wrong"
    return replace(mark, earned=earned, judgement=verdict, crashed=crashed)


def _student(answers: list[Record]) -> str:
    numbers = {student_id(record.get("student")) or "aucun" for record in answers}
    if numbers == {"aucun"}:
        raise VarselError("Le numéro d'étudiant n'a pas été saisi.")
    if len(numbers) > 1:
        raise VarselError(
            f"Les réponses portent plusieurs numéros d'étudiant ({quoted(sorted(numbers))}) : "
            f"{RECOVERY}"
        )
    return numbers.pop()


def require_assignment(notebook: SavedNotebook, name: str) -> None:
    others = {str(r["assignment"])[:60] for r in notebook.records if "assignment" in r}
    if others and name not in others:
        raise VarselError(f"Cette copie répond à un autre devoir : {quoted(sorted(others))}.")


def mark_copy(copy: GradedCopy, notebook: SavedNotebook, homework: Homework) -> None:
    """Fill in the copy's marks, or raise the reason why it has none."""
    name = homework.sample.name
    require_assignment(notebook, name)
    tried = (r for r in notebook.records if r.get("assignment") == name and r.get("tried"))
    if not (answers := {str(record.get("question")): record for record in tried}):
        raise VarselError(
            f"Aucune réponse enregistrée. Si les sorties ont été effacées, {RECOVERY}"
        )
    copy.student = _student(list(answers.values()))
    key = homework.key(copy.student)
    digests = [record.get("digest") for record in answers.values()]
    if not all(
        isinstance(d, int | float) and isclose(d, key.digest, abs_tol=1e-6) for d in digests
    ):
        raise VarselError(
            "Les données de la copie ne sont pas celles de ce numéro : le sujet a-t-il changé ?"
        )
    if unknown := sorted(set(answers) - set(key.answers)):
        copy.doubts.append(
            f"Réponses à des questions qui n'existent pas : {quoted(q[:30] for q in unknown)}."
        )
    copy.marks = {
        question: _mark(
            answer, key.points[question], Trace(notebook, homework, question, bool(copy.version))
        )
        for question, answer in key.answers.items()
    }
