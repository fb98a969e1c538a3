import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.display.palette import BLUE
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.selection import lolo
from varsel_teach.widgets.presence_map import PresenceMap


@pytest.fixture(scope="module")
def result():
    data = vt.load_data("anopheles")
    formula = "anopheles ~ season + rainfall + watercourse + moon"
    return vt.lolo_dcv(formula, data, "village", expert="anopheles ~ season", threshold=0.75)


def test_opens_at_the_results_threshold_and_controls_refit_nothing(result, monkeypatch):
    explorer = PresenceMap(result.with_threshold(0.75))
    assert spaced("seuil de 75 %") in explorer.panel.value
    monkeypatch.delattr(lolo, "refit_and_predict")
    drive(explorer)


@pytest.mark.parametrize(("rule", "threshold"), [("min", 0.1), ("min", 1.0), ("1se", 0.5)])
def test_cells_and_scores_follow_the_threshold(result, rule, threshold):
    explorer, expected = PresenceMap(result), result.with_threshold(threshold)
    explorer.rule.value, explorer.threshold.value = rule, threshold
    view, frequent = explorer.panel.value, expected.frequent(rule)
    assert f": {len(frequent)} terme" in view
    assert view.count(f'fill="{BLUE}"') == expected.presence(rule).loc[frequent].sum(axis=None)
    for method in (f"frequent_{rule}", f"honest_{rule}", "expert"):
        assert f">{expected.table.loc[method, 'deviance']:.1f}<" in view


def test_noise_gives_an_empty_map():
    data = vt.simulate(100, 2, coef=[], seed=1)
    explorer = PresenceMap(vt.lolo_dcv("y ~ .", data, np.arange(100) % 4, "gaussian"))
    assert "Aucun tour ne retient de terme." in explorer.panel.value
    assert "experts" not in explorer.panel.value


def test_another_kind_of_result_is_refused():
    with pytest.raises(vt.VarselError, match="lolo_dcv"):
        PresenceMap(vt.load_data("cement"))
