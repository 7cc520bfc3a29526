"""Forecasts from a regression on trend, cycles, holidays and drivers whose errors persist over time.

`forecaster` is the way in. `opening`, `breaks` and `surprises` prepare the past; `cycles`, `holidays` and `drivers`
make the columns; `persistence`, `candidates` and `posterior` average the models on each of the `scales`, as `fit`
directs. `calibration` learns a long history's ranges from its own errors, and `rivals` and `repeats` stretch any
range. `outlook` and `slow_sellers` hold the resulting distributions, and `explanation` says what made them.
`unnamed_season` finds the cycle of periods that are only numbered, and `reuse` keeps what many series share.
"""

from xl_intervals.core.methods.forecast.calendar import ForecastCalendar
from xl_intervals.core.methods.forecast.forecaster import Forecaster
from xl_intervals.core.methods.forecast.outlook import Outlook

__all__ = ["ForecastCalendar", "Forecaster", "Outlook"]
