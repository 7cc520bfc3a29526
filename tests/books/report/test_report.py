import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import xl_intervals as xi
from tests.support.reports import (
    ANSWERS,
    CASES,
    SAMPLE,
    bands,
    funnel,
    prose,
    question,
    report_as_given,
    saved_values,
    table,
    wandering_months,
)
from tests.support.workbooks import render, validation_errors
from xl_intervals.books.report import column_names, report_from_cells


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.xlsx"


def charts_in(path):
    with zipfile.ZipFile(path) as package:
        return [package.read(name).decode() for name in package.namelist() if name.startswith("xl/charts/chart")]


@pytest.mark.parametrize("name", CASES)
def test_the_numbers_are_rs(name, out):
    sheets, expected = saved_values(report_as_given(out, SAMPLE, "Sales", **question(name))), ANSWERS[name]
    assert_allclose(bands(table(sheets["Scenarios"], expected["x"][0])), expected["new"], rtol=1e-9)
    rows = table(sheets["Data"], "Source row")
    assert_allclose(bands(rows), expected["rows"], rtol=1e-9)
    assert [row["Source row"] - 1 for row in rows if row["Unusual"]] == expected["unusual"]
    statistics = {row["Statistic"]: row["Value"] for row in table(sheets["Model"], "Statistic")}
    assert statistics["R²"] == pytest.approx(expected["r_squared"], rel=1e-9)
    if name != "dates":  # R's are those of orthogonal polynomials
        terms = [row for row in table(sheets["Model"], "Term") if row["t"] is not None]
        found = [[row[title] for title in ("Estimate", "Std error", "t", "p")] for row in terms]
        assert_allclose(found, expected["coefficients"], rtol=1e-8)


def test_the_summary_says_rs_answer_on_one_page(out, tmp_path):
    sheets = saved_values(xi.report(SAMPLE, "sales", "SPEND", out, at=1234.5))
    fit, low, high, ci_low, ci_high = ANSWERS["line"]["new"][0]
    fit, low, high = (f"{round(value, -2):,.0f}" for value in (fit, low, high))
    text = prose(sheets["Summary"])
    assert (
        f"For Spend = 1,234.5, expect Sales of about {fit}. "
        f"About 19 in 20 such cases should fall between {low} and {high}" in text
    )
    assert f"{round(ci_low, -1):,.0f} to {round(ci_high, -1):,.0f}" in text
    assert table(sheets["Model"], "Correlation")[0]["Spend"] == pytest.approx(ANSWERS["correlation"])
    assert re.search(r"Source Rows .* Made by", prose(sheets["About"]))
    book = openpyxl.load_workbook(out)
    assert book.sheetnames[0] == "Summary" and book["Summary"].sheet_properties.pageSetUpPr.fitToPage
    assert not any(sheet.merged_cells.ranges for sheet in book)
    assert len(charts_in(out)) == 2
    assert not [name for name in zipfile.ZipFile(out).namelist() if re.search("vba|external", name, re.IGNORECASE)]
    assert validation_errors(out) == []
    assert len(render(out, tmp_path, dpi=20)) >= 7


def test_rows_left_out_are_listed_with_their_reasons(tmp_path, out):
    header, *rows = SAMPLE.read_text().splitlines()
    total = pd.read_csv(SAMPLE).Sales.sum() + 7000
    untidy = ["Sales export", "", header, "(date),,(EUR),,(EUR)", *rows, ",East,,1,7000", "", f"Total,,,,{total:.2f}"]
    (tmp_path / "untidy.csv").write_text("\n".join([*untidy, ",,1234.5,,"]))
    sheets = saved_values(xi.report(tmp_path / "untidy.csv", "Sales", "Spend", out))
    data = table(sheets["Data"], "Source row")
    assert_allclose(bands(data[:48]), ANSWERS["line"]["rows"], rtol=1e-9)
    assert [(row["Source row"], row["Note"]) for row in data[48:]] == [
        (53, "Left out, as a driver is missing"),
        (55, "Left out, as it is a total or an average of other rows"),
        (56, "A scenario"),
    ]
    scenarios = table(sheets["Scenarios"], "Source row")
    assert [row["Source row"] for row in scenarios] == ["56"]
    assert_allclose(bands(scenarios), ANSWERS["line"]["new"][:1], rtol=1e-9)


def test_a_forecast_with_drivers_takes_them_from_the_rows_with_no_y(out):
    data = wandering_months().assign(Price=np.tile([5.0, 6, 8, 7, 9, 5.5], 12))
    data.loc[69:, "Sales"] = np.nan
    assert (
        len(table(saved_values(xi.report(data, "Sales", ["Month", "Price"], out, forecast=2))["Scenarios"], "Month"))
        == 3
    )
    with pytest.raises(xi.IntervalError, match="future values of Price, and has them for 3 of the next 4"):
        xi.report(data, "Sales", ["Month", "Price"], out, forecast=4)


def test_groups_are_compared_and_one_that_fails_gets_its_reason(tmp_path, out):
    (tmp_path / "in.csv").write_text(SAMPLE.read_text() + "2023-01-01,West,100,1,5000\n")
    sheets = saved_values(xi.report(tmp_path / "in.csv", "Sales", "Spend", out, by="region", at=[1234.5, 4500]))
    largest_first = sorted(ANSWERS["groups"], key=lambda name: -ANSWERS["groups"][name]["new"][0][0])
    assert list(sheets)[:5] == ["Summary", "Groups", *largest_first]
    assert "There is no figure for West" in prose(sheets["Summary"])
    assert "Too few rows" in table(sheets["Groups"], "Region")[-1]["Remark"]
    expected = [row for answers in ANSWERS["groups"].values() for row in answers["new"]]
    assert_allclose(bands(table(sheets["Scenarios"], "Region")), expected, rtol=1e-9)
    assert table(sheets["Data"], "Source row")[-1]["Note"] == "Its group could not be fitted"
    assert validation_errors(out) == []


