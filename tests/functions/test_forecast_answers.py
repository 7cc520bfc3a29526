"""What a forecast says beside its ranges: the year's outlook, its parts, its backtest and its checks."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from tests.support import businesses
from xl_intervals import udfs

T = np.arange(72)
MONTHS = pd.date_range("2019-01-01", periods=72, freq="MS")
SERIALS = [[float(day)] for day in (MONTHS - pd.Timestamp("1899-12-30")).days]
NOISE, SPEND = np.random.default_rng(0).normal(size=72), np.random.default_rng(1).uniform(10, 30, 72)
SEASON = 30 * np.sin(T * np.pi / 6)
SALES = 200 + 2 * T + SEASON + 2 * NOISE


def column(values):
    return [[float(value)] for value in values]


def about(findings, topic):
    return [finding for finding in findings if finding.topic == topic]


def test_a_total_counts_the_periods_that_have_a_y():
    ys, xs, so_far = column(SALES[:65]), SERIALS[:65], SALES[60:65].sum()
    year, rest = (np.array(udfs.REG_FORECAST(ys, xs, SERIALS[first:], 0.9, "total")[0]) for first in (60, 65))
    assert year == pytest.approx(rest + so_far)
    assert udfs.REG_PROB(ys, xs, SERIALS[60:], year[2], "forecast; total")[0] == pytest.approx([0.05])
    assert udfs.REG_QUANTILE(ys, xs, SERIALS[60:], 0.05, "forecast; total")[0] == pytest.approx([year[1]])
    assert udfs.REG_FORECAST(ys, xs, SERIALS[60:65], 0.9, "total")[0] == pytest.approx([so_far] * 3)


def test_a_total_with_a_gap_in_the_past_has_no_answer():
    ys, xs = column(np.delete(SALES[:65], 62)), SERIALS[:62] + SERIALS[63:65]
    assert udfs.REG_FORECAST(ys, xs, SERIALS[60:], 0.9, "total") == [["#N/A"] * 3]


@pytest.mark.parametrize("options", ["", "log y"])
def test_means_add_up_to_their_totals(options):
    model = xi.fit(np.exp(NOISE[:60] / 2), MONTHS[:60], options=options)
    means = model.forecast(periods=12, mean=True).fit
    assert model.forecast(periods=12, total=True, mean=True).fit == pytest.approx([means.sum()], rel=1e-12)
    assert (means > model.forecast(periods=12).fit).all()
    assert means.mean() == pytest.approx(np.exp(1 / 8), rel=0.15)


def test_weights_are_a_filter():
    ys, xs, keep = column([*SALES[:60], *NOISE[:60]]), SERIALS[:60] * 2, [[True]] * 60 + [[False]] * 60
    assert udfs.REG_FORECAST(ys, xs, SERIALS[60:], 0.95, "", keep) == udfs.REG_FORECAST(ys[:60], xs[:60], SERIALS[60:])
    with pytest.raises(xi.IntervalError, match="can only leave rows out"):
        udfs.REG_FORECAST(ys[:60], xs[:60], SERIALS[60:], 0.95, "", column(SPEND[:60]))


def test_coefficients_and_contributions_are_the_true_parts():
    x = pd.DataFrame({"Month": MONTHS, "Spend": SPEND})
    model = xi.fit((SALES + 3 * SPEND)[:60], x[:60], forecast=True)
    found = model.coef(0.99)
    assert found.terms[:2] + found.terms[-1:] == ["Trend per month", "Season: January", "Spend"]
    truth = np.array([2, *SEASON[:12], 3])
    assert ((found.lower <= truth) & (truth <= found.upper)).all()
    assert (found.upper - found.lower).max() < 8

    parts = model.method.contributions(model.scenarios(x).x)
    assert parts.trend + parts.season + parts.holidays + parts.drivers["Spend"] == pytest.approx(parts.fit)
    assert parts.fit[60:] == pytest.approx(model.forecast(x[60:]).fit)
    assert parts.season == pytest.approx(SEASON, abs=3)
    assert parts.drivers["Spend"] == pytest.approx(3 * (SPEND - SPEND[:60].mean()), abs=2)


def test_a_passing_spell_is_told_apart_from_the_trend():
    random, y = np.random.default_rng(0), np.zeros(400)
    for row in range(1, 400):
        y[row] = 0.75 * y[row - 1] + (random.normal() if row < 396 else 1.6)
    model = xi.fit(100 + y, np.arange(400), forecast=True, season=1)
    parts = model.method.contributions(model.scenarios([399, 400, 420]).x)
    assert parts.fading[0] == 0
    assert parts.trend[2] - parts.trend[1] < -2
    assert np.diff(parts.trend - parts.fading)[1] == pytest.approx(0, abs=0.5)


def test_statistics_are_those_of_refits_beside_same_as_last_year():
    model = xi.fit(SALES[:60], MONTHS[:60], forecast=True)
    found, trials = model.stats().labelled(), model.method.replay().trials(12, 0.95)
    errors = []
    for origin in np.unique(trials.origins) + 1:
        later = slice(origin, min(origin + 12, 60))
        errors += list(xi.fit(SALES[:origin], MONTHS[:origin]).forecast(MONTHS[later]).fit - SALES[later])
    assert [found["MAE"], found["bias"]] == pytest.approx([np.abs(errors).mean(), np.mean(errors)])
    assert found["MAPE"] == pytest.approx(np.mean(np.abs(errors) / SALES[trials.rows]))
    assert found["bias, same as last year"] == pytest.approx(np.mean(SALES[trials.rows - 12] - SALES[trials.rows]))


def test_unusual_marks_the_surprise_and_not_the_period_after_it():
    y = SALES.copy()
    y[40] += 60
    flags = [row[3] for row in udfs.REG_UNUSUAL(column(y[::-1]), SERIALS[::-1], 0.999, "forecast")][::-1]
    assert {row: flag for row, flag in enumerate(flags) if flag} == {0: "#N/A", 40: "high"}


def test_sound_histories_seldom_get_a_warning():
    random, warned = np.random.default_rng(5), 0
    for _ in range(25):
        y = 500 + T + SEASON + random.normal(size=72).cumsum() + 3 * random.normal(size=72)
        warned += xi.fit(y[:60], MONTHS[:60], forecast=True).check(MONTHS[60:])[0].status == "Warning"
    assert warned <= 3


def test_a_range_far_too_wide_is_a_warning():
    y = 200 + NOISE * np.where(T < 34, 30, 0.3)
    (found,) = about(xi.fit(y, MONTHS, forecast=True).check([["2025-03-01"]]), "Backtest")
    assert found.status == "Warning"
    assert "as wide as it needed to be" in found.sentence


def test_a_total_that_would_have_missed_is_a_warning():
    y = NOISE + 200 * np.exp(np.maximum(T - 30, 0) ** 3 / 4000)
    findings = xi.fit(y, MONTHS, forecast=True).check(pd.date_range("2025-01-01", periods=6, freq="MS"))
    assert about(findings, "Backtest of the total")[0].status == "Warning"


def test_what_was_not_tried_is_never_ok():
    findings = xi.fit(SALES[:20], MONTHS[:20], forecast=True).check(MONTHS[20:38])
    assert [each.status for each in findings if each.topic.startswith("Backtest")] == ["Note", "Note"]
    assert "total of 18 months" in about(findings, "Backtest of the total")[0].sentence


@pytest.mark.parametrize(("ahead", "status"), [(2, "Note"), (20, "Warning")])
def test_a_year_that_the_history_is_too_short_to_learn(ahead, status):
    store = businesses.weekly_store(60)
    model = xi.fit(store.draw(np.random.default_rng(0))[:40], store.dates[:40], forecast=True)
    (found,) = about(model.check(store.dates[40 : 40 + ahead]), "Season")
    assert found.status == status
    assert "too short to show a pattern that repeats every year" in found.sentence


def test_the_slowest_sellers_fit_stays_within_its_range():
    band = xi.fit(1.0 * (T[:60] == 20), MONTHS[:60], as_is=True).forecast(periods=3, level=0.8)
    assert ((band.lower == 0) & (band.fit > 0) & (band.fit <= band.upper)).all()


@pytest.mark.parametrize(("name", "goes_below"), [("Revenue", False), ("Net sales", False), ("Cash balance", True)])
def test_falling_sales_stop_at_zero_and_a_balance_goes_on(name, goes_below):
    ahead = pd.date_range("2025-01-01", periods=12, freq="MS")
    y = pd.Series(200.0 * (len(T) + 3 - T) + 20 * NOISE, name=name)
    model = xi.fit(y, MONTHS, forecast=True)
    assert model.forecast(ahead).fit[-1] == pytest.approx(-1600 * goes_below, abs=300)
    assert (model.forecast(ahead).upper[-1] >= 400) != goes_below
    assert model.forecast(ahead, total=True).lower[0] >= 0 or goes_below
    assert [each.status for each in model.check(ahead) if "reaches zero" in each.sentence] == ["Warning"]
    assert xi.fit(y, MONTHS, forecast=True, log_y=True).forecast(ahead).lower.min() > 0
