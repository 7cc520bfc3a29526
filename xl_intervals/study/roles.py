"""What each column of a table is good for, where the user has not said."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.periods.evidence import numbers_periods
from xl_intervals.inputs.predictors import TooManyLabels
from xl_intervals.inputs.table import Table, read_table
from xl_intervals.inputs.timeline.joined import MOST_TIME_COLUMNS, two_columns
from xl_intervals.study.meaning import is_amount, symbol_of

Unusable = Literal[
    "unreadable", "sparse", "constant", "id", "text", "copy", "part", "twin", "coarser", "unasked", "no future",
    "surplus",
]  # fmt: skip

MOST_DRIVERS = 30
_MOST_LABELS = 50
_ROWS_FOR_A_LABEL = 3
_LEAST_FILLED = 0.7
_SAMPLE_ROWS = 20_000
_MOST_PARTS, _ROWS_FOR_A_SUM = 60, 300
_ROUNDED_SHARE = 0.005  # of a sum's range, by which rounded parts may miss it
_ROUNDED_RATIO, _FEWEST_FOR_A_RATIO = 0.03, 10
_RATIO_NAME = re.compile(r"%|(margin|ratio|share|pct|percent(age)?)\b")
_ID_NAME = re.compile(r"(^|[\s_.])(id|key|code|ref|sku|zip|postcode|no\.?|nr\.?|#)$|^(id|rownames|unnamed\b.*|row)$")
_DERIVED_NAME = re.compile(r"(\b|_)(per|log|ln|min|max)(\b|_)|[/%]")
_USUAL_OUTCOMES = ("y", "outcome", "result", "price", "salary", "wage", "score", "churn", "default", "won", "converted")
_STAMP_NAME, _EARLIEST_STAMP = re.compile(r"timestamp|^(date|time|epoch|unix.*)$"), 9e8  # seconds, in 1998
_TIME_NAME = re.compile(r"\b(year|yr|fy|jahr|period|quarter|month|week|day|time)\b")


@dataclass(frozen=True)
class ColumnRoles:
    y: str
    x: list[str]  # the usable drivers, with the timeline first
    timeline: list[str]  # one column, or several such as Year and Month; empty if there is none
    by: list[str]  # the labels that make each period unique
    label: str | None
    passed_over: dict[str, Unusable]
    typos: dict[str, IntervalError]  # in columns that hold numbers or dates but for a few cells


def propose(
    extract: Extract, y: str | None = None, taken: Sequence[str] = (), options: Options | None = None, groups: int = 1
) -> ColumnRoles:
    """`taken` are columns that have another role already. `groups` is how many separate fits will share the rows."""
    y = y or _outcome(extract)
    reading = Options(missing=options.missing, as_is=options.as_is) if options else Options()
    tables: dict[str, Table] = {}
    passed_over: dict[str, Unusable] = {}
    ys, faults = extract.block([y]), dict[str, IntervalError]()
    for name in extract.columns:
        if name != y and name not in taken:
            try:
                tables[name] = read_table(ys, extract.block([name]), None, reading)
            except IntervalError as error:
                if str(error) in map(str, faults.values()):  # the same for two columns, so the fault is y's
                    raise
                passed_over[name], faults[name] = "text" if isinstance(error, TooManyLabels) else "unreadable", error
    if faults and not tables:
        raise next(iter(faults.values()))
    timeline = _timeline(tables)
    most_rows = max((len(table.y) for table in tables.values()), default=0)
    for name, table in tables.items():
        if name not in timeline and (reason := _why_unusable(table, most_rows, groups, len(tables) == 1)):
            passed_over[name] = reason
    usable = [name for name in tables if name not in passed_over and name not in timeline]
    passed_over |= dict.fromkeys(_twins({name: tables[name] for name in usable}), "twin")
    numbers = {name: tables[name] for name in usable if not (name in passed_over or tables[name].predictors[0].levels)}
    passed_over |= dict.fromkeys(_ratios_of_y(numbers), "copy")
    parts = _parts_of_y(numbers)
    if timeline or set(usable) - {*parts, *passed_over}:  # with nothing else to go on, the sum is the answer
        passed_over |= dict.fromkeys(parts, "part")
    strongest = sorted(
        (name for name in usable if name not in passed_over), key=lambda name: -explained_alone(tables[name])
    )
    affordable = _most_affordable([tables[name] for name in strongest], most_rows // groups)
    passed_over |= dict.fromkeys(strongest[affordable:], "surplus")
    kept = {name: tables[name] for name in usable if name not in passed_over}
    passed_over |= dict.fromkeys(_coarser_labels(kept), "coarser")
    usable = [name for name in usable if name not in passed_over]
    label = next((name for name, reason in passed_over.items() if reason in ("id", "text")), None)
    typos = {
        name: fault
        for name, fault in faults.items()
        if np.mean(read_column(extract.block([name]), 0).kinds == Kind.NUMBER) >= _LEAST_FILLED
    }
    return ColumnRoles(y, [*timeline, *usable], timeline, _series_labels(tables, timeline), label, passed_over, typos)


def _outcome(extract: Extract) -> str:
    """The last column that is named as an amount, or else as another usual outcome, or else that can be predicted."""
    found: list[tuple[bool, bool, int, str]] = []
    for name, column in extract.columns.items():
        try:
            table = read_table(extract.block([name]), extract.block([name]), None, Options(as_is=True))
        except IntervalError:
            continue
        predictor = table.predictors[0]
        if not (predictor.is_date or predictor.periods or _is_id(table) or _TIME_NAME.search(fold(name))):
            adds_up = is_amount(name, symbol_of(column, table.y), table.y, over_time=False)
            found.append((adds_up, fold(name) in _USUAL_OUTCOMES, len(found), name))
    if not found:
        raise IntervalError(f"{extract.source} has no column of numbers to predict. Choose other data.")
    return max(found)[-1]


def _timeline(tables: dict[str, Table]) -> list[str]:
    """A column of dates or periods, or one of years with any part of the year. Of several, the first."""
    for width in range(min(len(tables), MOST_TIME_COLUMNS), 1, -1):  # whatever their headers, if any
        first = list(tables.values())[:width]
        with suppress(IntervalError):
            joined = len(x := _side_by_side(first)) and two_columns(tuple(table.predictors[0] for table in first), x)
            if joined:
                return list(tables)[: joined.width]
    years = [
        name
        for name, table in tables.items()
        if _TIME_NAME.search(fold(name)) and table.x.min() >= 1900 and table.x.max() <= 2100 and not (table.x % 1).any()
    ]
    parts = [
        name for name in tables if re.fullmatch(r"month|quarter|qtr|week|period", fold(name)) and name not in years
    ]
    for name, table in tables.items():
        predictor = table.predictors[0]
        is_unix_time = _STAMP_NAME.search(fold(name)) and table.x.min() >= _EARLIEST_STAMP
        if predictor.is_date or is_unix_time or (predictor.periods and not (years and name in parts)):
            return [name]
    if years:
        return [years[0], *parts[:1]]
    numbered = [name for name, table in tables.items() if not table.predictors[0].levels]
    return [name for name in numbered if name in parts or numbers_periods(name, tables[name].x[:, 0])][:1]


def _series_labels(tables: dict[str, Table], timeline: list[str]) -> list[str]:
    """The fewest columns of labels, up to three, within which no period repeats."""
    chosen: list[str] = []
    labelled = [name for name, table in tables.items() if table.predictors[0].levels and name not in timeline]

    def repeats(names: list[str]) -> int:
        rows = _side_by_side([tables[name] for name in names])
        return len(rows) - len(np.unique(rows, axis=0))

    labelled = [name for name in labelled if len(tables[name].predictors[0].levels) * 4 <= len(tables[name].y)]
    while timeline and repeats(timeline + chosen):
        if len(chosen) == 3 or not (rest := [name for name in labelled if name not in chosen]):
            return []
        chosen.append(min(rest, key=lambda name: repeats([*timeline, *chosen, name])))
    return [name for name in tables if name in chosen]


def _why_unusable(table: Table, most_rows: int, groups: int, is_alone: bool) -> Unusable | None:
    labels, x = table.predictors[0].levels, table.x[:, 0]
    if len(x) < _LEAST_FILLED * most_rows:
        return "sparse"
    if x.min() == x.max():
        return "constant"
    if is_alone and not labels:
        return None
    if _is_id(table):
        return "id"
    if len(labels) > min(_MOST_LABELS, len(x) / _ROWS_FOR_A_LABEL, len(x) / groups / 2):
        return "text"
    return "copy" if _is_made_from_y(table) else None


def _is_id(table: Table) -> bool:
    """Numbers that count the rows, or a name such as "Order ID" over values that are mostly different."""
    predictor, x = table.predictors[0], table.x[:, 0]
    if (x % 1).any():
        return False
    if not predictor.levels and len(x) >= 20 and (np.diff(x) == 1).all():
        return True
    name = fold(re.sub(r"(?<=[a-z])(?=I[Dd]$)", " ", predictor.name))
    return bool(_ID_NAME.search(name)) and (not predictor.levels or len(predictor.levels) > len(x) / 2)


def _is_made_from_y(table: Table) -> bool:
    """y in other units, its log or rank, bands of it, or a ratio or limit that is named after it."""
    predictor, x, y = table.predictors[0], table.x[:_SAMPLE_ROWS, 0], table.y[:_SAMPLE_ROWS]
    name = fold(predictor.name)
    if fold(table.y_name) in name and len(table.y_name) > 2 and _DERIVED_NAME.search(name):
        return True
    if len(y) < 20:
        return False
    if predictor.levels:  # in the order of y, each label comes in one run
        return int(np.count_nonzero(np.diff(x[np.lexsort((x, y))]))) < len(np.unique(x)) and _is_function(y, x)
    if len(np.unique(y)) == 2 and len(np.unique(np.column_stack([y, x == 0]), axis=0)) == 2 and 0 in x:
        return True  # zero for one outcome and never for the other, as an amount won is
    steps = np.diff(x[np.argsort(y, kind="stable")])
    return bool((steps >= 0).all() or (steps <= 0).all()) and _is_function(y, x)


def _twins(tables: dict[str, Table]) -> list[str]:
    """The columns of numbers that are an earlier one in other units."""
    names = [name for name, table in tables.items() if not table.predictors[0].levels]
    if len(names) < 2 or len(rows := _side_by_side([tables[name] for name in names])) < 20:
        return []
    with np.errstate(all="ignore"):
        are_alike = np.triu(np.abs(np.corrcoef(rows.T)) > 0.99999, 1)
    return [name for at, name in enumerate(names) if are_alike[:, at].any()]


def _parts_of_y(tables: dict[str, Table]) -> list[str]:
    """The columns that y is a plain sum or difference of, as profit is of revenue and costs. They predict nothing."""
    names = list(tables)[:_MOST_PARTS]
    if len(names) < 2:
        return []
    y, x = _with_y([tables[name] for name in names])
    *others, of_y = _sums_among(np.column_stack([x, y]))
    for _ in others:  # the parts of a part are parts too
        of_y = of_y.union(*(members for members in others if members & of_y))
    return [name for at, name in enumerate(names) if at in of_y]


def _sums_among(columns: Floats) -> list[set[int]]:
    """For each column that is a sum or difference of earlier ones, their places and its own. For any other, none."""
    found: list[set[int]] = []
    for at, values in enumerate(columns.T):
        earlier = [place for place, members in enumerate(found) if not members][: max(0, len(values) - 3)]
        signs = np.linalg.lstsq(columns[:, earlier], values, rcond=None)[0].round().clip(-1, 1)
        miss = np.abs(values - columns[:, earlier] @ signs).max(initial=0)
        is_sum = np.count_nonzero(signs) > 1 and miss <= _ROUNDED_SHARE * np.ptp(values)
        found.append({at, *compress(earlier, signs)} if is_sum else set())
    return found


def _ratios_of_y(tables: dict[str, Table]) -> list[str]:
    """The columns that are y times another, as clicks are of a click rate; or, if so named, a ratio of y and one."""
    names = list(tables)[:_MOST_PARTS]
    if len(names) < 2 or len((rows := _with_y([tables[name] for name in names]))[0]) < _FEWEST_FOR_A_RATIO:
        return []
    with np.errstate(all="ignore"):
        y, x = np.log(np.abs(rows[0]))[:, None], np.log(np.abs(rows[1]))  # products become sums
        allowed = _ROUNDED_RATIO * np.minimum(_spread(y), _spread(x))

        def is_among(at: int, made: Floats) -> bool:
            return bool((_spread(x[:, [at]] - made) < allowed).any())

        named = [at for at, name in enumerate(names) if _RATIO_NAME.search(fold(name))]
        ratios = [at for at in named if is_among(at, y - x) or is_among(at, x - y)]
        allowed[ratios] = 0  # y times such a ratio only gives back the column that it was made from
        return [name for at, name in enumerate(names) if at in ratios or is_among(at, y + x)]


def _spread(logs: Floats) -> Floats:
    """From each column's 10th percentile to its 90th. NaN where zeros, which have no log, reach that far."""
    low, high = np.quantile(np.where(np.isfinite(logs), logs, np.inf), [0.1, 0.9], axis=0)
    return np.where(np.isfinite(high), high - low, np.nan)


