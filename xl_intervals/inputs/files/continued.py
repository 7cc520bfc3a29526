"""One history that is kept in parts: a sheet for each year, or the years side by side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn
from xl_intervals.inputs.files.header import is_empty
from xl_intervals.inputs.periods.names import is_part_of_year, is_period, period_named, unit_in_header
from xl_intervals.inputs.remarks import Remark

_YEAR = re.compile(r"(?<!\d)(?:(?:fy ?)?(?:19|20)\d\d|fy ?\d\d)(?:[-/]\d\d)?(?!\d)")
_FEWEST_PERIODS = 3


def in_series(first: str, titles: Sequence[str]) -> list[str]:
    """The titles that differ from `first` in their period alone, as "Sales 2023" does from "Sales 2024", and itself.
    They are in time order where they name years."""
    subject = _subject(first)
    found = [title for title in titles if subject is not None and _subject(title) == subject]
    return sorted(found, key=_time_of) if all(map(_YEAR.search, map(fold, found))) else found


def _subject(title: str) -> str | None:
    """What a title says beside its period. None if it names none."""
    if period_named(title):
        return ""
    rest, years = _YEAR.subn("", fold(title))
    return rest if years == 1 else None


def _time_of(title: str) -> tuple[list[str], int]:
    named = period_named(title)
    return _YEAR.findall(fold(title)), named.place if named else 0


def carry_on(parts: Sequence[Extract], are_titled: bool) -> bool:
    """Whether they have the same columns, and one of those has periods that no two parts share. Under titles, the
    periods may be months with no year."""
    if len(parts) < 2 or any(part.across or part.columns.keys() != parts[0].columns.keys() for part in parts):
        return False
    for name, cells in _periods(parts[0]):
        each = [dict(_periods(part)).get(name, set()) for part in parts[1:]]
        lack_years = all(is_part_of_year(cell) or not is_period(cell) for cell in cells)
        if all(each) and (are_titled if lack_years else sum(map(len, [cells, *each])) == len(cells.union(*each))):
            return True
    return False


def _periods(part: Extract) -> Iterator[tuple[str, set[Any]]]:
    for name, cells in {**part.margin, **{column.name: column.cells for column in part.columns.values()}}.items():
        first = [cell for cell in cells[: 2 * _FEWEST_PERIODS] if not is_empty(cell)]
        if sum(map(is_period, first)) >= _FEWEST_PERIODS:
            yield fold(name), set(filter(is_period, set(cells)))
        elif unit_in_header(name) and len(first) >= _FEWEST_PERIODS:  # months or weeks by their numbers
            yield fold(name), set(first)


def joined(parts: Sequence[Extract], source: str, sentence: str, sheets: Sequence[str] = ()) -> Extract:
    """The parts under each other. Each row is known by the cell of its first column."""
    first, starts = parts[0], np.cumsum([0, *(part.size for part in parts)]).tolist()
    if starts[-1] >= MAX_ROWS:
        raise IntervalError(f"{source} has more than the limit of {MAX_ROWS:,} rows. Keep fewer periods.")
    placed, leading = list(zip(parts, starts, strict=False)), next(iter(first.columns))
    hidden = [part.hidden + start for part, start in placed if part.hidden is not None]
    shared = [name for name in first.margin if all(name in part.margin for part in parts)]
    return replace(
        first,
        source=source,
        columns={
            name: FileColumn(own.name, None, [c for part in parts for c in part.columns[name].cells], own.number_format)
            for name, own in first.columns.items()
        },
        captions={start + row: text for part, start in placed for row, text in part.captions.items()},
        margin={name: [cell for part in parts for cell in part.margin[name]] for name in shared},
        across=True,
        hidden_count=sum(part.hidden_count for part in parts),
        hidden=np.concatenate(hidden) if hidden else None,
        remarks=[Remark("Parts", sentence), *(each for part in parts if sheets for each in part.remarks)],
        addresses=[
            (part.first_row + row, part.columns[leading].position or 0) for part in parts for row in range(part.size)
        ],
        sheets=[sheet for part, sheet in zip(parts, sheets, strict=False) for _ in range(part.size)],
    )
