"""How much more counts scatter than Poisson allows, as in R's MASS::glm.nb, and shares more than the binomial."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.coverage import t_beyond
from xl_intervals.core.methods.outcomes.likelihoods import Counts, exp_of
from xl_intervals.core.methods.outcomes.newton import Climb
from xl_intervals.core.special import digamma, gammaincc, ndtri, zeta

_LEAST_EXTRA = 1e-3  # where no count's variance passes Poisson's by this share, the counts are Poisson
_LARGEST_START = 5.0
_ROUGHLY = 0.9  # on the link's scale, for a fit that is only a start
_MOST_ROUGH_STEPS, _LONGEST_ROUGH_STEP = 20, 30.0
_MOST_GROWTH = 5.0  # of the variance, in one step
_NEAR_TOP = 1.0  # of twice the log-likelihood
# Extra scatter counts once luck would show as much this seldom. Any stricter, and a mild one goes unseen on 30 rows;
# any laxer, and more sound tables lose R's answer.
_LIKELY_ENOUGH = 0.05
ENOUGH_DF = 10  # with fewer the bar rises, since Student's t would then widen a range several times over
HARMLESS = 1.15  # with a variance this many times what it allows for, a 95% range still holds 93.2%


class CountClimb(Climb[Counts]):
    """Newton's steps in the effects and the dispersion together. A dispersion that reaches 0 stays there."""

    def __init__(self, terms: Floats, offset: Floats | float, data: Counts) -> None:
        # A Poisson fit would chase the largest counts, and be a poor start for data that scatter much more.
        super().__init__(terms, offset, data.with_dispersion(1.0))
        for _ in range(_MOST_ROUGH_STEPS):
            scores, curvatures = self.data.slopes(self.link)
            # A row that is far off has next to no curvature, and Newton's rule would throw the others out of all reach.
            damped = np.maximum(curvatures, np.abs(scores) / _LONGEST_ROUGH_STEP) + 1e-10 * curvatures.max()
            if self._move(self._solve(damped, terms.dot(scores))) < _ROUGHLY:
                break
        counts, means = data.counts, exp_of(self.link)
        self._slopes = DispersionSlopes(data)
        self._least = _LEAST_EXTRA / float(counts.max())
        # A typical count's variance, over its squared mean, is this plus the dispersion.
        self._poisson_part = float(means.sum() / means.dot(means))
        self._most_growth, self._last_slope = _MOST_GROWTH, 0.0
        by_pearson = float(data.repeats.dot(((counts - means) ** 2 - counts) / (means + 0.1)) / data.repeats.dot(means))
        self.data = data.with_dispersion(max(min(by_pearson, _LARGEST_START), self._least))

    def step(self) -> tuple[float, float]:
        old = self.data.dispersion
        if not old:
            return super().step()
        scores, curvatures, slope, curvature = self._slopes.at(old, self.link)
        pulls = self.terms.dot(scores.T)
        changes = self._solve(curvatures, pulls)
        (gain, added_slope), (_, lost_curvature) = pulls.T.dot(changes).tolist()
        if is_near := gain < _NEAR_TOP:
            growth = self._growth(slope + added_slope, curvature - lost_curvature)
        else:  # what the effects still miss looks like scatter, and Newton's rule would take it away twice
            growth = self._growth(slope + added_slope / 2, curvature)
        new = max((old + self._poisson_part) * growth - self._poisson_part, self._least)
        if is_near and new == old == self._least:
            new = 0.0
        self.data = self.data.with_dispersion(new)
        furthest = self._move(changes.dot([1.0, new - old]) if is_near else changes[:, 0])
        return max(furthest, abs(log(growth))), gain + abs(slope * (new - old))

    def _growth(self, slope: float, curvature: float) -> float:
        """What to multiply a typical count's variance by. For a normal variable, this would reach the top at once."""
        if slope * self._last_slope < 0:  # ever shorter steps, so that rounding cannot keep it swinging
            self._most_growth **= 0.7
        self._last_slope = slope
        bend = curvature * (self.data.dispersion + self._poisson_part) - slope
        if bend <= max(slope, 0.0):  # no top is in sight
            return self._most_growth if slope > 0 else 1 / self._most_growth
        return max(1 / self._most_growth, min(bend / (bend - slope), self._most_growth))


