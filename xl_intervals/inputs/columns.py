"""What each cell of a column means: a number, a gap, a word or an error."""

import datetime as dt
import numbers
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.errors import ERROR_NUMBERS, NA
from xl_intervals.inputs.block import LARGEST_NUMBER, Block
from xl_intervals.inputs.cells import error_in, fold, show
from xl_intervals.inputs.periods.column import Periods
from xl_intervals.inputs.periods.evidence import periods_of_numbers, periods_of_texts
from xl_intervals.inputs.periods.names import forms_of, period_text
from xl_intervals.inputs.text.dates import serial_of, serials_of
from xl_intervals.inputs.text.measures import with_measure
from xl_intervals.inputs.text.numbers import number_shape, read_numbers, without_labels
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE, SameShape, Texts, factorise, groups_with_digits, shape_of
from xl_intervals.inputs.text.written_dates import DateSpelling, date_shape, read_dates


class Kind:
    """Plain ints, in an order that lets one comparison pick out all cells that need attention."""

    NUMBER = 0
    BLANK = 1
    MISSING = 2  # #N/A or NaN
    NOT_AVAILABLE = 3  # "n/a": missing among numbers, a label among labels
    TRUTH = 4  # "TRUE": 1 among numbers, a label among labels
    WORD = 5
    AMBIGUOUS = 6  # "1,234" or "03/04/2024"
    ERROR = 7
    UNREADABLE = 8  # too large, or no cell value at all


_NO_ROWS = np.empty(0, np.intp)
_TRUTHS = {"true": 1.0, "false": 0.0}
_NO_VALUE = (
    *("n/a", "na", "n.a", "(na)", "(n/a)", "nan", "null", "n/d", "n.d", "k.a", "?", "#n/a n/a", "<na>", "\\n"),
    *("not available", "not applicable", "no data", "missing", "suppressed", "n.p", "np", "tbd", "tbc", "..c", "-.-"),
    *(".", "..", "...", "....", ":", ": c", ": z", ": u", "*", "**", "***", "****"),  # statistical offices
    *("n/m", "n.m"),  # not meaningful
    *("[x]", "[c]", "[z]", "[u]", "[w]", "(x)", "(d)", "(s)"),
    *("(blank)", "(empty)", "(leer)", "(vide)", "(en blanco)", "(vuoto)", "(leeg)"),  # pivot tables
)
_TEXT_KINDS = {
    "": Kind.BLANK,
    **dict.fromkeys(_TRUTHS, Kind.TRUTH),
    **{error.casefold(): Kind.MISSING if error == NA else Kind.ERROR for error in ERROR_NUMBERS},
    **dict.fromkeys(_NO_VALUE, Kind.NOT_AVAILABLE),
}


class Spelling(NamedTuple):
    """What a column's texts have settled; it also settles the scenarios for that column."""

    decimal_mark: str | None = None
    periods: Periods | None = None
    dates: DateSpelling = DateSpelling()
    measure: str = ""  # such as "kg", where it follows each number


@dataclass(slots=True, eq=False)
class Column:
    """`values` is NaN wherever `kinds` is not NUMBER or TRUTH. `text_codes` point into `texts`, or are -1."""

    block: Block
    index: int
    values: Floats
    kinds: NDArray[np.int8]
    is_date: bool
    spelling: Spelling
    is_plain: bool = True  # numbers throughout, though perhaps kept as text
    texts: Sequence[str] = ()
    text_codes: Ints = field(default_factory=lambda: _NO_ROWS)
    date_rows: Ints = field(default_factory=lambda: _NO_ROWS)  # cells that are dates by their type or their text
    marked_rows: Ints = field(default_factory=lambda: _NO_ROWS)  # such as "480*", "45k" or a range of dates
    units: dict[str, Ints] = field(default_factory=dict)  # the rows written with each currency, or with %

    def cell(self, row: int) -> Any:
        return self.block.cell(row, self.index)

    def place(self, row: int) -> str:
        return self.block.place(row, self.index)


def read_column(
    block: Block,
    index: int,
    spelling: Spelling | None = None,
    neighbours: Floats | None = None,
    is_history: bool = False,
) -> Column:
    """Never fails: what cannot be read is marked, since it may lie in a header, a total or a filtered row."""
    column = _read_cells(block, index, spelling, neighbours)
    periods = column.spelling.periods
    return _in_periods(column, periods, is_history) if periods else column


