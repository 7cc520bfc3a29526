"""Rates and counts through every function, on made-up data."""

import re

import numpy as np
import pytest
from scipy import special

import xl_intervals as xi
from xl_intervals import udfs
from xl_intervals.core.methods.outcomes import newton

RANDOM = np.random.default_rng(0)
ROWS = 400
X = {"Size": RANDOM.uniform(1, 10, ROWS), "Team": RANDOM.choice(["A", "B", "C"], ROWS)}
YEARS, TRIALS = RANDOM.uniform(1, 5, ROWS), RANDOM.integers(20, 200, ROWS)
RATES = special.expit(0.4 * X["Size"] - 2)
WON = (RANDOM.random(ROWS) < RATES).astype(float)
WORDS = np.where(WON, "Won", "Lost").tolist()
SHARES = RANDOM.binomial(TRIALS, RATES) / TRIALS
CLAIMS = RANDOM.negative_binomial(2, 2 / (2 + 0.3 * YEARS * np.exp(0.2 * X["Size"]))).astype(float)
NEW = {"Size": [2.0, 5.0, 9.0], "Team": ["A", "B", "C"]}


def column(cells):
    return tuple((cell,) for cell in np.asarray(cells, dtype=object).tolist())


def table_of(band):
    return np.array([band.fit, band.lower, band.upper])


def codes(findings, status="Warning"):
    assert all(len(finding.sentence) < 255 for finding in findings)
    return [finding.code for finding in findings if finding.status == status]


SIZES = column(X["Size"])


def test_words_mean_yes_no_in_every_function():
    for ys in (column(np.where(WON, "Y", "N")), column(WORDS)):
        for function in (udfs.REG_CI, udfs.REG_PI):
            assert function(ys, SIZES, 9.0) == function(column(WON), SIZES, 9.0, 0.95, "yes/no")
        for function in (udfs.REG_COEF, udfs.REG_DRIVERS, udfs.REG_UNUSUAL, udfs.REG_MODELS):
            assert function(ys, SIZES) == function(column(WON), SIZES, 0.95, "yes/no")
    assert udfs.REG_COEF(ys, SIZES)[0][3:] == ["z", "p", "lower", "upper", "odds ratio", "ratio lower", "ratio upper"]
    assert "Odds ratio" in xi.fit(WORDS, X).summary()


@pytest.mark.parametrize(
    ("yes", "no"),
    [(["Won", "won ", "Y", "Yes", 1.0, True], ["Lost", "N", 0.0, "FALSE"]), (["Yes"], [0.0]), (["✓"], ["✗"])],
)
def test_spellings_of_one_outcome_may_be_mixed(yes, no):
    cells = [yes[row % len(yes)] if won else no[row % len(no)] for row, won in enumerate(WON)]
    assert udfs.REG_CI(column(cells), SIZES, 9.0) == udfs.REG_CI(column(WORDS), SIZES, 9.0)


def test_zeros_and_ones_use_yes_no_for_chances_but_keep_the_textbook_ranges():
    plain, logistic = xi.fit(WON, X["Size"]), xi.fit(WON, X["Size"], yes_no=True)
    assert plain.ci(9).fit == pytest.approx(np.polyval(np.polyfit(X["Size"], WON, 1), 9))
    assert plain.prob(9, 1) == pytest.approx(logistic.ci(9).fit)
    assert plain.quantile([2, 9], [0.5]).tolist() == [[0], [1]]
    assert logistic.ci(plain.solve("?", 1, 0.8)).fit == pytest.approx(0.8)
    assert (table_of(xi.fit(WON, X["Size"], adaptive=True).ci(9)) == table_of(logistic.ci(9))).all()
    assert plain.check()[0].advice == "yes_no"


def test_a_target_in_words():
    model = xi.fit(WORDS, X)
    low, middle, high = model.ci(NEW).fit
    assert model.prob(NEW, ["won", "Lost", True]) == pytest.approx([low, 1 - middle, high])
    assert model.prob(NEW, ["Win", "N", "0"]) == pytest.approx([low, 1 - middle, 1])
    assert model.solve(["?", "A"], "Lost", 0.3) == pytest.approx(model.solve(["?", "A"], 1, 0.7))
    found = udfs.REG_PROB(column(WORDS), SIZES, column([9.0] * 3), column(["Lost", None, 0.0]))
    assert found == [[pytest.approx(1 - xi.fit(WORDS, X["Size"]).ci(9).fit[0])], [""], [1.0]]


