"""A block of statistics at an end of the table: rows that hold, in every column, the same statistic of the data.

It needs no names. Each of the last few rows is tried as the block's start, and the rows above it as the data.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.inputs.table.captions import MEAN, TOTAL, Caption
from xl_intervals.inputs.table.summaries.evidence import EXACT, UNLIKELY, is_far, rounding_of
from xl_intervals.inputs.table.summaries.odds import Odds

MOST_ROWS = 16  # in a block
MOST_COLUMNS = 4
FEWEST_DATA = 4
FEW_ROWS = 256  # among more, a row with no mark matters only if it is far from the rest

_PERCENTILES = np.array([50, 25, 75, 10, 90, 5, 95])
_MOST_SORTED = 1_000  # among more rows than this, one that holds percentiles hardly changes a result

# What a row's chance is multiplied by. The less often people work out a statistic, the closer its match must be.
_TRIES = {TOTAL: 1, MEAN: 1, "weighted": 3, "median": 3, "min": 3, "max": 3, "count": 3, "sd": 3}
_RARE_STATISTIC = 10
_CALLED_THAT = 1e-3  # its caption names the very statistic
_CALLED_SOMETHING = 0.1
# And a block's chance:
_SET_APART = 0.02
_UNKNOWN_STATISTIC = 3  # for each row that matches nothing, but is far from the data or has a caption
_LOOKS_LIKE_DATA = 50  # for each other row that matches nothing

_TELLING = 0.05  # a row with a greater chance than this is no evidence
_BEYOND_LUCK = UNLIKELY / 10
_NO_ROWS = np.empty(0, np.intp)


class Marks(NamedTuple):
    """What speaks for or against each row, apart from its numbers."""

    captions: Sequence[Caption | None]
    is_apart: Mask  # an empty row or a known total stands between it and the row before


def may_close_with_statistics(y: Floats, low: float, high: float, whole: float) -> bool:
    """A quick look for a last row near the mean, or for a far value among the last few."""
    miss = abs(y.item(-1) - whole / len(y))
    if miss <= 0.5 + EXACT * abs(high) and miss < (high - low) / 50:
        return True
    top = sorted(y[:6].tolist())
    has_far_value = high - low > 3 * (top[-1] - top[0]) or 20 * low < top[0] > 0
    among_last = {low, high}.intersection(y[-MOST_ROWS:].tolist()) if has_far_value else ()
    return any(np.count_nonzero(y[:-MOST_ROWS] == value) < 2 for value in among_last)  # the zeros of counts are not far


@np.errstate(all="ignore")
def may_end_with_statistic(y: Floats, weights: Floats) -> bool:
    """A quick look at a last value that was not rounded: is it extreme, a percentile or a weighted mean?

    Or is any value large enough to be the sum of several?
    """
    last, rest = y.item(-1), np.sort(y[:-1])
    if not 0 < (at := int(rest.searchsorted(last))) < len(rest) or max(last, rest[-1]) > 3 * rest[len(rest) // 2] > 0:
        return True
    twentieths = 20 * (last - rest.item(at - 1)) / (rest.item(at) - rest.item(at - 1))
    return abs(twentieths - round(twentieths)) < 1e-6 or abs((y - last).dot(weights)) < abs(EXACT * last * weights[0])


@np.errstate(all="ignore")
def closing_statistics(numbers: Floats, marks: Marks | None = None, *, is_likely: bool = False) -> Ints:
    """The places of such rows. `numbers` has a line for y and one for each predictor; `marks` are of the last rows.

    Unless such a block `is_likely` or is marked, it is sought only where a quick look gives cause.
    """
    numbers, y, count = numbers[:MOST_COLUMNS], numbers[0], numbers.shape[1]
    first = max(count - MOST_ROWS, FEWEST_DATA)
    if first >= count:
        return _NO_ROWS
    size = count - first
    captions = marks.captions[-size:] if marks else [None] * size
    is_apart = marks.is_apart[-size:] if marks else np.zeros(size, bool)
    if not (is_likely or any(captions) or is_apart.any() or _gives_cause(y[~np.isnan(y)])):
        return _NO_ROWS
    chances, best, found = _chances(numbers, first, captions), _BEYOND_LUCK, _NO_ROWS
    for start in np.flatnonzero(chances.min(axis=1) < _TELLING).tolist():
        chance, rows = _weigh_block(y, chances[start, start:], captions[start:], is_apart[start])
        if chance <= best:
            best, found = chance, first + start + rows
    return found[~np.isnan(y[found])]


def _gives_cause(y: Floats) -> bool:
    """As the quick look, or one of the last rows is just the mean of those above it."""
    whole, last = float(y.sum()), y[: -min(MOST_ROWS + 1, len(y)) : -1]
    means = (whole - last.cumsum()) / (len(y) - 1 - np.arange(len(last)))
    return (np.abs(means - last) <= 1e-5 * np.abs(last)).any() or may_close_with_statistics(y, y.min(), y.max(), whole)


def _chances(numbers: Floats, first: int, captions: Sequence[Caption | None]) -> Floats:
    """That a row of data would agree so well with some statistic: by the block's start, then by row, from `first`."""
    tail, chances = numbers[:, first:], np.ones((len(captions), len(captions)))
    names, statistics = _statistics_above(numbers, first)
    starts, rows, kinds, misses = _matches(names, statistics, tail)
    groups = _of_groups(tail, statistics[:, :, names.index(TOTAL)], statistics[:, :, names.index(MEAN)])
    if len(starts) or groups:
        odds = Odds(numbers, first)
        tries = [_tries(names[kind], captions[row]) for kind, row in zip(kinds.tolist(), rows.tolist(), strict=True)]
        np.minimum.at(chances, (starts, rows), odds.of(rows, misses) * tries)
        for start, misses in groups:
            if (chance := odds.of(np.array([start]), misses[:, None])[0] * MOST_ROWS) <= _BEYOND_LUCK:
                chances[start, start:] = chance
    return chances


