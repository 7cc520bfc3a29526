"""Groups with a cell that cannot be read. They are set aside, so that one typo does not stop all the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.faults import refuse_faults
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.predictors import TooManyLabels
from xl_intervals.inputs.table import NO_Y, read_table
from xl_intervals.study.meaning import row_names
from xl_intervals.study.request import Request

_ROWS_FOR_CONTEXT = 200


@dataclass(frozen=True, eq=False)
class UnreadableGroup:
    labels: tuple[str, ...]
    rows: Ints  # of the extract
    failure: IntervalError


def unreadable_groups(request: Request, extract: Extract) -> list[UnreadableGroup]:
    """Empty if all groups can be read, and also if none can: the fault is then the whole table's."""
    if not request.by:
        return []
    fault_in = _reader(request, extract)
    if fault_in(None) is None:
        return []
    groups = _rows_by_labels(extract, request.by, fill_down=True)
    largest_first = sorted(groups.values(), key=len, reverse=True)
    sound = next((rows for rows in largest_first if not fault_in(rows)), None)
    if sound is None:
        return []
    # Each is read together with a sound group, as a few rows may not show how dates and numbers are written.
    faults = {labels: fault_in(np.union1d(rows, sound[:_ROWS_FOR_CONTEXT])) for labels, rows in groups.items()}
    return [UnreadableGroup(labels, groups[labels], fault) for labels, fault in faults.items() if fault]


def without(extract: Extract, groups: Sequence[UnreadableGroup], by: Sequence[str], fill_down: bool) -> Extract:
    """The data, or a file of scenarios, with the rows of these groups hidden."""
    if not groups or not all(name in extract.columns for name in by):
        return extract
    unwanted = {tuple(map(fold, group.labels)) for group in groups}
    rows = [
        own for labels, own in _rows_by_labels(extract, by, fill_down).items() if tuple(map(fold, labels)) in unwanted
    ]
    rows += [] if extract.hidden is None else [extract.hidden]
    return replace(extract, hidden=np.unique(np.concatenate(rows))) if rows else extract


def _rows_by_labels(extract: Extract, by: Sequence[str], fill_down: bool) -> dict[tuple[str, ...], Ints]:
    """With `fill_down`, an empty label is the one above it, as in a pivot table, up to an empty row."""
    spellings: dict[tuple[str, ...], tuple[str, ...]] = {}
    found: dict[tuple[str, ...], list[int]] = {}
    labels, every = ("",) * len(by), np.arange(extract.size)
    is_spacer = np.ones(extract.size, dtype=bool)
    for name in extract.columns:
        is_spacer &= read_column(extract.block([name]), 0).kinds == Kind.BLANK
    for row, cells in enumerate(zip(*(row_names(extract, name, every) for name in by), strict=True)):
        fills = fill_down and not is_spacer[row]
        labels = tuple(cell or above for cell, above in zip(cells, labels, strict=True)) if fills else cells
        found.setdefault(spellings.setdefault(tuple(map(fold, labels)), labels), []).append(row)
    return {labels: np.array(rows) for labels, rows in found.items() if all(labels)}


def _reader(request: Request, extract: Extract) -> Callable[[Ints | None], IntervalError | None]:
    """Returns a function that reads some rows, or with None all, and gives the error if there is one."""
    drivers, options = list(request.x), request.options
    if not drivers:  # any other column can be passed over, but not a timeline
        dated = (name for name in extract.columns if read_column(extract.block([name]), 0).is_date)
        drivers = list(islice(dated, 1)) if options.forecast else []
        options = Options(missing=options.missing, as_is=options.as_is)
    options = replace(options, by=tuple(str(len(drivers) + at + 1) for at in range(len(request.by))))
    ys, xs = extract.block([request.y]), extract.block([*drivers, *request.by])
    weights, targets = (
        extract.block([name]) if name in extract.columns else None for name in (request.weights, request.target_column)
    )

    def fault_in(rows: Ints | None) -> IntervalError | None:
        y, x, weight, target = (
            block if block is None or rows is None else block.take(rows) for block in (ys, xs, weights, targets)
        )
        assert y and x
        try:
            table = read_table(y, x, weight, options)
            if target and not table.per:
                is_read = np.isin(np.arange(table.size), [*table.rows, *table.left_out.get(NO_Y, ())])
                refuse_faults(read_column(target, 0, None, table.y), is_read)
        except TooManyLabels:  # a fault of the whole column, whose groups would take long to list
            raise
        except IntervalError as error:
            return error
        return None

    return fault_in
