"""The record of what reading changed or noticed, apart from the rows that it left out."""

from typing import NamedTuple


class Remark(NamedTuple):
    topic: str  # a few words, such as "Labels filled down"
    sentence: str  # ready to show
    reason: str = ""  # if it counts rows that were left out, why they were