def _weigh_block(y: Floats, chances: Floats, captions: Sequence[Caption | None], is_apart: bool) -> tuple[float, Ints]:
    """For the last rows of y, which have these chances: their joint chance, and which of them are statistics."""
    data, values = np.split(y, [-len(chances)])
    # Among a dozen rows some match weakly by luck, and a value that comes again tells nothing new.
    best, *others = np.sort(chances[np.unique(values, return_index=True)[1]])
    chance = best * np.minimum(np.divide(others, _TELLING), 1.0).prod() * (_SET_APART if is_apart else 1)
    if chance > _BEYOND_LUCK or not len(data := data[~np.isnan(data)]):
        return 1.0, _NO_ROWS
    is_unlike = (chances < 1) | np.isnan(values) | [is_far(value, data) for value in values]
    is_unlike |= [caption is not None for caption in captions]
    chance *= np.where(chances < 1, 1.0, np.where(is_unlike, _UNKNOWN_STATISTIC, _LOOKS_LIKE_DATA)).prod()

    # Other statistics stand among the known ones, and the means of groups between a gap and the mean of all.
    # But rows that a total was not extended over, or that were added under it, are data.
    known, unlike = np.flatnonzero(chances < _TELLING), np.flatnonzero(is_unlike)
    opens_at_gap = is_apart and data.min() < values[known[0]] < data.max()
    rows = np.arange(0 if opens_at_gap else unlike[0], unlike[-1] + 1)
    return chance, rows if len(rows) <= 3 * len(known) + 2 else known


