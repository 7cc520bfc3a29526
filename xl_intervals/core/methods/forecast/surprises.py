"""Spikes, closures and changes of level, found before the fit so that they do not steer it.

A first, rough regression has a level that wanders and noise around it. Each period is tested as a spike and as the
start of a new level (de Jong and Penzer 1998). The plainest surprises are taken out, and the search is repeated.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.lapack import dpbtrf, dpttrs
from xl_intervals.core.methods.forecast.reuse import reused
from xl_intervals.core.methods.forecast.settings import Settings

UNLIMITED = 1e10  # the prior variance of a term that may have any effect
_WANDER = 0.3  # the variance of the level's step, over that of the noise
_MOST_ROUNDS = 12
_SHARED = 0.72  # with less of its precision left than this, a period shares its terms with just one or two others
_WORTH_TRYING = 3.3  # standard deviations
_NORMAL_MEDIAN = 0.6745  # of a standard normal's size
_NEIGHBOURHOOD = 28  # periods whose errors say what is usual around a period
_MOST_CAUTION = 1.6  # the most that a short history raises the limit for a change of level, given a cycle
_PLAIN_STEP = 5  # times the median change from one period to the next
_SMOOTH = 0.95  # the usual bend over the usual change; a random walk has 1.4
_KINK = 10  # times the usual bend
_UNDONE = 0.35  # the share of a change of level that may be left when it counts as undone


class Surprises(NamedTuple):
    """The first four have a value for each period, in the units of the values searched."""

    spikes: Floats
    shifts: Floats  # from the period before
    departures: Floats  # of each value from what the others suggest, its spike included
    usual: Floats  # the standard deviation of an ordinary departure there
    coefficients: Floats
    covariance: Floats  # of those, over the variance of an ordinary error
    ordinary: float  # that error's standard deviation

    def plainness(self, terms: slice) -> float:
        """How many standard deviations some terms' coefficients are from zero, taken together."""
        coefficients = self.coefficients[terms] / self.ordinary
        return float(np.sqrt(abs(coefficients @ np.linalg.solve(self.covariance[terms, terms], coefficients))))


class RoughFit:
    """Ridge regression on the changes between periods, whose covariance is tridiagonal."""

    def __init__(self, periods: Floats, terms: Floats, variances: Floats) -> None:
        diagonal = 2 + _WANDER * np.diff(periods)
        self._pivots, backward = _pivots(diagonal), _pivots(diagonal[::-1])[::-1]
        changes = np.diff(terms)
        self._weighted = self.weigh(changes)
        normal = self._weighted @ changes.T
        normal += np.diag(1 / variances + 1e-12 * normal.diagonal())
        self.inverse = np.asarray(np.linalg.inv(normal), float)
        self._solver = self.inverse @ self._weighted

        # The precision of a shift's size and of a spike's: first with no terms, then less what the terms can mimic.
        own = 1 / (self._pivots + backward - diagonal)
        mimicked = np.einsum("ij,ij->j", self._solver, self._weighted)
        with_next = np.einsum("ij,ij->j", self._solver[:, 1:], self._weighted[:, :-1])
        self.plain_shift_precision = own
        self.shift_precision = np.maximum(own - mimicked, 1e-9)
        self.plain_spike_precision = _of_difference(own, own[1:] / self._pivots[:-1])
        self.spike_precision = np.maximum(self.plain_spike_precision - _of_difference(mimicked, with_next), 1e-9)

    def weigh(self, changes: Floats) -> Floats:
        """Each row times the inverse of the covariance."""
        return np.asarray(dpttrs(self._pivots, -1 / self._pivots[:-1], changes.T)[0].T)

    def left_of(self, changes: Floats) -> Floats:
        """The same, for what the terms leave of each row."""
        return self.weigh(changes) - changes @ self._solver.T @ self._weighted

    @property
    def df(self) -> float:
        """Roughly."""
        return float((self.shift_precision / self.plain_shift_precision).sum())

    def scores(self, values: Floats) -> tuple[Floats, Floats]:
        """The coefficients, and each shift's likeliest size times its precision."""
        changes = np.diff(values)
        coefficients = self._solver @ changes
        return coefficients, self.weigh(changes[None])[0] - coefficients @ self._weighted


rough_fit = reused(RoughFit)


