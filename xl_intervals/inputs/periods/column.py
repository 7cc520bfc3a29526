"""The periods of one column: its cells as times, and times in its own spelling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nan

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.inputs.periods.spellings import TEXTS, UNIX, Form, Reading, Readings, read_codes, read_text
from xl_intervals.inputs.periods.units import YearParts, year_parts
from xl_intervals.inputs.text.dates import LIKELY_SERIALS, date_of, write_date
from xl_intervals.inputs.text.months import month_named, names_like

_LIKELY_DAYS = (20 * 365, 50 * 365)  # before and after a history: a bare number further off is no date
_FIELDS_OF_DIGITS = {
    "YYYY": "{year}", "YY": "{yy:02}", "P": "{place}", "PP": "{place:02}", "PPP": "{place:03}",
    "MM": "{date:%m}", "DD": "{date:%d}", "hh": "{date:%H}", "mm": "{date:%M}", "ss": "{date:%S}",
}  # fmt: skip
_A_MOMENT = 2e-5  # less than any period, in days or in years


@dataclass(frozen=True, slots=True)
class Periods:
    """Where they name no year, a period's time is its count: January is 1, and the next January 13."""

    form: Form
    parts: YearParts
    template: str  # such as "FY{yy:02} Q{place}"
    latest: Reading | None  # of a text
    names: tuple[str, ...]  # of its months or quarters, if it names them
    first: float  # the times of its earliest and latest periods
    last: float
    looks_ahead: bool = False  # a scenario with no year means the next such period, not the one in the history
    is_one_year: bool = False  # with no years, and groups: a month that comes again is the next group's

    @staticmethod
    def of(form: Form, found: Readings, first_place: int = 1) -> "Periods":
        parts = year_parts(form.unit, found.years, found.places, any(found.spelt("fiscal", "next")), first_place)
        times = parts.times(found.years, found.places)
        latest = max(found.texts, key=lambda text: (text.year, text.place, text.match[0]), default=None)
        is_padded = all(len(place) > 1 for place in found.spelt("place"))
        template = _template_of_text(latest, is_padded) if latest else _template_of_code(form.pattern)
        names = names_like(found.spelt("name")) if latest and latest.part("name") else ()
        return Periods(form, parts, template, latest, names, np.fmin.reduce(times), np.fmax.reduce(times))

    @property
    def example(self) -> str:
        return self.latest.match[0] if self.latest else self.write(self.last)

    @property
    def unit(self) -> str:
        return "period" if self.parts.unit == "count" else self.parts.unit

    @property
    def has_dates(self) -> bool:
        return self.parts.has_dates

    @property
    def has_years(self) -> bool:
        return self.form.has_years

    @property
    def lacks_its_year(self) -> bool:
        """Like "Jan" or "Q1", which come round again."""
        return not self.has_years and self.form.unit != "count"

    def times_of_codes(self, values: Floats) -> Floats:
        """NaN for a number that is no code of this column."""
        return self.parts.times(*read_codes(self.form, values)) if self.form.is_code else np.full(len(values), nan)

    def times_of(self, texts: Sequence[str], codes: Ints, is_history: bool) -> Floats:
        """For rows that hold `texts[codes]`, in this spelling or another of the same unit. NaN for anything else."""
        others = [form for form in TEXTS if form.unit == self.form.unit and self.has_years]
        forms = others if self.form.is_code else [self.form, *others]
        years, places = np.array([self._read(forms, text) for text in texts], float).reshape(-1, 2).T
        if self.has_years:
            return self.parts.times(years, places)[codes]
        times = places[codes]
        if self.lacks_its_year and (fits := times <= self.parts.per_year).any():
            times[~fits], times[fits] = np.nan, self._in_their_years(times[fits], is_history)
        return times

    def _read(self, forms: list[Form], text: str) -> tuple[float, float]:
        """FY24 Q1 is no calendar quarter, and FY2013 may be 2012-13 or 2013-14."""
        is_split = bool(self.latest and self.latest.part("next"))
        for form in forms:
            found = read_text(form, text)
            if found and bool(found.part("next")) == is_split and not (self.has_dates and found.part("fiscal")):
                return found.year, found.place
        return nan, nan

    def _in_their_years(self, places: Floats, is_history: bool) -> Floats:
        """Scenarios fall in the history's first year, or in the year after its end, and may run on from there."""
        running = running_on(places, self.parts.per_year)
        if is_history and not self.is_one_year:
            return running
        start = self.last + 1 if self.looks_ahead and not is_history else self.first
        times = start + (places - start) % self.parts.per_year
        return running - running[0] + times[0] if not is_history and (np.diff(running) == 1).all() else times

    def may_stand_beside(self, values: Floats, is_date: bool, is_history: bool) -> Mask:
        """Which other values are times too: dates near the periods, or numbers beside a count."""
        if not self.has_dates:
            return np.isfinite(values) & (self.form.unit == "count")
        earliest, latest = self.first - _LIKELY_DAYS[0], self.last + _LIKELY_DAYS[1]
        if is_date:
            earliest, latest = min(earliest, LIKELY_SERIALS[0]), max(latest, LIKELY_SERIALS[1])
        may_be_slips = is_history and self.form.is_code and not is_date
        return (values >= earliest) & (values <= latest) & (not may_be_slips)

    def write(self, time: float) -> str:
        """As the column would spell it. A time that starts no period is written as a date or a number."""
        period = None
        if not self.template:
            return write_date(time)
        if self.has_years:
            period = self.parts.period_at(time)
            if self.unit != "time" and period == self.parts.period_at(time - _A_MOMENT):
                period = None
        elif isfinite(time) and time % 1 == 0:
            period = 0, int((time - 1) % self.parts.per_year + 1 if self.lacks_its_year else time)
        if period is None:
            return write_date(time) if self.has_dates else f"{time:.10g}"
        year, place = period
        fields: dict[str, int | str] = {"year": year, "yy": year % 100, "next": year + 1, "nn": (year + 1) % 100}
        if self.latest and self.names:
            opening = place - self.latest.place + month_named(self.latest.part("opening"))
            fields |= {"name": self.names[place - 1], "opening": self.names[(opening - 1) % len(self.names)]}
        return self.template.format(place=place, date=date_of(time) if self.has_dates else None, **fields)


def running_on(places: Floats, per_year: int) -> Floats:
    """Places in the year, down the rows, as a count: January after December is 13."""
    most_back = per_year // 2 - 1
    running = places[0] + np.append(0, np.cumsum((np.diff(places) + most_back) % per_year - most_back))
    return np.asarray(running - (running.min() - 1) // per_year * per_year)


def _template_of_code(picture: str) -> str:
    """Nobody can read a Unix time, so it has none and is written as a date."""
    return "" if picture.startswith(UNIX) else re.sub(r"(\w)\1*", lambda run: _FIELDS_OF_DIGITS[run[0]], picture)


def _template_of_text(example: Reading, is_padded: bool) -> str:
    fields = {
        "year": "{year}" if len(example.part("year")) == 4 or example.part("counted") else "{yy:02}",
        "next": "{next}" if len(example.part("next")) == 4 else "{nn:02}",
        "place": f"{{place:0{len(example.part('place')) if is_padded else 1}}}",
        "name": "{name}",
        "opening": "{opening}",
        **dict.fromkeys(("flag", "aside", "within"), ""),
    }
    text = example.match[0]
    for name in sorted(filter(example.part, fields), key=example.match.start, reverse=True):
        text = text[: example.match.start(name)] + fields[name] + text[example.match.end(name) :]
    return text.strip()
