"""The form of what is found."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple

from xl_intervals.core.arrays import Ints
from xl_intervals.core.checks.harm import Harm
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.table import Table
from xl_intervals.model.methods.groups import Group

Status = Literal["Error", "Warning", "Note", "OK"]
Advice = Literal["adaptive", "forecast", "yes_no", "count"]

STATUSES: tuple[Status, ...] = ("Error", "Warning", "Note", "OK")  # worst first


class Remedy:
    """`advice` names the range that holds instead, if that is the remedy."""

    def __init__(self, code: str, advice: Advice | None = None, **details: Any) -> None:
        self.code, self.advice, self.details = code, advice, details


class Finding:
    """Without a `remedy`, the usual one for its code applies. One that takes a search is given as a function."""

    def __init__(
        self, status: Status, code: str, remedy: "AnyRemedy" = None, luck: float = 0.0, /, **evidence: Any
    ) -> None:
        self.status, self.code, self._remedy, self.evidence = status, code, remedy, evidence
        self.luck = luck  # as in Harm: from 0, which is beyond any luck, to 1
        self.group: Group | None = None  # under `by`, the one that this is about
        self.other_groups: list[Group] = []  # that have a finding of the same kind
        self.table: Table | None = None  # whose columns the evidence counts, if not the group's or the model's

    @cached_property
    def remedy(self) -> Remedy | None:
        return self._remedy() if callable(self._remedy) else self._remedy

    @property
    def advice(self) -> Advice | None:
        return self.remedy.advice if self.remedy else None


AnyRemedy = Remedy | Callable[[], Remedy] | None


class Place(NamedTuple):
    """Evidence: rows of an argument."""

    block: Block
    rows: Ints | list[int]
    column: int = 0


class DriverValue(NamedTuple):
    """Evidence: a value in a column of x."""

    column: int
    value: float
    is_date: bool = False


def of_harm(harm: Harm, code: str, remedy: AnyRemedy, **evidence: Any) -> Finding:
    """Slight harm is a Note, which asks for no change of range."""
    if harm == Harm.SERIOUS:
        return Finding("Warning", code, remedy, harm.luck, **evidence)
    return Finding("Note", code, Remedy("none_needed"), harm.luck, **evidence)
