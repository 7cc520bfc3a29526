"""The row of periods over a table that runs across."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.header import Rows, is_empty
from xl_intervals.inputs.periods.names import is_part_of_year, is_period, kind_of_figures, names_periods, period_named
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.headers import cell_as_name
from xl_intervals.inputs.text.months import names_like

PERIOD = "Period"  # what their row is called if it has no name
FEWEST_PERIODS = 4

_CODE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|[1-4]\d|5[0-3])")  # of a month or a week
_TWELVE = ("123456789101112", "JFMAMJJASOND")
_ROWS_SEARCHED = 30
_NEAR = 4  # rows
_CELLS_JUDGED = 60


@dataclass(frozen=True)
class PeriodRow:
    row: int
    cells: Sequence[Any]  # each with its year, where that stands in a row above
    head: Rows  # the sheet's top rows, of which those nearby may say what the periods or their figures are
    skipped: Collection[int] = ()  # columns that hold something else, such as the whole year or the budget
    kind: str = ""  # such as "Actual", where the columns of other kinds are skipped

    @cached_property
    def places(self) -> list[int]:
        """The columns to read."""
        return [
            at for at, cell in enumerate(self.cells) if at >= self.start and at not in self.skipped and is_period(cell)
        ]

    @cached_property
    def start(self) -> int:
        """A year in the corner, before its months, heads the side."""
        is_corner = len(self.cells) > 1 and is_part_of_year(self.cells[1]) and not is_part_of_year(self.cells[0])
        return next(at for at, cell in enumerate(self.cells) if at >= is_corner and is_period(cell))

    def answers_to(self, name: str) -> bool:
        above = self.head[self.row - 1][self.start :] if self.row else ()
        return names_periods(name) or fold(name) in (fold(cell_as_name(cell)) for cell in above)

    @cached_property
    def captions(self) -> dict[int, str]:
        """By column: a word such as "Total" among the periods, or "Actual" and "Forecast" in a row near them."""
        statuses = {}
        for row in self.head[max(self.row - _NEAR, 0) : self.row + _NEAR]:
            words = [cell_as_name(cell) for cell in _merged(row, len(self.cells))]
            kinds = {at: kind_of_figures(words[at]) for at in self.places}
            are_actual = [kind == "actual" for kind in kinds.values()]
            # Letters that are small, or that come and go, are footnotes or grades of quality.
            are_notes = any(words[at] in ascii_lowercase for at in kinds) or len(list(groupby(are_actual))) > 2
            if any(are_actual) and all(kinds.values()) and not are_notes:
                statuses = {at: "Actual" if kind == "actual" else "Plan" for at, kind in kinds.items()}
        return statuses | captions_by_row(self.cells)

    @property
    def remarks(self) -> list[Remark]:
        sentence = f'Each period has several columns. Only those under "{self.kind}" were read.'
        return [Remark("Columns", sentence)] if self.kind else []


def find_periods(head: Rows, fewest: int = FEWEST_PERIODS) -> PeriodRow | None:
    """The first row of periods. If they repeat, as a year does over its months, the finest row near it."""
    for at, row in enumerate(spelt_out(row, fewest) for row in head[:_ROWS_SEARCHED]):
        if not holds_periods(row, 1):
            continue
        found = [PeriodRow(at, row, head)] if holds_periods(row, fewest) else []
        repeats = len(set(filter(is_period, row))) < sum(map(is_period, row))
        for below, other in enumerate(head[at + 1 : at + 3], at + 1):
            if joined := _with_their_years(row, other) or _with_their_years(other, row):
                found.append(PeriodRow(below, joined, head, {at for at, cell in enumerate(joined) if is_empty(cell)}))
            elif repeats and holds_periods(other) and not any(map(is_part_of_year, other)):
                found.append(PeriodRow(below, other, head))
        if found:
            return _of_one_kind(max(reversed(found), key=lambda each: len({each.cells[at] for at in each.places})))
    return None


def _merged(row: Sequence[Any], width: int) -> list[Any]:
    """A merged cell keeps its text in its first column."""
    cells = [*row, *[None] * (width - len(row))]
    for at in range(1, len(cells)):
        cells[at] = cells[at - 1] if is_empty(cells[at]) else cells[at]
    return cells


def spelt_out(row: Sequence[Any], fewest: int = FEWEST_PERIODS) -> Sequence[Any]:
    """Periods that only their row shows: "Sales 2021" and on, 202401 and on, or 1 to 12 or J to D beside "Year"."""
    texts = [cell_as_name(cell) for cell in row]
    bare = _without_shared_words({text for text in texts if re.search(r"\d\d", text) and len(text) < 100})
    if len(bare) >= fewest and not is_period(min(bare)) and all(map(is_period, bare.values())):
        return [bare.get(text, cell) for text, cell in zip(texts, row, strict=True)]
    codes = [text for text in texts if text.isdecimal()]
    if len(set(codes)) >= FEWEST_PERIODS and all(map(_CODE.fullmatch, codes)):
        return [f"{text[:4]}-{text[4:]}" if text.isdecimal() else cell for text, cell in zip(texts, row, strict=True)]
    short = [at for at, text in enumerate(texts) if text.isdecimal() or len(text) == 1]
    are_twelve = len(short) == 12 and "".join(texts[at].lstrip("0") for at in short) in _TWELVE
    if are_twelve and any(map(names_periods, texts)):
        months = dict(zip(short, names_like({"Jan"}), strict=True))
        return [months.get(at, cell) for at, cell in enumerate(row)]
    return row


def _without_shared_words(texts: set[str]) -> dict[str, str]:
    """Each text without the words that all start and end with."""
    if len(texts) < 2:
        return {}
    start = re.sub(r"\d.*|(?<=[\W_])[^\W_]+$", "", _shared_start(texts))
    end = re.sub(r"\d.*", "", _shared_start({text[::-1] for text in texts}))
    return {text: text[len(start) : len(text) - len(end)] for text in texts}


def _shared_start(texts: set[str]) -> str:
    first, last = min(texts), max(texts)
    return next(first[:length] for length in range(len(first), -1, -1) if last.startswith(first[:length]))


def _of_one_kind(periods: PeriodRow) -> PeriodRow:
    """Where each period has several columns, such as Actual and Budget, only the actuals, or else the first kind."""
    start = periods.start
    under = periods.head[periods.row + 1] if periods.row + 1 < len(periods.head) else ()
    kinds = {at: cell_as_name(under[at]) for at in range(start, len(under)) if not is_empty(under[at])}
    counts = Counter(kinds.values())
    repeated = [kind for kind, count in counts.items() if count > 1]
    if len(repeated) < 2 or not all(any(map(str.isalpha, kind)) and not kind[0].isdigit() for kind in counts):
        return periods
    cells = _merged(periods.cells, len(under))
    if len({cells[at] for at in kinds}) == len(kinds):
        return periods  # one column for each period, perhaps with a flag under it
    kind = next((kind for kind in repeated if fold(kind).startswith("act")), repeated[0])
    return replace(
        periods, cells=cells, skipped={at for at in range(start, len(cells)) if kinds.get(at) != kind}, kind=kind
    )


def holds_periods(row: Sequence[Any], fewest: int = FEWEST_PERIODS) -> bool:
    cells = [cell for cell in row[:_CELLS_JUDGED] if not is_empty(cell)]
    periods = [cell for cell in cells if is_period(cell)]
    first = cells.index(periods[0]) if periods else 0  # the side's headers come before it
    return len(set(periods)) >= fewest and 2 * len(periods) > len(cells) - min(first, len(periods))


def _with_their_years(years: Sequence[Any], parts: Sequence[Any]) -> list[Any] | None:
    """A merged cell keeps its year in its first column."""
    if sum(map(is_part_of_year, parts[:_CELLS_JUDGED])) < FEWEST_PERIODS or not holds_periods(years, 1):
        return None
    joined, year = [], ""
    for at, part in enumerate(parts):
        if at < len(years) and (named := period_named(cell_as_name(years[at]))) and named.unit == "year":
            year = named.year
        if is_part_of_year(part):
            if not year:
                return None
            part = f"{year} {part.strip(' *')}"
        joined.append(part)
    return joined
