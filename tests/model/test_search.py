"""REG_MODELS: what it finds, that its figures are true, and that its options work elsewhere."""

import numpy as np
import pandas as pd
import pytest

import xl_intervals as xi
from benchmarks.models_coverage import TUNED_ON, judged, one_real_driver, real
from tests.support.awkward import awkward_case
from xl_intervals import udfs


def drivers(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.uniform(0.5, 10, (rows, 3)), columns=["A", "B", "C"]).assign(G=rng.choice([*"pqr"], rows))
    return x, rng.normal(size=rows)


def cells(frame):
    return (tuple(frame.columns), *map(tuple, frame.astype(object).where(frame.notna(), None).to_numpy().tolist()))


@pytest.mark.parametrize(
    ("options", "make"),
    [
        ("", lambda x, e: 50 + x.A + x.B + x.C + 2 * (x.G == "p") + e),
        ("drop=C; drop=G", lambda x, e: x.A - x.B + e),
        ("log=A; drop=C; drop=G", lambda x, e: 6 * np.log(x.A) - x.B + e),
        ("curve=B; drop=A; drop=C; drop=G", lambda x, e: -((x.B - 5) ** 2) / 4 + e),
        ("interact=A*G; drop=B; drop=C", lambda x, e: x.A * (x.G == "q") + e),
        ("log y; log=A; drop=C; drop=G", lambda x, e: x.A**1.5 * np.exp(x.B / 5 + e / 4)),
    ],
)
def test_the_true_model_mostly_leads(options, make):
    leaders = [xi.fit(make(x, e), x).models()[0].options for x, e in map(drivers, [200] * 10, range(10))]
    assert leaders.count(options) >= 6, leaders


def test_the_figures_are_those_of_refits_without_each_row():
    x, e = drivers(40)
    y, weights = (x.A * np.exp(x.B / 5 + e / 4)).to_numpy(), x.C.to_numpy()
    rows = xi.fit(y, x, weights=weights).models(0.8)
    assert len(rows) > 3
    for row in rows:
        if "curve" not in row.options and "adaptive" not in row.options:  # knots move, and so many rows go in folds
            fits = (xi.fit(y, x, weights=weights * (np.arange(40) != at), options=row.options) for at in range(40))
            bands = [fit.pi(x[at : at + 1], 0.8, new_weights=weights[at]) for at, fit in enumerate(fits)]
            fit, lower, upper = np.hstack([(band.fit, band.lower, band.upper) for band in bands])
            wanted = np.abs(y - fit).mean(), ((lower <= y) & (y <= upper)).mean(), (upper - lower).mean()
            assert (row.typical_error, row.held, row.width) == pytest.approx(wanted, rel=1e-9)
            assert row.terms == len(xi.fit(y, x, options=row.options).coef().terms)


def test_on_a_timeline_the_figures_are_from_later_periods_in_any_row_order():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"Month": np.arange(1.0, 31), "Price": rng.uniform(1, 9, 30)})
    y, order = x.Month**2 / 20 + x.Price + rng.normal(size=30), rng.permutation(30)
    rows = xi.fit(y.iloc[order], x.iloc[order]).models()
    (given,) = (row for row in rows if row.is_given)
    fits = np.concatenate([xi.fit(y[:end], x[:end]).pi(x[end : end + 4]).fit for end in (18, 22, 26)])
    assert given.in_time_order
    assert given.typical_error == pytest.approx(np.abs(y[18:] - fits).mean())
    for row in rows:
        assert np.isfinite(xi.fit(y, x, options=row.options).forecast([[31, 5]]).fit).all()


def test_a_model_that_earlier_periods_cannot_fit_is_judged_on_rows_left_out():
    x = pd.DataFrame({"Month": np.arange(30.0), "Price": [1.0] * 24 + [2, 3, 4, 5, 6, 7]})
    rows = xi.fit(np.random.default_rng(0).normal(size=30), x, curve="Price").models()
    assert not rows[0].in_time_order


def test_unrelated_random_walks_seldom_earn_a_more_complex_model():
    rng, added = np.random.default_rng(0), []
    for _ in range(40):
        walks = 50 + rng.normal(size=(60, 4)).cumsum(axis=0)
        x = pd.DataFrame(walks[:, 1:], columns=[*"ABC"]).assign(Month=np.arange(60))
        added.append(xi.fit(walks[:, 0], x).models()[0].terms > 5)
    assert np.mean(added) <= 0.1


