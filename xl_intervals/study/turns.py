"""A driver whose effect turns round, as temperature's does on energy use. Its two ends then say little of it."""

from typing import NamedTuple

import numpy as np

from xl_intervals.model.drivers import Driver
from xl_intervals.study.cases import cases_at
from xl_intervals.study.fitting import Study
from xl_intervals.study.totals import weights_of

_POINTS = 41
_LEAST_RETURN = 0.3  # of the whole swing, that the fit must come back by


class Turn(NamedTuple):
    """The fits are for typical values of the other drivers."""

    x: float
    fit: float
    start_fit: float
    end_fit: float


def turn_of(study: Study, driver: Driver) -> Turn | None:
    column = driver.column
    if study.table.predictors[column].levels or study.is_straight_in(column):
        return None
    values = np.unique(study.table.x[:, column])
    grid = np.linspace(driver.start, driver.end, _POINTS)[1:-1]
    between = values[np.minimum(values.searchsorted(grid), len(values) - 1)]  # only values that occur
    x = np.tile(study.typical_x("linear"), (_POINTS, 1))
    x[:, column] = [driver.start, *np.minimum(between, driver.end), driver.end]
    cases, level = cases_at(x), study.request.level
    if study.is_adaptive:  # its CI is that of a straight line
        fits = study.model.pi(cases.scenarios, level, new_weights=weights_of(study, cases)).fit
    else:
        fits = study.model.ci(cases.scenarios, level).fit
    returns = np.maximum(fits - fits[[0, -1]].max(), fits[[0, -1]].min() - fits)  # how far beyond both ends
    at = int(returns.argmax())
    if not returns[at] > _LEAST_RETURN * np.ptp(fits) or returns[at] < (driver.upper - driver.lower) / 2:
        return None
    return Turn(float(x[at, column]), float(fits[at]), float(fits[0]), float(fits[-1]))
