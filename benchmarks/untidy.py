"""`python -m benchmarks.untidy` counts how often made-up sheets with rows that are no data give their clean rows.

Each sheet is a table of names, a region, one or two predictors and y, kept in one untidy way. It is read as a file, and
as formulas would select it: with the names, with only the columns of numbers, and without their header too.
"""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xl_intervals import IntervalError
from xl_intervals.inputs.files import load
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.ranges import read_range
from xl_intervals.inputs.table import Table, read_table

RIGHT, REFUSED, KEPT, LOST = "right", "refused", "kept a row that is no data", "lost a row of data"
DOORS = ("file", "range with names", "range of numbers", "range with no header")
REGIONS = ("North", "South", "East", "West", "Wales")

# The names that people give each statistic. Some are in no vocabulary, on purpose.
STATISTICS: dict[str, tuple[Callable, list[str]]] = {
    "sum": (np.sum, ["Total", "TOTAL", "Sum", "All shops", "Company", "Σ"]),
    "mean": (np.mean, ["Average", "Mean", "Avg.", "Per shop", "Ø", "Typical"]),
    "median": (np.median, ["Median", "Med", "P50", "Middle"]),
    "min": (np.min, ["Min", "Minimum", "Low", "Worst", "Smallest"]),
    "max": (np.max, ["Max", "Maximum", "High", "Best", "Peak"]),
    "sd": (lambda values: np.std(values, ddof=1), ["SD", "St Dev", "STDEV.S", "σ", "Spread"]),
    "population sd": (np.std, ["STDEV.P", "Sigma"]),
    "variance": (lambda values: np.var(values, ddof=1), ["Variance", "Var"]),
    "count": (len, ["Count", "n", "No. of shops"]),
    "standard error": (lambda values: np.std(values, ddof=1) / len(values) ** 0.5, ["SE", "SEM", "Std Error"]),
    "variation": (lambda values: 100 * np.std(values, ddof=1) / np.mean(values), ["CV %", "%RSD"]),
    "range": (np.ptp, ["Range", "Max - Min"]),
    "lower quartile": (lambda values: np.percentile(values, 25), ["Lower quartile", "25th", "P25", "25%"]),
    "upper quartile": (lambda values: np.percentile(values, 75), ["Upper quartile", "75th", "P75", "75%"]),
    "top decile": (lambda values: np.percentile(values, 90), ["90th percentile", "P90"]),
}
BLOCKS = (
    ["mean", "sd"],
    ["min", "max"],
    ["mean", "median"],
    ["sum", "mean", "min", "max"],
    ["max", "upper quartile", "median", "mean", "lower quartile", "min"],
    ["lower quartile", "median", "upper quartile"],
    ["count", "mean", "sd", "standard error"],
    ["mean", "sd", "variation"],
)


@dataclass
class Sheet:
    """The clean table. `numbers` has a column for each predictor, then y."""

    rng: np.random.Generator
    numbers: np.ndarray
    regions: list[str]
    decimals: int | None  # of the rows that are worked out; None keeps every digit, as a formula's cell does

    def rows(self) -> list[list]:
        return [[f"Shop {at}", self.regions[at], *row] for at, row in enumerate(self.numbers.tolist())]

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def row(self, name: str | None, values, region: str | None = None) -> list:
        return [name, region, *(float(v if self.decimals is None else round(v, self.decimals)) for v in values)]

    def statistic(self, kind: str, is_named: bool = True) -> list:
        of, names = STATISTICS[kind]
        return self.row(self.pick(names) if is_named else None, map(of, self.numbers.T))

    def gap(self) -> list[list]:
        return [[]] * int(self.rng.random() < 0.4)

    def regional(self) -> Iterator[tuple[str, list[list], np.ndarray]]:
        for region in dict.fromkeys(self.regions):
            rows = [row for row in self.rows() if row[1] == region]
            yield region, rows, np.array([row[2:] for row in rows])


