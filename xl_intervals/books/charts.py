"""Native charts that look the same in Excel and Calc.

All are scatter charts, since Calc cannot combine a scatter with an area. A band is therefore shaded by one thick line
that zigzags between its bounds (`zigzag`). It is see-through: Excel draws the first series lowest, and Calc on top.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from xl_intervals.books import style
from xl_intervals.books.style import Workbook, Worksheet
from xl_intervals.wording.amounts import has_unit, scaled_digits, with_symbol
from xl_intervals.wording.document import Look
from xl_intervals.wording.numbers import DATE, MONTH

SHADE_POINTS = 501  # enough for the strokes to touch on a chart up to 760 pixels wide


@dataclass(frozen=True)
class Cells:
    """A run of cells down a column (row and column from 0), with the values that the chart saves for previews."""

    sheet: str
    row: int
    column: int
    values: Sequence[object]

    @property
    def reference(self) -> str:
        cells = xl_range_abs(self.row, self.column, self.row + len(self.values) - 1, self.column)
        return f"={quote_sheetname(self.sheet)}!{cells}"


Text = str | Cells  # one cell makes a label follow the sheet; in Calc only a series' name does


@dataclass(frozen=True)
class Series:
    name: Text | None  # None keeps it out of the legend
    x: Cells
    y: Cells
    look: Look = "points"


@dataclass(frozen=True)
class Axis:
    """Without bounds, the spreadsheet scales the axis to whatever the cells hold."""

    title: Text
    number_format: str = "General"
    low: float | None = None
    high: float | None = None
    step: float | None = None


def zigzag(x: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a "shade" series that fills a band whose bounds are given at ascending x."""
    xs, lows, highs = (np.asarray(values, dtype=float) for values in (x, lower, upper))
    dense = np.linspace(xs[0], xs[-1], SHADE_POINTS)
    return dense, np.where(np.arange(SHADE_POINTS) % 2, np.interp(dense, xs, highs), np.interp(dense, xs, lows))


def fitted_axis(title: Text, *values: ArrayLike, dates: bool = False, symbol: str = "") -> Axis:
    """An axis with round bounds just outside all the values. `dates` takes them as Excel serials."""
    numbers = np.concatenate([np.asarray(v, dtype=float).ravel() for v in values])
    numbers = numbers[np.isfinite(numbers)]
    if not numbers.size:
        return Axis(title)
    low, high = float(numbers.min()), float(numbers.max())
    if high - low <= 1e-12 * abs(high):
        room = 1 if dates else abs(high) / 10 or 1
        low, high = low - room, high + room
    return _date_axis(title, low, high) if dates else _number_axis(title, low, high, symbol)


