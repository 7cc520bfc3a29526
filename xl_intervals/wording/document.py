"""What a report says, as plain records: paragraphs, tables and charts. A workbook or a web page only lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.wording import numbers

TextRole = Literal["title", "subtitle", "answer", "heading", "label", "text", "note"]
Look = Literal["points", "flagged", "scenarios", "line", "history", "dashed", "guide", "shade", "pale shade"]

EACH = "each"  # as a number format: every cell takes the one that suits it


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: TextRole = "text"

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.text.replace("?.", "?"))  # a sentence may end in a name such as "Paid?"


class Formatted(float):
    """A number that brings its own format to a column of unlike ones."""

    number_format: str

    def __new__(cls, value: float, number_format: str) -> "Formatted":
        number = super().__new__(cls, value)
        number.number_format = number_format
        return number


@dataclass(frozen=True, eq=False)
class ListColumn:
    """`values` is an array in which NaN is a blank, or a list of text, numbers and None."""

    title: str
    values: Any
    number_format: str | None = None  # a spreadsheet's; None for text
    widest: int = 260  # pixels; longer text wraps
    is_status: bool = False  # holds Error, Warning, Note or OK

    def cells(self) -> list[Any]:
        return self.values.tolist() if isinstance(self.values, np.ndarray) else list(self.values)

    def format_of(self, cell: Any) -> str | None:
        if isinstance(cell, Formatted):
            return cell.number_format
        if self.number_format == EACH:
            return numbers.format_for([cell], digits=5) if isinstance(cell, int | float) else "General"
        return self.number_format

    def text_of(self, cell: Any) -> str:
        """A cell as a spreadsheet would show it."""
        if isinstance(cell, int | float):
            return numbers.shown(cell, self.format_of(cell) or "General") if np.isfinite(cell) else ""
        return "" if cell is None else str(cell)

    def texts(self) -> list[str]:
        return [self.text_of(cell) for cell in self.cells()]


@dataclass(frozen=True, eq=False)
class Listing:
    columns: Sequence[ListColumn]
    totals: Sequence[int] = ()  # the rows, from 0, that add up others
    is_long: bool = False  # it closes its section, and may have a million rows

    def __len__(self) -> int:
        return len(self.columns[0].values)


@dataclass(frozen=True)
class AxisTitle:
    text: str
    symbol: str = ""  # a currency, or % for shares of 1
    is_date: bool = False  # the values are a spreadsheet's date serials


@dataclass(frozen=True, eq=False)
class Trace:
    """Points or a line; or, with `upper`, the band from y up to it, along ascending x."""

    name: str | None  # None keeps it out of the legend
    x: Floats
    y: Floats
    look: Look = "points"
    upper: Floats | None = None


@dataclass(frozen=True, eq=False)
class Plot:
    title: str  # states the finding
    description: str  # for a reader who cannot see it
    x: AxisTitle
    y: AxisTitle
    traces: Sequence[Trace]  # lowest first


@dataclass(frozen=True, eq=False)
class BarPlot:
    """A bar for each name, from the top down, with a whisker from `lower` to `upper` if they are given."""

    title: str
    description: str
    axis: AxisTitle
    names: Sequence[str]
    values: Floats
    number_format: str
    lower: Floats | None = None
    upper: Floats | None = None


Part = Paragraph | Listing | Plot | BarPlot
# While a section is put together, a string is a plain paragraph, and None or an empty text is nothing.
Content = list[Part | str | None]


@dataclass(frozen=True, eq=False)
class Section:
    """A sheet of a workbook."""

    name: str
    content: Content
    one_page: bool = False
    of_group: bool = False  # its name is then the group's

    @cached_property
    def parts(self) -> list[Part]:
        parts = (Paragraph(each) if isinstance(each, str) else each for each in self.content if each is not None)
        return [part for part in parts if not isinstance(part, Paragraph) or part.text]


def heading(text: str) -> Paragraph:
    return Paragraph(text, "heading")


def note(text: str) -> Paragraph:
    return Paragraph(text, "note")
