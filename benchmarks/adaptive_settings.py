"""`python -m benchmarks.adaptive_settings [NAME ...]`: what each setting of `adaptive` is worth.

Each in turn takes a value that switches its part off. A figure above 1 is the interval score that this costs.
"""

import sys
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cache

import numpy as np

import xl_intervals as xi
from benchmarks import adaptive_coverage, adaptive_means
from benchmarks.adaptive_tables import TUNED_ON, judge, splits
from xl_intervals.core.arrays import Floats
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.methods.adaptive import Adaptive
from xl_intervals.core.methods.adaptive.settings import SETTINGS, AdaptiveSettings
from xl_intervals.core.regression import Regression

# The settings that are not switched off by a value of zero.
_OFF = {
    **dict.fromkeys(["largest_pull", "wild", "tail_rows", "skew_rows", "room", "tail_room"], 1e9),
    **dict.fromkeys(["own_terms", "bend", "side_bend", "wave", "zero_tilt", "luck", "correction"], 1e-4),
    **dict.fromkeys(["tilt", "spread_wave", "side_tilt", "side_wave", "switch_tilt", "interaction_tilt"], 1e-4),
    "shortlist": 1,
    "least_gain": 7.0,
    "most_ramps": 4,
}
_OF_TOTALS = ("scale_doubt",)  # whose worth shows in the totals of adaptive_coverage
_OF_MEANS = ("correction", "mean_search_cost", "least_spread", "mean_skew")

Case = tuple[Regression, Floats, Floats]  # the textbook fit, and x and y to judge


def _case(y, x, new_y, new_x) -> Case:
    model = xi.fit(y, x, as_is=True)
    return model.method.regression, model.scenarios(new_x).x, np.asarray(new_y)


def _planted(rng: np.random.Generator, rows: int) -> Iterator[Case]:
    """Faults that real tables show too seldom to tell a setting's worth."""
    x, noise = rng.uniform(0, 10, (rows + 400, 3)), rng.normal(size=rows + 400)
    x[:, 1] = x[:, 1] > 5
    skewed, typo = rng.exponential(size=len(x)), noise + 100 * (np.arange(len(x)) == 0)
    spreads = 1 + 3 * x[:, 1], np.exp(x[:, 2] / 5), 0.6 + np.abs(x[:, 2] - 5), 0.6 + np.abs(x[:, 0] - 5)
    for error in (skewed, typo, *(noise * spread for spread in spreads)):
        y = x[:, 0] + error
        yield _case(y[:rows], x[:rows], y[rows:], x[rows:])
    yield _case(y[:rows], x[:rows, 0], y[rows:], x[rows:, 0])  # the last of them again, with its one driver alone


@cache
def _groups() -> list[list[Case]]:
    rng = np.random.default_rng(0)
    few = [
        _case(*adaptive_coverage.real(each)(rng, rows))
        for each in adaptive_coverage.TWELVE
        for rows in (15, 30, 100) * 2
    ]
    many = [
        [
            _case(fitted.iloc[:, 0], fitted.iloc[:, 1:], judged.iloc[:, 0], judged.iloc[:, 1:])
            for each in TUNED_ON
            for fitted, judged in list(splits(each, rows))[:1]
        ]
        for rows in (200, 2000)
    ]
    planted = [case for rows in (40, 150) * 4 for case in _planted(rng, rows)]
    return [few, *many, planted]


@np.errstate(all="ignore")
def _judged(case: Case, settings: AdaptiveSettings) -> tuple[float, float]:
    regression, x, y = case
    band = Adaptive(regression, settings=settings).new_values(x, 1.0).band(Coverage(0.95))
    known = ~np.isnan(band.fit)
    return judge(y[known], band.lower[known], band.upper[known])


@cache
def _records(settings: AdaptiveSettings, of_means: bool) -> list[Floats]:
    """For each group of cases, a row of shares held and a row of scores."""
    if of_means:
        records = [adaptive_means.measure(case, 200, 30, settings) for case in adaptive_means.CASES.values()]
        return [np.array([(each.held, each.score) for each in records]).T]
    return [np.array([_judged(case, settings) for case in group]).T for group in _groups()]


def main() -> None:
    print("| Setting | Off at | Few drivers, or means | Many, 200 rows | Many, 2,000 rows | Planted faults |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in sys.argv[1:] or [field.name for field in fields(AdaptiveSettings) if field.name not in _OF_TOTALS]:
        off, of_means = _OFF.get(name, 0), name in _OF_MEANS
        pairs = zip(_records(replace(SETTINGS, **{name: off}), of_means), _records(SETTINGS, of_means), strict=True)
        cells = (
            f"{np.exp(np.log(without[1] / usual[1]).mean()):.3f}, holds {(without[0] - usual[0]).mean():+.1%}"
            for without, usual in pairs
        )
        print(f"| {name} | {off:g} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
