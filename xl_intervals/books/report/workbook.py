"""The sheets of a report, in order."""

import datetime
import io
import re
from collections.abc import Sequence
from importlib import metadata
from typing import BinaryIO

import xlsxwriter

from xl_intervals.books.report import drawing, lookup, record, what_if, workings
from xl_intervals.books.report.layout import lay_out
from xl_intervals.books.report.page import Page
from xl_intervals.books.report.streamed import write_package
from xl_intervals.books.style import Styles, add_sheet
from xl_intervals.model.model import quietly
from xl_intervals.study.answers import Answers
from xl_intervals.study.calculator import calculator_for, lookup_for
from xl_intervals.study.earlier import JudgedForecast
from xl_intervals.wording.document import Section
from xl_intervals.wording.numbers import brief
from xl_intervals.wording.progress import Progress
from xl_intervals.wording.report import answer_sections, background_sections
from xl_intervals.wording.report.about import SHEETS, about_sheet
from xl_intervals.wording.report.headline import title
from xl_intervals.wording.report.what_if import calculator_words, lookup_words

_HIDDEN = (workings.FITS, drawing.SHEET, record.SHEET)


@quietly
def write_report(
    answers: Answers,
    file: BinaryIO,
    progress: Progress | None = None,
    earlier: JudgedForecast | None = None,
    visible: bool = False,
) -> None:
    progress = progress or Progress()
    progress.begin("Drawing")
    front, back = answer_sections(answers, earlier), background_sections(answers)
    calculator = calculator_for(answers)
    quantiles = None if calculator else lookup_for(answers)
    live = [what_if.SHEET, workings.SHEET] if calculator or quantiles else []
    today = f"{datetime.date.today():%d %b %Y}".removeprefix("0")
    made_by = f"xl-intervals {metadata.version('xl-intervals')}, on {today}"
    listed = [section.name for section in (*front, *back) if not section.of_group]
    back.append(about_sheet(answers, [*listed, *live], made_by))

    draft = io.BytesIO()
    workbook = xlsxwriter.Workbook(draft, {"in_memory": True})
    workbook.set_properties({"title": title(answers), "comments": "Made by xl-intervals"})
    styles, drawings = Styles(workbook), drawing.Drawings(workbook)
    names = _sheet_names([*front, *back])
    order = [*map(names.get, front), *live[:1], *map(names.get, back), *live[1:]]
    order += _HIDDEN if calculator and answers.study.table.groups else _HIDDEN[1:]
    one_page = {*live, *(name for section, name in names.items() if section.one_page)}
    sheets = {name: add_sheet(workbook, name, one_page=name in one_page) for name in filter(None, order)}
    for name in sheets.keys() & _HIDDEN:
        sheets[name].hide()

    tables = [rows for section, name in names.items() for rows in lay_out(section, sheets[name], styles, drawings)]
    if calculator:
        tables += what_if.write_calculator(workbook, styles, sheets, calculator, calculator_words(answers, calculator))
    elif quantiles:
        lookup.write_lookup(workbook, styles, sheets, quantiles, lookup_words(answers, quantiles))
    hidden = {drawing.SHEET: drawings.listing(), record.SHEET: record.record_of(answers, today, visible)}
    for name, listing in hidden.items():
        tables.append(Page(sheets[name], styles, listing.columns, least=0).long_table(listing))
    workbook.close()

    progress.begin("Writing", sum(len(table.columns[0].values) for table in tables))
    write_package(draft.getvalue(), tables, file, progress.advance)


def _sheet_names(sections: Sequence[Section]) -> dict[Section, str]:
    """A group's sheet has its name, as far as Excel allows: 31 characters, none of []:*?/\\, and no two alike."""
    taken, names = {name.casefold() for name in (*SHEETS, *_HIDDEN, "About", "History")}, {}
    for section in sections:
        plain = re.sub(r"[][:*?/\\\U00010000-\U0010ffff]|_(?=x[0-9A-Fa-f]{4}_)", " ", section.name)
        stem = brief(plain, 26).strip("' ") or "Group"
        choices = (stem if number == 1 else f"{stem} ({number})" for number in range(1, 99))
        names[section] = next(name for name in choices if not section.of_group or name.casefold() not in taken)
        taken.add(names[section].casefold())
    return names
