"""Cells that cannot be read, each worded with its place, content, cause and remedy."""

import numpy as np

from xl_intervals.core.arrays import Mask
from xl_intervals.doors import OPTION
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.block import LARGEST_NUMBER
from xl_intervals.inputs.cells import error_in, show, tidy
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.labels import spellings_in
from xl_intervals.inputs.text.dates import LIKELY_SERIALS, write_date
from xl_intervals.inputs.text.numbers import number_shape
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE, Texts, shape_of
from xl_intervals.inputs.text.written_dates import date_shape

DASHES = ("-", "–", "—", "−", "--")
_SAME_ERA = 20 * 365  # days


def refuse_faults(column: Column, read: Mask, least: int = Kind.WORD, remedy: str = "") -> None:
    """Raise for the first read cell of kind `least` or worse. An error value outranks a typo."""
    if least == Kind.WORD and len(column.date_rows):
        _refuse_stray_date(column, read)
    if column.is_plain:
        return
    bad = (column.kinds >= least) & read
    if bad.any():
        errors = bad & (column.kinds == Kind.ERROR)
        raise fault(column, int((errors if errors.any() else bad).argmax()), remedy)


def _refuse_stray_date(column: Column, read: Mask) -> None:
    """A spreadsheet turns a typed 3.4 or 1/2 into a date. Among bare serials of its own time, a date is at home."""
    if column.spelling.periods or column.index in column.block.date_columns:
        return
    is_amount = read & (column.kinds == Kind.NUMBER)
    is_amount[column.date_rows] = False
    dates, amounts = np.sort(column.date_rows[read[column.date_rows]]), column.values[is_amount]
    if not (len(dates) and len(amounts)):
        return
    middle = np.median(column.values[dates])
    is_far = np.abs(amounts - middle) > max(_SAME_ERA, 2 * np.ptp(column.values[dates]))
    if len(dates) < len(amounts) and (is_far.mean() > 0.2 or (amounts % 1).any() > (column.values[dates] % 1).any()):
        raise IntervalError(
            f"{column.place(dates[0])} holds the date {write_date(column.values[dates[0]])} among amounts. "
            "Type the amount again in a cell formatted as a number, or clear the cell to leave its row out."
        )
    if len(dates) >= len(amounts) and (is_far & ((amounts < LIKELY_SERIALS[0]) | (amounts > LIKELY_SERIALS[1]))).any():
        row = int(np.flatnonzero(is_amount)[np.abs(amounts - middle).argmax()])
        raise IntervalError(
            f"{column.place(row)} holds {show(column.cell(row))} among dates. "
            "Give a date, or clear the cell to leave its row out."
        )


def refuse_words_in_predictor(column: Column, read: Mask, name: str) -> None:
    """For one that is no category. It may be meant as one, unless nearly every row has a value of its own."""
    if not column.is_plain and (is_word := read & (column.kinds == Kind.WORD)).any():
        rows, numbers = read.nonzero()[0], (read & (column.kinds == Kind.NUMBER)).nonzero()[0]
        may_be_labels = len(spellings_in(column, rows)[0]) < 0.8 * len(rows)
        remedy = f' If the column holds labels, add {OPTION} "category={name}".' if may_be_labels else ""
        # Where most cells are labels, it is the number that is out of place. A lookup of an empty cell gives 0.
        if 0 < len(numbers) < np.count_nonzero(is_word) and not column.spelling.periods:
            raise IntervalError(
                f"{column.place(numbers[0])} holds {show(column.cell(numbers[0]))} among words such as "
                f"{show(column.cell(int(is_word.argmax())))}. Correct it, or clear it to leave its row out.{remedy}"
            )
        refuse_faults(column, read, remedy=remedy)
    refuse_faults(column, read)


