"""The checks of a forecast under `by`: each group's own, where each one's data end, and a backtest of their sums."""

from collections.abc import Iterator

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.model.diagnosis import forecast
from xl_intervals.model.diagnosis.calendar import unit_of
from xl_intervals.model.diagnosis.finding import Finding
from xl_intervals.model.diagnosis.groups import in_brief, is_sound, not_fitted, unknown_groups
from xl_intervals.model.diagnosis.scenarios import no_answer, unusable_values
from xl_intervals.model.methods.forecast.accuracy import usual_horizon
from xl_intervals.model.methods.groups import Group
from xl_intervals.model.methods.rollup import GroupedForecast


def findings(method: GroupedForecast, scenarios: Scenarios, asked: Ints, level: float) -> Iterator[Finding]:
    panel, x = method.panel, scenarios.x[asked]
    rows_of, unit = method.groups.rows_of_each(x), unit_of(panel.clock, panel.leading.table.predictors[0].name)
    in_order = sorted(panel.largest_first(method.fitted), key=lambda group: group not in rows_of)
    in_question = [group for group in in_order if group in rows_of] or in_order
    backtested = panel.backtested(in_question)

    yield from unknown_groups(method, scenarios, asked)
    yield from _of_sums(method, x, level, unit)  # first, as it refits the groups together, which is quicker
    named = method.groups.rows_of_each(x[~panel.is_sum(x)])
    found = {group: own for group, own in not_fitted(method).items() if group in named or group not in panel.stopped}
    for group in in_order:
        rows = asked[rows_of.get(group, asked[:0])]
        found[group] = list(_of_group(method, group, scenarios, rows, level, group in backtested, unit))
    for group in method.groups.all:
        found.setdefault(group, []).extend(_on_its_end(method, group, unit))
    if panel.sum_of_the_others and not method.options.as_is:
        found[panel.sum_of_the_others].append(Finding("Warning", "group_is_total"))
    yield from in_brief(found, rows_of)

    if len(backtested) < len(in_question):
        yield Finding("Note", "groups_untested", count=len(in_question) - len(backtested), checked=len(backtested))
    tested = [found[group] for group in backtested if not any("no_backtest" in each.code for each in found[group])]
    if sound := sum(map(is_sound, tested)):
        yield Finding("OK", "sound_forecasts", count=sound, groups=len(tested))


def _of_group(
    method: GroupedForecast, group: Group, scenarios: Scenarios, rows: Ints, level: float, backtests: bool, unit: str
) -> Iterator[Finding]:
    panel, x = method.panel, scenarios.x[rows]
    series, periods, is_sum = panel.series[group], panel.periods_at(x), panel.is_sum(x)
    assert series.forecast is not None
    is_absent = panel.is_absent(group, periods, group.own_x(x), is_sum) & (is_sum | (periods > panel.last).any())
    is_gap = (periods > series.periods[0]) & (periods < series.periods[-1]) & ~np.isin(periods, series.periods)
    is_gap &= series.is_in_step & ~is_absent
    yield from no_answer(scenarios, rows[is_gap], "gap_in_sum", unit=unit)
    is_done = is_sum & (periods <= series.periods[-1]) & (group in panel.stopped)
    own = group.own_scenarios(scenarios, rows[~(is_absent | is_gap | is_done)])
    yield from unusable_values(group.table, own, np.ones(len(own.x), bool))
    yield from forecast.findings(series.forecast, own, np.flatnonzero(own.complete), level, backtests)


def _on_its_end(method: GroupedForecast, group: Group, unit: str) -> Iterator[Finding]:
    panel = method.panel
    series = panel.series[group]
    behind = int(panel.last - series.periods[-1])
    if series.forecast and not series.is_in_step:
        yield Finding("Warning", "group_out_of_step", unit=unit)
    elif behind and (series.forecast or group in panel.stopped):
        when = panel.clock.write(panel.clock.times_of(series.periods[-1:])[0])
        code = "group_stopped" if group in panel.stopped else "group_behind" if behind > 0 else "group_ahead"
        yield Finding("Warning" if behind > 0 else "Note", code, when=when, count=abs(behind), unit=unit)


def _of_sums(method: GroupedForecast, x: Floats, level: float, unit: str) -> Iterator[Finding]:
    """The sum of all the groups that the scenarios ask about, and the smaller sums that they name with *."""
    panel = method.panel
    live = {group for group in method.fitted if panel.series[group].is_in_step and group not in panel.stopped}
    whole = live.intersection(method.groups.rows_of_each(x) or live)
    if len(whole) < 2:
        return
    ahead = np.unique(panel.periods_at(x)) - panel.last
    ahead = ahead[ahead > 0]
    horizon = int(ahead[-1]) if len(ahead) else usual_horizon(panel.leading)
    tried = frozenset(panel.backtested(whole))
    named = [live.intersection(groups) for _, groups in method.groups.asked_by(x) if len(groups) > 1]
    subtotals = [tried & groups for groups in named if groups != whole and len(groups) > 1]
    facts = {"unit": unit, "level": level, "among": len(tried) if tried < whole else None}
    for sums, about in (([tried], {"groups": len(whole)}), (subtotals, {"groups": None, "sums": len(subtotals)})):
        if replays := [method.replay(groups) for groups in sums]:
            yield from forecast.backtests(replays, horizon, len(ahead) != 1 and horizon > 1, facts | about)
