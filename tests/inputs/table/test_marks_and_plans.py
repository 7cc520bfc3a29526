"""Columns that mark some rows only, labels that are spelt two ways, and totals where a plan or a P&L keeps them."""

import numpy as np
import pytest

from tests.inputs.table.test_evidence import table
from tests.inputs.table.test_statistics import X, Y
from tests.support.cells import assert_refused, assert_same, column, grid
from xl_intervals.udfs import REG_COEF, REG_PI

IS_MARKED = [at % 5 in (1, 2) for at in range(24)]
PLAN = [41, 52.5, 66, 38, 72, 55.5, 43, 61.5, 58.5, 64, 70, 81.5]


@pytest.mark.parametrize("mark", ["x", "Yes", 1, True])
def test_a_blank_says_no_in_a_column_of_marks(mark):
    found = REG_PI(column(*Y), grid(X, [mark if each else None for each in IS_MARKED]), grid([50, 50], [mark, None]))
    assert_same(found, REG_PI(column(*Y), grid(X, IS_MARKED), grid([50, 50], [1, 0])))


def test_the_days_between_holidays_are_ordinary_days():
    holidays = ["New Year", *[None] * 9, "Easter", *[None] * 9, "May Day", None, None, None]
    found = table(["Sales", *Y], ["Holiday", *holidays])
    assert [found.predictors[0].write(code) for code in found.x[:, 0]] == [name or "(none)" for name in holidays]


def test_blanks_among_other_labels_are_still_missing():
    regions = [None if each else "NS"[at % 2] for at, each in enumerate(IS_MARKED)]
    assert len(table(["Sales", *Y], ["Region", *regions]).y) == 14


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *[("North East", "North-East"), ("R&D", "R and D"), ("Men's", "Men’s"), ("Yes", "Y")],
        *[("São Paulo", "Sao Paulo"), ("Zurich", "Zürich")],
        *[("South", f"South{mark}") for mark in ("*", " †", " (cont'd)", " (Continued)", " [note 2]")],
    ],
)
def test_two_spellings_are_one_label_in_scenarios_too(one, other):
    expected = REG_PI(column(*Y), column(*[one, one, "No"] * 8), one)
    assert_same(REG_PI(column(*Y), column(*[one, other, "No"] * 8), other), expected)


@pytest.mark.parametrize(
    "labels",
    [
        *[["A-", "A", "A+"], ["AB", "A B", "A-B"], ["N", "NE", "Y"], ["A*", "A", "B"], ["Åre", "Are", "Öre"]],
        *[["Hotel*", "Hotel**", "Hotel***"], ["South", "South (1)", "South (2)"], ["Первый", "Первыи", "x"]],
    ],
)
def test_grades_and_codes_stay_apart(labels):
    assert len(table(Y, labels * 8).predictors[0].levels) == 3


@pytest.mark.parametrize("typo", ["Sotuh", "Soth", "Souuth", "Souyh"])
def test_a_likely_typo_stays_apart_and_gets_a_note(typo):
    found = table(Y, [*["North", "South"] * 11, "North", typo])
    assert len(found.predictors[0].levels) == 3
    assert [f'"{typo}" is not counted as "South"' in remark.sentence for remark in found.remarks] == [True]


@pytest.mark.parametrize(
    ("usual", "rare"), [("Store 11", "Store 12"), ("Grade A", "Grade B"), ("Zambia", "Gambia"), ("Iran", "Iraq")]
)
def test_other_rare_labels_get_none(usual, rare):
    assert not table(Y, [*["North", usual] * 11, "North", rare]).remarks


def test_a_zero_among_labels_is_the_cell_that_is_named():
    assert_refused("#VALUE!", ["xs row 24 holds 0", '"North"'], table, Y, [*["North", "South"] * 11, "North", 0])


@pytest.mark.parametrize(("first", "step", "empty"), [(2001, 1, 0), (45_000, 7, 0), (45_000, 7, 2_958_465)])
def test_an_empty_date_among_bare_serials_is_refused(first, step, empty):
    assert_refused("#VALUE!", "xs row 24", table, Y, [*range(first, first + 23 * step, step), empty])


def quarters(months):
    return [sum(months[at : at + 3]) for at in range(0, len(months), 3)]


@pytest.mark.parametrize(
    "after",
    [
        lambda months: [*quarters(months), sum(months[:12]), sum(months[12:])],
        lambda months: [sum(months[12:19]), sum(months[12:])],
    ],
)
def test_quarters_years_and_a_year_to_date_after_the_months(after):
    assert table([*Y, *after(Y)], [*X, *after(X)]).y.tolist() == Y


def test_a_total_row_of_means_weighted_by_the_weights():
    sizes = [3 + at * 7 % 23 for at in range(24)]
    y, x = ([*values, float(np.average(values, weights=sizes))] for values in (Y, X))
    found = REG_COEF(column(*y), column(*x), weights=column(*sizes, sum(sizes)))
    assert_same(found, REG_COEF(column(*Y), column(*X), weights=column(*sizes)))


@pytest.mark.parametrize(
    "plan",
    [
        [sum(PLAN), *PLAN],
        [*PLAN, sum(PLAN), sum(PLAN) / 12],
        [*(cell for at in range(4) for cell in (*PLAN[3 * at : 3 * at + 3], quarters(PLAN)[at])), sum(PLAN)],
    ],
)
def test_the_totals_within_a_plan_are_not_summed_again(plan):
    ys, xs = column(*Y), column(*X)
    assert_same(REG_PI(ys, xs, column(*plan), options="total"), REG_PI(ys, xs, column(*PLAN), options="total"))


@pytest.mark.parametrize("x0", [range(0, 400, 10), [10, 20, 30, 60, 120, 200], [25, 50, 75, 100, 250, 400]])
def test_scenarios_in_round_steps_are_all_answered(x0):
    assert not any("" in row for row in REG_PI(column(*Y), column(*X), column(*x0)))


def test_the_advice_for_open_deals_leaves_them_to_be_predicted():
    stages, option = ["Closed Won", "Closed Lost", "Proposal", "In review"] * 6, "missing=In review; missing=Proposal"
    assert_refused("#VALUE!", ["third outcome", f'"{option}"'], table, stages, X)
    assert table(stages, X, options=option).y.tolist() == [1, 0] * 6


def test_a_grid_of_scenarios_in_steps_of_endless_digits_holds_no_totals():
    x0 = np.tile(np.linspace(0, 40 * np.pi, 4), 3).tolist()
    assert not any("" in row for row in REG_PI(column(*Y), column(*X), column(*x0)))
