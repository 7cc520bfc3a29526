"""What a forecast is made of, and how it did on the past."""

import numpy as np

from xl_intervals.model.methods.groups import Group
from xl_intervals.study.answers import Answers
from xl_intervals.study.explanation import hindsight, make_up
from xl_intervals.study.fitting import Study
from xl_intervals.wording.amounts import amount, change, last_digit, points_in_one
from xl_intervals.wording.document import Content, Paragraph, heading
from xl_intervals.wording.numbers import brief, counted, joined, percent, so_many_of
from xl_intervals.wording.report.formats import difference
from xl_intervals.wording.report.names import span_name


def contributions(answers: Answers) -> Content:
    study, figure = answers.study, answers.total
    if not study.table.groups and answers.figures:
        figure = answers.figures[0]
    if not (study.is_forecast and figure and figure.span.kind != "scenarios" and np.isfinite(figure.fit)):
        return []
    parts, span = make_up(answers, figure), figure.span

    def said(value: float) -> str:
        return difference(study, abs(value), figure.margin)

    named = {"the trend": parts.trend, "the season": parts.season, "the holiday calendar": parts.holidays}
    if abs(parts.fading) < figure.margin / 10:
        named["the trend"] += parts.fading
    else:
        named[f"a recent {'strong' if parts.fading > 0 else 'weak'} spell, as it fades,"] = parts.fading
    named |= {brief(name, 30): value for name, value in parts.drivers.items()}
    felt = {name: value for name, value in named.items() if abs(value) >= last_digit(figure.fit, figure.margin) / 2}
    moves = [f"{name} {'adds' if value > 0 else 'takes off'} {said(value)}" for name, value in felt.items()]
    slight = [name for name, value in named.items() if name not in felt and (value or name == "the trend")]
    when = f"the remaining {counted(span.year.ahead, study.clock.unit)}" if span.year else span_name(answers, span)
    level = amount(parts.level, study.symbol, figure.margin)
    text = f"At today's underlying level, {when} would come to {level}."
    text += f" On top of that, {joined(moves, 9)}." if moves else ""
    text += f" There is next to no net effect from {joined(slight, 9)}." if slight else ""
    return [heading("What makes up the forecast"), Paragraph(text)]


def backtest_sentence(study: Study, group: Group | None) -> str:
    if not study.is_forecast or not (found := hindsight(study, [group] if group else list(study.backtests))):
        return ""
    if np.isfinite(found.share + found.rival_share) and not points_in_one(study.symbol):
        ours, theirs = f"{change(found.share)} on average (MAPE)", change(found.rival_share)
    else:
        ours, theirs = (difference(study, miss, miss) for miss in (found.miss, found.rival_miss))
        ours += " on average (MAE)"
    subject = "this forecast"
    if study.table.groups and not group:
        are_all = study.models.keys() <= {*study.backtests, *study.ended}
        subject = (
            "a group's own forecast"
            if are_all
            else f"the forecast for each of the {len(study.backtests)} largest groups"
        )
    held, unit = "", study.clock.unit
    if found.held >= 0:
        tests = so_many_of(round(found.held * found.tried), found.tried, "test")
        held = f" Its {percent(study.request.level)} range held in {tests}."
    return (
        f"Tested on past data, up to {counted(found.horizon, unit)} ahead, {subject} missed a single {unit} by {ours}. "
        f'Guessing "{found.rival_name}" missed by {theirs}.{held}'
    )
