import numpy as np

from tests.widgets.driving import drive
from varsel_teach.experiments.backfitting import BackfittingRun
from varsel_teach.widgets.backfitting import Backfitting


def test_every_control_works():
    drive(Backfitting())


def test_each_step_names_its_curve_and_its_partial_residuals():
    widget = Backfitting()
    widget.go(4)
    assert "Tour 2 · mise à jour de f₂" in widget.panel.value
    assert "y − ȳ − f₁ − f₃ en fonction de x₂" in widget.panel.value
    assert "Données simulées" in widget.panel.value


def test_correlation_slows_convergence():
    def excess_after_three_sweeps(rho):
        run = BackfittingRun.simulate(rho, 4)
        return run.updates[8].rss / run.final_rss - 1

    assert excess_after_three_sweeps(0) < 0.01
    assert excess_after_three_sweeps(0.98) > 0.1


def test_flexible_curves_lower_the_rss_but_stray_from_the_truth():
    sober, wild = (BackfittingRun.simulate(0, df) for df in (4, 20))
    assert wild.final_rss < sober.final_rss
    errors = [np.std(run.updates[-1].effects - run.truth) for run in (sober, wild)]
    assert errors[1] > 1.5 * errors[0]
