"""Each check's evidence against the slow way of getting it."""

import numpy as np
import pytest

from xl_intervals.core.checks import backtest
from xl_intervals.core.checks.duplicates import near_duplicate
from xl_intervals.core.checks.errors import Errors
from xl_intervals.core.checks.harm import Harm, judge
from xl_intervals.core.checks.influence import influence
from xl_intervals.core.checks.running_total import is_running_total
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.methods.textbook import Textbook
from xl_intervals.core.regression import Regression
from xl_intervals.core.terms import Design, plain_factors

ROWS, EIGHTY = 60, Coverage(0.8)


@pytest.fixture(params=range(4))
def fit(request):
    rng = np.random.default_rng(request.param)
    x = np.column_stack([np.arange(ROWS), rng.normal(size=ROWS)])
    y = x[:, 1] + rng.normal(size=ROWS).cumsum()
    return Regression(Design(plain_factors((0, 0))), x, y, rng.uniform(0.5, 2, ROWS))


def refitted(fit, rows):
    return Regression(fit.design, fit.x[rows], fit.y[rows], fit.weights[rows])


def held_by_refit(fit, known, new):
    band = Textbook(refitted(fit, known)).new_values(fit.x[new], fit.weights[new]).band(EIGHTY)
    return (band.lower <= fit.y[new]) & (fit.y[new] <= band.upper)


def test_leave_one_out_equals_refitting(fit):
    expected = [held_by_refit(fit, np.arange(ROWS) != row, [row])[0] for row in range(ROWS)]
    assert backtest.held_when_left_out(Errors(fit), EIGHTY).tolist() == expected


def test_time_order_equals_refitting(fit):
    held = [held_by_refit(fit, slice(start), slice(start, start + 12)) for start in (36, 48)]
    found = backtest.in_time_order(Errors(fit), np.arange(ROWS), EIGHTY)
    assert (found.held, found.tried) == (np.sum(held), 24)


def test_narrowing_equals_refitting(fit):
    y = fit.y + 60 * (np.arange(ROWS) == 7)
    spoilt = Regression(fit.design, fit.x, y, fit.weights)
    found = influence(Errors(spoilt))
    assert found.rows == [7]
    assert found.narrowing == pytest.approx(1 - refitted(spoilt, np.arange(ROWS) != 7).sigma / spoilt.sigma)


def test_a_duplicate_is_explained_by_its_squared_correlation(fit):
    x = np.column_stack([fit.x[:, 0], fit.x.sum(axis=1)])
    found = near_duplicate(Regression(fit.design, x, fit.y))
    assert found == pytest.approx((1, 0, np.corrcoef(x.T)[0, 1] ** 2))
    assert near_duplicate(fit) is None


def test_harm_needs_both_size_and_evidence():
    assert judge(1e-30, 0.01, 0.1, 0.3) == judge(0.2, 9.0, 0.1, 0.3) == Harm.NONE
    assert (judge(1e-3, 0.2, 0.1, 0.3), judge(1e-3, 0.4, 0.1, 0.3)) == (Harm.SLIGHT, Harm.SERIOUS)


AMOUNTS = np.random.default_rng(0).gamma(6, size=36)


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (AMOUNTS.cumsum(), True),
        (-AMOUNTS.cumsum(), True),
        (AMOUNTS.reshape(3, 12).cumsum(axis=1).ravel(), True),
        (AMOUNTS, False),
        (1000 + AMOUNTS.cumsum(), False),
        (np.zeros(12), False),
    ],
)
def test_running_totals(y, expected):
    assert is_running_total(y) is expected
