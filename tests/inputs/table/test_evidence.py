"""What is dropped, what is refused and what stays, for each kind of suspect row or value."""

import numpy as np
import pytest

from tests.support.cells import DIV0_CELL, assert_refused, assert_same, column, grid
from xl_intervals import IntervalError, fit
from xl_intervals.inputs.options import parse_options
from xl_intervals.inputs.ranges import read_range
from xl_intervals.inputs.table import TOTAL, find_predictor, read_table
from xl_intervals.udfs import REG_CHECK, REG_COEF, REG_PI

Y = [1210, 1345, 1190, 1502, 1477, 1633, 1581, 1720, 1694, 1851, 1790, 1968]
X = [31, 38, 29, 45, 41, 52, 47, 58, 55, 63, 59, 70]
T = list(range(1, 13))
NAMES = [f"Shop {at}" for at in T]


def table(y, *xs, options=""):
    return read_table(read_range("ys", column(*y)), read_range("xs", grid(*xs)), None, parse_options(options).model)


def with_row(at, y, x, name):
    """The names are a column outside the model."""
    columns = [[*cells[:at], new, *cells[at:]] for cells, new in ((Y, y), (X, x), (NAMES, name))]
    return table(*columns, options="drop=2")


@pytest.mark.parametrize(
    ("at", "y", "x", "name"),
    [
        (12, sum(Y), sum(X), "Whole chain"),
        (0, sum(Y), sum(X), "United Kingdom"),
        (5, sum(Y), sum(X), "Everywhere"),
        (12, sum(Y), 13, "Total"),
        (12, round(np.mean(Y)), 49, "Average"),
        (12, round(np.mean(Y), 1), sum(X), "Total"),
        (12, 1601.5, 50.2, "Total"),  # weighted means
        (12, 19_900, 640, "Total"),  # out of date
        (12, 1700, 66, "Grand Total"),
        (12, None, sum(X), "All"),
        (12, float(np.median(Y)), 49.5, "Median"),
        (0, sum(Y), sum(X), "合計"),
        (12, round(np.mean(Y), 2), sum(X), "Whole chain"),
        (12, sum(Y) + 900, sum(X) + 30, "TOTAL UK"),
        (12, sum(Y) + 400, sum(X) + 9, "Total (1)......"),
    ],
)
def test_a_summary_is_left_out(at, y, x, name):
    found = with_row(at, y, x, name)
    assert found.y.tolist() == Y
    assert {reason: rows.tolist() for reason, rows in found.left_out.items()} == {TOTAL: [at]}


@pytest.mark.parametrize(
    ("at", "name"), [(5, "Total"), (12, "Total Raisin Bran"), (12, "Max"), (12, "Average"), (0, "Sum Yung")]
)
def test_a_name_alone_drops_nothing(at, name):
    assert len(with_row(at, 1290, 36, name).y) == 13


def test_a_last_total_that_sums_up_nothing_is_in_doubt():
    assert_refused("#VALUE!", ["ys row 13", '"Total"', "as is"], with_row, 12, 1290, 36, "Total")


def test_a_row_whose_x_alone_adds_up_is_in_doubt():
    assert_refused("#VALUE!", ["ys row 13", "may be a total"], with_row, 12, 1601, sum(X), "England")


def test_a_country_over_its_regions_and_states_and_a_territory():
    y, x = ([sum(cells), sum(cells[:5]), sum(cells[5:]), *cells, cells[0]] for cells in (Y, X))
    assert table(y, x).y.tolist() == [*Y, Y[0]]


def test_quarters_among_months_that_are_partly_still_to_come():
    months = [*Y[:7], 0, 0, 0, 0, 0]
    y = [cell for at in range(0, 12, 3) for cell in (*months[at : at + 3], sum(months[at : at + 3]))]
    assert_refused("#VALUE!", "future periods", table, [*y, sum(months)], list("abcdefghijklmnopq"))


def test_a_person_called_max_over_the_total():
    found = table([*Y, sum(Y)], [*X, sum(X)], [*NAMES[:-1], "Max", "Total"], options="drop=2")
    assert found.y.tolist() == Y


@pytest.mark.parametrize("is_interleaved", [True, False])
def test_a_long_list_with_a_total_for_each_year(is_interleaved):
    rows = [(y, t, sex) for t in range(6) for y, sex in ((Y[t], "M"), (X[t], "F"), (Y[t] + X[t], "Total"))]
    rows = rows if is_interleaved else sorted(rows, key=lambda row: row[2])
    assert table(*zip(*rows, strict=True)).predictors[1].levels == ("F", "M")


def test_two_levels_of_subtotals_over_their_blocks():
    def summed(rows):
        return tuple(map(sum, zip(*rows, strict=True)))

    data, rows = list(zip(Y, X, strict=True)), []
    for half in (data[:6], data[6:]):
        rows += [summed(half), summed(half[:3]), *half[:3], summed(half[3:]), *half[3:]]
    assert table(*zip(*rows, summed(data), strict=True)).y.tolist() == Y


