"""Interactions are learnt from the data, on simulations whose truth is known."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from xl_intervals.core.methods.adaptive.features import Features
from xl_intervals.core.methods.adaptive.interactions import Interactions, Product, product_terms


def shops(rows, seed=0):
    """Size pays only in the north, and most where the town is large."""
    rng = np.random.default_rng(seed)
    x = pd.DataFrame({"Size": rng.uniform(1, 9, rows), "Town": rng.uniform(0, 2, rows), "Age": rng.normal(size=rows)})
    x["Region"] = rng.choice(["North", "South", "West"], rows)
    mean = 50 + (x["Region"] == "North") * x["Size"] * (1 + x["Town"]) - 2 * x["Age"] * (x["Town"] > 1)
    return (mean + rng.normal(size=rows)).to_numpy(), x


@pytest.mark.parametrize(("rows", "widest"), [(200, 1.8), (2000, 1.25), (9000, 1.15)])
def test_the_range_comes_near_the_true_one_and_holds(rows, widest):
    (y, x), (new_y, new_x) = shops(rows), shops(2000, 1)
    band = xi.fit(y, x, adaptive=True).pi(new_x)
    assert np.mean(band.upper - band.lower) < widest * 2 * 1.96
    assert 0.925 < np.mean((band.lower <= new_y) & (new_y <= band.upper)) < 0.98


def test_two_labels_interact():
    rng = np.random.default_rng(2)
    first, second = rng.choice(["a", "b"], (2, 400))
    y = 10 * (first == second) + rng.normal(size=400)
    model = xi.fit(y, np.column_stack([first, second]).tolist(), adaptive=True)
    band = model.pi([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]])
    assert band.fit == pytest.approx([10, 0, 0, 10], abs=0.4)
    assert band.upper - band.lower == pytest.approx([2 * 1.96] * 4, rel=0.2)


def test_searching_noise_costs_no_coverage():
    rng, held = np.random.default_rng(3), []
    for _ in range(30):
        x = rng.normal(size=(600, 9))
        y = x[:, 0] + rng.normal(size=600)
        band = xi.fit(y[:100], x[:100], adaptive=True).pi(x[100:])
        held.append((band.lower <= y[100:]) & (y[100:] <= band.upper))
    assert 0.94 < np.mean(held) < 0.97


@pytest.mark.parametrize("rows", [300, 1500])
def test_row_order_does_not_change_what_is_found(rows):
    y, x = shops(rows)
    y, x = y.round(), x.round()
    order = np.random.default_rng(1).permutation(rows)
    model, shuffled = xi.fit(y, x, adaptive=True), xi.fit(y[order], x.iloc[order], adaptive=True)
    assert shuffled.pi(x).upper == pytest.approx(model.pi(x).upper, rel=1e-8)
    assert shuffled.unusual().lower == pytest.approx(model.unusual().lower[order], rel=1e-8)


@pytest.mark.parametrize("rows", [40, 300, 1500])
def test_neither_does_the_order_of_the_columns_nor_the_baseline(rows):
    y, x = shops(rows)
    turned = x.iloc[:, ::-1]
    found = xi.fit(y, turned, options="adaptive; baseline=Region:West").pi(turned)
    assert found.upper == pytest.approx(xi.fit(y, x, adaptive=True).pi(x).upper, rel=1e-6)


def test_on_many_rows_an_unusual_one_is_judged_nearly_as_by_a_fit_without_it():
    rng = np.random.default_rng(4)
    x = np.column_stack([rng.uniform(1, 10, 1500), rng.integers(0, 30, 1500)])
    y = 20 + x[:, 0] + rng.normal(size=1500)
    y[0] += 5
    x[1, 1] = 30  # alone with its label
    found = xi.fit(y, x, category=2, adaptive=True).unusual()
    band = xi.fit(y[1:], x[1:], category=2, adaptive=True).pi(x[:1])
    assert [found.lower[0], found.upper[0]] == pytest.approx([band.lower[0], band.upper[0]], abs=0.1)
    assert (found.flag[0], np.isnan(found.expected[1])) == ("high", True)
    assert 0.035 < np.mean(np.array(found.flag) != "") < 0.065


def test_a_product_stays_within_the_values_that_it_had_in_the_data():
    class Identity:
        def at(self, x, scores, chosen):
            return x.T[chosen]

    grazed, inside = np.array([[1.0, 0.0], [0.0, 1.0], [0.01, 0.01]]), np.ones((1, 2))
    products = [Product(((0, True),), 1, 0.0)]
    found = Interactions(Identity(), products, np.ones(1), product_terms(Identity(), products, grazed, None))
    no_terms = Features(*np.empty((5, 0, 1)))
    assert found.added_to(no_terms, inside).middle.tolist() == [[pytest.approx(0.01 * 0.01)]]
