"""The one vocabulary of words that announce a total, another statistic or a program's output."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Mask
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Column, Kind

TOTAL, MEAN, YARDSTICK, DERIVED, PART = "total", "mean", "yardstick", "derived", "part"
PLAN, ACTUAL, OUTPUT, EXAMPLE = "plan", "actual", "output", "example"

TOTAL_FOR = "Total for "  # put before the name of a country or a bloc that stands beside its members

# No company, product or person has one of these names.
_GRAND = (
    r"grand ?totals?|gesamtergebnis|gesamtsumme|endsumme|total g[eé]n[eé]ral|totale complessivo|eindtotaal|total geral"
    r"|(?:sub)?totals?(?::| for) .+|(?:weighted|wtd\.?) (?:average|avg|mean)"
)
_WORDS = {
    TOTAL: rf"{_GRAND}|(?:sub-? ?|sous-)?total[se]?|totales|totaux|(?:sub)?totaal|totalt|sum|summ?a|somme|soma"
    r"|(?:zwischen)?summe|(?:ins)?gesamt|zusammen|ergebnis|razem|ogółem|celkem|yhteensä|i alt|toplam"
    r"|итого|всего|合計|合计|総計|总计|小計|小计|합계",
    YARDSTICK: r"(?:national|industry|market|sector|state|overall|company|peer|global|world|oecd|eu|uk|us)"
    r" (?:average|avg|mean|median)",
    MEAN: r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde",
    "median": r"median[ae]?|médiane",
    "min": r"min|minimum|lowest|smallest",
    "max": r"max|maximum|highest|largest",
    "count": r"count|anzahl|observations",
    "sd": r"sd|std|(?:st|std|standard)\W*(?:dev|deviation)(?:\.?[sp])?|standardabweichung|[ée]cart[- ]type",
    "variance": r"variance",
    PART: r"(?:of which|thereof|darunter|waarvan|di cui)\b.*",
    DERIVED: r"(?:(?:percent(?:age)?|pct|yoy|annual) )?(?:change|growth|difference)|yoy|cagr|share|range|correlation"
    r"|(?:\w+ )?(?:percentile|quartile)|kurtosis|skewness|correl|iqr|mode|geo(?:metric )?mean|rsd|cv|sem"
    r"|points possible|diff|(?:std|standard)\W*error|(?:(?:percent|pct) )?of .+"
    r"|(?:upper|lower) (?:(?:spec\w*|control|tolerance)(?: limit)?|limit)|limit: .+",
    PLAN: r"(?:budget|target|plan|goal|forecast|fcst|project(?:ed|ion)|predict(?:ed|ion)|(?:\w+ )?benchmark"
    r"|(?:prior|last|next) year|soll|ziel)(?: (?:fy)?\d{2,4})?",
    EXAMPLE: r"(?:e\.g\b|eg[.:]|ex[.:]|z\. ?b\b).*"
    r"|(?:example|beispiel|exemple|ejemplo)(?: row| entry| only)?(?: ?[-–:,].*)?",
    ACTUAL: r"actuals?|act|ist",
    OUTPUT: r"summary output|regression statistics|residual output|ausgabe: zusammenfassung|rapport détaillé",
}
STATISTICS = (YARDSTICK, DERIVED, "median", "min", "max", "count", "sd", "variance")
_HINTS = r"all|overall|annual|full year|ytd"  # as often ordinary labels as totals
_ANY = re.compile(rf"\b(?:{'|'.join([*_WORDS.values(), _HINTS])})\b")
_FOOTNOTE = re.compile(r"[(\[](?:note )?\w{1,2}[)\]]|(?<=total) \(.*\)|[()]", re.IGNORECASE)
_LONGEST = 80
# Funds, phones, people and places have these names too.
_EVERYDAY = re.compile(
    rf"{_HINTS}|soma|summa|somme|ergebnis|media|mediana|min|max|lowest|highest|smallest|largest|minimum|maximum"
    r"|sd|std|count|growth|range|share|change|difference|diff|of .+"
    r"|(?:top|bottom) .+|annual growth|variance|observations|correlation|cv|sem|mode"
)
# Beside one of its siblings, such a word is a rating, a range of products or a company.
_RATINGS = {b"good", b"poor", b"excellent", b"bad", b"above average", b"below average"}
_SIBLINGS = {
    **dict.fromkeys(("average", "above average", "below average"), _RATINGS),
    "budget": {b"premium", b"standard", b"luxury", b"economy", b"basic"},
    "total": {b"shell", b"bp", b"esso", b"exxon", b"exxonmobil", b"chevron"},
}

# Alone, UCL is a university and LSL a currency.
_LIMITS = ({b"usl", b"lsl"}, {b"ucl", b"lcl"}, {b"upper limit", b"lower limit"})
_BESIDE_LIMITS = {"usl", "lsl", "ucl", "lcl", "cl", "nominal"}

# A country or a bloc is a total where a table lists it beside its parts.
# Some of each one's members, of which a table must have a third, and its own names.
_BLOCS = {
    "germany,france,italy,spain,belgium,austria,netherlands,finland,greece": (
        r"world|(?:european union|euro ?(?:area|zone)|e[ua][- ]?\d\d|oecd)\b(?!.*(?:other|rest|excl)).*"
    ),
    "alabama,california,florida,ohio,texas,wyoming,ak,fl,ny,oh,tx,wy": r"united states|u\.?s\.?a?",
    "alberta,british columbia,manitoba,nova scotia,ontario,quebec": r"canada",
    "new south wales,queensland,tasmania,victoria,nsw,qld,tas,vic": r"aust(?:ralia)?",
    "north east,east midlands,west midlands,yorkshire and the humber": (
        r"england(?: and wales)?|great britain|united kingdom"
    ),
    "male,female,males,females,men,women": r"(?:all )?persons|(?:both|all) sexes",
    "bayern,berlin,bremen,hessen,saarland,sachsen": r"deutschland",
}
_MEMBERS = {frozenset(members.encode().split(b",")): re.compile(names) for members, names in _BLOCS.items()}
# In a table that has the world, the World Bank's groups are totals too.
_GROUP_OF_COUNTRIES = re.compile(
    r"arab world|(?:east asia|europe) (?:&|and) .*|(?:latin america|middle east|south asia|sub-saharan).*"
    r"|africa(?: \w+ and \w+)?|asia|europe|oceania|(?:north|south) america|ibrd only|ida .*|.*[- ]income(?: countries)?"
    r"|central europe.*|.* dividend|.*small states|(?:fragile and|heavily indebted|least developed) .*"
)


class Caption(NamedTuple):
    meaning: str  # a key of _WORDS
    is_alone: bool  # "Total", and not "North Total" or "Total Raisin Bran"
    is_everyday: bool  # its word may as well be a name, so only exact arithmetic speaks for it
    is_grand: bool = False

    @property
    def is_plain_total(self) -> bool:
        return self.meaning == TOTAL and self.is_alone and not self.is_everyday


@lru_cache(maxsize=4096)
def caption_of(text: str) -> Caption | None:
    words = fold(_FOOTNOTE.sub("", text[:_LONGEST])).strip(" .…:*=-–[]%")
    for meaning, pattern in _WORDS.items():
        if re.fullmatch(pattern, words):
            is_everyday = bool(_EVERYDAY.fullmatch(words)) and "%" not in text
            return Caption(meaning, True, is_everyday, bool(re.fullmatch(_GRAND, words)))
    # Excel's Subtotal command writes "North Total", "North Average", "North Count" and so on.
    endings = [(meaning, f"(?:{_WORDS[meaning]})$") for meaning in ("min", "max", "count", "sd")]
    for meaning, pattern in ((TOTAL, _WORDS[TOTAL]), (MEAN, _WORDS[MEAN]), *endings, (TOTAL, _HINTS)):
        if found := re.search(rf"\b(?:{pattern})\b", words):
            return Caption(meaning, found[0] == words, bool(_EVERYDAY.fullmatch(found[0])))
    return None


def rows_called(captions: dict[int, str], meaning: str) -> list[int]:
    return [row for row, text in captions.items() if (caption := caption_of(text)) and caption.meaning == meaning]


def _captions_among(texts: Iterable[str]) -> dict[str, str]:
    """What each such text announces. One search of all the texts together spares most columns a search of each."""
    texts = [text for text in texts if len(text) <= _LONGEST]
    distinct = set("\n".join(texts).casefold().encode(errors="replace").translate(None, b"0123456789").split(b"\n"))
    blocs = [names for members, names in _MEMBERS.items() if len(members & distinct) >= len(members) / 3]
    if b"world" in distinct and any(names.fullmatch("world") for names in blocs):
        blocs.append(_GROUP_OF_COUNTRIES)
    found = {text: TOTAL_FOR + text for names in blocs for text in texts if names.fullmatch(fold(text))}
    if any(pair <= distinct for pair in _LIMITS):
        found |= {text: f"Limit: {text}" for text in texts if fold(text) in _BESIDE_LIMITS}
    if _ANY.search(b"\n".join(distinct).decode()):
        for text in texts:
            if _ANY.search(text.casefold()) and caption_of(text) and distinct.isdisjoint(_SIBLINGS.get(fold(text), ())):
                found.setdefault(text, text)
    return found


def captions_by_row(*columns: Sequence[Any], first_row: int = 0) -> dict[int, str]:
    by_column = []
    for cells in columns:
        found = _captions_among({cell for cell in cells if isinstance(cell, str)})
        rows = enumerate(cells if found else (), first_row)
        by_column.append({row: found[cell] for row, cell in rows if isinstance(cell, str) and cell in found})
    return plainest(*by_column)


def plainest(*by_column: dict[int, str]) -> dict[int, str]:
    """One for each row: "Total" sooner than "Arts and media", and otherwise the leftmost."""
    found: dict[int, str] = {}
    for captions in by_column:
        for row, text in captions.items():
            if caption_of(text):
                found[row] = max(found.get(row, text), text, key=_plainness)
    return found


def _plainness(text: str) -> int:
    caption = caption_of(text)
    return 2 * caption.is_alone - caption.is_everyday if caption else 0


def captions_in(columns: list[Column], rows: Mask) -> dict[int, str]:
    """By row, the cells of these columns that read as captions."""
    found = []
    for column in columns:
        if column.is_plain or not column.texts:
            continue
        worded = ((column.kinds == Kind.WORD) & (column.text_codes >= 0) & rows).nonzero()[0]
        if len(worded):
            codes = column.text_codes[worded]
            present = np.flatnonzero(np.bincount(codes)).tolist()
            if texts := _captions_among(column.texts[code] for code in present):
                called = np.isin(codes, [code for code in present if column.texts[code] in texts])
                found.append({row: texts[column.texts[column.text_codes[row]]] for row in worded[called].tolist()})
    return plainest(*found)
