"""`python -m benchmarks.adaptive_drivers`: `adaptive` beside conformal LightGBM, on real tables with several drivers.

The peer's scores are saved. If lightgbm and mapie are installed, it is run again, so that the times compare.
"""

import time
from importlib.util import find_spec

import numpy as np
import pandas as pd

import xl_intervals as xi
from benchmarks import adaptive_lightgbm
from benchmarks.adaptive_tables import FAR_FROM_STRAIGHT, FRESH, REPEATS, SURVEYS, TUNED_ON, judge, name_of, splits


def measure(fitted: pd.DataFrame, judged: pd.DataFrame) -> tuple[float, float, float]:
    """The share held, the score, and the seconds to fit and to answer. Like the peer, it is given numbers."""
    x = pd.concat([fitted, judged]).iloc[:, 1:]
    labels = list(x.select_dtypes(exclude="number"))
    numbers = x.assign(**{name: pd.factorize(x[name])[0] for name in labels}).to_numpy(float)
    y, category = fitted.iloc[:, 0].to_numpy(), [list(x).index(name) + 1 for name in labels]
    start = time.process_time()
    band = xi.fit(y, numbers[: len(y)], category=category, adaptive=True, as_is=True).pi(numbers[len(y) :])
    seconds = time.process_time() - start
    known = ~np.isnan(band.fit)
    return *judge(judged.iloc[:, 0].to_numpy()[known], band.lower[known], band.upper[known]), seconds


def compare(description: str, rows: int, timed: bool = False) -> tuple[float, float, float, float] | None:
    """The shares that it and the peer hold, its score over the peer's, and how many times as fast it is."""
    cases = list(splits(description, rows))
    if not cases:
        return None
    peer = pd.read_csv(adaptive_lightgbm.SAVED).set_index(["table", "rows"]).loc[name_of(description), rows]
    held, score, seconds = np.array([measure(*case) for case in cases]).T
    theirs = adaptive_lightgbm.measure(*cases[0], on_logs=False)[2] if timed else np.nan
    return held.mean(), peer["held"], score.mean() / peer["score"], theirs / np.median(seconds)


def main() -> None:
    timed = bool(find_spec("lightgbm") and find_spec("mapie"))
    print("| Table | Rows | Holds | The peer holds | Score over the peer's | Speed |\n|---|--:|--:|--:|--:|--:|")
    for group, descriptions in (
        ("fresh", FRESH),
        ("surveys", SURVEYS),
        ("far from straight", FAR_FROM_STRAIGHT),
        ("tuned on", TUNED_ON),
    ):
        for rows in REPEATS:
            found = {name_of(each): record for each in descriptions if (record := compare(each, rows, timed))}
            records = np.array(list(found.values()))
            found[f"All {len(records)} {group}"] = *records[:, :2].mean(axis=0), *np.median(records[:, 2:], axis=0)
            for name, (held, theirs, score, speed) in found.items():
                times = f"{speed:.0f}x" if timed else ""
                print(f"| {name} | {rows:,} | {held:.1%} | {theirs:.1%} | {score:.2f} | {times} |", flush=True)


if __name__ == "__main__":
    main()
