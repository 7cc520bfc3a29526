"""Advice in the terms of whoever reads it: an option in a formula, a flag on the command line, a control on the page.

A message is made before its reader is known, and may be cached for several. So it carries every wording of the parts
that differ, from `by_door`, and `worded_for` picks one when it is shown.
"""

import re
from typing import Literal

# A template is a workbook whose formulas are written already. "report" is a report's own text, and Python's `report`.
Door = Literal["formula", "template", "command", "ribbon", "page", "report"]

# Unicode sets these characters aside for a program's own use.
_OPEN, _NEXT, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_PART = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


def by_door(usual: str, **own: str) -> str:
    """A part of a message. Each keyword is a door with words of its own, or `no_formula` for all but "formula"."""
    return _OPEN + _NEXT.join([usual, *(f"{door}:{words}" for door, words in own.items())]) + _CLOSE


def worded_for(door: Door, message: str) -> str:
    def choose(part: re.Match[str]) -> str:
        usual, *others = part[1].split(_NEXT)
        own = dict(other.partition(":")[::2] for other in others)
        return own.get(door, usual if door == "formula" else own.get("no_formula", usual))

    return _PART.sub(choose, message)


def rewordings(door: Door, message: str) -> list[tuple[str, str]]:
    """Each part that this door words otherwise than a formula does: the formula's words, and its own."""
    pairs = ((worded_for("formula", part[0]), worded_for(door, part[0])) for part in _PART.finditer(message))
    return [(usual, own) for usual, own in pairs if usual != own]


OPTION = by_door("the option", command="--options")  # as in: add the option "as is"
