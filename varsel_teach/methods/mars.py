"""Multivariate adaptive regression splines (Friedman, 1991), with the conventions of R's earth."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log2
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from varsel_teach.errors import require_between, require_integer

# A column whose squared length shrinks this much on projection is already in the model.
DEPENDENT = 1e-10
MAX_KNOTS = 200  # per variable, so that the cost stays linear in the number of rows


class Hinge(NamedTuple):
    """(x - knot)₊ if `sign` is 1, (knot - x)₊ if it is -1, and x itself if it is 0."""

    variable: int
    knot: float
    sign: int

    def __call__(self, X: np.ndarray) -> np.ndarray:
        x = X[:, self.variable]
        return np.maximum(self.sign * (x - self.knot), 0) if self.sign else x

    def label(self, names: Sequence[str]) -> str:
        name = names[self.variable]
        if self.sign > 0:
            return f"h({name} {'+' if self.knot < 0 else '-'} {abs(self.knot):g})"
        return f"h({self.knot:g} - {name})" if self.sign else name


Term = tuple[Hinge, ...]  # a product; the empty one is the constant


def term_label(term: Term, names: Sequence[str]) -> str:
    return " × ".join(hinge.label(names) for hinge in term) or "constante"


def basis(terms: Sequence[Term], X: np.ndarray) -> np.ndarray:
    columns = np.ones((len(X), len(terms)))
    for position, term in enumerate(terms):
        for hinge in term:
            columns[:, position] *= hinge(X)
    return columns


def gcv(rss: float, n: int, size: int, penalty: float) -> float:
    """`size` counts the constant; each knot, that is each two other terms, costs `penalty`.

    As in earth, a dummy pays like a hinge: it has no knot, but it too was chosen on the data.
    """
    cost = size + penalty * (size - 1) / 2
    return rss / n / (1 - cost / n) ** 2 if cost < n else inf


@dataclass(frozen=True)
class Stage:
    """One least-squares model met on the way."""

    terms: tuple[Term, ...]
    coef: np.ndarray
    rss: float
    gcv: float
    losses: np.ndarray  # what dropping each term would add to the RSS

    @classmethod
    def of(cls, terms: Sequence[Term], X: np.ndarray, y: np.ndarray, penalty: float) -> Self:
        q, r = np.linalg.qr(basis(terms, X))
        inverse, projection = np.linalg.inv(r), q.T @ y
        coef, rss = inverse @ projection, float(np.sum((y - q @ projection) ** 2))
        losses = coef**2 / np.sum(inverse**2, axis=1)
        return cls(tuple(terms), coef, rss, gcv(rss, len(y), len(terms), penalty), losses)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return basis(self.terms, X) @ self.coef


def _novelty(columns: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Each column's part outside the span of `q`, of length 1; zeros if there is none."""
    rest = columns - q @ (q.T @ columns)
    lengths = np.sum(rest**2, axis=0)
    return rest / np.sqrt(np.where(lengths > DEPENDENT * np.sum(columns**2, axis=0), lengths, inf))


