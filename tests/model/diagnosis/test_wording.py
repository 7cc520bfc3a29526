"""What REG_CHECK says: the evidence, the cell and the remedy."""

import re
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from tests.support.awkward import awkward_case, scenarios_around
from xl_intervals import udfs

TREES = pd.read_csv(files("xl_intervals") / "data" / "trees.csv")
MONTHS = pd.DataFrame({"Month": pd.date_range("2020-01-01", periods=60, freq="MS")})


def noise(rows, seed=0):
    return np.random.default_rng(seed).normal(size=rows)


def about(findings, topic):
    (found,) = (finding for finding in findings if finding.topic == topic)
    return found


def cells(*columns):
    return tuple(zip(*columns, strict=True))


def wandering():
    return 100 + np.append(noise(40), 2 + noise(20, 1)).cumsum()


def test_sound_data_pass_every_check():
    x = noise(100, 1)
    findings = xi.fit(x + noise(100), x).check(0.3)
    assert {finding.status for finding in findings} == {"OK"}
    assert {"Backtest", "Spread", "Curve", "Skew", "Scenarios"} < {finding.topic for finding in findings}


def test_a_wandering_series_is_sent_to_the_forecast():
    first = xi.fit(wandering(), MONTHS).check()[0]
    assert re.fullmatch(
        r"Predicting from earlier months only, this 95% range held for \d+ of the last 24\. Use REG_FORECAST\.",
        first.sentence,
    )
    assert (first.status, first.advice) == ("Warning", "forecast")


def test_dates_that_arrive_as_serials_are_months_too():
    serials = (MONTHS.Month - pd.Timestamp("1899-12-30")).dt.days.astype(float).tolist()
    assert (
        udfs.REG_CHECK(cells(wandering().tolist()), cells(serials))[0][2]
        == xi.fit(wandering(), MONTHS).check()[0].sentence
    )


def test_the_remedy_says_what_a_forecast_needs():
    second = about(
        xi.fit(wandering(), MONTHS.assign(Price=noise(60, 2))[["Price", "Month"]]).check(), "Runs in the errors"
    )
    assert second.sentence.endswith("Put Month first in xs and use REG_FORECAST.")
    assert second.advice is None
    for options, dropped in (({"degree": 2}, "degree"), ({"adaptive": True}, "adaptive")):
        runs = about(xi.fit(wandering(), MONTHS, **options).check(), "Runs in the errors")
        assert runs.sentence.endswith(f"Use REG_FORECAST, without {dropped}.")


def test_evenly_spaced_doses_are_not_taken_for_time():
    dose = np.arange(1.0, 31)
    findings = xi.fit(dose * (dose - 20) / 10 + noise(30), pd.DataFrame({"Dose": dose})).check()
    assert (findings[0].topic, findings[0].advice) == ("Curve", "adaptive")
    assert '"curve=Dose"' in findings[0].sentence
    assert not any("REG_FORECAST" in finding.sentence for finding in findings)


def test_a_season_is_noticed():
    quarters = pd.DataFrame({"Date": pd.date_range("2015-01-01", periods=24, freq="QS")})
    found = about(xi.fit(50 + np.tile([0, 9, 2, 12], 6) + noise(24), quarters).check(), "Season")
    assert "every 4 quarters" in found.sentence
    assert found.advice == "forecast"


def test_a_series_for_each_label_is_checked_for_runs():
    frame = pd.concat([MONTHS.assign(Shop=shop) for shop in "ABC"])
    found = about(xi.fit(noise(180).reshape(3, 60).cumsum(axis=1).ravel(), frame).check(), "Runs in the errors")
    assert (found.status, found.advice) == ("Warning", None)
    assert found.sentence.endswith('Use REG_FORECAST with "by=Shop".')
    assert np.isfinite(xi.fit(noise(180), frame, by="Shop").forecast(frame[:1].assign(Month=pd.Timestamp("2025"))).fit)
    assert about(xi.fit(noise(180), frame).check(), "Runs in the errors").status == "OK"


def test_one_running_total_against_another():
    spend, sales = np.random.default_rng(0).gamma(9, size=(2, 40)).cumsum(axis=1)
    assert about(xi.fit(sales, spend).check(), "Running total").status == "Warning"
    assert "Running total" not in [finding.topic for finding in xi.fit(spend**2, spend).check()]


