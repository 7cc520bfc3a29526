"""A model of y on each scale: a middle that may bend, a spread that may change, and the shape of what is left."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.adaptive import shape
from xl_intervals.core.methods.adaptive.features import Features, Smooths
from xl_intervals.core.methods.adaptive.ridge import Ridge
from xl_intervals.core.methods.adaptive.scales import MemberScale
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings
from xl_intervals.core.methods.adaptive.spread import Spread
from xl_intervals.core.tabulated import MIDDLE

_SCORED = np.array([MIDDLE - 8, MIDDLE + 8])  # two standard deviations out
_LEAST_SIGMA = 1e-10
_LEAST_LEFT = 0.05  # of the squared errors, once one row's are taken out
_MOST_WORK_APART = 250_000  # rows times terms squared
_FAR_OFF = 4.0  # a prior that grows this many times over has further to go
_ENOUGH_ROWS = 200  # past this many, the likelihood gains no more say
_ROWS_TO_SCORE = 60  # on this many, a miss or two decide the score, and it has half its say
_HOPELESS = 2.5  # a scale whose say is this far behind, as a log, gets none


class Prediction(NamedTuple):
    """A row for each scale, and a column for each scenario."""

    middle: Floats
    reach: Floats  # the spread of a new value about it, with all the doubts counted
    error: Floats  # of the middle


class Members:
    """Fitted by turns: the middles by weighted ridge regression, then the spreads on their errors. `finish` ends that.

    On a small table each scale is a team of its own. On a larger one they share what is costly; see `ridge`.
    """

    def __init__(
        self, scales: list[MemberScale], smooths: Smooths, weights: Floats, settings: AdaptiveSettings
    ) -> None:
        """The first scale is y's own."""
        self.scales, self._weights, self._settings = scales, weights, settings
        self._groups, self._is_alone, self.expected = smooths.groups, smooths.is_alone, smooths.middle_priors
        self._values = np.array([scale.values for scale in scales])
        self._are_one_team = len(weights) * len(self.expected) ** 2 > _MOST_WORK_APART
        self._teams = np.full((1, len(scales)), 1 / len(scales)) if self._are_one_team else np.eye(len(scales))
        self._trust = np.ones(self._values.shape)
        self.spread = Spread(smooths.data.spread, smooths.spread_priors, self._teams, settings)
        self._fit_middle(smooths.data.middle)
        self._fit_spread()
        self._fit_middle(smooths.data.middle)
        self.middle.learn(self._groups, self.expected, self._teams)
        if (self.middle.priors > _FAR_OFF * self.expected).any():
            self.middle.learn(self._groups, self.expected, self._teams)

    def _fit_middle(self, terms: Floats) -> None:
        precisions = self._weights * np.exp(-2 * self._teams @ self.spread.tilts) * (self._teams @ self._trust)
        priors = self.expected[None].repeat(len(self._teams), axis=0)
        self.middle: Ridge = Ridge(terms, self._values, precisions, priors)

    def _fit_spread(self) -> None:
        middle = self.middle
        self._free = np.maximum(1 - middle.precisions * middle.variance(middle.terms), 1e-8)  # 1 less the leverages
        sizes = np.abs(self._errors()) + 1e-300
        if self._is_alone.any():  # a row that is fitted exactly says nothing of the spread
            sizes[:, self._is_alone] = sizes[:, ~self._is_alone].mean(axis=1, keepdims=True)
        sizes = self.spread.improve(sizes, self._teams)
        half = sizes.shape[1] // 2
        usual = np.maximum(np.partition(sizes, half)[:, half, None], 0.1)  # ties may leave most errors at zero
        self._trust = np.minimum(1.0, self._settings.wild * usual / sizes) ** 2

        errors = self._errors()
        variances = (errors * errors * self._trust * self._free).sum(axis=1) / middle.df
        self._sigma = np.maximum(np.sqrt(variances), _LEAST_SIGMA)[:, None]
        self._scaled_errors = errors[:, ~self._is_alone] / self._sigma
        self._weigh()

    def _weigh(self) -> None:
        """Sets the log of each scale's likelihood, less what its bends and tilts cost, and with it the leader."""
        count = len(self._weights)
        sizes = np.maximum(np.abs(self._scaled_errors).mean(axis=1), _LEAST_SIGMA)
        misfit = count * np.log(self._sigma[:, 0] * np.sqrt(sizes)) - np.log(self._trust).sum(axis=1)
        complexity = self.spread.complexity() - self.middle.df
        self._likelihoods = np.array([scale.log_stretch for scale in self.scales]) - misfit - complexity / 2
        self.leader = int(self._likelihoods.argmax())
        if self._are_one_team:
            self._teams = _shares(self._settings.likelihood_say * self._likelihoods)[None]

    def add_terms(self, data: Features, priors: Floats) -> None:
        """Refits the middle with the further terms that `data` holds, which the spread may now follow too."""
        self.expected = np.concatenate([self.expected, priors])
        learnt = np.hstack([self.middle.priors, np.tile(priors, (len(self._teams), 1))])
        self.middle = Ridge(data.middle, self._values, self.middle.precisions, learnt)
        tilts = np.append(self.spread.expected, np.full(len(priors), self._settings.interaction_tilt**2))
        self.spread = Spread(data.spread, tilts, self._teams, self._settings)
        self.spread.improve(np.abs(self._errors()) + 1e-300, self._teams)

    def finish(self, residuals: Floats, fit: Floats) -> None:
        """Settles the spreads, the shapes and each scale's say. `residuals` and `fit` are the textbook's."""
        self._fit_spread()
        settings, judged, errors = self._settings, ~self._is_alone, self._scaled_errors
        self.df, self.finds = float(self.middle.df.mean()), len(self.expected) - len(self._groups)
        self._quantiles = shape.quantiles(errors, self.df, settings)
        self._quantiles *= np.sqrt(1 + settings.search_cost * self.finds / self.df)

        # The interval score of each row's range from a fit without it.
        reach = (self._sigma * np.exp(self.spread.tilts) / np.sqrt(self._weights * self._free))[:, judged]
        ends = self._values[:, None, judged] + reach[:, None] * (self._quantiles[:, _SCORED, None] - errors[:, None])
        ends = np.array([scale.departure(own, fit[judged]) for scale, own in zip(self.scales, ends, strict=True)])
        lower, upper = (ends - residuals[judged]).swapaxes(0, 1) * np.sqrt(self._weights[judged])
        scores = (upper - lower + 40 * (np.maximum(lower, 0.0) - np.minimum(upper, 0.0))).mean(axis=1)
        # A likelihood favours whichever scale makes the errors look normal, which many rows have no need of.
        evidence = settings.likelihood_say * min(_ENOUGH_ROWS / len(fit), 1.0) * self._likelihoods
        evidence -= settings.score_say * len(fit) ** 2 / (len(fit) + _ROWS_TO_SCORE) * np.log(scores + 1e-300)
        evidence[1:] -= settings.curved_cost
        self.says = _shares(np.where(evidence > evidence.max() - _HOPELESS, evidence, -np.inf))
        self.leader = int(self.says.argmax())

    def predict(self, features: Features, weights: Floats | float) -> Prediction:
        tilts, doubt = self.spread.at(features)
        error = self.error(features.middle)
        return Prediction(self.middle.coefficients @ features.middle, self._reach(tilts, doubt, weights, error), error)

    def left_out(self, data: Features) -> Prediction:
        """Each data row as if the fit had not seen it: exactly for the middle, by one step for the spread."""
        (tilts, doubt), errors, df = self.spread.at(data), self._errors(), self.middle.df[:, None]
        tilts -= self.spread.own_pull(np.abs(errors), doubt)
        own_share = np.square(errors / self._sigma) * self._trust / df  # of the squared errors
        narrowing = np.sqrt(np.maximum(1 - own_share, _LEAST_LEFT) * df / np.maximum(df - 1, 1.0))
        free = np.where(self._is_alone, np.nan, self._free)
        error = self._sigma * np.sqrt((1 / free - 1) / self.middle.precisions)
        reach = self._reach(tilts, doubt, self._weights, error)
        return Prediction(self._values - self.middle.residuals / free, reach * narrowing, error * narrowing)

    def error(self, terms: Floats) -> Floats:
        """Of each middle at each column of terms, or of a sum of middles at the sum of their columns."""
        return self._sigma * np.sqrt(self.middle.variance(terms))

    def departure(self, predicted: Prediction, fit: Floats, places: Ints | int) -> Floats:
        """The quantiles at these places in SCORES, averaged over the scales, less the textbook fit."""
        out: Floats = np.zeros(1)
        for at in self.says.nonzero()[0].tolist():
            values = predicted.middle[at] + predicted.reach[at] * self._quantiles[at].take(places)
            out = out + self.says[at] * self.scales[at].departure(values, fit)
        return out

    def _reach(self, tilts: Floats, doubt: Floats, weights: Floats | float, error: Floats) -> Floats:
        widened_tilts = tilts + np.minimum(self._settings.spread_doubt * doubt, 1.0)
        return np.sqrt(self._sigma**2 * np.exp(2 * widened_tilts) / weights + error * error)

    def _errors(self) -> Floats:
        return self.middle.residuals * np.exp(-self.spread.tilts) * np.sqrt(self._weights / self._free)


def _shares(logs: Floats) -> Floats:
    shares = np.exp(logs - logs.max())
    return shares / shares.sum()
