"""A sheet for each year, and years side by side."""

import datetime as dt

import pytest
import xlsxwriter

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.files.selection import read_selection
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import read_table

MONTHS = [dt.date(2021 + at // 12, at % 12 + 1, 1) for at in range(36)]
SALES = [1000 + 12 * at + at * 37 % 101 for at in range(36)]


def year(at, months=MONTHS):
    rows = list(zip(months, SALES, strict=True))[12 * at : 12 * at + 12]
    return [("Month", "Sales"), *rows, ("Total", sum(sales for _, sales in rows))]


def workbook(tmp_path, sheets, hide=None):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if title == hide:
                sheet.set_row(2, options={"hidden": True})
    return tmp_path / "in.xlsx"


def sales(extract):
    return read_table(extract.block(["Sales"]), extract.block(["Month"]), None, Options(forecast=True)).y.tolist()


@pytest.mark.parametrize("title", ["{}", "Sales {}", "FY{}"])
@pytest.mark.parametrize("months", [MONTHS, [f"{month:%b}" for month in MONTHS]])
@pytest.mark.parametrize("wanted", [["Sales", "Month"], []])
def test_a_sheet_for_each_year_is_one_history(tmp_path, title, months, wanted):
    sheets = {title.format(2021 + at): year(at, months) for at in (2, 1, 0)}
    sheets |= {title.format(2024): year(0)[:1], "Budget 2024": year(0), "Notes": [["Made-up figures"]]}
    assert sales(load(workbook(tmp_path, sheets), wanted)) == SALES


def test_a_named_sheet_is_read_alone(tmp_path):
    path = workbook(tmp_path, {str(2021 + at): year(at) for at in range(3)})
    assert sales(load(path, ["Sales", "Month"], "2022")) == SALES[12:24]


@pytest.mark.parametrize(
    "sheets",
    [
        {"North": year(0), "South": year(1)},
        {"Actual 2021": year(0), "Budget 2022": year(1)},
        {"2021": year(0), "2022": year(0)},
    ],
)
def test_sheets_that_do_not_carry_on_stay_apart(tmp_path, sheets):
    assert sales(load(workbook(tmp_path, sheets), ["Sales", "Month"])) == SALES[:12]


def test_faults_and_hidden_rows_are_found_on_every_sheet(tmp_path):
    sheets = {str(2021 + at): year(at) for at in range(3)}
    extract = load(workbook(tmp_path, sheets, hide="2022"), ["Sales", "Month"], visible=True)
    assert sales(extract) == SALES[:13] + SALES[14:]
    sheets["2023"][3] = (MONTHS[26], "12o4")
    with pytest.raises(IntervalError, match="'2023'!B4"):
        sales(load(workbook(tmp_path, sheets), ["Sales", "Month"]))


def beside(blocks, titles, gap):
    tops = [[cell for title in titles for cell in (title, None, *gap)]] if titles else []
    return [*tops, *([cell for row in rows for cell in (*row, *gap)] for rows in zip(*blocks, strict=True))]


@pytest.mark.parametrize("gap", [(), (None,)])
@pytest.mark.parametrize("titles", [(), (2021, 2022, 2023)])
def test_years_side_by_side_are_one_history(tmp_path, titles, gap):
    rows = beside([year(0), year(1), year(2)], titles, gap)
    assert sales(load(workbook(tmp_path, {"Data": rows}), ["Sales", "Month"])) == SALES
    assert sales(read_selection(rows, "Data", [], 1, 1, every_column=True)) == SALES


@pytest.mark.parametrize(("second", "titles"), [(0, ()), (1, ("Actual", "Budget"))])
def test_other_tables_at_the_side_stay_apart(tmp_path, second, titles):
    rows = beside([year(0), year(second)], titles, (None,))
    assert sales(load(workbook(tmp_path, {"Data": rows}), ["Sales", "Month"])) == SALES[:12]
