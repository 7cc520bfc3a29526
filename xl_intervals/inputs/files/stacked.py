"""A table whose periods run across, read as a list with a row for each cell, so that its side can name groups."""

from collections.abc import Iterable, Sequence
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn, Wanted
from xl_intervals.inputs.files.header import Header, Rows, is_empty, letter_of, named_header
from xl_intervals.inputs.files.period_row import PeriodRow, find_periods
from xl_intervals.inputs.periods.names import is_period, names_periods
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name


def stacked_layout(head: Rows, wanted: Wanted, first_column: int = 0) -> tuple[PeriodRow, dict[str, int]] | None:
    """The periods and the wanted columns at the side, if the names are: one for the values, then those two kinds."""
    if len(wanted.names) < 3 or not (periods := find_periods(head, 2)):
        return None
    side = {}
    for name in wanted.names[1:]:
        letters = [at for at in range(periods.start) if letter_of(first_column + at) == name]
        if found := _side_header(periods).positions(name) or letters:
            side[name] = found[0]
    others = [name for name in wanted.names[1:] if name not in side]
    is_column = named_header(0, periods.cells, ()).positions(wanted.names[0])
    return (periods, side) if len(others) == 1 and names_periods(others[0]) and not is_column else None


def take_stacked(
    layout: tuple[PeriodRow, dict[str, int]],
    rows: Iterable[Sequence[Any]],
    source: str,
    wanted: Wanted,
    first_row: int = 1,
    first_column: int = 0,
) -> Extract:
    """Period by period, so that a row of totals closes each block as it does in a pivot table."""
    periods, side = layout
    value_name, start = wanted.names[0], periods.start
    places = [
        at for at, cell in enumerate(periods.cells) if at >= start and at not in periods.skipped and is_period(cell)
    ]
    series = _series(rows, periods, places, source)
    # A table of several measures names each at the side.
    chosen = {at: row for at, row in series.items() if fold(value_name) in map(fold, map(cell_as_name, row[:start]))}
    which = f'the rows of "{value_name}"' if chosen else f'every row, as "{value_name}"'
    series = chosen or series
    cells = [(row, at) for at in places for row in series]
    columns = {value_name: [series[row][at] for row, at in cells]}
    for name in wanted.names[1:]:
        columns[name] = [series[row][side[name]] if name in side else periods.cells[at] for row, at in cells]
    for name, values in columns.items():  # a cell with no value is a gap in its series, and no scenario
        if name != value_name:
            columns[name] = [None if is_empty(y) else cell for cell, y in zip(values, columns[value_name], strict=True)]
    sentence = f"The periods run across, so the cells under them were read as one column: {which}."
    return Extract(
        source,
        first_row + periods.row + 1,
        {name: FileColumn(name, None, values) for name, values in columns.items()},
        has_addresses=True,
        captions=captions_by_row(*(columns[name] for name in side)),
        across=True,
        remarks=[Remark("Data across", sentence), *periods.remarks],
        addresses=[(first_row + row, first_column + at) for row, at in cells],
    )


def _side_header(periods: PeriodRow) -> Header:
    return named_header(periods.row, periods.cells[: periods.start], ())


def _series(rows: Iterable[Sequence[Any]], periods: PeriodRow, places: list[int], source: str) -> dict[int, list[Any]]:
    """The rows with a name and a number, down to the next table. A name that heads a block is filled down."""
    found: dict[int, list[Any]] = {}
    start, above = periods.start, [None] * periods.start
    first_periods = [cell_as_name(periods.cells[place]) for place in places[:2]]
    for at, cells in enumerate(rows):
        row = [*cells, *[None] * (places[-1] + 1 - len(cells))]
        if at <= periods.row:
            continue
        values = [cell_as_name(row[place]) for place in places]
        if values[:2] == first_periods:
            break
        if any(map(str.isdigit, "".join(values))) and not all(map(is_empty, row[:start])):
            named = next(column for column in range(start) if not is_empty(row[column]))
            row[:named] = above[:named]
            found[at], above = row, row[:start]
        if len(found) * len(places) > MAX_ROWS:
            raise IntervalError(f"{source} has more than the limit of {MAX_ROWS:,} values. Keep fewer rows or periods.")
    if not found:
        raise IntervalError(f"{source} has no data under its periods in row {periods.row + 1}. Add the rows.")
    return found
