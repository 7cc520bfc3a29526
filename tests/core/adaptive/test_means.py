"""Means and their CI, and a y that stops at zero."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from benchmarks.adaptive_means import CASES, measure

OPTIONS = ["", "log y", "log=Size", "curve=Size", "interact=Size*Region", "by=Region"]


def claims(rows, share_of_zeros=0.0):
    """One in 25 is ten times as large. Returns the true means too."""
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"Size": rng.uniform(1, 10, rows), "Region": rng.choice(["North", "South"], rows)})
    usual = (x["Size"] * np.where(x["Region"] == "North", 2, 1)).to_numpy()
    y = usual * rng.gamma(10, 0.1, rows) * np.where(rng.random(rows) < 0.04, 10, 1)
    return y * (rng.random(rows) >= share_of_zeros), x, usual * 1.36 * (1 - share_of_zeros)


def test_the_ci_holds_the_true_mean():
    bias, held, total_held, _ = np.array([measure(case, 200, 40) for case in CASES.values()]).T
    assert np.abs(bias).max() < 0.04
    assert min(held.min(), total_held.min()) > 0.87
    assert 0.93 < held.mean() < 0.98
    assert 0.93 < total_held.mean() < 0.985


@pytest.mark.parametrize("options", OPTIONS)
def test_rare_large_values_count_and_every_answer_has_the_same_mean(options):
    y, x, truth = claims(4000)
    model = xi.fit(y, x, options=f"adaptive; {options}")
    means = model.pi(x, mean=True).fit
    assert means.sum() == pytest.approx(y.sum(), rel=0.002)
    assert np.median(np.abs(means / truth - 1)) < 0.1
    assert model.pi(x).fit.sum() < 0.85 * y.sum()
    assert model.ci(x, mean=True).fit == pytest.approx(means, rel=1e-9)
    for summed in (model.ci(x, total=True, mean=True), model.pi(x, total=True, mean=True)):
        assert summed.fit[0] == pytest.approx(means.sum(), rel=1e-9)
        assert summed.lower[0] < truth.sum() < summed.upper[0]


def test_a_weight_does_not_move_a_mean():
    y, x, _ = claims(300)
    model = xi.fit(y, x, weights=1e6 / x["Size"], adaptive=True)
    means = [model.pi(x[:5], mean=True, new_weights=weight).fit for weight in (1e5, 1e6)]
    assert means[0] == pytest.approx(means[1])
    assert means[0] == pytest.approx(model.ci(x[:5], mean=True).fit)


@pytest.mark.parametrize("options", [each for each in OPTIONS if each != "log y"])
@pytest.mark.parametrize("rows", [24, 300, 2500])
def test_a_y_that_is_often_zero_gets_no_negative_bound(options, rows):
    y, x, _ = claims(rows, 0.5)
    model = xi.fit(y, x, options=f"adaptive; {options}", as_is=True)
    x0 = [[0.1, "North"], [5, "South"], [9, "North"]]
    for total in (False, True):
        assert model.pi(x0, 0.999, total=total).lower.min() >= 0
        assert model.ci(x0, 0.999, total=total).lower.min() >= 0
        assert model.ci(x0, 0.999, total=total, mean=True).lower.min() >= 0
        assert (model.prob(x0, 0, total=total) == 1).all()
        assert model.prob(x0, model.pi(x0, total=total).upper, total=total)[-1] == pytest.approx(0.025, rel=1e-3)
    assert np.nanmin(model.unusual().lower) == 0


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6, 0.9])
def test_the_range_of_such_a_y_holds(share):
    y, x, _ = claims(3000, share)
    band = xi.fit(y[:300], x[:300], adaptive=True, as_is=True).pi(x[300:])
    assert 0.93 < np.mean((band.lower <= y[300:]) & (y[300:] <= band.upper)) < 0.99


def test_a_y_with_negatives_keeps_its_negative_bound():
    y, x, _ = claims(300, 0.5)
    y[y.argmax()] = -1
    assert xi.fit(y, x, adaptive=True, as_is=True).pi(x).lower.min() < 0
