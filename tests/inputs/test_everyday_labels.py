"""Labels that happen to look like a statistic or an amount stay labels."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi

SPEND = np.random.default_rng(1).uniform(1, 9, 24).round(2)
SALES = (100 + 10 * SPEND + np.random.default_rng(2).normal(size=24)).round(2)


@pytest.mark.parametrize("word", ["Growth", "Range", "Share", "Change", "Count"])
def test_a_last_row_with_an_everyday_label_is_data(word):
    sales = np.append(SALES[:-1], 230.0)
    as_driver = xi.fit(sales, {"Spend": SPEND, "Style": ["Balanced"] * 12 + ["Core"] * 11 + [word]})
    as_name = xi.fit(pd.Series(sales, [*(f"Fund {letter}" for letter in "abcdefghijklmnopqrstuvw"), word]), SPEND)
    assert as_driver.stats().rows_used == as_name.stats().rows_used == 24


@pytest.mark.parametrize("word", ["Growth", "% change"])
def test_a_closing_statistic_on_another_scale_is_left_out(word):
    names = [*(f"Shop {letter}" for letter in "abcdefghijklmnopqrstuvw"), word]
    assert xi.fit(pd.Series(np.append(SALES[:-1], 0.04), names), SPEND).stats().rows_used == 23


@pytest.mark.parametrize("spelling", ["RM{}", "RM 10{}", "R {}", "Rs{}", "Ft {}", "p {}"])
def test_short_codes_that_start_like_a_currency_are_labels(spelling):
    rooms = [spelling.format(row % 4 + 1) for row in range(24)]
    assert len(xi.fit(SALES, {"Spend": SPEND, "Room": rooms}).coef().terms) == 5


def test_amounts_in_that_currency_are_numbers():
    written = [f"RM {10 * spend**3:,.0f}" for spend in SPEND]
    expected = np.polyfit((10 * SPEND**3).round(), SALES, 1)[::-1]
    assert xi.fit(SALES, written).coef().estimate == pytest.approx(expected)


def rows_used(sales, spend, names):
    return xi.fit(pd.Series(sales, names), spend).stats().rows_used


NAMES = [f"Line {letter}" for letter in "abcdefghijklmnopqrstuvwx"]
EVERYDAY = ["All", "Other", "Net", "Balance", "World", "Media", "Social media", "Soma", "Max", "Of Mice and Men"]


@pytest.mark.parametrize("name", [*EVERYDAY, "Growth", "Top quartile", "Annual pass"])
@pytest.mark.parametrize("sales", [round(SALES[:-1].mean() + 1.3, 2), 95.0, 260.0])
def test_a_name_at_either_end_is_data_wherever_its_value_lies(name, sales):
    y, x, names = (
        np.append(SALES[:-1], sales),
        np.append(SPEND[:-1], SPEND[:-1].mean().round(1) + 0.2),
        [*NAMES[1:], name],
    )
    assert rows_used(y, x, names) == rows_used(y[::-1], x[::-1], names[::-1]) == 24


@pytest.mark.parametrize("name", ["Colgate Total", "Total", "Growth", "Variance", "Share"])
def test_a_row_that_the_grand_total_counts_is_data(name):
    y, x = (np.append(values, values.sum()) for values in (SALES, SPEND))
    assert rows_used(y, x, [*NAMES[1:], name, "Grand Total"]) == 24


def test_average_among_ratings_is_a_rating():
    y, x = np.append(SALES[:4], SALES[:4].mean() + 1), np.append(SPEND[:4], SPEND[:4].mean() + 0.1)
    assert rows_used(y, x, ["Excellent", "Good", "Poor", "Awful", "Average"]) == 5


@pytest.mark.parametrize("others", [["Poor"] * 23, ["Good"] * 11 + ["Poor"] * 12])
def test_a_rare_label_that_sorts_first_is_no_header(others):
    assert xi.fit(SALES, ["Average", *others]).stats().rows_used == 24


def test_an_oil_company_called_total_is_no_weighted_mean():
    firms, sizes = ["BP", "Eni", "Shell", "Total"] * 12, np.tile([280, 90, 380, 200], 12)
    sales = sizes + np.random.default_rng(3).normal(0, 9, 48).round(1)
    assert xi.fit(sales, firms).stats().rows_used == 48


def test_a_price_of_999_among_its_like_is_no_code():
    prices = [9, 19, 29, 49, 79, 149, 199, 999] * 3
    assert xi.fit(SALES, prices).stats().rows_used == 24
