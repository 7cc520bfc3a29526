"""The shape of the scatter, as its quantiles at fixed normal scores.

Few rows show little of a tail, so the shape starts as a slightly skewed t. Each quantile moves to the data's own
as the rows beyond it grow in number.
"""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings
from xl_intervals.core.special import ndtr, stdtrit
from xl_intervals.core.tabulated import MIDDLE, SCORES

_BELOW = ndtr(SCORES)
_TAILS = ndtr(-np.abs(SCORES))


def student(df: float, settings: AdaptiveSettings) -> Floats:
    upper = -stdtrit(1 / (1 / df + settings.heavy_tail), _TAILS[MIDDLE + 1 :])
    return np.concatenate([-upper[::-1], [0.0], upper])


def quantiles(errors: Floats, df: float, settings: AdaptiveSettings) -> Floats:
    """At each of SCORES, rising strictly, for each row of errors of about unit spread."""
    count = errors.shape[1]
    ordered = np.sort(errors)
    tame = np.minimum(np.maximum(ordered, -3.0), 3.0)
    tame -= tame.sum(axis=1, keepdims=True) / count
    squares = tame * tame
    skewness = (squares * tame).sum(axis=1) / np.maximum(squares.sum(axis=1), 1e-12) ** 1.5 * count**0.5
    bends = np.clip(skewness / 3 * count / (count + settings.skew_rows), -0.6, 0.6)
    smooth = skewed(student(df, settings), bends[:, None])

    beyond, wanted, ranks = count * _TAILS, _BELOW * (count + 1) - 1, np.arange(count)
    own = np.array([np.interp(wanted, ranks, each) for each in ordered])
    blend = smooth + beyond**2 / (beyond**2 + settings.tail_rows**2) * (own - smooth)
    for tail in (slice(MIDDLE + 8, None), slice(MIDDLE - 8, None, -1)):
        # A tail that is long as far as the data reach stays that long past them.
        stretched = smooth[:, tail] * np.maximum.accumulate(blend[:, tail] / smooth[:, tail], axis=1)
        blend[:, tail] = np.where(beyond[tail] < settings.tail_rows, stretched, blend[:, tail])
    blend.sort()
    return blend * (1 + settings.few_rows / df)


def skewed(t: Floats, bend: Floats | float) -> Floats:
    """A lognormal's bend through the middle, going on straight past 3 so that neither tail stops or explodes."""
    bend = np.where(np.abs(bend) < 1e-9, 1e-9, bend)
    curved = np.minimum(np.maximum(t, -3.0), 3.0)
    grown = np.expm1(bend * curved - bend * bend / 2)
    return grown / bend + (grown + 1) * (t - curved)
