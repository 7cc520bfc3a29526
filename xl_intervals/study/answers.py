"""What a study found for one request."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.inputs.scenarios import scenarios_of_data
from xl_intervals.inputs.table import NO_Y
from xl_intervals.model.diagnosis import Finding
from xl_intervals.model.methods.groups import Group
from xl_intervals.study import future
from xl_intervals.study.cases import Cases
from xl_intervals.study.fitting import Study
from xl_intervals.study.request import Request
from xl_intervals.study.spans import Span, live_rows, stopped_since
from xl_intervals.study.totals import Figure, added_up, figures_for

# Findings that are about the least squares fit, and so say nothing of an adaptive range.
_OF_THE_LINE = (
    *("outlier", "no_outlier", "lone_x", "near_duplicate", "redundant_terms", "no_clear_slope", "curve", "no_curve"),
    *("spread_grows", "spread_shrinks", "spread_of_label", "even_spread", "skew_up", "skew_down", "no_skew"),
    "interaction",
)
OF_A_SUM = ("sum_backtest", "no_sum_backtest")  # across the groups
_OF_A_TOTAL = ("forecast_backtest_of_total", "too_wide_of_total", "no_backtest_of_total")


@dataclass(frozen=True, eq=False)
class Answers:
    study: Study
    request: Request
    cases: Cases
    are_examples: bool  # no scenario was given, and these stand in
    are_means: bool  # the fits are means, so as to add up to their totals
    pi: Band
    ci: Band | None
    chances: Floats  # of each scenario's target
    span: Span | None
    figures: list[Figure]  # the grand total first, then by size
    totals_passed_over: int = 0  # rows of --new that sum up its other rows

    @property
    def band(self) -> Band:
        """The range to show. One yes or no has none worth showing, so it is that of the rate."""
        return self.ci if self.ci and self.study.is_yes_no else self.pi

    @property
    def coverage(self) -> Coverage:
        return self.request.coverage

    @property
    def level_between(self) -> float:
        """The chance of a value between the two bounds, and so what the checks test: 60% for P20 and P80."""
        between = round(1 - 2 * self.coverage.tail(), 12)
        return between if between >= 0.5 else self.request.level

    @property
    def asks_what_matters(self) -> bool:
        """Whether to lead with the drivers: no scenario is given, or only y is named and it has gaps in its midst."""
        request, study = self.request, self.study
        if self.are_examples or study.is_forecast or study.table.groups:
            return self.are_examples
        is_open = not (request.x or request.question.total or request.has_target)
        return is_open and len(self.question_rows) > 0 and self.question_rows[0] < study.table.rows[-1]

    @property
    def total(self) -> Figure | None:
        """The grand total or, without groups, the total of the scenarios."""
        has_total = self.span and (self.span.adds_up if self.study.table.groups else self.span.is_sum)
        return self.figures[0] if has_total else None

    @property
    def options_text(self) -> str:
        """The options with which a formula gives these answers."""
        study, question = self.study, replace(self.request.question, total=False)
        options = replace(study.model.options, stopped=bool(study.stopped))
        needs_mean = self.are_means and (study.is_forecast or study.is_adaptive or study.model.options.log_y)
        mean = "mean" if needs_mean and "mean" not in question.names else ""
        return "; ".join(filter(None, [options.text, question.text, mean]))

    @cached_property
    def results(self) -> Floats:
        """A row for each scenario, with the columns that `totals` numbers."""
        band, cases = self.band, self.cases
        earlier = np.full(len(cases), np.nan)
        if self.study.is_forecast:
            earlier = future.actuals_at(self.study, cases.x, future.year_before)
        return np.column_stack([band.fit, band.lower, band.upper, earlier, cases.targets, self.chances])

    def so_far(self, figure: Figure) -> Floats:
        """The actual part of a year's figure, as a row of results."""
        return figure.results - added_up(self.results[figure.rows])

    @cached_property
    def rows_by_group(self) -> dict[Group, Ints]:
        return self.study.rows_by_group(self.cases.x)

    @cached_property
    def question_rows(self) -> Ints:
        """The rows of the data whose y was left blank in order to be predicted."""
        study, table = self.study, self.study.table
        rows = table.left_out.get(NO_Y, table.rows[:0])
        if study.is_forecast and len(rows):
            return rows[study.periods_at(scenarios_of_data(table).x[rows]) > study.last_period]
        return rows[:0] if self.request.has_scenarios or self.are_examples else rows

    @cached_property
    def is_outside(self) -> Mask:
        """For each scenario, whether one of its drivers lies beyond the values in the data."""
        study, outside = self.study, np.zeros(len(self.cases), dtype=bool)
        for group, rows in self.rows_by_group.items():
            x, seen = self.cases.x[rows][:, study.other_drivers], study.table.x[group.rows][:, study.other_drivers]
            outside[rows] = ((x < seen.min(axis=0)) | (x > seen.max(axis=0))).any(axis=1)
        return outside

    @cached_property
    def findings(self) -> list[Finding]:
        """The checks of the range that is shown, worst finding first."""
        study = self.study
        if self.are_examples and not study.table.groups and not self.coverage.one_sided:
            return self._of_this_range(study.findings[study.all_groups[0]])
        asked = self.cases.take(np.arange(0)) if self.are_examples else self.cases
        return self._of_this_range(study.model.findings(asked.scenarios, self.level_between))

    def findings_of(self, group: Group) -> list[Finding]:
        """The same for one group."""
        rows = self.rows_by_group[group][: 0 if self.are_examples else None]
        own = group.own_scenarios(self.cases.scenarios, rows)
        return self._of_this_range(self.study.models[group].findings(own, self.level_between))

    def _of_this_range(self, findings: list[Finding]) -> list[Finding]:
        others: tuple[str, ...] = _OF_THE_LINE if self.study.is_adaptive else ()
        if self.span and self.span.kind == "one":
            others += _OF_A_TOTAL
        if self.span and not self.span.adds_up:
            others += OF_A_SUM
        return [finding for finding in findings if finding.code not in others]

    @cached_property
    def year_outlook(self) -> Figure | None:
        """The calendar year's total, to show beside a forecast of so many periods."""
        study, span = self.study, self.span
        if not (span and span.kind == "periods" and self.total) or study.other_drivers:
            return None
        year = future.current_year(study.clock, None)
        if not year or not study.clock.periods[0] <= year.first < year.last:
            return None
        if year.ahead > span.count:  # the checks reach no further than the periods that were asked for
            return None
        if year.ahead == span.count and year.first > study.last_period:  # the forecast is that year
            return None
        cases = future.next_cases(study, year.ahead, catch_up=True)
        whole = Span("year", live_rows(study, cases) | stopped_since(study, year.previous_first), span.adds_up, year)
        return next(figures_for(study, cases, whole, self.coverage))

    @cached_property
    def count_of_yes(self) -> Figure | None:
        """How many of a list of open cases will be yes. Typed scenarios are alternatives, not such a list."""
        study, table = self.study, self.study.table
        is_list = not (self.are_examples or self.request.at or self.span) and len(self.cases) > 1
        if not (study.is_yes_no and is_list and table.weights is None) or np.isnan(self.pi.fit).any():
            return None
        span = Span("scenarios", self.rows_by_group, adds_up=False)
        return next(figures_for(study, self.cases, span, self.coverage))

    def is_wide(self, group: Group | None) -> bool:
        """Whether the leading figure, or that of a group, could be out by more than half of itself."""
        if self.are_examples or self.study.is_yes_no or np.isnan(self.pi.fit).all():
            return False
        figures = [each for each in self.figures if group is None or each.labels == group.labels]
        fit, lower, upper = (figures[0].results if figures else np.nanmedian(self.results[:, :3], axis=0))[:3]
        return bool(upper - lower > abs(fit))
