"""The verdict on a forecast that was tried on its own history."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.checks.backtest import Backtest, is_within, tally
from xl_intervals.core.checks.harm import Harm, judge, two_sided
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.special import ndtri

FEWEST_TRIED = 4
_MISSED_TOGETHER = 3  # the periods of one forecast count as this many trials at most, since an error persists
_FEWEST_FOR_WIDTH = 10
_TOO_WIDE = 3.0  # times the width that was needed


class Trials(NamedTuple):
    """A value for each period, or each total, that was forecast."""

    rows: Ints  # of the history; a total's last
    origins: Ints  # the last row that its forecast knew
    ahead: Floats
    actual: Floats
    fit: Floats
    lower: Floats
    upper: Floats

    @staticmethod
    def joined(several: Iterable["Trials"]) -> "Trials":
        nothing = Trials(*np.empty((2, 0), np.intp), *np.empty((5, 0)))
        return Trials(*map(np.concatenate, zip(nothing, *several, strict=True)))

    def only(self, chosen: Mask) -> "Trials":
        return Trials(*(np.compress(chosen, column) for column in self))  # type: ignore[arg-type]

    @property
    def held(self) -> Mask:
        return is_within(self.actual, self.lower, self.upper)


class Verdict(NamedTuple):
    backtest: Backtest
    reach: int  # the furthest horizon that was tried enough
    times_too_wide: float
    too_wide: Harm


def verdict_on(trials: Trials, level: float, horizon: int) -> Verdict | None:
    """None if too little was tried. Forecasts that overlap miss together, and so count for less."""
    reaches = np.sort(trials.ahead[np.diff(trials.origins, append=-1) != 0])  # of each origin's last trial
    origins = len(reaches)
    if origins < FEWEST_TRIED:
        return None
    stretches = (np.ptp(trials.rows) + 1 + (origins == len(trials.rows)) * horizon) / horizon
    independent = min(origins, stretches) * min(_MISSED_TOGETHER, len(trials.rows) / origins)
    backtest = tally(trials.held, Coverage(level), together=max(1.0, len(trials.rows) / independent))

    # Nine errors in ten should stay within a known share of the range.
    errors = trials.actual - trials.fit
    room = np.where(errors > 0, trials.upper - trials.fit, trials.fit - trials.lower)
    used = np.sort(np.abs(errors[room > 0]) / room[room > 0])
    times, too_wide = 1.0, Harm.NONE
    if len(used) >= _FEWEST_FOR_WIDTH and independent >= FEWEST_TRIED:
        times = float(ndtri(0.95) / ndtri(0.5 + level / 2) / max(used[int(0.9 * len(used))], 1e-9))
        chance = (1 - two_sided(ndtri(0.95) / times)) ** (0.9 * independent)
        too_wide = judge(chance, times, _TOO_WIDE, _TOO_WIDE, rarity=0.05)
    return Verdict(backtest, int(reaches[-FEWEST_TRIED]), times, too_wide)


def values_at(wanted: Floats, periods: Floats, y: Floats) -> Floats:
    """The y of each wanted period, or NaN if the history lacks it."""
    rows = np.minimum(np.searchsorted(periods, wanted), len(periods) - 1)
    return np.where(periods[rows] == wanted, y[rows], np.nan)


def repeating(trials: Trials, periods: Floats, y: Floats, lag: int, level: float) -> Trials:
    """The same trials for the rule "as it was `lag` periods ago", with NaN where the history lacks that period.

    Its range is that of a random walk from one cycle to the next.
    """
    cycles, unit = np.ceil(trials.ahead / lag), np.abs(y).max() or 1.0
    fit = values_at(periods[trials.rows] - cycles * lag, periods, y)
    changes = (y - values_at(periods - lag, periods, y)) / unit
    with np.errstate(invalid="ignore", divide="ignore"):
        variances = np.nancumsum(changes * changes) / np.cumsum(~np.isnan(changes))
    margin = ndtri(0.5 + level / 2) * np.sqrt(variances[trials.origins] * cycles) * unit
    return trials._replace(fit=fit, lower=fit - margin, upper=fit + margin)
