"""The Summary: the answer to the question that was asked, its chart and table, and the verdict, on one page."""

import numpy as np

from xl_intervals.inputs.table import NOT_DATA
from xl_intervals.model.model import quietly
from xl_intervals.study.answers import Answers
from xl_intervals.study.earlier import JudgedForecast
from xl_intervals.study.fitting import Study
from xl_intervals.wording.document import Content, Paragraph, Section, heading, note
from xl_intervals.wording.numbers import brief, counted, joined
from xl_intervals.wording.report import drivers, groups, model, plots
from xl_intervals.wording.report.checks import verdict
from xl_intervals.wording.report.data import left_out_rows
from xl_intervals.wording.report.forecast import contributions
from xl_intervals.wording.report.headline import headline, title
from xl_intervals.wording.report.last_forecast import track_sentence
from xl_intervals.wording.report.names import case_in_full, y_name
from xl_intervals.wording.report.scenarios import MOST_ON_A_PAGE, meanings, scenario_table


@quietly
def summary(answers: Answers, record: JudgedForecast | None = None) -> Section:
    study = answers.study
    answer, *lines = headline(answers)
    if study.table.groups:
        body = groups.comparison(answers)
    elif study.is_forecast:
        body = [*plots.fan_chart(answers, study.all_groups), *_table(answers), *contributions(answers)]
    elif len(study.drivers) == 1 and (answers.are_examples or not answers.asks_what_matters):
        body = _one_driver(answers)
    elif answers.asks_what_matters and study.effects:
        body = _what_matters(answers)
    else:
        body = _scenarios(answers)
    content: Content = [
        Paragraph(title(answers), "title"),
        Paragraph(_source(answers), "subtitle"),
        Paragraph(answer, "answer"),
        *lines,
        track_sentence(answers, record),
        *(note(remark.sentence) for remark in study.table.remarks if study.table.per),
        *_columns_not_used(study),
        *body,
        *verdict(answers),
    ]
    return Section("Summary", content, one_page=True)


def _columns_not_used(study: Study) -> Content:
    """Those that the reader would expect to matter most. No cell is quoted: a report holds nothing of such a column."""
    passed_over, y = study.source.passed_over, y_name(study)
    names = {"a cell cannot be read as a number or date": [name for name in study.source.typos if name in passed_over]}
    if not study.is_forecast:
        reasons = {"part": f"{y} is simply a sum or difference of them", "copy": f"they seem to be made from {y}"}
        names |= {why: [name for name in passed_over if passed_over[name] == key] for key, why in reasons.items()}
    return [note(f"Not used, since {why}: {joined(list(map(brief, own)), 6)}.") for why, own in names.items() if own]


def _source(answers: Answers) -> str:
    study, extract = answers.study, answers.study.source.extract
    line = f"From {counted(len(study.table.y), 'row')} of {brief(extract.source, 90)}"
    if study.table.per:
        line = f"From {brief(extract.source, 90)}, summed by the {study.table.per}"
    if extract.hidden_count:
        how = "without its" if study.source.hides_rows else "including"
        line += f", {how} {counted(extract.hidden_count, 'hidden row')}"
    count = sum(len(rows) for reason, rows in left_out_rows(answers).items() if reason not in NOT_DATA)
    return f"{line}. {count:,} more {'was' if count == 1 else 'were'} left out: see Data." if count else f"{line}."


def _one_driver(answers: Answers) -> Content:
    study, rows = answers.study, np.arange(min(len(answers.cases), MOST_ON_A_PAGE))
    has_unusual = answers.are_examples or answers.request.label or study.is_adaptive
    return [
        *(drivers.sentence(study, effect) for effect in study.clear_effects if not answers.are_examples),
        drivers.accuracy(study),
        drivers.without_effect(study),
        *(
            plots.scatter(answers, study.all_groups[0], rows)
            if plots.has_curve(answers)
            else [plots.bars(answers, rows)]
        ),
        *_table(answers),
        *(drivers.unusual_rows(answers) if has_unusual else []),
    ]


def _what_matters(answers: Answers) -> Content:
    study = answers.study
    return [
        drivers.accuracy(study),
        drivers.without_effect(study),
        drivers.ranking(study) if len(study.effects) > 1 else None,
        *drivers.effect_table(study, study.clear_effects[: drivers.MOST_CHARTED]),
        note(" ".join(model.in_words(study))),
        *drivers.unusual_rows(answers),
    ]


def _scenarios(answers: Answers) -> Content:
    study = answers.study
    if not study.effects:
        return [drivers.accuracy(study), *_table(answers), *plots.actual_against_expected(answers)]
    return [
        drivers.accuracy(study),
        *_table(answers),
        heading("What matters"),
        drivers.headline(study),
        drivers.without_effect(study),
        drivers.ranking(study),
        note(" ".join(model.in_words(study))),
        *(drivers.unusual_rows(answers) if len(answers.cases) <= 4 else []),
    ]


def _table(answers: Answers) -> Content:
    table = scenario_table(answers, np.arange(len(answers.cases)), answers.total)
    return [*table, note(case_in_full(answers)) if len(answers.cases) == 1 else None, note(meanings(answers))]
