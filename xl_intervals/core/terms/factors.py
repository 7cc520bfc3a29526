"""A factor turns one predictor into columns. It knows their names, and the cell formulas that give them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.extended import Pair
from xl_intervals.core.scale import PLAIN, Scale


@dataclass(frozen=True, eq=False)
class Factor(ABC):
    column: int  # of x
    name: str
    scale: Scale = PLAIN

    @abstractmethod
    def names(self) -> list[str]:
        """One for each of its columns."""

    @abstractmethod
    def columns(self, x: Floats) -> Floats:
        """A row for each of its columns, and a column for each row of x."""

    @abstractmethod
    def formulas(self, cell: str, constants: Sequence[str]) -> list[str]:
        """Its columns, from the cell that holds the predictor and the cells that hold `constants()`."""

    def exact_columns(self, x: Floats) -> Pair:
        return Pair(self.columns(x))

    def constants(self) -> list[float]:
        """What the factor has learnt from the data."""
        return []

    def values(self, x: Floats) -> Floats:
        """The predictor on its scale."""
        return self.scale.forward(x[:, self.column])


@dataclass(frozen=True, eq=False)
class Number(Factor):
    def names(self) -> list[str]:
        return [self.scale.name_of(self.name)]

    def columns(self, x: Floats) -> Floats:
        return self.values(x)[None]

    def formulas(self, cell: str, constants: Sequence[str]) -> list[str]:
        return [self.scale.formula(cell)]


@dataclass(frozen=True, eq=False)
class Label(Factor):
    """x holds each label's position from 0. There is a column of 0s and 1s for each label but the baseline."""

    labels: tuple[str, ...] = ()
    baseline: int | None = 0

    @property
    def codes(self) -> list[int]:
        return [code for code in range(len(self.labels)) if code != self.baseline]

    def names(self) -> list[str]:
        return [f"{self.name}: {self.labels[code]}" for code in self.codes]

    def columns(self, x: Floats) -> Floats:
        return (self._column_of_codes == self.values(x)).astype(float)

    @cached_property
    def _column_of_codes(self) -> Floats:
        return np.array(self.codes, dtype=float)[:, None]

    def formulas(self, cell: str, constants: Sequence[str]) -> list[str]:
        """The cell holds the label's position from 1."""
        return [f"IF({cell}={code + 1},1,0)" for code in self.codes]


def plain_factors(levels: Sequence[int]) -> list[Factor]:
    """Unnamed factors: a number for each 0, and otherwise a category with that many labels."""
    return [
        Label(column, f"x{column + 1}", labels=tuple(map(str, range(count))))
        if count
        else Number(column, f"x{column + 1}")
        for column, count in enumerate(levels)
    ]
