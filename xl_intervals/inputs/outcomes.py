"""A y that says yes or no in words, read as 1 or 0."""

from collections import Counter
from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Ints, Mask
from xl_intervals.doors import OPTION
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.labels import commonest, spellings_in


def _pair(text: str) -> tuple[set[str], set[str]]:
    """The words for 1, then the words for 0."""
    yes, no = text.split("/")
    return set(yes.split(",")), set(no.split(","))


# These all mean that something came off, so one column may mix them.
_YES, _NO = (
    set.union(*side)
    for side in zip(
        _pair("yes,y,true,ja,j,oui,sí,si,sì,sim,tak/no,n,false,nein,nee,nej,non,não,nao,nie"),
        _pair("t,wahr,vrai,verdadero,vero/f,falsch,faux,falso"),
        _pair("won,win,w,closed won,closed-won,gewonnen/lost,loss,lose,l,closed lost,closed-lost,verloren"),
        _pair("pass,passed,success,successful,succeeded/fail,failed,failure,unsuccessful"),
        _pair("approved,accepted,admitted,granted/rejected,declined,denied,refused"),
        _pair("1,✓,✔,☑,✅/0,✗,✘,☐,❌"),
        strict=True,
    )
)
_OTHER_PAIRS = [
    _pair(text)
    for text in (
        "positive,pos/negative,neg",
        "present/absent",
        "on/off",
        "good/bad",
        "hit/miss",
        "paid/unpaid",
        "active/inactive",
        "late/on time,on-time",
        "survived/died",
        "dead/alive",
        "churned,churn,left,cancelled,canceled/retained,stayed,renewed,active",
    )
]
_DENIALS = ("not ", "no ", "non-", "non ", "did not ", "un")
_FEWEST_UNCLEAR = 5


def plain_answer(word: str) -> bool | None:
    """Whether a folded word means yes, if it means yes or no in any column."""
    return True if word in _YES else False if word in _NO else None


def with_outcomes(y: Column, read: Mask) -> tuple[Column, tuple[str, str] | None]:
    """The column as 0 and 1, and its words for no and yes; or the column itself, and None."""
    if y.is_plain:
        return y, None
    is_word, is_number = read & ((y.kinds == Kind.WORD) | (y.kinds == Kind.TRUTH)), read & (y.kinds == Kind.NUMBER)
    if is_number.any():  # amounts with a stray word are no outcomes, and nor are 0s and 1s with a TRUE among them
        amounts = np.count_nonzero(is_number & (y.values != 0) & (y.values != 1))
        if np.count_nonzero(read & (y.kinds == Kind.WORD)) <= 5 * amounts:
            return y, None
    rows = np.flatnonzero(is_word | is_number)
    spellings, codes = spellings_in(y, rows)
    words = [meaning if isinstance(meaning, str) else f"{meaning:g}" for _, meaning in spellings]
    counts = np.bincount(codes, minlength=len(words)).tolist()
    denied = [({word}, {denial + word for denial in _DENIALS}) for word in sorted(set(words))[:20]]
    pairs = [(_YES, _NO), *_OTHER_PAIRS, *denied]
    fitting = [(yes, no) for yes, no in pairs if yes.intersection(words) and no.intersection(words)]
    if not fitting:
        if len(rows) > 1 and not is_number.any():
            _refuse_unclear(y, rows, dict(zip(words, (text for text, _ in spellings), strict=True)))
        return y, None
    yes, no = max(fitting, key=lambda pair: sum(word in pair[0] | pair[1] for word in words))
    spelt: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for (text, _), word, count in zip(spellings, words, counts, strict=True):
        if word in yes or word in no:
            spelt[word in yes][text or word] += 0 if word.isdigit() else count  # a word is the better name
    outcomes = commonest(spelt[0]), commonest(spelt[1])
    read_as = np.array([1.0 if word in yes else 0.0 if word in no else np.nan for word in words])[codes]
    if np.isnan(read_as).any():
        if outcomes == ("0", "1"):  # a column of numbers, whose stray word is refused as in any other
            return y, None
        row = int(rows[np.isnan(read_as).argmax()])
        others = sorted({text for (text, _), word in zip(spellings, words, strict=True) if word not in yes | no})
        option = "; ".join(f"missing={text}" for text in others)
        if_open = (
            f' For cases that are still open, add {OPTION} "{option}".' if all(others) and len(option) < 200 else ""
        )
        raise IntervalError(
            f"{y.place(row)} holds {show(y.cell(row))}, a third outcome beside {show(outcomes[1])} and "
            f"{show(outcomes[0])}. Change it to one of those, or clear it to leave its row out.{if_open}"
        )
    values, kinds = y.values.copy(), y.kinds.copy()
    values[rows], kinds[rows] = read_as, Kind.NUMBER
    return replace(y, values=values, kinds=kinds, is_plain=not kinds.any()), outcomes


def _refuse_unclear(y: Column, rows: Ints, texts: dict[str, str]) -> None:
    """A column of one or two words, given with their spellings, that is meant as an outcome but cannot be read so."""
    place, known = y.place(int(rows[0])), {"x"}.union(_YES, _NO, *(yes | no for yes, no in _OTHER_PAIRS))
    if len(texts) == 1 and known.issuperset(texts):
        raise IntervalError(
            f"{place} holds {show(y.cell(int(rows[0])))}, as does every usable row, so nothing shows what changes it. "
            "Add rows with the other outcome. If a blank stands for that, type it in: blank rows are left out."
        )
    if len(texts) == 2 and len(rows) >= _FEWEST_UNCLEAR:
        first, second = map(show, texts.values())
        raise IntervalError(
            f"{place} and the other rows hold {first} or {second}, and it is unclear which of them means yes. "
            "Change them to Yes and No, or give numbers as ys."
        )
