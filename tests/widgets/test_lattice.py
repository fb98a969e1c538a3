import pytest

import varsel_teach as vt
from varsel_teach.widgets.lattice import Lattice


@pytest.fixture
def lattice():
    return Lattice(vt.step("y ~ .", vt.load_data("cement"), "backward", criterion="BIC"))


def test_the_path_is_spelled_out_as_well_as_coloured(lattice):
    assert "(- x3, - x4)" in lattice.panel.value
    lattice.direction.value = "forward"
    assert "(+ x4, + x1, + x2)" in lattice.panel.value


def test_a_search_that_never_moves_says_so():
    twins = vt.simulate(60, 3, coef=[1, -1], rho=0.97, sigma=0.15, seed=0)
    path = vt.step("y ~ .", twins, criterion="BIC")
    assert "(aucun mouvement)" in Lattice(path).panel.value


def test_the_null_model_has_no_negative_zero(lattice):
    lattice.criterion.value = "adj_r2"
    assert ">0.0000<" in lattice.panel.value
