"""Many periods as a few stretches, such as days by the week, each with a total of its own."""

from dataclasses import dataclass

import numpy as np

from xl_intervals.study.answers import Answers
from xl_intervals.study.spans import Span
from xl_intervals.study.totals import Figure, figures_for


@dataclass(frozen=True)
class Stretch:
    first: float  # a time
    last: float
    count: int  # of periods
    figure: Figure


def stretches_of(answers: Answers, total: Figure, most: int) -> list[Stretch]:
    """One group's total, split by the day, week, month, quarter or year: the finest that gives at most `most`."""
    study, group = answers.study, total.groups[0]
    if total.span.kind not in ("periods", "year") or not np.isfinite(total.fit):
        return []
    periods = study.periods_at(answers.cases.x)
    rows = total.rows[np.argsort(periods[total.rows])]
    if len(rows) <= most or (dates := study.clock.dates(periods[rows])) is None:
        return []
    days, months = (dates.astype(f"datetime64[{unit}]").astype(np.int64) for unit in "DM")
    units = days, (days - days[0]) // 7, months, months // 3, months // 12
    keys = next((each for each in units if len(set(each)) <= most), None)
    if keys is None or keys[0] == keys[-1]:  # one stretch would only repeat the total
        return []
    found = []
    for own in np.split(rows, np.flatnonzero(np.diff(keys)) + 1):
        (figure,) = figures_for(study, answers.cases, Span("periods", {group: own}, False), answers.coverage)
        first, last = study.clock.times_of(periods[own[[0, -1]]]).tolist()
        found.append(Stretch(first, last, len(own), figure.with_target(float(answers.cases.targets[own].sum()))))
    return found
