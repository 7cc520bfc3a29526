"""What a forecast is made of, and how it did on its own history."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xl_intervals.model.methods.groups import Group
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.study.totals import Figure

_LONGEST_CYCLE = 400


@dataclass(frozen=True)
class MakeUp:
    """The parts of a figure's forecast, which add up to it."""

    level: float  # if the next period's underlying level stayed as it is
    trend: float
    fading: float  # what is left of a recent spell above or below that level
    season: float
    holidays: float
    drivers: dict[str, float]


@dataclass(frozen=True)
class Hindsight:
    """How a forecast did on its own history, beside a simple rival. Several groups count by their size."""

    horizon: int
    miss: float  # the mean absolute error
    share: float  # the same as a share of the actual value; NaN where that is often zero or less
    tried: int  # forecasts
    held: float  # the share of actual values that fell in their range
    rival_name: str
    rival_miss: float
    rival_share: float


def make_up(answers: Answers, figure: Figure) -> MakeUp:
    study, span = answers.study, figure.span
    sums, drivers = np.zeros(5), dict[str, float]()
    for group in (group for group in figure.groups if len(span.rows[group])):
        x = group.own_x(answers.cases.x[span.rows[group]])
        cycle = round(max((each for each in study.clock.cycles.values() if each <= _LONGEST_CYCLE), default=1))
        ahead = np.tile(x[:1], (cycle, 1))
        ahead[:, : study.clock.width] = study.timelines[group].following_rows(cycle)
        parts = study.forecasts[group].contributions(np.vstack([ahead, x]), answers.are_means)
        # The level takes in the season's average, so that over a whole cycle the season adds nothing.
        usual = parts.season[:cycle].mean() * len(x)
        lasting = parts.trend - parts.fading
        level = lasting[0] * len(x)
        trend, fading, season, holidays = (
            each[cycle:].sum() for each in (lasting, parts.fading, parts.season, parts.holidays)
        )
        sums += [level + usual, trend - level, fading, season - usual, holidays]
        for name, values in parts.drivers.items():
            drivers[name] = drivers.get(name, 0.0) + float(values[cycle:].sum())
    level, trend, fading, season, holidays = sums.tolist()
    return MakeUp(level, trend, fading, season, holidays, drivers)


def hindsight(study: Study, groups: Sequence[Group]) -> Hindsight | None:
    """None where the history is too short to try the forecast on."""
    found = {group: own for group in groups if group in study.backtests and (own := study.backtests[group]).tried}
    if not found:
        return None
    sizes = np.array([np.abs(group.table.y).mean() for group in found]) + 1e-300
    are_shares_sound = all(np.quantile(group.table.y, 0.02) > 0.1 * np.median(group.table.y) > 0 for group in found)
    (miss, share, _, held), (rival_miss, rival_share, _, _) = (
        np.array([getattr(own, name) for own in found.values()]).T for name in ("forecast", "rival")
    )
    ours, theirs = (
        float(np.average(each, weights=sizes)) if are_shares_sound else np.nan for each in (share, rival_share)
    )
    first, tries = next(iter(found.values())), [own.tried for own in found.values()]
    held = np.average(held, weights=tries)
    return Hindsight(first.horizon, miss.mean(), ours, sum(tries), held, first.rival_name, rival_miss.mean(), theirs)
