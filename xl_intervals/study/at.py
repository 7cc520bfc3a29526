"""Scenarios as typed: "16", "Girth=16;Height=80", or "16;80" in the predictors' order."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.files.header import listed, nearest_name

_AT = by_door("--at", ribbon="The scenario", page="The scenario")


def parse_at(given: Any, predictors: Sequence[str], extras: Sequence[str] = ()) -> list[dict[str, Any]]:
    """The scenarios in one `--at`, each a value for every predictor and for any of `extras`. Values stay unread."""
    names = [*predictors, *extras]
    if isinstance(given, Mapping):
        return [_by_name([(str(name), value) for name, value in given.items()], given, predictors, names)]
    if isinstance(given, str) and "=" in given:
        pairs = _pairs(given, names)
        if len(predictors) > 1 or _known(pairs[0][0], names) or _looks_named(given):
            return [_by_name(pairs, given, predictors, names)]
    if isinstance(given, str):
        values = [value.strip() for value in given.strip().removesuffix(";").split(";")]
    else:
        values = list(given) if hasattr(given, "__iter__") else [given]
    if any(isinstance(value, str) and not value for value in values):
        raise IntervalError(f"{_AT} {show(given)} has an empty value. Give one, as in {_example(predictors)}.")
    if len(predictors) == 1:
        return [{predictors[0]: value} for value in values]
    if len(values) != len(predictors):
        raise IntervalError(
            f"{_AT} {show(given)} needs a value for each of {listed(predictors)}. Write it as {_example(predictors)}."
        )
    return [dict(zip(predictors, values, strict=True))]


def names_in(scenarios: Sequence[Any], names: Sequence[str]) -> list[str]:
    """Those of `names` that any of the scenarios gives a value by name."""
    typed = [name for given in scenarios if isinstance(given, Mapping) for name in given]
    typed += [
        name for given in scenarios if isinstance(given, str) and "=" in given for name, _ in _pairs(given, names)
    ]
    return [known for name in typed if (known := _known(str(name), names))]


def _looks_named(text: str) -> bool:
    """Unlike a label such as ">=65"."""
    return bool(re.match(r"\s*[^\W\d][^=<>]*=", text))


def _pairs(text: str, names: Sequence[str]) -> list[tuple[str, str]]:
    """A semicolon or comma parts two values only before a name, since names and values may hold either."""
    known = "|".join(re.escape(name.strip()) for name in sorted(names, key=len, reverse=True))
    starts = re.compile(rf"(?:^|[;,])\s*+({known})\s*+=|(?:^|;)([^;=]*+)=", re.IGNORECASE)
    matches = list(starts.finditer(text))
    if not matches or matches[0].start():
        return [(text.partition(";")[0], "")]
    ends = [*(match.start() for match in matches[1:]), len(text)]
    return [
        (match[1] or match[2] or "", text[match.end() : end].strip().removesuffix(";").strip())
        for match, end in zip(matches, ends, strict=True)
    ]


def _known(name: str, names: Sequence[str]) -> str | None:
    name = name.strip()
    return name if name in names else next((known for known in names if fold(known) == fold(name)), None)


def _by_name(
    pairs: list[tuple[str, Any]], given: Any, predictors: Sequence[str], names: Sequence[str]
) -> dict[str, Any]:
    scenario: dict[str, Any] = {}
    for typed, value in pairs:
        name = _known(typed, names)
        if name is None:
            nearest = nearest_name(typed, names)
            hint = f'Did you mean "{nearest}"?' if nearest else f"Write it as {_example(predictors)}."
            raise IntervalError(f"{_AT} {show(given)} names {show(typed.strip())}, which is not a predictor. {hint}")
        if name in scenario:
            raise IntervalError(f'{_AT} {show(given)} gives "{name}" twice. Use another --at for each scenario.')
        scenario[name] = value
    for name in (*predictors, *scenario):
        if scenario.get(name) is None or (isinstance(scenario[name], str) and not scenario[name]):
            raise IntervalError(f'{_AT} {show(given)} has no value for "{name}". Write it as {_example(predictors)}.')
    return scenario


def _example(predictors: Sequence[str]) -> str:
    typed = '--at "' + ";".join(f"{name}=…" for name in predictors[:8]) + '"'
    return by_door(typed, ribbon="a row with one cell for each")
