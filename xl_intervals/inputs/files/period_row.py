"""The row of periods over a table that runs across."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files.header import Rows, is_empty
from xl_intervals.inputs.periods.names import is_part_of_year, is_period, names_periods, period_named
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import ACTUAL, captions_by_row, rows_called
from xl_intervals.inputs.table.headers import cell_as_name
from xl_intervals.inputs.text.months import names_like

PERIOD = "Period"  # what their row is called if it has no name
FEWEST_PERIODS = 4

_MONTH_CODE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])")
_YEAR_IN_WORDS = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d.,])")
_MONTHS = {str(number): name for number, name in enumerate(names_like({"Jan"}), start=1)}
_ROWS_SEARCHED = 30
_CELLS_JUDGED = 60


@dataclass(frozen=True)
class PeriodRow:
    row: int
    cells: Sequence[Any]  # each with its year, where that stands in a row above
    above: Sequence[Any]  # the row over them, which may say what they are
    skipped: Collection[int] = ()  # columns that hold something else, such as the whole year or the budget
    under: Sequence[Any] = ()
    kind: str = ""  # such as "Actual", where the columns of other kinds are skipped

    @cached_property
    def places(self) -> list[int]:
        """The columns to read."""
        return [at for at, cell in enumerate(self.cells) if at not in self.skipped and is_period(cell)]

    @cached_property
    def start(self) -> int:
        return next(at for at, cell in enumerate(self.cells) if is_period(cell))

    def answers_to(self, name: str) -> bool:
        return names_periods(name) or fold(name) in (fold(cell_as_name(cell)) for cell in self.above[self.start :])

    @property
    def captions(self) -> dict[int, str]:
        """By column: a word such as "Total" among the periods, or "Actual" and "Forecast" over or under them."""
        beside = (_merged(row, len(self.cells)) for row in (self.above, self.under))
        statuses = [row for row in beside if len(rows_called(captions_by_row(row), ACTUAL)) > 2]
        return captions_by_row(self.cells, *statuses)

    @property
    def remarks(self) -> list[Remark]:
        sentence = f'Each period has several columns. Only those under "{self.kind}" were read.'
        return [Remark("Columns", sentence)] if self.kind else []


def find_periods(head: Rows, fewest: int = FEWEST_PERIODS) -> PeriodRow | None:
    for at, row in enumerate(_spelt_out(row, fewest) for row in head[:_ROWS_SEARCHED]):
        if holds_periods(row, 1):
            above = head[at - 1] if at else ()
            for below in (at + 2, at + 1):  # the finest first: months may stand under quarters
                if below < len(head) and (joined := _under_their_years(row, head[below])):
                    skipped = {column for column, cell in enumerate(joined) if is_empty(cell)}
                    return PeriodRow(below, joined, above, skipped, _row_under(head, below))
            if holds_periods(row, fewest):
                return _of_one_kind(PeriodRow(at, row, above, under=_row_under(head, at)))
    return None


def _row_under(head: Rows, row: int) -> Sequence[Any]:
    return head[row + 1] if row + 1 < len(head) else ()


def _merged(row: Sequence[Any], width: int) -> list[Any]:
    """A merged cell keeps its text in its first column."""
    cells = [*row, *[None] * (width - len(row))]
    for at in range(1, len(cells)):
        cells[at] = cells[at - 1] if is_empty(cells[at]) else cells[at]
    return cells


def _spelt_out(row: Sequence[Any], fewest: int) -> Sequence[Any]:
    """Periods that only their row shows: "Sales 2021" and on, 202401 and on, or 1 to 12 beside "Year"."""
    texts = [cell_as_name(cell) for cell in row]
    years = {text: found[0] for text in texts if (found := _YEAR_IN_WORDS.search(text))}
    wordings = {text.replace(year, "") for text, year in years.items()}
    if len(years) >= fewest and len(wordings) == 1 and not is_period(min(years)):
        return [years.get(text, cell) for text, cell in zip(texts, row, strict=True)]
    codes = [text for text in texts if text.isdecimal()]
    if len(set(codes)) >= FEWEST_PERIODS and all(map(_MONTH_CODE.fullmatch, codes)):
        return [f"{text[:4]}-{text[4:]}" if text.isdecimal() else cell for text, cell in zip(texts, row, strict=True)]
    if [code.lstrip("0") for code in codes] == list(_MONTHS) and any(map(names_periods, texts)):
        return [_MONTHS.get(text.lstrip("0"), cell) for text, cell in zip(texts, row, strict=True)]
    return row


def _of_one_kind(periods: PeriodRow) -> PeriodRow:
    """Where each period has several columns, such as Actual and Budget, only the actuals, or else the first kind."""
    start, under = periods.start, periods.under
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


def _under_their_years(years: Sequence[Any], parts: Sequence[Any]) -> list[Any] | None:
    """A merged cell keeps its year in its first column."""
    if sum(map(is_part_of_year, parts[:_CELLS_JUDGED])) < FEWEST_PERIODS:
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
