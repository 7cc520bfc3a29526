import zipfile
from datetime import date, timedelta

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from xl_intervals.books import charts
from xl_intervals.wording.numbers import format_for


@pytest.mark.parametrize(
    ("values", "resolution", "expected"),
    [
        ([12345.678, None, float("nan")], None, "#,##0"),
        ([1.23456, 2.5], None, "#,##0.000"),
        ([3.0, 40.0], None, "#,##0"),
        ([10.3, 8.6], None, "#,##0.0"),
        ([1_000_000.12345], 0.004, "#,##0.0000"),
        ([2.5e-12], None, "0.000E+00"),
        ([], None, "General"),
    ],
)
def test_digits_suit_the_data(values, resolution, expected):
    assert format_for(values, resolution=resolution) == expected


@given(st.floats(-1e15, 1e15).map(lambda v: round(v, 6)), st.floats(1e-6, 1e15))
def test_an_axis_holds_the_data_with_few_ticks(low, span):
    axis = charts.fitted_axis("x", [low, low + span, np.nan])
    slack = 1e-12 * (abs(low) + span)
    assert axis.low <= low + slack
    assert axis.high >= low + span - slack
    assert (axis.high - axis.low) / axis.step < 10.5


@given(st.integers(20_000, 50_000), st.integers(100, 30_000))
def test_date_ticks_name_evenly_spaced_months(first, span):
    axis = charts.fitted_axis("x", [first, first + span], dates=True)
    assert axis.low <= first <= first + span <= axis.high
    ticks = [date(1899, 12, 30) + timedelta(float(t)) for t in np.arange(axis.low, axis.high + 1, axis.step)]
    assert len(set(np.diff([12 * tick.year + tick.month for tick in ticks]))) == 1


def test_a_shade_touches_both_bounds_in_turn():
    x, y = charts.zigzag([0, 10], [0, 10], [5, 25])
    assert y[::2] == pytest.approx(x[::2])
    assert y[1::2] == pytest.approx(5 + 2 * x[1::2])


def test_a_title_that_looks_like_a_reference_stays_text(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet("Secret")
        cells = charts.Cells(sheet.name, 1, 1, [1, 2])
        text = "=Secret!A1"
        series = [charts.Series(text, cells, cells)]
        chart = charts.scatter_chart(workbook, text, charts.Axis(text), charts.Axis(text), series)
        charts.place(sheet, 0, 3, chart, "A chart")
    with zipfile.ZipFile(tmp_path / "book.xlsx") as archive:
        assert "<c:strRef>" not in archive.read("xl/charts/chart1.xml").decode()
