"""`python -m benchmarks.models_coverage`: the leader of REG_MODELS on fresh rows, beside the plain model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

import xl_intervals as xi
from benchmarks.adaptive_tables import FRESH, SURVEYS, TUNED_ON, frame_of, name_of
from xl_intervals.core.arrays import Floats
from xl_intervals.core.search.judging import interval_scores

_MOST_FRESH = 800

Sample = tuple[Floats, pd.DataFrame]


class Outcome(NamedTuple):
    plain_held: float
    leader_held: float
    score: float  # the leader's, over the plain model's


def judged(y: Floats, x: pd.DataFrame, rows: int) -> Outcome:
    """The search sees the first rows. A fresh row that the plain model answers and the leader does not is a miss."""
    plain = xi.fit(y[:rows], x[:rows], as_is=True)
    leader = xi.fit(y[:rows], x[:rows], options=plain.models()[0].options)
    fresh = x[rows:]
    logged = [x.columns[int(name) - 1] if name.isdigit() else name for name in leader.options.log]
    bands = plain.pi(fresh), leader.pi(fresh.assign(**{name: fresh[name].where(fresh[name] > 0) for name in logged}))
    answered, y = ~np.isnan(bands[0].fit), y[rows:]
    held = [float(((band.lower <= y) & (y <= band.upper))[answered].mean()) for band in bands]
    scores = [np.nanmean(interval_scores(y, band, 0.95)[answered]) for band in bands]
    return Outcome(held[0], held[1], float(scores[1] / scores[0]))


def real(description: str, repeats: int) -> Iterator[Sample]:
    frame = frame_of(description)
    for seed in range(repeats):
        sample = frame.sample(min(len(frame), 200 + _MOST_FRESH), random_state=seed)
        yield sample.iloc[:, 0].to_numpy(), sample.iloc[:, 1:]


def one_real_driver(repeats: int) -> Iterator[Sample]:
    rng = np.random.default_rng(0)
    for _ in range(repeats):
        x = rng.uniform(1, 10, (340, 15))
        yield 20 + x[:, 0] + 2 * rng.normal(size=len(x)), pd.DataFrame(x).add_prefix("x")


def _print_row(name: str, outcomes: list[Outcome]) -> Outcome:
    plain, leader, scores = zip(*outcomes, strict=True)
    summary = Outcome(float(np.mean(plain)), float(np.mean(leader)), float(np.median(scores)))
    print(f"| {name} | {summary.plain_held:.1%} | {summary.leader_held:.1%} | {summary.score:.2f} |", flush=True)
    return summary


def main() -> None:
    print("| Table | Plain model holds | Leader holds | Leader's score over the plain one |\n|---|--:|--:|--:|")
    for title, tables in (("Tuned on", TUNED_ON), ("Surveys", SURVEYS), ("Fresh", FRESH)):
        rows = [_print_row(name_of(table), [judged(*each, 200) for each in real(table, 20)]) for table in tables]
        _print_row(f"**{title}**", rows)
    _print_row("15 drivers, 1 real, 40 rows", [judged(*each, 40) for each in one_real_driver(300)])


if __name__ == "__main__":
    main()
