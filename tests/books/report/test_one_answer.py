"""Every sheet shows the one model that leads, its totals add up, and its first page answers the question."""

import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import xl_intervals as xi
from tests.support.reports import SAMPLE, funnel, prose, saved_values, table, wandering_months, wedge
from tests.support.workbooks import validation_errors
from xl_intervals.books.report import report_from_cells
from xl_intervals.inputs.files import load
from xl_intervals.study.analysis import analyse
from xl_intervals.study.explanation import make_up
from xl_intervals.study.request import make_request

V1_REPORT = next((Path(__file__).parents[2] / "formats").rglob("*report*.xlsx"))
RANGE = ("Low (95%)", "High (95%)")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.xlsx"


def numbers_in(rows):
    return np.array([cell for row in rows for cell in row if isinstance(cell, float)])


def sheets_with(sheets, values):
    """Those that hold any of these values."""
    return {
        name for name, rows in sheets.items() if np.isclose(numbers_in(rows)[:, None], values, rtol=1e-9, atol=0).any()
    }


def shops(months=40):
    names = [(region, product) for region in ("North", "South") for product in ("Tea", "Jam", "Rye")]
    parts = [wandering_months(months, seed, 300 + 100 * seed) for seed in range(len(names))]
    return pd.concat(
        [part.assign(Region=r, Product=p) for part, (r, p) in zip(parts, names, strict=True)], ignore_index=True
    )


@pytest.mark.parametrize(("data", "y", "is_adaptive"), [(funnel(), "Cost", False), (wedge(), "Margin", True)])
def test_no_number_comes_from_the_model_that_was_set_aside(data, y, is_adaptive, out):
    sheets = saved_values(xi.report(data, y, "Size", out, at=[45]))
    options = {row["Item"]: row["Detail"] for row in table(sheets["About"], "Item")}["Options used"]
    assert ("adaptive" in options) == is_adaptive and ("log y" in options) != is_adaptive
    leader, textbook = xi.fit(data[y], data.Size, options=options), xi.fit(data[y], data.Size)
    assert sheets_with(sheets, leader.pi(45).upper) >= {"Summary", "Scenarios", "What if"}
    of_rows = leader.unusual() if is_adaptive else leader.pi()
    assert_allclose([row["High (95%)"] for row in table(sheets["Data"], "Source row")], of_rows.upper, rtol=1e-9)
    asked = np.append(data.Size, 45)
    pi, coefficients = textbook.pi(asked), textbook.coef()
    others = [pi.fit, pi.lower, pi.upper, textbook.ci(asked).upper, coefficients.estimate, coefficients.t]
    assert sheets_with(sheets, np.concatenate(others)) == set()
    assert [name for name, rows in sheets.items() if "textbook" in prose(rows)] == ["Checks"]
    assert re.search(r"The spread grows with Size.* its 95% range would be", prose(sheets["Checks"]))
    advice = [
        cell
        for rows in sheets.values()
        for row in rows
        for cell in row
        if isinstance(cell, str) and re.search(r"\boption\b", cell)
    ]
    assert advice == []


def test_a_wandering_series_is_forecast_unasked_on_every_sheet(out):
    data = wandering_months()
    sheets, model = saved_values(xi.report(data, "Sales", "Month", out)), xi.fit(data.Sales, data.Month)
    assert sheets_with(sheets, model.forecast(periods=12).lower[:1]) >= {"Summary", "Scenarios", "What if"}
    line = model.pi(pd.date_range("2019-01-01", periods=84, freq="MS"))
    assert sheets_with(sheets, np.concatenate([line.fit, line.upper, model.coef().estimate])) == set()
    assert "tends to repeat in the next" in prose(sheets["Checks"])


@pytest.mark.parametrize(("sheet", "lines"), [("Summary", 7), ("Scenarios", 19)])
def test_periods_add_up_to_their_total(sheet, lines, out):
    data = wandering_months()
    *parts, total = table(saved_values(xi.report(data, "Sales", "Month", out, forecast=18))[sheet], "Month")
    expected = xi.fit(data.Sales, data.Month).forecast(periods=18, total=True)
    assert len(parts) + 1 == lines and total["Month"] == "Total"
    assert total["Forecast"] == pytest.approx(sum(row["Forecast"] for row in parts))
    assert_allclose([total[title] for title in RANGE], [expected.lower[0], expected.upper[0]])


