"""What if for a model that no formula can give: a typed level or target is looked up in a table of its quantiles."""

import numpy as np
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from xl_intervals.books.report import what_if, workings
from xl_intervals.books.report.page import Page
from xl_intervals.books.style import Styles, Workbook, Worksheet
from xl_intervals.study.calculator import STEPS, Lookup
from xl_intervals.wording.document import ListColumn
from xl_intervals.wording.numbers import CHANCE
from xl_intervals.wording.report.what_if import LookupWords

_FIRST_ROW = 6  # of the quantiles on Workings


def write_lookup(
    workbook: Workbook, styles: Styles, sheets: dict[str, Worksheet], lookup: Lookup, words: LookupWords
) -> None:
    _write_quantiles(Page(sheets[workings.SHEET], styles, [ListColumn("", words.names)], least=900), lookup, words)
    lower, upper, chances, number_format = lookup.band.lower, lookup.band.upper, lookup.chances(), words.number_format
    columns = [
        ListColumn("For", [*words.names, what_if.LEVEL], widest=520),
        ListColumn(words.expected, lookup.fits, number_format),
        ListColumn("Low", lower, number_format),
        ListColumn("High", upper, number_format),
        ListColumn("Your target", ["Your target", *(lookup.quantiles[:, -1] * 10).tolist()], words.target_format),
        ListColumn("Its chance", chances, CHANCE),
    ]
    page = Page(sheets[what_if.SHEET], styles, columns)
    whole = {"validate": "custom", "value": "=AND(B4>=0.5,B4<=0.99,ABS(100*B4-ROUND(100*B4,0))<0.000001)"}
    whole["error_message"] = "Type a whole percentage from 50% to 99%."
    what_if.write_top(workbook, page, lookup.coverage.level, whole)
    page.gap()
    page.header(columns)
    page.sheet.freeze_panes(page.row, 0)
    page.sheet.data_validation(page.row, 4, page.row + len(words.names) - 1, 4, what_if.any_number())
    steps = f"{workings.SHEET}!$B$4"
    for at, name in enumerate(words.names):
        quantiles = f"{workings.SHEET}!{xl_range_abs(_FIRST_ROW + at, 1, _FIRST_ROW + at, STEPS - 1)}"
        target = xl_rowcol_to_cell(page.row, 4)
        chance = f'=IF(ISNUMBER({target}),(SUMPRODUCT(({quantiles}>={target})*1)+0.5)/{STEPS},"")'
        page.sheet.set_row(page.row, 18)
        page.put(0, name, text_wrap=False, shrink=True)
        page.put(1, float(lookup.fits[at]), "cell", number_format)
        page.put(4, float(lookup.targets[at]), "input", words.target_format, shrink=True)
        for column, formula, saved in (
            (2, f'=IF(ISNUMBER({steps}),INDEX({quantiles},1,{steps}),"")', lower[at]),
            (3, f'=IF(ISNUMBER({steps}),INDEX({quantiles},1,{STEPS}-{steps}),"")', upper[at]),
            (5, chance, chances[at]),
        ):
            cell_format = page.cell_format("cell", columns[column].number_format)
            page.sheet.write_formula(page.row, column, formula, cell_format, "" if np.isnan(saved) else float(saved))
        page.row += 1
    page.notes(words.notes)


def _write_quantiles(page: Page, lookup: Lookup, words: LookupWords) -> None:
    sheet, styles = page.sheet, page.styles
    sheet.set_column_pixels(0, 0, 360)
    sheet.set_column_pixels(1, STEPS, 110)
    page.say("Workings", "title")
    page.say("The model's quantiles, in which What if looks up its answers. Nothing here needs changing.", "subtitle")
    page.gap()
    tail = "(1-Level)" if lookup.coverage.one_sided else "(1-Level)/2"
    steps = f'=IF(ISNUMBER(Level),IF(AND(Level>=0.5,{tail}*{STEPS}>0.999),ROUND({tail}*{STEPS},0),""),"")'
    page.put(0, "Steps from each end", "text")
    sheet.write_formula(page.row, 1, steps, styles("text"), lookup.steps_in)
    sheet.write_string(_FIRST_ROW - 1, 0, "Chance of less", styles("header"))
    sheet.write_row(_FIRST_ROW - 1, 1, (np.arange(1, STEPS) / STEPS).tolist(), styles("header", "0.0%"))
    for page.row, (name, values) in enumerate(zip(words.names, lookup.quantiles.tolist(), strict=True), _FIRST_ROW):
        page.put(0, name, "text", text_wrap=False, shrink=True)
        sheet.write_row(page.row, 1, values, styles("text", words.number_format))
    sheet.print_area(0, 0, page.row, 7)
