"""Periods that run across or have no header, and separators that the names do not show. All figures are made up."""

import pytest
import xlsxwriter

from tests.inputs.test_real_layouts import MONTHS, NAMES, X, Y, next_period, saved, table_in
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.timeline import timeline_of

__all__ = ["saved"]

FISCAL = NAMES[3:] + NAMES[:3]
GRIDS = {
    "2024 Jan": [("Sales",), ("Year", *NAMES, "Total"), (2022, *Y[:12], 1), (2023, *Y[12:], 2), ("Mean", *X[:13])],
    "FY24 Apr": [("Month", "FY22", "FY23"), *zip(FISCAL, Y[:12], Y[12:], strict=True), ("Total", 1, 2)],
}


@pytest.mark.parametrize("following", GRIDS)
def test_years_by_months_are_one_series(following, saved):
    path = saved(GRIDS[following])
    assert list(load(path, ["Sales"], every_column=True).columns) == ["Sales", "Period"]
    table = table_in(path, "Sales", "Month", forecast=True)
    assert (table.y[timeline_of(table).order].tolist(), next_period(table)) == (Y, following)


def test_a_grid_of_two_measures_is_not_pooled(saved):
    rows = [(2022 + at, name, *values[12 * at :][:12]) for at in (0, 1) for name, values in (("A1", Y), ("B1", X))]
    with pytest.raises(IntervalError, match="no row or column"):
        load(saved([("Year", "Line", *NAMES), *rows]), ["Sales", "Period"])


def test_years_and_months_with_no_header(saved):
    path = saved([("", "", "Sales"), *((*month, y) for month, y in zip(MONTHS, Y, strict=True))])
    assert next_period(table_in(path, "Sales", "Year", "Month", forecast=True)) == "2024 Jan"


@pytest.mark.parametrize("wanted", [["Norte"], ["Norte", "Mês"]])
def test_commas_in_a_title_and_in_numbers_are_no_separators(wanted, tmp_path):
    periods, values = ";".join(f"{name} 2023" for name in NAMES), [f"{y},5" for y in Y[:12]]
    (tmp_path / "a.csv").write_text(f"Vendas, por mês, em reais\n;Mês\n;{periods}\nNorte;{';'.join(values)}", "utf-8")
    assert load(tmp_path / "a.csv", wanted).columns["Norte"].cells == values


def test_stacked_values_keep_their_number_format(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Shop", *NAMES])
        sheet.write("A2", "North")
        sheet.write_row("B2", Y[:12], book.add_format({"num_format": "£#,##0"}))
    columns = load(tmp_path / "a.xlsx", ["Sales", "Month", "Shop"]).columns
    assert [column.number_format for column in columns.values()] == ["£#,##0", "", ""]


def test_years_across_with_the_same_words_around_each(saved):
    path = saved([("Shop", *(f"Sales_{year}" for year in range(2012, 2024))), ("North", *Y[:12]), ("South", *X[:12])])
    table = table_in(path, "North", "Year", forecast=True)
    assert (table.y.tolist(), next_period(table)) == (Y[:12], "2024")


def test_one_month_of_each_year_needs_the_header_year(saved):
    path = saved([("", *(f"Mar-{year}" for year in range(12, 24))), ("Sales", *Y[:12])])
    assert next_period(table_in(path, "Sales", "Year", forecast=True)) == "Mar-24"
    with pytest.raises(IntervalError, match="which part is the day"):
        table_in(path, "Sales", "Period")


@pytest.mark.parametrize("month", ["Miesiąc", "Månad", "Mês", "Месяц"])
def test_a_year_and_a_month_in_other_languages(month, saved):
    path = saved([("Y", month, "Sales"), *((2022 + at // 12, at % 12 + 1, y) for at, y in enumerate(Y))])
    assert next_period(table_in(path, "Sales", "Y", month, forecast=True)) == "2024 1"


def test_a_series_is_no_second_row_of_the_header(saved):
    path = saved([("Name", "Period", *range(2012, 2024)), ("North", "", *X[:12]), ("South", "", *Y[:12])])
    assert table_in(path, "South", "Period").y.tolist() == Y[:12]
