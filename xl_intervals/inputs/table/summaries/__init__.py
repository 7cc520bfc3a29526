"""Rows that sum up the data and are no data themselves: totals, subtotals, averages and other statistics.

    sums.py        proposes rows that add up, and first rules out cheaply what is too weak to act on
    means.py       finds rows that hold the means of their blocks
    statistics.py  finds a block of any statistics at an end of the table
    evidence.py    how easily chance would give such an agreement
    search.py      weighs those rows, and rows with a mark: a caption, or a word among numbers
    ends.py        rows at an end that need not agree exactly, since their name or place speaks too
    plans.py       the same question for scenarios

A row is left out when its marks and its arithmetic together are more than chance would give. One that adds up beyond
chance but otherwise looks like data is in doubt, and the table is refused. Every other row is data.
"""

import numpy as np

from xl_intervals.core.arrays import Mask
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.table.summaries import ends, means, statistics
from xl_intervals.inputs.table.summaries.plans import closes_with_total
from xl_intervals.inputs.table.summaries.search import Search
from xl_intervals.inputs.table.summaries.sums import FEWEST_ROWS, sums_in


def may_hold_summaries(ys: Block, xs: Block) -> bool:
    """For blocks of plain numbers: whether the search would have anything to weigh."""
    y, x, of_y = ys.numbers[:, 0], xs.numbers, ys.extremes
    if any(sums_in(y, x, of_y, xs.extremes)) or ends.may_have_closing_block(y, x.T, *of_y):
        return True
    # A program's array holds no formulas, and its whole fit is too quick to spare the time.
    if ys.is_array or len(y) < FEWEST_ROWS:
        return False
    return means.may_hold_means(y) or (len(y) <= statistics.FEW_ROWS and statistics.may_end_with_statistic(y, x[:, 0]))


@np.errstate(all="ignore")
def find_totals(
    y: Column, numeric: list[Column], labels: list[Column], captions: dict[int, str], rows: Mask, read: Mask
) -> Search:
    """Among `rows`. A total may or may not count the rows that are not `read`, being filtered or hidden."""
    search = Search(y, numeric, labels, captions, rows)
    for counted in (rows,) if read[rows].all() else (rows, read):
        search.data &= counted
        search.run()
        if search.doubt is not None and read[search.doubt]:
            raise search.in_doubt(search.doubt, "in a row that adds up the rows next to it, so it may be a total")
    if search.captions and not search.is_settled():
        search.take(ends.called_at_an_end(search))
    no_y, last = search.data & ~search.has_y, len(rows) - 1 - int(search.data[::-1].argmax())
    if numeric and y.kinds[last] == Kind.BLANK and no_y[last] and not search.found.any() and search.has_y[read].any():
        x = np.column_stack([column.values for column in numeric])
        if closes_with_total(x[no_y], np.nan_to_num(x[search.data & search.has_y])):
            search.take([last])
    return search
