"""xlsx, xlsb, xls and ods: the first sheet that has the wanted columns."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.files import appearance, package
from xl_intervals.inputs.files.across import unknown_name
from xl_intervals.inputs.files.continued import carry_on, in_series, joined
from xl_intervals.inputs.files.down import NoRows
from xl_intervals.inputs.files.extract import Extract, SourceCells, Wanted
from xl_intervals.inputs.files.header import Header, did_you_mean, listed, locate_header
from xl_intervals.inputs.files.sheet import find_table
from xl_intervals.inputs.table.headers import HEAD_ROWS

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_FEWEST_NUMBERS = 6  # on a sheet that is taken for the table when no column is named


def read_workbook(content: bytes, name: str, wanted: Wanted, sheet: str | None, visible: bool) -> Extract:
    parts = package.check_package(content, name) if content.startswith(b"PK") else None
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            tables, others = _tables(book, name, wanted, sheet)
            for title, extract in tables.items():
                if parts is None:
                    extract.note_hidden(appearance.hidden_in_xls(content, book.sheet_names.index(title)), visible)
                else:
                    _read_package(content, parts, title, book.sheet_names.index(title), extract, visible)
    except (IntervalError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # the reader's panics on a damaged file are not Exceptions
        if isinstance(error, PasswordError) or _ENCRYPTED in content or b"encryption-data" in content:
            raise IntervalError(
                f"{name} is protected by a password. Open it, and save a copy without the password."
            ) from None
        if isinstance(error, CalamineError) and "Cell limit" in str(error):
            raise IntervalError(
                f"A sheet of {name} spans more than the limit of 100 million cells. Delete any stray cell far from "
                "the table (Ctrl+End finds it), or copy the table to a new workbook."
            ) from None
        raise package.damaged(name) from None
    if len(titles := list(tables)) > 1:
        sheets = f'sheets "{titles[0]}" to "{titles[-1]}"'
        sentence = f"The periods carry on through {len(titles)} sheets, which were read as one table."
        extract = joined(list(tables.values()), f"{name}, {sheets}", sentence, titles)
    extract.other_sheets = others
    for column in extract.columns.values():
        if CellError in set(map(type, column.cells)):
            column.cells = [cell.value if isinstance(cell, CellError) else cell for cell in column.cells]
    return extract


def _read_package(
    content: bytes, parts: package.Parts, title: str, index: int, extract: Extract, visible: bool
) -> None:
    """Add what only the sheet's own part tells."""
    with zipfile.ZipFile(io.BytesIO(content)) as zipped:
        part = package.part_of_sheet(zipped, title)
        if part is None:
            extract.note_hidden(appearance.hidden_in_xlsb(zipped, index), visible)
            return
        is_ods = part == package.ODS_CELLS
        if part in parts.with_formulas:
            package.refuse_unsaved_formulas(zipped, part, extract)
        if part in parts.with_hidden_rows:
            rows = appearance.hidden_in_ods(zipped, title) if is_ods else appearance.hidden_in_xlsx(zipped, part)
            extract.note_hidden(rows, visible)
        if not is_ods:
            appearance.add_number_formats(zipped, part, extract)


def _tables(
    book: CalamineWorkbook, name: str, wanted: Wanted, sheet: str | None
) -> tuple[dict[str, Extract], list[str]]:
    """By its sheet's title: the first table, with any that carry it on. And the other sheets that could be picked."""
    sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    titles = [entry.name for entry in sorted(sheets, key=lambda entry: entry.visible != SheetVisibleEnum.Visible)]
    if not titles:
        raise IntervalError(f"{name} has no worksheet. Check that it is the right file.")

    @lru_cache(maxsize=1)  # many sheets may be tried, but only one need be in memory
    def opened(title: str) -> CalamineSheet:
        return book.get_sheet_by_name(title, load_merged_cells=False)

    def rows_of(title: str) -> Iterator[Sequence[Any]]:
        """From the top of the sheet, but from its first column in use."""
        return opened(title).iter_rows(preserve_errors=True, empty_as_none=True)

    def look_at(title: str) -> tuple[SourceCells, Header]:
        source = f'{name}, sheet "{title}"' if len(titles) > 1 else name
        head, (_, first_column) = list(islice(rows_of(title), HEAD_ROWS)), opened(title).start or (0, 0)
        header = locate_header(head, wanted.names, first_column)
        return SourceCells(source, head, partial(rows_of, title), 1, first_column), header

    if sheet is not None:
        title, extract = _first_table([_named_sheet(titles, sheet, name)], look_at, wanted)
        return {title: extract}, []
    title, extract = _first_table(titles, look_at, wanted)
    shown = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible]
    tables = {}
    for other in in_series(title, shown):
        with suppress(NoRows):  # a year that has not begun
            if found := extract if other == title else find_table(*look_at(other), wanted):
                tables[other] = found
    if title in tables and carry_on(list(tables.values()), are_titled=True):
        return tables, titles
    return {title: extract}, [other for other in titles if other != title]


def _first_table(
    titles: list[str], look_at: Callable[[str], tuple[SourceCells, Header]], wanted: Wanted
) -> tuple[str, Extract]:
    tried: list[tuple[str, SourceCells, Header]] = []
    for title in titles:
        cells, header = look_at(title)
        tried.append((title, cells, header))
        numbers = sum(type(cell) in (float, int) for row in cells.head for cell in row)
        if header.merit[:2] == (0, 0) and (wanted.names or (numbers >= _FEWEST_NUMBERS and any(header.names))):
            tried = tried[-1:]
            break
    # Where no sheet has every name as a header: columns by their letters, or names down the side.
    tried.sort(key=lambda each: each[2].merit, reverse=True)
    for title, cells, header in tried:
        if extract := find_table(cells, header, wanted):
            return title, extract
    raise unknown_name(*tried[0][1:])


def _named_sheet(titles: list[str], sheet: str, name: str) -> str:
    for title in titles:
        if fold(title) == fold(sheet):
            return title
    raise IntervalError(
        f'{name} has no sheet "{sheet}".{did_you_mean(sheet, titles)} Its sheets are: {listed(titles)}.'
    )
