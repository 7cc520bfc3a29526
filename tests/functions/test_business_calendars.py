"""Forecasts of weeks, days and hours, against made-up businesses whose truth is known and against public series."""

import subprocess
import sys

import holidays
import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter
from pandas.tseries.offsets import BDay

import xl_intervals as xi
from benchmarks import forecast_business, forecast_cases
from tests.support import businesses
from xl_intervals.core.methods.forecast.dates import Dates
from xl_intervals.core.methods.forecast.feasts import days_of_feasts

COMMUTERS = businesses.commuters(1461)
# name: the business, and the rows of history and ahead
WORLDS = {
    "commuters": (businesses.commuters(1500), 1096, 28),
    "shop": (businesses.shop(1200), 800, 28),
    "weekly store": (businesses.weekly_store(275), 209, 13),
    "call centre": (businesses.call_centre(1500), 1008, 48),
}


def fitted(business, rows, seed=0, **options):
    y = business.draw(np.random.default_rng(seed))
    return xi.fit(y[:rows], business.dates[:rows], forecast=True, **options), y


def effects(model):
    found = model.coef()
    return dict(zip(found.terms, found.estimate, strict=True))


@pytest.mark.parametrize("world", WORLDS)
def test_ranges_hold_and_are_nearly_as_narrow_as_the_truth_allows(world):
    business, rows, ahead = WORLDS[world]
    random, found = np.random.default_rng(1), []
    for origin in np.linspace(rows, len(business.dates) - ahead, 20).astype(int):
        y, past, later = business.draw(random), slice(origin - rows, origin), slice(origin, origin + ahead)
        model, is_open = xi.fit(y[past], business.dates[past], forecast=True), y[later] > 0
        wide, narrow = (model.forecast(business.dates[later], level) for level in (0.95, 0.8))
        total = model.forecast(business.dates[later], total=True)
        least = 2 * 1.96 * y[later] * np.hypot(business.noise, business.drift * np.sqrt(np.arange(1, ahead + 1)))
        held = [((band.lower <= y[later]) & (y[later] <= band.upper))[is_open].mean() for band in (wide, narrow)]
        is_total_held = total.lower[0] <= y[later].sum() <= total.upper[0]
        found.append((*held, is_total_held, (wide.upper - wide.lower).sum() / least.sum()))
    wide, narrow, total, width = np.mean(found, axis=0)
    assert 0.93 <= wide <= 0.998
    assert 0.76 <= narrow <= 0.91
    assert total >= 0.9
    assert 1 <= width <= 1.6


def test_public_series_are_covered_and_score_better_than_chronos(public_data, monkeypatch):
    monkeypatch.setattr(forecast_cases, "FOLDER", public_data / "series")
    table = forecast_business.by_collection(case for case in forecast_cases.all_cases() if case.number % 6 == 2)
    means = table.mean()
    assert 0.93 <= means["95%"] <= 0.97
    assert 0.76 <= means["80%"] <= 0.85
    assert min(means[f"{weeks} weeks"] for weeks in forecast_business.WEEKS_IN_TOTALS) >= 0.93
    assert means.chronos <= 0.9
    assert table.upper["monthly-car-parts"] >= 0.94


def test_easter_is_where_dateutil_puts_it():
    sundays = np.array([np.datetime64(easter(year)) for year in range(1600, 2400)]).astype(np.int64)
    assert not Dates(sundays.astype(float)).after_easter.any()


@pytest.mark.parametrize(
    ("country", "day"),
    [
        ("US", "2022-07-04"),  # a fixed date, which was a Saturday and a Sunday in the last two years
        ("US", "2022-11-24"),  # a fourth Thursday
        ("US", "2022-05-30"),  # a last Monday
        ("DE", "2022-04-15"),  # Good Friday
        ("DE", "2022-05-26"),  # 39 days after Easter
        ("FR", "2022-07-14"),
    ],
)
def test_a_holiday_is_learnt_with_no_country_named(country, day):
    business = businesses.commuters(1461, country)
    row = business.dates.get_loc(day)
    model, y = fitted(business, row - 10)
    band = model.forecast(business.dates[[row - 7, row]])
    assert band.fit == pytest.approx(y[[row - 7, row]], rel=0.2)
    assert band.lower[1] <= y[row] <= band.upper[1]


