"""What one cell or one header says of periods, without the evidence of a column."""

import datetime as dt
import re
from functools import lru_cache
from typing import Any, NamedTuple

from xl_intervals.inputs.cells import fold, tidy
from xl_intervals.inputs.periods.spellings import (
    DAY_WORDS,
    HOUR_WORDS,
    MARKS,
    TEXTS,
    UNIT_WORDS,
    WITHOUT_YEAR,
    Form,
    read_text,
)
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR, UNIT_OF_MONTHS
from xl_intervals.inputs.text.months import month_named
from xl_intervals.inputs.text.numbers import number_shape, without_flag
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE, shape_of
from xl_intervals.inputs.text.written_dates import date_shape

_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d|FY ?\d\d", re.IGNORECASE)
_WHOLE_YEAR = re.compile(r"(?:ann(?:\.|ual)?|(?:full |whole )?year(?:ly)?|fy|jahr|année|año)(?: (?:av\w+|mean|total))?")
# In a header, the shortest words for a unit may mean anything.
_UNIT_OF_WORD = {word: unit for unit, words in UNIT_WORDS.items() for word in words.split("|") if len(word) > 4}
_UNIT_OF_WORD |= dict.fromkeys(("mes", "mês", "mese", "mois", "mo", "mon", "mth", "yymm"), "month")
_UNIT_OF_WORD |= dict.fromkeys(("week", "wk", "kw", "uge", "uke"), "week") | {"qtr": "quarter", "月": "month"}
_TIME_WORD = re.compile(
    "|".join(rf"\b{word}\b" if len(word) < 4 and word != "qtr" else word for word in sorted(_UNIT_OF_WORD)[::-1])
    + r"|date|datum|fecha|yyyy(?!mm$)|yy(?=yymm)|\bym\b"
)
_COUNTED_IN = {unit: UNIT_WORDS[unit] for unit in ("quarter", "month", "week")} | {"day": DAY_WORDS, "hour": HOUR_WORDS}
_KIND_OF_MARK = {mark: kind for kind, marks in MARKS.items() for mark in marks.split("|")}
_NAMES_OF_YEARS = {"year", "years", "fy", "jahr", "année", "año", "ano", "anno", "jaar", "år", "rok", "yıl", "год"}
_OTHER_HEADER_WORD = re.compile(
    r"year|yr|fiscal|fy|cal(?:endar)?|iso|posting|reporting|jahr|code|key|name|id|num(?:ber)?"
)


class Named(NamedTuple):
    unit: str
    year: str  # "" if it names none
    part: str  # the rest of the cell, such as "Jan"
    place: int


@lru_cache(maxsize=256)
def unit_in_header(name: str) -> str | None:
    """The unit, or "" for none in particular, if a header speaks of time alone: "Fiscal week", not "Rent a week"."""
    words = re.sub(r"[\W_\d]+", " ", fold(name))
    rest = _OTHER_HEADER_WORD.sub("", _TIME_WORD.sub("", words)).replace(" ", "")
    if not _TIME_WORD.search(words) or rest not in ("", "e", "o", "s", "no", "nr", "mm", "ww", "q", "mmdd", "of"):
        return None
    units = {_UNIT_OF_WORD.get(word) for word in _TIME_WORD.findall(words)}
    return next((unit for unit in ("week", "quarter", "month", "half-year") if unit in units), "")


def unit_counted(text: str) -> str | None:
    """The one unit that a text such as "Week 7" or "Months since launch" speaks of."""
    words = {stem for word in re.findall(r"[^\W\d_]+", fold(text)) for stem in (word, word.removesuffix("s"))}
    words -= {"t", "k", "s", "v", "kw", "mm", "sem"}  # these may mean other things
    units = {unit for unit, names in _COUNTED_IN.items() if words.intersection(names.split("|"))}
    return units.pop() if len(units) == 1 else None


def names_years(name: str) -> bool:
    return fold(name) in _NAMES_OF_YEARS


def names_periods(name: str) -> bool:
    """Whether a user may mean a table's periods by this name."""
    return fold(name) in ("time", "day") or names_years(name) or unit_in_header(name) is not None


