import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.collinearity import repeat
from varsel_teach.experiments.penalty_balls import Bowl
from varsel_teach.widgets.penalty_balls import PenaltyBalls


@pytest.mark.parametrize("rho", [-0.4, 0, 0.6, 0.9])
@pytest.mark.parametrize("penalty", [0.02, 0.5, 1.1])
def test_a_budget_gives_the_solution_of_the_matching_penalty(rho, penalty):
    bowl, x = Bowl.of(rho), repeat(rho).x
    x = x / x.std(axis=0)
    data = pd.DataFrame(x, columns=["a", "b"]).assign(y=x @ bowl.bottom)
    lasso, ridge = (
        vt.lasso_path("y ~ .", data, alpha=alpha).coef(penalty).to_numpy()[1:] for alpha in (1, 0)
    )
    assert bowl.within_diamond(np.abs(lasso).sum()) == pytest.approx(lasso, abs=1e-3)
    assert bowl.within_disc(np.linalg.norm(ridge)) == pytest.approx(ridge, abs=1e-3)


def test_a_contour_is_a_level_of_the_rss():
    bowl = Bowl.of(0.7)
    assert [bowl.excess(point) for point in bowl.contour(0.4)] == pytest.approx([0.4] * 121)


def test_only_the_diamond_gives_zeros():
    bowl = Bowl.of(0)
    assert bowl.within_diamond(0.4).tolist() == [0.4, 0]
    assert bowl.within_diamond(0.5).all()
    assert bowl.within_disc(0.1).all()
    assert not bowl.within_disc(0).any()


def test_the_widget_names_each_situation():
    widget = PenaltyBalls()
    side, small, correlated, ample = (view for _, view in widget.frames())
    assert "un côté" in side
    assert "un coin" in small
    assert "Lasso : α₁ = 0.90, α₂ = 0.00" in correlated
    assert "Le budget suffit" in ample
    drive(widget)


def test_impossible_settings_are_refused():
    with pytest.raises(vt.VarselError, match="rho"):
        Bowl.of(1)
    with pytest.raises(vt.VarselError, match="budget"):
        Bowl.of(0).within_diamond(-1)
