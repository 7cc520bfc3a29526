"""A worksheet argument, a cell or a tuple of row tuples, as a Block.

Converting a range costs more than fitting it. `marshal` packs one several times faster than numpy can read it,
and its type tags show at a glance which rows are plain floats. The same bytes are an exact key for a cache.
"""

import marshal
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, cast

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import LARGEST_NUMBER, Block, Others, block_of_columns, check_rows, set_aside_odd_numbers

_FORMAT = 2  # later formats share repeated objects, which would break the even spacing
_HEAD = 5  # a sequence is a tag and a length
_FLOAT = 9  # a float is the tag "g" and eight bytes
_WINDOW = 2048
_LONG = 20_000

Grid = Sequence[Sequence[Any]]


def as_rows(argument: str, value: Any) -> Grid:
    if not isinstance(value, tuple | list):
        return as_rows(argument, value.tolist()) if isinstance(value, np.ndarray) else ((value,),)
    rows = value if value and isinstance(value[0], tuple | list) else (value,)  # COM sends {1,2,3} flat
    if not rows[0]:
        raise IntervalError(f"{argument} is empty. Give it a range of cells.")
    return rows


def pack(rows: Grid, long_text_too: bool = False) -> bytes | None:
    """None for cells that marshal does not know, such as dates, and for long ranges of text, where it gains nothing."""
    try:
        is_long = len(rows) > _LONG and not long_text_too
        if is_long and str in map(type, rows[len(rows) // 2]) and str in map(type, rows[len(rows) // 3]):
            return None
        return marshal.dumps(cast(Any, rows), _FORMAT)
    except (ValueError, TypeError):
        return None


def read_range(argument: str, rows: Grid, across: bool = False, packed: bytes | None = None) -> Block:
    """`packed` is `pack(rows)`, if the caller has it already."""
    if len(rows) == 1 and len(rows[0]) == 1 and type(value := rows[0][0]) is float and abs(value) <= LARGEST_NUMBER:
        return Block(argument, np.array(value, ndmin=2), {}, across)
    if across:
        rows, packed = _transposed(argument, rows), None
    check_rows(argument, len(rows))
    packed = packed or pack(rows)
    block = (packed and _unpack(argument, rows, packed)) or block_of_columns(argument, _transposed(argument, rows))
    block.across = across
    return block


def _transposed(argument: str, rows: Grid) -> Grid:
    try:
        if len(rows[0]) == 1:
            return [[cell for (cell,) in rows]]
        if len(set(map(len, rows))) == 1:
            is_tall = len(rows) > 64  # zip would hold an iterator for every row
            return (
                [list(map(itemgetter(at), rows)) for at in range(len(rows[0]))]
                if is_tall
                else list(zip(*rows, strict=True))
            )
    except (TypeError, ValueError):
        pass
    raise IntervalError(f"{argument} has rows of different lengths. Give it one rectangular range.")


def _unpack(argument: str, rows: Grid, packed: bytes) -> Block | None:
    """Take runs of plain rows straight from the bytes. None if the other rows are too many for that to pay."""
    count, width = len(rows), len(rows[0])
    stride = _HEAD + _FLOAT * width
    if len(packed) == _HEAD + count * stride and _plain_run(packed, _HEAD, count, width) == count:
        numbers = _floats(packed, _HEAD, count, width).copy()
        return Block(argument, numbers, set_aside_odd_numbers(numbers, {}))

    if all(str in map(type, rows[row]) for row in (count // 3, count // 2)):
        return None
    numbers = np.empty((count, width))
    found: dict[int, tuple[list[int], list[Any]]] = {}
    row, offset, odd_rows = 0, _HEAD, 0
    while row < count:
        window = min(_WINDOW, count - row, (len(packed) - offset) // stride)
        run = _plain_run(packed, offset, window, width) if window and row else 0
        if run:
            numbers[row : row + run] = _floats(packed, offset, run, width)
            row, offset = row + run, offset + run * stride
            if run == window:
                continue
        cells, odd_rows = rows[row], odd_rows + 1
        own = marshal.dumps(cast(Any, cells), _FORMAT)
        if odd_rows > 8 + row // 12 or own[0] not in b"([" or len(cells) != width or not packed.startswith(own, offset):
            return None
        for column, cell in enumerate(cells):
            if type(cell) is float:
                numbers[row, column] = cell
            else:
                numbers[row, column] = 0.0
                where, what = found.setdefault(column, ([], []))
                where.append(row)
                what.append(cell)
        row, offset = row + 1, offset + len(own)
    if offset != len(packed) or set_aside_odd_numbers(numbers, {}):
        return None
    others: dict[int, Others] = {column: (np.array(where), what) for column, (where, what) in found.items()}
    for column, (where_array, _) in others.items():
        numbers[where_array, column] = np.nan
    return Block(argument, numbers, others)


def _plain_run(packed: bytes, offset: int, count: int, width: int) -> int:
    """How many of the next `count` rows hold floats and nothing else."""
    stride = _HEAD + _FLOAT * width
    for start in range(offset + _HEAD, offset + stride, _FLOAT):
        tags = packed[start : offset + count * stride : stride]
        if tags != b"g" * count:
            count = tags.translate(_IS_FLOAT).find(0)
    heads = packed[offset : offset + count * stride : stride]
    return count if heads == heads[:1] * count and heads[:1] in b"([" else 0


_IS_FLOAT = bytes(code == ord("g") for code in range(256))


def _floats(packed: bytes, offset: int, count: int, width: int) -> Floats:
    return np.ndarray((count, width), "<f8", packed, offset + _HEAD + 1, (_HEAD + _FLOAT * width, _FLOAT))
