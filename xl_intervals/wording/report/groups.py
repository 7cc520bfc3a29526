"""Groups side by side: the total first, then each by size. A few groups also get a page each."""

import numpy as np

from xl_intervals.core.band import Band
from xl_intervals.study.answers import Answers
from xl_intervals.study.totals import Figure, added_up
from xl_intervals.wording.document import Content, ListColumn, Listing, Paragraph, Section, heading, note
from xl_intervals.wording.numbers import brief, counted
from xl_intervals.wording.report import plots
from xl_intervals.wording.report.checks import groups_warned, verdict
from xl_intervals.wording.report.drivers import accuracy
from xl_intervals.wording.report.forecast import contributions
from xl_intervals.wording.report.formats import result_columns
from xl_intervals.wording.report.headline import of_figure
from xl_intervals.wording.report.names import by_name, case_in_full, figure_name, outcome, span_name, x_name
from xl_intervals.wording.report.scenarios import MOST_ON_A_PAGE, meanings, scenario_table
from xl_intervals.wording.report.unanswered import groups_left_out, names_of_groups

MOST_PAGES = 12
_MOST_ON_THE_SUMMARY = 15


def comparison(answers: Answers) -> Content:
    """For the Summary: the groups of the first level."""
    study, span, total = answers.study, answers.span, answers.total
    if span is None:
        return []
    depth = min(len(figure.labels) for figure in answers.figures if figure.labels)
    level = [figure for figure in answers.figures if len(figure.labels) == depth]
    shown, rest = level[:_MOST_ON_THE_SUMMARY], level[_MOST_ON_THE_SUMMARY:]
    figures = [total, *shown] if total else shown
    names, results = list(map(figure_name, figures)), [figure.results for figure in figures]
    if rest and total:
        names.append(f"{len(rest):,} others")
        results.append(added_up(np.array([figure.results for figure in rest])))
    title = by_name(study, depth)
    symbol = figures[0].symbol
    columns = [ListColumn(title, names, widest=200), *result_columns(answers, np.array(results), symbol)]
    outside = [len(each.groups) == 1 and answers.is_outside[each.rows].any() for each in figures]
    if any(outside):
        notes = ["Outside its data" if is_outside else "" for is_outside in outside]
        columns.append(ListColumn("Note", notes + [""] * (len(names) - len(notes))))
    count = len(study.all_groups) + len(study.source.unreadable)
    elsewhere = f"The Groups sheet has all {counted(count, 'group')}." if _needs_a_sheet(answers) else ""
    return [
        _on_groups_left_out(answers),
        *_within_groups(answers),
        *_chart(answers, shown),
        heading(f"By {title}, for {span_name(answers, span)}"),
        Listing(columns, totals=[0] if total else []),
        note(f"{meanings(answers)} {elsewhere}".strip()),
        note(case_in_full(answers)) if answers.are_examples else None,
        *contributions(answers),
    ]


def _on_groups_left_out(answers: Answers) -> str:
    study, stopped = answers.study, [group.labels for group in answers.study.stopped]
    lines = []
    if stopped:
        lines.append(f"{names_of_groups(stopped)} {'have' if stopped[1:] else 'has'} no recent data, and no forecast.")
    if others := [labels for labels in groups_left_out(answers) if labels not in stopped]:
        has_lost_target = study.failures and answers.total and answers.request.target is not None
        so = ", so the total is not set against the target" if has_lost_target else ""
        lines.append(f"There is no {'forecast' if study.is_forecast else 'figure'} for {names_of_groups(others)}{so}.")
        lines.append("The Groups sheet says why.")
    return " ".join(lines)


def _within_groups(answers: Answers) -> list[str]:
    study = answers.study
    if study.is_forecast:
        return []
    leaders = [x_name(study, column) for column in study.leading_drivers]
    return [f"Within the groups, {leaders[0]} matters most." if leaders else "", accuracy(study)]


