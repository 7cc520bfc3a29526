"""The templates that need the add-in, recalculated in LibreOffice Calc."""

import re
import shutil
from datetime import date, timedelta

import pytest

from tests.support.calc import Calc
from tests.support.templates import (
    CHECKS,
    NEW,
    R,
    Saved,
    check_against_r,
    check_one_predictor,
    close,
    long_table,
    paste,
    pasted_rows,
)
from xl_intervals.books.templates import TEMPLATES
from xl_intervals.udfs import REG_FORECAST, REG_PROB
from xl_intervals.wording.numbers import shown

WITH_ADD_IN = [name for name in TEMPLATES if name != "no-install.xlsx"]
OUTLOOK = "Answer!C10:E10"  # of the forecast template
REGRESSIONS = [name for name in WITH_ADD_IN if name in CHECKS]


@pytest.fixture
def open_template(calc, templates, tmp_path):
    books = []

    def open_copy(name):
        books.append(calc.open(shutil.copy(templates / name, tmp_path)))
        return books[-1]

    yield open_copy
    for book in books:
        book.close()


def column(book, name):
    return [row[0] for row in book.read(name)]


def lists_periods(book):
    """As the forecast template does where it has no year."""
    return book.value("Answer!A10") == "3 ahead" and book.read("Answer!C8:E13") == book.read("results")[:6]


def plotted(book):
    return set(zip(column(book, "point_x"), column(book, "point_y"), strict=True))


@pytest.mark.parametrize("name", WITH_ADD_IN)
def test_every_cell_recalculates_to_its_saved_value(open_template, templates, name):
    book = open_template(name)
    book.recalculate()
    assert Saved(templates / name).differences(lambda sheet, cells: book.read(f"'{sheet}'!{cells}")) == []


@pytest.mark.parametrize("count", [8, 5000])
@pytest.mark.parametrize("name", REGRESSIONS)
def test_pasting_over_the_sample_gives_rs_answers(open_template, name, count):
    book = open_template(name)
    paste(name, book, count)  # with no forced recalculation: the formulas must follow by themselves
    check_against_r(name, book, f"rows_{count}")
    assert book.errors() == {}
    assert book.value("Answer!A2").startswith("Your data end at row" if count == 8 else "Showing your data")
    if name in ("win-rate.xlsx", "cost-estimate.xlsx"):  # they draw no rows
        return
    assert "Cost" in book.value("chart_title") + book.value("y_title")
    rows = pasted_rows(count, "Size", "Cost")[1:]
    assert set(column(book, "point_y")) == {y for _, y in rows}
    if name != "several-drivers.xlsx":
        assert plotted(book) == set(map(tuple, rows))
        assert book.value("curve_from") == min(x for x, _ in rows)


def test_an_untidy_paste_gives_the_clean_answer_and_plots_no_zeros(open_template):
    book = open_template("one-predictor.xlsx")
    header, *rows = pasted_rows(8, "Size", "Cost")
    untidy = [header, [None, None], *rows[:3], [7, None], [None, 9], [8, "n/a"], *rows[3:7], [*map(str, rows[7])]]
    book.set("Data!A1", untidy)
    book.set("scenarios", [row[:1] for row in NEW])
    check_one_predictor(book, R["rows_8"]["one_predictor"])
    assert plotted(book) == set(map(tuple, rows))


def test_clearing_the_sample_first_works_too(open_template):
    book = open_template("one-predictor.xlsx")
    book.clear("Data!A1:B100")
    assert book.value("Answer!A2").startswith("Paste your data")
    assert book.value("Answer!A4").startswith("No answer yet")
    book.set("Data!A1", pasted_rows(8, "Size", "Cost")[1:])
    book.set("scenarios", [row[:1] for row in NEW])
    check_one_predictor(book, R["rows_8"]["one_predictor"])
    assert book.value("Answer!A2").startswith("Showing your data")


