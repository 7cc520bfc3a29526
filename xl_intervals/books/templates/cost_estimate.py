"""A cost estimate: a log-log model and its equation, each item's P50, mean and P80, and the total's S-curve."""

from typing import Any

from xl_intervals.books import charts
from xl_intervals.books.charts import Axis, Series, Text
from xl_intervals.books.templates import samples
from xl_intervals.books.templates.amounts import spread_of
from xl_intervals.books.templates.answer import Answer
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import IN_USE, write_drivers
from xl_intervals.books.templates.equation import write_equation
from xl_intervals.books.templates.live import LINE_BREAK, Live, column_of, count_to, or_else, say
from xl_intervals.books.templates.model_sheet import write_model
from xl_intervals.books.templates.plotted import AXIS_DIGITS
from xl_intervals.books.templates.scenario_sheet import ScenarioSheet
from xl_intervals.functions.declaration import Declaration
from xl_intervals.functions.worksheet.intervals import reg_pi
from xl_intervals.functions.worksheet.planning import reg_quantile
from xl_intervals.wording.document import Look

ITEMS: dict[str, list[Any]] = {
    "Head office": [5200.0, 5.0, "Office"],
    "Test centre": [1800.0, 2.0, "Laboratory"],
    "Parts store": [7500.0, 1.0, "Warehouse"],
}
BUDGET = 30_000_000.0
FUNDED = 0.8
LOG_LOG = "log y; log x"
_FUNDED = Live("level_points/100", FUNDED)
_CURVE_POINTS = 99
_HINT = "Paste at A1, with headers: a name in A (or leave it empty), the cost in B, drivers from C. Text is a category."
_ALT_TEXT = "S-curve of the chance that the total cost stays within each amount, with its P50 and the level to fund."


def build() -> bytes:
    sample = samples.buildings()
    book = Book("Estimate a cost", ["Answer", "Data", "Scenarios", "Checks", "Model"])
    answer = Answer(book, write_drivers(book, sample, _HINT))
    answer.set_level(value=FUNDED, note="How sure the funding is to be enough. 80% gives the P80.")
    choices = [LOG_LOG, "log y", "log y; log=1", "log y; curve=1", "adaptive"]
    answer.options(choices, "log y; log x is the usual power law. A driver with zeros has no log.", LOG_LOG)
    answer.unit(spread_of(f"IF(ISNUMBER(top_ys)*({IN_USE}),top_ys{{}})", sample.values(1)), "$", figures=2)
    answer.target("Budget", BUDGET, "For the total of all items.")

    items = ScenarioSheet(answer, sample, ITEMS, "Item")
    funded = say("P{p}", p=answer.points)
    columns: dict[str, tuple[Live | str, Declaration, Live, str]] = {
        "p10": ("Low\n(P10)", reg_quantile, Live("0.1", 0.1), ""),
        "p50": ("Middle\n(P50)", reg_quantile, Live("0.5", 0.5), ""),
        "mean": ("Mean", reg_pi, answer.level_cell, "mean; fit"),
        "funded": (say("To fund{line}({p})", p=funded, line=LINE_BREAK), reg_quantile, _FUNDED, ""),
    }
    totals = []
    for letter, (key, (label, function, argument, more)) in zip("BCDE", columns.items(), strict=True):
        options = answer.model_options(more)
        items.results(f"cost_{key}", answer.call(function, items.x0, argument, options), [label], f"{letter}8")
        total = items.total(function, argument, options)
        answer.cells(f"{letter}14", total, role="total")
        totals.append(total.value)
    answer.table(["Item", *(label for label, *_ in columns.values())])
    book.name("total", "Answer!$B$14:$E$14")

    over = items.total_chance(BUDGET, answer.model_options())
    within = or_else(Live(f"1-{over.formula}", 1 - over.value), "")
    within = book.array_working("total_chance", "The chance of staying within the budget", within)
    _, middle, mean, to_fund = answer.amounts.said_along("B", 14, totals)
    budget = answer.amounts.said(Live("target", BUDGET))
    answer.headline(
        say("{y}: to be {p}% sure, fund {to_fund} in all. The total is as likely to be below {middle} as above; its "
            "mean is {mean}.", y=answer.data.y_name, p=answer.points, to_fund=to_fund, middle=middle, mean=mean),
        answer.odds("The chance of staying within the budget of {target} is {chance}.",
                    budget, within, "budget"),
        items.no_answer,
    )  # fmt: skip
    answer.checks(items.x0, answer.model_options())
    answer.key("A cost stays within its P80 eight times in ten. Only means add up to their total.", items.hint)

    fit = write_model(answer, 60, answer.model_options())
    answer.sheet.set_row(22, 24)
    book.put(answer.sheet, "A23", "The equation for the P50", book.styles("heading", font_size=12))
    book.put(answer.sheet, "A24", write_equation(answer, fit.coefficients), book.styles("text"))
    answer.sheet.print_area("A1:K24")
    _write_s_curve(answer, items.x0, totals, funded)
    return answer.finish(
        "What each new item and their total should cost, how much to fund to be 80% sure, and "
        "the chance of staying within a budget.",
        "Keep one row for each finished project, with costs in the same year's prices and "
        "up to six drivers. Then list the new items on the Scenarios sheet.",
        {
            "P50, mean and P80": "The equation gives the P50. Overruns can be larger than savings, so the mean lies "
            "above it. The total's P80 is less than the sum of the items' P80s, as not all overrun at once.",
            "Method": "Least squares on the logs of cost and its drivers, with REG_QUANTILE, REG_PI and REG_PROB. The "
            "total counts the doubt about the equation, which the items share, but takes their own overruns as "
            "independent. A risk that would hit them all, such as inflation, comes on top.",
        },
    )


