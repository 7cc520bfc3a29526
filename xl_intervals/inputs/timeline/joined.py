"""One time in several columns: a year and its month, quarter or week; the parts of a date; or a date and its hour."""

import re
from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.periods.names import names_years, unit_in_header
from xl_intervals.inputs.periods.spellings import DAY_WORDS, HOUR_WORDS, WITHOUT_YEAR, read_all
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR, YearParts, first_place_of, year_parts
from xl_intervals.inputs.predictors import Predictor
from xl_intervals.inputs.text.dates import are_years, date_of, serials, write_date
from xl_intervals.inputs.timeline.pace import looks_dated
from xl_intervals.inputs.timeline.steps import SECONDS_A_DAY

_NAMES_OF = {
    "day": {*DAY_WORDS.split("|"), "dy", "dd", "day of month"},
    "hour": set(HOUR_WORDS.split("|")),
    "minute": {"minute", "minuto", "minuut"},
}
_CLOCK_WORD = re.compile(rf"(?<![a-z])(?:{HOUR_WORDS}|he|time|uhrzeit|zeit|tijd)(?![a-z])")
_COUNTED_TO = {2: "half-year", 4: "quarter", 12: "month", 13: "period", 52: "week", 53: "week"}
MOST_TIME_COLUMNS = 6


@dataclass(frozen=True, slots=True)
class Part:
    """A column of x that holds years, or places in something longer, as numbers or as labels such as "Jan"."""

    column: int
    predictor: Predictor
    label_numbers: tuple[int, ...]  # what each of its labels stands for
    unit: str | None  # where its spelling tells it

    @staticmethod
    def of(predictors: tuple[Predictor, ...], column: int) -> "Part":
        predictor = predictors[column]
        if predictor.periods and predictor.periods.form.unit != "count":
            return Part(column, predictor, (), predictor.periods.unit)
        for form in WITHOUT_YEAR if predictor.levels else ():
            if len(places := read_all(form, predictor.levels).places) == len(predictor.levels):
                return Part(column, predictor, tuple(map(int, places)), None if form.unit == "count" else form.unit)
        numbers = tuple(int(key) if isinstance(key, float) and key % 1 == 0 else -1 for key in predictor.keys)
        return Part(column, predictor, numbers, None)

    def numbers(self, x: Floats) -> Floats:
        """NaN for what is no whole number."""
        values, periods = x[:, self.column], self.predictor.periods
        if self.predictor.levels:
            values = np.array([*self.label_numbers, np.nan])[np.nan_to_num(values, nan=-1).astype(np.intp)]
        elif periods and periods.lacks_its_year:
            values = (values - 1) % periods.parts.per_year + 1
        return np.where((values >= 0) & (values == np.floor(values)), values, np.nan)

    def value_for(self, number: int) -> float:
        if not self.predictor.levels:
            return number
        if number not in self.label_numbers:
            name = self.predictor.name
            raise IntervalError(
                f"{name} has no label for {self.unit or 'number'} {number}, which comes next. "
                f"Write {name} as numbers, or give one column of dates."
            )
        return self.label_numbers.index(number)


@dataclass(frozen=True, slots=True)
class YearAndPart:
    year: Part
    part: Part
    parts: YearParts
    width = 2

    def times(self, x: Floats) -> Floats:
        """NaN for a row that names no period."""
        places = self.part.numbers(x)
        return self.parts.times(self.year.numbers(x), np.where(places >= 1, places, np.nan))

    def rows(self, times: Floats) -> Floats:
        """The columns of x for these times."""
        rows = np.full((len(times), self.width), np.nan)
        for row, time in zip(rows, times.tolist(), strict=True):
            if period := self.parts.period_at(time):
                row[[self.year.column, self.part.column]] = (
                    self.year.value_for(period[0]),
                    self.part.value_for(period[1]),
                )
        return rows

    def write(self, time: float) -> str:
        row = self.rows(np.array([time]))[0]
        if np.isnan(row).any():
            return write_date(time)
        texts = {each.column: each.predictor.write(row[each.column]) for each in (self.year, self.part)}
        if not self.year.predictor.periods and row[self.year.column] < 100:  # "3 2" would say nothing
            texts = {each.column: f"{each.predictor.name} {texts[each.column]}" for each in (self.year, self.part)}
        return f"{texts[0]} {texts[1]}"


@dataclass(frozen=True, slots=True, eq=False)
class PartsOfDate:
    """A year and a month with more, such as the quarter, the day or the hour."""

    by_unit: dict[str, Part]

    @property
    def width(self) -> int:
        return len(self.by_unit)

    @property
    def parts(self) -> YearParts:
        unit = "day" if "day" in self.by_unit else "month"
        return YearParts(unit, MOST_IN_A_YEAR[unit], True)

    def times(self, x: Floats) -> Floats:
        read = {unit: part.numbers(x) for unit, part in self.by_unit.items()}
        days = serials(read["year"], read["month"], read.get("day", 1))
        return days + (60 * read.get("hour", 0) + read.get("minute", 0)) / 1440

    def rows(self, times: Floats) -> Floats:
        rows = np.full((len(times), self.width), np.nan)
        for row, time in zip(rows, times.tolist(), strict=True):
            if self.parts.period_at(time):
                date = date_of(time)
                for unit, part in self.by_unit.items():
                    row[part.column] = part.value_for(
                        (date.month + 2) // 3 if unit == "quarter" else getattr(date, unit)
                    )
        return rows

    def write(self, time: float) -> str:
        return write_date(time)


