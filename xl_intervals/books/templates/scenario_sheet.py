"""What the templates with several drivers share: the Scenarios sheet, and the chart of actual against expected."""

from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from xl_intervals.books import charts
from xl_intervals.books.charts import Axis, Cells, Series
from xl_intervals.books.templates.answer import NO_TARGET, Answer
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import MOST_DRIVERS, Data
from xl_intervals.books.templates.live import Live, as_column, filling, or_else, pad, say, unless
from xl_intervals.books.templates.plotted import AXIS_DIGITS
from xl_intervals.books.templates.samples import Sample
from xl_intervals.functions.declaration import Declaration
from xl_intervals.functions.worksheet.intervals import reg_prob

MOST_SCENARIOS = 30
DATA_HINT = "Paste at A1, with headers: a name for each row in A (or leave it empty), the outcome in B, drivers from C."
ALT_TEXT = "Scatter of each row's actual value against its expected one, with the line on which the two are equal."
TOP = 6  # the row of the first scenario


class ScenarioSheet:
    """Names in A and drivers in B to G, under the headers of Data. Results follow from H."""

    def __init__(
        self, answer: Answer, sample: Sample, cases: dict[str, list[Any]], what: str, height: int = MOST_SCENARIOS
    ) -> None:
        self._answer, self._height, self._next_column = answer, height, 1 + MOST_DRIVERS
        book, bottom = answer.book, TOP + height - 1
        order = "in the order of Data" if book.lambdas else "under the headers of Data"
        note = f"One {what.lower()} a row, up to {height}, with its drivers {order}."
        self.sheet = sheet = book.start_sheet("Scenarios", note)
        sheet.fit_to_pages(1, 1 + height // 100)
        if height > MOST_SCENARIOS:
            sheet.set_portrait()
        book.header(sheet, "A5", [what, *[""] * MOST_DRIVERS], [26, *[16] * MOST_DRIVERS, *[12] * 8])
        for number, name in enumerate([*sample.rows[0][2:], *[" "] * MOST_DRIVERS][:MOST_DRIVERS], 1):
            cell = f"INDEX(Data!$C:$H,1,{number})"
            header = Live(f'IF(AND({number}<=drivers,ISTEXT({cell})),{cell}," ")', name)
            book.put(sheet, f"{xl_col_to_name(number)}5", header, book.styles("header", align="right"))
        book.inputs(sheet, "A6", as_column(cases), height, "left")
        book.inputs(sheet, "B6", [[*row, *[None] * (MOST_DRIVERS - len(row))] for row in cases.values()], height)
        book.where(sheet, f"B6:G{bottom}", "COLUMN()>drivers+1", bg_color="#F3F4F6", font_strikeout=True)
        answer.mirror("A8", "Scenarios!A6", as_column(cases))

        self.hint = f"Edit {what.lower()}s on the Scenarios sheet. The first six show here; the total has them all."
        self.no_answer = (
            f"No answer yet: enter {what.lower()}s that suit your data on the Scenarios sheet, or see the checks."
        )
        self.x0 = Live("scenarios", (tuple(sample.rows[0][2:]), *map(tuple, cases.values())))
        if not book.lambdas:
            block = f"Scenarios!$B$5:$G${bottom}"
            book.name("scenarios", f"Scenarios!$B$5:INDEX({block},ROWS({block}),drivers)")
            filled = Live(f'SUMPRODUCT(1*(Scenarios!$B$6:$B${bottom}<>""))', len(cases))
            self.count = book.working("scenario_count", "Scenarios entered", filled)
            answer.cells("A14", say("Total of {n}", n=self.count), role="total")

    def results(
        self, name: str, result: Live, labels: Sequence[Live | str | None], corner: str = "", digits: str | None = None
    ) -> None:
        """Add the columns of a call on `x0`, except those whose label is None. An error shows as a blank."""
        book, rows = self._answer.book, result.value[1:]
        titles = {f"{name}_{number}": f"{name} {number}" for number in range(1, len(labels) + 1)}
        book.chart_columns(titles, filling(result, self._height + 1))
        kept = [(index, title) for index, title in enumerate(titles) if labels[index] is not None]
        cells = [
            [Live(f'IFERROR(INDEX({title},{number}),"")', row[index]) for index, title in kept]
            for number, row in enumerate(pad(rows, self._height), 2)
        ]
        first = self.columns(name, cells, [label for label in labels if label is not None], digits)
        if corner:  # of their first rows on the Answer sheet
            self._answer.mirror(corner, first, rows, digits)

    def total(self, function: Declaration, argument: Live, options: Live) -> Live:
        """One cell of a total over the scenarios, or a blank. Their header may give the result a label row."""
        summed = Live(f'{options.formula}&"; total; header"', f"{options.value}; total; header")
        result = self._answer.call(function, self.x0, argument, summed)
        return or_else(Live(f"INDEX({result.formula},2,1)", result.value[1][0]), "")

    def total_chance(self, target: float, options: Live) -> Live:
        """That the total reaches the Target cell."""
        return unless(NO_TARGET, "", self.total(reg_prob, Live("target", target), options))

    def columns(self, name: str, content: Any, labels: Sequence[Live | str], digits: str | None = None) -> str:
        """Add named columns of amounts, or of numbers in the format `digits`. Returns their first cell."""
        corner = self._add(labels)
        self._answer.book.name(name, self._answer.numbers(self.sheet, corner, content, digits))
        return f"Scenarios!{corner}"

    def inputs(self, name: str, label: str, values: Sequence[float]) -> str:
        book, corner = self._answer.book, self._add([label])
        book.name(name, book.inputs(self.sheet, corner, as_column(values), self._height))
        return f"Scenarios!{corner}"

    def _add(self, labels: Sequence[Live | str]) -> str:
        letter = xl_col_to_name(self._next_column)
        self._next_column += len(labels)
        self._answer.book.header(self.sheet, f"{letter}5", labels, left=0)
        return f"{letter}{TOP}"


def agreement_chart(book: Book, data: Data, title: Live, points: Sequence[Cells], more: Sequence[Series] = ()) -> Any:
    """`points` are the columns `point_x` (expected) and `point_y` (actual)."""
    values: list[Any] = list(points[0].values)
    ends = "{1;0}*MIN(point_x)+{0;1}*MAX(point_x)"
    equal = book.drawn(book.chart_column("equal", "Equal", ends, [min(values), max(values)]))
    rows = Series("Rows of Data", book.drawn(points[0]), book.drawn(points[1]))
    return charts.scatter_chart(
        book.workbook,
        book.label("agreement_title", title, "Actual against expected"),
        Axis(book.label("x_title", say("Expected {y}", y=data.y_name), "Expected"), AXIS_DIGITS),
        Axis(book.label("y_title", say("Actual {y}", y=data.y_name), "Actual"), AXIS_DIGITS),
        charts.over_points(rows, [Series("Actual = expected", equal, equal, "line"), *more]),
    )
