"""A fit boiled down to one row for each dimension of its terms, so that no smaller model needs the data again."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, middle_of
from xl_intervals.core.extended import power_of_two_above
from xl_intervals.core.terms import Design, Number

_REDUNDANT = 1e-10  # a direction in which columns of length 1 reach no further than this is rounding


class TermSpace(NamedTuple):
    """Columns and y in an orthonormal basis of the weighted terms, with the intercept's part taken out."""

    blocks: dict[frozenset[int], Floats]  # orthonormal columns for each set of drivers that terms are made of
    y: Floats  # in any unit

    def columns_of(self, keys: list[frozenset[int]]) -> Floats:
        return np.hstack([np.empty((len(self.y), 0)), *(self.blocks[key] for key in keys)])


def in_small_units(design: Design, x: Floats) -> tuple[Floats, Floats]:
    """x and a centre for `Design.columns`, such that powers and products neither overflow nor vanish."""
    is_plain = [type(factor) is Number and factor.column not in design.logged for factor in design.factors]
    small = x / np.where(is_plain, power_of_two_above(np.abs(x).max(axis=0)), 1.0)
    return small, middle_of(design.on_scale(small))


def term_space(columns: Floats, owners: list[frozenset[int]], y: Floats) -> TermSpace:
    """`columns` and `y` are coordinates. `owners` has each column's drivers, which for the intercept are none."""
    columns = columns / np.maximum(np.hypot.reduce(np.abs(columns), axis=0), 1e-300)
    if frozenset() in owners:
        constant = columns[:, owners.index(frozenset())]
        columns, y = columns - np.outer(constant, constant @ columns), y - constant * (constant @ y)
    keys = [key for key in dict.fromkeys(owners) if key]
    return TermSpace({key: basis_of(columns[:, [owner == key for owner in owners]]) for key in keys}, y)


def basis_of(columns: Floats) -> Floats:
    """Orthonormal columns with the same span. The given ones have a length of at most 1."""
    if not columns.size:
        return columns
    directions, reach, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, reach > _REDUNDANT]
