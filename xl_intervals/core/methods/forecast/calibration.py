"""Ranges learnt from the history's own errors, where it is long enough to show them.

The model's errors over a horizon are replayed from every past period, spikes included, and divided by the spread that
the model gave them. A second regression learns how their size, above and below, follows the calendar, the level and the
latest errors. What is left gives the quantiles. Few independent errors leave all this close to the model's own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, blocks
from xl_intervals.core.methods.forecast import cycles, persistence
from xl_intervals.core.methods.forecast.dates import SATURDAY, weekday_of
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.forecast.holidays import InDays
from xl_intervals.core.special import stdtrit

CHANCES = np.array([0.005, 0.025, 0.1, 0.5, 0.9, 0.975, 0.995])  # at which quantiles are learnt
_MIDDLE, AT_95 = 3, [1, 5]  # places among them
IN_TAIL = np.array([1, 1, 0.5, 0, 0.5, 1, 1])  # how far out each of CHANCES is
SIDE, _TAILS = np.sign(CHANCES - 0.5), np.minimum(CHANCES, 1 - CHANCES)

_STRIDE, _LONGEST = 5, 625  # the horizons that are learnt are the powers of the first, up to the second
_LARGEST = 3.0  # the most that one error counts, in standard deviations
_ROOM, _LEAST_LIMIT = 1.1, 1.5  # of a quantile: times what has been seen, and times the model's own
AS_NORMAL = 0.91  # narrows Student's t to about a normal's width at 95%
_CARRIED = 0.6  # the share of an effect on the spread that is expected to carry over to the next horizon
_HOLIDAY_DOUBT = 0.18  # the share by which a holiday's effect may differ from the few times that it was seen
_SAMPLED = 16  # past periods at which the fit's own flattery is measured
# The log of the spread depends on the state of things: a constant, the log size of the latest errors and of those over
# six times as long, and the level. For each: its expected effect, the doubt about that, and the doubt about how far the
# two sides differ in it.
_STATE_EFFECTS, _STATE_DOUBTS, _STATE_SIDE_DOUBTS = np.array(
    [(0, 0.25, 0.25), (0.1, 0.2, 0.15), (0.2, 0.2, 0.15), (0, 0.15, 0.15)]
).T


class Learnt(NamedTuple):
    quantiles: Floats  # in units of the model's spread, given the present state
    along_calendar: Floats  # the log of the spread: a row for each of CHANCES, and a column for each calendar term
    effects: Floats  # on the log of the spread, as `_log_spread` gives them
    limits: Floats  # how far out each quantile may go, however the effects pile up

    def at(self, terms: Floats) -> Floats:
        quantiles = self.quantiles[:, None] * np.exp(self.along_calendar @ terms)
        return np.sort(quantiles.clip(-self.limits[:, None], self.limits[:, None]), axis=0)


class Quantiles(NamedTuple):
    """In units of the model's spread."""

    knots: Floats  # the values of Student's t that they stand for
    each: Floats  # by scale, knot and scenario
    of_total: Callable[[Floats], Floats]  # for the sum in these shares


class LearntRanges:
    """They are learnt on the likeliest scale, and serve for the others too."""

    def __init__(self, fit: HistoryFit, df: float) -> None:
        self._fit, self._knots, terms = fit, stdtrit(df, CHANCES), _calendar_terms(fit, fit.periods)
        self._mean_terms = terms.mean(axis=1, keepdims=True)
        self._replay = ErrorReplay(fit, int(fit.weights.argmax()), terms - self._mean_terms, self._knots)

    def at(self, horizons: Floats, spread: Floats, of_errors: Floats) -> Quantiles:
        """`spread` has a row for each scale, and `of_errors` is its part without any doubt about the fit."""
        fit, terms = self._fit, _calendar_terms(self._fit, horizons) - self._mean_terms
        learnt = self._replay.each(horizons, terms)
        # That doubt widens the ordinary errors, but makes no spike taller.
        ordinary = learnt.clip(-_LARGEST, _LARGEST)
        each = ordinary + (learnt - ordinary) * np.minimum(of_errors / spread, 1)[:, None]
        if isinstance(fit.holidays, InDays):
            coefficients = fit.coefficients[:, fit.places()["holidays"]]
            for rows in blocks(len(horizons), fit.holidays.block.size):
                on_fit, effect = fit.holidays.effects(horizons[rows], coefficients, CHANCES)
                middle, unit = each[:, _MIDDLE, None, rows], spread[:, None, rows]
                apart = np.hypot(each[:, :, rows] - middle, _HOLIDAY_DOUBT * self._knots[:, None] * effect / unit)
                each[:, :, rows] = middle + SIDE[:, None] * apart + (effect - on_fit) / unit
            each.sort(axis=1)
        return Quantiles(self._knots, each, lambda shares: self._replay.total(horizons, shares, terms))


