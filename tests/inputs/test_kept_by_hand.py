"""What people add to a table that they keep themselves: statuses, measures, limits and slips of the year."""

import datetime as dt

import pandas as pd
import pytest

from tests.inputs.files.test_histories_in_parts import MONTHS, SALES
from tests.support.cells import assert_refused, assert_same, column, grid
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import read_table
from xl_intervals.udfs import REG_COEF, REG_FORECAST, REG_PI

SPEND = [200 + at * 53 % 401 for at in range(36)]


def read(source, x="Spend", **options):
    extract = load(source, ["Sales", x])
    return read_table(extract.block(["Sales"]), extract.block([x]), None, Options(**options))


def saved(tmp_path, rows):
    (tmp_path / "in.csv").write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
    return tmp_path / "in.csv"


def rows_fitted(tmp_path, header, early, late):
    """In a file, a DataFrame and a range with that column dropped."""
    marks = [early] * 30 + [late] * 6
    path = saved(
        tmp_path,
        [
            ("Spend", "Sales", *"abcd", header),
            *((*row[:2], *"wxyz", row[2]) for row in zip(SPEND, SALES, marks, strict=True)),
        ],
    )
    frame = pd.DataFrame({"Spend": SPEND, "Sales": SALES, header: marks})
    xs = grid(["Spend", *SPEND], [header, *marks])
    found = REG_PI(column("Sales", *SALES), xs, grid([300], [early]), 0.95, "drop=2")
    count = len(read(path).y)
    assert len(read(frame).y) == count
    assert_same(found, REG_PI(column(*SALES[:count]), column(*SPEND[:count]), 300))
    return count


@pytest.mark.parametrize(
    ("header", "early", "late"),
    [
        ("Type", "A", "F"),
        ("Act/Bud", "A", "B"),
        ("Status", "Actual", "Estimate"),
        ("Status", "Act", "Bud"),
        ("Status", "Historical", "Projected"),
        ("Art", "Ist", "Prognose"),
        ("Note", "", "Forecast"),
        ("Is forecast", False, True),
        ("is_actual", 1, 0),
        ("Forecast?", "", "x"),
    ],
)
def test_plans_are_no_history(tmp_path, header, early, late):
    assert rows_fitted(tmp_path, header, early, late) == 30


@pytest.mark.parametrize(
    ("header", "early", "late"),
    [
        ("Variant", "A", "B"),
        ("Attendance", "A", "P"),
        ("Zone", "IST", "EST"),
        ("Tier", "Premium", "Budget"),
        ("Retailer", "", "Target"),
        ("Scenario", "Budget", "Forecast"),
        ("Actual", 1, 0),
    ],
)
def test_other_labels_are_no_statuses(tmp_path, header, early, late):
    assert rows_fitted(tmp_path, header, early, late) == 36


@pytest.mark.parametrize("spelling", ["{} kg", "{}kg", "{:,} sq ft", "{} m2", "{} days", "{}.0 °C"])
def test_numbers_with_their_measure(spelling):
    spelt = column(*map(spelling.format, SPEND))
    expected = REG_PI(column(*SALES), column(*SPEND), 333)
    assert_same(REG_PI(column(*SALES), spelt, 333), expected)
    assert_same(REG_PI(column(*SALES), spelt, spelling.format(333)), expected)
    assert_same(REG_PI(spelt, column(*SALES), 1200), REG_PI(column(*SPEND), column(*SALES), 1200))


def test_a_scenario_in_another_measure_is_refused():
    assert_refused("#VALUE!", "333 lb", REG_PI, column(*SALES), column(*(f"{each} kg" for each in SPEND)), "333 lb")


@pytest.mark.parametrize("labels", [["36 months", "48 months", "60 months"], ["1 week", "1 month", "1 year"]])
def test_a_few_terms_stay_labels(labels):
    assert len(REG_COEF(column(*SALES), column(*labels * 12))) == len(REG_COEF(column(*SALES), column(*"abc" * 12)))


def test_a_measure_over_numbers_is_a_header():
    found = REG_PI(column("60 days", *SALES), column("30 days", *SPEND), 333)
    assert_same(found, REG_PI(column(*SALES), column(*SPEND), 333))


@pytest.mark.parametrize(
    ("names", "are_data"), [(("USL", "LSL"), False), (("Upper limit", "Lower limit"), False), (("UCL", "LSE"), True)]
)
def test_limits_over_the_readings(tmp_path, names, are_data):
    limits = [(names[0], 700, 1700), (names[1], 100, 900)]
    path = saved(
        tmp_path, [("Id", "Spend", "Sales"), *limits, *zip(map("S{}".format, range(36)), SPEND, SALES, strict=True)]
    )
    assert read(path).y.tolist() == [1700, 900] * are_data + SALES


def test_a_first_block_of_two_rows_is_data(tmp_path):
    rows, header = list(zip(SPEND, SALES, strict=True)), ("Spend", "Sales")
    assert read(saved(tmp_path, [["North"], header, *rows[:2], [], ["South"], header, *rows[2:]])).y.tolist() == SALES


@pytest.mark.parametrize("after", [(), ("",)])
def test_thousands_with_no_quotes_do_not_spill_into_an_empty_column(tmp_path, after):
    rows = [(spend, f"{sales - 200:,}", *after) for spend, sales in zip(SPEND, SALES, strict=True)]
    with pytest.raises(IntervalError, match="counts as two fields"):
        read(saved(tmp_path, [("Spend", "Sales", "Note"), *rows]))


@pytest.mark.parametrize(("row", "year"), [(35, 2013), (20, 2012), (20, 2024), (24, 2024), (11, 2020)])
@pytest.mark.parametrize("way", [1, -1])
def test_a_mistyped_year_out_of_order(row, year, way):
    months = [month.replace(year=year) if at == row else month for at, month in enumerate(MONTHS)]
    arguments = column(*SALES[::way]), column(*months[::way]), dt.date(2025, 1, 1)
    assert_refused("#VALUE!", ["mistyped year", str(year)], REG_FORECAST, *arguments)


@pytest.mark.parametrize("order", [[35, *range(35)], [*range(1, 36), 0], [*range(9), *range(10, 36), 9]])
def test_a_row_that_was_added_out_of_order_is_data(order):
    found = REG_FORECAST(
        column(*(SALES[at] for at in order)), column(*(MONTHS[at] for at in order)), dt.date(2024, 1, 1)
    )
    assert_same(found, REG_FORECAST(column(*SALES), column(*MONTHS), dt.date(2024, 1, 1)))


@pytest.mark.parametrize(("header", "spelling"), [("Months ago", "{}"), ("Month", "M-{}"), ("Period", "T-{}")])
def test_a_timeline_that_counts_backwards(header, spelling):
    times = column(header, *(spelling.format(36 - at) for at in range(36)))
    assert_refused("#VALUE!", ["count backwards", "-36, -35"], REG_FORECAST, column("Sales", *SALES), times, 37)
    advised = REG_FORECAST(column("Sales", *SALES), column(header, *range(-36, 0)), 0)
    assert advised[0][0] > SALES[-12]
