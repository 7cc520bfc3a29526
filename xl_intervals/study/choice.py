"""Which model leads: the best named one that passes its checks; else a forecast, or the adaptive range."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.options import Family, Options, option_names
from xl_intervals.inputs.table import NO_Y, Table
from xl_intervals.model.diagnosis import Finding
from xl_intervals.model.methods.groups import Group
from xl_intervals.model.model import Model
from xl_intervals.model.outcomes import options_for
from xl_intervals.study.cases import cases_at
from xl_intervals.study.fitting import Study
from xl_intervals.study.source import Source
from xl_intervals.study.totals import distribution_of

_SEARCHED_ROWS = 5000
_MOST_WORSE = 1.25  # times the best interval score
# The share of the rows that may be in groups with a warning, since among many groups some get one by chance.
_TOLERATED_SHARE = 0.25


def as_given(source: Source) -> Study:
    return Study(source, Model(source.table(source.options), source.options))


def best_for(given: Study, unanswered: Callable[[Study], float]) -> Study:
    """`unanswered` counts the scenarios that a model cannot answer. No model is chosen that answers fewer."""
    source = given.source
    if (options := options_for(given.table, given.model.options)) != given.model.options:
        given = _refitted(given, options)
    if given.is_forecast and source.timeline and len(source.x) > len(source.timeline) and unanswered(given):
        return as_given(source.with_timeline_alone())
    if given.is_forecast or given.is_adaptive:
        return given
    if forecast := _forecast_instead(given, unanswered):
        return forecast
    is_shaped = option_names(Family.SCALE, Family.TERMS).difference(["baseline"]).intersection(source.options.names)
    findings = [] if given.table.groups else given.findings[given.all_groups[0]]
    is_small = any(finding.code == "few_rows" and finding.status == "Warning" for finding in findings)
    if source.request.x and (is_shaped or is_small) and _holds(given):
        return given
    allowed = cache(partial(unanswered, given))

    def answers_all(study: Study) -> bool:
        has_all_groups = len(study.models) == len(given.models)
        return has_all_groups and (study is given or (count := unanswered(study)) == 0 or count <= allowed())

    best = _best_found(given, answers_all, is_small)
    may_adapt = given.is_least_squares and not (is_small or best.is_adaptive)
    if may_adapt and _faulty_share(best, "adaptive") > _TOLERATED_SHARE:
        # It keeps the logs, which hold a range above zero, and every driver, since one may set only the spread.
        base = best if best.is_least_squares else given
        with suppress(IntervalError):
            options = replace(base.model.options, adaptive=True, drop=given.model.options.drop)
            if answers_all(adaptive := replace(_refitted(given, options), set_aside=given)):
                return adaptive
    return best


def _forecast_instead(given: Study, unanswered: Callable[[Study], float]) -> Study | None:
    """Where time is the only driver or the only one at work, the scenarios lie ahead, or misses carry over in time."""
    source, blank_rows = given.source, given.table.left_out.get(NO_Y, given.table.rows[:0])
    timeline, is_suited = set(source.timeline), given.is_least_squares
    has_scenarios = given.request.has_scenarios or bool((blank_rows > given.table.rows[-1]).any())
    is_called_for = _faulty_share(given, "forecast") > _TOLERATED_SHARE
    if is_called_for or (is_suited and timeline and (timeline == set(source.x) or has_scenarios)):
        with suppress(IntervalError):
            options = replace(source.options, forecast=True)
            if not unanswered(forecast := Study(source, Model(source.table(options), options), given)):
                return forecast
    # Other drivers have no future values, but if they do nothing they need not stand in the way.
    if timeline and timeline < set(source.x) and given.effects:
        clear = {source.names_of(given.table)[driver.column] for driver in given.clear_effects}
        if clear <= timeline and (is_called_for or (clear and not has_scenarios)):
            return _forecast_instead(as_given(source.with_timeline_alone()), unanswered)
    return None


def range_set_aside(study: Study, x: Floats, coverage: Coverage) -> Band | None:
    """What the model as given says of one scenario. A driver that only it uses takes its typical value."""
    if (given := study.set_aside) is None:
        return None
    row, leading = given.typical_x(), {predictor.name: at for at, predictor in enumerate(study.table.predictors)}
    for column, predictor in enumerate(given.table.predictors):
        if (at := leading.get(predictor.name)) is not None:
            if study.table.predictors[at].levels != predictor.levels:
                return None
            row[column] = x[at]
    with suppress(IntervalError), np.errstate(all="ignore"):
        return distribution_of(given, cases_at(row[None]), np.arange(1)).band(coverage)
    return None


def _best_found(given: Study, answers_all: Callable[[Study], bool], is_small: bool) -> Study:
    """The first named model in the search's order that holds on all the rows; or else the search's leader."""
    group = max(given.largest, key=lambda group: (bool(_faults(given, group)), len(group.rows)))
    model, request = given.models[group], given.request
    if given.table.groups and _holds(given):
        return given
    try:
        if len(model.table.y) > _SEARCHED_ROWS:
            model = Model(_sample(model.table, _SEARCHED_ROWS), model.options)
        candidates = model.candidates(request.level, drop=not request.x and not given.table.groups)
    except IntervalError:
        return given
    fallback, fallback_score = None, np.inf
    for candidate in candidates:
        # Passing the checks is no merit in a range that is far too wide, and money is never a count.
        if candidate.score > _MOST_WORSE * fallback_score or (candidate.options.count and given.symbol):
            continue
        if candidate.options.adaptive and (fallback or is_small):  # a few rows cannot show their own shape
            continue
        if fallback and any(map(_is_fault, candidate.warnings)):
            continue
        with suppress(IntervalError):
            options = replace(candidate.options, by=given.model.options.by)
            study = given if candidate.is_given else replace(_refitted(given, options), set_aside=given)
            if answers_all(study):
                if fallback is None:
                    fallback, fallback_score = study, candidate.score
                if not study.is_adaptive and _holds(study):
                    return study
    return fallback or given


def _refitted(given: Study, options: Options) -> Study:
    """Leaving a column out can bring rows back, so the table is then read again."""
    table = given.table if options.drop == given.model.options.drop else given.source.table(options)
    return Study(given.source, Model(table, options))


def _sample(table: Table, count: int) -> Table:
    return table.take(np.sort(np.random.default_rng(0).choice(len(table.y), count, replace=False)))


def _is_fault(finding: Finding) -> bool:
    """A warning that another model could cure, unlike too few rows or a stray one."""
    return finding.status == "Warning" and finding.advice is not None


def _faults(study: Study, group: Group) -> list[Finding]:
    return list(filter(_is_fault, study.findings[group]))


def _faulty_share(study: Study, advice: str | None = None) -> float:
    """The share of the rows that are in groups with a fault, or with one that calls for this method."""
    faulty = (group for group in study.largest if any(advice in (None, f.advice) for f in _faults(study, group)))
    return sum(len(group.rows) for group in faulty) / sum(len(group.rows) for group in study.largest)


def _holds(study: Study) -> bool:
    return _faulty_share(study) <= _TOLERATED_SHARE
