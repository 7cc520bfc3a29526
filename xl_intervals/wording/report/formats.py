"""A report's values as table columns and as text, each in the number format that suits it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.wording import numbers
from xl_intervals.wording.amounts import amount, amount_format, change, points_in_one
from xl_intervals.wording.document import ListColumn
from xl_intervals.wording.numbers import brief, percent
from xl_intervals.wording.report.names import bound_titles, capital, outcome, x_format, x_name


def margin_of(band: Band) -> float:
    """Half the width of the narrower ranges, since those need the most digits."""
    step = 1 + len(band.fit) // 1000
    margins = (band.upper[::step] - band.lower[::step]) / 2
    margins = margins[np.isfinite(margins) & (band.fit[::step] != 0)]  # a closed period needs no digits
    return float(np.quantile(margins, 0.25, method="lower")) if margins.size else math.nan


def band_format(study: Study, band: Band, symbol: str | None = None) -> str:
    return amount_format(band.fit, study.symbol if symbol is None else symbol, margin_of(band))


def result_columns(answers: Answers, results: Floats, symbol: str) -> list[ListColumn]:
    """For a table of results. What is unknown throughout gets no column."""
    study, (low, high) = answers.study, bound_titles(answers)
    fit, lower, upper, earlier, targets, chances = results.T
    number_format = band_format(study, Band(fit, lower, upper), symbol)
    is_rate = study.is_yes_no and symbol == "%"

    def format_of(*values: Floats) -> str:
        is_plain = not symbol and np.nan_to_num(np.abs(upper)).max(initial=0) <= 1e4
        return "#,##0" if is_plain and not (np.nan_to_num(values) % 1).any() else number_format

    expected = "Forecast" if study.is_forecast else capital(outcome(study, 24)) if is_rate else "Expected"
    columns = [ListColumn(expected, fit, number_format)]
    columns += [ListColumn(title, bound, format_of(lower, upper)) for title, bound in ((low, lower), (high, upper))]
    if np.isfinite(earlier).any():  # changes are rounded, or a tiny fall would show as -0.0
        growth = ListColumn("Growth", np.where(earlier > 0, fit / earlier - 1, np.nan).round(3), numbers.GROWTH)
        if points := points_in_one(symbol):
            growth = ListColumn("Change, in points", (points * (fit - earlier)).round(1), numbers.POINTS)
        columns.append(ListColumn("A year earlier", earlier, format_of(earlier)))
        columns += [growth] if np.isfinite(growth.values).any() else []
    if np.isfinite(chances).any():
        title = brief(answers.request.target_column or "Target", 24)
        target_format = "#,##0" if is_rate else format_of(targets)
        columns += [
            ListColumn(title, targets, target_format),
            ListColumn("Chance to reach it", chances, numbers.CHANCE),
        ]
    return columns


def ci_columns(answers: Answers, ci: Band, middle: str, number_format: str) -> list[ListColumn]:
    title = f"{capital(middle)}: {{}} ({percent(answers.request.level)} CI)"
    return [
        ListColumn(title.format("low"), ci.lower, number_format),
        ListColumn(title.format("high"), ci.upper, number_format),
    ]


def x_cells(study: Study, column: int, values: Floats) -> tuple[Any, str | None]:
    """For a table, with their number format."""
    number_format, predictor = x_format(study, column, values), study.table.predictors[column]
    if number_format is not None:
        return values, number_format
    distinct, places = np.unique(values, return_inverse=True)
    texts = np.array([predictor.write(value) if value == value else None for value in distinct.tolist()], dtype=object)
    return texts[places].tolist(), None


def x_column(answers: Answers, column: int, rows: Ints) -> ListColumn:
    values = answers.cases.x[rows, column]
    cells, number_format = x_cells(answers.study, column, values)
    cells = with_unread(cells, np.isnan(values), lambda at: answers.cases.cell(int(rows[at]), column))
    return ListColumn(x_name(answers.study, column), cells, number_format, widest=300)


def with_unread(cells: Any, is_unread: Mask, source_cell: Callable[[int], Any]) -> Any:
    """A column's cells, with those that could not be used as the user gave them."""
    given = {
        at: cell for at in np.flatnonzero(is_unread).tolist() if (cell := as_given(source_cell(at))) not in (None, "")
    }
    return [given.get(at, cell) for at, cell in enumerate(np.asarray(cells, object).tolist())] if given else cells


def as_given(cell: Any) -> str | float | None:
    if cell is None or cell != cell:
        return None
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool) and abs(cell) < 1e300
    return float(cell) if is_number else str(cell)


def difference(study: Study, value: float, margin: float) -> str:
    """A gap between two values of y, which for a percentage is in points."""
    if points := points_in_one(study.symbol):
        return f"{amount(points * value, '', 4 * points * margin)} percentage points"
    return amount(value, study.symbol, margin)


def against_earlier(value: float, earlier: float, symbol: str) -> str:
    """Such as "3.5% above". Empty where the two cannot be compared."""
    points = points_in_one(symbol)
    gap = (value - earlier) * points / 100 if points else value / earlier - 1 if earlier > 0 <= value else math.nan
    if not abs(gap) >= 5e-4:
        return "level with" if gap == gap else ""
    size = f"{100 * abs(gap):.1f} points" if points else change(gap)
    return f"{size} {'above' if gap > 0 else 'below'}"


def bounds_text(lower: float, upper: float, symbol: str, margin: float | None = None, word: str = "and") -> str:
    """Such as "$210 and $380"."""
    margin = (upper - lower) / 2 if margin is None else margin
    return f"{amount(lower, symbol, margin)} {word} {amount(upper, symbol, margin)}"
