"""How a column of xs is read. The same Predictor then reads that column's scenarios."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.terms import MAX_TERMS
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.columns import Column, Kind, Spelling
from xl_intervals.inputs.labels import Key, commonest, keys_for, likely_typos, positions_among, spellings_in
from xl_intervals.inputs.periods.column import Periods
from xl_intervals.inputs.periods.units import start_of_period
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.text.dates import LAST_SERIAL, date_of, write_date
from xl_intervals.inputs.text.misread_dates import refuse_misread_dates

ALL_GROUPS = -1  # the code of * in a scenario's group column
_LABELS_SHOWN = 3
_SERIALS = (1, LAST_SERIAL)


class TooManyLabels(IntervalError):
    """More rows could only add to them."""


@dataclass(frozen=True, slots=True)
class Predictor:
    name: str
    has_header: bool = False
    levels: tuple[str, ...] = ()  # a category's labels, baseline first; x holds positions among them
    keys: tuple[Key, ...] = ()  # the same, in the form that is compared
    is_date: bool = False
    spelling: Spelling = Spelling()  # noqa: RUF009
    position: int = 0  # of its column in xs as it was given
    remarks: tuple[Remark, ...] = ()
    per: str | None = None  # the period that its dates were summed by, and that a scenario's date stands for
    is_clock: bool = False  # it holds times of day
    blank: float | str | None = None  # what an empty cell stands for, in a column that marks some rows only

    @property
    def periods(self) -> Periods | None:
        return self.spelling.periods

    def write(self, value: float) -> str:
        """A value of x as the user would spell it."""
        if self.levels:
            return "*" if value == ALL_GROUPS else self.levels[int(value)]
        if self.periods:
            return self.periods.write(value)
        if self.is_date:
            return write_date(value, self.spelling.dates.utc_offset)
        if self.is_clock and 0 <= value <= 1:
            minutes, seconds = divmod(round(value * 86_400), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
        return repr(float(value)).removesuffix(".0")

    def values_of(self, column: Column) -> Floats:
        """NaN for every cell that is missing, unreadable or an unseen label."""
        if self.levels:
            spellings, codes = spellings_in(column, np.arange(len(column.values)))
            values = np.array([*positions_among(self.keys, spellings), np.nan])[codes]
        else:
            values = start_of_period(column.values, self.per) if self.per else column.values
        if self.blank is None or (self.levels and self.blank not in self.keys):
            return values
        return np.where(column.kinds == Kind.BLANK, self.keys.index(self.blank) if self.levels else self.blank, values)


def holds_labels(column: Column, read: Mask) -> bool:
    """Words and no numbers. A column with both is numeric with a typo, and never turns into labels."""
    if column.is_plain or not column.texts or column.spelling.periods:
        return False
    kinds = column.kinds[read]
    if ((kinds == Kind.NUMBER) | (kinds == Kind.AMBIGUOUS)).any():
        return False
    marks = column.text_codes[read][kinds == Kind.NOT_AVAILABLE]
    return bool((kinds == Kind.WORD).any() or len({column.texts[code] for code in marks.tolist()}) > 1)  # *, **, ***


def category(named: Predictor, column: Column, used: Ints, most: int, as_is: bool) -> tuple[Predictor, Floats]:
    """The predictor, and its codes for the used rows."""
    name, (spellings, codes) = named.name, spellings_in(column, used)
    keys = keys_for(spellings, as_is)
    counts: dict[Key, dict[str, int]] = {}
    for (text, _), key, count in zip(spellings, keys, np.bincount(codes).tolist(), strict=True):
        spelt = counts.setdefault(key, {})
        spelt[text] = spelt.get(text, 0) + count
    if len(counts) > most:
        limit = f"{most:,} model terms" if most == MAX_TERMS else f"{most:,} groups"
        raise TooManyLabels(
            f"{name} has {len(counts):,} different labels in {len(used):,} rows, past the limit of {limit}: "
            "it looks like an ID or a note. Leave it out of the drivers, or group its labels.",
            NUM,
        )
    ordered = sorted(counts, key=lambda key: (True, key.casefold(), key) if isinstance(key, str) else (False, key))
    labels = tuple(_label(key, counts[key], column) for key in ordered)
    words = {label: counts[key] for key, label in zip(ordered, labels, strict=True) if isinstance(key, str)}
    remarks = () if as_is else _remarks_on_labels(name, words)
    position = {key: float(index) for index, key in enumerate(ordered)}
    predictor = replace(named, levels=labels, keys=tuple(ordered), spelling=column.spelling, remarks=remarks)
    return predictor, np.array([position[key] for key in keys])[codes]


def _remarks_on_labels(name: str, spellings: dict[str, dict[str, int]]) -> tuple[Remark, ...]:
    """`spellings` holds, for each label, the number of rows with each of its spellings."""
    merged = [
        f"{' and '.join(map(show, sorted(rows.keys() - {label})[:3]))} as {show(label)}"
        for label, rows in spellings.items()
        if len(rows) > 1
    ]
    typos = likely_typos({label: sum(rows.values()) for label, rows in spellings.items()})
    alike = [f"{show(typo)} is not counted as {show(meant)}" for typo, meant in typos.items()]
    remarks = [Remark("Labels", f"{name} counts {_first_few(merged)}.")] if merged else []
    if alike:
        remarks.append(Remark("Labels that look alike", f"In {name}, {_first_few(alike)}. Correct any typo."))
    return tuple(remarks)


def _first_few(phrases: list[str]) -> str:
    more = len(phrases) - _LABELS_SHOWN
    return "; ".join(phrases[:_LABELS_SHOWN]) + (f", and likewise for {more:,} more" if more > 0 else "")


def _label(key: Key, spellings: dict[str, int], column: Column) -> str:
    if isinstance(key, str):
        return commonest(spellings)
    if column.is_date and "" in spellings:
        return write_date(key)
    return show(key) if "" in spellings else commonest(spellings)


def numeric(named: Predictor, column: Column, used: Ints) -> tuple[Predictor, Floats]:
    """The predictor, and its values for the used rows."""
    if column.is_date and column.texts and column.spelling.dates.day_first is not None:
        _refuse_swapped_dates(column, used)
    is_date = column.is_date
    if len(column.date_rows) and not column.spelling.periods:  # a date in a title makes no column of dates
        is_date = column.index in column.block.date_columns or bool(np.isin(column.date_rows, used).any())
    if is_date and not column.spelling.periods:
        values = column.values[used]
        refuse_misread_dates(values, lambda at: f"{column.place(used[at])} is {write_date(values[at])}")
    remarks = remarks_on(named.name, column, used)
    first = column.cell(used[0])
    is_clock = isinstance(first, dt.time) or (isinstance(first, str) and ":" in first)
    predictor = replace(named, is_date=is_date, spelling=column.spelling, remarks=remarks, is_clock=is_clock)
    return predictor, column.values[used]


def remarks_on(name: str, column: Column, used: Ints) -> tuple[Remark, ...]:
    """What was read into the used cells of a column of numbers, beyond what they plainly say."""
    remarks = []
    if (periods := column.spelling.periods) and (periods.form.is_code or not periods.has_dates):
        sentence = f'{name} is read as {periods.unit}s, such as {periods.example}. The option "as is" turns that off.'
        remarks.append(Remark("Periods", sentence))
    elif column.spelling.dates.year_first:
        remarks.append(Remark("Dates", f"The dates in {name} are read with the year first."))
    if len(column.marked_rows) and not periods and len(rows := np.intersect1d(column.marked_rows, used)):
        others = f", and likewise {len(rows) - 1:,} more" if len(rows) > 1 else ""
        value = float(column.values[rows[0]])
        reading = f"{show(column.cell(rows[0]))} is read as {write_date(value) if column.is_date else show(value)}"
        remarks.append(Remark("Numbers", f"In {name}, {reading}{others}."))
    return tuple(remarks)


def _refuse_swapped_dates(column: Column, used: Ints) -> None:
    """A spreadsheet that imports dates in the wrong order swaps those that it can, and leaves the rest as text."""
    is_text = column.text_codes[used] >= 0
    real, texts = column.values[used[~is_text]], column.values[used[is_text]]
    if len(real) < 5 or len(texts) < 3 or not (real.min() >= _SERIALS[0] and real.max() <= _SERIALS[1]):
        return
    if all(date_of(day).day <= 12 for day in real.tolist()) and all(date_of(day).day > 12 for day in texts.tolist()):
        row = used[is_text][0]
        raise IntervalError(
            f"{column.place(row)} holds {show(column.cell(row))} as text, "
            "while every real date has a day of 12 or less: "
            "day and month were probably swapped on import. Import the column again in the right date order."
        )
