"""The pages of grading: each student's feedback, and the class report."""

import re
from collections import Counter
from html import escape

import numpy as np
import pandas as pd

from varsel_teach.classroom.grading.batch import shared_numbers
from varsel_teach.classroom.grading.marks import OUT_OF, GradedCopy, Mark, french, shown
from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.pages import page
from varsel_teach.display.svg import Chart, ticks
from varsel_teach.display.tables import Table
from varsel_teach.errors import counted, quoted
from varsel_teach.exercises.assignment import Key


def _table(rows: list[tuple[object, ...]], *columns: str) -> str:
    if not rows:
        return "<p>Rien à signaler.</p>"
    return f'<div class="vt">{Table(pd.DataFrame(rows, columns=columns), index=None).html()}</div>'


def _quotation(label: str, mark: Mark) -> str:
    text = escape(shown(mark.given))
    return f'<p><b>{escape(label)}</b></p><blockquote class="answer">{text}</blockquote>'


def _question(question: str, mark: Mark) -> str:
    role = {mark.possible: "right", 0: "wrong"}.get(-1 if mark.earned is None else mark.earned, "")
    given = f'<p class="answer">Votre réponse : {escape(shown(mark.given))}</p>'
    return (
        title(f"Question {question} : {mark.score}").html()
        + given * (mark.given is not None)
        + Paragraph(mark.explanation, f"box {role}").html()
    )


def feedback_page(copy: GradedCopy, assignment: str, reader: str = "") -> str:
    heading = f"{assignment} : {reader or copy.submission.name}"
    student = f" Numéro d'étudiant : {copy.student}." * bool(copy.student)
    body = f"<h1>{escape(heading)}</h1><p><b>{escape(copy.headline)}</b>{escape(student)}</p>"
    lines = copy.preamble if copy.marks or copy.is_final else [copy.refusal]
    body += "".join(f'<p class="answer">{escape(line)}</p>' for line in lines)
    details = "".join(_question(*item) for item in copy.detailed_marks.items())
    return page(heading, f'{body}<div class="vt">{details}</div>')


def page_name(name: str, participant: str = "") -> str:
    name = re.sub(r"[^\w' -]", "_", name.removesuffix(".ipynb"))[:80]
    if not participant:
        return f"{name}_retour"
    # Moodle reads the page's recipient after the first underscore.
    return f"{name.replace('_', ' ')}_{participant}_assignsubmission_file_retour"


def feedback_pages(copies: list[GradedCopy], assignment: str) -> dict[str, str]:
    """Their names mean nothing to Moodle, which would take a group's number for a student's."""
    taken: Counter[str] = Counter()
    pages = {}
    for copy in copies:
        name = page_name(copy.submission.name)
        taken[name.casefold()] += 1
        suffix = str(taken[name.casefold()]) * (taken[name.casefold()] > 1)
        pages[f"{name}{suffix}.html"] = feedback_page(copy, assignment)
    return pages


def _histogram(grades: list[float]) -> str:
    counts, edges = np.histogram(grades, bins=10, range=(0, OUT_OF))
    heights = 0, 1.1 * counts.max()
    marks = {float(edge): f"{edge:g}" for edge in edges}
    chart = Chart(
        (0, OUT_OF),
        heights,
        "Répartition des notes",
        "Note sur 20",
        "Copies",
        (560, 280),
        marks,
        ticks(heights, integer=True),
    )
    for left, count in zip(edges, counts, strict=False):
        chart.box((left + 0.08, left + 1.92), (0, count))
    return f'<div class="vt">{chart.html()}</div>'


def class_report(copies: list[GradedCopy], key: Key, provenance: list[str]) -> str:
    graded = [copy for copy in copies if copy.marks]
    grades = [copy.grade for copy in copies if copy.grade is not None]
    heading = f"{key.name} : bilan de la classe"
    final = counted(sum(copy.is_final for copy in copies), "note définitive")
    body = f"<h1>{escape(heading)}</h1><p>{final} sur {len(copies)}. "
    body += f"{escape(' '.join(provenance))}</p>"
    if grades:
        mean, median = (french(round(float(f(grades)), 2)) for f in (np.mean, np.median))
        pending = sum(copy.grade is not None and not copy.is_final for copy in copies)
        caveat = f", avec {counted(pending, 'note provisoire')}" * bool(pending)
        body += f"<p>Moyenne : {mean} ; médiane : {median}{caveat}.</p>{_histogram(grades)}"
    success: list[tuple[object, ...]] = []
    for question, possible in key.points.items():
        marks = [copy.marks[question] for copy in graded]
        earned = [mark.earned for mark in marks if mark.earned is not None]
        unread = len(marks) - len(earned)
        rate = f"{100 * np.mean(earned) / possible:.0f} %" if earned and possible else ""
        success.append(
            (
                question,
                french(possible),
                f"{unread} à lire" if unread else rate,
                sum(mark.is_blank for mark in marks),
            )
        )
    mistakes = Counter(
        (question, mark.judgement.message)
        for copy in graded
        for question, mark in copy.marks.items()
        if mark.judgement.recognised
    )
    sections = {
        "Copies à regarder": _table(
            [(c.submission.label, c.state, c.notices) for c in copies if c.notices],
            "Copie",
            "État",
            "Cause",
        ),
        "Réussite par question": _table(success, "Question", "Points", "Réussite", "Sans réponse"),
        "Erreurs reconnues les plus fréquentes": _table(
            [(*mistake, count) for mistake, count in mistakes.most_common(12)],
            "Question",
            "Erreur",
            "Copies",
        ),
        "Numéros d'étudiant partagés": _table(
            [
                (number, quoted(c.submission.label for c in group))
                for number, group in shared_numbers(copies).items()
            ],
            "Numéro",
            "Copies",
        ),
    }
    for question in key.points:
        written = [
            (c, c.marks[question])
            for c in graded
            if c.marks[question].is_open and c.marks[question].given
        ]
        if written:
            sections[f"Réponses rédigées à la question {question}"] = "".join(
                _quotation(c.submission.label, mark) for c, mark in written
            )
    return page(
        heading, body + "".join(f"<h2>{escape(name)}</h2>{html}" for name, html in sections.items())
    )
