"""What the report is: its source, its method, its sheets and what made it."""

import calendar
from collections.abc import Sequence

from xl_intervals.inputs.files import path_of
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.wording.amounts import amount
from xl_intervals.wording.document import ListColumn, Listing, Paragraph, Section, heading
from xl_intervals.wording.numbers import brief, counted, joined, percent
from xl_intervals.wording.report.data import left_out_rows
from xl_intervals.wording.report.names import y_name
from xl_intervals.wording.report.unanswered import names_of_groups

_METHODS = {
    "textbook": "Least squares. With h the leverage of a scenario and s the residual standard error, the confidence "
    "interval is fit ± t·s·√h and the prediction interval is fit ± t·s·√(1 + h), as in R's predict.lm.",
    "adaptive": "The prediction interval follows the spread, skew and curve of the data themselves, as in REG_PI. "
    "The drivers' shares and effects are those of REG_DRIVERS with the same options.",
    "forecast": "Trend, season and any drivers, with errors that persist over time, as in REG_FORECAST.",
    "yes_no": "Logistic regression. The range is that of the rate, as in REG_CI and R's predict.glm.",
    "count": "Negative binomial regression. The range is in whole numbers, as in REG_PI.",
}
SHEETS = {
    "Summary": "The answer, its chart and the verdict.",
    "Groups": "Every group, with its subtotal and the total.",
    "Scenarios": "Every scenario or period, with its range.",
    "Last forecast": "The earlier report's forecast, beside what happened.",
    "What if": "Type in the yellow cells to ask the same model something else.",
    "Checks": "Whether the range can be trusted.",
    "Model": "The model in words and in numbers.",
    "Data": "Every row with its fit and range, or why it was left out. Unusual marks a row outside the range that the "
    "other rows give for it.",
    "Workings": "The numbers and formulas behind What if.",
}
PASSED_OVER = {
    "unreadable": "unreadable",
    "sparse": "often empty",
    "constant": "the same throughout",
    "id": "an ID",
    "text": "names or free text",
    "copy": "made from the outcome",
    "part": "in one sum with the outcome",
    "twin": "another column in other units",
    "coarser": "follows from another column's labels",
    "unasked": "not in the scenarios",
    "no future": "no future values",
    "surplus": "one too many for these rows",
}


def passed_over(study: Study) -> str:
    return joined([f"{brief(name)} ({PASSED_OVER[why]})" for name, why in study.source.passed_over.items()], 60)


def about_sheet(answers: Answers, sheets: Sequence[str], made_by: str) -> Section:
    study, request, table = answers.study, answers.request, answers.study.table
    left_out, new = sum(map(len, left_out_rows(answers).values())), path_of(request.new)
    left_out += sum(len(group.rows) for group in study.source.unreadable)
    target = request.target_column
    if request.target is not None:
        target = amount(request.target, "" if study.is_yes_no else study.symbol, 0.0, trim=True)
    is_rewritten = request.options_text not in ("forecast", answers.options_text)
    has_no_total = study.is_forecast and not study.is_amount and not answers.total

    def names(columns: Sequence[int]) -> str:
        return ", ".join(table.predictors[at].name for at in columns)

    facts = [
        ("Source", study.source.extract.source),
        ("Rows", f"{counted(len(table.y), 'sum' if table.per else 'row')} used, {left_out:,} left out"),
        *(("Reading", remark.sentence) for remark in table.remarks),
        ("Outcome", table.y_name),
        ("Timeline", names(study.time_columns)),
        ("Drivers", names(study.other_drivers)),
        ("Passed over", passed_over(study)),
        ("Groups not read", names_of_groups(group.labels for group in study.source.unreadable)),
        ("Groups", names(table.groups)),
        ("Weights", request.weights),
        ("Scenarios from", new and new.name),
        ("Periods ahead", request.periods and str(request.periods)),
        ("Year ends in", request.year_end and calendar.month_name[request.year_end]),
        ("Target", target),
        ("Level", percent(request.level)),
        ("Method", _METHODS.get(study.model.options.method)),
        ("Options asked for", is_rewritten and request.options_text),
        ("Options used", answers.options_text or "None"),
        (
            "Totals",
            has_no_total and f"None, since nothing shows that {y_name(study)} is an amount that can be added up.",
        ),
        ("Limits", "The model shows what went together in these data, not what causes what."),
        ("Made by", made_by),
    ]
    items = _two_columns("Item", "Detail", [(name, text) for name, text in facts if text])
    contents = _two_columns("Sheet", "What it holds", [(name, text) for name, text in SHEETS.items() if name in sheets])
    return Section("About", [Paragraph("About this report", "title"), items, heading("Its sheets"), contents])


def _two_columns(left: str, right: str, rows: Sequence[tuple[str, object]]) -> Listing:
    names, texts = zip(*rows, strict=True)
    return Listing([ListColumn(left, names), ListColumn(right, texts, widest=560)])
