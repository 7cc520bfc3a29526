"""A forecast with a fan chart, and the year's outlook beside last year and the budget."""

from typing import Any

from xl_intervals.books import style
from xl_intervals.books.style import Worksheet
from xl_intervals.books.templates import samples
from xl_intervals.books.templates.amounts import AmountWriter, spread_of
from xl_intervals.books.templates.answer import COLUMNS, NO_TARGET, Answer
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import write_pairs
from xl_intervals.books.templates.fan_chart import ALT_TEXT, MOST_PERIODS, fan_chart
from xl_intervals.books.templates.live import (
    Live,
    as_column,
    cell_of,
    column_of,
    count_to,
    filling,
    or_else,
    pad,
    say,
    unless,
)
from xl_intervals.books.templates.periods import (
    MONTHS_SO_FAR,
    REPEATED_PERIODS,
    YEAR,
    outlook_sentence,
    sample_months,
    write_history,
    write_year,
)
from xl_intervals.books.templates.samples import Sample
from xl_intervals.functions.worksheet.intervals import reg_forecast, reg_prob
from xl_intervals.wording import numbers
from xl_intervals.wording.numbers import GROWTH

PERIODS, _YEARS = 12, 3  # how far ahead it starts
_OUTLOOK_ROW, _NEXT_ROW = 10, 13
BUDGET = 9_400.0
_REST = sample_months(YEAR, MONTHS_SO_FAR + 1, 12 - MONTHS_SO_FAR)
_NO_TOTALS = "OR(end_month=0,is_level,in_years)"
_NO_YEAR = "OR(NOT(has_year),is_level,has_gaps)"


def build() -> bytes:
    sample = samples.monthly_sales()
    book = Book("Forecast the coming periods", ["Answer", "Data", "Periods", "Checks"])
    data = write_pairs(book, sample, "Paste at A1, with headers: dates or period numbers in column A, values in B.")
    write_history(book, sample)

    answer = Answer(book, data)
    answer.set_level()
    choices = ["season=1", "season=4", "season=12", "log y", "holidays=US", "one-sided"]
    answer.options(choices, "Leave empty: dates set the season. season=1 is none.")
    answer.unit(spread_of("IF(ISNUMBER(past_y),past_y{})", sample.values(1)), figures=2)
    rule = {"validate": "integer", "criteria": "between", "minimum": 1, "maximum": MOST_PERIODS}
    rule |= {"error_message": f"Enter a whole number from 1 to {MOST_PERIODS}."}
    in_years = "IFERROR(OR(months>=12,AND(gap=1,MIN(past_t)>=1900,last_t<=2100)),FALSE)"
    book.working("in_years", "Is each period a year?", Live(in_years, False))
    usual = Live(f"IF(in_years,{_YEARS},{PERIODS})", PERIODS)
    answer.setting("Periods", "periods", usual, "How far ahead to go. The Periods sheet lists each one.", rule)
    year = write_year(answer, "Your fiscal year's last month. For a price or an index, no totals.", ("no totals",))
    answer.target("Budget", BUDGET, "For the year's total.")

    future = _write_future(answer)
    answer.table(["", "Up to", "Expected", *answer.bounds(), "A year earlier", "Growth"])
    together = _summed(answer, "future_times", future["times"])
    remaining = _summed(answer, "rest_times", _REST, "NOT(has_year)")
    lower, upper = Live("0", None), Live("amount_spread", None)  # with no year, all rows get a period's digits
    answer.round_totals(unless(_NO_YEAR, lower, remaining[1]), unless(_NO_YEAR, upper, remaining[2]))
    coming, finding = _write_coming(answer, future, together)
    _write_outlook(answer, sample, year, remaining, coming)
    # The checks reach as far as the headline does.
    furthest = "INDEX(ahead,1):INDEX(ahead,MAX(periods,IF(has_year,before_next_year-before_year-periods_so_far,1)))"
    book.name("checked_times", furthest)
    answer.checks(column_of("checked_times", future["times"]), answer.all_options("forecast"), REPEATED_PERIODS)
    chart = fan_chart(book, sample, data, finding, answer.level, future)
    answer.chart(say("{y}: history and forecast", y=data.y_name), chart, ALT_TEXT)
    return answer.finish(
        "Where the coming periods and the year's total should fall, how that compares with last "
        "year, and the chance of meeting the budget.",
        "Keep one row for each period: days, weekdays, weeks, months, quarters, years or "
        "plain numbers, in any order. Leave out a period that is not yet complete.",
        {
            "The outlook": "The actual values so far in the year of the next period, plus the forecast for the rest of "
            "it. It needs dates, a day or more apart. A total's range is not the sum of its periods' ranges: some "
            "surprises cancel, and some last. Last year is shown only if Data has all of it.",
            "Method": "REG_FORECAST: a trend and a season, with errors that persist over time, so that the range "
            "widens the further it looks. Half of all outcomes should fall in the darker range. Expected values are "
            "means, so they add up.",
        },
    )


