"""The data of a request: which columns it uses, and their table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import read_column
from xl_intervals.inputs.files import load
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.files.header import is_empty, listed
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import HIDDEN, NO_Y, Table, read_table
from xl_intervals.study.at import names_in
from xl_intervals.study.request import Request
from xl_intervals.study.roles import ColumnRoles, Unusable, group_codes, propose
from xl_intervals.study.unreadable import UnreadableGroup, without

_FEWEST_PERIODS = 12  # of each series, for a table of several to be forecast unasked
_NAME_A_DRIVER = by_door("Name one with --x", ribbon="Pick one as the menu's Drivers", page="Tick a driver")
_NAME_THE_TIMELINE = by_door(
    "Name the timeline with --x", ribbon="Pick the timeline as the menu's Drivers", page="Choose another timeline"
)


def extract_for(request: Request, read: Callable[..., Extract]) -> Extract:
    """`read` is `load` or `read_selection`, with its source given already."""
    return read(wanted=request.columns, optional=request.optional_columns, every_column=not request.x)


@dataclass(frozen=True, eq=False)
class Source:
    """Columns are named as in `extract.columns`."""

    request: Request
    extract: Extract
    x: Sequence[str]  # the drivers: those of the request, or else those that were found
    passed_over: dict[str, Unusable]
    timeline: Sequence[str] = ()  # those of x that were found to be the timeline
    unreadable: Sequence[UnreadableGroup] = ()  # `extract` hides their rows
    hides_rows: bool = False  # whether the rows that the user hid are left out
    typos: dict[str, IntervalError] = field(default_factory=dict)  # the faults for which columns were passed over
    second_files: dict[Any, Extract] = field(default_factory=dict)  # as loaded, since a pipe can be read only once

    @property
    def names(self) -> list[str]:
        """The columns of xs. The groups come last, so that options can count the drivers from 1."""
        return [*self.x, *self.request.by]

    @property
    def options(self) -> Options:
        options = self.request.options
        groups = [self.extract.columns[name].name for name in self.request.by]
        others = [name for name in options.by if fold(name) not in map(fold, groups)]
        return replace(options, by=(*groups, *others))

    def with_timeline_alone(self) -> "Source":
        others: dict[str, Unusable] = {name: "no future" for name in self.x if name not in self.timeline}
        return replace(self, x=self.timeline, passed_over=self.passed_over | others)

    def table(self, options: Options) -> Table:
        request, extract = self.request, self.extract
        weights = None if request.weights is None else extract.block([request.weights])
        table = read_table(extract.block([request.y]), extract.block(self.names), weights, options)
        if self.unreadable:  # it was not the user who hid their rows
            table.remarks = tuple(remark for remark in table.remarks if remark.reason != HIDDEN)
        return table

    def names_of(self, table: Table) -> list[str]:
        return [self.names[predictor.position] for predictor in table.predictors]


def source_of(request: Request, extract: Extract, unreadable: Sequence[UnreadableGroup] = ()) -> Source:
    for column in (extract.columns[name] for name in (request.y, *request.x)):
        if all(map(is_empty, column.cells)):
            raise IntervalError(f'The column "{column.name}" of {extract.source} is empty. Fill it, or choose another.')
    hides_rows, extract = extract.hidden is not None, without(extract, unreadable, request.by, fill_down=True)
    if request.x:
        return Source(request, extract, request.x, {}, (), unreadable, hides_rows)
    taken = [*request.columns, *request.optional_columns]
    found = propose(extract, request.y, taken, request.options, request.by)
    is_open = not (request.by or request.options.names or request.has_scenarios)
    are_several_series = is_open and found.by and found.is_only_series
    if are_several_series and extract.size >= _FEWEST_PERIODS * (group_codes(extract, found.by).max() + 1):
        return source_of(replace(request, by=tuple(found.by)), extract)
    if request.options.forecast and not found.timeline:
        first = next((name for name in extract.columns if name not in taken), None)
        for name, fault in found.faults.items():  # the timeline may be there, with a cell that cannot be read
            if read_column(extract.block([name]), 0).is_date or name == first:
                raise fault
        raise IntervalError(f"{extract.source} has no column of dates or periods. {_NAME_THE_TIMELINE}.")
    x = _given_in_scenarios(request, extract, found)
    if not x:
        unused = f" ({listed(list(found.passed_over))} cannot serve)" if found.passed_over else ""
        raise IntervalError(f"{extract.source} has no column to predict {request.y} from{unused}. {_NAME_A_DRIVER}.")
    unasked: dict[str, Unusable] = {
        name: "no future" if request.options.forecast else "unasked" for name in found.x if name not in x
    }
    passed_over = {name: reason for name, reason in (found.passed_over | unasked).items() if name not in x}
    timeline = [name for name in found.timeline if name in x]
    return Source(request, extract, x, passed_over, timeline, unreadable, hides_rows, found.typos)


def _given_in_scenarios(request: Request, extract: Extract, found: ColumnRoles) -> list[str]:
    """A driver is of use only if the scenarios have a value for it."""
    named = names_in(request.at, [*found.x, *found.passed_over])
    if request.new is not None:
        headers = {fold(name) for name in load(request.new).columns}
        parts = [name for name, reason in found.passed_over.items() if reason == "part"]
        named += [name for name in (*found.x, *parts) if fold(name) in headers]
    if request.options.forecast:
        drivers = [name for name in found.x if name not in found.timeline]
        if not request.has_scenarios:
            named = [name for name in drivers if _has_future(request, extract, name)]
        return [*found.timeline, *(name for name in drivers if name in named)]
    return [name for name in (*found.x, *found.passed_over) if name in named] or found.x


def _has_future(request: Request, extract: Extract, name: str) -> bool:
    """Whether the column goes on beyond the last y."""
    table = read_table(extract.block([request.y]), extract.block([name]), None, Options())
    cells: Any = list(extract.columns[name].cells)
    later = [row for row in table.left_out.get(NO_Y, ()) if row > table.rows[-1]]
    return any(not is_empty(cells[row]) and cells[row] == cells[row] for row in later)
