"""What each column of a table is good for, where the user has not said."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.periods.evidence import numbers_periods
from xl_intervals.inputs.periods.names import unit_in_header
from xl_intervals.inputs.predictors import TooManyLabels
from xl_intervals.inputs.table import Table, read_table
from xl_intervals.inputs.timeline.joined import MOST_TIME_COLUMNS, two_columns
from xl_intervals.study.meaning import is_amount, row_names, symbol_of
from xl_intervals.study.redundant import coarser_labels, is_made_from_y, parts_of_y, ratios_of_y, side_by_side, twins

Unusable = Literal[
    "unreadable", "sparse", "constant", "id", "text", "copy", "part", "twin", "coarser", "unasked", "no future",
    "surplus",
]  # fmt: skip

MOST_DRIVERS = 30
_MOST_LABELS = 50
_ROWS_FOR_A_LABEL = 3
_LEAST_FILLED = 0.7
_ID_NAME = re.compile(r"(^|[\s_.])(id|key|code|ref|sku|zip|postcode|no\.?|nr\.?|#)$|^(id|rownames|unnamed\b.*|row)$")
_USUAL_OUTCOMES = ("y", "outcome", "result", "price", "salary", "wage", "score", "churn", "default", "won", "converted")
_TIME_NAME = re.compile(r"\b(year|yr|fy|jahr|period|quarter|month|week|day|time)\b")


@dataclass(frozen=True)
class ColumnRoles:
    y: str
    x: list[str]  # the usable drivers, with the timeline first
    timeline: list[str]  # one column, or several such as Year and Month; empty if there is none
    by: list[str]  # the labels that make each period unique
    label: str | None
    passed_over: dict[str, Unusable]
    faults: dict[str, IntervalError]  # of the columns that are unreadable
    typos: dict[str, IntervalError]  # those in columns that hold numbers or dates but for a few cells

    @property
    def is_only_series(self) -> bool:
        """Whether the table holds one or more series over time, and no other driver."""
        return bool(self.timeline) and set(self.x) <= {*self.timeline, *self.by}


def propose(
    extract: Extract,
    y: str | None = None,
    taken: Sequence[str] = (),
    options: Options | None = None,
    grouped_by: Sequence[str] = (),
) -> ColumnRoles:
    """`taken` are columns that have another role already, those of `grouped_by` among them."""
    codes = group_codes(extract, grouped_by)
    groups = int(codes.max(initial=0)) + 1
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
    by = _series_labels(tables, timeline, codes)
    for name, table in tables.items():
        reason = None if name in timeline else _why_unusable(table, most_rows, groups, len(tables) == 1)
        if reason and not (reason == "copy" and name in (by or ())):
            passed_over[name] = reason
    usable = [name for name in tables if name not in passed_over and name not in timeline]
    passed_over |= dict.fromkeys(twins({name: tables[name] for name in usable}), "twin")
    numbers = {name: tables[name] for name in usable if not (name in passed_over or tables[name].predictors[0].levels)}
    passed_over |= dict.fromkeys(ratios_of_y(numbers, with_factors=by is not None), "copy")
    parts = parts_of_y(numbers)
    if timeline or set(usable) - {*parts, *passed_over}:  # with nothing else to go on, the sum is the answer
        passed_over |= dict.fromkeys(parts, "part")
    strongest = sorted(
        (name for name in usable if name not in passed_over), key=lambda name: -explained_alone(tables[name])
    )
    affordable = _most_affordable([tables[name] for name in strongest], most_rows // groups)
    passed_over |= dict.fromkeys(strongest[affordable:], "surplus")
    kept = {name: tables[name] for name in usable if name not in passed_over}
    passed_over |= dict.fromkeys(coarser_labels(kept), "coarser")
    usable = [name for name in usable if name not in passed_over]
    label = next((name for name, reason in passed_over.items() if reason in ("id", "text")), None)
    unreadable = {name: fault for name, fault in faults.items() if passed_over[name] == "unreadable"}
    typos = {
        name: fault
        for name, fault in faults.items()
        if np.mean(read_column(extract.block([name]), 0).kinds == Kind.NUMBER) >= _LEAST_FILLED
    }
    return ColumnRoles(y, [*timeline, *usable], timeline, by or [], label, passed_over, unreadable, typos)


def group_codes(extract: Extract, by: Sequence[str]) -> Ints:
    """A number from 0 for each row, the same where its cells in these columns are."""
    if not by:
        return np.zeros(extract.size, dtype=np.intp)
    codes: dict[tuple[str, ...], int] = {}
    labels = zip(*(row_names(extract, name, np.arange(extract.size)) for name in by), strict=True)
    return np.array([codes.setdefault(own, len(codes)) for own in labels], dtype=np.intp)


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
    """The first column of dates or periods that is about as fine as any; or else a year with its parts."""
    years = [
        name
        for name, table in tables.items()
        if _TIME_NAME.search(fold(name)) and table.x.min() >= 1900 and table.x.max() <= 2100 and not (table.x % 1).any()
    ]
    parts = [name for name in tables if unit_in_header(name) or fold(name) == "period"]
    parts = [name for name in parts if name not in years and not re.search("(month|quarter|week)s", fold(name))]
    parts.sort(key=lambda name: -len(np.unique(tables[name].x)))
    dated = [name for name, table in tables.items() if table.predictors[0].is_date or table.predictors[0].periods]
    found = [[name] for name in dated]
    for names in (*(list(tables)[:width] for width in range(MOST_TIME_COLUMNS, 1, -1)), [*years[:1], *parts[:1]]):
        with suppress(IntervalError):
            x = side_by_side([tables[name] for name in names]) if len(names) > 1 else np.empty(0)
            if len(x) and (joined := two_columns(tuple(tables[name].predictors[0] for name in names), x)):
                found.insert(0, names[: joined.width])
    if found:
        sizes = [len(np.unique(side_by_side([tables[name] for name in names]), axis=0)) for names in found]
        return next(names for names, size in zip(found, sizes, strict=True) if 3 * size > 2 * max(sizes))
    if years:
        return [years[0], *parts[:1]]
    numbered = [name for name, table in tables.items() if not table.predictors[0].levels]
    return [name for name in numbered if name in parts or numbers_periods(name, tables[name].x[:, 0])][:1]


def _series_labels(tables: dict[str, Table], timeline: list[str], groups: Ints) -> list[str] | None:
    """The fewest columns of labels, up to three, within which no period of a group repeats. None if there are none."""
    if not timeline:
        return None
    chosen: list[str] = []
    labelled = [name for name, table in tables.items() if table.predictors[0].levels and name not in timeline]

    def repeats(names: list[str]) -> int:
        first = tables[names[0]]
        rows = side_by_side(
            [replace(first, x=groups[first.rows, None].astype(float)), *(tables[name] for name in names)]
        )
        return len(rows) - len(np.unique(rows, axis=0))

    labelled = [name for name in labelled if len(tables[name].predictors[0].levels) * 4 <= len(tables[name].y)]
    while repeats(timeline + chosen):
        if len(chosen) == 3 or not (rest := [name for name in labelled if name not in chosen]):
            return None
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
    return "copy" if is_made_from_y(table) else None


def _is_id(table: Table) -> bool:
    """Numbers that count the rows, or a name such as "Order ID" over values that are mostly different."""
    predictor, x = table.predictors[0], table.x[:, 0]
    if (x % 1).any():
        return False
    if not predictor.levels and len(x) >= 20 and (np.diff(x) == 1).all():
        return True
    name = fold(re.sub(r"(?<=[a-z])(?=I[Dd]$)", " ", predictor.name))
    return bool(_ID_NAME.search(name)) and (not predictor.levels or len(predictor.levels) > len(x) / 2)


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
