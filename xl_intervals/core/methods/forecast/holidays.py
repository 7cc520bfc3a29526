"""Holidays as columns of the regression: those of a named country, and those that the history shows to recur."""

from abc import ABC, abstractmethod

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.methods.forecast import cycles, surprises
from xl_intervals.core.methods.forecast.calendar import Country, Days, ForecastCalendar
from xl_intervals.core.methods.forecast.cycles import NONE, PLAINLY, Pattern
from xl_intervals.core.methods.forecast.dates import FRIDAY, MONDAY, SATURDAY, SUNDAY, Dates, by_week, weekday_of
from xl_intervals.core.methods.forecast.recurring import RULES, fixed, learn, rule_name, rules_of
from xl_intervals.core.methods.forecast.reuse import reused
from xl_intervals.core.methods.forecast.settings import Settings

_DAYS_TO_LEARN, _DAYS_FOR_MONTHS = 56, 1000
# A holiday on a fixed date may be kept on a working day instead: its weekday, the days to the holiday, and the chance.
_IN_LIEU = ((MONDAY, -1, 0.4), (MONDAY, -2, 0.2), (FRIDAY, 1, 0.2))
_SHOWN = 3.0  # the score from which such a day counts as kept
_STRETCHES = ("17 to 23 December", "24 December to 1 January", "2 to 6 January", "Week before Easter", "Easter week")


class Holidays(ABC):
    block: Pattern
    names: dict[str, int]  # the column of the block that marks each holiday

    def __init__(self, days: Days, country: Country | None, periods: Floats) -> None:
        self._days, self._country = days, country
        self._official: list[str] = []
        if country:
            first, last = Dates(days(periods[[0, -1]])).year
            self._official = list(dict.fromkeys(country(range(first, last + 3)).values()))
        self.single = self._official  # the names of the single days that it allows for

    @abstractmethod
    def columns(self, periods: Floats) -> Floats: ...

    def typical(self, periods: Floats) -> dict[str, Floats]:
        """For each holiday among these periods, the block's mean terms in those that it most fills."""
        terms = self.columns(periods)
        marks = {name: terms[row] for name, row in self.names.items() if terms[row].any()}
        return {name: terms[:, mark >= 0.6 * mark.max()].mean(axis=1) for name, mark in marks.items()}

    def _official_days(self, dates: Dates) -> Mask:
        """A row for each of the country's holidays."""
        is_on = np.zeros((len(self._official), len(dates.days)), bool)
        if self._country:
            found = self._country(np.unique(dates.year).tolist())
            for row, name in enumerate(self._official):
                is_on[row] = np.isin(dates.days, [day for day, its_name in found.items() if its_name == name])
        return is_on


def for_calendar(
    calendar: ForecastCalendar, periods: Floats, values: Floats, drivers: Floats, settings: Settings
) -> Holidays | None:
    days, country = calendar.days, calendar.country
    if not (days and calendar.has_holidays and calendar.can_show_holidays):
        return None
    if -periods[0] * calendar.step < (_DAYS_TO_LEARN if calendar.step < 30 else _DAYS_FOR_MONTHS) and not country:
        return None
    if calendar.step <= 1:
        return InDays(days, country, periods, values, drivers, settings)
    if calendar.step < 30:
        return InWeeks(days, country, periods, int(calendar.step))
    return InMonths(days, country, periods, round(calendar.step / 30.4))


def everywhere(days: Days, step: float) -> Pattern:
    """The holidays that need no learning."""
    if step > 30:
        return InMonths(days, None, np.zeros(1), round(step / 30.4)).block
    if step > 1:
        return InWeeks(days, None, np.zeros(1), int(step)).block
    variances = np.full((1, len(_STRETCHES)), 20.0)
    return Pattern("holidays", lambda periods: _stretches(Dates(days(periods))), variances, np.zeros(1), variances[0])


def _stretches(dates: Dates) -> Floats:
    """The runs of days around Christmas and Easter, in the order of _STRETCHES."""
    after = dates.after_easter
    christmas = [dates.between(1217, 1223), dates.between(1224, 101), dates.between(102, 106)]
    return np.array([*christmas, (after >= -6) & (after <= 0), (after >= 1) & (after <= 6)], float)


