"""From what the user chose on the page to a study's answers, and from a refusal back to the control that caused it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.hosts.web.sources import Upload, read_upload
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.level import read_level
from xl_intervals.study.analysis import UnknownTarget, ask, fit_study
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.study.request import MAX_PERIODS, Request, make_request
from xl_intervals.study.roles import propose


@dataclass(frozen=True)
class Choices:
    """As typed. "" is none."""

    y: str
    x: list[str] | None = None  # None leaves the drivers to the study
    timeline: str = ""
    by: list[str] | None = None
    label: str = ""
    visible: bool = False
    options: str = ""
    ahead: str = ""
    per: str = ""
    year_end: str = ""
    level: str = "95%"
    target: str = ""
    scenarios: list[dict[str, str]] | None = None  # None takes the file's own, or examples


class PlacedError(IntervalError):
    """`place` says where on the page to show it."""

    def __init__(self, message: str, **place: Any) -> None:
        super().__init__(message)
        self.place = place


def answers_for(upload: Upload, choices: Choices) -> Answers:
    study, request = study_for(upload, choices)
    typed = typed_scenarios(study, choices)
    try:
        return ask(study, replace(request, at=tuple(typed.values())))
    except UnknownTarget:
        message = f'The target "{request.target_column}" is neither a number nor a column. Correct it.'
        raise PlacedError(message, field="target") from None
    except IntervalError:
        for index, scenario in typed.items():
            try:
                ask(study, replace(request, at=(scenario,)))
            except IntervalError as own:
                name = _named_in(str(own), list(scenario))
                raise PlacedError(own.message, scenario=index, field=f"scenario {name}") from None
        raise


def typed_scenarios(study: Study, choices: Choices) -> dict[int, dict[str, str]]:
    """By their place on the page. One with an empty box is still being typed."""
    names = driver_names(study)
    rows = ({name: scenario.get(name, "").strip() for name in names} for scenario in choices.scenarios or ())
    return {index: row for index, row in enumerate(rows) if all(row.values())}


def driver_names(study: Study) -> list[str]:
    names = study.source.names_of(study.table)
    return [names[at] for at in study.drivers]


def study_for(upload: Upload, choices: Choices) -> tuple[Study, Request]:
    """The request has no scenarios."""
    extract = read_upload(upload, choices.visible)
    try:
        request = _request(upload, choices)
        # What a fit does not depend on is left out, so that typing there finds the fit in the cache.
        column = request.target_column if request.target_column in extract.columns else None
        return _fitted(
            upload, choices.visible, replace(request, periods=None, target=None, target_column=column)
        ), request
    except PlacedError:
        raise
    except IntervalError as error:
        raise PlacedError(error.message, **_place_of(str(error), extract, choices)) from None


@lru_cache(maxsize=1)
def _fitted(upload: Upload, visible: bool, request: Request) -> Study:
    return fit_study(request, read_upload(upload, visible))


def _request(upload: Upload, choices: Choices) -> Request:
    with _blaming("level"):
        level = read_level(choices.level.strip() or None)
    ahead = choices.ahead.strip() if choices.timeline else ""
    if ahead and not (re.fullmatch("[0-9]{1,5}", ahead) and 1 <= int(ahead) <= MAX_PERIODS):
        raise PlacedError(f"Periods ahead must be a whole number from 1 to {MAX_PERIODS:,}.", field="ahead")
    x, options = _drivers(upload, choices), [choices.options]
    if choices.timeline:
        options += ["forecast", f"per={choices.per}"] if choices.per else ["forecast"]
    with _blaming("options"):
        return make_request(
            choices.y,
            x,
            forecast=int(ahead) if ahead else None,
            by=choices.by,
            label=choices.label or None,
            target=choices.target.strip() or None,
            year_end=(choices.year_end or None) if choices.timeline else None,
            level=level,
            options="; ".join(options),
        )


def _drivers(upload: Upload, choices: Choices) -> list[str] | None:
    timeline = [choices.timeline] if choices.timeline else []
    if choices.x is None:
        is_found_unaided = not timeline or timeline == _own_timeline(upload, choices.visible, choices.y)
        return None if is_found_unaided else timeline
    if not timeline and not choices.x:
        raise PlacedError("No driver is ticked. Tick one, or choose a timeline to forecast along.", field="x")
    return [*timeline, *choices.x]


@lru_cache(maxsize=1)
def _own_timeline(upload: Upload, visible: bool, y: str) -> list[str]:
    return propose(read_upload(upload, visible), y).timeline[:1]


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except IntervalError as error:
        raise PlacedError(error.message, field=field) from None


def _place_of(message: str, extract: Extract, choices: Choices) -> dict[str, Any]:
    """The cell, typed option or column that a message names."""
    name = _named_in(message.replace(extract.source, ""), list(extract.columns))
    if name and not extract.across:
        for row in (int(number) - extract.first_row for number in re.findall("[0-9]{1,7}", message)):
            if 0 <= row < extract.size and _named_in(message, [extract.place(extract.columns[name], row)]):
                return {"column": name, "row": row}
    typed = [option.partition("=")[0].strip().lower() for option in choices.options.split(";")]
    if any(f'"{option}' in message for option in typed if option):
        return {"field": "options"}
    return {"column": name} if name else {}


def _named_in(message: str, names: list[str]) -> str | None:
    """The one that the message names first."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    found = re.search(rf"(?<!\w)(?:{choices})(?!\w)", message)
    return found[0] if found else None
