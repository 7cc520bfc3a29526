"""The browser's stand-ins, held to scipy."""

import re
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg.lapack
import scipy.special
from numpy.testing import assert_allclose

from xl_intervals.core import lapack, special
from xl_intervals.core.stand_ins import lapack as own_lapack
from xl_intervals.core.stand_ins import special as own_special

DF = [1, 2, 2.7, 5, 19, 30, 998, 1e5, 1_048_574]
SHAPES = [0.05, 0.5, 1, 3.3, 9.9, 40, 2500]
CHANCES = [0, 1e-30, 1e-9, 0.001, 0.025, 0.3, 0.5, 0.6, 0.975, 1 - 1e-9, 1, np.nan]
SCORES = [-np.inf, -30, -8, -2, -1.7, -0.3, 0, 1e-5, 1, 1.8, 6, 30, np.inf, np.nan]
SIZES = [0, 1e-8, 0.04, 0.9, 2.5, 11, 38, 300, 2450, 2600, np.inf, np.nan]
# Each function is tried on every combination of these arguments.
ARGUMENTS = {
    "bdtr": ([0, 1, 7, 20], [20, 45, 400], [0, 0.01, 0.05, 0.5, 1]),
    "betainc": (SHAPES, SHAPES, CHANCES),
    "digamma": (SIZES[1:],),
    "expit": (SCORES,),
    "fdtrc": ([1, 2, 7, 499], DF, SIZES),
    "fdtri": ([1, 2, 7, 499], DF, CHANCES[2:]),
    "gammainc": (SHAPES, SIZES),
    "gammaincc": (SHAPES, SIZES),
    "gammainccinv": (SHAPES, CHANCES),
    "gammaincinv": (SHAPES[1:], CHANCES),
    "gammaln": (SIZES,),
    "log_ndtr": ([-1e4, -36, *SCORES],),
    "ndtr": (SCORES,),
    "ndtri": (CHANCES,),
    "owens_t": (SCORES[1:-2], [-40, -1, 0, 1e-3, 0.5, 1.01, 3, 1e6]),
    "zeta": ([2, 3], SIZES[1:]),
    "stdtr": ([*DF, np.inf], SCORES),
    "stdtrit": ([*DF, np.inf], CHANCES[1:-2]),
}


@pytest.mark.parametrize("name", sorted(set(special.__all__) - {"logsumexp"}))
def test_each_special_function_has_a_stand_in_that_agrees(name):
    assert hasattr(own_special, name), f"Write {name} in core/stand_ins/special.py: the browser has no scipy."
    assert name in ARGUMENTS, f"Add the arguments on which to try {name}."
    grids = np.meshgrid(*ARGUMENTS[name])
    own, expected = getattr(own_special, name), getattr(scipy.special, name)(*grids)
    assert_allclose(own(*grids), expected, rtol=2e-11, atol=1e-290)
    for at in range(0, expected.size, 7):
        assert_allclose(own(*(grid.item(at) for grid in grids)), expected.item(at), rtol=2e-11, atol=1e-290)


def test_the_multipliers_of_ranges_keep_14_digits():
    df, tail = np.meshgrid(DF, [0.25, 0.1, 0.05, 0.025, 0.005, 1e-4])
    assert_allclose(own_special.stdtrit(df, tail), scipy.special.stdtrit(df, tail), rtol=1e-14)


@pytest.mark.parametrize("options", [{}, {"axis": 0}, {"axis": 1, "keepdims": True}, {"axis": 1, "b": [1, 2, 0.5]}])
def test_logsumexp(options):
    logs = np.array([[1000, 999, -np.inf], [-np.inf, -np.inf, -np.inf], [-900, 0.5, 2]])
    assert_allclose(own_special.logsumexp(logs, **options), scipy.special.logsumexp(logs, **options), strict=True)


def lapack_arguments(name, size):
    random = np.random.default_rng(size)
    right = random.normal(size=(size, 4))
    square = random.normal(size=(size + 3, size))
    bands = np.vstack([random.uniform(2, 3, size), random.uniform(-0.5, 0.5, (2, size))])
    bands[1, -1:] = bands[2, -2:] = 0
    return {
        "dpotrf": ((square.T @ square,), {"lower": 1}),
        "dtrtri": ((np.linalg.cholesky(square.T @ square),), {"lower": 1}),
        "dpbtrf": ((bands[: 2 + size % 2],), {"lower": 1}),
        "dpttrs": ((bands[0], bands[1, : max(size - 1, 1)], right), {}),
        "dtbtrs": ((bands[::-1], right), {"uplo": "U", "trans": "T", "diag": "U"}),
    }[name]


@pytest.mark.parametrize("size", [1, 2, 3, 50, 51])
@pytest.mark.parametrize("name", lapack.__all__)
def test_each_lapack_routine_has_a_stand_in_that_agrees(name, size):
    arguments, options = lapack_arguments(name, size)
    own, expected = (getattr(module, name)(*arguments, **options) for module in (own_lapack, scipy.linalg.lapack))
    for found, wanted in zip(own, expected, strict=True):
        assert_allclose(found, wanted, rtol=1e-9, atol=1e-12)


def test_nothing_else_imports_scipy():
    package = Path(__file__).parents[2] / "xl_intervals"
    importing = re.compile(r"^\s*(from|import) scipy", re.MULTILINE)
    found = {path for path in package.rglob("*.py") if importing.search(path.read_text(encoding="utf-8"))}
    assert found == {package / "core/special.py", package / "core/lapack.py"}
