"""Finds interactions by forward selection, in the manner of Friedman's MARS (1991), but many in each round.

Rough gains for thousands of products come from three matrix products. Only a shortlist is then judged exactly.
"""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.adaptive.features import Smooths
from xl_intervals.core.methods.adaptive.interactions import Interactions, Product, Region, product_terms
from xl_intervals.core.methods.adaptive.members import Members
from xl_intervals.core.methods.adaptive.ramps import Ramps
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings
from xl_intervals.core.regression import Regression

_FEWEST_SPARE_ROWS = 40
_MOST_SCREENED = 8000  # rows
_FEW_ROWS = 400  # these are searched only on a sign, and then with the fine ramps from the first round


def search(
    regression: Regression, smooths: Smooths, members: Members, settings: AdaptiveSettings
) -> Interactions | None:
    """Among what the leading member's middle has left unexplained."""
    if smooths.is_lone or regression.df < _FEWEST_SPARE_ROWS:
        return None
    data, middle = smooths.data, members.middle
    team = min(members.leader, len(middle.df) - 1)
    roots = np.sqrt(middle.precisions[team])
    residuals, df = middle.residuals[members.leader] * roots, middle.df[team]
    has_few_rows = len(roots) <= _FEW_ROWS
    if has_few_rows and df * _best_pair(data.middle[regression.rank :], roots, residuals) < settings.least_sign:
        return None
    ramps = Ramps(smooths, settings.most_ramps // 2 if has_few_rows else settings.most_ramps)
    if not ramps.coarse:
        return None
    hat = middle.doubt[team] @ data.middle  # a factor F of the hat matrix F'F
    hat *= roots
    screen = _Screen(regression, data.scores, ramps, roots, settings)
    found: list[Product] = []
    penalties: list[float] = []
    for _ in range(settings.search_rounds):
        products = screen.shortlist(residuals)
        terms = product_terms(ramps, products, regression.x, data.scores)
        terms *= roots
        overlap, gram = terms @ hat.T, terms @ terms.T
        sigma = max(np.sqrt(residuals @ residuals / df), 1e-10)
        picks, mixes = _select(gram - overlap @ overlap.T, gram.diagonal(), terms @ residuals / sigma, settings)
        if not (picks or screen.has_finer_ramps):
            break
        added = mixes @ terms - mixes @ overlap @ hat  # the part of the picks that the model did not yet hold
        residuals = residuals - (mixes @ (terms @ residuals)) @ added
        hat, df = np.concatenate([hat, added]), df - len(picks)
        found += [products[pick] for pick in picks]
        penalties += picks.values()
        screen.divide(list(picks))
    if not found:
        return None
    terms = product_terms(ramps, found, regression.x, data.scores)
    return Interactions(ramps, found, 1 / np.array(penalties), terms)


def _best_pair(terms: Floats, roots: Floats, residuals: Floats) -> float:
    """The largest share of the weighted residuals' squares that a product of two of these terms explains."""
    squares = terms * terms * roots
    pulls = (terms * (residuals * roots)) @ terms.T
    return float((pulls * pulls / (squares @ squares.T + 1e-9)).max() / (residuals @ residuals + 1e-300))


class _Screen:
    """At first it pairs the coarse ramps. Then it tries all ramps, over all rows and in the newest regions.

    Single precision doubles its speed. It sorts the rows, so that their order cannot change the rounding.
    """

    def __init__(
        self, regression: Regression, scores: Floats, ramps: Ramps, roots: Floats, settings: AdaptiveSettings
    ) -> None:
        x, count = regression.x, len(roots)
        signature = (x * np.sqrt(np.arange(2, x.shape[1] + 2)) ** -0.7).sum(axis=1)
        order = np.lexsort(
            (signature, regression.y) if regression.weights is None else (roots, signature, regression.y)
        )
        self._rows = order[np.linspace(0, count - 1, min(count, _MOST_SCREENED), dtype=np.intp)]
        self._sources, self._settings = ramps.sources, settings
        self._tried = ramps.coarse if count > _FEW_ROWS else len(ramps.sources)
        scores = scores.take(self._rows, axis=1).astype(np.float32)
        self._pieces = ramps.at(x[self._rows], scores, np.arange(len(ramps.sources)))
        self._squares = self._pieces * self._pieces
        self._regions: list[Region] = [
            (),
            *(((ramp, rises),) for rises in (True, False) for ramp in range(ramps.coarse)),
        ]
        everywhere = (roots[None, self._rows] / roots.max()).astype(np.float32)
        rising = self._pieces[: ramps.coarse] * everywhere
        self._weighted = np.concatenate([everywhere, rising, everywhere - rising])

    @property
    def has_finer_ramps(self) -> bool:
        return self._tried < len(self._pieces)

    def shortlist(self, residuals: Floats) -> list[Product]:
        """The products that would gain most if they overlapped no other term: in a region, one for each driver."""
        pieces, regions = self._pieces[: self._tried], self._weighted
        shares, pulled = regions * regions, regions * residuals[self._rows].astype(np.float32)
        totals = shares.sum(axis=1, keepdims=True) + 1e-30
        centres = shares @ pieces.T / totals
        sizes = shares @ self._squares[: self._tried].T - centres * centres * totals
        pulls = pulled @ pieces.T - pulled.sum(axis=1, keepdims=True) * centres
        gains = np.square(pulls, dtype=float) / np.where(sizes > 1e-4 * totals, sizes, np.inf)

        by_source = self._sources[: self._tried].argsort(kind="stable")
        sources = self._sources[by_source]
        best = np.maximum.reduceat(gains[:, by_source], sources.searchsorted(np.arange(sources[-1] + 1)), axis=1)
        gains[gains < best[:, self._sources[: self._tried]]] = 0.0
        self._places, self._ramps = np.divmod(_largest(gains.ravel(), self._settings.shortlist), self._tried)
        listed = zip(self._places.tolist(), self._ramps.tolist(), strict=True)
        return [Product(self._regions[place], ramp, float(centres[place, ramp])) for place, ramp in listed]

    def divide(self, picks: list[int]) -> None:
        """Each picked product of the last shortlist makes two regions of its own."""
        places, ramps = self._places[picks], self._ramps[picks]
        pairs = list(zip(places.tolist(), ramps.tolist(), strict=True))
        halves = [(*self._regions[place], (ramp, rises)) for rises in (True, False) for place, ramp in pairs]
        self._regions = [(), *halves]
        whole = self._weighted[places]
        rising = whole * self._pieces[ramps]
        self._weighted, self._tried = np.concatenate([self._weighted[:1], rising, whole - rising]), len(self._pieces)


def _select(gram: Floats, sizes: Floats, pulls: Floats, settings: AdaptiveSettings) -> tuple[dict[int, float], Floats]:
    """Takes the best term while it gains enough. `gram` is of the part of each that the model does not yet hold.

    Returns the picks with their penalties, and the mixes of terms that extend the factor of the hat matrix.
    """
    picks: dict[int, float] = {}
    factor, mixes = np.zeros((2, len(pulls), len(pulls)))
    left, least = gram.diagonal().copy(), 1e-3 * sizes + 1e-12
    for step in range(len(pulls)):
        gains = _untied(pulls * pulls / (left + least))
        gains[list(picks)] = 0.0
        best = int(gains.argmax())
        if not gains[best] > settings.least_gain:
            break
        picks[best] = (left[best] + least[best]) * settings.luck / (gains[best] - settings.luck)
        length = np.sqrt(left[best] + picks[best])
        mixes[step] = -factor[:, best] @ mixes / length
        mixes[step, best] += 1 / length
        factor[step] = shared = (gram[best] - factor[:, best] @ factor) / length
        pulls, left = pulls - shared * (pulls[best] / length), np.maximum(left - shared * shared, 0.0)
    return picks, mixes[: len(picks)]


def _largest(gains: Floats, count: int) -> Ints:
    """Their places, in rising order."""
    return np.sort(np.argpartition(-_untied(gains), min(count, len(gains) - 1))[:count])


def _untied(gains: Floats) -> Floats:
    """Favours the earlier of two equal gains, so that rounding does not decide."""
    return gains * (1 - 1e-8 * np.arange(len(gains)))
