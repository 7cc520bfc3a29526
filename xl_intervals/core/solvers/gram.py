"""The fast solver: a centred Gram matrix summed in cache-sized blocks, then Cholesky."""

from collections.abc import Callable
from dataclasses import dataclass
from math import hypot
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, blocks, norm
from xl_intervals.core.solvers.solution import (
    EXACT_RATIO,
    LARGEST_SQUARES,
    RESUM_RATIO,
    ROUNDING_SQUARED,
    SCENARIO_ROUNDING,
    SMALLEST_SQUARES,
)
from xl_intervals.core.terms import Design
from xl_intervals.core.terms.exact import CELL_ROUNDING

_MOST_INFLATION = 1e3  # each factor of ten in a variance inflation factor costs a digit
_ONE_THREAD = 400_000  # multiplications
_EVEN = np.ones(128)

# The coefficients, the whitening matrix, the residual and explained norms, and the growth of rounding errors.
Solved = tuple[Floats, Floats, float, float, float]


@dataclass(slots=True)
class Redundancy:
    """Each row of `identities` is a sum of terms that is zero in all the data, and must be in a scenario too."""

    terms: Ints
    identities: Floats
    slack: Floats  # for rounding at the size of the data
    slack_per_term: Floats  # and at the size of a scenario

    def blank_out(self, terms: Floats) -> None:
        allowed = self.slack[:, None] + self.slack_per_term.dot(np.abs(terms))
        terms[:, (np.abs(self.identities.dot(terms)) > allowed).any(axis=0)] = np.nan


@dataclass(slots=True)
class GramSolution:
    design: Design
    centre: Floats
    height: float
    rank: int
    beta: Floats
    whitening: Floats
    residual_norm: float
    explained_norm: float
    redundancy: Redundancy | None

    def at(self, x: Floats) -> tuple[Floats, Floats]:
        fit, h = np.empty(len(x)), np.empty(len(x))
        for rows in blocks(len(x), self.rank):
            terms = self._scenario_terms(x[rows])
            np.add(self.beta.dot(terms), self.height, fit[rows])
            coordinates = self.whitening.dot(terms)
            np.add.reduce(np.square(coordinates, coordinates), 0, out=h[rows])
        return fit, h

    def coordinates(self, x: Floats) -> Floats:
        return self.whitening.dot(self._scenario_terms(x)).T

    def _scenario_terms(self, x: Floats) -> Floats:
        terms = self.design.columns(x, self.centre)
        if self.redundancy:
            self.redundancy.blank_out(terms)
        return terms

    def residuals(self, x: Floats, y: Floats) -> Floats:
        out = y - self.height
        for rows in blocks(len(x), self.rank):
            out[rows] -= self.beta.dot(self.design.columns(x[rows], self.centre))
        return out

    def coefficients(self) -> tuple[Floats, Floats]:
        """Not for powers and interactions: their raw coefficients need a more careful solver."""
        estimates, rows = self.beta.copy(), self.whitening.T.copy()
        if self.design.intercept:
            origin = -self.design.shifts(self.centre)
            origin[0] = 1.0
            estimates[0], rows[0] = self.beta.dot(origin) + self.height, self.whitening.dot(origin)
        if self.redundancy:
            estimates[self.redundancy.terms] = rows[self.redundancy.terms] = np.nan
        return estimates, rows