def test_the_range_allows_for_a_day_off_in_lieu_of_a_sunday():
    row = COMMUTERS.dates.get_loc("2022-12-26")
    model, y = fitted(COMMUTERS, row - 10)
    band = model.forecast(COMMUTERS.dates[[row]])
    assert band.lower < y[row] < band.fit < 0.6 * y[row - 7]


def test_a_named_country_brings_holidays_that_the_history_has_not_seen():
    business = businesses.commuters(400, "US", "2023-01-01")
    row = business.dates.get_loc("2023-11-23")
    (named, y), (unnamed, _) = fitted(business, row - 5, holidays="us"), fitted(business, row - 5)
    assert named.forecast(business.dates[[row]]).fit == pytest.approx(y[row], rel=0.25)
    assert unnamed.forecast(business.dates[[row]]).fit > 2 * y[row]
    assert not [term for term in effects(fitted(business, row, holidays="none")[0]) if "Holiday" in term]


def test_no_holiday_is_made_up():
    plain = COMMUTERS._replace(usual=np.full(1461, 100.0))
    made_up = [fitted(plain, 1096, seed)[0].method.forecaster.fit.holidays.single for seed in range(10)]
    assert sum(map(len, made_up)) <= 10


def test_easter_moves_between_months():
    months = pd.date_range("2012-01-01", "2024-04-01", freq="MS")
    has_easter = np.array([(easter(month.year) - pd.Timedelta(days=2)).month == month.month for month in months])
    y = 100 + 20 * has_easter + np.random.default_rng(0).normal(size=len(months))
    assert xi.fit(y[:-2], months[:-2]).forecast(months[-2:]).fit == pytest.approx([120, 100], abs=4)


def test_months_follow_their_working_days_and_a_leap_day():
    months = pd.date_range("2018-01-01", "2025-01-01", freq="MS")
    days = months.to_numpy().astype("datetime64[D]")
    usual = 100 * np.busday_count(days[:-1], days[1:]) + 150 * (np.diff(days).astype(int) == 29)
    model = xi.fit(usual[:72] + np.random.default_rng(0).normal(0, 20, 72), months[:72], forecast=True)
    assert model.forecast(months[72:84]).fit == pytest.approx(usual[72:], abs=70)
    assert effects(model)["Holiday: One more working day"] == pytest.approx(100, rel=0.15)


@pytest.mark.parametrize(
    ("code", "times", "message"),
    [
        ("XX", COMMUTERS.dates, "no known country"),
        ("DE-ZZ", COMMUTERS.dates, 'DE has no region "ZZ"'),
        ("US", np.arange(100), "needs a timeline of calendar dates"),
    ],
)
def test_a_calendar_that_cannot_be_used_is_refused(code, times, message):
    with pytest.raises(xi.IntervalError, match=message):
        xi.fit(COMMUTERS.usual[:100], times[:100], forecast=True, holidays=code)


def test_the_holidays_package_waits_until_a_country_is_named():
    code = "import sys, xl_intervals as xi; days = [*range(45000, 45099)]"
    code += "; xi.fit([day % 7 + day % 3 for day in days], days).forecast(45100)"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'holidays' not in sys.modules"], check=True)


def test_a_closed_day_is_forecast_as_exactly_zero_and_pay_day_is_seen():
    shop = businesses.shop(900)
    row = shop.dates.get_loc("2021-06-01")
    model, _ = fitted(shop, row - 3)
    band = model.forecast(shop.dates[row - 2 : row + 2])
    assert (band.lower[0], band.upper[0]) == (0, 0)
    assert band.fit[2] / band.fit[3] == pytest.approx(shop.usual[row] / shop.usual[row + 1], rel=0.1)


