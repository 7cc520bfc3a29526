"""Layouts of statistical offices, accounts and analytics exports, with made-up figures."""

import calendar
import datetime as dt
import random
import statistics
from pathlib import Path

import pytest

from xl_intervals import cli
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.frames import read_python
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import read_table
from xl_intervals.inputs.timeline import timeline_of

RANDOM = random.Random(3)
SALES = [5000 + 20 * at + RANDOM.randrange(900) for at in range(72)]
SPEND = [300 + 2 * at + RANDOM.randrange(90) for at in range(72)]
NAMES = list(calendar.month_abbr)[1:]
MONTHS = [(2022 + at // 12, NAMES[at % 12]) for at in range(24)]
Y, X = SALES[:24], SPEND[:24]
HEADER = ("Month", "Spend", "Sales")
ROWS = [(f"{name} {year}", x, y) for (year, name), x, y in zip(MONTHS, X, Y, strict=True)]
DAYS = [dt.date(2024, 2, 27) + dt.timedelta(at // 24) for at in range(72)]


@pytest.fixture
def saved(tmp_path):
    def save(rows):
        path = tmp_path / "export.csv"
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
        return path

    return save


def table_in(path, y, *x, **options):
    extract = load(path, [y, *x])
    return read_table(extract.block([y]), extract.block(x), None, Options(**options))


def next_period(table):
    timeline = timeline_of(table)
    row = timeline.following_rows(1)[0]
    return " ".join(predictor.write(value) for predictor, value in zip(table.predictors, row, strict=False))


MEANS = ("", round(statistics.mean(X), 2), round(statistics.mean(Y), 2))
FACTS = [("Unit", "EUR", "EUR"), ("Type", "Flow", "Flow"), ("Frequency", "Month", "Month"), ("Count", 24, 24)]
WHOLE = {
    "means": [HEADER, *ROWS, MEANS],
    "means and deviations under a gap": [HEADER, *ROWS, (), MEANS, ("", 27.31, 288.02)],
    "a budget under a gap": [HEADER, *ROWS, (), ("Budget", 350, 5500)],
    "totals that do not add up": [HEADER, *ROWS, ("Total: Account", 9000, 150_000), ("Total: Search", 500, 7000)],
    "a wider total": [HEADER, ("Group", 90_411, 1_700_345), ("Total", sum(X), sum(Y)), *ROWS],
    "titled blocks": [("North",), HEADER, *ROWS[::2], (), ("South",), HEADER, *ROWS[1::2]],
    "a titled budget": [HEADER, *ROWS, (), ("Budget",), HEADER, *ROWS],
    "a second header that says total": [HEADER, *ROWS, (), ("", "Total staff", "Hours"), *ROWS],
    "an index's base": [HEADER, ("", "2020=100", "2020=100"), *ROWS],
    "units with a currency": [HEADER, ("", "EUR 000", "EUR m"), *ROWS],
    "the last twelve months": [HEADER, *ROWS, ("Last 12 months", sum(X[12:]), sum(Y[12:]))],
    "an opening balance": [HEADER, ("Opening balance", 350, 9500), *ROWS],
    "checks under the total": [HEADER, *ROWS, ("Total", sum(X), sum(Y)), ("Per ledger", 11, 12), ("% of plan", 1, 1)],
    "yearly means in the margin": [HEADER, (2022, 340, 5400), (2023, 360, 5600), ("2023 Q4", 370, 5700), *ROWS],
    "a row repeated as a part": [HEADER, *ROWS[:5], ("of which: online", 90, 1400), *ROWS[5:]],
    "columns that are numbered": [HEADER, (1, 2, 3), *ROWS],
    "columns that are numbered in brackets": [HEADER, ("(1)", "(2)", "(3)"), *ROWS],
    "a count of the rows": [HEADER, *ROWS, ("n", 24, 24)],
    "facts with numbers": [HEADER, *FACTS, ("Series", "AB12X", "AB13X"), *ROWS],
}


@pytest.mark.parametrize("name", WHOLE)
def test_only_the_data_are_read(name, saved):
    assert sorted(table_in(saved(WHOLE[name]), "Sales", "Spend").y) == sorted(Y)


def test_means_close_plain_numbers_too():
    ys, xs = read_python("y", [*Y, statistics.mean(Y)]), read_python("x", [*X, statistics.mean(X)])
    assert read_table(ys, xs, None, Options()).y.tolist() == Y


SHOPS = [(f"Shop {at}", x, y) for at, (_, x, y) in enumerate(ROWS)]
IN_DOUBT = {
    "under an empty row": [HEADER, *SHOPS, (), ("Next", 4000, 90_000)],
    "about the sum": [HEADER, ("Channel", sum(X) + 400, sum(Y) + 9000), *SHOPS],
    "another size": [HEADER, *ROWS, (), ("South",), HEADER, *((month, x, 50 * y) for month, x, y in ROWS)],
}


@pytest.mark.parametrize("cause", IN_DOUBT)
def test_what_is_in_doubt_is_refused_and_the_advice_works(cause, saved):
    path = saved(IN_DOUBT[cause])
    with pytest.raises(IntervalError, match=f'{cause}.*"as is"'):
        table_in(path, "Sales", "Spend")
    assert len(table_in(path, "Sales", "Spend", as_is=True).y) == (48 if cause == "another size" else 25)


def test_a_small_first_row_is_no_numbering_of_the_columns(saved):
    launch = [(month, at, at + 1 + 40 * (at - 1)) for at, (month, _, _) in enumerate(ROWS, 1)]
    assert len(table_in(saved([HEADER, *launch]), "Sales", "Spend").y) == 24


def test_a_gap_alone_ends_nothing(saved):
    assert table_in(saved([HEADER, *ROWS[:-2], (), *ROWS[-2:]]), "Sales", "Spend").y.tolist() == Y


def down(periods):
    return [("Period", "Sales"), *zip(periods, Y, strict=True)]


def across(*header):
    return [*header, ("Sales 2", *Y), ("Spend", *X)]


YEARS_OVER = [year if name == "Jan" else "" for year, name in MONTHS]
MONTHLY = down(f"{year} {name}" for year, name in MONTHS)
TIMELINES = {
    "years and quarters first": ([MONTHLY[0], (2022, 77), (2023, 78), ("2023 Q4", 79), *MONTHLY[1:]], "2024 Jan"),
    "a year where it changes": (down(map("{} {}".format, YEARS_OVER, NAMES * 2)), "2024 Jan"),
    "quarters with ordinals": (down(f"{2018 + at // 4} {at % 4 + 1}º trim." for at in range(24)), "2024 1º trim."),
    "fiscal months": (down(f"FY{23 + at // 12} {NAMES[(at + 6) % 12]}" for at in range(24)), "FY25 Jul"),
    "fiscal months first": (down(f"{NAMES[(at + 3) % 12]} FY{23 + at // 12}" for at in range(24)), "Apr FY25"),
    "fiscal years as plain ones": (down(f"{2023 + at // 12} {NAMES[(at + 6) % 12]}" for at in range(24)), "2025 Jul"),
    "hours as codes": (down(range(2024022900, 2024022924)), "2024030100"),
    "a name under the header": ([("Price", "Sales"), ("Ticker", "ABC"), ("Period", ""), *MONTHLY[1:]], "2024 Jan"),
    "years over months": (across(("", *YEARS_OVER), ("", *NAMES * 2)), "2024 Jan"),
    "codes across": (across(("", *(100 * (2022 + at // 12) + at % 12 + 1 for at in range(24)))), "2024-01"),
    "weeks across": (across(("", *(f"Wk {at + 1}" for at in range(24)))), "Wk 25"),
    "a budget after the months": ([("", *(row[0] for row in ROWS), "Budget"), ("Sales", *Y, 130_000)], "Jan 2024"),
    "dates with no header": ([("", "Sales"), *MONTHLY[1:]], "2024 Jan"),
    "dates under a series ID": ([("Series ID", "Sales"), *MONTHLY[1:]], "2024 Jan"),
    "months with no values": ([*down(range(2000, 2024)), *((row[0], "") for row in ROWS)], "2024"),
    "rolling quarters": (
        down(f"{NAMES[at % 12 - 2]}-{name} {year}" for at, (year, name) in enumerate(MONTHS)),
        "Nov-Jan 2024",
    ),
    "rolling quarters by their start": (
        down(f"{year} {name} to {NAMES[(at + 2) % 12]}" for at, (year, name) in enumerate(MONTHS)),
        "2024 Jan to Mar",
    ),
    "quarters by their month": (
        down(f"{NAMES[at % 4 * 3 + 2]} qtr {2018 + at // 4}" for at in range(24)),
        "Mar qtr 2024",
    ),
    "years by their end": (down(f"Year ending June {year}" for year in range(2000, 2024)), "Year ending June 2024"),
    "actual months": (down(f"{name}-{year % 100} Actual" for year, name in MONTHS), "Jan-24"),
    "years with codes": (across(("", *(f"{year} [YR{year}]" for year in range(2000, 2024)))), "2024"),
    "years with notes": (across(("", *range(2000, 2022), "2022 (1)", "2023 (1)")), "2024"),
}


@pytest.mark.parametrize("name", TIMELINES)
def test_timelines(name, saved):
    rows, following = TIMELINES[name]
    table = table_in(saved(rows), "Sales", "Period", forecast=True)
    assert table.y[timeline_of(table).order].tolist() == Y
    assert next_period(table) == following


def test_fiscal_months_out_of_order_are_not_guessed_at(saved):
    rows = TIMELINES["fiscal months"][0]
    with pytest.raises(IntervalError, match="holds labels"):
        timeline_of(table_in(saved([rows[0], *sorted(rows[1:])]), "Sales", "Period", forecast=True))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("spelling", ["{}", "{:02}:00"])
def test_a_date_and_an_hour(first, spelling, saved):
    hours = [spelling.format(at % 24 + first) for at in range(72)]
    path = saved([("Date", "Hour", "Sales"), *zip(DAYS, hours, SALES, strict=True)])
    assert next_period(table_in(path, "Sales", "Date", "Hour", forecast=True)) == f"2024-03-01 {hours[0]}"


def test_stores_are_no_hours_and_a_repeated_date_is_named_once(saved):
    path = saved([("Date", "Store", "Sales"), *zip(DAYS, [*range(1, 25)] * 3, SALES, strict=True)])
    with pytest.raises(IntervalError, match='row 2 and Date in row 3 both hold "2024-02-27"'):
        timeline_of(table_in(path, "Sales", "Date", "Store", forecast=True))


def predicted(capsys, path, *flags):
    assert cli.main(["predict", str(path), *flags, "--forecast", "2"]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("count", [12, 24])
def test_every_row_across_is_forecast_as_its_list_would_be(count, saved, capsys):
    months = NAMES if count == 12 else [row[0] for row in ROWS]
    shops = {"North": Y[:count], "South": X[:count]}
    flags = ("--y", "Sales", "--x", "Month", "--by", "Shop")
    listed = [(shop, *pair) for shop, values in shops.items() for pair in zip(months, values, strict=True)]
    expected = predicted(capsys, saved([("Shop", "Month", "Sales"), *listed]), *flags)
    shops["Total"] = [north + south for north, south in zip(*shops.values(), strict=True)]
    wide = [("Shop", *months, "Total"), *((shop, *values, sum(values)) for shop, values in shops.items())]
    assert predicted(capsys, saved(wide), *flags) == expected


def test_a_budget_beside_each_actual_is_not_read(saved):
    def paired(firsts, seconds):
        return [cell for pair in zip(firsts, seconds, strict=True) for cell in pair]

    header = [("", *paired([row[0] for row in ROWS], [""] * 24)), ("", *["Budget", "Actual"] * 24)]
    path = saved([*header, ("Sales", *paired([5500] * 24, Y)), ("Spend", *paired([350] * 24, X))])
    assert table_in(path, "Sales", "Spend").y.tolist() == Y
    assert next_period(table_in(path, "Sales", "Month", forecast=True)) == "Jan 2024"


def test_a_measure_at_the_side_picks_its_rows(saved):
    rows = [("North", "Sales", *Y), ("", "Spend", *X), ("South", "Spend", *X), ("", "Sales", *SALES[24:48])]
    table = table_in(saved([("Shop", "Measure", *range(2000, 2024)), *rows]), "Sales", "Year", "Shop")
    assert table.y[table.x[:, 1] == 1].tolist() == SALES[24:48]
    assert len(table.y) == 48


def test_a_grid_of_years_and_months_is_one_series(saved):
    path = saved([("Year", *NAMES, "Annual"), (2022, *Y[:12], 1), (2023, *Y[12:], 2)])
    with pytest.raises(IntervalError, match='any name, with --x "Year" --x Period'):
        load(path, ["Sales", "Year"])
    table = table_in(path, "Sales", "Year", "Period", forecast=True)
    assert table.y[timeline_of(table).order].tolist() == Y


def test_hidden_rows_in_xlsb():
    extract = load(Path(__file__).parent / "files" / "hidden-rows.xlsb", ["y", "x"], visible=True)
    assert list(map(extract.row_name, extract.hidden)) == ["3", "6"]
