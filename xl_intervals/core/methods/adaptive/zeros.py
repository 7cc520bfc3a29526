"""For a y that is never negative and often zero: the chance of a zero, which a smooth shape would understate."""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.methods.adaptive.features import Features
from xl_intervals.core.special import expit, ndtri
from xl_intervals.core.tabulated import SCORES, Quantiles

_STEPS = 8
_LARGEST_STEP = 4.0  # in the log odds of any row


class Zeros:
    """A logistic regression on the terms of the spread. `priors` are the expected squares of their effects."""

    def __init__(self, data: Features, is_zero: Mask, priors: Floats) -> None:
        terms, ridge = np.concatenate([np.ones((1, len(is_zero))), data.spread]), np.append(1e-6, 1 / priors)
        self._slopes = np.zeros(len(terms))
        self._slopes[0] = np.log(is_zero.sum() / (~is_zero).sum())
        for _ in range(_STEPS):
            chances = expit(self._slopes @ terms)
            weighted = terms * np.sqrt(chances * (1 - chances))
            pulls = terms @ (is_zero - chances) - ridge * self._slopes
            step = np.linalg.solve(weighted @ weighted.T + np.diag(ridge), pulls)
            largest = np.abs(step @ terms).max()
            self._slopes += step / max(1.0, largest / _LARGEST_STEP)
            if largest < 0.05:
                break

    def scores(self, features: Features) -> Floats:
        """The normal score up to which each scenario's quantiles are zero."""
        return np.clip(ndtri(expit(self._slopes[0] + self._slopes[1:] @ features.spread)), SCORES[0], SCORES[-4])


def with_zeros(quantiles: Quantiles, scores: Floats) -> Quantiles:
    """The same, but held under a line that crosses zero at each scenario's score and rejoins them just above it."""
    joins = SCORES.searchsorted(np.nan_to_num(scores)) + 1
    slopes = np.maximum(quantiles(joins), 0.0) / (SCORES[joins] - scores)

    def at(places: Ints | int) -> Floats:
        values = quantiles(places)
        return np.where(places < joins, np.minimum(values, slopes * (SCORES[places] - scores)), values)

    return at
