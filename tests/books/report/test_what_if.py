"""The native formulas, recalculated by two spreadsheet programs."""

import re
import zipfile

import ironcalc
import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import xl_intervals as xi
from tests.support.calc import Calc
from tests.support.reports import (
    ANSWERS,
    CASES,
    SAMPLE,
    funnel,
    question,
    report_as_given,
    saved_values,
    wandering_months,
    wedge,
)

OTHERS = {
    "groups": (SAMPLE, "Sales", {"x": ["Spend", "Weight"], "by": "Region", "options": "category=Weight"}),
    "means": (funnel(), "Cost", {"x": "Size", "at": [10, 25], "options": "total"}),
    "wins": (funnel().assign(Won=lambda data: 1 * (data.Cost > 250)), "Won", {"x": "Size", "at": [20, 30]}),
    "forecast": (wandering_months(), "Sales", {"x": "Month", "forecast": 6, "target": 4000}),
    "adaptive": (wedge(), "Margin", {"x": "Size", "at": [10, 45], "target": 20, "level": 0.8, "options": "one-sided"}),
}
SERIALS = {"2023-06-01": 45078, "2025-03-15": 45731}


@pytest.fixture(scope="module")
def calc():
    with Calc() as calc:
        yield calc


def type_in(book, scenarios):
    """Each scenario's fit, PI, CI and note."""
    titles = [row[0] for row in book.read("What if!A1:A40")]
    book.set(f"What if!B{titles.index('Inputs') + 2}", [list(row) for row in zip(*scenarios, strict=True)])
    book.recalculate()
    fit, low, high, _, *others = book.read(f"What if!B{titles.index('Answers') + 2}:I{titles.index('Note') + 1}")
    return [list(column) for column in zip(fit, low, high, *others, strict=True)][: len(scenarios)]


def formula_cells(path):
    formulas, saved = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
    return [
        (index, sheet.title, cell.row, cell.column, saved[sheet.title][cell.coordinate].value)
        for index, sheet in enumerate(formulas)
        for row in sheet.iter_rows()
        for cell in row
        if cell.data_type == "f"
    ]


@pytest.mark.parametrize("name", [*CASES, *OTHERS])
def test_both_programs_recalculate_to_the_saved_values(name, calc, tmp_path):
    out = tmp_path / "out.xlsx"
    if name in OTHERS:
        path = xi.report(*OTHERS[name][:2], out=out, **OTHERS[name][2])
    else:
        path = report_as_given(out, SAMPLE, "Sales", **question(name), target=9000)
    iron = ironcalc.load_from_xlsx(str(path), "en", "UTC", "en")
    iron.evaluate()
    with calc.open(path) as book:
        book.recalculate()
        assert book.errors() == {}
        grids = {title: book.read_sheet(title) for title in ("What if", "Workings")}
    cells = formula_cells(path)
    assert len(cells) > 6
    with zipfile.ZipFile(path) as package:  # an empty result must be typed as text
        assert not any(re.search(rb'\d"><f>[^<]*</f><v></v>', package.read(part)) for part in package.namelist())
    for index, title, row, column, saved in cells:
        expected = (
            "" if saved is None else saved if isinstance(saved, str) else pytest.approx(saved, rel=1e-9, abs=1e-12)
        )
        assert grids[title][row - 1][column - 1] == expected, (title, row, column)
        assert iron.get_cell_value(index, row, column) == expected, (title, row, column)


@pytest.mark.parametrize("name", CASES)
def test_typed_scenarios_and_another_level_give_rs_intervals(name, calc, tmp_path):
    asked = question(name)
    typed = [[SERIALS.get(value, value) for value in scenario.values()] for scenario in asked.pop("at")]
    with calc.open(report_as_given(tmp_path / "out.xlsx", SAMPLE, "Sales", **asked)) as book:
        book.set("Level", 0.8)
        rows = type_in(book, typed)
    assert_allclose([row[:5] for row in rows], ANSWERS[name]["new_80"], rtol=1e-9)
    assert [row[5] for row in rows] == ["", "Outside the data"]


