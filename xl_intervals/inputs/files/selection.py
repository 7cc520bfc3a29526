"""A range that a user selected in a worksheet, whose columns are picked by position."""

from collections.abc import Iterable, Sequence

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files.across import unknown_name
from xl_intervals.inputs.files.down import distinct_names
from xl_intervals.inputs.files.extract import Extract, SourceCells, Wanted
from xl_intervals.inputs.files.header import Header, Rows, locate_header, named_header
from xl_intervals.inputs.files.sheet import find_table
from xl_intervals.inputs.table.headers import HEAD_ROWS


def column_names(rows: Rows) -> list[str]:
    """A different name for each column: its header where that serves, else such as "Column 3"."""
    return _header(rows, ()).names


def read_selection(
    rows: Rows,
    source: str,
    wanted: Sequence[str],
    first_row: int,
    first_column: int,
    *,
    optional: Sequence[str] = (),
    every_column: bool = False,
    hidden: Iterable[int] = (),
    visible: bool = False,
) -> Extract:
    """The range starts at that row and column of its sheet, from 1. `hidden` are indexes into `rows`."""
    sheet = SourceCells(source, rows[:HEAD_ROWS], lambda: iter(rows), first_row, first_column - 1)
    header = _header(rows, wanted)
    if not (extract := find_table(sheet, header, Wanted(wanted, optional, every_column))):
        raise unknown_name(sheet, header)
    extract.note_hidden((first_row + row for row in hidden), visible)
    return extract


def _header(rows: Rows, wanted: Sequence[str]) -> Header:
    if not rows:
        raise IntervalError("The range is empty. Select the data with their headers.")
    found, width = locate_header(rows[:HEAD_ROWS], ()), len(rows[0])
    names = [name or f"Column {at + 1}" for at, name in enumerate([*found.names, *[""] * width][:width])]
    return named_header(found.row, distinct_names(names, width, 0), wanted)
