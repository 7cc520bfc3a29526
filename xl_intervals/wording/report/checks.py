"""Whether the range that is shown can be trusted: the verdict on a page, and the Checks sheet."""

from dataclasses import replace

import numpy as np

from xl_intervals.model.diagnosis import Finding
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.answers import OF_A_SUM, Answers
from xl_intervals.study.choice import range_set_aside
from xl_intervals.wording.document import Content, ListColumn, Listing, Paragraph, Section, heading
from xl_intervals.wording.findings import evidence_of, worded
from xl_intervals.wording.findings.sentences import FINDINGS
from xl_intervals.wording.numbers import brief, counted, percent
from xl_intervals.wording.report import plots
from xl_intervals.wording.report.forecast import backtest_sentence
from xl_intervals.wording.report.formats import bounds_text
from xl_intervals.wording.report.names import case_name, range_name, y_name

_MOST_ON_A_PAGE = 3
_BACKTESTS = ("backtest", "backtest_in_time", "no_backtest", "calibrated")
_OF_MANY_GROUPS = (*OF_A_SUM, "groups_untested", "groups_unchecked")
# Other sheets tell of these, and in the report's own terms.
_SAID_ELSEWHERE = ("rows_left_out", "reading", "group_not_fitted", "group_stopped", "group_out_of_step")
_WORTH_A_PAGE = (
    *("outlier", "few_rows", "short_history", "far_ahead", "gaps", "no_season", "near_duplicate"),
    *("forecast_backtest_of_total", "perfect_fit"),
)


def verdict(answers: Answers, group: Group | None = None) -> Content:
    """For the foot of a page. Findings come without their remedies, which are for the report's maker."""
    study, is_of_many = answers.study, group is None and bool(answers.study.table.groups)
    findings = _shown(answers.findings if group is None else answers.findings_of(group))
    warnings = list(filter(_is_serious, findings))
    worst: dict[object, Finding] = {}
    for finding in warnings:  # one for each group, so that its many cannot crowd out the others'
        worst.setdefault(finding.group or id(finding), finding)
    notes = [each for each in findings if each.status == "Note" and each.code in _WORTH_A_PAGE and not is_of_many]
    told, table = [*worst.values(), *notes][:_MOST_ON_A_PAGE], group.table if group else study.table
    more = " The Checks sheet has every warning." if len(warnings) > sum(map(_is_serious, told)) else ""
    return [
        heading("Can this be trusted?"),
        Paragraph(_in_a_word(answers, group, findings) + more, "label"),
        *(f"{finding.status}: {evidence_of(finding, table, 60)}" for finding in told),
        *_how_it_held(answers, group, [finding for finding in findings if not _is_serious(finding)]),
    ]


def _in_a_word(answers: Answers, group: Group | None, findings: list[Finding]) -> str:
    study, warnings = answers.study, list(filter(_is_serious, findings))
    if not group and study.failures:
        whole = "total" if answers.total else "report"
        return f"With care: the {whole} leaves out {counted(len(study.failures), 'group')}."
    if not group and warnings and all(finding.group for finding in warnings):
        count = len(groups_warned(answers))
        word = "Mostly" if count <= len(study.models) / 4 else "With care"
        return f"{word}: the checks gave a warning for {count:,} of the {len(study.all_groups):,} groups."
    if warnings:
        return f"With care: the checks gave {counted(len(warnings), 'warning')}."
    if any(finding.code == "perfect_fit" for finding in findings):
        return f"Only if {y_name(study)} is meant to follow a formula: nothing is left to chance in these data."
    if any(finding.code in ("no_backtest", "no_sum_backtest") for finding in findings):
        return "Not known: there is too little history to test it fully."
    wide = " But the range is wide: plan for all of it, not for one figure." if answers.is_wide(group) else ""
    return f"Yes: the checks found nothing serious.{wide}"