class _SurpriseSearch:
    def __init__(self, fit: RoughFit, values: Floats, places: Ints | None) -> None:
        self._fit, self._places = fit, places
        self._spike_root, self._shift_root = np.sqrt(fit.spike_precision), np.sqrt(fit.shift_precision)
        plain_scores = fit.weigh(np.diff(values)[None])[0]
        self._plain_sizes = as_spikes(plain_scores) / fit.plain_spike_precision
        self._plain_steps = plain_scores / fit.plain_shift_precision
        self.spikes, self.shifts = np.zeros(len(values)), np.zeros(len(values) - 1)
        self.coefficients, self._scores = fit.scores(values)
        self._measure()

    def take_plainest(self, spike_trial: float, shift_trials: Floats) -> bool:
        """One round. False if nothing was left that is this many standard deviations out."""
        fit, is_new_spike, is_new_shift = self._fit, self.spikes == 0, self.shifts == 0
        as_spike = np.abs(self._sizes) * self._spike_root / self.usual
        as_shift = np.abs(self._steps) * self._shift_root / self._usual_step
        as_shift[[0, -1]] = 0.0  # at either end a shift is a spike
        # Of two Decembers that disagree, the surprise is in the one that also stands out from its neighbours.
        is_twin = fit.spike_precision < _SHARED * fit.plain_spike_precision
        as_spike[is_twin & is_new_spike & (self._plain_sizes * self._sizes < 0.7 * self._sizes**2)] = 0.0
        is_twin = fit.shift_precision < _SHARED * fit.plain_shift_precision
        as_shift[is_twin & is_new_shift & (self._plain_steps * self._steps < 0.7 * self._steps**2)] = 0.0
        # A surprise that is already known is corrected as soon as it is a little off.
        as_spike *= as_spike > np.where(is_new_spike, spike_trial, 1.0)
        as_shift = np.append(0.0, as_shift * (as_shift > np.where(is_new_shift, shift_trials * self._wander, 1.0)))
        strength = np.maximum(as_spike, as_shift)
        if not strength.any():
            return False
        chosen, is_shift = _peaks(strength) & (strength > 0.6 * strength.max()), as_shift > as_spike
        spikes, shifts = (chosen & ~is_shift) * self._sizes, (chosen & is_shift)[1:] * self._steps
        # Surprises that share a term would each undo all of it, so their joint size is fitted again.
        change = spikes + np.append(0.0, shifts.cumsum())
        coefficients, scores = fit.scores(change)
        share = np.clip(np.diff(change) @ self._scores / max(np.diff(change) @ scores, 1e-300), 0, 2)
        self.spikes += share * spikes
        self.shifts += share * shifts
        self.coefficients -= share * coefficients
        self._scores -= share * scores
        self._measure()
        return True

    def result(self, spike_limit: float, shift_limit: float) -> Surprises:
        departures, usual = self.spikes + self._sizes, self.usual / self._spike_root
        is_spike = np.abs(departures) >= spike_limit * usual
        is_spike[0] = abs(departures[0]) >= 2 * spike_limit * usual[0]  # a steep start is no spike
        is_shift = np.abs(self.shifts) * self._shift_root >= shift_limit * self._usual_step * self._wander
        spikes, shifts = self.spikes * is_spike, np.append(0.0, self.shifts * is_shift)
        return Surprises(spikes, shifts, departures, usual, self.coefficients, self._fit.inverse, self.usual.mean())

    def _measure(self) -> None:
        self._sizes = as_spikes(self._scores) / self._fit.spike_precision
        self._steps = self._scores / self._fit.shift_precision
        self.usual = _usual(self._sizes * self._spike_root, self._places)
        self._usual_step = np.maximum(self.usual[1:], self.usual[:-1])
        # Where the level wanders more than the rough fit allows for, a shift must stand out from that too.
        self._wander = np.maximum(_usual(self._steps * self._shift_root, None) / self._usual_step, 1)


def find(
    periods: Floats, values: Floats, terms: Floats, variances: Floats, length: float, settings: Settings
) -> Surprises:
    """`length` is that of the shortest cycle, whose places may differ in how much they scatter."""
    fit = rough_fit(periods, terms, variances)
    found = _search(fit, periods, values, length, settings)
    if length + 2 < len(periods) <= 2 * length:
        for cleaned in (values, values - found.spikes - found.shifts.cumsum()):
            if (step := _lone_step(periods, cleaned, length)).any():
                found = _search(fit, periods, values - step.cumsum(), length, settings)
                return found._replace(shifts=found.shifts + step)
    if found.spikes.any():
        found.spikes[_is_smooth(values, values - found.coefficients @ terms)] = 0.0
    return found


def without_search(fit: RoughFit, values: Floats) -> Surprises:
    return _SurpriseSearch(fit, values, None).result(np.inf, np.inf)


def _is_smooth(values: Floats, residuals: Floats) -> Mask:
    """Where a history that runs in curves has no kink. The rough fit takes the top of a curve, or a steep end, for a
    spike."""
    changes = min(np.diff(values), np.diff(residuals), key=lambda each: float(_median(np.abs(np.diff(each)))))
    bends = np.abs(np.diff(changes))
    usual = _median(bends)
    if usual > _SMOOTH * _median(np.abs(changes - _median(changes))):
        return np.zeros(len(residuals), bool)
    return np.convolve(bends > _KINK * usual, np.ones(3)) == 0


def _search(fit: RoughFit, periods: Floats, values: Floats, length: float, settings: Settings) -> Surprises:
    rows = len(values)
    places = (periods % length).astype(np.intp) if rows > 8 * length > 8 else None
    search, caution = _SurpriseSearch(fit, values, places), 1 + settings.few_rows / rows
    # In a short history a surprise inflates the other errors, and only stands out once it has been taken away.
    # A strike spoils so many that its edges are tried on the strength of the plain changes.
    changes = np.abs(np.diff(values))
    is_edge = changes > min(2 * settings.shift, rows / 7) * _median(changes)
    shift_trials = np.where(is_edge, _WORTH_TRYING / caution, max(settings.shift / caution, _WORTH_TRYING))
    for _ in range(_MOST_ROUNDS):
        if not search.take_plainest(min(caution * settings.spike, _WORTH_TRYING), shift_trials):
            break
    # A change of level that is left in would spoil a cycle too, so there it is believed sooner.
    shift_caution = min((1 + caution) / 2, _MOST_CAUTION if length > 1 else np.inf)
    return search.result(caution * settings.spike, shift_caution * settings.shift)


