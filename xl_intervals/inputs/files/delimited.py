"""CSV and TSV: the separator is the one that gives a header with the wanted names."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from bs4 import UnicodeDammit

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files.across import unknown_name
from xl_intervals.inputs.files.aligned import with_tabs
from xl_intervals.inputs.files.extract import Extract, SourceCells, Wanted
from xl_intervals.inputs.files.header import Header, locate_header
from xl_intervals.inputs.files.sheet import find_table
from xl_intervals.inputs.table.headers import HEAD_ROWS
from xl_intervals.inputs.text.numbers import number_shape
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE, shape_of

_LONGEST_LINE = 2**20
# HTML or XML, JSON, PDF, a web archive, Parquet and gzip.
_OTHER_FORMATS = re.compile(r"\x1f|\s*(?:<[!?a-zA-Z][^,;\t]*>|[\[{]\s*[\"{]|%PDF|MIME-Version:|PAR1\x15)")
_THOUSANDS, _HUNDREDS = (re.compile(rf"-?[$£]?{digits}\d\d(?:\.\d+)?") for digits in (r"[1-9]\d?,\d", "[1-9]"))


def read_delimited(content: bytes, source: str, wanted: Wanted) -> Extract:
    for end in range(_LONGEST_LINE, len(content), _LONGEST_LINE):
        if all(content.find(mark, end - _LONGEST_LINE, end) < 0 for mark in b"\n\r"):
            raise IntervalError(
                f"{source} has a line of over a million characters, so it is no table. Export it as CSV."
            )
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if not text or _OTHER_FORMATS.match(text[:200]):
        raise IntervalError(
            f"{source} is neither a workbook nor CSV text, or it is damaged. Open it in Excel and save it as .xlsx."
        )
    if text.startswith("```"):  # copied from a chat with its fence
        text = text.rstrip().removesuffix("```")
    text = text.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a")  # DOS ends a file so
    stream = _stream(text)
    separator, head, header = _layout(stream, wanted.names)
    is_one_field = len(header.names) < 2 or (header.missing and header.merit[2] < 2)
    if is_one_field and (aligned := with_tabs(text)):
        stream = _stream(aligned)
        separator, head, header = _layout(stream, wanted.names, "\t")
    del text
    sheet, extract = SourceCells(source, head, lambda: _records(stream, separator)), None
    with contextlib.suppress(csv.Error):  # among rows that run across
        extract = find_table(sheet, header, wanted, _aligned_rows(stream, separator, header, head, source))
    if not extract:
        refusal = unknown_name(sheet, header)
        if not "".join(header.missing).isascii():
            refusal = IntervalError(f'{refusal} If letters look wrong there, save the file as "CSV UTF-8".')
        raise refusal
    extract.decimal, extract.has_addresses = _decimal_mark(extract, head[header.row + 1 :], separator), False
    return extract


def _stream(text: str) -> io.TextIOWrapper:
    """It takes a quarter of a StringIO's memory."""
    return io.TextIOWrapper(io.BytesIO(text.encode("utf-8", "replace")), encoding="utf-8", newline="")


def _records(stream: io.TextIOWrapper, separator: str, strict: bool = False) -> Any:
    stream.seek(0)
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _layout(
    stream: io.TextIOWrapper, wanted: Sequence[str], separators: str = ",;\t|"
) -> tuple[str, list[list[str]], Header]:
    """Where the names do not decide, the right separator is the one that leaves most fields as numbers."""
    layouts: list[tuple[tuple[int, ...], str, list[list[str]], Header]] = []
    for separator in separators:
        head: list[list[str]] = []
        with contextlib.suppress(csv.Error):  # the wrong separator, or a fault that the full pass names
            head.extend(islice(_records(stream, separator), HEAD_ROWS))
        if len(layouts) > 1 and all(len(row) < 2 for row in head):
            continue
        header = locate_header(head, wanted)
        if wanted and header.merit[:2] == (0, 0) and header.merit[2] > 1:
            return separator, head, header
        # Under a lone name, "12,5" is one number and not two fields. In "1,5;2,5" too, the commas are decimal.
        rows = [row for row in head[header.row + 1 :] if len(row) <= len(header.names) or len(header.names) > 1]
        cells = [cell for row in rows if not re.search("[;\t|]", "".join(row)) for cell in row]
        numbers = sum(bool(number_shape(shape_of(cell[:LONGEST_SHAPE]))) for cell in cells)
        layouts.append(((*header.merit[:2], numbers, header.merit[2] > 1), separator, head, header))
    return max(layouts, key=lambda layout: layout[0])[1:]