def _coarser_labels(tables: dict[str, Table]) -> list[str]:
    """The columns of labels that follow from another, as a grade does from a sub-grade, and would hide its effect."""
    labels = {name: len(table.predictors[0].levels) for name, table in tables.items() if table.predictors[0].levels}
    return [
        name
        for name, count in labels.items()
        if any(_is_function(*_side_by_side([tables[fine], tables[name]]).T) for fine in labels if labels[fine] > count)
    ]


def _with_y(tables: list[Table]) -> tuple[Floats, Floats]:
    """y and their x, in enough rows to show a sum or a ratio."""
    rows = _side_by_side([replace(tables[0], x=tables[0].y[:, None]), *tables])[:_ROWS_FOR_A_SUM]
    return rows[:, 0], rows[:, 1:]


def _side_by_side(tables: list[Table]) -> Floats:
    """Their x, in the first rows that all of them use."""
    rows = np.full((tables[0].size, len(tables)), np.nan)
    for at, table in enumerate(tables):
        rows[table.rows, at] = table.x[:, 0]
    return rows[~np.isnan(rows).any(axis=1)][:_SAMPLE_ROWS]


def _is_function(y: Floats, x: Floats) -> bool:
    return len(np.unique(np.column_stack([y, x]), axis=0)) == len(np.unique(y))


def explained_alone(table: Table) -> float:
    """The share of y's variance that this one column accounts for, less what chance would give it."""
    x, y, labels = table.x[:, 0], table.y, table.predictors[0].levels
    if labels:
        codes = x.astype(np.intp)
        x = (np.bincount(codes, y) / np.bincount(codes))[codes]
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.corrcoef(x, y)[0, 1] ** 2)) - max(1, len(labels) - 1) / len(y)


def _most_affordable(tables: list[Table], rows: int) -> int:
    """How many of these columns leave at least two rows for each term."""
    terms = np.cumsum([max(1, len(table.predictors[0].levels) - 1) for table in tables])
    return min(MOST_DRIVERS, max(1, int(np.count_nonzero(terms <= rows / 2))))