@pytest.mark.parametrize(
    "y", [[1, 2, 3] * 20, [0, 0.2, 0.4, 0.6] * 18, [0, 1, 1, 2, 1, 0, 1, 2], [1, *[0] * 3000, 1], [1, 0, 2, 1, 3, 7]]
)
def test_sums_that_chance_or_a_design_gives_are_data(y):
    assert len(table(y, [at % 5 for at in range(len(y))]).y) == len(y)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("y", [[*Y[:-1], 0], [0, *Y[1:]], [*Y[:7], 0, 0, 0, 0, 0], [0, 0, *Y[2:-1], 0]])
def test_zeros_at_an_end_of_a_timeline(y, order):
    assert_refused("#VALUE!", ["future periods", "missing=0"], table, y[::order], T[::order])
    assert table(y[::order], T[::order], options="missing=0").y.all()


@pytest.mark.parametrize(
    "y",
    [
        [0, 0, 0, 12, 31, 45, 70, 88, 115, 131, 160, 178],  # a launch
        [0, 100, 201, 299, 402, 500, 603, 698, 801, 900, 999.5, 1102],  # a calibration
        [90, 71, 66, 50, 41, 28, 20, 11, 3, 0, 0, 0],
        [1] * 8 + [0] * 4,
        [510, 498, 505, 520, 515, 490, 0] * 4,  # closed on Sundays
    ],
)
def test_real_zeros(y):
    assert table(y, range(1, len(y) + 1)).y.tolist() == y


@pytest.mark.parametrize("code", [-999, 9999, -99, -9999.9, 99999])
def test_a_code_for_missing(code):
    x = [code, *X[1:]]
    assert_refused("#VALUE!", ["xs row 1", f'"missing={code}"'], table, Y, x)
    assert table(Y, x, options=f"missing={code}").y.tolist() == Y[1:]
    assert len(table(Y, x, options="as is").y) == 12


def test_999_among_its_like_is_a_value():
    assert len(table([999, *Y[1:]], X).y) == 12


def test_missing_repeats_takes_a_dash_and_spares_a_flag():
    found = table(["–", -1, 0, *Y[3:]], X, [0, 1] * 6, options="missing=-; missing=-1; missing=0")
    assert found.y.tolist() == Y[3:]


@pytest.mark.parametrize("header", [("2024", "Spend"), ("Q1 2024", "2023"), (2024, 2023), ("2025F", "Jan 2024")])
def test_a_period_as_a_header(header):
    found = table([header[0], *(y * 7 for y in Y)], [header[1], *X])
    assert (found.y_name, found.predictors[0].name, found.predictors[0].is_date) == (*map(str, header), False)
    assert len(found.y) == 12


def test_labels_are_filled_down_and_scattered_gaps_are_not():
    heads = ["North", None, None, None, "South", None, None, None, "West", None, None, None]
    whole = ["North"] * 4 + ["South"] * 4 + ["West"] * 4
    assert_same(REG_PI(column(*Y), grid(X, heads)), REG_PI(column(*Y), grid(X, whole)))
    assert any("filled down" in str(line) for line in REG_CHECK(column(*Y), grid(X, heads)))
    assert len(table(Y, X, ["A", None, "B", "A", None, None, "A", None, "B", None, None, "B"]).y) == 6
    assert len(table(Y, [x if at % 3 == 0 else None for at, x in enumerate(X)]).y) == 4


@pytest.mark.parametrize("mark", ['"', "''", "”", "〃", '-"-', "-do-", "Ditto", "same as above"])
def test_a_ditto_mark_repeats_the_cell_above(mark):
    def marked(cells):
        return [mark if at and cell == cells[at - 1] else cell for at, cell in enumerate(cells)]

    ys, xs = [*Y[:5], Y[4], *Y[6:]], [*X[:8], X[7], X[7], *X[10:]]
    regions = ["North"] * 4 + ["South"] * 4 + ["West"] * 4
    untidy = column(*marked(ys)), grid(marked(xs), marked(regions))
    assert_same(REG_PI(*untidy), REG_PI(column(*ys), grid(xs, regions)))
    assert any("ditto mark" in str(line) for line in REG_CHECK(*untidy))


@pytest.mark.parametrize("labels", [['"', "cm", '"', "ft"], ["Di.", "Mi.", "Do.", "Fr."]])
def test_inches_and_thursdays_are_no_ditto_marks(labels):
    assert len(table(Y, X, labels * 3).predictors[1].levels) == len(set(labels))


@pytest.mark.parametrize("total", [(300,), ("Total",)])
def test_a_total_among_scenarios_is_none(total):
    ys, xs, plan = column(*Y), column(*(2 * x for x in X)), (90, 100, 110)
    assert_same(REG_PI(ys, xs, column(*plan, *total), options="total"), REG_PI(ys, xs, column(*plan), options="total"))


