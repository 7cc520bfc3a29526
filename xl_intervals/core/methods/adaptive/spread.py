"""How the log of the spread changes from row to row, fitted to the sizes of the errors on each scale."""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.adaptive.features import Features
from xl_intervals.core.methods.adaptive.ridge import inverse_roots
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings

_INFORMATION = 2.0  # that one normal error holds about the log of its spread
_WIDEST_TILT = 6.0  # rows with no scatter at all would otherwise take weights that swamp the others' digits


class Spread:
    """A tilt is the log of a row's spread, less its mean over the data. `tilts` has a row for each scale."""

    def __init__(self, terms: Floats, expected: Floats, teams: Floats, settings: AdaptiveSettings) -> None:
        """`expected` has the square of each term's expected slope."""
        self._terms, self._information = terms, _INFORMATION * (terms @ terms.T)
        self._settings, self.expected, self._priors = settings, expected, expected[None].repeat(len(teams), axis=0)
        self._slopes = np.zeros((teams.shape[1], len(terms)))
        self.tilts = self._slopes @ terms

    def improve(self, sizes: Floats, teams: Floats) -> Floats:
        """Two scoring steps at first, then one. `sizes` are the errors' over their spreads, and are returned anew."""
        sizes = _relative(sizes)
        for _ in range(1 if self._slopes.any() else 2):
            roots = inverse_roots(self._information, 1 / self._priors)
            self._doubt = roots.mT @ roots
            pulls = self._squares(sizes) @ self._terms.T
            step = ((pulls - self._slopes / self._priors)[:, None] @ self._doubt)[:, 0]
            change = step @ self._terms
            damping = 1.5 / np.maximum(np.abs(change).max(axis=1, keepdims=True), 1.5)
            self._slopes += damping * step
            sizes = _relative(sizes * np.exp(-damping * change))
            seen = teams @ self._slopes**2 + self._doubt.diagonal(axis1=1, axis2=2)
            self._priors = self.expected + self._settings.loosening * (seen - self.expected)
        tilts = self._slopes @ self._terms
        self.tilts = np.maximum(tilts, tilts.max(axis=1, keepdims=True) - _WIDEST_TILT)
        return sizes

    def complexity(self) -> Floats:
        """What the slopes cost in deviance."""
        return (self._slopes**2 / self._priors + np.log(self._priors / self.expected)).sum(axis=1)

    def at(self, features: Features) -> tuple[Floats, Floats]:
        """The tilts and their variances. Past the data a spread never shrinks, nor outgrows the distance."""
        least, most = self.tilts.min(axis=1, keepdims=True), self.tilts.max(axis=1, keepdims=True)
        tilts = np.minimum(np.maximum(self._slopes @ features.spread, least), most + np.log1p(features.outside / 2))
        return tilts, np.einsum("tij,ij->tj", self._doubt @ features.spread, features.spread)

    def own_pull(self, sizes: Floats, variances: Floats) -> Floats:
        """How much each data row, with an error of this size, has raised its own tilt."""
        return variances * (self._squares(_relative(sizes)) - 1)

    def _squares(self, sizes: Floats) -> Floats:
        """With a mean of 1. They feel the large errors, which set a range, but none past `largest_pull`."""
        return _relative(np.square(np.minimum(sizes, self._settings.largest_pull)))


def _relative(sizes: Floats) -> Floats:
    return sizes * (sizes.shape[1] / sizes.sum(axis=1, keepdims=True))