class Slopes(NamedTuple):
    """Derivatives of the log-likelihood. A curvature is minus a second derivative."""

    scores: Floats  # in each row's link, and under those how they change with the dispersion
    curvatures: Floats  # in each row's link
    slope: float  # in the dispersion
    curvature: float


class DispersionSlopes:
    def __init__(self, data: Counts) -> None:
        self._counts, self._repeats = data.counts, data.repeats
        # The gamma functions are costly, and counts repeat.
        values, cases = data.counts, data.repeats
        if len(values) > 100 and values.max() < 10 * len(values):
            tally = np.bincount(values.astype(np.intp), cases).astype(float)
            values, cases = np.flatnonzero(tally).astype(float), tally[tally > 0]
        self._values, self._cases = np.concatenate([values, [0.0]]), np.concatenate([cases, [-cases.sum()]])

    def at(self, dispersion: float, link: Floats) -> Slopes:
        theta, counts, repeats, means = 1 / dispersion, self._counts, self._repeats, exp_of(link)
        extra = dispersion * means
        inflation = 1 + extra
        weights, damped = repeats / inflation, means / inflation
        scores = np.empty((2, len(link)))
        np.multiply(weights, counts - means, out=scores[0])
        np.multiply(scores[0], -damped, out=scores[1])
        (score, crossed), shifted = scores.sum(axis=1).tolist(), self._values + theta
        # These two derivatives are in theta.
        first = float(self._cases.dot(digamma(shifted)) - repeats.dot(np.log1p(extra))) - dispersion * score
        second = float(self._cases.dot(zeta(2.0, shifted)))
        second += dispersion**2 * (float(weights.dot(means)) + score + dispersion * crossed)
        curvatures = weights * damped * (1 + dispersion * counts)
        return Slopes(scores, curvatures, -(theta**2) * first, -(theta**3) * (2 * first + theta * second))


def widening(cases: float, terms: int) -> float:
    """What to multiply a fitted variance by, so that a 95% range is as wide as Student's t has it."""
    df = max(cases - terms, 1.0)
    return cases / df * (t_beyond(0.025, df) / float(ndtri(0.025))) ** 2


@dataclass(frozen=True)
class ExtraScatter:
    """Rows whose own rates differ from the fit's, so that the trials within a row go together."""

    correlation: float = 0.0
    of_fit: float = 1.0  # what that multiplies the variance of the fit by
    ratio: float = 1.0  # of the variance that was seen to the binomial one
    chance: float = 1.0  # of seeing as much in binomial data
    df: float = 0.0

    @property
    def is_likely(self) -> bool:
        """Whether there is sign enough of it that R's binomial errors cannot be trusted."""
        return self.ratio >= HARMLESS and self.chance < _LIKELY_ENOUGH * min(self.df / ENOUGH_DF, 1.0)

    def of_trials(self, trials: Floats) -> Floats:
        """What the variance of the wins in so many trials is multiplied by."""
        return 1 + self.correlation * (trials - 1)


def extra_scatter(misses: Floats, variances: Floats, leverage: Floats, trials: Floats) -> ExtraScatter:
    """From Pearson's statistic (Williams, 1982), given each row's wins less the expected, and its binomial variance."""
    rows, free = trials > 1, 1 - leverage
    df = float(free[rows].sum())
    if df < 0.5:
        return ExtraScatter()
    variances = np.maximum(variances[rows], 0.01)
    pearson = float((misses[rows] ** 2 / variances).sum())
    # Where few wins or losses are expected, the statistic varies more than a chi-squared: by each row's kurtosis.
    stretch = 1 + max(float((1 / variances - 6 / trials[rows]).mean()), 0.0) / 2
    correlation = 0.0
    if pearson > df:
        correlation = min((pearson * widening(df, 0) - df) / float(free @ (trials - 1)), 1.0)
    of_fit = 1 + correlation * float(leverage @ (trials - 1) / leverage.sum())
    chance = float(gammaincc(df / 2 / stretch, pearson / 2 / stretch))
    return ExtraScatter(correlation, of_fit, pearson / df, chance, df)
