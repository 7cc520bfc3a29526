"""Words among and under the data: notes, the header again, and the place where something else begins."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Ints, Mask
from xl_intervals.doors import OPTION
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.periods.names import is_period
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.captions import OUTPUT, caption_of, rows_called
from xl_intervals.inputs.table.headers import KINDS_OF_GROUP, is_proper_word, name_in
from xl_intervals.inputs.text.dates import LIKELY_SERIALS

_SENTENCE = re.compile(r".*(?:[^\W\d]{2}\W?\s+\w|[:：]|[^\W\d]{4})|[*†©#]|\(\d+ rows?")
_PHRASE = re.compile(r".*(?:\w\s+\w|[:：])|[*†©#]")
_SOURCE = re.compile(r"[^:]*(?:: |：)|[*†©]")
_RULE = re.compile(r"[-=_]{3}[-=_+| ]*")
# What a title may say of its block:
_MEASURE = re.compile(r"%|percent|per cent|change|growth|share|index|variation|veränderung|\bvar\b", re.IGNORECASE)
_SUMMARY = re.compile(r"%|percent|summary|scenario|forecast|budget|projection|yearly|quarterly|table \d", re.IGNORECASE)
_NEXT_PAGE = re.compile(r"\b(?:page|seite) \d|\bcont(?:inued|'?d)\b", re.IGNORECASE)
_FOOTNOTE = re.compile(r"sources?\b|notes?\b|quelle|[*†©]", re.IGNORECASE)
_ONE_OF_A_KIND = re.compile(
    r"(?:(?:north|south|east|west)(?:ern)?\W?|central|cent(?:re|er))+(?: region)?"
    rf"|(?:{KINDS_OF_GROUP})(?::.+| \w{{1,3}})"
)
_LONGEST_PREAMBLE = 12
_MOST_TITLES = 500
_MOST_WORDED_ROWS = 20_000  # more than any notes: the column is at fault, and is refused later


class _Break(NamedTuple):
    """Rows with words between the rows of data `above` and those `below`."""

    opening: list[int]  # those that could open something else
    titles: dict[int, str]
    above: Ints
    below: Ints


class Words:
    """The rows that have a word where the table has numbers, or a word and nothing else."""

    def __init__(self, columns: list[Column], numeric: list[Column], names: list[str], live: Mask) -> None:
        self._columns, self._numeric, self._live = columns, numeric, live
        self._labels = [column for column in columns if column not in numeric]
        self._names = [fold(name) for name in names]
        self._worded, self._alone, self._empty = np.zeros((3, len(live)), dtype=bool)
        if not all(column.is_plain for column in columns):
            kinds = np.array([column.kinds for column in columns])
            self._worded = (kinds[[column in numeric for column in columns]] == Kind.WORD).any(axis=0) & live
            filled = (kinds != Kind.BLANK).sum(axis=0)
            self._alone, self._empty = (filled == 1) & (kinds == Kind.WORD).any(axis=0) & live, filled == 0
        self.remarks: list[Remark] = []

    def end_of_table(self, captions: dict[int, str], beside: dict[int, str], outside: list[Column]) -> int | None:
        """The first row of a second table, a summary or a program's output. Empty rows alone end nothing.

        A title may stand `outside`, in a column that is not in the model, or be among those that a file has `beside`.
        """
        titles = {row: text for row, text in beside.items() if self._empty[row]}
        for column in outside:
            for row in (self._empty & (column.kinds == Kind.WORD)).nonzero()[0][:_MOST_TITLES].tolist():
                is_alone = sum(other.kinds[row] != Kind.BLANK for other in outside) == 1
                if is_alone and not _is_label([column], row):  # else a case whose values are missing
                    titles.setdefault(row, str(column.cell(row)).strip())
        for row in self._alone.nonzero()[0][:_MOST_TITLES].tolist():
            if self._worded[row] or not _is_label(self._labels, row):
                titles[row] = self._text(row)
        # A row with a caption is a total, unless it is a header such as "Total sales".
        totals = {row for row in captions if row not in titles and not (self._worded[row] and self._is_header(row))}
        ends = rows_called(captions, OUTPUT)
        for found in self._breaks(titles, totals):
            if (end := self._end_at(found, outside)) is not None:
                ends.append(end)
                break
        return min((row for row in ends if self._live[:row].any()), default=None)

    def _breaks(self, titles: dict[int, str], totals: set[int]) -> Iterator[_Break]:
        worded = sorted({*self._worded.nonzero()[0][:_MOST_WORDED_ROWS].tolist(), *titles} - totals)
        if not (worded and self._numeric):
            return
        has_numbers = np.any([column.kinds == Kind.NUMBER for column in self._numeric], axis=0)
        data = (has_numbers & self._live & ~self._worded).nonzero()[0]
        for count in sorted(set(data.searchsorted(worded).tolist()) - {0, 1}):
            stop = data[count] if count < len(data) else len(self._live)
            rows = range(data[count - 1] + 1, stop)
            own = worded[bisect_left(worded, rows.start) : bisect_left(worded, stop)]
            live = (row + rows.start for row in self._live[rows.start : stop].nonzero()[0][:200].tolist())
            # Something else opens with a row that follows an empty one or stands alone.
            between = (row for row in live if row not in totals)
            opening = dropwhile(lambda row: self._live[row - 1] and not self._alone[row], between)
            named = {row: titles[row] for row in own if row in titles and not _FOOTNOTE.match(titles[row])}
            yield _Break(list(opening)[:_LONGEST_PREAMBLE], named, data[:count], data[count:])

    def _end_at(self, found: _Break, outside: list[Column]) -> int | None:
        """The row at which the table ends, if it ends at this break."""
        opening, titles, above, below = found
        for row, text in titles.items():  # "Percentage change", over ys of another size
            if _MEASURE.search(text) and len(above) > 2 and self._is_other_measure(above, below):
                return row
        if len(self._columns) > 1 and any(map(self._repeats_header, opening)):
            return None if self._carries_on(list(titles.values()), above, below) else opening[0]
        worded = [row for row in opening if self._worded[row] and not self._alone[row]]
        if worded and all(any(is_proper_word(column, row) for column in self._numeric) for row in worded):
            return opening[0] if self._is_other_table(found, worded) else None
        for title in titles.values():  # the heading of a section ends nothing, but it may open another subject
            if self._is_other_subject(title, found, outside) and not self._is_one_of_a_kind(title, below[0]):
                raise self._in_doubt([title], below[0], "may be about something else")
        return None

    def _is_other_subject(self, title: str, found: _Break, outside: list[Column]) -> bool:
        """The same periods or names again, as a plan or at another level; or a y of another size for the same xs."""
        above, below, count = found.above, found.below, min(len(found.above), 200)
        if len(below) < 3 or _NEXT_PAGE.search(title):
            return False
        if any(_starts_again(column, above, below) for column in (*self._columns[1:], *outside)):
            is_alike = all(self._alike(above, below, max(1, 6 / count**0.5), count)[:1])
            return bool(not is_alike or _SUMMARY.search(title) or caption_of(title))
        is_set_apart = count > 5 and self._empty[min(found.titles) - 1] and len(found.titles) == 1
        return bool(is_set_apart) and self._is_other_measure(above, below) and self._alike(above, below)[1:2] == [True]

    def _is_other_table(self, found: _Break, worded: list[int]) -> bool:
        """Whether words in the columns of numbers open another table or a summary, and are no slips."""
        opening, titles, above, below = found
        if not any(self._names) and len(above) < min(8, len(below) / 2) and self._is_header(worded[-1]):
            raise IntervalError(
                f"{self._columns[0].place(worded[-1])} looks like the header, but has a few rows of figures above it. "
                "Start the ranges at the header, or end them above it."
            )
        is_titled = bool(titles) and not any(column.kinds[worded[0]] == Kind.NUMBER for column in self._numeric)
        is_mostly_data = 2 * len(below) > np.count_nonzero(self._live[opening[0] :])
        return is_titled or any(map(self._is_header, worded)) or not (is_mostly_data and any(self._alike(above, below)))

    def _carries_on(self, titles: list[str], above: Ints, below: Ints) -> bool:
        """Whether the rows under the same header again are one more block of this table, such as the next region's."""
        alike = self._alike(above, below)
        if any(map(_NEXT_PAGE.search, titles)):
            return True
        is_summary = any(
            _SUMMARY.search(text) or ((word := caption_of(text)) and not word.is_everyday) for text in titles
        )
        if is_summary or not any(alike) or not len(below):
            return not (titles or len(below))
        if not titles and (alike[0] or below[0] == above[-1] + 2):  # lists that were pasted together
            return True
        if not all(alike) and 2 * len(below) < len(above):
            return False
        if not all(alike):
            raise self._in_doubt(titles, below[0], "has the same header but values of another size")
        if not any(self._is_one_of_a_kind(title, below[0]) for title in titles):
            raise self._in_doubt(titles, below[0], "has the same header, but may be about something else")
        if not self.remarks:
            place = self._columns[0].place(below[0])
            sentence = f'Blocks under the same header were read as one table, such as "{titles[0]}" from {place}.'
            self.remarks.append(Remark("Blocks", sentence))
        return True

    def _is_one_of_a_kind(self, title: str, row: int) -> bool:
        """Such as "2024", "South", "Store 2" or "Region: Wales"; or a label that the model has too."""
        is_label = any(fold(str(column.cell(row))) == fold(title) for column in self._labels)
        return is_label or is_period(title) or bool(_ONE_OF_A_KIND.fullmatch(fold(title[:100])))

    def _in_doubt(self, titles: list[str], row: int, cause: str) -> IntervalError:
        block = f"the block {show(titles[0])}" if titles else "a block"
        return IntervalError(
            f"{self._columns[0].place(row)} opens {block}, which {cause}. Keep only the block that you want. "
            f'If they are one table, remove the rows between them, or add {OPTION} "as is" to use every row.'
        )

    def _is_other_measure(self, above: Ints, below: Ints) -> bool:
        y = self._columns[0].values
        known, new = (part[~np.isnan(part)] for part in (y[above[-200:]], y[below[:10]]))
        return bool(len(known) and len(new) and not known.min() / 3 <= np.median(new) <= 3 * known.max())

    def _alike(self, above: Ints, below: Ints, times: float = 6, count: int = 5) -> list[bool]:
        """For each column, whether the next rows carry on, within so many times the range of its middle half."""
        found = []
        for column in self._numeric:
            known, new = (part[~np.isnan(part)] for part in (column.values[above[-200:]], column.values[below[:count]]))
            if len(known) and len(new):
                low, high = np.sort(known)[[len(known) // 4, 3 * len(known) // 4]]
                found.append(bool(abs(np.median(new) - np.median(known)) <= times * (high - low)))
        return found if len(below) else [True]

    def notes(self) -> list[int]:
        """The header again, where lists were pasted together; headings of sections; sentences under the data."""
        worded = (self._worded & self._live).nonzero()[0][:_MOST_WORDED_ROWS].tolist()
        amounts = [c for c in self._numeric if 0 < len(c.date_rows) < 3 and np.nanmedian(c.values) < LIKELY_SERIALS[0]]
        if not (worded or amounts or self._alone.any()):
            return []
        y = self._columns[0]
        has_y = ~np.isnan(y.values) if y in self._numeric else (y.kinds != Kind.BLANK) & ~self._alone  # Yes and No
        last = int(max((has_y & self._live).nonzero()[0][-1:], default=len(self._live)))
        # Under a lone column of labels, a few words are as likely a scenario.
        note = _PHRASE if len(self._columns) > 2 else _SOURCE
        found = [row for row in worded if self._is_note(row, is_below=row > last)]
        for row in (self._live[last + 1 :].nonzero()[0][-100:] + last + 1).tolist():
            is_dated = any(row in column.date_rows for column in amounts)  # "Created on", under a column of amounts
            if is_dated or (self._alone[row] and not self._worded[row] and note.match(self._text(row))):
                found.append(row)
        return found

    def _is_note(self, row: int, is_below: bool) -> bool:
        if any(column.kinds[row] == Kind.NUMBER for column in self._numeric):
            return False
        if self._repeats_header(row) or (is_below and self._is_header(row)) or _RULE.fullmatch(self._text(row)):
            return True
        is_sentence = _SENTENCE.match(self._text(row)) if is_below else self._alone[row]
        return bool(is_sentence) and any(is_proper_word(column, row) for column in self._numeric)

    def _text(self, row: int) -> str:
        words = (column.cell(row) for column in self._columns if column.kinds[row] == Kind.WORD)
        return " ".join(str(word).strip()[:200] for word in words)

    def _is_header(self, row: int) -> bool:
        return len(self._numeric) > 1 and all(is_proper_word(column, row) for column in self._numeric)

    def _repeats_header(self, row: int) -> bool:
        return any(self._names) and [fold(name_in(column, row)) for column in self._columns] == self._names


def _is_label(columns: list[Column], row: int) -> bool:
    """Whether the row's word stands in other rows too."""
    worded = (column.text_codes for column in columns if column.kinds[row] == Kind.WORD)
    return any(np.count_nonzero(codes == codes[row]) > 1 for codes in worded)


def _starts_again(column: Column, above: Ints, below: Ints) -> bool:
    first, again = ([column.cell(row) for row in rows[:3].tolist()] for rows in (above, below))
    return first == again and len(set(map(str, first))) == 3
