"""Whether the scatter is the same everywhere."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.checks.errors import Errors
from xl_intervals.core.checks.harm import USUAL_Z, Harm, judge, two_sided
from xl_intervals.core.special import ndtr

_LEAST_GROUP = 4
_RARITY = 0.015


class SpreadCheck(NamedTuple):
    harm: Harm
    column: int | None  # of x, or None for the fit
    label: int | None  # the code of the widest label, if the column is a category
    grows: bool
    ratio: float  # of the scatter in the widest rows to that in the narrowest, or in the other labels
    widest: Mask


def spread(errors: Errors) -> SpreadCheck | None:
    """The worst of a trend along each axis and of each label: serious where a 95% range would hold under 90.5%."""
    sizes = np.minimum(np.abs(errors.tamed), 3.0)
    sizes = np.where(errors.judged, sizes - sizes[errors.judged].mean(), 0.0)
    unit = max(np.sqrt(sizes @ sizes / (np.count_nonzero(errors.judged) - 1)), 1e-6)
    candidates: list[tuple[float, int | None, int | None, bool, Mask, Mask]] = []
    for axis in errors.axes:
        steps = axis.fifth - axis.fifth.sum() / errors.count
        if steps.any():
            z = float(steps @ sizes / np.sqrt(steps @ steps) / unit)
            # On few rows a fifth is too little to measure.
            reach = 0 if errors.count >= 50 else 1
            low = axis.fifth <= max(reach, axis.fifth.min())
            high = axis.fifth >= min(4 - reach, axis.fifth.max())
            candidates.append((two_sided(z), axis.column, None, z > 0, *((high, low) if z > 0 else (low, high))))
    for column, count in enumerate(errors.regression.design.levels):
        if count:
            codes = errors.regression.x[:, column].astype(np.intp)
            members = np.bincount(codes)
            fair = (members >= _LEAST_GROUP) & (members <= errors.count - _LEAST_GROUP)
            scores = np.where(fair, np.bincount(codes, sizes) / np.sqrt(members * (1 - members / errors.count)), 0.0)
            label = int(scores.argmax())
            if fair[label]:
                # The sizes are skewed, which the cube root all but undoes (Wilson and Hilferty).
                df = 8.0 * members[label]
                z = (np.cbrt(1 + scores[label] / unit * np.sqrt(2 / df)) - 1 + 2 / (9 * df)) * np.sqrt(4.5 * df)
                candidates.append((float(ndtr(-z)) * count, column, label, True, codes == label, codes != label))

    found = []
    for chance, place, widest_label, grows, widest, narrowest in candidates:
        wide, narrow = _scatter(errors.tamed[widest]), _scatter(errors.tamed[narrowest])
        harm = judge(chance * len(candidates), two_sided(USUAL_Z / wide), 0.07, 0.095, _RARITY)
        if wide > 2 * narrow:  # then even if most rows are wide, the range is twice too wide for the others
            harm = judge(chance * len(candidates), wide, 0, 0, _RARITY)
        # With labels alone, the fit only stands in for a label.
        by_label = widest_label is not None and not errors.regression.design.numeric
        found.append((harm, by_label, -chance, SpreadCheck(harm, place, widest_label, grows, wide / narrow, widest)))
    return max(found, key=lambda entry: entry[:3])[3] if found else None


def _scatter(errors: Floats) -> float:
    return max(float(np.sqrt(errors @ errors / len(errors))), 1e-6)