class InDays(Holidays):
    """Each holiday has its own effect. Days off also share one, and so do the days around them."""

    def __init__(
        self, days: Days, country: Country | None, periods: Floats, values: Floats, drivers: Floats, settings: Settings
    ) -> None:
        super().__init__(days, country, periods)
        times = days(periods)
        self._last = np.floor(times[-1])
        place = 24 * weekday_of(times) + _hour_of(times)
        seen = np.bincount(place, minlength=7 * 24).reshape(7, 24)
        week = np.bincount(place, values - values.mean(), 7 * 24).reshape(7, 24) / np.maximum(seen, 1)
        # What a day off does: the step from each hour of the week to the same hour on Sunday.
        to_sunday = (week[SUNDAY] - week) * (seen[SUNDAY] > 0) * (seen > 0)
        self._to_sunday = to_sunday / (np.sqrt(np.square(to_sunday).sum() / np.count_nonzero(seen)) + 1e-100)
        dates, scores = self._scores(times, values - week.ravel()[place], drivers, settings)
        self._learnt = learn(dates, scores)
        off_sign = 1 if sum(each.sign * each.chance for each in self._learnt) > 0 else -1
        self._is_off = np.array([True] * len(self._official) + [each.sign == off_sign for each in self._learnt], bool)
        self._days_off = np.zeros(RULES)  # the chance that each rule is one
        for each in self._learnt:
            self._days_off[each.rule] = each.chance * (each.sign == off_sign)
        could_move, is_shown = self._could_move(dates) > 0.5, off_sign * scores > _SHOWN
        self._moved = dates.days[could_move.any(axis=0) & is_shown]
        priors = np.array([chance for *_, chance in _IN_LIEU]) * (country is None)
        self._moves = ((could_move & is_shown).sum(axis=1) + priors) / (could_move.sum(axis=1) + 1)

        names = [*self._official, *(rule_name(each.rule) for each in self._learnt), *_STRETCHES]
        doubtful = {rule_name(each.rule) for each in self._learnt if each.chance < 0.5}
        self.names = {name: column for column, name in enumerate(names) if name not in doubtful}
        self.single = [name for name in self.names if name not in _STRETCHES]
        shared = [2, 2, 0.1, 0.1, 0.3, 0.5]  # in the order of `_columns`
        shape = np.concatenate([np.ones(len(self._is_off)), np.full(len(_STRETCHES), 0.2), shared])
        table = np.array([0.05, 0.5, 3, 20, 200])[:, None] * shape
        self.block = Pattern("holidays", self.columns, table, np.zeros(len(table)), table[-2])

    def columns(self, periods: Floats) -> Floats:
        return self._columns(*self._around(periods))

    def effects(self, periods: Floats, coefficients: Floats, quantiles: Floats) -> tuple[Floats, Floats]:
        """By scale, on the fit and on each quantile. A holiday may not recur, so the fit has its effect times its
        chance. A quantile has all of it or none, unless the chance is close to the quantile's own."""
        times, stretches, at, chances = self._around(periods)
        columns = [self._columns(times, stretches, at, each) for each in (chances, np.floor(chances), np.ceil(chances))]
        expected, without, within = (coefficients @ np.array(columns))[:, :, None]
        chance = np.minimum(chances.sum(axis=0), 1)[at]
        passed = np.where(within < without, quantiles[:, None], 1 - quantiles[:, None])
        share = np.clip((chance - passed) / (2 * np.minimum(passed, 1 - passed)) + 0.5, 0, 1)
        return expected, np.where(chance > 0, without + share * (within - without), expected)

    def _around(self, periods: Floats) -> tuple[Floats, Floats, Ints, Floats]:
        """The periods' times, and their `_stretches`; where each is among their days and those on either side; and the
        chance of each holiday on each of those days."""
        times = self._days(periods)
        near = np.unique(np.unique(np.floor(times))[:, None] + np.arange(-1, 2))
        dates, at = Dates(near), np.searchsorted(near, np.floor(times))
        return times, _stretches(dates)[:, at], at, self._chances(dates)

    def _columns(self, times: Floats, stretches: Floats, at: Ints, chances: Floats) -> Floats:
        weekday, off = weekday_of(times), np.minimum(chances[:-1][self._is_off].sum(axis=0) + chances[-1], 1)
        working = (weekday < SATURDAY) * (1 - off[at])
        eve, after = working * off[at + 1], working * off[at - 1]
        bridge = eve * (weekday == MONDAY) + after * (weekday == FRIDAY)
        as_sunday = off[at] * self._to_sunday[weekday, _hour_of(times)]
        shared = [off[at], as_sunday, eve, after, bridge, stretches[1] * working]
        return np.vstack([chances[:-1, at], stretches * np.where(weekday < SATURDAY, 1, 0.5), shared])

    def _could_move(self, dates: Dates) -> Floats:
        """For each of _IN_LIEU, the chance that each day is so placed beside a holiday."""
        chances = np.zeros((len(_IN_LIEU), len(dates.days)))
        for row, (weekday, offset, _) in zip(chances, _IN_LIEU, strict=True):
            beside = Dates(dates.days[dates.weekday == weekday] + float(offset))
            row[dates.weekday == weekday] = self._days_off[fixed(beside.month, beside.day)]
        return chances

    def _chances(self, dates: Dates) -> Floats:
        """A row for each holiday, and one for days in lieu. In the history it is known whether they happened."""
        rules, learnt = rules_of(dates), np.zeros((len(self._learnt), len(dates.days)))
        for row, each in zip(learnt, self._learnt, strict=True):
            on = np.flatnonzero((rules == each.rule).any(axis=0))
            happened = (dates.days[on, None] != each.missed).all(axis=1)
            row[on] = np.where(dates.days[on] > self._last, each.chance, happened)
        official, is_future = self._official_days(dates), dates.days > self._last
        in_lieu = np.isin(dates.days, self._moved).astype(float)
        if is_future.any():
            in_lieu = np.where(is_future, (self._moves[:, None] * self._could_move(dates)).max(axis=0), in_lieu)
        return np.vstack([official, np.vstack([learnt, in_lieu]) * ~official.any(axis=0)])

    def _scores(self, times: Floats, values: Floats, drivers: Floats, settings: Settings) -> tuple[Dates, Floats]:
        """The days that are no official holiday, and how far each departs from those around it."""
        days, day_of = np.unique(np.floor(times), return_inverse=True)
        daily = np.array([np.bincount(day_of, row) for row in (values, *drivers)]) / np.bincount(day_of)
        if len(days) < _DAYS_TO_LEARN * 5 / 7:
            return Dates(np.empty(0)), np.empty(0)
        dates, since = Dates(days), days - days[-1]
        week, month = cycles.season("week", 7, -since[0]), cycles.month(np.asarray)
        terms = np.vstack([daily[1:], week.columns(since), month.columns(days), _stretches(dates)])
        variances = np.concatenate(
            [np.full(len(drivers), surprises.UNLIMITED), week.generous, month.variances[2], np.ones(len(_STRETCHES))]
        )
        rough = surprises.find(since, daily[0], terms, variances, 7, settings)
        is_new = ~self._official_days(dates).any(axis=0)
        return Dates(days[is_new]), (rough.departures / rough.usual)[is_new]