@dataclass(frozen=True, slots=True)
class DateAndTime:
    per_day: int  # 24 where the second column counts hours, 1 where it holds times
    ends_at_24: bool  # midnight closes a day, as with meter readings, and does not open the next
    width = 2
    parts = YearParts("time", MOST_IN_A_YEAR["time"], True)

    def times(self, x: Floats) -> Floats:
        return x[:, 0] + x[:, 1] / self.per_day

    def rows(self, times: Floats) -> Floats:
        seconds = np.round(times * SECONDS_A_DAY)
        days = (seconds - self.ends_at_24) // SECONDS_A_DAY
        return np.column_stack([days, (seconds - days * SECONDS_A_DAY) * self.per_day / SECONDS_A_DAY])

    def write(self, time: float) -> str:
        return write_date(time)


Joined = YearAndPart | PartsOfDate | DateAndTime


def two_columns(predictors: tuple[Predictor, ...], x: Floats) -> Joined | None:
    """A year or a date that repeats is no timeline alone, so the columns beside it may divide it."""
    if len(predictors) < 2:
        return None
    return (
        _parts_of_date(predictors, x)
        or _year_and_part(predictors, x, 0)
        or _year_and_part(predictors, x, 1)
        or _date_and_time(predictors, x)
    )


def _parts_of_date(predictors: tuple[Predictor, ...], x: Floats) -> PartsOfDate | None:
    """The fewest first columns that tell the rows apart, in any order. Those after them are drivers."""
    by_unit: dict[str, Part] = {}
    found = None
    for column in range(min(len(predictors), MOST_TIME_COLUMNS) if len(predictors) > 2 else 0):
        part = Part.of(predictors, column)
        unit = _unit_of_date(part, part.numbers(x))
        if not unit or unit in by_unit:
            break
        by_unit[unit] = part
        if {"year", "month"} <= by_unit.keys() and ("day" in by_unit or not {"hour", "minute"} & by_unit.keys()):
            joined = PartsOfDate(dict(by_unit))
            times = joined.times(x)
            if np.isnan(times).any():
                break
            found = joined
            if not _repeats(times):
                break
    if not found or found.width == 2:
        return None
    quarter, month = found.by_unit.get("quarter"), found.by_unit["month"]
    is_fiscal = quarter and (quarter.numbers(x) != (month.numbers(x) + 2) // 3).any()
    return None if is_fiscal else found


def _unit_of_date(part: Part, numbers: Floats) -> str | None:
    """By its header; with none, by how far it counts."""
    name = part.predictor.name
    if part.predictor.is_date or np.isnan(numbers).any():
        return None
    if are_years(numbers).all():
        return None if part.predictor.periods else "year"
    if not part.predictor.has_header:
        return part.unit or {12: "month", 31: "day"}.get(len(np.unique(numbers)))
    unit = part.unit or unit_in_header(name)
    return unit if unit in ("quarter", "month") else next((u for u in _NAMES_OF if fold(name) in _NAMES_OF[u]), None)


def _year_and_part(predictors: tuple[Predictor, ...], x: Floats, year_column: int) -> YearAndPart | None:
    year, part, years = Part.of(predictors, year_column), Part.of(predictors, 1 - year_column), x[:, year_column]
    are_counted = names_years(year.predictor.name) and np.isin(years, np.arange(100)).all()  # years 1, 2, 3
    if year.predictor.levels or year.predictor.is_date or part.predictor.is_date:
        return None
    if not (are_counted or are_years(years).all()) or not _repeats(years):
        return None
    places = part.numbers(x)
    if not (places >= 1).all():
        return None
    if year_column and not (_repeats(places) or part.unit or unit_in_header(part.predictor.name)):
        return None  # the first column is a timeline by itself
    if not (unit := part.unit or _unit_of_numbers(part.predictor, int(places.max()))):
        return None
    if unit == "week":
        _refuse_weeks_in_the_wrong_year(year, part, years, places)
    first_place = first_place_of(years, places, MOST_IN_A_YEAR[unit]) if unit in ("month", "quarter") else 1
    is_fiscal = year.predictor.periods is not None
    if first_place is None and is_fiscal and unit == "month" and (part.predictor.levels or part.predictor.periods):
        raise IntervalError(
            f"{year.predictor.name} holds fiscal years, and the order of the rows does not show in which month they "
            "start. Sort the rows by time, or give one column of dates."
        )
    joined = YearAndPart(year, part, year_parts(unit, years, places, is_fiscal, first_place or 1))
    return None if np.isnan(joined.times(x)).any() else joined


def _refuse_weeks_in_the_wrong_year(year: Part, week: Part, years: Floats, weeks: Floats) -> None:
    """YEAR and ISOWEEKNUM of 30 December 2024 make 2024 week 1, between 2024 week 52 and 2025 week 2."""
    steps = np.diff(53 * years + weeks)
    if len(rows := np.flatnonzero((np.abs(steps[:-1]) > 50) & (np.abs(steps[:-1] + steps[1:] - 2.5) < 2)) + 1):
        raise IntervalError(
            f"{week.predictor.name} {weeks[rows[0]]:g} of {year.predictor.write(years[rows[0]])} stands at the other "
            "end of that year. Give a week that spans New Year the year that it is numbered in, or use dates."
        )


def _repeats(values: Floats) -> bool:
    return len(np.unique(values)) < len(values)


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
