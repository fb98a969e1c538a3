import pytest

import varsel_teach as vt


def removes_in_place(names, dropped):
    names.remove(dropped)
    return names


def copies_too_late(names, dropped):
    names.remove(dropped)
    return [*names]


def removes_from_a_copy(names, dropped):
    kept = [*names]
    kept.remove(dropped)
    return kept


@pytest.mark.parametrize("function", [removes_in_place, copies_too_late])
def test_lesson_00_refuses_a_removal_that_alters_its_argument(function):
    verdict = vt.exercise("0.6").check(function)
    assert verdict.status == "wrong"
    assert "modifie la liste" in verdict.message


def test_lesson_00_accepts_a_removal_from_a_copy():
    assert vt.exercise("0.6").check(removes_from_a_copy).status == "right"
