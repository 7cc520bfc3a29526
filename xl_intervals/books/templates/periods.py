"""Formulas that find the timeline's last periods and its step, and so the periods before and after.

The samples are months that end in June 2026.
"""

from calendar import month_name
from typing import Any

from xl_intervals.books.templates.amounts import write_is_level
from xl_intervals.books.templates.answer import Answer, has_option
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.live import Live, change, count_to, quoted, say, unless
from xl_intervals.books.templates.plotted import as_number
from xl_intervals.books.templates.samples import Sample, month_serial
from xl_intervals.doors import rewordings
from xl_intervals.inputs.periods.units import PERIODS
from xl_intervals.inputs.timeline import advice_on_repeats

REPEATED_PERIODS = rewordings("template", " ".join(map(advice_on_repeats, PERIODS)))
RECENT = 800  # enough for this year and last, in days
YEAR, MONTHS_SO_FAR = 2026, 6
_BEFORE, _AHEAD = 732, 366  # periods that the calendar lists, up to the last and after it
_LOOKED_AT = 13  # the last periods, which settle the step
_RANKS = 400  # rows of a long table that are sampled for its periods, among its latest 136,000
_MONTHS = month_name[1:]


def sample_months(year: int, first: int = 1, count: int = 12) -> list[float]:
    return [month_serial(year, month) for month in range(first, first + count)]


def write_history(book: Book, sample: Sample) -> None:
    """For one series: name `past_t` and `past_y`, latest first, and the calendar."""
    times, values = sample.values(0)[::-1], sample.values(1)[::-1]
    spare = [""] * (RECENT - len(times))
    known = _known_periods(book, sample, "B")
    book.chart_column("past_x", "Latest periods", f'IFERROR(LARGE({known},{count_to(RECENT)}),"")', times + spare)
    rows = list(range(len(times) + 1, 1, -1))
    book.chart_column("past_row", "Row of Data", f'IF(past_x="","",MATCH(past_x,{known},0))', rows + spare)
    book.chart_column("past_cell", "Its cell", 'IFERROR(INDEX(filled_ys,past_row),"")', values + spare)
    book.chart_column("past_y", "As a number", f'IFERROR({as_number("past_cell")},"")', values + spare)
    _write_calendar(book, times + spare)


def write_shared_periods(book: Book, sample: Sample) -> None:
    """For a long table, where each period comes many times: name the calendar."""
    periods, k = sorted(sample.values(0), reverse=True), count_to(_RANKS)
    # To pass over Data only once, rows are sampled at slowly growing ranks. That skips none of the last periods.
    ranks = [number + int(1.03**number) - 1 for number in range(1, _RANKS + 1)]
    formula = f'IFERROR(LARGE({_known_periods(book, sample, "C")},{k}+INT(1.03^{k})-1),"")'
    ranked = [periods[rank - 1] if rank <= len(periods) else "" for rank in ranks]
    book.chart_column("ranked_x", "Periods of rows", formula, ranked)
    distinct = f'IF(MATCH(ranked_x,ranked_x,0)={k},ranked_x,"")'
    times = sorted(set(periods), reverse=True)[:_LOOKED_AT]
    book.chart_column("past_x", "Latest periods", f'IFERROR(LARGE({distinct},{count_to(_LOOKED_AT)}),"")', times)
    _write_calendar(book, times)


def _known_periods(book: Book, sample: Sample, y_column: str) -> str:
    """The formula for the period of each row that has a y."""
    # Arithmetic on a whole column would take a million steps.
    filled = "COUNTA(Data!$A:$A)"
    has_few_gaps = f"COUNTA(INDEX(Data!$A:$A,1):INDEX(Data!$A:$A,MIN(last_row,{filled}+50)))={filled}"
    rows = Live(f"MIN(last_row,{filled}+IF({has_few_gaps},50,5000))", len(sample.rows) + 50)
    book.working("filled_rows", "Rows of Data that are searched for periods", rows)
    for name, letter in (("filled_xs", "A"), ("filled_ys", y_column)):
        column = f"Data!${letter}:${letter}"
        book.name(name, f"INDEX({column},1):INDEX({column},filled_rows)")
    return f'IFERROR({as_number("filled_xs")}+0*{as_number("filled_ys")},"")'


