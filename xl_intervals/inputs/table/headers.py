"""The rows above the data: titles, the header that names the columns, and rows of units or codes under it."""

import datetime as dt
import itertools
import re
from typing import Any, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold, show, tidy
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.faults import DASHES
from xl_intervals.inputs.periods.names import is_year, is_year_or_date
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE, factorise, shape_of
from xl_intervals.inputs.text.written_dates import date_shape

HEAD_ROWS = 200  # how far down a header is looked for

_MISTYPED_NUMBER = re.compile(r"[-+$€£(<>]?(?:\d[\d.,]*+\D{0,2}|\D(?=\d\d))[\d.,]*")
_UNIT = re.compile(r"[(\[].*[)\]]|\W*(?:\W[km]|000s?)?|[km]\W", re.IGNORECASE)
_THOUSANDS = re.compile(r"[^\d.,]+000\W*")  # "£000" is a unit, and no zero
_NO_SLIP = re.compile(r"(?:19|20)\d\d(?: ?[ABEFP]|[-/–]\d\d)|\W*000s|.*= ?100\W?")  # a year, a unit, an index's base
_ABOUT_A_SERIES = re.compile(
    r"(?:(?:series|dataset|source|next|last|important|pre) ?)*"
    r"(?:code|id|cdid|units?|release|release date|updated?|notes|frequency|currency|multiplier):?"
)
KINDS_OF_GROUP = (
    "region|area|team|category|group|type|name|label|product|segment|channel|store|shop|branch|country|city|state|"
    "department|class|gender|sex|status|brand|season|month|quarter|weekday|day|promo|treatment|site|location"
)
_NO_NAME = re.compile(r"\d+$|\W?(?:e\.g\b|(?:please|enter|select|pick|choose)\b)", re.IGNORECASE)
_HEADER_WORD = re.compile(rf"\b(?:{KINDS_OF_GROUP})$")
_ROWS_COMPARED = 20
_MOST_OVER_THE_HEADER = 3
_FEWEST_AMOUNTS = 6
_MOST_NUMBERED = 40


class Heading(NamedTuple):
    header: int | None  # the row that names the columns
    first: int  # the first row of data


def holds_numbers(column: Column) -> bool:
    """Whether words are the exception in this column."""
    if column.is_plain:
        return True
    counts = np.bincount(column.kinds, minlength=Kind.UNREADABLE).tolist()
    numbers = counts[Kind.NUMBER] + counts[Kind.AMBIGUOUS]
    return numbers > 0 and 4 * numbers >= counts[Kind.WORD]


def find_header(columns: list[Column], numeric: list[Column], *, is_named: bool = False) -> Heading:
    """The data start at the first row that has numbers in most of the `numeric` columns.

    Where the columns are named already, only units and codes can stand above that row.
    """
    count = len(columns[0].kinds)
    top = 0
    if all(column.kinds[0] == Kind.BLANK for column in columns):
        top = int(np.any([column.kinds != Kind.BLANK for column in columns], axis=0).argmax())
    if not numeric:
        return Heading(None, 0) if is_named else _header_of_labels(columns, top)
    labels = [column for column in columns if column not in numeric]
    headings: list[int] = []  # rows with a word where a number belongs
    labelled: list[int] = []  # rows with words only where words belong
    partly_filled = 0  # a title may hold a number too, but many such rows are data with gaps
    for row in range(top, min(count, top + HEAD_ROWS)):
        filled = [column for column in numeric if column.kinds[row] in (Kind.NUMBER, Kind.AMBIGUOUS)]
        units = [c for c in filled if not c.values[row] and _THOUSANDS.fullmatch(str(c.cell(row)))]
        filled = [column for column in filled if column not in units]
        periods = _periods_as_names(filled, row)
        has_word = bool(units) or any(is_proper_word(column, row) for column in numeric)
        has_label = any(column.kinds[row] == Kind.WORD for column in labels)
        if len(periods) < len(filled):
            if _is_over_the_header(columns, numeric, row, headings):
                continue
            partly_filled += not has_word
            if 2 * len(filled) > len(numeric) or partly_filled > 4:
                break
        elif has_label and repeats_a_label(labels, row) and (is_named or headings or not has_word):
            if is_named or not has_word or any(_names_count(columns, above) == len(columns) for above in headings):
                break
            headings.append(row)
        elif has_word or periods:
            headings.append(row)
        elif has_label:
            labelled.append(row)
    if is_named:
        return Heading(None, _past_column_numbers(numeric, headings[-1] + 1 if headings else 0))
    if not headings:
        headings = [row for row in labelled if not any(column.kinds[row] > Kind.BLANK for column in numeric)][:1]
    if not headings:
        return Heading(None, 0)
    candidates = headings + [row for row in labelled if row < headings[-1]]
    header = max(candidates, key=lambda row: _merit_as_header(columns, row))
    return Heading(header, _past_column_numbers(numeric, headings[-1] + 1))


