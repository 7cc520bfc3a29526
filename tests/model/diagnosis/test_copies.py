"""Rows that were pasted twice, and a last value that was filled down."""

import numpy as np
import pytest

from xl_intervals import fit
from xl_intervals.core.checks.copies import flat_end, pasted_rows

RANDOM = np.random.default_rng(3)
X = RANDOM.integers(200, 900, 40).astype(float)
Y = np.round(2.5 * X + RANDOM.normal(0, 60, 40))


def warned(y, x, options=""):
    return {each.code for each in fit(y, x, options=options).findings() if each.status == "Warning"}


@pytest.mark.parametrize("rows", [[*range(40)] * 2, [*range(40), *range(28, 40)], sorted([*range(40)] * 2)])
def test_rows_that_were_pasted_twice(rows):
    assert len(pasted_rows(Y[rows], X[rows, None])) == len(rows) - 40
    assert "copied_rows" in warned(Y[rows], X[rows])


@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize("levels", [2, 5, 30])
def test_rows_that_agree_by_chance_are_no_copies(levels, is_sorted):
    for count in range(20, 400, 7):
        x = RANDOM.integers(0, levels, count).astype(float)
        y = np.round(x + RANDOM.normal(size=count))
        order = np.lexsort((y, x)) if is_sorted else slice(None)
        assert not len(pasted_rows(y[order], x[order, None]))


def test_a_last_value_that_was_filled_down():
    y = np.append(Y, [Y[-1]] * 5)
    assert flat_end(y) == 6
    assert "flat_end" in warned(y, np.arange(45), "forecast")


@pytest.mark.parametrize("y", [Y, np.append(Y, Y[-1]), np.append(Y, [0] * 6), np.repeat(Y, 6)])
def test_a_price_or_a_pause_is_no_such_thing(y):
    assert flat_end(y) == 0
