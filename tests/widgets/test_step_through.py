import pytest

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.widgets import step_through
from varsel_teach.widgets.lattice import Lattice


@pytest.fixture
def cement():
    return vt.step("y ~ .", vt.load_data("cement"), criterion="BIC")


def test_every_control(cement):
    drive(vt.explore(cement))
    drive(Lattice(cement))
    drive(vt.explore(vt.step("y ~ .", vt.simulate(80, 4, family="poisson"), family="poisson", k=3)))


def test_stepping_stops_at_both_ends(cement):
    widget = vt.explore(cement)
    press(widget.previous)
    assert "Ajouter x4" in widget.panel.value
    for _ in range(3):
        press(widget.next)
    assert "Retirer x4" in widget.panel.value
    for _ in range(3):
        press(widget.next)
    assert "Étape 5 sur 5" in widget.panel.value
    assert [label for label, _ in widget.frames()] == [f"Étape {rank}" for rank in range(1, 6)]


def test_settings_restart_the_search(cement):
    widget = vt.explore(cement)
    press(widget.next)
    widget.direction.value = "backward"
    assert widget.path.moves == ["- x3", "- x4"]
    assert "Étape 1 sur 3" in widget.panel.value
    widget.criterion.value = "AIC"
    assert widget.path.moves == ["- x3"]


def test_impossible_setting_is_explained_and_can_be_undone():
    widget = vt.explore(vt.step("y ~ .", vt.simulate(8, 10)))
    widget.direction.value = "backward"
    assert "Lasso" in widget.panel.value
    widget.direction.value = "forward"
    assert "Étape 1" in widget.panel.value


def test_student_plays_and_is_compared_with_the_algorithm(cement):
    widget = vt.explore(cement, play=True)
    assert "59.982" not in widget.panel.value
    press(button_named(widget, "+ x2"))
    assert spaced("aurait joué « + x4 »") in widget.panel.value
    press(button_named(widget, "+ x1"))
    assert "Bien joué" in widget.panel.value
    press(button_named(widget, "S'arrêter"))
    assert spaced("Votre modèle : x2 + x1 (27.115)") in widget.panel.value
    press(button_named(widget, "Recommencer"))
    assert "72.009" in widget.panel.value


def test_lattice_shows_a_missed_optimum(cement):
    lattice = Lattice(cement)
    assert "atteint" in lattice.panel.value
    lattice.direction.value = "forward"
    assert "11 modèles sur 16" in lattice.panel.value
    assert "manque" in lattice.panel.value


def test_a_game_by_tests_speaks_of_p_values():
    path = vt.step("y ~ .", vt.load_data("cement"), criterion="p_value")
    widget = vt.explore(path, play=True)
    press(button_named(widget, "+ x3"))
    assert spaced("« + x3 » (p-valeur : 0.05976)") in widget.panel.value
    assert spaced("« + x4 » (p-valeur : 5.762e-04)") in widget.panel.value


def test_a_double_click_plays_once_and_every_move_can_be_undone(cement, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(step_through, "monotonic", lambda: now[0])
    widget = vt.explore(cement, play=True)
    views, first = [widget.panel.value], widget.moves.children[0]
    for control in (first, first, button_named(widget, "S'arrêter")):
        for delay in (1, 0.2):
            now[0] += delay
            press(control)
        views.append(widget.panel.value)
    assert len(widget.played) == 3
    for view in [*views[-2::-1], views[0]]:
        now[0] += 1
        press(button_named(widget, "Annuler"))
        assert widget.panel.value == view


@pytest.mark.parametrize("play", [False, True])
def test_a_search_by_tests_shows_its_thresholds_and_no_aic(play):
    widget = vt.explore(vt.step("y ~ .", vt.load_data("cement"), criterion="p_value"), play=play)
    press(button_named(widget, "S'arrêter" if play else "Suivant"))
    assert "AIC" not in widget.panel.value
    assert "entrée si p &lt; 0.05" in widget.panel.value
    assert "p-valeur (échelle logarithmique)" in widget.panel.value
