"""One row of the table of options, and the ways to declare one."""

import enum
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import show


class Family(enum.Enum):
    """Functions and methods take or refuse whole families, so that a new option needs no change to them."""

    READING = enum.auto()  # which cells count, and as what
    SCALE = enum.auto()  # of y
    TERMS = enum.auto()  # what is made of the predictors
    METHOD = enum.auto()  # at most one; its class is in the module of model.methods with the field's name
    GROUPS = enum.auto()
    BOUNDS = enum.auto()  # what a range promises
    VALUE = enum.auto()  # which value the range is about
    COLUMN = enum.auto()  # at most one
    LAYOUT = enum.auto()


@dataclass(frozen=True)
class Option:
    spelling: str  # as the reference shows it, such as "degree=N"
    family: Family
    help: str
    example: str = ""  # of a value
    read: Callable[[str, Any], Any] | None = None  # from the option's name and its value; None for a switch
    repeats: bool = False
    needs: str | None = None  # the method that it goes with
    factor: str | None = None  # for a kind of term: the module of core.terms that makes it of a named number
    refuses: tuple[Family | str, ...] = ()  # for a method: what it cannot take

    @property
    def name(self) -> str:
        return self.spelling.partition("=")[0]

    @property
    def usage(self) -> str:
        return f"{self.name}={self.example}" if self.read else self.name


def switch(name: str, family: Family, help: str, **more: Any) -> Any:
    return field(default=False, metadata={"option": Option(name, family, help, **more)})


def setting(spelling: str, family: Family, help: str, *, default: Any = None, **more: Any) -> Any:
    more.setdefault("read", as_text)
    return field(default=default, metadata={"option": Option(spelling, family, help, **more)})


def repeated(spelling: str, family: Family, help: str, **more: Any) -> Any:
    return setting(spelling, family, help, default=(), repeats=True, **more)


def as_text(name: str, value: Any) -> str:
    return str(value)


def one_of(words: tuple[str, ...]) -> Callable[[str, Any], str]:
    def read(name: str, value: Any) -> str:
        word = str(value).strip().casefold().removesuffix("s")
        if word not in words:
            choices = f"{', '.join(words[:-1])} or {words[-1]}"
            raise IntervalError(f"{name} is {show(value)}, but must be {choices}. Correct the option.")
        return word

    return read


def whole_up_to(most: int) -> Callable[[str, Any], int]:
    def read(name: str, value: Any) -> int:
        match = re.fullmatch(r"([0-9]{1,7})(?:\.0*)?", str(value))
        if not (match and 1 <= int(match[1]) <= most):
            raise IntervalError(
                f"{name} is {show(value)}, but must be a whole number from 1 to {most}. Correct the option."
            )
        return int(match[1])

    return read


def as_share(name: str, value: Any) -> float:
    match = re.fullmatch(r"([0-9]{0,3}(?:\.[0-9]*)?[0-9]?) ?(%?)", str(value))
    share = float(match[1]) if match and match[1].strip(".") else 0.0
    share = share / 100 if match and (match[2] or share > 1) else share
    if not 0.5 <= share < 1:
        raise IntervalError(f'{name} is {show(value)}, but must be at least 50% and under 100%, as in "{name}=90%".')
    return share
