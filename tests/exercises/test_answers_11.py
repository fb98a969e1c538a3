import varsel_teach as vt


def test_inflation_computed_from_a_rounded_mean_is_right():
    assert vt.exercise("11.2").check(0.275 / 0.15)
    assert not vt.exercise("11.2").check(0.28 / 0.15)
