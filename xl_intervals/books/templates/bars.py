"""Bars that spread over their chart, however few the data give.

A chart has a fixed number of rows, and Calc cannot size its range by a formula. So it gets two for each bar that it
may need, and the bars in use are dealt out evenly among them.
"""

from collections.abc import Sequence
from typing import Any

from xl_intervals.books.charts import Cells
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.live import Live, count_to, quoted


class Bars:
    def __init__(self, book: Book, count: Live, most: int) -> None:
        self._book, self._most, rows = book, most, 2 * most
        count = book.working("bar_count", "Bars drawn", Live(f"MAX(1,MIN({most},{count.formula}))", count.value))
        step = book.working(
            "bar_step", "Rows from one to the next", Live(f"INT({rows}/bar_count)", rows // count.value)
        )
        first = Live(f"INT(({rows + 1}-bar_step*(bar_count-1))/2)", (rows + 1 - step.value * (count.value - 1)) // 2)
        book.working("bar_first", "The row of the first", first)
        self._numbers = [0] * rows
        for number in range(count.value):
            self._numbers[first.value - 1 + number * step.value] = number + 1
        number_at = f"(({count_to(rows)}-bar_first)/bar_step+1)"
        is_bar = f"({number_at}=INT({number_at}))*({number_at}>=1)*({number_at}<=bar_count)"
        book.chart_column("bar_number", "Which bar", f"IF({is_bar},{number_at},0)", self._numbers)

    def column(self, name: str, formula: str, values: Sequence[Any], blank: str | int = 0) -> Cells:
        """`formula` gives a column with a row for each bar that may be needed, and `values` are the sample's."""
        self._book.chart_column(f"{name}_listed", "Bars in order", formula, values, self._most, blank)
        found = f"LOOKUP(bar_number,{count_to(self._most)},{name}_listed)"
        dealt = f"IF(bar_number>0,{found},{quoted(blank) if isinstance(blank, str) else blank})"
        saved = [values[number - 1] if number else blank for number in self._numbers]
        return self._book.drawn(self._book.chart_column(name, "Bars", dealt, saved))
