"""What if: the reader types scenarios, a level and targets, and ordinary formulas give the leading model's answers."""

from typing import Any

import numpy as np

from xl_intervals.books.report import workings
from xl_intervals.books.report.page import Page
from xl_intervals.books.report.streamed import StreamedRows
from xl_intervals.books.report.workings import Workings, scenario_header, write_across
from xl_intervals.books.style import Role, Styles, Workbook, Worksheet
from xl_intervals.study.calculator import SCENARIOS, Calculator
from xl_intervals.wording.document import ListColumn, Listing
from xl_intervals.wording.report.what_if import CalculatorWords, InputRow

SHEET = "What if"
LEVEL = "How sure (level)"
_OUTSIDE, _UNDETERMINED = "Outside the data", "The data cannot tell"


def write_calculator(
    workbook: Workbook, styles: Styles, sheets: dict[str, Worksheet], calculator: Calculator, words: CalculatorWords
) -> list[StreamedRows]:
    """A column for each scenario: its inputs, and under them its answers."""
    titles = [*(row.title for row in words.inputs), *(title for title, _ in words.results.values()), words.by, LEVEL]
    widest = [label[:22] for row in words.inputs for label in row.labels] + [words.longest_result]
    layout = [ListColumn("", titles, widest=220), *[ListColumn("", ["Scenario 8", *widest], widest=130)] * SCENARIOS]
    page = Page(sheets[SHEET], styles, layout)
    page.sheet.set_landscape()
    write_top(workbook, page, calculator.coverage.level, _any_level(calculator.coverage.level))
    group_row = page.row
    if words.by:
        page.put(0, words.by, "label")
        page.put(1, calculator.fits[0].name, "input", "@", align="left", shrink=True)
        workbook.define_name("Group", f"='{SHEET}'!$B${page.row + 1}")
        page.row += 1
    page.gap()
    page.header(scenario_header("Inputs"))

    rows = range(page.row + 1, page.row + 1 + len(words.inputs))
    formulas = Workings(sheets[workings.SHEET], styles, calculator, words, [f"'{SHEET}'!$@${row}" for row in rows])
    formulas.write()
    if words.by:
        page.sheet.data_validation(group_row, 1, group_row, 1, _one_of(formulas.lists[None]))
    for at, row in enumerate(words.inputs):
        _write_input(page, row, _one_of(formulas.lists[at]) if at in formulas.lists else any_number(row.is_positive))

    page.gap()
    page.header(scenario_header("Answers"))
    for key, (title, number_format) in words.results.items():
        role: Role = "total" if key == "fit" else "cell"
        page.put(0, title, role)
        result = f"{workings.SHEET}!{formulas.cells[key]}"
        write_across(page, result, formulas.saved[key].tolist(), page.cell_format(role, number_format))
    _write_notes(page, formulas, f"@{rows[0]}:@{rows[-1]}")
    page.notes(words.notes)
    if not words.by:
        return []
    values = np.concatenate([fit.constants() for fit in calculator.fits])
    workbook.define_name("Group_fits", f"='{workings.FITS}'!$A$2:$A${len(values) + 1}")
    listing = Listing([ListColumn("The numbers of each group's fit, as Workings lists them", values, "General")])
    return [Page(sheets[workings.FITS], styles, listing.columns, least=0).long_table(listing, digits=17)]


def write_top(workbook: Workbook, page: Page, level: float, rule: dict[str, Any]) -> None:
    page.say("What if", "title")
    page.say("Type in the yellow cells. The answers come from the same model as the rest of this report.", "subtitle")
    page.gap()
    page.put(0, LEVEL, "label")
    page.put(1, level, "input", "0%" if round(level, 2) == level else "0.0###%")
    page.sheet.data_validation(page.row, 1, page.row, 1, rule)
    workbook.define_name("Level", f"='{SHEET}'!$B${page.row + 1}")
    page.row += 1


def _one_of(labels: str) -> dict[str, Any]:
    return {"validate": "list", "source": f"={workings.SHEET}!{labels}", "error_message": "Pick one from the list."}


def any_number(is_positive: bool = False) -> dict[str, Any]:
    message = "Type a number above zero." if is_positive else "Type a number or a date."
    return {"validate": "decimal", "criteria": ">", "value": 0 if is_positive else "-1E+307", "error_message": message}


def _any_level(level: float) -> dict[str, Any]:
    rule = {"validate": "decimal", "criteria": "between", "minimum": 0.5, "maximum": max(level, 0.999999)}
    return rule | {"error_message": "Type a level from 50% to under 100%."}


def _write_input(page: Page, row: InputRow, rule: dict[str, Any]) -> None:
    page.put(0, row.title)
    for scenario, cell in enumerate(row.cells, 1):
        # A label's cell is text, so that 1/2 does not become a date.
        page.put(scenario, cell, "input", row.number_format or "@", shrink=True)
    page.sheet.data_validation(page.row, 1, page.row, SCENARIOS, rule)
    page.row += 1


def _write_notes(page: Page, formulas: Workings, inputs: str) -> None:
    page.sheet.set_row(page.row, 44)
    page.put(0, "Note")
    keys = "complete", "answered", "inputs outside"
    complete, answered, outside = (f"{workings.SHEET}!{formulas.cells[key]}" for key in keys)
    formula = f'IF({answered}=0,"{_UNDETERMINED}",IF({outside}>0,"{_OUTSIDE}",""))'
    formula = f'IF(COUNTA({inputs})=0,"",IF({complete}=0,"An input is missing or not valid",{formula}))'
    is_complete, is_answered, count = (formulas.saved[key] for key in keys)
    saved = np.select([is_complete == 0, is_answered == 0, count > 0], ["", _UNDETERMINED, _OUTSIDE], "").tolist()
    write_across(page, formula, saved, page.cell_format("cell", None, align="right", font_size=9))
