"""Rows that sum up the data and are no data themselves: totals, subtotals, averages and other statistics.

    sums.py        proposes rows that add up, and first rules out cheaply what is too weak to act on
    means.py       finds rows that hold the means of their blocks
    statistics.py  finds a block of any statistics at an end of the table
    odds.py        how easily chance would give such a block
    evidence.py    how easily chance would give such an agreement
    search.py      weighs those rows, and rows with a mark: a caption, or a word among numbers
    names.py       rows that their names give away
    ends.py        rows at an end that need not agree exactly, since their name or place speaks too
    plans.py       the same question for scenarios

A row is left out when its marks and its arithmetic together are more than chance would give. One that adds up beyond
chance but otherwise looks like data is in doubt, and the table is refused. Every other row is data.
"""

import numpy as np

from xl_intervals.core.arrays import Ints, Mask
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.table.summaries import ends, means, names, statistics
from xl_intervals.inputs.table.summaries.plans import closes_with_total
from xl_intervals.inputs.table.summaries.search import Search
from xl_intervals.inputs.table.summaries.sums import FEWEST_ROWS, sums_in, sums_of_any_run

_MOST_GAPS = 3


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
        _run(search)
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


def _run(search: Search) -> None:
    """From the surest evidence down. A row that is found no longer spoils the sums, so each find starts it again."""
    finders = (
        Search.totals,
        names.totals_by_name,
        names.statistics_by_name,
        _statistics,
        _sums_from_afar,
        names.under_every_subtotal,
        names.statistics_of_each_block,
    )
    search.take_summing_labels()
    while not search.is_settled():
        if not any(search.take(find(search)) for find in finders):
            return
    search.doubt = None


def _statistics(search: Search) -> Ints:
    """The means of blocks, or a block of any statistics at either end."""
    if len(with_y := search.rows()) < FEWEST_ROWS:
        return with_y[:0]
    rows = search.data[: with_y[-1] + 1].nonzero()[0]  # the mean of an x counts the rows with no y too
    numbers = np.array([column.values[rows] for column in search.columns[: statistics.MOST_COLUMNS]])
    if len(of_blocks := means.block_means(numbers)) > 1:
        return rows[of_blocks]
    gaps = np.diff((search.found | ~search.is_filled).cumsum()[rows]) > 0
    gaps &= np.count_nonzero(gaps) <= _MOST_GAPS  # among many gaps, one more sets nothing apart
    is_short = len(rows) <= statistics.FEW_ROWS
    for way in (1, -1):
        last = rows[::way][-statistics.MOST_ROWS :].tolist()
        captions = [search.captions[row] if search.is_only_one(row) else None for row in last]
        marks = statistics.Marks(captions, np.append(False, gaps[::way])[-len(last) :])
        if len(found := statistics.closing_statistics(numbers[:, ::way], marks, is_likely=is_short)):
            return rows[::way][found]
    return rows[of_blocks]


def _sums_from_afar(search: Search) -> Ints:
    rows, (y, *x) = search.rows(), search.columns
    if len(rows) > statistics.FEW_ROWS:
        return rows[:0]
    return rows[sums_of_any_run(y.values[rows], x[0].values[rows] if x and not x[0].is_date else None)]
