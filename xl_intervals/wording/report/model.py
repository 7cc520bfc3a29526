"""The model that leads: in words, and as its coefficients and statistics."""

from contextlib import suppress
from typing import Any

import numpy as np

from xl_intervals.core.terms import Label
from xl_intervals.errors import IntervalError
from xl_intervals.study.answers import Answers
from xl_intervals.study.drivers import correlations
from xl_intervals.study.fitting import Study
from xl_intervals.wording.amounts import amount_format
from xl_intervals.wording.document import (
    EACH,
    Content,
    Formatted,
    ListColumn,
    Listing,
    Paragraph,
    Section,
    heading,
    note,
)
from xl_intervals.wording.numbers import P_VALUE, brief, joined, percent
from xl_intervals.wording.report import drivers
from xl_intervals.wording.report.formats import margin_of
from xl_intervals.wording.report.names import capital, x_name, y_name

_MOST_ROWS_SET_ONE_BY_ONE = 200
_MOST_CORRELATED = 6
_STATISTICS = {"df": "Degrees of freedom", "MAE": "Average miss (MAE)", "MAPE": "Average miss in percent (MAPE)"}
_CALENDAR = ("Season", "Holiday")
_SHARES = ("MAPE", "coverage", "R²", "adjusted R²", "deviance explained")
_IN_UNITS_OF_Y = ("MAE", "bias")
_FORMATS = {"t": "0.00", "z": "0.00", "p": P_VALUE}


def in_words(study: Study) -> list[str]:
    by = joined([x_name(study, at) for at in study.table.groups])
    return [*_of_one_fit(study), f"Each {by} has a fit of its own."] if by else _of_one_fit(study)


def _of_one_fit(study: Study) -> list[str]:
    options, y = study.model.options, y_name(study)
    if study.is_forecast:
        others = [x_name(study, at) for at in study.other_drivers]
        also = f", and the effect of {joined(others)}" if others else ""
        return [f"The forecast follows the trend of {y} and the patterns that repeat in it{also}."]
    if study.is_adaptive:
        return [f"The model has no fixed formula: it learns the pattern of {y}, and its scatter, from the data."]
    if study.is_yes_no:
        lines = ["In this model each driver multiplies the odds (logistic regression)."]
    elif options.log_y or not study.is_least_squares:
        lines = [f"In this model each driver changes {y} by a percentage."]
    else:
        lines = [f"In this model each driver adds an amount to {y}."]
    design = max(study.models.values(), key=lambda each: len(each.table.y)).method.linearised().regression.design
    logged = [brief(factor.name, 30) for factor in design.factors if factor.column in design.logged]
    bent = [brief(f.name, 30) for f in design.factors if design.bends(f.column)]
    products = [" × ".join(brief(design.factors[at].name, 30) for at in each) for each in design.interactions]
    baselines = [
        f"{brief(factor.name, 30)} = {brief(factor.labels[factor.baseline], 30)}"
        for factor in design.factors
        if isinstance(factor, Label) and factor.baseline is not None and design.intercept
    ]
    for names, sentence in (
        (logged, "For {}, each doubling has the same effect."),
        (bent, "The effect is curved for {}."),
        (products, "In these pairs, the effect of one depends on the other: {}."),
        (baselines, "Each category is compared with a baseline: {}."),
    ):
        if names:
            lines.append(sentence.format(joined(names, 6)))
    if study.exposure:
        lines.append(f"{y} is in proportion to {brief(study.exposure)}.")
    return [*lines, "The fit passes through zero."] if options.no_intercept else lines


def model_sheet(answers: Answers) -> Section:
    study = answers.study
    parts: Content = [Paragraph("Model", "title"), *in_words(study)]
    if any(study.table.predictors[at].is_date for at in study.drivers) and study.is_least_squares:
        parts.append(note("A date counts in days from 30 December 1899, as in a cell."))
    if study.is_adaptive:  # its coefficients would be those of the straight line
        return Section("Model", [*parts, *drivers.effect_table(study, study.effects), *_correlations(study)], True)
    if study.is_forecast and study.table.groups:
        return Section("Model", [*parts, *_backtests(study)])
    with suppress(IntervalError):
        parts += (
            _forecast_effects(answers) if study.is_forecast and not study.model.options.log_y else _coefficients(study)
        )
    if study.table.groups:
        return Section("Model", parts)
    with suppress(IntervalError):
        parts += _statistics(study)
    parts += _correlations(study)
    return Section("Model", parts, one_page=sum(len(part) for part in parts if isinstance(part, Listing)) <= 70)


