"""Hierarchical mixtures of experts (Jordan and Jacobs, 1994), fitted by EM."""

from dataclasses import dataclass
from math import inf
from typing import Any, Self

import numpy as np
from scipy.special import expit, log_expit
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from varsel_teach.errors import VarselError, require_between, require_integer

MAX_DEPTH = 6
# Each expert also sees one imaginary residual of this variance (y is standardised). Otherwise
# one that fits a few rows exactly would make the likelihood infinite.
PRIOR_VARIANCE = 0.1
# Intercepts are not shrunk. This only keeps them defined in a branch that no row reaches.
MIN_PENALTY = 1e-8
MAX_HALVINGS = 20


def routes(depth: int) -> np.ndarray:
    """Gates by experts: 1 if the gate sends right to reach the expert, -1 if left, else 0.

    Gates are numbered level by level from the root, and experts from left to right.
    """
    sides = [np.repeat([-1, 1], 2 ** (depth - level - 1)) for level in range(depth)]
    levels = [np.kron(np.eye(2**level), side) for level, side in enumerate(sides)]
    return np.vstack([np.empty((0, 2**depth)), *levels])


@dataclass
class _Tree:
    """Parameters on the standardised scale; a design's first column is the constant."""

    routes: np.ndarray
    gates: np.ndarray
    experts: np.ndarray
    variances: np.ndarray
    ridge: np.ndarray  # the penalty on each column's coefficients

    def log_weights(self, design: np.ndarray) -> np.ndarray:
        scores = design @ self.gates.T
        return log_expit(scores) @ (self.routes > 0) + log_expit(-scores) @ (self.routes < 0)

    def expect(self, design: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        """The responsibilities, and the penalised log-likelihood."""
        squares = (y[:, None] - design @ self.experts.T) ** 2 / self.variances
        joint = self.log_weights(design) - (squares + np.log(2 * np.pi * self.variances)) / 2
        total = np.logaddexp.reduce(joint, axis=1, keepdims=True)
        penalty = np.sum(np.vstack([self.gates, self.experts]) ** 2 @ self.ridge)
        penalty += np.sum(np.log(self.variances) + PRIOR_VARIANCE / self.variances)
        return np.exp(joint - total), float(total.sum() - penalty / 2)

    def maximise(self, design: np.ndarray, y: np.ndarray, shares: np.ndarray) -> None:
        ridge = np.diag(self.ridge)
        for expert, weights in enumerate(shares.T):
            weighted = design.T * weights / self.variances[expert]
            self.experts[expert] = np.linalg.solve(weighted @ design + ridge, weighted @ y)
            rss = weights @ (y - design @ self.experts[expert]) ** 2
            self.variances[expert] = (rss + PRIOR_VARIANCE) / (weights.sum() + 1)
        for gate, route in zip(self.gates, self.routes, strict=True):
            self._improve(gate, design, shares @ (route < 0), shares @ (route > 0))

    def _improve(
        self, gate: np.ndarray, design: np.ndarray, left: np.ndarray, right: np.ndarray
    ) -> None:
        """One Newton step of a weighted logistic regression, halved until it helps."""

        def objective(coef: np.ndarray) -> float:
            scores = design @ coef
            fit = right @ log_expit(scores) + left @ log_expit(-scores)
            return float(fit - self.ridge @ coef**2 / 2)

        chance, reach = expit(design @ gate), left + right
        gradient = design.T @ (right - reach * chance) - self.ridge * gate
        hessian = (design.T * reach * chance * (1 - chance)) @ design
        step = np.linalg.solve(hessian + np.diag(self.ridge), gradient)
        current = objective(gate)
        for halvings in range(MAX_HALVINGS):
            if objective(candidate := gate + step / 2**halvings) >= current:
                gate[:] = candidate
                return


class MixtureOfExperts(RegressorMixin, BaseEstimator):
    """Un arbre binaire de portes logistiques, avec une régression linéaire à chaque feuille.

    - `depth` : profondeur de l'arbre, qui a 2**depth experts ; 0 donne un modèle linéaire.
    - `alpha` : pénalité ridge sur les pentes des portes et des experts, les données étant
      réduites ; les constantes ne sont pas pénalisées.
    - `n_init` : nombre de départs au hasard ; on garde le meilleur.
    - `max_iter`, `tol` : EM s'arrête après `max_iter` tours, ou quand la log-vraisemblance
      pénalisée gagne moins de `tol` par observation.

    Après `fit`, `intercept_`, `coef_` et `sigma_` décrivent les experts (un par ligne), et
    `gate_intercept_` et `gate_coef_` les portes (la racine d'abord), dans les unités d'origine.
    `history_` suit la log-vraisemblance pénalisée des données réduites, et `converged_` dit si
    EM s'est arrêté de lui-même.
    """

    def __init__(
        self,
        depth: int = 2,
        *,
        alpha: float = 1.0,
        n_init: int = 3,
        max_iter: int = 100,
        tol: float = 1e-4,
        random_state: int | None = 0,
    ) -> None:
        self.depth = depth
        self.alpha = alpha
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Lance EM depuis chaque départ."""
        if require_integer("depth", self.depth, 0) > MAX_DEPTH:
            raise VarselError(f"depth vaut au plus {MAX_DEPTH}, soit {2**MAX_DEPTH} experts.")
        require_integer("n_init", self.n_init)
        require_integer("max_iter", self.max_iter)
        require_between("alpha", self.alpha, MIN_PENALTY, inf)
        require_between("tol", self.tol, 0, inf)
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        scaler, centre, scale = StandardScaler().fit(X), y.mean(), y.std() or 1.0
        design = np.column_stack([np.ones(len(X)), scaler.transform(X)])
        generator = np.random.default_rng(self.random_state)
        runs = [self._run(design, (y - centre) / scale, generator) for _ in range(self.n_init)]
        tree, self.history_, self.converged_ = max(runs, key=lambda run: run[1][-1])
        self.n_iter_ = len(self.history_)

        self.gate_coef_ = tree.gates[:, 1:] / scaler.scale_
        self.gate_intercept_ = tree.gates[:, 0] - self.gate_coef_ @ scaler.mean_
        self.coef_ = scale * tree.experts[:, 1:] / scaler.scale_
        self.intercept_ = centre + scale * tree.experts[:, 0] - self.coef_ @ scaler.mean_
        self.sigma_ = scale * np.sqrt(tree.variances)
        self._tree, self._scaler = tree, scaler
        return self

    def _run(
        self, design: np.ndarray, y: np.ndarray, generator: np.random.Generator
    ) -> tuple[_Tree, list[float], bool]:
        count, width = 2**self.depth, design.shape[1]
        gates = generator.normal(scale=3 / np.sqrt(width), size=(count - 1, width))
        experts = np.zeros((count, width))
        ridge = np.array([MIN_PENALTY, *[self.alpha] * (width - 1)])
        tree = _Tree(routes(self.depth), gates, experts, np.ones(count), ridge)
        shares, previous = tree.expect(design, y)
        history: list[float] = []
        while len(history) < self.max_iter:
            tree.maximise(design, y, shares)
            shares, value = tree.expect(design, y)
            history.append(value)
            if value - previous < self.tol * len(y):
                return tree, history, True
            previous = value
        return tree, history, False

    def _read(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        design = np.column_stack([np.ones(len(X)), self._scaler.transform(X)])
        return X, np.exp(self._tree.log_weights(design))

    def weights(self, X: Any) -> np.ndarray:
        """Le poids que les portes donnent à chaque expert (en colonnes), pour chaque ligne."""
        return self._read(X)[1]

    def predict(self, X: Any) -> np.ndarray:
        """La moyenne des prédictions des experts, pondérée par les portes."""
        X, weights = self._read(X)
        return np.sum(weights * (self.intercept_ + X @ self.coef_.T), axis=1)
