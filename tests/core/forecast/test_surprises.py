"""A history with one accident in it gives nearly the ranges of the same history without."""

from itertools import product

import numpy as np
import pytest

from xl_intervals.core.coverage import Coverage
from xl_intervals.core.methods.forecast import ForecastCalendar, Forecaster

TIMELINES = {
    "months": (60, ForecastCalendar({"year": 12})),
    "three years": (36, ForecastCalendar({"year": 12})),
    "two years": (24, ForecastCalendar({"year": 12})),
    "weeks": (160, ForecastCalendar({"year": 52.18}, 7)),
    "days": (400, ForecastCalendar({"week": 7}, 1)),
}
# What each period is multiplied by, given its distance from the accident.
ACCIDENTS = {
    "spike": lambda since: np.where(since == 0, 10, 1),
    "typo": lambda since: np.where(since == 0, 1000, 1),
    "lost period": lambda since: np.where(since == 0, 0, 1),
    "strike": lambda since: np.where((since >= 0) & (since < 4), 0.2, 1),
    "closure": lambda since: np.where((since >= 0) & (since < 5), 0, 1),
    "merger": lambda since: np.where(since < 0, 0.5, 1),
    "rebased": lambda since: np.where(since < 0, 1e4, 1),
}


def history(rows, calendar, seed):
    t, (noise, steps) = np.arange(rows + 6.0), np.random.default_rng(seed).normal(size=(2, rows + 6))
    season = 0.15 * np.sin(2 * np.pi * t / next(iter(calendar.cycles.values())))
    return t, 200 * np.exp(season + 0.03 * noise + 0.005 * steps.cumsum())


def forecast(t, y, rows, calendar):
    return Forecaster(t[:rows], y[:rows], calendar).at(t[rows:]).band(Coverage())