def test_the_years_outlook_is_what_is_in_plus_the_forecast(out):
    data = wandering_months(70)  # to October 2024
    sheets = saved_values(xi.report(data, "Sales", "Month", out, year_end="Mar", target=7500))
    so_far, *months, total = table(sheets["Summary"], "Month")
    rest = xi.fit(data.Sales, data.Month).forecast(periods=5, total=True)
    assert "In the year to March 2025" in prose(sheets["Summary"]) and len(months) == 5
    assert so_far["Forecast"] == pytest.approx(data.Sales[-7:].sum())
    assert total["High (95%)"] == pytest.approx(so_far["Forecast"] + rest.upper[0])
    assert total["A year earlier"] == pytest.approx(data.Sales[-19:-7].sum())
    chance = xi.fit(data.Sales, data.Month, forecast=True).prob(
        pd.date_range("2024-04", periods=12, freq="MS"), 7500, total=True
    )
    assert total["Chance to reach it"] == pytest.approx(chance[0])


@pytest.mark.parametrize(
    ("name", "is_totalled"),
    [
        ("Revenue", True),
        ("Sales price", False),
        ("CPI", False),
        ("churn_rate", False),
        ("Headcount", False),
        ("Z", False),
    ],
)
def test_only_amounts_are_totalled(name, is_totalled, out):
    sheets = saved_values(xi.report(wandering_months().rename(columns={"Sales": name}), name, "Month", out, forecast=6))
    assert any("total" in prose(sheets[sheet]).lower() for sheet in ("Summary", "Scenarios", "What if")) == is_totalled


@pytest.mark.parametrize(
    ("budget", "oddity"), [("monthly", None), ("yearly", "late"), ("listed", "early"), ("monthly", "stopped")]
)
def test_groups_add_up_to_subtotals_and_the_total_against_a_budget(budget, oddity, out):
    data = shops(48).assign(Budget=500.0 if budget == "monthly" else 6000.0)
    last = {None: "2022-08", "late": "2022-06", "early": "2022-09", "stopped": "2022-01"}[oddity]
    data.loc[data.Month > np.where(data.index < 48, last, "2022-08").astype("datetime64[s]"), "Sales"] = np.nan
    new = data[["Region", "Product", "Budget"]].drop_duplicates() if budget == "listed" else None
    data = data.drop(columns="Budget") if budget == "listed" else data
    path = xi.report(data, "Sales", "Month", out, by=["Region", "Product"], year_end=12, target="Budget", new=new)
    sheets = saved_values(path)
    total, *rows = table(sheets["Groups"], "Region")
    subtotals, groups = ([row for row in rows if (row["Product"] == "Total") == flag] for flag in (True, False))
    assert total["Region"] == "Total" and [row["Region"] for row in rows] == ["South"] * 4 + ["North"] * 4
    for title in ("Forecast", "A year earlier"):
        assert_allclose([sum(row[title] for row in each) for each in (subtotals, groups)], total[title])
    assert total["A year earlier"] == pytest.approx(data.Sales[data.Month.dt.year == 2021].sum())
    to_come = sum(row["Forecast"] for row in table(sheets["Scenarios"], "Region"))
    assert total["Forecast"] == pytest.approx(data.Sales[data.Month.between("2022-01", "2022-08")].sum() + to_come)
    assert (subtotals[0]["Budget"], groups[0]["Chance to reach it"] > 0.99) == (18_000, True)
    assert total["High (95%)"] < sum(row["High (95%)"] for row in groups)
    assert [row["Region"] for row in table(sheets["Summary"], "Region")] == ["Total", "South", "North"]


def test_a_list_of_orders_is_summed_by_the_month(out):
    days = pd.date_range("2022-01-01", "2024-06-10")
    orders = pd.DataFrame({"Day": days.repeat(2), "Value": np.random.default_rng(0).uniform(5, 9, 2 * len(days))})
    sheets = saved_values(xi.report(orders, "Value", out=out, forecast=3, options="per=month"))
    assert "Over the next 3 months, expect Value to total" in prose(sheets["Summary"])
    assert "part-filled" in prose(sheets["Summary"])
    assert table(sheets["Data"], "Day")[0]["Value"] == pytest.approx(orders.Value[:62].sum())


