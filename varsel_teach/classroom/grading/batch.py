"""Grading a whole class. One bad copy gets its reason and no mark; the others go on."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from varsel_teach.classroom.grading.marking import GradedCopy, Records, mark_copy
from varsel_teach.classroom.grading.rerun import Limits, rerun
from varsel_teach.classroom.grading.submissions import Submission
from varsel_teach.classroom.homework import Homework, shipped
from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.saved import saved_records
from varsel_teach.progress_bar import with_progress


def guess_homework(submissions: list[Submission]) -> Homework:
    """The shipped assignment that most copies answer."""
    names: Counter[str] = Counter()
    for submission in submissions:
        with suppress(VarselError):
            records = saved_records(submission.notebook())
            names.update(
                {str(record["assignment"]) for record in records if "assignment" in record}
            )
    if not names or (name := names.most_common(1)[0][0]) not in shipped():
        raise VarselError(
            "Ces copies ne désignent pas un devoir fourni : donnez le sujet avec --assignment."
        )
    return Homework(shipped()[name])


def _grade(
    submission: Submission, homework: Homework, records: Records | VarselError
) -> GradedCopy:
    copy = GradedCopy(submission)
    try:
        if isinstance(records, VarselError):
            raise records
        mark_copy(copy, records, homework)
    except VarselError as error:
        copy.remarks.append(str(error))
    return copy


def _records(
    submission: Submission, limits: Limits | None = None, stop: Event | None = None
) -> Records | VarselError:
    try:
        content = submission.notebook()
        records = saved_records(content)
        return saved_records(rerun(content, limits, stop)) if limits and stop else records
    except VarselError as error:
        return error


def _confirm(saved: GradedCopy, fresh: GradedCopy) -> GradedCopy:
    """Recorded answers stand; the run supplies those that are missing and questions the others."""
    if not fresh.marks:
        saved.remarks = list(dict.fromkeys(fresh.remarks + (saved.remarks if saved.marks else [])))
        return saved
    if not saved.marks:
        return fresh
    differing = []
    for question, mark in saved.marks.items():
        again = fresh.marks[question]
        if mark.given is None and saved.student == fresh.student:
            saved.marks[question] = again
        elif mark.earned != again.earned or saved.student != fresh.student:
            differing.append(question)
    if differing:
        saved.remarks.append(
            f"Réexécuté, le code ne redonne pas la réponse enregistrée : {quoted(differing)}."
        )
    return saved


def shared_numbers(copies: list[GradedCopy]) -> dict[str, list[GradedCopy]]:
    by_number = defaultdict(list)
    for copy in copies:
        by_number[copy.student].append(copy)
    return {number: group for number, group in by_number.items() if number and len(group) > 1}


def grade_all(
    submissions: list[Submission], homework: Homework, limits: Limits | None = None
) -> list[GradedCopy]:
    """With `limits`, the copies are also re-executed."""
    homework.sample  # noqa: B018 (a broken source fails once, not once per copy)
    copies = [
        _grade(one, homework, _records(one))
        for one in with_progress(submissions, "Copies", len(submissions))
    ]
    if limits:
        stop = Event()
        with ThreadPoolExecutor(limits.jobs) as pool:
            try:
                runs = pool.map(lambda one: _records(one, limits, stop), submissions)
                for index, records in enumerate(with_progress(runs, "Exécutions", len(copies))):
                    copies[index] = _confirm(
                        copies[index], _grade(submissions[index], homework, records)
                    )
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)
    for group in shared_numbers(copies).values():
        for copy in group:
            copy.remarks.append("Une autre copie porte le même numéro d'étudiant.")
    return copies