def _write_times(book: Book, sheet: Worksheet, corner: str, content: Any, role: style.Role = "cell") -> None:
    """Periods, shown as months, days or plain numbers to suit the data."""
    reference = book.put(sheet, corner, content, book.styles(role, numbers.MONTH, align="right", shrink=True))
    for condition, digits in (("NOT(dated)", "0"), ("AND(dated,months=0)", numbers.DATE)):
        book.where(sheet, reference.partition("!")[2].replace("$", ""), condition, num_format=digits)


def _write_future(answer: Answer) -> dict[str, list[float]]:
    """The Periods sheet. Returns its columns, each of which is named `future_` and its key."""
    book, times = answer.book, sample_months(YEAR, MONTHS_SO_FAR + 1, PERIODS)
    sheet = book.start_page("Periods", "The forecast for each coming period. Set how many on the Answer sheet.")
    labels: list[str | Live] = ["Ahead", answer.data.x_name, "Expected", *answer.bounds()]
    book.header(sheet, "A4", labels, [8, *[16] * 4], left=0)
    k = count_to(MOST_PERIODS)
    counted = Live(f'IF({k}<=periods,{k},"")', pad(as_column(range(1, PERIODS + 1)), MOST_PERIODS))
    book.put(sheet, "A5", counted, book.styles("cell", font_color=style.MUTED))
    coming = f'IF({k}<=periods,INDEX(ahead,1):INDEX(ahead,{MOST_PERIODS}),"")'
    _write_times(book, sheet, "B5", Live(coming, pad(as_column(times), MOST_PERIODS)))

    x0 = column_of("future_times", times)
    outer = answer.call(reg_forecast, x0, answer.level_cell, answer.all_options("mean"))
    inner = answer.call(reg_forecast, x0, Live("0.5", 0.5), answer.model_options("mean"))
    book.name("results", answer.amounts.put(sheet, "C5", filling(outer, MOST_PERIODS)))
    for name, letter in zip(("times", *COLUMNS), "BCDE", strict=True):
        book.name(f"future_{name}", f"Periods!${letter}$5:${letter}${MOST_PERIODS + 4}")
    titles = {"future_inner_fit": "Forecast", "future_inner_lower": "50% from", "future_inner_upper": "50% to"}
    book.chart_columns(titles, filling(inner, MOST_PERIODS))

    rows = [[time, *wide, *narrow[1:]] for time, wide, narrow in zip(times, outer.value, inner.value, strict=True)]
    names = ("times", *COLUMNS, "inner_lower", "inner_upper")
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def _summed(answer: Answer, name: str, times: list[float], is_idle: str = "FALSE") -> list[Live]:
    cells = []
    for part in COLUMNS:
        options = answer.all_options(f"total; mean; {part}")
        found = cell_of(answer.call(reg_forecast, column_of(name, times), answer.level_cell, options))
        cells.append(answer.book.working(f"{name}_{part}", "Their total", unless(is_idle, "", found)))
    return cells