def _lone_step(periods: Floats, values: Floats, length: float) -> Floats:
    """A plain and lasting change of level, at a place in the cycle that the history passes just once.

    The rough fit takes it for part of the cycle. But the level would then come back within the cycle.
    """
    changes, steps = np.diff(values), np.zeros(len(values))
    is_lone = (periods[1:] - length <= periods[0]) & (periods[1:] + length > periods[-1])
    sizes = np.abs(changes) * is_lone
    row = int(sizes.argmax()) + 1
    before, after = values[:row][-round(length) :], values[row:][: round(length)]
    is_plain = sizes.max() > _PLAIN_STEP * _median(np.abs(changes)) and min(len(before), len(after)) > 2
    if is_plain and (_median(after) - _median(before)) / changes[row - 1] > 1 - _UNDONE:
        steps[row] = changes[row - 1]
    return steps


class Tamed(NamedTuple):
    values: Floats  # with the spikes cut down
    is_closure: Mask
    shifts: Floats  # each change of level, in ordinary errors
    odds_of_new_level: float  # against a one-off, for a spike in the last period


def tame(values: Floats, found: Surprises, settings: Settings) -> Tamed:
    is_closure = _closures(found.shifts)
    shifts = found.shifts / found.usual
    shifts[is_closure | np.roll(is_closure, 1)] = 0.0
    # A spike is cut down to the limit, and so still widens the range a little: it may recur.
    limit, sizes = settings.spike * found.usual, np.abs(found.departures) + 1e-100
    cut = (found.spikes != 0) * found.departures * (1 - np.minimum(limit / sizes, 1))
    # The last value may be the start of a new level, as likely as such things have been.
    odds = float(np.count_nonzero(shifts) + 1) / float(np.count_nonzero(found.spikes[:-3]) + 1)
    cut[-1] /= 1 + odds
    return Tamed(values - cut, is_closure, shifts, odds)


def _closures(shifts: Floats) -> Mask:
    """The periods between a change of level and a later one that undoes it, if they are a small part of the history."""
    is_closed = np.zeros(len(shifts), bool)
    starts, level = np.flatnonzero(shifts), shifts.cumsum()
    for start in starts:
        ends = starts[(starts > start) & (starts <= start + len(shifts) // 4)]
        ends = ends[np.abs(level[ends] - level[start - 1]) < _UNDONE * abs(shifts[start])]
        if len(ends) and not is_closed[start - 1]:
            is_closed[start : ends[0]] = True
    return is_closed


def _pivots(diagonal: Floats) -> Floats:
    return np.asarray(dpbtrf(np.array([diagonal, np.full(len(diagonal), -1.0)]), lower=1)[0][0] ** 2)


def as_spikes(shift_scores: Floats) -> Floats:
    """A spike is a shift that the next period takes back."""
    scores = np.append(0.0, shift_scores)
    scores[:-1] -= shift_scores
    return scores


def _of_difference(variances: Floats, with_next: Floats) -> Floats:
    """The variances of `as_spikes`, from those of the shifts and each one's covariance with the next."""
    return np.concatenate([variances[:1], variances[1:] + variances[:-1] - 2 * with_next, variances[-1:]])


def _median(values: Floats) -> Floats:
    middle = values.shape[-1] // 2
    return np.partition(values, middle)[..., middle]


def _usual(scores: Floats, places: Ints | None) -> Floats:
    """The standard deviation of ordinary scores: that of the whole history, or more where they run larger."""
    sizes = np.abs(scores)
    usual = np.full(len(sizes), _median(sizes) + 1e-100)
    if places is not None:
        clipped = np.minimum(sizes / usual, 6) + 1e-100
        by_place = (np.bincount(places, clipped / clipped.mean()) + 5) / (np.bincount(places) + 5)
        usual *= np.maximum(by_place, 1)[places]
    if (runs := len(sizes) // _NEIGHBOURHOOD) > 1:
        local = _median((sizes / usual)[-runs * _NEIGHBOURHOOD :].reshape(runs, -1))
        middles = len(sizes) - (np.arange(runs)[::-1] + 0.5) * _NEIGHBOURHOOD
        usual *= np.maximum(np.interp(np.arange(len(sizes)), middles, local), 1)
    return usual / _NORMAL_MEDIAN


def _peaks(strength: Floats) -> Mask:
    """A surprise makes its neighbours look odd too."""
    is_peak = np.ones(len(strength), bool)
    for step in (1, 2, 3):
        is_peak[step:] &= strength[step:] > strength[:-step]
        is_peak[:-step] &= strength[:-step] >= strength[step:]
    return is_peak
