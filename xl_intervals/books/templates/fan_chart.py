"""The forecast's fan: recent history, the forecast, and two shaded ranges that open from the last value."""

from typing import Any

import numpy as np

from xl_intervals.books import charts
from xl_intervals.books.charts import SHADE_POINTS, Axis, Cells, Series
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import Data
from xl_intervals.books.templates.live import Live, count_to, say
from xl_intervals.books.templates.periods import RECENT
from xl_intervals.books.templates.plotted import AXIS_DIGITS
from xl_intervals.books.templates.samples import Sample

MOST_PERIODS = 60
ALT_TEXT = "Line chart of recent history and the forecast, inside a fan of two shaded ranges that widen with time."


def fan_chart(book: Book, sample: Sample, data: Data, title: Live, level: Live, future: dict[str, list[float]]) -> Any:
    """`future` has the sample's values of the Periods sheet's columns: times, forecast and the four bounds, by name."""
    periods, count = len(future["times"]), len(sample.rows) - 1
    # A spreadsheet's own ticks fall on round numbers, which suit years and not date serials.
    zero = 45_292.0
    book.working("axis_zero", "Where 2024 begins, if the axis shows years", Live("IF(months>0,DATE(2024,1,1),0)", zero))

    def on_axis(name: str, times: str, values: Any) -> Cells:
        formula = f"IF(months>0,2024+({times}-axis_zero)/365.25,{times})"
        return book.chart_column(name, "On the axis", formula, [2024 + (time - zero) / 365.25 for time in values])

    book.working("shown_past", "Periods of history drawn", Live("MIN(past_count,MAX(72,6*periods))", count))
    k = count_to(RECENT)
    book.working("first_shown_t", "The first period drawn", Live("INDEX(past_t,shown_past)", sample.rows[1][0]))
    book.working("first_shown_y", "Its value", Live("INDEX(past_y,shown_past)", sample.rows[1][1]))
    book.working("last_y", "The last value", Live("INDEX(past_y,1)", sample.rows[-1][1]))
    times, values = ([*column[::-1], *column[:1] * (RECENT - count)] for column in map(sample.values, (0, 1)))
    history_x = on_axis("history_x", f"IF({k}<=shown_past,past_t,first_shown_t)", times)
    history_y = book.chart_column("history_y", "History", f"IF({k}<=shown_past,past_y,first_shown_y)", values)

    steps = range(MOST_PERIODS + 1)
    book.chart_column("fan_step", "Periods ahead", f"{count_to(MOST_PERIODS + 1)}-1", steps)
    fan = {}
    for name, values in future.items():
        start, first = ("last_t", sample.rows[-1][0]) if name == "times" else ("last_y", sample.rows[-1][1])
        found = f"LOOKUP(IF(fan_step>periods,periods,fan_step),{count_to(MOST_PERIODS)},future_{name})"
        formula = f"IF(fan_step=0,{start},{found})"
        column = [[first, *values][min(step, periods)] for step in steps]
        if name == "times":
            fan[name] = on_axis("fan_times", formula, column)
        else:
            fan[name] = book.chart_column(f"fan_{name}", name.replace("_", " ").capitalize(), formula, column)

    along = np.linspace(0, periods, SHADE_POINTS)
    position = f"periods*({count_to(SHADE_POINTS)}-1)/{SHADE_POINTS - 1}"
    book.chart_column("shade_step", "Shading: step", position, along.tolist())

    def between(name: str) -> tuple[str, Any]:
        before, after = (f"LOOKUP(INT(shade_step){more},fan_step,fan_{name})" for more in ("", "+1"))
        values = np.interp(along, steps, np.array(fan[name].values, dtype=float))
        return f"{before}+MOD(shade_step,1)*({after}-{before})", values

    def shade(name: str, lower: str, upper: str) -> Cells:
        (low, lows), (high, highs) = between(lower), between(upper)
        formula = f"IF(MOD({count_to(SHADE_POINTS)},2)=1,{low},{high})"
        return book.chart_column(name, "Shading", formula, charts.zigzag(along, lows, highs)[1].tolist())

    formula, positions = between("times")
    shade_x = book.chart_column("shade_x", "On the axis", formula, positions.tolist())
    outer = book.label("outer_legend", say("{p} range", p=level))
    return charts.scatter_chart(
        book.workbook,
        book.label("chart_title", title, "History, forecast and its ranges"),
        Axis(book.label("x_title", data.x_name, "Time"), "[<10000]General;d mmm yy"),
        Axis(book.label("y_title", data.y_name, "Value"), AXIS_DIGITS),
        [
            Series(outer, shade_x, book.drawn(shade("outer_shade", "lower", "upper")), "pale shade"),
            Series("50% range", shade_x, book.drawn(shade("inner_shade", "inner_lower", "inner_upper")), "shade"),
            Series(book.label("data_legend", data.y_name), history_x, history_y, "history"),
            Series("Forecast", fan["times"], book.drawn(fan["fit"]), "line"),
        ],
    )
