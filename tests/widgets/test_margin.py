import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.margin import AXIS, CLOUDS, COSTS, KERNELS, separate
from varsel_teach.widgets.margin import Margin, plane


def test_a_higher_cost_narrows_the_margin_and_needs_fewer_support_vectors():
    soft, middle, hard = (separate("deux groupes", "linéaire", cost) for cost in (0.01, 0.1, 100))
    assert soft.width > middle.width > hard.width
    assert len(soft.support) > len(middle.support) > len(hard.support)


def test_the_support_vectors_are_the_points_on_or_inside_the_drawn_margin():
    fit = separate("deux groupes", "linéaire", 1)
    scores = fit.labels * RegularGridInterpolator((AXIS, AXIS), fit.surface.T)(fit.points)
    assert scores[fit.support].max() == pytest.approx(1, abs=0.01)
    assert np.delete(scores, fit.support).min() > 0.99


def test_the_ring_defeats_a_line_and_a_narrow_kernel_overfits():
    line, quadratic, _, narrow = (separate("anneau", kernel, 1) for kernel in KERNELS)
    assert line.test_error > 0.3 > 0.12 > quadratic.test_error
    assert narrow.training_error <= quadratic.training_error
    assert narrow.test_error > quadratic.test_error
    assert quadratic.width is None


@pytest.mark.parametrize("shape", CLOUDS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_every_point_and_support_vector_is_drawn_at_both_ends_of_the_slider(shape, kernel):
    for cost in (COSTS[0], COSTS[-1]):
        fit = separate(shape, kernel, cost)
        assert np.abs(fit.points).max() < AXIS[-1]
        assert plane(fit).count("<circle") == len(fit.points) + len(fit.support)


def test_the_widget_gives_a_width_for_the_linear_kernel_only():
    widget = Margin()
    assert ["Largeur" in view for _, view in widget.frames()] == [True, True, False, False]
    drive(widget)


@pytest.mark.parametrize(
    ("settings", "culprit"),
    [
        (("spirale", "linéaire", 1), "spirale"),
        (("anneau", "cubique", 1), "cubique"),
        (("anneau", "linéaire", 0), "C doit"),
    ],
)
def test_impossible_settings_are_refused(settings, culprit):
    with pytest.raises(vt.VarselError, match=culprit):
        separate(*settings)
