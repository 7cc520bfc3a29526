"""From a request to its answers. `fit_study` does the costly part, and `ask` may follow it many times."""

from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.timeline import RepeatedPeriod
from xl_intervals.model.model import quietly
from xl_intervals.study import future
from xl_intervals.study.answers import Answers
from xl_intervals.study.cases import Cases, data_cases, given_cases, load_new, weights_differ
from xl_intervals.study.choice import as_given, best_for
from xl_intervals.study.examples import every_row, examples
from xl_intervals.study.fitting import Study
from xl_intervals.study.request import Request
from xl_intervals.study.roles import propose
from xl_intervals.study.source import Source, source_of
from xl_intervals.study.spans import live_rows, span_of
from xl_intervals.study.targets import with_targets
from xl_intervals.study.totals import by_size, figures_for, weights_of
from xl_intervals.study.unreadable import unreadable_groups


class UnknownTarget(IntervalError):
    """The target is neither a number nor a column."""


@quietly
def analyse(request: Request, extract: Extract, for_report: bool = True) -> Answers:
    """Given drivers, `predict` keeps to the model that is asked for, and a report changes to one that holds."""
    choose = for_report or not request.x
    try:
        study = fit_study(request, extract, choose)
    except RepeatedPeriod:  # the table may hold several series, one under the other
        taken = [*request.columns, *request.optional_columns]
        if request.x or request.by or not (labels := propose(extract, request.y, taken, request.options).by):
            raise
        study = fit_study(replace(request, by=tuple(labels)), extract, choose)
    return ask(study, request, for_report)


@quietly
def fit_study(request: Request, extract: Extract, choose: bool = True) -> Study:
    """Without `choose`, the model is the one that the request names, whatever its checks say."""
    try:
        given = _as_given(source_of(request, extract))
    except IntervalError:
        if not (unreadable := unreadable_groups(request, extract)):
            raise
        given = _as_given(source_of(request, extract, unreadable))
    return best_for(given, lambda study: _unanswered(study, request)) if choose else given


def _as_given(source: Source) -> Study:
    study = as_given(source)
    if source.request.by and source.request.target_column in source.extract.columns:
        data_cases(source, study.table)  # a typo among the targets must show now, to cost only its own group
    return study


@quietly
def ask(study: Study, request: Request, for_report: bool = True) -> Answers:
    """`request` may differ from the study's own in its scenarios, periods, level and target.

    Where no scenario is given, a report takes examples, and `predict` every row.
    """
    request = _with_outcome_as_target(study, replace(request, by=study.request.by), for_report)
    year = _year_asked(study, request)
    cases, targets, passed_over = _asked(study, request)
    if for_report and study.ended and (live := live_rows(study, cases)):
        cases = cases.take(np.sort(np.concatenate(list(live.values()))))
    if are_examples := not len(cases):
        if request.question.total:
            give = by_door("Give --at or --new", ribbon="Pick the menu's Scenarios", page="Type some under What if")
            raise IntervalError(f"A total needs scenarios to add up. {give}, or add rows with no {request.y}.")
        cases = examples(study) if for_report else every_row(study)

    has_figures = study.table.groups or request.question.total or year or request.has_target
    span = None
    if for_report or (has_figures and not are_examples):
        span = span_of(study, request, cases, year, are_examples)
    figures = list(figures_for(study, cases, span, request.coverage)) if span else []
    figures = by_size(with_targets(study, request, cases, span, figures, targets))

    are_means = bool(span and span.has_total) or bool(request.question.keywords.get("mean"))
    pi, ci, chances = _bands(study, request, cases, are_means, for_report)
    return Answers(study, request, cases, are_examples, are_means, pi, ci, chances, span, figures, passed_over)


def _with_outcome_as_target(study: Study, request: Request, for_report: bool) -> Request:
    """`--target Won` asks for the chance of a yes, which a report gives anyway."""
    words, name = study.table.outcomes, request.target_column
    if not (words and name and fold(name) == fold(words[1])) or name in study.source.extract.columns:
        return request
    return replace(request, target=None if for_report else 1.0, target_column=None)


def _year_asked(study: Study, request: Request) -> future.Year | None:
    return future.current_year(study.clock, request.year_end) if request.year_end else None


