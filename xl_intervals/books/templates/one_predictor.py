"""One predictor: scenarios, both intervals and the classic chart."""

from xl_intervals.books.templates import samples
from xl_intervals.books.templates.answer import COLUMNS, KEY, TABLE_ROWS, TWO_RANGES, Answer
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import write_pairs
from xl_intervals.books.templates.line_chart import ALT_TEXT, LineChart, bands_of
from xl_intervals.books.templates.live import (
    Live,
    as_column,
    cell_of,
    column_of,
    either,
    fixed,
    or_else,
    pad,
    percent,
    quoted,
    say,
    unless,
    until_pasted,
)
from xl_intervals.books.templates.model_sheet import write_model
from xl_intervals.books.templates.plotted import spread_of_points
from xl_intervals.functions.declaration import Declaration
from xl_intervals.functions.worksheet.intervals import reg_ci, reg_pi
from xl_intervals.wording.numbers import DATE

SCENARIOS = {"Plan": 40.0, "Cut back": 20.0, "Push": 55.0}
_QUARTILES = {"Typical": 2, "Low": 1, "High": 3}  # the scenarios that pasted data start with
# Numbers that could be dates from 1970 to 2100, under such a header or in such a format.
_DATE_SIGNS = [f'ISNUMBER(SEARCH("{word}",x_name))' for word in ("date", "day", "week", "month", "quarter", "period")]
_DATE_SIGNS.append('IFERROR(LEFT(CELL("format",INDEX(Data!$A:$A,3)),1)="D",FALSE)')
_X_IS_DATE = f"IFERROR(AND(x_low>=25569,x_high<=73415,OR({','.join(_DATE_SIGNS)})),FALSE)"


def build() -> bytes:
    sample = samples.campaigns()
    book = Book("Predict from one driver", ["Answer", "Data", "Checks", "Model"])
    data = write_pairs(book, sample, "Paste at A1, with headers: the driver (x) in column A, the outcome (y) in B.")
    chart = LineChart(book, sample, data)

    answer = Answer(book, data)
    answer.set_level()
    sheet = answer.sheet
    choices = ["log y", "log x", "log y; log x", "degree=2", "curve=1", "adaptive", "no intercept", "one-sided"]
    answer.options(choices, "Leave empty for a straight line. The checks suggest one where it helps.")
    answer.unit(spread_of_points("y", sample.values(1)))
    answer.key(*KEY)
    answer.table(["Scenario", data.x_name, answer.expected(), *answer.both_bounds()])
    names = [until_pasted(name, quoted(own)) for name, own in zip(SCENARIOS, _QUARTILES, strict=True)]
    book.inputs(sheet, "A8", as_column(names), TABLE_ROWS, "left")
    starts = [
        [until_pasted(x, f'IFERROR(ROUND(QUARTILE(xs,{quartile}),2-INT(LOG10(x_high-x_low))),"")')]
        for x, quartile in zip(SCENARIOS.values(), _QUARTILES.values(), strict=True)
    ]
    book.name("scenarios", book.inputs(sheet, "B8", starts, TABLE_ROWS))
    book.working("x_is_date", "Is x a date?", Live(_X_IS_DATE, False))
    book.where(sheet, f"B8:B{7 + TABLE_ROWS}", "x_is_date", num_format=DATE)
    parts = [(reg_pi, part) for part in COLUMNS] + [(reg_ci, part) for part in COLUMNS[1:]]

    def result(x0: Live, function: Declaration, part: str) -> Live:
        found = answer.call(function, x0, answer.level_cell, answer.all_options(part))
        return unless(f'{x0.formula}=""', "", cell_of(found))

    cells = pad(as_column(SCENARIOS.values()), TABLE_ROWS)
    results = [[result(Live(f"$B{row}", ((x,),)), *part) for part in parts] for row, (x,) in enumerate(cells, 8)]
    book.name("results", answer.cells("C8", results))
    answer.prediction(next(iter(SCENARIOS)), [cell.value for cell in results[0]], "C")
    answer.checks(column_of("scenarios", SCENARIOS.values()), answer.all_options())

    fit = write_model(answer, 11, answer.model_options())
    share = percent(fit.statistic("R²"))
    finding = say("{x} explains {share} of the variation in {y}", x=data.x_name, y=data.y_name, share=share)
    marks = [(x, row[0].value) for x, row in zip(SCENARIOS.values(), results, strict=False)]
    chart.mark("Scenarios", "scenarios", "Answer!$C$8:$C$13", marks, TABLE_ROWS)
    step = _step(answer, fit.coefficients[1][1])
    heading = or_else(unless('OR(options<>"",ISERROR(x_low))', chart.heading, step), "No fit yet")
    drawn = chart.finish(or_else(finding, "No fit yet"), answer.level, bands_of(answer, answer.all_options()))
    answer.chart(heading, drawn, ALT_TEXT)
    return answer.finish(
        "What to expect at a given value of one driver, and how far off that may be.",
        "Then type your scenarios in the yellow cells of the Answer sheet.",
        {
            "The two ranges": TWO_RANGES,
            "Method": "Least squares, with REG_PI and REG_CI. For a series over time, use the forecast template.",
        },
    )


def _step(answer: Answer, slope: float) -> Live:
    """The slope in words, to three digits."""
    answer.book.working("slope", "The slope", Live("INDEX(coefficients,2,2)", slope))
    size = Live('ABS(slope)*IF(symbol="%",100,1)', abs(slope))
    return say(
        "{when}, {y} {moves} by about {sign}{size}{points}",
        when=unless("x_is_date", "With each day", say("When {x} goes up by 1", x=answer.data.x_name)),
        y=answer.data.y_name,
        moves=either("slope<0", slope < 0, "falls", "rises"),
        sign=Live("said_before", ""),
        size=fixed(size, Live(f"MAX(0,MIN(15,2-INT(LOG10({size.formula}))))", 2)),
        points=either('symbol="%"', False, " points", ""),
    )
