"""What made a report, kept in a hidden sheet, so that `--like` can ask again and judge its forecast."""

import json
import os
from dataclasses import dataclass
from typing import Any

from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files import load, path_of
from xl_intervals.study.answers import Answers
from xl_intervals.study.earlier import Claim, claims_of
from xl_intervals.study.request import as_keywords
from xl_intervals.wording.document import ListColumn, Listing

SHEET = "Record"
_FORMAT = 1
_CELL_LETTERS = 8000
_ASK_AGAIN = by_door(
    "Leave out --like, and give --y, --x, --by, --forecast, --at, --level and --options",
    ribbon="Use the Report button, and give the answers",
)


@dataclass(frozen=True)
class EarlierReport:
    name: str  # of the report's file
    made: str
    question: dict[str, Any]
    had_new: bool
    visible: bool
    claims: list[Claim]

    def question_with(self, given: dict[str, Any]) -> dict[str, Any]:
        """The earlier question, with any keyword that is given now in place of the old one."""
        given = {keyword: value for keyword, value in given.items() if value is not None}
        if self.had_new and "new" not in given:
            remedy = by_door("Give it again with --new", ribbon="Use the Report button, and pick them again")
            raise IntervalError(f"{self.name} took scenarios or targets from a second file. {remedy}.")
        return self.question | given


def record_of(answers: Answers, made: str, visible: bool) -> Listing:
    """As JSON, cut into cells, without the characters that a cell may not keep as they are."""
    content = {
        "format": _FORMAT,
        "made": made,
        "question": as_keywords(answers.request),
        "had_new": answers.request.new is not None,
        "visible": visible,
        "claims": claims_of(answers),
    }
    text = json.dumps(content, separators=(",", ":"), default=_plain)
    text = text.translate({ord(letter): f"\\u{ord(letter):04x}" for letter in " _<"})
    cells = [f"|{text[start : start + _CELL_LETTERS]}" for start in range(0, len(text), _CELL_LETTERS)]
    return Listing([ListColumn(SHEET, cells)])


def read_record(report: str | os.PathLike[str]) -> EarlierReport:
    path = path_of(report)
    if path is None or not os.path.isfile(path):
        raise IntervalError(f"There is no earlier report {report}. Check its name.")
    try:
        cells = load(path, [SHEET], SHEET).columns[SHEET].cells
        content = json.loads("".join(cell[1:] for cell in cells))
        if content["format"] > _FORMAT:
            raise KeyError
        question, claims = content["question"], [Claim(*claim) for claim in content["claims"]]
        return EarlierReport(path.name, content["made"], question, content["had_new"], content["visible"], claims)
    except (ValueError, KeyError, TypeError):
        raise IntervalError(
            f"{path.name} holds no record of what made it, as a report from release 0.1.0 does not. "
            f"{_ASK_AGAIN} as its About sheet lists them."
        ) from None


def _plain(value: Any) -> Any:
    """Scenarios from Python may hold arrays, Series and dates."""
    if hasattr(value, "keys"):
        return {str(name): value[name] for name in value.keys()}  # noqa: SIM118
    return value.tolist() if hasattr(value, "tolist") else str(value)