def test_quiet_hours_do_not_make_a_slow_seller():
    centre, random = businesses.call_centre(1056), np.random.default_rng(0)
    calls = random.poisson(centre.usual - 19.9).astype(float)
    band = xi.fit(calls[:1008], centre.dates[:1008]).forecast(centre.dates[1008:])
    assert band.lower.min() == 0
    assert band.upper[3] <= 4 < 130 <= band.lower[10]
    assert np.mean((band.lower <= calls[1008:]) & (calls[1008:] <= band.upper)) >= 0.9


def test_a_weekend_is_no_new_level_for_a_line_that_closes_at_night():
    hours = pd.date_range("2024-03-04", periods=23 * 24, freq="h")
    usual = 900.0 * ((hours.hour >= 7) & (hours.hour < 21)) * np.where(hours.day_of_week < 5, 1, 0.3)
    for seed in range(10):
        random = np.random.default_rng(seed)
        calls = random.poisson(usual * np.exp(random.normal(0, 0.07, 23)).repeat(24))
        band = xi.fit(calls[:504], hours[:504], forecast=True, as_is=True).forecast(hours[504:])
        assert band.fit == pytest.approx(usual[504:], rel=0.25)


def test_hours_that_wander_do_not_return():
    hours, walks = pd.date_range("2024-03-04", periods=1056, freq="h"), np.random.default_rng(0).normal(size=(20, 1056))
    bands = [(xi.fit(y[:1008], hours[:1008]).forecast(hours[1008:]), y) for y in 1000 + walks.cumsum(axis=1)]
    assert np.mean([(band.lower <= y[1008:]) & (y[1008:] <= band.upper) for band, y in bands]) >= 0.9
    assert np.mean([abs(band.fit[-1] - y[1007]) for band, y in bands]) <= 0.35 * np.sqrt(48)


def test_season_sets_the_one_cycle():
    assert list(fitted(COMMUTERS, 800)[0].method.forecaster.fit.places()) == ["week", "holidays", "year"]
    assert list(fitted(COMMUTERS, 800, season=7, holidays="none")[0].method.forecaster.fit.places()) == ["season"]


def test_effects_are_the_true_ones():
    model, y = fitted(COMMUTERS, 1096)
    found, level = effects(model), np.exp(np.log(y[1040:1096] / COMMUTERS.usual[1040:1096]).mean()) * 1e4
    assert found["Season: Sunday"] - found["Season: Tuesday"] == pytest.approx(-0.65 * level, rel=0.1)
    assert found["Season: September"] - found["Season: March"] == pytest.approx(0.16 * 0.77 * level, rel=0.35)
    assert found["Holiday: Thanksgiving"] == pytest.approx(-0.65 * 0.77 * level, rel=0.15)


@pytest.mark.parametrize(
    ("name", "expected", "within"),
    [("hourly", [100, 110], 3), ("office-hours", [128, 119], 3), ("twice-a-month", [124, 165], 3)],
)
def test_untidy_timelines_go_on_with_their_cycle(public_data, name, expected, within):
    table = pd.read_csv(public_data / "untidy" / f"{name}.csv")
    assert xi.fit(table.y, table.t).forecast(periods=2).fit == pytest.approx(expected, abs=within)


def test_a_rebased_rate_is_forecast_as_from_the_rows_since(public_data):
    table = pd.read_csv(public_data / "untidy" / "rebased-rate.csv")
    band = xi.fit(table.y, table.t).forecast(periods=1)
    assert [*band.fit, *band.lower, *band.upper] == pytest.approx([15.49, 15.44, 15.55], abs=0.02)


