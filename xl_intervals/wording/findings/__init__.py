"""Findings in an analyst's words."""

from typing import NamedTuple

from xl_intervals.doors import Door, worded_for
from xl_intervals.inputs.table import Table
from xl_intervals.model.diagnosis.finding import Advice, Finding, Status
from xl_intervals.wording.findings.filling import fill
from xl_intervals.wording.findings.sentences import FINDINGS, LIKEWISE, REMEDIES
from xl_intervals.wording.findings.words import clip


class WordedFinding(NamedTuple):
    """One line of REG_CHECK. `advice` names the range that the remedy asks for, if it asks for one."""

    status: Status
    topic: str
    evidence: str
    remedy: str
    code: str
    advice: Advice | None = None

    @property
    def sentence(self) -> str:
        return f"{self.evidence} {self.remedy}".strip()


def evidence_of(finding: Finding, table: Table, longest_group: int = 24) -> str:
    """Without the remedy, which may take a search for a better model."""
    table = _table_of(finding, table)
    evidence = fill(FINDINGS[finding.code].evidence, table, finding.evidence)
    if finding.group:
        evidence = f"{clip(finding.group.name, longest_group)}: {evidence}"
    if others := finding.other_groups:
        evidence += fill(LIKEWISE, table, {"count": len(others), "names": [group.name for group in others]})
    return evidence


def _table_of(finding: Finding, table: Table) -> Table:
    return finding.table or (finding.group.table if finding.group else table)


def worded(finding: Finding, table: Table, door: Door = "formula") -> WordedFinding:
    wording, remedy = FINDINGS[finding.code], finding.remedy
    sentence, facts = (REMEDIES[remedy.code], remedy.details) if remedy else (wording.remedy, finding.evidence)
    action = worded_for(door, fill(sentence, _table_of(finding, table), facts))
    if remedy:
        action = action[:1].upper() + action[1:]
    return WordedFinding(
        finding.status, wording.topic, evidence_of(finding, table), action, finding.code, finding.advice
    )