@pytest.mark.parametrize(("corner", "used"), [("Data!A2", 30), ("Data!A32", 32)])
def test_a_small_edit_drops_no_row_but_is_pointed_out(open_template, corner, used):
    book = open_template("one-predictor.xlsx")
    book.set(corner, [[30, 300], [31, 330]])
    assert book.read("fit_statistics")[0] == ["rows used", used]
    assert book.value("Answer!A2").startswith(f"Warning: {used - 2} rows of the sample")


def test_a_narrower_paste_leaves_no_stale_column(open_template):
    book = open_template("several-drivers.xlsx")
    book.set("Data!A1", pasted_rows(8, "Name", "Cost", "Size", "Age"))
    book.set("Scenarios!B6", [row[:2] for row in NEW])
    assert book.read("pi_results")[:3] == close(R["rows_8"]["no_install"]["pi"])


def test_pasted_data_are_not_held_against_the_samples_targets(open_template):
    book = open_template("several-drivers.xlsx")
    book.set("Data!A1", pasted_rows(8, "Name", "Cost", "Size", "Age", "Area"))
    book.set("Scenarios!B6", NEW)
    assert {*column(book, "chances"), book.value("total_chance")} == {""}
    assert book.value("Answer!A5").startswith("Enter a target")
    book.set("targets", [[11300]])
    assert column(book, "chances")[:2] == [close(R["rows_8"]["drivers"]["chances"][0]), ""]


def test_a_row_with_a_gap_does_not_spoil_the_list_of_unusual_rows(open_template):
    book = open_template("several-drivers.xlsx")
    paste("several-drivers.xlsx", book, 8)
    book.set("Data!A10", [["No age", 11000, 50, None, "east"]])
    check_against_r("several-drivers.xlsx", book, "rows_8")


def test_scenarios_match_their_columns_by_name(open_template):
    book = open_template("several-drivers.xlsx")
    paste("several-drivers.xlsx", book, 8)
    book.set("Scenarios!B5", [row[::-1] for row in [["Size", "Age", "Area"], *NEW]])
    check_against_r("several-drivers.xlsx", book, "rows_8")


def test_the_level_and_options_reach_the_answer(open_template):
    book = open_template("one-predictor.xlsx")
    book.set("level", 0.8)
    book.set("options", "log y")
    assert book.read("Answer!C8:E10") == close(R["logs_at_80"])
    assert book.read("Answer!C7:D7") == [["Median", "One case,\n80% from"]]


def test_one_sided_bounds_are_headed_as_such(open_template):
    book = open_template("several-drivers.xlsx")
    book.set("level", 0.6)
    expected = book.read("Answer!A4:F14")
    book.set("level", 0.8)
    book.set("options", "one-sided")
    expected[3][2:4] = ["80% sure\nat least", "80% sure\nat most"]
    assert book.read("Answer!A4:F14") == close(expected)


@pytest.mark.parametrize(
    ("header", "unit", "scale", "cell", "said"),
    [
        ("Cost ($)", None, 1e7, "$113.0bn", "$113.0 billion"),
        ("Cost", "€", 100, "€1,130k", "€1,130,000"),
        ("Cost in £", "none", -1, "-11,299", "-11,299"),
        ("Cost (EUR)", None, 1, "€11,299", "€11,299"),
        ("Cost, €M", None, 1, "11,299", "11,299"),
        ("Cost ($000)", None, 1, "11,299", "11,299"),
        ("Cost", "CHF", 1, "11,299", "CHF 11,299"),
        ("Share", "%", 1e-5, "11.30%", "11.30%"),
    ],
)
def test_results_carry_the_unit_and_no_idle_digits(open_template, templates, header, unit, scale, cell, said):
    book = open_template("one-predictor.xlsx")
    book.set("Data!A1", [["Size", header], *([x, y * scale] for x, y in pasted_rows(8, "Size", "Cost")[1:])])
    book.set("scenarios", 40)
    book.set("unit", unit)
    # Calc's interface does not apply conditional formats, so find the one whose condition holds.
    blocks = Saved(templates / "one-predictor.xlsx").workbook["Answer"].conditional_formatting
    condition = f'amount_style="{book.value("amount_style")}"'
    (rule,) = (rule for block in blocks if "C8" in block.sqref for rule in block.rules if rule.formula == [condition])
    assert shown(book.value("Answer!C8"), rule.dxf.numFmt.formatCode) == cell
    assert f"of about {said}," in book.value("Answer!A4")


