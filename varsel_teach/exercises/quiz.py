"""`quiz`: a lesson's questions, with a reason for every choice."""

from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from varsel_teach.display.document import Document, Paragraph, styled, title
from varsel_teach.display.typography import with_french_spacing
from varsel_teach.exercises.bank import Question, load_bank
from varsel_teach.exercises.record import bundle
from varsel_teach.exercises.saved import make_record

# ipywidgets gives each radio label one fixed-height line, which long choices overflow.
_WRAPPING = (
    "<style>.vt-quiz .widget-radio-box label{height:auto;line-height:1.4;margin:.2em 0;"
    "white-space:normal;font-size:var(--jp-content-font-size1)}"
    ".vt-quiz .widget-radio-box input{height:auto;margin-top:.25em}</style>"
)


def _feedback(question: Question, choice: str) -> str:
    opening, role = ("✓ Oui.", "right") if choice == question.right else ("✗ Non.", "wrong")
    return Paragraph(f"{opening} {question.feedback(choice)}", f"box {role}").html()


def static_question(number: int, question: Question) -> str:
    """Each choice unfolds its own feedback, with no kernel."""
    choices = "".join(
        f"<details><summary>{escape(with_french_spacing(choice))}</summary>"
        f"{_feedback(question, choice)}</details>"
        for choice in question.choices
    )
    return f'<div class="vt-question">{title(f"{number}. {question.prompt}").html()}{choices}</div>'


class Quiz:
    """Le quiz d'une leçon. Le score retient le premier choix fait à chaque question."""

    def __init__(self, lesson: str) -> None:
        self.questions = load_bank(lesson).questions
        self.lesson = str(int(lesson))
        self.first_choices: dict[int, str] = {}
        self.radios: list[Any] = []
        self.comments: list[Any] = []
        self._score_output: Any = None
        children = [widgets.HTML(_WRAPPING)]
        for index, question in enumerate(self.questions):
            options = [(with_french_spacing(choice), choice) for choice in question.choices]
            radio = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
            radio.observe(lambda change, index=index: self._answer(index, change["new"]), "value")
            self.radios.append(radio)
            self.comments.append(widgets.HTML())
            prompt = widgets.HTML(styled(title(f"{index + 1}. {question.prompt}").html()))
            children += [prompt, radio, self.comments[-1]]
        self.box = widgets.VBox(children).add_class("vt-quiz")

    @property
    def score(self) -> int:
        """Le nombre de questions réussies du premier coup."""
        return sum(self.questions[i].right == choice for i, choice in self.first_choices.items())

    def _score_bundle(self) -> dict[str, Any]:
        total, answered = len(self.questions), len(self.first_choices)
        text = f"Réponses données : {answered} sur {total}. Justes du premier coup : {self.score}."
        record = make_record(quiz=self.lesson, answered=answered, score=self.score, total=total)
        return bundle(Document(Paragraph(text, "note")), record)

    def _answer(self, index: int, choice: str) -> None:
        self.first_choices.setdefault(index, choice)
        self.comments[index].value = styled(_feedback(self.questions[index], choice))
        if self._score_output:
            self._score_output.update(self._score_bundle(), raw=True)

    def __repr__(self) -> str:
        lines = []
        for number, question in enumerate(self.questions, 1):
            lines += [f"{number}. {question.prompt}", *(f"   - {c}" for c in question.choices)]
        return "\n".join(lines)

    def _ipython_display_(self) -> None:
        static = "".join(static_question(*pair) for pair in enumerate(self.questions, 1))
        views = {"text/plain": repr(self), "text/html": styled(static)}
        display(self.box._repr_mimebundle_() | views, raw=True)
        self._score_output = display(self._score_bundle(), raw=True, display_id=True)


def quiz(lesson: str) -> Quiz:
    """Le quiz d'une leçon : `quiz("6")`."""
    return Quiz(lesson)