def _write_calendar(book: Book, times: list[Any]) -> None:
    """From `past_x`, name `dated`, `months`, `calendar` (two years back and one on) and `ahead` (its future)."""
    day_code = "DATE(INT(past_x/10000),MOD(INT(past_x/100),100),MOD(past_x,100))"
    month_code = "DATE(INT(past_x/100),MOD(past_x,100),1)"
    is_day, is_month = "(past_x>=19000101)*(past_x<=21001231)", "(past_x>=190001)*(past_x<=210012)"
    coded = f"IF({is_day},{day_code},IF({is_month},{month_code},past_x))"
    book.chart_column("past_t", "Codes as dates", f'IF(past_x="","",{coded})', times)

    def work(name: str, meaning: str, formula: str, value: object) -> None:
        book.working(name, meaning, Live(formula, value), array=True)

    later, earlier = (f"INDEX(past_t,{first}):INDEX(past_t,{first + _LOOKED_AT - 2})" for first in (1, 2))
    gaps = f"{later}-{earlier}"
    work("past_count", "Latest periods found", "COUNT(past_t)", len(times) - times.count(""))
    work("last_t", "The last period", "INDEX(past_t,1)", times[0])
    work("dated", "Are the periods dates?", 'AND(MIN(past_t)>=3000,COUNTIF(filled_xs,"<3000")=0,last_t<=110000)', True)
    work("gap", "The usual step", f'SMALL(IFERROR({gaps},""),INT(MIN(past_count,{_LOOKED_AT})/2))', 31)
    weeks = f"SUM(IFERROR(MOD({gaps},7),0))=0"
    work("months", "The step in months, or 0", f"IF(AND(dated,gap>=27,NOT({weeks})),ROUND(gap/30.44,0),0)", 1)
    weekends = 'SUM(IF(past_t="",0,1*(MOD(INT(past_t)-DATE(2024,1,1),7)>=5)))'
    work("weekdays", "Monday to Friday only?", f"IF(AND(dated,gap=1,past_count>5),{weekends}=0,FALSE)", False)

    k = f"({count_to(_BEFORE + _AHEAD)}-{_BEFORE})"
    # Quarters and years would run back past 1900, where dates end.
    by_month = f"IF(months*{k}<-36,0,DATE(YEAR(last_t),MONTH(last_t)+months*{k},MIN(DAY(last_t),28)))"
    by_step = f"last_t+gap*{k}+IF(weekdays,2*INT((WEEKDAY(last_t,3)+{k})/5),0)"
    calendar = [0.0] * (_BEFORE - 37) + sample_months(YEAR, MONTHS_SO_FAR - 36, 37 + _AHEAD)
    book.chart_column("calendar", "Periods", f"IF(months>0,{by_month},{by_step})", calendar)
    book.name("ahead", f"INDEX(calendar,{_BEFORE + 1}):INDEX(calendar,{_BEFORE + _AHEAD})")


def outlook_sentence(answer: Answer, year: Live, amounts: list[Live], growth: Live, whose: str = "") -> Live:
    """`amounts` are the year's total and its bounds. `growth` is a cell that may be blank."""
    fit, low, high = map(answer.totals.said, amounts)
    compared = unless(f'{growth.formula}=""', "", say(", {change} on last year", change=change(growth)))
    pattern = "{year}: expect {y} of about {fit}" + whose + "{compared}"
    return answer.with_range(say(pattern, year=year, y=answer.data.y_name, fit=fit, compared=compared), low, high)


def write_year(answer: Answer, note: str, other_choices: tuple[str, ...] = ()) -> Live:
    """The setting for the year's end, and the periods `year_times`, `rest_times` and `last_year_times`.

    The year is that of the next period. Returns its name.
    """
    book = answer.book
    rule = {"validate": "list", "source": [*_MONTHS, *other_choices]}
    answer.setting("Year ends", "year_end", "December", note, rule)
    write_is_level(book)
    warning = 'Warning: this template cannot use "per=". Sum the rows first, as a PivotTable does.'
    answer.warn(has_option("per=*"), warning)
    months = "{" + ",".join(map(quoted, _MONTHS)) + "}"
    end = f'IF(year_end="",12,IFERROR(MATCH(year_end,{months},0),0))'
    book.working("end_month", "The month in which the year ends, or 0", Live(end, 12))
    has_year = f"IFERROR(AND(dated,gap>=1,end_month>0,NOT({has_option('per=*')})),FALSE)"
    book.working("has_year", "Can the values be added up to a year?", Live(has_year, True))
    first = "INDEX(ahead,1)"
    years = {"last_year": "Last year", "year": "This year", "next_year": "Next year"}
    for offset, (name, meaning) in enumerate(years.items(), -1):
        start = f"IF(has_year,DATE(YEAR({first})-(MONTH({first})<=end_month)+({offset}),end_month+1,1),0)"
        book.working(f"{name}_start", f"{meaning} starts", Live(start, month_serial(YEAR + offset, 1)))
        before = Live(f'COUNTIF(calendar,"<"&{name}_start)', _BEFORE - MONTHS_SO_FAR + 12 * offset)
        book.working(f"before_{name}", "Periods of the calendar before that", before)
    book.working("periods_so_far", "Periods of this year so far", Live(f"{_BEFORE}-before_year", MONTHS_SO_FAR))
    book.name("last_year_times", "INDEX(calendar,before_last_year+1):INDEX(calendar,before_year)")
    book.name("year_times", "INDEX(calendar,before_year+1):INDEX(calendar,before_next_year)")
    book.name("rest_times", f"INDEX(calendar,{_BEFORE + 1}):INDEX(calendar,before_next_year)")
    name = 'IF(end_month=12,"","Year to "&LEFT(year_end,3)&" ")&YEAR(next_year_start-1)'
    return book.working("year_name", "This year's name", Live(f'IF(has_year,{name},"")', str(YEAR)))