def refuse_two_units(column: Column, read: Mask) -> None:
    """Amounts in two currencies; or "12%" beside a bare 12 that was meant to be the same."""
    units = {unit: used for unit, rows in sorted(column.units.items()) if len(used := rows[read[rows]])}
    if "%" in units:
        bare = np.setdiff1d(np.flatnonzero(read & (np.abs(column.values) > 1)), units["%"], assume_unique=True)
        if len(bare) and np.abs(column.values[bare]).min() > 5 * np.abs(column.values[units["%"]]).max():
            units[""] = bare
    if len(units) > 1:
        rare, *_, usual = (rows[0] for rows in sorted(units.values(), key=len))
        raise IntervalError(
            f"{column.place(rare)} holds {show(column.cell(rare))}, but {column.place(usual)} holds "
            f'{show(column.cell(usual))}. Put the column in one unit. If it is in one, add {OPTION} "as is".'
        )


def refuse_if_without_else(y: Column, read: Mask) -> None:
    """IF(condition, range), the usual filter for SLOPE, leaves FALSE in the other rows. As zeros they would count."""
    rows, cells = y.block.others.get(y.index, ((), ()))
    if (
        not isinstance(cells, Texts)
        and bool in set(map(type, cells))
        and not any(cell is True for cell in cells)
        and ((y.values < 0) | (y.values > 0) & (y.values != 1)).any()
    ):
        for row, cell in zip(rows, cells, strict=True):
            if cell is False and read[row]:
                raise IntervalError(
                    f"{y.place(row)} holds FALSE among numbers, as IF with no third argument leaves it. "
                    'To leave such rows out, make IF return "", or give its condition as weights. For zero, use 0.'
                )


def fault(column: Column, row: int, remedy: str = "") -> IntervalError:
    cell, kind = column.cell(row), column.kinds[row]
    start = f"{column.place(row)} holds {show(cell)}"
    if code := error_in(cell):
        return IntervalError(f"{start}. Mend that cell, or use IFERROR(…, NA()) there to leave its row out.", code)
    if kind == Kind.UNREADABLE:
        if isinstance(cell, str | int | float | np.number):
            return IntervalError(
                f"{start}, past the limit of {LARGEST_NUMBER:g}. Correct it, or use larger units.", NUM
            )
        return IntervalError(f"{start}, which is not a number, date or text. Give one value for each cell.")
    if periods := column.spelling.periods:
        return IntervalError(
            f"{start}, but the column holds periods such as {periods.example}. Write it the same way, "
            f'or add {OPTION} "as is" if they are not periods.'
        )
    if kind == Kind.AMBIGUOUS and number_shape(shape_of(cell)):
        return IntervalError(
            f"{start} as text, and nothing in the column shows whether that separator marks thousands or decimals. "
            "Convert the cells to real numbers, or write them without thousands separators."
        )
    if kind == Kind.AMBIGUOUS:
        return IntervalError(
            f"{start} as text, and nothing in the column shows which part is the day. "
            "Convert the cells to real dates, or write them like 2024-03-31."
        )
    if tidy(cell).strip("$€£ ") in DASHES:
        return IntervalError(
            f"{start}, which may mean zero or missing. Type 0, or clear the cell to leave its row out. "
            f'If every dash means missing, add {OPTION} "missing=-".'
        )
    if tidy(cell)[:1] in ("<", ">", "≤", "≥") and number_shape(shape_of(tidy(cell)[1:LONGEST_SHAPE].lstrip("="))):
        return IntervalError(
            f"{start}, a limit and not a value. Type the value to use, or clear it to leave its row out.{remedy}"
        )
    wanted = "a date" if column.is_date or date_shape(shape_of(cell[:LONGEST_SHAPE])) else "a number"
    if wanted == "a number" and len(mark := tidy(cell)) < 20 and mark.replace(" ", "").isalpha():
        remedy = f' If it marks a missing value, add {OPTION} "missing={mark}".{remedy}'
    return IntervalError(f"{start}, which is not {wanted}. Correct it, or clear it to leave its row out.{remedy}")
