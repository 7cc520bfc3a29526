"""The usual table, whose columns run down from a header. Only the wanted ones are kept, which saves memory."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract, FileColumn, SourceCells, Wanted
from xl_intervals.inputs.files.header import Header, is_empty, letter_of, span_of
from xl_intervals.inputs.periods.names import names_periods
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name
from xl_intervals.inputs.table.mixed_periods import MOST_MIXED_ROWS, may_name_periods
from xl_intervals.inputs.table.statuses import may_give_status

MOST_CELLS = 100_000_000
CAPTION_COLUMNS = 4  # at the table's left edge

_BLOCK_ROWS = 4096
_MOST_STATUS_COLUMNS = 8
_ROWS_FOR_NO_NAME = 5  # a column with no name that starts further down belongs to something else


class NoRows(IntervalError):
    """A header with nothing under it."""


def take_columns(
    sheet: SourceCells, header: Header, wanted: Wanted, body: Iterator[Sequence[Any]], block: range | None = None
) -> Extract:
    """`body` has the rows under the header. `block` has the table's columns, where they are known."""
    source, top, left = sheet.source, sheet.head[header.row + 1 :], sheet.first_column
    span, has_neighbour = (block, False) if block else span_of(header, sheet.head, wanted.names)
    titles = distinct_names(header.names, max(span.stop, len(header.names)), left, span)
    asked = {name: at for name in wanted.all if (at := header.position(name, source, span)) is not None}
    if len(set(asked.values())) < len(asked):
        raise IntervalError(f"One column of {source} is named twice. Use each column in one role only.")
    positions = dict(asked)
    for at in span if wanted.every_column else ():
        is_started = any(at < len(row) and not is_empty(row[at]) for row in (header.names, *top[:_ROWS_FOR_NO_NAME]))
        if is_started and at not in asked.values():
            positions.setdefault(titles[at], at)
    for name, at in asked.items():
        titles[at] = name if name in header.lettered and names_periods(name) else header.names[at] or titles[at]

    # A caption may also stand just before the numbers.
    first = min(positions.values(), default=0) - span.start
    margin = span[: first if CAPTION_COLUMNS < first <= 2 * CAPTION_COLUMNS else CAPTION_COLUMNS]
    middle = [*top[len(top) // 2], *[None] * margin.stop] if top else []
    timed = [at for at in margin if middle and may_name_periods(titles[at], middle[at])]
    statuses = [at for at in span if may_give_status(titles[at], (row[at] for row in top if at < len(row)))]
    statuses = statuses[:_MOST_STATUS_COLUMNS]
    kept: dict[int, list[Any]] = {at: [] for at in (*positions.values(), *timed)}
    beside: dict[int, list[Any]] = {at: [] for at in statuses if at not in kept}
    captions, has_more = _fill(kept, beside, body, margin, source)
    columns = {
        name: FileColumn(titles[at], left + at, kept[at])
        for name, at in positions.items()
        if name in asked or not all(map(is_empty, kept[at]))
    }
    header_row = sheet.first_row + header.row
    if not columns or not (size := len(next(iter(kept.values())))):
        raise NoRows(f"{source} has no data under its header in row {header_row}. Add the rows.")

    remarks = [
        Remark("Columns", f'No header is "{name}", so column {letter_of(left + at)}, {header.names[at]}, was read.')
        for name, at in header.lettered.items()
        if header.names[at]
    ]
    if has_neighbour:
        letters = f"{letter_of(left + span.start)} to {letter_of(left + span.stop - 1)}"
        remarks.append(Remark("Beside the table", f"The table is in columns {letters}. Cells beside it were not read."))
    if has_more:
        sentence = f"Cells below row {header_row + size} are in other columns, and were not read."
        remarks.append(Remark("Below the table", sentence))
    telling = {titles[at]: (kept | beside)[at] for at in (*(timed if size < MOST_MIXED_ROWS else ()), *statuses)}
    telling = {name: cells for name, cells in telling.items() if any(cells)}
    return Extract(source, header_row + 1, columns, None, True, captions, telling, remarks=remarks)


def distinct_names(names: list[str], width: int, first_column: int, first: range = range(0)) -> list[str]:
    """A different name for each column: its header where that serves, else such as "Column C"."""
    found, taken = [""] * width, set()
    for at in sorted(range(width), key=lambda at: at not in first):
        letter = letter_of(first_column + at)
        name = (names[at] if at < len(names) else "") or f"Column {letter}"
        while fold(name) in taken:
            name += f" ({at + 1})"
        found[at] = name
        taken.add(fold(name))
    return found


def _fill(
    kept: dict[int, list[Any]], beside: dict[int, list[Any]], body: Iterator[Sequence[Any]], margin: range, source: str
) -> tuple[dict[int, str], bool]:
    """Append each column's cells, down to the last row that holds anything in those that are `kept`.

    Returns the captions and titles in the margin by row, and whether other columns go on further down.
    """
    captions: dict[int, str] = {}
    width, count, last_filled = max([*kept, margin.stop - 1]) + 1, 0, 0
    while count <= MAX_ROWS + _BLOCK_ROWS and (block := list(islice(body, _BLOCK_ROWS))):
        if not count:
            block[:3] = [() if _is_decoration(row, at) else row for at, row in enumerate(block[:3])]
        if min(map(len, block)) < width:
            block = [[*row, *[None] * (width - len(row))] for row in block]
        columns = {at: [row[at] for row in block] for at in {*kept, *margin}}
        for at, cells in kept.items():
            cells.extend(columns[at])
        for at, cells in beside.items():
            cells.extend(row[at] if at < len(row) else None for row in block)
        captions |= captions_by_row(*(columns[at] for at in margin), first_row=count)
        for number, row in enumerate(block, count):
            if not row[width - 1] and _is_title(row[margin.start : width]):
                captions[number] = row[margin.start]
        filled = (at for at in range(len(block), 0, -1) if not all(map(is_empty, block[at - 1][margin.start : width])))
        last_filled = count + lowest if (lowest := next(filled, 0)) else last_filled
        count += len(block)
        if count * len(kept) > MOST_CELLS:
            raise IntervalError(
                f"{source} has more than the limit of 100 million cells. Name the columns that you need."
            )
    while 0 < count <= MAX_ROWS + _BLOCK_ROWS and all(is_empty(cells[count - 1]) for cells in kept.values()):
        count -= 1
    if count >= MAX_ROWS:
        raise IntervalError(
            f"{source} has more than the limit of {MAX_ROWS:,} rows, header included. Split it, or take a sample."
        )
    for cells in (kept | beside).values():
        del cells[count:]
    return {row: text for row, text in captions.items() if row < count}, last_filled > count


def _is_decoration(row: Sequence[Any], rows_above: int) -> bool:
    """A rule under the header, or (1) (2) (3) as in statistical tables. A spreadsheet makes those -1, -2 and -3."""
    cells = [cell_as_name(cell) for cell in row if not is_empty(cell)]
    if not rows_above and not "".join(cells).strip("-–=:| "):
        return True
    is_counting = [cell.strip("()[]-") for cell in cells] == [str(number + 1) for number in range(len(cells))]
    return is_counting and len(cells) >= (5 if all(map(str.isdigit, cells)) else 3 if "-1" in cells else 2)


def _is_title(row: Sequence[Any]) -> bool:
    return isinstance(row[0], str) and not any(row[1:]) and any(map(str.isalpha, row[0]))
