"""A Python argument as a Block: a value, list, array, dict of columns, Series or DataFrame. pandas is not imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import (
    Block,
    block_of_array,
    block_of_columns,
)
from xl_intervals.inputs.ranges import as_rows, read_range
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.text.dates import serials_of


def read_python(argument: str, value: Any) -> Block:
    """A flat sequence is one column. An index of words gives the rows their captions, as a file's first column does."""
    if type(value) is np.ndarray and value.dtype.kind in "fiub" and 0 < value.ndim < 3 and value.size:
        return block_of_array(argument, value[:, None] if value.ndim == 1 else value)
    block = _read_cells(argument, value)
    if hasattr(value, "iloc") and value.index.dtype.kind == "O":
        block.captions = captions_by_row(value.index.tolist())
    return block


def _read_cells(argument: str, value: Any) -> Block:
    if type(value) in (float, int) and abs(value) < 1e9:
        return Block(argument, np.array(value, float, ndmin=2), {})
    if isinstance(value, Block):
        return value
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        return _from_columns(argument, [str(name) for name in value], [column for _, column in value.items()])
    if isinstance(value, np.ndarray) and value.ndim > 2:
        raise IntervalError(f"{argument} has {value.ndim} dimensions. Give it a row for each observation.")
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return _from_columns(argument, None, list(value.T))
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return read_python(argument, {name: [record.get(name) for record in value] for name in value[0]})
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple | np.ndarray):
        return read_range(
            argument, as_rows(argument, [row.tolist() if isinstance(row, np.ndarray) else row for row in value])
        )
    name = getattr(value, "name", None)
    return _from_columns(argument, [name] if isinstance(name, str) else None, [value])


def read_python_scenarios(x0: Any, predictors: int) -> Block:
    """With several predictors, a flat sequence or a row of a DataFrame is one scenario."""
    if type(x0) is Block or (type(x0) is np.ndarray and x0.ndim == 2):
        return read_python("x0", x0)
    if hasattr(x0, "iloc") and not hasattr(x0, "columns"):
        x0 = x0.rename(None) if predictors == 1 else dict(x0) if isinstance(x0.index[0], str) else x0.tolist()
    if predictors > 1 and isinstance(x0, list | tuple | np.ndarray) and len(x0) and np.ndim(x0[0]) == 0:
        x0 = x0[None] if isinstance(x0, np.ndarray) else x0 if isinstance(x0[0], Mapping) else [x0]
    return read_python("x0", x0)


def check_same_index(**arguments: Any) -> None:
    """pandas users expect rows to pair up by index; pairing a re-sorted column by position would be silently wrong."""
    indexes = {name: value.index for name, value in arguments.items() if hasattr(value, "iloc")}
    for name, index in list(indexes.items())[1:]:
        first_name, first = next(iter(indexes.items()))
        if len(index) == len(first) and not index.equals(first) and index.isin(first).all():
            raise IntervalError(
                f"{first_name} and {name} have the same index in different orders, and rows pair up by position. "
                "Sort both the same way, or pass their .to_numpy()."
            )


def _from_columns(argument: str, names: list[str] | None, columns: list[Any]) -> Block:
    kinds = [getattr(getattr(column, "dtype", None), "kind", "O") for column in columns]
    cells = [_cells(column, kind) for column, kind in zip(columns, kinds, strict=True)]
    if not cells or not len(cells[0]):
        raise IntervalError(f"{argument} is empty. Give it at least one value.")
    if len({len(column) for column in cells}) > 1:
        raise IntervalError(f"The columns of {argument} have different lengths. Give each a value for every row.")
    block = block_of_columns(argument, cells)
    block.names = names
    block.date_columns = frozenset(index for index, kind in enumerate(kinds) if kind == "M")
    block.label_columns = frozenset(
        index
        for index, column in enumerate(columns)
        if kinds[index] == "O" and hasattr(getattr(column, "dtype", None), "categories")
    )
    return block


def _cells(column: Any, kind: str) -> Any:
    if isinstance(column, str | bytes) or not hasattr(column, "__iter__"):
        return [column]
    if np.ma.isMaskedArray(column):
        return column.tolist()
    if kind in "Mm":
        if getattr(column.dtype, "tz", None):
            column = getattr(column, "dt", column).tz_localize(None)
        return np.atleast_1d(serials_of(np.asarray(column)))
    if kind in "fiub":
        is_pandas = hasattr(column, "to_numpy") and not isinstance(column.dtype, np.dtype)
        return column.to_numpy(float, na_value=np.nan) if is_pandas else np.atleast_1d(np.asarray(column, float))
    return np.ravel(np.asarray(column, object)).tolist() if hasattr(column, "dtype") else list(column)
