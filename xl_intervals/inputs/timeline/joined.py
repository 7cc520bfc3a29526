"""One time in several columns: a year and its month, quarter or week, perhaps with the day; or a date and its hour."""

import re
from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.periods.names import unit_in_header
from xl_intervals.inputs.periods.spellings import WITHOUT_YEAR, read_all
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR, YearParts, first_place_of, year_parts
from xl_intervals.inputs.predictors import Predictor
from xl_intervals.inputs.text.dates import are_years, date_of, serials, write_date
from xl_intervals.inputs.timeline.pace import looks_dated
from xl_intervals.inputs.timeline.steps import SECONDS_A_DAY

_DAY_NAMES = {"day", "dy", "dd", "d", "day of month", "tag", "jour", "día", "dia", "giorno", "dag"}
_CLOCK_WORD = re.compile(r"(?<![a-z])(?:hour|hr|he|time|stunde|uhrzeit|zeit|heure|hora|ora|uur|tijd)(?![a-z])")
_COUNTED_TO = {most: unit for unit, most in MOST_IN_A_YEAR.items() if most > 1} | {52: "week"}


@dataclass(frozen=True, slots=True)
class YearAndPart:
    year_column: int  # 0 or 1
    year: Predictor
    part: Predictor
    parts: YearParts
    label_places: tuple[int, ...]  # the place in the year that each of `part`'s labels names
    width: int  # 2, or 3 with the day of the month

    def times(self, x: Floats) -> Floats:
        """NaN for a row that names no period."""
        years, places = x[:, self.year_column], _places(self.part, self.label_places, x[:, 1 - self.year_column])
        years = np.where(are_years(years), years, np.nan)
        return serials(years, places, x[:, 2]) if self.width == 3 else self.parts.times(years, places)

    def rows(self, times: Floats) -> Floats:
        """The columns of x for these times."""
        rows = np.full((len(times), self.width), np.nan)
        for row, time in zip(rows, times.tolist(), strict=True):
            if period := self.parts.period_at(time):
                year, place = period
                if self.part.levels and place not in self.label_places:
                    raise IntervalError(
                        f"{self.part.name} has no label for {self.parts.unit} {place} of {year}. "
                        f"Write {self.part.name} as numbers, or give one column of dates."
                    )
                row[self.year_column] = year
                row[1 - self.year_column] = self.label_places.index(place) if self.part.levels else place
                row[2:] = date_of(time).day
        return rows

    def write(self, time: float) -> str:
        row = self.rows(np.array([time]))[0]
        if self.width == 3 or np.isnan(row).any():
            return write_date(time)
        texts = [self.year.write(row[self.year_column]), self.part.write(row[1 - self.year_column])]
        return " ".join(texts[::-1] if self.year_column else texts)


@dataclass(frozen=True, slots=True)
class DateAndTime:
    per_day: int  # 24 where the second column counts hours, 1 where it holds times
    ends_at_24: bool  # midnight closes a day, as with meter readings, and does not open the next
    width = 2
    parts = YearParts("hour", MOST_IN_A_YEAR["hour"], True)

    def times(self, x: Floats) -> Floats:
        return x[:, 0] + x[:, 1] / self.per_day

    def rows(self, times: Floats) -> Floats:
        seconds = np.round(times * SECONDS_A_DAY)
        days = (seconds - self.ends_at_24) // SECONDS_A_DAY
        return np.column_stack([days, (seconds - days * SECONDS_A_DAY) * self.per_day / SECONDS_A_DAY])

    def write(self, time: float) -> str:
        return write_date(time)


Joined = YearAndPart | DateAndTime


def two_columns(predictors: tuple[Predictor, ...], x: Floats) -> Joined | None:
    """A year or a date that repeats is no timeline alone, so the other of the first two columns may divide it."""
    if len(predictors) < 2:
        return None
    return _year_and_part(predictors, x, 0) or _year_and_part(predictors, x, 1) or _date_and_time(predictors, x)


