"""Which model to use: the best few that the search proposes, judged on rows left out of the fit."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.checks.errors import LEAST_DF
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import no_answer
from xl_intervals.core.methods.adaptive.answers import MOST_FITS, fits_to_judge
from xl_intervals.core.search.judging import Trial, caution_for, later_rows, trial_of, trial_of_chances
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.model.diagnosis import Finding, diagnose_fit
from xl_intervals.model.diagnosis.calendar import time_axis
from xl_intervals.model.methods import Method, fit_method
from xl_intervals.model.methods.grouped import GroupedMethod
from xl_intervals.model.outcomes import is_yes_no
from xl_intervals.model.proposals import MAX_DRIVERS, Proposal, proposals

MOST_MODELS = 8
# In standard errors of the gain. The best of a search has been tested at each step; the others only here.
_CLEAR_GAIN = 1.0
# What `adaptive` needs over a named model, which is easier to explain, if that passes its checks and if it does not.
_GAIN_OVER_SOUND, _GAIN_OVER_FAULTY = 2.0, -2.0
_PROPOSING_GROUPS, _JUDGING_GROUPS = 2, 50
_ADAPTIVE_GROUPS = 8  # that judge a model under `adaptive`, which refits each group many times
_LARGE_ROWS, _LARGE_VALUES = 5000, 100_000
_MIDDLE = Coverage(0.5)
# The warnings that `adaptive` allows for.
_SCATTER_FAULTS = {
    *("curve", "interaction", "backtest"),
    *("spread_grows", "spread_shrinks", "spread_of_label", "skew_up", "skew_down"),
}

Paths = list[list[Proposal]]
Runs = list[tuple[Ints, Ints]]


@dataclass(frozen=True)
class Candidate:
    """The figures are in y's units. `score` is an interval score, so lower is better."""

    options: Options
    terms: int
    typical_error: float
    held: float
    width: float
    score: float
    warnings: list[Finding]
    is_given: bool
    in_time_order: bool
    groups_judged: tuple[int, int]  # and out of how many


def best_models(method: Method, level: float, drop: bool = True) -> list[Candidate]:
    """The leader, and then the others by their score. The model as given is always among them."""
    if (drivers := len(method.table.predictors) - len(method.table.groups)) > MAX_DRIVERS:
        raise IntervalError(
            f"There are {drivers:,} drivers, past the limit of {MAX_DRIVERS} for a search. "
            'Choose fewer columns, or leave some out with "drop=NAME".',
            NUM,
        )
    sample = _some_groups(method)
    paths, runs = _paths(sample, drop)
    given = _Finalist(paths[0][0], method, sample, runs, level)
    if runs and not given.trial.is_judged.any():
        given = _Finalist(paths[0][0], method, sample, [], level)
    judged = given.trial.is_judged
    if not judged.any():
        raise IntervalError("No row can be predicted from the others, so no model can be judged. Add rows.", NUM)
    finalists = [given, *filter(None, map(given.rival, _shortlist(paths, method)))]
    leaders = [_leader(finalists, [path[-1] for path in paths])]
    adapted = Proposal(replace(method.options, adaptive=True), Options(adaptive=True), given.proposal.kept)
    if _suits_adaptive(method) and (adaptive := given.rival(adapted)):
        finalists.append(adaptive)
        needed = _GAIN_OVER_FAULTY if _has_scatter_fault(leaders[0], given) else _GAIN_OVER_SOUND
        if adaptive.trial.gain_over(given.trial) > _CLEAR_GAIN and adaptive.trial.gain_over(leaders[0].trial) > needed:
            leaders.insert(0, adaptive)
    others = sorted((each for each in finalists if each not in leaders), key=lambda each: each.score(judged))
    if len(finalists) > MOST_MODELS:
        others.remove(next(each for each in reversed(others) if each is not given))
    return [
        Candidate(
            each.proposal.options,
            each.terms,
            *each.trial.figures(judged),
            each.warnings,
            each is given,
            bool(each.runs),
            (len(_fits_of(sample)), len(_fits_of(method))),
        )
        for each in leaders + others
    ]


