"""Report workbooks: from a file, a DataFrame or a range of cells to something a boss can read."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from xl_intervals.books.report.output import choose_destination, save
from xl_intervals.books.report.record import read_record
from xl_intervals.books.report.workbook import write_report
from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError, errors_worded_for
from xl_intervals.inputs.files import load, path_of
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.files.selection import column_names, read_selection
from xl_intervals.study.analysis import analyse
from xl_intervals.study.earlier import track_record
from xl_intervals.study.request import make_request
from xl_intervals.study.source import extract_for
from xl_intervals.wording.progress import Progress

__all__ = ["column_names", "report", "report_from_cells", "write_report"]

PathLike = str | os.PathLike[str]


def report(
    source: Any,
    y: str | None = None,
    x: str | Sequence[str] | None = None,
    out: PathLike | None = None,
    *,
    at: Any = None,
    new: Any = None,
    forecast: int | None = None,
    by: str | Sequence[str] | None = None,
    weights: str | None = None,
    label: str | None = None,
    target: float | str | None = None,
    year_end: int | str | None = None,
    level: float | str | None = None,
    options: str | None = None,
    sheet: str | None = None,
    visible: bool = False,
    like: PathLike | None = None,
) -> Path:
    """Write a report on the column `y` of a file or DataFrame, and return its path.

    Without `x`, the drivers are chosen from all usable columns. `at` is a scenario or a list of them, each a value or
    a dict by driver; `new` is a file or DataFrame of more. `forecast` goes that many periods ahead, and `year_end`
    to the end of the year that closes with that month. `by` fits each group of one or more columns. `target` is a
    value or a column, `label` a column of names, and `options` is as in a formula. `visible` leaves out hidden rows.
    `like` is an earlier report, whose question is asked again.

    A file named as `out` is replaced. Without it the report gets a new name beside the source.
    """
    question = {"y": y, "x": x, "at": at, "new": new, "forecast": forecast, "by": by, "weights": weights}
    question |= {"label": label, "target": target, "year_end": year_end, "level": level, "options": options}
    path = path_of(source)
    is_file = path is not None and os.path.isfile(path)  # and not a pipe
    folder, stem = (path.parent, path.stem) if path and is_file else (Path(), None)
    return _write(question, partial(load, source, sheet=sheet), visible or None, like, out, folder, stem, path)


def report_from_cells(
    rows: Sequence[Sequence[Any]],
    y: str | None = None,
    x: str | Sequence[str] | None = None,
    out: PathLike | None = None,
    *,
    name: str = "Sheet1",
    first_row: int = 1,
    first_column: int = 1,
    protect: PathLike | None = None,
    hidden: Sequence[int] = (),
    formats: Sequence[str] = (),
    visible: bool | None = None,
    like: PathLike | None = None,
    **question: Any,
) -> Path:
    """`report` on a worksheet's cells, whose columns are called as `column_names` calls them.

    `hidden` are indexes into `rows`, and `formats` has each column's number format.
    `protect` is the open workbook: it is never written to, and without `out` the report goes beside it.
    """

    def read(**wanted: Any) -> Extract:
        extract = read_selection(rows, name, first_row=first_row, first_column=first_column, hidden=hidden, **wanted)
        for column in extract.columns.values() if not extract.across else ():
            column.number_format = dict(enumerate(formats, first_column - 1)).get(column.position or 0) or ""
        return extract

    workbook = path_of(protect)
    beside = [workbook.parent] if workbook and os.path.isfile(workbook) else []
    folder = next(filter(os.path.isdir, [*beside, Path.home() / "Documents", Path.home()]), Path())
    return _write({"y": y, "x": x, **question}, read, visible, like, out, folder, None, workbook)


@errors_worded_for("report")
def _write(
    question: dict[str, Any],
    read: Callable[..., Extract],
    visible: bool | None,
    like: PathLike | None,
    out: PathLike | None,
    folder: Path,
    stem: str | None,
    source: Path | None,
) -> Path:
    """Without `out` the report goes into `folder`, named after `stem` or else y. `source` is never written to."""
    earlier = None if like is None else read_record(like)
    if earlier:
        question = earlier.question_with(question)
    if visible is None:
        visible = earlier is not None and earlier.visible
    if question["y"] is None:
        remedy = by_door("Give --y, or an earlier report with --like", ribbon="Pick it as the menu's Outcome")
        raise IntervalError(f"No column to predict is named. {remedy}.")
    request = make_request(**question)
    inputs = [path for path in (source, path_of(request.new), path_of(like)) if path]
    destination = choose_destination(path_of(out), folder, stem or request.y, inputs)
    with Progress() as progress:
        extract = extract_for(request, partial(read, visible=visible))
        progress.begin("Fitting")
        answers = analyse(request, extract)
        record = (
            track_record(answers.study, earlier.claims, earlier.made, earlier.question["level"]) if earlier else None
        )
        return save(destination, lambda file: write_report(answers, file, progress, record, visible))
