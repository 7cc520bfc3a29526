"""What a report calls things: the outcome, the drivers and their values, periods, scenarios, groups and ranges."""

import calendar
import math

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.text.dates import date_of
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.study.spans import Span
from xl_intervals.study.stretches import Stretch
from xl_intervals.study.totals import Figure
from xl_intervals.wording import numbers
from xl_intervals.wording.amounts import with_symbol
from xl_intervals.wording.numbers import as_typed, brief, counted, format_for_x, is_date_format, joined, percent, shown

MOST_DRIVERS_SPELT = 4
_WITHIN_A_DAY = ("second", "minute", "hour")
_PLAIN_YES = {"yes", "y", "true", "t", "ja", "oui", "si", "sí"}


def y_name(study: Study, most: int = 48) -> str:
    return brief(study.table.y_name, most)


def x_name(study: Study, column: int, most: int = 40) -> str:
    return brief(study.table.predictors[column].name, most)


def by_name(study: Study, depth: int | None = None) -> str:
    """Such as "Region and Product", or "" without groups."""
    return joined([x_name(study, at, 20) for at in study.table.groups[:depth]])


def middle_name(answers: Answers) -> str:
    """Whether the fit is an average or a median."""
    return "average" if answers.are_means else answers.study.model.options.scale.middle


def outcome(study: Study, most: int = 48) -> str:
    """What is predicted: "Sales", or "chance of Won"."""
    if not study.is_yes_no or (study.table.y[:100] % 1).any():  # shares are named as rates already
        return y_name(study, most)
    return f"chance of {yes_name(study, most)}"


def yes_name(study: Study, most: int = 48) -> str:
    """What a yes is called: "Won", or the column's name where it holds only Yes and No or 1 and 0."""
    words = study.table.outcomes
    return brief(words[1], most) if words and fold(words[1]) not in _PLAIN_YES else y_name(study, most)


def the_outcome(study: Study) -> str:
    """In a sentence: "Sales", "the chance of Churn" or "the chance that Deal is Won"."""
    if not study.is_yes_no:
        return outcome(study)
    words = study.table.outcomes
    if words and fold(words[1]) not in _PLAIN_YES:
        return f"the chance that {y_name(study, 30)} is {brief(words[1], 24)}"
    return f"the {outcome(study)}"


