import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.display.palette import GREY
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.widgets.subset_browser import SubsetBrowser


@pytest.fixture(scope="module")
def immuno():
    return vt.regsubsets("IFNg ~ .", vt.load_data("immuno"), nbest=5)


def test_explore_opens_it_and_every_control_acts(immuno):
    browser = vt.explore(immuno, criterion="BIC")
    assert isinstance(browser, SubsetBrowser)
    assert "Données reconstruites" in browser.panel.value
    assert "modèles conservés" in dict(browser.frames())["BIC"]
    drive(browser)


def test_every_stored_model_and_the_null_model_are_drawn(immuno):
    cloud = SubsetBrowser(immuno).view().split(f'<g fill="{GREY}"')[1].split("</g>")[0]
    assert cloud.count("<circle") == len(immuno.table) + 1


def test_size_changes_the_leader_but_not_the_winner(immuno):
    browser = SubsetBrowser(immuno, "adj_r2")
    assert browser.size.value == 4
    browser.size.value = 2
    pair = vt.lm("IFNg ~ IL12 + IL4", vt.load_data("immuno"))
    view = browser.panel.value
    assert f"taille 2 (point orange) · R² ajusté = {pair.rsquared_adj:.4f}" in view
    assert spaced("(cercle vert) : IL12 + IL6 + IL4 + IL5, de taille 4") in view
    assert view.count("vt-chip vt-off") == 3


def test_criteria_disagree_on_hitters():
    browser = SubsetBrowser(vt.regsubsets("Salary ~ .", vt.load_data("hitters"), nbest=8))
    frames = dict(browser.frames())
    for label, size in {"BIC": 6, "Cp": 10, "R² ajusté": 11, "R²": 19}.items():
        assert spaced(f", de taille {size} ;") in frames[label]
    assert "8 modèles conservés, dont voici les 5 meilleurs" in browser.panel.value
    assert "modèles conservés" not in frames["BIC"]


def test_winner_is_shown_when_a_costly_factor_took_its_place_in_the_table():
    data = vt.simulate(60, 1, coef=[0.6], seed=1).assign(g=[f"g{i % 30}" for i in range(60)])
    subsets = vt.regsubsets("y ~ .", data)
    assert ("x1",) not in set(subsets.table["terms"])
    expected = f"{vt.bic(vt.lm('y ~ x1', data)):.3f}"
    assert (
        spaced(f"(cercle vert) : x1, de taille 1 ; BIC = {expected}")
        in SubsetBrowser(subsets).view()
    )
    assert subsets.plot("bic").axes[0].get_yticklabels()[-1].get_text() == expected


def test_null_model_can_win():
    data = vt.simulate(50, 3)
    subsets = vt.regsubsets("y ~ .", data.assign(y=vt.lm("y ~ .", data).resid))
    assert "constante seule, de taille 0" in SubsetBrowser(subsets).view()
    tiles = subsets.plot("bic").axes[0].collections[0].get_array()
    assert (tiles[-1] > 0).tolist() == [True, False, False, False]


def test_cp_is_not_offered_when_the_full_model_is_saturated():
    subsets = vt.regsubsets("y ~ .", vt.simulate(8, 10), nvmax=3)
    assert "Cp" not in dict(SubsetBrowser(subsets).criterion.options)
    with pytest.raises(vt.VarselError, match="saturé"):
        SubsetBrowser(subsets, "cp")


def test_names_are_escaped():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=["y", "a<b", "c"])
    view = SubsetBrowser(vt.regsubsets("y ~ .", data), "r2").view()
    assert "a&lt;b" in view
    assert "a<b" not in view


def test_bad_input_is_refused_in_french(immuno):
    with pytest.raises(vt.VarselError, match="Valeurs possibles"):
        SubsetBrowser(immuno, "adjr2")
    with pytest.raises(vt.VarselError, match="regsubsets"):
        SubsetBrowser(immuno.table)
