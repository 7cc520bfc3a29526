"""A column of periods with other rows among them: years among its months, a 13th month, or "Last 12 months" under them.

The column need not be in the model: a file's margin shows as much.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.inputs.block import Others
from xl_intervals.inputs.cells import tidy
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.labels import spellings_in
from xl_intervals.inputs.periods.names import (
    Named,
    is_part_of_year,
    is_period,
    is_year,
    mark_of,
    period_named,
    unit_in_header,
)
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR
from xl_intervals.inputs.table import record
from xl_intervals.inputs.table.captions import caption_of
from xl_intervals.inputs.table.summaries.evidence import UNLIKELY
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE, shape_of
from xl_intervals.inputs.text.written_dates import date_shape

MOST_MIXED_ROWS = 20_000

_NUMBERED = re.compile(r"(?P<year>(?:19|20)\d\d)?[-/. ]*(?P<word>[^\W\d]*) ?(?P<place>\d{1,3})")
_UNIT_OF = {2: "half-year", 4: "quarter", 12: "month"}
_A_DAY = Named("day", "any", "", 1)
_FEWEST_ROWS = 6
_ROWS_PROBED = 40
_MOST_STRAYS = 12
_NO_ROWS = np.empty(0, np.intp)


class Mixed(NamedTuple):
    others: Ints  # the rows of periods that are longer or shorter than the column's own
    with_years: Others | None = None  # its own rows, each spelt with its year


def may_name_periods(name: str, cell: Any) -> bool:
    """A first look at a column, by its header and any one of its cells."""
    numbered = _NUMBERED.fullmatch(_as_text(cell))
    return unit_in_header(name) is not None or is_period(cell) or bool(numbered and numbered["year"])


def mixed_periods(column: Column, name: str, y: Floats, rows: Mask, beside: Iterable[Column]) -> Mixed | None:
    """None unless nearly all of these rows name periods, and most of those that have a y the shortest."""
    filled = (rows & (column.kinds != Kind.BLANK)).nonzero()[0]
    if not _FEWEST_ROWS < len(filled) < MOST_MIXED_ROWS:
        return None
    if len(whole_years := _numbered_whole_years(column, name, y, filled, beside)):
        return Mixed(whole_years)
    if not column.texts or (column.is_plain and not column.is_date):
        return None
    ends, dates = np.append(filled[:_ROWS_PROBED], filled[-3:]), set(column.date_rows.tolist())

    def named_in(row: int) -> Named | None:
        return period_named(column.cell(row)) or (_A_DAY if row in dates else None)

    if not (column.text_codes[ends].max() >= 0 and any(map(named_in, filled[len(filled) // 2 :][:3]))):
        return None
    if len({(each.unit, bool(each.year)) for each in map(named_in, ends.tolist()) if each}) < 2:
        return None
    named = {row: each for row in filled.tolist() if (each := named_in(row))}
    counts = Counter(each.unit for row, each in named.items() if not np.isnan(y[row]))
    unit = max(counts, key=MOST_IN_A_YEAR.__getitem__, default="")
    if counts[unit] < _FEWEST_ROWS or 2 * counts[unit] <= counts.total() or len(named) < 0.8 * len(filled):
        return None
    own = [row for row, each in named.items() if each.unit == unit]
    others = np.array([row for row, each in named.items() if each.unit != unit], np.intp)
    if unit == "day":
        return Mixed(others) if _step_inside(column.values[own], {named[row].unit for row in others}) else None
    return Mixed(others, _with_years(named, unit)) if _are_a_series(list(named.values()), unit) else None


def marked_periods(column: Column, rows: Mask) -> dict[str, Ints]:
    """By the reason to leave them out: plans, as "May-24F" after "Apr-24A", and part periods, as "May 2024 MTD"."""
    if not column.texts or (column.is_plain and not column.is_date):
        return {}
    worded = (rows & (column.text_codes >= 0)).nonzero()[0]
    if not len(worded) or not any(_mark_in(column, row) for row in (*worded[:1], *worded[-3:])):
        return {}
    _, firsts, codes = np.unique(column.text_codes[worded], return_index=True, return_inverse=True)
    marks = np.array([_mark_in(column, row) for row in worded[firsts].tolist()])[codes]
    series = {text[:-1] for text in column.texts if text.endswith("B")}
    if len(series & {text[:-1] for text in column.texts if text.endswith("A")}) > 1:
        return {}  # bonds and cohorts are called 2020A and 2020B
    # An estimate may be of a year that is over, unless the others are called actual.
    is_plan, is_part = (marks == "plan") | ((marks == "estimate") & ("actual" in marks)), marks == "part"
    others = np.setdiff1d(rows.nonzero()[0], worded[is_plan | is_part])
    if len(others) < 3 or not is_period(usual := column.cell(others[len(others) // 2])):
        return {}
    if period_named(usual):  # among whole months, "Jan 1-8, 2024" is a part too
        is_part |= marks == "days"
    return {record.PLAN: worded[is_plan], record.OTHER_PERIOD: worded[is_part]}


def _mark_in(column: Column, row: int) -> str:
    text = column.texts[column.text_codes[row]]
    date = date_shape(shape_of(text[:LONGEST_SHAPE]))
    return "days" if date and date.ends_a_range and "day" in date.fields else mark_of(text)


def _step_inside(dates: Floats, units: set[str]) -> bool:
    """Whether the dates keep a step that is shorter than those periods."""
    gaps = np.diff(np.unique(dates))
    if len(gaps) < _FEWEST_ROWS:
        return False
    step = np.median(gaps)
    return bool(np.mean(abs(gaps / step - 1) < 0.2) > 0.7) and all(365 / MOST_IN_A_YEAR[u] > 2 * step for u in units)


def _are_a_series(named: list[Named], unit: str) -> bool:
    """In a list of events, some of them known only by their year, periods would come unevenly or far apart."""
    if not any(each.year or is_part_of_year(each.part) for each in named):
        return False  # P1 and T1 may be any codes
    own = Counter(each for each in named if each.unit == unit and each.year)
    if len(own) < _FEWEST_ROWS or any(not each.year for each in named if each.unit == unit):
        return True
    times, years = sorted(own.values()), {each.year for each in own}
    is_even = times[len(times) * 9 // 10] <= 1.5 * times[len(times) // 10]
    return is_even and 2 * len(own) >= min(MOST_IN_A_YEAR[unit], 12) * (len(years) - 1)


def _numbered_whole_years(column: Column, name: str, y: Floats, rows: Ints, beside: Iterable[Column]) -> Ints:
    """Statistical offices number a whole year as month 13 or 0, or quarter 5. But a business may have 13 periods."""
    example = _NUMBERED.fullmatch(_as_text(column.cell(rows[len(rows) // 2])))
    if not example or ((named_unit := unit_in_header(name)) is None and not example["year"]):
        return _NO_ROWS
    spellings, codes = spellings_in(column, rows)
    found = [_NUMBERED.fullmatch(text or _as_text(meaning)) for text, meaning in spellings]
    places = np.array([*(int(match["place"]) if match else -1 for match in found), -1])[codes]
    if np.mean(places < 0) > 0.2:
        return _NO_ROWS
    rows, places = rows[places >= 0], places[places >= 0]
    places //= np.gcd.reduce(places) or 1  # 2024.1 was written as 2024.10
    extra = 0 if places.min() == 0 else int(places.max())
    per_year = int(places.max()) - bool(extra)
    if per_year not in _UNIT_OF or len(np.unique(places)) != per_year + 1:
        return _NO_ROWS
    if not extra:  # with no year, a count from 0 may be the months since a launch
        return rows[places == 0] if len({match["year"] for match in found if match}) > 1 else _NO_ROWS
    is_lettered = example["word"].upper() == {2: "S", 4: "Q", 12: "M"}[per_year]
    # With no year, "M13" may be the thirteenth month since a launch, but that is not counted from "M01".
    is_padded = all(len(match["place"]) > 1 for match in found if match)
    is_named = is_lettered or named_unit == _UNIT_OF[per_year]
    is_beside_years = any(is_year(other.cell(rows[0])) for other in beside)
    is_impossible = (is_lettered and is_padded) or (is_named and (example["year"] or is_beside_years))
    if is_impossible or _sum_up_their_years(y[rows], np.flatnonzero(places == extra), per_year):
        return rows[places == extra]
    return _NO_ROWS


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.2f}" if cell == round(cell, 2) else ""
    return str(cell).strip()[:100]


@np.errstate(all="ignore")
def _sum_up_their_years(y: Floats, positions: Ints, per_year: int) -> bool:
    """Whether those ys are all empty or 0 among others that are not, or are sums or means of the rows next to them."""
    if not np.nan_to_num(y[positions]).any():
        return len(positions) > 1 and bool(np.mean(np.abs(np.delete(y, positions)) > 0) > 0.95)
    chances = []
    for at in positions.tolist():
        years = [
            each for each in (y[max(at - per_year, 0) : at], y[at + 1 : at + 1 + per_year]) if len(each) == per_year
        ]
        misses = [
            abs(y[at] - whole) / each.std() for each in years for whole in (each.sum(), each.mean()) if each.std()
        ]
        chances += [min(known)] if (known := [miss for miss in misses if miss == miss]) else []
    return bool(chances) and min(2 * float(np.quantile(chances, 0.8)), 1) ** len(chances) <= UNLIKELY


def rows_that_are_no_period(column: Column, name: str, y: Floats, live: Mask) -> list[int]:
    """In a table with a row for each period: rows at its ends such as "Opening balance", "TTM" or "% of budget"."""
    rows = _NO_ROWS if column.is_plain else (live & ~np.isnan(y)).nonzero()[0]
    if not _FEWEST_ROWS < len(rows) < MOST_MIXED_ROWS or Kind.WORD not in (
        column.kinds[rows[0]],
        column.kinds[rows[-1]],
    ):
        return []
    middle = rows[len(rows) // 2]
    usual = _outline(str(column.cell(middle)))

    def is_stray(row: int) -> bool:
        text = str(column.cell(row))
        if column.kinds[row] != Kind.WORD or not any(map(str.isalpha, text)):
            return False
        is_slip = _outline(text.partition("(")[0]) in (usual, usual + "a", "9a", "9a9")
        return bool(caption_of(text) or not is_slip) and not is_period(text)

    ends = (rows[: _MOST_STRAYS + 1].tolist(), rows[::-1][: _MOST_STRAYS + 1].tolist())
    strays = [row for end in ends for row in takewhile(is_stray, end)]
    if not strays or len(strays) > min(_MOST_STRAYS, len(rows) / 3) or not may_name_periods(name, column.cell(middle)):
        return []
    rest = np.setdiff1d(rows, strays)
    is_ordinary = y[rest].min() <= y[strays[0]] <= y[rest].max() and not caption_of(str(column.cell(strays[0])))
    if len(strays) == 1 and is_ordinary:  # "Launch" or "Today" may be a period's name
        return []
    spellings, _ = spellings_in(column, rest)
    are_periods = [column.kinds[row] == Kind.NUMBER or is_period(column.cell(row)) for row in rest[:_ROWS_PROBED]]
    return strays if len(spellings) > 0.9 * len(rest) and np.mean(are_periods) > 0.9 else []


def _outline(text: str) -> str:
    """The same for "Jan 2024" and "Jnue 2025"."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", tidy(text[:100])))


def _with_years(named: dict[int, Named], unit: str) -> Others | None:
    own = {row: each for row, each in named.items() if each.unit == unit}
    if all(each.year for each in own.values()):
        return None
    texts, year = [], ""
    places: list[int] = []
    for each in named.values():
        if each.year and each.year != year:
            year, places = each.year, []
        if each.unit == unit:
            places.append(each.place)
            # A year over its months may be fiscal. But one that was not written again cannot have come round.
            is_in_order = places in (sorted(places), sorted(places, reverse=True))
            if not year or len(set(places)) < len(places) or not (is_in_order or len(own) > MOST_IN_A_YEAR[unit]):
                return None
            texts.append(f"{year} {each.part}")
    return np.array(list(own), np.intp), texts