def _year_and_part(predictors: tuple[Predictor, ...], x: Floats, year_column: int) -> YearAndPart | None:
    year, part, years = predictors[year_column], predictors[1 - year_column], x[:, year_column]
    if year.levels or year.is_date or part.is_date or not are_years(years).all() or not _repeats(years):
        return None
    label_places, unit = _labels_as_places(part)
    places = _places(part, label_places, x[:, 1 - year_column])
    if np.isnan(places).any():
        return None
    if year_column and not (_repeats(places) or unit or unit_in_header(part.name)):
        return None  # the first column is a timeline by itself
    if not (unit := unit or _unit_of_numbers(part, int(places.max()))):
        return None
    first_place = first_place_of(years, places, MOST_IN_A_YEAR[unit]) if unit in ("month", "quarter") else 1
    if first_place is None and year.periods and unit == "month" and (part.levels or part.periods):
        raise IntervalError(
            f"{year.name} holds fiscal years, and the order of the rows does not show in which month they start. "
            "Sort the rows by time, or give one column of dates."
        )
    parts = year_parts(unit, years, places, year.periods is not None, first_place or 1)
    has_days = parts.unit == "month" and parts.has_dates and _repeats(12 * years + places) and _has_days(predictors, x)
    return YearAndPart(year_column, year, part, parts, label_places, 3 if has_days else 2)


def _repeats(values: Floats) -> bool:
    return len(np.unique(values)) < len(values)


def _has_days(predictors: tuple[Predictor, ...], x: Floats) -> bool:
    if len(predictors) < 3 or predictors[2].levels or not np.isin(x[:, 2], np.arange(1, 32)).all():
        return False
    return fold(predictors[2].name) in _DAY_NAMES if predictors[2].has_header else len(np.unique(x[:, 2])) == 31


def _labels_as_places(part: Predictor) -> tuple[tuple[int, ...], str | None]:
    """The place that each label names, or 0, and their unit where the spelling tells it."""
    if part.periods and part.periods.form.unit != "count":
        return (), part.periods.unit
    for form in WITHOUT_YEAR if part.levels else ():
        if len(places := read_all(form, part.levels).places) == len(part.levels):
            return tuple(map(int, places)), None if form.unit == "count" else form.unit
    return tuple(int(key) if isinstance(key, float) and 1 <= key <= 53 else 0 for key in part.keys), None


def _places(part: Predictor, label_places: tuple[int, ...], values: Floats) -> Floats:
    """NaN for what is no place in a year."""
    if part.levels:
        values = np.array([*label_places, np.nan])[np.nan_to_num(values, nan=-1).astype(np.intp)]
    elif part.periods and part.periods.lacks_its_year:
        values = (values - 1) % part.periods.parts.per_year + 1
    return np.where(np.isin(values, np.arange(1, 54)), values, np.nan)


def _unit_of_numbers(part: Predictor, most: int) -> str | None:
    """From the header, or from how far the places count. Under a header such as "Store" they are no periods."""
    named = unit_in_header(part.name)
    if named:
        return named if most <= MOST_IN_A_YEAR[named] else None
    if named is None and part.has_header and len(part.name) > 1:
        return None
    return _COUNTED_TO.get(most, "period" if named is not None and most < 12 else None)


def _date_and_time(predictors: tuple[Predictor, ...], x: Floats) -> DateAndTime | None:
    """Under a header such as "Store", 1 to 24 are no hours."""
    (date, hour), days, clock = predictors[:2], x[:, 0], x[:, 1]
    if date.levels or hour.levels or not 0 <= clock.min() < clock.max() <= 24:
        return None
    if (days % 1).any() or not _repeats(days) or not looks_dated(np.sort(days), date.is_date):
        return None
    per_day, count = 24 if clock.max() > 1 else 1, len(np.unique(clock))
    is_clock = _CLOCK_WORD.search(fold(hour.name)) if hour.has_header else count == 24 or (per_day == 1 and count > 2)
    minutes = clock / per_day * 24 * 60
    if not is_clock or np.abs(minutes - np.round(minutes)).max() > 0.01:
        return None
    return DateAndTime(per_day, bool(clock.max() == per_day))