def _statistics_above(numbers: Floats, first: int) -> tuple[list[str], Floats]:
    """Their names, and their values by column, then by the row from `first` on that they stop short of."""
    is_known = ~np.isnan(numbers)
    values = np.where(is_known, numbers, 0.0)

    def running(terms: Floats, step: np.ufunc = np.add) -> Floats:
        head = step.reduce(terms[:, :first], axis=1, keepdims=True)
        return step.accumulate(np.concatenate([head, terms[:, first:-1]], axis=1), axis=1)

    counts, sums = running(is_known * 1.0), running(values)
    means, low, high = sums / counts, running(numbers, np.fmin), running(numbers, np.fmax)
    centre = means[:, :1]  # squares about it keep their digits
    squares = running(((values - centre) * is_known) ** 2) - counts * (means - centre) ** 2
    variance = squares / (counts - 1)
    sd = np.sqrt(variance)
    found = [
        (TOTAL, sums),
        (MEAN, means),
        *(("weighted", running(values * weights) / running(is_known * weights)) for weights in values),
        ("min", low),
        ("max", high),
        ("count", counts),
        ("sd", sd),
        ("sd", np.sqrt(squares / counts)),
        ("variance", variance),
        ("standard error", sd / np.sqrt(counts)),
        ("variation", sd / means),
        ("variation", 100 * sd / means),
        ("range", high - low),
    ]
    if numbers.shape[1] <= _MOST_SORTED:
        percentiles = _percentiles_above(numbers, first, counts)
        found += zip(["median", *["percentile"] * (len(_PERCENTILES) - 1)], percentiles, strict=True)
    return [name for name, _ in found], np.array([values for _, values in found]).transpose(1, 2, 0)


def _percentiles_above(numbers: Floats, first: int, counts: Floats) -> Floats:
    """As PERCENTILE.INC gives them. np.nanpercentile would take a hundred times as long."""
    width, count = numbers.shape
    is_above = np.arange(count) < np.arange(first, count)[:, None]
    ordered = np.sort(np.where(is_above, numbers[:, None], np.nan))
    places = np.maximum(counts - 1, 0) * _PERCENTILES[:, None, None] / 100
    columns, starts, below = np.arange(width)[:, None], np.arange(count - first), places.astype(np.intp)
    lower, upper = ordered[columns, starts, below], ordered[columns, starts, np.ceil(places).astype(np.intp)]
    return np.asarray(lower + (upper - lower) * (places - below))


def _matches(names: list[str], statistics: Floats, tail: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """Where a row holds a statistic but for rounding: the block's start, the row, the statistic, each column's miss."""
    allowed = rounding_of(tail)
    starts, rows, kinds = (np.abs(statistics[0, :, None] - tail[0, :, None]) <= allowed[0, :, None]).nonzero()
    every_miss = np.abs(statistics[:, starts] - tail[:, rows, None])
    misses = every_miss[:, np.arange(len(kinds)), kinds]
    mixed = names.count("weighted") + 2  # a total row sums its amounts and averages its prices
    misses[1:] = np.where(kinds < mixed, np.fmin.reduce(every_miss[1:, :, :mixed], axis=2), misses[1:])
    fits = (starts <= rows) & ((misses <= allowed[:, rows]) | np.isnan(tail[:, rows])).all(axis=0)
    return starts[fits], rows[fits], kinds[fits], misses[:, fits]


def _of_groups(tail: Floats, sums_above: Floats, means_above: Floats) -> list[tuple[int, Floats]]:
    """Where the last two or more rows have the sum or the mean of all those above: the start, and each column's miss.

    So have the totals of groups, the means of groups of one size, and limits on both sides of the mean.
    """
    sums_below = tail[:, ::-1].cumsum(axis=1)[:, ::-1]
    lengths = np.arange(tail.shape[1], 0, -1)
    found = []
    for expected in (sums_above, means_above * lengths):
        misses = np.abs(sums_below - expected)
        starts = (misses < 1e-5 * np.abs(expected)).all(axis=0)[:-1].nonzero()[0]
        found += [(start, misses[:, start]) for start in starts.tolist()]
    return found


def _tries(statistic: str, caption: Caption | None) -> float:
    if caption and caption.meaning == statistic:
        return _CALLED_THAT * (5 if caption.is_everyday else 1)
    return _TRIES.get(statistic, _RARE_STATISTIC) * (_CALLED_SOMETHING if caption else 1)