def with_best_terms(method: Method) -> Method:
    """An adaptive model with the logs, curves and products that its drivers need, as far as options can name them.

    Groups share theirs, as in REG_MODELS.
    """
    table = method.table
    if len(table.predictors) - len(table.groups) > MAX_DRIVERS:
        return method
    try:
        straight = fit_method(_some_groups(method).table, replace(method.options, adaptive=False))
        paths, _ = _paths(straight, drop=False, other_methods=False)
        given = _Finalist(paths[0][0], straight, straight, [], 0.95)
        ends = [path[-1] for path in paths]
        leader = _leader([given, *filter(None, map(given.rival, ends))], ends)
        options = replace(leader.proposal.options, adaptive=True)
        best = method if options == method.options else fit_method(table, options)
    except IntervalError:  # too few rows to compare any
        return method
    return best if len(_fits_of(best)) == len(_fits_of(method)) else method


def _paths(method: Method, drop: bool, other_methods: bool = True) -> tuple[Paths, Runs]:
    """The searches' steps, and on a timeline the earlier and later rows to judge them by."""
    if isinstance(method, GroupedMethod):
        return _in_groups(method, drop, other_methods)
    return _in_table(method, drop, other_methods)


def _in_table(method: Method, drop: bool, other_methods: bool) -> tuple[Paths, Runs]:
    table, regression = method.table, method.linearised().regression
    if len(table.y) < regression.rank + 2:
        raise IntervalError(
            f"Too few rows to compare models: this one needs at least {regression.rank + 2}. "
            "Add rows, or use fewer predictors.",
            NUM,
        )
    columns, time = set(range(len(table.predictors)) if drop else ()), time_axis(table)
    if time is None:
        return proposals(method, droppable=columns, other_methods=other_methods), []
    times = time.times_at(table.x)
    caution = caution_for(regression.weighted_residuals, times)
    columns.difference_update(time.columns)
    paths = proposals(method, droppable=columns, frozen=time.frozen, caution=caution, other_methods=other_methods)
    return paths, later_rows(times, regression.rank + LEAST_DF, _runs_for(method))


