"""LAPACK routines, as far as the package uses them. Each ends its results with LAPACK's status, 0 for success."""

from math import isqrt, sqrt
from typing import Literal

import numpy as np

from xl_intervals.core.arrays import Floats


def dpotrf(matrix: Floats, lower: Literal[1]) -> tuple[Floats, int]:
    """The Cholesky factor of a positive definite matrix."""
    try:
        return np.asarray(np.linalg.cholesky(matrix), dtype=float), 0
    except np.linalg.LinAlgError:
        return np.full(matrix.shape, np.nan), 1


def dtrtri(triangle: Floats, lower: Literal[1]) -> tuple[Floats, int]:
    """The inverse of a lower triangle. numpy swaps no rows of an upper one, so the zeros stay exact."""
    return np.asarray(np.linalg.inv(triangle.T).T, dtype=float), 0


def dpbtrf(bands: Floats, lower: Literal[1], overwrite_ab: int = 0) -> tuple[Floats, int]:
    """The Cholesky factor of a matrix with one or two bands below its diagonal."""
    factor = []
    near = far = far_before = 0.0
    for column, (diagonal, first, second) in enumerate(np.pad(bands, ((0, 3 - len(bands)), (0, 0))).T.tolist()):
        square = diagonal - near * near - far_before * far_before
        if not square > 0:
            return bands, column + 1
        root = sqrt(square)
        near, far, far_before = (first - far * near) / root, second / root, far
        factor.append((root, near, far))
    return np.array(factor).reshape(-1, 3).T[: len(bands)], 0


def dpttrs(pivots: Floats, below: Floats, right: Floats) -> tuple[Floats, int]:
    """Solves a tridiagonal system that is factored as L D L'. `below` is the band of L."""
    down, up = np.zeros((2, 3, len(pivots)))
    down[1, 1:], up[1, 1:] = below, below[::-1]
    forward = dtbtrs(down, right, "U", "T", "U")[0] / pivots[:, None]
    return dtbtrs(up, forward[::-1], "U", "T", "U")[0][::-1], 0


def dtbtrs(
    bands: Floats, right: Floats, uplo: Literal["U"], trans: Literal["T"], diag: Literal["U"], overwrite_b: int = 0
) -> tuple[Floats, int]:
    """Forward substitution with the transpose of a matrix that has a unit diagonal and two bands above it.

    A Python loop over every row would be slow. So the rows are cut into stretches, which are all solved at once
    as if zeros came before them. Two more columns track what the two values before a stretch add to it.
    """
    count, width = right.shape
    length = isqrt(count) + 2
    stretches = count // length + 1
    near, far = np.zeros((2, stretches * length))
    near[1:count], far[2:count] = bands[1, 1:], bands[0, 2:]
    near, far = near.reshape(stretches, length, 1), far.reshape(stretches, length, 1)

    padded = np.zeros((stretches * length, width))
    padded[:count] = right
    solved = np.zeros((stretches, length + 2, width + 2))
    solved[:, :2, width:] = np.eye(2)
    solved[:, 2:, :width] = padded.reshape(stretches, length, width)
    for row in range(length):
        solved[:, row + 2] -= near[:, row] * solved[:, row + 1] + far[:, row] * solved[:, row]
    for stretch in range(1, stretches):
        solved[stretch, :, :width] += solved[stretch, :, width:] @ solved[stretch - 1, -2:, :width]
    return solved[:, 2:, :width].reshape(-1, width)[:count], 0