def period_text(cell: str) -> str:
    """As the spellings expect it: tidy, and without a flag such as " p"."""
    return without_flag(tidy(cell[:200]))


@lru_cache(maxsize=4096)
def forms_of(*cells: str) -> tuple[Form, ...]:
    """The spellings that any of these texts fits. Only a month's name has no digit."""
    texts = set(map(period_text, cells))
    forms = TEXTS + WITHOUT_YEAR if re.search(r"\d", "".join(texts)) else WITHOUT_YEAR[:1]
    return tuple(form for form in forms if any(read_text(form, text) for text in texts))


def mark_of(text: str) -> str:
    """The key of MARKS for a period such as "Apr-24A", "May-24 Budget" or "2025E"; otherwise ""."""
    text = tidy(text[:200])
    readings = (read_text(form, text) for form in forms_of(text))
    mark = next((reading.part("mark") for reading in readings if reading), "")
    return "" if mark == "b" else kind_of_figures(mark)  # a small b points to a footnote


def kind_of_figures(word: str) -> str:
    """The key of MARKS for a word such as "Actual" or "Fcst"; otherwise ""."""
    return _KIND_OF_MARK.get(fold(word), "")


def is_year(cell: Any) -> bool:
    if isinstance(cell, str):
        cell = float(cell) if re.fullmatch(r"\s*[0-9]{4}\s*", cell) else None
    return isinstance(cell, (float, int)) and 1900 <= cell <= 2100 and cell == int(cell)


def is_whole_year(text: str) -> bool:
    """In any spelling, such as "FY24" or "2023/24"."""
    return any(form.unit == "year" for form in forms_of(text))


def is_year_or_date(cell: Any) -> bool:
    if not isinstance(cell, str):
        return is_year(cell) or isinstance(cell, dt.date)
    shape = shape_of(cell[:LONGEST_SHAPE])
    return is_year(cell) or (not number_shape(shape) and bool(date_shape(shape)))


def is_period(cell: Any) -> bool:
    """In any spelling."""
    if is_year_or_date(cell) or is_part_of_year(cell):
        return True
    if not _is_wording(cell):
        return False
    is_counted = bool(re.search(r"[^\W\d]{3}", cell))  # "Month 14", but not "M14"
    return any(form.has_years or (is_counted and form.unit == "count") for form in forms_of(cell[:100]))


def _is_wording(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.replace(".", "").isdecimal()


def is_part_of_year(cell: Any) -> bool:
    """Such as "Jan", "Q1" or "Week 5", with no year. M1 and V1 may be any variables."""
    named = period_named(cell)
    if not named or named.year or named.unit == "year":
        return False
    return named.part[0] in "Qq" or not re.fullmatch(r"\D\W?\d+", named.part)


def period_named(cell: Any) -> Named | None:
    """A year or a part of one. None for a date, and for a code such as 202401."""
    if is_year(cell):
        return Named("year", str(int(cell)), "", 1)
    return _named_by(cell[:100]) if _is_wording(cell) else None


@lru_cache(maxsize=4096)
def _named_by(text: str) -> Named | None:
    text = period_text(text)
    if (date := date_shape(shape_of(text[:LONGEST_SHAPE]))) and "day" in date.fields:
        return None  # or "6 May 24" would be month 6 of the academic year 24
    year = found[0] if (found := _YEAR.search(text)) else ""
    part = without_flag(text.replace(year, "", 1)).strip(" *-/_,")
    if (year and not part) or _WHOLE_YEAR.fullmatch(part.lower()):
        return Named("year", year, "", 1)
    for spelt in (text, f"2000 {part}") if any(map(str.isalpha, part)) else (text,):
        readings = {form.unit: reading for form in TEXTS[::-1] if (reading := read_text(form, spelt))}
        if "year" in readings:  # 2011-12 may be a year or a month
            return None
        if readings:
            unit = max(readings, key=MOST_IN_A_YEAR.__getitem__)  # S1 may be a half-year, but not beside S3
            reading = readings[unit]
            if opening := month_named(reading.part("opening")):
                unit = UNIT_OF_MONTHS.get((reading.place - opening) % 12 + 1, unit)
            return Named(unit, year or (reading.part("year") if spelt is text else ""), part, reading.place)
    return None