class InWeeks(Holidays):
    """The yearly cycle holds the fixed holidays. These columns add the moving ones, and the sharpest of the fixed."""

    def __init__(self, days: Days, country: Country | None, periods: Floats, length: int) -> None:
        super().__init__(days, country, periods)
        self._length = length
        names = [*_STRETCHES, "Good Friday", "Easter Monday", "Christmas Day", "New Year's Day", "Thanksgiving"]
        shape = [1, 4, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.25] + [0.25] * len(self._official) + [1]
        self.names = {name: column for column, name in enumerate([*names, *self._official])}
        table = np.array([NONE, 0.5, 3, 20, 200, 3e3])[:, None] * shape
        self.block = Pattern("holidays", self.columns, table, np.zeros(len(table)), table[3])

    def columns(self, periods: Floats) -> Floats:
        return by_week(self._of_days, self._days(periods), self._length)

    def _of_days(self, dates: Dates) -> Floats:
        official = self._official_days(dates)
        feasts = [dates.after_easter == -2, dates.after_easter == 1, dates.between(1225, 1225), dates.between(101, 101)]
        days_off = official.any(axis=0) & (dates.weekday < SATURDAY)
        return np.vstack([_stretches(dates) / 7, feasts, dates.is_thanksgiving, official, days_off])


class InMonths(Holidays):
    """What a month's place in the year does not tell: its share of Easter, its working days and a leap day."""

    def __init__(self, days: Days, country: Country | None, periods: Floats, length: int) -> None:
        super().__init__(days, country, periods)
        self._length = length
        self.names = {"Easter": 0, "One more working day": 1, "Leap day": 2}
        table = np.array([[20.0, 1.0, 4.0]])
        self.block = Pattern("holidays", self.columns, table, np.zeros(1), 30 * table[0], 0.0 if country else PLAINLY)

    def typical(self, periods: Floats) -> dict[str, Floats]:
        terms = self.columns(periods)
        return {name: np.eye(len(terms))[row] for name, row in self.names.items() if terms[row].any()}

    def columns(self, periods: Floats) -> Floats:
        months = self._days(periods).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]")
        months -= months.astype(np.int64) % self._length
        first, end = (each.astype("datetime64[D]").astype(np.int64) for each in (months, months + self._length))
        official = self._country(np.unique(Dates(first.astype(float)).year).tolist()) if self._country else []
        return _of_months(first, end, np.array(list(official), np.int64))


@reused
def _of_months(first: Ints, end: Ints, official: Ints) -> Floats:
    dates, length = Dates(first.astype(float)), end - first
    easter = np.clip(np.minimum(dates.after_easter + length, 2) - np.maximum(dates.after_easter, -6), 0, 8) / 8
    first_day, end_day, days_off = (each.astype("datetime64[D]") for each in (first, end, official))
    has_leap_day = (length == 29) | ((length == 91) & (dates.month == 1))
    return np.array([easter, np.busday_count(first_day, end_day, holidays=days_off) - 5 / 7 * length, has_leap_day])


def _hour_of(times: Floats) -> Ints:
    return (times % 1 * 24 + 1e-6).astype(np.intp) % 24