def groups_sheet(answers: Answers) -> Section | None:
    if not answers.study.table.groups or not _needs_a_sheet(answers):
        return None
    study, figures, left_out = answers.study, answers.figures, groups_left_out(answers)
    listed = {figure.labels for figure in figures}
    labels = [*(figure.labels for figure in figures), *(own for own in left_out if own not in listed)]
    depth = len(study.table.groups)
    cells = [[*own, "Total", *[""] * depth] for own in labels]  # a subtotal says Total after its last label
    columns = [
        ListColumn(x_name(study, column), [row[at] for row in cells], widest=320)
        for at, column in enumerate(study.table.groups)
    ]
    results = np.vstack([*(figure.results for figure in figures), np.full((len(labels) - len(figures), 6), np.nan)])
    columns += result_columns(answers, results, figures[0].symbol if figures else study.symbol)
    sums = [at for at, figure in enumerate(figures) if len(figure.labels) < len(study.table.groups)]
    said = {group.labels: warning for group, warning in groups_warned(answers).items()}
    for figure in (figure for figure in figures if figure.is_incomplete):
        lacking = [own for own in study.failures if own[: len(figure.labels)] == figure.labels]
        said[figure.labels] = f"Without {names_of_groups(lacking)}"
    said |= left_out
    remarks = [said.get(own, "") for own in labels]
    if any(remarks):
        columns.append(ListColumn("Remark", remarks, widest=340))
    title = f"Each group, for {brief(span_name(answers, answers.span))}" if answers.span else "Groups"
    listing = Listing(columns, totals=sums, is_long=True)
    return Section("Groups", [Paragraph(title, "title"), note(meanings(answers)), listing])


def group_pages(answers: Answers) -> list[Section]:
    study = answers.study
    if not study.table.groups or len(study.all_groups) > MOST_PAGES:
        return []
    own = [each for each in answers.figures if len(each.labels) == len(study.table.groups) and np.isfinite(each.fit)]
    return [_page(answers, figure) for figure in own if figure.groups[0] not in study.ended]


def _page(answers: Answers, figure: Figure) -> Section:
    study, (group,) = answers.study, figure.groups
    rows = answers.rows_by_group[group]
    if study.is_forecast:
        chart = plots.fan_chart(answers, [group])
    elif plots.has_curve(answers):
        chart = plots.scatter(answers, group, rows[:MOST_ON_A_PAGE])
    else:
        chart = plots.actual_against_expected(answers, group)
    content = [
        Paragraph(f"{figure_name(figure)}: {outcome(study, 30)}", "title"),
        Paragraph(f"From {counted(len(group.rows), 'row')} of {brief(study.source.extract.source, 90)}.", "subtitle"),
        Paragraph(of_figure(answers, figure), "answer"),
        *chart,
        *scenario_table(answers, rows, figure),
        note(meanings(answers)),
        *verdict(answers, group),
    ]
    return Section(group.name, content, one_page=True, of_group=True)


def _needs_a_sheet(answers: Answers) -> bool:
    study = answers.study
    return len(study.table.groups) > 1 or len(study.all_groups) > _MOST_ON_THE_SUMMARY or bool(groups_left_out(answers))


def _chart(answers: Answers, figures: list[Figure]) -> Content:
    """The total over time if there is one, and otherwise the groups as bars."""
    study, total = answers.study, answers.total
    if study.is_forecast and total and (fan := plots.fan_chart(answers, total.groups, of_total=True)):
        return fan
    figures = [figure for figure in figures if np.isfinite(figure.fit)]
    if len(figures) < 2:
        return []
    names, band = list(map(figure_name, figures)), Band(*np.array([figure.results[:3] for figure in figures]).T)
    title = f"{names[0]} has the highest {'' if study.is_yes_no else 'expected '}{outcome(study, 30)}"
    return [plots.ranges(answers, names, band, figures[0].symbol, title)]