def _write_s_curve(answer: Answer, x0: Live, totals: list[float], funded: Live) -> None:
    book, shares = answer.book, [point / 100 for point in range(1, _CURVE_POINTS + 1)]
    chances = book.chart_column("curve_chance", "Chance", f"{count_to(_CURVE_POINTS)}/100", shares)
    row = answer.call(reg_quantile, x0, column_of("curve_chance", shares), answer.model_options("total; header"))
    found = Live(f"TRANSPOSE({row.formula})", [list(pair) for pair in zip(*row.value, strict=True)])
    book.chart_columns({"curve_name": "Percentile", "curve_found": "Total cost"}, found)
    curve = book.chart_column("curve_cost", "Or 0", "IF(ISNUMBER(curve_found),curve_found,0)", row.value[1])
    series = [Series(None, book.drawn(curve), chances, "line")]
    marks: list[tuple[str, Text, str, float, Live, Look]] = [
        ("middle", "P50", "$C$14", totals[1], Live("0.5", 0.5), "guide"),
        ("funded", book.label("funded_legend", funded), "$E$14", totals[3], _FUNDED, "dashed"),
    ]
    for name, legend, cell, cost, share, look in marks:
        x = book.chart_column(f"{name}_x", "Cost", f"N(Answer!{cell})*{{1;1}}", [cost] * 2)
        y = book.chart_column(f"{name}_y", "Chance", f"{share.formula}*{{0;1}}", [0, share.value])
        series.append(Series(legend, book.drawn(x), y, look))
    title = say(
        "The total's {funded} is {cost}", funded=funded, cost=answer.amounts.said(Live("Answer!$E$14", totals[3]))
    )
    chart = charts.scatter_chart(
        book.workbook,
        book.label("chart_title", or_else(title, "No estimate yet"), "S-curve of the total"),
        Axis(book.label("x_title", say("Total {y}", y=answer.data.y_name), "Total cost"), AXIS_DIGITS),
        Axis("Chance of staying within it", "0%", 0, 1, 0.1),
        series,
    )
    answer.chart(say("How likely each amount is to be enough"), chart, _ALT_TEXT)