def test_a_textbook_count_with_a_negative_bound_is_sent_to_count():
    assert xi.fit(CLAIMS, X).check(NEW)[0].advice == "count"
    assert "count_as_amount" not in codes(xi.fit(CLAIMS + 0.5, X).check(NEW))


def test_shares_equal_their_single_trials():
    rows = np.repeat(np.arange(20), TRIALS[:20])
    wins = np.round(SHARES * TRIALS)
    single = np.concatenate([np.arange(trials) < won for won, trials in zip(wins[:20], TRIALS, strict=False)])
    shares = xi.fit(SHARES[:20], X["Size"][:20], weights=TRIALS[:20], yes_no=True)
    assert table_of(shares.ci(5)) == pytest.approx(table_of(xi.fit(single * 1.0, X["Size"][rows], yes_no=True).ci(5)))
    assert shares.pi(5, new_weights=200).fit == pytest.approx(200 * shares.ci(5).fit)
    assert shares.prob(5, 0.55, new_weights=200) == shares.prob(5, 110, new_weights=200)
    assert shares.unusual().upper.max() <= 1


def test_an_a_b_test_needs_only_its_two_rows():
    found = xi.fit([0.05, 0.06], ["A", "B"], weights=[1000, 1000], yes_no=True).coef()
    assert found.ratio[1] == pytest.approx(60 / 940 / (50 / 950))
    assert found.std_error[1] == pytest.approx((1 / 60 + 1 / 940 + 1 / 50 + 1 / 950) ** 0.5)


def test_two_counts_with_their_exposures_are_compared_as_poisson():
    found = xi.fit([12, 30], {"Site": ["A", "B"], "Hours": [100, 120]}, count=True, exposure="Hours").coef()
    assert found.ratio[1] == pytest.approx(30 / 120 / (12 / 100))
    assert found.std_error[1] == pytest.approx((1 / 12 + 1 / 30) ** 0.5)


def test_shares_that_scatter_more_than_their_trials_get_wider_ranges_and_a_note():
    random = np.random.default_rng(1)
    known, fresh = random.binomial(TRIALS, random.beta(20 * RATES, 20 * (1 - RATES), (2, ROWS)))
    model = xi.fit(known / TRIALS, X, weights=TRIALS, yes_no=True)
    band = model.pi(X, new_weights=TRIALS)
    assert 0.93 < np.mean((band.lower <= fresh) & (fresh <= band.upper)) < 0.985
    assert codes(model.check()) == []
    assert any(each.status == "Note" and each.topic == "Over-dispersion" for each in model.check())


def test_the_weight_of_a_count_repeats_its_row():
    repeats = 1 + np.arange(ROWS) % 3
    weighted = xi.fit(CLAIMS, X["Size"], weights=repeats, count=True)
    repeated = xi.fit(np.repeat(CLAIMS, repeats), np.repeat(X["Size"], repeats), count=True)
    assert table_of(weighted.ci(5)) == pytest.approx(table_of(repeated.ci(5)))
    assert table_of(weighted.pi(5)) == pytest.approx(table_of(repeated.pi(5)))
    assert table_of(weighted.pi(5, new_weights=3)) == pytest.approx(table_of(weighted.pi([5] * 3, total=True)))


def test_an_exposure_scales_the_mean_and_is_no_driver():
    model = xi.fit(CLAIMS, {"Years": YEARS, **X}, options="count; exposure=Years")
    one, hundred = model.ci([[1, 5, "A"], [100, 5, "A"]]).fit
    assert hundred == pytest.approx(100 * one)
    drivers = model.drivers()
    assert [(driver.name, driver.column) for driver in drivers] == [("Size", 1), ("Team", 2)]
    assert sum(driver.share for driver in drivers) == pytest.approx(model.stats().deviance_explained)
    assert model.models()[0].options == "drop=Team; count; exposure=Years"
    (outside,) = [each for each in model.check([[100, 5, "A"], [1, 50, "A"]]) if each.status == "Warning"]
    assert outside.evidence.startswith("Size is 50 in x0 row 2")


@pytest.mark.parametrize(("y", "kind"), [(WON, "yes/no"), (CLAIMS, "count")])
def test_a_redundant_column_changes_nothing(y, kind):
    doubled = xi.fit(y, {"Size": X["Size"], "Twice": 2 * X["Size"]}, options=kind)
    assert table_of(doubled.ci([4, 8])) == pytest.approx(table_of(xi.fit(y, X["Size"], options=kind).ci(4)))
    assert np.isnan(doubled.coef().ratio[2])
    assert np.isnan(table_of(doubled.pi([4, 9]))).all()
    assert np.isnan(table_of(doubled.pi([[4, 8], [4, 9]], total=True))).all()


