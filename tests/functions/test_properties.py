"""Seeded properties of the worksheet functions."""

import datetime as dt
import math

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.cells import DIV0_CELL, NA_CELL, assert_same, column, grid, transposed
from xl_intervals import IntervalError
from xl_intervals.functions.worksheet import FUNCTIONS
from xl_intervals.inputs.options import OPTIONS
from xl_intervals.udfs import REG_CHECK, REG_CI, REG_COEF, REG_PI, REG_PROB, REG_UNUSUAL

SEEDS = st.integers(0, 2**32)
MODELS = st.sampled_from(["", "degree=2", "log y", "log x; log y", "no intercept", "joint", "total", "one-sided"])
X0 = ((30.0, 40.0, "east"), (70.0, 20.0, "north"))


def made_up(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(9, 120))
    first, second = random.uniform(10, 90, (2, count)).round(2)
    y = (900 + 9 * first + random.normal(0, 40, count)).round(2)
    return (
        random,
        y.tolist(),
        [first.tolist(), second.tolist(), [("east", "north", "west")[row % 3] for row in range(count)]],
    )


@given(SEEDS, MODELS)
def test_pi_contains_ci(seed, options):
    _, y, x = made_up(seed)
    ci, pi = (function(column(*y), grid(*x), X0, options=options) for function in (REG_CI, REG_PI))
    for (fit, lower, upper), (same_fit, new_lower, new_upper) in zip(ci, pi, strict=True):
        assert new_lower < lower < fit == same_fit < upper < new_upper


@given(SEEDS, MODELS)
def test_row_order_does_not_matter(seed, options):
    random, y, x = made_up(seed)
    ys, xs, order = column(*y), grid(*x), random.permutation(len(y))
    shuffled = REG_PI(tuple(ys[row] for row in order), tuple(xs[row] for row in order), X0, options=options)
    assert_same(shuffled, REG_PI(ys, xs, X0, options=options), 1e-10)


@given(SEEDS, st.integers(-200, 200), st.integers(-200, 200), st.integers(1, 3))
@example(1, -21, -20, 1)
@example(3879150399, -188, -161, 3)
def test_units_do_not_matter(seed, y_power, x_power, degree):
    _, y, (x, *_) = made_up(seed)
    y_unit, x_unit, options = 10.0**y_power, 10.0**x_power, f"degree={degree}"
    ys, xs = column(*(value * y_unit for value in y)), column(*((value - 500) * x_unit for value in x))
    expected = [[value * y_unit for value in REG_PI(column(*y), column(*x), 50.0, options=options)[0]]]
    assert_same(REG_PI(ys, xs, -450 * x_unit, options=options), expected, 1e-9)


SPELLINGS = [
    lambda value: value,
    lambda value: f" {value} ",
    lambda value: f"${value:,.2f}",
    lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value * 100:.0f}%",
]
GAPS = [None, "", NA_CELL, "n/a", "NA"]


@settings(max_examples=200)
@given(
    SEEDS,
    st.sampled_from(SPELLINGS),
    st.sampled_from([0.03, 0.5, 1]),
    st.lists(st.sampled_from(GAPS)),
    st.integers(0, 7),
)
def test_untidiness_changes_nothing(seed, spell, share, gaps, extras):
    random, y, x = made_up(seed)
    rows = [
        [
            *(spell(value) if random.random() < share else value for value in numbers),
            str(random.choice([label, f" {label.upper()}"])),
        ]
        for *numbers, label in zip(y, *x, strict=True)
    ]
    if extras & 1:
        rows.append([sum(y), sum(x[0]), sum(x[1]) / len(y), "All"])
    for gap in gaps:
        rows.insert(random.integers(len(rows)), [[None] * 4, [gap, 5.0, 5.0, "east"]][random.integers(2)])
    if extras & 2:
        rows.insert(0, ["Sales", "Spend", "Price", "Region"])
    if extras & 4:
        rows[:0] = [["Sales by region", None, None, None], [None] * 4]
    ys, xs = tuple(tuple(row[:1]) for row in rows), tuple(tuple(row[1:]) for row in rows)
    assert_same(REG_PI(ys, xs, X0), REG_PI(column(*y), grid(*x), X0))


