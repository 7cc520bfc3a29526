"""The Python API gives the worksheet's answers, for the containers that Python users hold."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from tests.support.cells import assert_refused, assert_same, column, grid, trees
from xl_intervals import udfs

GIRTH, HEIGHT, VOLUME = trees()
FRAME = pd.DataFrame({"Girth": GIRTH, "Height": HEIGHT, "Volume": VOLUME})
YS, XS = column(*VOLUME), column(*GIRTH)


def rows(band):
    return np.column_stack([band.fit, band.lower, band.upper]).tolist()


@pytest.mark.parametrize("hold", [list, tuple, iter, np.array, pd.Series, pd.Index, pd.array, np.ma.array])
def test_containers(hold):
    assert_same(rows(xi.fit(hold(VOLUME), hold(GIRTH)).pi(hold([16.0, 9.0]))), udfs.REG_PI(YS, XS, column(16, 9)))


@pytest.mark.parametrize("count", [1, 12, 13])
@pytest.mark.parametrize("joint", [False, True])
def test_few_and_many_scenarios_agree(count, joint):
    model, x0 = xi.fit(VOLUME, GIRTH), list(range(8, 8 + count))
    for ask in (model.ci, model.pi):
        assert_same(rows(ask(x0, joint=joint)), rows(ask([str(value) for value in x0] + [None], joint=joint))[:-1])


@pytest.mark.parametrize(
    "x0",
    [
        [16, 80],
        np.array([16, 80]),
        [[16, 80]],
        {"height": 80, "Girth": 16},
        [{"Height": 80, "Girth": 16}],
        pd.Series({"Height": 80, "Girth": 16}),
        pd.DataFrame({"Note": ["x"], "Height": [80], "Girth": [16]}),
    ],
)
def test_columns_match_by_name(x0):
    model = xi.fit(FRAME["Volume"], FRAME[["Girth", "Height"]])
    assert_same(rows(model.ci(x0)), udfs.REG_CI(YS, grid(GIRTH, HEIGHT), ((16.0, 80.0),)))
    assert_refused("#VALUE!", '"Height"', model.ci, FRAME[["Girth"]])


@pytest.mark.parametrize("dtype", [float, "Float64", object, "string"])
def test_missing_values(dtype):
    y, x = pd.Series([*VOLUME, None, 5], dtype=dtype), pd.Series([*GIRTH, 16, None], dtype=dtype)
    model = xi.fit(y, x)
    assert (model.stats().rows_used, model.stats().rows_left_out) == (31, 2)
    assert_same(rows(model.pi())[31:32], udfs.REG_PI(YS, XS, 16.0))
    assert np.isnan(model.pi().fit[32])


@pytest.mark.parametrize(
    "hold",
    [
        lambda d: d,
        pd.Series,
        pd.DatetimeIndex.to_numpy,
        lambda d: d.date,
        lambda d: d.tz_localize("Asia/Tokyo"),
        lambda d: d.to_period("D"),
    ],
)
def test_dates(hold):
    dates = pd.date_range("2024-01-01", periods=32)
    expected = udfs.REG_PI(YS, column(*range(45_292, 45_323)), 45_323.0)
    model = xi.fit(VOLUME, hold(dates[:31]))
    for x0 in (hold(dates[31:]), "2024-02-01", dates[31], np.datetime64("2024-02-01")):
        assert_same(rows(model.pi(x0)), expected)


def test_categoricals():
    plots = [row % 3 for row in range(31)]
    expected = udfs.REG_CI(YS, column(*("abc"[plot] for plot in plots)), "c")
    assert_same(rows(xi.fit(VOLUME, pd.Series(plots, dtype="category")).ci(2)), expected)
    assert_same(rows(xi.fit(VOLUME, {"Plot": plots}, category="plot").ci(2)), expected)


def test_every_question_has_its_counterpart():
    model, options = xi.fit(VOLUME, GIRTH, log_y=True, log_x=True), "log y; log x"
    assert_same([model.prob(16, 40).tolist()], udfs.REG_PROB(YS, XS, 16.0, 40.0, options))
    assert_same(rows(model.inverse(40, 0.9)), udfs.REG_INVERSE(YS, XS, 40.0, 0.9, options))
    assert model.unusual().flag == [row[3] for row in udfs.REG_UNUSUAL(YS, XS, options=options)]
    assert model.coef().terms == ["Intercept", "log(x)"]
    assert [each.sentence for each in model.check()] == [row[2] for row in udfs.REG_CHECK(YS, XS, options=options)[:-1]]
    forecast = xi.fit(VOLUME, range(1, 32)).forecast(periods=2)
    assert_same(rows(forecast), udfs.REG_FORECAST(YS, column(*range(1, 32)), column(32, 33)))


def test_bad_input():
    assert_refused("#VALUE!", "31 rows but x has 30", xi.fit, VOLUME, GIRTH[1:])
    assert_refused("#VALUE!", "empty", xi.fit, [], [])
    assert_refused("#VALUE!", "1 to 10", xi.fit, VOLUME, GIRTH, 2.5)
    assert_refused("#VALUE!", "different orders", xi.fit, FRAME["Volume"].sort_values(), FRAME["Girth"])
    assert_refused("#NUM!", "x0", xi.fit(VOLUME, GIRTH).pi, float("inf"))


@pytest.mark.parametrize("repeats", [1, 2000])
def test_changing_the_callers_array_never_gives_a_wrong_answer(repeats):
    y, x = np.tile(VOLUME, repeats), np.tile(GIRTH, repeats)
    model = xi.fit(y, x)
    expected = xi.fit(y.copy(), x.copy())
    x[::-1].sort()
    assert rows(model.pi(16)) == rows(expected.pi(16))
    assert model.stats() == expected.stats()


def test_goal_seek_takes_a_place_for_a_dropped_column_beside_one_driver():
    spend, note = np.arange(1.0, 11.0), np.arange(10.0) % 3
    model = xi.fit(5 + 2 * spend + np.tile([1, -1, 0, -1, 1], 2), np.column_stack([spend, note]), options="drop=2")
    assert model.solve(["?", 0], 21) == pytest.approx([8.0])
