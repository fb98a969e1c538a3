"""R's committed results, and the data that they were computed on."""

import json
from pathlib import Path

import pandas as pd

import varsel_teach as vt

HERE = Path(__file__).parent


def results(name):
    return json.loads((HERE / f"{name}.json").read_text())


def data_of(case):
    path = HERE / f"{case['data']}.csv"
    return pd.read_csv(path) if path.exists() else vt.load_data(case["data"])


def case_name(case):
    return f"{case['data']}-{case.get('family', 'gaussian')}"