class Mars(RegressorMixin, BaseEstimator):
    """MARS : ajoute des paires de charnières, puis élague par le GCV.

    - `max_terms` : nombre maximal de termes de la passe avant, constante comprise.
    - `max_degree` : nombre maximal de charnières multipliées ; 1 donne un modèle additif.
    - `penalty` : coût d'un nœud dans le GCV ; par défaut 2, ou 3 avec des interactions.
    - `end_span` : observations exigées de chaque côté d'un nœud ; par défaut, une dizaine.
    - `min_span` : on essaie un nœud pour `min_span` observations ; par défaut, environ 6.
    - `tol` : la passe avant s'arrête quand le R² gagne moins que cela.

    Après `fit`, `summary()` donne les termes retenus et `variables_` leurs variables ;
    `forward_` et `pruning_` listent les modèles des deux passes, et `best_` est le modèle choisi.
    """

    def __init__(
        self,
        max_terms: int = 21,
        max_degree: int = 1,
        *,
        penalty: float | None = None,
        end_span: int | None = None,
        min_span: int | None = None,
        tol: float = 0.001,
    ) -> None:
        self.max_terms = max_terms
        self.max_degree = max_degree
        self.penalty = penalty
        self.end_span = end_span
        self.min_span = min_span
        self.tol = tol

    def fit(self, X: Any, y: Any) -> Self:
        """Fait la passe avant, puis l'élagage."""
        for name in ("max_terms", "max_degree"):
            require_integer(name, getattr(self, name))
        for name in ("end_span", "min_span"):
            if getattr(self, name) is not None:
                require_integer(name, getattr(self, name))
        require_between("tol", self.tol, 0, 1)
        penalty = 2.0 if self.max_degree == 1 else 3.0
        if self.penalty is not None:
            penalty = require_between("penalty", self.penalty, 0, inf)
        self.penalty_ = penalty
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        self.forward_ = [Stage.of([()], X, y, penalty)]
        while added := self._best_pair(X, y):
            self.forward_.append(Stage.of([*self.forward_[-1].terms, *added], X, y, penalty))
        self.pruning_ = [stage := self.forward_[-1]]
        while len(stage.terms) > 1:
            weakest = stage.terms[1 + int(stage.losses[1:].argmin())]
            stage = Stage.of([term for term in stage.terms if term != weakest], X, y, penalty)
            self.pruning_.append(stage)
        # On an exact fit the GCVs differ by rounding alone: the smallest such model wins.
        floor = DEPENDENT * self.forward_[0].rss / len(y)
        self.best_ = min(reversed(self.pruning_), key=lambda stage: max(stage.gcv, floor))

        self.names_ = list(getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])]))
        used = {hinge.variable for term in self.best_.terms for hinge in term}
        self.variables_ = [self.names_[variable] for variable in sorted(used)]
        return self

    def _best_pair(self, X: np.ndarray, y: np.ndarray) -> list[Term]:
        """The next terms, less any that the model already spans; none if the pass is over."""
        terms = self.forward_[-1].terms
        if len(terms) + 2 > min(self.max_terms, len(y) - 1) or np.ptp(y) == 0:
            return []
        columns = basis(terms, X)
        q = np.linalg.qr(columns)[0]
        residuals = y - q @ (q.T @ y)
        best_gain = max(self.tol, DEPENDENT) * self.forward_[0].rss
        best: list[Term] = []
        for parent, weights in zip(terms, columns.T[:, :, None], strict=True):
            if len(parent) >= self.max_degree:
                continue
            for variable in sorted(set(range(X.shape[1])) - {hinge.variable for hinge in parent}):
                # A pair spans the same space as the straight line and one hinge.
                x = X[:, [variable]]
                line = _novelty(weights * (x - x[0]), q)
                knots = self._knots(x[weights != 0], X.shape[1])
                bends = _novelty(weights * np.maximum(x - knots, 0), np.hstack([q, line]))
                gains = (residuals @ bends) ** 2
                gain = (residuals @ line).item() ** 2 + gains.max(initial=0)
                # The margin keeps rounding from deciding between equivalent candidates.
                if gain > best_gain * (1 + 1e-9):
                    hinges = [Hinge(variable, 0.0, 0)]
                    if gains.max(initial=0) > DEPENDENT * gain:
                        knot = float(knots[gains.argmax()])
                        hinges = [Hinge(variable, knot, sign) for sign in (1, -1)][: 1 + line.any()]
                    best_gain, best = gain, [(*parent, hinge) for hinge in hinges]
        return best

    def _knots(self, x: np.ndarray, p: int) -> np.ndarray:
        """Observed values, away from the ends and from each other: Friedman's spans, at 5 %."""
        end_span = self.end_span or int(3 + log2(p / 0.05))
        min_span = self.min_span or int(log2(p * len(x) / 0.05) / 2.5)
        values, counts = np.unique(x, return_counts=True)
        up_to = np.cumsum(counts)
        values = values[(up_to - counts >= end_span) & (len(x) - up_to >= end_span)]
        count = min(len(values), len(x) // min_span, MAX_KNOTS)
        return values[np.linspace(0, len(values) - 1, count).round().astype(int)]

    def predict(self, X: Any) -> np.ndarray:
        """Prédit avec le modèle élagué."""
        check_is_fitted(self)
        return self.best_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def summary(self) -> pd.DataFrame:
        """Les termes retenus et leurs coefficients ; h(u) vaut max(u, 0)."""
        check_is_fitted(self)
        labels = [term_label(term, self.names_) for term in self.best_.terms]
        return pd.DataFrame({"Coefficient": self.best_.coef}, index=labels)
