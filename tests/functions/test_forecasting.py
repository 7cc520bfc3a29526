"""REG_FORECAST, and REG_PROB under "forecast", from cells to cells."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_intervals as xi
from benchmarks.forecast_coverage import all_series, mean_scores
from xl_intervals.inputs.cells import OMITTED
from xl_intervals.udfs import REG_CHECK, REG_FORECAST, REG_PROB

T = np.arange(60)
DATES = pd.date_range("2020-01-01", periods=60, freq="MS")
MONTHS = (DATES - pd.Timestamp("1899-12-30")).days.to_numpy(float)
NOISE, SPEND = np.random.default_rng(0).normal(size=60), np.random.default_rng(1).uniform(10, 30, 60)
SALES = (100 + T) * (1 + 0.2 * np.sin(T * np.pi / 6)) * np.exp(0.03 * NOISE)
NO_ANSWER = ["#N/A"] * 3


def cells(*columns):
    return tuple(zip(*(np.asarray(column).tolist() for column in columns), strict=True))


def forecast(options="", level=0.95, y=SALES, x=(MONTHS,), x0=None):
    """Four years of history, and by default the fifth as scenarios."""
    x0 = cells(*(column[48:] for column in x)) if x0 is None else x0
    return REG_FORECAST(cells(y[:48]), cells(*(column[:48] for column in x)), x0, level, options)


def test_competition_series_are_covered_more_tightly_than_by_ets():
    everything, ratios = all_series(), []
    for kind in ("monthly", "quarterly", "yearly"):
        mean = mean_scores(series for series in everything if (series.collection, series.kind) == ("M3", kind))
        assert 0.93 <= mean.held_95 <= 0.97
        assert 0.76 <= mean.held_80 <= 0.84
        assert mean.total_held >= 0.9
        ratios.append(mean.score / mean.ets_score)
    assert max(ratios) <= 1
    assert np.mean(ratios) <= 0.9


def test_the_forecast_follows_trend_and_season():
    fit, lower, upper = np.array(forecast()).T
    np.testing.assert_allclose(fit, (SALES / np.exp(0.03 * NOISE))[48:], rtol=0.06)
    assert (upper / lower < 1.3).all()


def test_monthly_dates_are_periods_with_a_season_of_twelve():
    assert forecast() == forecast("season=12", x=(T + 1.0,)) == forecast(x=(MONTHS + T * 7 % 28,))
    assert forecast("season=1") == forecast("season=1", x=(T + 1.0,)) != forecast() == forecast(x=(T + 1.0,))


def test_row_order_does_not_matter_and_a_missing_period_stays_a_gap():
    kept, ahead = np.random.default_rng(2).permutation(np.delete(T[:48], [5, 30, 31])), cells(MONTHS[48:])
    with_blanks = [y if row in kept else None for row, y in enumerate(SALES[:48].tolist())]
    shuffled = REG_FORECAST(cells(SALES[kept]), cells(MONTHS[kept]), ahead)
    assert shuffled == REG_FORECAST(cells(with_blanks), cells(MONTHS[:48]), ahead)
    np.testing.assert_allclose(shuffled, forecast(), rtol=0.03)


def test_x0_omitted_forecasts_the_rows_after_the_last_y():
    y = [*SALES[:48].tolist(), *[None] * 12]
    assert REG_FORECAST(cells(y), cells(MONTHS)) == [[""] * 3] * 48 + forecast()
    y[20] = None  # a gap is no part of the total
    total = REG_FORECAST(cells(y), cells(MONTHS), OMITTED, 0.95, "total")
    assert total == REG_FORECAST(cells(y), cells(MONTHS), cells(MONTHS[48:]), 0.95, "total")


def test_a_scenario_that_is_past_or_between_periods_has_no_answer():
    x0 = ((47.0,), (3.0,), (48.5,), (None,), (48.0,))
    rows = forecast(x=(T * 1.0,), x0=x0)
    assert rows[:4] == [NO_ANSWER] * 3 + [[""] * 3]
    np.testing.assert_allclose(rows[4], forecast(x=(T * 1.0,))[0])
    assert forecast("total", x=(T * 1.0,), x0=x0) == [NO_ANSWER]
    assert forecast(x0=MONTHS[47] + 20) == [NO_ANSWER]
    assert REG_PROB(cells(SALES), cells(MONTHS), MONTHS[0], 100.0, "forecast") == [["#N/A"]]


def test_one_sided_joint_and_total():
    each = np.array(forecast())
    np.testing.assert_allclose(forecast("one-sided", 0.975), each)
    np.testing.assert_allclose(forecast("joint"), forecast("", 1 - 0.05 / 12))
    ((fit, lower, upper),) = forecast("total")
    assert fit == pytest.approx(each[:, 0].sum(), rel=0.002)
    assert np.hypot.reduce(each[:, 2] - each[:, 1]) < upper - lower < (each[:, 2] - each[:, 1]).sum()


@pytest.mark.parametrize("options", ["", "log y", "total", "log y; total", "season=1"])
def test_probabilities_agree_with_the_bounds(options):
    ranges = cells(SALES[:48]), cells(MONTHS[:48]), cells(MONTHS[48:])
    _, lower, upper = np.array(forecast(options, 0.9)).T
    for target, chance in ((lower, 0.95), (upper, 0.05)):
        np.testing.assert_allclose(REG_PROB(*ranges, cells(target), f"forecast; {options}"), chance, rtol=1e-9)


def test_log_y_is_even_in_ratio_and_has_no_margin():
    fit, lower, upper = np.array(forecast("log y")).T
    np.testing.assert_allclose(upper / fit, fit / lower)
    with pytest.raises(xi.IntervalError, match="lopsided"):
        forecast("log y; margin")


def test_drivers_and_categories_move_the_forecast_by_their_effects():
    offer = np.array(["none", "TV", "none", "mail", "none"])[T % 5]
    y = 200 + T + 4 * SPEND + 30 * (offer == "TV") + NOISE
    x0 = [(MONTHS[48], spend, kind) for spend, kind in ((15.0, "none"), (25.0, "none"), (15.0, "tv"), (15.0, "radio"))]
    base, more, on_tv, unseen = forecast(y=y, x=(MONTHS, SPEND, offer), x0=tuple(x0))
    assert [base[0], more[0], on_tv[0]] == pytest.approx([308, 348, 338], abs=2)
    assert unseen == NO_ANSWER


def test_redundant_drivers_change_nothing_until_a_scenario_breaks_their_tie():
    y, odd = SALES + 4 * SPEND, T % 5 % 2 * 1.0
    redundant = (MONTHS, SPEND, odd, 1 - odd, 2 * SPEND + odd)
    np.testing.assert_allclose(forecast(y=y, x=redundant), forecast(y=y, x=redundant[:3]), rtol=1e-7)
    assert forecast(y=y, x=redundant, x0=((MONTHS[48], 20.0, 1.0, 1.0, 41.0),)) == [NO_ANSWER]


def test_too_short_a_history_drops_the_usual_season_but_not_one_that_was_asked_for():
    ranges = cells(SALES[:13]), cells(MONTHS[:13]), MONTHS[13]
    assert REG_FORECAST(*ranges) == REG_FORECAST(*ranges, 0.95, "season=1")
    with pytest.raises(xi.IntervalError, match="at least 15 periods"):
        REG_FORECAST(*ranges, 0.95, "season=12")


@pytest.mark.parametrize(
    ("keywords", "code", "message"),
    [
        ({"x": (MONTHS[T // 2],)}, "#VALUE!", "repeats a period: xs row 1 and xs row 2 both hold 2020-01-01"),
        ({"x": (np.array(["Jan", "Feb", "Mar"])[T % 3],)}, "#VALUE!", "is the timeline, but holds labels"),
        ({"x": (T * 1.0,), "x0": 1e300}, "#NUM!", "limit of 1,048,576"),
        ({"x0": 1e300}, "#NUM!", "limit of 1,048,576"),
        ({"options": "log y", "x": (T * 1.0,), "x0": 1e6}, "#NUM!", "too large"),
        ({"options": "log y", "y": SALES - 100}, "#NUM!", "log"),
        ({"options": "degree=2"}, "#VALUE!", "degree"),
    ],
)
def test_refusals(keywords, code, message):
    with pytest.raises(xi.IntervalError, match=message) as caught:
        forecast(**keywords)
    assert caught.value.code == code


def test_python_goes_on_by_the_calendar():
    model = xi.fit(SALES[:48], DATES[:48])
    band = model.forecast(periods=12)
    np.testing.assert_allclose(np.transpose([band.fit, band.lower, band.upper]), forecast())
    for periods in (0, 2.5, 10**9):
        with pytest.raises(xi.IntervalError, match="whole number"):
            model.forecast(periods=periods)


NUMBERS = st.sampled_from([0.0, 1.0, -1.0, 2.5, 1e-300, 1e300, -1e300, 1e15]) | st.floats(-100, 100)
TIMES = st.integers(1, 40).map(float) | st.sampled_from([*MONTHS[:9].tolist(), 1e12, 1e300, -1e300, 0.5])


@given(
    st.lists(st.tuples(NUMBERS, TIMES, NUMBERS), min_size=3, max_size=14, unique_by=lambda row: row[1]),
    st.tuples(st.sampled_from([41.0, 1e3, 1e6, MONTHS[12], 1e12 + 1]), NUMBERS),
    st.sampled_from(["", "total", "log y", "log y; total", "season=2", "joint"]),
    st.sampled_from([0.5, 0.95, 0.999999]),
    st.sampled_from([2, 3]),
)
def test_any_cells_give_an_ordered_result_or_an_interval_error(rows, x0, options, level, width):
    ranges = tuple(row[:1] for row in rows), tuple(row[1:width] for row in rows), (x0[: width - 1],)
    try:
        (row,) = REG_FORECAST(*ranges, level, options)
        ((chance,),) = REG_PROB(*ranges, 1.0, f"forecast; {options.replace('joint', '')}")
    except xi.IntervalError:
        return
    assert (row == NO_ANSWER) == (chance == "#N/A")
    if row != NO_ANSWER:
        assert np.isfinite(row).all()
        assert row[1] <= row[2]
        assert 0 <= chance <= 1


def test_a_gap_in_the_year_so_far_is_named():
    times = [float(month) for month in range(1, 31) if month != 27]
    ys, xs = tuple((100 + time + time % 3,) for time in times), tuple(zip(times))
    year = tuple((float(month),) for month in range(25, 37))
    sentences = [row[2] for row in REG_CHECK(ys, xs, year, options="forecast; total") if row[0] == "Warning"]
    assert any("x0 row 3: that period is past and has no value" in sentence for sentence in sentences)


@pytest.mark.parametrize(("length", "rows"), [(4, 20), (7, 60), (12, 48), (24, 200), (52, 160)])
def test_periods_that_are_only_numbered_get_the_season_that_they_show(length, rows):
    random, t = np.random.default_rng(length), np.arange(rows + length)
    usual = 100 + 0.2 * t + random.normal(0, 10, length)[t % length]
    model = xi.fit(usual[:rows] + random.normal(size=rows), t[:rows] + 1, forecast=True)
    assert model.forecast(t[rows:] + 1).fit == pytest.approx(usual[rows:], abs=5)
    assert f"repeats every {length} periods" in str(model.check())


def test_numbered_periods_seldom_get_a_season_by_luck():
    noise = np.random.default_rng(0).normal(size=(150, 40))
    models = [xi.fit(100 + y, np.arange(40) + 1, forecast=True) for y in (*noise, *noise.cumsum(axis=1))]
    assert sum(bool(model.method.calendar.cycles) for model in models) <= 8
