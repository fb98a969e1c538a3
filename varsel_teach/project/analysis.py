"""`compare`: every method on one's own data, as one result."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_choice
from varsel_teach.habits import in_french
from varsel_teach.models.criteria import criterion_name
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.fitting import Fit, fit_design
from varsel_teach.models.table import ResultTable
from varsel_teach.result import Result
from varsel_teach.selection.contest import CONTENDERS, Contest, run_contest
from varsel_teach.selection.folds import reserved, units_of
from varsel_teach.selection.resampling import SelectionFrequency, frequency_design

METHOD_NAMES = {
    "forward": "Ascendante",
    "backward": "Descendante",
    "both": "Deux sens",
    "exhaustive": "Exhaustive",
    "lasso": "Lasso (λ.1se)",
    "null": "Modèle nul",
    "full": "Modèle complet",
}
MAX_COLUMNS = 500
BOOTSTRAP_SAMPLES = 200


@dataclass(eq=False, repr=False)
class Analysis(Result):
    """Le résultat de `compare`. Dans un notebook, il affiche le rapport entier."""

    design: Design
    method: str
    criterion: str
    groups: Any
    seed: int
    contest: Contest
    stability: SelectionFrequency
    loading: str = ""  # the Python expression that reads the data, when it is known

    def _views(self) -> Any:
        from varsel_teach.project import report

        return report

    @cached_property
    def table(self) -> ResultTable:
        """Par méthode : les termes (terms) et l'erreur hors échantillon (cv_mean, cv_se).

        Lignes : forward, backward, both, exhaustive, lasso, null et full.
        """
        labels = self.design.formula.labels
        terms = {
            m: tuple(labels[t] for t in sorted(s.positions))
            for m, s in self.contest.selections.items()
        }
        terms |= {"null": ()} | ({"full": tuple(labels)} if "full" in self.contest.errors else {})
        rows = [
            (chosen, *self.contest.errors.get(method, (np.nan, np.nan)))
            for method, chosen in terms.items()
        ]
        return ResultTable.of(
            pd.DataFrame(rows, index=list(terms), columns=["terms", "cv_mean", "cv_se"]),
            "Termes retenus et erreur hors échantillon",
            "cv_mean",
            self.design.notes,
            cv_mean=self.design.family.error_name,
            cv_se="Erreur type",
            **METHOD_NAMES,
        )

    @cached_property
    def model(self) -> Fit:
        """Le modèle de la méthode principale, ajusté sans pénalité."""
        return fit_design(self.design.with_terms(self.contest.selections[self.method].positions))

    def save(self, path: str | Path) -> Path:
        """Écrit le rapport dans une page HTML autonome. Un fichier existant est d'abord renommé."""
        return Path(self._views().save(self, Path(path)))


@in_french
def compare(
    formula: str,
    data: pd.DataFrame,
    family: str = "gaussian",
    *,
    criterion: str = "AIC",
    method: str = "both",
    groups: Any = None,
    n_jobs: int = 1,
    seed: int = 0,
) -> Analysis:
    """Compare les sélections ascendante, descendante, dans les deux sens, exhaustive et Lasso.

    method : celle dont on détaille le modèle : "both", "forward", "backward", "exhaustive" ou
        "lasso".
    groups : une colonne, ou une étiquette par ligne ; ses groupes restent entiers dans la
        validation croisée et dans le bootstrap.

    L'erreur de prédiction vient d'une validation croisée en dix blocs, où chaque sélection est
    refaite. Le résultat donne `table`, `model`, `stability` et `save("rapport.html")`.
    """
    design = build_design(formula, data, family, reserved(groups))
    method, criterion = (
        require_choice("method", method, CONTENDERS),
        criterion_name(criterion, design.family),
    )
    if not 0 < (width := design.matrix.shape[1]) <= MAX_COLUMNS:
        raise VarselError(
            f"La comparaison demande entre 1 et {MAX_COLUMNS} colonnes, et la formule en a "
            f"{width}. "
            "Au-delà, utilisez cv_lasso ou step."
        )
    units = units_of(design, groups)
    contest = run_contest(design, criterion, units, seed, n_jobs)
    if method not in contest.selections:
        raise VarselError(contest.excuses[method])
    # A bootstrap sample has only about two thirds of distinct rows: too few to start from the
    # full model.
    direction = (
        method if method == "forward" or (method == "backward" and 3 * width < design.n) else "both"
    )
    stability = frequency_design(
        design,
        "step",
        BOOTSTRAP_SAMPLES,
        n_jobs,
        seed,
        units,
        direction=direction,
        criterion=criterion,
    )
    return Analysis(design, method, criterion, groups, seed, contest, stability)
