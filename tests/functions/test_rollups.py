"""Forecasts under `by`, and their sums, on made-up series."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from xl_intervals.functions.cache import model_for
from xl_intervals.inputs.options import parse_options
from xl_intervals.udfs import REG_CHECK, REG_FORECAST, REG_PROB, REG_QUANTILE

MONTHS = pd.date_range("2020-01-01", periods=66, freq="MS")
PAST, NEXT, THIS_YEAR = MONTHS[:54], MONTHS[54:], MONTHS[48:60]


def long_table(series, months=PAST):
    shops = [f"S{at:03}" for at in range(len(series))]
    columns = {"Month": np.tile(months, len(shops)), "Shop": np.repeat(shops, len(months))}
    return pd.DataFrame(columns | {"Sales": np.ravel(series)})


def walks(count, shared=0.5, seed=0, length=54):
    common, *own = np.random.default_rng(seed).normal(size=(count + 1, length))
    return 200 + (np.sqrt(shared) * common + np.sqrt(1 - shared) * np.array(own)).cumsum(axis=1)


def fitted(data, **options):
    return xi.fit(data.Sales, data.drop(columns="Sales"), forecast=True, **({"by": "Shop"} | options))


def at(months, shop="*", **more):
    return pd.DataFrame({"Month": months, "Shop": shop} | more)


def cells(data):
    return (tuple(data.columns), *map(tuple, data.astype(object).values.tolist()))


def ranges(data):
    return cells(data[["Sales"]]), cells(data.drop(columns="Sales"))


def lines(data, x0):
    return REG_CHECK(*ranges(data), cells(x0), 0.95, "forecast; by=Shop")


def said(data, x0, words):
    return [status for status, _, sentence in lines(data, x0) if words in sentence]


def without(data, shop, months):
    return data[~((data.Shop == shop) & data.Month.isin(months))]


DATA = long_table(walks(4))


@pytest.mark.parametrize("total", [False, True])
def test_copies_of_one_series_have_its_range_times_their_number(total):
    model = fitted(long_table(walks(5, shared=1)))
    one, five = (model.pi(at(NEXT, shop), total=total) for shop in ("S000", "*"))
    np.testing.assert_allclose([five.lower, five.upper], [5 * one.lower, 5 * one.upper], rtol=1e-3)


@pytest.mark.parametrize("shared", [0.0, 0.3, 0.9])
def test_next_months_range_follows_the_true_spread_of_the_sum(shared):
    bands = [fitted(long_table(walks(16, shared, seed))).pi(at(NEXT[:1])) for seed in range(6)]
    true = 2 * 1.96 * np.sqrt(16 + 16 * 15 * shared)
    assert 0.85 < np.mean([band.upper - band.lower for band in bands]) / true < 1.4


@pytest.mark.parametrize("options", [{}, {"log_y": True}])
def test_means_add_up_to_subtotals_and_the_grand_total(options):
    data = DATA.assign(Region=np.where(DATA.Shop < "S002", "East", "West"))
    model = fitted(data, by=["Region", "Shop"], **options)
    each = model.forecast(periods=12, mean=True).fit.reshape(2, 2, 12)
    np.testing.assert_allclose(model.pi(at(NEXT, Region="West"), mean=True).fit, each[1].sum(axis=0), rtol=1e-13)
    np.testing.assert_allclose(model.pi(at(NEXT, Region="*"), mean=True).fit, each.sum(axis=(0, 1)), rtol=1e-13)
    np.testing.assert_allclose(model.forecast(periods=12, mean=True, total=True).fit, each.sum(), rtol=1e-13)
    assert model.next_periods(12)[13] == ("2024-08-01", "S001", "East")


def test_the_years_outlook_counts_the_months_so_far_in_every_function():
    so_far, arguments = DATA.Sales[DATA.Month >= "2024"].sum(), (*ranges(DATA), cells(at(THIS_YEAR)))
    (rest,) = REG_FORECAST(*ranges(DATA), cells(at(NEXT[:6])), 0.9, "by=Shop; total")[1:]
    (year,) = REG_FORECAST(*arguments, 0.9, "by=Shop; total")[1:]
    np.testing.assert_allclose(year, np.add(rest, so_far))
    assert REG_PROB(*arguments, year[2], "forecast; by=Shop; total")[1][0] == pytest.approx(0.05)
    assert REG_QUANTILE(*arguments, 0.05, "forecast; by=Shop; total")[1][0] == pytest.approx(year[1])


def test_a_total_of_weeks_is_never_wider_than_its_series_in_step_nor_much_wider_where_they_are_independent():
    weeks = pd.date_range("2022-01-02", periods=58, freq="W")
    shares = []
    for shared in (0.0, 0.5, 1.0):
        model = fitted(long_table(walks(16, shared, length=45), weeks[:45]))
        bands = [model.forecast(at(weeks[45:], shop), total=True) for shop in ("*", *(f"S{n:03}" for n in range(16)))]
        whole, *each = (band.upper[0] - band.lower[0] for band in bands)
        shares.append(whole / sum(each))
    assert shares[0] < 0.4 < 0.5**0.5 < shares[1] < 1  # the truth is 0.25, 0.73 and 1
    assert shares[2] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("step", "length", "year"), [("MS", 54, 12), ("W", 110, 52.18)])
def test_series_that_are_fitted_together_get_the_forecasts_that_they_would_alone(step, length, year):
    dates = pd.date_range("2020-01-05", periods=length + 6, freq=step)
    turns = 2 * np.pi * np.arange(length) / year
    series = walks(14, length=length) + np.arange(14)[:, None] ** 2 / 5 * np.sin(turns)
    series[::3] += 15 * (dates[:length].strftime("%m%d") >= "1225")
    series[1, 30:] += 60
    series[2] -= 200  # which leaves it one scale
    together = fitted(long_table(series, dates[:length])).forecast(periods=6)
    alone = [xi.fit(y, dates[:length], forecast=True).forecast(dates[length:]) for y in series]
    assert together.lower == pytest.approx(np.concatenate([band.lower for band in alone]), rel=1e-9)
    assert together.upper == pytest.approx(np.concatenate([band.upper for band in alone]), rel=1e-9)


def test_rows_with_no_y_give_the_same_total_as_a_star():
    data = pd.concat([DATA, long_table(np.full((4, 12), np.nan), NEXT)], ignore_index=True)
    own, starred = fitted(data).pi(total=True), fitted(DATA).pi(at(NEXT), total=True)
    np.testing.assert_allclose([own.lower, own.upper], [starred.lower, starred.upper])


def test_a_new_shop_counts_as_nothing_before_it_opened():
    data = without(DATA, "S001", PAST[:50])
    model = fitted(data)
    year, rest = (model.pi(at(months), total=True).fit for months in (THIS_YEAR, NEXT[:6]))
    assert year - rest == pytest.approx(data.Sales[data.Month >= "2024"].sum())
    assert not [line for line in lines(data, at(THIS_YEAR)) if line[1] == "Why #N/A"]


def test_a_shop_that_lags_is_forecast_from_where_it_ends():
    data = without(DATA, "S001", PAST[-2:])
    model = fitted(data)
    late = model.pi(at(PAST[-1:], "S001"), mean=True).fit
    assert model.pi(at(PAST[-1:]), mean=True).fit == pytest.approx(late + data.Sales[data.Month == PAST[-1]].sum())
    assert model.pi(at(NEXT), total=True).fit == pytest.approx(model.forecast(periods=12, mean=True).fit.sum())
    assert said(data, at(NEXT), "S001: Its data end in 2024-04-01, 2 months before") == ["Warning"]


@pytest.mark.parametrize("months", [2, 30])
def test_a_shop_that_has_stopped_adds_nothing_and_is_named(months):
    data = without(DATA, "S001", PAST[months:])
    with pytest.raises(xi.IntervalError, match=r'"S001" end long before'):
        fitted(data).forecast(periods=12, total=True)
    told, rest = fitted(data, stopped=True), fitted(DATA[DATA.Shop != "S001"])
    np.testing.assert_allclose(told.pi(at(NEXT)).upper, rest.pi(at(NEXT)).upper)
    assert said(data, at(NEXT), "taken to have stopped") == ["Warning"]


def test_a_formula_leaves_out_a_stopped_shop_only_when_told_to():
    data = ranges(without(DATA, "S001", PAST[30:]))
    with pytest.raises(xi.IntervalError, match=r'"S001" end long before.*"stopped"'):
        REG_FORECAST(*data, cells(at(NEXT)), 0.95, "by=Shop")
    rest = REG_FORECAST(*ranges(DATA[DATA.Shop != "S001"]), cells(at(NEXT)), 0.95, "by=Shop")
    np.testing.assert_allclose(REG_FORECAST(*data, cells(at(NEXT)), 0.95, "by=Shop; stopped")[1:], rest[1:])


def test_a_total_under_a_name_of_its_own_is_not_counted_twice():
    data = pd.concat([DATA, DATA.groupby("Month", as_index=False).Sales.sum().round({"Sales": 1}).assign(Shop="S001a")])
    data = data.sample(frac=1, random_state=0)  # where it stands as totals do, the reader leaves it out
    model = fitted(data)
    assert np.isfinite(model.forecast(periods=2).fit).all()
    for total in (False, True):
        with pytest.raises(xi.IntervalError, match='"S001a" is the sum of the others'):
            model.pi(at(NEXT), total=total)
    assert said(data, at(NEXT), "counts everything twice") == ["Warning"]
    assert fitted(data, as_is=True).pi(at(NEXT)).fit.min() > 1500
    shares = long_table(walks(1) * [[0.2], [0.5], [0.3]]).sample(frac=1, random_state=0)
    assert fitted(shares).pi(at(NEXT)).fit.min() > 180


def test_an_unknown_country_is_blamed_on_no_group():
    with pytest.raises(xi.IntervalError, match=r'^holidays is "NARNIA"'):
        fitted(DATA, holidays="Narnia")


def test_one_shops_later_figures_do_not_stop_the_others():
    model = fitted(pd.concat([DATA, at(NEXT[:9], "S000", Sales=200.0)], ignore_index=True))
    assert model.pi(at(NEXT)).fit.min() > 700


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (without(DATA, "S001", PAST[:-2]), "needs at least 3 periods"),
        (pd.concat([DATA, DATA[60:61]], ignore_index=True), '"per=month"'),
        (without(DATA, "S001", PAST[PAST.month % 3 != 0]), "not the same months as the other groups'"),
    ],
)
def test_a_bad_group_stops_only_the_sums_that_hold_it(data, words):
    model = fitted(data)
    assert np.isfinite(model.pi(at(NEXT, "S000")).fit).all()
    assert np.isnan([*model.pi(at(NEXT)).fit, *model.distribution(at(NEXT), total=True).mean()]).all()
    assert said(data, at(NEXT), words) == ["Warning"]


def test_a_totals_error_names_the_group_that_is_too_short():
    with pytest.raises(xi.IntervalError, match=r'"S001" has none\. A forecast needs at least 3 periods') as refusal:
        REG_FORECAST(*ranges(without(DATA, "S001", PAST[:-2])), cells(at(NEXT)), 0.95, "by=Shop; total")
    assert refusal.value.code == "#N/A"


def test_a_gap_in_the_year_so_far_leaves_no_total():
    data = without(DATA, "S001", PAST[50:51])
    assert np.isnan(fitted(data).pi(at(THIS_YEAR), total=True).fit).all()
    assert said(data, at(THIS_YEAR), "its history has no y for that month") == ["Warning"]


def test_a_shop_that_closes_at_weekends_adds_nothing_on_them():
    days = pd.date_range("2024-01-01", periods=63)
    data = long_table(walks(2, length=56), days[:56])
    model = fitted(without(data, "S001", days[days.day_of_week > 4]))
    both, one = (model.pi(at(days[56:], shop), mean=True).fit for shop in ("*", "S000"))
    assert (both[:5] > 1.8 * one[:5]).all()
    np.testing.assert_allclose(both[5:], one[5:])


def test_drivers_widen_a_sum_no_more_than_they_widen_its_groups():
    price = np.tile(np.random.default_rng(1).normal(size=54), 4)
    plain, driven = fitted(DATA), fitted(DATA.assign(Price=price, Sales=DATA.Sales + 20 * price))
    widened = {}
    for shop in ("*", *DATA.Shop.unique()):
        before, after = plain.pi(at(NEXT[:3], shop)), driven.pi(at(NEXT[:3], shop, Price=1.0))
        np.testing.assert_allclose(after.fit, before.fit + (80 if shop == "*" else 20), atol=3)
        widened[shop] = (after.upper - after.lower) / (before.upper - before.lower)
    of_sum, of_groups = widened.pop("*"), np.array(list(widened.values()))
    np.testing.assert_allclose(of_sum, of_groups.mean(axis=0), rtol=0.1)


def test_a_sum_of_slow_sellers_is_never_negative():
    band = fitted(long_table(np.random.default_rng(0).poisson(0.3, (3, 54)))).pi(at(NEXT))
    assert band.lower.min() >= 0
    assert band.upper.min() >= 3  # the true 97.5% quantile


def test_a_total_of_slow_sellers_has_whole_bounds_that_agree_with_its_chances():
    model = fitted(long_table(np.random.default_rng(0).poisson(0.3, (12, 54))))
    band = model.pi(at(NEXT), total=True)
    (lower,), (upper,) = band.lower, band.upper
    assert lower % 1 == upper % 1 == 0
    assert lower < 12 * 12 * 0.3 < upper
    reached, passed = (model.prob(at(NEXT), target, total=True)[0] for target in (upper, upper + 1))
    assert passed <= 0.025 <= reached


def test_sums_are_backtested_and_a_short_history_says_that_they_are_not():
    assert len(said(DATA, at(NEXT[:6]), "range for the sum of 4 groups held")) == 2
    found = [line for line in lines(DATA[DATA.Month >= PAST[-8]], at(NEXT[:6])) if "Backtest" in line[1]]
    assert {status for status, _, sentence in found if "untested" in sentence} == {"Note"}
    assert "OK" not in [status for status, *_ in found]


def test_many_groups_get_a_short_list_that_says_what_was_not_tested():
    found = lines(long_table(walks(100, length=8), PAST[-8:]), at(NEXT))
    assert len(found) < 15
    assert any("Likewise 99 more groups" in sentence for *_, sentence in found)
    assert any("groups were tested alone" in sentence for *_, sentence in found)
    assert "OK" not in [status for status, topic, _ in found if "Backtest" in topic]


def test_a_sums_backtest_is_what_the_earlier_rows_alone_would_have_given():
    data = without(DATA, "S003", PAST[:40])  # it joins the test once it has a forecast
    method = fitted(data).method
    trials = method.replay(frozenset(method.fitted)).trials(6, 0.95, is_total=True)
    assert len(trials.origins) > 8
    for origin, actual, lower, upper in zip(trials.origins, trials.actual, trials.lower, trials.upper, strict=True):
        shops = data[data.Shop != "S003"] if origin < 42 else data
        months = PAST[origin + 1 : origin + 7]
        band = fitted(shops[shops.Month <= PAST[origin]]).forecast(at(months), total=True)
        assert (lower, upper) == pytest.approx((band.lower[0], band.upper[0]))
        assert actual == pytest.approx(shops.Sales[shops.Month.isin(months)].sum())


def test_a_shop_with_a_driver_may_open_just_before_an_origin_of_the_backtest():
    data = without(DATA.assign(Price=np.cos(np.arange(len(DATA)))), "S003", PAST[:26])
    assert said(data, at(NEXT[:2], Price=0.5), "range for the sum of 4 groups held")


def test_every_group_of_many_has_statistics_and_the_largest_those_of_the_check():
    model = fitted(long_table(walks(80)))
    tried = [own.tried for own in model.stats().values()]
    checked = next(each.evidence["checked"] for each in model.findings(None, 0.95) if each.code == "groups_untested")
    assert min(tried) == 12
    assert sum(count > 12 for count in tried) == checked


def test_months_without_years_are_refused_with_the_remedy():
    data = DATA.assign(Month=DATA.Month.dt.strftime("%b"))
    ((status, _, sentence),) = lines(data, at(["Jul"]))
    assert status == "Error"
    assert "Write each month with its year" in sentence
    with pytest.raises(xi.IntervalError, match="dates with their year"):
        fitted(data, per="month")


def test_one_years_month_names_are_a_timeline_for_each_shop():
    data = DATA[DATA.Month.dt.year == 2023]
    named = fitted(data.assign(Month=data.Month.dt.strftime("%b"))).pi(at(["Jan", "Feb"]))
    np.testing.assert_allclose(named.upper, fitted(data).pi(at(THIS_YEAR[:2])).upper, rtol=0.01)


def test_a_long_list_with_groups_is_fitted_once():
    ys, xs = ranges(pd.concat([DATA] * 100).assign(Month=lambda data: data.Month.dt.strftime("%Y-%m-%d")))
    options = parse_options("forecast; by=Shop; per=month").model
    assert model_for(ys, xs, None, options) is model_for(ys, xs, None, options)
