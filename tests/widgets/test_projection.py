import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from statsmodels.regression.dimred import SIR

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.projection import ROWS, SLICES, Cloud
from varsel_teach.widgets.projection import Projection


@pytest.mark.parametrize("link", ["droite", "marche"])
def test_each_curve_peaks_at_the_direction_that_the_library_finds(link):
    cloud = Cloud.simulate(link)
    sir = SIR(cloud.y, cloud.x).fit(slice_n=ROWS // SLICES)
    directions = {
        "ACP": PCA(1).fit(cloud.x).components_[0],
        "PLS": PLSRegression(1, scale=False).fit(cloud.x, cloud.y).x_weights_[:, 0],
        "SIR": sir.params[:, 0],
    }
    criteria = cloud.criteria()
    for name, (across, up) in directions.items():
        angle = np.degrees(np.arctan2(up, across)) % 180
        assert criteria[name].idxmax() == pytest.approx(angle, abs=1)
    assert criteria["SIR"].max() == pytest.approx(sir.eigs[0], abs=1e-3)


def test_pls_lies_between_the_long_axis_and_the_true_direction():
    best = Cloud.simulate("droite").criteria().idxmax()
    assert best["ACP"] + 10 < best["PLS"] < best["SIR"] - 10
    assert best["SIR"] == pytest.approx(90, abs=5)


def test_a_parabola_blinds_pls_and_sir_and_leaves_pca_unchanged():
    line, parabola = (Cloud.simulate(link).criteria() for link in ("droite", "parabole"))
    assert parabola["ACP"].equals(line["ACP"])
    assert parabola[["PLS", "SIR"]].to_numpy().max() < 0.05


def test_the_widget_names_each_summit():
    widget = Projection()
    assert "Tournez" in widget.panel.value
    frames = dict(widget.frames())
    for name in ("ACP", "PLS", "SIR"):
        assert f"Direction {name}" in frames[name]
    assert "Pour PLS et SIR, aucune direction" in frames["Parabole"]
    drive(widget)


def test_an_unknown_link_is_refused():
    with pytest.raises(vt.VarselError, match="parabole"):
        Cloud.simulate("spirale")
