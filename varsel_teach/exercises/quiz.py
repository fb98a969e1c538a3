"""`quiz`: a lesson's questions, with a reason for every choice."""

from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from varsel_teach.display.document import Document, Paragraph, notes, styled, title
from varsel_teach.display.typography import with_french_spacing
from varsel_teach.errors import counted
from varsel_teach.exercises import journal
from varsel_teach.exercises.bank import Question, load_bank
from varsel_teach.exercises.quiz_score import QuizScore, question_key, quiz_score
from varsel_teach.exercises.record import bundle
from varsel_teach.exercises.saved import make_record
from varsel_teach.widgets.base import button, toolbar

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
    """Le quiz d'une leçon. Le score retient le premier choix validé à chaque question."""

    def __init__(self, lesson: str) -> None:
        self.questions = load_bank(lesson).questions
        self.lesson = str(int(lesson))
        self._journal = journal.current_journal()
        self._records = self._journal.catch_up()[0] if self._journal else []
        self._is_saved = True
        self._score_output: Any = None
        self.radios: list[Any] = []
        self.buttons: list[Any] = []
        self.comments: list[Any] = []
        children = [widgets.HTML(_WRAPPING)]
        for index, question in enumerate(self.questions):
            options = [(with_french_spacing(choice), choice) for choice in question.choices]
            radio = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
            radio.observe(lambda _, index=index: self._comment(index), "value")
            self.radios.append(radio)
            self.buttons.append(button("Valider", partial(self._confirm, index)))
            self.comments.append(widgets.HTML())
            prompt = widgets.HTML(styled(title(f"{index + 1}. {question.prompt}").html()))
            children += [prompt, radio, toolbar(self.buttons[-1]), self.comments[-1]]
        self.box = widgets.VBox(children).add_class("vt-quiz")
        self._restore()

    @property
    def _state(self) -> QuizScore:
        return quiz_score(journal.since_reset(self._records, self.lesson), self.questions)

    @property
    def score(self) -> int:
        """Le nombre de questions réussies du premier coup."""
        return self._state.score

    def _first_choice(self, index: int) -> dict[str, Any] | None:
        return self._state.choices.get(question_key(self.questions[index]))

    def _restore(self) -> None:
        for index, question in enumerate(self.questions):
            if (first := self._first_choice(index)) and first.get("text") in question.choices:
                self.radios[index].value = first["text"]
            self._comment(index)

    def _comment(self, index: int) -> None:
        """Arrow keys pass over choices: none is judged until one has been confirmed."""
        choice, first = self.radios[index].value, self._first_choice(index)
        self.buttons[index].description = "Réponse validée" if first else "Valider"
        self.buttons[index].icon = "check" if first else ""
        html = _feedback(self.questions[index], choice) if first and choice else ""
        if first and choice != first.get("text"):
            html += Paragraph(f"Votre choix validé reste : {first.get('text')}", "note").html()
        self.comments[index].value = html and styled(html)

    def _confirm(self, index: int) -> None:
        if self._journal:  # the quiz may be open in another tab too
            self._records += self._journal.read()
        question, choice = self.questions[index], self.radios[index].value
        if choice is None and not self._first_choice(index):
            self.comments[index].value = styled(
                Paragraph("Cochez d'abord un choix.", "note").html()
            )
            return
        if not self._first_choice(index):
            given = {question_key(question): {"text": choice, "right": choice == question.right}}
            record = make_record(quiz=self.lesson, choices=self._state.choices | given)
            self._records.append(record)
            state = self._state
            record.update(answered=state.answered, score=state.score, total=state.total)
            self._is_saved = journal.log(record)
        self._comment(index)
        if self._score_output:
            self._score_output.update(self._score_bundle(), raw=True)

    def _score_bundle(self) -> dict[str, Any]:
        state = self._state
        lines = [
            f"Réponses données : {state.answered} sur {state.total}. "
            f"Justes du premier coup : {state.score}."
        ]
        if state.is_earlier:
            right = sum(bool(choice.get("right")) for choice in state.choices.values())
            lines.append(
                "Ce score vient d'une ancienne version, qui ne gardait pas vos choix. Cette fois : "
                f"{counted(right, 'réponse juste')} sur {len(state.choices)}."
            )
        lines += [journal.UNSAVED] * (not self._is_saved)
        records = [r for r in journal.since_reset(self._records, self.lesson) if "quiz" in r]
        return bundle(Document(*notes(lines)), records[-1] if records else None)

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
