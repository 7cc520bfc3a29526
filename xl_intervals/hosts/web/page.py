"""What the page asks for. Each reply has its shape in app/src/page/view.ts."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from xl_intervals.core.band import Band
from xl_intervals.errors import IntervalError
from xl_intervals.hosts.web.choices import (
    Choices,
    answers_for,
    driver_names,
    study_for,
    typed_scenarios,
)
from xl_intervals.hosts.web.drawing import drawn
from xl_intervals.hosts.web.sources import Upload, read_upload, sheet_of
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.table import NO_Y
from xl_intervals.model.model import quietly
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.study.roles import propose
from xl_intervals.wording.amounts import amount, chance
from xl_intervals.wording.document import Paragraph, Part, Section
from xl_intervals.wording.numbers import counted
from xl_intervals.wording.report import summary
from xl_intervals.wording.report.about import PASSED_OVER
from xl_intervals.wording.report.checks import checks_sheet
from xl_intervals.wording.report.formats import margin_of
from xl_intervals.wording.report.groups import group_pages, groups_sheet
from xl_intervals.wording.report.model import model_sheet
from xl_intervals.wording.report.names import capital, range_name
from xl_intervals.wording.report.plots import ranges
from xl_intervals.wording.report.scenarios import MOST_ON_A_PAGE, scenarios_sheet
from xl_intervals.wording.report.unanswered import why_unanswered

_MOST_SCENARIOS = 12
_LONGEST_CELL = 80
_SECTIONS: dict[str, Callable[[Answers], list[Section | None]]] = {
    "Groups": lambda answers: [groups_sheet(answers), *group_pages(answers)],
    "Scenarios": lambda answers: [scenarios_sheet(answers)],
    "Checks": lambda answers: [checks_sheet(answers)],
    "Model": lambda answers: [model_sheet(answers)],
}


@quietly
def open_table(upload: Upload) -> dict[str, Any]:
    extract = read_upload(upload, False)
    return {
        "sheet": sheet_of(extract),
        "sheets": sorted([sheet_of(extract), *extract.other_sheets]),
        "size": f"{counted(extract.size, 'row')}, {counted(len(extract.columns), 'column')}",
        "hasHiddenRows": extract.hidden_count > 0,
        "columns": list(extract.columns),
        "choices": asdict(_proposed(upload, extract)),
    }


@quietly
def answer(upload: Upload, choices: Choices) -> dict[str, Any]:
    answers = answers_for(upload, choices)
    study, parts = answers.study, summary(answers).parts
    top = next(
        at for at, part in enumerate([*parts, None]) if not isinstance(part, Paragraph) or part.role == "heading"
    )
    verdicts = [part.text for part in parts if isinstance(part, Paragraph) and part.role == "label"]
    used = driver_names(study)
    notes = dict.fromkeys(study.source.x, "Adds nothing to the others")
    notes[choices.label] = "Names the rows"
    notes |= {name: capital(PASSED_OVER[why]) for name, why in study.source.passed_over.items()}
    is_shown = {"Groups": bool(study.table.groups), "Scenarios": len(answers.cases) > MOST_ON_A_PAGE}
    return {
        "headline": drawn(parts[:top]),
        "parts": drawn([*_ranges(answers), *parts[top:]]),
        "verdict": verdicts[-1] if verdicts else "",
        "sections": [name for name in _SECTIONS if is_shown.get(name, True)],
        "drivers": used,
        "unused": [{"name": name, "note": note} for name, note in notes.items() if name and name not in used],
        **_what_if(answers, choices),
    }


@quietly
def section(upload: Upload, choices: Choices, name: str) -> list[dict[str, Any]]:
    found = _SECTIONS[name](answers_for(upload, choices))
    return drawn([part for each in found if each for part in each.parts])


@quietly
def table_rows(upload: Upload, choices: Choices, start: float, count: float, only_left_out: bool) -> dict[str, Any]:
    """The rows are shown even where they cannot be fitted: that is when they are most wanted."""
    extract = read_upload(upload, choices.visible)
    reasons = np.full(extract.size, "", dtype=object)
    remarks, drivers = extract.remarks, choices.x or []
    with suppress(IntervalError):
        study, _ = study_for(upload, choices)
        remarks, drivers = list(study.table.remarks), driver_names(study)
        # Rows that were summed by period are no longer the file's.
        for reason, rows in ({} if study.table.per else study.table.left_out).items():
            reasons[rows] = f"its {choices.y} is missing" if reason == NO_Y else reason
    roles = dict.fromkeys(drivers, "Driver") | dict.fromkeys(choices.by or (), "Group")
    roles |= {choices.timeline: "Timeline", choices.y: "Outcome"}
    left_out = np.flatnonzero(reasons != "")
    listed = left_out if only_left_out else np.arange(extract.size)
    used = (
        f"{len(left_out):,} of {counted(extract.size, 'row')} {'is' if len(left_out) == 1 else 'are'} not in the fit."
    )
    return {
        "notes": [*([used] if len(left_out) else []), *(remark.sentence for remark in remarks)],
        "columns": [{"name": name, "role": roles.get(name, "")} for name in extract.columns],
        "rows": [
            {
                "index": row,
                "name": extract.row_name(row),
                "cells": [_cell_text(column.cells[row]) for column in extract.columns.values()],
                "leftOut": reasons[row],
            }
            for row in listed[int(start) : int(start + count)].tolist()
        ],
        "count": len(listed),
        "leftOutCount": len(left_out),
    }


def _proposed(upload: Upload, extract: Extract) -> Choices:
    try:
        found = propose(extract)
    except IntervalError:
        numeric = [name for name in extract.columns if _is_mostly_numbers(extract, name)]
        if not numeric:
            raise
        return Choices(numeric[-1], by=[])  # the answer will say why, beside the controls that can mend it
    # With drivers, the question is what they do. Without, it is what comes next.
    is_series = found.is_only_series
    choices = Choices(found.y, by=[], label=found.label or "")
    if found.timeline and not is_series:
        with suppress(IntervalError):  # the study may turn to a forecast by itself, and the controls must show that
            is_series = study_for(upload, choices)[0].is_forecast
    return replace(choices, timeline=found.timeline[0], by=found.by[:2]) if is_series else choices


def _is_mostly_numbers(extract: Extract, name: str) -> bool:
    return bool(np.mean(read_column(extract.block([name]), 0).kinds == Kind.NUMBER) > 0.5)


def _ranges(answers: Answers) -> list[Part]:
    """Several drivers have no curve to draw a band on, so their scenarios' ranges are drawn."""
    study = answers.study
    if study.is_forecast or study.table.groups or len(study.drivers) == 1:
        return []
    rows = np.flatnonzero(np.isfinite(answers.band.fit))[:_MOST_SCENARIOS]
    names = [f"Scenario {row + 1}" for row in rows.tolist()]
    band = Band(*answers.results[rows, :3].T)
    title = f"Each scenario with its {range_name(answers)}"
    return [ranges(answers, names, band, study.symbol, title)] if names else []