def test_a_spike_in_a_series_is_its_only_warning():
    y = 50 + noise(60)
    y[20] = 500
    warnings = [finding for finding in xi.fit(y, MONTHS).check() if finding.status == "Warning"]
    assert [finding.sentence[:33] for finding in warnings] == ["y row 21 (500) is far out of line"]
    first = xi.fit(y, MONTHS).check(forecast=True)[0]
    assert (first.status, first.sentence[:27]) == ("Note", "y row 21 is far out of line")


def test_a_line_wrongly_forced_through_the_origin():
    x = noise(30, 1)
    assert 'Remove the option "no intercept"' in xi.fit(10 + x + noise(30), x, intercept=False).check()[0].sentence


def test_a_named_cure_really_cures():
    x = np.random.default_rng(1).uniform(0, 3, 300)
    y = np.exp(x + 0.4 * noise(300))
    assert '"log y"' in about(xi.fit(y, x).check(), "Spread").sentence
    assert xi.fit(y, x, log_y=True).check()[0].status == "OK"


def test_with_adaptive_the_faults_it_follows_are_notes():
    x = np.random.default_rng(1).uniform(1, 9, 300)
    y = x * (1 + noise(300))
    assert about(xi.fit(y, x).check(), "Spread").advice == "adaptive"
    findings = xi.fit(y, x, adaptive=True).check()
    assert (findings[0].status, about(findings, "Backtest").status) == ("Note", "OK")


def test_the_widest_label_is_named():
    frame = pd.DataFrame({"Region": np.repeat(["East", "North", "West"], 50)})
    found = about(xi.fit(noise(150) * np.repeat([1, 4, 1], 50), frame).check(), "Spread")
    assert found.sentence.startswith('The spread for Region "North" is')


def test_a_typo_is_named_and_makes_no_other_warning():
    x = noise(20, 1).tolist()
    y = (x + noise(20)).tolist()
    y[3] = 300.0
    rows = udfs.REG_CHECK(cells(["Sales", *y]), cells(["Spend", *x]))
    assert [topic for status, topic, _ in rows if status == "Warning"] == ["Rows that steer the fit"]
    assert rows[0][2].startswith("ys row 5 (300) is far out of line")


def test_rows_left_out_are_listed_with_their_reasons():
    y, x = TREES.Volume.tolist(), TREES.Girth.tolist()
    y[2:5], y[9], x[12] = [None] * 3, "n/a", None
    y, x = ["Volume", *y, sum(value for value in y if isinstance(value, float))], ["Girth", *x, "Total"]
    rows = udfs.REG_CHECK(cells(y), cells(x), None, None, None, cells([float(row != 20) for row in range(33)]))
    assert sorted(sentence for _, topic, sentence in rows if topic == "Rows left out") == [
        "1 row was left out because a predictor is missing: ys row 14.",
        '1 row was left out because it is a total or an average of other rows: ys row 33. The option "as is" keeps it.',
        "1 row was left out because its weight is 0 or FALSE: ys row 21.",
        "4 rows were left out, each because its y is missing: ys rows 4–6, 11.",
    ]


def test_a_long_list_of_rows_counts_the_rest():
    y = noise(3000)
    y[::3] = np.nan
    sentence = about(xi.fit(y, noise(3000, 1)).check(), "Rows left out").sentence
    listed, more = re.fullmatch(r".*: y rows (.*) and (\d+) more\.", sentence).groups()
    assert len(listed.split(", ")) + int(more) == 1000


def test_scenarios_outside_a_range_or_in_an_unseen_combination():
    findings = xi.fit(TREES.Volume, TREES[["Girth", "Height"]]).check([[12, 75], [25, 80], [20, 64]])
    assert about(findings, "Outside the data").sentence.startswith(
        "Girth is 25 in x0 row 2, but the data run from 8.3 to 20.6."
    )
    assert about(findings, "Unseen combination").sentence.startswith("Girth 20 with Height 64, in x0 row 3,")


def test_rows_with_no_y_are_the_scenarios_when_x0_is_omitted():
    findings = xi.fit([*TREES.Volume, None], [*TREES.Girth, 40]).check()
    assert "is 40 in x row 32" in about(findings, "Outside the data").sentence