def _read_cells(block: Block, index: int, spelling: Spelling | None, neighbours: Floats | None) -> Column:
    values = block.numbers[:, index]
    kinds = np.zeros(len(values), np.int8)
    column = Column(block, index, values, kinds, index in block.date_columns, spelling or Spelling(block.decimal_mark))
    if index not in block.others:
        return column
    rows, cells = block.others[index]
    texts: Sequence[str] = cells
    if not isinstance(cells, Texts):
        column.values, texts, text_rows, date_rows = values.copy(), [], [], []
        for row, cell in zip(rows.tolist(), cells, strict=True):
            if cell is None:
                kinds[row] = Kind.BLANK
            elif isinstance(cell, str) or (isinstance(cell, dt.datetime) and cell.tzinfo):
                texts.append(str(cell))  # which keeps a time's UTC offset
                text_rows.append(row)
            else:
                kinds[row], column.values[row] = _read_cell(cell)
                if kinds[row] == Kind.NUMBER and (isinstance(cell, dt.date | np.datetime64) or _is_period(cell)):
                    date_rows.append(row)
        column.date_rows = np.array(date_rows, dtype=np.intp)
        rows = np.array(text_rows, dtype=np.intp)
    if texts:
        _read_texts(column, rows, texts, column.values if neighbours is None else neighbours)
    column.is_date |= bool(len(column.date_rows))
    column.is_plain = not np.count_nonzero(column.kinds)
    return column


def _is_period(cell: Any) -> bool:
    """A pandas Period."""
    return hasattr(cell, "to_timestamp")


def _read_cell(cell: Any) -> tuple[int, float]:
    if error := error_in(cell):
        return Kind.MISSING if error == NA else Kind.ERROR, np.nan
    if type(cell).__name__ in ("NAType", "NaTType"):
        return Kind.MISSING, np.nan
    if _is_period(cell):
        cell = cell.to_timestamp()
    if isinstance(cell, dt.date | dt.time | dt.timedelta):
        return Kind.NUMBER, serial_of(cell)
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = serials_of(cell)
    if isinstance(cell, numbers.Real | Decimal | np.bool_):
        if cell != cell:
            return Kind.MISSING, np.nan
        if isinstance(cell, np.generic):
            cell = cell.item()
        if abs(cell) <= LARGEST_NUMBER:
            return Kind.NUMBER, float(cell)
    return Kind.UNREADABLE, np.nan


