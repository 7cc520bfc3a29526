"""Columns that tell nothing new: those made from y, and those that repeat another. Each table is y with one column."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.table import Table

_SAMPLE_ROWS = 20_000
_MOST_PARTS = 60  # columns that are searched for sums and ratios
_ROWS_FOR_A_SUM = 300
_FEWEST_FOR_TWO_BANDS = 50  # rows
_WIDEST_BORDER, _NEIGHBOURS = 8, 10  # times the usual step among so many values on each side
_ROUNDED_SHARE = 0.005  # of a sum's range, by which rounded parts may miss it
_ROUNDED_RATIO = 0.03  # the same for a ratio, on logs
_FEWEST_FOR_A_SUM, _FEWEST_FOR_A_RATIO = 5, 10  # rows
_RATIO_NAME = re.compile(r"%|(margin|ratio|share|pct|percent(age)?)\b")
_DERIVED_NAME = re.compile(r"(\b|_)(per|log|ln|min|max)(\b|_)|[/%]")


def is_made_from_y(table: Table) -> bool:
    """y in other units, its log or rank, bands of it, or a ratio or limit that is named after it."""
    predictor, x, y = table.predictors[0], table.x[:_SAMPLE_ROWS, 0], table.y[:_SAMPLE_ROWS]
    name = fold(predictor.name)
    if fold(table.y_name) in name and len(table.y_name) > 2 and _DERIVED_NAME.search(name):
        return True
    if len(y) < 20:
        return False
    if predictor.levels:
        return _is_function(y, x) and _are_bands(y, x)
    if len(np.unique(y)) == 2 and len(np.unique(np.column_stack([y, x == 0]), axis=0)) == 2 and 0 in x:
        return True  # zero for one outcome and never for the other, as an amount won is
    steps = np.diff(x[np.argsort(y, kind="stable")])
    return bool((steps >= 0).all() or (steps <= 0).all()) and _is_function(y, x)


def _are_bands(y: Floats, codes: Floats) -> bool:
    """In the order of y each label comes in one run, and the runs touch. A large region and a small one lie apart."""
    values, rows = np.unique(y, return_index=True)
    steps, borders = np.diff(values), np.flatnonzero(np.diff(codes[rows]))
    if len(borders) >= len(np.unique(codes)):
        return False
    if len(borders) == 1 and len(values) > 2:  # two real groups may happen to touch, so this takes more proof
        return len(y) >= _FEWEST_FOR_TWO_BANDS and steps[borders[0]] <= _WIDEST_BORDER / 2 * np.median(steps)
    usual = [np.median(steps[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]) for at in borders]
    return bool(np.median(steps[borders] / usual) <= _WIDEST_BORDER)


def twins(tables: dict[str, Table]) -> list[str]:
    """The columns of numbers that are an earlier one in other units."""
    names = [name for name, table in tables.items() if not table.predictors[0].levels]
    if len(names) < 2 or len(rows := side_by_side([tables[name] for name in names])) < 20:
        return []
    with np.errstate(all="ignore"):
        are_alike = np.triu(np.abs(np.corrcoef(rows.T)) > 0.99999, 1)
    return [name for at, name in enumerate(names) if are_alike[:, at].any()]


def parts_of_y(tables: dict[str, Table]) -> list[str]:
    """The columns that y is a plain sum or difference of, as profit is of revenue and costs. They predict nothing."""
    names = list(tables)[:_MOST_PARTS]
    if len(names) < 2:
        return []
    y, x = _with_y([tables[name] for name in names])
    if len(y) < _FEWEST_FOR_A_SUM:
        return []
    *others, of_y = _sums_among(np.column_stack([x, y]))
    for _ in others:  # the parts of a part are parts too
        of_y = of_y.union(*(members for members in others if members & of_y))
    return [name for at, name in enumerate(names) if at in of_y]


def _sums_among(columns: Floats) -> list[set[int]]:
    """For each column that is a sum or difference of earlier ones, their places and its own. For any other, none."""
    found: list[set[int]] = []
    for at, values in enumerate(columns.T):
        earlier = [place for place, members in enumerate(found) if not members][: len(values) - 3]
        signs = np.linalg.lstsq(columns[:, earlier], values, rcond=None)[0].round().clip(-1, 1)
        miss = np.abs(values - columns[:, earlier] @ signs).max(initial=0)
        is_sum = np.count_nonzero(signs) > 1 and miss <= _ROUNDED_SHARE * np.ptp(values)
        found.append({at, *compress(earlier, signs)} if is_sum else set())
    return found


def ratios_of_y(tables: dict[str, Table], with_factors: bool) -> list[str]:
    """The columns that are y times another, as clicks are of a click rate; or, if so named, a ratio of y and one.

    `with_factors` adds those that y is the product of, as units and price are of sales.
    """
    names = list(tables)[:_MOST_PARTS]
    if len(names) < 2 or len((rows := _with_y([tables[name] for name in names]))[0]) < _FEWEST_FOR_A_RATIO:
        return []
    with np.errstate(all="ignore"):
        y, x = np.log(np.abs(rows[0]))[:, None], np.log(np.abs(rows[1]))  # products become sums
        allowed = _ROUNDED_RATIO * np.minimum(_spread(y), _spread(x))

        def is_among(at: int, made: Floats) -> bool:
            return bool((_spread(x[:, [at]] - made) < allowed).any())

        named = [at for at, name in enumerate(names) if _RATIO_NAME.search(fold(name))]
        ratios = [at for at in named if is_among(at, y - x) or is_among(at, x - y)]
        ratios += [at for at in range(len(names)) if with_factors and is_among(at, y - x)]
        allowed[ratios] = 0  # y times such a ratio only gives back the column that it was made from
        return [name for at, name in enumerate(names) if at in ratios or is_among(at, y + x)]


def _spread(logs: Floats) -> Floats:
    """From each column's 10th percentile to its 90th. NaN where zeros, which have no log, reach that far."""
    low, high = np.quantile(np.where(np.isfinite(logs), logs, np.inf), [0.1, 0.9], axis=0)
    return np.where(np.isfinite(high), high - low, np.nan)


def coarser_labels(tables: dict[str, Table]) -> list[str]:
    """The columns of labels that follow from another, as a grade does from a sub-grade, and would hide its effect."""
    labels = {name: len(table.predictors[0].levels) for name, table in tables.items() if table.predictors[0].levels}
    return [
        name
        for name, count in labels.items()
        if any(_is_function(*side_by_side([tables[fine], tables[name]]).T) for fine in labels if labels[fine] > count)
    ]


def _with_y(tables: list[Table]) -> tuple[Floats, Floats]:
    """y and their x, in enough rows to show a sum or a ratio."""
    rows = side_by_side([replace(tables[0], x=tables[0].y[:, None]), *tables])[:_ROWS_FOR_A_SUM]
    return rows[:, 0], rows[:, 1:]


def side_by_side(tables: list[Table]) -> Floats:
    """Their x, in those of the first rows that all of them use."""
    start = max(table.rows[0] for table in tables)
    rows = np.full((min(tables[0].size - start, _SAMPLE_ROWS), len(tables)), np.nan)
    for at, table in enumerate(tables):
        used = slice(*table.rows.searchsorted([start, start + len(rows)]))
        rows[table.rows[used] - start, at] = table.x[used, 0]
    return rows[~np.isnan(rows).any(axis=1)]


def _is_function(y: Floats, x: Floats) -> bool:
    """Whether y tells x."""
    _, first_rows, places = np.unique(y, return_index=True, return_inverse=True)
    return len(y) > 0 and bool((x[first_rows][places] == x).all())