def test_many_drivers_are_ranked_and_nothing_unused_gets_in(out):
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(300, 3)).round(6), columns=["Area", "Age", "Noise"])
    data = data.assign(Kind=rng.choice(["Flat", "House"], 300), Name=[f"Lot {n}" for n in range(300)])
    data["Notes"] = [f"SECRET{n}" for n in range(300)]
    data["Price"] = 500 + 40 * data.Area - 10 * data.Age + 40 * (data.Kind == "House") + rng.normal(0, 8, 300)
    data.loc[17, "Price"] += 45
    sheets = saved_values(xi.report(data, "Price", out=out, label="Name"))
    text = prose(sheets["Summary"])
    assert "Area matters most, then Kind and Age" in text and "counted: Noise." in text and "Kind = Flat" in text
    assert table(sheets["Summary"], "Name")[0]["Name"] == "Lot 17"
    drivers = xi.fit(data.Price, data[["Area", "Age", "Kind"]]).drivers()
    assert_allclose([row["Change"] for row in table(sheets["Summary"], "Driver")], [each.effect for each in drivers])
    assert sheets_with(sheets, data.Noise.to_numpy()) == set()
    with zipfile.ZipFile(out) as package:
        assert not any(b"SECRET" in package.read(name) for name in package.namelist())
    assert validation_errors(out) == []


def test_wins_are_rates_and_their_total_is_a_whole_number(out):
    rng = np.random.default_rng(2)
    calls = rng.uniform(0, 10, 200)
    data = pd.DataFrame({"Calls": calls, "Deal": np.where(rng.logistic(5, 2, 200) < calls, "Won", "Lost")})
    model, asked = xi.fit(data.Deal, data.Calls), [2, 4, 5, 7, 8, 9]
    sheets = saved_values(xi.report(data, "Deal", "Calls", out, at=asked, options="total"))
    wins, rates = model.pi(asked, total=True), model.ci(asked)
    assert f"between {wins.lower[0]:.0f} and {wins.upper[0]:.0f}." in prose(sheets["Summary"])
    found = [[row[title] for title in ("Chance of Won", *RANGE)] for row in table(sheets["Summary"], "Calls")]
    assert_allclose(found, np.column_stack([rates.fit, rates.lower, rates.upper]))
    assert sheets_with(sheets, rates.upper[:1]) >= {"What if"}


@pytest.mark.parametrize(
    ("spell", "number_format", "said"),
    [
        (lambda value: f"${value:,.2f}", "", r"about \$7,\d00\."),
        (lambda value: value * 1e7, "#,##0 [$€-407]", r"about €7\d billion\."),
        (lambda value: value / 1e5, "0.0%", r"about 7\.\d%\."),
    ],
)
def test_numbers_keep_their_sign_and_scale(spell, number_format, said, out):
    data = pd.read_csv(SAMPLE)
    rows = [("Spend", "Sales"), *zip(data.Spend, map(spell, data.Sales), strict=True)]
    report_from_cells(rows, "Sales", "Spend", out, formats=["General", number_format], at=1100)
    assert re.search(said, prose(saved_values(out)["Summary"]))
    formats = {cell.number_format for row in openpyxl.load_workbook(out)["Scenarios"]["B2:D2"] for cell in row}
    assert len(formats) == 1 and re.search(r"[$€%]", said)[0] in formats.pop()


def test_like_repeats_the_question_and_judges_the_old_forecast(tmp_path, out):
    data, question = shops(), {"by": ["Region", "Product"], "forecast": 3, "level": 80, "target": 9000}
    old = xi.report(data[data.Month < "2022-03"], "Sales", "Month", tmp_path / "old.xlsx", **question)
    openpyxl.load_workbook(old).save(resaved := tmp_path / "resaved.xlsx")
    sheets = saved_values(xi.report(data, out=out, like=resaved))
    assert (
        sheets["Groups"]
        == saved_values(xi.report(data, "Sales", "Month", tmp_path / "same.xlsx", **question))["Groups"]
    )
    then = [row["Forecast"] for row in table(saved_values(old)["Scenarios"], "Region") if row["Month"].month < 5]
    judged = table(sheets["Last forecast"], "Region and Product")
    assert_allclose([row["Forecast then"] for row in judged], then)
    assert sum(row["Actual"] for row in judged) == pytest.approx(data.Sales[data.Month >= "2022-03"].sum())
    held = sum(row["Low then (80%)"] <= row["Actual"] <= row["High then (80%)"] for row in judged)
    assert f"Its 80% range held for {held} of 12 figures" in prose(sheets["Summary"])
    with pytest.raises(xi.IntervalError, match="is the input"):
        xi.report(data, out=old, like=old)


def test_like_names_the_flags_that_an_old_report_lacks(tmp_path, out):
    with pytest.raises(xi.IntervalError, match=r"release 0\.1\.0.* give --y, --x"):
        xi.report(SAMPLE, out=out, like=V1_REPORT)
    old = xi.report(SAMPLE, "Sales", "Spend", tmp_path / "old.xlsx", new={"Spend": [900.0]})
    with pytest.raises(xi.IntervalError, match="Give it again with --new"):
        xi.report(SAMPLE, out=out, like=old)


