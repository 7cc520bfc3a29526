"""Where a sheet's table is: the row that names its columns, and how far it reaches to the sides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import block_of_columns
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Kind, read_column
from xl_intervals.inputs.periods.names import is_period, is_year_or_date, names_periods
from xl_intervals.inputs.table.headers import cell_as_name, find_header, holds_numbers, is_about_series

Rows = Sequence[Sequence[Any]]

_LISTED = 40
_TALLEST_HEADER = 12
_COLUMNS_JUDGED = 100


@dataclass(frozen=True)
class Header:
    row: int  # from 0; -1 where the data have no header
    names: list[str]  # "" over a column that has no name
    missing: list[str]  # the wanted names that are not among them
    lettered: dict[str, int]  # the wanted names that stand for a column with another header, with that column

    @property
    def merit(self) -> tuple[int, int, int]:
        """Orders the guesses for one file: most wanted names first, then most names."""
        return -len(self.missing), -len(self.lettered), sum(map(bool, self.names))

    def positions(self, wanted: str) -> list[int]:
        """The columns of that name. Letter case counts only where it tells two columns apart."""
        if wanted in self.lettered:
            return [self.lettered[wanted]]
        key = fold(wanted)
        found = [at for at, name in enumerate(self.names) if name and fold(name) == key]
        return [at for at in found if self.names[at] == cell_as_name(wanted)] or found

    def position(self, wanted: str, where: str, among: range | None = None) -> int | None:
        found = self.positions(wanted)
        found = [at for at in found if among is None or at in among] or found
        if len(found) > 1:
            raise IntervalError(
                f'{where} has {len(found)} columns named "{self.names[found[0]]}" in row {self.row + 1}. '
                "Give each a name of its own, or name the column by its letter."
            )
        return found[0] if found else None


def letter_of(column: int) -> str:
    """From 0 for column A."""
    letters, rest = "", column + 1
    while rest:
        rest, digit = divmod(rest - 1, 26)
        letters = chr(ord("A") + digit) + letters
    return letters


def is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def first_name(row: Sequence[Any]) -> str:
    return next(filter(None, map(cell_as_name, row)), "")


def named_header(row: int, cells: Sequence[Any], wanted: Sequence[str]) -> Header:
    names = [cell_as_name(cell) for cell in cells]
    keys = {fold(name) for name in names if name}
    return Header(row, names, [name for name in wanted if fold(name) not in keys], {})


def locate_header(head: Rows, wanted: Sequence[str], first_column: int = 0) -> Header:
    """The first row, or pair of rows, with every wanted name. Failing that, the one with most of them."""
    tried = []
    for header in _guesses(head, wanted):
        if not header.missing:
            return header
        tried.append(header)
    # Of equal guesses, the last is the row that stands over the data.
    best = min([tried[-1], *tried], key=lambda header: (_holds_amounts(header.names), len(header.missing)))
    letters = {letter_of(first_column + at): at for at in range(max(map(len, head), default=0))}
    lettered = {name: letters[name] for name in best.missing if name in letters}
    if len(best.missing) < len(wanted):  # "Date", or "Year" and "Month", stand for columns of periods with no name
        lettered |= zip(filter(names_periods, best.missing), _unnamed_periods(best, head), strict=False)
    names = best.names + [""] * (max(lettered.values(), default=-1) + 1 - len(best.names))
    return Header(best.row, names, [name for name in best.missing if name not in lettered], lettered)


def _guesses(head: Rows, wanted: Sequence[str]) -> Iterator[Header]:
    """The likeliest first. Letters may be labels in any row, and a lone name a title, or the side of a row."""
    if len(wanted) < 2 or all(map(_is_letter, wanted)):
        yield _header_over_data(head, wanted)
        if all(map(_is_letter, wanted)):
            return
    keys = " ".join(map(fold, wanted))
    telling: dict[int, list[str]] = {}  # the rows that hold a wanted name, or a part of one
    for at, row in enumerate(head):
        names = list(map(cell_as_name, row))
        if any(name and fold(name) in keys for name in names) and not (len(wanted) == 1 and _holds_amounts(names)):
            telling[at] = names
            yield _completed(head, at, wanted)
    for at, names in telling.items():
        if _holds_amounts([name for name in names if len(name) > 2]):  # a header may count weeks, but has no amounts
            continue
        uppers = [telling[above] for above in range(at - 1, at - _TALLEST_HEADER, -1) if above in telling]
        if at - 2 in telling and at - 1 in telling:
            uppers.append([f"{top} {own}".strip() for own, top in zip_longest(*uppers[:2], fillvalue="")])
        for upper in uppers:
            yield named_header(at, _joined(upper, names, wanted), wanted)
    yield _header_over_data(head, wanted)


def _unnamed_periods(header: Header, head: Rows) -> Iterator[int]:
    """The first columns, while they hold periods under no header, or under one such as "Series ID"."""
    for at, name in enumerate(header.names):
        cells = [row[at] for row in head[header.row + 1 :] if at < len(row) and not is_empty(row[at])]
        is_named = name and not is_about_series(name) and fold(name) != "title"
        if is_named or 2 * sum(map(is_period, cells)) <= len(cells):
            return
        yield at


def _is_letter(name: str) -> bool:
    return bool(re.fullmatch("[A-Z]{1,2}", name))


def _holds_amounts(names: list[str]) -> bool:
    names = list(filter(None, names))
    return 2 * sum(not (any(map(str.isalpha, name)) or is_year_or_date(name)) for name in names) > len(names)


def _header_over_data(head: Rows, wanted: Sequence[str]) -> Header:
    """By the same rules as in a range."""
    cells = [column for column in zip_longest(*head) if not all(map(is_empty, column))][:_COLUMNS_JUDGED]
    if not cells:
        return Header(0, [], list(wanted), {})
    block = block_of_columns("header", cells)
    columns = [read_column(block, at) for at in range(len(cells))]
    row = find_header(columns, list(filter(holds_numbers, columns))).header
    if row is None:
        # In a file, words over numbers are a header even if a year stands beside them.
        top = next(at for at, row_cells in enumerate(head) if not all(map(is_empty, row_cells)))
        if not any(column.kinds[top] == Kind.WORD and holds_numbers(column) for column in columns):
            return Header(top - 1, [""] * max(map(len, head)), list(wanted), {})
        row = top
    return _completed(head, row, wanted)


def _completed(head: Rows, row: int, wanted: Sequence[str]) -> Header:
    """The row as a header, joined with the row above where only that tells its names apart."""
    own = named_header(row, head[row], wanted)
    if row == 0 or not _has_twins(own.names) or any(len(own.positions(name)) > 1 for name in wanted):
        return own
    joined = _joined([cell_as_name(cell) for cell in head[row - 1]], own.names, wanted)
    return own if _has_twins(joined) else named_header(row, joined, wanted)


def _has_twins(names: list[str]) -> bool:
    keys = [fold(name) for name in names if name]
    return len(set(keys)) < len(keys)


def _joined(upper: list[str], lower: list[str], wanted: Sequence[str]) -> list[str]:
    """Two rows as one header. A merged cell keeps its text in its first column, and in its upper row."""
    keys, names, group = {fold(name) for name in wanted}, [], ""
    for above, own in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if own else "")
        spellings = [f"{group} {own}".strip(), f"{own} {group}".strip(), own or above]
        usual = spellings[0] if lower.count(own) > 1 else spellings[2]
        names.append(next((name for name in spellings if fold(name) in keys), usual))
    return names


def blocks_of(header: Header) -> list[range]:
    """The columns from each place where the header's first name stands, to the next or to a column with no name."""
    first = first_name(header.names)
    outline = "".join("F" if name == first else "x" if name else " " for name in header.names)
    return [range(*run.span()) for run in re.finditer("Fx+", outline)]