def widths_over_the_truth(dates, draw, ahead, deviation, seeds=6):
    """The mean width of the last 95% ranges, over that of a normal with this standard deviation, and the share held."""
    found = []
    for seed in range(seeds):
        y = draw(np.random.default_rng(seed))
        band = xi.fit(y[:-ahead], dates[:-ahead], forecast=True).forecast(dates[-ahead:])
        held = (band.lower <= y[-ahead:]) & (y[-ahead:] <= band.upper)
        found.append((np.mean((band.upper - band.lower)[ahead // 2 :]) / (2 * 1.96 * deviation), held.mean()))
    return np.mean(found, axis=0)


@pytest.mark.parametrize(
    ("step", "rows", "ahead", "cycle", "fading"), [("D", 1150, 56, 365.25, 0.6), ("h", 1056, 48, 24, 0.8)]
)
def test_a_smooth_series_is_not_taken_to_have_momentum(step, rows, ahead, cycle, fading):
    """Like the demand for gas, it follows a weather that changes smoothly and always comes back."""
    response = np.convolve(*[fading ** np.arange(60)] * 2)
    usual = 100 + 30 * np.cos(2 * np.pi * np.arange(rows) / cycle)

    def draw(random):
        return usual + 5 * np.convolve(random.normal(size=rows + 118), response, "valid") / np.hypot.reduce(response)

    width, held = widths_over_the_truth(pd.date_range("2021-01-04", periods=rows, freq=step), draw, ahead, 5)
    assert width <= 1.7
    assert held >= 0.9


@pytest.mark.parametrize(
    ("step", "is_paid", "term"),
    [
        ("D", lambda dates: np.arange(len(dates)) % 14 == 4, "Season: fortnightly, as on 2021-07-09"),
        ("W-MON", lambda dates: np.arange(len(dates)) % 2 == 1, "Season: fortnightly, as on 2024-06-24"),
        ("W-MON", lambda dates: (dates + pd.Timedelta(days=7)).month != dates.month, "Season: week 5 of the month"),
    ],
)
def test_a_fortnight_and_the_week_of_a_months_end_are_learnt(step, is_paid, term):
    dates = pd.date_range("2021-01-04", periods=194, freq=step)
    usual = 100 + 80 * is_paid(dates)
    width, held = widths_over_the_truth(dates, lambda random: usual + 5 * random.normal(size=194), 14, 5)
    assert width <= 1.7
    assert held >= 0.9
    y = usual + 5 * np.random.default_rng(0).normal(size=194)
    assert effects(xi.fit(y[:180], dates[:180], forecast=True))[term] > 30


def quarter_end_rush(dates, last_month):
    days_left = np.asarray((dates + pd.offsets.QuarterEnd(0, startingMonth=last_month) - dates).days)
    return 100 + 200 * np.exp(-days_left / 6)


@pytest.mark.parametrize(("step", "rows", "ahead"), [("D", 400, 91), ("B", 250, 65)])
@pytest.mark.parametrize("last_month", [1, 3])
def test_the_rush_at_a_quarters_end_is_learnt(step, rows, ahead, last_month):
    dates = pd.date_range("2021-01-04", periods=rows + ahead, freq=step)
    usual = quarter_end_rush(dates, last_month)
    width, held = widths_over_the_truth(dates, lambda random: usual + 5 * random.normal(size=len(dates)), ahead, 5)
    assert width <= 3.5  # a range that had to span the rush would be 10 times too wide
    assert held >= 0.9


@pytest.mark.parametrize("is_fiscal", [False, True])
def test_weeks_show_the_rush_in_calendar_quarters_and_in_those_of_13_weeks(is_fiscal):
    days = pd.date_range("2021-01-04", periods=7 * 130)
    weekly = quarter_end_rush(days, 3).reshape(-1, 7).mean(axis=1)
    dates, usual = days[6::7], 100 + 120 * (np.arange(130) % 13 == 11) if is_fiscal else weekly
    width, held = widths_over_the_truth(dates, lambda random: usual + 5 * random.normal(size=130), 13, 5)
    assert width <= 1.7
    assert held >= 0.9
    found = effects(xi.fit(usual + 5 * np.random.default_rng(0).normal(size=130), dates, forecast=True))
    assert found["Season: week 13 of the calendar quarter"] - found["Season: week 6 of the calendar quarter"] > 30


def on_working_day(dates, day, roll):
    return np.asarray(dates == pd.DatetimeIndex([roll(each.replace(day=day)) for each in dates]))


def days_in_each_month(months, first, every):
    return pd.Series(1, pd.date_range(first, "2030", freq=every)).resample("MS").sum()[months].to_numpy()


@pytest.mark.parametrize(
    ("step", "rows", "count", "term"),
    [
        ("D", 200, lambda dates: dates.day == 20, "day 20 of the month"),
        ("B", 160, lambda dates: on_working_day(dates, 10, BDay().rollforward), "or the working day after"),
        ("B", 160, lambda dates: on_working_day(dates, 25, BDay().rollback), "or the working day before"),
        ("W-MON", 130, lambda dates: (dates.day <= 20) & (dates.day > 13), "day 20 of the month"),
        ("MS", 48, lambda dates: days_in_each_month(dates, "2021-01-01", "7D"), "one more Friday"),
        ("MS", 48, lambda dates: days_in_each_month(dates, "2021-01-08", "14D"), "Friday, as on 2024-01-05"),
    ],
)
def test_days_on_which_money_falls_due_are_learnt(step, rows, count, term):
    ahead = 12 if step == "MS" else 35
    dates = pd.date_range("2021-01-04", periods=rows + ahead, freq=step)
    usual = 100 + 80 * np.asarray(count(dates))
    y = usual + 4 * np.random.default_rng(0).normal(size=len(dates))
    model = xi.fit(y[:rows], dates[:rows], forecast=True)
    band = model.forecast(dates[rows:])
    assert band.fit == pytest.approx(usual[rows:], abs=12)
    assert ((band.lower < usual[rows:]) & (usual[rows:] < band.upper)).all()
    assert np.mean(band.upper - band.lower) < 40
    assert [size for name, size in effects(model).items() if name.endswith(term)] == [pytest.approx(80, abs=12)]


FEASTS = [("SG", "Chinese New Year"), ("SA", "Eid al-Fitr"), ("SA", "Eid al-Adha"), ("IN", "Diwali")]


def official_days(country, feast):
    calendar = holidays.country_holidays(country, years=range(2001, 2031), language="en_US")
    days = np.array(sorted(day for day, name in calendar.items() if feast in name and "observed" not in name), "M8[D]")
    return days[np.append(True, np.diff(days).astype(int) > 20)].astype(int)


@pytest.mark.parametrize("at", range(len(FEASTS)))
def test_lunar_feasts_are_within_a_day_of_the_official_ones(at):
    official = official_days(*FEASTS[at])
    misses = np.abs(days_of_feasts(official[0], official[-1])[at][:, None] - official).min(axis=0)
    assert len(misses) >= 30
    assert misses.max() <= 1
    assert np.mean(misses == 0) >= 0.75


@pytest.mark.parametrize(("step", "ahead", "noise"), [("D", 360, 6), ("W", 52, 3), ("MS", 12, 1.5)])
@pytest.mark.parametrize("feast", [FEASTS[1], FEASTS[3]])
def test_the_run_up_to_a_lunar_feast_is_learnt_with_no_country(step, ahead, noise, feast):
    days = pd.date_range("2017", "2022-12-31")
    since = days.to_numpy().astype("M8[D]").astype(int) - official_days(*feast)[:, None]
    usual = pd.Series(100 + np.interp(since, [-22, -1, 0], [0, 90, 0]).sum(axis=0), days).resample(step).mean()[1:-1]
    y = usual + noise * np.random.default_rng(0).normal(size=len(usual))
    model = xi.fit(y[:-ahead], y.index[:-ahead], forecast=True)
    miss = np.abs(model.forecast(y.index[-ahead:]).fit - usual[-ahead:])
    assert np.quantile(miss, 0.98) < 3 * noise
    assert any(name.endswith(feast[1]) for name in effects(model))
    without = xi.fit(y[:-ahead], y.index[:-ahead], forecast=True, holidays="none")
    assert not any(name.endswith(feast[1]) for name in effects(without))


@pytest.mark.parametrize(("step", "rows", "ahead"), [("D", 800, 365), ("B", 570, 261)])
def test_a_sale_on_the_same_dates_each_year_is_forecast_to_the_day(step, rows, ahead):
    dates = pd.date_range("2021-01-04", periods=rows + ahead, freq=step)
    usual = 100 + 70 * np.asarray((dates.month == 9) & (dates.day >= 8) & (dates.day < 23))
    y = usual + 5 * np.random.default_rng(0).normal(size=len(dates))
    model = xi.fit(y[:rows], dates[:rows], forecast=True)
    band = model.forecast(dates[rows:])
    assert band.fit == pytest.approx(usual[rows:], abs=15)
    assert np.mean(band.upper - band.lower) < 40
    assert effects(model)["Season: the step on 8 September"] > 40


def test_one_accident_or_a_peak_in_july_and_december_is_no_due_day():
    random = np.random.default_rng(0)
    for first in pd.date_range("2015", periods=20, freq="5MS"):
        days, months = pd.date_range(first, periods=130), pd.date_range(first, periods=24, freq="MS")
        for dates, extra in ((days, np.arange(130) == 70), (months, np.isin(months.month, (7, 12)))):
            model = xi.fit(100 + 50 * extra + random.normal(size=len(dates)), dates, forecast=True)
            assert "due days" not in model.method.forecaster.fit.places()


@pytest.mark.parametrize(("step", "rows"), [("W", 35), ("W", 60), ("D", 120), ("D", 400), ("MS", 36)])
def test_no_rare_pattern_is_made_up(step, rows):
    dates, random = pd.date_range("2021-01-04", periods=rows, freq=step), np.random.default_rng(0)
    fits = [xi.fit(100 + random.normal(size=rows), dates, forecast=True).method.forecaster.fit for _ in range(40)]
    assert sum(not {"month", "fortnight", "quarter", "due days"}.isdisjoint(fit.places()) for fit in fits) <= 2


def test_weekends_may_have_a_season_of_their_own():
    dates = pd.date_range("2020-01-06", "2023-07-16")
    usual = 100 + 40 * (dates.day_of_week >= 5) * businesses.year_wave(dates, 190)
    y = usual + 5 * np.random.default_rng(0).normal(size=len(dates))
    assert xi.fit(y[:-120], dates[:-120]).forecast(dates[-7:]).fit == pytest.approx(usual[-7:], abs=6)


def test_an_occupancy_that_is_often_full_is_not_forecast_above_that():
    days = pd.date_range("2022-01-03", periods=428)
    y = np.minimum(90 + days.day_of_week + 4 * np.random.default_rng(0).normal(size=428), 100).to_numpy()
    model = xi.fit(y[:400], days[:400])
    assert model.forecast(days[400:]).upper.max() == 100


def test_a_total_allows_for_a_yearly_pattern_that_the_history_is_too_short_to_show():
    weeks, random, held = pd.date_range("2022-01-02", periods=43, freq="W"), np.random.default_rng(0), []
    for _ in range(100):
        y = 100 + 10 * businesses.year_wave(weeks, random.uniform(0, 365)) + 4 * random.normal(size=43)
        band = xi.fit(y[:30], weeks[:30], forecast=True).forecast(weeks[30:], total=True)
        held.append(band.lower[0] <= y[30:].sum() <= band.upper[0])
    assert np.mean(held) >= 0.93
