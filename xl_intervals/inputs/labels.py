"""Which cells of a column are the same label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.inputs.cells import fold, tidy
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.text.shapes import factorise

Key = float | str

# Case tells codes apart: two letters, or doubled ones as in the genotype AaBb and the rating Aaa.
_SHORT_CODE = re.compile(r"[a-z]{1,2}|(?:([a-z])\1+)+")
_SHORT_WORDS = {"y", "n", "m", "f", "no", "ok", "ja", "si", "on", "up", "in", "na", "uk", "us", "eu", "mr", "ms", "tv"}
_ANSWERS = {"y": "yes", "n": "no"}
_JOINT = re.compile(r"(?<=[^\W\d_]{2})[-_ ](?=[^\W\d_]{2})| (?=and\b)|(?<=\band) ")
# After a word, so that the grade A* stays apart from A. Two stars or more are a rating.
_NOTE_MARK = re.compile(r"(?<=[^\W\d_]{4}) ?(?:[*†‡]|\[note \d+\]|\((?:cont(?:inued|'?d)?\.?)\))$")
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")  # in a shorter one, a letter or an accent more makes another word
_MOST_ROWS_OF_A_TYPO = 2
_DECIMAL = re.compile(r"[0-9]+[.,][0-9]*[1-9]0*")


def spellings_in(column: Column, rows: Ints) -> tuple[list[tuple[str, Key]], Ints]:
    """The distinct things that the cells say, and each row's index among them or -1.

    Each is its text, or "" for a true number, and what it means if case and format do not count.
    """
    kinds = column.kinds[rows]
    codes = np.full(len(rows), -1)
    found: list[tuple[str, Key]] = []
    is_read = (kinds == Kind.NUMBER) | ((kinds >= Kind.NOT_AVAILABLE) & (kinds <= Kind.AMBIGUOUS))
    is_text = is_read & (column.text_codes[rows] >= 0) if column.texts else np.zeros(len(rows), bool)
    if is_text.any():
        used, among = np.unique(column.text_codes[rows[is_text]], return_inverse=True)
        a_row = np.empty(len(used), np.intp)
        a_row[among] = rows[is_text]
        numbers_read = np.where(column.kinds[a_row] == Kind.NUMBER, column.values[a_row], np.nan).tolist()
        texts = [column.texts[code] for code in used.tolist()]
        meanings = dict(zip(texts, numbers_read, strict=True))
        found = [(tidy(text), number if number == number else fold(text)) for text, number in meanings.items()]
        codes[is_text] = factorise(texts)[1][among]
    is_number = (kinds == Kind.NUMBER) & ~is_text
    if is_number.any():
        numbers, among = np.unique(column.values[rows[is_number]], return_inverse=True)
        codes[is_number] = among + len(found)
        found += [("", number) for number in numbers.tolist()]
    return found, codes


def keys_for(spellings: list[tuple[str, Key]], as_is: bool) -> list[Key]:
    """One key for spellings of the same label. Where two codes differ only in form, each is its own key."""
    codes = {(text, meaning) for text, meaning in spellings if (as_is and text) or _may_be_code(text, meaning)}
    forms = Counter(meaning for _, meaning in codes)
    keys = [text if (text, meaning) in codes and forms[meaning] > 1 else meaning for text, meaning in spellings]
    if as_is:
        return keys
    first: dict[Key, Key] = {}
    for key in sorted((key for key in keys if isinstance(key, str)), reverse=True):
        first[_loosely(key)] = key
    return [first.get(_loosely(key), key) for key in keys]


def _loosely(key: Key) -> Key:
    """The same for "North-East" and "North East*", "R&D" and "R and D", "Zürich" and "Zurich", and "Y" and "Yes"."""
    if not isinstance(key, str):
        return key
    key = _ANSWERS.get(key) or _JOINT.sub("", _NOTE_MARK.sub("", key.replace("’", "'").replace("&", "and")))
    is_accented = not key.isascii() and _LONG_WORD.search(key)
    return _ACCENT.sub("", unicodedata.normalize("NFD", key)) if is_accented else key


def _may_be_code(text: str, meaning: Key) -> bool:
    if isinstance(meaning, float):  # sections 1.1 and 1.10
        return bool(_DECIMAL.fullmatch(text))
    return text.isalpha() and meaning not in _SHORT_WORDS and bool(_SHORT_CODE.fullmatch(meaning[:20]))


def positions_among(keys: Iterable[Key], spellings: list[tuple[str, Key]]) -> list[float]:
    """Each spelling's place among a predictor's keys, or NaN."""
    position = {key: float(index) for index, key in enumerate(keys)}
    loose = {_loosely(key): index for key, index in position.items()}
    kept_apart = {fold(key) for key in position if isinstance(key, str) and key != key.casefold()}
    found = []
    for text, meaning in spellings:
        written = text or f"{meaning:.15g}"
        candidates = [written] if fold(written) in kept_apart else [written, fold(written), meaning]
        otherwise = np.nan if fold(written) in kept_apart else loose.get(_loosely(meaning), np.nan)
        found.append(next((position[key] for key in candidates if key in position), otherwise))
    return found


def likely_typos(rows: dict[str, int]) -> dict[str, str]:
    """Rare labels that are one slip of the finger from a far commoner one, each with that one."""
    rare = [label for label, count in rows.items() if count <= _MOST_ROWS_OF_A_TYPO]
    usual = [label for label, count in rows.items() if count > 2 * _MOST_ROWS_OF_A_TYPO] if rare else []
    meant = {form: label for label in usual for form in _less_a_letter(label)}
    return {label: meant[min(forms)] for label in rare if meant and (forms := _less_a_letter(label) & meant.keys())}


def _less_a_letter(label: str) -> set[str]:
    """Two labels share one of these if a letter was dropped, added, mistyped or swapped with the next."""
    text = label.casefold()
    places = [at for word in _LONG_WORD.finditer(text[:100]) for at in range(word.start() + 1, word.end())]
    return {text, *(text[:at] + text[at + 1 :] for at in places)}


def commonest(counts: dict[str, int]) -> str:
    """Whatever the order of the rows."""
    if len(counts) == 1:
        return next(iter(counts))
    return min(counts, key=lambda text: (-counts[text], text != text.capitalize(), text))
