"""The wanted columns under a header, with their place in the sheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS, Block
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.header import Header, Rows, is_empty, letter_of, span_of
from xl_intervals.inputs.frames import read_python
from xl_intervals.inputs.periods.names import names_periods
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name
from xl_intervals.inputs.table.mixed_periods import MOST_MIXED_ROWS, may_name_periods

MOST_CELLS = 100_000_000
CAPTION_COLUMNS = 4  # at the table's left edge

_BLOCK_ROWS = 4096
_ROWS_FOR_NO_NAME = 5  # a column with no name that starts further down belongs to something else


class Wanted(NamedTuple):
    names: Sequence[str]
    optional: Sequence[str] = ()
    every_column: bool = False


@dataclass
class FileColumn:
    name: str  # as the file spells it
    position: int | None  # from 0 for column A, or for row 1 where the data run across; None in a DataFrame
    cells: Any  # a list of raw cells, or an array
    number_format: str = ""  # of its first number, in an xlsx file

    @property
    def letter(self) -> str:
        return "" if self.position is None else letter_of(self.position)


@dataclass
class Extract:
    source: str  # the file's name, and the sheet's
    first_row: int  # the sheet's number for the row of each column's first cell; for its column if `across`
    columns: dict[str, FileColumn]  # by the name that was asked for, then any others by their own
    decimal: str | None = None  # the decimal separator, where the file's form settles it
    has_addresses: bool = False  # its user sees cells such as D17, and not lines
    captions: dict[int, str] = field(default_factory=dict)  # by row: a word such as "Total" at the table's edge
    margin: Mapping[str, Sequence[Any]] = field(
        default_factory=dict
    )  # by header: the first columns, if they name periods
    other_sheets: list[str] = field(default_factory=list)
    across: bool = False  # the sheet has a row for each of these columns
    hidden_count: int = 0  # rows that the sheet hides
    hidden: Ints | None = None  # those rows, if they are to be left out
    remarks: list[Remark] = field(default_factory=list)
    addresses: Sequence[tuple[int, int]] = ()  # where each row was one cell: its row from 1, and its column from 0

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    @cached_property
    def _margin_block(self) -> Block | None:
        return read_python(self.source, self.margin) if self.margin and self.size < MOST_MIXED_ROWS else None

    def row_name(self, row: int) -> str:
        """As the sheet shows it: "12", or "L" where the data run across, or "L12"."""
        if self.addresses:
            return f"{letter_of(self.addresses[row][1])}{self.addresses[row][0]}"
        return letter_of(self.first_row + row - 1) if self.across else str(self.first_row + row)

    def place(self, column: FileColumn, row: int) -> str:
        """Names a cell in a message."""
        if self.addresses:
            return f"{column.name} for cell {self.row_name(row)}"
        if self.across:
            return f"{column.name} in cell {self.row_name(row)}{(column.position or 0) + 1}"
        cell = f"cell {column.letter}" if self.has_addresses else "row "
        return f"{column.name} in {cell}{self.row_name(row)}"

    def block(self, names: Sequence[str]) -> Block:
        """These columns for `read_table` or `read_scenarios`, with all that the file shows around them."""
        columns = [self.columns[name] for name in names]
        block = read_python(self.source, {at: column.cells for at, column in enumerate(columns)})
        block.names, block.decimal_mark = [column.name for column in columns], self.decimal
        block.captions, block.hidden, block.remarks = self.captions, self.hidden, tuple(self.remarks)
        block.locate = lambda row, at: self.place(columns[at], row)
        block.margin = self._margin_block
        return block

    def note_hidden(self, sheet_rows: Iterable[int], visible: bool) -> None:
        """`sheet_rows` are the sheet's numbers of the rows that it hides. With `visible`, they are to be left out."""
        rows = np.fromiter(sheet_rows, np.intp) - self.first_row
        if self.addresses:
            rows = np.flatnonzero(np.isin([row for row, _ in self.addresses], rows + self.first_row))
        rows = np.unique(rows[(rows >= 0) & (rows < self.size)])
        rows = rows[[any(not is_empty(column.cells[row]) for column in self.columns.values()) for row in rows.tolist()]]
        if (self.across and not self.addresses) or not len(rows):
            return
        self.hidden_count = len(rows)
        if visible:
            self.hidden = rows
        else:
            count = "1 hidden or filtered row is" if len(rows) == 1 else f"{len(rows):,} hidden or filtered rows are"
            sentence = f"{count} included, from row {self.row_name(int(rows[0]))}. --visible leaves such rows out."
            self.remarks.insert(0, Remark("Hidden rows", sentence))


