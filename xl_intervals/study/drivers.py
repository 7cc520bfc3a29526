"""What each driver does in the model that leads."""

from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.table import Table
from xl_intervals.model.drivers import Driver


def in_label_order(driver: Driver, table: Table) -> Driver:
    """An effect between two labels reads better from No to Yes than from the lower result to the higher."""
    if len(table.predictors[driver.column].levels) != 2 or driver.start < driver.end:
        return driver
    return replace(driver, start=0.0, end=1.0, effect=-driver.effect, lower=-driver.upper, upper=-driver.lower)


def correlations(table: Table) -> tuple[list[str], Floats]:
    """Of y and the numeric drivers, as they stand in the data."""
    numeric = [at for at, predictor in enumerate(table.predictors) if not predictor.levels]
    values = np.vstack([table.y, table.x[:, numeric].T])
    values -= values[:, :1].copy()
    with np.errstate(all="ignore"):
        matrix = np.atleast_2d(np.corrcoef(values / np.abs(values).max(axis=1, keepdims=True)))
    return [table.y_name, *(table.predictors[at].name for at in numeric)], matrix
