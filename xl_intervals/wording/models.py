"""The verdict on each model of a search."""

from dataclasses import dataclass

from xl_intervals.model.search import Candidate
from xl_intervals.wording.findings.sentences import FINDINGS

_NOTICEABLE = 0.005


@dataclass(frozen=True)
class RankedModel:
    """One row of REG_MODELS. The figures are from rows left out of the fit, in y's units."""

    options: str
    terms: int
    typical_error: float
    held: float
    width: float
    verdict: str
    warnings: tuple[str, ...]  # the topics on which REG_CHECK warns
    is_given: bool
    in_time_order: bool

    @property
    def passes(self) -> bool:
        return not self.warnings


def ranked(candidates: list[Candidate]) -> list[RankedModel]:
    given = next(each for each in candidates if each.is_given)
    rows = []
    for each in candidates:
        topics = tuple(dict.fromkeys(FINDINGS[finding.code].topic for finding in each.warnings))
        checks = f"Its checks warn of: {', '.join(topics).lower()}." if topics else "Its checks give no warning."
        judged, groups = each.groups_judged
        if judged < groups:
            checks += f" Judged on {judged} of the {groups:,} groups."
        standing = _of_leader(each, given) if each is candidates[0] else _of_other(each, candidates[0])
        figures = each.terms, each.typical_error, each.held, each.width
        rows.append(
            RankedModel(each.options.text, *figures, f"{standing} {checks}", topics, each.is_given, each.in_time_order)
        )
    return rows


def _of_leader(leader: Candidate, given: Candidate) -> str:
    best = "Best on later periods" if leader.in_time_order else "Best"
    if leader is given:
        return f"{best}: the model as given, as no change gains more than luck would."
    if leader.score < (1 - _NOTICEABLE) * given.score:
        return f"{best}: its ranges score {min(1 - leader.score / given.score, 0.99):.0%} better than as given."
    if leader.terms > given.terms or leader.options.adaptive != given.options.adaptive:
        return f"{best}: it fits most rows better than as given, though its ranges score no better."
    return f"{best}: simpler than the model as given, and not clearly worse."


def _of_other(other: Candidate, leader: Candidate) -> str:
    subject = "As given: its ranges score" if other.is_given else "Its ranges score"
    if other.score > 10 * leader.score:
        return f"{subject} far worse than the best."
    if other.score > (1 + _NOTICEABLE) * leader.score:
        return f"{subject} {other.score / leader.score - 1:.0%} worse than the best."
    if other.score < (1 - _NOTICEABLE) * leader.score:
        return f"{subject} {1 - other.score / leader.score:.0%} better than the first, but that may be luck."
    return f"{subject} the same as the best."
