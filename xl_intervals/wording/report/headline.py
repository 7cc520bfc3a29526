"""The answer to the question that was asked, in an analyst's words, and the lines that follow it."""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.study.answers import Answers
from xl_intervals.study.totals import Figure
from xl_intervals.wording.amounts import amount, chance, change
from xl_intervals.wording.numbers import brief, counted, joined, odds, percent
from xl_intervals.wording.report import drivers
from xl_intervals.wording.report.formats import against_earlier, bounds_text, margin_of
from xl_intervals.wording.report.names import (
    MOST_DRIVERS_SPELT,
    are_numbered,
    capital,
    case_name,
    figure_name,
    middle_name,
    outcome,
    span_name,
    the_outcome,
    x_name,
    y_name,
    yes_name,
)
from xl_intervals.wording.report.unanswered import names_of_groups, why_unanswered


def title(answers: Answers) -> str:
    study = answers.study
    y = outcome(study, 40)
    by = f" by {joined([x_name(study, at, 20) for at in study.table.groups], 3)}" if study.table.groups else ""
    if study.is_forecast:
        return f"Forecast of {y}{by}"
    if answers.asks_what_matters and not by and len(study.source.x) > 1:
        return f"What drives {the_outcome(study) if study.is_yes_no else y}"
    names = joined([x_name(study, at, 30) for at in study.drivers], 3)
    whole = f"{capital(y) if study.is_yes_no else f'Expected {y}'}{by}"
    return f"{whole}, from {names}" if len(study.drivers) <= 3 and len(whole + names) <= 52 else whole


