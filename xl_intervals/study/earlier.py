"""An earlier report's forecast, beside the actuals that have come in since."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.inputs.cells import fold
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study

_MOST_KEPT = 100_000


class Claim(NamedTuple):
    """What a report forecast for one period of one group."""

    group: str
    time: float
    fit: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class JudgedForecast:
    """The periods of an earlier forecast whose actual values are known by now."""

    made: str  # the earlier report's date
    level: float
    groups: list[Group]
    times: Floats
    band: Band
    actual: Floats

    @property
    def places(self) -> list[str]:
        """Where each actual value lies against its range."""
        return np.select(
            [self.actual > self.band.upper, self.actual < self.band.lower], ["Above", "Below"], "Inside"
        ).tolist()

    @property
    def misses(self) -> Floats:
        return self.actual - self.band.fit

    @property
    def mean_miss(self) -> float:
        return float(np.abs(self.misses).mean())


def claims_of(answers: Answers) -> list[Claim]:
    study, band = answers.study, answers.pi
    if not study.is_forecast:
        return []
    times = study.times_at(answers.cases.x)
    values = np.column_stack([times, band.fit, band.lower, band.upper])
    most = _MOST_KEPT // len(study.all_groups)
    return [
        Claim(group.name, *row)
        for group, rows in answers.rows_by_group.items()
        for row in values[rows[np.isfinite(values[rows]).all(axis=1)][:most]].tolist()
    ]


def track_record(study: Study, claims: list[Claim], made: str, level: float) -> JudgedForecast:
    groups = {fold(group.name): group for group in study.models} if study.is_forecast else {}
    actuals = {
        group: dict(zip(*(each.tolist() for each in study.history(group)), strict=True)) for group in groups.values()
    }
    periods = study.clock.periods_of(np.array([claim.time for claim in claims])).tolist() if groups else []
    judged = [
        (group, claim, actuals[group][period])
        for claim, period in zip(claims, periods, strict=False)
        if (group := groups.get(fold(claim.group))) and period in actuals[group]
    ]
    times, fit, lower, upper, actual = np.array([(*claim[1:], y) for _, claim, y in judged]).reshape(-1, 5).T
    return JudgedForecast(made, level, [group for group, _, _ in judged], times, Band(fit, lower, upper), actual)
