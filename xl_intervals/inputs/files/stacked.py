"""A table whose periods run across, read as a list with a row for each cell."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn, SourceCells, Wanted
from xl_intervals.inputs.files.header import first_name, is_empty, letter_of, named_header
from xl_intervals.inputs.files.period_row import PERIOD, PeriodRow, holds_periods, spelt_out
from xl_intervals.inputs.periods.names import (
    is_part_of_year,
    is_period,
    is_whole_year,
    kind_of_figures,
    mark_of,
    unit_in_header,
)
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name

_COUNTED = {"quarter": "Qtr", "month": "Month", "week": "Week"}


class _Line(NamedTuple):
    """A row with a name and numbers."""

    row: int
    cells: list[Any]
    side: list[str]
    block: int  # the row of the periods over it
    heads: Sequence[Any]  # those periods
    titles: list[str]  # the words over its block


class _Cell(NamedTuple):
    line: _Line
    column: int
    period: Any

    @property
    def value(self) -> Any:
        return self.line.cells[self.column]


def take_stacked(sheet: SourceCells, periods: PeriodRow, wanted: Wanted) -> Extract | None:
    """If the names are one for the values, and then any of the periods and the columns at the side.

    With no such column the cells must make one series, as years down the side and months across do.
    """
    value_name, *others = wanted.names
    if wanted.every_column and not any(map(periods.answers_to, others)):
        others.append(PERIOD)
    side = _side_columns(sheet, periods, others) if len(others) > 1 else {}
    rest = [name for name in others or [PERIOD] if name not in side]
    if len(rest) != 1 or named_header(periods.row, sheet.head[periods.row], ()).positions(value_name):
        return None
    period_name = rest[0]
    if not (periods.answers_to(period_name) if side else unit_in_header(period_name) is not None):
        return None
    lines = list(_lines(sheet, periods))
    if not lines or _called(lines, period_name):  # such as a row of years and a row of months
        return None
    chosen = _called(lines, value_name)
    if len(chosen) == 1 and not side:
        return None  # a series by itself, beside which other rows may be drivers
    history = [line for line in chosen or lines if line.block == (chosen or lines)[0].block or not _is_plan(line)]
    cells = _first_table(_cells(history, periods, list(side.values())))
    is_one_series = len({cell.period for cell in cells}) == len(cells) and len({cell.line.row for cell in cells}) > 1
    if not cells or not (side or is_one_series):
        return None

    # A cell with no value is a gap in its series, and no scenario.
    columns = {value_name: [cell.value for cell in cells]}
    for name in others or [period_name]:
        columns[name] = [
            None if is_empty(cell.value) else cell.line.cells[side[name]] if name in side else cell.period
            for cell in cells
        ]
    which = f'the rows of "{value_name}"' if chosen else f'{"every row" if side else "one series"}, as "{value_name}"'
    sentence = f"The periods run across, so the cells under them were read as one column: {which}."
    remarks = [Remark("Data across", sentence), *periods.remarks]
    last = max(cell.line.row for cell in cells)
    if any(line.row > last and line.block > last for line in chosen or lines):
        remarks.append(Remark("Below the table", f"Another table below row {sheet.first_row + last} was not read."))
    over = [periods.captions.get(cell.column) if cell.line.block == periods.row else None for cell in cells]
    return Extract(
        sheet.source,
        sheet.first_row + periods.row + 1,
        {name: FileColumn(name, None, values) for name, values in columns.items()},
        has_addresses=True,
        captions=captions_by_row(*(columns[name] for name in side), over),
        across=True,
        remarks=remarks,
        addresses=[(sheet.first_row + cell.line.row, sheet.first_column + cell.column) for cell in cells],
    )


def _side_columns(sheet: SourceCells, periods: PeriodRow, names: list[str]) -> dict[str, int]:
    """Those names that head a column at the side, or are its letter."""
    heads = named_header(periods.row, periods.cells[: periods.start], ())
    letters = {letter_of(sheet.first_column + at): at for at in range(periods.start)}
    found = {name: next(iter(heads.positions(name)), letters.get(name)) for name in names}
    return {name: at for name, at in found.items() if at is not None}


def _called(lines: list[_Line], name: str) -> list[_Line]:
    """A table of several measures names each at the side. Several tables name theirs in a title."""
    key = fold(name)
    has_blocks = lines[0].block != lines[-1].block
    return [line for line in lines if key in map(fold, line.side)] or [
        line for line in lines if has_blocks and any(key in fold(title) for title in line.titles)
    ]


def _is_plan(line: _Line) -> bool:
    return any(kind_of_figures(word) == "plan" for title in line.titles for word in title.split() if len(word) > 1)


def _lines(sheet: SourceCells, periods: PeriodRow) -> Iterator[_Line]:
    """A name that heads several rows is filled down. Periods in the place of numbers open a new block."""
    start, places = periods.start, periods.places
    block, heads, above, count = periods.row, periods.cells, [None] * start, 0
    titles = [first_name(row) for row in (*sheet.head[max(block - 2, 0) : block], heads[:start])]
    first_heads = [first_name(sheet.head[block][place : place + 1]) for place in places[:2]]
    waiting: list[str] = []
    for at, cells in islice(enumerate(sheet.rows()), periods.row + 1, None):
        row = [*cells, *[None] * (places[-1] + 1 - len(cells))]
        is_repeat = [cell_as_name(row[place]) for place in places[:2]] == first_heads
        if is_repeat or _holds_new_periods(row, places[0]):
            block, heads = at, periods.cells if is_repeat else spelt_out(row)
            titles, waiting = [*waiting, first_name(row[:start])], []
        elif not any(map(str.isdigit, "".join(cell_as_name(row[place]) for place in places))):
            waiting.append(first_name(row))
        elif first_name(row[:start]):
            named = next(column for column in range(start) if not is_empty(row[column]))
            row[:named] = above[:named]
            above, waiting, count = row[:start], [], count + len(places)
            if count > MAX_ROWS:
                raise IntervalError(
                    f"{sheet.source} has more than the limit of {MAX_ROWS:,} values. Keep fewer rows or periods."
                )
            yield _Line(at, row, [cell_as_name(cell) for cell in above], block, heads, titles)


def _holds_new_periods(row: list[Any], start: int) -> bool:
    """Amounts may look like years, so those do not count."""
    return not cell_as_name(row[start]).replace(".", "").isdecimal() and is_period(row[start]) and holds_periods(row)


def _cells(lines: list[_Line], periods: PeriodRow, asked: list[int]) -> list[_Cell]:
    """A year at a time, which shows where fiscal years start. Within it, period by period, as a pivot table has it."""
    are_parts = is_part_of_year(periods.cells[periods.start])
    are_years = is_whole_year(cell_as_name(periods.cells[periods.start]))
    halves = _other_halves(lines, periods, asked, are_parts) if are_parts or are_years else {}
    heads = {cell_as_name(line.heads[at]) for line in (lines[0], lines[-1]) for at in periods.places}
    is_marked = any(map(mark_of, {*heads, *halves.values()}))
    found: dict[tuple[int, str], list[_Cell]] = {}
    for line in (line for line in lines if line.row in halves) if halves else lines:
        half = halves.get(line.row, "")
        section = found.setdefault((line.block, half if are_parts else ""), [])
        for at in periods.places:
            if not half:
                if line.heads is periods.cells or is_period(line.heads[at]):
                    section.append(_Cell(line, at, line.heads[at]))
                continue
            head = cell_as_name(line.heads[at])
            year, part = (half, head) if are_parts else (head, half)
            if is_whole_year(year) and is_part_of_year(part) and not is_empty(line.cells[at]):
                section.append(_Cell(line, at, f"{part} {year}" if is_marked else f"{year} {part}"))
    return [cell for section in found.values() for cell in sorted(section, key=lambda cell: cell.column)]


def _other_halves(lines: list[_Line], periods: PeriodRow, asked: list[int], are_parts: bool) -> dict[int, str]:
    """By row: the year of months that run across, or the month of years that do. Empty if the table has none."""
    fits = is_whole_year if are_parts else is_part_of_year
    for at in range(periods.start):
        texts = {line.row: line.side[at] for line in lines}
        if not are_parts:
            texts = _counted(texts, cell_as_name(periods.cells[at]))
        if at not in asked and sum(map(fits, set(texts.values()))) > 1:
            return {row: text for row, text in texts.items() if fits(text)}
    years = {line.row: year for line in lines for year in filter(is_whole_year, line.titles)} if are_parts else {}
    return years if len(set(years.values())) > 1 else {}


def _counted(texts: dict[int, str], header: str) -> dict[int, str]:
    """1, 2, 3… down the side are periods by their header, and 1 to 12 are months under a pivot table's."""
    numbers = list(dict.fromkeys(text for text in texts.values() if text.isdecimal()))
    unit = unit_in_header(header) or ("month" if len(numbers) == 12 and fold(header) in ("", "row labels") else "")
    if unit not in _COUNTED or not numbers or numbers != [str(count + 1) for count in range(len(numbers))]:
        return texts
    return {row: f"{_COUNTED[unit]} {text}" for row, text in texts.items()}


def _first_table(cells: list[_Cell]) -> list[_Cell]:
    """Down to the block that gives a period again. That one is about something else."""
    blocks: dict[Any, int] = {}
    for count, cell in enumerate(cells):
        if blocks.setdefault(cell.period, cell.line.block) != cell.line.block:
            return [each for each in cells[:count] if each.line.block != cell.line.block]
    return cells
