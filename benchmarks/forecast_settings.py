"""`python -m benchmarks.forecast_settings` prints what each of the forecast's settings is worth, on held-out cases.

Each in turn is switched off. The figures are the change in the 95% interval score and the share of periods that were
then held, as means over the collections.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.forecast_business import fitted
from benchmarks.forecast_cases import all_cases
from benchmarks.forecast_coverage import all_series
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.methods.forecast import ForecastCalendar, Forecaster
from xl_intervals.core.methods.forecast.settings import SETTINGS

CALENDARS, MONTHS = "Weeks and shorter", "Months and longer"
# Each setting's value when it is off, and the histories that it bears on. Those of the ranges need no refit.
OF_THE_RANGES: dict[str, tuple[Any, ...]] = {
    "near_doubt": (1.0, MONTHS),
    "drift_doubt": (0.0, MONTHS),
    "recent_share": (0.0, MONTHS),
    "bias_share": (0.0, MONTHS),
    "half_life": (1e3, CALENDARS, MONTHS),
    "stall": (0.0, CALENDARS, MONTHS),
    "calendar_spread": (1e-6, CALENDARS),
    "tail_rows": (1e9, CALENDARS),
    "calibrated_doubt": (1.0, CALENDARS),
    "downside": (0.0, CALENDARS),
    "unseen": (0.0, CALENDARS),
    "pull": (0.0, CALENDARS),
    "stay": (0.0, CALENDARS),
}
OF_THE_FIT: dict[str, tuple[Any, ...]] = {
    "trust": (1.0, CALENDARS, MONTHS),
    "spike": (1e6, CALENDARS, MONTHS),
    "shift": (1e6, CALENDARS, MONTHS),
    "few_rows": (0.0, MONTHS),
    "tail_df": (1e3, MONTHS),
    "calibrated_from": (10**9, CALENDARS),
}


class Trial(NamedTuple):
    collection: str
    periods: np.ndarray
    y: np.ndarray
    calendar: ForecastCalendar
    future: np.ndarray
    unit: float  # of the score


def trials() -> Iterator[Trial]:
    for case in all_cases():
        if case.is_held_out:
            method, unit = fitted(case).method, case.history.diff(case.lag).abs().mean()
            yield Trial(case.collection, method.timeline.periods, method.y, method.calendar, case.future.values, unit)
    for series in all_series():
        if series.is_held_out:
            y, season = np.array(series.history), series.season
            calendar, unit = (
                ForecastCalendar({"season": season}, 365.25 / season),
                np.abs(y[season:] - y[:-season]).mean(),
            )
            name, periods = f"{series.collection} {series.kind}", np.arange(len(y), dtype=float)
            yield Trial(name, periods, y, calendar, np.array(series.future), unit)


def measure(trial: Trial) -> Iterator[tuple[str, str, str, float, float]]:
    """With nothing off, and then with each setting that bears on the trial: its score and the share held."""
    kind, past = CALENDARS if trial.calendar.step <= 7 else MONTHS, (trial.periods, trial.y, trial.calendar)
    as_set, ahead = Forecaster(*past), trial.periods[-1] + 1 + np.arange(len(trial.future))
    for name, (off, *kinds) in ({"": (None, kind)} | OF_THE_RANGES | OF_THE_FIT).items():
        if kind not in kinds:
            continue
        settings = SETTINGS._replace(**{name: off}) if name else SETTINGS
        if name in OF_THE_FIT:
            forecaster = Forecaster(*past, settings=settings)
        else:
            forecaster = copy(as_set)
            forecaster.fit = copy(as_set.fit)
            forecaster.fit.settings = settings
        band = forecaster.at(ahead).band(Coverage())
        missed = np.maximum(band.lower - trial.future, 0) + np.maximum(trial.future - band.upper, 0)
        score = np.nanmean(band.upper - band.lower + 40 * missed) / trial.unit
        yield name, kind, trial.collection, score, np.mean(missed[~np.isnan(missed)] == 0)


def main() -> None:
    assert {*OF_THE_RANGES, *OF_THE_FIT} == set(SETTINGS._fields)
    rows = [row for trial in trials() for row in measure(trial)]
    found = pd.DataFrame(rows, columns=["name", "kind", "collection", "score", "held"])
    means = found.groupby(["name", "kind", "collection"]).mean()
    means["score"] /= means.score[""].reindex(means.index.droplevel("name")).to_numpy()
    means = means.groupby(["name", "kind"]).mean()
    print(f"| Switched off | {CALENDARS} | Held | {MONTHS} | Held |")
    print("|---|--:|--:|--:|--:|")
    for name in ("", *SETTINGS._fields):
        own = means.loc[name]
        cells = [
            f"{own.score[kind] - 1:+.1%} | {own.held[kind]:.1%}" if kind in own.index else "| "
            for kind in (CALENDARS, MONTHS)
        ]
        print(f"| {f'`{name}`' if name else 'Nothing'} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
