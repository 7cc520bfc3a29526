"""The sum of new values: their own scatter partly cancels, while the error of the model is shared."""

import numpy as np

from xl_intervals.core.arrays import Floats, blocks, norm
from xl_intervals.core.methods.adaptive.blend import Blend
from xl_intervals.core.methods.adaptive.means import Means
from xl_intervals.core.methods.adaptive.shape import student
from xl_intervals.core.tabulated import EVERY_PLACE, MOMENT_PLACES, SCORES, moments


def total(blend: Blend, means: Means, x: Floats, weights: Floats | float) -> tuple[float, Floats]:
    """The sum's mean, and its quantiles at each of SCORES, in y's original units.

    Its shape is that of the values' summed quantiles, moved towards a t as far as adding them cancels their skew.
    A sum of one value is therefore that value's own distribution.
    """
    weights, unit = np.broadcast_to(weights, len(x)), means.unit
    summed, spreads, own = np.zeros(len(SCORES)), np.empty(len(x)), np.empty(len(x))
    members = blend.members
    summed_terms = np.zeros((len(members.scales), len(blend.data.middle)))
    medians = np.zeros(len(members.scales))  # summed, by each scale
    for rows in blocks(len(x), len(SCORES)):
        features = blend.features(x[rows])
        predicted = blend.predict(features, weights[rows])
        values = blend.in_units(blend.quantiles(features, predicted)(EVERY_PLACE)) / unit
        summed += values.sum(axis=1)
        spreads[rows] = moments(values[MOMENT_PLACES[:, 0]])[1]
        middles = zip(members.scales, predicted.middle, strict=True)
        medians += [scale.departure(middle, features.fit / blend.unit).sum() for scale, middle in middles]
        summed_terms += (spreads[rows] / predicted.reach) @ features.middle.T
        shared = members.says @ (predicted.error / predicted.reach)
        own[rows] = spreads[rows] * np.sqrt(np.maximum(1 - shared * shared, 0.0))

    error = members.says @ members.error(summed_terms.T).diagonal()
    spread_of_sum, mean = np.hypot(norm(own), error), float(means.at(x, weights).sum())
    middle, in_step = moments(summed[MOMENT_PLACES[:, 0]])
    if not (in_step and spread_of_sum):
        return mean, summed * unit
    kept = min(float(((spreads / spread_of_sum) ** 3).sum()), 1.0)
    t = student(members.df, blend.settings)
    shape = kept * (summed - middle) / in_step + (1 - kept) * t / _spread(t)
    middle += (1 - kept) * (mean / unit - middle)
    spread_of_sum *= 1 + (1 - kept) * (means.stretch - 1)
    disagreement = np.sqrt((1 - kept) * members.says @ (medians - members.says @ medians) ** 2)
    spread_of_sum = np.hypot(spread_of_sum, blend.settings.scale_doubt * disagreement)
    return mean, (middle + spread_of_sum * shape / _spread(shape)) * unit


def _spread(quantiles: Floats) -> Floats:
    return moments(quantiles[MOMENT_PLACES[:, 0]])[1]
