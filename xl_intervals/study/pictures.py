"""The points and curves that charts draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.model.methods.groups import Group
from xl_intervals.study import future
from xl_intervals.study.answers import Answers
from xl_intervals.study.cases import cases_at
from xl_intervals.study.totals import across_groups, distribution_of

MOST_POINTS = 2000
_EXTREMES = 15  # kept at each end of each measure
_CURVE_POINTS = 61
_FEWEST_PERIODS = 36  # of history; many more would squeeze the forecast
_MOST_LEGIBLE = 170  # periods with a weekly or daily swing that can still be told apart


@dataclass(frozen=True, eq=False)
class FittedCurve:
    x: Floats
    band: Band

    @property
    def shape(self) -> str:
        """Such as "rises", or "" for a level line."""
        fit = self.band.fit
        if not np.ptp(fit) > 1e-12 * np.abs(fit).max():
            return ""
        steps, rises = np.diff(fit), fit[-1] > fit[0]
        if np.abs(steps[(steps > 0) != rises]).sum() <= 0.04 * np.ptp(fit):  # it hardly ever goes the other way
            return "rises" if rises else "falls"
        if np.count_nonzero(np.diff(steps > 0)) > 1:
            return "follows a curve"
        return "rises, then falls" if steps[0] > 0 else "falls, then rises"


@dataclass(frozen=True, eq=False)
class Fan:
    """The recent history and the forecast, of one group or a sum."""

    past_times: Floats
    past: Floats
    times: Floats
    band: Band
    inner: Band  # the middle half
    earlier: Floats  # a year before each of `times`
    periods_known: int


def thinned(*measures: Floats) -> Ints:
    """The rows to draw, spread evenly along the first measure, with the extremes of all."""
    count = len(measures[0])
    if count <= MOST_POINTS + 500:
        return np.arange(count)
    kept = [np.argsort(measures[0], kind="stable")[np.linspace(0, count - 1, MOST_POINTS).astype(np.intp)]]
    for measure in measures:
        ends = np.argpartition(measure, (_EXTREMES, count - _EXTREMES))
        kept += [ends[:_EXTREMES], ends[-_EXTREMES:]]
    return np.unique(np.concatenate(kept))


def curve_of(answers: Answers, group: Group, asked: Floats) -> FittedCurve:
    """The fit along a lone numeric driver, wide enough for the group's data and the asked values."""
    study, column = answers.study, answers.study.drivers[0]
    reach = np.append(study.table.x[group.rows, column], asked)
    spacing = np.geomspace if column in study.model.method.positive else np.linspace
    x = np.tile(study.table.x[group.rows[0]], (_CURVE_POINTS, 1))
    x[:, column] = spacing(reach.min(), reach.max(), _CURVE_POINTS)
    cases, coverage = cases_at(x), answers.coverage
    if study.is_yes_no:
        band = study.model.ci(cases.scenarios, coverage.level, one_sided=coverage.one_sided, mean=answers.are_means)
    else:
        band = distribution_of(study, cases, np.arange(len(x))).band(coverage, answers.are_means)
    return FittedCurve(x[:, column], band)


def binned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The means of x and y, in up to 12 equally full bins along x."""
    parts = np.array_split(np.argsort(x, kind="stable"), min(12, max(1, len(x) // 12)))
    return np.array([x[part].mean() for part in parts]), np.array([y[part].mean() for part in parts])


def usual_band(band: Band) -> Band:
    """Rows with one fit have slightly different ranges: this takes the usual distance near each fit."""
    (x, below), (_, above) = (binned(band.fit, bound - band.fit) for bound in (band.lower, band.upper))
    grid = np.array([band.fit.min(), *x, band.fit.max()])
    lower = np.maximum(grid + np.interp(grid, x, below), band.lower.min())
    return Band(grid, lower, np.minimum(grid + np.interp(grid, x, above), band.upper.max()))


def fan_of(answers: Answers, groups: Sequence[Group]) -> Fan | None:
    """None if the groups have no future period in common."""
    study, cases, clock = answers.study, answers.cases, answers.study.clock
    periods = np.where(np.isnan(answers.pi.fit), np.nan, study.periods_at(cases.x))
    groups, everyone = [group for group in groups if group not in study.ended], groups
    row_of_period = [
        dict(zip(periods[rows][::-1].tolist(), rows[::-1].tolist(), strict=True))
        for rows in (answers.rows_by_group[group] for group in groups)
    ]
    in_all = set.intersection(*map(set, row_of_period))
    shared = sorted(period for period in in_all if period == period)[:MOST_POINTS]
    if not shared:
        return None
    rows = [np.array([own[period] for period in shared]) for own in row_of_period]
    distribution = across_groups(study, cases, rows)
    band, inner = (distribution.band(promise, answers.are_means) for promise in (answers.coverage, Coverage(0.5)))
    earlier = np.sum([future.year_before(study, group, np.array(shared)) for group in everyone], axis=0)

    known, y = map(np.concatenate, zip(*(study.history(group) for group in everyone), strict=True))
    past, places = np.unique(known, return_inverse=True)
    is_whole = past <= min(study.history(group)[0][-1] for group in groups)  # a late group is no slump
    past, y = past[is_whole], np.bincount(places, y)[is_whole]
    shown = _periods_shown(clock.cycles, int(shared[-1] - past[-1]))
    times = clock.times_of(np.array(shared))
    return Fan(clock.times_of(past[-shown:]), y[-shown:], times, band, inner, earlier, len(past))


def _periods_shown(cycles: dict[str, float], ahead: int) -> int:
    if "week" in cycles or "day" in cycles:
        return max(4 * round(min(cycles.values())), min(ahead, MOST_POINTS) // 2, min(ahead, _MOST_LEGIBLE - ahead))
    return min(max(_FEWEST_PERIODS, 3 * ahead, int(2 * cycles.get("year", 0))), MOST_POINTS)