def headline(answers: Answers) -> list[str]:
    """The answer, and then any further lines."""
    study = answers.study
    answered = np.flatnonzero(np.isfinite(answers.band.fit))
    if answers.asks_what_matters and study.effects:
        gaps = f"The Scenarios sheet predicts the {counted(len(answers.cases), 'row')} with no {y_name(study)}."
        return [drivers.headline(study), "" if answers.are_examples else gaps]
    if not len(answered):
        return [f"No scenario has an answer. {why_unanswered(answers, 0)}"]
    if answers.figures and np.isfinite((first := answers.figures[0]).fit):
        if answers.total:
            return [of_figure(answers, first), *_after_total(answers, first)]
        if study.table.groups:
            return _of_groups(answers)
        # A price or rate leads with its last period, which may be a season's high or low, so the next one follows.
        is_later = study.is_forecast and answered[0] not in first.rows
        return [of_figure(answers, first), _of_case(answers, int(answered[0]))[0] if is_later else ""]
    if len(answered) == 1 or answers.are_examples:
        return _of_case(answers, int(answered[len(answered) // 2]))
    count = [of_figure(answers, answers.count_of_yes)] if answers.count_of_yes else []
    return [*count, *_of_cases(answers, answered)]


def of_figure(answers: Answers, figure: Figure) -> str:
    span, when = figure.span, span_name(answers, figure.span)
    is_total = span.is_sum or len(figure.groups) > 1
    word = {"year": "In", "one": "For"}.get(span.kind, "Among" if answers.study.is_yes_no else "Over")
    opening = f"{word} {when}, {_expect(answers, figure.results, figure.symbol, is_total)}"
    if compared := against_earlier(figure.fit, figure.last_year, figure.symbol):
        opening += f", which is {compared} {'the year before' if span.year else 'a year earlier'}"
    if figure.is_incomplete:
        opening = f"Without {names_of_groups(answers.study.failures)}: {opening[0].lower()}{opening[1:]}"
    bounds = _of_range(answers, figure.lower, figure.upper, figure.symbol)
    return f"{opening}. {bounds}{_of_target(answers, figure.results, figure.symbol)}"


def _expect(answers: Answers, results: Floats, symbol: str, is_total: bool) -> str:
    study, (fit, lower, upper) = answers.study, results[:3].tolist()
    about = f"about {amount(fit, symbol, (upper - lower) / 2)}"
    if not study.is_yes_no:
        return f"expect {y_name(study)} {'to total' if is_total else 'of'} {about}"
    if is_total:
        return f"expect about {fit:,.{0 if fit >= 10 else 1}f} cases of {yes_name(study)}"
    return f"{the_outcome(study)} is {about}"


def _of_case(answers: Answers, row: int) -> list[str]:
    study, results, name = answers.study, answers.results[row], case_name(answers, row)
    _, lower, upper = results[:3].tolist()
    if len(answers.cases) == 1 and len(study.drivers) > MOST_DRIVERS_SPELT and not answers.cases.names[row]:
        name = "the case given"
    word = "For example, for" if answers.are_examples else "For"
    opening = f"{word} {name}, {_expect(answers, results, study.symbol, is_total=False)}"
    lines = [f"{opening}. {_of_one_value(answers, lower, upper)}{_of_target(answers, results, study.symbol)}"]
    if answers.is_outside[row]:
        lines.append("That lies outside the data, so the answer holds only if the pattern carries on.")
    if answers.ci and not study.is_yes_no and not answers.coverage.one_sided:
        bounds = bounds_text(answers.ci.lower[row], answers.ci.upper[row], study.symbol, (upper - lower) / 6, "to")
        term = f"the {percent(answers.request.level)} confidence interval"
        lines.append(f"The {middle_name(answers)} of many such cases is known more closely: {bounds} ({term}).")
    return lines


def _of_cases(answers: Answers, answered: Ints) -> list[str]:
    study, band = answers.study, answers.band

    def one(row: int) -> str:
        about = amount(float(band.fit[row]), study.symbol, margin_of(band))
        name = f"Scenario {row + 1}" if are_numbered(answers) else case_name(answers, row)
        return f"{about} for {name}"

    low, high = (int(answered[pick(band.fit[answered])]) for pick in (np.argmin, np.argmax))
    if low == high:
        return _of_case(answers, low)
    lead = f"{capital(the_outcome(study))} runs" if study.is_yes_no else f"Expected {y_name(study)} runs"
    answer = [f"{lead} from {one(low)} to {one(high)}."]
    if not study.is_yes_no:
        bounds = band.lower[high], band.upper[high]
        answer.append(_of_range(answers, *bounds, study.symbol, "the latter", margin_of(band)))
    if known := int(np.count_nonzero(~np.isnan(answers.chances))):
        likely = int(np.count_nonzero(answers.chances > 0.5))
        answer.append(f"{_so_many(likely, f'{known:,}')} likely to reach {_target_name(answers)}.")
    outside = int(answers.is_outside.sum())
    beyond = f"{counted(outside, 'scenario')} {'lies' if outside == 1 else 'lie'} outside the data"
    return [" ".join(answer), f"{beyond}, where the answer holds only if the pattern carries on." if outside else ""]


def _of_groups(answers: Answers) -> list[str]:
    study = answers.study
    known = [figure for figure in answers.figures if np.isfinite(figure.fit) and len(figure.groups) == 1]
    known.sort(key=lambda figure: -figure.fit)
    if len(known) < 2:
        return [f"{figure_name(known[0])}: {of_figure(answers, known[0])}"]
    top, bottom = (f"{figure_name(f)} ({amount(f.fit, study.symbol, f.margin)})" for f in (known[0], known[-1]))
    subject = the_outcome(study) if study.is_yes_no else f"expected {y_name(study)}"
    overlap = "Their ranges overlap, so the order may well come out otherwise."
    answer = f"For {span_name(answers, known[0].span)}, {subject} is highest for {top} and lowest for {bottom}."
    return [answer, overlap if known[0].lower < known[-1].upper else "", *_at_risk(answers)]


def _after_total(answers: Answers, total: Figure) -> list[str]:
    study, year, lines = answers.study, total.span.year, []
    if year and total.so_far:
        done, rest = (amount(value, study.symbol, total.margin) for value in (total.so_far, total.fit - total.so_far))
        remaining = counted(year.ahead, study.clock.unit)
        lines.append(f"Of that, {done} is actual so far, and {rest} is forecast for the remaining {remaining}.")
    outlook = of_figure(answers, answers.year_outlook) if answers.year_outlook else ""
    return [*lines, *_movers(answers, total), *_at_risk(answers), outlook]


def _movers(answers: Answers, total: Figure) -> list[str]:
    """The largest group of the first level, and those that grow most and least."""
    parts = [figure for figure in answers.figures if len(figure.labels) == 1 and np.isfinite(figure.fit)]
    if len(parts) < 2 or not 0 < parts[0].fit < total.fit:
        return []
    line = f"{figure_name(parts[0])} is the largest, with {parts[0].fit / total.fit:.0%} of the total."
    going = [each for each in parts if np.isfinite(each.growth) and not answers.study.stopped.keys() >= {*each.groups}]
    if len(growing := sorted(going, key=lambda figure: figure.growth)) > 1:
        best, worst = (f"{figure_name(f)} ({change(f.growth, signed=True)})" for f in (growing[-1], growing[0]))
        line += f" Against a year earlier, {best} does best and {worst} worst."
    return [line]


def _at_risk(answers: Answers) -> list[str]:
    judged = [figure for figure in answers.figures if len(figure.labels) == 1 and np.isfinite(figure.chance)]
    judged = judged or [figure for figure in answers.figures if figure.labels and np.isfinite(figure.chance)]
    short = sorted((figure for figure in judged if figure.chance < 0.5), key=lambda figure: figure.fit - figure.target)
    if not short:
        return [f"Each of the {len(judged):,} is likely to reach {_target_name(answers)}."] if len(judged) > 1 else []
    gap = amount(short[0].target - short[0].fit, answers.study.symbol, short[0].margin)
    count = f"{_so_many(len(short), f'the {len(judged):,}')} likely to miss {_target_name(answers)}."
    return [f"{count} The largest gap is in {figure_name(short[0])}, at about {gap}."]


def _so_many(count: int, among: str) -> str:
    return f"{count:,} of {among} {'is' if count == 1 else 'are'}"


def _target_name(answers: Answers) -> str:
    column = answers.request.target_column
    return brief(column, 24) if column else "the target"


def _of_target(answers: Answers, results: Floats, symbol: str) -> str:
    """A sentence to append, or "". A round target is said exactly, and a sum of many as nearly as the figure."""
    _, lower, upper, _, target, share = results.tolist()
    if np.isnan(share):
        return ""
    margin = 0.0 if float(f"{target:.4g}") == target else (upper - lower) / 2
    said = amount(target, "" if answers.study.is_yes_no else symbol, margin, trim=True)
    said = f"{_target_name(answers)} ({said})" if answers.request.target_column else said
    return f" The chance of reaching {said} is {chance(share)}."


def _of_one_value(answers: Answers, lower: float, upper: float) -> str:
    symbol, level = answers.study.symbol, answers.request.level
    if answers.coverage.one_sided or answers.study.is_forecast or answers.study.is_yes_no:
        return _of_range(answers, lower, upper, symbol)
    bounds = bounds_text(lower, upper, symbol)
    if share := answers.request.question.keywords.get("tolerance"):
        return f"With {percent(level)} confidence, {percent(share)} of such cases fall between {bounds}."
    return f"About {odds(level)} such cases should fall between {bounds} (the {percent(level)} prediction interval)."


def _of_range(answers: Answers, lower: float, upper: float, symbol: str, subject: str = "it", margin: float = 0) -> str:
    level, margin = answers.request.level, margin or (upper - lower) / 2
    bounds = bounds_text(lower, upper, symbol, margin)
    if answers.study.is_yes_no and symbol == "%":
        kind = "each bound one-sided at" if answers.coverage.one_sided else "the confidence interval at"
        return f"The true rate is probably between {bounds} ({kind} {percent(level)})."
    if answers.coverage.one_sided:
        high = amount(upper, symbol, margin)
        return f"The chance is {percent(level)} that {subject} is at most {high} (the P{100 * level:.6g})."
    return f"The chance is {percent(level)} that {subject} is between {bounds}."
