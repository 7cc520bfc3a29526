"""Every function with every option, on made-up tables of any size. `freezes` and `doors` time these calls."""

import datetime
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xl_intervals.functions.declaration import Declaration
from xl_intervals.functions.worksheet import FUNCTIONS
from xl_intervals.inputs.options import OPTIONS

# Each is the outcome, the predictors and the options.
MODELS = [
    ("amount", "numbers", ""),
    ("exact", "numbers", ""),
    ("amount", "numbers", "log x; no intercept; as is"),
    ("amount", "mixed", "log y; total"),
    ("amount", "mixed", "log y; mean"),
    ("amount", "mixed", "tolerance=90%"),
    ("amount", "mixed", "degree=3; curve=2; interact=3*Region"),
    ("amount", "mixed", "log=1; drop=2; baseline=Region:Region 1; missing=-999; header"),
    ("amount", "mixed", "one-sided; joint; upper; rows=30"),
    ("amount", "mixed", "fit"),
    ("amount", "mixed", "lower"),
    ("amount", "mixed", "margin"),
    ("typed", "stores", "category=Store"),
    ("amount", "numbers", "adaptive"),
    ("amount", "mixed", "adaptive; mean"),
    ("amount", "mixed", "adaptive; total"),
    ("amount", "mixed", "by=Region"),
    ("amount", "stores", "by=Store; log y"),
    ("amount", "mixed", "by=Region; adaptive"),
    ("amount", "kiosks", "by=Kiosk; adaptive"),
    ("amount", "one", "curve=1"),
    ("amount", "one", "line only"),
    ("won", "numbers", "yes/no"),
    ("separated", "numbers", "yes/no"),
    ("won", "mixed", "yes/no; total"),
    ("won", "stores", "yes/no; by=Store"),
    ("claims", "numbers", "count"),
    ("claims", "mixed", "count; exposure=1; total"),
    ("claims", "stores", "count; by=Store"),
    ("amount", "days", "forecast"),
    ("claims", "days", "forecast; season=7; holidays=US"),
    ("amount", "days and drivers", "forecast; total"),
    ("amount", "orders", "forecast; per=week"),
    ("amount", "months by store", "forecast; by=Store; stopped; total"),
]
# Each unit's code in pandas, usual horizon and cycles.
CALENDARS = {
    "hours": ("h", 48, (24, 168)),
    "days": ("D", 28, (7, 365.25)),
    "weeks": ("W", 13, (52.18,)),
    "months": ("MS", 12, (12,)),
}
# The length of each series. A table has as many as fill its rows.
HISTORIES = [
    *[("hours", periods) for periods in (20_000, 4_000)],
    *[("days", periods) for periods in (20_000, 1_096, 400, 180)],
    *[("weeks", periods) for periods in (400, 156, 60)],
    *[("months", periods) for periods in (400, 60, 36, 24, 12)],
]


class Call(NamedTuple):
    case: str
    function: Declaration
    arguments: dict[str, Any]  # a range is a tuple of rows


