"""What release 0.1.0 saved must open and recalculate with today's code.

Textbook results are equal. Forecasts, `adaptive` and the checks may improve, within what a user relies on.
"""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support.formats import assert_findings, assert_ranges_still_hold, changed_cells
from tests.support.templates import Saved

FOLDER = Path(__file__).with_name("v1")
TEMPLATE_CHECKS = {"Checks": "A5:C24", "Answer": "I16:K22"}


@pytest.fixture
def folder():
    return FOLDER


@pytest.mark.parametrize("name", ["one-predictor", "several-drivers", "calibration", "worked-example"])
def test_a_regression_template_gives_its_saved_values(recalculated, name):
    book = recalculated(f"{name}.xlsx")
    assert changed_cells(Saved(FOLDER / f"{name}.xlsx"), book, leave_out=TEMPLATE_CHECKS) == []
    assert_findings(book.read("findings"))
    assert book.read("Answer!I17:K22") == book.read("findings")[:6]


def test_the_forecast_template_gives_ranges_like_its_saved_ones(recalculated):
    saved, book = Saved(FOLDER / "forecast.xlsx"), recalculated("forecast.xlsx")
    assert book.errors() == {}
    for address, old, new in changed_cells(saved, book, leave_out=TEMPLATE_CHECKS):
        assert (type(new), new == "") == (type(old), old == ""), address
    assert changed_cells(saved, book, ["Data", "Periods"], leave_out={"Periods": "C5:G64"}) == []
    for cells in ("Answer!E8:G11", "Periods!C5:E64"):
        assert_ranges_still_hold(saved.read(cells), book.read(cells))
    for fit, lower, upper, inner_lower, inner_upper in book.read("Periods!C5:G16"):
        assert lower < inner_lower < fit < inner_upper < upper
    assert 0 < book.value("Workings!C27") < 1  # the chance of reaching the target
    assert_findings(book.read("findings"))


def test_the_report_gives_its_saved_values(recalculated):
    assert changed_cells(Saved(FOLDER / "report.xlsx"), recalculated("report.xlsx")) == []


def test_the_template_that_needs_no_add_in_keeps_its_own_functions(calc, tmp_path):
    """Calc has no LAMBDA, and so cannot calculate it. Its REG_PI must not be taken for the add-in's."""
    with calc.open(shutil.copy(FOLDER / "no-install.xlsx", tmp_path)) as book:
        assert changed_cells(Saved(FOLDER / "no-install.xlsx"), book, ["Data"]) == []
        book.save_as(tmp_path / "saved.xlsx")
    call = openpyxl.load_workbook(tmp_path / "saved.xlsx")["Scenarios"]["H6"].value
    assert call.text.upper().startswith("=REG_PI(")


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_what_calc_saved_gives_its_saved_values(recalculated, suffix):
    saved, book = Saved(FOLDER / "saved-by-calc.xlsx"), recalculated(f"saved-by-calc.{suffix}")
    assert changed_cells(saved, book, ["Data", "Exact"]) == []
    assert_ranges_still_hold(saved.read("Ranges!A1:C9"), book.read("Ranges!A1:C9"))
    assert_findings(book.read("Checks!A1:C1"))
    assert book.value("Checks!A1") == "Warning"
    assert book.read("Checks!A3:B3") == [["Error", "Why #NUM!"]]
