"""`varsel assign` hands out no solution, and nothing that fails."""

import json

import pytest

from tests.classroom.copies import WRONG_AIC, answered, cell_of
from varsel_teach.cli import main
from varsel_teach.exercises.saved import MIME_TYPE

TAGGED = '# %% tags=["solution"]'
BLOCK = '# <solution>\nfull = vt.lm("y ~ .", data)\naic = vt.aic(full)\n# </solution>\n'
FIRST = 'devoir.number("1", aic, points=4)\n'
LAST = 'devoir.text("4", reason, points=4)\n'
DATA = "seed=devoir.seed))\n"


def edit(source, *replacements):
    text = source.read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    source.write_text(text, "utf-8")


def test_students_copy_holds_no_solution_and_its_checks_give_nothing_away(source):
    assert main(["assign", str(source)]) == 0
    text = source.with_suffix(".ipynb").read_text("utf-8")
    leaks = ("vt.aic", "vt.step", "np.log", "statsmodels", "jamais")
    assert [leak for leak in leaks if leak in text] == []
    right, wrong = (
        cell_of(answered(source, "1", edits), "1")["outputs"][0]["data"]
        for edits in ([], [WRONG_AIC])
    )
    assert right["text/html"] == wrong["text/html"]
    assert "status" not in right[MIME_TYPE]


FAULTS = {
    "same data": ("seed=devoir.seed", "seed=1", "mêmes réponses"),
    "unseeded": ("seed=devoir.seed", "seed=np.random.randint(10**9)", "d'une exécution à l'autre"),
    "failing solution": ("vt.aic(full)", "vt.aic(fool)", "cellule 4, ligne 3"),
    "same name": ('devoir.terms("2"', 'devoir.terms("1"', "Deux questions"),
    "untagged mistake": (
        TAGGED + '\ndevoir.mistake("1", full.aic',
        '# %%\ndevoir.mistake("1", 3',
        "mistake",
    ),
    "bare number": (
        LAST,
        LAST + "\n# %%\nx = data.y.mean()\ndevoir.number(5, x)\n",
        "question 5 serait distribuée",
    ),
    "keyword": (
        LAST,
        LAST + '\n# %%\ndevoir.number(question="5", value=3)\n',
        "question 5 serait distribuée",
    ),
    "second question": (
        FIRST,
        FIRST + 'devoir.number("5", data.y.mean())\n',
        "question 5 serait distribuée",
    ),
    "half an answer": (
        FIRST,
        FIRST + 'devoir.numbers("5", [aic, data.y.mean()])\n',
        "question 5 serait distribuée",
    ),
    "tag on the next line": (
        TAGGED,
        '# %% [markdown]\n# tags=["solution"]\n# 12\n\n' + TAGGED,
        "ne cache rien",
    ),
    "hidden question": (
        BLOCK + FIRST,
        BLOCK.replace("# </", FIRST + "# </"),
        "n'enregistre pas la question 1",
    ),
    "block in a text": (
        "dans R ?\n",
        "dans R ?\n# <solution>\n# 12\n# </solution>\n",
        "ne cache rien",
    ),
    "inline block": ("dans R ?\n", "dans R ? <Solution>12</Solution>\n", "ne cache rien"),
    "other mark": (DATA, DATA + "# <corrigé>\nx = 12\n# </corrigé>\n", "« <corrigé> »"),
    "html comment": ("dans R ?\n", "dans R ? <!-- 12 -->\n", "ne cache rien"),
    "capital": (TAGGED, '# %% tags=["Solution"]', "Vouliez-vous dire « solution »"),
    "plural": (TAGGED, '# %% tags=["solutions"]', "Vouliez-vous dire « solution »"),
    "singular key": (TAGGED, '# %% tag=["solution"]', "« tag »"),
    "curly quotes": (TAGGED, "# %% tags=[“solution”]", "guillemets droits"),
    "title": (TAGGED, "# %% solution", "« solution »"),
    "not a list": (TAGGED, '# %% tags="solution"', "forment une liste"),
    "lost header": (TAGGED, '# % tags=["solution"]', "n'ouvre pas une cellule"),
    "trial number": ('student="..."', 'student="22301234"', "« 22301234 » est resté"),
    "cases from a solution": ('data["y"].var(), 20', "full.ssr, 20", "cellule 9 : le sujet vierge"),
    "cases from an answer": ('data["y"].var(), 20', "aic, 20", "réponse encore vide"),
    "typo in a figure": (
        DATA,
        DATA + '\n# %% tags=["illustration"]\ndata.haed()\n',
        "cellule 3 : le sujet vierge",
    ),
    "figure that changes the data": (
        DATA,
        DATA + '\n# %% tags=["illustration"]\ndata = data.head(40)\n',
        "comptée fausse",
    ),
    "magic": (BLOCK, "%time 1\n" + BLOCK, "« %time 1 » est une commande de Jupyter"),
}


@pytest.mark.parametrize(("old", "new", "message"), FAULTS.values(), ids=FAULTS)
def test_faulty_source_is_refused(source, capsys, old, new, message):
    edit(source, (old, new))
    assert main(["assign", str(source)]) == 1
    assert message in capsys.readouterr().err
    assert not source.with_suffix(".ipynb").exists()


def test_ordinary_python_is_handed_out_whatever_its_layout(source):
    edit(
        source,
        ("import numpy", "%matplotlib inline\nimport numpy"),
        ("aic = vt.aic(full)", "aic=vt.aic(full)\nr2, rss = full.rsquared, full.ssr\nspare = 0"),
        (FIRST, FIRST + "devoir.numbers(5, [r2, rss])\ndisplay(data.shape)\n"),
        ("dans R ?", "dans <b>R</b> ?<br><video></video>"),
    )
    assert main(["assign", str(source)]) == 0
    cells = json.loads(source.with_suffix(".ipynb").read_bytes())["cells"]
    assert cells[3]["source"][:4] == ["aic = ...\n", "r2 = ...\n", "rss = ...\n", FIRST]