@pytest.mark.parametrize(("timeline", "accident"), list(product(TIMELINES, ACCIDENTS)))
def test_an_old_accident_leaves_later_ranges_usable(timeline, accident):
    (rows, calendar), found = TIMELINES[timeline], []
    for seed in range(8 if rows > 100 else 16):
        t, y = history(rows, calendar, seed)
        factors = ACCIDENTS[accident](t - (rows // 2 + seed % 8 - 4))
        clean, hit = forecast(t, y, rows, calendar), forecast(t, y * factors, rows, calendar)
        held = (hit.lower <= y[rows:]) & (y[rows:] <= hit.upper)
        found.append((np.mean((hit.upper - hit.lower) / (clean.upper - clean.lower)), held.mean()))
    widening, held = np.mean(found, axis=0)
    assert widening <= (2.5 if "years" in timeline else 1.8)
    assert held >= 0.9


# What each period is multiplied by, given its distance from the first that is forecast.
UPSETS = {
    "reopened a period ago": lambda since: np.interp(since, [-7, -6, -2, -1, 2], [1, 0, 0, 0.25, 1]),
    "reopened two periods ago": lambda since: np.interp(since, [-8, -7, -3, -2, 1], [1, 0, 0, 0.25, 1]),
    "a strike that will end": lambda since: np.where((since >= -3) & (since < 2), 0.2, 1),
    "a drop that will last": lambda since: np.where(since >= -3, 0.5, 1),
}


@pytest.mark.parametrize(("timeline", "upset"), list(product(TIMELINES, UPSETS)))
def test_a_recent_upset_may_be_undone_or_may_last(timeline, upset):
    (rows, calendar), held = TIMELINES[timeline], []
    for seed in range(16):
        t, y = history(rows, calendar, seed)
        y *= UPSETS[upset](t - rows)
        band = forecast(t, y, rows, calendar)
        held.append((band.lower <= y[rows:]) & (y[rows:] <= band.upper))
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize("timeline", TIMELINES)
@pytest.mark.parametrize("ago", [3, 10])
@pytest.mark.parametrize("rate", [1e-3, 1e3])
def test_a_new_currency_is_not_expected_to_go_back(timeline, ago, rate):
    rows, calendar = TIMELINES[timeline]
    t, y = history(rows, calendar, 0)
    band = forecast(t, np.where(t < rows - ago, y * rate, y), rows, calendar)
    assert np.array([band.lower, band.upper]) == pytest.approx(np.array([y[rows:]] * 2), rel=0.3)


def test_a_slump_is_not_forecast_below_zero_but_a_steady_fall_is():
    t, noise, calendar = np.arange(48.0), np.random.default_rng(0).normal(size=48), ForecastCalendar({})
    slump = np.interp(t, [0, 13, 16, 20, 24, 30, 47], [150, 160, 15, 70, 25, 40, 40]) + 6 * noise
    slump[:30:4] += 25
    assert forecast(t, slump, 30, calendar).lower.min() == 0
    assert forecast(t, 330 - 10 * t + 4 * noise, 30, calendar).fit[-1] < -50


def test_spikes_that_recur_stay_in_the_range():
    random, held = np.random.default_rng(0), []
    for _ in range(20):
        t = np.arange(530.0)
        y = 100 + 3 * random.normal(size=530) + 60 * (random.random(530) < 0.08)
        band = forecast(t, y, 500, ForecastCalendar({"week": 7}, 1))
        assert band.fit == pytest.approx(100, abs=6)
        assert band.upper.max() <= 260
        held.append((band.lower <= y[500:]) & (y[500:] <= band.upper))
    assert 0.93 <= np.mean(held) <= 0.995


def test_an_odd_last_value_may_be_a_one_off_or_a_new_level():
    t, y = history(60, ForecastCalendar({"year": 12}), 0)
    y[59] *= 2
    band = Forecaster(t[:60], y[:60], ForecastCalendar({"year": 12})).at(t[60:]).band(Coverage())
    assert (band.lower < y[60:]).all()
    assert (2 * y[60:] < band.upper).all()


@pytest.mark.parametrize("rate", [0.1, 0.25, 1.5])
@pytest.mark.parametrize("is_lumpy", [False, True])
def test_a_slow_sellers_upper_bound_holds_and_none_is_negative(rate, is_lumpy):
    random, t, held = np.random.default_rng(0), np.arange(54.0), []
    for _ in range(100):
        orders = random.poisson(rate, 48 + 300)
        y, later = np.split(random.gamma(2 * orders, 20) if is_lumpy else 1.0 * orders, [48])
        band = Forecaster(t[:48], y[:48], ForecastCalendar({"year": 12})).at(t[48:]).band(Coverage(one_sided=True))
        assert band.lower.min() >= 0
        held.append(later[:, None] <= band.upper)
    assert 0.94 <= np.mean(held) <= (0.975 if is_lumpy else 0.995)


def test_a_shop_that_has_sold_nothing_for_a_year_has_closed():
    t, y = history(36, ForecastCalendar({"year": 12}), 0)
    y[18:] = 0
    assert not Forecaster(t[:36], y[:36], ForecastCalendar({"year": 12})).at(t[36:]).band(Coverage()).upper.any()


def test_the_steep_end_of_a_smooth_curve_is_no_spike():
    random, t = np.random.default_rng(0), np.arange(300.0)
    for _ in range(10):
        slopes = 1 + 6 * np.maximum(t - 260, 0) / 40 + random.normal(0, 0.05, 300).cumsum()
        forecaster = Forecaster(t, 1e4 + slopes.cumsum(), TIMELINES["days"][1])
        assert not forecaster.fit.is_spike.any()
        assert forecaster.at(np.array([306.0])).centre() - 1e4 - slopes.sum() > 0.5 * 7 * slopes[-1]


# What each period is multiplied by.
HABITS = {
    "promotions": ("months", lambda t, random: 1 + 1.5 * (random.random(len(t)) < 0.15)),
    "restocking": ("weeks", lambda t, random: 1 - 0.7 * ((t + random.integers(17)) / 17 % 1)),
    "renewals in one week": ("weeks", lambda t, random: 1 + 4 * ((t - 162) % 52 == 0)),
}


@pytest.mark.parametrize("habit", HABITS)
def test_surprises_that_keep_coming_are_in_the_range(habit):
    timeline, factors = HABITS[habit]
    (rows, calendar), held, totals_held = TIMELINES[timeline], [], []
    for seed in range(40):
        t, y = history(rows, calendar, seed)
        y *= factors(t, np.random.default_rng(seed + 100))
        outlook = Forecaster(t[:rows], y[:rows], calendar).at(t[rows:])
        band, total = outlook.band(Coverage()), outlook.total().band(Coverage())
        held.append((band.lower <= y[rows:]) & (y[rows:] <= band.upper))
        totals_held.append(total.lower[0] <= y[rows:].sum() <= total.upper[0])
    assert np.mean(held) >= (0.9 if habit == "restocking" else 0.93)  # a cycle of 17 weeks is not learnt
    assert np.mean(totals_held) >= 0.9


def test_one_change_of_a_price_is_no_season():
    weeks = np.arange(83.0)
    band = forecast(weeks, np.where(weeks < 25, 3.0, 3.75), 70, TIMELINES["weeks"][1])
    assert band.fit == pytest.approx(np.full(13, 3.75), abs=0.15)


def test_a_peak_that_was_seen_once_may_or_may_not_come_again():
    weeks, noise = np.arange(83.0), np.random.default_rng(0).normal(0, 20, 83)
    once, again = (2000 * np.exp(-(((weeks - peak) / 4) ** 2)) for peak in (26, 78))
    band = forecast(weeks, 1000 + once + noise, 70, TIMELINES["weeks"][1])
    assert band.lower.max() <= 1100
    assert band.upper[8] >= 0.95 * (1000 + again[78])
