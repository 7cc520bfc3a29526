"""The members' quantiles averaged by their evidence: one distribution, which bounds and probabilities both read."""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, blocks
from xl_intervals.core.methods.adaptive.features import Features, Smooths
from xl_intervals.core.methods.adaptive.members import Members, Prediction
from xl_intervals.core.methods.adaptive.scales import Plain, curved_scales
from xl_intervals.core.methods.adaptive.search import search
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings
from xl_intervals.core.methods.adaptive.zeros import Zeros, with_zeros
from xl_intervals.core.regression import Regression
from xl_intervals.core.tabulated import EVERY_PLACE, Quantiles

_FEW_SCENARIOS = 50  # for these, all quantiles at once cost about as much as one


class Blend:
    """Works in units of the textbook scatter at the mean weight, so that 1e-300 and 1e300 are as safe as 1."""

    def __init__(self, regression: Regression, log_y: bool, stops_at_zero: bool, settings: AdaptiveSettings) -> None:
        self.regression, self.log_y, self.settings = regression, log_y, settings
        self.floor = 0.0 if stops_at_zero else -np.inf
        weights = np.ones(len(regression.y)) if regression.weights is None else regression.weights
        self.mean_weight = float((weights / weights.max()).mean() * weights.max())
        self.unit, weights = regression.sigma / np.sqrt(self.mean_weight), weights / self.mean_weight
        self._smooths = smooths = Smooths(regression, weights, self.unit, settings)
        self.data, has_intercept = smooths.data, regression.design.intercept

        residuals, fit = regression.residuals / self.unit, self.data.fit / self.unit
        plain = Plain(residuals, fit, smooths.share_refitted, fit @ weights / len(fit) if has_intercept else 0.0)
        # Under log y the user has chosen the scale, and a line through the origin means nothing on another.
        curved = curved_scales(regression.y / self.unit, settings) if has_intercept and not log_y else []
        self.members = members = Members([plain, *curved], smooths, weights, settings)
        self._interactions = search(regression, smooths, members, settings)
        if self._interactions:
            self.data = self._interactions.added_to(self.data, regression.x)
            members.add_terms(self.data, self._interactions.priors)
        members.finish(residuals, fit)
        zero_priors = members.spread.expected * settings.zero_tilt**2
        self._zeros = Zeros(self.data, regression.y == 0, zero_priors) if stops_at_zero else None

    def features(self, x: Floats) -> Features:
        features = self._smooths.at(x)
        return self._interactions.added_to(features, x) if self._interactions else features

    def predict(self, features: Features, weights: Floats | float) -> Prediction:
        return self.members.predict(features, weights / self.mean_weight)

    def quantiles(self, features: Features, predicted: Prediction) -> Quantiles:
        """Of a new value, on the scale that y was fitted on."""
        return self._quantiles(features.fit, self._zero_scores(features), predicted)

    def new_values(self, x: Floats, weights: Floats | float) -> tuple[Floats, Quantiles]:
        """The textbook fit and the quantiles, worked out in blocks so that many scenarios take little memory."""
        weights, (fit, zero_scores) = np.broadcast_to(weights, len(x)), np.empty((2, len(x)))
        predicted = np.empty((len(Prediction._fields), len(self.members.scales), len(x)))
        for rows in blocks(len(x), 8):
            features = self.features(x[rows])
            fit[rows], zero_scores[rows] = features.fit, self._zero_scores(features)
            predicted[:, :, rows] = self.predict(features, weights[rows])
        quantiles = self._quantiles(fit, zero_scores, Prediction(*predicted))
        if len(x) > _FEW_SCENARIOS:
            return fit, quantiles
        table, scenarios = quantiles(EVERY_PLACE), np.arange(len(x))
        return fit, lambda places: table[places, scenarios]

    def in_units(self, quantiles: Floats) -> Floats:
        """As values of y itself."""
        return np.exp(np.minimum(quantiles, 690.0)) if self.log_y else np.maximum(quantiles, self.floor)

    def left_out(self) -> Quantiles:
        return self.quantiles(self.data, self.members.left_out(self.data))

    def _zero_scores(self, features: Features) -> Floats:
        return self._zeros.scores(features) if self._zeros else np.full(len(features.fit), -np.inf)

    def _quantiles(self, fit: Floats, zero_scores: Floats, predicted: Prediction) -> Quantiles:
        def at(places: Ints | int) -> Floats:
            return fit + self.unit * self.members.departure(predicted, fit / self.unit, places)

        return with_zeros(at, zero_scores) if self._zeros else at
