"""What people keep under, over and among their data, with made-up figures."""

import numpy as np
import pytest

from tests.inputs.test_real_layouts import HEADER, ROWS, SHOPS, X, Y, saved, table_in
from tests.support.cells import assert_refused, column
from xl_intervals.errors import IntervalError
from xl_intervals.udfs import REG_STATS

__all__ = ["saved"]


def row(name, statistic):
    return name, *(round(float(statistic(values)), 4) for values in (X, Y))


TOTAL, MEAN, SD = row("Total", sum), row("Average", np.mean), row("St. dev.", lambda values: np.std(values, ddof=1))
FOOTERS = {
    "a check": [TOTAL, ("Check", 0, 0)],
    "shares": [TOTAL, ("% of total", 1, 1)],
    "a count": [("Number of shops", 24, 24)],
    "an unknown statistic": [MEAN, SD, row("CV", lambda values: np.std(values) / np.mean(values))],
    "a description": [(), row("count", len), MEAN, SD, row("min", min), row("50%", np.median), row("max", max)],
}


@pytest.mark.parametrize("name", FOOTERS)
def test_a_footer_is_left_out_with_or_without_its_names(name, saved):
    assert table_in(saved([HEADER, *SHOPS, *FOOTERS[name]]), "Sales", "Spend").y.tolist() == Y
    _, x, y = zip(*SHOPS, *filter(None, FOOTERS[name]), strict=True)
    assert REG_STATS(column("Sales", *y), column("Spend", *x))[0] == ["rows used", 24]


def test_a_total_in_other_units_is_in_doubt(saved):
    with pytest.raises(IntervalError, match=r'called "Total \(000s\)"'):
        table_in(saved([HEADER, *SHOPS, ("Total (000s)", sum(X) / 1000, sum(Y) / 1000)]), "Sales", "Spend")


def test_figures_above_the_header_of_a_range_are_not_taken_for_the_data():
    ys, xs = column(0.03, 1.1, 7, 12, None, "Sales", *Y), column(0.04, 1.2, 5, 11, None, "Spend", *X)
    assert_refused("#VALUE!", ["ys row 6", "Start the ranges at the header"], REG_STATS, ys, xs)


def test_a_budget_among_actuals_is_no_history_unless_the_model_tells_them_apart(saved):
    rows = [(month, "Actual" if at < 18 else "Budget", x, y) for at, (month, x, y) in enumerate(ROWS)]
    path = saved([("Month", "Type", "Spend", "Sales"), *rows])
    assert table_in(path, "Sales", "Spend").y.tolist() == Y[:18]
    assert table_in(path, "Sales", "Spend", "Type").y.tolist() == Y
    assert table_in(path, "Sales", "Spend", as_is=True).y.tolist() == Y
