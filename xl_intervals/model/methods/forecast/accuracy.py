"""How well a forecast did on its own history, beside the simplest rival."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xl_intervals.core.checks.forecasts import Trials, repeating

if TYPE_CHECKING:
    from xl_intervals.model.methods.forecast import ForecastMethod

_HORIZONS = {"hour": 48, "day": 28, "weekday": 20, "week": 13, "month": 12, "quarter": 4, "year": 3}
_OTHER_HORIZON = 6
_WEEKS_A_YEAR = 52


class TrackRecord(NamedTuple):
    """NaN where nothing was tried."""

    mae: float
    mape: float  # over the periods whose y is not zero
    bias: float  # the mean of the fit less the actual
    coverage: float


class Accuracy(NamedTuple):
    rows_used: int
    rows_left_out: int
    horizon: int
    level: float
    tried: int
    forecast: TrackRecord
    rival_name: str  # "same as last year", or else last week, yesterday, last cycle or last period
    rival: TrackRecord

    def labelled(self) -> dict[str, float]:
        """The rows of REG_STATS."""
        rows = {"rows used": self.rows_used, "rows left out": self.rows_left_out}
        rows |= {"backtest periods ahead": self.horizon, "backtest forecasts": self.tried}
        labels: tuple[str, ...] = ("MAE", "MAPE", "bias", f"coverage at {self.level:.0%}")
        labels += tuple(f"{label}, {self.rival_name}" for label in labels)
        return rows | dict(zip(labels, self.forecast + self.rival, strict=True))


def usual_horizon(forecast: "ForecastMethod") -> int:
    timeline = forecast.timeline
    return max(1, min(_HORIZONS.get(timeline.unit, _OTHER_HORIZON), len(timeline.periods) // 3))


def of_backtest(forecast: "ForecastMethod", level: float, origins: int | None) -> Accuracy:
    """Both are judged on the same periods."""
    table, horizon = forecast.table, usual_horizon(forecast)
    trials = forecast.replay(origins).trials(horizon, level)
    for name, lag in _rivals(forecast).items():  # noqa: B007
        rival = repeating(trials, forecast.timeline.periods, forecast.y, lag, level)
        shared = ~np.isnan(rival.fit)
        if shared.sum() >= len(shared) / 2:
            break
    ours, theirs = _record(trials.only(shared)), _record(rival.only(shared))
    left_out = sum(map(len, table.left_out.values()))
    return Accuracy(len(table.y), left_out, horizon, level, int(shared.sum()), ours, name, theirs)


def _rivals(forecast: "ForecastMethod") -> dict[str, int]:
    """Each with its lag, longest first. A year of days is taken as 52 weeks, so that the weekdays match."""
    cycles, rivals = forecast.timeline.cycles, dict[str, int]()
    if "year" in cycles or forecast.timeline.unit == "year":
        year = _WEEKS_A_YEAR * cycles["week"] if "week" in cycles else cycles.get("year", 1)
        rivals["same as last year"] = round(year)
    for cycle, name in (("season", "last cycle"), ("week", "last week"), ("day", "yesterday")):
        if length := forecast.calendar.cycles.get(cycle):
            rivals[f"same as {name}"] = round(length)
    return rivals | {"same as last period": 1}


def _record(trials: Trials) -> TrackRecord:
    def mean(values: np.ndarray) -> float:
        return float(values.mean()) if len(values) else np.nan

    errors, is_zero = trials.fit - trials.actual, trials.actual == 0
    shares = np.abs(errors[~is_zero] / trials.actual[~is_zero])
    return TrackRecord(mean(np.abs(errors)), mean(shares), mean(errors), mean(trials.held[~np.isnan(trials.lower)]))
