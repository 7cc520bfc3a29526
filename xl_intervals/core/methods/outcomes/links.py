"""The scales on which rates and counts are fitted, and the range of an average on them."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.scale import LogScale, Scale
from xl_intervals.core.special import expit, gammainccinv, ndtr, ndtri

FEW_EVENTS = 5
# With so few, the likelihood falls away faster than a normal one towards more events, where R's bound never fails.
RARE_SKEW = 0.1


class LogOdds(Scale):
    """Of wins out of `trials`."""

    def __init__(self, trials: float = 1.0) -> None:
        self._trials = trials

    def forward(self, values: Floats) -> Floats:
        wins = np.clip(values, 0.0, self._trials)
        return np.log(wins / (self._trials - wins))

    def back(self, values: Floats) -> Floats:
        return self._trials * expit(values)

    def slope(self, values: Floats) -> Floats:
        return self._trials * expit(values) * expit(-values)

    def name_of(self, name: str) -> str:
        return f"log odds({name})"

    def formula(self, cell: str) -> str:
        return f"LN({cell}/(1-{cell}))"

    def back_formula(self, formula: str) -> str:
        return f"1/(1+EXP(-({formula})))"


class LogRate(LogScale):
    """Of a count over `exposure`."""

    middle = "average"

    def __init__(self, exposure: float = 1.0) -> None:
        self._exposure = exposure

    def forward(self, values: Floats) -> Floats:
        return super().forward(values / self._exposure)

    def back(self, values: Floats) -> Floats:
        return self._exposure * np.exp(values)

    def slope(self, values: Floats) -> Floats:
        return self.back(values)


class FitErrors(NamedTuple):
    """Where small data make the fit's errors differ from the normal ones that R's predict.glm assumes."""

    widening: float = 1.0  # of their variance
    rare_side: int = 0  # where an outcome that was seen under FEW_EVENTS times grows more common; 0 if there is none


class NormalOnLink(Distribution):
    """Of fitted averages, which can vary in only `rank` directions."""

    def __init__(self, scale: Scale, link: Floats, variances: Floats, rank: int, errors: FitErrors) -> None:
        self._scale, self._link, self._rank = scale, link, rank
        self._errors, self._rare_side = np.sqrt(errors.widening * variances), errors.rare_side

    def beyond(self, tail: float, side: int) -> Floats:
        margin = -float(ndtri(tail)) * self._errors
        if side == self._rare_side:
            margin = np.log1p(RARE_SKEW * margin) / RARE_SKEW
        return self._scale.back(self._link + side * margin)

    def above(self, target: Floats) -> Floats:
        gap, side = self._scale.forward(target) - self._link, self._rare_side
        gap = np.where(side * gap > 0, side * np.expm1(RARE_SKEW * np.abs(gap)) / RARE_SKEW, gap)
        return ndtr(-gap / self._errors)

    def mean(self) -> Floats:
        return self._scale.back(self._link)

    def centre(self) -> Floats:
        return self.mean()

    def joint_tail(self, coverage: Coverage, count: int) -> float:
        return joint_normal_tail(coverage, count, self._rank)


def joint_normal_tail(coverage: Coverage, count: int, rank: int) -> float:
    """The larger of Bonferroni's tail and Scheffé's."""
    return max(coverage.tail(count), float(ndtr(-np.sqrt(2 * gammainccinv(rank / 2, 1 - coverage.level)))))
