"""The scenarios to answer, each with its weight, target and name: typed, in a second file, or rows with no y."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS, Block
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.faults import refuse_faults
from xl_intervals.inputs.files import load
from xl_intervals.inputs.files.extract import Extract, FileColumn
from xl_intervals.inputs.files.header import is_empty
from xl_intervals.inputs.predictors import ALL_GROUPS
from xl_intervals.inputs.scenarios import Scenarios, read_scenarios, scenarios_of_data
from xl_intervals.inputs.table import NO_Y, Table
from xl_intervals.model.methods.groups import Group, rows_by_codes
from xl_intervals.model.model import Model
from xl_intervals.model.scenarios import answerable
from xl_intervals.study.at import parse_at
from xl_intervals.study.meaning import row_names
from xl_intervals.study.request import Request
from xl_intervals.study.source import Source
from xl_intervals.study.unreadable import without

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]{1,3}\.[0-9]{3}")
_TYPED = "--at"  # the source of typed scenarios
_TYPED_VALUE = by_door("--at for", ribbon="The scenario's", page="The scenario's")


@dataclass(frozen=True, eq=False)
class Cases:
    """Scenarios, and the columns that stand beside them. NaN and "" mark what was not given."""

    scenarios: Scenarios
    weights: Floats
    targets: Floats
    names: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.x)

    @property
    def x(self) -> Floats:
        return self.scenarios.x

    def cell(self, row: int, column: int) -> Any:
        """A cell as the user gave it, for where it could not be read into x."""
        cell = self.scenarios.source.cell(row, self.scenarios.source_column(column))
        return None if isinstance(cell, float) and math.isnan(cell) else cell

    def take(self, rows: Ints) -> "Cases":
        return gathered([(self, rows)])


def cases_at(x: Floats, weights: Floats | None = None) -> Cases:
    nothing = np.full(len(x), np.nan)
    return Cases(_scenarios(x, {}), nothing if weights is None else weights, nothing, np.full(len(x), "", object))


def gathered(parts: Sequence[tuple[Cases, Ints]]) -> Cases:
    """These rows of each set of cases, joined into one."""
    x = np.concatenate([cases.x[rows] for cases, rows in parts])
    unread: dict[int, Any] = {}
    for column in np.flatnonzero(np.isnan(x).any(axis=0)).tolist():
        cells = [cases.cell(row, column) for cases, rows in parts for row in rows[np.isnan(cases.x[rows, column])]]
        unread[column] = np.flatnonzero(np.isnan(x[:, column])), cells
    beside = ([getattr(cases, name)[rows] for cases, rows in parts] for name in ("weights", "targets", "names"))
    return Cases(_scenarios(x, unread), *map(np.concatenate, beside))


def _scenarios(x: Floats, unread: dict[int, Any]) -> Scenarios:
    source = Block("scenarios", x, unread, locate=lambda row, _: f"scenario {row + 1}")
    problems = {column: rows for column, (rows, _) in unread.items()}
    return Scenarios(x, source, np.zeros(len(x), dtype=bool) if unread else None, problems=problems)


def given_cases(
    request: Request, source: Source, model: Model, groups: Sequence[Group], new: Extract | None
) -> tuple[Cases, int]:
    """Returns those of --at and --new, or else the rows with no y, and how many rows of --new were totals."""
    table = model.table
    if not request.at and new is None:
        own, rows = data_cases(source, table), table.left_out.get(NO_Y, table.rows[:0])
        rows = rows[~own.scenarios.blank[rows]] if own.scenarios.blank is not None else rows
        is_unknown = np.isnan(own.x[rows])
        rows = rows[~is_unknown[:, table.groups].any(axis=1) & ~is_unknown.all(axis=1)]
        if weights_differ(table) and not request.question.total:  # with neither y nor weight, a row is a gap
            rows = rows[~np.isnan(own.weights[rows])]
        return own.take(rows), 0
    parts = []
    for extract in filter(None, (_typed(request, source, table), new)):
        cases = read_cases(request, source, table, extract)
        answerable(model.method, cases.scenarios)  # refuses a log of zero while the cell can still be named
        blank = cases.scenarios.blank
        parts.append((cases, np.arange(len(cases)) if blank is None else np.flatnonzero(~blank)))
    return _for_each_group(gathered(parts), table, groups), sum(len(cases.scenarios.totals) for cases, _ in parts)


def data_cases(source: Source, table: Table) -> Cases:
    """Every row of the data."""
    extract = replace(source.extract, columns={}) if table.per else source.extract  # its rows are not the table's
    return _with_columns(scenarios_of_data(table), source.request, extract, table)


def load_new(request: Request, source: Source, table: Table) -> Extract | None:
    if request.new is None:
        return None
    names = source.names_of(table)
    drivers = [name for at, name in enumerate(names) if at not in table.groups]
    beside = [name for name in _side_names(request, source, table) if name not in drivers]
    key = id(request.new), *drivers
    if key not in source.second_files:
        source.second_files[key] = _load_new(request, drivers, beside, [names[at] for at in table.groups])
    return source.second_files[key]


def _load_new(request: Request, drivers: list[str], beside: list[str], groups: list[str]) -> Extract:
    try:
        return load(request.new, drivers, optional=beside)
    except IntervalError as error:
        if request.target_column is None or not (groups or request.options.forecast):
            raise
        try:  # a list of targets, and no scenarios
            return load(request.new, [request.target_column], optional=groups)
        except IntervalError:
            raise error from None


def read_cases(request: Request, source: Source, table: Table, extract: Extract) -> Cases:
    names, extract = source.names_of(table), without(extract, source.unreadable, request.by, fill_down=False)
    absent = {name: FileColumn(name, None, [None] * extract.size) for name in names if name not in extract.columns}
    extract = replace(extract, columns=extract.columns | absent)
    block = extract.block(names)
    block.names = [predictor.name for predictor in table.predictors]
    if extract.source == _TYPED:
        block.locate = lambda _, at: f"{_TYPED_VALUE} {table.predictors[at].name}"
    else:
        block.locate = lambda row, at: f"{extract.place(extract.columns[names[at]], row)} of {extract.source}"
    # What was typed is asked on purpose, even if one value is the sum of the others.
    scenarios = read_scenarios(replace(table, as_is=table.as_is or extract.source == _TYPED), block)
    for column, rows in scenarios.problems.items():
        unknown = [row for row in rows.tolist() if column in table.groups and not is_empty(block.cell(row, column))]
        if unknown:
            place, cell = block.place(unknown[0], column), show(block.cell(unknown[0], column))
            raise IntervalError(f"{place} holds {cell}, but the data have no such group. Correct it.")
    return _with_columns(scenarios, request, extract, table)


def weights_differ(table: Table) -> bool:
    return table.weights is not None and bool(table.weights.min() < table.weights.max())


def _side_names(request: Request, source: Source, table: Table) -> list[str]:
    """The columns that a scenario may have beside its drivers."""
    groups = [source.names_of(table)[at] for at in table.groups]
    return list(dict.fromkeys(filter(None, (*groups, request.weights, request.label, request.target_column))))


def _with_columns(scenarios: Scenarios, request: Request, extract: Extract, table: Table) -> Cases:
    count = len(scenarios.x)
    asks = np.ones(count, dtype=bool) if scenarios.blank is None else ~scenarios.blank

    def numbers(name: str | None) -> Floats:
        if name is None or name not in extract.columns:
            return np.full(count, np.nan)
        column = read_column(extract.block([name]), 0, None, table.y)
        refuse_faults(column, asks, Kind.WORD)
        return column.values

    names = np.array(row_names(extract, request.label, np.arange(count)), dtype=object)
    return Cases(scenarios, numbers(request.weights), numbers(request.target_column), names)


def _typed(request: Request, source: Source, table: Table) -> Extract | None:
    """The scenarios of --at, as if they were a file."""
    drivers = [name for name in source.x if name in source.names_of(table) or request.x]
    beside = [
        name for name in (*source.x, *source.passed_over, *_side_names(request, source, table)) if name not in drivers
    ]
    typed = [one for given in request.at for one in parse_at(given, drivers, beside)]
    if not typed:
        return None
    predictors, columns = dict(zip(source.names_of(table), table.predictors, strict=True)), {}
    for name in (*drivers, *beside):
        cells = [scenario.get(name) for scenario in typed]
        # A typed 1.125 is a decimal, unless the data's own column has a decimal comma.
        if name != request.label and (name not in predictors or predictors[name].spelling.decimal_mark != ","):
            cells = [float(c) if isinstance(c, str) and _PLAIN_NUMBER.fullmatch(c) else c for c in cells]
        columns[name] = FileColumn(name, None, cells)
    return Extract(_TYPED, 1, columns)


def _for_each_group(cases: Cases, table: Table, groups: Sequence[Group]) -> Cases:
    """A scenario goes to every group that agrees with the labels that it names."""
    if not table.groups:
        return cases
    codes = np.array([group.codes for group in groups], dtype=float)
    patterns = []
    for pattern, rows in rows_by_codes(np.nan_to_num(cases.x[:, table.groups], nan=ALL_GROUPS)):
        matches = ((codes == pattern) | np.equal(pattern, ALL_GROUPS)).all(axis=1)
        patterns.append((rows, codes[matches] if ALL_GROUPS in pattern else np.array([pattern], dtype=float)))
    if (count := sum(len(rows) * len(own) for rows, own in patterns)) > MAX_ROWS:
        raise IntervalError(
            f"{len(cases):,} scenarios for {len(groups):,} groups make {count:,} answers, past the limit of "
            f"{MAX_ROWS:,}. Give fewer, or add a column that names each scenario's group."
        )
    rows = np.concatenate([np.empty(0, np.intp), *(np.tile(rows, len(own)) for rows, own in patterns)])
    named = np.concatenate([codes[:0], *(np.repeat(own, len(rows), axis=0) for rows, own in patterns)])
    order = np.lexsort([rows, *named.T[::-1]])
    cases.x[:, table.groups] = 0
    spread = cases.take(rows[order])
    spread.x[:, table.groups] = named[order]
    return spread
