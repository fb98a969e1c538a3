import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

import varsel_teach as vt
from varsel_teach.display.correlations import MAX_POINTS
from varsel_teach.models.correlation import correlation_tests

both = pytest.mark.parametrize("draw", [vt.pairs, vt.corrplot])


def texts(figure):
    return {text.get_position(): text.get_text() for text in figure.axes[0].texts}


def footer(figure):
    return figure.get_supxlabel().replace("\n", " ")


def test_each_pair_is_tested_on_its_own_complete_rows():
    data = vt.load_data("ozone").select_dtypes("number")
    r, p_values = correlation_tests(data.to_numpy(dtype=float))
    for j, k in zip(*np.tril_indices_from(r, -1), strict=True):
        expected = pearsonr(*data.iloc[:, [j, k]].dropna().to_numpy().T)
        assert (r[j, k], p_values[j, k]) == pytest.approx(tuple(expected))


def test_corrplot_has_discs_above_and_starred_numbers_below():
    data = vt.load_data("immuno")[["IL1", "IL6", "IL4"]]
    figure, r = vt.corrplot(data), data.corr().to_numpy()
    written = texts(figure)
    assert (written[0.5, 1.5], written[0.5, 1.8]) == (f"{r[0, 1]:.2f}", "***")
    assert written[0.5, 2.5] == f"{r[0, 2]:.2f}"
    assert (0.5, 2.8) not in written  # its p-value lies between 5 and 10 %
    boxes = [path.get_extents() for path in figure.axes[0].collections[-1].get_paths()]
    assert all(box.x0 > box.y0 for box in boxes)
    assert (boxes[0].width / boxes[1].width) ** 2 == pytest.approx(abs(r[0, 1] / r[0, 2]))
    assert "reconstruites" in footer(figure)


def test_pairs_puts_the_column_across_and_the_row_upwards():
    figure = vt.pairs(pd.DataFrame({"a": [0, 1, 4], "b": [30, 10, 20]}))
    x, y = figure.axes[0].lines[0].get_data()
    assert (np.floor(x).tolist(), np.floor(y).tolist()) == ([1] * 3, [0] * 3)
    assert np.corrcoef(x, [30, 10, 20])[0, 1] == pytest.approx(1)
    assert np.corrcoef(y, [0, 1, 4])[0, 1] == pytest.approx(-1)
    assert figure.axes[0].yaxis_inverted()


def test_pairs_says_when_it_draws_a_sample():
    figure = vt.pairs(vt.simulate(MAX_POINTS + 1, 3))
    assert len(figure.axes[0].lines[0].get_xdata()) == MAX_POINTS
    assert "tirées au hasard" in footer(figure)


@both
def test_messy_tables_are_drawn_with_a_note_for_what_was_left_out(draw):
    data = pd.DataFrame(
        {
            r"prix $\x$": [1, 2, np.inf, 4, 3],
            7: pd.array([3, None, 1, 2, 9], dtype="Int64"),
            "un nom beaucoup trop long pour une case": [True, False, True, True, False],
            "": [1, 2, 3, 4, 5],
            "ville": list("abcde"),
            "plat": 1.0,
            "vide": np.nan,
        }
    )
    figure = draw(pd.concat([data, data[[7]]], axis=1))
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert texts(figure)[1.5, 1.5] == texts(figure)[4.5, 4.5] == "7"
    for part in ("numérique) : « ville »", "« plat » et « vide »", "lignes complètes"):
        assert part in footer(figure)


def test_a_pair_without_common_rows_gets_a_question_mark():
    data = pd.DataFrame({"a": [1, 2, 3, None, None], "b": [None, None, 1, 2, 4]})
    figure = vt.corrplot(data)
    assert texts(figure)[0.5, 1.5] == "?"
    assert figure._repr_png_().startswith(b"\x89PNG")


@both
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.eye(3), "DataFrame"),
        (pd.DataFrame(), "deux colonnes"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "« b »"),
        (vt.simulate(5, 40), "illisible"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, data, cause):
    with pytest.raises(vt.VarselError, match=cause):
        draw(data)


def test_the_r_habit_of_passing_the_correlation_matrix_is_caught():
    with pytest.raises(vt.VarselError, match="matrice de corrélation"):
        vt.corrplot(vt.load_data("swiss").corr())
