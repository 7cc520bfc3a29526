"""Rows that hold the means of the block over or under them, as in a pivot table of averages. They need no names."""

from math import log

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.table.summaries.evidence import (
    EXACT,
    UNLIKELY,
    Amounts,
    Claims,
    are_proportional,
    last_digit,
    rounding_of,
)

_LONGEST_BLOCK = 256  # the means of longer ones are too few to change a result
_MOST_BETWEEN = 3  # rows between two blocks: further statistics, or the means of wider groups
_ON_TRIAL = 6
_LENGTHS = np.arange(1.0, _LONGEST_BLOCK + 2)


def may_hold_means(y: Floats) -> bool:
    """A quick look for a mean that was not rounded: under the top rows, over them, or in the last row."""
    top = y[:_LONGEST_BLOCK]
    sums, lengths = top.cumsum()[2:], _LENGTHS[2 : len(top)]
    means = sums / lengths  # a row that holds the mean so far leaves it as it was
    from_second = (sums - top.item(0))[1:] / lengths[:-1]  # the top row may be the mean of a wider group
    misses = np.abs(np.concatenate([means - top[2:], means - top[0], from_second - top[1], means - y[-1]]))
    return bool(misses[misses.argmin()] <= EXACT * abs(means[-1]))


@np.errstate(all="ignore")
def block_means(numbers: Floats) -> Ints:
    """The places of such rows. `numbers` has a line for y and one for each predictor."""
    best, found = 2 * log(UNLIKELY), np.empty(0, np.intp)
    for is_over in (False, True):
        if blocks := _blocks(numbers, is_over):
            claims = Claims(*np.array(blocks).T)
            if (chance := _log_chance(numbers, claims)) <= best:
                best, found = chance, _with_further_statistics(claims, numbers.shape[1])
    return found


def _blocks(numbers: Floats, is_over: bool) -> list[tuple[int, int, int]]:
    """From the top down, for as long as one follows another. Only the means of wider groups may come before any."""
    blocks, start = [], 0
    while block := _block_from(numbers, start, is_over, _MOST_BETWEEN if start else 2 * is_over):
        blocks.append(block)
        start = block[2] + (not is_over)
        if len(blocks) == _ON_TRIAL and _log_chance(numbers[:, :start], Claims(*np.array(blocks).T)) > log(UNLIKELY):
            return []  # small counts and repeated values would go on so to the end
    return blocks


def _block_from(numbers: Floats, start: int, is_over: bool, most_skipped: int) -> tuple[int, int, int] | None:
    """The next row of means, and the start and end of its data. A predictor may be summed instead, or be blank."""
    for first in range(start + is_over, min(start + is_over + most_skipped + 1, numbers.shape[1])):
        data = numbers[:, first : min(first + _LONGEST_BLOCK, numbers.shape[1] - (not is_over))]
        own = numbers[:, first - 1 : first] if is_over else numbers[:, first + 1 : first + 1 + data.shape[1]]
        roughly = np.where(own[0] == np.rint(own[0]), 0.75, 0.075)  # most lengths of block are ruled out by y alone
        if not len(near := (np.abs(_running(data[0])[1] - own[0]) <= roughly).nonzero()[0]):
            continue
        sums, means = _running(data[:, : near[-1] + 1])
        sums, means, own = sums[:, near], means[:, near], own if is_over else own[:, near]
        misses = np.fmin(np.abs(means - own), np.abs(sums - own))
        if (fits := ~(misses > rounding_of(own)).any(axis=0)).any():
            # In data of few digits some row may fit by luck, so the first close fit is taken, or else the closest.
            chances = np.fmin((2 * misses + last_digit(own)) / np.nan_to_num(data).std(axis=1)[:, None], 1.0).prod(
                axis=0
            )
            chances[near == 0] = 1.0  # a group of one, whose mean is a mere copy of its row
            end = first + 1 + int(near[fits][np.maximum(chances[fits], UNLIKELY / 10).argmin()])
            return first - 1 if is_over else end, first, end
    return None


def _running(values: Floats) -> tuple[Floats, Floats]:
    """The sums and the means so far, of the cells that are not blank."""
    is_known = values == values
    sums = np.where(is_known, values, 0.0).cumsum(axis=-1)
    return sums, sums / is_known.cumsum(axis=-1)


def _log_chance(numbers: Floats, claims: Claims) -> float:
    """Chance leaves a mean here and there. True ones count most of the table, and their values have enough digits."""
    lengths, count = claims.ends - claims.starts, numbers.shape[1]
    changes = np.append(0, np.diff(numbers[0]) != 0).cumsum()
    varies = changes[claims.ends - 1] > changes[claims.starts]  # the mean of equal values is just one more of them
    if 2 * np.count_nonzero(varies) < len(varies) or (lengths + 1).sum() < max(count / 5, 5):
        return 0.0
    data = np.ones(count, bool)
    data[claims.rows] = False
    chances = np.ones(len(lengths))
    for at, values in enumerate(numbers):
        if not any(are_proportional(numbers[earlier, data], values[data]) for earlier in range(at)):
            amounts = Amounts(values, data)
            # Where rows are grouped by kind, the next one is as near to their mean as they are to each other.
            spreads = [np.ptp(values[start:end]) for start, end in zip(claims.starts, claims.ends, strict=True)]
            as_mean = np.fmax(amounts.chance_of_mean(claims), last_digit(values[claims.rows]) / spreads)
            chances *= np.minimum(np.minimum(as_mean, amounts.chance_of_sum(claims)), 1.0)
    # The same means again, as a design may give them, are one coincidence. Any length of block would have done.
    telling = np.unique(numbers[0, claims.rows], return_index=True)[1]
    telling = telling[varies[telling]]
    return float(np.log(np.minimum(chances * 10 * lengths, 1.0)[telling]).sum())


def _with_further_statistics(claims: Claims, count: int) -> Ints:
    """Where each mean has as many rows under it that no mean counts, those are its SD and the like."""
    between = np.append(claims.starts[1:], count) - claims.rows - 1
    if (
        len(between) > 1
        and (claims.rows == claims.ends).all()
        and (between[:-1] == between[0]).all()
        and between[-1] >= between[0]
    ):
        return (claims.rows[:, None] + np.arange(between[0] + 1)).ravel()
    return claims.rows