def draw(rng: np.random.Generator) -> Sheet:
    count = int(rng.choice([10, 12, 16, 24, 40, 80, 200]))
    size = np.exp(rng.normal(0, rng.choice([0.1, 0.3, 0.9]), count))
    columns = []
    for _ in range(rng.integers(2, 4)):
        typical, decimals = [(40, 0), (900, 0), (52_000, 0), (7, 1), (30, 2), (4000, 2)][rng.integers(6)]
        values = typical * size ** rng.choice([1, 1, 0.3, -0.5]) * np.exp(rng.normal(0, 0.15, count))
        columns.append(values.round(decimals))
    numbers = np.column_stack(columns)
    if rng.random() < 0.25:
        numbers = numbers[np.argsort(-numbers[:, -1])]
    regions = [REGIONS[at * min(count // 4, len(REGIONS)) // count] for at in range(count)]
    return Sheet(rng, numbers, regions, [None, None, 2][rng.integers(3)])


def clean(sheet: Sheet) -> list[list]:
    return sheet.rows()


def one_statistic(sheet: Sheet) -> list[list]:
    return [*sheet.rows(), *sheet.gap(), sheet.statistic(sheet.pick(list(STATISTICS)), sheet.rng.random() < 0.8)]


def _statistics(sheet: Sheet) -> list[list]:
    some = sheet.rng.choice(list(STATISTICS), sheet.rng.integers(2, 6), replace=False)
    is_named = sheet.rng.random() < 0.8
    return [sheet.statistic(kind, is_named) for kind in sheet.pick([sheet.pick(BLOCKS), some])]


def statistics_below(sheet: Sheet) -> list[list]:
    return [*sheet.rows(), *sheet.gap(), *_statistics(sheet)]


def statistics_on_top(sheet: Sheet) -> list[list]:
    return [*_statistics(sheet), *sheet.gap(), *sheet.rows()]


def weighted_mean(sheet: Sheet) -> list[list]:
    """y is a price or a rate, and the first predictor its volume."""
    volume = sheet.numbers[:, 0]
    values = [sheet.pick([volume.sum(), volume.mean()]), *np.average(sheet.numbers[:, 1:], 0, volume)]
    name = sheet.pick(["Total", "Weighted average", "Wtd avg", "Blended", "Overall", "Portfolio", None])
    return [*sheet.rows(), *sheet.gap(), sheet.row(name, values)]


def _under_each_block(sheet: Sheet, of: Callable, wordings: list[str]) -> list[list]:
    wording, rows, gap = sheet.pick(wordings), [], sheet.gap()
    for region, own, numbers in sheet.regional():
        rows += [*own, sheet.row(wording.format(region), of(numbers, axis=0)), *gap]
    return rows + [sheet.row(wording.format("Grand"), of(sheet.numbers, axis=0))] * int(sheet.rng.random() < 0.5)


def subtotals(sheet: Sheet) -> list[list]:
    return _under_each_block(sheet, np.sum, ["{} Total", "Subtotal", "{}"])


def regional_averages(sheet: Sheet) -> list[list]:
    return _under_each_block(sheet, np.mean, ["{} Average", "Average", "Avg {}", "{}"])


def pivot_of_averages(sheet: Sheet) -> list[list]:
    rows = [row for region, own, x in sheet.regional() for row in (sheet.row(region, x.mean(axis=0)), *own)]
    return [*rows, sheet.row("Grand Total", sheet.numbers.mean(axis=0))]


def regions_summed_below(sheet: Sheet) -> list[list]:
    """As SUMIF or AVERAGEIF gives them, often for regions whose rows are not together."""
    if sheet.rng.random() < 0.5:
        sheet.regions = sheet.rng.permutation(sheet.regions).tolist()
    of, wording = sheet.pick([(np.sum, "{}"), (np.sum, "Total {}"), (np.mean, "{}"), (np.mean, "{} average")])
    below = [sheet.row(wording.format(region), of(x, axis=0)) for region, _, x in sheet.regional()]
    whole = [sheet.row("All", of(sheet.numbers, axis=0))] * int(sheet.rng.random() < 0.5)
    return [*sheet.rows(), *sheet.gap(), *below, *whole]


def total_of_a_part(sheet: Sheet) -> list[list]:
    """A filter hides the other rows from SUBTOTAL, or the SUM was not extended over the last few."""
    part = sheet.pick([sheet.numbers[:-2], sheet.numbers[sheet.rng.random(len(sheet.numbers)) < 0.6]])
    return [*sheet.rows(), *sheet.gap(), sheet.row("Total", part.sum(axis=0))]


def example_on_top(sheet: Sheet) -> list[list]:
    values = [float(f"{value:.1g}") for value in sheet.numbers.mean(axis=0)]
    name = sheet.pick(["e.g.", "e.g. Leeds", "Example", "EXAMPLE - delete this row", "(example)", "Ex: Leeds"])
    return [sheet.row(name, values, "North"), *sheet.rows()]


KINDS = (
    clean,
    one_statistic,
    statistics_below,
    statistics_on_top,
    weighted_mean,
    subtotals,
    regional_averages,
    pivot_of_averages,
    regions_summed_below,
    total_of_a_part,
    example_on_top,
)


def read(door: str, rows: list[list], folder: Path) -> Table:
    if door == "file":
        with (folder / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        *x, y = rows[0][2:]
        extract = load(folder / "sheet.csv", [y, *x])
        return read_table(extract.block([y]), extract.block(x), None, Options())
    rows = rows[1:] if door == "range with no header" else rows
    first, options = (0, Options(drop=("Name", "Region"))) if door == "range with names" else (2, Options())
    ys, xs = read_range("ys", [row[-1:] for row in rows]), read_range("xs", [row[first:-1] for row in rows])
    return read_table(ys, xs, None, options)


def judge(door: str, sheet: Sheet, rows: list[list], folder: Path) -> str:
    try:
        table = read(door, rows, folder)
    except IntervalError:
        return REFUSED
    found, wanted = (Counter(map(tuple, x.tolist())) for x in (np.column_stack([table.x, table.y]), sheet.numbers))
    return LOST if wanted - found else KEPT if found - wanted else RIGHT


def sheets(count: int, seed: int) -> Iterator[tuple[str, Sheet, list[list]]]:
    """Each with its kind, and its untidy rows under their header."""
    for index in range(count):
        sheet, kind = draw(np.random.default_rng([seed, index])), KINDS[index % len(KINDS)]
        header = ["Name", "Region", *["Spend", "Visits"][: sheet.numbers.shape[1] - 1], "Sales"]
        yield kind.__name__.replace("_", " "), sheet, [header, *(row or [None] * len(header) for row in kind(sheet))]


def tally(count: int, seed: int) -> dict[str, dict[str, Counter[str]]]:
    """By kind and door, how many sheets had each outcome."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    with tempfile.TemporaryDirectory() as folder:
        for kind, sheet, rows in sheets(count, seed):
            for door in DOORS:
                counts[kind][door][judge(door, sheet, rows, Path(folder))] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.untidy", description=__doc__)
    parser.add_argument("--sheets", type=int, default=5500)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    counts = tally(asked.sheets, asked.seed)
    counts["all"] = {door: sum((doors[door] for doors in counts.values()), Counter()) for door in DOORS}
    outcomes = (RIGHT, REFUSED, KEPT, LOST)
    print(f"Each cell: {' / '.join(outcomes)}\n\n| Kept as | {' | '.join(DOORS)} |\n{'|---' * (len(DOORS) + 1)}|")
    for kind, doors in counts.items():
        cells = (" / ".join(f"{doors[door][outcome]:,}" for outcome in outcomes) for door in DOORS)
        print(f"| {kind} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