@np.errstate(all="ignore")
def solve_gram(
    design: Design, x: Floats, y: Floats, weights: Floats | None, may_be_perfect: bool = False
) -> GramSolution | None:
    """The fit, or None where float64 cannot give it 13 digits.

    `may_be_perfect` is for a y that is the small remainder of another: the caller then sums the residuals itself.
    """
    count, size = len(y), design.size
    # Any centre near the mean will do, since the intercept takes up the rest.
    sample = slice(None, None, max(1, count // 64))
    sampled = y[sample]
    share = _EVEN[: len(sampled)] if weights is None else weights[sample]
    share = share / share.dot(_EVEN[: len(sampled)])
    centre = share.dot(design.on_scale(x[sample]))
    height = float(share.dot(sampled)) if design.intercept else 0.0

    padding = -(size + 1) % 4  # rows of zeros: BLAS multiplies four rows at once, and any left over take twice as long

    def summed(product: Callable[[Floats], Floats]) -> Floats:
        """Over the blocks of weighted terms, then y, then the padding."""
        total: Any = None
        for rows in blocks(count, min(size + 1, 8)):  # BLAS wants thousands of rows at a time, however wide
            terms = design.columns(x[rows], centre, spare=1 + padding)
            np.subtract(y[rows], height, terms[size])
            terms[size + 1 :] = 0.0
            if weights is not None:
                terms *= np.sqrt(weights[rows])
            total = product(terms) if total is None else total + product(terms)
        return total

    gram = summed(_cross_products)[: size + 1, : size + 1]
    if may_be_perfect:
        gram[size, size] = 2 * gram[size, size] + gram[0, 0]  # changes no coefficient
    squares = gram.diagonal().tolist()
    if not sum(squares) < LARGEST_SQUARES:
        return None
    if min(squares) <= SMALLEST_SQUARES:
        # A column of zeros, such as that of two labels which never meet, is merely redundant.
        is_small = gram.diagonal() <= SMALLEST_SQUARES
        if is_small[size] or summed(lambda terms: np.abs(terms[: size + 1][is_small]).sum()):
            return None
    shifts = design.shifts(centre)
    least = ROUNDING_SQUARED * squares[0]
    if any(square < least * shift * shift for square, shift in zip(squares, shifts.tolist(), strict=False)):
        return None

    solved, redundancy = _solve(gram, design.intercept), None
    is_plain = design.degree == 1 and design.intercept
    if solved is None and is_plain and (reduced := _solve_without_redundant(shifts, gram, summed)):
        solved, redundancy = reduced
    if solved is None:
        return None
    beta, whitening, scatter, explained, ratio = solved
    solution = GramSolution(design, centre, height, len(whitening), beta, whitening, scatter, explained, redundancy)
    if ratio > RESUM_RATIO:
        residuals = solution.residuals(x, y)
        solution.residual_norm = norm(residuals if weights is None else residuals * np.sqrt(weights))
    return solution


def _cross_products(terms: Floats) -> Floats:
    """In runs that OpenBLAS keeps on one thread: on narrow terms a second gains little, and can double the time."""
    size, count = terms.shape
    run = _ONE_THREAD // (size * (size + 1))
    if not 100 <= run < count:
        return terms.dot(terms.T)
    whole = count - count % run
    runs, rest = terms[:, :whole].reshape(size, -1, run).swapaxes(0, 1), terms[:, whole:]
    return np.add.reduce(runs @ runs.swapaxes(1, 2)) + rest.dot(rest.T)


def _solve(gram: Floats, intercept: bool) -> Solved | None:
    try:
        factor = np.linalg.cholesky(gram).T
    except np.linalg.LinAlgError:
        return None
    inverse: Any = np.linalg.inv(factor)  # with y as the last term, its last column holds the coefficients
    growth = inverse * inverse * gram.diagonal()[:, None]
    ratio = sum(growth[:, -1].tolist())
    if not (ratio < EXACT_RATIO and max(np.add.reduce(growth[:-1, :-1], 1).tolist()) < _MOST_INFLATION):
        return None
    *effects, scatter = factor[intercept:, -1].tolist()
    return inverse[:-1, -1] * -scatter, inverse[:-1, :-1].T, scatter, hypot(*effects), ratio


def _solve_without_redundant(
    shifts: Floats, gram: Floats, summed: Callable[[Callable[[Floats], Floats]], Floats]
) -> tuple[Solved, Redundancy] | None:
    """For the plain kinds of redundancy, such as regions beside their branches. Doubtful ones need the exact solver."""
    size, squares = len(shifts), gram.diagonal()
    try:
        new_squares = np.linalg.cholesky(gram + np.diag(1e-13 * squares + (squares == 0))).diagonal() ** 2
    except np.linalg.LinAlgError:
        return None
    is_kept = (new_squares > 1e-9 * squares) & (squares > 0)
    kept, dropped = is_kept.nonzero()[0], (~is_kept).nonzero()[0]
    solved = _solve(gram[kept[:, None], kept], True) if len(dropped) and is_kept[size] else None
    if solved is None:
        return None
    beta, whitening = np.zeros(size), np.zeros((len(kept) - 1, size))
    beta[kept[:-1]], whitening[:, kept[:-1]] = solved[:2]
    identities = np.eye(size)[dropped] - whitening.dot(gram[:size, dropped]).T.dot(whitening)

    # The Gram matrix shows only that little is left of these terms. The rows show whether that is mere rounding.
    def leftovers(terms: Floats) -> Floats:
        left = identities.dot(terms[:size])
        products = terms[: size + 1].dot(left.T)
        products[size] = np.add.reduce(left * left, 1)
        return products

    products = summed(leftovers)
    correction = whitening.dot(products[:size])
    identities -= correction.T.dot(whitening)
    lengths = np.sqrt(squares[:size] + squares[0] * shifts**2)
    noise = CELL_ROUNDING * np.abs(identities[:, 1:]).dot(lengths[1:])
    if (products[size] - np.add.reduce(correction * correction, 0) > noise * noise).any():
        return None
    sizes, spreads = SCENARIO_ROUNDING * np.abs(identities), np.sqrt(squares[:size])
    # A term that has no part in an identity still has a trace of rounding there, which a far scenario magnifies.
    traces = 0.01 * sizes.dot(spreads)[:, None] / np.where(spreads, spreads, np.inf)
    redundancy = Redundancy(dropped, identities, sizes.dot(lengths / lengths[0]), sizes + traces)
    return (beta, whitening, *solved[2:]), redundancy