def tables(rows, drivers):
    """The last rows have no y, and are the scenarios."""
    random, spare = np.random.default_rng(rows), scenario_count(rows)
    x = random.uniform(1, 9, (rows, drivers))
    signal, days = (x[:, :4].sum(axis=1) - 20) / 5, 30_000.0 + np.arange(rows)
    amounts = 100 * np.exp(signal / 3 + random.normal(0, 0.2, rows))
    outcomes = {
        "amount": amounts,
        "typed": np.array([f"${amount:,.2f}" for amount in amounts]),
        "exact": x.sum(axis=1),
        "won": 1.0 * (signal + random.logistic(size=rows) > 0),
        "separated": 1.0 * (signal > 0),
        "claims": 1.0 * random.poisson(np.exp(2 + signal / 2) * random.gamma(4, 1 / 4, rows)),
    }
    numbers = {f"Driver {column + 1}": x[:, column].tolist() for column in range(drivers)}
    few, one = dict(list(numbers.items())[:14]), {"Driver 1": numbers["Driver 1"]}
    stores, series = min(49, rows // 40), max(2, rows // 60)
    first_day = datetime.date(2020, 1, 6)
    predictors = {
        "one": one,
        "numbers": numbers,
        "mixed": few | {"Region": [f"Region {code}" for code in random.integers(0, min(16, stores), rows)]},
        "stores": one | {"Store": random.integers(101, 101 + stores, rows).astype(float).tolist()},
        "kiosks": one | {"Kiosk": [f"Kiosk {row % (rows // 30)}" for row in range(rows)]},
        "days": {"Day": days.tolist()},
        "days and drivers": {"Day": days.tolist()} | few,
        "orders": {"Day": [str(first_day + datetime.timedelta(row * 1200 // rows)) for row in range(rows)]},
        "months by store": {
            "Month": [f"{2020 + row // series // 12}-{row // series % 12 + 1:02}-01" for row in range(rows)],
            "Store": [f"Store {row % series}" for row in range(rows)],
        },
    }
    ys = {name: (("y",), *zip(y[:-spare].tolist()), *[(None,)] * spare) for name, y in outcomes.items()}
    return ys, {name: (tuple(each), *zip(*each.values(), strict=True)) for name, each in predictors.items()}


def scenario_count(rows):
    return min(200, rows // 10)


def calls(rows, drivers) -> Iterator[Call]:
    assert {name for *_, options in MODELS for name in _names(options)} == {each.name for each in OPTIONS.values()}
    (ys, xs), spare = tables(rows, drivers), scenario_count(rows)
    for outcome, predictors, options in MODELS:
        x = xs[predictors]
        yield from _calls_on(ys[outcome], x, x[-spare:], f"{outcome} on {predictors}", options)


def forecast_calls(rows) -> Iterator[Call]:
    """On series with seasons and shared shocks. The scenarios are the next periods, of all the series summed."""
    for unit, periods in HISTORIES:
        frequency, ahead, cycles = CALENDARS[unit]
        random, count, periods = np.random.default_rng(0), max(1, rows // periods), min(periods, rows)
        dates = pd.date_range("1970-01-04", periods=periods + ahead, freq=frequency)
        times = ((dates - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)).tolist()
        walks, noise = random.normal(size=(2, count, periods)) + random.normal(size=(2, 1, periods))
        seasons = sum(np.sin(2 * np.pi * np.arange(periods) / cycle) for cycle in cycles)
        logs = random.normal(5, 0.7, (count, 1)) + (walks.cumsum(axis=1) / periods**0.5 + seasons) / 10 + 0.03 * noise
        y, width = (("y",), *zip(np.exp(logs).ravel().tolist())), 1 if count == 1 else 2
        x = (("Date", "Store"), *((time, f"Store {store}") for store in range(count) for time in times[:periods]))
        x, x0 = (tuple(row[:width] for row in cells) for cells in (x, [(time, "*") for time in times[periods:]]))
        options = "forecast" if count == 1 else "forecast; by=Store"
        yield from _calls_on(y, x, x0, f"{count:,} × {periods:,} {unit}", options)


def _calls_on(y, x, x0, data, options) -> Iterator[Call]:
    known = {"ys": y, "xs": x, "x0": x0, "target": y[1][0], "y0": y[1 : len(x0) + 1], "p": ((0.1, 0.5, 0.8),)}
    names = _names(options)
    for function in FUNCTIONS:
        if names <= function.options and (function.name != "REG_FORECAST" or "forecast" in names):
            arguments = {each.name: known[each.name] for each in function.arguments if each.name in known}
            if function.name == "REG_SOLVE":
                arguments["x0"] = tuple(("?", *row[1:]) for row in x0)
            elif function.name in ("REG_CI", "REG_PI") and not names & {"total", "forecast"}:
                del arguments["x0"]  # an answer beside every row
            yield Call(f"{function.name}, {data}: {options}", function, arguments | {"options": options})


def _names(options):
    return {option.partition("=")[0] for option in options.split("; ") if option}
