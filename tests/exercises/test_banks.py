from collections import Counter

import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from varsel_teach.exercises.bank import lesson_numbers, load_bank
from varsel_teach.exercises.sources import worked_solution

pytestmark = pytest.mark.parametrize("lesson", lesson_numbers(), ids="lesson_{:0>2}".format)


class Hostile:
    def __getattr__(self, name):
        raise RuntimeError(name)


def test_right_answer_passes_and_each_known_mistake_gets_its_own_message(lesson):
    for name, problem in load_bank(lesson).problems.items():
        exercise, answer = vt.exercise(name), problem.make_answer()
        assert exercise.check(answer.expected).status == "right", name
        assert answer.mistakes, name
        for value, message in answer.mistakes:
            verdict = exercise.check(value)
            assert verdict.status == "wrong", (name, message)
            assert message in verdict.message, name


def test_nonsense_is_wrong_and_never_raises(lesson):
    nonsense = [
        "n'importe quoi",
        -98765.4321,
        np.nan,
        [[1], [2, 3]],
        Hostile(),
        pd.DataFrame({"a": ["b"]}),
    ]
    for name in load_bank(lesson).problems:
        assert vt.exercise(name).check(...).status == "untried"
        for value in [*nonsense, lambda *arguments: 1 / 0]:
            assert vt.exercise(name).check(value).status == "wrong", (name, value)


def test_every_exercise_has_hints_and_a_commented_solution(lesson):
    for name, problem in load_bank(lesson).problems.items():
        assert len(problem.hints) >= 2, name
        assert not worked_solution(name).endswith("```"), name


def test_quiz_cannot_be_passed_by_length_or_position(lesson):
    questions = load_bank(lesson).questions
    assert len(questions) >= 5
    assert all(len(question.wrong) >= 2 for question in questions)
    for pick in (max, min):
        assert sum(pick(q.choices, key=len) == q.right for q in questions) < len(questions) / 2
    positions = Counter(question.choices.index(question.right) for question in questions)
    assert max(positions.values()) < len(questions) / 2


def test_quiz_explains_every_choice_and_scores_the_first(lesson):
    quiz = vt.quiz(lesson)
    for index, question in enumerate(quiz.questions):
        order = [question.right, *question.wrong] if index else [*question.wrong, question.right]
        for choice in order:
            quiz.radios[index].value = choice
            assert ("✓" in quiz.comments[index].value) == (choice == question.right)
    assert quiz.score == len(quiz.questions) - 1
