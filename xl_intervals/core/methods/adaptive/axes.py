"""Variables evened out, so that a bend has the same room where rows are dense as where they are sparse."""

import numpy as np

from xl_intervals.core.arrays import Floats, blocks

_OFFSETS = np.geomspace(0.005, 2.0, 3)[:, None]
_SIGNS = np.repeat([1.0, -1.0], len(_OFFSETS))  # half of the logs are of the distance to the top
_SHIFTS = np.concatenate([_OFFSETS, 1 + _OFFSETS])
_ENDS = np.array([[0.0, 0.1, 0.9, 1.0]])
_MOST_ROWS = 2000  # evenly spaced in rank, they show a variable's shape as well as all of them would


class Axes:
    """Each row of `values` becomes a score, by the mix of shifted logs that makes it most nearly normal."""

    def __init__(self, values: Floats) -> None:
        count, kept = values.shape[1], min(values.shape[1], _MOST_ROWS)
        ordered = np.sort(values).take(np.arange(kept) * (count - 1) // (kept - 1), axis=1)
        self._low = ordered[:, :1]
        self._half_span = ordered[:, -1:] / 2 - self._low / 2
        logs = _logs(self._place(ordered))
        centres = logs.sum(axis=2) / kept
        logs -= centres[:, :, None]
        spreads = np.sqrt(np.einsum("ijk,ijk->ij", logs, logs) / kept)
        evidence = -(centres + np.log(spreads)) * min(count, 50)
        shares = np.exp(evidence - evidence.max(axis=1, keepdims=True))
        mix = shares / shares.sum(axis=1, keepdims=True) / spreads * _SIGNS
        self._mix, self._centre = mix[:, None], (mix * centres).sum(axis=1, keepdims=True)
        self.ordered_scores = (self._mix @ logs)[:, 0]
        first, early, late, last = self._score(_ENDS).T[:, :, None]
        self._first, self._length = first, last - first
        self._slopes = (early - first) * 10, (last - late) * 10

    def at(self, values: Floats) -> tuple[Floats, Floats]:
        """The scores, which stop at the data's ends, and how far past those ends each value lies."""
        place = self._place(values)
        inside = np.minimum(np.maximum(place, 0.0), 1.0)
        scores = np.empty(values.shape)
        for rows in blocks(values.shape[1], 12 * len(values) + 1):
            scores[:, rows] = self._score(inside[:, rows])
        return scores, (place - inside) * np.where(place < 0, *self._slopes)

    def half_waves(self, scores: Floats) -> Floats:
        """From -1 to 1 over the data and flat at both ends, like half a cosine."""
        place = (scores - self._first) * (2 / self._length) - 1
        return place * (1.5 - 0.5 * place * place)

    def _place(self, values: Floats) -> Floats:
        return (values / 2 - self._low / 2) / self._half_span

    def _score(self, place: Floats) -> Floats:
        return (self._mix @ _logs(place))[:, 0] - self._centre


def _logs(place: Floats) -> Floats:
    logs = place[:, None] * _SIGNS[:, None]
    logs += _SHIFTS
    return np.log(logs, out=logs)
