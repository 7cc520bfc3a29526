"""A sheet's rows, and the columns that were taken from them, with their place in the sheet."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.files.header import Rows, is_empty, letter_of
from xl_intervals.inputs.frames import read_python
from xl_intervals.inputs.remarks import Remark


class SourceCells(NamedTuple):
    """A sheet of a workbook, a text file or a selected range."""

    source: str  # the file's name, and the sheet's
    head: Rows  # its top rows
    rows: Callable[[], Iterator[Sequence[Any]]]  # all of them, which may be too many to keep
    first_row: int = 1
    first_column: int = 0  # 0 for column A


class Wanted(NamedTuple):
    names: Sequence[str]
    optional: Sequence[str] = ()
    every_column: bool = False

    @property
    def all(self) -> tuple[str, ...]:
        return *self.names, *self.optional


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
    margin: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # by header: columns of periods or statuses
    other_sheets: list[str] = field(default_factory=list)
    across: bool = False  # the sheet has a row for each of these columns
    hidden_count: int = 0  # rows that the sheet hides
    hidden: Ints | None = None  # those rows, if they are to be left out
    remarks: list[Remark] = field(default_factory=list)
    addresses: Sequence[tuple[int, int]] = ()  # where each row was one cell: its row from 1, and its column from 0
    sheets: Sequence[str] = ()  # and its sheet, where they come from several

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    @cached_property
    def _margin_block(self) -> Block | None:
        return read_python(self.source, self.margin) if self.margin else None

    @property
    def row_word(self) -> str:
        """What `row_name` names."""
        return "cell" if self.addresses else "column" if self.across else "row"

    def row_name(self, row: int) -> str:
        """As the sheet shows it: "12", or "L" where the data run across, or "L12", or "'2024'!L12"."""
        if self.addresses:
            sheet = f"'{self.sheets[row]}'!" if self.sheets else ""
            return f"{sheet}{letter_of(self.addresses[row][1])}{self.addresses[row][0]}"
        return letter_of(self.first_row + row - 1) if self.across else str(self.first_row + row)

    def address(self, column: FileColumn, row: int) -> str:
        if self.addresses:
            return self.row_name(row)
        return (
            f"{self.row_name(row)}{(column.position or 0) + 1}" if self.across else column.letter + self.row_name(row)
        )

    def place(self, column: FileColumn, row: int) -> str:
        """Names a cell in a message."""
        if not (self.has_addresses or self.across):
            return f"{column.name} in row {self.row_name(row)}"
        return f"{column.name} {'for' if self.addresses else 'in'} cell {self.address(column, row)}"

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
            sentence = f"{count} included, from row {self.row_name(int(rows[0]))}."
            self.remarks.insert(0, Remark("Hidden rows", sentence))