def capital(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def bound_titles(answers: Answers) -> tuple[str, str]:
    low, high = _percentiles(answers) if answers.coverage.one_sided else [percent(answers.request.level)] * 2
    return f"Low ({low})", f"High ({high})"


def range_name(answers: Answers) -> str:
    size = " to ".join(_percentiles(answers)) if answers.coverage.one_sided else percent(answers.request.level)
    return f"{size} range"


def _percentiles(answers: Answers) -> list[str]:
    return [f"P{100 - 100 * answers.request.level:.6g}", f"P{100 * answers.request.level:.6g}"]


def x_format(study: Study, column: int, values: Floats) -> str | None:
    """A driver's number format, or None where its values are shown as text."""
    predictor = study.table.predictors[column]
    if predictor.levels or predictor.periods:
        return None
    if study.is_forecast and column == study.drivers[0] and study.clock.has_dates and study.clock.width == 1:
        return _time_format(study)
    if predictor.is_date:
        return format_for_x(np.append(values[:1000], study.table.x[:1000, column]), True)
    symbol = study.x_symbols[column]
    digits = format_for_x(100 * values if symbol == "%" else values, False, digits=5)
    return with_symbol(digits, symbol) if "0" in digits else digits


def x_text(study: Study, column: int, value: float) -> str:
    number_format, symbol = x_format(study, column, np.array([value])), study.x_symbols[column]
    if number_format is None:
        return brief(study.table.predictors[column].write(value), 30)
    if symbol and not is_date_format(number_format):
        return shown(value, number_format)
    return as_typed(value, number_format)


def time_text(study: Study, time: float) -> str:
    clock, first = study.clock, study.table.predictors[study.drivers[0]]
    if first.periods or clock.width > 1:
        return clock.write(time)
    if not clock.has_dates:
        is_plain = clock.years(clock.periods[-1:]) is not None
        return clock.write(time) if is_plain else f"{brief(first.name, 24)} {clock.write(time)}"
    if clock.unit == "year" and date_of(time).month in (1, 12):
        return str(date_of(time).year)
    return shown(time, _time_format(study))


def stretch_text(study: Study, stretch: Stretch, fullest: int) -> str:
    """Such as "16 Dec to 22 Dec 2024". `fullest` counts the periods of the longest stretch."""
    start, end, unit = time_text(study, stretch.first), time_text(study, stretch.last), study.clock.unit
    if unit in (*_WITHIN_A_DAY, "day", "weekday") and not study.table.predictors[study.drivers[0]].periods:
        start, end = shown(math.floor(stretch.first), numbers.DATE), shown(math.floor(stretch.last), numbers.DATE)
    text = end if start == end else f"{start.removesuffix(end[-5:]) if ' ' in end[-5:] else start} to {end}"
    # A month holds four weeks or five, which would pass for a rise or fall.
    is_uneven = unit == "week" or (unit in _WITHIN_A_DAY and stretch.count < fullest)
    return f"{text} ({counted(stretch.count, unit)})" if is_uneven else text


def _time_format(study: Study) -> str:
    unit = study.clock.unit
    if unit in _WITHIN_A_DAY or (unit == "period" and (study.table.x[:9, study.drivers[0]] % 1).any()):
        return numbers.TIME
    if unit in ("day", "weekday"):
        return numbers.DAY
    return numbers.MONTH if unit in ("month", "quarter", "half-year", "year") else numbers.DATE


def case_name(answers: Answers, row: int) -> str:
    """Its label, its period, its few values or its number."""
    study, cases = answers.study, answers.cases
    if cases.names[row]:
        name = brief(cases.names[row])
        return f"{brief(answers.request.label or '', 24)} {name}".strip() if name.isdecimal() else name
    x = cases.x[row]
    if study.is_forecast and not np.isnan(x).any():
        return time_text(study, float(study.times_at(x[None])[0]))
    if answers.are_examples and len(study.drivers) > MOST_DRIVERS_SPELT:
        return "a typical case"
    if len(study.drivers) > MOST_DRIVERS_SPELT or np.isnan(x).any():
        own = next((rows for rows in answers.rows_by_group.values() if row in rows), np.array([row]))
        return f"Scenario {int(own.searchsorted(row)) + 1}"
    return joined([_with_value(study, at, float(x[at]), bare_date=True) for at in study.drivers], 9)


def are_numbered(answers: Answers) -> bool:
    """Whether the scenarios have no names, and too many values to be told apart by them in a sentence."""
    study, cases = answers.study, answers.cases
    has_names = any(cases.names) or study.is_forecast or bool(study.table.groups)
    return not has_names and len(cases) > 1 and len(study.drivers) > 2


def case_in_full(answers: Answers) -> str:
    """The first scenario's values, where its name does not spell them."""
    study, x = answers.study, answers.cases.x[0]
    if len(study.drivers) <= MOST_DRIVERS_SPELT or np.isnan(x).any():
        return ""
    return f"The case: {'; '.join(_with_value(study, at, float(x[at])) for at in study.drivers)}."


def _with_value(study: Study, column: int, value: float, bare_date: bool = False) -> str:
    text = x_text(study, column, value)
    return text if bare_date and study.table.predictors[column].is_date else f"{x_name(study, column)} = {text}"


def figure_name(figure: Figure) -> str:
    name = brief(", ".join(figure.labels), 70) or "Total"
    return f"{name} (incomplete)" if figure.is_incomplete else name


def span_name(answers: Answers, span: Span) -> str:
    """Such as "the next 12 months" or "the year to June 2018"."""
    if year := span.year:
        if year.end_month in (None, 12):
            is_fiscal = "FY" in time_text(answers.study, answers.study.clock.times_of(np.array([year.last]))[0]).upper()
            return f"{'fiscal ' if is_fiscal else '' if year.end_month else 'the year '}{year.number}"
        return f"the year to {calendar.month_name[year.end_month or 12]} {year.number}"
    if span.kind == "periods":
        return f"the next {counted(span.count, answers.study.clock.unit)}"
    if span.kind == "scenarios":
        count = sum(map(len, span.rows.values()))
        return f"the {count:,} scenarios" if count > 1 else "the one scenario"
    firsts = [int(rows[0]) for rows in span.rows.values()]
    x = answers.cases.x[firsts][:, answers.study.drivers]
    if not answers.study.is_forecast and not (x == x[0]).all():
        return "each group's first scenario" if len(answers.cases) > len(firsts) else "the scenarios given"
    return case_name(answers, firsts[0])