def _number_axis(title: Text, low: float, high: float, symbol: str) -> Axis:
    size = max(abs(low), abs(high))
    rough = (high - low) / 8
    place = math.floor(math.log10(rough))
    step = next(m * 10.0**place for m in (1, 2, 5, 10) if m * 10.0**place >= rough)
    place = math.floor(math.log10(step) + 1e-9)
    if size >= 1e15 or place < -7:
        digits = f"0.{'0' * max(1, math.floor(math.log10(size)) - place)}E+00"
    elif low >= 1900 and high <= 2100 and not symbol:  # most likely years
        digits = "0" if place >= 0 else f"0.{'0' * -place}"
    elif symbol == "%":
        digits = scaled_digits(max(0, -place - 2), 0)
    else:
        power = max(0, min(math.floor(math.log10(size + step)), place + 1, 14) // 3) if size >= 1e5 else 0
        power = 0 if has_unit(symbol) else power
        digits = scaled_digits(max(0, 3 * power - place), power)
    pattern = with_symbol(digits, symbol)
    pattern = f"{pattern};-{pattern};{with_symbol('0', symbol)}" if low <= step else pattern  # a plain 0, not 0k
    return Axis(title, pattern, math.floor(low / step) * step, math.ceil(high / step) * step, step)


def _date_axis(title: Text, low: float, high: float) -> Axis:
    rough = (high - low) / 7
    if rough <= 14:
        step = next(days for days in (1 / 24, 1 / 8, 1 / 4, 1, 2, 7, 14) if days >= rough)
        start, number_format = math.floor(low), DATE if step >= 1 else "d mmm hh:mm"
    else:
        # Ticks are evenly spaced and months are not: the longest such span keeps each tick in the month it names.
        spans = {1: 31, 2: 62, 3: 92, 6: 184, 12: 366, 24: 731, 60: 1827}
        months = next((m for m, days in spans.items() if days >= rough), 120 * math.ceil(rough / 3653))
        epoch = np.datetime64("1899-12-30")
        first = int((epoch + math.floor(low)).astype("datetime64[M]").astype(int))
        start = int((np.datetime64(first - first % min(months, 12), "M") - epoch).astype(int))
        step, number_format = spans.get(months, months // 120 * 3653), "yyyy" if months >= 12 else MONTH
    return Axis(title, number_format, start, start + math.ceil((high - start) / step) * step, step)


def scatter_chart(workbook: Workbook, title: Text, x_axis: Axis, y_axis: Axis, series: Sequence[Series]) -> Any:
    """Any mix of points, lines and shades, drawn in the order given."""
    chart = workbook.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    for one in series:
        chart.add_series(_points(one.x, one.y) | _label(one.name or " ", "name_data") | _look(one))
    _frame(chart, title, x_axis, y_axis)
    unnamed = [index for index, one in enumerate(series) if one.name is None]
    if len(series) - len(unnamed) > 1:
        chart.set_legend({"position": "bottom", "font": _font(10, style.INK), "delete_series": unnamed})
    else:
        chart.set_legend({"none": True})
    return chart


def over_points(points: Series, others: Sequence[Series]) -> list[Series]:
    """Excel draws the last series on top and Calc the first, so what a crowd of points must not hide comes twice."""
    return [*(replace(series, name=None) for series in others), points, *others]


def bar_chart(
    workbook: Workbook, title: Text, axis: Axis, names: Cells, values: Cells, labels: str, whiskers: Sequence[Cells]
) -> Any:
    """Bars from the top down. They get `whiskers` that reach so far below and above, or else labels in that format."""
    chart = workbook.add_chart({"type": "bar"})
    gap = 45 if all(names.values) else 0  # where some rows have no name, those are the gaps
    look: dict[str, Any] = {"fill": {"color": style.LIGHT_BLUE if whiskers else style.NAVY}, "gap": gap}
    if whiskers:
        look["y_error_bars"] = {"type": "custom", "line": {"color": style.NAVY, "width": 1.25}}
        look["y_error_bars"]["end_style"] = 1 if gap else 0  # an empty row would show its caps
        for side, cells in zip(("minus", "plus"), whiskers, strict=True):
            look["y_error_bars"] |= {f"{side}_values": cells.reference, f"{side}_data": list(cells.values)}
    else:
        look["data_labels"] = {"value": True, "num_format": labels, "font": _font(10, style.INK)}
    chart.add_series(_points(names, values) | look)
    _frame(chart, title, axis, Axis(""))
    chart.set_x_axis(_axis(axis, gridlines=True) | {"crossing": None, "label_position": "next_to"})
    names_axis = {"reverse": True, "crossing": "max", "interval_unit": 1, "num_font": _font(10, style.INK)}
    chart.set_y_axis(_axis(Axis(""), gridlines=False) | names_axis | {"major_tick_mark": "none"})
    chart.set_legend({"none": True})
    return chart


def place(
    sheet: Worksheet, row: int, column: int, chart: Any, alt_text: str, size: tuple[int, int] = (720, 400)
) -> None:
    """Put a chart's top left corner in a cell. `size` is in pixels; a default row is 20 high."""
    chart.set_size({"width": size[0], "height": size[1]})
    sheet.insert_chart(row, column, chart, {"description": alt_text, "object_position": 2})


def _points(x: Cells, y: Cells) -> dict[str, Any]:
    return {
        "categories": x.reference,
        "categories_data": list(x.values),
        "values": y.reference,
        "values_data": list(y.values),
    }


def _frame(chart: Any, title: Text, x_axis: Axis, y_axis: Axis) -> None:
    chart.set_title(_label(title) | {"name_font": _font(13, style.INK, bold=True)})
    chart.set_x_axis(_axis(x_axis, gridlines=False))
    chart.set_y_axis(_axis(y_axis, gridlines=True))
    chart.set_chartarea({"border": {"color": style.RULE}, "fill": {"color": "#FFFFFF"}})
    chart.show_hidden_data()


def _look(series: Series) -> dict[str, Any]:
    def marker(shape: str, size: int, fill: str, border: str) -> dict[str, Any]:
        options = {"type": shape, "size": size, "fill": {"color": fill}, "border": {"color": border}}
        return {"marker": options, "line": {"none": True}}

    def line(colour: str, width: float, **extras: object) -> dict[str, Any]:
        return {"marker": {"type": "none"}, "line": {"color": colour, "width": width, **extras}}

    distinct_points = len(set(zip(series.x.values, series.y.values, strict=True)))
    looks: dict[Look, dict[str, Any]] = {
        "points": marker("circle", 5 if distinct_points <= 300 else 3, style.MUTED, style.MUTED),
        "flagged": marker("triangle", 10, "#B3261E", "#B3261E"),
        "scenarios": marker("diamond", 11, style.ORANGE, "#FFFFFF"),
        "line": line(style.NAVY, 2),
        "history": line(style.MUTED, 1.5),
        "dashed": line(style.ORANGE, 1.5, dash_type="dash"),
        "guide": line(style.MUTED, 1),
        "shade": line(style.BLUE, 2.5, transparency=72),
        "pale shade": line(style.BLUE, 2.5, transparency=84),
    }
    return looks[series.look]


def _label(text: Text, data_key: str = "data") -> dict[str, Any]:
    if isinstance(text, Cells):
        return {"name": text.reference, data_key: list(text.values)}
    # XlsxWriter takes text like "Sales!A1" for a reference; an invisible joiner keeps it text.
    return {"name": text.replace("!", "!\u2060")}


def _font(size: int, colour: str, bold: bool = False) -> dict[str, Any]:
    return {"name": style.FONT, "size": size, "color": colour, "bold": bold}


def _axis(axis: Axis, gridlines: bool) -> dict[str, Any]:
    return _label(axis.title) | {
        "name_font": _font(10, style.INK),
        "num_font": _font(10, style.MUTED),
        "num_format": axis.number_format,
        "min": axis.low,
        "max": axis.high,
        "major_unit": axis.step,
        "label_position": "low",
        "crossing": "min",
        "line": {"color": "#AAB2BA"},
        "major_gridlines": {"visible": gridlines, "line": {"color": "#E8EBEE", "width": 0.75}},
    }
