"""Which target belongs to which figure: one value, a column beside the scenarios or periods, or a list by group."""

from math import nan

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.cases import Cases, data_cases, gathered, read_cases
from xl_intervals.study.fitting import Study
from xl_intervals.study.request import Request
from xl_intervals.study.spans import Span
from xl_intervals.study.totals import Figure


def with_targets(
    study: Study, request: Request, cases: Cases, span: Span | None, figures: list[Figure], listed: Extract | None
) -> list[Figure]:
    """The figures with their targets. Also sets those of `cases`. `listed` is a file with a target for each group.

    A sum that lacks a group is never set against a target that counts it.
    """
    if request.target is not None:
        is_for_total = span is not None and span.has_total
        if is_for_total and span and span.kind == "periods" and not (study.table.groups or request.question.total):
            is_for_total = _is_nearer_the_total(request.target, figures[0].fit, span.count)
        if is_for_total:
            return [figures[0].with_target(nan if figures[0].is_incomplete else request.target), *figures[1:]]
        cases.targets[:] = request.target
    if span is None or not request.has_target:
        return figures
    if listed is not None:
        incomplete = [figure.labels for figure in figures if figure.is_incomplete]
        known = {key: value for key, value in _listed_targets(study, request, listed).items() if key not in incomplete}
    elif span.kind in ("periods", "year") and request.target is None:
        known = _targets_over_time(study, cases, span, figures)
    else:
        known = {group.labels: float(cases.targets[rows].sum()) for group, rows in span.rows.items()}
    for figure in figures[::-1] if span.adds_up else ():  # a sum with no target of its own gets that of its parts
        if figure.labels not in known and not (figure.labels and len(figure.labels) == len(figure.groups[0].labels)):
            parts = dict.fromkeys(group.labels[:1] if not figure.labels else group.labels for group in figure.groups)
            known[figure.labels] = sum(known.get(labels, nan) for labels in parts)
    return [figure.with_target(known.get(figure.labels, nan)) for figure in figures]


def _listed_targets(study: Study, request: Request, listed: Extract) -> dict[tuple[str, ...], float]:
    """A row that names only the first of the groups' columns is for that subtotal."""
    cases, table = read_cases(request, study.source, study.table, listed), study.table
    known: dict[tuple[str, ...], float] = {}
    for codes, target in zip(cases.x[:, table.groups].tolist(), cases.targets.tolist(), strict=True):
        labels = tuple(
            table.predictors[at].write(code) for at, code in zip(table.groups, codes, strict=True) if code >= 0
        )
        if target == target:
            known[labels] = known.get(labels, 0.0) + target
    return known


def _targets_over_time(study: Study, cases: Cases, span: Span, figures: list[Figure]) -> dict[tuple[str, ...], float]:
    """A target for each period is summed. A group's only target may also be for the whole span."""
    data = data_cases(study.source, study.table)
    plan = gathered(
        [(each, np.flatnonzero(~np.isnan(each.targets + each.x[:, study.drivers[0]]))) for each in (cases, data)]
    )
    planned, asked = study.periods_at(plan.x), study.periods_at(cases.x)
    fits, known = {figure.labels: figure.fit for figure in figures}, {}
    for group, rows in study.rows_by_group(plan.x).items():
        if group not in span.rows:
            continue
        periods = _periods_of(study, group, span, asked)
        by_period = dict(zip(planned[rows][::-1].tolist(), plan.targets[rows][::-1].tolist(), strict=True))
        values = np.array([by_period.get(period, nan) for period in periods.tolist()])
        distinct = np.unique(plan.targets[rows] if np.isnan(values).all() else values[~np.isnan(values)])
        if len(distinct) == 1 and _is_nearer_the_total(distinct[0], fits[group.labels], len(periods)):
            known[group.labels], cases.targets[span.rows[group]] = float(distinct[0]), nan
        else:
            known[group.labels] = float(values.sum())
    return known


def _periods_of(study: Study, group: Group, span: Span, asked: Floats) -> Floats:
    past, ahead = study.history(group)[0], asked[span.rows[group]]
    return np.append(past[(past >= span.year.first) & (past <= study.last_period)], ahead) if span.year else ahead


def _is_nearer_the_total(target: float, total: float, count: int) -> bool:
    """Whether the target is nearer in size to the total than to one of its `count` periods."""
    return count > 1 and not 0 < target < total / np.sqrt(count)
