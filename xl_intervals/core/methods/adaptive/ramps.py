"""The simple pieces that interactions are built from. Each runs from 0 to 1 and stays there beyond the data."""

from itertools import pairwise

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.adaptive.features import Smooths


class Ramps:
    """An axis has a ramp over all its rows, one over each half of them, each quarter, and so on down to `parts`.

    The first `coarse` pieces are the switches, the whole ramps and the halves. `sources` numbers the axis or the
    switch that each piece belongs to.
    """

    def __init__(self, smooths: Smooths, parts: int) -> None:
        self._switches = smooths.switches
        switches, ordered = len(self._switches.columns), smooths.axes.ordered_scores
        knots = ordered[:, np.arange(parts + 1) * (ordered.shape[1] - 1) // parts].tolist()
        spans: dict[tuple[int, float, float], None] = {}  # tied values make some of them the same
        step = parts
        while step:
            for axis, own in enumerate(knots):
                spans |= {(axis, low, high): None for low, high in pairwise(own[::step]) if high - low > 1e-6}
            if 2 * step >= parts:
                self.coarse = switches + len(spans)
            step //= 2
        axes, self._starts, ends = np.reshape(list(spans), (-1, 3)).T
        self._axes, self._slopes = axes.astype(np.intp), 1 / (ends - self._starts)
        self.sources = np.concatenate([np.arange(switches), switches + self._axes])

    def at(self, x: Floats, scores: Floats, chosen: Ints) -> Floats:
        """A row for each chosen piece, as precise as `scores`. They are chosen in rising order."""
        count = len(self._switches.columns)
        switches, ramps = chosen[chosen < count], chosen[chosen >= count] - count
        out = np.empty((len(chosen), len(x)), scores.dtype)
        out[: len(switches)] = self._switches.at(x, switches)
        if len(ramps):
            rising = np.take(scores, self._axes[ramps], axis=0, out=out[len(switches) :], mode="clip")
            rising -= self._starts[ramps, None].astype(out.dtype)
            rising *= self._slopes[ramps, None].astype(out.dtype)
            rising.clip(0.0, 1.0, out=rising)
        return out
