"""What a forecast is told about its timeline."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats

WEEK, DAYS_A_YEAR = 7, 365.25

Days = Callable[[Floats], Floats]  # the date of each period, in days since 1970
Country = Callable[[Iterable[int]], dict[int, str]]  # the holidays of some years: each one's day and name


class ForecastCalendar(NamedTuple):
    cycles: dict[str, float]  # the length in periods of a "day", "week", "month", "year" or "season", shortest first
    step: float = np.inf  # the usual days from one period to the next, if that is known
    days: Days | None = None
    has_holidays: bool = True
    country: Country | None = None

    @property
    def can_show_holidays(self) -> bool:
        """Whether its periods are dated days or parts of days, weeks, fortnights, months or quarters."""
        return self.days is not None and (self.step <= 1 or self.step in (7, 14) or 30 < self.step < 92)

    def counted_from(self, last: float) -> "ForecastCalendar":
        """The same calendar, for periods that are counted from `last`."""
        days = self.days
        return self if days is None else self._replace(days=lambda periods: days(periods + last))


def comes_round(periods: Floats, length: float) -> bool:
    """Whether the history returns to the same places in a cycle at least three times."""
    if length % 1:
        return bool(periods[-1] - periods[0] >= length + 2)
    return length == 1 or len(periods) - len(np.unique(periods % length)) >= 3