def test_a_percent_format_carries_over_and_rates_are_not_totalled(open_template):
    book = open_template("forecast.xlsx")
    rates = [cost / 1e5 for (cost,) in pasted_rows(30, "Cost")[1:]]
    book.set("Data!A1", [["Month", "Churn"], *zip(months(30), rates, strict=True)])
    book.type("Data!B3", "12%")
    assert re.match(r"Next period: expect Churn of about [\d.]+%", book.value("Answer!A4"))
    assert book.read("total") == [[""] * 3]
    assert lists_periods(book)


def test_a_money_format_asks_for_its_sign(open_template):
    book = open_template("one-predictor.xlsx")
    paste("one-predictor.xlsx", book, 8)
    book.type("Data!B3", "$11,000")
    assert book.value("Answer!K10").startswith("Your data are formatted as money")
    book.set("unit", "$")
    assert "of about $11," in book.value("Answer!A4")
    assert book.value("Answer!K10").startswith("The sign")


def test_an_outcome_that_is_no_win_is_not_called_one(open_template):
    book = open_template("win-rate.xlsx")
    _, *rows = pasted_rows(60, "Name", "Result", "Size")
    left = [[name, "Yes" if result == "Won" else "No", size] for name, result, size in rows]
    book.set("Data!A1", [["Customer", "Churned", "Fee"], *left])
    book.set("Scenarios!B6", [[20], [70]])
    assert book.value("Answer!A1") == "Churned: how many will be yes?"
    assert not re.search("win|won|deal", str(book.read("Answer!A1:K14")))


@pytest.mark.parametrize("option", R["calibration_options"])
def test_the_calibration_reads_back_under_its_options(open_template, option):
    book = open_template("calibration.xlsx")
    book.set("options", option)
    assert book.read("Answer!D8:F10")[::2] == close(R["calibration_options"][option], 1e-7)
    assert book.value("Answer!I17") != "Error"
    assert book.value("chart_title").startswith("The fit to 18 standards")


def test_the_calibration_can_follow_its_own_advice(open_template):
    book = open_template("calibration.xlsx")
    rows = [[x, 100 * x - 4 * x * x + noise] for x in (0, 1, 2, 4, 6, 8, 10) for noise in (-3, 0, 3)]
    book.set("Data!A1", [["Dose", "Signal"], *rows])
    book.set("readings", 336)
    status, _, sentence = book.read("Answer!I17:K17")[0]
    assert status == "Warning"
    (advice,) = re.findall(r'"([^"]+)"', sentence)
    book.set("options", advice)
    assert book.value("amounts") == close(4, 1e-2)
    assert book.value("Answer!I17") in {"OK", "Note"}


def test_the_best_model_is_named_and_can_be_used(open_template):
    book = open_template("several-drivers.xlsx")
    header, *rows = pasted_rows(200, "Name", "Cost", "Size")
    book.set("Data!A1", [header, *([name, 2 ** (cost / 500), size] for name, cost, size in rows)])
    book.set("Scenarios!B6", [[20], [70]])
    best = book.value("models")
    assert "log y" in best
    assert book.value("best_model").endswith(best)
    book.set("options", best)
    assert book.value("best_model").startswith("This is the best")
    assert book.value("total") == close(sum(column(book, "Answer!B8:B9")))


@pytest.mark.parametrize("name", [name for name in WITH_ADD_IN if name != "worked-example.xlsx"])
def test_every_option_on_offer_works(open_template, templates, name):
    rules = Saved(templates / name).workbook["Answer"].data_validations.dataValidation
    (choices,) = (rule.formula1.strip('"').split(",") for rule in rules if "J9" in rule.sqref)
    book = open_template(name)
    for choice in choices:
        book.set("options", choice)
        assert not book.value("Answer!A4").startswith("No "), choice
        assert book.errors() == {}, choice
        assert book.value("Answer!I17") != "Error", choice


