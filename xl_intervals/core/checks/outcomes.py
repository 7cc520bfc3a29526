"""The checks of a fit to rates or counts: its calibration, its zeros, and whether it has events enough."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.checks.errors import MOST_AXES
from xl_intervals.core.checks.harm import Harm, judge
from xl_intervals.core.methods.outcomes.fit import LinkFit
from xl_intervals.core.methods.outcomes.likelihoods import Counts
from xl_intervals.core.special import gammaincc, ndtr

EVENTS_PER_TERM = 10  # Peduzzi and others, 1996
_MOST_BANDS = 6
_LEAST_INFORMATION = 3.0  # in each band: about as many events


class Calibration(NamedTuple):
    """Of the band of rows where the fit is furthest off, along a column of x or, if that is None, along the fit."""

    harm: Harm
    column: int | None
    low: float
    high: float
    expected: float
    seen: float


def calibration(fit: LinkFit, expected: Floats, seen: Floats, inflation: float = 1.0) -> Calibration | None:
    """Score tests for a step of its own in each band of rows. None if the fit leaves no band to test.

    `inflation` is how much more than the model's own variance the rows scatter.
    """
    count = min(_MOST_BANDS, int(fit.weights.sum() / _LEAST_INFORMATION))
    if count < 3:
        return None
    scores, weighted = fit.likelihood.slopes(fit.link)[0], fit.whitened_terms() * fit.weights
    axes = {column: fit.x[:, column] for column in fit.basis.design.numeric[:MOST_AXES]}
    tests = []
    for column, values in [*axes.items(), (None, (fit.link - fit.offset).round(9))]:
        bands = _bands(values, fit.weights, count)
        pulls, information = np.bincount(bands, scores), np.bincount(bands, fit.weights)
        taken = np.array([np.bincount(bands, term) for term in weighted])
        strengths, directions = np.linalg.eigh(np.diag(information) - taken.T @ taken)
        is_free = strengths > 1e-3 * information.mean()
        if df := int(is_free.sum()):
            statistic = float(((pulls @ directions[:, is_free]) ** 2 / strengths[is_free]).sum()) / inflation
            worst = bands == (pulls**2 / np.maximum(information, 1e-300)).argmax()
            size = sqrt(max(statistic - df, 0.0) * inflation / information.sum())  # a typical miss on the link's scale
            facts = values[worst].min(), values[worst].max(), expected[worst].sum(), seen[worst].sum()
            tests.append((float(gammaincc(df / 2, statistic / 2)), size, column, tuple(map(float, facts))))
    if not tests:
        return None
    found = [
        (Calibration(judge(chance * len(tests), size, 0.1, 0.2), column, *facts), chance)
        for chance, size, column, facts in tests
    ]
    # A driver is the better clue, so the fit itself is named only where it shows more harm.
    return min(found, key=lambda each: (-each[0].harm.grade, each[0].column is None, each[1]))[0]


def _bands(values: Floats, weights: Floats, count: int) -> Ints:
    """Each row's band, where all bands hold about the same weight and equal values stay together."""
    places = np.unique(values, return_inverse=True)[1]
    own = np.bincount(places, weights)
    return np.minimum((own.cumsum() - own / 2) / own.sum() * count, count - 1).astype(np.intp)[places]


class ExcessZeros(NamedTuple):
    harm: Harm
    seen: float
    expected: float


def excess_zeros(data: Counts, means: Floats) -> ExcessZeros:
    chances = np.exp(-np.log1p(data.dispersion * means) / data.dispersion if data.dispersion else -means)
    seen, expected = float(data.repeats @ (data.counts == 0)), float(data.repeats @ chances)
    spread = sqrt(float(data.repeats @ (chances * (1 - chances))))
    chance = float(ndtr((expected - seen + 0.5) / max(spread, 0.5)))
    return ExcessZeros(judge(chance, (seen - expected) / data.repeats.sum(), 0.015, 0.04, rarity=0.02), seen, expected)


def few_events(events: float, cases: float, terms: int) -> Harm:
    """`events` are those of the rarer outcome."""
    each = min(events, cases) / terms
    return Harm.SERIOUS if each < EVENTS_PER_TERM / 2 else Harm.SLIGHT if each < EVENTS_PER_TERM else Harm.NONE
