"""What cell formulas need to give the leading model's answers: its numbers, or else a table of its quantiles."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage, multiplier
from xl_intervals.core.methods.outcomes.links import RARE_SKEW
from xl_intervals.core.restated import Restated
from xl_intervals.core.scale import Scale
from xl_intervals.core.special import ndtri, stdtr
from xl_intervals.core.terms import Label
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.answers import Answers
from xl_intervals.study.cases import Cases, cases_at
from xl_intervals.study.totals import Figure, distribution_of, weights_of

SCENARIOS = 8
ROUNDING = 1e-14  # the share of a scenario's squared terms that may lie where the data determine nothing
STEPS = 200  # the quantiles are those at 1/200 to 199/200, which serve every whole percentage as a level
_MOST_FIGURES, _MOST_SCENARIOS = 16, 60
_MOST_TERMS = 150


@dataclass(frozen=True, eq=False)
class FitNumbers:
    """One group's fit. `lowest` and `highest` are each driver's limits in its data."""

    name: str
    basis: Restated
    sigma: float
    df: float  # infinite where sigma is known, as for yes or no. A cell then holds 0
    rare_side: int  # for a rare yes or no: 1 where the top of its CI is drawn in, -1 the bottom, and otherwise 0
    lowest: Floats
    highest: Floats

    def constants(self) -> Floats:
        """Every number that the formulas need, in the order in which they ask for them."""
        basis, size = self.basis, self.basis.design.size
        terms = np.column_stack([basis.coefficients, basis.factor])
        limits = np.column_stack([self.lowest, self.highest])
        scalars = [basis.height, self.sigma, self.df if self.df < inf else 0.0, self.rare_side]
        return np.concatenate(
            [scalars, limits.ravel(), *basis.constants(), terms.ravel(), np.arange(size) < basis.rank]
        )


@dataclass(frozen=True, eq=False)
class Calculator:
    """One set of formulas serves all groups. The first of `fits` is in use, with the saved scenarios `x`."""

    fits: list[FitNumbers]
    scale: Scale
    x: Floats  # a row for each of the sheet's scenarios; NaN where none is typed
    weights: Floats | None
    targets: Floats
    coverage: Coverage
    has_pi: bool  # or only a rate and its CI
    gives_mean: bool  # on logs, where the fit itself is the median

    def steps(self) -> dict[str, Floats]:
        """The value of each formula on Workings, for each saved scenario. NaN stands for a blank."""
        fit, x = self.fits[0], self.x
        basis, is_typed = fit.basis, np.asarray(~np.isnan(x).any(axis=1))
        z = np.where(is_typed[:, None], np.nan_to_num(basis.evaluate(x)), 0.0)
        turned = z @ basis.factor
        h, off = (np.square(part).sum(axis=1) for part in (turned[:, : basis.rank], turned[:, basis.rank :]))
        weights = np.ones(SCENARIOS) if self.weights is None else np.nan_to_num(self.weights)
        complete = is_typed & (weights > 0)
        t = multiplier(self.coverage, int(fit.df), 1, 1) if fit.df < inf else -float(ndtri(self.coverage.tail()))
        centre, spread = basis.height + z @ basis.coefficients, fit.sigma * np.sqrt(1 / weights + h)
        ci, pi, back = t * fit.sigma * np.sqrt(h), t * spread, self.scale.back
        score = (centre - self.scale.forward(self.targets)) / spread if self.has_pi else self.targets
        below, above = (np.log1p(RARE_SKEW * ci) / RARE_SKEW if side == fit.rare_side else ci for side in (-1, 1))
        answered = complete & (off <= ROUNDING * np.square(z).sum(axis=1))
        outside = (x < fit.lowest) | (x > fit.highest)
        results = {
            "centre": centre,
            "spread": spread,
            "fit": back(centre + (fit.sigma**2 / weights / 2 if self.gives_mean else 0.0)),
            "pi low": back(centre - pi),
            "pi high": back(centre + pi),
            "ci low": back(centre - below),
            "ci high": back(centre + above),
            "score": np.where(np.isfinite(score), score, np.nan),
            "chance": np.where(np.isfinite(score), stdtr(min(fit.df, 1e9), score), np.nan),
        }
        steps = {"t": np.array([t]), "z": z, "turned": turned, "h": h, "weight": weights, "complete": complete}
        steps |= {"answered": answered, "outside": outside, "inputs outside": outside.sum(axis=1)}
        return steps | {name: np.where(answered, values, np.nan) for name, values in results.items()}


@dataclass(frozen=True, eq=False)
class Lookup:
    """The totals and then the scenarios, each with a row of quantiles."""

    figures: list[Figure]
    rows: Ints  # of the cases
    fits: Floats
    targets: Floats
    quantiles: Floats
    coverage: Coverage

    @property
    def steps_in(self) -> int:
        """How many quantiles from the end each bound stands."""
        return max(1, round(self.coverage.tail() * STEPS))

    @property
    def band(self) -> Band:
        return Band(self.fits, self.quantiles[:, self.steps_in - 1], self.quantiles[:, -self.steps_in])

    def chances(self) -> Floats:
        reached = (self.quantiles >= self.targets[:, None]).sum(axis=1)
        return np.where(np.isnan(self.targets), np.nan, (reached + 0.5) / STEPS)


def calculator_for(answers: Answers) -> Calculator | None:
    study = answers.study
    if not (study.is_least_squares or study.is_yes_no) or "tolerance" in answers.request.question.names:
        return None
    first, cases = _first_scenarios(answers)
    linear = study.models[first].method.linearised()
    size = max(linear.regression.design.size, 1)
    # Outcomes that a driver separates perfectly are fitted with added rows, which the formulas cannot follow.
    if size > _MOST_TERMS or any(
        len(own.method.linearised().regression.y) != len(group.rows) for group, own in study.models.items()
    ):
        return None
    fits = [_numbers_of(answers, first)]
    most = (MAX_ROWS - 1) // len(fits[0].constants())  # they all go down one column
    fits += [_numbers_of(answers, group) for group in [own for own in study.models if own is not first][: most - 1]]
    weights = None if study.is_yes_no else weights_of(study, cases)
    gives_mean = answers.are_means and study.model.options.log_y
    x, targets = _padded(cases.x[:, study.drivers]), _padded(cases.targets)
    weights = None if weights is None else _padded(weights)
    return Calculator(fits, linear.scale, x, weights, targets, answers.coverage, not study.is_yes_no, gives_mean)


def lookup_for(answers: Answers) -> Lookup | None:
    """None where a table of quantiles cannot give the report's own bounds, as at a level between its steps."""
    study, span, question = answers.study, answers.span, answers.request.question
    steps = answers.coverage.tail() * STEPS
    # One yes or no has no quantiles worth looking up.
    if abs(steps - round(steps)) > 1e-9 or question.joint or "tolerance" in question.names or study.is_yes_no:
        return None
    is_of_sums = span is not None and (span.is_sum or bool(study.table.groups))
    figures = [each for each in answers.figures if np.isfinite(each.fit)] if is_of_sums else []
    figures = sorted(figures, key=lambda figure: len(figure.labels))[:_MOST_FIGURES]  # subtotals before their groups
    rows = np.flatnonzero(np.isfinite(answers.pi.fit))[: 0 if study.table.groups and figures else _MOST_SCENARIOS]
    parts = [(each.to_come, each.so_far) for each in figures]
    parts += [(distribution_of(study, answers.cases, rows), 0.0)] if len(rows) else []
    if not parts:
        return None
    chances = (np.arange(1, STEPS) / STEPS).tolist()
    quantiles = np.vstack([np.column_stack([part.quantile(p) for p in chances]) + done for part, done in parts])
    fits = np.append([each.fit for each in figures], answers.pi.fit[rows])
    targets = np.append([each.target for each in figures], answers.cases.targets[rows])
    return Lookup(figures, rows, fits, targets, quantiles, answers.coverage) if np.isfinite(quantiles).all() else None


