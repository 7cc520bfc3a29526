"""Tables whose periods run across, with names down the side. Each row is then a series."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from xl_intervals.core.terms import MAX_TERMS
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn, Wanted
from xl_intervals.inputs.files.header import Header, Rows, is_empty, listed, nearest_name, unknown_column
from xl_intervals.inputs.files.period_row import find_periods, holds_periods
from xl_intervals.inputs.files.stacked import stacked_layout, take_stacked
from xl_intervals.inputs.periods.names import is_period, names_periods
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name

PERIOD = "Period"

_SIDE_COLUMNS = 8
_FOOTNOTES = re.compile(r"(?: ?(?:\(\d+\)|\[[^]]*\]|\*)|(?: |(?<=[a-z]{3}))\d\d?(?:,\d)*|[¹²³⁴⁵⁶⁷⁸⁹])+$")


def may_run_across(header: Header, head: Rows, wanted: Wanted) -> bool:
    """With no name to go by, it takes a header of periods and a different word at the side of each row."""
    if not wanted.names:
        if header.row < 0 or not holds_periods(head[header.row]):
            return False
        sides = [
            next(cell for cell in row if not is_empty(cell))
            for row in head[header.row + 1 :]
            if any(map(cell_as_name, row))
        ]
        are_words = all(isinstance(cell, str) and any(map(str.isalpha, cell)) and not is_period(cell) for cell in sides)
        return are_words and len(set(sides)) == len(sides)
    side = {fold(cell_as_name(cell)) for row in head for cell in row[:_SIDE_COLUMNS]} if header.missing else set()
    return bool(header.missing) and (any(fold(name) in side for name in header.missing) or bool(find_periods(head, 2)))


def take_rows(
    head: Rows, rows: Iterable[Sequence[Any]], source: str, wanted: Wanted, first_row: int = 1, first_column: int = 0
) -> Extract | None:
    """The wanted rows as columns; None if no column at the side names them all. `rows` start with the head."""
    if layout := stacked_layout(head, wanted, first_column):
        return take_stacked(layout, rows, source, wanted, first_row, first_column)
    period_row = find_periods(head)
    periods = period_row.row if period_row else None
    keys = {_key(name) for name in (*wanted.names, *wanted.optional)}
    kept: dict[int, Sequence[Any]] = {}
    for at, row in enumerate(rows):
        is_series = wanted.every_column and periods is not None and at > periods and len(kept) <= MAX_TERMS
        is_wanted = is_series or keys & {_key(cell_as_name(cell)) for cell in row[:_SIDE_COLUMNS]}
        if at == periods or (is_wanted and row not in list(kept.values())[:MAX_TERMS]):  # a summary may repeat a row
            kept[at] = period_row.cells if period_row and at == periods else row
    for side in range(_SIDE_COLUMNS):
        names = {at: cell_as_name(row[side]) if side < len(row) else "" for at, row in kept.items()}
        if (found := _rows_by_name(names, periods, wanted, source, first_row)) is not None:
            break
    else:
        return None
    start = side + 1
    if periods is not None:
        start = max(start, period_row.start if period_row else 0)
        names[periods] = next((name for name, at in found.items() if at == periods), names[periods] or PERIOD)
    if wanted.every_column:
        for at, name in names.items():
            if name and at not in found.values() and not all(map(is_empty, kept[at][start:])):
                found[f"{name} (row {first_row + at})" if name in found else name] = at
    cells = list(zip_longest(*(kept[at][start:] for at in found.values())))
    skipped = period_row.skipped if period_row else ()
    cells = [(None,) * len(each) if at in skipped else each for at, each in enumerate(cells, start)]
    # A word under no period is a flag, such as Eurostat puts beside each value.
    if periods is not None and periods in found.values():
        over = list(found.values()).index(periods)
        is_flag = (is_empty(each[over]) and not re.search(r"\d", str(each)) for each in cells)
        cells = [(None,) * len(each) if flag else each for each, flag in zip(cells, is_flag, strict=True)]
    while cells and all(map(is_empty, cells[-1])):
        cells.pop()
    if not cells:
        return None
    columns = {
        name: FileColumn(names[at] if name in wanted.names else name, first_row + at - 1, list(series))
        for (name, at), series in zip(found.items(), zip(*cells, strict=True), strict=True)
    }
    captions = {} if periods is None else captions_by_row(kept[periods][start : start + len(cells)])
    remark = Remark("Data across", "The data run across, so each row was read as a series, named by its side.")
    remarks = [remark, *(period_row.remarks if period_row else ())]
    margin = {} if periods is None else {names[periods]: (*kept[periods][start:], *[None] * len(cells))[: len(cells)]}
    return Extract(
        source, first_column + start + 1, columns, None, True, captions, margin, across=True, remarks=remarks
    )


def _rows_by_name(
    names: dict[int, str], periods: int | None, wanted: Wanted, source: str, first_row: int
) -> dict[str, int] | None:
    found: dict[str, int] = {}
    twice = []
    for name in (*wanted.names, *wanted.optional):
        rows = [at for at, own in names.items() if fold(own) == fold(name)]
        rows = rows or [at for at, own in names.items() if _key(own) == fold(name)]
        rows = [at for at in rows if periods is None or at >= periods] or rows  # a title may repeat a name
        if not rows and periods is not None and names_periods(name):
            rows = [periods]
        if rows:
            found[name] = rows[0]
            twice += [(name, rows)] if len(rows) > 1 else []
        elif name in wanted.names:
            return None
    if not any(names.values()):
        return None
    for name, rows in twice:
        raise IntervalError(
            f'{source} has "{name}" at the side of rows {first_row + rows[0]} and {first_row + rows[1]}. '
            "Give each series a name of its own."
        )
    return found


def unknown_name(header: Header, head: Rows, source: str) -> IntervalError:
    """Where periods run across, the names to offer are those at the side."""
    periods = find_periods(head, 2) if header.missing else None
    if not periods or not periods.start:
        return unknown_column(header, source)
    rows = [row for row in head[periods.row + 1 :] if not all(map(is_empty, row[periods.start :]))]
    names = [name for row in rows if (name := next(filter(None, map(cell_as_name, row[: periods.start])), ""))]
    side = next(filter(None, map(cell_as_name, periods.cells[: periods.start])), "A")
    missing = next((name for name in header.missing if not names_periods(name)), header.missing[0])
    if periods.row != header.row and not holds_periods(head[periods.row]):
        return unknown_column(header, source)
    nearest = nearest_name(missing, names)
    hint = f' Did you mean "{nearest}"?' if nearest and nearest != missing else ""
    if all(map(is_period, names)):
        advice = f'To read its cells as one series, give --y any name, with --x "{side}" --x {PERIOD}.'
    else:
        advice = f'Name one as --y, with --x {PERIOD}. For all of them, give --y any name and add --by "{side}".'
    return IntervalError(
        f'{source} has no row or column "{missing}".{hint} Its periods run across, and its rows are: '
        f"{listed(names)}. {advice}"
    )


def _key(name: str) -> str:
    """Without the marks of footnotes, as in "Food 5"."""
    return fold(_FOOTNOTES.sub("", name[:200]))
