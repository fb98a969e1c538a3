"""Seeded random formulas, against the model matrices that R built for them."""

import numpy as np
import pandas as pd

from tests.reference.results import HERE, results
from varsel_teach.models.design import build_design

DATA = pd.read_csv(HERE / "designs.csv")
TRAINING, BEYOND = DATA[:40], DATA[40:].assign(x=3 * DATA["x"])


def differences(case, right):
    design = build_design(f"y ~ {right}", TRAINING)
    matrices = {"training": design.matrix, "beyond": design.encoding.encode(BEYOND)[0]}
    found = []
    for name, matrix in matrices.items():
        ours = np.cos(np.arange(1, len(matrix) + 1)) @ matrix
        if len(ours) != len(case[name]) or not np.allclose(ours, case[name], rtol=1e-7, atol=1e-9):
            found.append(name)
    found += ["terms"] * (design.formula.labels != case["terms"])
    return found + ["intercept"] * (design.formula.intercept != case["intercept"])


def test_terms_and_columns_are_those_of_r_on_old_and_new_rows():
    cases = results("designs")
    assert len(cases) > 350
    # In R, nothing * x is nothing; here it is x.
    emptied = ["(a - a) * (x : x) - 1", "(x %in% x : x - x) * (t + t)^3 - z / z"]
    assert [case["right"] for case in cases if differences(case, case["right"])] == emptied


def test_another_coding_would_be_noticed():
    case = next(case for case in results("designs") if case["right"] == "x:a + x:b")
    assert "training" in differences(case, 'x:a + x:relevel(b, "v")')
