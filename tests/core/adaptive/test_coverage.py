"""Quick seeded subsets of benchmarks.adaptive_coverage, and data with a known truth."""

import numpy as np
import pytest
from scipy.stats import gamma, norm

import xl_intervals as xi
from benchmarks.adaptive_coverage import OTHERS, TEXTBOOK_TRUE, TWELVE, average, real, totals


def test_twelve_data_sets_hold_overall_and_in_both_fifths():
    textbook, adaptive = average(tuple(map(real, TWELVE)), 100, 30)
    assert textbook.highest < 0.87
    assert 0.94 <= adaptive.covered <= 0.965
    assert min(adaptive.lowest, adaptive.highest) >= 0.94
    assert adaptive.score <= 0.80


@pytest.mark.parametrize("rows", [15, 30])
def test_few_rows_hold(rows):
    adaptive = average(tuple(map(real, TWELVE)), rows, 40)[1]
    assert 0.94 <= adaptive.covered <= 0.965
    assert adaptive.score < 0.9


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_other_data_sets_hold_at_each_level(level):
    adaptive = average(tuple(map(real, OTHERS)), 100, 8, level)[1]
    assert 0.6 < (1 - adaptive.covered) / (1 - level) < 1.4
    assert adaptive.score < 0.95


@pytest.mark.parametrize("rows", [15, 30, 100])
def test_costs_little_where_the_textbook_is_right(rows):
    adaptive = average(TEXTBOOK_TRUE, rows, 100)[1]
    assert 0.94 <= adaptive.covered <= 0.97
    assert adaptive.score <= 1.10


def test_totals_hold_also_for_the_largest_cases():
    (_, adaptive), (textbook_high, adaptive_high) = totals(tuple(map(real, TWELVE)), 100, 25)
    assert min(adaptive, adaptive_high) >= 0.92
    assert textbook_high < 0.88


def test_many_rows_recover_a_curve_with_growing_skewed_scatter():
    rng = np.random.default_rng(0)
    x, x0 = rng.uniform(0, 10, 50_000), np.array([1.0, 3.0, 5.0, 7.0, 9.0])
    band = xi.fit(3 * np.sin(x) + (1 + x / 4) * (rng.gamma(3, size=len(x)) - 3), x, adaptive=True).pi(x0)
    for found, share in ((band.lower, 0.025), (band.fit, 0.5), (band.upper, 0.975)):
        assert (found - 3 * np.sin(x0)) / (1 + x0 / 4) + 3 == pytest.approx([gamma.ppf(share, 3)] * 5, abs=0.25)


def test_a_category_gets_its_own_spread_even_with_the_same_mean():
    rng = np.random.default_rng(1)
    labels = np.repeat(["calm", "wild"], 1000)
    band = xi.fit(rng.normal(size=2000) * np.repeat([1, 5], 1000), labels, adaptive=True).pi(["calm", "wild"])
    assert band.upper - band.lower == pytest.approx(2 * 1.96 * np.array([1, 5]), rel=0.1)


def test_a_bend_in_a_minor_driver_is_followed():
    rng = np.random.default_rng(2)
    x = rng.uniform(-2, 2, (2000, 2))
    model = xi.fit(5 * x[:, 0] + x[:, 1] ** 2 + rng.normal(0, 0.3, 2000), x, adaptive=True)
    assert model.pi([[0, 0], [0, 1.7]]).fit == pytest.approx([0, 1.7**2], abs=0.2)


def test_a_y_that_levels_off_gets_a_range_that_does_too():
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, (300, 2))
    y = 100 / (1 + np.exp(-x.sum(axis=1) / 2 - rng.normal(0, 0.4, 300)))
    band = xi.fit(y, x, adaptive=True).pi([[2, 2], [0, 0]])
    assert band.upper == pytest.approx(100 / (1 + np.exp(-np.array([2, 0]) - 1.96 * 0.4)), rel=0.04)


def test_many_idle_drivers_on_few_rows_cost_little_and_the_range_holds():
    rng, widths, held = np.random.default_rng(0), [], []
    for _ in range(20):
        x, y = rng.normal(size=(240, 20)), rng.normal(size=240)
        textbook, band = (xi.fit(y[:40], x[:40], adaptive=each).pi(x[40:]) for each in (False, True))
        widths.append(np.mean(band.upper - band.lower) / np.mean(textbook.upper - textbook.lower))
        held.append((band.lower <= y[40:]) & (y[40:] <= band.upper))
    assert np.mean(widths) < 1.1
    assert np.mean(held) > 0.94


def test_one_typo_does_not_blow_up_the_range():
    rng = np.random.default_rng(3)
    x = rng.uniform(0, 10, 200)
    y = x + rng.normal(size=200)
    y[0] = 100
    band = xi.fit(y, x, adaptive=True).pi(5)
    assert (band.lower[0], band.upper[0]) == pytest.approx((5 - 1.96, 5 + 1.96), abs=0.7)


def test_weights_and_new_weights_set_each_spread():
    rng = np.random.default_rng(4)
    x, weights = rng.uniform(0, 10, 5000), rng.choice([0.25, 4.0], 5000)
    model = xi.fit(30 + x + rng.normal(size=5000) / np.sqrt(weights), x, weights=weights, adaptive=True)
    assert model.pi([5, 5], new_weights=[0.25, 4]).upper - 35 == pytest.approx(
        norm.ppf(0.975) * np.array([2, 0.5]), rel=0.1
    )


def test_a_lognormal_total_matches_simulation():
    rng = np.random.default_rng(5)
    x, x0 = rng.uniform(0, 2, 20_000), np.linspace(0.2, 1.8, 12)
    y = np.exp(x + rng.normal(0, 0.5, len(x)))
    sums = np.exp(x0 + rng.normal(0, 0.5, (100_000, 12))).sum(axis=1)
    for log_y in (False, True):
        band = xi.fit(y, x, log_y=log_y, adaptive=True).pi(x0, total=True)
        expected = [sums.mean(), *np.quantile(sums, [0.025, 0.975])]
        assert [band.fit[0], band.lower[0], band.upper[0]] == pytest.approx(expected, rel=0.04)


def test_joint_bounds_hold_all_at_once():
    rng, x0, held = np.random.default_rng(6), np.linspace(2, 9, 5), []
    for _ in range(400):
        x = np.append(rng.uniform(1, 10, 100), x0)
        y = x * rng.lognormal(0, 0.4, 105)
        band = xi.fit(y[:100], x[:100], adaptive=True, as_is=True).pi(x0, 0.9, joint=True)
        held.append(((band.lower <= y[100:]) & (y[100:] <= band.upper)).all())
    assert 0.87 <= np.mean(held) <= 0.95


def test_a_y_that_crowds_against_both_ends_gets_bounds_near_them():
    random = np.random.default_rng(0)
    x = random.normal(size=(1200, 2))
    marks = np.clip(75 + 12 * x[:, 0] + 15 * random.normal(size=1200), 50, 100)
    band = xi.fit(marks[:200], x[:200], adaptive=True, as_is=True).pi(x[200:])
    assert np.mean((band.lower <= marks[200:]) & (marks[200:] <= band.upper)) > 0.93
    assert np.quantile(band.lower, 0.05) > 47 and np.quantile(band.upper, 0.95) < 103
