"""Numbers and dates kept as text."""

import datetime as dt

import numpy as np
import pytest

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import block_of_columns
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.faults import refuse_faults
from xl_intervals.inputs.text.dates import DAY_ZERO, write_date


def read(*cells):
    return read_column(block_of_columns("xs", [list(cells)]), 0)


def serial(year, month, day=1):
    return (dt.date(year, month, day) - dt.date(1899, 12, 30)).days


@pytest.mark.parametrize(
    ("text", "value"),
    {
        " 12.5": 12.5, "$1,234.50": 1234.5, "12%": 0.12, "12.3 %": 0.123, "(500)": -500, "($1,200.00)": -1200,
        "$(75.10)": -75.1, "1.234,5": 1234.5, "1 234,5 €": 1234.5, "1\xa0234": 1234, "1'234.50": 1234.5,
        "CHF 20": 20, "12,34,567": 1234567, "1,234,567": 1234567, "−3": -3, "500-": -500, "-$5": -5, "+7": 7,
        "1.5E+3": 1500, "1,5e-3": 0.0015, ".5": 0.5, "5.": 5, "0,123": 0.123, "£1,234": 1234, "'42": 42,
        "12\xa0": 12, "7\n": 7, "\u200b8": 8, "0.30000000000000004": 0.1 + 0.2, "1e-300": 1e-300, "TRUE": 1,
        "１２００．５": 1200.5, "480 p": 480, "480 (e)": 480, "480*": 480, "480 [r]": 480, "4.5%†": 0.045, "45k": 45e3,
        "1.2M": 1.2e6, "$1.1m": 1.1e6, "(2.3bn)": -2.3e9, "1,5 Mio. €": 1.5e6, "20 kr": 20, "‐3": -3,
        "4.5 lakh": 450_000, "₹2 Crores": 2e7, "$3 Million": 3e6,
    }.items(),
)  # fmt: skip
def test_number(text, value):
    assert read(text).values.tolist() == [value]


@pytest.mark.parametrize(
    "text",
    [
        "12o",
        "1_000",
        "inf",
        "1,23,4",
        "1.2.3",
        "--5",
        "(5",
        "12 34",
        "5%%",
        "1e",
        "2024-13-01",
        "31/02/2024",
        "3 kg",
        "<0.05",
        "5m",
        "480p",
        "5k%",
    ],
)
def test_neither_number_nor_date(text):
    assert read(text).kinds.tolist() == [Kind.WORD]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "5,678.9"], [1234, 5678.9]),
        (["1,234", "5,6"], [1.234, 5.6]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "0.567"], [1.234, 0.567]),
        (["950", "1,020"], [950, 1020]),
        ([2.5, "2.125"], [2.5, 2.125]),
        (["03/04/2024", "13/04/2024"], [serial(2024, 4, 3), serial(2024, 4, 13)]),
        (["03/04/2024", "03/14/2024"], [serial(2024, 3, 4), serial(2024, 3, 14)]),
        (
            ["01/11/2023", "01/12/2023", "01/01/2024", "01/02/2024"],
            [serial(2023, 11), serial(2023, 12), serial(2024, 1), serial(2024, 2)],
        ),
    ],
)
def test_the_column_settles_the_meaning(cells, values):
    assert read(*cells).values.tolist() == values


@pytest.mark.parametrize(
    "cells",
    [
        ["1,234", "2,345"],
        ["1.234", "2.345"],
        ["1,234", 1200.0],
        ["1.020", 950.0],
        ["1,234", "1.5", "2,5"],
        ["03/04/2024", "05/06/2024"],
        ["03/04/2024", "13/04/2024", "04/13/2024"],
        ["Jan-01", "Jan-02", "Jan-03"],
    ],
)
def test_ambiguous(cells):
    assert read(*cells).kinds[0] == Kind.AMBIGUOUS


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-01", "2024/3/1", "2024-03", "2024M03", "03/2024", "Mar 2024", "MARCH 2024", "Mar-24", "1 Mar 2024",
        "01-Mar-24", "1st March 2024", "March 1, 2024", "Friday, March 1, 2024", "01.03.2024", "1. März 2024",
        "2024-03-01T00:00:00Z", "2024-03-01 12:00 AM", "2024 Mar", "mars 2024",
    ],
)  # fmt: skip
def test_date(text):
    column = read(text)
    assert (column.values.tolist(), column.is_date) == ([serial(2024, 3)], True)


def test_quarters_and_times():
    found = read("Q2 2024", "2024-Q2", "2024-04-01 18:00", "6:00 pm").values.tolist()
    assert found == [serial(2024, 4), serial(2024, 4), serial(2024, 4) + 0.75, 0.75]


def test_the_1904_date_system():
    token = DAY_ZERO.set(dt.date(1904, 1, 1))
    try:
        assert read("2024-03-01", dt.date(2024, 3, 1)).values.tolist() == [serial(2024, 3) - 1462] * 2
    finally:
        DAY_ZERO.reset(token)


@pytest.mark.parametrize("mark", ["..", "…", ":", ".", "***", "[x]", "[c]", "(NA)", "(blank)"])
def test_marks_for_no_value(mark):
    assert read(1.0, mark).kinds[1] == Kind.NOT_AVAILABLE


@pytest.mark.parametrize("date", ["2024-03-04", "Mar-24", dt.datetime(2024, 3, 4)])
def test_one_date_among_amounts(date):
    every = np.ones(4, bool)
    with pytest.raises(IntervalError, match=r"xs row 3 holds the date 2024-03-0. among amounts"):
        refuse_faults(read(3.1, 2.5, date, 4.0), every)
    refuse_faults(read(45350.0, 45351.0, date, 45360.0), every)


def test_one_amount_among_dates():
    with pytest.raises(IntervalError, match="xs row 2 holds 12 among dates"):
        refuse_faults(read("2024-03-01", 12.0, "2024-03-03"), np.ones(3, bool))


@pytest.mark.parametrize("step", [1, 7, 31])
@pytest.mark.parametrize("spelling", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y", "%m/%d/%y"])
def test_the_order_shows_where_a_two_digit_year_stands(spelling, step):
    days = [dt.date(2024, 1, 9) + dt.timedelta(step * n) for n in range(40)]
    assert read(*(day.strftime(spelling) for day in days)).values.tolist() == [serial(*d.timetuple()[:3]) for d in days]


def test_dates_sorted_as_text_keep_their_year_last():
    days = {f"{day:%d/%m/%y}": day for day in (dt.date(2019, 1, 1) + dt.timedelta(11 * n) for n in range(99))}
    assert read(*sorted(days)).values.tolist() == [serial(*days[text].timetuple()[:3]) for text in sorted(days)]


def test_dates_in_order_both_ways_are_ambiguous():
    assert read(*(f"24-01-{day:02}" for day in range(9, 20))).kinds[0] == Kind.AMBIGUOUS


def test_midnights_keep_their_day_across_a_clock_change():
    column = read("2023-10-28T00:00+02:00", "2023-10-29T00:00+02:00", "2023-10-30T00:00+01:00")
    assert column.values.tolist() == [serial(2023, 10, day) for day in (28, 29, 30)]


def test_hours_run_on_through_a_clock_change():
    column = read("2023-10-29T00:00+01:00", "2023-10-29T01:00+01:00", "2023-10-29T01:00Z", "2023-10-29T02:00Z")
    assert (column.values - serial(2023, 10, 29)) * 24 == pytest.approx([-1, 0, 1, 2], abs=1e-6)
    assert write_date(column.values[0], column.spelling.dates.utc_offset) == "2023-10-28T23:00:00+00:00"