def _what_if(answers: Answers, choices: Choices) -> dict[str, Any]:
    study, names = answers.study, driver_names(answers.study)
    if study.is_forecast and (len(names) == study.clock.width or study.table.groups):
        return {"inputs": [], "examples": [], "results": []}
    predictors = [study.table.predictors[at] for at in study.drivers]
    rows = next(iter(answers.rows_by_group.values()), np.arange(0))[:_MOST_SCENARIOS].tolist()
    examples = [
        {name: _as_typed(study, at, answers.cases.x[row, at]) for name, at in zip(names, study.drivers, strict=True)}
        for row in rows
    ]
    places = range(len(rows)) if choices.scenarios is None else typed_scenarios(study, choices)
    margin = margin_of(answers.band)
    # With groups, a scenario has an answer for each, which the table shows.
    has_one_each = not study.table.groups and len(places) == len(rows)
    results = {at: _result(answers, row, margin) for at, row in zip(places, rows, strict=True)} if has_one_each else {}
    return {
        "inputs": [{"name": name, "labels": sorted(each.levels)} for name, each in zip(names, predictors, strict=True)],
        "examples": examples,
        "results": [results.get(at) for at in range(_MOST_SCENARIOS)],
    }


def _as_typed(study: Study, column: int, value: float) -> str:
    predictor = study.table.predictors[column]
    if np.isnan(value):
        return ""
    if study.x_symbols[column] == "%" and not predictor.levels:
        return f"{100 * value:.12g}%"
    return predictor.write(value)


def _result(answers: Answers, row: int, margin: float) -> dict[str, str]:
    fit, lower, upper, *_, reached = answers.results[row].tolist()
    if np.isnan(fit):
        return {"value": "No answer", "range": why_unanswered(answers, row), "remark": ""}
    value, low, high = (amount(each, answers.study.symbol, margin) for each in (fit, lower, upper))
    remarks = [] if np.isnan(reached) else [f"Chance of target: {chance(reached)}"]
    if answers.is_outside[row]:
        remarks.append("Outside the data")
    return {"value": value, "range": f"{low} to {high}", "remark": ". ".join(remarks)}


def _cell_text(cell: Any) -> str:
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    text = "" if cell is None or cell != cell else f"{cell:.12g}" if isinstance(cell, float) else str(cell)
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