def test_hundreds_of_groups_share_one_table_and_print_on_few_pages(out, tmp_path):
    data = funnel(1800).assign(Store=np.arange(1800) % 120)
    groups = table(saved_values(xi.report(data, "Cost", "Size", out, by="Store"))["Groups"], "Store")
    assert sorted(int(row["Store"]) for row in groups) == list(range(120))
    assert [row["Expected"] for row in groups] == sorted((row["Expected"] for row in groups), reverse=True)
    assert validation_errors(out) == [] and len(render(out, tmp_path, dpi=10, last_page=99)) <= 20


def test_charts_of_many_rows_keep_the_extremes_and_say_so(out):
    rng = np.random.default_rng(5)
    data = pd.DataFrame({"x": rng.normal(size=12_000), "y": rng.normal(size=12_000)})
    sheets = saved_values(xi.report(data, "y", "x", out))
    assert "of the 12,000 rows, the extremes among them" in prose(sheets["Summary"])
    drawn = pd.DataFrame(sheets["Chart data"][1:], columns=sheets["Chart data"][0])[["Data: x", "Data: y"]].dropna()
    assert len(drawn) < 2200 and len(sheets["Data"]) == 12_001
    assert drawn.agg(["min", "max"]).to_numpy().tolist() == data.agg(["min", "max"]).to_numpy().tolist()


@pytest.mark.parametrize("by", [None, "{=1}"])
def test_users_text_stays_text(by, out):
    labels = ["=1+1", "<r><t>x</t></r>", "a/b:[c]*?", "Data", "_x0041_ & \x01", "😀" * 20_000, "'q'", "http://a.b"]
    data = funnel(160).set_axis(["=Data!A1", '"&NOW()&"'], axis=1)
    data["@kind"], data["{=1}"] = np.repeat(np.array(labels, dtype=object), 20), labels * 20
    xi.report(data, '"&NOW()&"', ["=Data!A1", "@kind"], out, by=by)
    book = openpyxl.load_workbook(out)
    cells = [(sheet.title, cell) for sheet in book for row in sheet.iter_rows() for cell in row if cell.value]
    formulas = [(title, cell.value) for title, cell in cells if cell.data_type == "f"]
    assert {title for title, _ in formulas} == {"What if", "Workings"}
    assert not any(re.search(r"NOW|Data!|1\+1", formula) or len(formula) > 300 for _, formula in formulas)
    assert max(len(cell.value.encode("utf-16-le")) for _, cell in cells if cell.data_type == "s") <= 2 * 32_767
    assert {"=1+1", "a/b:[c]*?"} <= {cell.value for title, cell in cells if title == "Data"}
    assert not any(cell.hyperlink for _, cell in cells)
    assert not any("<c:f>Data!" in chart for chart in charts_in(out))
    assert validation_errors(out) == []


@pytest.mark.parametrize(
    ("y", "x"),
    [
        ([2, 4, 6, 8], [1, 2, 3, 4]),
        ([5, 5, 5, 5], [1, 2, 3, 4]),
        ([1, 3, 2], [1, 2, 3]),
        ([1e-300, 3e-300, 2e-300, 5e-300], [1e-150, 2e-150, 3e-150, 4e-150]),
        ([1e300, 3e300, 2e300, 5e300], [1e150, 2e150, 3e150, 4e150]),
        ([1, 3, 2, 5, 4], ["a", "a", "b", "b", "c"]),
        ([1, 3, 2, 5, 4], [True, True, False, False, True]),
        ([1, 3, 2, 5, 4], pd.date_range("1850-01-01", periods=5, freq="YS")),
        ([1, 3, 2, 5, 4], pd.date_range("2024-01-01", periods=5, freq="h")),
    ],
)
def test_odd_data_give_a_sound_workbook(y, x, out):
    sheets = saved_values(xi.report({"y": y, "x": x}, "y", "x", out))
    assert [row["y"] for row in table(sheets["Data"], "Source row")] == y
    assert not re.search(r"\b(nan|inf|n/a)\b", prose(sheets["Summary"]), re.IGNORECASE)
    with zipfile.ZipFile(out) as package:
        assert not any(re.search(rb'[>"]-?(nan|inf)[<"]', package.read(name), re.I) for name in package.namelist())


def test_a_selected_range_gives_the_same_report(tmp_path):
    records = [(spend, None, sales) for spend, sales in pd.read_csv(SAMPLE)[["Spend", "Sales"]].to_numpy().tolist()]
    rows = [("Our year", None, None), ("Amount", None, "amount"), *records]
    names = column_names(rows)
    assert names == ["Amount", "Column 2", "amount (3)"]
    (tmp_path / "open.xlsx").write_bytes(b"")
    path = report_from_cells(rows, names[2], names[0], protect=tmp_path / "open.xlsx", first_row=5)
    data = table(saved_values(path)["Data"], "Source row")
    assert path.parent == tmp_path and data[0]["Source row"] == 7
    assert_allclose(bands(data), ANSWERS["line"]["rows"], rtol=1e-9)
    assert column_names(records) == ["Column 1", "Column 2", "Column 3"]
