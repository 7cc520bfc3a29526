"""Cells that stand for another value: ditto marks, blanks under a block's label, and blanks that say no."""

import itertools
import re

import numpy as np

from xl_intervals.core.arrays import Mask
from xl_intervals.inputs.block import Others
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.labels import spellings_in
from xl_intervals.inputs.periods.names import is_year_or_date

_NO_LABEL = "(none)"  # which sorts first, and so is the baseline
_HOLIDAY = re.compile(r"holiday|feiertag", re.IGNORECASE)
_OCCASION = re.compile(rf"{_HOLIDAY.pattern}|promo|\bevents?\b|campaign|\boffers?\b|aktion", re.IGNORECASE)
# Not "do.", which is also Thursday in German and Dutch.
_DITTO = re.compile(r"""[-–— ]*(?:["“”„〃″]|''|’’|,,|ditt?o\.?|(?:same )?as above)[-–— ]*|- ?do ?-""")


def repeated_by_dittos(column: Column, rows: Mask) -> Others | None:
    """The rows that hold a ditto mark, and the cell that each takes from above. One on top may mean inches."""
    if column.is_plain:
        return None
    words = np.unique(column.text_codes[rows & (column.kinds == Kind.WORD)]).tolist() if column.texts else []
    if not (marks := [code for code in words if _DITTO.fullmatch(fold(column.texts[code]))]):
        return None
    is_ditto = rows & np.isin(column.text_codes, marks)
    dittos, written = is_ditto.nonzero()[0], (rows & ~is_ditto & (column.kinds != Kind.BLANK)).nonzero()[0]
    above = written.searchsorted(dittos) - 1
    return None if above[0] < 0 else (dittos, [column.cell(row) for row in written[above].tolist()])


def meaning_of_blank(column: Column, header: str, rows: Mask) -> float | str | None:
    """In a column of "x" or blank, 1 or blank, or the names of a few holidays, a blank says no. Otherwise None."""
    if column.is_plain or 4 * np.count_nonzero(is_blank := rows & (column.kinds == Kind.BLANK)) < rows.sum():
        return None
    marked = (rows & ~is_blank).nonzero()[0]
    if not len(marked) or marked[-1] == rows.argmax():  # a single label on top heads all the rows
        return None
    if (column.values[marked] == 1).all():
        return 0.0
    if not (column.kinds[marked] == Kind.WORD).all():
        return None
    is_one_mark = len({meaning for _, meaning in spellings_in(column, marked)[0]}) == 1
    return _NO_LABEL if is_one_mark or _OCCASION.search(header) else None


def filled_down(columns: list[Column], headers: list[str], may_be_any: list[bool], rows: Mask) -> dict[int, Others]:
    """Labels or years that stand only on the first row of their blocks, as merged cells and pivot tables leave them.

    For each such column, by its index in the list: its blank rows, and the cell that each takes from above.
    Labels that are merely missing here and there would repeat, and would not leave blocks of two rows or more.
    A column of numbers qualifies only if it holds years or dates, or if `may_be_any` says that they are labels.
    """
    blanks = {
        at: blank
        for at, column in enumerate(columns)
        if not column.is_plain and 3 * np.count_nonzero(blank := (column.kinds == Kind.BLANK) & rows) > rows.sum()
    }
    found: dict[int, Others] = {}
    live = rows.nonzero()[0]
    outer = np.zeros(len(rows), np.intp)  # the block of the columns filled so far, inside which labels start afresh
    for at in sorted(blanks, key=lambda at: -blanks[at].sum()):
        column, heads = columns[at], (rows & ~blanks[at]).nonzero()[0]
        if len(heads) < 2 or heads[0] != live[0] or _HOLIDAY.search(headers[at]):  # a year of days starts with one
            continue
        cells = [column.cell(row) for row in heads.tolist()]
        are_words = bool((column.kinds[heads] >= Kind.NOT_AVAILABLE).all())
        if not (may_be_any[at] or are_words or column.is_date or all(map(is_year_or_date, cells))):
            continue
        lengths = np.diff(np.append(live.searchsorted(heads), len(live)))
        is_regular = len(heads) > 3 and lengths[:-1].min() == lengths.max() > 1
        keys = list(zip(outer[heads].tolist(), map(str, cells), strict=True))
        never_repeats = len(set(keys)) == len(keys)
        always_changes = all(key != before for before, key in itertools.pairwise(keys))
        if 2 * np.count_nonzero(lengths > 1) >= len(heads) and (never_repeats or (is_regular and always_changes)):
            empty = blanks[at].nonzero()[0]
            found[at] = empty, [cells[head] for head in (heads.searchsorted(empty) - 1).tolist()]
            outer = outer + np.cumsum(rows & ~blanks[at])
    return found
