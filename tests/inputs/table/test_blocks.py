"""Blocks under one header are one table only where nothing says that they are about different things."""

import pytest

from tests.inputs.test_real_layouts import HEADER, ROWS, Y, saved, table_in
from xl_intervals import fit
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.ranges import read_range
from xl_intervals.inputs.table import read_table

__all__ = ["saved"]

COSTS = [(month, x, round(0.7 * y)) for month, x, y in ROWS]


@pytest.fixture(params=["file", "range", "range with a dropped column"])
def read(request, saved):
    def sales_in(sheet):
        if request.param == "file":
            return table_in(saved(sheet), "Sales", "Spend").y.tolist()
        rows = [(*row, None, None, None)[:3] for row in sheet]
        ys, xs = read_range("ys", [row[2:] for row in rows]), read_range("xs", [row[:2] for row in rows])
        return read_table(ys, xs, None, Options(drop=("Month",) if "dropped" in request.param else ())).y.tolist()

    return sales_in


@pytest.mark.parametrize("title", ["South", "North West", "2025", "Store 2", "Region: Wales", "Page 2"])
@pytest.mark.parametrize("header", [[HEADER], []])
def test_blocks_of_one_kind_are_one_table(title, header, read):
    assert read([HEADER, *ROWS, (), (title,), *header, *ROWS]) == Y + Y


@pytest.mark.parametrize("title", ["Costs", "Returns", "Growth"])
@pytest.mark.parametrize("header", [[HEADER], []])
def test_blocks_that_may_be_on_other_subjects_are_refused(title, header, read):
    with pytest.raises(IntervalError, match=f'opens the block "{title}", which .*may be about something else'):
        read([HEADER, *ROWS, (), (title,), *header, *COSTS])


def test_a_heading_over_ys_of_another_size_is_in_doubt(read):
    shops, staff = ([(f"{name} {at}", x, y) for at, (_, x, y) in enumerate(ROWS)] for name in ("Shop", "Team"))
    with pytest.raises(IntervalError, match='opens the block "Headcount"'):
        read([HEADER, *shops, (), ("Headcount",), *((name, x, y // 100) for name, x, y in staff[::-1])])


def test_a_name_whose_values_are_missing_is_no_heading(read):
    sizes = [1000 * y for y in Y[:12]] + Y[12:]
    rows = [(f"Shop {at}", x, y) for at, ((_, x, _), y) in enumerate(zip(ROWS, sizes, strict=True))]
    assert read([HEADER, *rows[:12], ("Shop closed",), *rows[12:]]) == sizes


def test_the_last_row_of_a_label_is_no_title_though_its_y_is_missing():
    ys, xs = [*(y / 1000 for y in Y), None, *Y], ["Growth"] * 25 + ["Level"] * 24
    assert fit(ys, xs).stats().rows_used == 48


def test_without_the_rows_between_them_they_are_one_table(read):
    assert read([HEADER, *ROWS, *COSTS]) == Y + [y for _, _, y in COSTS]


@pytest.mark.parametrize("gap", [[()], []])
def test_a_budget_under_the_same_header_ends_the_table(gap, read):
    assert read([HEADER, *ROWS, *gap, ("Budget",), HEADER, *ROWS]) == Y


def test_a_heading_over_further_rows_ends_nothing(read):
    assert read([HEADER, *ROWS[:12], ("After the merger",), *ROWS[12:]]) == Y


def test_a_note_with_no_spaces_is_left_out(read):
    assert read([HEADER, *ROWS, ("注：单位为万元",)]) == Y
