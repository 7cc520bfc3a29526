"""What each release from 0.2.0 on saved must open and recalculate with today's code.

Textbook results are equal. Forecasts, outcomes' ranges, the search and the checks may improve.
"""

from pathlib import Path

import pytest

import xl_intervals
from tests.support.formats import assert_findings, assert_ranges_still_hold, changed_cells
from tests.support.templates import Saved

SAMPLES = Path(__file__).parents[2] / "workbooks/samples"


@pytest.fixture(params=["v2", "v3", "v4"])
def folder(request):
    return Path(__file__).with_name(request.param)


def changed_numbers(file, book, sheets):
    changed = changed_cells(Saved(file), book, sheets)
    return [(address, old, new) for address, old, new in changed if not (type(old) is type(new) is str)]


@pytest.mark.parametrize(
    ("name", "sheets"),
    [
        ("one-predictor", ["Model"]),
        ("several-drivers", ["Scenarios", "Unusual", "Model"]),
        ("calibration", ["Unknowns", "Model"]),
        ("cost-estimate", ["Scenarios", "Model"]),
        ("worked-example", ["Steps", "Rows"]),
    ],
)
def test_a_regression_template_gives_its_saved_numbers(folder, recalculated, name, sheets):
    book = recalculated(f"{name}.xlsx")
    assert book.errors() == {}
    assert changed_numbers(folder / f"{name}.xlsx", book, ["Answer", "Data", *sheets]) == []
    assert_findings(book.read("findings"))


@pytest.mark.parametrize(
    ("name", "ranges"),
    [("forecast", "Periods!C5:E16"), ("many-series", "Series!C5:E12"), ("win-rate", "Scenarios!H6:J12")],
)
def test_the_other_templates_give_ranges_like_their_saved_ones(folder, recalculated, name, ranges):
    book = recalculated(f"{name}.xlsx")
    assert book.errors() == {}
    for address, old, new in changed_numbers(folder / f"{name}.xlsx", book, ["Answer", "Data"]):
        assert type(new) is type(old), address
    assert_ranges_still_hold(Saved(folder / f"{name}.xlsx").read(ranges), book.read(ranges))
    assert_findings(book.read("findings"))


@pytest.mark.parametrize("name", ["report.xlsx", "forecast-report.xlsx"])
def test_a_report_gives_its_saved_values(folder, recalculated, name):
    assert changed_cells(Saved(folder / name), recalculated(name)) == []


def test_a_saved_report_can_be_repeated(folder, tmp_path):
    again = xl_intervals.report(
        SAMPLES / "regional-sales.csv", like=folder / "forecast-report.xlsx", out=tmp_path / "again.xlsx"
    )
    assert {"Summary", "Central"} <= set(Saved(again).workbook.sheetnames)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_what_calc_saved_gives_its_saved_values(folder, recalculated, suffix):
    saved, book = Saved(folder / "saved-by-calc.xlsx"), recalculated(f"saved-by-calc.{suffix}")
    assert changed_cells(saved, book, ["Data", "Exact"]) == []
    assert_ranges_still_hold(saved.read("Ranges!A1:C15"), book.read("Ranges!A1:C15"))
    assert book.read("Models!A1:F1") == saved.read("Models!A1:F1")
    assert "log y" in book.value("Models!A2")
    assert book.read("Checks!A3:B3") == [["Error", "Why #NUM!"]]
