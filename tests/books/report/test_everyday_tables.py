"""Reports with no flags on tables as businesses keep them. All data are made up."""

import re

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from tests.support.reports import prose, saved_values, table, wandering_months
from xl_intervals.study import answers
from xl_intervals.wording.findings.sentences import FINDINGS
from xl_intervals.wording.report import checks


@pytest.fixture
def report(tmp_path):
    return lambda data, y, **question: saved_values(xi.report(data, y, out=tmp_path / "out.xlsx", **question))


def passed_over(sheets):
    return next(row[1] for row in sheets["About"] if row[0] == "Passed over")


def accounts(count=36):
    rng = np.random.default_rng(1)
    revenue = (200_000 * 1.01 ** np.arange(count) * rng.normal(1, 0.03, count)).round(2)
    books = pd.DataFrame({"Month": pd.date_range("2022-01-01", periods=count, freq="MS"), "Revenue": revenue})
    books["COGS"] = (revenue * rng.normal(0.55, 0.02, count)).round(2)
    books["Gross profit"] = books.Revenue - books.COGS
    books["Opex"] = rng.normal(60_000, 3000, count).round(2)
    books["Profit"] = books["Gross profit"] - books.Opex
    books["Margin %"] = (100 * books.Profit / books.Revenue).round(1)
    return books.round(dict.fromkeys(("Revenue", "COGS", "Gross profit", "Opex", "Profit"), 0))


@pytest.mark.parametrize("y", ["Revenue", "Profit"])
def test_a_line_of_the_accounts_is_forecast_and_not_explained_by_the_others(report, y):
    sheets = report(accounts(), y)
    assert sheets["Summary"][0][0] == f"Forecast of {y}"
    assert "COGS (in one sum with the outcome" in passed_over(sheets)
    assert "Margin % (made from the outcome)" in passed_over(sheets)


def test_a_sum_that_is_asked_for_is_called_one_and_has_no_idle_driver(report):
    books = accounts().assign(Profit=lambda books: books.Revenue - books.COGS - books.Opex)
    books["Visits"] = np.random.default_rng(2).integers(100, 200, len(books))
    rows = report(books, "Profit", x=["Revenue", "COGS", "Opex", "Visits"])["Summary"]
    assert [row["Driver"] for row in table(rows, "Driver")] == ["Revenue", "COGS", "Opex"]
    assert "Only if Profit is meant to follow a formula" in prose(rows)


def test_a_percentage_kept_as_a_plain_number_changes_by_points(report):
    rows = report(accounts(), "Margin %", forecast=3)["Summary"]
    first = table(rows, "Month")[0]
    assert first["Change, in points"] == pytest.approx(first["Forecast"] - first["A year earlier"], abs=0.051)
    assert "% below" not in prose(rows) and "% above" not in prose(rows)


def test_drivers_that_move_together_get_no_effect_with_other_things_equal(report):
    rng = np.random.default_rng(3)
    length = rng.uniform(4, 8, 400)
    width = length + rng.normal(0, 0.1, 400)
    price = 900 * length - 300 * width + rng.normal(0, 40, 400)
    data = pd.DataFrame({"Length": length, "Width": width, "Price": price})
    text = prose(report(data, "Price")["Summary"])
    assert "They move together" in text and "Other things equal" not in text


def test_an_undecided_test_says_how_large_the_gap_may_be(report):
    """The Wald interval for 116 of 2,000 against 98 of 2,000 is -0.49 to 2.29 points."""
    data = pd.DataFrame(
        {"Variant": ["A"] * 2000 + ["B"] * 2000, "Bought": [1] * 98 + [0] * 1902 + [1] * 116 + [0] * 1884}
    )
    sheets = report(data.sample(frac=1, random_state=0), "Bought")
    assert "from 0.49 percentage points lower to 2.3 percentage points higher" in prose(sheets["Summary"])