@pytest.mark.parametrize(("y", "kind"), [(WON, "yes/no"), (CLAIMS, "count")])
def test_the_search_finds_the_kind_of_outcome(y, kind):
    assert kind in xi.fit(y, X).models()[0].options


@pytest.mark.parametrize(("y", "kind"), [(WON, "yes/no"), (CLAIMS, "count")])
def test_a_total_across_groups_is_that_of_independent_fits(y, kind):
    random, sizes = np.random.default_rng(0), np.linspace(1, 10, 60)
    total = xi.fit(y, X, options=f"{kind}; by=Team").pi({"Size": sizes, "Team": ["*"] * 60}, total=True)
    draws = 0
    for team in "ABC":
        own = xi.fit(y[X["Team"] == team], X["Size"][X["Team"] == team], options=kind)
        quantiles = own.quantile(sizes, (np.arange(200) + 0.5) / 200, total=True)[0]
        draws += random.choice(quantiles, 20_000)
    assert [*total.lower, *total.upper] == pytest.approx(np.quantile(draws, [0.025, 0.975]), rel=0.025)


def test_unusual_rows_are_close_to_refits_without_them():
    y = CLAIMS.copy()
    y[7] = 90
    found, others = xi.fit(y, X["Size"], count=True).unusual(), np.arange(ROWS) != 7
    assert found.flag[7] == "high"
    assert found.expected[7] == pytest.approx(
        xi.fit(y[others], X["Size"][others], count=True).ci(X["Size"][7]).fit[0], rel=0.03
    )


@pytest.mark.parametrize(
    ("y", "kind"),
    [(X["Size"] > 5, "yes/no"), (WON * (X["Team"] != "C"), "yes/no"), (CLAIMS * (X["Team"] != "C"), "count")],
)
def test_separated_data_get_a_finite_answer_and_a_warning(y, kind):
    model = xi.fit(y * 1.0, X, options=kind)
    assert codes(model.check())[0] == "separation"
    assert np.isfinite(table_of(model.ci(NEW))).all()
    assert np.abs(model.coef().estimate).max() < 500
    assert model.ci().fit.sum() == pytest.approx(y.sum(), rel=0.05)
    estimate = dict(zip(model.coef().terms, model.coef().estimate, strict=True))
    link = estimate["Intercept"] + 5 * estimate["Size"] + estimate.get("Team: C", 0)
    assert model.ci([5, "C"]).fit == pytest.approx(np.exp(link) if kind == "count" else special.expit(link))


def test_a_few_events_among_many_terms_get_an_answer():
    x = np.random.default_rng(0).normal(size=(2_000, 20))
    counts = 3.0 * (x[:, 0] == x[:, 0].max())
    assert xi.fit(counts, x, count=True).ci().fit.sum() == pytest.approx(3)


@pytest.mark.parametrize(("y", "kind", "many"), [(WON, "yes/no", 1e17), (CLAIMS, "count", 1e9)])
def test_the_range_of_very_many_cases_is_that_of_their_rate_even_far_from_the_data(y, kind, many):
    model, sizes = xi.fit(y[:60], X["Size"][:60], options=kind), [-30.0, -15.0]
    rate, number = model.ci(sizes), model.pi(sizes, new_weights=many)
    assert table_of(number) / many == pytest.approx(table_of(rate), rel=0.5)


def test_firths_odds_ratio_adds_a_half_to_each_cell():
    found = xi.fit([0, 0.25], ["A", "B"], weights=[20, 20], yes_no=True).coef()
    assert found.ratio[1] == pytest.approx(5.5 / 15.5 / (0.5 / 20.5), rel=1e-5)


def test_a_far_value_is_no_separation():
    sizes = np.where(np.arange(ROWS) == WON.argmax(), 1e6, X["Size"])
    assert "separation" not in codes(xi.fit(WON, sizes, yes_no=True).check())


def test_sound_models_seldom_get_a_warning():
    warned = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        counts = random.negative_binomial(3, 3 / (3 + np.exp(0.2 * X["Size"])))
        warned.append(bool(codes(xi.fit(counts, X, count=True).check())))
        warned.append(bool(codes(xi.fit((random.random(ROWS) < RATES) * 1, X, yes_no=True).check())))
    assert np.mean(warned) < 0.08


