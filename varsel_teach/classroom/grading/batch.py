"""Marking a whole class. One bad copy gets its reason and no mark; the others go on."""

from collections import Counter, defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from threading import Event

from varsel_teach.classroom.grading.marking import RECOVERY, mark_copy, require_assignment
from varsel_teach.classroom.grading.marks import GradedCopy, Mark, shown
from varsel_teach.classroom.grading.provenance import mismatch, other_version
from varsel_teach.classroom.grading.rerun import Limits, rerun
from varsel_teach.classroom.grading.submissions import Submission
from varsel_teach.classroom.homework import Homework, shipped
from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.saved import SavedNotebook, digest, read_notebook
from varsel_teach.progress_bar import with_progress

Runs = dict[str, SavedNotebook]  # re-executed copies, by the digest of their files


def guess_homework(submissions: list[Submission]) -> Homework:
    """The shipped assignment that most copies answer."""
    names: Counter[str] = Counter()
    for submission in submissions:
        with suppress(VarselError):
            notebook = read_notebook(submission.notebook())
            claims = [notebook.stamps, *notebook.records]
            names.update({str(claim["assignment"]) for claim in claims if "assignment" in claim})
    if not names or (name := names.most_common(1)[0][0]) not in shipped():
        raise VarselError(
            "Ces copies ne désignent pas un devoir fourni : donnez le sujet avec --assignment."
        )
    return Homework(shipped()[name])


def rerun_all(submissions: list[Submission], limits: Limits) -> list[SavedNotebook | str]:
    """Each copy with fresh outputs, or why it could not run."""
    stop = Event()

    def attempt(submission: Submission) -> SavedNotebook | str:
        try:
            read_notebook(content := submission.notebook())
            return read_notebook(rerun(content, limits, stop))
        except VarselError as error:
            return str(error)

    with ThreadPoolExecutor(limits.jobs) as pool:
        try:
            runs = pool.map(attempt, submissions)
            return list(with_progress(runs, "Exécutions", len(submissions)))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _marked(copy: GradedCopy, notebook: SavedNotebook, homework: Homework) -> GradedCopy:
    try:
        mark_copy(copy, notebook, homework)
    except VarselError as error:
        copy.refusal = str(error)
    return copy


def _confirmed(saved: Mark, fresh: Mark, same_student: bool) -> Mark:
    """A recorded answer stands; the run supplies one that is missing, and questions the others."""
    if same_student and (saved.doubt or saved.given is None):
        return replace(fresh, evidence=saved.evidence)
    same_text = not saved.is_open or saved.given == fresh.given
    if same_student and saved.earned == fresh.earned and same_text:
        return saved
    doubt = "Réexécuté, le code ne redonne pas la réponse enregistrée."
    evidence = digest(saved.evidence, shown(fresh.given)) if not same_text else saved.evidence
    return replace(saved, earned=None, doubt=doubt, evidence=evidence)


def _with_run(saved: GradedCopy, fresh: GradedCopy) -> GradedCopy:
    if not saved.marks:
        saved = fresh
    elif fresh.marks:
        same_student = saved.student == fresh.student
        saved.marks = {
            q: _confirmed(m, fresh.marks[q], same_student) for q, m in saved.marks.items()
        }
    else:
        saved.doubts.append("Réexécutée, la copie ne redonne aucune de ses réponses.")
    tried = "la réexécution n'y change rien."
    saved.refusal = saved.refusal.replace(RECOVERY, tried)
    for mark in saved.marks.values():
        mark.doubt = mark.doubt.replace(RECOVERY, tried)
    return saved


def _grade(
    submission: Submission, homework: Homework, accepted: Collection[str], runs: Runs
) -> GradedCopy:
    try:
        notebook = read_notebook(submission.notebook())
        require_assignment(notebook, homework.sample.name)
    except VarselError as error:
        return GradedCopy(submission, refusal=str(error))
    version = other_version(notebook, homework)
    if version and version not in accepted:
        return GradedCopy(submission, version=version, refusal=mismatch(version, homework))
    copy = _marked(GradedCopy(submission, version=version), notebook, homework)
    if run := runs.get(submission.digest):
        copy = _with_run(copy, _marked(GradedCopy(submission, version=version), run, homework))
    if failed := [q for q, mark in copy.marks.items() if mark.crashed]:
        copy.remarks.append(
            f"Questions à zéro, dont le code s'arrête sur une erreur : {quoted(failed)}."
        )
    return copy


def shared_numbers(copies: list[GradedCopy]) -> dict[str, list[GradedCopy]]:
    by_number = defaultdict(list)
    for copy in copies:
        by_number[copy.student].append(copy)
    return {number: group for number, group in by_number.items() if number and len(group) > 1}


def grade_all(
    submissions: list[Submission], homework: Homework, accepted: Collection[str], runs: Runs
) -> list[GradedCopy]:
    copies = [
        _grade(submission, homework, accepted, runs)
        for submission in with_progress(submissions, "Copies", len(submissions))
    ]
    for group in shared_numbers(copies).values():
        for copy in group:
            others = quoted(other.submission.label for other in group if other is not copy)
            copy.doubts.append(f"Le même numéro d'étudiant figure dans {others}.")
    return copies