@pytest.mark.parametrize(
    "headers",
    [
        ["Spend, net", "Price; list", "A*B", "Ratio: x"],
        ["x2", "x1", "x=y", 'The "best"'],
        ["Same", "same", "Line\nbreak", "log y"],
        [f"{letter} header that goes on and on" for letter in "ABCD"],
    ],
)
@pytest.mark.parametrize("given", ["", "log=3", "baseline=4:q"])
def test_each_row_works_in_the_other_functions_whatever_the_headers(headers, given):
    x, e = drivers(120)
    y = np.exp(np.log(x.A) * (1 + (x.G == "q")) + e / 9)
    ys, xs = cells(y.to_frame("Sales")), (tuple(headers), *cells(x)[1:])
    labels, *rows = udfs.REG_MODELS(ys, xs, options=given)
    plain = udfs.REG_MODELS(ys, cells(x), options=given)[1:]
    assert labels == ["options", "terms", "typical error", "held", "width", "verdict"]
    assert 2 < len(rows) <= 8
    assert sum("s given:" in row[5] for row in rows) == 1
    for row, same in zip(rows, plain, strict=True):
        assert row[1:] == same[1:]
        assert udfs.REG_PI(ys, xs, xs[1:3], options=row[0]) == udfs.REG_PI(ys, cells(x), xs[1:3], options=same[0])
        assert len(udfs.REG_COEF(ys, xs, options=row[0])) == row[1] + 1
        assert udfs.REG_DRIVERS(ys, xs, options=row[0])[1][1] > 0
        assert udfs.REG_CHECK(ys, xs, options=row[0])[0][0] != "Error"


def test_a_header_that_is_a_number_does_not_hide_a_position():
    x, e = drivers()
    leader = xi.fit(x.A + e, x.set_axis(["2", "B, net", "C", "G"], axis=1)).models()[0]
    assert leader.options == "drop=02; drop=C; drop=G"


def test_under_adaptive_the_figures_are_those_of_its_ranges():
    x, e = drivers(80)
    for row in xi.fit(x.A * (5 + e), x, adaptive=True).models()[:2]:
        ranges = xi.fit(x.A * (5 + e), x, options=row.options).unusual()
        assert "adaptive" in row.options
        assert row.width == pytest.approx(np.mean(ranges.upper - ranges.lower))


def test_adaptive_leads_where_no_named_model_mends_the_spread():
    x, e = drivers(300)
    y = x.A - 5 + e * np.where(x.G == "p", 4, 0.5)
    leader, named, *others = xi.fit(y, x).models()
    ranges = xi.fit(y, x, options=leader.options).unusual()
    assert (leader.options, leader.passes, named.options) == ("adaptive", True, "drop=B; drop=C; drop=G")
    assert len(others) <= 6
    assert leader.width == pytest.approx(np.mean(ranges.upper - ranges.lower))
    assert not any("adaptive" in row.options for row in xi.fit(y, x.assign(Month=np.arange(300))).models())


def test_a_large_table_lists_only_the_best_of_each_search_and_judges_on_all_rows():
    x, e = drivers(30_000)
    y = np.exp(np.log(x.A) + e / 5)
    rows = xi.fit(y, x).models()
    ranges = xi.fit(y, x, options=rows[0].options).unusual()
    assert (len(rows), rows[0].options[:12]) == (4, "log y; log=A")
    assert rows[0].width == pytest.approx(np.mean(ranges.upper - ranges.lower))


def test_no_log_is_proposed_that_a_row_brought_back_by_a_drop_would_break():
    x, e = drivers()
    y = np.exp(np.log(x.A) + e / 5)
    x.loc[0, ["A", "C"]] = 0.0, np.nan
    x.loc[1, "C"], y[1] = np.nan, -1.0
    rows = xi.fit(y, x).models()
    assert any("drop=C" in row.options for row in rows[:2])
    for row in rows:
        assert xi.fit(y, x, options=row.options).stats().rows_used >= 198


def test_a_filter_that_leaves_out_the_zeros_allows_logs():
    x, e = drivers()
    y = np.exp(x.A / 2 + e / 5).where(x.index > 2, 0.0)
    assert xi.fit(y, x, weights=y > 0, as_is=True).models()[0].options.startswith("log y")


