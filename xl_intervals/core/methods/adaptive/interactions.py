"""Terms that let a driver's effect differ in some region of the others, or bend sharply.

A term is a ramp, less its mean in a region, times that region. A region is a product of ramps, rising or falling.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.adaptive.features import Features
from xl_intervals.core.methods.adaptive.ramps import Ramps

Region = tuple[tuple[int, bool], ...]  # each of its ramps, and whether that rises


class Product(NamedTuple):
    region: Region
    ramp: int
    centre: float


def product_terms(ramps: Ramps, products: list[Product], x: Floats, scores: Floats) -> Floats:
    """A row for each product, and a column for each row of x."""
    used = sorted({each.ramp for each in products} | {ramp for each in products for ramp, _ in each.region})
    rising = ramps.at(x, scores, np.array(used, dtype=np.intp))
    place = {ramp: place for place, ramp in enumerate(used)}
    terms = rising[[place[each.ramp] for each in products]]
    terms -= np.array([each.centre for each in products])[:, None]
    for term, each in zip(terms, products, strict=True):
        for ramp, rises in each.region:
            term *= rising[place[ramp]] if rises else 1 - rising[place[ramp]]
    return terms


class Interactions:
    """The products that the search found, with the prior variance of each. The spread may follow them too."""

    def __init__(self, ramps: Ramps, products: list[Product], priors: Floats, terms: Floats) -> None:
        """`terms` are the products at the data."""
        self._ramps, self._products, self.priors = ramps, products, priors
        self._means, self._spreads = terms.mean(axis=1, keepdims=True), terms.std(axis=1, keepdims=True) + 1e-9
        self._ends = terms.min(axis=1, keepdims=True), terms.max(axis=1, keepdims=True)

    def added_to(self, features: Features, x: Floats) -> Features:
        terms = product_terms(self._ramps, self._products, x, features.scores)
        terms.clip(*self._ends, out=terms)  # a region that the data only graze has a huge coefficient
        return features._replace(
            middle=np.concatenate([features.middle, terms]),
            spread=np.concatenate([features.spread, (terms - self._means) / self._spreads]),
        )