def _first_scenarios(answers: Answers) -> tuple[Group, Cases]:
    answered = np.isfinite(answers.pi.fit)
    for group, rows in answers.rows_by_group.items():
        if answered[rows].any():
            return group, answers.cases.take(rows[answered[rows]][:SCENARIOS])
    group = next(iter(answers.study.models))
    return group, cases_at(answers.study.table.x[group.rows[:1]])


def _numbers_of(answers: Answers, group: Group) -> FitNumbers:
    """Its terms are those of the whole table, with labels that the group lacks, so that all groups share formulas."""
    study = answers.study
    linear = study.models[group].method.linearised()
    design, x = linear.regression.design, study.table.x[group.rows][:, study.drivers]
    factors = [
        replace(factor, labels=study.table.predictors[at].levels) if isinstance(factor, Label) else factor
        for factor, at in zip(design.factors, study.drivers, strict=True)
    ]
    basis = Restated(linear.regression, design.with_factors(factors), x)
    is_number = np.array([not isinstance(factor, Label) for factor in factors])
    lowest, highest = np.where(is_number, x.min(axis=0), -1), np.where(is_number, x.max(axis=0), 1e9)
    return FitNumbers(group.name, basis, linear.sigma, linear.df, linear.rare_side, lowest, highest)


def _padded(values: Floats) -> Floats:
    return np.concatenate([values, np.full((SCENARIOS - len(values), *values.shape[1:]), np.nan)])