@pytest.mark.parametrize("dated", [False, True])
def test_groups_share_one_options_text_and_all_judge_it(dated):
    x, e = drivers(300)
    y = np.exp(x.A / 3 * np.where(x.G == "p", -1, 1) + e / 5)
    x = x.assign(B=x.groupby("G").cumcount()).rename(columns={"B": "Week"}) if dated else x
    leader = xi.fit(y, x, by="G").models()[0]
    assert leader.options == ("log y; drop=C; by=G" if dated else "log y; drop=B; drop=C; by=G")
    assert (leader.in_time_order, leader.terms) == (dated, 9 if dated else 6)
    if not dated:
        ranges = xi.fit(y, x, options=leader.options).unusual()
        assert leader.width == pytest.approx(np.mean(ranges.upper - ranges.lower))


@pytest.mark.parametrize(("options", "judging"), [("by=G", 50), ("by=G; adaptive", 4)])
def test_of_many_groups_some_judge_and_the_verdict_says_so(options, judging):
    x, e = drivers(1500)
    x["G"] = [f"Store {row % 60}" for row in range(1500)]
    y = np.exp(x.A / 3 + e / 5)
    rows = xi.fit(y, x, options=options).models()
    assert rows[0].options.startswith("log y") or "adaptive" in options
    for row in rows:
        assert row.verdict.endswith(f"Judged on {judging} of the 60 groups.")
        assert row.terms == len(xi.fit(y, x, options=row.options).coef().terms)


def test_a_model_that_an_unjudged_group_cannot_take_is_not_listed():
    x, e = drivers(1800)
    x["G"] = [f"Store {row % 60:02}" for row in range(1800)]
    x.loc[x.G == "Store 05", "B"] = np.arange(30) % 2 + 1.0  # too few values for a curve
    y = x.A - (x.B - 5) ** 2 + e
    for row in xi.fit(y, x, by="G").models():
        assert not np.isnan(xi.fit(y, x, options=row.options).pi(x).fit).any()


def test_groups_of_wins_with_no_row_to_spare_are_refused():
    x = pd.DataFrame({"G": [*"aabb"], "Month": pd.to_datetime(["2024-01", "2024-02"] * 2)})
    with pytest.raises(xi.IntervalError, match="Too few rows to compare"):
        xi.fit(["Won", "Lost"] * 2, x, by="G").models()


def test_without_drop_every_driver_stays():
    x, e = drivers()
    assert not any("drop" in row.options for row in xi.fit(x.A + e, x).models(drop=False))


def test_the_options_fit_in_a_formula_however_many_drivers_change():
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.lognormal(0, 1, (400, 30))).add_prefix("Driver number ")
    rows = xi.fit(np.log(x.iloc[:, :20]).sum(axis=1) + rng.normal(size=400) / 9, x).models()
    assert rows[0].options.startswith("log=1; log=2;")
    assert max(len(row.options) for row in rows) <= 255


def test_too_many_drivers_or_too_few_rows_are_refused():
    x = np.random.default_rng(0).normal(size=(100, 32))
    with pytest.raises(xi.IntervalError, match="31 drivers, past the limit of 30"):
        xi.fit(x[:, 0], x[:, 1:]).models()
    with pytest.raises(xi.IntervalError, match="Too few rows to compare"):
        xi.fit(x[:3, 0], x[:3, 1]).models()


def test_awkward_tables_get_finite_figures_and_options_that_fit():
    answered = 0
    for seed in range(150):
        y, x, options = awkward_case(seed)
        try:
            rows = xi.fit(y, x, **options).models()
        except xi.IntervalError:
            continue
        answered += 1
        assert sum(row.is_given for row in rows) == 1, seed
        for row in rows:
            assert np.isfinite([row.typical_error, row.held, row.width]).all(), seed
            assert (
                xi.fit(y, x, weights=options.get("weights"), options=row.options).method.linearised().regression.rank
                == row.terms
            )
    assert answered > 90


def test_the_leader_holds_where_one_driver_in_15_is_real():
    assert 0.93 <= np.mean([judged(*sample, 40).leader_held for sample in one_real_driver(60)]) <= 0.96


def test_the_leader_holds_and_scores_better_on_real_tables():
    _, held, score = zip(*(judged(*sample, 200) for table in TUNED_ON[:6] for sample in real(table, 3)), strict=True)
    assert 0.93 <= np.mean(held) <= 0.96
    assert np.median(score) < 0.9


def test_adaptive_seldom_leads_where_a_named_model_is_the_truth():
    leaders = []
    for seed in range(20):
        x, e = drivers(seed=seed)
        leaders.append(xi.fit(np.exp(2 + x.A / 4 + x.B / 7 + e / 4), x[["A", "B"]]).models()[0].options)
    assert leaders.count("log y") >= 18
