"""One bad group does not stop the others, and no total leaves it out in silence."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from tests.support.reports import SAMPLE, prose, saved_values, table, wandering_months
from xl_intervals.cli import main


def shops():
    names = [("North", "Tea"), ("North", "Jam"), ("South", "Tea"), ("South", "Jam")]
    parts = [wandering_months(30, at).assign(Region=r, Product=p, Budget=500.0) for at, (r, p) in enumerate(names)]
    return pd.concat(parts, ignore_index=True).astype({"Month": str}).astype(object)


def spoilt(column="Sales", cell="12o"):
    data = shops()
    data.loc[40, column] = cell
    return data


def report_on(data, out, **question):
    return saved_values(xi.report(data, "Sales", out=out, by=["Region", "Product"], **question))


@pytest.mark.parametrize("x", ["Month", None])
@pytest.mark.parametrize(
    ("column", "cell"),
    [("Sales", "12o"), ("Sales", "#REF!"), ("Sales", -999), ("Month", "2019-13-01"), ("Budget", "5oo")],
)
def test_the_other_groups_get_what_they_would_without_it(column, cell, x, tmp_path):
    question = {"x": x, "year_end": 12, "target": "Budget"}
    sheets = report_on(spoilt(column, cell), tmp_path / "spoilt.xlsx", **question)
    *rows, bad = table(sheets["Groups"], "Region")
    expected = table(report_on(shops().drop(range(30, 60)), tmp_path / "rest.xlsx", **question)["Groups"], "Region")
    assert [row["High (95%)"] for row in rows] == pytest.approx([row["High (95%)"] for row in expected])
    assert (bad["Region"], bad["Product"], bad["Forecast"]) == ("North", "Jam", None)
    assert f"{column} in row 41 holds" in bad["Remark"]
    assert {row["Region"] for row in rows if row["Remark"] == "Without North / Jam"} == {"Total", "North"}
    assert "Without North / Jam: in 2021" in prose(sheets["Summary"])
    assert "With care: the total leaves out 1 group" in prose(sheets["Summary"])
    names = {row["Region"] for row in table(sheets["Summary"], "Region")}
    assert names == {"Total (incomplete)", "North (incomplete)", "South"}
    assert "Total (incomplete) for 2021" in prose(sheets["What if"])


@pytest.mark.parametrize("data", [spoilt(), shops().drop(range(30, 58))])
def test_an_incomplete_total_is_not_set_against_a_target_for_all(data, tmp_path):
    text = prose(report_on(data, tmp_path / "out.xlsx", x="Month", forecast=3, target=6000)["Summary"])
    assert "Without North / Jam" in text and "not set against the target" in text and "of reaching" not in text


def test_a_list_of_targets_may_name_the_bad_group(tmp_path):
    new = shops()[["Region", "Product", "Budget"]].drop_duplicates()
    sheets = report_on(spoilt(), tmp_path / "out.xlsx", x="Month", forecast=3, target="Budget", new=new)
    assert table(sheets["Groups"], "Region")[0]["Budget"] == 1500


def test_predict_answers_for_the_others_and_says_which_it_left_out(tmp_path, capsys):
    spoilt().to_csv(path := tmp_path / "in.csv", index=False)
    assert main(["predict", str(path), "--y", "Sales", "--x", "Month", "--by", "Region", "--at", "2020-01-01"]) == 0
    out, remarks = capsys.readouterr()
    assert "South" in out and "North" not in out and "hidden" not in remarks
    assert 'No answer for North, which is in no total. Sales in row 42 holds "12o"' in remarks


def test_a_typo_in_every_group_is_refused(tmp_path):
    data = shops()
    data.loc[::30, "Sales"] = "12o"
    with pytest.raises(xi.IntervalError, match='holds "12o"'):
        report_on(data, tmp_path / "out.xlsx", x="Month", forecast=3)


def test_a_driver_that_is_lost_to_a_typo_is_named_on_the_first_page(tmp_path):
    data = pd.DataFrame(
        np.random.default_rng(0).normal(size=(40, 3)), columns=["Spend", "Price", "Sales"], dtype=object
    )
    data.loc[7, "Spend"] = "1.2o"
    text = prose(saved_values(xi.report(data, "Sales", out=tmp_path / "out.xlsx"))["Summary"])
    assert "a cell cannot be read as a number or date: Spend." in text and "1.2o" not in text


def test_rows_with_no_y_and_a_zero_under_a_log_cost_no_other_group_its_fits(tmp_path):
    data = pd.read_csv(SAMPLE)
    data.loc[data.index[-3:], "Sales"] = np.nan
    data.loc[data.Region.eq("North").idxmax(), "Spend"] = 0.0
    path = xi.report(data, "Sales", "Spend", tmp_path / "out.xlsx", by="Region", at=1500, options="log x")
    rows = [row for row in table(saved_values(path)["Data"], "Source row") if row["Sales"]]
    assert all((row["High (95%)"] is None) == (row["Region"] == "North") for row in rows)


def test_a_question_about_the_bad_group_alone_is_refused_with_its_cell(tmp_path):
    new = {"Region": ["North"], "Product": ["Jam"], "Month": ["2020-01-01"]}
    with pytest.raises(xi.IntervalError, match='Sales in row 41 holds "12o"'):
        report_on(spoilt(), tmp_path / "out.xlsx", x="Month", new=new)


@pytest.mark.parametrize("asked", [{"forecast": 3}, {"year_end": 12}])
def test_a_group_that_stopped_after_one_row_still_counts_a_year_earlier(tmp_path, asked):
    going = wandering_months(30).assign(Shop="Going")
    data = pd.concat([going, going[19:20].assign(Shop="Pop-up")])
    sheets = saved_values(xi.report(data, "Sales", "Month", tmp_path / "out.xlsx", by="Shop", **asked))
    earlier = {row["Shop"]: row["A year earlier"] for row in table(sheets["Summary"], "Shop")}
    assert earlier["Total"] - earlier["Going"] == pytest.approx(going.Sales[19])