def test_like_reads_a_stored_report_of_the_first_record_format(out):
    old, data = Path(__file__).with_name("record-format-1.xlsx"), wandering_months(29)  # the first 27 of these made it
    sheets = saved_values(xi.report(data, out=out, like=old))
    assert re.search("In the year to June 2021.*The chance is 80%.*reaching 6,000", prose(sheets["Summary"]))
    then = [row["Forecast"] for row in table(saved_values(old)["Scenarios"], "Month")][1:3]
    judged = table(sheets["Last forecast"], "Month")
    assert_allclose([[row["Forecast then"], row["Actual"]] for row in judged], np.column_stack([then, data.Sales[27:]]))


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("Sales ($M)", r"\$7,\d00,000M"),
        ("Sales £000", r"£7,\d00,000k"),
        ("Units (in thousands)", r"7,\d00,000k"),
        ("Sales EUR", r"EUR 7\.\d million"),
        ("Cable (m)", r"7\.\d million"),
    ],
)
def test_numbers_that_count_in_thousands_or_millions_are_not_scaled_again(header, said, out):
    data = pd.read_csv(SAMPLE)
    path = xi.report({"Spend": data.Spend, header: 1000 * data.Sales}, header, "Spend", out, at=1100)
    assert re.search(rf"of about {said}\.", prose(saved_values(path)["Summary"]))


def test_adaptive_ranks_the_drivers_as_the_formula_with_its_options_does(out):
    data = wedge().assign(Age=np.random.default_rng(5).uniform(-3, 3, 600))
    data["Margin"] += 12 * data.Age**2
    sheets = saved_values(xi.report(data, "Margin", ["Size", "Age"], out, options="adaptive"))
    drivers = xi.fit(data.Margin, data[["Size", "Age"]], options="adaptive").drivers()
    assert "Age matters most" in prose(sheets["Summary"])
    rows = table(sheets["Summary"], "Driver")
    assert [row["Driver"] for row in rows] == [each.name for each in drivers]
    assert_allclose([[row["Change"], row["Low (95%)"]] for row in rows], [[d.effect, d.lower] for d in drivers])


def test_the_checks_give_one_rate_for_the_range_that_is_shown(out):
    data = funnel(40)
    sheets = saved_values(xi.report(data, "Cost", "Size", out, at=45, level=80, options="log y; log x; one-sided"))
    band = xi.fit(data.Cost, data.Size, options="log y; log x").unusual(0.6)
    held = int(((band.lower <= data.Cost) & (data.Cost <= band.upper)).sum())
    assert f"60% range held {held} of 40" in str(sheets["Checks"])
    assert f"P20 to P80 range held for {held} of 40 rows" in prose(sheets["Summary"])
    with zipfile.ZipFile(out) as package:
        assert any(f"held for {held} of 40".encode() in package.read(name) for name in package.namelist())


def test_a_groups_page_has_the_warning_that_the_summary_gives_of_it(out):
    data = pd.read_csv(SAMPLE).query("Region != 'North' or Spend < 2000")
    sheets = saved_values(xi.report(data, "Sales", "Spend", out, by="Region", at=2600))
    assert "North: Spend is 2,600" in prose(sheets["Summary"]) and "Spend is 2,600" in prose(sheets["North"])


def test_holes_in_the_data_do_not_push_what_matters_off_the_first_page(out):
    data = pd.read_csv(SAMPLE)[["Region", "Spend", "Sales"]]
    data.loc[[3, 20], "Sales"] = np.nan
    sheets = saved_values(xi.report(data, "Sales", out=out))
    assert "What drives Sales" in prose(sheets["Summary"]) and "2 rows with no Sales" in prose(sheets["Summary"])
    assert len(sheets["Scenarios"]) == 3


def test_a_straight_effect_is_also_said_by_the_unit(out):
    data = pd.DataFrame({"Spend": np.arange(1.0, 41)})
    data["Sales"] = 50 + 3 * data.Spend + np.tile([1, -1, -1, 1], 10)
    assert "30 for every 10 more" in prose(saved_values(xi.report(data, "Sales", "Spend", out))["Summary"])


