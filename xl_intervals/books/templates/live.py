"""A formula paired with the value that it has for the sample, which the file saves for Protected View and previews."""

import string
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from xl_intervals.functions.declaration import Declaration, Rows
from xl_intervals.inputs.cells import OMITTED


@dataclass(frozen=True)
class Live:
    formula: str  # without its "="
    value: Any  # a list of rows makes it an array formula of that size


LINE_BREAK = Live("CHAR(10)", "\n")
LEFT_OUT = Live("", OMITTED)  # an optional argument that is skipped


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def call(function: Declaration, *arguments: Live) -> Live:
    """A worksheet function's formula, with the rows that it really gives for the sample."""
    formula = f"{function.name}({','.join(argument.formula for argument in arguments)})"
    return Live(formula, function.call(*(argument.value for argument in arguments)))


def cell_of(result: Live) -> Live:
    """A result that has just one cell."""
    return Live(result.formula, result.value[0][0])


def say(pattern: str, **parts: Live) -> Live:
    """A sentence with `{name}` where each part goes."""
    pieces = []
    for text, name, _, _ in string.Formatter().parse(pattern):
        pieces += ([quoted(text)] if text else []) + ([parts[name].formula] if name else [])
    shown = {name: f"{p.value:.15g}" if isinstance(p.value, float) else p.value for name, p in parts.items()}
    return Live("&".join(pieces), pattern.format(**shown))


def fixed(number: Live, decimals: Live) -> Live:
    """A number as text. Unlike TEXT, FIXED needs no format code, whose letters differ by language."""
    rounded = Decimal(f"{number.value:.15g}").quantize(Decimal(1).scaleb(-decimals.value), ROUND_HALF_UP)
    return Live(f"FIXED({number.formula},{decimals.formula})", f"{rounded:,}")


def whole(number: Live) -> Live:
    return fixed(number, Live("0", 0))


def percent(share: Live) -> Live:
    return say("{points}%", points=whole(Live(f"100*{share.formula}", 100 * share.value)))


def chance(share: Live) -> Live:
    """A probability as text, never rounded to a certainty."""
    return unless(f"{share.formula}<0.01", "under 1%", unless(f"{share.formula}>0.99", "over 99%", percent(share)))


def unless(condition: str, instead: Live | str, usual: Live) -> Live:
    """IF(condition, instead, usual). The sample must not meet the condition, since it saves the usual value."""
    if condition == "FALSE":
        return usual
    return Live(f"IF({condition},{formula_of(instead)},{usual.formula})", usual.value)


def or_else(usual: Live, on_error: Live | str) -> Live:
    return Live(f"IFERROR({usual.formula},{formula_of(on_error)})", usual.value)


def formula_of(part: Live | str) -> str:
    return quoted(part) if isinstance(part, str) else part.formula


def either(condition: str, holds: bool, then: str, otherwise: str) -> Live:
    """One of two texts, where the sample may meet the condition or not."""
    return Live(f"IF({condition},{quoted(then)},{quoted(otherwise)})", then if holds else otherwise)


def until_pasted(value: str | float, then: str = '""') -> Live:
    """An input that holds the sample's value, and changes to the formula `then` once the user pastes data."""
    return Live(f"IF(pasted,{then},{quoted(value) if isinstance(value, str) else f'{value:.15g}'})", value)


def change(growth: Live) -> Live:
    """A growth rate in a sentence: "up 4.5%"."""
    size = fixed(Live(f"100*ABS({growth.formula})", 100 * abs(growth.value)), Live("1", 1))
    return say("{way} {size}%", way=either(f"{growth.formula}<0", growth.value < 0, "down", "up"), size=size)


def pad(rows: Rows, height: int, filler: Any = "") -> Rows:
    return [*rows[:height], *([filler] * len(rows[0]) for _ in range(height - len(rows)))]


def padded(result: Live, height: int, skip: int = 0, width: int | None = None) -> Live:
    """A result of varying length in a block of fixed height. Calc and older Excel would fill the rest with #N/A."""
    rows = [row[:width] for row in result.value[skip:]]
    columns = ",".join(str(number + 1) for number in range(len(rows[0])))
    wanted = count_to(height) + (f"+{skip}" if skip else "")
    return Live(f'IFERROR(INDEX({result.formula},{wanted},{{{columns}}}),"")', pad(rows, height))


def filling(result: Live, height: int) -> Live:
    """A result that fills its whole block by itself. The sample's has fewer rows, and is saved with blanks."""
    return Live(result.formula, pad(result.value, height))


def linked(sheet: str, corner: str, rows: Rows, *, inputs: bool = False) -> Rows:
    """A plain formula for each cell of a block on another sheet (or, with "", this one). Blank `inputs` stay blank.

    Calc keeps the saved values of plain formulas, but calculates arrays on opening. So what the first sheet shows goes
    through these, and it still reads where the add-in or LAMBDA is missing.
    """
    top, left = xl_cell_to_rowcol(corner)

    def link(row: int, column: int, value: Any) -> Live:
        cell = (f"{sheet}!" if sheet else "") + xl_rowcol_to_cell(row, column)
        return Live(f'IF({cell}="","",{cell})' if inputs else cell, value)

    return [[link(row, column, v) for column, v in enumerate(cells, left)] for row, cells in enumerate(rows, top)]


def count_to(last: int) -> str:
    """The column 1, 2, … `last`, in a form that survives inserted and deleted rows."""
    return f"ROW(INDEX(Workings!$Z:$Z,1):INDEX(Workings!$Z:$Z,{last}))"


def column_of(name: str, values: Any) -> Live:
    """A named column, as a function receives it."""
    return Live(name, tuple((value,) for value in values))


def as_column(values: Any) -> Rows:
    return [[value] for value in values]
