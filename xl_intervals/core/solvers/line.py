"""The unweighted straight line in closed form: the commonest call, where any matrix costs more than the sums."""

from math import sqrt

import numpy as np

from xl_intervals.core.arrays import Floats, blocks
from xl_intervals.core.solvers.solution import (
    EXACT_RATIO,
    LARGEST_SQUARES,
    RESUM_RATIO,
    ROUNDING_SQUARED,
    SMALLEST_SQUARES,
)
from xl_intervals.core.terms import Factor

_BLOCK = 8192  # BLAS keeps a dot product of this length on one thread
_ONES = np.ones(_BLOCK)


class Line:
    """Each mean is kept as a centre and a small remainder, so that timestamps and huge ys lose no digits."""

    rank = 2
    factor: Factor
    count: int
    centre: float
    x_rest: float
    height: float
    y_rest: float
    slope: float
    sxx: float
    residual_norm: float
    explained_norm: float

    def at(self, x: Floats) -> tuple[Floats, Floats]:
        distance = self.factor.values(x) - self.centre
        if self.x_rest:
            distance -= self.x_rest
        fit = distance * self.slope + (self.height + self.y_rest)
        return fit, distance * distance * (1 / self.sxx) + 1 / self.count

    def coordinates(self, x: Floats) -> Floats:
        distance = self.factor.values(x) - self.centre - self.x_rest
        return np.column_stack([np.full(len(x), self.count**-0.5), distance / sqrt(self.sxx)])

    def residuals(self, x: Floats, y: Floats) -> Floats:
        distance = self.factor.values(x) - self.centre
        return y - self.height - (distance * self.slope + (self.y_rest - self.x_rest * self.slope))

    def coefficients(self) -> tuple[Floats, Floats]:
        rows = [[self.count**-0.5, -(self.centre + self.x_rest) / sqrt(self.sxx)], [0.0, self.sxx**-0.5]]
        intercept = (self.height + self.y_rest) - (self.centre + self.x_rest) * self.slope
        return np.array([intercept, self.slope]), np.array(rows)


@np.errstate(all="ignore")
def solve_line(factor: Factor, x: Floats, y: Floats) -> Line | None:
    """The line through a one-column x, or None where float64 cannot give it 13 digits."""
    count = len(y)
    column = factor.values(x)
    line = Line()
    line.factor = factor
    if count <= _BLOCK:
        ones = _ONES[:count]
        line.centre, line.height = float(ones.dot(column)) / count, float(ones.dot(y)) / count
        dx, dy = column - line.centre, y - line.height
        sxx, sxy, syy = _products(dx, dy)
        # The rounding of the means matters only where they dwarf the spread.
        is_far = count * line.centre * line.centre > 1e4 * sxx or count * line.height * line.height > 1e4 * syy
        sx, sy = (float(ones.dot(dx)), float(ones.dot(dy))) if is_far else (0.0, 0.0)
    else:
        line.centre, line.height = float(column[:: count // 256].mean()), float(y[:: count // 256].mean())
        parts = []
        for rows in blocks(count, 1, _BLOCK):
            dx, dy, ones = column[rows] - line.centre, y[rows] - line.height, _ONES[: rows.stop - rows.start]
            parts.append((ones.dot(dx), ones.dot(dy), *_products(dx, dy)))
        sx, sy, sxx, sxy, syy = (float(np.sum(part)) for part in zip(*parts, strict=True))
    line.count, line.x_rest, line.y_rest = count, sx / count, sy / count
    line.sxx = sxx - sx * line.x_rest
    if not (SMALLEST_SQUARES < sxx < LARGEST_SQUARES and SMALLEST_SQUARES < syy < LARGEST_SQUARES):
        return None
    if 100 * line.sxx <= sxx or line.sxx < ROUNDING_SQUARED * count * line.centre * line.centre:
        return None
    sxy -= sx * line.y_rest
    line.slope = sxy / line.sxx
    explained = line.slope * sxy
    sse = syy - sy * line.y_rest - explained
    if syy + explained > EXACT_RATIO * sse:
        return None
    if syy + explained > RESUM_RATIO * sse:
        pieces = (line.residuals(x[rows], y[rows]) for rows in blocks(count, 1, _BLOCK))
        sse = sum(float(piece.dot(piece)) for piece in pieces)
    line.residual_norm, line.explained_norm = sqrt(sse), sqrt(explained)
    return line


def _products(dx: Floats, dy: Floats) -> tuple[float, float, float]:
    return float(dx.dot(dx)), float(dx.dot(dy)), float(dy.dot(dy))
