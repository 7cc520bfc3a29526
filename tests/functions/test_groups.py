"""The option `by`, on made-up data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import xl_intervals as xi
from benchmarks.groups_checks import findings, warned_of
from xl_intervals.udfs import REG_CHECK, REG_COEF, REG_PI, REG_STATS, REG_UNUSUAL

SLOPES = {"East": 1.0, "North": 2.0, "South": 3.0}


def sales(seed=1, rows=15):
    random = np.random.default_rng(seed)
    data = pd.DataFrame({"Region": np.repeat(list(SLOPES), rows), "Spend": random.uniform(1, 9, 3 * rows)})
    data["Kind"] = np.where(data.Region == "East", "web", random.choice(["shop", "mail"], 3 * rows))
    data["Sales"] = 50 + data.Region.map(SLOPES) * (data.Spend + random.normal(size=3 * rows))
    return data.sample(frac=1, random_state=seed)


def cells(data, *names):
    return (names, *(tuple(row) for row in data[list(names)].astype(object).values.tolist()))


DATA = sales()
YS, XS = cells(DATA, "Sales"), cells(DATA, "Region", "Spend")


def alone(region, drivers=("Spend",), **keywords):
    rows = DATA[DATA.Region == region]
    return xi.fit(rows.Sales, rows[list(drivers)], **keywords)


@pytest.mark.parametrize("options", ["", "log y", "adaptive", "curve=Spend", "log=Spend; interact=Spend*Kind"])
def test_each_group_gets_the_fit_of_its_rows_alone(options):
    model = xi.fit(DATA.Sales, DATA[["Region", "Spend", "Kind"]], by="Region", options=options)
    new = pd.DataFrame({"Region": ["south", "East", "North"], "Spend": 4.0, "Kind": ["shop", "web", "web"]})
    for ask in ("pi", "ci"):
        band = getattr(model, ask)(new)
        for row in (0, 1):
            own = getattr(alone(new.Region[row].title(), ["Spend", "Kind"], options=options), ask)(new[row : row + 1])
            assert [band.fit[row], band.upper[row]] == pytest.approx([own.fit[0], own.upper[0]], rel=1e-9)
        assert np.isnan(band.fit[2])  # North sells nothing on the web


def test_positions_count_in_xs_as_given():
    assert REG_PI(YS, XS, (("East", 4.0),), options="by=1; log=2")[0][0] == pytest.approx(
        alone("East", log_x=True).pi(4).fit[0]
    )


def test_a_star_is_the_sum_of_all_groups_by_welch():
    bands = [alone(region).pi(4) for region in SLOPES]
    variances = np.array([band.margin[0] / stats.t.ppf(0.975, 13) for band in bands]) ** 2
    margin = stats.t.ppf(0.975, variances.sum() ** 2 / (variances**2 / 13).sum()) * variances.sum() ** 0.5
    fit = sum(band.fit[0] for band in bands)
    expected = pytest.approx([fit, fit - margin, fit + margin], rel=1e-9)
    assert REG_PI(YS, XS, (("*", 4.0),), options="by=Region")[0] == expected
    assert REG_PI(YS, XS, tuple((region, 4.0) for region in SLOPES), options="by=Region; total")[0] == expected


@pytest.mark.parametrize("options", ["", "log y"])
def test_a_sum_across_groups_holds(options):
    random, held = np.random.default_rng(5), []
    x = {"Group": np.repeat(list("ABCDEF"), 30), "Spend": np.tile(np.linspace(0, 1, 30), 6)}
    sizes, back = np.repeat(np.arange(1, 7) / 3, 30), np.exp if options else np.asarray
    for _ in range(120):
        y = back(sizes + x["Spend"] + 0.6 * random.normal(size=180))
        band = xi.fit(y, x, by="Group", options=options, as_is=True).pi(["*", 0.5])
        totals = back(sizes[::30] + 0.5 + 0.6 * random.normal(size=(200, 6))).sum(axis=1)
        held.append(np.mean((totals >= band.lower) & (totals <= band.upper)))
    assert 0.935 < np.mean(held) < 0.97


def test_one_bad_group_stops_no_other_and_no_sum_leaves_it_out():
    ys, xs = (*YS, (60.0,)), (*XS, ("West", 3.0))
    x0 = (("East", 4.0), ("West", 4.0), ("*", 4.0), ("Mars", 4.0))
    east, *others = REG_PI(ys, xs, x0, options="by=Region")
    assert east[0] == pytest.approx(alone("East").pi(4).fit[0])
    assert others == [["#N/A"] * 3] * 3
    assert REG_PI(ys, xs, x0[:2], options="by=Region; total") == [["#N/A"] * 3]
    sentences = [row[2] for row in REG_CHECK(ys, xs, x0, options="by=Region") if row[0] == "Warning"]
    assert any(sentence.startswith("West: ") and "Too few rows" in sentence for sentence in sentences)
    assert REG_COEF(ys, xs, options="by=Region")[-1][:2] == ["West: not fitted", "#N/A"]


def test_tables_name_their_group():
    coefficients = {row[0]: row[1] for row in REG_COEF(YS, XS, options="by=Region")}
    assert coefficients["North: Spend"] == pytest.approx(alone("North").coef().estimate[1])
    assert dict(REG_STATS(YS, XS, "by=Region"))["South: R²"] == pytest.approx(alone("South").stats().r_squared)
    expected = np.array([row[0] for row in REG_UNUSUAL(YS, XS, options="by=Region")[1:]])
    assert expected[DATA.Region == "East"] == pytest.approx(alone("East").unusual().expected)


def test_two_columns_make_a_group_of_each_combination():
    model = xi.fit(DATA.Sales, DATA[["Region", "Kind", "Spend"]], by=["Region", "Kind"])
    shop, mail, both, none = model.pi([["North", kind, 4] for kind in ("shop", "mail", "*", "web")]).fit
    assert both == pytest.approx(shop + mail)
    assert np.isnan(none)


def test_groups_need_a_driver():
    with pytest.raises(xi.IntervalError, match="nothing to predict from"):
        xi.fit(DATA.Sales, DATA.Region, by="Region")


def test_many_sound_groups_seldom_get_a_warning():
    assert sum(bool(warned_of(findings(100, "None", seed))) for seed in range(10)) <= 2


@pytest.mark.parametrize("fault", ["A typo of 10 standard errors", "A bend"])
def test_a_fault_in_one_group_of_many_is_named(fault):
    assert warned_of(findings(200, fault, seed=0)) == {"G000"}


def test_a_milder_fault_counts_where_many_groups_share_it():
    found = findings(100, "Scatter that grows with the square of x", seed=0, faulty=100)
    assert len(warned_of(found)) > 80


def test_many_small_adaptive_groups_flag_their_typos_and_few_other_rows():
    random = np.random.default_rng(0)
    x, shops = random.uniform(1, 9, 1200), [f"Shop {row // 20}" for row in range(1200)]
    y = 50 + 3 * x + random.normal(size=1200)
    is_typo = np.arange(1200) % 40 == 0
    y[is_typo] += 9
    flags = np.array(xi.fit(y, {"x": x, "Shop": shops}, by="Shop", adaptive=True).unusual().flag)
    assert np.mean(flags[is_typo] == "high") > 0.9
    assert 0.005 < np.mean(flags[~is_typo] != "") < 0.05


def test_many_adaptive_groups_share_the_bend_that_ranks_their_drivers():
    random = np.random.default_rng(0)
    x, shops = random.uniform(-3, 3, 1800), [f"Shop {row // 60}" for row in range(1800)]
    drivers = xi.fit(
        x * x + 0.3 * random.normal(size=1800), {"x": x, "Shop": shops}, by="Shop", adaptive=True
    ).drivers()
    assert len(drivers) == 30 and min(driver.share for driver in drivers) > 0.9
