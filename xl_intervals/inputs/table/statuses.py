"""A column that says which rows are actual figures, and which are a budget or a forecast."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Ints, Mask
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.periods.names import kind_of_figures
from xl_intervals.inputs.table.captions import ACTUAL, PLAN, caption_of
from xl_intervals.inputs.table.headers import HEAD_ROWS

_MOST_STATUSES = 6
_FEWEST_ACTUAL = 3
_PLANS = (PLAN, "estimate")
_SURE_PLANS = {"forecast", "fcst", "projected", "projection", "budget"}  # even where the other rows say nothing
_ABOUT_PLANS = re.compile(r"\b(?:act(?:ual)?s?|bud(?:get)?|forecast|fcst|plan|a ?/ ?[bfp])\b")
_WORD = r"(actual|forecast|fcst|projected|projection|budget)"
_FLAG = re.compile(rf"is[ _]?{_WORD}\??|{_WORD}(?:[ _]?flag|\?)")
_ANSWERS = {"yes": 1, "y": 1, "x": 1, "no": 0, "n": 0}


def may_give_status(name: str, cells: Iterable[Any]) -> bool:
    """A first look at a column's top rows, which may all be actual and say so or not."""
    words = {str(cell).strip() for cell in islice(cells, HEAD_ROWS)} - {"", "None", "nan", "<NA>"}
    return len(words) <= _MOST_STATUSES and (not words or bool(_FLAG.fullmatch(fold(name))) or any(map(_status, words)))


def planned_rows(column: Column, name: str, rows: Mask) -> Ints:
    """Among `rows`. None unless others are actual."""
    flag = _FLAG.fullmatch(fold(name))
    is_plan = rows & (_flagged(column, "actual" not in flag[0]) if flag else _called_plan(column, name, rows))
    return np.flatnonzero(is_plan & (np.count_nonzero(rows & ~is_plan) >= _FEWEST_ACTUAL))


def _flagged(column: Column, marks_plans: bool) -> Mask:
    answers = column.values
    if column.texts:
        worded = np.array([*(_ANSWERS.get(fold(text), np.nan) for text in column.texts), np.nan])
        answers = np.where(column.kinds == Kind.WORD, worded[column.text_codes], answers)
    return np.asarray(answers == marks_plans)


def _called_plan(column: Column, name: str, rows: Mask) -> Mask:
    is_word = rows & (column.kinds == Kind.WORD)
    codes = np.flatnonzero(np.bincount(column.text_codes[is_word])).tolist() if column.texts else []
    if not 0 < len(codes) <= 2 * _MOST_STATUSES:  # each may be spelt two ways
        return np.zeros_like(rows)
    statuses = {word: _status(word) for word in {fold(column.texts[code]) for code in codes}}
    plans = {word for word, status in statuses.items() if status in _PLANS}
    actual = {word for word, status in statuses.items() if status == ACTUAL}
    if not actual:
        plans = plans if statuses.keys() <= _SURE_PLANS else set()
    elif not all(statuses.values()) or actual == {"ist"}:  # IST and EST are time zones too
        plans = {word for word in plans if len(word) > 3 and actual != {"a"}}
    elif all(len(word) == 1 for word in statuses) and not _ABOUT_PLANS.search(fold(name)):
        plans = plans if "f" in plans and "b" not in plans else set()  # A and B are sooner two groups
    return is_word & np.isin(column.text_codes, [code for code in codes if fold(column.texts[code]) in plans])


def _status(word: str) -> str:
    caption = caption_of(word)
    return kind_of_figures(word) or (caption.meaning if caption and caption.meaning in (ACTUAL, PLAN) else "")