def test_each_check_finds_its_fault():
    random = np.random.default_rng(2)
    peaked = random.random(ROWS) < special.expit(2 - 0.25 * (X["Size"] - 5) ** 2)
    assert 'Add the option "curve=Size"' in xi.fit(peaked * 1, X, yes_no=True).check()[0].remedy
    assert not codes(xi.fit(peaked * 1, X, yes_no=True, curve="Size").check())
    closed = random.poisson(8, ROWS) * (random.random(ROWS) > 0.25)
    assert "excess_zeros" in codes(xi.fit(closed, X, count=True).check())
    assert "counts_steady" in codes(xi.fit(random.binomial(10, 0.8, ROWS), X, count=True).check(), "Note")
    assert "counts_scatter" in codes(xi.fit(CLAIMS, X, count=True).check(), "OK")
    assert "few_cases" in codes(xi.fit(CLAIMS[:15] + 20, X["Size"][:15], count=True).check(), "Note")
    assert "few_events" in codes(xi.fit((np.arange(ROWS) % 50 == 7) * 1, X, yes_no=True).check())


def changed(values, value):
    return [*np.asarray(values)[:2].tolist(), value, *np.asarray(values)[3:].tolist()]


@pytest.mark.parametrize(
    ("y", "more", "words"),
    [
        (WON * 0, {"yes_no": True}, "is 0 in every usable row.*Add rows with the other outcome"),
        (["Lost"] * ROWS, {}, '"Lost", as does every usable row.*Add rows with the other outcome'),
        (WON * 0 + 3, {"count": True}, "is 3 in every usable row.*Choose ys that vary"),
        (changed(CLAIMS, -1), {"count": True}, "row 3 holds -1, but a count cannot be negative. Correct"),
        (changed(CLAIMS, 2.5), {"count": True}, "row 3 holds 2.5, but a count is a whole number. Correct"),
        (changed(WON, 2), {"yes_no": True}, "row 3 holds 2, but .* needs 0 or 1.*Correct"),
        (changed(WON, 0.5), {"yes_no": True}, "row 3 holds 0.5, but a single trial.*as weights"),
        (changed(WORDS, "Open"), {}, 'row 3 holds "Open", a third outcome.*Change it'),
        (changed(WORDS, 57), {}, "row 3 holds 57, a third outcome"),
        (changed(WON, "Open"), {}, 'row 3 holds "Open", which is not a number'),
        (changed(np.where(WON, "Late", "On time"), "Yes"), {}, 'row 3 holds "Yes", a third outcome'),
        (np.where(WON, "Red", "Blue"), {}, "unclear which of them means yes. Change them to Yes and No"),
        (["x" if won else None for won in WON], {}, "If a blank stands for that, type it in"),
        (WORDS, {"log_y": True}, '"log y" does not apply to such an outcome'),
        (SHARES, {"yes_no": True, "weights": YEARS}, "a number of trials. Give whole numbers"),
        (CLAIMS, {"count": True, "weights": YEARS}, 'goes in "exposure"'),
        (CLAIMS, {"count": True, "exposure": "Team"}, "holds labels. Name a column of amounts"),
        (CLAIMS, {"exposure": "Size"}, 'applies only with the option "count"'),
        (CLAIMS, {"count": True, "yes_no": True}, "does not apply"),
    ],
)
def test_refusals(y, more, words):
    with pytest.raises(xi.IntervalError, match=words):
        xi.fit(y, X, **more)


def test_refusals_of_exposures_and_questions():
    with pytest.raises(xi.IntervalError, match=r"row 3.* holds 0, but an exposure must be above zero.*Correct it"):
        xi.fit(CLAIMS, {"Years": changed(YEARS, 0.0), **X}, count=True, exposure="Years")
    model = xi.fit(CLAIMS, {"Years": YEARS, **X}, count=True, exposure="Years")
    for ask, words in [
        (lambda: model.pi([0, 5, "A"]), '"exposure" needs values above zero'),
        (lambda: model.pi([1, 1e6, "A"]), "too large for a cell"),
        (lambda: model.quantile([1, 5, "A"], 1.5), "between 0 and 1"),
        (lambda: model.solve([1, 5, "A"], 3), 'has no "."'),
        (lambda: model.solve(["?", "?", "A"], 3), 'has 2 "."'),
        (lambda: xi.fit(WORDS, X).solve(["?", "A"], 0.8), "give 1 as the target and 0.8 as the chance"),
        (lambda: xi.fit(WORDS, X).prob(NEW, "Won", total=True), "a number of wins"),
    ]:
        with pytest.raises(xi.IntervalError, match=words):
            ask()


