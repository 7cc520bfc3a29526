"""What people keep under, over and among their data, with made-up figures."""

import numpy as np
import pytest

from tests.inputs.test_real_layouts import HEADER, ROWS, SHOPS, X, Y, saved, table_in
from tests.support.cells import assert_refused, assert_same, column
from xl_intervals.errors import IntervalError
from xl_intervals.udfs import REG_COEF, REG_STATS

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


def whole_columns(rows):
    _, x, y = zip(*((*each, None, None, None)[:3] for each in rows), strict=True)
    return column(*y, None, None), column(*x, None, None)


OVER_THE_HEADER = {
    "totals": [TOTAL],
    "totals of a filter, and averages": [("Visible", sum(X[:9]), sum(Y[:9])), MEAN],
    "key figures with their own names": [("", "Total spend", "Total sales"), TOTAL, ()],
    "five statistics": [TOTAL, MEAN, SD, row("Min", min), row("Max", max)],
    "the numbers of the columns": [(1, 2, 3)],
}


@pytest.mark.parametrize("name", OVER_THE_HEADER)
def test_a_few_figures_over_the_header_are_passed_over(name):
    ys, xs = whole_columns([*OVER_THE_HEADER[name], HEADER, *SHOPS])
    assert_same(REG_COEF(ys, xs), REG_COEF(column("Sales", *Y), column("Spend", *X)))


@pytest.mark.parametrize("under", [(2024, 2024), (2023, 2024), ("e.g. 350", "e.g. 5000"), ("Enter cost", "Enter sum")])
def test_years_and_hints_under_the_header_are_neither_data_nor_names(under):
    ys, xs = whole_columns([HEADER, ("", *under), *SHOPS])
    assert_same(REG_COEF(ys, xs), REG_COEF(column("Sales", *Y), column("Spend", *X)))


def test_numbers_in_brackets_under_the_header_are_the_columns_numbers():
    y, x = (
        [name, number, *(value / 100 for value in values)]
        for name, number, values in (("Sales", -4, Y), ("Spend", -3, X))
    )
    assert REG_STATS(column(*y), column(*x))[0] == ["rows used", 24]


def test_a_row_of_words_among_the_first_figures_is_no_header():
    ys, xs = whole_columns([HEADER, *SHOPS[:2], ("Leeds", "unknown", "closed"), *SHOPS[2:]])
    assert_refused("#VALUE!", ['"closed"', "missing=closed"], REG_STATS, ys, xs)


def test_the_output_of_linest_under_the_data_is_in_doubt():
    ys, xs = whole_columns([HEADER, *SHOPS, (), ("", 8.1, 5400), ("", 0.4, 231.2), ("", 6.1e7, 3.4e6)])
    assert_refused("#VALUE!", "under an empty row", REG_STATS, ys, xs)


UNDER_EACH_BLOCK = {
    "Min and Max": lambda x, y: [("Min", min(x), min(y)), ("Max", max(x), max(y))],
    "Median": lambda x, y: [("Median", np.median(x), np.median(y))],
    "Excel's count": lambda x, y: [(f"R{x[0]} Count", len(x), len(y))],
    "a sum and a share": lambda x, y: [("Subtotal", sum(x), sum(y)), ("% of total", sum(x) / sum(X), sum(y) / sum(Y))],
    "a sum and an unknown word": lambda x, y: [("Subtotal", sum(x), sum(y)), ("Records", len(x), len(y))],
}


@pytest.mark.parametrize("name", UNDER_EACH_BLOCK)
def test_statistics_under_each_block(name, saved):
    rows = [HEADER]
    for at in range(0, 24, 6):
        rows += [*SHOPS[at : at + 6], *UNDER_EACH_BLOCK[name](X[at : at + 6], Y[at : at + 6])]
    assert table_in(saved(rows), "Sales", "Spend").y.tolist() == Y


@pytest.mark.parametrize(
    ("name", "y", "count"), [("Industry average", 5611, 24), ("Target", 6000, 24), ("Target", 5611, 25)]
)
def test_a_yardstick_is_no_data_but_a_company_is(name, y, count, saved):
    assert len(table_in(saved([HEADER, *SHOPS, (name, 350, y)]), "Sales", "Spend").y) == count


@pytest.mark.parametrize(("name", "y", "count"), [("World", 5611, 24), ("World", 310, 25), ("EU27 other", 5611, 25)])
def test_the_rest_of_the_world_is_data(name, y, count, saved):
    rows = [(country, *shop[1:]) for country, shop in zip(["Germany", "France", "Italy"], SHOPS, strict=False)]
    assert len(table_in(saved([HEADER, *rows, *SHOPS[3:], (name, 350, y)]), "Sales", "Spend").y) == count
