from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import press
from varsel_teach.exercises.bank import Bank, Problem, lesson_numbers, load_bank
from varsel_teach.exercises.exercise import Exercise
from varsel_teach.exercises.numeric import Number
from varsel_teach.exercises.sources import worked_solution

each_lesson = pytest.mark.parametrize("lesson", lesson_numbers(), ids="lesson_{:0>2}".format)


class Hostile:
    def __getattr__(self, name):
        raise RuntimeError(name)


def misjudged(bank):
    """The right answer passes, and each known mistake gets its own message."""
    faults = []
    for name, problem in bank.problems.items():
        exercise, answer = Exercise(name, problem), problem.make_answer()
        faults += [name] * (not exercise.check(answer.expected) or not answer.mistakes)
        for value, message in answer.mistakes:
            verdict = exercise.check(value)
            faults += [(name, message)] * (
                verdict.status != "wrong" or message not in verdict.message
            )
    return faults


def gullible(bank):
    """Nonsense is wrong and never raises; a blank is not tried."""
    nonsense = [
        "n'importe quoi",
        -98765.4321,
        np.nan,
        [[1], [2, 3]],
        Hostile(),
        pd.DataFrame({"a": ["b"]}),
        lambda *arguments: 1 / 0,
    ]
    return [
        (name, value)
        for name, problem in bank.problems.items()
        for value, status in [(..., "untried"), *((value, "wrong") for value in nonsense)]
        if Exercise(name, problem).check(value).status != status
    ]


def unaided(bank):
    return [
        name
        for name, problem in bank.problems.items()
        if len(problem.hints) < 2 or worked_solution(name).endswith("```")
    ]


def guessable(bank):
    questions = bank.questions
    positions = Counter(question.choices.index(question.right) for question in questions)
    wins = {
        pick: sum(pick(q.choices, key=len) == q.right for q in questions) for pick in (max, min)
    }
    faults = [
        strategy for strategy, count in (wins | positions).items() if count >= len(questions) / 2
    ]
    return faults + ["short"] * (len(questions) < 5 or min(len(q.wrong) for q in questions) < 2)


@each_lesson
@pytest.mark.parametrize("check", [misjudged, gullible, unaided, guessable])
def test_bank(lesson, check):
    assert check(load_bank(lesson)) == []


def with_problem(answer, hints=("a", "b")):
    return Bank({"6.2": Problem(lambda: answer, hints)})


def with_questions(**changes):
    return Bank(questions=[replace(question, **changes) for question in load_bank(6).questions])


@pytest.mark.parametrize(
    ("check", "bank"),
    [
        (misjudged, with_problem(Number(1.5))),
        (misjudged, with_problem(Number(1.5, [(1.5, "C'est la bonne réponse.")]))),
        (misjudged, with_problem(Number(1.5, [(2.5, "Premier."), (2.5, "Jamais lu.")]))),
        (gullible, with_problem(Number(1.5, tolerance=10))),
        (unaided, with_problem(Number(1.5), hints=["a"])),
        (guessable, with_questions(position=0)),
        (guessable, with_questions(right="très " * 99)),
        (guessable, with_questions(right="x")),
        (guessable, Bank(questions=load_bank(6).questions[:4])),
    ],
)
def test_a_planted_fault_is_caught(check, bank):
    assert check(bank)


@each_lesson
def test_quiz_explains_every_choice_and_scores_the_first(lesson):
    quiz = vt.quiz(lesson)
    for index, question in enumerate(quiz.questions):
        order = [question.right, *question.wrong] if index else [*question.wrong, question.right]
        for choice in order:
            quiz.radios[index].value = choice
            press(quiz.buttons[index])
            assert ("✓" in quiz.comments[index].value) == (choice == question.right)
    assert quiz.score == len(quiz.questions) - 1
