"""What every method hands back. Bounds, quantiles, chances and means are all read from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage, joint_tail, t_beyond
from xl_intervals.core.special import stdtr, stdtrit

BELOW, ABOVE = -1, 1


class Distribution(ABC):
    """Of one value for each scenario, or of one total, in y's own units. NaN marks a scenario with no answer."""

    @abstractmethod
    def beyond(self, tail: float, side: int) -> Floats:
        """The value that is passed on this side with the chance `tail`, which is at most a half."""

    @abstractmethod
    def above(self, target: Floats) -> Floats:
        """The chance of at least the target."""

    @abstractmethod
    def mean(self) -> Floats: ...

    def centre(self) -> Floats:
        """What is shown as the fit: the median, unless the mean is more use."""
        return self.beyond(0.5, ABOVE)

    def margin(self, tail: float) -> Floats | None:
        """The distance to both bounds, where it is the same."""
        return None

    def joint_tail(self, coverage: Coverage, count: int) -> float:
        """The tail at which `count` ranges all hold at once."""
        return coverage.tail(count)

    def quantile(self, p: float) -> Floats:
        return self.beyond(p, BELOW) if p <= 0.5 else self.beyond(1 - p, ABOVE)

    def band(self, coverage: Coverage, mean: bool = False) -> Band:
        fit = self.mean() if mean else self.centre()
        tail = coverage.tail()
        if coverage.joint:
            tail = self.joint_tail(coverage, max(1, int(np.count_nonzero(fit == fit))))
        if (margin := self.margin(tail)) is not None:
            return Band(fit, fit - margin, fit + margin, margin)
        return Band(fit, self.beyond(tail, BELOW), self.beyond(tail, ABOVE))


class AroundMean(Distribution):
    """Its fit is its mean, and its range stretches to take that in."""

    def centre(self) -> Floats:
        return self.mean()

    def band(self, coverage: Coverage, mean: bool = False) -> Band:
        band = super().band(coverage, mean)
        return Band(band.fit, np.minimum(band.lower, band.fit), np.maximum(band.upper, band.fit))


class Student(Distribution):
    """Student's t about each fit, whose spread is its `size` times `sigma`.

    `rank` is given for fitted means, which can vary in only so many directions.
    """

    def __init__(
        self, fit: Floats, size: Floats, df: Floats | float, sigma: float = 1.0, rank: int | None = None
    ) -> None:
        self.fit, self._size, self.df, self._sigma, self.rank = fit, size, df, sigma, rank

    @property
    def spread(self) -> Floats:
        return self._size * self._sigma

    def beyond(self, tail: float, side: int) -> Floats:
        return self.fit + side * self.margin(tail)

    def above(self, target: Floats) -> Floats:
        certain = np.heaviside(self.fit - target + 1e-14 * np.abs(self.fit), 1.0)
        return np.where(self.spread == 0, certain, stdtr(self.df, (self.fit - target) / self.spread))

    def mean(self) -> Floats:
        return self.fit

    def centre(self) -> Floats:
        return self.fit

    def margin(self, tail: float) -> Floats:
        df = self.df
        multiple = np.abs(stdtrit(df, tail)) if isinstance(df, np.ndarray) else t_beyond(tail, df)
        return self._size * (self._sigma * multiple)

    def joint_tail(self, coverage: Coverage, count: int) -> float:
        return joint_tail(coverage, float(np.min(self.df)), count, self.rank or count)


class FromLogs(Distribution):
    """The distribution of y, from that of its logs. `lift` is the log of its mean over its median."""

    def __init__(self, logs: Distribution, lift: Floats | float = 0.0) -> None:
        self._logs, self._lift = logs, lift

    def beyond(self, tail: float, side: int) -> Floats:
        return np.exp(self._logs.beyond(tail, side))

    def above(self, target: Floats) -> Floats:
        return self._logs.above(np.log(np.maximum(target, 0.0)))

    def mean(self) -> Floats:
        return np.exp(self._logs.centre() + self._lift)

    def centre(self) -> Floats:
        return np.exp(self._logs.centre())

    def joint_tail(self, coverage: Coverage, count: int) -> float:
        return self._logs.joint_tail(coverage, count)


class Shifted(Distribution):
    """Another distribution, plus an amount that is known."""

    def __init__(self, unknown: Distribution, known: Floats) -> None:
        self._unknown, self._known = unknown, known

    def beyond(self, tail: float, side: int) -> Floats:
        return self._known + self._unknown.beyond(tail, side)

    def above(self, target: Floats) -> Floats:
        return self._unknown.above(target - self._known)

    def mean(self) -> Floats:
        return self._known + self._unknown.mean()

    def centre(self) -> Floats:
        return self._known + self._unknown.centre()

    def margin(self, tail: float) -> Floats | None:
        return self._unknown.margin(tail)


class Gathered(Distribution):
    """Distributions for some of the scenarios each, as one. The other scenarios have no answer."""

    def __init__(self, count: int, parts: list[tuple[Ints, Distribution]]) -> None:
        self._count, self._parts = count, parts

    def beyond(self, tail: float, side: int) -> Floats:
        return self._gather(part.beyond(tail, side) for _, part in self._parts)

    def above(self, target: Floats) -> Floats:
        return self._gather(part.above(target[rows]) for rows, part in self._parts)

    def mean(self) -> Floats:
        return self._gather(part.mean() for _, part in self._parts)

    def centre(self) -> Floats:
        return self._gather(part.centre() for _, part in self._parts)

    def margin(self, tail: float) -> Floats | None:
        margins = [margin for _, part in self._parts if (margin := part.margin(tail)) is not None]
        return self._gather(margins) if len(margins) == len(self._parts) else None

    def joint_tail(self, coverage: Coverage, count: int) -> float:
        return self._parts[0][1].joint_tail(coverage, count) if len(self._parts) == 1 else coverage.tail(count)

    def band(self, coverage: Coverage, mean: bool = False) -> Band:
        if len(self._parts) != 1:
            return super().band(coverage, mean)
        rows, part = self._parts[0]
        return Band.gathered(self._count, [(rows, part.band(coverage, mean))])

    def _gather(self, values: Iterable[Floats]) -> Floats:
        out = np.full(self._count, np.nan)
        for (rows, _), own in zip(self._parts, values, strict=True):
            out[rows] = own
        return out


def no_answer(count: int) -> Distribution:
    return Gathered(count, [])