def span_of(header: Header, head: Rows, wanted: Sequence[str]) -> tuple[range, bool]:
    """The table's columns, and whether anything stands beside them. An empty column parts two tables."""
    heights = [sum(not is_empty(cell) for cell in column) for column in zip_longest(*head[max(header.row, 0) :])]
    heights += [0] * (len(header.names) - len(heights))
    outline = "".join("x" if height else " " for height in heights)
    parts = [range(*run.span()) for run in re.finditer("x+", outline)]
    whole = [part for part in parts if all(any(at in part for at in header.positions(name)) for name in wanted)]
    if not whole:
        return range(len(heights)), False
    span = whole[0] if wanted else max(whole, key=lambda part: sum(heights[part.start : part.stop]))
    tallest = max(heights[span.start : span.stop])
    # A narrow empty column may also be there for looks: then the rows carry on beyond it, under other names.
    for side in ([part for part in parts if part.start > span.start], [p for p in parts[::-1] if p.start < span.start]):
        for part in side:
            wider = range(min(span.start, part.start), max(span.stop, part.stop))
            is_as_tall = 0.8 < max(heights[part.start : part.stop]) / tallest < 1.25
            if not is_as_tall or _has_twins(header.names[wider.start : wider.stop]):
                break
            span = wider
    return span, any(part.start not in span for part in parts)


def unknown_column(header: Header, where: str) -> IntervalError:
    """The refusal of a header that lacks a wanted name: it lists the columns and suggests the nearest."""
    names = [name for name in header.names if name]
    if not header.names or not header.missing:
        return IntervalError(f"{where} holds no table. Check that it is the right file, and that it was saved whole.")
    message = f'{where} has no column "{header.missing[0]}".'
    if not names:
        return IntervalError(
            f"{message} It has no header: add a first row that names each column, or name them by letter, such as B."
        )
    if "," in header.missing[0] and not named_header(0, names, header.missing[0].split(",")).missing:
        message += " Name each column on its own, as in --x Price --x Spend."
    elif any(
        fold(header.missing[0]) in map(fold, parts) for name in names if len(parts := re.split("[,;~|]", name)) > 1
    ):
        message += " That name shares its cell with others: split them, as with Data > Text to Columns."
    else:
        message += did_you_mean(header.missing[0], names)
    return IntervalError(f"{message} Its columns are: {listed(names)}.")


def did_you_mean(wanted: str, names: Sequence[str]) -> str:
    nearest = nearest_name(wanted, names)
    return f' Did you mean "{nearest}"?' if nearest and nearest != wanted else ""


def nearest_name(wanted: str, names: Sequence[str]) -> str | None:
    from difflib import get_close_matches

    by_key = {fold(name)[:100]: name for name in names}
    key = fold(wanted)[:100]
    close = get_close_matches(key, by_key, n=1) or [other for other in by_key if key and key in other]
    return by_key[close[0]] if close else None


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(name if len(name) <= 60 else name[:59] + "…" for name in names[:_LISTED])
    return shown + (f" and {len(names) - _LISTED} more" if len(names) > _LISTED else "")