def test_unseen_combinations_with_labels():
    frame = pd.DataFrame(
        {"Shop": ["A"] * 20 + ["B"] * 20, "Day": ["Sat", "Sun"] * 10 + ["Sat"] * 20, "Size": np.arange(40) / 3}
    )
    model = xi.fit(noise(40), frame)
    for scenario, start in (
        (["B", "Sun", 7], 'Shop "B" with Day "Sun"'),
        (["A", "Sat", 12.5], 'Shop "A" with Size 12.5'),
    ):
        assert about(model.check([scenario]), "Unseen combination").sentence.startswith(start)
    assert about(model.check(frame), "Scenarios").status == "OK"


def test_each_scenario_with_no_answer_is_explained():
    frame = pd.DataFrame({"Shop": ["A", "B"] * 10, "Size": noise(20, 1)})
    model = xi.fit(noise(20), frame.assign(Twice=2 * frame.Size))
    findings = model.check([["C", 0, 0], ["A", None, 0], ["A", 0.1, 0.5]])
    assert [finding.sentence[:50] for finding in findings if finding.topic == "Why #N/A"] == [
        'No answer for x0 row 1: Shop holds "C", which no r',
        "No answer for x0 row 2: Size is missing. Fill it i",
        "No answer for x0 row 3: in the data one driver fol",
    ]
    assert "1 term adds nothing" in about(findings, "Near-duplicate drivers").sentence


def test_near_duplicates_are_a_note_since_the_range_still_holds():
    frame = pd.DataFrame({"Visits": noise(50, 1), "Views": noise(50, 1) + 0.05 * noise(50, 2)})
    found = about(xi.fit(noise(50), frame).check(), "Near-duplicate drivers")
    assert found.status == "Note"
    assert re.match(r"Views is 99\.\d% explained by Visits", found.sentence)


def test_too_few_rows_and_a_perfect_fit():
    assert xi.fit([1, 3, 2, 5], [1, 2, 3, 4]).check()[0][:2] == ("Warning", "Number of rows")
    assert xi.fit(np.arange(30), 2 * np.arange(30)).check()[0][:2] == ("Note", "Perfect fit")


def test_a_forecast_is_checked_by_its_own_backtest():
    y = 100 + noise(60).cumsum()
    y[7] = np.nan
    x0 = pd.DataFrame({"Month": pd.to_datetime(["2025-03-01", "2019-01-01", "2040-01-01"])})
    findings = xi.fit(y, MONTHS).check(x0, forecast=True)
    assert about(xi.fit(y, MONTHS).check(x0[:1], forecast=True), "Backtest").status == "OK"
    assert "too short to try 181 ahead" in about(findings, "Backtest").sentence
    assert about(findings, "Backtest").status == about(findings, "Backtest of the total").status == "Note"
    assert "x0 row 2: it is not after the last y. Give times after 2024-12-01" in about(findings, "Why #N/A").sentence
    assert "181 months ahead" in about(findings, "Outside the data").sentence
    assert about(findings, "Gaps").sentence.startswith("1 month within")


def test_a_forecast_that_would_have_missed_is_a_warning():
    y = 100 + noise(60) + np.append(np.zeros(37), np.arange(1, 24) ** 2.5)
    assert about(xi.fit(y, MONTHS).check(forecast=True), "Backtest").status == "Warning"


@pytest.mark.parametrize("first", range(0, 400, 50))
def test_awkward_data_get_short_sentences_worst_first_in_any_row_order(first):
    answered = 0
    for seed in range(first, first + 50):
        y, x, options = awkward_case(seed)
        x0, order = scenarios_around(x), np.random.default_rng(seed).permutation(len(y))
        options["adaptive"] = seed % 10 == 0
        reordered = options | {"weights": options["weights"][order]} if "weights" in options else options
        try:
            findings = xi.fit(y, x, **options).check(x0, 0.999999)
        except xi.IntervalError:
            continue
        answered += 1
        for finding in findings:
            assert len(finding.sentence) < 255, seed
            assert not re.search(r"\b(nan|inf)\b", finding.sentence), seed
            assert finding.status != "OK" or finding.advice is None, seed
        statuses = [finding.status for finding in findings]
        assert statuses == sorted(statuses, key=["Warning", "Note", "OK"].index), seed
        again = xi.fit(y[order], x.iloc[order], **reordered).check(x0, 0.999999)
        assert [finding[:2] for finding in again] == [finding[:2] for finding in findings], seed
    assert answered > 30
