"""Days on which money falls due or is spent: each 25th, a month's third pay day, a lunar feast or a yearly sale.

There are too many such rules to give each a term. So a history gets only the few that it shows beyond doubt.
"""

from calendar import day_name

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.coverage import t_beyond
from xl_intervals.core.methods.forecast import feasts, yearly_steps
from xl_intervals.core.methods.forecast.calendar import WEEK, Days
from xl_intervals.core.methods.forecast.cycles import Pattern
from xl_intervals.core.methods.forecast.dates import FRIDAY, MONDAY, SATURDAY, Dates, by_week, weekday_of
from xl_intervals.core.methods.forecast.reuse import reused
from xl_intervals.core.methods.forecast.surprises import RoughFit, as_spikes

_MOST_RULES, _RULES_TRIED = 4, 16
# The chance that one rule does as well by luck. Days and weeks have more rules, and spells of weather that mimic them.
_LUCK_OF_MONTHS, _LUCK = 1e-5, 1e-7
_FEWEST_DF = 4
_ANY_SIZE = 1e4
_YEAR_OF_WORKING_DAYS = 261
_DAYS = np.arange(1, 29, dtype=np.int8)[:, None]
_A_MONDAY = np.datetime64("2024-01-01")

_OF_DAYS = [
    f"day {day} of the month{moved}"
    for moved in ("", ", or the working day after", ", or the working day before")
    for day in _DAYS.ravel()
]
_OF_MONTHS = [
    *(f"one more {name}" for name in day_name),
    *(f"one more fortnightly {day_name[day % WEEK]}, as on {_A_MONDAY + day}" for day in range(2 * WEEK)),
]


def find(days: Days, step: float, has_feasts: bool, periods: Floats, values: Floats, fit: RoughFit) -> Pattern | None:
    """In days, weeks or months. `fit` has the terms that a rule must add to."""
    names, due = {1.0: (_OF_DAYS, _of_days), WEEK: (_OF_DAYS, _of_weeks)}.get(step, (_OF_MONTHS, _of_months))
    steps, left = np.empty(0, np.intp), fit.scores(values)[1]
    if step == 1 and len(periods) > _YEAR_OF_WORKING_DAYS:
        steps = yearly_steps.find(days(periods), values, left)
    names = yearly_steps.names(steps) + names + feasts.NAMES

    def of(times: Floats) -> Floats:
        rules = [yearly_steps.terms(times, steps), due(times)]
        return np.vstack([*rules, feasts.terms(times, np.array(step))] if has_feasts else rules)

    if not (chosen := _chosen(of(days(periods)), values, left, fit, _LUCK_OF_MONTHS if step > WEEK else _LUCK)):
        return None
    variances = np.full((1, len(chosen)), _ANY_SIZE)
    terms = tuple(names[rule] for rule in chosen)
    return Pattern("due days", lambda at: of(days(at))[chosen], variances, np.zeros(1), variances[0], terms=terms)


def _chosen(rules: Floats, values: Floats, left: Floats, fit: RoughFit, luck: float) -> list[int]:
    """One at a time, each against what the others leave. `left` is what the fit alone leaves of the values."""
    changes, df = np.diff(values), fit.df
    # Half the sum of each rule's squared changes, which would take longer to work out.
    sizes = np.einsum("ij,ij->i", rules, rules) - np.einsum("ij,ij->i", rules[:, 1:], rules[:, :-1])
    sizes -= (rules[:, 0] ** 2 + rules[:, -1] ** 2) / 2
    tried = np.argsort(-np.square(rules @ as_spikes(left)) / (sizes + 1e-9), kind="stable")[:_RULES_TRIED]
    steps, chosen = np.diff(rules[tried]), list[int]()
    weighted = fit.left_of(steps)
    while len(chosen) < _MOST_RULES and (df := df - 1) >= _FEWEST_DF:
        precisions, scores = np.maximum((weighted * steps).sum(axis=1), 1e-6), steps @ left
        best = int(np.argmax(scores * scores / precisions))
        left = left - scores[best] / precisions[best] * weighted[best]
        # One accident on such a day is no rule, so the rule's own days must agree too.
        on_its_days = as_spikes(weighted[best]) * as_spikes(left) / fit.plain_spike_precision
        variance = max(precisions[best] * (changes @ left) / df, on_its_days @ on_its_days, 1e-18)
        if scores[best] ** 2 < variance * t_beyond(luck / 2, df) ** 2:
            break
        chosen.append(int(tried[best]))
        weighted = weighted - np.outer(steps @ weighted[best] / precisions[best], weighted[best])
    return chosen


def _of_days(days: Floats) -> np.ndarray:
    """A row for each of _OF_DAYS."""
    weekday, near = weekday_of(days), days + np.arange(-2, 3)[:, None]
    on = Dates(near).day.astype(np.int8)[:, None] == _DAYS
    working = on[2] & (weekday < SATURDAY)
    after, before = (on[0] | on[1]) & (weekday == MONDAY), (on[3] | on[4]) & (weekday == FRIDAY)
    return np.vstack([on[2], working | after, working | before])


@reused
def _of_weeks(days: Floats) -> Floats:
    return by_week(lambda dates: _of_days(dates.days.astype(float)), days, WEEK)


@reused
def _of_months(days: Floats) -> Floats:
    """A row for each of _OF_MONTHS: how many more of those days each month has than the usual month."""
    dates = Dates(days)
    first = dates.days - dates.day + 1 - _A_MONDAY.astype(np.int64)
    length = dates.day + dates.days_left
    return np.vstack(
        [
            (length - 1 - (np.arange(cycle)[:, None] - first) % cycle) // cycle + 1 - 30.4375 / cycle
            for cycle in (WEEK, 2 * WEEK)
        ]
    )
