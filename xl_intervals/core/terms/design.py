"""A model's terms in order, and the columns that they make of x."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import Any, Literal

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.terms.factors import Factor, Label, Number
from xl_intervals.errors import NUM, IntervalError

MAX_TERMS = 500
MAX_CELLS = 100_000_000
_WIDE = 24

Part = tuple[Factor, int]  # one column of a factor


@dataclass(frozen=True, eq=False)
class Term:
    """A product of factors. A factor that repeats is a power, and the intercept has none."""

    factors: tuple[Factor, ...]
    span: slice  # its columns in the design

    @property
    def predictors(self) -> set[int]:
        return {factor.column for factor in self.factors}

    @property
    def is_power(self) -> bool:
        return len(self.predictors) < len(self.factors)

    @cached_property
    def parts(self) -> list[tuple[Part, ...]]:
        """What each of its columns is the product of. As in R, the first factor changes fastest."""
        choices = [[(factor, index) for index in range(len(factor.names()))] for factor in reversed(self.factors)]
        return [chosen[::-1] for chosen in product(*choices)]

    def names(self) -> list[str]:
        known = {factor: factor.names() for factor in self.factors}
        return [
            " × ".join(
                known[factor][index] if power == 1 else f"{known[factor][index]}^{power}"
                for (factor, index), power in Counter(parts).items()
            )
            or "Intercept"
            for parts in self.parts
        ]


class Design:
    """The intercept, each predictor's own terms in input order, and then the interactions.

    `factors` has one for each column of x. The first numeric one is raised to the powers 1 to `degree`. Each of
    `interactions` lists columns of x, and brings the products of all its subsets too.
    """

    def __init__(
        self,
        factors: Sequence[Factor],
        degree: int = 1,
        intercept: bool = True,
        interactions: Sequence[Sequence[int]] = (),
    ) -> None:
        self.factors, self.degree, self.intercept = tuple(factors), degree, intercept
        self.interactions = interactions
        self.levels = tuple(len(factor.labels) if isinstance(factor, Label) else 0 for factor in factors)
        self.numeric = [column for column, count in enumerate(self.levels) if not count]
        self.curved = self.numeric[0] if degree > 1 else None  # the polynomial's column
        self.terms: list[Term] = []
        self.size = 0
        self.spans: list[slice] = []  # of each predictor's own terms
        if intercept:
            self._add(())
        first_category = next((factor for factor in factors if isinstance(factor, Label)), None)
        for factor in factors:
            start = self.size
            if factor is first_category and not intercept:  # as in R, it then keeps every label
                self._add((replace(first_category, baseline=None),))
            else:
                for power in self._powers(factor.column):
                    self._add(power)
            self.spans.append(slice(start, self.size))
        for columns in _with_subsets(interactions):
            for powers in product(*map(self._powers, columns)):
                self._add(sum(powers, ()))
        self.has_products = any(len(term.factors) > 1 for term in self.terms)
        self._only_numbers = not self.has_products and all(isinstance(factor, Number) for factor in factors)
        self.logged = [factor.column for factor in factors if factor.scale.needs_positive]
        self.is_straight = self._only_numbers and len(factors) == 1

    def _powers(self, column: int) -> list[tuple[Factor, ...]]:
        highest = self.degree if column == self.curved else 1
        return [(self.factors[column],) * power for power in range(1, highest + 1)]

    def _add(self, factors: tuple[Factor, ...]) -> None:
        start, self.size = self.size, self.size + prod(len(factor.names()) for factor in factors)
        self.terms.append(Term(factors, slice(start, self.size)))

    def bends(self, column: int) -> bool:
        """Whether this predictor has powers, or any kind of term but a plain number's or a label's."""
        return column == self.curved or not isinstance(self.factors[column], Number | Label)

    def with_factors(self, factors: Sequence[Factor]) -> "Design":
        return Design(factors, self.degree, self.intercept, self.interactions)

    def names(self) -> list[str]:
        return [name for term in self.terms for name in term.names()]

    def check_size(self, rows: int) -> None:
        if self.size > MAX_TERMS:
            raise IntervalError(
                f"The model has {self.size:,} terms, past the limit of {MAX_TERMS}. Use fewer predictors or labels.",
                NUM,
            )
        if rows * self.size > MAX_CELLS:
            raise IntervalError(
                f"{rows:,} rows times {self.size} terms is past the limit of {MAX_CELLS:,} cells. "
                "Use fewer rows, predictors or labels.",
                NUM,
            )

    def on_scale(self, x: Floats) -> Floats:
        """x with each predictor on its factor's scale."""
        if not self.logged:
            return x
        scaled = x.copy(order="K")
        for column in self.logged:
            scaled[:, column] = self.factors[column].values(x)
        return scaled

    def columns(self, x: Floats, centre: Floats | None = None, spare: int = 0) -> Floats:
        """A row for each column of the design and a column for each row of x, with `spare` unfilled rows below.

        Numbers are measured from `centre`, a row like those of `on_scale(x)`, before they are multiplied: raw powers
        would already have lost digits. The columns span the same models whatever the centre.
        """
        centre = np.zeros(x.shape[1]) if centre is None else centre
        # Turning wide rows on their side would cost more than the arithmetic.
        order: Literal["C", "F"] = "F" if self._only_numbers and self.size > _WIDE and x.flags.c_contiguous else "C"
        out = np.empty((self.size + spare, len(x)), order=order)
        if self.intercept:
            out[0] = 1.0
        if self._only_numbers:
            origin = centre[:, None] if self.intercept else 0.0
            np.subtract(self.on_scale(x).T, origin, out=out[self.intercept : self.size])
            return out
        raw = {factor: factor.columns(x) for factor in self.used_factors}
        centred = {each: raw[each] - centre[each.column] if isinstance(each, Number) else raw[each] for each in raw}
        for term, columns in self.products(raw, centred).items():
            out[term.span] = columns
        return out

    @cached_property
    def used_factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term.factors))

    def products(self, raw: Mapping[Factor, Any], centred: Mapping[Factor, Any]) -> dict[Term, Any]:
        """Each term's columns from those of its factors, which are arrays or Pairs.

        Without an intercept the first factor stays raw: x, x(x-c), x(x-c)², … span the same curves as x, x², x³, …
        """
        known: dict[tuple[Factor, ...], Any] = {}

        def of(factors: tuple[Factor, ...]) -> Any:
            if len(factors) == 1:
                return (centred if self.intercept else raw)[factors[0]]
            if factors not in known:
                every_pair = centred[factors[-1]][:, None] * of(factors[:-1])[None]
                known[factors] = every_pair.reshape(-1, every_pair.shape[-1])
            return known[factors]

        return {term: of(term.factors) for term in self.terms if term.factors}

    def shifts(self, centre: Floats) -> Floats:
        """What `columns` subtracts from each column that is a predictor's plain value, and 0 for the others."""
        shifts = np.zeros(self.size)
        if self.intercept:
            places, columns = self._plain_values
            shifts[places] = centre[columns]
        return shifts

    @cached_property
    def _plain_values(self) -> Any:
        columns = [factor.column for factor in self.factors if isinstance(factor, Number)]
        return np.array([[self.spans[column].start for column in columns], columns], dtype=np.intp)


def _with_subsets(interactions: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
    """Pairs first, as in R."""
    subsets = (
        subset
        for columns in interactions
        for size in range(2, len(columns) + 1)
        for subset in combinations(sorted(columns), size)
    )
    return sorted(dict.fromkeys(subsets), key=len)
