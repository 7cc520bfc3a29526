"""The option `by`: a table split into its groups, each with a fit of its own."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.predictors import ALL_GROUPS
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.inputs.table import Table, refuse_false_zeros
from xl_intervals.inputs.table.reader import MAX_GROUPS
from xl_intervals.model.methods.base import Method


@dataclass(frozen=True, eq=False)
class Group:
    """`table` has the group's rows, without the columns that name it and with only the labels that it holds."""

    codes: tuple[int, ...]  # in the columns that name it
    labels: tuple[str, ...]
    rows: Ints  # among the whole table's used rows
    table: Table
    drivers: list[int]  # the whole table's column for each of its own
    own_codes: dict[int, Floats]  # by its own column: its code for each of the whole table's, or NaN
    method: Method | None = None
    failure: IntervalError | None = None  # why it has no method

    @property
    def name(self) -> str:
        return ", ".join(self.labels)

    @property
    def fit(self) -> Method:
        """Its method, where it is known to have one."""
        assert self.method is not None
        return self.method

    def own_x(self, x: Floats) -> Floats:
        """Rows of the whole table's x, as its method takes them."""
        own = x[:, self.drivers]
        for column, codes in self.own_codes.items():
            own[:, column] = codes[np.nan_to_num(own[:, column], nan=-1).astype(np.intp)]
        return own

    def whole_x(self, own: Floats, columns: list[int], codes: tuple[int, ...]) -> Floats:
        """The reverse, with these codes in the columns of groups."""
        x = np.empty((len(own), len(self.drivers) + len(columns)))
        x[:, self.drivers], x[:, columns] = own, codes
        for column, own_codes in self.own_codes.items():
            x[:, self.drivers[column]] = np.flatnonzero(~np.isnan(own_codes))[own[:, column].astype(np.intp)]
        return x

    def own_scenarios(self, scenarios: Scenarios, rows: Ints) -> Scenarios:
        x = self.own_x(scenarios.x[rows])
        order = [scenarios.source_column(column) for column in self.drivers]
        problems = {column: np.isnan(x[:, column]).nonzero()[0] for column in self.own_codes}
        return Scenarios(x, scenarios.source.take(rows), np.zeros(len(x), bool), order=order, problems=problems)


class Groups:
    """In alphabetical order. One that cannot be fitted keeps the reason, and the others go on."""

    def __init__(self, table: Table, options: Options, fit: Callable[[Table, Options], Method]) -> None:
        self.columns = list(table.groups)
        drivers = [column for column in range(len(table.predictors)) if column not in self.columns]
        if not drivers:
            raise IntervalError(
                'The option "by" takes every predictor, which leaves nothing to predict from. '
                "Add a driver or a timeline, or remove the option to compare the groups' averages."
            )
        members = list(rows_by_codes(table.x[:, self.columns]))
        if len(members) > MAX_GROUPS:
            raise IntervalError(
                f'The option "by" makes {len(members):,} groups, past the limit of {MAX_GROUPS:,}. '
                "Group by fewer columns, or by labels that repeat.",
                NUM,
            )
        shared, own_options = replace(table.only(drivers), left_out={}, remarks=()), replace(options, by=())
        self.all: list[Group] = []
        for codes, rows in members:
            labels = tuple(table.predictors[at].levels[code] for at, code in zip(self.columns, codes, strict=True))
            own, own_codes = _with_own_labels(shared.take(rows))
            group = Group(codes, labels, rows, own, drivers, own_codes)
            try:
                if not (options.as_is or options.per):
                    refuse_false_zeros(own)
                self.all.append(replace(group, method=fit(own, own_options)))
            except IntervalError as error:
                self.all.append(replace(group, failure=error))
        largest = max(self.all, key=lambda group: (group.method is not None, len(group.rows)))
        if largest.failure:
            if largest.failure.code != NUM and len({str(group.failure) for group in self.all}) == 1 < len(self.all):
                raise largest.failure  # such as an unknown country, which is no fault of any group
            raise IntervalError(
                f'No group could be fitted. For "{largest.name}": {largest.failure.message}', largest.failure.code
            )
        self._index()

    def only(self, methods: Mapping[Group, Method]) -> "Groups":
        """Some of the groups, each with another fit."""
        some = copy(self)
        some.all = [replace(group, method=methods[group]) for group in self.all if group in methods]
        some._index()
        return some

    def _index(self) -> None:
        self.fitted = {group: group.method for group in self.all if group.method}
        self._codes = np.array([group.codes for group in self.all])
        self._by_codes = {group.codes: group for group in self.all}

    def asked_by(self, x: Floats) -> Iterator[tuple[Ints, list[Group]]]:
        """The rows of x that name the same groups, with those groups: several for `*`, none if the data lack them."""
        for codes, rows in rows_by_codes(x[:, self.columns]):
            if ALL_GROUPS in codes:
                matches = ((self._codes == codes) | np.equal(codes, ALL_GROUPS)).all(axis=1)
                yield rows, [self.all[at] for at in matches.nonzero()[0].tolist()]
            else:
                yield rows, [self._by_codes[codes]] if codes in self._by_codes else []

    def rows_of_each(self, x: Floats) -> dict[Group, Ints]:
        """For each group, the rows of x that ask about it, alone or in a sum."""
        found: dict[Group, list[Ints]] = {}
        for rows, groups in self.asked_by(x):
            for group in groups:
                found.setdefault(group, []).append(rows)
        return {group: np.sort(np.concatenate(rows)) for group, rows in found.items()}


def rows_by_codes(codes: Floats) -> Iterator[tuple[tuple[int, ...], Ints]]:
    """Each distinct row of codes in order, with the rows that hold it. Rows with a NaN are in none."""
    rows = np.flatnonzero(~np.isnan(codes).any(axis=1))
    rows = rows[np.lexsort(codes[rows].T[::-1])]
    starts = np.flatnonzero(np.diff(codes[rows], axis=0).any(axis=1)) + 1
    for same in np.split(rows, starts) if len(rows) else ():
        yield tuple(map(int, codes[same[0]])), same


def _with_own_labels(table: Table) -> tuple[Table, dict[int, Floats]]:
    """So that a group's fit is the very one that its rows alone would give."""
    predictors, own_codes = list(table.predictors), {}
    for column, predictor in enumerate(predictors):
        if predictor.levels:
            present, table.x[:, column] = np.unique(table.x[:, column].astype(np.intp), return_inverse=True)
            levels, keys = (tuple(each[code] for code in present) for each in (predictor.levels, predictor.keys))
            predictors[column] = replace(predictor, levels=levels, keys=keys)
            own_codes[column] = np.full(len(predictor.levels) + 1, np.nan)  # the last is for a missing label
            own_codes[column][present] = np.arange(len(present))
    return replace(table, predictors=tuple(predictors)), own_codes
