"""The feasts that follow the moon, and the rises and falls in trade that may come with them."""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast.calendar import WEEK
from xl_intervals.core.methods.forecast.dates import Dates, first_days
from xl_intervals.core.methods.forecast.reuse import reused

_LUNATION, _A_NEW_MOON = 29.530588861, 10_962.598  # in days; that of 6 January 2000 ended a Ramadan
_FEASTS = ("Lunar New Year", "Eid al-Fitr", "Eid al-Adha", "Diwali")
_NEAR = np.arange(-29, 21)  # days from a feast
_SHAPES = {
    "in the month before": _NEAR < 0,
    "at the end of a month's run-up to": (1 + _NEAR / 28).clip(0) * (_NEAR < 0),
    "at the end of ten days' run-up to": (1 + _NEAR / 10).clip(0) * (_NEAR < 0),
    "in the four days from": (_NEAR >= 0) & (_NEAR < 4),
    "in the week from": (_NEAR >= 0) & (_NEAR < 7),
    "at the start of three weeks' return from": (1 - _NEAR / 21) * (_NEAR >= 0),
    "in the middle of a month around": np.interp(_NEAR, [-10, -2, 7, 20], [0, 1, 1, 0]),
}
_SHAPES_SO_FAR = np.pad(np.cumsum(list(_SHAPES.values()), axis=1), ((0, 0), (1, 0)))

NAMES = [f"a day {shape} {late}{feast}" for late in ("", "the day after ") for feast in _FEASTS for shape in _SHAPES]


@reused
def terms(days: Floats, step: Floats) -> Floats:
    """A row for each of NAMES, summed over each day, week or month. Some countries keep a feast a day later, which
    only days can show, so weeks and months have just the first half of the rows."""
    if step > WEEK:
        dates = Dates(days)
        edges = dates.days + np.array([1 - dates.day, 1 + dates.days_left])
    else:
        edges = first_days(np.floor(days), int(step)) + np.array([[0], [step]])
    found = days_of_feasts(days.min(), days.max())
    rows = []
    for feasts in [*found, *(each + 1 for each in found if step == 1)]:
        nearest = feasts[np.searchsorted((feasts[1:] + feasts[:-1]) / 2, edges[0])]
        start, end = (edges - nearest - _NEAR[0]).clip(0, len(_NEAR)).astype(np.intp)
        rows.append(_SHAPES_SO_FAR[:, end] - _SHAPES_SO_FAR[:, start])
    return np.vstack(rows)


def days_of_feasts(first: float, last: float) -> list[Floats]:
    """For each feast, its days to within one, from over a year before `first` to over a year after `last`."""
    count = np.arange((first - _A_NEW_MOON) // _LUNATION - 15, (last - _A_NEW_MOON) // _LUNATION + 16)
    # The two largest departures from the mean moon (Meeus, Astronomical Algorithms, chapter 49).
    of_moon, of_sun = np.radians(201.5643 + 385.81693528 * count), np.radians(2.5534 + 29.1053567 * count)
    new_moons = _A_NEW_MOON + _LUNATION * count - 0.4072 * np.sin(of_moon) + 0.1724 * np.sin(of_sun)
    return [
        _first_between(np.floor(new_moons + 8 / 24), 121, 221),  # by Beijing's clock
        np.floor(new_moons[count % 12 == 0] + 1.1),  # the crescent is seen a day later
        np.floor(new_moons[count % 12 == 2] + 10.4),
        _first_between(np.floor(new_moons - 0.5), 1017, 1117),  # the evening before
    ]


def _first_between(days: Floats, first: int, last: int) -> Floats:
    is_between = Dates(days).between(first, last)
    return days[is_between & ~np.roll(is_between, 1)]
