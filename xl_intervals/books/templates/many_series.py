"""A long table of many series: each one's outlook beside last year and its budget, under the grand total."""

from typing import Any

from xl_intervals.books import charts
from xl_intervals.books.charts import Axis
from xl_intervals.books.templates import samples
from xl_intervals.books.templates.answer import Answer
from xl_intervals.books.templates.bars import Bars
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import write_long_table
from xl_intervals.books.templates.live import Live, chance, or_else, percent, say, unless
from xl_intervals.books.templates.periods import (
    MONTHS_SO_FAR,
    REPEATED_PERIODS,
    YEAR,
    outlook_sentence,
    sample_months,
    write_shared_periods,
    write_year,
)
from xl_intervals.books.templates.series_sheet import BY, FIRST, MOST_SERIES, periods_for, write_series
from xl_intervals.functions.declaration import Rows
from xl_intervals.wording.numbers import CHANCE, GROWTH

_IN_VIEW = 5
_BARS = 10
_AXIS_DIGITS = '[<1000000]#,##0;[<1000000000]#,##0.0#,,"M";#,##0.0#,,,"bn"'
_ALT_TEXT = "Bar chart of the outlook of the largest series, each with a whisker for its range."


def build() -> bytes:
    sample = samples.regional_sales()
    book = Book("The year's outlook for many series", ["Answer", "Series", "Data", "Budgets", "Checks"])
    hint = "Paste at A1, with headers: dates in column A, the name of the series in B, values in C."
    answer = Answer(book, write_long_table(book, sample, hint), names_width=40)
    write_shared_periods(book, sample)
    answer.set_level()
    answer.options(["season=1", "log y", "holidays=US", "stopped", "one-sided"], "Leave empty: dates set the season.")
    # The size of a usual series' year, so that the small ones get their digits too.
    values = sorted(sample.values(2))
    spread = Live(
        "ROWS(year_times)*MEDIAN(IF(ISNUMBER(filled_ys),ABS(filled_ys)))", 6 * sum(values[len(values) // 2 - 1 :][:2])
    )
    answer.unit(spread, "$")
    year = write_year(answer, "Your fiscal year's last month.")

    rows = write_series(answer, sample)
    _write_table(answer, rows)
    _write_headline(answer, year, rows[0])
    _write_chart(answer, year, rows)
    rest = periods_for(say("*"), "rest_times", sample_months(YEAR, MONTHS_SO_FAR + 1, 12 - MONTHS_SO_FAR))
    answer.checks(rest, answer.all_options(f"{BY}; forecast"), REPEATED_PERIODS)
    answer.key(
        "The outlook is the actual values so far, plus the forecast for the rest of the year.",
        say("Give or take: how far the {p} range reaches, on its longer side.", p=answer.level),
        "The Series sheet lists every series with its range. Enter budgets on the Budgets sheet.",
    )
    return answer.finish(
        "Where each series and their total should end the year, how that compares with last "
        "year, and the chance of meeting each budget.",
        f"Keep one row for each period of each series, for up to {MOST_SERIES} series such "
        "as regions or products. All must end in the same period, and have a value (0 if need be) for each period "
        "of this year. Last year is shown only where Data has all of it.",
        {
            "Adding up": "Outlooks are means, so the series add up to the total. Their ranges do not: some surprises "
            "cancel, and others hit all series at once. The total has a budget once every series has one.",
            "Method": "REG_FORECAST and REG_PROB with the options by, total and mean: a forecast of its own for each "
            "series, and * for their sum.",
        },
    )


def _write_table(answer: Answer, rows: Rows) -> None:
    """The grand total, the largest series, and the others as one row. Columns are as on the Series sheet."""
    answer.table([Live("series_name", "Region"), "Last year", "Outlook", "Give or take", "Growth", "Budget", "Chance"])
    for offset, (name, last, fit, lower, upper, growth, budget, odds) in enumerate(rows[: 1 + _IN_VIEW]):
        row, at = 8 + offset, FIRST - 1 + offset
        role: Any = "cell" if offset else "total"
        reach = Live(f"MAX(Series!E{at}-Series!C{at},Series!C{at}-Series!D{at})", max(upper - fit, fit - lower))
        amounts = [Live(f"Series!B{at}", last), Live(f"Series!C{at}", fit), unless(f'Series!C{at}=""', "", reach)]
        answer.cells(f"A{row}", Live(f"Series!A{at}", name), role=role)
        answer.cells(f"B{row}", [amounts], role=role)
        answer.cells(f"E{row}", Live(f"Series!F{at}", growth), GROWTH, role)
        answer.cells(f"F{row}", Live(f"Series!G{at}", budget), role=role)
        answer.cells(f"G{row}", Live(f"Series!H{at}", odds), CHANCE, role)

    others, no_others = rows[1 + _IN_VIEW :], f"series_count<={_IN_VIEW}"

    def rest_of(letter: str, index: int) -> Live:
        rest = Live(f"{letter}8-SUM({letter}9:{letter}13)", sum(row[index] for row in others))
        return unless(f'OR({no_others},{letter}8="")', "", rest)

    count = say("The other {n}", n=Live(f"(series_count-{_IN_VIEW})", len(others)))
    answer.cells("A14", unless(no_others, "", unless("too_many_series", "All others", count)))
    last, fit = rest_of("B", 1), rest_of("C", 2)
    answer.cells("B14", [[last, fit, None]])
    answer.cells(
        "E14", or_else(unless('OR(N(B14)<=0,C14="")', "", Live("C14/B14-1", fit.value / last.value - 1)), ""), GROWTH
    )
    answer.cells("F14", [[rest_of("F", 6), None]])


def _write_headline(answer: Answer, year: Live, total: list[Any]) -> None:
    amounts = [Live(f"Series!{letter}{FIRST - 1}", value) for letter, value in zip("CDE", total[2:5], strict=True)]
    answer.round_totals(*amounts[1:])
    first = outlook_sentence(answer, year, amounts, Live("E8", total[5]), " in all")
    budget, share = answer.totals.said(Live("F8", total[6])), chance(Live("G8", total[7]))
    odds = say("The chance of reaching the budget of {budget} is {p}.", budget=budget, p=share)
    second = unless(
        'F8=""', "Give every series a budget on the Budgets sheet to see the chance of reaching the total.", odds
    )
    levels = "Warning: prices, rates and other levels do not add up. Use amounts here, or the forecast template."
    second = unless("is_level", levels, second)
    gap = say("No total, as a series is too short, has stopped or lacks a period of this year. See the checks.")
    answer.headline(first, second, unless("NOT(has_year)", "No outlook: it needs dates, a day or more apart.", gap))


def _write_chart(answer: Answer, year: Live, rows: Rows) -> None:
    book, series = answer.book, rows[1 : 1 + _BARS]
    bars = Bars(book, Live("series_count", len(series)), _BARS)

    def top(letter: str) -> str:
        return f"Series!${letter}${FIRST}:${letter}${FIRST + _BARS - 1}"

    def lengths(name: str, formula: str, values: list[float]) -> charts.Cells:
        return bars.column(name, f"IF(ISNUMBER({top('C')}),{formula},0)", values)

    names = bars.column("bar_name", top("A"), [row[0] for row in series], "")
    fits = lengths("bar_fit", top("C"), [row[2] for row in series])
    whiskers = (
        lengths("bar_below", f"{top('C')}-{top('D')}", [row[2] - row[3] for row in series]),
        lengths("bar_above", f"{top('E')}-{top('C')}", [row[4] - row[2] for row in series]),
    )
    title = say("{year}: outlook for {y}, with its {p} range", year=year, y=answer.data.y_name, p=answer.level)
    axis = Axis(book.label("y_title", answer.data.y_name, "Outlook"), _AXIS_DIGITS)
    chart = charts.bar_chart(
        book.workbook, book.label("chart_title", title, "The largest series"), axis, names, fits, "", whiskers
    )
    share = percent(Live("C9/C8", rows[1][2] / rows[0][2]))
    finding = say("The largest is {name}, with {share} of the total", name=Live("A9", rows[1][0]), share=share)
    answer.chart(or_else(finding, "The largest series"), chart, _ALT_TEXT)
