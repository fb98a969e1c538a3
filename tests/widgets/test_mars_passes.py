import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.mars_profile import profile
from varsel_teach.methods.mars import Mars
from varsel_teach.widgets.mars_passes import MarsPasses


@pytest.fixture
def widget():
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.uniform(0, 10, (100, 2)).round(1), columns=["a", "<b>"])
    X.attrs["label"] = "Données simulées."
    return MarsPasses(Mars(), X, 3 * np.sin(X["a"]) + generator.normal(size=100))


def test_every_control_works(widget):
    drive(widget)


def test_adds_then_prunes_then_keeps_the_best(widget):
    widget.go(1)
    assert "On ajoute h(a - " in widget.panel.value
    widget.position.value = len(widget.model.forward_)
    assert "On retire" in widget.panel.value
    widget.position.value = widget.position.max
    assert f"Modèle retenu · {len(widget.model.summary())} termes" in widget.panel.value
    assert "Données simulées" in widget.panel.value
    assert "<b>" not in widget.panel.value


def test_the_cost_changes_the_choice_but_not_the_passes(widget):
    passes, sizes = [], []
    for widget.penalty.value in (0, 20):
        passes.append([stage.terms for stage in widget.stages[:-1]])
        sizes.append(len(widget.stages[-1].terms))
    assert passes[0] == passes[1]
    assert sizes[0] > sizes[1]


def test_points_lie_at_their_residual_from_the_curve(widget):
    stage = widget.model.forward_[-1]
    seen = profile(stage, widget.X, widget.y, 0)
    gaps = seen.observed - np.interp(widget.X[:, 0], seen.grid, seen.curve)
    assert gaps @ gaps == pytest.approx(stage.rss)


def test_another_model_is_refused():
    with pytest.raises(vt.VarselError, match="MARS"):
        MarsPasses("y ~ x", [[1], [2]], [1, 2])
