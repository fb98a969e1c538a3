import numpy as np
import pandas as pd

from varsel_teach.data.frames import frame_of


def test_same_table_as_the_constructor_and_no_shared_header():
    def make():
        return frame_of(("n", "a", "b"), np.array([[1, 2]]), np.array([[0.5, 1], [2, 3]]))

    edited = make()
    edited.loc[0, "a"], edited["c"], edited.columns.name = 9, "x", "edited"
    assert edited.loc[0].tolist() == [1, 9, 2, "x"]
    pd.testing.assert_frame_equal(make(), pd.DataFrame({"n": [1, 2], "a": [0.5, 1], "b": [2.0, 3]}))