def _write_row(answer: Answer, row: int, label: Live, up_to: Any, cells: list[Any]) -> None:
    """A row of the table. `cells` has the expected value, its bounds and the value a year earlier, if they apply.

    For data with no year's outlook, the rows down to _NEXT_ROW list the first coming periods instead.
    """
    role: style.Role = "total" if row == _OUTLOOK_ROW else "cell"
    cells, step = [*cells, *[None] * (4 - len(cells))], row - 7

    def or_listed(usual: Live | None, formula: str) -> Live:
        return unless(_NO_YEAR, Live(f'IF(periods<{step},"",{formula})', ""), usual or Live('""', ""))

    if row <= _NEXT_ROW:
        label, up_to = or_listed(label, f'"{step} ahead"'), or_listed(up_to, f"INDEX(ahead,{step})")
        cells[:3] = [
            or_listed(cell, f"INDEX(future_{part},{step})") for cell, part in zip(cells, COLUMNS, strict=False)
        ]
    answer.cells(f"A{row}", label, role=role)
    _write_times(answer.book, answer.sheet, f"B{row}", up_to, role)
    (answer.amounts if row == _NEXT_ROW else answer.totals).put(answer.sheet, f"C{row}", [cells], role)
    growth = None
    if cells[3]:
        rate = Live(f"C{row}/F{row}-1", cells[0].value / cells[3].value - 1)
        growth = or_else(unless(f"N(F{row})<=0", "", rate), "")
    answer.cells(f"G{row}", growth, GROWTH, role)


def _write_coming(answer: Answer, future: dict[str, list[float]], total: list[Live]) -> tuple[Live, Live]:
    """The table's last two rows. Returns the headline for data that have no year, and the chart's title."""
    times, periods, y_name = future["times"], Live("periods", PERIODS), answer.data.y_name
    first = [
        answer.book.working(f"next_{part}", "The next period", Live(f"INDEX(future_{part},1)", future[part][0]))
        for part in COLUMNS
    ]
    _write_row(answer, _NEXT_ROW, say("Next period"), Live("INDEX(ahead,1)", times[0]), first)
    label, last = say("Next {n} together", n=periods), Live("INDEX(ahead,periods)", times[-1])
    cells = [unless(_NO_TOTALS, "", cell) for cell in total]
    _write_row(answer, 14, unless(_NO_TOTALS, "", label), unless(_NO_TOTALS, "", last), cells)
    answer.book.name("total", "Answer!$C$14:$E$14")

    def sentence(subject: Live, writer: AmountWriter, cells: list[Live]) -> Live:
        fit, low, high = map(writer.said, cells)
        return answer.with_range(say("{when}: expect {y} of about {fit}", when=subject, y=y_name, fit=fit), low, high)

    together = sentence(say("The next {n} periods together", n=periods), answer.totals, total)
    fit = answer.amounts.said(Live("INDEX(future_fit,periods)", future["fit"][-1]))
    finding = say("{y} should be about {fit} in {n} periods' time", y=y_name, n=periods, fit=fit)
    alone = sentence(say("Next period"), answer.amounts, first)
    return unless(_NO_TOTALS, alone, together), or_else(finding, "No forecast yet")


