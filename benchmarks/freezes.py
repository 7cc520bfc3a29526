"""Every function with each kind of model, on 20,000 rows and 50 terms. No call may take more than a second."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from benchmarks.calls import calls, forecast_calls
from benchmarks.timing import Result, seconds_once
from xl_intervals.errors import IntervalError
from xl_intervals.functions.cache import forget


def run() -> Iterator[Result]:
    timed = []
    for case, function, arguments in chain(calls(20_000, 49), forecast_calls(20_000)):
        forget()
        try:
            timed.append((seconds_once(partial(function.call, **arguments)), case))
        except IntervalError:
            continue  # such as an inverse of several predictors
    timed.sort(reverse=True)
    for place, (seconds, case) in enumerate(timed):
        if place < 8 or seconds > 1:
            yield Result(f"{case} (slowest {place + 1} of {len(timed)})", seconds, "one second", 1.0, 1)