def _some_groups(method: Method) -> Method:
    """Of too many groups to judge in time, some from the smallest to the largest. Else the method itself."""
    if not isinstance(method, GroupedMethod):
        return method
    rows, most = sorted((group.rows for group in method.fitted), key=len), _JUDGING_GROUPS
    if method.options.adaptive:
        most = min(MOST_FITS // fits_to_judge(len(rows[len(rows) // 2])), _ADAPTIVE_GROUPS)
    if len(rows) <= most:
        return method
    chosen = np.concatenate([rows[place] for place in np.linspace(0, len(rows) - 1, most, dtype=np.intp)])
    return fit_method(method.table.take(np.sort(chosen)), method.options)


def _fits_of(method: Method) -> list[Method]:
    return list(method.fitted.values()) if isinstance(method, GroupedMethod) else [method]


def _in_groups(method: GroupedMethod, drop: bool, other_methods: bool) -> tuple[Paths, Runs]:
    """All groups share one options text. The largest propose it."""
    table, paths = method.table, []
    groups = sorted(method.fitted.items(), key=lambda each: -len(each[0].rows))[:_PROPOSING_GROUPS]
    largest, fitted = groups[0]
    for group, own in groups:
        if group is largest or len(group.rows) >= own.linearised().regression.rank + LEAST_DF:
            paths += _in_table(own, drop, other_methods)[0]

    def for_all(proposal: Proposal) -> Proposal:
        kept = sorted([*table.groups, *(largest.drivers[column] for column in proposal.kept)])
        return Proposal(replace(proposal.options, by=method.options.by), proposal.added, tuple(kept))

    time, least_fitted = time_axis(largest.table), (fitted.linearised().regression.rank + LEAST_DF) * len(method.fitted)
    runs = later_rows(time.times_at(table.x[:, largest.drivers]), least_fitted, _runs_for(method)) if time else []
    return [list(map(for_all, path)) for path in paths], runs


def _is_large(method: Method) -> bool:
    """Whether eight models would take too long to fit, to judge and to check."""
    table = method.table
    return len(table.y) > _LARGE_ROWS or table.x.size > _LARGE_VALUES or len(_fits_of(method)) > _JUDGING_GROUPS


def _runs_for(method: Method) -> int:
    """How often a model is refitted to predict a timeline's later periods."""
    return 1 if method.options.adaptive and _is_large(method) else 3


def _shortlist(paths: Paths, method: Method) -> list[Proposal]:
    """Each search's best and its start, and then models along the way, which are simpler to explain."""
    is_slow = method.options.adaptive or _is_large(method)
    places = (1.0,) if is_slow else (1.0, 0.0, 0.25, 0.5, 0.75, 0.1, 0.9, 0.4, 0.6)
    picked = dict.fromkeys(path[round(place * (len(path) - 1))] for place in places for path in paths)
    return [proposal for proposal in picked if proposal != paths[0][0]][: MOST_MODELS - 1]


def _leader(finalists: list["_Finalist"], ends: list[Proposal]) -> "_Finalist":
    """From the simplest up, a model takes the lead only by a gain beyond luck. The first finalist is the one given."""
    given = finalists[0]
    # The steps were chosen by least squares on all rows. Where that is not what is judged, each must prove itself.
    all_contend = bool(given.runs or given.method.table.groups)
    contenders = [
        each
        for each in finalists
        if all_contend or each is given or each.proposal in ends or each.method.options.method != "textbook"
    ]
    leader, *others = sorted(contenders, key=lambda each: (each.complexity, np.nanmean(each.trial.scores)))
    for other in others:
        if other.trial.gain_over(leader.trial) > _CLEAR_GAIN:
            leader = other
    simpler = [each for each in finalists if each.complexity < leader.complexity]
    return min([leader, *simpler], key=lambda each: each.score(given.trial.is_judged))


def _suits_adaptive(method: Method) -> bool:
    """Never on a timeline, whose options must also suit REG_FORECAST."""
    table = method.table
    return method.options.method == "textbook" and not (table.groups or is_yes_no(table) or time_axis(table))


def _has_scatter_fault(leader: "_Finalist", given: "_Finalist") -> bool:
    # A driver that sets only the spread is dropped, and the leader's checks cannot see it then.
    dropped = set(given.proposal.kept).difference(leader.proposal.kept)
    unseen = [finding for finding in given.warnings if finding.evidence.get("column") in dropped]
    return any(finding.code in _SCATTER_FAULTS for finding in leader.warnings + unseen)


class _Finalist:
    """A model fitted to the `whole` table. `method` is the same on the groups that judge it."""

    def __init__(self, proposal: Proposal, whole: Method, method: Method, runs: Runs, level: float) -> None:
        self.proposal, self._whole, self.method, self.runs, self._level = proposal, whole, method, runs, level
        self.terms = sum(fit.linearised().regression.rank for fit in _fits_of(whole))
        self.complexity = self.terms + len(proposal.added.log) + proposal.added.log_y + proposal.added.count

    def rival(self, proposal: Proposal) -> "_Finalist | None":
        """On the same table. None if it cannot answer every group and every row that this one does."""
        with suppress(IntervalError):
            whole = proposal.fit(self._whole.table)
            method = whole if self.method is self._whole else proposal.fit(self.method.table)
            rival = _Finalist(proposal, whole, method, self.runs, self._level)
            if len(_fits_of(whole)) >= len(_fits_of(self._whole)) and rival.trial.is_judged[self.trial.is_judged].all():
                return rival
        return None

    def score(self, rows: Mask) -> float:
        return float(self.trial.scores[rows].mean())

    @cached_property
    def warnings(self) -> list[Finding]:
        return [finding for finding in diagnose_fit(self.method, self._level) if finding.status == "Warning"]

    @cached_property
    def trial(self) -> Trial:
        table, coverages = self.method.table, (Coverage(self._level), _MIDDLE)
        judge = trial_of_chances if is_yes_no(table) else trial_of
        if not self.runs:
            return judge(table.y, self._level, *map(self.method.unusual, coverages))
        trials = []
        for earlier, later in self.runs:
            weights: Floats | float = 1.0 if table.weights is None else table.weights[later]
            try:
                refit = fit_method(table.take(earlier), self.method.options)
                bands = [refit.later_rows(table.x[later], weights, coverage) for coverage in coverages]
            except IntervalError:  # such as a curve in a driver that had hardly moved by then
                bands = [no_answer(len(later)).band(coverage) for coverage in coverages]
            trials.append(judge(table.y[later], self._level, *bands))
        return Trial(*map(np.concatenate, zip(*trials, strict=True)))
