"""Rows that steer the fit."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.checks.errors import Errors
from xl_intervals.core.checks.harm import Harm, judge
from xl_intervals.core.special import stdtr

_MOST_NAMED = 3


class Influence(NamedTuple):
    """The rows, worst first, and what leaving out the worst would do."""

    harm: Harm
    rows: list[int]
    narrowing: float  # the share by which the range would shrink
    shift: float  # how far the fit would move at the other rows, in their standard errors


def influence(errors: Errors) -> Influence:
    """Rows that are out of line beyond luck, and that sway the range."""
    df, count = errors.regression.df, errors.count
    leverage = 1 - errors.free
    narrowing = 1 - np.sqrt(np.maximum(df - errors.standard**2, 0.0) / (df - 1))
    shift = np.abs(errors.deleted) * np.sqrt(leverage / (count - 1))
    # 1 is a tenth of the range's width, or a quarter of a standard error.
    sway = np.maximum(narrowing / 0.1, shift / 0.25)
    suspects = np.flatnonzero(sway > 0.5)
    suspects = suspects[np.argsort(-sway[suspects], kind="stable")]
    chances = 2 * count * stdtr(df - 1, -np.abs(errors.deleted[suspects]))
    harms = [judge(chance, size, 0.5, 1.0) for chance, size in zip(chances, sway[suspects], strict=True)]
    rows = [int(row) for row, harm in zip(suspects, harms, strict=True) if harm][:_MOST_NAMED]
    if not rows:
        return Influence(Harm.NONE, [], 0.0, 0.0)
    return Influence(
        max(harms, key=lambda harm: (harm, -harm.luck)),
        rows,
        max(float(narrowing[rows[0]]), 0.0),
        float(shift[rows[0]]),
    )


def lone_lever(errors: Errors) -> int | None:
    """A row so far from the others in x that the fit must pass near it, right or wrong."""
    free = np.where(errors.judged, errors.free, 1.0)
    row = int(free.argmin())
    return row if free[row] < 0.2 and 1 - free[row] > 4 * errors.regression.rank / errors.count else None
