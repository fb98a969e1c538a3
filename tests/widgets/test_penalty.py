from math import log

import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.penalty import COEFFICIENTS, TRUE_SIZE, nested_fits
from varsel_teach.widgets.penalty import FREE, Penalty, verdict


def test_every_control_changes_the_view():
    drive(Penalty())


@pytest.mark.parametrize(("n", "draw"), [(20, 0), (200, 7)])
def test_terms_are_those_of_separate_fits(n, draw):
    data = vt.simulate(1000, 15, coef=COEFFICIENTS, seed=draw).head(n)
    fits = [vt.lm("y ~ .", data.iloc[:, : size + 1]) for size in range(1, 16)]
    fits.insert(0, vt.lm("y ~ 1", data))
    misfit, penalty, total = nested_fits()[n].terms(draw, log(n))
    assert misfit == pytest.approx([2 * (fits[-1].llf - fit.llf) for fit in fits])
    assert penalty == pytest.approx(log(n) * np.arange(1, 17))
    assert total == pytest.approx([fit.bic + 2 * fits[-1].llf for fit in fits])
    assert nested_fits()[n].chosen(2)[draw] == np.argmin([fit.aic for fit in fits])


@pytest.mark.parametrize("n", [20, 100, 1000])
def test_each_tread_of_the_staircase_is_the_selected_size(n):
    fits = nested_fits()[n]
    for draw in range(20):
        penalties, sizes = fits.staircase(draw, 12)
        assert (penalties[0], sizes[0], penalties[-1]) == (0, 15, 12)
        for start, end, size in zip(penalties[::2], penalties[1::2], sizes[::2], strict=True):
            assert fits.chosen(start + 1e-7)[draw] == fits.chosen(end - 1e-7)[draw] == size


def test_bic_converges_to_the_truth_and_aic_does_not():
    large, medium, small = (nested_fits()[n] for n in (1000, 100, 20))
    assert large.shares(log(1000))[1] > 0.97
    assert 0.2 < large.shares(2)[2] < 0.35
    assert medium.shares(log(100))[0] > 2 * medium.shares(2)[0]
    assert small.shares(2)[2] > 0.6
    assert list(large.shares(0)) == [0, 0, 1]


def test_k_follows_the_criterion_until_it_is_moved():
    widget = Penalty()
    widget.rule.value, widget.n.value = "BIC", 1000
    assert (widget.rule.value, widget.k.value, widget.price) == ("BIC", 6.9, log(1000))
    widget.k.value = 0
    widget.n.value = 50
    assert (widget.rule.value, widget.price) == (FREE, 0)
    for text in ("12 variables inutiles", "Votre k", "Hannan-Quinn", "Données simulées"):
        assert text in widget.panel.value


def test_static_frames_use_their_own_penalty_and_leave_the_controls_alone():
    widget = Penalty()
    widget.k.value = 7.5
    frames = dict(widget.frames())
    assert "Avec k = 0.00" in frames["k = 0, n = 100"]
    assert "Avec k = 4.61" in frames["BIC, n = 100"]
    assert (widget.rule.value, widget.k.value, widget.n.value) == (FREE, 7.5, 100)


def test_verdict_compares_with_the_truth():
    assert "il manque 1 variable utile." in verdict(TRUE_SIZE - 1, 9).content
    assert "vrai modèle" in verdict(TRUE_SIZE, 4).content


def test_negative_penalty_is_refused():
    with pytest.raises(vt.VarselError, match="k doit"):
        nested_fits()[20].chosen(-1)