def test_drivers_that_move_together_are_not_said_to_have_no_link(out):
    rng = np.random.default_rng(0)
    area = rng.uniform(50, 150, 30)
    data = {"Area": area, "Rooms": area / 20 + rng.normal(0, 0.01, 30), "Rent": 9 * area + rng.normal(0, 60, 30)}
    text = prose(saved_values(xi.report(data, "Rent", ["Area", "Rooms"], out))["Summary"])
    assert "most closely with Rent, but the drivers overlap" in text and "no clear link" not in text


def test_a_table_of_just_a_timeline_and_y_is_forecast(out):
    data = {"Year": range(2005, 2025), "Sales": 100 + 3 * np.arange(20) + np.tile([1.0, -1, -1, 1], 5)}
    assert "Forecast of Sales" in prose(saved_values(xi.report(data, "Sales", out=out))["Summary"])


def test_the_parts_of_a_forecast_add_up_to_it():
    answers = analyse(make_request("Sales", ["Month"], forecast=9, by=["Region", "Product"]), load(shops()))
    parts = make_up(answers, answers.total)
    assert parts.level + parts.trend + parts.fading + parts.season + parts.holidays == pytest.approx(answers.total.fit)


def test_a_year_earlier_counts_a_shop_that_has_closed_and_one_that_was_not_open_yet(out):
    data = shops().assign(Shop=lambda data: data.Region + data.Product)
    data = data[~((data.Shop == "NorthTea") & (data.Month > "2021-06-01"))]
    data = data[~((data.Shop == "SouthJam") & (data.Month < "2021-09-01"))]
    sheets = saved_values(xi.report(data, "Sales", "Month", out, by="Shop", forecast=3))
    earlier = {row["Shop"]: row["A year earlier"] for row in table(sheets["Summary"], "Shop")}
    then = data[data.Month.between("2021-05-01", "2021-07-01")]
    assert earlier == pytest.approx({"Total": then.Sales.sum(), "SouthJam": 0, **then.groupby("Shop").Sales.sum()})
    assert "NorthTea has no recent data, and no forecast." in prose(sheets["Summary"])


def test_a_forecast_of_series_that_stand_under_each_other_finds_their_columns(out):
    found = saved_values(xi.report(shops(), "Sales", out=out, forecast=2))
    named = saved_values(xi.report(shops(), "Sales", out=out, forecast=2, by=["Region", "Product"]))
    assert found["Groups"] == named["Groups"]
    with pytest.raises(xi.IntervalError, match="name their column with --by"):
        xi.report(shops(), "Sales", "Month", out, forecast=2)


def test_open_cases_lead_with_how_many_will_be_yes(out):
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"Meetings": rng.integers(1, 8, 230)})
    data["Stage"] = np.where(rng.random(230) < data.Meetings / 9, "Won", "Lost")
    data.loc[200:, "Stage"] = None
    total = xi.fit(data.Stage[:200], data.Meetings[:200]).pi(data.Meetings[200:], total=True)
    text = prose(saved_values(xi.report(data, "Stage", out=out))["Summary"])
    assert "Among the 30 scenarios, expect about" in text
    assert f"between {total.lower[0]:.0f} and {total.upper[0]:.0f}." in text


def test_a_series_is_forecast_once_its_other_columns_prove_useless(out):
    data = wandering_months().assign(Visits=np.random.default_rng(0).normal(size=72))
    sheets = saved_values(xi.report(data, "Sales", out=out))
    assert sheets["Summary"][0][0] == "Forecast of Sales"
    assert "Visits (no future values)" in str(sheets["About"])


def test_a_driver_that_repeats_another_is_not_said_to_have_no_effect(out):
    rng = np.random.default_rng(1)
    metres = rng.uniform(50, 200, 120)
    data = pd.DataFrame({"Metres": metres, "Feet": metres * 10.764, "Age": rng.uniform(0, 50, 120)})
    data["Rent"] = 9 * metres - 5 * data.Age + rng.normal(0, 40, 120)
    sheets = saved_values(xi.report(data, "Rent", out=out))
    assert "Metres matters most" in prose(sheets["Summary"])
    assert "Feet (another column in other units)" in str(sheets["About"])

    data["Feet"] += rng.normal(0, 110, 120)
    text = prose(saved_values(xi.report(data, "Rent", out=out))["Summary"])
    assert "Feet says much the same as Metres" in text
    assert "No clear effect" not in text


def test_a_target_in_percent_is_said_as_it_was_typed(out):
    data = wandering_months().assign(Rate=lambda data: (data.Sales / 200).map("{:.2f}%".format))[["Month", "Rate"]]
    text = prose(saved_values(xi.report(data, "Rate", out=out, forecast=2, target="2.5%"))["Summary"])
    assert "reaching 2.5% is" in text