def test_skewed_drivers_and_a_mistyped_count_still_converge():
    for seed in (*range(40), 380, 720, 887, 1007):
        random = np.random.default_rng(seed)
        x = random.lognormal(0, 1.5, (20, 3))
        y = changed(random.poisson(x[:, 0] * random.gamma(0.3, 1, 20)), 1e7)
        assert np.isfinite(xi.fit(y, x, count=True, as_is=True).coef().std_error).all()


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    with pytest.raises(xi.IntervalError, match=r"does not converge.*Use fewer predictors"):
        xi.fit(WON, X, yes_no=True)


@pytest.mark.parametrize("kind", ["yes/no", "count"])
def test_awkward_tables_get_ordered_whole_numbers_and_short_sentences(kind):
    answered = 0
    for seed in range(120):
        random = np.random.default_rng(seed)
        rows, width = random.choice([4, 8, 30, 200]), random.integers(1, 4)
        x = random.standard_t(random.choice([1, 3, 30]), (rows, width))
        link = np.clip(random.normal(0, 2) + x @ random.normal(0, random.choice([0.3, 3]), width), -30, 12)
        rates = np.exp(link) * random.gamma(0.5, 2, rows) ** random.integers(2)
        y = random.poisson(rates) if kind == "count" else random.binomial(1, special.expit(link))
        if y.min() == y.max():
            continue
        x = x * 10.0 ** random.integers(-6, 7) + random.choice([0, 45_000])
        model = xi.fit(y, x, options=f"{kind}; as is")
        nearest = x[np.argsort(np.abs(link - np.median(link)))[:2]]
        for band in (model.pi(nearest), model.pi(nearest, total=True)):
            assert (band.lower >= 0).all() and (band.lower <= band.upper).all() and not (band.upper % 1).any(), seed
        for finding in model.check(nearest):
            assert len(finding.sentence) < 255 and not re.search(r"\b(nan|inf)\b", finding.sentence), seed
        assert np.isfinite(model.coef().std_error).all() and model.stats().deviance >= 0, seed
        answered += 1
    assert answered > 90


def test_the_ci_and_effects_of_widely_scattered_shares_are_those_of_quasibinomial():
    wins, days = np.array([31, 62, 18, 75, 40, 96, 52, 88, 120, 71, 133, 90]), np.arange(1.0, 13.0)
    model = xi.fit(wins / 500, days, weights=np.full(12, 500), yes_no=True)
    found, band = model.coef(), model.ci(6)
    # R: f <- glm(cbind(wins, 500 - wins) ~ days, quasibinomial); each estimate +- qt(0.975, 10) standard errors
    assert [found.lower[1], found.upper[1]] == pytest.approx([0.032812, 0.195755], rel=1e-4)
    assert [band.lower[0], band.upper[0]] == pytest.approx([0.102024, 0.170662], rel=1e-4)
    assert model.drivers()[0].p == pytest.approx(found.p[1], rel=1e-4)


def test_the_ci_of_shares_with_twice_the_binomial_variance_holds_on_thirty_rows():
    random, x, held = np.random.default_rng(0), np.linspace(-1, 1, 30), []
    rates = 1 / (1 + np.exp(1 - x))
    for _ in range(600):
        wins = random.binomial(50, random.beta(48 * rates, 48 * (1 - rates)))
        band = xi.fit(wins / 50, x, weights=np.full(30, 50), yes_no=True, as_is=True).ci(x)
        held.append((band.lower < rates) & (rates < band.upper))
    assert 0.93 < np.mean(held) < 0.97


def test_a_few_rows_of_shares_are_not_called_binomial():
    model = xi.fit([0.1, 0.13, 0.15, 0.21], [1, 2, 3, 4], weights=[200] * 4, yes_no=True)
    assert "shares_untested" in codes(model.check(), "Note")


def test_on_few_scattered_counts_a_labels_ratio_is_as_uncertain_as_its_ci():
    counts = np.random.default_rng(0).negative_binomial(2, 0.1, 20)
    model = xi.fit(counts, ["a", "b"] * 10, count=True)
    found, band = model.coef(), model.ci("a")
    assert [found.ratio_lower[0], found.ratio_upper[0]] == pytest.approx([band.lower[0], band.upper[0]])
