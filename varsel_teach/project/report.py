"""The views of an analysis: the report that a student could hand in."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.display import fit as fit_views
from varsel_teach.display.correlations import corrplot
from varsel_teach.display.document import Block, Document, Paragraph, notes
from varsel_teach.display.figures import figure
from varsel_teach.display.frames import static_view
from varsel_teach.display.pages import page
from varsel_teach.display.tables import Table, model_name
from varsel_teach.errors import VarselError, counted, quoted
from varsel_teach.models.criteria import criterion_labels
from varsel_teach.models.fitting import fit_design
from varsel_teach.models.inflation import vif
from varsel_teach.project.analysis import METHOD_NAMES, Analysis
from varsel_teach.project.snippets import python_code, r_code
from varsel_teach.selection.path import StepPath
from varsel_teach.widgets.step_through import StepThrough
from varsel_teach.writing import write_file

MAX_CORRELATED = 15
AFTER_SELECTION = (
    "Ces p-valeurs sont calculées comme si le modèle avait été fixé avant de voir les données. Or "
    "ses termes ont été choisis parce qu'ils ajustaient bien ces données : les p-valeurs sont donc "
    "trop petites, les intervalles trop étroits et les effets souvent surestimés. Elles décrivent "
    "l'ajustement, mais ne prouvent pas qu'un effet existe. Seules de nouvelles données le "
    "pourraient."
)


@dataclass(frozen=True)
class Markup:
    """HTML, and what stands for it in plain text."""

    content: str
    fallback: str = ""

    def text(self) -> str:
        return self.fallback

    def html(self) -> str:
        return self.content


def _heading(text: str) -> Markup:
    return Markup(f"<h2>{escape(text)}</h2>", f"\n{text}")


def _picture(canvas: Any, description: str) -> Markup:
    image = b64encode(canvas._repr_png_()).decode()
    return Markup(f'<p><img alt="{escape(description)}" src="data:image/png;base64,{image}"></p>')


def _code(source: str) -> Markup:
    return Markup(f'<pre style="white-space:pre-wrap"><code>{escape(source)}</code></pre>', source)


def _data(analysis: Analysis) -> list[Block]:
    design = analysis.design
    factors = {variable.label: len(levels) for variable, levels in design.encoding.levels.items()}
    variables = [
        f"{v.label} ({factors[v.label]} modalités)" if v.label in factors else v.label
        for v in design.formula.variables
    ]
    unused = [name for name in design.data if name not in design.formula.columns]
    remarks = dict.fromkeys(
        note for s in analysis.contest.selections.values() if s.result for note in s.result.notes
    )
    return [
        _heading("Les données"),
        Paragraph(
            f"{design.family.model_name} de {design.formula.response.label}, sur "
            f"{counted(design.n, 'ligne')} parmi {len(design.given)}."
        ),
        Paragraph(f"Variables candidates : {', '.join(variables)}."),
        Paragraph(f"Colonnes laissées de côté : {quoted(unused, limit=60) or 'aucune'}."),
        *map(Paragraph, remarks),
    ]


def _collinearity(analysis: Analysis) -> list[Block]:
    design = analysis.design
    blocks: list[Block] = [_heading("Corrélations et colinéarité")]
    numeric = design.data[design.formula.columns].select_dtypes("number")
    if numeric.shape[1] > MAX_CORRELATED:
        strength = (
            numeric.loc[:, numeric.nunique() > 1].corrwith(pd.Series(design.y, numeric.index)).abs()
        )
        numeric = numeric[strength.nlargest(MAX_CORRELATED).index]
        blocks.append(Paragraph(f"Les {MAX_CORRELATED} colonnes les plus corrélées à la réponse :"))
    for make in (
        lambda: _picture(corrplot(numeric), "Corrélations"),
        lambda: Table(
            vif(fit_design(design)).sort_values(ascending=False).head(20).to_frame(), index="Terme"
        ),
    ):
        try:
            blocks.append(make())
        except VarselError as error:
            blocks += notes([str(error)])
    return [
        *blocks,
        Paragraph(
            "Au-delà d'un VIF de 5 à 10, un terme est largement prévisible par les autres : "
            "la sélection peut les échanger. Le VIF d'un facteur grandit aussi avec son "
            "nombre de modalités."
        ),
    ]


def _methods(analysis: Analysis) -> list[Block]:
    table, labels = analysis.table, analysis.design.formula.labels
    chosen = table["terms"].drop(["null", "full"], errors="ignore")
    seen = [label for label in labels if any(label in terms for terms in chosen)]
    grid = pd.DataFrame(
        {
            METHOD_NAMES[m]: ["✓" * (label in terms) for label in seen]
            for m, terms in chosen.items()
        },
        index=seen,
    )
    return [
        _heading("Ce que retient chaque méthode"),
        Paragraph(
            "Critère des recherches : "
            f"{criterion_labels(analysis.design.family)[analysis.criterion]}"
            ". Le Lasso choisit λ par "
            f"validation croisée."
        ),
        Table(grid, index="Terme") if seen else Paragraph("Aucune méthode ne retient de terme."),
        *notes(
            f"{METHOD_NAMES[method]} : {why}" for method, why in analysis.contest.excuses.items()
        ),
    ]


def _prediction(analysis: Analysis) -> list[Block]:
    table = analysis.table.dropna()
    shown = table.assign(terms=table["terms"].map(len)).rename(METHOD_NAMES)
    scheme = f"Validation croisée en {len(np.unique(analysis.contest.folds))} blocs"
    scheme += ", où chaque groupe reste entier" * (analysis.groups is not None)
    return [
        _heading("L'erreur de prédiction"),
        Paragraph(
            f"{scheme}. Chaque sélection est refaite sans le bloc qui l'évalue. Un écart "
            f"inférieur à une erreur type ne départage pas deux méthodes."
        ),
        Table(
            shown,
            index="Méthode",
            headers=analysis.table.headers,
            marks={int(table["cv_mean"].argmin()): "winner"},
        ),
    ]


def _stability(analysis: Analysis) -> list[Block]:
    stability = analysis.stability
    drawn = "des lignes" if analysis.groups is None else "des groupes"
    terms, share = stability.models.iloc[0]
    return [
        _heading("La stabilité"),
        Paragraph(
            f"La sélection pas à pas est refaite sur {len(stability.selections)} "
            f"échantillons, obtenus en tirant {drawn} avec remise. "
            f"Elle donne {counted(len(stability.models), 'modèle différent')} ; le plus "
            f"fréquent ({100 * share:.0f} %) est : {model_name(terms)}."
        ),
        _picture(stability.plot(), "Fréquences de sélection"),
    ]


def _steps(analysis: Analysis) -> list[Block]:
    results = [
        analysis.contest.selections[m].result
        for m in (analysis.method, "both")
        if m in analysis.contest.selections
    ]
    path = next(result for result in results if isinstance(result, StepPath))
    return [
        _heading("La recherche, étape par étape"),
        Markup(static_view(StepThrough(path).frames()), repr(path)),
    ]


def _model(analysis: Analysis) -> list[Block]:
    return [
        _heading(f"Le modèle retenu ({METHOD_NAMES[analysis.method]})"),
        *fit_views.summary(analysis.model).blocks,
        Paragraph(AFTER_SELECTION, "box"),
        _picture(analysis.model.plot(), "Résidus"),
    ]


def summary(analysis: Analysis) -> Document:
    sections = (_data, _collinearity, _methods, _steps, _stability, _prediction, _model)
    return Document(
        *(block for section in sections for block in section(analysis)),
        _heading("Refaire l'analyse en Python"),
        _code(python_code(analysis)),
        _heading("Refaire les sélections en R"),
        _code(r_code(analysis)),
    )


def brief(analysis: Analysis) -> Document:
    return Document(*_methods(analysis), *_prediction(analysis), *notes(analysis.design.notes))


def draw(analysis: Analysis) -> Any:
    table = analysis.table.dropna()[::-1]
    canvas, axes = figure(notes=analysis.design.notes)
    axes.errorbar(table["cv_mean"], table.index.map(METHOD_NAMES), xerr=table["cv_se"], fmt="o")
    axes.set(
        xlabel=analysis.design.family.error_name,
        title="Erreur hors échantillon (± une erreur type)",
    )
    return canvas


def save(analysis: Analysis, path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise VarselError(
            f"Le rapport est une page web : donnez-lui un nom en .html, et non « {path.name} »."
        )
    title = f"Sélection de variables pour {analysis.design.formula.response.label}"
    html = page(title, f"<h1>{escape(title)}</h1>{summary(analysis).html()}")
    return write_file(path, html, keep=True)
