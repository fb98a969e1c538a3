import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive, press
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.methods.prim import Prim
from varsel_teach.widgets.prim_steps import PrimSteps


@pytest.fixture
def ramp():
    X = pd.DataFrame({"<b>dose": np.arange(100.0), "flat": 1.0})
    X.attrs["label"] = "Données simulées."
    return X, X["<b>dose"] >= 49


def test_each_move_is_told_and_drawn(ramp):
    widget = PrimSteps(Prim(alpha=0.4), *ramp)
    assert spaced("toutes les lignes ; la moyenne vaut 0.510") in widget.panel.value
    assert "<polygon" not in widget.panel.value
    press(widget.next)
    assert "on retire 40 lignes du côté des petites valeurs de &lt;b&gt;dose" in widget.panel.value
    assert "de 0.510 à 0.850" in widget.panel.value
    assert "<polygon" in widget.panel.value
    press(widget.end)
    for expected in ("on reprend 14 lignes", "dose &gt; 49.5", "boîte finale", "simulées"):
        assert expected in widget.panel.value
    assert "<b>" not in widget.panel.value


def test_thinner_slices_restart_a_longer_search(ramp):
    widget = PrimSteps(Prim(alpha=0.4), *ramp)
    press(widget.end)
    widget.alpha.value = 0.05
    assert widget.position.value == 0
    assert widget.position.max > 10
    drive(widget)


def test_the_true_bump_is_drawn_when_it_is_known(ramp):
    plain = PrimSteps(Prim(), *ramp).panel.value
    known = PrimSteps(Prim(), *ramp, truth=[(49, 99), (0, 2)]).panel.value
    assert known.count("stroke-dasharray") == plain.count("stroke-dasharray") + 1
    assert "vraie bosse" in known
    assert "vraie bosse" not in plain


def test_a_flat_response_is_explained(ramp):
    assert "Aucune boîte" in PrimSteps(Prim(), ramp[0], np.zeros(100)).panel.value


def test_unusable_arguments_are_refused(ramp):
    X, y = ramp
    with pytest.raises(vt.VarselError, match="deux variables"):
        PrimSteps(Prim(), X.iloc[:, :1], y)
    with pytest.raises(vt.VarselError, match="un Prim"):
        PrimSteps(Prim, X, y)
    with pytest.raises(vt.VarselError, match="deux intervalles"):
        PrimSteps(Prim(), X, y, truth=(0, 1))
