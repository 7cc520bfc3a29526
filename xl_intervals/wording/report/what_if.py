"""The titles, formats and notes of What if."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.study.answers import Answers
from xl_intervals.study.calculator import Calculator, Lookup
from xl_intervals.study.fitting import Study
from xl_intervals.wording.amounts import with_symbol
from xl_intervals.wording.numbers import CHANCE, DATE, TIME, brief, format_for, is_date_format, shown
from xl_intervals.wording.report.formats import band_format, margin_of, x_cells
from xl_intervals.wording.report.names import by_name, capital, case_name, figure_name, outcome, span_name, x_name

_ONE_SIDED = "Each bound holds on its own at the level."


@dataclass(frozen=True)
class InputRow:
    title: str
    cells: list[Any]  # as saved, for each scenario
    number_format: str | None
    labels: tuple[str, ...] = ()
    is_positive: bool = False


@dataclass(frozen=True)
class CalculatorWords:
    by: str  # the groups' title, if there are any
    inputs: list[InputRow]  # the drivers, then any weight, then any target
    results: dict[str, tuple[str, str]]  # a title and a number format, by the name of the calculator's step
    longest_result: str  # to size the columns by
    notes: list[str]


@dataclass(frozen=True)
class LookupWords:
    names: list[str]
    expected: str
    number_format: str
    target_format: str
    notes: list[str]


def calculator_words(answers: Answers, calculator: Calculator) -> CalculatorWords:
    study, request = answers.study, answers.request
    logged = calculator.fits[0].basis.design.logged
    inputs = [_input(study, column, calculator.x[:, at], at in logged) for at, column in enumerate(study.drivers)]
    if calculator.weights is not None:
        inputs.append(InputRow(brief(request.weights or ""), calculator.weights.tolist(), "General", is_positive=True))
    if calculator.has_pi:
        inputs.append(InputRow("Target (optional)", calculator.targets.tolist(), _typed_format(answers)))
        titles = {"fit": f"Expected {outcome(study, 24)}", "pi low": "Low", "pi high": "High"}
        titles["chance"] = "Chance to reach the target"
        notes = ["Low and High: where one new value should fall (the prediction interval)."]
        if not calculator.gives_mean:
            middle = study.model.options.scale.middle
            of_many = f"{capital(middle)} of many"
            titles |= {"ci low": f"{of_many}: low", "ci high": f"{of_many}: high"}
            notes.append(f"{of_many}: where the {middle} of many such cases lies (the confidence interval).")
    else:
        titles = {"fit": capital(outcome(study, 24)), "ci low": "Low", "ci high": "High"}
        notes = ["Low and High bound the true rate (the confidence interval)."]
    if request.question.one_sided:
        notes.append(_ONE_SIDED)
    if request.question.joint:
        notes.append("Here each scenario's range holds on its own, not jointly as elsewhere in the report.")
    digits = band_format(study, answers.band)
    results = {key: (title, CHANCE if key == "chance" else digits) for key, title in titles.items()}
    return CalculatorWords(by_name(study), inputs, results, shown(-100 * np.abs(study.table.y).max(), digits), notes)


def _input(study: Study, column: int, values: Floats, is_logged: bool) -> InputRow:
    predictor, title = study.table.predictors[column], x_name(study, column, 32)
    cells, usual = x_cells(study, column, values)
    if predictor.levels:
        return InputRow(title, cells, None, predictor.levels)
    digits = TIME if usual == TIME else DATE if predictor.is_date or is_date_format(usual or "") else "General"
    if symbol := study.x_symbols[column]:
        digits = with_symbol("0.0#" if symbol == "%" else "#,##0.00", symbol)
    if predictor.periods and not predictor.is_date:
        title += ", as a year with a fraction"
    return InputRow(title, values.tolist(), digits, is_positive=is_logged)


def lookup_words(answers: Answers, lookup: Lookup) -> LookupWords:
    study, span = answers.study, answers.span
    names = [figure_name(figure) for figure in lookup.figures]
    notes = ["Type a level to move Low and High, or a target to get its chance, to the nearest percent."]
    if span and names:
        names[0] = names[0] if lookup.figures[0].labels else f"{names[0]} for {span_name(answers, span)}"
        notes += [f"Each group's figure is for {span_name(answers, span)}."] if study.table.groups else []
    names += [case_name(answers, row) for row in lookup.rows.tolist()]
    if answers.coverage.one_sided:
        notes.append(_ONE_SIDED)
    if answers.are_examples and len(study.drivers) > 1 and not study.table.groups:
        notes.append("These are examples from the data: a row with a low, a middling and a high prediction.")
    if not study.is_forecast:
        notes.append("Cell formulas cannot give this model for other values of the drivers. They need a new report.")
    expected = "Forecast" if study.is_forecast else "Expected"
    return LookupWords(names, expected, band_format(study, lookup.band), _typed_format(answers), notes)


def _typed_format(answers: Answers) -> str:
    """Never in thousands or millions, which would hide what must be typed."""
    study = answers.study
    scale = 100 if study.symbol == "%" else 1
    return with_symbol(format_for(scale * study.table.y, scale * margin_of(answers.band), 3), study.symbol)
