"""The Data sheet: every row with its fit and range, or the reason why it is not in the fit."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.scenarios import scenarios_of_data
from xl_intervals.inputs.table import BELOW, HIDDEN, NO_X, NO_Y
from xl_intervals.study.answers import Answers
from xl_intervals.study.meaning import row_names
from xl_intervals.wording.amounts import with_symbol
from xl_intervals.wording.document import ListColumn, Listing, Section
from xl_intervals.wording.numbers import format_for
from xl_intervals.wording.report.formats import band_format, ci_columns, with_unread, x_cells
from xl_intervals.wording.report.names import bound_titles, capital, outcome, y_name


def left_out_rows(answers: Answers) -> dict[str, Ints]:
    """By reason. Rows that ask a question are not left out, and hidden ones are not the report's to show."""
    table = answers.study.table
    reasons = {reason: rows for reason, rows in table.left_out.items() if reason not in (HIDDEN, BELOW)}
    if NO_Y in reasons:
        reasons[NO_Y] = np.setdiff1d(reasons[NO_Y], answers.question_rows)
    return {reason: rows for reason, rows in reasons.items() if len(rows)}


def data_sheet(answers: Answers) -> Section:
    study, table, extract = answers.study, answers.study.table, answers.study.source.extract
    notes = np.full(table.size, "", dtype=object)
    notes[answers.question_rows] = "To be forecast" if study.is_forecast else "A scenario"
    reasons = {NO_Y: f"{y_name(study)} is missing", NO_X: "a driver is missing"}
    for reason, left_out in left_out_rows(answers).items():
        notes[left_out] = f"Left out, as {reasons.get(reason, reason)}"
    for group in study.all_groups:
        if group.failure:
            notes[table.rows[group.rows]] = "Its group could not be fitted"
    rows = np.union1d(table.rows, np.flatnonzero(notes != ""))
    used = rows.searchsorted(table.rows)

    def spread(values: Floats) -> Floats:
        """From the used rows to all that are listed."""
        if len(used) == len(rows):
            return values
        whole = np.full(len(rows), np.nan)
        whole[used] = values
        return whole

    numbers: Any = list(map(extract.row_name, rows.tolist())) if extract.across else rows + extract.first_row
    columns = [ListColumn(f"Source {extract.row_word}", numbers, "0")]
    if table.per:  # the rows are sums
        columns = []
    elif (label := study.request.label) in extract.columns and label not in study.source.names:
        columns.append(ListColumn(extract.columns[label or ""].name, row_names(extract, label, rows), widest=320))
    x = scenarios_of_data(table).x
    for at in (*table.groups, *study.drivers):
        cells, number_format = x_cells(study, at, x[rows, at])
        cells = with_unread(cells, np.isnan(x[rows, at]), partial(_source_cell, table.xs, rows, at))
        columns.append(ListColumn(table.predictors[at].name, cells, number_format, widest=320))
    if table.all_weights is not None and study.request.weights:
        columns.append(ListColumn(extract.columns[study.request.weights].name, table.all_weights[rows], "General"))
    columns.append(_outcomes(answers, spread(table.y), rows))

    if np.isfinite(study.rows.band.fit).any():
        columns += [replace(column, values=spread(column.values)) for column in _fit_columns(answers)]
        if not study.is_yes_no:
            flags = np.nan_to_num(spread(study.rows.flags)).astype(np.intp)
            columns.append(ListColumn("Unusual", np.array(["low", "", "high"], dtype=object)[flags + 1].tolist()))
    if (notes != "").any():
        columns.append(ListColumn("Note", notes[rows].tolist(), widest=360))
    return Section("Data", [Listing(columns, is_long=True)])


def _fit_columns(answers: Answers) -> list[ListColumn]:
    study, (low, high) = answers.study, bound_titles(answers)
    band, ci, digits = study.rows.band, study.rows.ci, band_format(study, study.rows.band)
    is_median = study.is_adaptive or study.model.options.log_y
    bound_digits = "#,##0" if study.model.options.count else digits
    if study.is_forecast:
        title = "Forecast then"
    elif study.is_yes_no:
        title = capital(outcome(study, 24))
    else:
        title = "Median" if is_median else "Expected"
    columns = [
        ListColumn(title, band.fit, digits),
        ListColumn(low, band.lower, bound_digits),
        ListColumn(high, band.upper, bound_digits),
    ]
    return columns + (ci_columns(answers, ci, "median" if is_median else "average", digits) if ci else [])


def _outcomes(answers: Answers, y: Floats, rows: Ints) -> ListColumn:
    study, table = answers.study, answers.study.table
    cells: Any = y
    if table.outcomes:
        cells = np.array([*table.outcomes, None], dtype=object)[np.nan_to_num(y, nan=2).astype(np.intp)].tolist()
    symbol = "" if study.is_yes_no else study.symbol
    digits = format_for(100 * table.y if symbol == "%" else table.y, digits=5)
    number_format = None if table.outcomes else with_symbol(digits, symbol)
    return ListColumn(
        table.y_name, with_unread(cells, np.isnan(y), partial(_source_cell, table.ys, rows, 0)), number_format
    )


def _source_cell(source: Block, rows: Ints, column: int, at: int) -> Any:
    return source.cell(rows[at], column)
