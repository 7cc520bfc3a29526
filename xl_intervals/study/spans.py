"""Which scenarios or periods a report's leading figures are about, and whether they may be added up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.errors import IntervalError
from xl_intervals.model.methods.groups import Group
from xl_intervals.study import future
from xl_intervals.study.cases import Cases
from xl_intervals.study.fitting import Study
from xl_intervals.study.request import Request


@dataclass(frozen=True, eq=False)
class Span:
    """What each group's figure is about: the sum of its scenarios, next periods or year, or just one scenario."""

    kind: Literal["scenarios", "periods", "year", "one"]
    rows: dict[Group, Ints]  # each group's rows of the cases
    adds_up: bool  # whether the groups' figures may be summed
    year: future.Year | None = None

    @property
    def count(self) -> int:
        return max(map(len, self.rows.values()))

    @property
    def is_sum(self) -> bool:
        return self.kind != "one"

    @property
    def has_total(self) -> bool:
        """Whether anything is added up, within the groups or across them."""
        return self.is_sum or self.adds_up

    def rows_of(self, groups: Iterable[Group]) -> Ints:
        return np.concatenate([self.rows[group] for group in groups])


def span_of(study: Study, request: Request, cases: Cases, year: future.Year | None, are_examples: bool) -> Span | None:
    rows, wants_total = live_rows(study, cases), request.question.total
    adds_up = bool(study.table.groups) and (wants_total or (study.is_amount and not are_examples))
    if not rows:
        return None
    if not study.is_forecast:
        if wants_total:
            return Span("scenarios", rows, adds_up)
        return Span("one", {group: own[:1] for group, own in rows.items()}, adds_up) if study.table.groups else None
    periods, last = study.periods_at(cases.x), study.last_period
    if year and (wants_total or study.is_amount):
        if year.first < min(study.history(group)[0][0] for group in rows):
            raise IntervalError(
                "The history starts after the year does, so the year has no total. Add the earlier rows."
            )
        rows = {group: own[periods[own] <= year.last] for group, own in rows.items()}
        return Span("year", rows | stopped_since(study, year.previous_first), adds_up, year)
    if request.periods or year:
        end = study.clock.periods_of(study.clock.following(year.ahead if year else request.periods or 1))[-1]
        rows = {group: own[(periods[own] > last) & (periods[own] <= end)] for group, own in rows.items()}
    count = len(next(iter(rows.values())))
    coming = study.clock.periods_of(study.clock.following(count))
    are_the_next_periods = all(np.array_equal(np.sort(periods[own]), coming) for own in rows.values())
    if are_the_next_periods and count > 1 and (wants_total or (study.is_amount and study.clock.unit != "year")):
        stopped = stopped_since(study, coming[0] - future.periods_a_year(study)) if adds_up else {}
        return Span("periods", rows | stopped, adds_up)
    if wants_total:
        return Span("scenarios", rows, adds_up)
    latest = {group: own[[np.nan_to_num(periods[own], nan=-np.inf).argmax()]] for group, own in rows.items()}
    is_same_period = len({periods[own[0]] for own in latest.values()}) == 1
    return Span("one", latest, adds_up and is_same_period)


def live_rows(study: Study, cases: Cases) -> dict[Group, Ints]:
    """The rows of each group that has a model, and whose data have not ended."""
    return {
        group: rows for group, rows in study.rows_by_group(cases.x).items() if group.method and group not in study.ended
    }


def stopped_since(study: Study, period: float) -> dict[Group, Ints]:
    """No rows for each group that stopped in or after this period: it still counts in what a total is compared with."""
    return {group: np.arange(0) for group in study.stopped if study.history(group)[0][-1] >= period}
