"""From a clean table to forecasts. The first predictor is the timeline, and any others are drivers."""

import re
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from numbers import Integral

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution, Gathered, Shifted, Student, no_answer
from xl_intervals.core.methods.forecast import Forecaster, Outlook
from xl_intervals.core.methods.forecast.forecaster import MAX_HORIZON
from xl_intervals.core.regression import Regression
from xl_intervals.core.summary import Coefficients
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.inputs.table import Table
from xl_intervals.inputs.timeline import Timeline, timeline_of
from xl_intervals.model import terms
from xl_intervals.model.methods.base import Method, Weights
from xl_intervals.model.methods.forecast import accuracy, effects
from xl_intervals.model.methods.forecast.calendar import calendar_of
from xl_intervals.model.methods.replay import FEWEST_FITTED, MOST_ORIGINS, Origin, Replay, periods_known

# Why a complete scenario gets no forecast.
NOT_AFTER = "it is not after the last y"
BETWEEN = "it falls between the timeline's periods"
UNDETERMINED = "its drivers break a tie that holds all through the history"

_QUANTITY = re.compile(
    r"sales|revenue|turnover|umsatz|vent[ae]s|units|qty|quantity|orders|bookings|shipments|demand|volume|calls|tickets"
    r"|visit|views|users|customers|subscribers|members|headcount|production|consumption|price|cost|spend|[am]rr\b",
    re.IGNORECASE,
)
_DIFFERENCE = re.compile(
    r"\bnet\b(?! (sales|revenue))|change|growth|variance|margin|profit|balance|\bvs\b", re.IGNORECASE
)

_MOST_REFITTED = 3_000  # rows, unless a cycle takes more to show
_FEWEST_ORIGINS, _ROWS_IN_ALL = 4, 30_000  # of a backtest; beyond so many rows in all, it has fewer origins