def _write_outlook(answer: Answer, sample: Sample, year: Live, remaining: list[Live], otherwise: Live) -> None:
    """The rows of the year, and the headline."""
    book, values = answer.book, sample.values(1)

    def actual(name: str, start: str, end: str, part: list[float]) -> Live:
        formula = f'SUMIFS(past_y,past_t,">="&{start},past_t,"<"&{end})'
        return book.working(name, "A sum of actual values", Live(formula, sum(part)))

    def missing(name: str, start: str, end: str, due: str) -> None:
        formula = f'MAX(0,{due}-COUNTIFS(past_t,">="&{start},past_t,"<"&{end}))'
        book.working(name, "Periods of that year that Data lacks", Live(formula, 0))

    last_year = values[-12 - MONTHS_SO_FAR : -MONTHS_SO_FAR]
    same_point = "INDEX(calendar,before_last_year+periods_so_far+1)"
    same_point = f"IF(has_year,INT({same_point})-IF(months>0,DAY({same_point})-1,0),0)"
    book.working(
        "same_point", "The next period, a year earlier", Live(same_point, sample_months(YEAR - 1)[MONTHS_SO_FAR])
    )
    so_far = actual("year_so_far", "year_start", "next_year_start", values[-MONTHS_SO_FAR:])
    before_data = 'MAX(0,COUNTIF(calendar,"<"&MIN(past_t)-gap/2)-before_year)'  # a new product sold nothing then
    missing("missing_so_far", "year_start", "next_year_start", f"periods_so_far-{before_data}")
    # A list of days may lack its public holidays.
    book.working("has_gaps", "Too many for an outlook?", Live("IFERROR(missing_so_far>IF(gap=1,15,0),FALSE)", False))
    earlier = [
        actual("last_year_so_far", "last_year_start", "same_point", last_year[:MONTHS_SO_FAR]),
        actual("last_year_rest", "same_point", "year_start", last_year[MONTHS_SO_FAR:]),
        actual("last_year_total", "last_year_start", "year_start", last_year),
    ]
    missing("missing_last_year", "last_year_start", "year_start", "(before_year-before_last_year)")
    earlier = [unless("missing_last_year>IF(gap=1,15,0)", "", part) for part in earlier]

    outlook = [Live(f"year_so_far+{c}9", so_far.value + part.value) for c, part in zip("CDE", remaining, strict=True)]
    budget, end = Live("target", BUDGET), Live("MAX(rest_times)", _REST[-1])
    against = [Live(f"{c}10-target", part.value - BUDGET) for c, part in zip("CDE", outlook, strict=True)]
    last = Live("last_t", sample.rows[-1][0])
    rows: list[tuple[Live, Live | None, list[Any], str]] = [  # a label, a period, amounts, and when to leave it empty
        (say("Actual so far"), last, [so_far, None, None, earlier[0]], "periods_so_far=0"),
        (say("Forecast for the rest"), end, [*remaining, earlier[1]], "FALSE"),
        (say("{year}: outlook", year=year), end, [*outlook, earlier[2]], "FALSE"),
        (say("Budget"), None, [budget], NO_TARGET),
        (say("Outlook less budget"), None, against, NO_TARGET),
    ]
    for row, (label, up_to, cells, is_empty) in enumerate(rows, 8):
        hidden = f"OR({_NO_YEAR},{is_empty})"
        up_to, *cells = (cell and unless(hidden, "", cell) for cell in (up_to, *cells))
        _write_row(answer, row, unless(hidden, "", label), up_to, cells)

    x0, needed = column_of("rest_times", _REST), Live("target-year_so_far", BUDGET - so_far.value)
    odds = answer.call(reg_prob, x0, needed, answer.model_options("forecast; total"))
    odds = unless(f"OR(NOT(has_year),{NO_TARGET})", "", cell_of(odds))
    odds = book.array_working("year_chance", "The chance that the year meets the budget", odds)
    amounts = [Live(f"{letter}{_OUTLOOK_ROW}", cell.value) for letter, cell in zip("CDE", outlook, strict=True)]
    first = outlook_sentence(answer, year, amounts, Live("G10", outlook[0].value / sum(last_year) - 1))
    pattern = "The chance of reaching the budget of {target} is {chance}."
    second = answer.odds(pattern, answer.totals.said(budget), odds, "budget")
    no_year = unless("OR(end_month=0,in_years)", "", say("A year's outlook needs dates, a day or more apart."))
    no_year = unless(
        "AND(has_year,has_gaps)",
        "No outlook for the year, as Data lacks some of its periods. Enter them, as 0 if need be.",
        no_year,
    )
    no_year = unless("is_level", "No totals: the header or format shows a price, a rate or another level.", no_year)
    answer.headline(
        unless(_NO_YEAR, otherwise, first),
        unless(_NO_YEAR, no_year, second),
        "No answer yet: see the checks beside the chart.",
    )
    gaps = say(
        "Warning: the outlook counts as 0 the days of this year that Data lacks: {n}.", n=Live("missing_so_far", 0)
    )
    answer.warn("IFERROR(AND(has_year,NOT(OR(names_level,has_gaps)),missing_so_far>0),FALSE)", gaps)
    answer.key("Each range is where the outcome should fall: the prediction interval (PI).")