@settings(max_examples=300)
@given(SEEDS, st.booleans(), st.integers(1, 2))
def test_gaps_read_the_same_with_and_without_a_filter(seed, header, width):
    """A filter sends a range through the full reading, which the usual range is spared."""
    random = np.random.default_rng(seed)
    cells = random.integers(0, 9, (int(random.integers(4, 14)), 1 + width)).astype(float).tolist()
    for _ in range(random.integers(6)):
        cells[random.integers(len(cells))][random.integers(1 + width)] = GAPS[random.integers(3)]
    cells[:0] = [["Sales", "Spend", "Price"][: 1 + width]] * header
    ys, xs = [row[:1] for row in cells], [row[1:] for row in cells]
    plain, filtered = (
        [row[1:] if row[0] == "Error" else row[:2] for row in REG_CHECK(ys, xs, weights=weights)]
        for weights in (None, [[True]] * len(ys))
    )
    assert plain == filtered
    if len(plain) > 1:
        for function in (REG_PI, REG_COEF):
            assert_same(function(ys, xs), function(ys, xs, weights=[[True]] * len(ys)), 1e-9, 1e-9)


@given(SEEDS, st.sampled_from(["", "header", "log y"]))
def test_a_transposed_range_gives_the_transposed_result(seed, options):
    _, y, x = made_up(seed)
    ranges = column("y", *y), grid(*([name, *values] for name, values in zip("pqr", x, strict=True)))
    for function, more in ((REG_PI, [X0]), (REG_CI, []), (REG_UNUSUAL, []), (REG_PROB, [X0, column(1200, 1500)])):
        across = function(*map(transposed, [*ranges, *more]), options=options)
        assert_same([list(row) for row in transposed(across)], function(*ranges, *more, options=options))
    assert_same(REG_COEF(*map(transposed, ranges)), REG_COEF(*ranges))


ODD_CELLS = st.one_of(
    st.sampled_from(
        [None, "", "-", "n/a", "a", "B", "Total", "Average", "x", "1,234", "12%", "03/04/2024", "Jan 2024"]
    ),
    st.sampled_from([True, False, NA_CELL, DIV0_CELL, 0.0, -1.0, 1e300, -1e300, 1e-300, 5e-324, 202401.0]),
    st.sampled_from([dt.datetime(2024, 1, 31), dt.time(6), 10**400, b"bytes", ("nested",)]),
    st.floats(),
    st.text(max_size=5),
)


@st.composite
def ranges(draw, height, width):
    random = np.random.default_rng(draw(SEEDS))
    kinds = [
        lambda: random.uniform(1, 9, height) * 10.0 ** random.choice([0, 0, 0, -300, 150, 300]),
        lambda: random.integers(0, 3, height).astype(float),
        lambda: np.arange(1.0, height + 1),
        lambda: random.normal(size=height) * 10.0 ** random.integers(-8, 9, height),
        lambda: random.choice(["a", "b", "c"], height),
    ]
    cells = [kinds[draw(st.integers(0, 4 if width > 1 else 3))]().tolist() for _ in range(width)]
    for _ in range(draw(st.sampled_from([0, 0, 0, 1, 2, 6]))):
        cells[random.integers(width)][draw(st.integers(0, height - 1))] = draw(ODD_CELLS)
    return transposed(cells)


SOME_VALUES = {option.name: "=1" for option in OPTIONS.values() if option.read}
SOME_VALUES |= {"degree": "=3", "season": "=2", "interact": "=1*2", "baseline": "=1:a"}


@settings(max_examples=1200)
@given(st.data(), st.sampled_from(FUNCTIONS), st.integers(1, 30), st.sampled_from([1, 1, 2, 3]), st.integers(1, 3))
def test_any_cells_give_a_result_or_an_interval_error(data, function, height, width, count):
    names = data.draw(st.lists(st.sampled_from(sorted(function.options)), max_size=3))
    choices = {
        "ys": ranges(height, 1),
        "xs": ranges(height, width),
        "weights": ranges(height, 1),
        "x0": ranges(count, width) | st.just(((height + 2.0,) * width,)),
        "level": st.sampled_from([0.5, 0.95, 0.999999]),
        "options": st.just(";".join(name + SOME_VALUES.get(name, "") for name in names)),
    }
    arguments = {
        argument.name: data.draw(choices.get(argument.name, ranges(count, 1)), label=argument.name)
        for argument in function.arguments
        if argument.required or argument.name == "options" or data.draw(st.integers(0, 2)) == 2
    }
    try:
        rows = function.call(**arguments)
    except IntervalError as error:
        assert function.name != "REG_CHECK"
        assert error.code.startswith("#")
    else:
        assert len({len(row) for row in rows}) == 1
        assert all(
            type(cell) is str or (type(cell) in (int, float) and math.isfinite(cell)) for row in rows for cell in row
        )
