"""Tables whose periods run across, with names down the side. Each row is then a series."""

import re
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import Any

from xl_intervals.core.terms import MAX_TERMS
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn, SourceCells, Wanted
from xl_intervals.inputs.files.header import (
    Header,
    Rows,
    did_you_mean,
    first_name,
    is_empty,
    listed,
    named_header,
    unknown_column,
)
from xl_intervals.inputs.files.period_row import PERIOD, PeriodRow, find_periods, holds_periods
from xl_intervals.inputs.files.stacked import take_stacked
from xl_intervals.inputs.periods.names import is_period, names_periods
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.headers import cell_as_name

_SIDE_COLUMNS = 8
_FOOTNOTES = re.compile(r"(?: ?(?:\(\d+\)|\[[^]]*\]|\*)|(?: |(?<=[a-z]{3}))\d\d?(?:,\d)*|[¹²³⁴⁵⁶⁷⁸⁹])+$")


def take_across(sheet: SourceCells, header: Header, wanted: Wanted) -> Extract | None:
    """None if the table runs down, or if its side lacks a wanted name."""
    if not wanted.names:
        return _take_rows(sheet, wanted) if _is_plainly_across(sheet.head, header.row) else None
    if not header.missing and header.merit[2] > 1:
        return None
    periods = find_periods(sheet.head, 2)
    if periods and (extract := take_stacked(sheet, periods, wanted)):
        return extract
    if periods and header.missing:
        return _take_rows(sheet, wanted)
    side = {fold(cell_as_name(cell)) for row in sheet.head for cell in row[:_SIDE_COLUMNS]}
    return _take_rows(sheet, wanted) if side & set(map(fold, header.missing)) else None


def _is_plainly_across(head: Rows, header_row: int) -> bool:
    """With no name to go by, it takes a header of periods and a different word at the side of each row."""
    if header_row < 0 or not head or not holds_periods(head[header_row]):
        return False
    sides = list(filter(None, map(first_name, head[header_row + 1 :])))
    return all(any(map(str.isalpha, name)) and not is_period(name) for name in sides) and len(set(sides)) == len(sides)


def _take_rows(sheet: SourceCells, wanted: Wanted) -> Extract | None:
    """The wanted rows as columns, if one column at the side names them all."""
    periods = find_periods(sheet.head)
    over = periods.row if periods else -1
    keys = set(map(_without_notes, wanted.all))
    kept: dict[int, Sequence[Any]] = {}
    for at, row in enumerate(sheet.rows()):
        is_series = wanted.every_column and 0 <= over < at and len(kept) <= MAX_TERMS
        is_wanted = is_series or keys & {_without_notes(cell_as_name(cell)) for cell in row[:_SIDE_COLUMNS]}
        if periods and at == over:
            kept[at] = periods.cells
        elif is_wanted and row not in islice(kept.values(), MAX_TERMS):  # a summary may repeat a row
            kept[at] = row
    for side in range(_SIDE_COLUMNS):
        names = {at: first_name(row[side : side + 1]) for at, row in kept.items()}
        if any(names.values()) and (found := _rows_by_name(sheet, names, periods, wanted)) is not None:
            break
    else:
        return None
    start = max(side + 1, periods.start if periods else 0)
    if periods:
        own_name = names[over] if names_periods(names[over]) else PERIOD
        names[over] = next((name for name, at in found.items() if at == over), own_name)
    for at, name in names.items() if wanted.every_column else ():
        if name and at not in found.values() and not all(map(is_empty, kept[at][start:])):
            found[f"{name} (row {sheet.first_row + at})" if name in found else name] = at

    cells = list(zip_longest(*(kept[at][start:] for at in found.values())))
    heads = [*periods.cells[start:], *[None] * len(cells)] if periods else []
    for at, each in enumerate(cells) if periods else ():
        is_flag = is_empty(heads[at]) and not re.search(r"\d", str(each))  # as Eurostat puts beside each value
        if periods and (is_flag or start + at in periods.skipped):
            cells[at] = (None,) * len(each)
    while cells and all(map(is_empty, cells[-1])):
        cells.pop()
    if not cells:
        return None
    columns = {
        name: FileColumn(names[at] if name in wanted.names else name, sheet.first_row + at - 1, list(series))
        for (name, at), series in zip(found.items(), zip(*cells, strict=True), strict=True)
    }
    extract = Extract(sheet.source, sheet.first_column + start + 1, columns, has_addresses=True, across=True)
    extract.remarks = [
        Remark("Data across", "The data run across, so each row was read as a series, named by its side.")
    ]
    if periods:
        extract.captions = {at - start: text for at, text in periods.captions.items() if 0 <= at - start < len(cells)}
        extract.margin = {names[over]: heads[: len(cells)]}
        extract.remarks += periods.remarks
    return extract


def _rows_by_name(
    sheet: SourceCells, names: dict[int, str], periods: PeriodRow | None, wanted: Wanted
) -> dict[str, int] | None:
    found: dict[str, list[int]] = {}
    for name in wanted.all:
        rows = [at for at, own in names.items() if fold(own) == fold(name)]
        rows = rows or [at for at, own in names.items() if _without_notes(own) == fold(name)]
        if periods:  # a title may repeat a name
            rows = [at for at in rows if at >= periods.row] or ([periods.row] if periods.answers_to(name) else rows)
        if rows:
            found[name] = rows
        elif name in wanted.names:
            return None
    for name, rows in found.items():
        if len(rows) > 1:
            raise IntervalError(
                f'{sheet.source} has "{name}" at the side of rows {sheet.first_row + rows[0]} and '
                f"{sheet.first_row + rows[1]}. Give each series a name of its own."
            )
    return {name: rows[0] for name, rows in found.items()}


def _without_notes(name: str) -> str:
    """Without the marks of footnotes, as in "Food 5"."""
    return fold(_FOOTNOTES.sub("", name[:200]))


def unknown_name(sheet: SourceCells, header: Header) -> IntervalError:
    """Where periods run across, the names to offer are those at the side."""
    periods = find_periods(sheet.head, 2) if header.missing else None
    if not periods or not periods.start or (periods.row != header.row and not holds_periods(sheet.head[periods.row])):
        return unknown_column(header, sheet.source)
    rows = [row for row in sheet.head[periods.row + 1 :] if first_name(row[periods.start :])]
    names = [name for row in rows if (name := first_name(row[: periods.start]))]
    if not names:
        return IntervalError(f"{sheet.source} has no named rows under its periods in row {periods.row + 1}. Add them.")
    side = first_name(periods.cells[: periods.start]) or "A"
    unknown = [
        name for name in header.missing if not (names_periods(name) or named_header(0, names, ()).positions(name))
    ]
    missing = (unknown or header.missing)[0]
    if all(map(is_period, names)):
        advice = f'To read its cells as one series, give --y any name, with --x "{side}" --x {PERIOD}.'
    else:
        advice = f'Name one as --y, with --x {PERIOD}. For all of them, give --y any name and add --by "{side}".'
    return IntervalError(
        f'{sheet.source} has no row or column "{missing}".{did_you_mean(missing, names)} Its periods run across, '
        f"and its rows are: {listed(names)}. {advice}"
    )