def test_an_effect_is_between_the_two_values_that_it_names(report):
    """The 10th and 90th percentile fall between these values, at 14 and 76."""
    spend = np.array([10, 20, 30, 40, 100.0])
    rows = report(pd.DataFrame({"Spend": spend, "Leads": 3 * spend + [1, -1, 0, 1, -1]}), "Leads", x="Spend")["Summary"]
    assert "where Spend is high (76) than where it is low (14)" in prose(rows)


def test_a_few_tests_are_counted_and_not_called_100_percent(report):
    data = pd.DataFrame({"Year": range(2018, 2026), "Sales": [410, 455, 380, 470, 540, 590, 610, 665]})
    text = prose(report(data, "Sales")["Summary"])
    assert "Not known" in text and "100%" not in text and " tests." in text


def test_the_years_outlook_goes_no_further_than_the_checks(report):
    months = wandering_months(63)  # to March
    assert "In 2024" not in prose(report(months, "Sales", forecast=3)["Summary"])
    assert "In 2024" in prose(report(months, "Sales", forecast=12)["Summary"])


def test_a_warning_has_its_remedy_on_the_checks_sheet(report):
    data = pd.DataFrame({"Spend": [10, 20, 30, 40, 50, 60], "Leads": [52, 81, 95, 140, 151, 190]})
    found = {row["Topic"]: row["What to do"] for row in table(report(data, "Leads", at=100)["Checks"], "Status")}
    assert "treat the range as a guess" in found["Outside the data"]


def test_a_target_in_millions_may_end_in_a_small_m(report):
    assert "chance of reaching 3.6 million" in prose(report(accounts(), "Revenue", target="3.6m")["Summary"])


def test_every_code_that_a_report_picks_out_exists():
    picked = (*checks._BACKTESTS, *checks._OF_MANY_GROUPS, *checks._SAID_ELSEWHERE, *checks._WORTH_A_PAGE)
    assert {*picked, *answers._OF_THE_LINE} <= set(FINDINGS)


def test_a_rate_is_not_explained_by_its_own_numerator(report):
    rng = np.random.default_rng(4)
    sent = rng.integers(200, 9000, 80)
    clicks = rng.binomial(sent, 0.03)
    data = pd.DataFrame({"Sent": sent, "Clicks": clicks, "CTR": (clicks / sent).round(4)})
    assert passed_over(report(data, "CTR")) == "Clicks (made from the outcome)"


def test_a_win_is_not_explained_by_the_amount_won(report):
    rng = np.random.default_rng(5)
    days, amount = rng.integers(5, 200, 200), rng.integers(1000, 90_000, 200)
    won = rng.random(200) < 1 / (1 + np.exp(days / 80 - 1))
    data = pd.DataFrame({"Days": days, "Booked": amount * won, "Stage": np.where(won, "Won", "Lost")})
    assert passed_over(report(data, "Stage")) == "Booked (made from the outcome)"


