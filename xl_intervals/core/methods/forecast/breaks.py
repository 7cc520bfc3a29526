"""Breaks that come round each year, such as a school's summer or a resort's winter.

A later period gets the share of the usual level that its date had in earlier years.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.methods.forecast.calendar import DAYS_A_YEAR, WEEK, ForecastCalendar
from xl_intervals.core.methods.forecast.dates import Dates

_SHORTEST_DAYS = 5  # so that a long weekend is no break
_SHORTEST_IF_SEEN_ONCE = 3  # periods
_FEWEST_OPEN, _FEWEST_FOR_LOW_SPELLS = 6, 50
_YEARS = 3  # the latest ones, which say when a break may fall
_NEAR_EASTER = 16  # days
_SMALL_COUNT = 5  # a count that is usually below this has zeros by chance
_LOW = 0.75  # of the usual level
_SUDDEN = 0.7  # the share of a low spell's depth that comes and goes at once


class Breaks(NamedTuple):
    calendar: ForecastCalendar
    periods: Floats  # of the history
    shares: Floats  # of the usual level in each of those: 1 outside a break
    is_sure: Mask  # else the break was seen once, and its date has not come round again

    def shares_at(self, periods: Floats) -> Floats:
        """Three rows: the least, the likeliest and the greatest share. In the history they are the same."""
        year, slack, first, last = self.calendar.cycles["year"], _slack(self.calendar), *self.periods[[0, -1]]
        a_year_ago = periods - np.ceil((periods - last) / year).clip(0) * year
        likeliest = np.where(self.is_sure, self.shares, 1.0)[self._rows(a_year_ago)]
        likeliest[a_year_ago < first] = 1.0

        # Things may stay as they are a little longer, and for good if that is already unlike last year.
        was_in_break = self.shares[self._rows(last - year + slack * np.arange(-1, 2))] < 1
        is_unlike = last - year >= first and (was_in_break != (self.shares[-1] < 1)).all()
        dates = [np.where((periods - last <= slack) | is_unlike, last, np.nan)]
        by_easter: list[Floats] = []  # Easter may bring a break, but seldom ends one
        for earlier in a_year_ago - year * np.arange(_YEARS)[:, None]:
            dates += [earlier + slack * side for side in (-1, -0.5, 0, 0.5, 1)]
            by_easter += self._by_easter(periods, earlier)

        def share_on(date: Floats) -> Floats:
            return np.where((date >= first) & (date <= last), self.shares[self._rows(date)], likeliest)

        least = reduce(np.minimum, map(share_on, dates + by_easter), likeliest)
        greatest = reduce(np.maximum, map(share_on, dates), likeliest)
        return np.where(periods > last, [least, likeliest, greatest], self.shares[self._rows(periods)])

    @property
    def latest(self) -> Floats:
        """The first and the last period of the longest break in the last year that had one."""
        runs = runs_of(self.shares < 1)
        runs = runs[self.periods[runs[:, 0]] > self.periods[runs[-1, 0]] - 0.9 * self.calendar.cycles["year"]]
        start, end = runs[np.diff(runs).argmax()]
        return self.periods[[start, end - 1]]

    def _rows(self, dates: Floats) -> Ints:
        return _nearest(self.periods, dates)

    def _by_easter(self, periods: Floats, earlier: Floats) -> list[Floats]:
        """For periods near Easter, those that were as far from it in an earlier year."""
        days = self.calendar.days
        if days is None or self.calendar.step > WEEK:
            return []
        now, then = (Dates(days(each.round())).after_easter for each in (periods, earlier))
        return [np.where(np.abs(now) <= _NEAR_EASTER, earlier + (now - then) * _per_day(self.calendar), np.nan)]


def find(periods: Floats, y: Floats, drivers: Floats, calendar: ForecastCalendar) -> Breaks | None:
    year, may_dip = calendar.cycles.get("year", 0), calendar.step <= WEEK and not len(drivers)
    if year < 4 or periods[-1] - periods[0] < year / 2 or y.min() < 0 or (y.all() and not may_dip):
        return None
    shares = _zero_spells(periods, y, calendar)
    if shares.min() < 1 and _may_be_luck(periods, shares, calendar):
        shares[:] = 1.0
    is_open = (shares == 1) & (y > 0)
    if may_dip and np.count_nonzero(is_open) >= _FEWEST_FOR_LOW_SPELLS:
        shares *= _low_spells(periods[is_open], y[is_open], calendar)[_nearest(periods[is_open], periods)]
    is_sure, is_untested = _recurrence(periods, shares, calendar)
    is_break = is_sure | is_untested
    if not is_break.any() or np.count_nonzero(~is_break) < _FEWEST_OPEN or _is_marked(is_break & (y == 0), y, drivers):
        return None
    return Breaks(calendar, periods, np.where(is_break, shares, 1.0), is_sure)


def runs_of(is_in: Mask) -> Ints:
    """A row for each run: its start, and one past its end."""
    edged = np.concatenate([[False], is_in, [False]])
    return np.flatnonzero(edged[1:] != edged[:-1]).reshape(-1, 2)


def _zero_spells(periods: Floats, y: Floats, calendar: ForecastCalendar) -> Floats:
    """0 in each long run of zeros, unless zeros are everyday; else 1."""
    shares, runs, sales = np.ones(len(y)), runs_of(y == 0), y[y > 0]
    if not 0 < 3 * len(runs) <= len(sales) or (np.median(sales) < _SMALL_COUNT and not (sales % 1).any()):
        return shares
    for start, end in [*_long_enough(runs, periods, calendar), (len(y), len(y))]:
        shares[start:end] = 0.0
        # A week beside a break, or the last before one, may have been open for only a few days.
        for edge, neighbour in ((start - 1, start - 2), (end, end + 1)) if calendar.step == WEEK else ():
            if 0 <= neighbour < len(y) and 0 < y[edge] < _LOW * y[neighbour]:
                shares[edge] = y[edge] / y[neighbour]
    return shares


def _low_spells(periods: Floats, y: Floats, calendar: ForecastCalendar) -> Floats:
    """The share of the usual level in each low spell, where y steps between two levels; else 1."""
    dips, shares = _below_usual(periods, np.log(y), calendar), np.ones(len(y))
    depth = np.partition(dips, -len(y) // 20)[-len(y) // 20]
    low, halfway = np.count_nonzero(dips > 2 / 3 * depth), np.count_nonzero(np.abs(dips - depth / 2) < depth / 6)
    if np.exp(-depth) > _LOW or 3 * halfway >= low:
        return shares
    in_two = np.abs(dips[2:] - dips[:-2])  # periods, as the one between may be partly in a break
    for start, end in _long_enough(runs_of(dips > depth / 3), periods, calendar):
        steps = [in_two[max(edge - 2, 0) : edge].max() for edge in (start, end) if 0 < edge < len(y)]
        if min(steps, default=0) > _SUDDEN * max(np.median(dips[start:end]), 0.75 * depth):
            shares[start:end] = np.exp(-dips[start:end])
    return shares


def _below_usual(periods: Floats, logs: Floats, calendar: ForecastCalendar) -> Floats:
    """How far each period is under a busy time of its year, apart from the weekly pattern and single odd days."""
    if (week := calendar.cycles.get("week", 1)) > 1:
        place = (periods % week).astype(np.intp)
        logs = logs - (np.bincount(place, logs) / np.bincount(place).clip(1))[place]
        reach = min(round(3 * week / WEEK), 12)
        logs = np.partition(sliding_window_view(np.pad(logs, reach, "reflect"), 2 * reach + 1), reach)[:, reach]
    rows = np.arange(len(logs))
    years = np.array_split(rows, max(1, min(round(np.ptp(periods) / calendar.cycles["year"]), len(logs) // 20)))
    busy = [np.sort(logs[year])[2 * len(year) // 3] for year in years]
    return np.asarray(np.interp(rows, [(year[0] + year[-1]) / 2 for year in years], busy) - logs)


def _recurrence(periods: Floats, shares: Floats, calendar: ForecastCalendar) -> tuple[Mask, Mask]:
    """The rows of the spells that came at the same time in other years, and of those that have had no chance to."""
    is_sure, is_untested = np.zeros((2, len(periods)), bool)
    is_spell, either_side = shares < 1, _slack(calendar) * np.array([[-1], [0], [1]])
    for start, end in runs_of(is_spell):
        dates = periods[start:end] + calendar.cycles["year"] * np.array([[-2], [-1], [1], [2]])
        dates = dates[(dates >= periods[0]) & (dates <= periods[-1])]
        if len(dates):
            is_sure[start:end] = is_spell[_nearest(periods, dates + either_side)].any(axis=0).mean() > 0.5
        else:  # at either end of the history, it may be a launch or a closure for good
            is_untested[start:end] = start > 0 and end < len(periods) and end - start >= _SHORTEST_IF_SEEN_ONCE
    return is_sure, is_untested


def _may_be_luck(periods: Floats, shares: Floats, calendar: ForecastCalendar) -> bool:
    """A slow seller has runs of zeros too, but they are short, and few of them recur."""
    is_zero = shares == 0
    if np.any(_recurrence(periods, shares, calendar), axis=0)[is_zero].sum() <= 0.6 * np.count_nonzero(is_zero):
        return True
    runs = runs_of(is_zero)
    chance_of_starting = len(runs) / np.count_nonzero(~is_zero)
    if len(periods) * chance_of_starting ** np.diff(runs).max() < 0.01:
        return False
    a_year_ago = periods - calendar.cycles["year"]
    now, then = is_zero[a_year_ago >= periods[0]], is_zero[_nearest(periods, a_year_ago[a_year_ago >= periods[0]])]
    if not (now.any() and then.any()) or now.all() or then.all():
        return True
    return bool(np.corrcoef(now, then)[0, 1] < max(0.6, 3.3 / np.sqrt(len(now))))


def _is_marked(is_shut: Mask, y: Floats, drivers: Floats) -> bool:
    """Whether a driver, such as opening hours, tells the breaks. Then it is the one to say when the next is."""
    if not is_shut.any():
        return False
    inside, outside = drivers[:, is_shut], drivers[:, y > 0]
    return bool(((inside.max(axis=1) < outside.min(axis=1)) | (inside.min(axis=1) > outside.max(axis=1))).any())


def _long_enough(runs: Ints, periods: Floats, calendar: ForecastCalendar) -> Ints:
    """Or still going on."""
    lengths = periods[runs[:, 1] - 1] - periods[runs[:, 0]] + 1
    return np.asarray(runs[(lengths >= _SHORTEST_DAYS * _per_day(calendar)) | (runs[:, 1] == len(periods))])


def _slack(calendar: ForecastCalendar) -> float:
    """The periods by which a break may move from one year to the next."""
    return WEEK * _per_day(calendar) * (calendar.step <= WEEK)


def _per_day(calendar: ForecastCalendar) -> float:
    return calendar.cycles["year"] / DAYS_A_YEAR


def _nearest(periods: Floats, dates: Floats) -> Ints:
    return np.searchsorted((periods[1:] + periods[:-1]) / 2, dates)
