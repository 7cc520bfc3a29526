"""Weighted ridge regression that learns how far to shrink each group of terms, by MacKay's update (1992).

It fits y on several scales at once. Scales on one team share their weights, their priors and so one factorisation.
`teams` has a row for each team, with each scale's say in it: either one row for all the scales, or the identity.
"""

import numpy as np

from xl_intervals.core import lapack
from xl_intervals.core.arrays import Floats, Ints, blocks

_LOOSEST = 1e10  # a prior variance. More would shrink no less, and would cost digits
_SAY = 0.5  # of the expected prior, in coefficients
_BAND = 96


class Ridge:
    """`terms` has a row for each term, `values` one for each scale, and `precisions` and `priors` one for each team.

    A prior is the variance of a coefficient over that of the scatter.
    """

    def __init__(self, terms: Floats, values: Floats, precisions: Floats, priors: Floats) -> None:
        self.terms, self.precisions, self._values = terms, precisions, values
        self._grams = np.zeros((len(precisions), len(terms), len(terms)))
        for gram, roots in zip(self._grams, np.sqrt(precisions), strict=True):
            for rows in blocks(len(roots), 8):
                weighted = terms[:, rows] * roots[rows]
                gram += weighted @ weighted.T
        self._pulls = ((precisions * values) @ terms.T)[:, None]
        self._solve(priors)

    def learn(self, groups: Ints, expected: Floats, teams: Floats) -> None:
        """Moves the priors of each group from those `expected`, which count as part of one more coefficient."""
        scatter = (self.precisions * self.residuals**2).sum(axis=1) / self.df + 1e-30
        seen = teams @ (self.coefficients**2 / scatter[:, None]) / expected
        together = (groups[:, None] == groups).astype(float)
        self._solve(np.minimum(expected * (seen @ together + _SAY) / (self._used @ together + _SAY), _LOOSEST))

    def variance(self, terms: Floats) -> Floats:
        """Of the fit at each column of terms, over that of a row with a precision of 1. A row for each team."""
        out = np.zeros((len(self.doubt), terms.shape[1]))
        for rows in blocks(terms.shape[1], 8):
            for end in range(_BAND, len(terms) + _BAND, _BAND):  # bands skip most of the triangle's zeros
                part = self.doubt[:, end - _BAND : end, :end] @ terms[:end, rows]
                out[:, rows] += np.einsum("tij,tij->tj", part, part)
        return out

    def _solve(self, priors: Floats) -> None:
        self.priors, self.doubt = priors, inverse_roots(self._grams, 1 / priors)
        self.coefficients = (self._pulls @ self.doubt.mT @ self.doubt)[:, 0]
        self.residuals = self._values - self.coefficients @ self.terms
        self._used = 1 - np.einsum("tij,tij->tj", self.doubt, self.doubt) / priors  # each term's degrees of freedom
        self.df = np.maximum(self.terms.shape[1] - self._used.sum(axis=1), 1.0)


def inverse_roots(grams: Floats, ridges: Floats) -> Floats:
    """For each row of `ridges`, a lower triangle R such that R'R inverts the Gram matrix with it on the diagonal."""
    teams, size = ridges.shape
    roots = np.empty((teams, size, size))
    roots[:] = grams
    diagonals = roots.reshape(teams, -1)[:, :: size + 1]
    diagonals += ridges + 1e-13 * diagonals  # against rounding
    for root in roots if size else ():
        root[:] = lapack.dtrtri(lapack.dpotrf(root.T, lower=1)[0], lower=1)[0]
    return roots