@pytest.mark.parametrize("name", WITH_ADD_IN)
def test_a_typo_is_explained_on_the_first_sheet(open_template, name):
    book = open_template(name)
    book.set("Data!C5" if name == "many-series.xlsx" else "Data!B5", "12o")
    status, _, sentence = book.read("Answer!I17:K17")[0]
    assert status == "Error"
    assert "12o" in sentence
    assert book.value("Answer!I18") == ""


def serial(day):
    return float((day - date(1899, 12, 30)).days)


def months(count, step=1, before=0):
    return [serial(date(2015 + m // 12, m % 12 + 1, 1) - timedelta(before)) for m in range(1, count * step + 1, step)]


TIMELINES = {  # the history, then 400 periods more
    "8 months": (8, months(408)),
    "month ends": (30, months(430, before=1)),
    "quarters": (14, months(414, 3)),
    "weeks": (70, [44_000.0 + 7 * week for week in range(470)]),
    "weekdays": (83, [day for day in map(float, range(44_000, 44_700)) if day % 7 > 1]),
    "5000 days": (5000, [40_000.0 + day for day in range(5400)]),
    "years": (12, [2010.0 + year for year in range(412)]),
    "period numbers": (20, [1.0 + number for number in range(420)]),
}


@pytest.mark.parametrize("timeline", TIMELINES)
def test_the_forecast_follows_any_timeline(open_template, timeline):
    count, times = TIMELINES[timeline]
    values = [float(y) for (y,) in pasted_rows(count, "Cost")[1:]]
    book = open_template("forecast.xlsx")
    book.set("Data!A1", [["When", "Cost"], *[*zip(times, values, strict=False)][::-1]])
    book.set("periods", 12)  # years start with 3
    ys, xs, future = [[y] for y in values], [[x] for x in times[:count]], [[x] for x in times[count:]]
    assert book.read("results")[:13] == [*close(REG_FORECAST(ys, xs, future[:12], 0.95, "mean")), [""] * 3]
    total = [[""] * 3] if timeline == "years" else REG_FORECAST(ys, xs, future[:12], 0.95, "total; mean")
    assert book.read("total") == close(total)
    assert set(column(book, "history_y")) == set(values[-72:])
    assert book.errors() == {}
    if times[0] < 3000:
        assert lists_periods(book)
        assert book.value("Answer!A4").startswith("Next period" if timeline == "years" else "The next 12 periods")
        return

    def in_year(time):
        return len({(date(1899, 12, 30) + timedelta(t)).year for t in (time, times[count])}) == 1

    so_far, rest = sum(y for x, y in zip(times, values, strict=False) if in_year(x)), [x for x in future if in_year(*x)]
    year = [so_far + value for value in REG_FORECAST(ys, xs, rest, 0.95, "total; mean")[0]]
    assert book.read(OUTLOOK) == close([year])
    book.set("target", year[1])
    assert book.value("year_chance") == close(REG_PROB(ys, xs, rest, year[1] - so_far, "forecast; total")[0][0])


def test_a_year_of_days_is_rounded_and_checked_as_a_year(open_template):
    book = open_template("forecast.xlsx")
    days = [[serial(date(2022, 1, 1)) + day, 100 * cost] for day, (cost,) in enumerate(pasted_rows(1005, "Cost")[1:])]
    book.set("Data!A1", [["Day", "Cost"], *days])  # to 1 October 2024
    bounds = re.search(r"range is ([\d.]+) million to ([\d.]+) million", book.value("Answer!A4")).groups()
    lower, upper = (int(bound.replace(".", "")) for bound in bounds)
    assert 10 <= upper - lower <= 100  # in units of the last digit
    assert "totals of 91 days" in str(book.read("findings"))


def test_period_codes_forecast_like_dates(open_template):
    book = open_template("forecast.xlsx")
    book.set("target", 9000)
    expected = book.read("Answer!B8:G14")
    book.set("Data!A2", [[202200 + 100 * (m // 12) + m % 12 + 1] for m in range(3, 54)])
    assert book.read("Answer!B8:G14") == close(expected)


def test_a_fiscal_year_stands_beside_the_one_before(open_template):
    book = open_template("forecast.xlsx")
    sales = column(book, "Data!B2:B52")  # to June 2026
    book.set("year_end", "March")
    so_far, rest, outlook, budget, gap = book.read("Answer!A8:G12")
    assert outlook[0] == "Year to Mar 2027: outlook"
    assert [so_far[2], rest[2]] == close([sum(sales[-3:]), sum(column(book, "future_fit")[:9])])
    assert [so_far[5], rest[5], outlook[5]] == close([sum(sales[-15:-12]), sum(sales[-12:-3]), sum(sales[-15:-3])])
    assert [outlook[2], outlook[6], gap[2]] == close(
        [so_far[2] + rest[2], outlook[2] / outlook[5] - 1, outlook[2] - budget[2]]
    )
    book.set("year_end", "June")
    assert book.read(OUTLOOK) == close(book.read("total"))
    book.set("year_end", "no totals")
    assert book.read("total") == [[""] * 3]
    assert lists_periods(book)
    assert book.value("Answer!A4").startswith("Next period")


def test_a_year_with_a_missing_month_is_not_taken_for_a_whole_one(open_template):
    book = open_template("forecast.xlsx")
    book.clear("Data!B40")
    assert book.read("Answer!F10:G10") == [["", ""]]
    book.clear("Data!B50")
    assert lists_periods(book)
    assert book.value("Answer!A5").startswith("No outlook for the year, as Data lacks")


def test_a_series_that_began_this_year_has_an_outlook(open_template):
    book = open_template("forecast.xlsx")
    book.set("Data!A1", [["Month", "Units"], *zip(months(9)[2:], [5, 7, 6, 9, 8, 11, 10], strict=True)])
    assert book.value("Answer!C8") == 56
    assert book.value(OUTLOOK) > 56


def test_a_price_is_not_totalled(open_template):
    book = open_template("forecast.xlsx")
    book.set("Data!B1", "Average price ($)")
    assert book.read("total") == [[""] * 3]
    assert lists_periods(book)
    assert book.value("Answer!A4").startswith("Next period")


def test_a_repeated_period_gets_advice_that_suits_a_template(open_template):
    book = open_template("forecast.xlsx")
    book.set("Data!A3", book.value("Data!A2"))
    assert "use a PivotTable" in book.value("Answer!K17") and "many-series template" in book.value("Answer!K17")
    assert "by=" not in book.value("Answer!K17")


def test_many_series_are_sorted_and_add_up(open_template):
    book = open_template("many-series.xlsx")
    table = long_table(7, 28)  # to April 2017
    book.set("Data!A1", table)
    total, *series, blank = book.read("series_table")[:9]
    assert [row[0] for row in (total, *series, blank)] == ["Total", *(f"Store {n}" for n in range(7, 0, -1)), ""]
    for index in (1, 2):
        assert total[index] == close(sum(row[index] for row in series))
        first, *others = (row[index] for row in book.read("Answer!A8:C14"))
        assert first == close(sum(others))
    times, costs = zip(*([[time], [cost]] for time, name, cost in table if name == "Store 7"), strict=True)
    (rest,) = REG_FORECAST(costs, times, [[time] for time in months(35)[27:]], 0.95, "total; mean")
    last_year, so_far = (sum(cost for (cost,) in part) for part in (costs[12:24], costs[24:]))
    assert series[0][1:5] == close([last_year, *(so_far + value for value in rest)])

    assert {row[6] for row in (total, *series)} == {""}
    book.set("Budgets!A5", [[name, lower] for name, _, _, lower, *_ in series[1:]])
    assert book.read("series_table")[0][6:] == ["", ""]
    assert book.read("series_table")[2][6:] == close([series[1][3], 0.975], 1e-3)
    book.set("Budgets!A11", [["store 7 ", 5]])
    assert book.read("series_table")[0][6] == close(5 + sum(row[3] for row in series[1:]))


def test_series_are_found_in_any_order_and_untidy_rows_change_nothing(open_template):
    book = open_template("many-series.xlsx")
    header, *rows = long_table(14, 28)
    book.set("Data!A1", [header, *rows])
    expected = book.read("series_table")[:16]
    rows.sort(key=lambda row: row[1])
    rows[15][2], rows[16][1] = str(rows[15][2]), " store 1"
    book.set(
        "Data!A1",
        [header, *rows[:28], *[[None] * 3] * 400, *rows[28:], [None, "Total", sum(float(row[2]) for row in rows)]],
    )
    assert book.read("series_table")[:16] == close(expected)


def test_a_series_that_has_stopped_is_listed_at_what_it_sold(open_template):
    book = open_template("many-series.xlsx")
    header, *rows = long_table(3, 33)  # to September 2017
    rows = [row for row in rows if row[1] != "Store 2" or row[0] <= serial(date(2017, 2, 1))]
    book.set("Data!A1", [header, *rows])
    assert '"stopped"' in book.value("Answer!K17")
    book.set("options", "stopped")
    total, *series = book.read("series_table")[:4]
    sold = sum(cost for time, name, cost in rows if name == "Store 2" and time >= serial(date(2017, 1, 1)))
    assert [series[-1][0], *series[-1][2:5]] == ["Store 2", *[sold] * 3]
    assert total[1:3] == close([sum(row[index] for row in series) for index in (1, 2)])


def test_a_series_without_a_forecast_stops_only_the_total(open_template):
    book = open_template("many-series.xlsx")
    table = long_table(2, 28)
    book.set("Data!A1", [*table, [table[-1][0], "New", 5]])
    assert [(row[0], row[2] != "") for row in book.read("series_table")[:4]] == [
        ("Total", False), ("Store 2", True), ("Store 1", True), ("New", False)
    ]  # fmt: skip
    assert book.value("Answer!A4").startswith("No total")
    assert "New" in book.value("Answer!K17")


def test_without_the_add_in_the_first_sheet_keeps_its_values_until_it_says_why(templates, tmp_path):
    with Calc() as calc:
        for name in TEMPLATES:
            with calc.open(shutil.copy(templates / name, tmp_path)) as book:
                found = [[str(cell).strip() and cell for cell in row] for row in book.read("Answer!A1:K22")]
                assert found == close(Saved(templates / name).read("Answer!A1:K22")), name
                book.recalculate()
                said = book.value("Answer!A2") + book.value("Answer!K17")
                assert "add-in is not running" in said or "no LAMBDA" in said, name


@pytest.mark.parametrize("series", [1, 3, 10])
def test_bars_spread_evenly_over_their_chart(open_template, series):
    book = open_template("many-series.xlsx")
    book.clear("Data!A1:C400")
    book.set("Data!A1", long_table(series, 40))
    names = column(book, "bar_name")
    rows = [row for row, name in enumerate(names) if name]
    assert [names[row] for row in rows] == [f"Store {store}" for store in range(series, 0, -1)]
    assert abs(rows[0] - (len(names) - 1 - rows[-1])) <= 1 and rows[0] <= len(names) / series
    assert [length > 0 for length in column(book, "bar_fit")] == [name != "" for name in names]


def test_a_slope_along_dates_is_said_to_be_by_the_day(open_template):
    book = open_template("one-predictor.xlsx")
    book.set("Data!A1", [["Month", "Sales"], *([45_000 + 30 * row, 60 * row + row % 2] for row in range(9))])
    assert book.value("Answer!A16") == "With each day, Sales rises by about 2.00"


def test_years_are_forecast_three_ahead_and_not_added_up(open_template):
    book = open_template("forecast.xlsx")
    book.set("Data!A1", [["Year", "Sales"], *([2015 + row, 400 + 30 * row + row * row % 7] for row in range(11))])
    assert book.value("periods") == 3 and book.value("Answer!A4").startswith("Next period:")