def _forecast_effects(answers: Answers) -> Content:
    """Without the seasons and holidays that the forecast tried and found no use for."""
    study, level = answers.study, percent(answers.request.level)
    found = study.model.coef(answers.request.level)
    own = tuple(study.table.predictors[at].name for at in study.other_drivers)  # one may be called Holiday
    is_calendar = np.array([term.startswith(_CALENDAR) and not term.startswith(own) for term in found.terms])
    margin = margin_of(answers.pi)
    rows = np.flatnonzero(~is_calendar | (np.abs(found.estimate) >= margin / 100)).tolist()
    calendar = amount_format(found.estimate[rows][is_calendar[rows]], study.symbol, margin / 5, signed=True)
    # The effect of one period, or of one unit of a driver, may be of any size.
    own_formats = [amount_format([width], study.symbol, signed=True) for width in found.upper - found.lower]
    formats = [calendar if is_calendar[row] else own_formats[row] for row in rows]
    effects = np.where(np.abs(found.estimate) < (found.upper - found.lower) / 200, 0.0, found.estimate)  # never -0
    columns = [ListColumn("Part", [found.terms[row] for row in rows])]
    for title, values in {
        "Effect": effects,
        f"Low ({level} CI)": found.lower,
        f"High ({level} CI)": found.upper,
    }.items():
        columns.append(ListColumn(title, list(map(Formatted, values[rows].tolist(), formats)), EACH))
    return [heading(f"What each part adds to {y_name(study)}"), Listing(columns)]


def _coefficients(study: Study) -> Content:
    level = study.request.level
    found = {group: own.coef(level) for group, own in study.models.items()}
    terms, groups = zip(*((term, group.name) for group, own in found.items() for term in own.terms), strict=True)
    is_long = bool(study.table.groups) and len(terms) > _MOST_ROWS_SET_ONE_BY_ONE
    columns = [ListColumn("Group", groups, widest=200)] if study.table.groups else []
    columns.append(ListColumn("Term", terms, widest=230))
    labelled = [own.labelled() for own in found.values()]
    titles = {"lower": f"Low ({percent(level)} CI)", "upper": f"High ({percent(level)} CI)"}
    for name in labelled[0]:
        values = np.concatenate([own[name] for own in labelled])
        digits = _FORMATS.get(name, "General" if is_long else EACH)
        if digits == "0.00" and (np.abs(values) > 1e7).any():
            digits = "0.00E+00"
        if np.isfinite(values).any():
            columns.append(ListColumn(titles.get(name, name if len(name) == 1 else capital(name)), values, digits, 100))
    if study.table.groups and study.is_least_squares:
        statistics = [own.stats().labelled() for own in study.models.values()]
        counts = [len(own.terms) for own in found.values()]
        for name, digits in (("rows used", "#,##0"), ("R²", "0%")):
            columns.append(
                ListColumn(capital(name), np.repeat([float(own[name]) for own in statistics], counts), digits)
            )
    of = f" of {study.model.options.scale.name_of(y_name(study))}" if study.model.options.log_y else ""
    meaning = note("p is how often luck alone would show an effect this large. Under 0.05 is commonly taken as real.")
    return [heading(f"Coefficients{of}"), meaning, Listing(columns, is_long=is_long)]


def _backtests(study: Study) -> Content:
    found = list(study.backtests.values())
    miss, share, _, held = np.array([own.forecast for own in found]).T
    digits = amount_format(miss, study.symbol)
    columns = [
        ListColumn("Group", [group.name for group in study.backtests], widest=320),
        ListColumn("Forecasts tried", [own.tried for own in found], "#,##0"),
        ListColumn("Average miss (MAE)", miss, digits),
        ListColumn(f"MAE of {found[0].rival_name}", np.array([own.rival[0] for own in found]), digits),
        ListColumn("Average miss (MAPE)", share, "0.0%"),
        ListColumn(f"{percent(study.request.level)} range held", held, "0%"),
    ]
    which = "Each group" if len(found) == len(study.models) else "The largest groups"
    return [heading(f"{which}, tested on past data"), Listing(columns, is_long=True)]


def _statistics(study: Study) -> Content:
    found: dict[str, Any] = study.model.stats().labelled()
    found = {name: value for name, value in found.items() if name != "rows left out" and value == value}

    def cell(name: str, value: float) -> float:
        if name.startswith(_SHARES):
            return Formatted(value, "0.0%")
        if name.startswith(_IN_UNITS_OF_Y):
            return Formatted(value, amount_format([value], study.symbol))
        return Formatted(value, P_VALUE) if name.startswith("p of") else value

    names = [_STATISTICS.get(name) or (name if name.startswith("p of") else capital(name)) for name in found]
    columns = [ListColumn("Statistic", names), ListColumn("Value", [cell(*each) for each in found.items()], EACH)]
    return [heading("Fit"), Listing(columns)]


def _correlations(study: Study) -> Content:
    """Of y with each numeric driver, and among them if they are few."""
    if study.is_forecast or study.table.groups or len((found := correlations(study.table))[0]) < 2:
        return []
    names, matrix = found
    if len(names) > _MOST_CORRELATED:
        order = (1 + np.argsort(-np.abs(matrix[0, 1:]))).tolist()
        sides = [names[at] for at in order]
        columns = [ListColumn(f"With {brief(names[0], 20)}", matrix[0, order], "0.00")]
    else:
        sides = names
        columns = [ListColumn(brief(name, 20), row, "0.00") for name, row in zip(names, matrix, strict=True)]
    return [heading("Correlations"), Listing([ListColumn("Correlation", list(map(brief, sides))), *columns])]
