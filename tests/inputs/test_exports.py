"""Spellings and rows that exports and statistical tables have, with made-up figures."""

import datetime as dt
import random
import statistics

import pytest

from tests.inputs.test_real_layouts import HEADER, NAMES, ROWS, SALES, SPEND, X, Y, next_period, saved, table_in
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.frames import read_python
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import read_table
from xl_intervals.inputs.timeline import timeline_of

__all__ = ["saved"]

SUNDAYS = [dt.date(2023, 11, 5) + dt.timedelta(weeks=at) for at in range(24)]


def table_of(y, *xs, **options):
    return read_table(read_python("y", y), read_python("x", list(zip(*xs, strict=True))), None, Options(**options))


@pytest.mark.parametrize(
    "spelling",
    [
        "{start:%d %b} - {end:%d %b %Y}",
        "{start:%b %d, %Y} – {end:%b %d, %Y}",
        "{start:%m/%d/%Y} to {end:%m/%d/%Y}",
        "{start:%d.%m.}-{end:%d.%m.%Y}",
        "{start}/{end}",
        "{start:%b} {start.day} - {end_month}{end.day}, {end.year}",
        "W/E {end:%d/%m/%Y}",
        "Week ending {end:%d %B %Y}",
        "So, {end:%d.%m.%Y}",
        "{end:%d/%m/%Y (%a)}",
        "{end.year}年{end.month}月{end.day}日",
        "{end:%b %d, %Y} 12:00:00 AM PST",
        "{end:%d%b%Y}:00:00:00",
        "{end}T00",
    ],
)
def test_a_week_is_read_as_its_last_day(spelling):
    starts = [end - dt.timedelta(6) for end in SUNDAYS]
    weeks = [
        spelling.format(start=start, end=end, end_month="" if start.month == end.month else f"{end:%b} ")
        for start, end in zip(starts, SUNDAYS, strict=True)
    ]
    table = table_of(Y, weeks)
    assert [table.predictors[0].write(day) for day in table.x[:, 0]] == list(map(str, SUNDAYS))
    assert ("start" in spelling) == any("is read as 2023-11-05" in remark.sentence for remark in table.remarks)


@pytest.mark.parametrize("labels", [["1-10-11-12", "2-10-11-12"], ["10-19", "20-29"], ["Lot 1 - 2024-01-05", "Lot 2"]])
def test_codes_and_bands_are_no_ranges_of_dates(labels):
    assert table_of(Y, labels * 12).predictors[0].levels == tuple(labels)


@pytest.mark.parametrize(
    "text", ["5261,-", "5261.–", "Rs. 5261", "MX$5261", "5261 PLN", "5261円", '="5261"', "5261¹", "r 5261"]
)
def test_a_dressed_number(text):
    assert table_of([text, *Y[1:]], X).y[0] == 5261


WHOLE_YEARS = {
    "1940.13": ("Period", lambda year, month: (f"{year}.{month or 13:02}",)),
    "194013": ("Period", lambda year, month: (f"{year}{month or 13:02}",)),
    "194000": ("Period", lambda year, month: (f"{year}{month:02}",)),
    "1940M13": ("Period", lambda year, month: (f"{year}M{month or 13:02}",)),
    "1940 Annual": ("Period", lambda year, month: (f"{year} {['Annual', *NAMES][month]}",)),
    "M13": ("Year,Period", lambda year, month: (year, f"M{month or 13:02}")),
    "13": ("Year,Month", lambda year, month: (year, month or 13)),
    "Year": ("Year,Month", lambda year, month: (year, ["Year", *NAMES][month])),
}


@pytest.mark.parametrize("summary", [sum, lambda year: round(statistics.mean(year), 1), lambda year: 0])
@pytest.mark.parametrize("name", WHOLE_YEARS)
def test_a_row_for_the_whole_year_is_no_month(name, summary, saved):
    header, spelt = WHOLE_YEARS[name]
    rows = []
    for at in range(3):
        year = SALES[12 * at : 12 * at + 12]
        rows += [(*spelt(1940 + at, month + 1), y) for month, y in enumerate(year)]
        rows.append((*spelt(1940 + at, 0), summary(year)))
    table = table_in(saved([(header, "Sales"), *rows]), "Sales", *header.split(","), forecast=True)
    assert table.y.tolist() == SALES[:36]
    assert next_period(table) == " ".join(map(str, spelt(1943, 1)))


def test_a_fifth_quarter_is_the_year(saved):
    rows = [(f"{2018 + at // 5}Q{at % 5 + 1}", y) for at, y in enumerate(SALES[:30])]
    table = table_in(saved([("Period", "Sales"), *rows]), "Sales", "Period", forecast=True)
    assert table.y.tolist() == [y for period, y in rows if "Q5" not in period]


