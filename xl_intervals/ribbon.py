"""What the buttons on Excel's ribbon do. VBA asks the questions, and opens or shows what comes back."""

import datetime
from pathlib import Path
from typing import Any

from xl_intervals.errors import IntervalError, errors_worded_for
from xl_intervals.hosts.excel.server import entry_point
from xl_intervals.hosts.ranges import Grid

TEMPLATES_FOLDER = "xl_intervals templates"

# What the menu calls each keyword of a report that takes columns.
_MENU = {"y": "Outcome", "x": "Drivers", "by": "Groups", "label": "Row names", "weights": "Weights"}
_ONE_COLUMN, _SEVERAL_COLUMNS = ("y", "label", "weights"), ("x", "by")


@entry_point
def report(
    numbers: Grid,
    shown: Grid,
    first_row: int,
    first_column: int,
    sheet: str,
    workbook: str,
    default_folder: str,
    answers: tuple[Any, ...],
) -> list[str]:
    """Write a report on a range, given as its Value2 and its Value, and name the new file.

    `answers` runs keyword, answer, keyword, answer, for the questions that the user did not skip.
    """
    from xl_intervals.books.report import column_names, report_from_cells

    rows = _rows(numbers, shown)
    keywords = _keywords(dict(zip(answers[::2], answers[1::2], strict=True)), column_names(rows))
    # An unsaved workbook has a bare name, and one on OneDrive or SharePoint a web address.
    if Path(workbook).is_absolute():
        keywords["protect"] = workbook
    elif Path(default_folder).is_absolute() and Path(default_folder).is_dir():
        keywords["out"] = default_folder
    with errors_worded_for("ribbon"):
        return [str(report_from_cells(rows, name=sheet, first_row=first_row, first_column=first_column, **keywords))]


def _keywords(answers: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The answers as a report takes them. VBA counts rows and columns from 1, and starts each list with a 0."""
    keywords = dict(answers)
    for key in filter(answers.__contains__, (*_ONE_COLUMN, *_SEVERAL_COLUMNS)):
        picked = [names[at - 1] for at in keywords.pop(key)[1:]]
        if not picked:
            raise IntervalError(f"The cells picked for {_MENU[key]} lie outside the data. Pick them again.")
        if key in _SEVERAL_COLUMNS:  # a drag across the headers may take in columns that have another role
            keywords[key] = [name for name in picked if name not in map(keywords.get, _ONE_COLUMN)] or None
        elif len(picked) > 1:
            raise IntervalError(f"{_MENU[key]} takes one column, but {len(picked)} were picked. Pick it again.")
        else:
            keywords[key] = picked[0]

    if "new" in answers:
        keywords |= _scenarios(_rows(*keywords.pop("new")), names)
    if "hidden" in answers:
        keywords["hidden"] = [row - 1 for row in answers["hidden"][1:]]
    if "forecast" in answers:
        keywords["forecast"] = _whole_number(answers["forecast"], "the number of periods ahead")
    if isinstance(answers.get("year_end"), float):  # or else a month's name
        keywords["year_end"] = _whole_number(answers["year_end"], "the month in which the year ends")
    return keywords


def _scenarios(rows: Grid, names: list[str]) -> dict[str, Any]:
    """Cells that start with headers of the data are read like a --new file, and others like --at."""
    from xl_intervals.inputs.cells import fold

    if {fold(str(cell)) for cell in rows[0]}.isdisjoint(map(fold, names)):
        return {"at": [row for row in rows if any(cell is not None for cell in row)]}
    return {"new": {str(header): cells for header, *cells in zip(*rows, strict=True) if header is not None}}


def _whole_number(typed: float | str, meaning: str) -> int:
    if isinstance(typed, str) or not typed.is_integer():
        raise IntervalError(f"Type a whole number, such as 12, for {meaning}.")
    return int(typed)


def _rows(numbers: Any, shown: Any) -> Grid:
    """Joins a range's Value2, for its numbers, and its Value, for its dates. For one cell they are not arrays."""
    if not isinstance(numbers, tuple):
        numbers, shown = ((numbers,),), ((shown,),)
    return tuple(tuple(map(_cell, *pair)) for pair in zip(numbers, shown, strict=True))


def _cell(number: Any, shown: Any) -> Any:
    if isinstance(shown, datetime.datetime):  # COM calls the wall clock's time UTC
        return datetime.datetime.combine(shown.date(), shown.time())
    return number


@entry_point
def templates(documents: str) -> list[str]:
    """Write the templates that are not there yet, and name their folder."""
    from xl_intervals.books.templates import write_templates

    folder = Path(documents if Path(documents).is_absolute() else Path.home(), TEMPLATES_FOLDER)
    write_templates(folder)
    return [str(folder)]


@entry_point
def doctor() -> list[str]:
    """Faults come first, since a message box shows only about 1,000 characters."""
    from xl_intervals.hosts.excel import setup

    findings = list(setup.doctor(inside_excel=True))
    faults = [f"{each.link}: {each.detail}.\n{each.remedy}" for each in findings if not each.ok]
    sound = ", ".join(each.link for each in findings if each.ok)
    closing = f"In order: {sound}.\n\nIf a cell shows an error, give its ranges to =REG_CHECK( to see why."
    return ["\n\n".join([*(faults or ["Everything works."]), closing])]
