"""`predict`: the scenarios with their intervals, as CSV or as a table for a terminal, and remarks on them."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TextIO

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.errors import NA, IntervalError
from xl_intervals.inputs.predictors import ALL_GROUPS
from xl_intervals.model.model import quietly
from xl_intervals.study.answers import Answers
from xl_intervals.study.lines import Lines, lines_of
from xl_intervals.wording.findings import worded
from xl_intervals.wording.numbers import brief, counted, format_for, joined, percent, shown
from xl_intervals.wording.report.about import passed_over
from xl_intervals.wording.report.formats import as_given
from xl_intervals.wording.report.names import middle_name
from xl_intervals.wording.report.unanswered import why_unanswered

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_SAID_OTHERWISE = ("group_not_fitted", "unknown_label", "missing_value")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@quietly
def write_csv(answers: Answers, out: TextIO) -> None:
    naming, results = _table(answers, _csv_field)
    out.write(",".join([*(_csv_field(title) for title, _ in naming), *results]) + "\n")
    columns = [*(cells for _, cells in naming), *(_numbers(answers, *each, None) for each in results.items())]
    line = ",".join(["%s"] * len(columns)) + "\n"  # a quarter faster than the csv module, which scans each number
    rows = zip(*columns, strict=True)
    while block := "".join(map(line.__mod__, islice(rows, 5000))):  # the output may be unbuffered
        out.write(block)


@quietly
def write_table(answers: Answers, out: TextIO) -> None:
    study, (naming, results) = answers.study, _table(answers, str)
    margins = (results["ci_upper"] - results["ci_lower"]) / 2
    margins = margins[margins > 0]
    values = np.concatenate([results[name] for name in ("fit", "pi_lower", "pi_upper")])
    digits = format_for(values, float(np.median(margins)) / 10 if len(margins) else None)
    columns = [[title, *cells] for title, cells in naming]
    for name, own in results.items():
        columns.append([name, *_numbers(answers, name, own, "0.0%" if name == "chance" else digits)])
    columns = [[brief(text, 30) for text in column] for column in columns]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        out.write("  ".join(map(str.rjust, row, widths)) + "\n")
    level, y = percent(answers.request.level), brief(study.table.y_name)
    if study.is_forecast:
        out.write(f"\npi: where {y} should fall, at {level}. A forecast has no ci.\n")
    else:
        out.write(f"\nci: where the {middle_name(answers)} {y} is, at {level}. pi: where one new {y} should fall.\n")


@quietly
def remarks(answers: Answers) -> list[str]:
    """For standard error."""
    return list(_remarks(answers))


def _remarks(answers: Answers) -> Iterator[str]:
    study, extract = answers.study, answers.study.source.extract
    if extract.other_sheets:
        yield f"Read {extract.source}; --sheet picks another."
    yield from (remark.sentence for remark in study.table.remarks)
    if extract.hidden_count and not study.source.hides_rows:
        yield "--visible leaves hidden rows out."
    if not answers.request.x:
        drivers = joined([study.table.predictors[at].name for at in study.drivers], 40)
        options = f', with the options "{answers.options_text}"' if answers.options_text else ""
        yield f"Predicted from {drivers}{options}."
        if study.source.passed_over:
            yield f"Passed over: {passed_over(study)}."
            yield from (typo.message for typo in study.source.typos.values())
    told_otherwise = np.concatenate([answers.question_rows, *(group.rows for group in study.source.unreadable)])
    for reason, rows in study.table.left_out.items():
        if len(rows := np.setdiff1d(rows, told_otherwise)) and not study.table.per:
            numbers = joined([extract.row_name(row) for row in rows[:6].tolist()] + [""] * (len(rows) - 6), 6)
            yield f"Left out of the fit, as {reason}: {extract.row_word}{'' if len(rows) == 1 else 's'} {numbers}."
    if answers.totals_passed_over:
        yield f"Passed over in --new, as a total of the other scenarios: {counted(answers.totals_passed_over, 'row')}."
    if len(failed := np.flatnonzero(np.isnan(answers.pi.fit))):
        also = ", and so does their total" if answers.request.question.total else ""
        yield f"{counted(len(failed), 'scenario')} got {NA}{also}. {why_unanswered(answers, int(failed[0]))}"
    for finding in answers.findings:
        if finding.status == "Warning" and finding.code not in _SAID_OTHERWISE:
            yield f"Warning: {worded(finding, study.table, 'command').sentence}"
    for labels, failure in study.failures.items():
        yield f"No answer for {brief(', '.join(labels))}, which is in no total. {failure.message}"


def _table(answers: Answers, safe: Callable[[str], str]) -> tuple[list[tuple[str, list[str]]], dict[str, Floats]]:
    """The columns that name each line, and those of its results. `safe` is applied to the user's own texts."""
    study, request = answers.study, answers.request
    if (request.has_scenarios or study.is_forecast) and not request.question.total and np.isnan(answers.pi.fit).all():
        raise IntervalError(f"No scenario has an answer. {why_unanswered(answers, 0)}", NA)
    runs = lines_of(answers)
    naming = [
        (study.table.predictors[at].name, [cell for lines in runs for cell in _cells(answers, lines, at, safe)])
        for at in (*study.table.groups, *study.drivers)
    ]
    if request.label and request.label not in study.source.names:
        names = [] if request.question.total else list(map(safe, answers.cases.names))
        naming.insert(0, (request.label, names + [""] * (len(naming[0][1]) - len(names))))
    results = [lines.results() for lines in runs]
    titles = [title for title in results[0] if request.has_target or title not in ("target", "chance")]
    return naming, {title: np.concatenate([each[title] for each in results]) for title in titles}


def _cells(answers: Answers, lines: Lines, column: int, safe: Callable[[str], str]) -> list[str]:
    predictor = answers.study.table.predictors[column]
    distinct, places = np.unique(lines.x[:, column], return_inverse=True)
    known = distinct[~np.isnan(distinct)].tolist()
    if predictor.levels or predictor.periods:
        texts = ["Total" if predictor.levels and code == ALL_GROUPS else safe(predictor.write(code)) for code in known]
    else:
        texts = list(map(predictor.write, known))
    summed_over = "Total" if lines.is_total and column == answers.study.drivers[0] else ""
    cells: list[str] = np.array([*texts, summed_over], dtype=object)[places].tolist()
    for row in np.flatnonzero(places == len(known)).tolist() if lines.x is answers.cases.x else ():
        given = as_given(answers.cases.cell(row, column))
        cells[row] = "" if given is None else safe(str(given))
    return cells


def _numbers(answers: Answers, name: str, values: Floats, number_format: str | None) -> list[Any]:
    """At full precision without a number format."""
    cells = values.tolist() if number_format is None else [shown(value, number_format) for value in values.tolist()]
    is_optional = name in ("target", "chance") or (answers.study.is_forecast and name.startswith("ci"))
    for row in np.flatnonzero(np.isnan(values)).tolist():
        cells[row] = "" if is_optional else NA
    return cells


def _csv_field(text: str) -> str:
    """Text that a spreadsheet will not run as a formula, nor a terminal as a command."""
    text = ("'" if _FORMULA_START.match(text) else "") + _CONTROL.sub(" ", text)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text