@pytest.mark.parametrize(
    ("header", "periods"),
    [
        ("Period", [f"{2021 + at // 13}.{at % 13 + 1:02}" for at in range(39)]),
        ("Month", [f"M{at % 13 + 1}" for at in range(39)]),
        ("Month", [at % 13 for at in range(39)]),
        ("Quarter", [at % 5 + 1 for at in range(39)]),
    ],
)
def test_thirteen_periods_and_counts_since_a_launch_are_data(header, periods, saved):
    assert len(table_in(saved([(header, "Sales"), *zip(periods, SALES, strict=False)]), "Sales", header).y) == 39


def test_a_slip_in_the_margin_and_orders_with_no_date_stay(saved):
    slip = [HEADER, *ROWS[:-1], ("Dcember 2023", X[-1], Y[-1])]
    orders = [HEADER, *((SUNDAYS[at // 3] if at < 22 else "pending", X[at], Y[at]) for at in range(24))]
    for rows in (slip, orders, [HEADER, ("Launch", X[0], Y[0]), *ROWS[1:]]):
        assert table_in(saved(rows), "Sales", "Spend").y.tolist() == Y


def test_the_last_twelve_months_are_seen_in_bare_numbers():
    assert table_of([*Y, sum(Y[12:])], [*X, sum(X[12:])]).y.tolist() == Y


def test_a_year_a_month_and_a_day(saved):
    days = [dt.date(2024, 1, 1) + dt.timedelta(at) for at in range(60)]
    rows = [(day.year, day.month, day.day, y) for day, y in zip(days, SALES, strict=False)]
    assert next_period(table_in(saved([("YR,MO,DY,Sales",), *rows]), "Sales", "YR", "MO", "DY")) == "2024 3 1"


def test_a_total_of_means_closes_each_block():
    draw, ys, sexes = random.Random(1), [], []
    for women, men in zip(Y[:12], Y[12:], strict=True):
        share = draw.uniform(0.1, 0.9)
        ys += [women, men, round(share * women + (1 - share) * men)]
        sexes += ["Female", "Male", "Total"]
    assert table_of(ys, sexes).predictors[0].levels == ("Female", "Male")
    assert len(table_of(SALES[:36], sexes).y) == 36


def test_a_label_that_sums_the_others_in_a_long_list():
    country = [sum(SALES[at::24]) for at in range(24)]
    regions = [name for name in ("Canada", "East", "North", "West") for _ in range(24)]
    assert table_of([*country, *SALES], regions).y.tolist() == SALES
    assert len(table_of([round(share * y) for share in (0.5, 0.2, 0.2, 0.1) for y in Y], regions).y) == 96


@pytest.mark.parametrize(
    ("others", "count"),
    [
        (["Germany", "France", "Italy", "Spain"], 5),
        (["China", "India", "Japan", "Brazil"], 8),
        (["AK", "FL", "NY", "TX"], 7),
    ],
)
def test_a_bloc_is_a_total_only_beside_its_members(others, count, saved):
    names = [*others, *"ABCDE", "European Union - 27 countries", "World", "High income", "U.S."]
    rows = [("Area", "Spend", "Sales"), *zip(names, SPEND, SALES, strict=False)]
    assert len(table_in(saved(rows), "Sales", "Spend").y) == count + 5


LINED_UP = [("Month", "Ad spend", "Sales"), *ROWS]


@pytest.mark.parametrize(
    "lines",
    [
        ["Monthly report", "", *("{:<12}{:>9}{:>10}".format(*row) for row in LINED_UP), "", "Source: made up, 2024"],
        ["{:<8} {:>8} {:>5}".format(*row) for row in (LINED_UP[0], ("-" * 8, "-" * 8, "-" * 5), *ROWS)],
        ["Row Spend Sales", *(f"{at} {x} {y}" for at, (x, y) in enumerate(zip(X, Y, strict=True)))],
    ],
)
def test_text_parted_by_spaces(lines, saved):
    table = table_in(saved([(line,) for line in lines]), "Sales", "B")
    assert (table.y.tolist(), table.x[:, 0].tolist()) == (Y, X)


def test_a_gap_in_lined_up_text_shifts_nothing(saved):
    rows = [*LINED_UP[:6], (ROWS[5][0], "", Y[5]), *ROWS[6:]]
    lined_up = saved([("{:<12}{:>9}{:>10}".format(*row),) for row in rows])
    assert table_in(lined_up, "Sales", "Ad spend").y.tolist() == [*Y[:5], *Y[6:]]
    ragged = saved([("Row Spend Sales",), *((f"{at} {x} {y}",) for at, (_, x, y) in enumerate(rows[1:]))])
    with pytest.raises(IntervalError, match='no column "Sales"'):
        table_in(ragged, "Sales", "Spend")


def test_a_note_under_an_outcome_in_words():
    table = table_of([*["Yes", "No", "No"] * 8, None, "Source: finance system"], [*X, None, None])
    assert table.y.tolist() == [1, 0, 0] * 8


def test_a_rare_label_called_all_among_yes_and_no_stays():
    draw = random.Random(2)
    kinds = [draw.choice(["ALL", "AML", "AML", "CML"]) for _ in range(2000)]
    for x in (list(range(2000)), [draw.randrange(3000) for _ in kinds]):
        assert len(table_of([draw.randrange(2) for _ in kinds], kinds, x).y) == 2000


def test_codes_with_a_letter_are_no_mixed_periods():
    assert len(table_of(SALES[:60], [f"{letter}{at // 6 + 1}" for letter in "PT" for at in range(30)]).y) == 60


def test_a_label_on_a_row_of_gaps_is_no_title():
    kinds = ["Level"] * 24 + ["Growth"] * 25
    assert len(table_of([*Y, None, *(y / 1000 for y in Y)], kinds, [*X, None, *X]).y) == 48


SHOPS = [(f"Shop {at}", x, y) for at, (x, y) in enumerate(zip(X, Y, strict=True))]
TOTAL = ("Total", sum(X), sum(Y))


def over(name, start, end):
    return name, sum(X[start:end]), sum(Y[start:end])


NATIONS = [
    *(over("Union", 0, 24), over("Mainland", 0, 21), over("Nation A", 0, 18)),
    *(over("Region A", 0, 1), SHOPS[0], over("Region B", 1, 9), *SHOPS[1:9], over("Region C", 9, 18), *SHOPS[9:18]),
    *(over("Nation B", 18, 21), *SHOPS[18:21], over("Nation C", 21, 24), *SHOPS[21:]),
]
MEANS = statistics.mean(X), statistics.mean(Y)
AROUND_SHOPS = {
    "totals within totals": NATIONS,
    "tax": [*SHOPS, ("Subtotal", *TOTAL[1:]), ("VAT", sum(X) / 5, sum(Y) / 5), ("Total", sum(X) * 1.2, sum(Y) * 1.2)],
    "returns": [*SHOPS, TOTAL, ("Returns", -20, -310)],
    "a budget": [*SHOPS, TOTAL, ("Budget", 9000, 130_000), ("vs budget", "-3%", "2%")],
    "statistics with unknown names": [*SHOPS, ("n", 24, 24), ("m", *MEANS), ("s", 27.3, 288.0), ("sem", 4.1, 41.2)],
    "percentiles": [*SHOPS, ("25th percentile", 340, 5400), ("Mean", *MEANS), ("75th percentile", 390, 5800)],
    "the day it was made": [*SHOPS, ("Created:", "2024-02-15", "")],
    "a weighted average": [*SHOPS, ("Chain average", round(MEANS[0]) + 2, round(MEANS[1]) - 20)],
}


@pytest.mark.parametrize("name", AROUND_SHOPS)
def test_only_the_shops_are_read(name, saved):
    assert table_in(saved([("Shop", "Spend", "Sales"), *AROUND_SHOPS[name]]), "Sales", "Spend").y.tolist() == Y


def test_a_predictor_shows_the_totals_of_a_rate():
    _, spend, sales = zip(*NATIONS[:3], over("Region A", 0, 9), *SHOPS[:9], *NATIONS[14:], strict=True)
    rates = [y / x for x, y in zip(spend, sales, strict=True)]
    assert table_of(["Rate", *rates], ["Spend", *spend], ["Sales", *sales]).x[:, 1].tolist() == Y


def test_a_header_of_three_rows(saved):
    rows = [("", 2023, "", 2024, ""), ("", "Actual", "", "Actual", ""), ("Shop", *HEADER[1:] * 2)]
    table = table_in(saved([*rows, *((name, 1, 2, x, y) for name, x, y in SHOPS)]), "2024 Sales", "2024 Spend")
    assert table.y.tolist() == Y


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([-1, *Y[1:-1], -1], "holds -1, far from"),
        ([-9900, *Y[1:]], "holds -9900, far from"),
        ([*Y[:-1], -32768], "holds -32768, far from"),
        ([*(f"${y}" for y in Y[:-1]), "¥800000"], 'holds "¥800000", but .* one unit'),
        ([*(f"{y / 100}%" for y in Y[:-1]), 55.1], "holds 55.1, but .* one unit"),
    ],
)
def test_a_value_that_means_something_else_is_refused(cells, cause):
    with pytest.raises(IntervalError, match=cause):
        table_of(cells, X)
    assert len(table_of(cells, X, as_is=True).y) == 24


@pytest.mark.parametrize(
    "cells", [[-1, -1, *range(22)], [-1, *Y[1:]], ["$5", "USD 6", 7] * 8, ["90%", 1.05, "120%", 0.8] * 6]
)
def test_ordinary_values_are_not(cells):
    assert len(table_of(cells, X).y) == 24


def test_the_date_that_stands_for_none_is_refused():
    with pytest.raises(IntervalError, match="1970-01-01, far from the other dates"):
        table_of(Y, ["1970-01-01", *SUNDAYS[1:]])


@pytest.mark.parametrize(("first", "last"), [(1938, 2023), (1949, 1972), (1990, 2020), (2024, 2060)])
def test_two_digit_years_stay_in_one_run(first, last):
    table = table_of(list(range(first, last + 1)), [f"1/31/{year % 100:02}" for year in range(first, last + 1)])
    assert [int(table.predictors[0].write(day)[:4]) for day in table.x[:, 0]] == table.y.tolist()


@pytest.mark.parametrize(("most", "first", "count"), [(52, 40, 24), (53, 40, 24), (12, 4, 11)])
def test_periods_that_start_again_keep_their_order(most, first, count):
    table = table_of(Y[:count], [(first - 1 + at) % most + 1.0 for at in range(count)], forecast=True)
    assert table.y[timeline_of(table).order].tolist() == Y[:count]
    assert next_period(table) == str(first + count - most)


def test_an_unknown_code_for_a_date_is_no_timeline():
    with pytest.raises(IntervalError, match="far more gaps than periods"):
        timeline_of(table_of(Y, [float(f"1{day:%y%j}") for day in SUNDAYS], forecast=True))


def test_events_known_only_by_their_year_stay(saved):
    draw = random.Random(4)
    opened = [draw.choice(["2021", *(row[0] for row in ROWS[:8])]) for _ in SALES]
    assert len(table_in(saved([HEADER, *zip(opened, SPEND, SALES, strict=True)]), "Sales", "Spend").y) == len(SALES)


@pytest.mark.parametrize(("header", "are_labels"), [("Store", True), ("Week", False)])
def test_one_letter_and_a_count_need_a_header_of_time(header, are_labels):
    table = table_of(["Sales", *Y], [header, *(f"S{at + 1}" for at in range(24))])
    assert bool(table.predictors[0].levels) == are_labels


@pytest.mark.parametrize("kept", ["Total", "Canada"])
def test_totals_are_the_data_where_a_filter_leaves_nothing_else(kept):
    names = [kept, "Alberta", "Manitoba", "Ontario", "Quebec"] * 12
    ys = [y for at in range(12) for y in (sum(SALES[at:48:12]), *SALES[at:48:12])]
    xs, weights = read_python("x", {"Spend": SPEND[:60], "Area": names}), [name == kept for name in names]
    table = read_table(read_python("y", ys), xs, read_python("weights", weights), Options(drop=("Area",)))
    assert table.y.tolist() == ys[::5]


@pytest.mark.parametrize(("step", "name"), [(1, "Week {}"), (1, "Jan 202{}"), (7, "Q{} 2024")])
def test_means_of_longer_periods_among_dates(step, name, saved):
    rows = [(dt.date(2024, 1, 1) + dt.timedelta(step * at), X[at], Y[at]) for at in range(24)]
    for at in (3, 2, 1):
        rows.insert(8 * at, (name.format(at), 350 + at, 5500 + at))
    assert table_in(saved([HEADER, *rows]), "Sales", "Spend").y.tolist() == Y


def test_months_that_stayed_text_among_their_dates_are_data(saved):
    months = [name if at % 6 == 2 else dt.date(2022 + at // 12, at % 12 + 1, 1) for at, (name, _, _) in enumerate(ROWS)]
    assert table_in(saved([HEADER, *zip(months, X, Y, strict=True)]), "Sales", "Month").y.tolist() == Y


@pytest.mark.parametrize(
    "spelling", ["%d %b %y", "%d-%b-%Y", "%b %d, %Y", "%d %B %Y", "%m/%d/%y", "%d.%m.%y", "%Y/%m/%d"]
)
def test_every_day_of_a_year_is_a_day(spelling):
    days = [f"{dt.date(2023, 4, 20) + dt.timedelta(at):{spelling}}" for at in range(366)]
    assert len(table_of([SALES[at % 72] for at in range(366)], days).y) == 366


@pytest.mark.parametrize(("third", "count"), [("Persons", 48), ("Unisex", 72)])
def test_persons_are_the_total_of_the_sexes(third, count, saved):
    rows = zip([sex for sex in ("Males", "Females", third) for _ in range(24)], SPEND, SALES, strict=True)
    assert len(table_in(saved([("Sex", "Spend", "Sales"), *rows]), "Sales", "Spend").y) == count