def test_a_typed_target_gets_its_chance(calc, tmp_path):
    _, low, high, *_ = ANSWERS["logs"]["new"][0]
    asked = question("logs") | {"at": None}
    with calc.open(report_as_given(tmp_path / "out.xlsx", SAMPLE, "Sales", **asked)) as book:
        type_in(book, [[1234.5, "South", low], [1234.5, "South", high]])
        chances = next(row[1:3] for row in book.read_sheet("What if") if row[0] == "Chance to reach the target")
    assert_allclose(chances, [0.975, 0.025], rtol=1e-7)


def test_a_forecast_offers_another_level_and_a_target_from_its_own_quantiles(calc, tmp_path):
    data = wandering_months()
    model = xi.fit(data.Sales, data.Month)
    total, months = model.forecast(periods=6, level=0.8, total=True), model.forecast(periods=6, level=0.8)
    with calc.open(xi.report(data, "Sales", "Month", tmp_path / "out.xlsx", forecast=6)) as book:
        book.set("Level", 0.8)
        book.set("What if!E7", [[total.upper[0] + 1e-6]])
        book.recalculate()
        rows = book.read("What if!C7:F13")
    assert_allclose([row[0] for row in rows], [*total.lower, *months.lower], rtol=1e-9)
    assert_allclose([row[1] for row in rows], [*total.upper, *months.upper], rtol=1e-9)
    assert rows[0][3] == pytest.approx(0.1, abs=0.005)


def test_the_reader_picks_a_group(calc, tmp_path):
    with calc.open(xi.report(SAMPLE, "Sales", "Spend", tmp_path / "out.xlsx", by="Region")) as book:
        for group, expected in ANSWERS["groups"].items():
            book.set("Group", group.upper())
            assert_allclose([row[:5] for row in type_in(book, [[1234.5], [4500]])], expected["new"], rtol=1e-9)
        book.set("Group", "Nowhere")
        assert type_in(book, [[1234.5]]) == [[""] * 5 + ["An input is missing or not valid"]]


@pytest.mark.parametrize("rare", [1, 0])
def test_a_rare_outcome_has_the_models_own_bounds(calc, tmp_path, rare):
    data = pd.DataFrame({"x": np.arange(80.0), "Won": np.where(np.isin(np.arange(80), [20, 45, 70]), rare, 1 - rare)})
    ci = xi.fit(data.Won, data.x, yes_no=True).ci([10])
    path = xi.report(data, "Won", "x", tmp_path / "out.xlsx", at=10)
    with calc.open(path) as book:
        book.recalculate()
        for rows in (book.read("What if!A1:B20"), saved_values(path)["What if"]):
            cells = {row[0]: row[1] for row in rows}
            assert_allclose([cells["Low"], cells["High"]], [ci.lower[0], ci.upper[0]], rtol=1e-7)


def test_a_tenth_degree_on_skewed_timestamps_keeps_nine_digits(calc, tmp_path):
    rng = np.random.default_rng(1)
    x = 1.7e9 + np.exp(rng.normal(8, 1, 300))
    data, at = (
        pd.DataFrame({"x": x, "y": 50 + np.log(x - 1.7e9) + rng.normal(size=300)}),
        np.quantile(x, [0, 0.3, 0.9, 1]),
    )
    with calc.open(xi.report(data, "y", "x", tmp_path / "out.xlsx", options="degree=10; one-sided")) as book:
        rows = type_in(book, at[:, None].tolist())
    model = xi.fit(data.y, data.x, degree=10)
    pi, ci = model.pi(at, one_sided=True), model.ci(at, one_sided=True)
    assert_allclose(
        [row[:5] for row in rows], np.column_stack([pi.fit, pi.lower, pi.upper, ci.lower, ci.upper]), rtol=1e-9
    )


def test_a_scenario_without_an_answer_never_shows_a_number(calc, tmp_path):
    data = pd.read_csv(SAMPLE).assign(Twice=lambda d: 2 * d.Spend)
    with calc.open(xi.report(data, "Sales", ["Spend", "Twice", "Region"], tmp_path / "out.xlsx")) as book:
        typed = [[1234.5, 2469, "south"], [1234.5, 2470, "South"], [None, 0, "South"], [1, 2, "S*"], ["1o", 2, "East"]]
        sound, *others = type_in(book, typed)
        assert book.errors() == {}
    assert_allclose(sound[:5], ANSWERS["category"]["new"][0], rtol=1e-9)
    assert all(row[:5] == [""] * 5 for row in others)
    assert [row[5] for row in others] == ["The data cannot tell", *["An input is missing or not valid"] * 3]
