"""REG_CHECK, which also explains the errors of the other functions."""

from dataclasses import replace
from typing import Any

import numpy as np

from xl_intervals.errors import NA, IntervalError
from xl_intervals.functions import examples
from xl_intervals.functions.declaration import Rows, declare
from xl_intervals.functions.worksheet.arguments import cells_of_x0, prepare
from xl_intervals.functions.worksheet.choosing import reg_drivers, reg_models
from xl_intervals.functions.worksheet.intervals import (
    prediction_rows,
    reg_ci,
    reg_forecast,
    reg_inverse,
    reg_pi,
    reg_prob,
)
from xl_intervals.functions.worksheet.planning import reg_quantile, reg_solve
from xl_intervals.functions.worksheet.tables import reg_coef, reg_stats, reg_unusual
from xl_intervals.inputs.cells import OMITTED, is_omitted
from xl_intervals.inputs.level import read_level
from xl_intervals.inputs.options import Family, option_names, parse_options
from xl_intervals.inputs.ranges import as_rows, pack
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.inputs.unknowns import has_unknowns, read_unknowns

_ROWS_TRIED = 100

CHECKED = (
    reg_ci,
    reg_pi,
    reg_forecast,
    reg_prob,
    reg_inverse,
    reg_unusual,
    reg_coef,
    reg_stats,
    reg_drivers,
    reg_models,
    reg_quantile,
    reg_solve,
)


@declare(
    "Whether the intervals can be trusted, and why a formula with these arguments shows an error.",
    "status (Error, Warning, Note or OK), topic and a sentence for each finding, worst first",
    examples.CHECK,
    option_names(*Family),
)
def reg_check(
    ys: Any,
    xs: Any,
    x0: Any = OMITTED,
    level: Any = OMITTED,
    options: Any = OMITTED,
    weights: Any = OMITTED,
    new_weights: Any = OMITTED,
) -> Rows:
    from xl_intervals.wording.findings import worded

    rows: Rows = []
    try:
        chosen = parse_options(options)
        if chosen.question.header:
            rows.append(["status", "topic", "sentence"])
        model, question = prepare(reg_check, ys, xs, weights, options)
        cells = None if is_omitted(x0) else cells_of_x0(model, x0)
        is_to_solve = cells is not None and has_unknowns(cells)
        scenarios = read_unknowns(model.table, cells).scenarios if cells and is_to_solve else model.scenarios(cells)
        is_slow = model.options.by and model.options.adaptive
        try:  # for the error that REG_PI would show
            asked = _first_rows(scenarios) if is_slow and scenarios.of_data and not question.total else scenarios
            prediction_rows(model, asked, level, replace(question, line_only=False), new_weights)
        except IntervalError as error:
            if error.code != NA or not model.options.by:
                raise
            rows.append(["Error", "Why #N/A", str(error)])  # a sum has no answer, but its groups have theirs
        asked_with = None if cells is None else pack(as_rows("x0", x0)) or object(), read_level(level)
        findings = model.method.remember(
            "check", asked_with, lambda: [worded(each, model.table) for each in model.findings(scenarios, level)]
        )
    except IntervalError as error:
        return [*rows, ["Error", f"Why {error.code}", str(error)]]
    rows += [[finding.status, finding.topic, finding.sentence] for finding in findings]
    # Which function showed the error is not known here, so each that refuses an option is named.
    for name in chosen.names:
        if name != "forecast" and (refusing := [each.name for each in CHECKED if name not in each.options]):
            sentence = f'The option "{name}" is fine, unless your formula is one of these: {", ".join(refusing)}.'
            rows.append(["OK", "Options", sentence])
    return rows


def _first_rows(scenarios: Scenarios) -> Scenarios:
    """With the others blank. A few of the table's own rows show an error, where all would take a fit for each group."""
    is_later = np.arange(len(scenarios.x)) >= scenarios.first_row + _ROWS_TRIED
    blank = is_later if scenarios.blank is None else is_later | scenarios.blank
    return replace(scenarios, x=np.where(blank[:, None], np.nan, scenarios.x), blank=blank)