def _asked(study: Study, request: Request) -> tuple[Cases, Extract | None, int]:
    """Returns the scenarios, the --new file if it only lists targets, and how many of its rows were totals."""
    new, targets = load_new(request, study.source, study.table), None
    _refuse_absent_columns(study, request, new)
    if new and study.source.names_of(study.table)[study.drivers[0]] not in new.columns:
        request, new, targets = replace(request, new=None), None, new
    cases, passed_over = given_cases(request, study.source, study.model, list(study.models), new)
    if study.source.unreadable and not len(cases) and request.has_scenarios:
        raise study.source.unreadable[0].failure  # all that was asked is about such a group
    _refuse_absent_weights(study, request, cases)
    if study.is_forecast:
        cases = future.future_cases(study, request, cases, _year_asked(study, request))
    return cases, targets, passed_over


def _unanswered(study: Study, request: Request) -> float:
    """How many scenarios a model cannot answer; infinite if it refuses them, as logs refuse a zero."""
    try:
        cases = _asked(study, _with_outcome_as_target(study, request, True))[0]
        return float(np.isnan(_bands(study, request, cases, False, True)[0].fit).sum()) if len(cases) else 0.0
    except IntervalError:
        return np.inf


def _bands(
    study: Study, request: Request, cases: Cases, are_means: bool, for_report: bool
) -> tuple[Band, Band | None, Floats]:
    """Each scenario's PI, its CI if the model has one, and the chance of reaching its target."""
    model, scenarios, weights = study.model, cases.scenarios, weights_of(study, cases)
    if request.question.total and request.question.joint:
        raise IntervalError('The option "joint" does not apply to a total, which is one result. Remove one of them.')
    how = {keyword: value for keyword, value in request.question.keywords.items() if keyword != "total"}
    how |= {"mean": True} if are_means else {}
    pi = model.pi(scenarios, request.level, new_weights=weights, **how)
    chances = np.full(len(cases), np.nan)
    if not np.isnan(cases.targets).all():
        above = model.distribution(scenarios, new_weights=weights).above(np.nan_to_num(cases.targets))
        chances = np.where(np.isnan(cases.targets), np.nan, above)
    if study.is_forecast:  # a total counts a period that has a y at that value, and so must its own row
        counts = request.question.total | (study.periods_at(cases.x) > study.last_period)
        actuals = np.where(counts, future.actuals_at(study, cases.x), np.nan)
        pi = Band(*(np.where(np.isnan(values), actuals, values) for values in (pi.fit, pi.lower, pi.upper)))
    if study.is_forecast or (for_report and study.is_adaptive):  # adaptive's CI is that of another model, the line
        return pi, None, chances
    how.pop("tolerance", None)
    if "mean" in how and model.options.log_y and weights_differ(study.table):  # such a CI would need each weight
        return pi, None, chances
    return pi, model.ci(scenarios, request.level, **how), chances


def _refuse_absent_columns(study: Study, request: Request, new: Extract | None) -> None:
    extract = study.source.extract
    if study.table.per and request.target_column and not (new and request.target_column in new.columns):
        remedy = by_door("Give them with --new", ribbon="Pick them as the menu's Scenarios", page="Type one number")
        raise IntervalError(f'With the option "per", targets cannot come from the rows that are summed. {remedy}.')
    for role, name, error in (
        (by_door("--label", ribbon="Row names"), request.label, IntervalError),
        (by_door("--target", ribbon="Target"), request.target_column, UnknownTarget),
    ):
        is_typed = any(str(name).casefold() in str(given).casefold() for given in request.at)
        if name and name not in extract.columns and not (new and name in new.columns) and not is_typed:
            either = " or ".join(each.source for each in (extract, new) if each)
            raise error(f'{role} is "{name}", but {either} has no such column. Check its header.')


def _refuse_absent_weights(study: Study, request: Request, cases: Cases) -> None:
    if weights_differ(study.table) and np.isnan(cases.weights).any():
        how = by_door(
            f'as in --at "{study.source.x[0]}=…;{request.weights}=1", or a column of --new',
            ribbon=f"in a column headed {request.weights}",
        )
        raise IntervalError(
            "The weights differ from row to row, so the scatter of a new y depends on its own weight. "
            f"Give each scenario one, {how}."
        )