def _how_it_held(answers: Answers, group: Group | None, findings: list[Finding]) -> list[str]:
    study, is_of_many = answers.study, group is None and bool(answers.study.table.groups)
    backtest = backtest_sentence(study, group)
    own_tests = () if backtest else _BACKTESTS
    tests = [each for each in findings if each.code in (_OF_MANY_GROUPS if is_of_many else own_tests)]
    tests.sort(key=lambda finding: finding.code in OF_A_SUM)  # the test of the total matters most
    is_by_rows = group is None and not study.is_forecast and all(each.code == "backtest" for each in tests)
    if is_by_rows and (tests or is_of_many) and (held := plots.share_held(answers)):
        promise = f" It should hold for {percent(2 * answers.request.level - 1)}."
        return [f"{held}.{promise if answers.coverage.one_sided else ''}"]
    return [backtest, *(evidence_of(finding, group.table if group else study.table) for finding in tests[-1:])]


def groups_warned(answers: Answers) -> dict[Group, str]:
    """Each group's first warning. What many groups share is spelt out only for the first of them."""
    said: dict[Group, str] = {}
    for finding in filter(_is_serious, _shown(answers.findings)):
        if finding.group:
            said.setdefault(finding.group, f"Warning for {evidence_of(finding, answers.study.table, 60)}")
            for group in finding.other_groups:
                said.setdefault(group, f"The same warning as for {brief(finding.group.name)}: see Checks.")
    return said


def checks_sheet(answers: Answers) -> Section:
    study, findings = answers.study, _shown(answers.findings)
    columns = [
        ListColumn("Status", [finding.status for finding in findings], is_status=True),
        ListColumn("Topic", [FINDINGS[finding.code].topic for finding in findings]),
        ListColumn("Finding", [evidence_of(finding, study.table, 60) for finding in findings], widest=480),
    ]
    # Only for warnings, since a remedy may take a search for a better model.
    remedies = [worded(each, study.table, "report").remedy if _is_serious(each) else "" for each in findings]
    if any(remedies):
        columns[-1] = replace(columns[-1], widest=340)
        columns.append(ListColumn("What to do", remedies, widest=240))
    charts = plots.errors(answers)
    if not study.is_forecast and not (plots.has_curve(answers) and not study.table.groups):
        charts = [*plots.actual_against_expected(answers), *charts]
    subtitle = Paragraph("Tests of the range that this report shows, worst first.", "subtitle")
    content = [Paragraph("Checks", "title"), subtitle, Listing(columns), *_set_aside(answers), *charts]
    return Section("Checks", content, one_page=len(findings) <= 14)


def _is_serious(finding: Finding) -> bool:
    return finding.status in ("Error", "Warning")


def _shown(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.code not in _SAID_ELSEWHERE]


def _set_aside(answers: Answers) -> Content:
    """The one place where the textbook model's numbers appear."""
    study, given = answers.study, answers.study.set_aside
    if given is None or not given.is_least_squares:
        return []
    faults = [(g, f) for g, findings in given.findings.items() for f in findings if f.status == "Warning" and f.advice]
    reasons = [
        f"{f'{brief(g.name)}: ' if g.labels and not f.group else ''}{evidence_of(f, g.table)}" for g, f in faults[:2]
    ]
    if not reasons and study.is_forecast:
        reasons = ["It passes its checks, but these rows run over time, and good or bad spells tend to last."]
    elif not reasons:
        reasons = ["It passes its checks, but the model in this report is simpler or predicts new rows better."]
    lines = ["The textbook model, a straight line with the same spread everywhere, was tried first.", *reasons]
    for row in np.flatnonzero(np.isfinite(answers.pi.fit))[:1].tolist():
        band = range_set_aside(study, answers.cases.x[row], answers.coverage)
        if band and np.isfinite(band.fit[0]):
            bounds = bounds_text(band.lower[0], band.upper[0], study.symbol, word="to")
            lines.append(f"For {case_name(answers, row)}, its {range_name(answers)} would be {bounds}.")
    return [heading("Why the textbook range was set aside"), *lines]