def take_columns(
    header: Header,
    head: Rows,
    body: Iterator[Sequence[Any]],
    source: str,
    wanted: Wanted,
    first_row: int = 1,
    first_column: int = 0,
) -> Extract:
    """Keep only the wanted columns of the rows under the header, so that a wide file costs no memory."""
    span, has_neighbour = span_of(header, head, wanted.names)
    asked = (*wanted.names, *wanted.optional)
    positions = {name: at for name in asked if (at := header.position(name, source, span)) is not None}
    if len(set(positions.values())) < len(positions):
        raise IntervalError(f"One column of {source} is named twice. Use each column in one role only.")
    titles = distinct_names(header.names, max(span.stop, len(header.names)), first_column, span)
    if wanted.every_column:
        top = [header.names, *head[header.row + 1 : header.row + 1 + _ROWS_FOR_NO_NAME]]
        for at in span:
            if at not in positions.values() and any(at < len(row) and not is_empty(row[at]) for row in top):
                positions.setdefault(titles[at], at)
    margin = span[:CAPTION_COLUMNS]
    if span.start + CAPTION_COLUMNS < (first := min(positions.values(), default=0)) <= span.start + 2 * CAPTION_COLUMNS:
        margin = range(span.start, first)  # a caption may stand just before the numbers
    middle = [*head[(header.row + 1 + len(head)) // 2], *[None] * margin.stop] if head[header.row + 1 :] else []
    timed = [at for at in margin if middle and may_name_periods(titles[at], middle[at])]
    kept: dict[int, list[Any]] = {at: [] for at in (*positions.values(), *timed)}
    captions, has_more = _fill(kept, body, margin, source)
    dates = list(filter(names_periods, header.lettered))
    columns = {
        name: FileColumn(
            name if name in dates else (name in asked and header.names[at]) or titles[at], at + first_column, kept[at]
        )
        for name, at in positions.items()
        if name in asked or not all(map(is_empty, kept[at]))
    }
    if not columns or not len(next(iter(kept.values()))):
        raise IntervalError(f"{source} has no data under its header in row {first_row + header.row}. Add the rows.")
    extract = Extract(source, first_row + header.row + 1, columns, has_addresses=True, captions=captions)
    names = {column.position: column.name for column in columns.values()}
    extract.margin = {names.get(first_column + at, titles[at]): kept[at] for at in timed}
    for name, at in header.lettered.items():
        if header.names[at]:
            extract.remarks.append(
                Remark(
                    "Columns",
                    f'No header is "{name}", so column {letter_of(first_column + at)}, {titles[at]}, was read.',
                )
            )
    if has_neighbour:
        letters = f"{letter_of(first_column + span.start)} to {letter_of(first_column + span.stop - 1)}"
        extract.remarks.append(
            Remark("Beside the table", f"The table is in columns {letters}. Cells beside it were not read.")
        )
    if has_more:
        last = extract.row_name(extract.size - 1)
        extract.remarks.append(
            Remark("Below the table", f"Cells below row {last} are in other columns, and were not read.")
        )
    return extract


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
    kept: dict[int, list[Any]], body: Iterator[Sequence[Any]], margin: range, source: str
) -> tuple[dict[int, str], bool]:
    """Append each column's cells, down to the last that holds anything.

    Returns the captions and titles in the margin by row, and whether other columns go on further down.
    """
    captions: dict[int, str] = {}
    width, count, last_filled = max([*kept, margin.stop - 1]) + 1, 0, 0
    while count <= MAX_ROWS + _BLOCK_ROWS and (block := list(islice(body, _BLOCK_ROWS))):
        if not count and all(cell is None or (isinstance(cell, str) and not cell.strip("-–=:| ")) for cell in block[0]):
            block[0] = ()  # a rule under the header, or a row of units that has none
        if not count:
            block[:3] = [() if _numbers_the_columns(row) else row for row in block[:3]]
        if min(map(len, block)) < width:
            block = [[*row, *[None] * (width - len(row))] for row in block]
        for at, cells in kept.items():
            cells.extend([row[at] for row in block])
        captions |= captions_by_row(*([row[at] for row in block] for at in margin), first_row=count)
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
    for cells in kept.values():
        del cells[count:]
    return {row: text for row, text in captions.items() if row < count}, last_filled > count


def _numbers_the_columns(row: Sequence[Any]) -> bool:
    """(1) (2) (3), as statistical tables have under their header. A spreadsheet turns those into -1, -2 and -3."""
    cells = [cell_as_name(cell) for cell in row if not is_empty(cell)]
    is_counting = [cell.strip("()[]-") for cell in cells] == [str(number + 1) for number in range(len(cells))]
    return is_counting and len(cells) >= (5 if all(map(str.isdigit, cells)) else 3 if "-1" in cells else 2)


def _is_title(row: Sequence[Any]) -> bool:
    return isinstance(row[0], str) and not any(row[1:]) and any(map(str.isalpha, row[0]))
