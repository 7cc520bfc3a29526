"""Solving many equations at once, one for each scenario."""

from collections.abc import Callable

import numpy as np

from xl_intervals.core.arrays import Floats

Equations = Callable[[Floats], Floats]  # from a row of values for each equation, to the same shape

_MOST_STEPS = 200
_MOST_SOLVED = 32


@np.errstate(all="ignore")
def root_between(equations: Equations, low: Floats, high: Floats) -> Floats:
    """Where each changes sign between its two ends, to the last digits (Chandrupatla 1997); NaN for an end of NaN.

    It follows a parabola where that is safe and halves the gap where not, so that a jump is found too.
    """

    def at(values: Floats) -> Floats:
        return equations(values[:, None])[:, 0]

    new, other, at_new, at_other = low, high, at(low), at(high)
    step, least = np.full(len(low), 0.5), 1e-17 * np.abs(high - low)
    for _ in range(_MOST_STEPS):
        best = np.where(np.abs(at_new) < np.abs(at_other), new, other)
        precision = (4e-16 * np.abs(best) + least) / np.abs(other - new)
        is_open = (precision < 0.5) & (at_new != 0) & (at_other != 0)
        if not is_open.any():
            break
        trial = np.where(is_open, new + np.clip(step, precision, 1 - precision) * (other - new), new)
        at_trial = np.where(is_open, at(np.where(is_open, trial, np.nan)), at_new)  # NaN asks nothing
        same_side = (at_trial > 0) == (at_new > 0)
        old, at_old = np.where(same_side, new, other), np.where(same_side, at_new, at_other)
        other, at_other = np.where(same_side, other, new), np.where(same_side, at_other, at_new)
        new, at_new = trial, at_trial
        along, up = (new - other) / (old - other), (at_new - at_other) / (at_old - at_other)
        parabola = at_new / (at_other - at_new) * at_old / (at_other - at_old)
        parabola += (old - new) / (other - new) * at_new / (at_old - at_new) * at_other / (at_old - at_other)
        step = np.where((up * up < along) & ((1 - up) ** 2 < 1 - along), parabola, 0.5)
    return np.where(np.isnan(at_new + at_other), np.nan, best)


def nearest_root(equations: Equations, grid: Floats, near: Floats) -> Floats:
    """Of the changes of sign along each rising row of `grid`, the one nearest to `near`; NaN if there is none."""
    signs = np.sign(equations(grid))
    starts, ends = grid[:, :-1], grid[:, 1:]
    changes = (signs[:, :-1] != signs[:, 1:]) & ~np.isnan(signs[:, :-1] + signs[:, 1:])
    distances = np.where(changes, np.maximum(starts - near[:, None], near[:, None] - ends), np.inf)
    rows, cells = np.arange(len(grid)), distances.argmin(axis=1)
    found = changes[rows, cells]
    return root_between(equations, *np.where(found, [starts[rows, cells], ends[rows, cells]], np.nan))


def along_a_curve(solve: Callable[[Floats], Floats], values: Floats) -> Floats:
    """A costly, smooth function of many values: solved at a few points, and interpolated to about nine digits."""
    distinct, places = np.unique(values, return_inverse=True)
    known = distinct[np.isfinite(distinct)]
    if len(known) <= _MOST_SOLVED:
        solved = solve(known) if len(known) else known
    else:
        solved = np.polynomial.Chebyshev.interpolate(solve, _MOST_SOLVED - 1, (known[0], known[-1]))(known)
    return np.append(solved, np.full(len(distinct) - len(known), np.nan))[places]
