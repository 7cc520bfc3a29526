import numpy as np
import pandas as pd
import pytest

from tests.support.reports import wandering_months
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.files.extract import FileColumn
from xl_intervals.study.analysis import analyse
from xl_intervals.study.meaning import symbol_of
from xl_intervals.study.request import make_request
from xl_intervals.study.roles import propose


def houses(count=120):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"Area": rng.uniform(40, 200, count), "Town": rng.choice(["Ayr", "Ely", "Rye"], count)})
    return data.assign(Price=2 * data.Area + rng.normal(100, 20, count))


def test_columns_that_cannot_serve_are_passed_over_with_the_reason():
    data, rng = houses(), np.random.default_rng(1)
    others = {
        "HouseID": (rng.permutation(120) * 7, "id"),
        "n": (range(120), "id"),
        "Remark": ([f"seen on visit {n * n}" for n in range(120)], "text"),
        "Thousands": ((data.Price / 1000).round(3), "copy"),
        "Band": (pd.qcut(data.Price, 3, labels=["low", "mid", "high"]).astype(str), "copy"),
        "Price per m2": (data.Price / data.Area, "copy"),
        "Garden": (np.where(np.arange(120) % 2, rng.uniform(1, 9, 120), np.nan), "sparse"),
        "Country": ("UK", "constant"),
    }
    found = propose(load(data.assign(**{name: cells for name, (cells, _) in others.items()})), "Price")
    assert (found.x, found.label) == (["Area", "Town"], "HouseID")
    assert found.passed_over == {name: reason for name, (_, reason) in others.items()}


def test_an_export_gets_its_outcome_timeline_and_groups():
    parts = [
        wandering_months(24, seed).assign(Shop=shop, Rain=seed + np.arange(24) % 5) for seed, shop in enumerate("AB")
    ]
    found = propose(load(pd.concat(parts, ignore_index=True)))
    assert (found.y, found.timeline, found.by) == ("Sales", ["Month"], ["Shop"])


def test_a_model_that_passes_its_checks_only_by_being_wide_does_not_lead():
    data = {"Spend": range(1, 11), "Sales": [0, 12, 22, 34, 44, 56, 66, 78, 88, 100]}
    band = analyse(make_request("Sales", "Spend", at=5), load({name: list(cells) for name, cells in data.items()})).pi
    assert 40 < band.lower[0] < 44 < band.upper[0] < 48


def test_a_fault_in_y_is_not_put_down_to_the_other_columns():
    data = houses().astype({"Price": object})
    data.loc[5, "Price"] = "tbc soon"
    with pytest.raises(IntervalError, match="Price in row 6"):
        propose(load(data), "Price")


def test_scenarios_pick_the_candidates_and_no_chosen_model_refuses_them():
    rng = np.random.default_rng(2)
    data = houses().assign(Spend=rng.lognormal(3, 1, 120))
    data["Price"] = 50 * np.log(data.Spend) + rng.normal(0, 5, 120)
    for spend in (20, 0):
        answers = analyse(make_request("Price", at={"Spend": spend}), load(data))
        assert list(answers.study.source.x) == ["Spend"] and np.isfinite(answers.pi.fit).all()
        assert (answers.options_text == "log=Spend") == (spend > 0)


@pytest.mark.parametrize(
    ("name", "cell", "number_format", "symbol"),
    [
        ("Sales", 1.0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$"),
        ("Sales", 1.0, "[$£-809]#,##0;[Red]-[$£-809]#,##0", "£"),
        ("Sales", 1.0, "[$-409]#,##0", ""),
        ("Sales", "1.234,50 €", "", "€"),
        ("Sales", "CHF 1'200", "", "CHF"),
        ("Sales", "45k", "General", ""),
        ("Sales (USD)", 1.0, "", "USD"),
        ("Sales ($m)", 1.0, "", "$#M"),
        ("Margin", "12.5%", "", "%"),
        ("Margin (%)", 12.5, "", "#%"),
        ("Margin %", 0.125, "", ""),
    ],
)
def test_a_columns_sign_comes_from_its_format_text_or_header(name, cell, number_format, symbol):
    assert (
        symbol_of(FileColumn(name, 0, [cell], number_format), np.array([cell if isinstance(cell, float) else 1]))
        == symbol
    )


def test_years_and_months_are_a_timeline_under_any_headers():
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    data = pd.DataFrame({"Año": months.year, "Mes": months.month_name(), "Ventas": np.arange(30.0) ** 1.5 % 17})
    assert propose(load(data), "Ventas").timeline == ["Año", "Mes"]
