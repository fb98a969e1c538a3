import numpy as np
import pytest
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import varsel_teach as vt


def test_lesson_14_names_the_ties_when_cuts_come_from_all_sorted_values():
    def best_cut(x, y):
        def rss(cut):
            return sum(len(side) * side.var() for side in (y[x <= cut], y[x > cut]) if len(side))

        values = np.sort(x)
        return min((values[:-1] + values[1:]) / 2, key=rss)

    assert "ex æquo" in vt.exercise("14.2").check(best_cut).message


@pytest.mark.parametrize("columns", [["V2", "V5"], ["V5", "V2"]])
def test_lesson_14_accepts_the_two_variables_in_either_order(columns):
    vowel = vt.load_data("vowel")
    tree = DecisionTreeClassifier(max_depth=6, random_state=0)
    scores = cross_val_score(
        tree, vowel[columns], vowel["vowel"], cv=LeaveOneGroupOut(), groups=vowel["speaker"]
    )
    error = 1 - scores.mean()
    for answer in (error, round(error, 3)):
        assert vt.exercise("14.7").check(answer).status == "right"


@pytest.mark.parametrize(
    ("permute", "status", "words"),
    [
        (lambda group, order: group.to_numpy()[order], "right", ""),
        (lambda group, order: group.iloc[order].set_index(group.index), "right", ""),
        (lambda group, order: group.loc[order].to_numpy(), "wrong", "étiquettes"),
        (lambda group, order: group.iloc[order].reset_index(drop=True), "wrong", "réaligne"),
    ],
)
def test_lesson_14_permutes_rows_by_position(permute, status, words):
    def group_importance(model, X, y, columns, order):
        shuffled = X.copy()
        shuffled[columns] = permute(X[columns], order)
        after, before = (mean_squared_error(y, model.predict(table)) for table in (shuffled, X))
        return after - before

    verdict = vt.exercise("14.8").check(group_importance)
    assert verdict.status == status
    assert words in verdict.message
