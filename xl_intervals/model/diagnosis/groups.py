"""The checks under `by`: each group's own, and the groups that have no answer."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.model.diagnosis import diagnose
from xl_intervals.model.diagnosis.finding import Finding
from xl_intervals.model.diagnosis.scenarios import no_answer
from xl_intervals.model.methods.grouped import GroupedMethod
from xl_intervals.model.methods.groups import Group

_MOST_CHECKED, _MOST_ADAPTIVE_CHECKED = 500, 150
_MOST_ALIKE = 3  # lines that say the same of different groups


def findings(method: GroupedMethod, scenarios: Scenarios, asked: Ints, level: float) -> Iterator[Finding]:
    yield from unknown_groups(method, scenarios, asked)
    rows_of, found = method.groups.rows_of_each(scenarios.x[asked]), {}
    in_order = sorted(method.fitted, key=lambda group: (group not in rows_of, -np.abs(group.table.y).sum()))
    for group in in_order[: _MOST_ADAPTIVE_CHECKED if method.options.adaptive else _MOST_CHECKED]:
        own = group.own_scenarios(scenarios, asked[rows_of.get(group, asked[:0])])
        found[group] = diagnose(group.fit, own, level)
    yield from in_brief(not_fitted(method) | found, rows_of)
    if len(found) < len(in_order):
        yield Finding("Note", "groups_unchecked", count=len(in_order) - len(found), checked=len(found))
    if sound := sum(map(is_sound, found.values())):
        yield Finding("OK", "sound_groups", count=sound, groups=len(method.groups.all))


def unknown_groups(method: GroupedMethod, scenarios: Scenarios, asked: Ints) -> Iterator[Finding]:
    unknown = [rows for rows, groups in method.groups.asked_by(scenarios.x[asked]) if not groups]
    yield from no_answer(scenarios, asked[np.sort(np.concatenate([asked[:0], *unknown]))], "no_such_group")


def not_fitted(method: GroupedMethod) -> dict[Group, list[Finding]]:
    failed = (group for group in method.groups.all if group.failure)
    return {group: [Finding("Warning", "group_not_fitted", cause=str(group.failure))] for group in failed}


def _set_luck_aside(found: dict[Group, list[Finding]], asked: Container[Group]) -> Iterator[Finding]:
    """Takes out of `found` what luck would give among so many groups, and says whose it was.

    The groups that the scenarios ask about are counted apart, so that naming one gives its own checks.
    """
    tested, alike = Counter(group in asked for group in found), defaultdict(list)
    for group, own in found.items():
        for finding in own:
            alike[group in asked, finding.code].append((finding, group))
    lucky = []
    for (are_asked, _), same in alike.items():
        # One group needs a fault far beyond luck, but a fault that many share needs less (Benjamini and Hochberg).
        same = sorted((each for each in same if each[0].luck), key=lambda each: each[0].luck)
        while same and same[-1][0].luck * tested[are_asked] > len(same):
            lucky.append(same.pop())
    lucky.sort(key=lambda each: each[0].luck)
    for finding, group in lucky:
        found[group].remove(finding)
    if names := list(dict.fromkeys(group.name for finding, group in lucky if finding.status == "Warning")):
        yield Finding("Note", "groups_by_luck", count=len(names), names=names, groups=len(found))


def is_sound(own: list[Finding]) -> bool:
    return all(finding.status != "Warning" for finding in own)


def in_brief(found: dict[Group, list[Finding]], asked: Container[Group]) -> Iterator[Finding]:
    """Warnings and Notes, which the groups' many OKs would bury. What many groups share is said of the first alone."""
    yield from _set_luck_aside(found, asked)
    alike: dict[tuple[str, str], dict[Group, list[Finding]]] = {}
    for group, own in found.items():
        for finding in own:
            if finding.status != "OK":
                finding.group = group
                alike.setdefault((finding.status, finding.code), {}).setdefault(group, []).append(finding)
    for by_group in alike.values():
        groups = list(by_group)
        if len(groups) > _MOST_ALIKE:
            by_group[groups[0]][0].other_groups = groups[1:]
            groups = groups[:1]
        for group in groups:
            yield from by_group[group]
