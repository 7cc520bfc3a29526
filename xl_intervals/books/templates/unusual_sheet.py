"""The Unusual sheet: the rows that are furthest out of line, and a chart of all rows."""

from typing import Any

from xl_intervals.books import charts
from xl_intervals.books.charts import Series
from xl_intervals.books.templates.answer import LEVEL, Answer
from xl_intervals.books.templates.data_sheet import SHOWN_ROWS
from xl_intervals.books.templates.live import Live, count_to, filling, or_else, pad, say, whole
from xl_intervals.books.templates.plotted import plot_points
from xl_intervals.books.templates.samples import Sample
from xl_intervals.books.templates.scenario_sheet import ALT_TEXT, agreement_chart
from xl_intervals.functions.worksheet.tables import reg_unusual

_LISTED = 30


def write_unusual(answer: Answer, sample: Sample) -> Live:
    """Returns a sentence on how many rows are unusual."""
    book, data = answer.book, answer.data
    titles = {"row_expected": "Expected", "row_lower": "From", "row_upper": "To", "row_flag": "Unusual?"}
    # The call fills the block by itself: inside INDEX, Excel might make it once for each of 20,000 cells.
    judged = answer.call(reg_unusual, Live(str(LEVEL), LEVEL), answer.model_options(f"rows={SHOWN_ROWS}"))
    book.chart_columns(titles, filling(judged, SHOWN_ROWS))
    rows = [(actual, *result) for actual, result in zip(sample.values(1), judged.value[1:], strict=False)]
    pairs = [(expected, actual) for actual, expected, *_ in rows]
    points = plot_points(book, "point", "row_expected", "top_ys", [None, *pairs], SHOWN_ROWS, "1")

    # 1, -1 or 0. Without &"", Calc finds no text from an add-in equal to any other.
    sides = [{"high": 1, "low": -1}.get(flag, 0) for *_, flag in rows]
    side = 'IFERROR((row_flag&""="high")-(row_flag&""="low"),0)'
    book.chart_column("row_side", "Above or below", side, [0, *sides], SHOWN_ROWS, 0)

    # How many times the range's reach on that side a row is off by; the row number breaks ties.
    reach = "IF(row_side=1,row_upper,row_lower)-row_expected"
    formula = f"IF(row_side<>0,IFERROR((point_y-row_expected)/({reach}),10^6)"
    formula += f"-{count_to(SHOWN_ROWS)}/10^9,0)"
    distances = [
        (actual - expected) / ((upper if flag == "high" else lower) - expected) - number / 1e9 if flag else 0
        for number, (actual, expected, lower, upper, flag) in enumerate(rows, 2)
    ]
    book.chart_column("row_distance", "How far out", formula, [0, *distances], SHOWN_ROWS, 0)
    worst = sorted((i for i, distance in enumerate(distances) if distance), key=lambda i: -distances[i])
    count = book.working("unusual_rows", "How many rows are unusual", Live('COUNTIF(row_distance,">0")', len(worst)))

    note = f"Each judged by a fit without it. The {_LISTED} furthest out at most. Chance alone flags 1 row in 20."
    sheet = book.start_sheet("Unusual", note, "Unusual rows")
    sheet.fit_to_pages(1, 1)
    labels: list[str | Live] = ["Row of Data", "Name", "Which way", data.y_name, "Expected", "Usual from", "to"]
    book.header(sheet, "A4", labels, [12, 30, 11, *[12] * 4, 2], left=3)
    numbers = f'IF({count_to(_LISTED)}<=unusual_rows,MATCH(LARGE(row_distance,{count_to(_LISTED)}),row_distance,0),"")'
    text = book.styles("text", align="left")
    book.name("listed", book.put(sheet, "A5", Live(numbers, pad([[i + 2] for i in worst], _LISTED)), text))

    def listed(source: str, values: list[Any]) -> Live:
        return Live(f'IF(listed="","",INDEX({source},listed))', pad([[values[i]] for i in worst], _LISTED))

    names = listed("top_labels", sample.values(0))
    book.put(sheet, "B5", names, book.styles("text", "General;-General;", align="left"))  # a blank name reads as 0
    book.put(sheet, "C5", listed("row_flag", [row[4] for row in rows]), text)
    for index, source in enumerate(("point_y", "row_expected", "row_lower", "row_upper")):
        answer.amounts.put(sheet, f"{'DEFG'[index]}5", listed(source, [row[index] for row in rows]), "text")

    last = _LISTED + 4
    flagged = plot_points(
        book, "flag", f"Unusual!$E$5:$E${last}", f"Unusual!$D$5:$D${last}", [pairs[i] for i in worst], _LISTED, "1"
    )
    marks = Series("Unusual", book.drawn(flagged[0]), book.drawn(flagged[1]), "flagged")
    total = Live("SUM(point_drawn)", len(rows))
    finding = or_else(say("Rows out of line: {k} of {n}", k=whole(count), n=whole(total)), "No fit yet")
    chart = agreement_chart(book, data, finding, points, [marks])
    charts.place(sheet, 3, 8, chart, ALT_TEXT + " Triangles mark unusual rows.", (760, 520))
    return finding