def _read_texts(column: Column, rows: Ints, texts: Sequence[str], neighbours: Floats) -> None:
    # Labels repeat, and are read once each. Numbers are quicker to read in bulk than to compare.
    are_numbers = number_shape(shape_of(texts[len(texts) // 2][:LONGEST_SHAPE]))
    texts, codes = (texts, np.arange(len(texts))) if are_numbers else factorise(texts)
    values, spelling = np.full(len(texts), np.nan), column.spelling
    groups = list(groups_with_digits(texts))
    as_numbers = [(group, shape) for group in groups if (shape := number_shape(group.shape))]
    as_numbers = without_labels(as_numbers, texts, neighbours)
    if not are_numbers or spelling.measure:
        measure, measured = with_measure(groups, np.bincount(codes), spelling.measure)
        if spelling.measure or np.isfinite(neighbours).sum() < len(rows):  # else "30 days" is a header
            as_numbers, column.spelling = as_numbers + measured, spelling._replace(measure=measure)
    as_dates = [
        (group, form) for group in groups if not number_shape(group.shape) and (form := date_shape(group.shape))
    ]
    ambiguous: list[int] = []

    def rows_of(chosen: list[SameShape]) -> Ints:
        is_chosen = np.zeros(len(texts), bool)
        for group in chosen:
            is_chosen[group.rows] = True
        return rows[(is_chosen & np.isfinite(values))[codes]]

    if as_numbers:
        mark, unsettled = read_numbers(as_numbers, values, spelling.decimal_mark, neighbours)
        column.spelling = column.spelling._replace(decimal_mark=mark)
        ambiguous += [row for group in unsettled for row in group.rows.tolist()]
        for unit in {shape.unit for _, shape in as_numbers} - {""}:
            column.units[unit] = rows_of([group for group, shape in as_numbers if shape.unit == unit])
    if as_dates:
        dates, either_way = read_dates(as_dates, values, spelling.dates)
        column.spelling = column.spelling._replace(dates=dates)
        ambiguous += either_way.tolist()
        dated = [group for group, form in as_dates if "year" in form.fields]
        column.date_rows = np.append(column.date_rows, rows_of(dated))
    marked = [group for group, shape in as_numbers if shape.is_marked]
    if marked := marked + [group for group, form in as_dates if form.ends_a_range]:
        column.marked_rows = rows_of(marked)

    kinds = np.zeros(len(texts), np.int8)
    unread = (~(np.abs(values) <= LARGEST_NUMBER)).nonzero()[0]
    if len(unread):
        words = [fold(texts[position]) for position in unread.tolist()]
        kinds[unread] = [_TEXT_KINDS.get(word, Kind.WORD) for word in words]
        kinds[unread[~np.isnan(values[unread])]] = Kind.UNREADABLE
        kinds[ambiguous] = Kind.AMBIGUOUS
        values[unread] = [_TRUTHS.get(word, np.nan) for word in words]
    if not are_numbers:
        values, kinds = values[codes], kinds[codes]
    column.texts = texts
    if len(rows) == len(column.values):
        column.values, column.kinds, column.text_codes = values, kinds, codes
    else:
        column.values[rows], column.kinds[rows] = values, kinds
        column.text_codes = np.full(len(column.values), -1)
        column.text_codes[rows] = codes


def with_periods(
    column: Column, history: Mask, name: str, is_timeline: bool = False, has_groups: bool = False
) -> Column:
    """The column read as periods, if its rows in `history` prove that it holds them; otherwise the column itself.

    `is_timeline` says that the caller wants a forecast along this column.
    """
    kinds, periods = column.kinds, None
    rows = np.flatnonzero(history & ((kinds == Kind.NUMBER) | (kinds == Kind.WORD) | (kinds == Kind.AMBIGUOUS)))
    if len(rows) and not (column.is_date or kinds[rows].any()):
        periods = periods_of_numbers(column.values[rows], name, is_timeline)
    elif len(rows):
        # Only the first and the last cell are tried, so that a column of anything else costs next to nothing.
        ends = [cell for row in (rows[0], rows[-1]) if isinstance(cell := column.cell(row), str)]
        if forms := forms_of(*ends):
            periods = periods_of_texts(forms, *_period_texts(column, rows), name, is_timeline, has_groups)
    return _in_periods(column, periods, is_history=True) if periods else column


def _period_texts(column: Column, rows: Ints) -> tuple[list[str], Ints]:
    """The distinct things that these rows hold, as texts, and each row's index among them."""
    codes = column.text_codes[rows] if column.texts else np.full(len(rows), -1)
    is_text = codes >= 0
    used, codes[is_text] = np.unique(codes[is_text], return_inverse=True)
    values, among_values = np.unique(column.values[rows[~is_text]], return_inverse=True)
    codes[~is_text] = len(used) + among_values
    spelt = [period_text(column.texts[code]) for code in used.tolist()] + [show(value) for value in values.tolist()]
    texts, among_texts = factorise(spelt)
    return texts, among_texts[codes]


def _in_periods(column: Column, periods: Periods, is_history: bool) -> Column:
    """The column with each period as its time. A cell that is neither such a period nor a date becomes a WORD."""
    kinds, values = column.kinds.copy(), column.values.copy()
    rows = np.flatnonzero((kinds == Kind.NUMBER) | ((kinds >= Kind.TRUTH) & (kinds <= Kind.AMBIGUOUS)))
    times = periods.times_of_codes(values[rows])
    if (unread := np.isnan(times)).any():
        times[unread] = periods.times_of(*_period_texts(column, rows[unread]), is_history)
    is_kept = np.isnan(times) & periods.may_stand_beside(values[rows], column.is_date, is_history)
    values[rows[~is_kept]] = times[~is_kept]
    kinds[rows] = np.where(np.isnan(values[rows]), Kind.WORD, Kind.NUMBER)
    spelling = column.spelling._replace(periods=periods)
    return replace(
        column, values=values, kinds=kinds, is_date=periods.has_dates, spelling=spelling, is_plain=not kinds.any()
    )
