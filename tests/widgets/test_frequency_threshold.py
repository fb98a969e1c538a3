import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.display.palette import BLUE
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.widgets.frequency_threshold import FrequencyThreshold


def frequencies(method, p=10):
    return vt.selection_frequency("y ~ .", vt.simulate(60, p), method, n_resamples=20)


@pytest.mark.parametrize("method", ["step", "lasso", "stability"])
def test_explore_opens_it_and_only_stability_has_a_bound(method):
    widget = vt.explore(frequencies(method))
    assert isinstance(widget, FrequencyThreshold)
    drive(widget)
    assert ("au plus" in widget.panel.value) == (method == "stability")
    assert "simulées" in widget.panel.value


def test_a_frequency_equal_to_the_threshold_is_kept():
    result = frequencies("step", p=3)
    draws = np.arange(20)
    result.selections = pd.DataFrame({"x1": draws < 14, "x2": draws < 12, "x3": draws < 1})
    widget = FrequencyThreshold(result)
    for threshold, bars, sentence in [
        (0.6, 2, "2 termes retenus : « x1 » et « x2 »"),
        (0.7, 1, "1 terme retenu : « x1 »"),
        (0.75, 0, "aucun terme retenu"),
    ]:
        widget.threshold.value = threshold
        assert spaced(sentence) in widget.panel.value
        assert widget.panel.value.count(f'fill="{BLUE}"') == bars


def test_bound_follows_the_threshold_and_stops_at_one_half():
    result = vt.selection_frequency("y ~ .", vt.simulate(80, 40), "stability", q=4, n_resamples=20)
    widget = FrequencyThreshold(result)
    widget.threshold.value = 0.9
    assert f"au plus {4**2 / (0.8 * 40):.2f}" in widget.panel.value
    assert "Les 12 termes les plus fréquents sur 40" in widget.panel.value
    widget.threshold.value = 0.5
    assert "Aucune borne" in widget.panel.value


def test_names_are_escaped():
    data = vt.simulate(60, 3).rename(columns={"x1": "<b>dose</b>"})
    view = vt.explore(vt.selection_frequency("y ~ .", data, n_resamples=5)).panel.value
    assert "&lt;b&gt;dose" in view
    assert "<b>" not in view


def test_other_results_and_empty_formulas_are_refused():
    data = vt.simulate()
    with pytest.raises(vt.VarselError, match="selection_frequency"):
        FrequencyThreshold(vt.step("y ~ .", data))
    with pytest.raises(vt.VarselError, match="aucun terme"):
        vt.explore(vt.selection_frequency("y ~ 1", data, n_resamples=2))