def _past_column_numbers(numeric: list[Column], row: int) -> int:
    """Official tables number their columns under the header: 1, 2, 3 or (1), (2), (3), over much larger amounts."""
    signed = np.array([column.values[row : row + HEAD_ROWS] for column in numeric])
    top = np.abs(signed)
    if len(numeric) < 2 or top.shape[1] <= _FEWEST_AMOUNTS:
        return row
    numbers, smallest = top[:, 0], np.fmin.reduce(top[:, 1:], axis=1)
    are_places = len(set(numbers.tolist()) & set(range(1, _MOST_NUMBERED + 1))) == len(numeric)
    are_in_brackets = (signed[:, 0] < 0).all() and not (signed[:, 1:] <= 0).any()  # "(1)" is read as -1
    return row + 1 if are_places and (are_in_brackets or (smallest > 20 * numbers).all()) else row


def _is_over_the_header(columns: list[Column], numeric: list[Column], row: int, headings: list[int]) -> bool:
    """Totals, settings or facts about each series may stand over the header. They are too few to be a table."""
    kinds = np.array([column.kinds[row : row + 2 * _ROWS_COMPARED] for column in numeric])
    has_figures = (kinds == Kind.NUMBER).any(axis=0)
    for at in (kinds[:, : _ROWS_COMPARED // 2] == Kind.WORD).all(axis=0).nonzero()[0].tolist():
        names = [name_in(column, row + at) for column in columns]
        given = [column.block.names[column.index] for column in columns if column.block.names]
        is_new = names != given and not any(names == [name_in(c, above) for c in columns] for above in headings)
        is_header = (
            len(set(names)) == len(names)
            and all(is_proper_word(column, row + at) for column in numeric)
            and not repeats_a_label([column for column in columns if column not in numeric], row + at)
        )
        # Under a header and nothing else, the figures are data, and a row of words among them is a slip.
        is_apart = not headings or len(headings) > 2 or (kinds[:, at - 1] == Kind.BLANK).all()
        if is_header and is_new and is_apart and all(names):
            above, below = has_figures[:at].sum(), has_figures[at:].sum()
            is_attached = not headings and has_figures[at - 1]  # another table would have a header, or a gap
            return bool((is_attached or above <= _MOST_OVER_THE_HEADER + len(headings) // 2) and below > 2 * above)
    return False


def name_in(column: Column, row: int | None) -> str:
    """The column's name in that row; "" where it has none."""
    if row is None or column.kinds[row] in (Kind.BLANK, Kind.MISSING, Kind.ERROR):
        return ""
    name = cell_as_name(column.cell(row))
    return "" if _UNIT.fullmatch(name) else name


def cell_as_name(cell: Any) -> str:
    """A header cell as one line of text."""
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return tidy(str(cell))


def is_proper_word(column: Column, row: int) -> bool:
    """A word, and not a number with a slip in it."""
    if column.kinds[row] != Kind.WORD:
        return False
    text = tidy(str(column.cell(row)))
    if _NO_SLIP.fullmatch(text):
        return True
    is_no_such_date = (date := date_shape(shape_of(text[:LONGEST_SHAPE]))) and len(date.fields) > 2
    return not (is_no_such_date or text in DASHES[:4] or _MISTYPED_NUMBER.fullmatch(text[:LONGEST_SHAPE]))


def _periods_as_names(filled: list[Column], row: int) -> list[Column]:
    """The columns where a year or a date in this row stands over other kinds of number."""
    named: list[Column] = []
    years: list[Column] = []
    for column in filled:
        cell = column.cell(row)
        if not is_year_or_date(cell):
            return []
        rows = (column.kinds[row + 1 : row + 1 + _ROWS_COMPARED] == Kind.NUMBER).nonzero()[0] + row + 1
        below = [column.cell(at) for at in rows.tolist()]
        if isinstance(cell, str) and below and not any(isinstance(other, str | dt.date) for other in below):
            named.append(column)
        elif 2 * sum(map(is_year_or_date, below)) < len(below):
            (years if is_year(cell) else named).append(column)
    # A bare 2024 may be an amount. It takes a run of years, and columns that hold nothing like them.
    values = sorted(float(column.values[row]) for column in years)
    is_run = len(values) > 1 and all(0 <= later - earlier <= 20 for earlier, later in itertools.pairwise(values))
    if is_run:
        is_regular = len(set(values)) > 2 and len(set(np.diff(np.unique(values)))) == 1
        alike = any((np.abs(c.values[row + 1 : row + 1 + _ROWS_COMPARED] / values[0] - 1) < 0.2).any() for c in years)
        if is_regular or not alike:
            named += years
    return named


def _names_count(columns: list[Column], row: int) -> int:
    return sum(bool(name_in(column, row)) for column in columns)


def is_about_series(name: str) -> bool:
    return bool(_ABOUT_A_SERIES.fullmatch(fold(name)))


def _merit_as_header(columns: list[Column], row: int) -> tuple[int, bool, int, int]:
    """A title fills fewer cells than a header. A row of units holds no names, and years or hints are poor ones."""
    names = [name for column in columns if (name := name_in(column, row))]
    proper = {name for name in names if not _NO_NAME.match(name)}
    return len(names), not any(map(is_about_series, names[:2])), len(proper), row


def _header_of_labels(columns: list[Column], top: int) -> Heading:
    """With no numbers at all, a header is a row of words that do not come again."""
    if all(column.kinds[top] == Kind.WORD for column in columns) and not repeats_a_label(columns, top):
        return Heading(top, top + 1)
    return Heading(None, 0)


def repeats_a_label(labels: list[Column], row: int) -> bool:
    return any(column.kinds[row] == Kind.WORD and _label_counts(column, row)[0] > 1 for column in labels)


def _label_counts(column: Column, row: int) -> tuple[int, Ints]:
    """From `row` down: how often its own label stands, and how often each label does."""
    codes = column.text_codes[row:][column.kinds[row:] == Kind.WORD][:5000]
    present, codes = np.unique(codes, return_inverse=True)
    codes = factorise([fold(column.texts[code]) for code in present.tolist()])[1][codes]
    counts = np.bincount(codes)
    return int(counts[codes[0]]), counts


def refuse_header_beside_number(columns: list[Column]) -> None:
    """For ranges that have no header. `columns` are y, then the predictors."""
    if len(columns[0].kinds) < 3 or not any(column.kinds[0] in (Kind.NUMBER, Kind.AMBIGUOUS) for column in columns):
        return
    for column in columns:
        if not is_proper_word(column, 0):
            continue
        only_word = not (column.kinds[1:] == Kind.WORD).any() and column.index not in column.block.label_columns
        if only_word or all(map(_is_lone_label, columns[1:])):
            raise IntervalError(
                f"{column.place(0)} holds {show(column.cell(0))}, which looks like a header, beside a number: "
                "the ranges may be shifted by one. "
                "Start ys and xs on the same row, both with their headers or both without."
            )


def _is_lone_label(column: Column) -> bool:
    """Nothing else would show that a range of labels has slipped up over its header."""
    if column.kinds[0] != Kind.WORD:
        return False
    own, counts = _label_counts(column, 0)
    if own > 1 or (counts < 3).sum() > 1 or counts.sum() < 7:
        return False
    if _HEADER_WORD.search(fold(column.cell(0))):
        return True
    # A rare label may come first by chance, unless the column is long. Sorting puts "Average" first, and not by chance.
    is_sorted = fold(column.cell(0)) <= min(fold(column.texts[code]) for code in set(column.text_codes[1:].tolist()))
    return bool(len(counts) > 2 and not is_sorted and (1 - 1 / len(counts)) ** (counts.sum() - 1) < 1e-4)
