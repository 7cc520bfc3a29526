"""Blocks of cells as a table. Plain numbers that give no cause for doubt skip the full reading."""

from functools import lru_cache

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.terms import MAX_TERMS
from xl_intervals.errors import IntervalError
from xl_intervals.inputs import predictors
from xl_intervals.inputs.block import Block, extremes_of
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.periods.evidence import may_be_periods
from xl_intervals.inputs.periods.names import is_year
from xl_intervals.inputs.predictors import Predictor
from xl_intervals.inputs.table import refusals
from xl_intervals.inputs.table.last_period import check_timeline
from xl_intervals.inputs.table.per import summed
from xl_intervals.inputs.table.reader import MAX_GROUPS, Reader
from xl_intervals.inputs.table.record import Table, default_name
from xl_intervals.inputs.table.stand_ins import refuse_stand_ins
from xl_intervals.inputs.table.summaries import may_hold_summaries

_MANY_ROWS = 50_000


def read_table(ys: Block, xs: Block, weights: Block | None, options: Options) -> Table:
    """With the option `by`, zeros at the end of a timeline are left for `refuse_false_zeros` on each group."""
    count, width = xs.numbers.shape
    if ys.numbers.shape != (count, 1) or width > MAX_TERMS or count == 1 or weights is not None:
        refusals.check_shapes(ys, xs, weights)
    every_row: list[Floats] = []
    if weights is None and _are_plain_numbers(ys, xs, options):
        plain = _plain_predictors(width, xs.names and tuple(xs.names), xs.date_columns)
        name = ys.names[0] if ys.names else "y"
        table = Table(ys.numbers[:, 0], xs.numbers, None, name, plain, ys, xs, {})
        table.remarks, of_y, of_x = ys.remarks, ys.extremes, xs.extremes
    else:
        has_many_texts = count > _MANY_ROWS and any(len(rows) > _MANY_ROWS for rows, _ in xs.others.values())
        if has_many_texts or (count > _MANY_ROWS and (options.category or options.by)):
            _refuse_ids_early(ys, xs, weights, options)
        reader = Reader(ys, xs, weights, options)
        table, every_row = reader.table(), reader.every_row()
        of_y, of_x = extremes_of(table.y[:, None]), extremes_of(table.x)
    table.as_is, table.per = options.as_is, options.per
    if not options.as_is:
        refuse_stand_ins(table, of_y, of_x)
        if options.forecast and not options.per:
            check_timeline(table)
    return summed(table, options.per, every_row) if options.per else table


def _are_plain_numbers(ys: Block, xs: Block, options: Options) -> bool:
    """Whether every row is data as it stands, which spares most ranges the full reading."""
    if ys.others or xs.others or xs.label_columns or ys.captions or ys.locate:  # a file is always read in full
        return False
    if options.category or options.by or options.drop or options.missing or options.per:
        return False
    if options.as_is:
        return True
    if options.forecast and not 100 < xs.extremes[xs.numbers.shape[1]] < 100_000:  # a timeline takes more codes
        return False
    return not (is_year(ys.numbers.item(0)) or may_be_periods(xs.numbers) or may_hold_summaries(ys, xs))


@lru_cache(maxsize=32)
def _plain_predictors(width: int, names: tuple[str, ...] | None, dates: frozenset[int]) -> tuple[Predictor, ...]:
    return tuple(
        Predictor(names[at] if names else default_name(at, width), bool(names), is_date=at in dates, position=at)
        for at in range(width)
    )


def _refuse_ids_early(ys: Block, xs: Block, weights: Block | None, options: Options) -> None:
    """The top rows show an ID column as surely as a million do."""
    top = np.arange(min(len(ys.numbers), 2 * MAX_GROUPS if options.by else 4 * MAX_TERMS))
    try:
        Reader(ys.take(top), xs.take(top), weights and weights.take(top), options).table()
    except IntervalError as error:
        if isinstance(error, predictors.TooManyLabels):
            raise
