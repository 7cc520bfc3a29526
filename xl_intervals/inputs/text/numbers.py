"""Numbers kept as text: " 12.5", "$1,234.50", "12%", "(500)", "1.234,5", "45k", "480 (e)"."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.text.shapes import SameShape

_SPACE = r"[\s\u200b\ufeff]*+"
_MINUS = "-−–‐‑‒"
_CURRENCY = (
    r"(?:(?:US|CA|AU|NZ|HK|MX|NT|[RACS])?\$|[€£¥₹₩₽₺₪₱₦฿₫₴円元]|kr\.?|zł|Kč|Ft|Rs\.?|Rp\.?|RM|R(?= )"
    r"|USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|RON|TRY|CNY|HKD|SGD|BRL|MXN|ZAR|AED|SAR"
    r"|ARS|BGN|CLP|EGP|IDR|ILS|KES|KRW|MYR|NGN|PKR|RUB|THB|TWD|UAH|VND|COP|Fr\.|S/|lei|TL|руб\.?|грн|лв\.?)"
)
_SIGNS = {"EUR": "€", "GBP": "£", "JPY": "¥", "円": "¥", "INR": "₹", "Rs": "₹", "Rs.": "₹", "PLN": "zł", "CZK": "Kč"}
_SIGNS |= dict.fromkeys(("USD", "CAD", "AUD", "NZD"), "$") | dict.fromkeys(("SEK", "NOK", "DKK"), "kr")
_POWERS = {"k": 3, "K": 3, "Tsd": 3, "M": 6, "m": 6, "MM": 6, "mn": 6, "Mio": 6, "B": 9, "bn": 9, "Bn": 9, "Mrd": 9}
_WORDS = {"thousand": 3, "lakh": 5, "lakhs": 5, "million": 6, "crore": 7, "crores": 7, "billion": 9}
_POWERS |= _WORDS | {word.title(): power for word, power in _WORDS.items()}
# How statistical tables mark a value as provisional, estimated or revised, or point to a note.
_FLAG = (
    r"\*{1,3}|[†‡ᵖᵉʳ¹²³⁴⁵⁶⁷⁸⁹]⁾?|(?<=\s)(?:[bdefpru]{1,2}|[EPR]|\(?\d\)|Actuals?)|\[(?:[a-zA-Z]{1,2}|note \d+|YR\d+)\]"
    r"|\((?:[a-zEPR]|[Ee]st(?:\.|imated?)?|[Pp]rov(?:\.|isional)?|[Pp]reliminary|[Rr]evised)\)"
)
# A raised footnote number comes out of a workbook as a plain one: "2000–012".
_FLAGGED = re.compile(rf"(?<=\w) ?(?:{_FLAG})$|(?<=^\d{{4}}–\d\d)\d$")
# A short whole number with one mark may be a label: the band "50-", the rating "4*", the term "3M", the room "RM101".
_LIKE_A_LABEL = re.compile(
    rf"9{{1,3}} ?(?:[{_MINUS[::-1]}]|{_FLAG}|B)|99? ?[KM]|(?:R[Msp]?|Ft|SAR|RON|ARS|COP|ILS|TL|[rp]) ?9{{1,3}}"
)
_LIKE_A_CODE = re.compile(r"[A-Za-z]+9+|9+[A-Za-z]{2,}|9+E9+")  # "CAD101", "10RM" or "4E1"
# A dash straight after the decimal mark stands for no cents, as in "500,-", and is no minus.
_NUMBER = re.compile(
    rf"{_SPACE}(?:'|=\"|[rp] )?(?P<before>(?:(?:[(+{_MINUS[::-1]}]|{_CURRENCY}){_SPACE}){{0,3}})"
    r"(?P<body>[.,]?9(?:9|[.,'’ \xa0\u202f\u2009](?=9))*+[.,]?)(?:(?<=[.,])[-–]{1,2})?(?P<exponent>[eE][-+]?9{1,3})?"
    rf"{_SPACE}(?:(?P<scale>{'|'.join(_POWERS)})\.?{_SPACE})??"
    rf"(?P<after>(?:(?:[)%{_MINUS[::-1]}]|{_CURRENCY}){_SPACE}){{0,3}})(?:(?P<flag>{_FLAG}){_SPACE})?\"?"
)
# Keyed by the decimal mark. Thousands come in threes, or in India in twos and a three.
_BODIES = {
    ".": re.compile(r"(?:9*|9{1,3}([^9.])999(?:\1(?:999))*|9{1,2}(?:,99)+,999)(?:\.9*)?"),
    ",": re.compile(r"(?:9*|9{1,3}([^9,])999(?:\1(?:999))*)(?:,9*)?"),
}
_OTHER_MARK = {".": ",", ",": "."}


class NumberShape(NamedTuple):
    digits: tuple[int, ...]
    decimals: dict[str, int]  # digits after the point, for each decimal mark that the shape allows
    exponent: range
    negative: bool
    power: int  # of ten: -2 for a percentage, 3 for thousands
    unit: str  # "%", a currency or ""
    is_flagged: bool

    @property
    def is_marked(self) -> bool:
        return self.is_flagged or self.power > 0

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.decimals.values())) > 1


def without_flag(text: str) -> str:
    return _FLAGGED.sub("", text)


@lru_cache(maxsize=1024)
def number_shape(shape: str) -> NumberShape | None:
    match = _NUMBER.fullmatch(shape)
    if not match:
        return None
    before, body, after = match["before"], match["body"], match["after"]
    signs = [character for character in before + after if character in "(+" + _MINUS]
    if len(signs) > 1 or ("(" in before) != after.count(")") or after.count("%") > 1:
        return None
    currency = found[0] if (found := re.search(_CURRENCY, before + after)) else ""
    if match["scale"] and ("%" in after or match["exponent"] or (match["scale"] in ("m", "MM") and not currency)):
        return None  # "5m" may be metres or minutes
    decimals = {mark: len(body.partition(mark)[2]) for mark, form in _BODIES.items() if form.fullmatch(body)}
    if len(set(decimals.values())) > 1:
        if match["exponent"]:
            decimals = {body[-4]: 3}
        elif body[-4] == "," and ("$" in before or "£" in before):
            decimals = {".": 0}
    if not decimals:
        return None
    digits = tuple(position for position in range(*match.span("body")) if shape[position] == "9")
    power = -2 if "%" in after else _POWERS.get(match["scale"], 0)
    unit = "%" if "%" in after else _SIGNS.get(currency, currency[-1:] if "$" in currency else currency.rstrip("."))
    exponent, is_negative = range(*match.span("exponent")), signs not in ([], ["+"])
    return NumberShape(digits, decimals, exponent, is_negative, power, unit, bool(match["flag"]))


def without_labels(
    groups: list[tuple[SameShape, NumberShape]], texts: Sequence[str], neighbours: Floats
) -> list[tuple[SameShape, NumberShape]]:
    """With no sure number for company, "50-" and "55-" are bands, "401k" among words is a word, and codes repeat."""
    shapes = [group.shape.strip() for group, _ in groups]
    are_labels, are_codes = (all(map(form.fullmatch, shapes)) for form in (_LIKE_A_LABEL, _LIKE_A_CODE))
    if not (are_labels or are_codes or all(shape.is_marked for _, shape in groups)) or np.isfinite(neighbours).any():
        return groups
    doubtful = {texts[row] for group, _ in groups for row in group.rows.tolist()}
    if len(doubtful) > 1 and (are_labels or (are_codes and 2 * len(doubtful) <= len(texts))):
        return []
    words = {text for text in texts if text[:1].isalpha()} - doubtful if groups else set()
    return groups if len(doubtful) > len(words) else []


def read_numbers(
    groups: list[tuple[SameShape, NumberShape]], values: Floats, hint: str | None, neighbours: Floats
) -> tuple[str | None, list[SameShape]]:
    """Fill `values`. Returns the column's decimal mark, and the groups that stay ambiguous, such as "1,234".

    `hint` is the mark that the rest of a file uses, and `neighbours` are the column's real numbers.
    """
    marks: set[str] = set()
    doubtful = []
    for group, shape in groups:
        if shape.is_ambiguous:
            doubtful.append((group, shape))
            if not group.whole_number(shape.digits[:1]).all():  # "0,123" has no thousands
                marks.add(max(shape.decimals, key=shape.decimals.__getitem__))
        else:
            if len(shape.decimals) == 1:
                marks.update(shape.decimals)
            values[group.rows] = _values(group, shape, next(iter(shape.decimals)))
    mark = marks.pop() if len(marks) == 1 else None if marks else hint or _settle(groups, doubtful, values, neighbours)
    if mark is None:
        return None, [group for group, _ in doubtful]
    for group, shape in doubtful:
        values[group.rows] = _values(group, shape, mark)
    return mark, []


def _settle(
    groups: list[tuple[SameShape, NumberShape]],
    doubtful: list[tuple[SameShape, NumberShape]],
    values: Floats,
    real: Floats,
) -> str | None:
    """The decimal mark, where the company that "1,234" or "1.234" keeps leaves only one reading."""
    if not doubtful:
        return None
    separators = {max(shape.decimals, key=shape.decimals.__getitem__) for _, shape in doubtful}
    if len(separators) != 1:
        return None
    separator = separators.pop()
    # A format that writes "950" with no decimals would not pad "1,020" with a zero.
    if any(not shape.is_ambiguous and len(shape.digits) == 3 for _, shape in groups) and not all(
        group.whole_number(shape.digits[-1:]).all() for group, shape in doubtful
    ):
        return _OTHER_MARK[separator]
    others = np.abs(np.concatenate([values, real]))
    others = others[np.isfinite(others)]
    if separator == "." and len(others) and others.max() < 1000:
        least_as_thousands = min(group.whole_number(shape.digits).min() for group, shape in doubtful)
        if (others % 1).any() or least_as_thousands > 10 * others.max():
            return "."
    return None


def _values(group: SameShape, shape: NumberShape, mark: str) -> Floats:
    """Correctly rounded, so that "0.1" is the very number that a cell holding 0.1 has."""
    shift = shape.decimals[mark] - shape.power
    if len(shape.digits) <= 15 and not shape.exponent:
        values = group.whole_number(shape.digits)
        values = values / 10.0**shift if shift >= 0 else values * 10.0**-shift
    else:
        exponents = np.full(len(group.rows), -shift)
        if shape.exponent:
            size = group.whole_number(position for position in shape.exponent if group.shape[position] == "9")
            exponents += (-size if "-" in group.shape[shape.exponent.start : shape.exponent.stop] else size).astype(int)
        digits = np.ascontiguousarray(group.characters(shape.digits)).view(f"S{len(shape.digits)}").ravel()
        least = int(exponents.min())
        endings = np.array([b"e%d" % power for power in range(least, int(exponents.max()) + 1)])
        values = np.fromiter(map(float, np.char.add(digits, endings[exponents - least]).tolist()), float, len(digits))
    return -values if shape.negative else values
