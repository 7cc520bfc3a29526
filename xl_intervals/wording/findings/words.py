"""Names, numbers and places, short enough for a sentence to fit in one cell of an array."""

from itertools import pairwise

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.table import Table
from xl_intervals.inputs.text.dates import date_of
from xl_intervals.wording.numbers import LAST_DAY, brief

_LONGEST_NAME = 24


def clip(text: str, most: int = _LONGEST_NAME) -> str:
    return brief(text, most)


def name(table: Table, column: int | None) -> str:
    return f"predicted {clip(table.y_name)}" if column is None else clip(table.predictors[column].name)


def number(value: float) -> str:
    if 1900 <= value <= 2100 and value.is_integer():
        return f"{value:.0f}"  # may be a year
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e13 else f"{value:,.6g}"


def value_of(table: Table, column: int, value: float, is_date: bool = False) -> str:
    predictor = table.predictors[column]
    if predictor.levels:
        return f'"{clip(predictor.levels[int(value)], 20)}"'
    if predictor.periods:
        return predictor.write(value)
    if (is_date or predictor.is_date) and 1 <= value <= LAST_DAY:
        return date_of(value).date().isoformat()
    return number(float(value))


def places(block: Block, rows: Ints | list[int], most: int, column: int = 0) -> str:
    """As many of these rows as fit in `most` characters, and the count of the rest: "ys rows 3, 8–11 and 40 more"."""
    rows = np.sort(rows)
    if block.locate or len(block.numbers) == 1:
        lead, parts = "", [(clip(block.place(row, column), most - 20), 1) for row in rows[:12].tolist()]
    else:
        lead = f"{block.argument} {'column' if block.across else 'row'}{'s' if len(rows) > 1 else ''} "
        edges = [0, *(np.flatnonzero(np.diff(rows) > 1)[:60] + 1).tolist(), len(rows)][:61]
        parts = [
            (f"{rows[start] + 1}–{rows[stop - 1] + 1}" if stop - start > 1 else f"{rows[start] + 1}", stop - start)
            for start, stop in pairwise(edges)
        ]
    text, rest = lead + parts[0][0], len(rows) - parts[0][1]
    for part, size in parts[1:]:
        if len(text) + len(part) > most - 20:
            break
        text, rest = f"{text}, {part}", rest - size
    return f"{text} and {rest:,} more" if rest else text
