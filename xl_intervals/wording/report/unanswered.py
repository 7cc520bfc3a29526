"""Why a scenario or a group has no answer."""

from collections.abc import Iterable

import numpy as np

from xl_intervals.doors import worded_for
from xl_intervals.errors import NA
from xl_intervals.inputs.cells import show
from xl_intervals.study.answers import Answers
from xl_intervals.wording.numbers import brief, joined
from xl_intervals.wording.report.formats import as_given
from xl_intervals.wording.report.names import time_text


def why_unanswered(answers: Answers, row: int) -> str:
    study, cases = answers.study, answers.cases
    for column, predictor in enumerate(study.table.predictors):
        if np.isnan(cases.x[row, column]):
            cell = as_given(cases.cell(row, column))
            if predictor.levels and cell not in (None, "", NA):
                known = joined([brief(label) for label in predictor.levels], 8)
                return f"The data have no {predictor.name} {show(cell)}, only {known}."
            return f"Its {predictor.name} is missing."
    group = next(iter(study.rows_by_group(cases.x[[row]])), None)
    if group is None or group.failure:
        return "Its group could not be fitted." if group else "The data have no such group."
    if np.isnan(group.own_x(cases.x[[row]])).any():
        return "Its group has no rows with that label."
    if cases.weights[row] <= 0:
        return "Its weight is 0."
    if study.is_forecast:
        return "A forecast is only for whole periods after the last one with data."
    return "The data never combine the drivers in this way, so they cannot give an answer."


def groups_left_out(answers: Answers) -> dict[tuple[str, ...], str]:
    """The labels of each group that has no answer in the totals, with the reason."""
    study = answers.study
    reasons = {labels: worded_for("report", failure.message) for labels, failure in study.failures.items()}
    return {labels: f"It has no answer. {reason}" for labels, reason in reasons.items()} | {
        group.labels: f"Its data end at {time_text(study, time)}, so it has no forecast here."
        for group, time in study.ended.items()
    }


def names_of_groups(groups: Iterable[tuple[str, ...]]) -> str:
    return joined([brief(" / ".join(labels)) for labels in groups])
