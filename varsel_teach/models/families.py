"""The three response distributions."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from varsel_teach.errors import require_choice

GAUSSIAN_CODE, POISSON_CODE, BINOMIAL_CODE = range(3)


@dataclass(frozen=True)
class Family:
    name: str
    code: int  # what the compiled kernels receive
    model_name: str
    deviance_name: str

    @property
    def is_gaussian(self) -> bool:
        return self.code == GAUSSIAN_CODE

    @property
    def error_name(self) -> str:
        return "Erreur quadratique moyenne" if self.is_gaussian else "Déviance moyenne"

    def mean(self, predictor: np.ndarray) -> np.ndarray:
        if self.is_gaussian:
            return predictor
        return np.asarray((np.exp if self.code == POISSON_CODE else special.expit)(predictor))

    def unit_deviance(self, y: np.ndarray, mean: np.ndarray) -> np.ndarray:
        if self.is_gaussian:
            return np.square(y - mean)
        if self.code == POISSON_CODE:
            return np.asarray(2 * special.kl_div(y, mean))
        return np.asarray(2 * (special.rel_entr(y, mean) + special.rel_entr(1 - y, 1 - mean)))

    def saturated_loss(self, y: np.ndarray) -> float:
        """What to subtract from the kernels' loss to get the deviance."""
        return 2 * float(np.sum(y - special.xlogy(y, y))) if self.code == POISSON_CODE else 0.0

    def saturated_log_likelihood(self, y: np.ndarray) -> float:
        """Of a discrete family: ln L is this, less half the deviance."""
        if self.code == POISSON_CODE:
            return float(np.sum(special.xlogy(y, y) - y - special.gammaln(y + 1)))
        return 0.0


GAUSSIAN = Family("gaussian", GAUSSIAN_CODE, "Modèle linéaire", "SCR")
POISSON = Family("poisson", POISSON_CODE, "Régression de Poisson", "Déviance")
BINOMIAL = Family("binomial", BINOMIAL_CODE, "Régression logistique", "Déviance")
_FAMILIES = {family.name: family for family in (GAUSSIAN, POISSON, BINOMIAL)}


def get_family(name: str) -> Family:
    return _FAMILIES[require_choice("family", name, _FAMILIES)]
