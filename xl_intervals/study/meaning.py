"""What a column's cells stand for: names, a currency or percentage, or an amount that can be added up."""

import re
import unicodedata
from itertools import islice

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.columns import read_column
from xl_intervals.inputs.files.extract import Extract, FileColumn
from xl_intervals.inputs.text.dates import write_date

_CELLS_SEEN = 50
_LARGEST_SHARE = 2
_CURRENCY_CODES = {"USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "kr", "zł", "Kč"}
_UNITS = {"k": "k|000s?|thousands?", "M": "m|mm|mn|mio|millions?", "bn": "bn|billions?"}
# Levels, prices and ratios. "Sales price" and "Cost per unit" are among them, so these words are looked for first.
_LEVEL_WORDS = re.compile(
    r"\b(prices?|preis|prix|precio|rates?|ratios?|index|indices|idx|cpi|ppi|rpi|hicp|per|pct|percent(age)?|share|avg"
    r"|average|mean|median|min|max|peak|score|rating|nps|yield|fx|exchange|unit cost|asp|aov|arpu|arr|mrr|tariff|fare"
    r"|temp(erature)?|humidity|pressure|speed|level|balance|stock|inventory|backlog|headcount|fte|employees|staff"
    r"|population|subscribers|members|active|occupancy|utili[sz]ation|capacity|close|closing|open|opening|cumulative"
    r"|ytd|assets|debt|outstanding|(un)?employ(ed|ment)|inflation|growth|concentration|co2|age|duration|wages?)\b|[%/]"
)
_AMOUNT_WORDS = re.compile(
    r"\b(sales|revenues?|turnover|umsatz|ventas|ventes|income|profit|ebitda?|costs?|kosten|spend(ing)?|expenses?"
    r"|expenditure|amount|units|qty|quantity|orders|bookings|billings|shipments|demand|volume|claims|calls|tickets"
    r"|visits|production|output|consumption|usage|purchases|payments|receipts|exports|imports|actuals?|total"
    r"|cash ?flow|earnings|payroll|fees|opex|capex|cogs|gmv)\b"
)


def row_names(extract: Extract, name: str | None, rows: Ints) -> list[str]:
    """These rows of a column as text, or "" throughout if there is no such column."""
    if name is None or name not in extract.columns:
        return [""] * len(rows)
    column = read_column(extract.block([name]).take(rows), 0)

    def text(row: int, value: float) -> str:
        if isinstance(cell := column.cell(row), str):
            return cell.strip()
        return "" if value != value else write_date(value) if column.is_date else f"{value:.15g}"

    return [text(row, value) for row, value in enumerate(column.values.tolist())]


def symbol_of(column: FileColumn, values: Floats) -> str:
    """A currency, "%" for shares of 1, or "": from the cells' format, their text or the header.

    A header such as "Sales ($M)" or "Units (000s)" adds its unit, as in "$#M" and "#k". So does "Margin %", as
    "#%", if its values are too large to be shares of 1.
    """
    literals = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].", r"\1", column.number_format.partition(";")[0])
    texts = (cell for cell in islice(column.cells, _CELLS_SEEN) if isinstance(cell, str) and re.search(r"\d", cell))
    rests = (re.sub(r"""[\s\d#?.,'’"\\()+\-−–]""", "", text) for text in (literals, *texts))
    in_cells = next((rest for rest in rests if rest == "%" or _is_currency(rest)), "")
    currency, unit = _in_header(column.name)
    if not in_cells and re.search(r"%\s*[)\]]?\s*$", column.name) and abs(values).max() > _LARGEST_SHARE:
        return "#%"
    return f"{in_cells or currency}#{unit}" if unit and in_cells != "%" else in_cells or currency


def _in_header(name: str) -> tuple[str, str]:
    """The currency and the unit that close a header. Without a currency, a lone m may be metres."""
    bracketed = re.search(r"[(\[]\s*(?:in )?([^()\[\]]+?)\s*[)\]]\s*$", name)
    ending = bracketed[1] if bracketed else name.rpartition(" ")[2]
    for unit, spellings in _UNITS.items():
        found = re.fullmatch(rf"(.*?)[ ,'’]*({spellings})", ending, re.IGNORECASE)
        if found and (_is_currency(found[1]) or (not found[1] and len(found[2]) > 2)):
            return found[1], unit
    return ending if _is_currency(ending) else "", ""


def _is_currency(text: str) -> bool:
    is_sign = 0 < len(text) <= 3 and unicodedata.category(text[-1]) == "Sc" and (text[:-1] or "A").isalpha()
    return is_sign or text in _CURRENCY_CODES


def is_amount(name: str, symbol: str, values: Floats, over_time: bool) -> bool:
    """Whether a total of these means something. Where nothing says so, it is taken not to."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", name).casefold()
    if symbol.endswith("%") or _LEVEL_WORDS.search(words):
        return False
    if _AMOUNT_WORDS.search(words):
        return True
    are_counts = bool(values.min() >= 0 and not (values % 1).any())
    return over_time and (are_counts or bool(symbol))