@pytest.mark.parametrize("x0", [(10, 20, 30), (20, 40, 60), (50, 50, 100), (10, 20, 30, 60)])
def test_round_scenarios_are_no_total(x0):
    assert "" not in REG_PI(column(*Y), column(*X), column(*x0))[-1]


def test_a_dropped_column_is_unread_and_x0_keeps_its_shape():
    ys, xs = column("Sales", *Y), grid(["Note", DIV0_CELL, *NAMES[1:]], ["Spend", *X])
    clean = REG_PI(column(*Y), column(*X), 50.0)
    for name in ("note", "1"):
        assert_same(REG_PI(ys, xs, ((DIV0_CELL, 50.0),), options=f"drop={name}"), clean)
    assert_same(REG_PI(ys, xs, column("Spend", 50), options="drop=Note")[1:], clean)
    assert_refused("#VALUE!", "left out too", REG_PI, ys, xs, 50.0, options="drop=Note")
    assert REG_COEF(column(*Y), grid(T, X), options="drop=1")[2][0] == "x2"


def test_a_name_or_a_position_finds_its_predictor():
    found = table(["y", *Y], ["Shop", *NAMES], ["Month", *T], ["Ad spend", *X], options="drop=Shop")
    assert [find_predictor(found, name, "log") for name in ("adspend", "3", "MONTH")] == [1, 1, 0]
    for name, words in (("Shop", "leaves out"), ("Price", "Shop, Month, Ad spend"), ("4", "from 1 to 3")):
        with pytest.raises(IntervalError, match=words):
            find_predictor(found, name, "log")


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("rows", [1500, 90_000])
def test_a_code_or_a_gap_is_seen_anywhere_in_a_large_array(rows, order):
    rng = np.random.default_rng(1)
    x = np.asarray(rng.uniform(1, 50, (rows, 3)) * [1, 1e4, 1], order=order)
    y = rng.normal(size=rows)
    x[rows - 2, 2] = 999
    assert_refused("#VALUE!", f"row {rows - 1}, column 3", fit, y, x)
    x[rows - 2, 2] = np.nan
    assert len(fit(y, x).table.y) == rows - 1


@pytest.mark.parametrize("units", [[0, 5, 10, 15, 20, 25], [7, 5, 7, 6, 2, 8], [12, 7, 5, 5, 5, 4, 4, 3, 2, 1]])
def test_units_and_their_cost_add_up_by_one_coincidence_and_not_two(units):
    assert len(table(units, [round(2.29 * count, 2) for count in units]).y) == len(units)


@pytest.mark.parametrize("lowest", [1, -500])
def test_thousands_of_subtotals_are_found_though_some_rows_add_up_by_luck(lowest):
    data = np.random.default_rng(1).uniform(lowest, 999, (3000, 3, 2)).round(2)
    y, x = np.concatenate([data, data.sum(axis=1, keepdims=True).round(2)], axis=1).reshape(-1, 2).T
    assert fit(y, x).table.y.tolist() == data[:, :, 0].ravel().tolist()


def test_a_figure_that_repeats_between_zeros_is_no_subtotal():
    draws = np.random.default_rng(5)
    share = np.repeat(draws.uniform(40, 90, 28).round(2), 12) * (draws.random(336) < 0.6)  # a team's, or 0
    assert len(fit(draws.normal(100, 20, 336).round(2), share).table.y) == 336


def test_small_counts_beside_amounts_of_many_digits_are_data():
    y = [1, 0, 1, 1, 0, 0, 2, 1, 1, 94.68244794896555, 100.69168763673598, 94.56443574790916]
    assert len(table(y, X).y) == 12


def test_closing_means_are_found_though_a_predictor_has_gaps():
    assert table([*Y, np.mean(Y)], [*X[:8], *[None] * 4, np.mean(X[:8])]).y.tolist() == Y[:8]


def test_a_long_list_whose_totals_are_named_outside_the_model():
    names = ["Men"] * 12 + ["Women"] * 12 + ["Total"] * 12
    both = [men + women for men, women in zip(Y, X, strict=True)]
    assert table([*Y, *X, *both], T * 3, names, options="drop=2").y.tolist() == [*Y, *X]


def test_a_subtotal_that_counts_a_withheld_value_goes_with_its_namesakes():
    y, x = ([cell for at in range(0, 12, 2) for cell in (*v[at : at + 2], sum(v[at : at + 2]))] for v in (Y, X))
    y[6] = "[c]"
    assert table(y, x, ["A", "B", "Total"] * 6, options="drop=2").y.tolist() == [*Y[:4], *Y[5:]]


def test_a_total_between_rows_that_it_does_not_count():
    y, x = ([*cells[:2], *cells[2:10], sum(cells[2:10]), *cells[10:]] for cells in (Y, X))
    assert fit(np.array(y), np.array(x)).table.y.tolist() == Y
