"""A natural cubic spline with three columns, in the same basis as R's ns(x, df = 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.extended import Decimals, Pair, power_of_two_above, to_decimals
from xl_intervals.core.scale import Scale
from xl_intervals.core.terms.factors import Factor
from xl_intervals.errors import NUM, IntervalError

FEWEST_VALUES = 4
_CLOSEST = 1e-20  # of two knots, as a share of the span


def make(column: int, name: str, scale: Scale, values: Floats) -> Factor:
    """`values` are the predictor's, on its scale."""
    if (distinct := len(np.unique(values))) < FEWEST_VALUES:
        raise IntervalError(
            f"A curve needs at least {FEWEST_VALUES} different values, and {name} has {distinct}. "
            f'Use "category={name}" instead, or remove the option.',
            NUM,
        )
    if not (knots := knots_for(values)):
        raise IntervalError(
            f"{name} has a value too far from the others for a curve. Correct it, or remove the option.", NUM
        )
    return Spline(column, name, scale, knots)


def knots_for(values: Floats) -> tuple[float, ...] | None:
    """The ends and the thirds. Where ties would put two knots together, the thirds of the distinct values.

    None where one value is so far out that, beside it, the others are all the same.
    """
    for known in (values, np.unique(values)):
        knots = np.quantile(known, np.arange(4) / 3)
        if np.diff(knots).min() > _CLOSEST * (knots[-1] - knots[0]):
            return tuple(knots.tolist())
    return None


@dataclass(frozen=True, eq=False)
class Spline(Factor):
    """Each column is a sum of eleven pieces: three powers of how far x has gone through each of the three stretches
    between the knots, and how far it lies before the first knot and after the last. Such a sum cancels no digits.
    """

    knots: tuple[float, ...] = ()

    def names(self) -> list[str]:
        return [f"curve({self.scale.name_of(self.name)}) {number}" for number in (1, 2, 3)]

    def columns(self, x: Floats) -> Floats:
        return self._rounded_mix @ np.array(self._pieces(x, np.asarray))

    def exact_columns(self, x: Floats) -> Pair:
        parts = (Pair.of_decimals(self._mix[:, [at]]) * piece for at, piece in enumerate(self._pieces(x, Pair)))
        return sum(parts, Pair(np.zeros((3, len(x)))))

    def constants(self) -> list[float]:
        return [self._unit, *self.knots, *self._rounded_mix.ravel().tolist()]

    def formulas(self, cell: str, constants: Sequence[str]) -> list[str]:
        value, (unit, *knots), mix = self.scale.formula(cell), constants[:5], constants[5:]
        within = [f"((MIN(MAX({value},{start}),{end})-{start})/{unit})" for start, end in pairwise(knots)]
        pieces = [f"{distance}^{power}" for distance in within for power in (1, 2, 3)]
        pieces += [f"MIN({value}-{knots[0]},0)/{unit}", f"MAX({value}-{knots[-1]},0)/{unit}"]
        products = [f"{share}*{piece}" for share, piece in zip(mix, pieces * 3, strict=True)]
        return [f"({'+'.join(products[start : start + 11])})" for start in (0, 11, 22)]

    def _pieces(self, x: Floats, number: Any) -> list[Any]:
        """`number` sets the precision: that of an array, or of a Pair."""
        values, knots = self.values(x) / self._unit, [knot / self._unit for knot in self.knots]
        pieces = []
        for start, end in pairwise(knots):
            distance = number(np.clip(values, start, end)) - start
            square = distance * distance
            pieces += [distance, square, square * distance]
        before, after = np.minimum(values, knots[0]), np.maximum(values, knots[-1])
        return [*pieces, number(before) - knots[0], number(after) - knots[-1]]

    @cached_property
    def _unit(self) -> float:
        return float(power_of_two_above(np.array(self.knots[-1] / 2 - self.knots[0] / 2)))

    @cached_property
    def _rounded_mix(self) -> Floats:
        return self._mix.astype(float)

    @cached_property
    def _mix(self) -> Decimals:
        """The B-splines but the first, turned so that all but two have no bend at either end. Those two are dropped."""
        with localcontext(Context(prec=60)):
            knots = [Decimal(knot / self._unit) for knot in self.knots]
            first, middle, last = (_b_splines(knots, stretch)[1:, 1:] for stretch in range(3))
            length = knots[3] - knots[2]
            bends = [first[:, 1], last[:, 1] + 3 * length * last[:, 2]]
            slopes = [first[:, 0], last[:, 0] + 2 * length * last[:, 1] + 3 * length**2 * last[:, 2]]
            table = np.column_stack([*bends, first, middle, last, *slopes])
            for step in (0, 1):  # Householder reflections, with the signs that R's QR takes
                mirror = table[step:, step].copy()
                mirror[0] += mirror.dot(mirror).sqrt() * (-1 if mirror[0] < 0 else 1)
                table[step:] -= np.outer(mirror, mirror.dot(table[step:]) * 2 / mirror.dot(mirror))
        return table[2:, 2:]


def _b_splines(knots: list[Decimal], stretch: int) -> Decimals:
    """The six cubic B-splines on one stretch, each as its four coefficients from the stretch's start (Cox-de Boor)."""
    padded = [knot - knots[stretch] for knot in knots[:1] * 3 + knots + knots[-1:] * 3]
    splines = to_decimals(np.zeros((9, 4)))
    splines[stretch + 3, 0] = Decimal(1)
    for degree in (1, 2, 3):
        for index in range(stretch + 4 - degree, stretch + 4):
            start, end = padded[index], padded[index + degree]
            rising = (np.roll(splines[index], 1) - start * splines[index]) / (end - start)
            splines[index - 1] += splines[index] - rising
            splines[index] = rising
    return splines[:6]
