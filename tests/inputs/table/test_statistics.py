"""Rows of statistics need no names, and data that resemble them stay."""

import numpy as np
import pytest

import xl_intervals as xi
from benchmarks import untidy
from tests.inputs.table.test_evidence import table

DRAWS = np.random.default_rng(4)
X = DRAWS.uniform(10, 90, 24).round(1).tolist()
Y = (20 * np.array(X) + DRAWS.normal(500, 150, 24)).round(2).tolist()
NAMES = [f"Shop {at}" for at in range(24)]


def sd(values):
    return np.std(values, ddof=1)


def lower_quartile(values):
    return np.percentile(values, 25)


@pytest.mark.parametrize("header", [[], ["Name"]])
@pytest.mark.parametrize(
    "block", [[np.median], [lower_quartile], [np.min, np.max], [np.mean, sd], [len, np.ptp, np.var, np.median]]
)
def test_statistics_with_no_names_close_the_table(block, header):
    y, x = ([*header, *values, *(float(of(values)) for of in block)] for values in (Y, X))
    assert table(y, x).y.tolist() == Y


def test_statistics_may_stand_under_the_header():
    y, x = ([name, min(values), max(values), *values] for name, values in (("Sales", Y), ("Spend", X)))
    assert table(y, x).y.tolist() == Y


def test_a_price_that_is_weighted_by_its_volume():
    assert table([*Y, float(np.average(Y, weights=X))], [*X, sum(X)]).y.tolist() == Y


def test_the_totals_of_groups_whose_rows_are_mixed():
    y, x = ([*values, *(sum(values[group::3]) for group in range(3))] for values in (Y, X))
    assert table(y, x).y.tolist() == Y


def test_rows_that_a_mean_does_not_reach_are_data():
    y, x = ([*values, float(np.mean(values[:-2]))] for values in (Y, X))
    assert table(y, x).y.tolist() == Y


@pytest.mark.parametrize("header", [[], ["Name"]])
def test_a_pivot_of_averages_with_two_levels(header):
    def pivot(values):
        cells = []
        for region in (values[:10], values[10:]):
            cells += [np.mean(region), np.mean(region[:4]), *region[:4], np.mean(region[4:]), *region[4:]]
        return [*header, *map(float, cells), float(np.mean(values))]

    assert table(pivot(Y), pivot(X)).y.tolist() == Y


def test_replicates_with_their_mean_and_deviation():
    def sheet(values):
        runs = [values[at : at + 3] for at in range(0, 24, 3)]
        return ["Name", *(cell for run in runs for cell in (*run, float(np.mean(run)), float(sd(run))))]

    assert table(sheet(Y), sheet(X)).y.tolist() == Y


def test_a_row_that_is_the_mean_so_far_by_luck_does_not_end_its_block():
    y, x = [31, 39, 35, 52, 44, 41, 38, 27, 55, 43, 36, 49, 40, 33], [4, 8, 6, 9, 3, 7, 6, 5, 9, 2, 8, 4, 7, 5]
    with_means = (
        [name, *v[:7], float(np.mean(v[:7])), *v[7:], float(np.mean(v[7:]))] for name, v in (("y", y), ("x", x))
    )
    assert table(*with_means).y.tolist() == y


def test_a_large_row_in_the_first_block_is_not_beyond_a_total():
    y, x = [9000, 700, 800, 1500, 2100, 1900, 2400, 2000, 2200], [90, 8, 7, 16, 20, 18, 25, 21, 23]
    assert table(*([*v[:3], sum(v[:3]), *v[3:], sum(v[3:])] for v in (y, x))).y.tolist() == y


def test_values_that_repeat_are_no_means_of_themselves():
    assert len(table(np.repeat(Y, 4).tolist(), np.repeat(X, 4).tolist()).y) == 96


def test_a_copy_of_the_largest_row_is_data():
    top = int(np.argmax(X))
    y = [*Y[:top], 9000.25, *Y[top + 1 :]]
    assert len(table([*y, y[top]], [*X, X[top]]).y) == 25


@pytest.mark.parametrize("name", ["e.g. Leeds", "Example", "EXAMPLE - delete this row", "(example)", "Ex: Leeds"])
def test_an_example_under_the_header_is_left_out(name):
    assert table([1000, *Y], [50, *X], [name, *NAMES], options="drop=2").y.tolist() == Y


@pytest.mark.parametrize(("at", "name"), [(0, "Example Ltd"), (0, "Example 1"), (0, "EG"), (9, "E.G. Smith")])
def test_a_name_like_that_is_data(at, name):
    assert len(table(Y, X, [*NAMES[:at], name, *NAMES[at + 1 :]], options="drop=2").y) == 24


def test_a_history_may_end_in_its_yearly_break():
    y = [0.0 if month % 12 > 7 else 5000.0 + Y[month % 24] / 10 for month in range(36)]
    assert xi.fit(y, list(range(1, 37))).stats().rows_used == 36


def test_made_up_sheets_lose_no_data_and_nearly_all_come_out_clean():
    counts = untidy.tally(5 * len(untidy.KINDS), 3)
    assert not any(outcomes[untidy.LOST] for doors in counts.values() for outcomes in doors.values())
    assert sum(doors["file"][untidy.KEPT] for doors in counts.values()) <= 3


def test_the_mean_of_a_predictor_counts_the_rows_that_have_no_y():
    assert table(["n/a", *Y[1:], float(np.mean(Y[1:]))], [*X, float(np.mean(X))]).y.tolist() == Y[1:]


def test_limits_on_both_sides_of_the_mean():
    y, x = ([*values, *(float(np.mean(values) + side * sd(values) / 3) for side in (0, -1, 1))] for values in (Y, X))
    assert table(["Sales", *y], ["Spend", *x]).y.tolist() == Y


def test_rows_between_a_gap_and_a_total_that_misses_them_are_data():
    y, x = ([*values[:-2], None, *values[-2:], sum(values[:-2])] for values in (Y, X))
    assert table(y, x).y.tolist() == Y
