"""Models and exports that keep their periods, and what their figures are, in several rows or columns. Made-up data."""

import calendar
import csv
import datetime as dt
import io

import pytest

from xl_intervals.cli import main
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import read_table

MONTHS = [dt.date(2021 + at // 12, at % 12 + 1, 1) for at in range(36)]
SALES = [500 + 3 * at + 7 * (at * at % 12) + at * 5 % 7 for at in range(36)]
COSTS = [200 + at * 11 % 17 for at in range(36)]
STATUS = ["Actual"] * 30 + ["Forecast"] * 6
YEARS, NAMES = [month.year for month in MONTHS], [f"{month:%B}" for month in MONTHS]
QUARTERS = [f"Q{(month.month + 2) // 3}" for month in MONTHS]
BODY = [["Sales", *SALES], ["Costs", *COSTS]]


@pytest.fixture
def forecast(tmp_path, capsys):
    def of(rows, *flags):
        with (tmp_path / "data.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        assert not main(["predict", str(tmp_path / "data.csv"), "--y", "Sales", "--forecast", "2", *flags])
        return [float(row["fit"]) for row in csv.DictReader(io.StringIO(capsys.readouterr().out))]

    return of


def down(**columns):
    return [list(columns), *zip(*columns.values(), strict=False)]


@pytest.mark.parametrize(
    "rows",
    [
        [["", *STATUS], ["£000", *MONTHS], *BODY],
        [["£000", *MONTHS], ["", *STATUS], *BODY],
        [["", "Actual", *[""] * 29, "Budget"], ["", *MONTHS], *BODY],
        down(Month=MONTHS, Sales=SALES, a=COSTS, b=COSTS, c=COSTS, Status=STATUS),
    ],
)
def test_only_the_actuals_are_history(forecast, rows):
    assert forecast(rows) == pytest.approx(forecast(down(Month=MONTHS[:30], Sales=SALES)))


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        ([["", *YEARS], ["", *QUARTERS], ["", *NAMES], *BODY], ()),
        ([["Year", *YEARS], ["Month", *[month.month for month in MONTHS]], *BODY], ("--x", "Year", "--x", "Month")),
        ([["Row Labels", 2021, 2022, 2023], *([at + 1, *SALES[at::12]] for at in range(12))], ()),
        ([["", "Sold 2021", "Sold 2022", "Sold 2023"], *([NAMES[at], *SALES[at::12]] for at in range(12))], ()),
        (down(Year=YEARS, Quarter=QUARTERS, Month=NAMES, Sales=SALES), ()),
        (down(created_at=[calendar.timegm(month.timetuple()) for month in MONTHS], Sales=SALES), ()),
    ],
)
def test_the_forecast_is_that_of_a_column_of_dates(forecast, rows, flags):
    assert forecast(rows, *flags) == pytest.approx(forecast(down(Month=MONTHS, Sales=SALES)))


def test_counted_months_may_run_across(forecast):
    months = [f"Month {at + 1}" for at in range(36)]
    assert forecast([["", *months], *BODY]) == pytest.approx(forecast(down(Month=months, Sales=SALES)))


def year_of(values, at):
    return values[12 * at : 12 * at + 12]


def titled(title, values):
    return [[title], ["Year", *NAMES[:12]], *([2021 + at, *year_of(values, at)] for at in range(3)), []]


@pytest.mark.parametrize(
    "rows",
    [
        [row for at in range(3) for row in ([2021 + at, *NAMES[:12]], ["Sales", *year_of(SALES, at)], [])],
        [row for at in range(3) for row in (["", *year_of(MONTHS, at)], ["Sales", *year_of(SALES, at)], [])],
        [
            *(row for at in range(3) for row in (["", *year_of(MONTHS, at)], ["Sales", *year_of(SALES, at)], [])),
            *(["Budget"], ["", *(month.replace(year=2024) for month in MONTHS[:12])], ["Sales", *COSTS[:12]]),
        ],
        [*titled("Costs (EUR)", COSTS), *titled("Sales (EUR)", SALES)],
        [*titled("Turnover", SALES), *titled("Costs", COSTS)],
        [
            ["Year", "Item", *NAMES[:12]],
            *([2021 + at, name, *year_of(values, at)] for at in range(3) for name, *values in BODY),
        ],
        [["Year", *"JFMAMJJASOND"], *([2021 + at, *year_of(SALES, at)] for at in range(3))],
        [["Month", "2021A", "2022A", "2023A", "2024E"], *([NAMES[at], *SALES[at::12], 900] for at in range(12))],
        [["", *NAMES], ["", *YEARS], *BODY],
        [["FY", *YEARS], ["Quarter", *QUARTERS], ["Month", *MONTHS], *BODY],
        [["", *(f"Sum of {month:%b-%y}" for month in MONTHS)], *BODY],
        down(Exported=["2024-01-08"] * 36, FY=[f"FY{year}" for year in YEARS], Date=MONTHS, Sales=SALES),
        down(Country=["UK"] * 36, Year=YEARS, Quarter=QUARTERS, **{"Month Name": NAMES}, Sales=SALES),
    ],
)
def test_one_series_is_put_together(forecast, rows):
    assert forecast(rows) == pytest.approx(forecast(down(Month=MONTHS, Sales=SALES)))


def test_a_grid_for_each_region(forecast):
    regions = {"East": SALES, "West": COSTS}
    rows = [[name, 2021 + at, *year_of(values, at)] for name, values in regions.items() for at in range(3)]
    found = forecast([["Region", "Year", *NAMES[:12]], *rows], "--by", "Region")
    long = down(Region=["East"] * 36 + ["West"] * 36, Month=MONTHS * 2, Sales=SALES + COSTS)
    assert found == pytest.approx(forecast(long, "--x", "Month", "--by", "Region"))


@pytest.mark.parametrize("words", [("A", "F"), ("Act", "Fcst")])
def test_a_short_status_some_rows_above_the_periods(forecast, words):
    rows = [["Status", *[words[0]] * 30, *[words[1]] * 6], ["FY", *YEARS], ["Month", *MONTHS], *BODY]
    assert forecast(rows) == pytest.approx(forecast(down(Month=MONTHS[:30], Sales=SALES)))


def test_dots_for_thousands_between_commas(forecast):
    large = [2 * value - 100 for value in SALES]
    dotted = [f"{value:,}".replace(",", ".") for value in large]
    assert forecast(down(Month=MONTHS, Sales=dotted)) == pytest.approx(forecast(down(Month=MONTHS, Sales=large)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Month,Sales,Cost\n1,5,2\n2,6,3\nMonth,Cost,Sales\n3,2,7\n", "Row 4 .* in another order"),
        (b'"Month,Sales"\n"1,5"\n"2,6"\n', "shares its cell"),
        (b'[{"Month": 1, "Sales": 5}]', "neither a workbook nor CSV"),
        ("Měsíc;Sales\n1;5\n2;6\n".encode("cp1250"), "CSV UTF-8"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, content, cause):
    (tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(IntervalError, match=cause):
        load(tmp_path / "data.csv", ["Sales", "Měsíc" if "UTF" in cause else "Month"])


def test_windows_1250_gives_the_right_numbers(tmp_path):
    (tmp_path / "data.csv").write_bytes(
        "Den;Kusy;Město\n1;1\xa0200,5;Plzeň\n2;980,0;Brno\n3;7,25;Brno\n".encode("cp1250")
    )
    extract = load(tmp_path / "data.csv", ["Kusy", "Den"])
    assert read_table(extract.block(["Kusy"]), extract.block(["Den"]), None, Options()).y.tolist() == [
        1200.5,
        980,
        7.25,
    ]


@pytest.mark.parametrize("letters", [["a", *[""] * 20, "b"], list("AABA" * 9)])
def test_footnotes_and_grades_under_the_periods_are_no_status(forecast, letters):
    assert forecast([["", *MONTHS], ["", *letters], *BODY]) == pytest.approx(forecast(down(Month=MONTHS, Sales=SALES)))