def test_a_labels_effect_is_not_cut_short_by_a_coarser_one(report):
    rng = np.random.default_rng(6)
    step = rng.integers(0, 9, 300)
    grades = np.array([*"ABC"])[step // 3]
    data = pd.DataFrame({"Grade": grades, "Band": [f"{g}-{'xyz'[s % 3]}" for g, s in zip(grades, step, strict=True)]})
    data = data.assign(Term=rng.uniform(1, 5, 300))
    data["Fee"] = 10 + 2 * step + data.Term + rng.normal(0, 0.3, 300)
    first = table(report(data, "Fee")["Summary"], "Driver")[0]
    assert first["Going from"] == "A-x to C-z" and first["Change"] == pytest.approx(16, abs=0.3)


def test_future_rows_with_a_driver_get_a_forecast_and_not_a_line(report):
    data = accounts(42)[["Month", "Revenue"]].assign(Budget=(200_000 * 1.01 ** np.arange(42)).round(-3))
    data.loc[36:, "Revenue"] = np.nan
    rows = report(data, "Revenue")["Summary"]
    assert rows[0][0] == "Forecast of Revenue" and "Over the next 6 months" in prose(rows)


@pytest.mark.parametrize("spelt", ["parts", "unix"])
def test_any_timeline_that_can_be_read_is_found_unasked(report, spelt):
    data = wandering_months()
    month = data.pop("Month").dt
    parts = {"Year": month.year, "Quarter": month.quarter.map("Qtr {}".format), "Month": month.month_name()}
    stamps = {"timestamp": (month.normalize() - pd.Timestamp("1970-01-01")).dt.days * 86_400}
    data = pd.DataFrame({**(parts if spelt == "parts" else stamps), "Sales": data.Sales})
    assert "Over the next 12 months" in prose(report(data, "Sales")["Summary"])


def test_a_running_total_is_not_added_up(report):
    data = wandering_months(42)
    data["Customers"] = (data.pop("Sales") / 10).cumsum().round()
    assert "to total" not in prose(report(data, "Customers")["Summary"])


def test_where_nothing_matters_no_one_driver_is_singled_out(report):
    data = pd.DataFrame(np.random.default_rng(8).normal(50, 10, (60, 7)).round(1), columns=[*"ABCDEF", "Score"])
    assert "no clear link between Score and any driver" in prose(report(data, "Score")["Summary"])


def regions():
    parts = [wandering_months(36, seed, size) for seed, size in enumerate((9000, 4000, 500))]
    return pd.concat(part.assign(Region=name) for part, name in zip(parts, ("North", "South", "West"), strict=True))


def test_a_long_table_is_forecast_for_each_of_its_series(report):
    data = regions().assign(Price=np.random.default_rng(9).normal(20, 1, 108).round(2))
    data["Units"] = (data.Sales / data.Price).round(2)
    for columns in (["Month", "Region", "Sales"], data.columns):
        assert report(data[columns], "Sales")["Summary"][0][0] == "Forecast of Sales by Region"


def test_groups_that_lie_far_apart_are_no_bands_of_the_outcome(report):
    data = regions()[["Region", "Sales"]].sample(frac=1, random_state=0)
    data["Tier"] = pd.qcut(data.Sales, 4, labels=[*"DCBA"]).astype(str)
    sheets = report(data, "Sales")
    assert passed_over(sheets) == "Tier (made from the outcome)"
    assert "where Region is North than where it is West" in prose(sheets["Summary"])


@pytest.mark.parametrize("options", [None, "adaptive"])
def test_an_effect_that_turns_round_is_told_by_its_turn(report, options):
    rng = np.random.default_rng(10)
    heat = rng.integers(-5, 36, 300)
    data = pd.DataFrame({"Temp": heat, "kWh": 400 + 1.2 * (heat - 15) ** 2 + rng.normal(0, 20, 300)})
    assert re.search(
        r"kWh is lowest where Temp is about 1[4-6]\.", prose(report(data, "kWh", options=options)["Summary"])
    )


def test_two_small_groups_that_just_fail_to_overlap_are_a_finding(report):
    output = np.append(np.linspace(12, 19.4, 18), np.linspace(20.2, 28, 18)).round(1)
    data = pd.DataFrame({"Method": ["Old"] * 18 + ["New"] * 18, "Output": output}).sample(frac=1, random_state=1)
    assert "8.4 lower where Method is Old" in prose(report(data, "Output")["Summary"])


def test_a_timeline_that_cannot_be_read_is_named_as_the_cause(report):
    periods = [*range(1, 13), *(f"week no {number}" for number in range(13, 19))]
    with pytest.raises(xi.IntervalError, match="When in row 13"):
        report(
            pd.DataFrame({"When": periods, "Sales": wandering_months(18).Sales, "Staff": [3, 4] * 9}),
            "Sales",
            forecast=2,
        )
