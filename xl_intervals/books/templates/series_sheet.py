"""The Series and Budgets sheets: find the series in a long table, forecast each, and list them by size."""

from typing import Any

from xl_intervals.books.templates.answer import Answer, has_option
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.live import Live, as_column, count_to, or_else, pad, say, unless
from xl_intervals.books.templates.periods import MONTHS_SO_FAR, YEAR, sample_months
from xl_intervals.books.templates.plotted import as_number
from xl_intervals.books.templates.samples import Sample
from xl_intervals.functions.declaration import Rows
from xl_intervals.functions.worksheet.intervals import reg_forecast, reg_prob
from xl_intervals.wording.numbers import CHANCE, GROWTH

MOST_SERIES = 100
FIRST = 6  # the row of the largest series, below the grand total
_NEARBY = 300  # rows
BY = "by=2"
_SUMMED = f"{BY}; total; mean"
BUDGETS = {
    "Central": 4_750_000.0, "Coast": 6_450_000.0, "East": 3_300_000.0, "Highlands": 1_000_000.0,
    "Islands": 620_000.0, "North": 6_500_000.0, "South": 9_500_000.0, "West": 1_900_000.0,
}  # fmt: skip


def periods_for(label: Live, name: str, times: list[float]) -> Live:
    """x0 for one series: a row for each of the periods that have this name."""
    return Live(f"IF({{1,0}},{name},{label.formula})", tuple((time, label.value) for time in times))


def write_series(answer: Answer, sample: Sample) -> Rows:
    """Returns the sample's rows of the Series sheet, the grand total first."""
    book = answer.book
    names = _write_names(book, sample)
    _write_budgets(book, sample)
    total, *series = _write_forecasts(answer, names)
    ranked = sorted(series, key=lambda row: -row[2])

    # Those without a forecast come last, and the row number breaks ties.
    sizes = [row[2] * (1 - number / 1e12) - number / 1e12 for number, row in enumerate(series, 1)]
    k = count_to(MOST_SERIES)
    fits = "INDEX(found_fit,2):INDEX(found_fit,ROWS(found_fit))"
    size = f'IF({k}>series_count,"",IF(ISNUMBER({fits}),{fits}*(1-{k}/10^12)-{k}/10^12,-10^15-{k}*10^3))'
    book.chart_column("series_size", "Size", size, sizes, MOST_SERIES)
    order = [series.index(row) + 2 for row in ranked]
    places = f'IF({k}>series_count,"",MATCH(LARGE(series_size,{k}),series_size,0)+1)'
    book.chart_column("series_place", "By size", places, order, MOST_SERIES)

    note = say("Largest first. The outlook is the actual values so far, plus the forecast for the rest of the year.")
    for condition, warning in (
        ("COUNT(found_fit)<=series_count", "a series with no outlook comes last. See the checks."),
        ("too_many_series", f"only the first {MOST_SERIES} series are listed. The total has all."),
    ):
        note = unless(condition, f"Warning: {warning}", note)
    sheet = book.start_page("Series", "", "Every series")
    book.put(sheet, "A2", note, book.styles("subtitle"))
    labels: list[Live | str] = [Live("series_name", sample.rows[0][1]), "Last year", "Outlook", *answer.bounds()]
    book.header(sheet, "A4", [*labels, "Growth", "Budget", "Chance of reaching it"], [52, *[13] * 7])

    # Growth goes in after the bounds.
    rows = [[*row[:5], row[2] / row[1] - 1, *row[5:]] for row in (["Total", *total[1:]], *ranked)]
    for offset, row in enumerate(pad(rows, MOST_SERIES + 1)):
        at, place = FIRST - 1 + offset, f"INDEX(series_place,{offset})" if offset else "1"
        role: Any = "text" if offset else "total"

        def found(name: str, value: Any, place: str = place) -> Live:
            return unless(f'{place}=""', "", or_else(Live(f"INDEX(found_{name},{place})", value), ""))

        book.put(sheet, f"A{at}", found("name", row[0]) if offset else row[0], book.styles(role, shrink=True))
        cells = [found(name, value) for name, value in zip(("last", "fit", "lower", "upper"), row[1:5], strict=True)]
        answer.amounts.put(sheet, f"B{at}", [cells], role)
        growth = unless(f'OR(N(B{at})<=0,C{at}="")', "", Live(f"C{at}/B{at}-1", row[5]))
        book.put(sheet, f"F{at}", growth, book.styles(role, GROWTH, align="right"))
        answer.amounts.put(sheet, f"G{at}", found("budget", row[6]), role)
        book.put(sheet, f"H{at}", found("chance", row[7]), book.styles(role, CHANCE, align="right"))
    book.name("series_table", f"Series!$A${FIRST - 1}:$H${FIRST + MOST_SERIES - 1}")
    return rows


