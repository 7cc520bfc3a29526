"""Calibration: standards in, unknowns read back with REG_INVERSE."""

from xl_intervals.books.templates import samples
from xl_intervals.books.templates.answer import TABLE_ROWS, Answer, has_option
from xl_intervals.books.templates.book import TYPED, Book
from xl_intervals.books.templates.data_sheet import write_pairs
from xl_intervals.books.templates.line_chart import ALT_TEXT, LineChart, bands_of
from xl_intervals.books.templates.live import (
    LEFT_OUT,
    Live,
    as_column,
    filling,
    fixed,
    linked,
    or_else,
    pad,
    say,
    unless,
    whole,
)
from xl_intervals.books.templates.model_sheet import write_model
from xl_intervals.books.templates.plotted import spread_of_points
from xl_intervals.functions.worksheet.intervals import reg_inverse

UNKNOWNS = [["Batch A", 0.452, 1.0], ["Batch B", 0.268, 1.0], ["Batch C", 0.641, 3.0], ["Batch D", 0.935, 1.0]]
_MOST_UNKNOWNS = 100
_NOT_BACKWARDS = 'Readings cannot be traced back under "adaptive". Choose another option.'
_NO_ANSWER = "No answer yet: enter a reading on the Unknowns sheet. The fit must clearly rise or fall, and reach it."
# REG_INVERSE refuses "adaptive".
_ADVICE = ((', or "adaptive"', ""), ('Add the option "adaptive"', 'Try the options "log y; log x"'))
_CHOICES = ("degree=2", "curve=1", "line only", "log y; log x", "log x", "log y", "no intercept")


def build() -> bytes:
    sample = samples.standards()
    book = Book("Read unknowns from a calibration", ["Answer", "Data", "Unknowns", "Checks", "Model"])
    data = write_pairs(book, sample, "Paste the standards at A1, with headers: known amounts in A, readings in B.")
    chart = LineChart(book, sample, data)

    answer = Answer(book, data)
    answer.set_level()
    answer.options(_CHOICES, "Empty for a straight line. For a curve, degree=2 or curve=1.")
    answer.unit(spread_of_points("x", sample.values(0)), of_x=True)
    answer.key(
        "Type or paste your readings on the Unknowns sheet. The first six show here.",
        "The range holds every amount that could well have given the reading.",
        'For standard addition, choose "line only" and enter a reading of 0.',
        'Where the spread grows with the amount, choose "log y; log x".',
    )

    sheet = book.start_page("Unknowns", "Where a reading is the mean of several, say how many: the range narrows.")
    labels: list[str | Live] = ["Unknown", data.y_name, "Readings averaged", data.x_name]
    labels += [*answer.bounds(), "Within the standards?"]
    book.header(sheet, "A4", labels, [22, *[14] * 6])
    names, readings, repeats = (as_column(column) for column in zip(*UNKNOWNS, strict=True))
    book.inputs(sheet, "A5", names, _MOST_UNKNOWNS, "left")
    book.name("readings", book.inputs(sheet, "B5", readings, _MOST_UNKNOWNS))
    book.name("repeats", book.inputs(sheet, "C5", repeats, _MOST_UNKNOWNS))
    rule = {"validate": "integer", "criteria": ">=", "value": 1, "error_message": "Enter a whole number from 1."}
    sheet.data_validation(f"C5:C{4 + _MOST_UNKNOWNS}", rule)

    y0, counts = Live("readings", readings), Live('IF(repeats="",1,repeats)', repeats)
    result = answer.call(reg_inverse, y0, answer.level_cell, answer.all_options(), LEFT_OUT, counts)
    found = result.value
    book.name("results", answer.amounts.put(sheet, "D5", filling(result, _MOST_UNKNOWNS)))
    book.name("amounts", f"Unknowns!$D$5:$D${4 + _MOST_UNKNOWNS}")
    within = ["No: below" if x < chart.low.value else "No: above" if x > chart.high.value else "Yes" for x, *_ in found]
    verdict = 'IF(amounts<x_low,"No: below",IF(amounts>x_high,"No: above","Yes"))'
    verdict = f'IF(ISNUMBER(amounts),{verdict},IF(ISNA(amounts),"No: off curve",""))'
    book.put(sheet, "G5", Live(verdict, pad(as_column(within), _MOST_UNKNOWNS)), book.styles("cell", align="right"))

    answer.table(labels)
    answer.mirror("A8", "Unknowns!A5", names)
    answer.mirror("B8", "Unknowns!B5", [row[1:] for row in UNKNOWNS], TYPED)
    results = linked("Unknowns", "D5", pad(found, TABLE_ROWS))
    answer.cells("D8", [[or_else(cell, "") for cell in row] for row in results])
    answer.mirror("G8", "Unknowns!G5", as_column(within), "General")
    amount, low, high = answer.amounts.said_along("D", 8, found[0])
    who = Live('IF(A8="","First unknown",A8)', names[0][0])
    outside = Live('SUMPRODUCT(1*(LEFT(Unknowns!$G$5:$G$104,2)="No"))', len(within) - within.count("Yes"))
    outside = book.working("unknowns_outside", "Unknowns outside the standards", outside)
    first = answer.with_range(say("{who}: {x} is about {amount}", who=who, x=data.x_name, amount=amount), low, high)
    count = Live("COUNT(readings)", len(found))
    second = say("Unknowns outside the standards, where the fit is untested: {n} of {all}.", n=outside, all=count)
    answer.headline(first, second, unless(has_option("adaptive"), _NOT_BACKWARDS, say(_NO_ANSWER)))
    model = answer.model_options()
    answer.checks(LEFT_OUT, model, _ADVICE)

    fit = write_model(answer, 11, model)
    used, r_squared = whole(fit.statistic("rows used")), fixed(fit.statistic("R²"), Live("4", 4))
    finding = or_else(say("The fit to {n} standards has R² = {r}", n=used, r=r_squared), "No fit yet")
    marks = [(row[0], reading) for row, (reading,) in zip(found, readings, strict=True)]
    chart.mark("Unknowns", "amounts", "readings", marks, _MOST_UNKNOWNS)
    drawn = chart.finish(finding, say("{p}%", p=answer.points), bands_of(answer, model), ("Amount", "Reading"))
    answer.chart(chart.heading, drawn, ALT_TEXT + " Diamonds mark the unknowns.")
    return answer.finish(
        "Which amount gave this reading, judging by standards whose amounts are known.",
        "Then enter up to 100 readings on the Unknowns sheet.",
        {
            "Method": "A least squares line or curve through the standards. REG_INVERSE inverts its prediction "
            "interval, so the range counts both the reading's noise and the doubt about the fit. It need not be "
            "symmetric, and it is #NUM! when the line is too flat to bound it. A curve must run one way over the "
            "standards, and gives #N/A for a reading that it never reaches.",
        },
    )
