"""Numbers that are typed with what they measure: "200 kg", "5 days", "1,250 sq ft"."""

import re
from functools import lru_cache

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.inputs.text.numbers import NumberShape, number_shape
from xl_intervals.inputs.text.shapes import SameShape

# In a shape every digit is 9, so "m9" stands for m2 and m3.
_MEASURED = re.compile(
    r"(?P<number>.*?9)\s*+(?P<measure>[km]?g|lb|oz|t|ton|tonne|[kcm]?m|mi|mile|ft|in|yd|m[9²³]|sq\.? ?(?:ft|m)"
    r"|sf|ft[9²]|acre|ha|m?l|lit(?:re|er)|gal|[kmg]wh?|hp|cc|mph|km/h|°[cf]?|[kmgt]b|sec|min|minute|h|hr|hour|day|wk"
    r"|week|mo|month|yr|year|unit|pc|piece|item|order|pt|point|bp|x|/(?:mo|month|yr|year|hr|hour)|stk|stück|std|tage?)s?\.?\s*",
    re.IGNORECASE,
)
_MOST_LABELS = 12


def with_measure(groups: list[SameShape], counts: Ints, known: str) -> tuple[str, list[tuple[SameShape, NumberShape]]]:
    """The column's measure, and the groups that have it. `counts` says how many cells hold each distinct text, and
    `known` is the measure of the data, for their scenarios.

    A few values that repeat, such as terms of 36 and 60 months, stay labels. So do two measures, or bands among them.
    """
    found = [(group, *parts) for group in groups if (parts := _parts_of(group.shape))]
    if known or not found:
        return known, [(group, shape) for group, measure, shape in found if measure == known]
    times = np.concatenate([counts[group.rows] for group, *_ in found])
    unread = sum(len(group.rows) for group in groups if not (_parts_of(group.shape) or number_shape(group.shape)))
    is_usual = len({measure for _, measure, _ in found}) == 1 and unread <= 1 and 2 * times.sum() > counts.sum()
    if not (is_usual and len(times) > min(_MOST_LABELS, max(times.sum() / 2, 3))):
        return "", []
    return found[0][1], [(group, shape) for group, _, shape in found]


@lru_cache(maxsize=1024)
def _parts_of(shape: str) -> tuple[str, NumberShape] | None:
    match = None if number_shape(shape) else _MEASURED.fullmatch(shape)
    if not match or not (number := number_shape(match["number"])):
        return None
    return re.sub(r"[. ]", "", match["measure"].lower()), number._replace(is_flagged=True)