class ForecastMethod(Method):
    """A scenario that is no future period has no answer. In a total, one that has a y counts at that value."""

    title, checked_by = "a forecast", "forecast"

    def __init__(self, table: Table, options: Options, timeline: Timeline | None = None) -> None:
        """`timeline` is that of another series with the same times."""
        super().__init__(table, options)
        if table.weights is not None and table.weights.min() < table.weights.max():
            raise IntervalError("In a forecast, weights can only leave rows out. Give 1 or 0, or no weights.")
        self.timeline = timeline = timeline or timeline_of(table)
        self.calendar = calendar_of(timeline, options, table.y[timeline.order])
        self.design = terms.design_of(table, options, range(timeline.width, len(table.predictors)))
        self.positive = {column + timeline.width: "log" for column in self.design.logged}
        self._take_history()
        self.origins = max(_FEWEST_ORIGINS, min(_ROWS_IN_ALL // len(self.y), MOST_ORIGINS))  # of its backtest
        self._earlier: dict[int, ForecastMethod] = {}

    def until(self, known: int) -> "ForecastMethod":
        """The forecast that the first `known` periods would have given. Of very many, it takes the latest."""
        if known not in self._earlier:
            cycles = [int(1.05 * length) for length in self.calendar.cycles.values() if length < known]
            rows, earlier = slice(max(0, known - max([_MOST_REFITTED, *cycles])), known), copy(self)
            order, periods = self.timeline.order[rows], self.timeline.periods[rows]
            earlier.timeline, earlier._remembered = replace(self.timeline, order=order, periods=periods), {}
            earlier._take_history()
            self._earlier[known] = earlier
        return self._earlier[known]

    def replay(self, origins: int | None = None) -> Replay:
        return self.remember("replay", origins, lambda: self._new_replay(origins or self.origins))

    @cached_property
    def least_squares(self) -> Regression:
        """On the timeline and the drivers, for the checks of where the drivers lie."""
        return terms.regress(self.table, self.options)

    def own_scenarios(self, rows: Scenarios) -> Scenarios:
        past = ~self.is_future(self.timeline.times_at(rows.x))
        return replace(rows, x=np.where(past[:, None], np.nan, rows.x), blank=past)

    def is_future(self, times: Floats) -> Mask:
        """Whether each time is after the last y's period."""
        return (times > self._last_time) & (self.timeline.periods_of(times) != self.timeline.periods[-1])

    def next_periods(self, count: int, summed: bool = False) -> Floats:
        if len(self.table.predictors) > self.timeline.width:
            raise IntervalError("periods cannot go with drivers. Give the future rows as x0.")
        if isinstance(count, bool) or not isinstance(count, Integral) or not 1 <= count <= MAX_HORIZON:
            raise IntervalError(
                f"The number of periods is {show(count)}, but must be a whole number from 1 to {MAX_HORIZON:,}.", NUM
            )
        return self.timeline.following_rows(count)

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        outlook, answered = self._outlook(x)
        return Gathered(len(x), [(answered.nonzero()[0], outlook)])

    def total(self, x: Floats, weights: Weights) -> Distribution:
        actuals = self.actuals(x)
        is_known = ~np.isnan(actuals)
        so_far = actuals[is_known].sum(keepdims=True)
        if is_known.all():
            return Student(so_far, np.zeros(1), np.inf)
        outlook, answered = self._outlook(x[~is_known])
        if not answered.all():
            return no_answer(1)
        return Shifted(outlook.total(), so_far) if is_known.any() else outlook.total()

    def sums(self, x: Floats, places: Ints) -> Distribution:
        return Gathered(len(x), [(places, self.new_values(x, 1.0))])

    def actuals(self, x: Floats) -> Floats:
        """The y of each scenario's period, or NaN if the history has none."""
        periods, known = self.timeline.periods_at(x), self.timeline.periods
        rows = np.minimum(np.searchsorted(known, periods), len(known) - 1)
        return np.where(known[rows] == periods, self.y[rows], np.nan)

    def unusual(self, coverage: Coverage) -> Band:
        """Each row's range from the period before. The first has none."""
        outlook = self.forecaster.in_history(self.timeline.periods[1:], self._drivers_so_far[:, 1:])
        return Gathered(len(self.y), [(self.timeline.order[1:], outlook)]).band(coverage)

    def coefficients(self, coverage: Coverage) -> Coefficients:
        return effects.coefficients(self, coverage)

    def statistics(self, level: float = 0.95, origins: int | None = None) -> accuracy.Accuracy:
        """The backtest, over a planner's usual horizon."""
        return accuracy.of_backtest(self, level, origins)

    @np.errstate(all="ignore")
    def contributions(self, x: Floats, mean: bool = False) -> effects.Contributions:
        """What makes up the fit of each row of x. That of a past period is its forecast from the period before."""
        periods, drivers = self.timeline.periods_at(x), self._drivers(x)
        is_known = ~np.isnan(periods) & ~np.isnan(x).any(axis=1)
        fit = np.full(len(x), np.nan)
        for rows, ask in (
            (is_known & (periods <= self.forecaster.last), self.forecaster.in_history),
            (is_known & (periods > self.forecaster.last), self.forecaster.at),
        ):
            if rows.any():
                outlook = ask(periods[rows], drivers[:, rows])
                fit[rows] = outlook.mean() if mean else outlook.centre()
        return effects.contributions(self, np.where(is_known, periods, 0.0), drivers, fit)

    def why_unanswered(self, x: Floats) -> dict[str, Mask]:
        """The complete scenarios that get no answer, by reason."""
        periods = self.timeline.periods_at(x)
        complete = ~np.isnan(x).any(axis=1)
        future = complete & self.is_future(self.timeline.times_at(x))
        undetermined = future & ~np.isnan(periods)
        undetermined[undetermined] = ~self.forecaster.determines(periods[undetermined], self._drivers(x[undetermined]))
        return {NOT_AFTER: complete & ~future, BETWEEN: future & np.isnan(periods), UNDETERMINED: undetermined}

    def _outlook(self, x: Floats) -> tuple[Outlook, Mask]:
        """The outlook for the scenarios that have an answer, and which those are."""
        return self.remember("outlook", x.tobytes(), lambda: self._new_outlook(x))

    def _new_outlook(self, x: Floats) -> tuple[Outlook, Mask]:
        answered = ~np.any(list(self.why_unanswered(x).values()), axis=0)
        x = x[answered]
        return self.forecaster.at(self.timeline.periods_at(x), self._drivers(x)), answered

    def _drivers(self, x: Floats) -> Floats:
        self.design.check_size(len(x))
        return self.design.columns(x[:, self.timeline.width :])[1:]

    @np.errstate(all="ignore")
    def _take_history(self) -> None:
        """Fits the rows that the timeline has. They are kept in time order."""
        order, periods = self.timeline.order, self.timeline.periods
        x, y_on_scale = self.table.x[order], terms.y_on_scale(self.table, self.options)[order]
        self.y, self._drivers_so_far = self.table.y[order], self._drivers(x)
        self._last_time = self.timeline.times_at(x)[-1]
        history = periods, y_on_scale, self.calendar, self._drivers_so_far
        self.forecaster = Forecaster(*history, self.options.log_y, is_quantity=_is_quantity(self.table.y_name))

    def _new_replay(self, count: int) -> Replay:
        origins, fewest = [], FEWEST_FITTED + len(self._drivers_so_far)
        for known in periods_known(len(self.y), count, accuracy.usual_horizon(self), fewest):
            with suppress(IntervalError):
                origins.append(Origin(known - 1, self.until(known), np.arange(len(self.y))))
        return Replay(self.table, self.timeline.periods_at(self.table.x), self.timeline.periods, origins)


def _is_quantity(header: str) -> bool:
    return bool(_QUANTITY.search(header) and not _DIFFERENCE.search(header))


METHOD = ForecastMethod
