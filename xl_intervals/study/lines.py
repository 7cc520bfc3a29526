"""The lines that `predict` prints: each scenario, its sums across the groups, and the totals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.band import Band
from xl_intervals.inputs.predictors import ALL_GROUPS
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.answers import Answers
from xl_intervals.study.totals import across_groups, roll_ups


@dataclass(frozen=True, eq=False)
class Lines:
    """A run of lines of one kind."""

    x: Floats  # ALL_GROUPS for a label that is summed over, and NaN for such a driver
    pi: Band
    ci: Band | None
    targets: Floats | float = np.nan
    chances: Floats | float = np.nan
    is_total: bool = False  # over a group's scenarios, and not only across the groups

    def results(self) -> dict[str, Floats]:
        ci = (self.ci.lower, self.ci.upper) if self.ci else (np.nan, np.nan)
        values = np.broadcast_arrays(self.pi.fit, *ci, self.pi.lower, self.pi.upper, self.targets, self.chances)
        names = "fit", "ci_lower", "ci_upper", "pi_lower", "pi_upper", "target", "chance"
        return dict(zip(names, values, strict=True))


def lines_of(answers: Answers) -> list[Lines]:
    """The scenarios come first. With the option total there are only the totals."""
    request, span, cases = answers.request, answers.span, answers.cases
    shows_totals = request.question.total or request.year_end or request.has_target
    totals = _totals(answers) if span and span.has_total and shows_totals else []
    if request.question.total:
        return totals
    return [Lines(cases.x, answers.pi, answers.ci, cases.targets, answers.chances), *_sums_across(answers), *totals]


def _sums_across(answers: Answers) -> list[Lines]:
    """Subtotals and then the grand total, for each period or scenario that all groups share."""
    study, span, cases = answers.study, answers.span, answers.cases
    if not (span and span.adds_up):
        return []
    rows = span.rows if study.is_forecast and span.is_sum else {g: answers.rows_by_group[g] for g in span.rows}
    rows = {group: own for group, own in rows.items() if len(own)}
    count = min(map(len, rows.values()))
    rows = {group: own[len(own) - count :] if study.is_forecast else own for group, own in rows.items()}
    shared = study.time_columns or study.drivers
    first = cases.x[next(iter(rows.values()))][:, shared]
    if not all(np.array_equal(cases.x[own][:, shared], first) for own in rows.values()):
        return []
    sums = []
    for labels, groups in roll_ups(list(rows), adds_up=True):
        if len(labels) < len(study.table.groups):
            own = [rows[group] for group in groups]
            x = _x_of_sums(answers, count, labels, groups[0])
            x[:, shared] = first
            pi = across_groups(study, cases, own).band(answers.coverage, mean=True)
            sums.append(Lines(x, pi, _ci_of_sums(answers, list(np.array(own).T))))
    return [*sums[1:], sums[0]]


def _totals(answers: Answers) -> list[Lines]:
    """Each group's, then the subtotals and the grand total."""
    totals = []
    for figure in sorted(answers.figures, key=lambda figure: (-len(figure.labels), figure.groups[0].codes)):
        if len(figure.rows) > 1 or answers.request.question.total or figure.span.year:
            x, pi = _x_of_sums(answers, 1, figure.labels, figure.groups[0]), Band(*figure.results[:3, None])
            totals.append(
                Lines(x, pi, _ci_of_sums(answers, [figure.rows]), figure.target, figure.chance, is_total=True)
            )
    return totals


def _x_of_sums(answers: Answers, count: int, labels: tuple[str, ...], member: Group) -> Floats:
    """Rows that name the groups which share these first labels, and no driver."""
    x = np.full((count, answers.cases.x.shape[1]), np.nan)
    x[:, answers.study.table.groups] = ALL_GROUPS
    x[:, answers.study.table.groups[: len(labels)]] = member.codes[: len(labels)]
    return x


def _ci_of_sums(answers: Answers, sums: Sequence[Ints]) -> Band | None:
    if not answers.ci:
        return None
    level, one_sided, _ = answers.coverage
    model, cases = answers.study.model, answers.cases
    bands = [model.ci(cases.take(rows).scenarios, level, total=True, one_sided=one_sided) for rows in sums]
    return Band(*np.hstack([[band.fit, band.lower, band.upper] for band in bands]))