def _aligned_rows(
    stream: io.TextIOWrapper, separator: str, header: Header, head: list[list[str]], source: str
) -> Iterator[list[str]]:
    """The rows under the header. One with a field too many has shifted, and must not be read."""
    width, names = len(header.names), set(header.names) - {""}
    usual = Counter(map(len, head[header.row + 1 :])).most_common(1)
    _refuse_split_thousands(head, header.row + 1, separator, source)
    number = header.row + 1
    records = _records(stream, separator)
    follows_gap = has_ended = False
    try:
        for number, row in enumerate(islice(records, header.row + 1, None), header.row + 2):
            if follows_gap:  # a title after an empty line opens something else, of any width
                has_ended |= number > header.row + 4 and bool(re.fullmatch(r"\D*[^\W\d]\D*", "".join(row)))
            follows_gap = not any(row)
            if len(row) > width and not has_ended and _has_shifted(row, width, usual[0][0]):
                raise IntervalError(
                    f"Row {number} of {source} has {len(row)} fields, but its header has {width}. "
                    f"Put quotes around a value that holds {'a tab' if separator.isspace() else repr(separator)}, "
                    "or give every column a name."
                )
            if (
                row
                and row[-1] in names
                and not has_ended
                and row != header.names
                and sorted(row) == sorted(header.names)
            ):
                raise IntervalError(
                    f"Row {number} of {source} repeats the header with its columns in another order. "
                    "Put the columns of the rows below it in the order of the first."
                )
            yield row
    except csv.Error:
        raise _open_quote(source, number + 1) from None
    if records.line_num > number:
        _refuse_swallowed_rows(_records(stream, separator, strict=True), source)


def _refuse_split_thousands(head: list[list[str]], first: int, separator: str, source: str) -> None:
    """With no quotes, 1,248 is two fields, and the second may pass for the value of an empty column."""
    lengths = sorted({len(row) for row in head[first:] if len(row) > 1})
    if separator != "," or len(lengths) != 2 or lengths[1] > lengths[0] + 1:
        return
    short, long = ([row for row in head[first:] if len(row) == length] for length in lengths)
    for at in range(lengths[0]):
        are_split = all(_THOUSANDS.fullmatch(",".join(row[at : at + 2])) for row in long)
        if are_split and all(_HUNDREDS.fullmatch(row[at]) for row in short):
            raise IntervalError(
                f"Row {head.index(long[0]) + 1} of {source} has {','.join(long[0][at : at + 2])} with no quotes, so "
                "it counts as two fields. Put quotes around such numbers, or remove their commas."
            )


def _has_shifted(row: list[str], width: int, usual: int) -> bool:
    """Unless every row has a separator too many, or a note stands apart beyond an empty field."""
    if not "".join(row).strip() or (not row[width].strip() and "".join(row[width:]).strip()):
        return False
    return len(row) != usual or bool("".join(row[width:]).strip())


def _refuse_swallowed_rows(records: Any, source: str) -> None:
    """A field may span lines, but one that then ends badly began with a stray quote."""
    for number in count(1):
        line = records.line_num
        try:
            if next(records, None) is None:
                return
        except csv.Error:
            if records.line_num > line + 1:
                raise _open_quote(source, number) from None


def _open_quote(source: str, row: int) -> IntervalError:
    return IntervalError(f'Row {row} of {source} opens a quote (") that is never closed. Close it or remove it.')


def _decimal_mark(extract: Extract, rows: list[list[str]], separator: str) -> str | None:
    """The mark that the file's plain cases agree on, which then settles a column of "1,234" and "2,500"."""
    if marks := _marks(cell for column in extract.columns.values() for cell in column.cells[:HEAD_ROWS]):
        return marks if len(marks) == 1 else None
    # Other columns may hold lists such as "1,2", or versions, which count only for the mark that suits the separator.
    cells = [cell for row in rows for cell in row if separator != "," or not re.fullmatch(r"[1-9]\d*,[1-9]\d?", cell)]
    if (marks := _marks(cells)) == ",":
        return marks
    if any(_mixes_hundreds_and_thousands(column.cells[:HEAD_ROWS]) for column in extract.columns.values()):
        return None
    return "." if separator == "," or (marks == "." and separator != ";") else None


def _mixes_hundreds_and_thousands(cells: Sequence[str | None]) -> bool:
    """As 950, 1.020 and 987 do, which a sheet in German or Spanish exports even between commas."""
    shapes = Counter(re.sub(r"[^9.,]", "", shape_of(cell[:LONGEST_SHAPE])) for cell in cells if cell)
    return shapes["999"] > 1 and shapes["9.999"] > 1


def _marks(cells: Iterable[str | None]) -> str:
    """The decimal marks of the numbers that can be read in only one way."""
    shapes = {shape_of(cell) for cell in cells if cell and len(cell) < 40}
    numbers = [(shape, found.decimals) for shape in shapes if (found := number_shape(shape))]
    return "".join(mark for mark in ".," if any(mark in shape and [*marks] == [mark] for shape, marks in numbers))
