"""What was asked for, by the command line, Python, the ribbon or the web page."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xl_intervals.core.coverage import Coverage
from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import block_of_columns
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.columns import Kind, Spelling, read_column
from xl_intervals.inputs.level import read_level
from xl_intervals.inputs.options import Family, Options, Question, option_names, parse_options

MAX_PERIODS = 10_000
_ASK_FOR_A_FORECAST = by_door("Add --forecast N", ribbon="Fill in the menu's Forecast", page="Choose a timeline")


@dataclass(frozen=True)
class Request:
    y: str
    x: tuple[str, ...]  # empty where the study is to choose
    at: tuple[Any, ...]
    new: Any  # a path, a DataFrame or None
    periods: int | None
    by: tuple[str, ...]
    weights: str | None
    label: str | None
    target: float | None
    target_column: str | None
    year_end: int | None  # a month, from 1
    level: float
    options: Options
    question: Question

    @property
    def columns(self) -> list[str]:
        """The columns that the data must have."""
        return [self.y, *self.x, *self.by, *filter(None, [self.weights])]

    @property
    def optional_columns(self) -> list[str]:
        """The columns that may be in the data, in the file of scenarios, or in both."""
        return [name for name in (self.label, self.target_column) if name and name not in self.columns]

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.level, self.question.one_sided)

    @property
    def has_scenarios(self) -> bool:
        """Whether any come from --at or --new. If not, the rows with no y are the scenarios."""
        return bool(self.at) or self.new is not None

    @property
    def has_target(self) -> bool:
        return self.target is not None or self.target_column is not None

    @property
    def options_text(self) -> str:
        return "; ".join(filter(None, [self.options.text, self.question.text]))


def make_request(
    y: str,
    x: str | Sequence[str] | None = None,
    *,
    at: Any = (),
    new: Any = None,
    forecast: int | None = None,
    by: str | Sequence[str] | None = None,
    weights: str | None = None,
    label: str | None = None,
    target: float | str | None = None,
    year_end: int | str | None = None,
    level: float | str | None = None,
    options: str | None = None,
) -> Request:
    if forecast is not None and (isinstance(forecast, bool) or forecast not in range(1, MAX_PERIODS + 1)):
        raise IntervalError(f"forecast is {forecast!r}. Give a whole number of periods from 1 to {MAX_PERIODS:,}.")
    chosen = parse_options(options, "" if forecast is None and year_end is None else "forecast")
    _check_options(chosen.model, chosen.question)
    predictors, groups = _several(x), _several(by)
    _check_names([y or "", *predictors, *groups, weights])
    known = {fold(name): name for name in (y, *predictors, *groups)}
    groups += tuple(name for name in chosen.model.by if fold(name) not in known and not name.isdecimal())
    if predictors and (exposure := chosen.model.exposure) and fold(exposure) not in known and not exposure.isdecimal():
        predictors += (exposure,)
    target_value = _number_in(target)
    target_column = target if target_value is None else None
    _check_names([label])
    _check_names([target_column])
    return Request(
        y=y,
        x=predictors,
        at=_several(at),
        new=new,
        periods=forecast and int(forecast),
        by=groups,
        weights=weights,
        label=label and known.get(fold(label), label),
        target=target_value,
        target_column=None if target_column is None else str(target_column),
        year_end=None if year_end is None else _month(year_end),
        level=read_level(level),
        options=chosen.model,
        question=chosen.question,
    )


def as_keywords(request: Request) -> dict[str, Any]:
    """The keywords from which `make_request` would make this request again, except for `new`."""
    same = {name: getattr(request, name) for name in ("y", "x", "at", "by", "weights", "label", "year_end", "level")}
    target = request.target if request.target_column is None else request.target_column
    return same | {"forecast": request.periods, "target": target, "options": request.options_text}


def _check_options(options: Options, question: Question) -> None:
    if refused := sorted(option_names(Family.COLUMN, Family.LAYOUT).intersection(question.names)):
        raise IntervalError(
            f'The option "{refused[0]}" does not apply to predict and report, which give every column. Remove it.'
        )
    for name in ("season", "holidays", "per"):
        if name in options.names and not options.forecast:
            raise IntervalError(f'The option "{name}" applies only to a forecast. {_ASK_FOR_A_FORECAST}, or remove it.')


def _several(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    is_one = isinstance(value, str) or (hasattr(value, "keys") and not hasattr(value, "iloc"))
    return (value,) if is_one or not hasattr(value, "__iter__") else tuple(value)


def _check_names(names: Sequence[Any]) -> None:
    """None stands for a role that has no column."""
    seen = set()
    for name in (name for name in names if name is not None):
        if not isinstance(name, str) or not fold(name):
            raise IntervalError(f"{name!r:.60} is not a column's name. Give each as the text of its header.")
        if name in seen:
            raise IntervalError(f'The column "{name}" is named twice. Use each column in one role only.')
        seen.add(name)


def _number_in(target: Any) -> float | None:
    """As a cell would be read: 1200, "$1,200" or "1.2k"; and "3.6m" is millions. Other text names a column."""
    target = re.sub(r"(?<=\d)\s*m$", "M", target) if isinstance(target, str) else target
    column = read_column(block_of_columns("target", [[target]]), 0, Spelling("."))
    return float(column.values[0]) if column.kinds[0] == Kind.NUMBER else None


def _month(given: int | str) -> int:
    word = fold(str(given))
    for number, name in enumerate(calendar.month_name[1:], 1):
        if word.lstrip("0") == str(number) or (len(word) >= 3 and name.casefold().startswith(word)):
            return number
    raise IntervalError(f"year-end is {show(given)}. Give the year's last month, as a name or a number from 1 to 12.")
