"""The scatter of y on one x, with its line, shaded CI and dashed PI, all following the Data sheet."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from xl_intervals.books import charts
from xl_intervals.books.charts import SHADE_POINTS, Axis, Cells, Series
from xl_intervals.books.templates.answer import Answer
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import IN_USE, SHOWN_ROWS, Data
from xl_intervals.books.templates.live import Live, column_of, count_to, say
from xl_intervals.books.templates.plotted import AXIS_DIGITS, plot_points
from xl_intervals.books.templates.samples import Sample
from xl_intervals.functions.declaration import Declaration
from xl_intervals.functions.worksheet.intervals import reg_ci, reg_pi

_CURVE_POINTS = 41
ALT_TEXT = "Scatter of the data with the fitted line, a shaded confidence interval and a dashed prediction interval."

# From REG_CI or REG_PI and a column of x, to the fit and its two bounds.
Bands = Callable[[Declaration, Live], Live]


def bands_of(answer: Answer, options: Live) -> Bands:
    return lambda function, x: answer.call(function, x, answer.level_cell, options)


class LineChart:
    def __init__(self, book: Book, sample: Sample, data: Data) -> None:
        self._book, self._data = book, data
        self._points = plot_points(book, "point", "top_xs", "top_ys", [None, *sample.rows[1:]], SHOWN_ROWS, IN_USE)
        self.low = book.working("x_low", "The smallest x", Live("MIN(point_x)", min(sample.values(0))))
        self.high = book.working("x_high", "The largest x", Live("MAX(point_x)", max(sample.values(0))))
        self._marks: list[Series] = []
        self._reach = [self.low.value, self.high.value]

        self.heading = say("{y} against {x}", y=data.y_name, x=data.x_name)

    def mark(self, legend: str, x: str, y: str, pairs: Sequence[Sequence[float] | None], height: int) -> None:
        """Draw scenarios, except those so far from the data (the sample's, mostly) that they would squash it."""
        near = f"ABS({x}-(x_low+x_high)/2)<=x_high-x_low"
        marks = plot_points(self._book, "mark", x, y, pairs, height, near)
        self._marks.append(Series(legend, self._book.drawn(marks[0]), self._book.drawn(marks[1]), "scenarios"))
        self._reach += marks[0].values

    def finish(self, title: Live, level: Live, bands: Bands, axes: tuple[str, str] = ("Predictor", "Outcome")) -> Any:
        book, data = self._book, self._data
        for name, end, value in (("from", "MIN", min(self._reach)), ("to", "MAX", max(self._reach))):
            reach = f"IFERROR({end}(x_low,x_high,mark_x),{end}(x_low,x_high))"
            book.working(f"curve_{name}", f"The curves run {name}", Live(reach, value))

        def grid(name: str, count: int) -> Cells:
            formula = f"curve_from+(curve_to-curve_from)*({count_to(count)}-1)/{count - 1}"
            return book.chart_column(
                name, "x", formula, np.linspace(min(self._reach), max(self._reach), count).tolist()
            )

        curve_x = grid("curve_x", _CURVE_POINTS)
        titles = {"curve_fit": "Line", "curve_lower": "PI from", "curve_upper": "PI to"}
        fit, lower, upper = map(
            book.drawn, book.chart_columns(titles, bands(reg_pi, column_of("curve_x", curve_x.values)))
        )
        shade_x = grid("shade_x", SHADE_POINTS)
        titles = {"shade_fit": "Line", "shade_lower": "CI from", "shade_upper": "CI to"}
        _, *bounds = book.chart_columns(titles, bands(reg_ci, column_of("shade_x", shade_x.values)))
        zigzag = f"IF(MOD({count_to(SHADE_POINTS)},2)=1,shade_lower,shade_upper)"
        shade = book.chart_column("shade_y", "Shading", zigzag, [bounds[i % 2].values[i] for i in range(SHADE_POINTS)])

        ci = Series(book.label("ci_legend", say("Average ({p} CI)", p=level)), shade_x, book.drawn(shade), "shade")
        lines = [
            Series(None, curve_x, fit, "line"),
            Series(book.label("pi_legend", say("One case ({p} PI)", p=level)), curve_x, lower, "dashed"),
            Series(None, curve_x, upper, "dashed"),
        ]
        points = Series(book.label("data_legend", data.y_name), *self._points)
        series = [ci, *charts.over_points(points, [*lines, *self._marks])]
        return charts.scatter_chart(
            book.workbook,
            book.label("chart_title", title, "The data, the fit and its two ranges"),
            Axis(book.label("x_title", data.x_name, f"{axes[0]} (x)"), AXIS_DIGITS),
            Axis(book.label("y_title", data.y_name, f"{axes[1]} (y)"), AXIS_DIGITS),
            series,
        )
