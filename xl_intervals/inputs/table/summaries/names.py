"""Rows that their names give away, with little or no arithmetic."""

from collections.abc import Callable

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.columns import Kind
from xl_intervals.inputs.table.captions import STATISTICS, caption_of
from xl_intervals.inputs.table.summaries.evidence import is_far
from xl_intervals.inputs.table.summaries.search import Search

_OF_A_BLOCK: dict[str, Callable[[Floats], float]] = {"min": np.min, "max": np.max, "count": len}
_MOST_CHECKED = 200


def totals_by_name(search: Search) -> list[int]:
    """A Grand Total, the "North Total"s beside it, and a Total that has no y."""
    texts, y = search.texts, search.columns[0]
    totals = [row for row in search.captions if search.data[row] and _ends_with_total(texts[row])]
    with_y = {texts[row] for row in totals if search.has_y[row]}
    found = [row for row in totals if y.kinds[row] == Kind.BLANK and texts[row] not in with_y]
    if grand := [row for row, caption in search.captions.items() if caption.is_grand]:
        found += [row for row in grand if search.data[row]] or totals
    return found


def _ends_with_total(text: str) -> bool:
    return any(caption and caption.is_plain_total for caption in (caption_of(text), caption_of(text.split()[-1])))


def statistics_by_name(search: Search) -> list[int]:
    """No shop or person is called "Median" or "% of total". But it may be a label, or the whole table may be such."""
    y, called = search.columns[0].values, [row for row in search.captions if search.data[row] and search.has_y[row]]
    named = [
        row
        for row in called
        if search.captions[row].meaning in STATISTICS
        and not search.captions[row].is_everyday
        and (search.is_only_one(row) or not search.is_label(row))
    ]
    if not named or not len(others := y[np.setdiff1d(search.rows(), called)]):
        return []
    return named if 4 * len(named) <= len(others) or is_far(np.median(np.abs(y[named])), others) else []


def statistics_of_each_block(search: Search) -> list[int]:
    """Rows called Min, Max or Count, most of which are just that for the rows over them."""
    called = sorted(row for row, each in search.captions.items() if search.data[row] and each.meaning in _OF_A_BLOCK)
    y, found, start, block = search.columns[0].values, [], 0, np.empty(0)
    for row in called:
        above = y[start:row][search.data[start:row] & search.has_y[start:row]]
        block, start = above if len(above) else block, row + 1  # a Max right under a Min is of the same block
        if len(block) > 1 and np.ptp(block) and y[row] == _OF_A_BLOCK[search.captions[row].meaning](block):
            found.append(row)
    may_be_chance = len(set(y[found].tolist())) <= 2 and any(map(search.is_label, found))
    return found if len(found) >= max(3, 0.75 * len(called)) and not may_be_chance else []


def under_every_subtotal(search: Search) -> list[int]:
    """Such as each block's count or share: rows that all have the same caption, or that are all far from the data."""
    if not search.found.any():
        return []
    rows, y = search.rows(), search.columns[0].values
    under: list[int] = rows[search.found[rows - 1] & (rows > 0)].tolist()
    if len(under) < 2 or len(rows) < 3 * len(under):
        return []
    data, names = y[np.setdiff1d(rows, under)], set(map(search.texts.get, under))
    is_named = len(names) == 1 and under[0] in search.captions and not search.is_label(under[0])
    return under if is_named or all(is_far(value, data) for value in y[under[:_MOST_CHECKED]]) else []
