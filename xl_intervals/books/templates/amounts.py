"""Results in the outcome's units, with its sign and with digits that follow whatever data are pasted in."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from xl_intervals.books.style import Role, Worksheet
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.live import Live, quoted
from xl_intervals.wording.amounts import scaled_digits, with_symbol

_CURRENCIES = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy"}
SYMBOLS = (*_CURRENCIES, "%")
_SCALE_WORDS = (" k ", " m ", " mm ", " mn ", " b ", " bn ", "000", "thousand", "illion")
_LEVEL_WORDS = (" price", " rate ", " index ", " ratio ", " average ", " avg ", " share ", "%", " temperature ",
                " balance ", " stock ", " inventory ", " headcount ")  # fmt: skip
# A place is the power of ten of the last digit shown. The finest stands for scientific notation.
_PLACES = range(-8, 10)
_WORDS = ("", "", " million", " billion")


def spread_of(cells: str, values: Sequence[float]) -> Live:
    """How finely values differ: their standard deviation, or their usual size where a few huge ones inflate that.

    `cells` is a formula for the values, with `{}` where they may be squared.
    """
    size, deviation = f"SQRT(MEDIAN({cells.format('^2')}))", f"STDEV({cells.format('')})"
    usual = math.sqrt(statistics.median(value**2 for value in values))
    return Live(f"IF({size}>0,MIN({size},{deviation}),{deviation})", min(usual, statistics.stdev(values)))


def write_symbol(book: Book, header: Live, column: str, sample_symbol: str) -> str:
    """Names `symbol`: the input `unit`, or else what the column shows. Returns the condition that it is only known to
    be money, since CELL tells that much of a format but not the currency.

    CELL makes all that depends on `symbol` recalculate at every edit, so no call of the add-in may, nor the line
    under the title, which would lose its saved value where the add-in is missing.
    """
    words = f'" "&LOWER({header.formula})&" "'
    for mark in (*"()[],", *_CURRENCIES):
        words = f'SUBSTITUTE({words},"{mark}"," ")'
    book.working("header_words", "The header's words", Live(words, f" {header.value.lower()} "))
    code = f'IFERROR(LEFT(CELL("format",INDEX({column},3)),1),"")'
    found, text = f'IF({code}="P","%","")', f'{header.formula}&IF(ISTEXT(INDEX({column},3)),INDEX({column},3),"")'
    for sign, letters in _CURRENCIES.items():
        found = f'IF(OR(ISNUMBER(FIND("{sign}",{text})),ISNUMBER(FIND(" {letters} ",header_words))),"{sign}",{found})'
    # Under "Cost, €M", 271 is not €271.
    is_scaled = _header_has(_SCALE_WORDS)
    own = f'IF(pasted,IF({is_scaled},"",{found}),{quoted(sample_symbol)})'
    book.working(
        "symbol", "The sign that results carry", Live(f'IF(unit="none","",IF(unit<>"",unit,{own}))', sample_symbol)
    )
    before = 'IF(symbol="%","",symbol&IF(LEN(symbol)>1," ",""))'
    book.working("said_before", "What stands before a number", Live(before, sample_symbol))
    return f'AND(symbol="",unit="",{code}="C",NOT({is_scaled}))'


def write_is_level(book: Book) -> None:
    """Names `is_level`, after `write_symbol`: the values are such as prices, whose total means nothing."""
    book.working("names_level", "Does the header name a price or rate?", Live(_header_has(_LEVEL_WORDS), False))
    book.working("is_level", "Is it that, or a percentage?", Live('OR(symbol="%",names_level)', False))


def _header_has(words: Sequence[str]) -> str:
    return "OR(" + ",".join(f'ISNUMBER(FIND("{word}",header_words))' for word in words) + ")"


class AmountWriter:
    """Rounds results as `spread` would be rounded to so many `figures`. Its cells on Workings are named `name_…`."""

    def __init__(self, book: Book, name: str, spread: Live, symbol: str, figures: int) -> None:
        self._book, self._name, self._symbol = book, name, symbol
        self._cells: dict[Worksheet, list[str]] = defaultdict(list)
        self._place = place = math.floor(math.log10(spread.value)) - figures + 1
        # Cells cannot round to tens, and sentences should agree with them.
        self._said_place = min(place, 0) if place < 2 else place
        self._power = power = _power(self._said_place) if self._said_place >= 4 else 0  # thousands are spelt out
        self._decimals = max(0, 3 * power - self._said_place)

        def work(part: str, meaning: str, formula: str, value: Any) -> str:
            return book.working(f"{name}_{part}", meaning, Live(formula, value)).formula

        spread = book.array_working(f"{name}_spread", "How finely the values differ", spread)
        last = f'INT(LOG10({spread.formula}))-{figures - 1}+IF(symbol="%",2,0)'
        last = f"IFERROR(MAX({_PLACES[0]},MIN({_PLACES[-1]},{last})),-2)"
        last = work("place", "The power of ten of the last digit shown", last, place)
        listed = f'IF(ISNUMBER(FIND(symbol,"{"".join(SYMBOLS)}")),symbol,"")'
        work("style", "Which number format they get", f'{listed}&{last}&";"', f"{symbol}{place};")
        said = work("said", "That power in sentences", f"IF({last}<2,MIN({last},0),{last})", self._said_place)
        thousands = work("power", "Sentences count in 1,000 to this power", f"IF({said}>=4,INT(({said}+2)/3),0)", power)
        work("decimals", "Their decimals", f"MAX(0,3*{thousands}-{said})", self._decimals)
        after = f'CHOOSE({thousands}+1,"",""," million"," billion")&IF(symbol="%","%","")'
        work("after", "What follows a number", after, _WORDS[power])

    def said(self, number: Live) -> Live:
        """In a sentence: "$212,000", "79.3 billion", "12.5%"."""
        name = self._name
        size = f'ROUND(ABS({number.formula})*IF(symbol="%",100,1),-{name}_said)/1000^{name}_power'
        formula = f'IF({number.formula}<0,"-","")&said_before&FIXED({size},{name}_decimals)&{name}_after'
        rounded = Decimal(f"{abs(number.value):.15g}").quantize(Decimal(1).scaleb(self._said_place), ROUND_HALF_UP)
        digits = f"{rounded / 1000**self._power:,.{self._decimals}f}"
        return Live(formula, f"{'-' if number.value < 0 else ''}{self._symbol}{digits}{_WORDS[self._power]}")

    def said_along(self, first_column: str, row: int, values: Sequence[float]) -> list[Live]:
        """`said` for each of some neighbouring cells in a row."""
        return [self.said(Live(f"{chr(column)}{row}", value)) for column, value in enumerate(values, ord(first_column))]

    def put(self, sheet: Worksheet, corner: str, content: Any, role: Role = "cell") -> str:
        """Write results, as `Book.put` does."""
        look = self._book.styles(role, _digits(self._place, self._symbol), align="right", shrink=True)
        reference = self._book.put(sheet, corner, content, look)
        self._cells[sheet].append(reference.partition("!")[2].replace("$", ""))
        return reference

    def finish(self) -> None:
        """A number format cannot be calculated, so each one that may be needed is a conditional format."""
        looks = {code: self._book.workbook.add_format({"num_format": digits}) for code, digits in _styles()}
        for sheet, ranges in self._cells.items():
            for code, look in looks.items():
                rule = {"type": "formula", "criteria": f'={self._name}_style="{code}"', "format": look}
                sheet.conditional_format(ranges[0], rule | {"multi_range": " ".join(ranges)})


def _styles() -> Iterator[tuple[str, str]]:
    for symbol in ("", *SYMBOLS):
        for place in _PLACES:
            yield f"{symbol}{place};", _digits(place, symbol)


def _power(place: int) -> int:
    return max(0, (place + 2) // 3) if place >= 2 else 0


def _digits(place: int, symbol: str) -> str:
    if place == _PLACES[0]:
        return with_symbol("0.00E+00", symbol)
    power = 0 if symbol == "%" else _power(place)
    return with_symbol(scaled_digits(max(0, 3 * power - place), power), symbol)
