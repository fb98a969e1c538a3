"""Fill numba's cache, in the order in which the lessons need the kernels."""

from varsel_teach.data.simulation import simulate
from varsel_teach.selection.lasso import lasso_path
from varsel_teach.selection.stepwise import step
from varsel_teach.selection.subsets import regsubsets


def warm_up() -> None:
    step("y ~ .", simulate(30, 3))
    regsubsets("y ~ .", simulate(30, 3))
    step("y ~ .", simulate(30, 3, family="poisson"), family="poisson")
    lasso_path("y ~ .", simulate(30, 3))


if __name__ == "__main__":
    warm_up()
