"""The scenarios with their answers: a few on a page, and all on the Scenarios sheet."""

from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.study.answers import Answers
from xl_intervals.study.stretches import stretches_of
from xl_intervals.study.totals import EARLIER, Figure, added_up
from xl_intervals.wording.document import Content, ListColumn, Listing, Section, heading, note
from xl_intervals.wording.numbers import brief, percent
from xl_intervals.wording.report.formats import band_format, ci_columns, result_columns, x_column
from xl_intervals.wording.report.names import (
    MOST_DRIVERS_SPELT,
    are_numbered,
    case_name,
    middle_name,
    span_name,
    stretch_text,
    x_name,
)
from xl_intervals.wording.report.unanswered import why_unanswered

MOST_ON_A_PAGE = 13
_FIRST_OF_MANY = 7
_MOST_EXPLAINED = 10_000


def scenarios_sheet(answers: Answers) -> Section | None:
    study, cases, total = answers.study, answers.cases, answers.total
    if answers.are_examples:
        return None
    rows = np.arange(len(cases))
    naming = [ListColumn(brief(answers.request.label or ""), cases.names.tolist())] if any(cases.names) else []
    naming += _numbers(answers, rows)
    naming += [x_column(answers, at, rows) for at in (*study.table.groups, *study.drivers)]
    more = []
    if answers.ci and answers.ci is not answers.band:
        more = ci_columns(answers, answers.ci, middle_name(answers), band_format(study, answers.band))
    listing = _listing(answers, naming, rows, more, None if study.table.groups else total)
    if len(listing) >= MAX_ROWS:
        raise IntervalError(f"The {len(cases):,} scenarios are past a sheet's limit of {MAX_ROWS:,} rows. Give fewer.")
    return Section("Scenarios", [replace(listing, is_long=True)])


def scenario_table(answers: Answers, rows: Ints, total: Figure | None) -> Content:
    """For a page: the first few of these scenarios of one group, or their periods in stretches, and their total."""
    study = answers.study
    kind = "Examples" if answers.are_examples and not study.table.groups else "Scenarios"
    title = heading("Period by period" if study.is_forecast else kind)
    if total and (stretches := stretches_of(answers, total, MOST_ON_A_PAGE)):
        lines = {"Actual so far": answers.so_far(total)} if total.so_far else {}
        fullest = max(each.count for each in stretches)
        lines |= {stretch_text(study, each, fullest): each.figure.results for each in stretches}
        lines["Total"] = total.results
        results = result_columns(answers, np.array(list(lines.values())), study.symbol)
        listing = Listing([ListColumn(x_name(study, study.drivers[0]), list(lines)), *results], totals=[len(lines) - 1])
        return [title, listing, note(f"The Scenarios sheet has each {study.clock.unit}.")]
    shown = rows if len(rows) <= MOST_ON_A_PAGE else rows[:_FIRST_OF_MANY]
    more = note(f"These are the first {len(shown)} of {len(rows):,}. The Scenarios sheet has them all.")
    listing = _listing(answers, _naming_columns(answers, shown), shown, [], total)
    return [title, listing, more if len(shown) < len(rows) else None]


def meanings(answers: Answers) -> str:
    """How to read a table of results."""
    study, question, level = answers.study, answers.request.question, percent(answers.request.level)
    if study.is_yes_no:
        lines = [f"Low and High bound the true rate (the {level} confidence interval)."]
    elif question.one_sided:
        lines = [f"The chance is {level} that the actual value stays below High, and the same that it is above Low."]
    else:
        lines = [f"The chance is {level} that the actual value falls between Low and High (the prediction interval)."]
    if not answers.are_means and (study.model.options.log_y or study.is_adaptive):
        lines.append("The expected value is the median: half of all cases should lie above it.")
    if answers.total:
        lines.append("A total has a range of its own, since highs and lows do not all come together.")
    if study.is_forecast and "week" in study.clock.cycles and np.isfinite(answers.results[:, EARLIER]).any():
        lines.append("A year earlier is the same weekday, so a holiday may fall on another row.")
    if question.joint:
        lines.append("The ranges of all scenarios hold at once.")
    is_weighted = study.table.weights is not None and not (study.is_forecast or study.is_yes_no)
    if is_weighted and np.isnan(answers.cases.weights).any():
        lines.append("A scenario with no weight of its own takes the median weight.")
    return " ".join(lines)


def _naming_columns(answers: Answers, rows: Ints) -> list[ListColumn]:
    study, names = answers.study, answers.cases.names[rows]
    if study.is_forecast:
        columns = [x_column(answers, at, rows) for at in study.drivers[: study.clock.width + 1]]
        return [replace(columns[0], values=columns[0].texts(), number_format=None), *columns[1:]]
    leading = [effect.column for effect in study.effects] or study.drivers
    if len(study.drivers) <= MOST_DRIVERS_SPELT and not any(names):
        return [*_numbers(answers, rows), *(x_column(answers, at, rows) for at in study.drivers)]
    title = brief(answers.request.label or ("Example" if answers.are_examples else "Scenario"))
    named = ListColumn(title, [case_name(answers, row) for row in rows.tolist()], widest=200)
    return [named, *(x_column(answers, at, rows) for at in leading[:1])]


def _numbers(answers: Answers, rows: Ints) -> list[ListColumn]:
    """What tells nameless scenarios apart: their number, and their row if they come from the data."""
    study = answers.study
    columns = [ListColumn("Scenario", (rows + 1).tolist(), "0")] if are_numbered(answers) else []
    if not study.is_forecast and len(answers.question_rows) == len(answers.cases):
        extract = study.source.extract
        columns.append(
            ListColumn(f"Source {extract.row_word}", list(map(extract.row_name, answers.question_rows[rows])))
        )
    return columns


def _listing(
    answers: Answers, naming: list[ListColumn], rows: Ints, more: list[ListColumn], total: Figure | None
) -> Listing:
    """With a row for each part of the total that is not listed, so that the column adds up."""
    above: dict[str, Floats] = {}
    below: dict[str, Floats] = {}
    symbol = answers.study.symbol
    if total and total.span.is_sum and total.symbol == symbol:
        if total.so_far:
            above["Actual so far"] = answers.so_far(total)
        if len(rest := np.setdiff1d(total.rows, rows)):
            below[f"{len(rest):,} more"] = added_up(answers.results[rest])
        is_all = np.isin(rows, total.rows).all()
        below["Total" if is_all else f"Total for {span_name(answers, total.span)}"] = total.results

    def padded(column: ListColumn, is_first: bool = False) -> ListColumn:
        top, bottom = ([name if is_first else None for name in names] for names in (above, below))
        return replace(column, values=[*top, *column.cells(), *bottom]) if top or bottom else column

    results = np.vstack([*above.values(), answers.results[rows], *below.values()])
    notes = np.where(answers.is_outside[rows], "Outside the data", "").tolist()
    for at in np.flatnonzero(np.isnan(answers.band.fit[rows]))[:_MOST_EXPLAINED].tolist():
        notes[at] = why_unanswered(answers, int(rows[at]))
    columns = [
        *(padded(column, at == 0) for at, column in enumerate(naming)),
        *result_columns(answers, results, symbol),
        *map(padded, [*more, ListColumn("Note", notes, widest=200)] if any(notes) else more),
    ]
    return Listing(columns, totals=[len(results) - 1] if below else [])
