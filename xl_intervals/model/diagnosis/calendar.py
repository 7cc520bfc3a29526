"""Whether the rows are periods in time. The sheet's own order never counts, so a predictor must show it."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import Table, find_predictor
from xl_intervals.inputs.timeline import Timeline, read_timeline, timeline_of
from xl_intervals.inputs.timeline.joined import two_columns
from xl_intervals.model.diagnosis.finding import Remedy

_TIME_NAME = re.compile(r"date|(?<![a-z])(?:t|time|period|day|week|wk|month|quarter|qtr|year|yr|fy)(?![a-z])", re.I)
_UNIT_NAME = re.compile(r"day|week|month|quarter|year")
_MOST_COLUMNS = 12
_SHORTEST_SERIES = 6


class Calendar(NamedTuple):
    column: int
    timeline: Timeline
    unit: str
    is_sure: bool  # else the column only counts up evenly, as doses or sizes may too
    is_named_otherwise: bool  # and its header is no word for time

    def remedy(self, table: Table, options: Options, by: int | None = None) -> Remedy:
        """How to get a forecast of this table; no advice if its formula must first be rearranged.

        `by` is the column whose labels each have a series.
        """
        must_move = self.column > (by == 0)
        weighted = table.weights is not None and table.weights.min() < table.weights.max()
        refused = options.refused_by("forecast") + (["weights"] if weighted else [])
        time = range(self.column, self.column + self.timeline.width)
        named = {
            "log": options.log,
            **options.shaped,
            "interact": [name for pair in options.interact for name in pair.split("*")],
            "baseline": [text.partition(":")[0] for text in options.baseline],
        }
        for option, names in named.items():
            if any(find_predictor(table, name.strip(), option) in (*time, by) for name in names):
                refused.append(option)
        return Remedy(
            "move_timeline" if must_move else "forecast",
            None if must_move or weighted or by is not None else "forecast",
            timeline=self.column,
            by=by,
            is_unsure=not self.is_sure,
            without=refused or None,
        )


def calendar_of(table: Table) -> Calendar | None:
    if two_columns(table.predictors, table.x):
        with suppress(IntervalError):
            timeline = timeline_of(table)
            return Calendar(0, timeline, timeline.unit, True, False)
    found = (_read(table, column, table.x[:, column]) for column in range(min(len(table.predictors), _MOST_COLUMNS)))
    return max(filter(None, found), key=lambda calendar: calendar.is_sure, default=None)


def stacked_series(table: Table) -> tuple[Ints, int, Calendar] | None:
    """Where each label has its own timeline: the rows by label and then time, the label's column, the calendar."""
    columns = range(min(len(table.predictors), _MOST_COLUMNS))
    labels = [column for column in columns if table.predictors[column].levels]
    for column in columns if labels else ():
        times = np.unique(table.x[:, column])
        calendar = _read(table, column, times) if len(times) >= _SHORTEST_SERIES else None
        if calendar and calendar.is_sure:
            for label in labels:
                keys = table.x[:, [column, label]]
                order = np.lexsort(keys.T)
                if np.diff(keys[order], axis=0).any(axis=1).all():
                    return order, label, calendar
    return None


class TimeAxis(NamedTuple):
    timeline: Timeline
    columns: tuple[int, ...]  # of x
    frozen: tuple[int, ...]  # those that must stay as they are, for the options to suit a forecast too

    def times_at(self, x: Floats) -> Floats:
        return self.timeline.times_at(x[:, self.columns])


def time_axis(table: Table) -> TimeAxis | None:
    """What surely puts the rows in time order, as one series or as one for each label."""
    calendar = calendar_of(table)
    if calendar and calendar.is_sure:
        columns = tuple(range(calendar.column, calendar.column + calendar.timeline.width))
        return TimeAxis(calendar.timeline, columns, columns)
    stacked = stacked_series(table)
    return TimeAxis(stacked[2].timeline, (stacked[2].column,), ()) if stacked else None


def unit_of(timeline: Timeline, name: str) -> str:
    named = _UNIT_NAME.search(name.lower())
    return named[0] if named and timeline.unit == "period" else timeline.unit


def _read(table: Table, column: int, times: Floats) -> Calendar | None:
    predictor = table.predictors[column]
    is_named = bool(_TIME_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", predictor.name)))
    if predictor.levels or not (predictor.is_date or predictor.periods or is_named or not (times % 1).any()):
        return None
    try:
        timeline = read_timeline(times, predictor.is_date, str, predictor.periods)
    except IntervalError:
        return None
    # Any distinct whole numbers are a timeline with enough gaps.
    if not predictor.is_date and timeline.gaps > len(times) * (1 if is_named else 0.25):
        return None
    are_years = times[timeline.order[0]] >= 1800 and times[timeline.order[-1]] <= 2100
    is_sure = predictor.is_date or is_named or timeline.unit != "period" or bool(are_years)
    unit = "year" if are_years and timeline.unit == "period" else unit_of(timeline, predictor.name)
    return Calendar(column, timeline, unit, is_sure, predictor.has_header and not is_sure)
