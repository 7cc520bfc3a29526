"""How easily chance alone could make a value agree with the sum or the mean of others.

A value that is a whole multiple of some step hits a given sum about once in (sum / step) tries. So twelve amounts that
add up to 48,211 are strong evidence, and 0 + 1 + 1 = 2 is none.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_intervals.core.arrays import Floats, Ints, Mask

UNLIKELY = 1e-3  # a coincidence must be rarer than this before anything is made of it
EXACT = 1e-9
ROUNDED = 2e-3  # an export rounds each row and its total separately
NO_MATCH = np.inf

_SAMPLE = 400
_MOST_DECIMALS = 8
_POWERS = 10.0 ** np.arange(_MOST_DECIMALS + 1)
_SINGLE_PRECISION = 1e-4  # of a step: some programs keep 2.6 as 2.5999999


class Claims(NamedTuple):
    """That each of `rows` sums up the rows of data from its start up to its end."""

    rows: Ints
    starts: Ints
    ends: Ints

    def over(self, running: NDArray[Any]) -> NDArray[Any]:
        """For each claim, how much a running total grows over its rows."""
        return running[self.ends] - running[self.starts]

    @staticmethod
    def one(row: int, start: int, end: int) -> "Claims":
        return Claims(np.array([row]), np.array([start]), np.array([end]))


def step_of(values: Floats) -> float:
    """The largest step that every value is a multiple of: 0.01 for cents, 5 for 0, 5 and 15, 1/3 for means of three."""
    sample = values[:: len(values) // _SAMPLE + 1]
    sample = np.abs(sample[np.isfinite(sample)])
    size = float(sample.max(initial=0.0))
    for multiple in _multiples(sample):
        if 0 < size * multiple < 1e13 and multiple <= 10**_MOST_DECIMALS:
            scaled = sample * multiple
            whole = np.rint(scaled)
            slack = _SINGLE_PRECISION if np.count_nonzero(whole) > 10 else 0.0
            if (np.abs(scaled - whole) <= slack + 1e-13 * np.maximum(scaled, 1.0)).all() and whole.any():
                return float(np.gcd.reduce(whole.astype(np.int64))) / multiple
    return EXACT * size or 1.0


def grain_of(values: Floats) -> float:
    """Their step; or their smallest difference, if they are evenly spaced by a step of endless digits."""
    gaps = np.diff(np.unique(values))
    is_even = len(gaps) > 0 and np.allclose(gaps / gaps.min(), np.rint(gaps / gaps.min()), 0, 1e-3)
    return max(step_of(values), float(gaps.min()) if is_even else 0.0)


def _multiples(values: Floats) -> Iterator[int]:
    """What may make the values whole: a power of ten, or else a common denominator of the first few."""
    yield from (10**places for places in range(_MOST_DECIMALS + 1))
    common = 1
    for value in values[:12].tolist():
        fraction = Fraction(value).limit_denominator(1000)
        if abs(float(fraction) - value) > EXACT:
            return
        common = lcm(common, fraction.denominator)
    yield common


def last_digit(values: Floats) -> Floats:
    """The unit of each value's last decimal: 0.01 for 4.81."""
    ends_there = np.rint(values[..., None] * _POWERS) / _POWERS == values[..., None]
    return np.where(ends_there.any(axis=-1), 1 / _POWERS[ends_there.argmax(axis=-1)], np.abs(values) * EXACT)


def rounding_of(values: Floats) -> Floats:
    """How far each value may be from the statistic that it shows: it may be rounded, and so may the data."""
    return np.minimum(0.75 * last_digit(values), np.abs(values) / 4) + EXACT * np.abs(values) + 1e-300


