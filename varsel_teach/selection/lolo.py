"""`lolo_dcv`: leave one level out, with double cross-validation, and its scores."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_between, require_choice, require_integer
from varsel_teach.habits import in_french
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.table import ResultTable
from varsel_teach.result import Result
from varsel_teach.selection.double_cv import OuterFold, double_cross_validation
from varsel_teach.selection.folds import group_codes, reserved
from varsel_teach.selection.lasso import RULES
from varsel_teach.selection.penalised import make_penalty
from varsel_teach.selection.refit import refit_and_predict

MAX_LEVELS = 500


@dataclass(eq=False, repr=False)
class LoloDcv(Result):
    """Le résultat de `lolo_dcv`. `rule` vaut "min" ou "1se"."""

    _view = "lolo"
    design: Design
    expert: Design | None
    group_name: str
    levels: pd.Index
    folds: list[OuterFold]
    threshold: float
    notes: tuple[str, ...]
    # Shared between thresholds, most of which ask for the same refits.
    _refits: dict[tuple[int, bytes], np.ndarray] = field(default_factory=dict)

    def with_threshold(self, threshold: float) -> "LoloDcv":
        """Le même résultat avec un autre seuil de fréquence, sans refaire les Lasso."""
        return replace(self, threshold=require_between("threshold", threshold, 0, 1))

    def _presence(self, rule: str) -> np.ndarray:
        rule = require_choice("Le choix de λ", rule, RULES)
        present = np.zeros((len(self.design.formula.terms), len(self.folds)), dtype=bool)
        for index, fold in enumerate(self.folds):
            present[self.design.terms_of(fold.columns[rule]), index] = True
        return present

    def presence(self, rule: str = "1se") -> pd.DataFrame:
        """Termes × niveaux écartés : vrai si le terme est retenu. Les plus fréquents d'abord."""
        table = pd.DataFrame(self._presence(rule), self.design.formula.labels, self.levels)
        return table.iloc[np.argsort(-table.sum(axis=1).to_numpy(), kind="stable")]

    def frequencies(self, rule: str = "1se") -> pd.Series:
        """Pour chaque terme, la part des tours où il est retenu."""
        return self.presence(rule).mean(axis=1).rename("frequency")

    def _is_frequent(self, frequency: Any) -> Any:
        return (frequency >= self.threshold - 1e-12) & (frequency > 0)

    def frequent(self, rule: str = "1se") -> list[str]:
        """Les termes dont la fréquence atteint le seuil."""
        return list(self.frequencies(rule).loc[self._is_frequent].index)

    def _predict_frequent(self, index: int, frequency: np.ndarray) -> np.ndarray:
        columns = self.design.columns_of(np.flatnonzero(self._is_frequent(frequency)))
        if (key := (index, columns.tobytes())) not in self._refits:
            self._refits[key] = refit_and_predict(self.design, columns, self.folds[index].held_out)
        return self._refits[key]

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Une colonne par méthode : la prédiction de chaque ligne quand son niveau est écarté."""
        overall = {rule: self._presence(rule).mean(axis=1) for rule in RULES}
        table: dict[str, np.ndarray] = {}
        for index, fold in enumerate(self.folds):
            found = {f"lolo_{rule}": fold.predictions[rule] for rule in RULES}
            for name, frequencies in (("frequent", overall), ("honest", fold.inner_frequency)):
                for rule in RULES:
                    found[f"{name}_{rule}"] = self._predict_frequent(index, frequencies[rule])
            if self.expert:
                columns = np.arange(self.expert.matrix.shape[1])
                found["expert"] = refit_and_predict(self.expert, columns, fold.held_out)
            found["null"] = self._predict_frequent(index, np.zeros(0))
            for name, values in found.items():
                table.setdefault(name, np.empty(self.design.n))[fold.held_out] = values
        return pd.DataFrame(table, index=self.design.index)

    @cached_property
    def deviance_by_level(self) -> pd.DataFrame:
        """Niveaux × méthodes : la déviance de chaque niveau quand il est écarté."""
        design, predictions = self.design, self.predictions
        deviances = design.family.unit_deviance(design.y[:, None], predictions.to_numpy())
        totals = [design.weights[fold.held_out] @ deviances[fold.held_out] for fold in self.folds]
        return pd.DataFrame(totals, index=self.levels, columns=predictions.columns)

    @cached_property
    def table(self) -> ResultTable:
        """Par méthode : deviance, weighted_deviance et within_half (la part à ±0,5).

        Lignes : lolo_min, lolo_1se ; frequent_min, frequent_1se (termes choisis sur tous les tours,
        comme dans l'article : optimiste) ; honest_min, honest_1se (termes choisis dans la boucle
        interne de chaque tour) ; expert ; null. Dans la déviance pondérée, chaque niveau pèse
        autant : c'est n fois la moyenne des déviances moyennes des niveaux.
        """
        y, means = self.design.y[:, None], self.predictions.to_numpy()
        totals = self.deviance_by_level.to_numpy()
        counts = np.array([[self.design.weights[fold.held_out].sum()] for fold in self.folds])
        scores = {
            "deviance": totals.sum(axis=0),
            "weighted_deviance": counts.sum() * (totals / counts).mean(axis=0),
            "within_half": (np.abs(y - means) <= 0.5).mean(axis=0),
        }
        table = pd.DataFrame(scores, index=self.predictions.columns)
        return ResultTable.of(
            table, "Qualité des prédictions hors échantillon", "deviance", self.notes
        )


def _on_common_rows(
    design: Design, expert: str, data: pd.DataFrame, groups: Any, weights: Any
) -> tuple[Design, Design]:
    other = build_design(expert, data, design.family.name, reserved(groups), weights=weights)
    other.require_intercept()
    if other.formula.response != design.formula.response:
        raise VarselError("La formule expert doit avoir la même réponse que la formule principale.")
    shared = np.intersect1d(design.kept, other.kept)
    extra = [f"Formule expert : {note}" for note in other.notes if note not in design.notes]
    design = replace(design, notes=(*design.notes, *extra))
    return design.with_rows(np.searchsorted(design.kept, shared)), other.with_rows(
        np.searchsorted(other.kept, shared)
    )


@in_french
def lolo_dcv(
    formula: str,
    data: pd.DataFrame,
    groups: Any,
    family: str = "poisson",
    *,
    expert: str | None = None,
    interactions: bool = True,
    threshold: float = 0.8,
    inner_folds: int = 10,
    alpha: float = 1.0,
    keep: Iterable[str] = (),
    weights: Any = None,
    n_jobs: int = 1,
    seed: int = 0,
) -> LoloDcv:
    """Lasso à double validation croisée, un niveau écarté à la fois (Kouwaye et al.).

    groups : la colonne des niveaux (que le point de la formule ignore), ou une étiquette par ligne.
    interactions : ajoute toutes les interactions deux à deux des termes simples de la formule.
    expert : une formule concurrente, évaluée sur les mêmes lignes.
    threshold : la part des tours à partir de laquelle un terme est dit fréquent.
    inner_folds : le nombre maximal de blocs internes, toujours faits de niveaux entiers.

    Pour chaque niveau, `cv_lasso` choisit λ sur les autres ; les colonnes actives sont réajustées
    sans pénalité, et prédisent le niveau écarté. Une modalité inconnue de l'apprentissage reçoit
    un coefficient nul. Comptages et probabilités prédits restent dans l'étendue des valeurs
    ajustées, et au-dessus de 0,5/n. Le résultat donne `table`, `predictions`, `presence()`,
    `frequencies()` et `frequent()`.
    """
    design = build_design(formula, data, family, reserved(groups), interactions, weights)
    rival = None
    if expert is not None:
        design, rival = _on_common_rows(design, expert, data, groups, weights)
    codes, levels = group_codes(design, groups, "groups")
    if len(levels) > MAX_LEVELS:
        raise VarselError(
            f"groups forme {len(levels)} niveaux, pour une limite de {MAX_LEVELS} : regroupez-les."
        )
    threshold = require_between("threshold", threshold, 0, 1)
    name, notes = groups if isinstance(groups, str) else "groupe", design.notes
    if reserved(groups) and name in design.formula.columns:
        notes += (
            f"Les termes en {name} ne sont pas estimables pour le niveau écarté : il y est "
            f"traité comme la référence.",
        )
    penalty = make_penalty(design, alpha, keep)
    inner_folds = require_integer("inner_folds", inner_folds, 2)
    folds = double_cross_validation(design, penalty, codes, inner_folds, seed, n_jobs)
    return LoloDcv(design, rival, name, levels, folds, threshold, notes)
