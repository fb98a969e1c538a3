import html
import re
import shutil
import subprocess

import numpy as np
import pytest

import varsel_teach as vt
from varsel_teach.cli import main
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.project.snippets import r_code

ODD = {"y": "Part agricole (%)", "x1": "<b>$a^$</b>", "x2": "NG/m²", "x3": "function", "x4": "1990"}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = vt.simulate(60, 5).rename(columns=ODD)
    data = data.assign(
        id=[f"p{i}" for i in range(60)], site=["01", "2A", "03"] * 20, g=list("ab") * 30
    )
    data.loc[:2, "x5"] = np.nan
    data.to_csv("mes données.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    return "mes données.csv"


def test_report_is_complete_keeps_names_as_text_and_its_code_reproduces_it(file, tmp_path, capsys):
    options = ["--response", ODD["y"], "--exclude", "id", "--groups", "site", "--criterion", "BIC"]
    assert main(["select", file, *options, "--report", "rapport.html"]) == 0
    printed = capsys.readouterr().out
    assert "Étape 1" in printed
    page = (tmp_path / "rapport.html").read_text("utf-8")
    for text in (
        "3 lignes écartées",
        spaced("« id » et « site »"),
        "VIF",
        "Exhaustive",
        "Lasso",
        "Étape 2",
        "trop petites",
        "3 blocs",
    ):
        assert text in page
    assert page.count("data:image/png") == 3
    assert "<b>" not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    exec(html.unescape(re.findall(r"<code>(.*?)</code>", page, re.DOTALL)[0]), {})
    assert capsys.readouterr().out in printed


@pytest.mark.skipif(not shutil.which("Rscript"), reason="no R")
def test_r_code_selects_the_same_model(file):
    analysis = vt.compare(f"`{ODD['y']}` ~ . - id", vt.read_table(file))
    analysis.design.data.assign(bloc_du_rapport=analysis.contest.folds + 1).to_csv(
        "donnees_du_rapport.csv", index=False
    )
    script = r_code(analysis) + '\ncat("\\n", extractAIC(both)[2], lasso$lambda.1se)'
    run = subprocess.run(
        ["Rscript", "-"], input=script, capture_output=True, text=True, check=False
    )
    if "there is no package" in run.stderr:
        pytest.skip("R lacks glmnet")
    found = analysis.contest.selections
    expected = [found["both"].result.value, found["lasso"].result.lambda_1se]
    assert list(map(float, run.stdout.split()[-2:])) == pytest.approx(expected, rel=1e-5)


def test_selection_is_redone_in_each_fold_so_noise_does_not_beat_the_null_model():
    analysis = vt.compare("y ~ .", vt.simulate(40, 60, coef=[]), criterion="BIC")
    assert analysis.table.loc["both", "cv_mean"] > analysis.table.loc["null", "cv_mean"]
    assert set(analysis.contest.excuses) == {"backward", "exhaustive"}
    assert spaced("Descendante : ") in analysis._repr_html_()


@pytest.mark.parametrize("family", ["gaussian", "poisson", "binomial"])
def test_exhaustive_is_at_least_as_good_as_any_greedy_search(family):
    data = vt.simulate(100, 4, coef=[0.8, -0.8], rho=0.8, family=family)
    analysis = vt.compare("y ~ .", data, family, method="exhaustive")
    assert vt.extract_aic(analysis.model) <= vt.step("y ~ .", data, family=family).value + 1e-6
    assert analysis.table["cv_mean"].notna().all()
    assert "simulées" in analysis.plot().get_supxlabel()


@pytest.mark.parametrize("method", ["forward", "backward", "exhaustive", "lasso"])
def test_every_method_prints_its_model(file, capsys, method):
    assert (
        main(
            [
                "select",
                file,
                "--formula",
                f"`{ODD['y']}` ~ .",
                "--exclude",
                "id",
                "--method",
                method,
            ]
        )
        == 0
    )
    assert "Erreur type" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--response", "part agricole"], "Vouliez-vous dire « Part agricole (%) »"),
        (["--response", "x5"], "--exclude"),
        (["--response", "x5", "--exclude", "id", "--family", "poisson"], "entiers positifs"),
        (["--formula", "x5 ~ g", "--method", "ridge"], "method"),
        (["--formula", "x5 ~ g", "--report", "mes données.csv"], ".html"),
    ],
)
def test_bad_input_gets_one_line_and_a_failure(file, capsys, options, message):
    assert main(["select", file, *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