class Amounts:
    """A column of numbers, ready to compare a row with any run of its rows of `data`. Blank cells add nothing.

    Each method gives the chance that a row of data would come as near, or NO_MATCH if this row is not near.
    """

    def __init__(self, values: Floats, data: Mask) -> None:
        counted = data & ~np.isnan(values)
        self.values, self._data = values, values[counted]
        self._step = step_of(self._data)
        # Running totals of the values, and of how many there are in all, other than 0, and with a fraction.
        kept = self._kept = np.append(0.0, np.where(counted, values, 0.0))
        self._sums, self._counts = kept.cumsum(), np.append(0, counted).cumsum()
        self._parts, self._fractions = (kept != 0).cumsum(), (kept != np.floor(kept)).cumsum()

    def parts(self, claims: Claims) -> Ints:
        """How many values other than 0 each sum has."""
        return claims.over(self._parts)

    def chance_of_sum(self, claims: Claims, *, is_announced: bool = False) -> Floats:
        value, count = self.values[claims.rows], claims.over(self._counts)
        miss, size = np.abs(value - claims.over(self._sums)), np.abs(value)
        rounding = min(self._step, 1.0) * np.sqrt(count + 1)
        allowed = np.maximum(rounding, ROUNDED * size) if is_announced else np.minimum(rounding, ROUNDED * size)
        fits = (count > 0) & (miss <= allowed + EXACT * (size + np.abs(self._sums[claims.ends]) * 1e-4))
        if (is_single := fits & (self.parts(claims) == 1)).any():  # no more than a value like its neighbour's
            size = np.where(is_single, np.minimum(size, self._spread), size)
        step = np.maximum(self._step, claims.over(self._fractions) == 0)  # whole numbers add up as easily among others
        return self._chance(fits, value, 2 * miss + step, size)

    def chance_of_mean(self, claims: Claims, weights: "Amounts | None" = None) -> Floats:
        value, sums, counts = self.values[claims.rows], self._sums, self._counts
        if weights:
            sums, counts = (self._kept * weights._kept).cumsum(), (np.diff(counts, prepend=0) * weights._kept).cumsum()
        miss, unit = np.abs(value - claims.over(sums) / claims.over(counts)), last_digit(value)
        fits = miss <= (unit + np.minimum(unit, self._step)) / 2 + EXACT * np.abs(value)
        window = 2 * miss + np.where(np.fmod(value, self._step) == 0, self._step, unit)
        return self._chance(fits, value, window, self._spread)

    @cached_property
    def _spread(self) -> float:
        """How far a value usually is from its neighbours, which in sorted data is less than from the rest."""
        values = self._data
        return 2.5 * float(min(np.std(values), np.sqrt(np.mean(np.diff(values) ** 2)))) if len(values) > 1 else 0.0

    def _chance(self, fits: Mask, value: Floats, window: Floats, scale: Floats | float) -> Floats:
        if not fits.any():
            return np.full(fits.shape, NO_MATCH)
        # A value that other rows also hold is at least that likely.
        ordered = np.sort(self._data)
        seen = ordered.searchsorted(value, "right") - ordered.searchsorted(value, "left")
        return np.where(fits, np.maximum(window / np.maximum(scale, window), seen / len(ordered)), NO_MATCH)


def are_proportional(first: Floats, second: Floats, rounding: float = 0.0) -> bool:
    """Whether one is a fixed multiple of the other but for rounding. Then a sum in both is a single coincidence."""
    misfit = second - first * second.sum() / (first.sum() or 1.0)
    return bool((np.abs(misfit) <= rounding + ROUNDED * np.abs(second)).all())


def is_rough_sum(value: float, others: Floats, share: float) -> bool:
    """Whether the value towers over the others, and is within that share of their sum. Small counts often do."""
    others = np.nan_to_num(others)
    is_near = abs(value) > 1.5 * np.abs(others).max() and abs(value - others.sum()) < share * abs(value)
    return bool(is_near and abs(value) >= 100 * step_of(others))


def is_far(values: Floats, others: Floats) -> bool:
    """Whether any of the values lies outside the others by twice their range, or is a small fraction of them all."""
    low, high, least = others.min(), others.max(), values.min()
    is_tiny = low > 0 and least < low * min((low / high) ** 2, 0.05)
    return bool(is_tiny or max(low - least, values.max() - high) > 2 * (high - low) > 0)
