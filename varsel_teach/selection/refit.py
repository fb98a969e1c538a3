"""The unpenalised refit ("débiaisage") of chosen columns, and its bounded predictions."""

from dataclasses import replace

import numpy as np

from varsel_teach.models.design import Design


def refit_and_predict(design: Design, columns: np.ndarray, held_out: np.ndarray) -> np.ndarray:
    """Mean responses for the rows of the mask `held_out`, from a GLM on the others.

    A column that is constant or aliased on the training rows gets a zero coefficient. Counts and
    probabilities stay within the range fitted there, and above half an event in the whole sample:
    separation and extrapolation would otherwise give 0 or 1e30.
    """
    training = np.flatnonzero(~held_out)
    matrix = design.learnt_on(training).matrix[:, columns]
    part = replace(design, matrix=matrix).with_rows(training)
    compressed = part.compressed
    estimable = compressed.independent
    scaled = ((matrix - compressed.means[:-1]) / compressed.norms)[:, estimable]
    offset, family = design.offset[held_out], design.family
    if family.is_least_squares:
        slopes = np.linalg.lstsq(compressed.vectors[estimable].T, compressed.vectors[-1])[0]
        return compressed.means[-1] + scaled[held_out] @ slopes + offset

    from varsel_teach.models.likelihood import Likelihood

    coefficients = Likelihood(part).fit(estimable)[0]
    predictor = coefficients[0] + scaled @ coefficients[estimable + 1]
    bounded = predictor[held_out].clip(predictor[training].min(), predictor[training].max())
    events = part.n if part.trials is None else part.trials.sum()
    return family.away_from_bounds(family.mean(bounded + offset), 0.5 / events)