def _write_names(book: Book, sample: Sample) -> list[str]:
    """Name `series_names`. One more is sought than is listed, to know of too many."""
    header = "INDEX(Data!$B:$B,1)"
    header_or_default = Live(f'IF(ISTEXT({header}),{header},"Series")', sample.rows[0][1])
    book.working("series_name", "The header over the series", header_or_default)
    book.name("filled_names", "INDEX(Data!$B:$B,1):INDEX(Data!$B:$B,filled_rows)")

    def first_new(periods: str, labels: str, above: str) -> str:
        """The first name that is not listed `above`. That starts with the heading "Total", which skips totals."""
        is_new = f'ISNUMBER({as_number(periods)})*(TRIM({labels})<>"")*ISNA(MATCH(TRIM({labels}),{above},0))'
        return f"TRIM(INDEX({labels},MATCH(1,{is_new},0)))"

    def next_name(above: str) -> str:
        """Looks just below the previous name first, since a search of all rows for each name takes seconds."""
        row = f"MATCH({above.partition(':')[2]},filled_names,0)"
        nearby = [f"INDEX(Data!${c}:${c},{row}):INDEX(Data!${c}:${c},MIN(filled_rows,{row}+{_NEARBY}))" for c in "AB"]
        anywhere = first_new("filled_xs", "filled_names", above)
        return f'IFERROR({first_new(nearby[0], nearby[1], above)},IFERROR({anywhere},""))'

    names = list(dict.fromkeys(sample.values(1)))
    book.chart_steps("series_names", "Total", next_name, [*names, *[""] * (MOST_SERIES + 1 - len(names))])
    found = 'SUMPRODUCT(1*(series_names<>""))'
    book.working("series_count", "Series listed", Live(f"MIN({MOST_SERIES},{found})", len(names)))
    book.working("too_many_series", "Are there more?", Live(f"{found}>{MOST_SERIES}", False))
    return names


def _write_budgets(book: Book, sample: Sample) -> None:
    sheet = book.start_page("Budgets", "Each series' budget for the year, in any order. Names must be as on Data.")
    book.header(sheet, "A4", [Live("series_name", sample.rows[0][1]), "Budget"], [52, 18, 36])
    book.name("budget_names", book.inputs(sheet, "A5", as_column(BUDGETS), MOST_SERIES, "left"))
    book.name("budgets", book.inputs(sheet, "B5", as_column(BUDGETS.values()), MOST_SERIES))
    own = 'IF(ISNUMBER(budgets),TRIM(budget_names),"")'
    book.chart_column("own_budgets", "Budgets in use", own, BUDGETS, MOST_SERIES)
    unknown = 'IF(ISNA(MATCH(own_budgets,series_names,0)),"Not used: no such series","")'
    remark = f'IF(budgets="","",IF(own_budgets="","Not used: it needs a name and a number",{unknown}))'
    book.put(sheet, "C5", Live(remark, [[""]] * MOST_SERIES), book.styles("note", indent=1))


def _write_forecasts(answer: Answer, names: list[str]) -> Rows:
    """The columns `found_name` to `found_chance`, with rows for "*" and each series. Returns the sample's rows."""
    book, level, rows = answer.book, answer.level_cell, []
    titles = ("name", "last", "fit", "lower", "upper", "budget", "chance")
    sheet, letters, top = book.chart_block({f"found_{title}": title for title in titles}, MOST_SERIES + 1)
    behind = Live("INDEX(ahead,1)-gap*(IF(months>2,12/months,6)+1.5)", sample_months(YEAR)[MONTHS_SO_FAR] - 31 * 7.5)
    book.working("stopped_before", "A series that ends before this has stopped", behind)
    look, budgets = book.styles("text"), BUDGETS | {"*": sum(BUDGETS.values())}
    for offset in range(MOST_SERIES + 1):
        name, last, fit, _, _, budget, odds = (f"{letter}{top + offset}" for letter in letters)
        label = Live(name, names[(offset - 1) % len(names)] if offset else "*")
        year = periods_for(label, "year_times", sample_months(YEAR))
        last_year = periods_for(label, "last_year_times", sample_months(YEAR - 1))
        earlier = answer.call(reg_forecast, last_year, level, answer.all_options(f"{_SUMMED}; fit"))
        outlook = answer.call(reg_forecast, year, level, answer.all_options(_SUMMED))
        target = Live(budget, budgets[label.value])
        chance = answer.call(reg_prob, year, target, answer.model_options(f"{BY}; total; forecast"))
        row = [label.value, *earlier.value[0], *outlook.value[0], target.value, *chance.value[0]]
        if offset <= len(names):
            rows.append(row)
        else:
            row = [""] * len(row)

        own = f"filled_names,{name},filled_xs"
        its_year, its_last_year = f'{own},">="&year_start', f'{own},">="&last_year_start,filled_xs,"<"&year_start'
        # REG_FORECAST would carry a series on from where it stopped, though the total counts it as 0.
        has_stopped = (
            f'AND({has_option("stopped")},{name}<>"*",COUNTIFS({own},">0")>0,COUNTIFS({own},">="&stopped_before)=0)'
        )
        # Where the rows are tidy, SUMIFS saves handing all of Data to the add-in once more.
        is_tidy = f'AND({name}<>"*",options="",COUNTIFS({its_last_year},filled_ys,">0")=ROWS(last_year_times))'
        summed = f"IF(OR({is_tidy},{has_stopped}),SUMIFS(filled_ys,{its_last_year}),{earlier.formula})"
        ahead = f"IF({has_stopped},SUMIFS(filled_ys,{its_year})*{{1,1,1}},{outlook.formula})"
        skipped = f'OR({name}="",NOT(has_year))'
        for corner, formula, values, is_idle in (
            (last, summed, row[1:2], skipped),
            (fit, ahead, row[2:5], skipped),
            (odds, chance.formula, row[6:], f'OR({fit}="",{budget}="",{has_stopped})'),
        ):
            book.put(sheet, corner, unless(is_idle, "", or_else(Live(formula, [values]), "")), look)
        book.put(sheet, name, Live(f"INDEX(series_names,{offset})", row[0]) if offset else "*", look)
        if offset:
            amount = unless(f'{name}=""', "", or_else(Live(f"INDEX(budgets,MATCH({name},own_budgets,0))", row[5]), ""))
        else:
            each = f"{letters[5]}{top + 1}:{letters[5]}{top + MOST_SERIES}"
            amount = unless(f"OR(too_many_series,COUNT({each})<MAX(1,series_count))", "", Live(f"SUM({each})", row[5]))
        book.put(sheet, budget, amount, look)
    return rows
