"""A table whose periods run across, read as a list with a row for each cell."""

from collections.abc import Sequence
from itertools import islice, product
from operator import itemgetter
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn, SourceCells, Wanted
from xl_intervals.inputs.files.header import (
    first_name,
    is_empty,
    letter_of,
    named_header,
)
from xl_intervals.inputs.files.period_row import PERIOD, PeriodRow
from xl_intervals.inputs.periods.names import is_part_of_year, is_whole_year, unit_in_header
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name


def take_stacked(sheet: SourceCells, periods: PeriodRow, wanted: Wanted) -> Extract | None:
    """If the names are one for the values, and then the periods and columns at the side.

    The cells go period by period, so that a row of totals closes each block as it does in a pivot table.
    """
    value_name, *others = wanted.names
    start, heads = periods.start, named_header(periods.row, periods.cells, ())
    side = {}
    for name in others:
        letters = [at for at in range(start) if letter_of(sheet.first_column + at) == name]
        if found := [at for at in heads.positions(name) if at < start] or letters:
            side[name] = found[0]
    rest = [name for name in others if name not in side]
    if not side or len(rest) != 1 or not periods.answers_to(rest[0]) or heads.positions(value_name):
        return None
    series = _series(sheet, periods)
    if any(fold(first_name(row[:start])) == fold(rest[0]) for row in series.values()):
        return None  # a row of years and a row of months
    # A table of several measures names each at the side.
    chosen = {at: row for at, row in series.items() if fold(value_name) in map(fold, map(cell_as_name, row[:start]))}
    cells = [(row, at) for at in periods.places for row in chosen or series]
    columns = {value_name: [series[row][at] for row, at in cells]}
    for name in others:  # a cell with no value is a gap in its series, and no scenario
        columns[name] = [
            None if is_empty(series[row][at]) else series[row][side[name]] if name in side else periods.cells[at]
            for row, at in cells
        ]
    which = f'the rows of "{value_name}"' if chosen else f'every row, as "{value_name}"'
    extract = _stacked(sheet, periods, cells, columns, which)
    over = periods.captions
    extract.captions = captions_by_row(*(columns[name] for name in side), [over.get(at) for _, at in cells])
    return extract


def take_grid(sheet: SourceCells, periods: PeriodRow, wanted: Wanted) -> Extract | None:
    """Years down the side and months across, or the reverse, as one series. Its values go by any name."""
    value_name, period_name, *others = *wanted.names, PERIOD
    sides = [row[: periods.start] for row in sheet.head[periods.row + 1 :]]
    lines = {fold(cell_as_name(cell)) for row in (sheet.head[periods.row], *sides) for cell in row}
    if len(others) > 1 or unit_in_header(period_name) is None or fold(value_name) in lines:
        return None
    years_are_down = is_part_of_year(periods.cells[periods.start])
    letter = "" if years_are_down else _letter_of_numbers(first_name(periods.cells[: periods.start]), sides)
    if sum(map(is_whole_year if years_are_down else is_part_of_year, (letter + first_name(row) for row in sides))) < 2:
        return None
    series, cells, spelt = _series(sheet, periods), [], []
    # A year at a time, since that order shows where fiscal years start.
    for row, at in sorted(product(series, periods.places), key=itemgetter(0 if years_are_down else 1)):
        side, head = letter + first_name(series[row]), cell_as_name(periods.cells[at])
        year, part = (side, head) if years_are_down else (head, side)
        if is_whole_year(year) and is_part_of_year(part) and not is_empty(series[row][at]):
            cells.append((row, at))
            spelt.append(f"{year} {part}")
    if not cells or len(set(spelt)) < len(spelt):
        return None
    columns = {value_name: [series[row][at] for row, at in cells], period_name: spelt}
    return _stacked(sheet, periods, cells, columns, f'one series, as "{value_name}"')


def _letter_of_numbers(name: str, sides: list[Sequence[Any]]) -> str:
    """What makes periods of a side that only counts: by its header, or for 1 to 12 under a pivot table's."""
    numbers = [text for text in map(first_name, sides) if text.isdecimal()]
    if not numbers or numbers != [str(count + 1) for count in range(len(numbers))]:
        return ""
    unit = unit_in_header(name) or ("month" if len(numbers) == 12 and fold(name) in ("", "row labels") else "")
    return {"quarter": "Qtr ", "month": "Month ", "week": "Week "}.get(unit, "")


def _stacked(
    sheet: SourceCells, periods: PeriodRow, cells: list[tuple[int, int]], columns: dict[str, list[Any]], which: str
) -> Extract:
    sentence = f"The periods run across, so the cells under them were read as one column: {which}."
    return Extract(
        sheet.source,
        sheet.first_row + periods.row + 1,
        {name: FileColumn(name, None, values) for name, values in columns.items()},
        has_addresses=True,
        across=True,
        remarks=[Remark("Data across", sentence), *periods.remarks],
        addresses=[(sheet.first_row + row, sheet.first_column + at) for row, at in cells],
    )


def _series(sheet: SourceCells, periods: PeriodRow) -> dict[int, list[Any]]:
    """The rows with a name and a number, down to the next table. A name that heads a block is filled down."""
    found: dict[int, list[Any]] = {}
    start, places, above = periods.start, periods.places, [None] * periods.start
    first_periods = [cell_as_name(periods.cells[place]) for place in places[:2]]
    for at, cells in islice(enumerate(sheet.rows()), periods.row + 1, None):
        row = [*cells, *[None] * (places[-1] + 1 - len(cells))]
        values = [cell_as_name(row[place]) for place in places]
        if values[:2] == first_periods:
            break
        if any(map(str.isdigit, "".join(values))) and first_name(row[:start]):
            named = next(column for column in range(start) if not is_empty(row[column]))
            row[:named] = above[:named]
            found[at], above = row, row[:start]
        if len(found) * len(places) > MAX_ROWS:
            raise IntervalError(
                f"{sheet.source} has more than the limit of {MAX_ROWS:,} values. Keep fewer rows or periods."
            )
    if not found:
        raise IntervalError(f"{sheet.source} has no data under its periods in row {periods.row + 1}. Add the rows.")
    return found