def _calendar_terms(fit: HistoryFit, periods: Floats) -> Floats:
    """Along which the spread may vary. A larger term is expected to matter more."""
    rows: list[np.ndarray] = [np.empty((0, len(periods)))]
    lengths, days = fit.calendar.cycles, fit.calendar.days
    if "day" in lengths:
        rows.append(2 * cycles.waves(periods / lengths["day"], 4))
    if days and fit.calendar.step <= 1:
        weekday = weekday_of(days(periods))
        is_weekend = weekday >= SATURDAY
        rows.append(rows[-1][:4] * is_weekend if "day" in lengths else weekday == np.arange(7)[:, None])
        rows.append(2.0 * is_weekend)
    if "year" in fit.places():
        rows.append(1.3 * cycles.waves(periods / lengths["year"], 2))
    return np.vstack(rows)


class ErrorReplay:
    """On one scale. Calendar terms are given less their means over the history."""

    def __init__(self, fit: HistoryFit, scale: int, terms: Floats, knots: Floats) -> None:
        posterior, self._settings = fit.posterior, fit.settings
        unit = np.sqrt(posterior.variances[scale].sum())
        self._kinds, self._weights = posterior.kinds, posterior.weights[scale]
        self._variances = posterior.variances[scale] / unit**2
        self._errors = fit.errors[0][scale] / unit
        self._spikes, self._terms = fit.spikes[scale, 1:] / unit, terms[:, 1:]
        self._whitened, self._inverse = fit.whitened(self._kinds[self._weights.argmax()]), posterior.inverse[scale]
        sizes = np.abs(self._weights @ fit.errors[0][scale]) + 1e-100
        values, half_life = fit.scales.values[scale, 1:], fit.settings.half_life
        latest = [np.log1p(_running_mean(sizes / sizes.mean() - 1, times * half_life)) for times in (1, 6)]
        level = _running_mean((values - values.mean()) / (values.std() + 1e-100), half_life)
        self._states = np.array([np.ones(len(sizes)), *latest, level])
        self._expected = knots * AS_NORMAL * (1 - fit.settings.downside * SIDE)
        self._longest = min(_LONGEST, max(1, len(sizes) // 4))
        self._by_horizon: dict[int, Learnt] = {}

    def each(self, horizons: Floats, terms: Floats) -> Floats:
        """The quantiles of each scenario, in units of the model's spread: a row for each of CHANCES."""
        learnt = [1]
        while learnt[-1] < horizons.max(initial=0) and _STRIDE * learnt[-1] <= self._longest:
            learnt.append(_STRIDE * learnt[-1])
        for horizon in learnt[len(self._by_horizon) :]:
            shares, nearer = np.eye(1, horizon, horizon - 1)[0], self._by_horizon.get(horizon // _STRIDE)
            self._by_horizon[horizon] = self._learn(shares, self._terms[:, horizon:], nearer)
        blend = np.array([np.interp(np.log(horizons), np.log(learnt), row) for row in np.eye(len(learnt))])
        found = (share * self._by_horizon[horizon].at(terms) for share, horizon in zip(blend, learnt, strict=True))
        return np.asarray(sum(found))

    def total(self, horizons: Floats, shares: Floats, terms: Floats) -> Floats:
        """The same for their weighted sum. One that reaches too far to be replayed is shrunk to a length that can."""
        steps = np.ceil(horizons * min(1, self._longest / horizons.max()) - 1e-9).astype(np.intp)
        by_step = np.bincount(np.maximum(steps, 1), shares / shares.sum())[1:].astype(float)
        ahead = np.array([np.correlate(term[1:], by_step) for term in self._terms])
        learnt = self._learn(by_step, ahead.reshape(len(terms), self._terms.shape[1] - len(by_step)))
        return learnt.at(terms @ shares[:, None] / shares.sum())[:, 0]

    def _learn(self, shares: Floats, terms_ahead: Floats, nearer: Learnt | None = None) -> Learnt:
        """For the sum of the next periods in these shares, given its mean calendar terms from each past period."""
        settings = self._settings
        scores, overlap = self._replay(shares)
        median = np.partition(scores, len(scores) // 2)[len(scores) // 2]
        scores -= median
        design = np.vstack([self._states[:, : len(scores)], terms_ahead])
        shared, sided = effects = self._log_spread(scores, design, overlap, nearer)

        ordered = np.sort(scores / np.exp(shared @ design + np.sign(scores) * (sided @ design)))
        seen = np.interp(CHANCES * (len(scores) + 1) - 1, np.arange(len(scores)), ordered) * np.abs(SIDE)
        in_tail = len(scores) / overlap * np.minimum(_TAILS, 0.05)
        trust = in_tail / (in_tail + settings.tail_rows)
        quantiles = settings.calibrated_doubt**IN_TAIL * (trust * seen + (1 - trust) * self._expected)
        quantiles += (1 - IN_TAIL) * trust[_MIDDLE] * median
        by_state, along_calendar = np.hsplit(shared + SIDE[:, None] * sided, [len(self._states)])
        # A state beyond all those that were learnt from counts as the nearest of them.
        states = design[: len(self._states)]
        now = self._states[:, -1].clip(states.min(axis=1), states.max(axis=1))
        # At its widest, each tail may be as long as one ten times as rare has been over the whole history.
        rarer = np.interp(
            (0.5 + SIDE * (0.5 - _TAILS / 10)) * (len(scores) - 1), np.arange(len(scores)), np.sort(scores)
        )
        limits = np.maximum(_ROOM * np.abs(rarer), _LEAST_LIMIT * np.abs(self._expected).clip(1))
        return Learnt(quantiles * np.exp(by_state @ now), along_calendar, effects, limits)

    def _log_spread(self, scores: Floats, design: Floats, overlap: float, nearer: Learnt | None) -> Floats:
        """Its coefficients, by Fisher scoring: a row that both sides share, and one that is added above and taken off
        below. A nearer horizon has more independent errors, so it tells what to expect."""
        doubts = np.full(len(self._terms), self._settings.calendar_spread)
        precision = np.concatenate([_STATE_DOUBTS, doubts, _STATE_SIDE_DOUBTS, 2 / 3 * doubts]) ** -2.0
        expected = np.zeros((2, len(design)))
        expected[0, : len(_STATE_EFFECTS)] = _STATE_EFFECTS
        if nearer:
            expected[:, 1:] += _CARRIED * (nearer.effects - expected)[:, 1:]
        prior = expected.ravel()
        design = np.vstack([design, design * np.sign(scores)])
        inverse, coefficients = np.linalg.inv(2 / overlap * (design @ design.T) + np.diag(precision)), prior.copy()
        for _ in range(3):
            squares = np.minimum(np.square(scores * np.exp(-coefficients @ design)), _LARGEST**2)
            coefficients += inverse @ (design @ (squares - 1) / overlap - precision * (coefficients - prior))
        return coefficients.reshape(2, -1)

    def _replay(self, shares: Floats) -> tuple[Floats, float]:
        """The error of that sum from each past period, in standard deviations, and how many of them make one
        independent error."""
        length = len(shares)
        responses = np.array([np.convolve(shares[::-1], persistence.response(kind, length)) for kind in self._kinds])
        responses = responses[:, length - 1 :: -1]  # what each one-period error adds to the sum
        sums = np.correlate(self._spikes, shares)
        for errors, response in zip(self._errors, responses * self._weights[:, None], strict=True):
            sums += np.correlate(errors, response)
        response = self._weights @ responses
        response /= np.sqrt(response @ response)
        # The coefficients were fitted on these very errors, and took up a share of their variance.
        starts = np.linspace(0, len(sums) - 1, _SAMPLED).astype(np.intp)
        loadings = np.array([self._whitened[:, start : start + length] @ response for start in starts])
        taken = (loadings @ self._inverse * loadings).sum() / _SAMPLED
        variance = self._variances @ np.square(responses).sum(axis=1) * max(1 - taken, 0.05)
        return sums[1:] / np.sqrt(variance), float(np.square(np.correlate(response, response, "full")).sum())


def _running_mean(values: Floats, half_life: float) -> Floats:
    """Of the values so far, which start from 0."""
    weights = 0.5 ** (np.arange(min(len(values), int(6 * half_life))) / half_life)
    counts = np.pad(weights, (0, len(values) - len(weights))).cumsum() + 1
    return np.convolve(values, weights)[: len(values)] / counts
