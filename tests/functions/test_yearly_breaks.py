"""Made-up businesses that close, or nearly close, at the same time each year."""

import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter

import xl_intervals as xi
from xl_intervals.core.methods.forecast import ForecastCalendar, breaks

DAYS = pd.date_range("2021-01-04", "2025-01-05")
NOISE = 0.05
DATE = 100 * DAYS.month + DAYS.day
IS_SUMMER, IS_WINTER = (DATE >= 620) & (DATE <= 901), (DATE < 410) | (DATE > 1017)
# name: the share of its usual level on each day
BUSINESSES = {
    "school": ~IS_SUMMER * (DAYS.day_of_week < 5) * 1.0,
    "campus": np.where(IS_SUMMER, 0.3, 1) * np.where(DAYS.day_of_week < 5, 1, 0.5),
    "resort": ~IS_WINTER * 1.0,
}


def drawn(usual, period="D", seed=0):
    """The usual values and a draw, averaged by period."""
    noise = np.exp(NOISE * np.random.default_rng(seed).normal(size=len(DAYS)))
    table = pd.DataFrame({"usual": 1000 * usual, "y": 1000 * usual * noise}, DAYS).resample(period).mean()
    return table.iloc[1:-1]


def forecast(table, until, ahead, **options):
    past, later = table.loc[:until], table.loc[until:].iloc[1 : ahead + 1]
    model = xi.fit(past.y.to_numpy(), past.index, forecast=True, as_is=True, **options)
    return model, model.forecast(later.index), later


def findings(model):
    return " ".join(str(finding) for finding in model.check())


@pytest.mark.parametrize("name", BUSINESSES)
@pytest.mark.parametrize(("period", "ahead"), [("D", 200), ("W", 29), ("MS", 6)])
def test_the_range_holds_and_is_narrow_in_and_out_of_season(name, period, ahead):
    held, totals_held = [], []
    for seed, until in enumerate(pd.date_range("2023-07-01", periods=12, freq="MS")):
        model, band, later = forecast(drawn(BUSINESSES[name], period, seed), until, ahead)
        held += list((band.lower <= later.y) & (later.y <= band.upper))
        total, busiest = model.forecast(later.index, total=True), drawn(BUSINESSES[name], period).usual.max()
        totals_held.append(total.lower[0] <= later.y.sum() <= total.upper[0])
        assert np.median(np.abs(band.fit - later.usual)) <= 0.08 * busiest  # a month has 20 to 23 weekdays
        assert np.median(band.upper - band.lower) <= 0.4 * busiest
    assert np.mean(held) >= (0.9 if period == "MS" else 0.92)  # of only 72 months
    assert sum(totals_held) >= 11


def test_the_middle_of_a_closed_season_is_exactly_zero():
    _, band, later = forecast(drawn(BUSINESSES["resort"]), "2023-10-01", 182)
    assert not band.upper[later.index.month <= 3].any()
    assert band.lower[:5].min() > 700


def test_a_break_may_come_or_end_a_few_days_off():
    early = (DAYS.day_of_year > 170 - 5 * (DAYS.year == 2024)) & (DAYS.day_of_year < 245 - 5 * (DAYS.year == 2024))
    _, band, later = forecast(drawn(~early * 1.0), "2024-06-01", 110)
    assert np.mean((band.lower <= later.y) & (later.y <= band.upper)) >= 0.97


def test_a_break_may_move_with_easter():
    near_easter = np.array([abs((day - easter(day.year)).days) <= 6 for day in DAYS.date])
    _, band, later = forecast(drawn(~(IS_SUMMER | near_easter) * 1.0), "2024-03-01", 45)
    assert not band.lower[later.usual == 0].any()


def test_one_season_is_enough_to_expect_the_next():
    _, band, later = forecast(drawn(BUSINESSES["resort"], "W"), "2022-03-06", 20)
    assert band.fit[-5:] == pytest.approx(later.usual[-5:], rel=0.3)


def test_a_closure_that_did_not_come_back_is_not_expected():
    strike = (DAYS >= "2022-06-01") & (DAYS < "2022-07-01")
    model, band, _ = forecast(drawn(~strike * 1.0), "2024-05-20", 60)
    assert band.lower.min() > 700
    assert "break" not in findings(model)


def test_a_closure_seen_once_only_widens_the_range_at_its_date():
    model, band, later = forecast(drawn(~IS_SUMMER * 1.0), "2022-04-01", 120)
    assert band.fit.min() > 800
    assert not band.lower[later.index.month == 7].any()
    assert band.lower[later.index.month == 4].min() > 600
    assert "too short to show whether that happens each year" in findings(model)


def test_a_reopening_that_is_overdue_may_not_come():
    _, band, _ = forecast(drawn(~(IS_WINTER | (DAYS.year == 2024)) * 1.0), "2024-05-10", 30)
    assert not band.lower.any()


def test_a_driver_that_marks_the_breaks_says_when_the_next_is():
    table = drawn(~IS_SUMMER * 1.0).assign(hours=lambda table: 8.0 * (table.usual > 0)).loc[:"2024-06-01"]
    model = xi.fit(table.y.to_numpy(), {"Day": table.index, "Hours": table.hours.to_numpy()}, forecast=True)
    band = model.forecast({"Day": pd.to_datetime(["2024-07-15"]), "Hours": [8.0]})
    assert band.fit == pytest.approx([1000], rel=0.1)


def test_the_check_names_the_break_and_the_parts_add_up():
    model, _, later = forecast(drawn(BUSINESSES["campus"]), "2024-06-01", 60)
    assert "takes a break at the same time each year, such as 2023-06-20 to 2023-09-01" in findings(model)
    parts = model.method.contributions(model.method.next_periods(60))
    is_summer = later.index.month == 7
    assert parts.season[is_summer].mean() == pytest.approx(-0.7 * 1000 * 6 / 7, rel=0.15)


@pytest.mark.parametrize(
    ("year", "rows"), [(12, 24), (12, 36), (52.18, 70), (52.18, 110), (365.25, 250), (365.25, 500)]
)
def test_a_slow_sellers_zeros_are_no_breaks(year, rows):
    random, periods = np.random.default_rng(0), np.arange(float(rows))
    sales = (random.random((300, rows)) < random.uniform(0.2, 0.95, (300, 1))) * random.gamma(2, 50, (300, rows))
    found = [
        breaks.find(periods, y, np.empty((0, rows)), ForecastCalendar({"year": year}, 365.25 / year)) for y in sales
    ]
    assert sum(each is not None and each.is_sure.any() for each in found) <= 3


def test_a_closed_month_is_not_said_to_have_no_rows():
    table = drawn(BUSINESSES["resort"])
    assert "no rows" not in findings(xi.fit(table.y.to_numpy(), table.index, forecast=True, per="month"))
