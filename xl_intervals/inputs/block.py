"""An argument's cells, with the plain numbers set apart from everything that needs reading."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.cells import COM_ERRORS
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.text.shapes import Texts

MAX_ROWS = 1_048_576
LARGEST_NUMBER = 1e301  # a million of them can still be summed

_FEW_ROWS = 16
_SIDE_BY_SIDE = 256
_CACHED_CELLS = 200_000

Others = tuple[Ints, Sequence[Any]]
Extremes = list[float]  # each column's lowest value, then each one's highest


@dataclass(slots=True, eq=False)
class Block:
    """Always a row for each observation: `across` says that the user's range lay the other way.

    `numbers` is NaN wherever `others` has the cell: for each such column, its rows and cells.
    """

    argument: str
    numbers: Floats
    others: dict[int, Others]
    across: bool = False
    is_array: bool = False  # a bare array in Python
    names: Sequence[str] | None = None  # known apart from the cells, as in a DataFrame or a file
    label_columns: frozenset[int] = frozenset()
    date_columns: frozenset[int] = frozenset()
    decimal_mark: str | None = None  # where a file settles it
    locate: Callable[[int, int], str] | None = None  # names a cell in messages
    # What a file shows around these cells:
    captions: dict[int, str] = field(default_factory=dict)  # by row: a title, or a word such as "Total"
    margin: "Block | None" = None  # other columns of the table, which may show that a row is no period, or a plan
    hidden: Ints | None = None  # rows to leave out, because the sheet hides them
    remarks: tuple[Remark, ...] = ()
    _extremes: Extremes | None = field(default=None, init=False)

    @property
    def extremes(self) -> Extremes:
        """Kept, since several tests of a clean block need nothing more."""
        if self._extremes is None:
            self._extremes = extremes_of(self.numbers)
        return self._extremes

    def cell(self, row: int, column: int) -> Any:
        if column in self.others:
            rows, cells = self.others[column]
            index = int(rows.searchsorted(row))
            if index < len(rows) and rows[index] == row:
                return cells[index]
        return float(self.numbers[row, column])

    def take(self, rows: Ints) -> "Block":
        """These rows alone, in ascending order. Messages still name each cell by its place in the whole."""
        others: dict[int, Others] = {}
        for column, (where, cells) in self.others.items():
            index = np.minimum(where.searchsorted(rows), len(where) - 1)
            if len(kept := (where[index] == rows).nonzero()[0]):
                taken = [cells[position] for position in index[kept].tolist()]
                others[column] = kept, Texts(taken) if isinstance(cells, Texts) else taken
        called = np.flatnonzero(np.isin(rows, list(self.captions))).tolist() if self.captions else []
        return replace(
            self,
            captions={at: self.captions[int(rows[at])] for at in called},
            margin=self.margin and self.margin.take(rows),
            hidden=None if self.hidden is None else np.flatnonzero(np.isin(rows, self.hidden)),
            numbers=self.numbers[rows],
            others=others,
            locate=lambda row, column: self.place(rows[row], column),
        )

    def only(self, columns: list[int]) -> "Block":
        """These columns alone. Messages still name each cell by its place in the whole."""
        return replace(
            self,
            numbers=self.numbers[:, columns],
            others={at: self.others[column] for at, column in enumerate(columns) if column in self.others},
            names=self.names and [self.names[column] for column in columns],
            label_columns=frozenset(at for at, column in enumerate(columns) if column in self.label_columns),
            date_columns=frozenset(at for at, column in enumerate(columns) if column in self.date_columns),
            locate=lambda row, at: self.place(row, columns[at]),
        )

    def edited(self, edits: dict[int, Others]) -> "Block":
        """A copy in which, for each of these columns, the given rows hold the given cells."""
        if not edits:
            return self
        numbers, others = self.numbers.copy(order="K"), dict(self.others)
        for column, new in edits.items():
            cells = numbers[:, column].tolist()
            for rows, values in (others.pop(column, (new[0][:0], ())), new):
                for row, cell in zip(rows.tolist(), values, strict=True):
                    cells[row] = cell
            changed = block_of_columns(self.argument, [cells])
            numbers[:, column] = changed.numbers[:, 0]
            if changed.others:
                others[column] = changed.others[0]
        return replace(self, numbers=numbers, others=others)

    def place(self, row: int, column: int = 0) -> str:
        if self.locate:
            return self.locate(int(row), column)
        along, beside = ("column", "row") if self.across else ("row", "column")
        if self.numbers.shape[1] == 1:
            return self.argument if len(self.numbers) == 1 else f"{self.argument} {along} {row + 1}"
        which = f'"{self.names[column]}"' if self.names else column + 1
        return f"{self.argument} {along} {row + 1}, {beside} {which}"


def extremes_of(numbers: Floats) -> Extremes:
    """NaN for a column that holds one."""
    count, width = numbers.shape
    if width == 1:
        return [numbers.item(numbers.argmin()), numbers.item(numbers.argmax())]
    if width and numbers.flags.c_contiguous and count > 4 * _SIDE_BY_SIDE:
        # numpy is slow down the columns of a narrow array, so many rows are laid side by side.
        wide = numbers[: count - count % _SIDE_BY_SIDE].reshape(-1, _SIDE_BY_SIDE * width)
        parts = (wide.min(0).reshape(-1, width), wide.max(0).reshape(-1, width), numbers[-_SIDE_BY_SIDE:])
        numbers = np.concatenate(parts)
    if numbers.size <= _CACHED_CELLS:
        numbers = np.asfortranarray(numbers)
    return [*numbers.min(0).tolist(), *numbers.max(0).tolist()]


def block_of_array(argument: str, array: NDArray[Any]) -> Block:
    """From a copy of a two-dimensional array of numbers."""
    count, width = array.shape
    check_rows(argument, count)
    if count < _FEW_ROWS:  # such as scenarios, whose extremes are never asked for
        numbers, extremes = array.astype(float), None
    elif array.size > _CACHED_CELLS and array.flags.c_contiguous:
        # Each piece is searched while the processor still holds it, which saves a third of the time.
        numbers, size, found = np.empty(array.shape), max(_CACHED_CELLS // width, 1), []
        for start in range(0, count, size):
            numbers[start : start + size] = array[start : start + size]
            found.append(extremes_of(numbers[start : start + size]))
        extremes = extremes_of(np.reshape(found, (-1, width)))
    else:
        numbers = array.astype(float)
        extremes = extremes_of(numbers)
    if not hypot(*(extremes or numbers.ravel().tolist())) <= LARGEST_NUMBER:
        return Block(argument, numbers, set_aside_odd_numbers(numbers, {}))
    block = Block(argument, numbers, {})
    block.is_array, block._extremes = True, extremes
    return block


def check_rows(argument: str, count: int) -> None:
    if count > MAX_ROWS:
        raise IntervalError(f"{argument} has {count:,} rows, past the limit of {MAX_ROWS:,}. Use fewer rows.", NUM)


def set_aside_odd_numbers(numbers: Floats, others: dict[int, Others]) -> dict[int, Others]:
    """Move NaN, infinite and oversized values into `others`, unless they are there already."""
    flat = numbers.ravel("K")  # NaN counts as both the lowest and the highest
    if not len(flat) or -LARGEST_NUMBER <= flat.item(flat.argmin()) <= flat.item(flat.argmax()) <= LARGEST_NUMBER:
        return others
    odd = ~(np.abs(numbers) <= LARGEST_NUMBER)
    for column in np.flatnonzero(odd.any(axis=0)).tolist():
        rows = np.flatnonzero(odd[:, column])
        known_rows, known_cells = others.get(column, (rows[:0], ()))
        if len(known_rows) < len(rows):
            cells = dict(zip(rows.tolist(), numbers[rows, column].tolist(), strict=True))
            cells.update(zip(known_rows.tolist(), known_cells, strict=True))
            others[column] = rows, list(cells.values())
            numbers[rows, column] = np.nan
    return others


def block_of_columns(argument: str, columns: Sequence[Sequence[Any] | Floats]) -> Block:
    """From equally long columns, each a float array or a sequence of any cells."""
    count = len(columns[0])
    check_rows(argument, count)
    numbers = np.empty((len(columns), count))
    others: dict[int, Others] = {}
    for column, cells in enumerate(columns):
        if isinstance(cells, np.ndarray):
            numbers[column] = cells
            continue
        if isinstance(cells[-1], str):
            with suppress(TypeError):
                others[column], numbers[column] = (np.arange(count), Texts(cells)), np.nan
                continue
        kinds = set(map(type, cells))
        if (kinds <= {float, int} or kinds == {bool}) and (int not in kinds or _are_plain_integers(cells)):
            numbers[column] = cells
        elif float not in kinds:
            numbers[column] = np.nan
            others[column] = np.arange(count), cells
        else:
            rows = [row for row, cell in enumerate(cells) if type(cell) is not float]
            plain = list(cells)
            for row in rows:
                plain[row] = np.nan
            numbers[column] = plain
            others[column] = np.array(rows, dtype=np.intp), [cells[row] for row in rows]
    if len(others) == len(columns) and all(len(rows) == count for rows, _ in others.values()):
        return Block(argument, numbers.T, others)
    return Block(argument, numbers.T, set_aside_odd_numbers(numbers.T, others))


def _are_plain_integers(cells: Sequence[Any]) -> bool:
    return bool(min(cells) >= COM_ERRORS.stop and max(cells) < LARGEST_NUMBER)
