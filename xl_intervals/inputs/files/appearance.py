"""What a workbook says of a sheet's looks: the rows that it hides, and its cells' number formats."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from olefile import OleFileIO

from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.files.package import ODS_CELLS, chunks, linked_part

_ROW = re.compile(rb'<(?:\w+:)?row\b[^<>]*\bhidden="(?:1|true)"[^<>]*>')
_ROW_NUMBER = re.compile(rb'\br="(\d+)"')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_XLS_SHEET, _XLS_ROW, _XLS_END = 0x0085, 0x0208, 0x000A  # kinds of record
_XLS_HIDDEN = 0x20
_XLSB_BOOK = "xl/workbook.bin"
_XLSB_SHEET, _XLSB_ROW, _XLSB_HIDDEN = 156, 0, 0x10
_STYLES = "xl/styles.xml"
_ROWS_SEARCHED = 50
# Excel keeps these by number alone. The others of that kind show neither a currency nor a percent sign.
_BUILT_IN = {"5": "$#,##0", "6": "$#,##0", "7": "$#,##0.00", "8": "$#,##0.00", "9": "0%", "10": "0.00%"}


def hidden_in_xlsx(package: zipfile.ZipFile, part: str) -> Iterator[int]:
    """Row numbers from 1. A filter hides its rows in the same way."""
    for chunk in chunks(package, part):
        for tag in _ROW.findall(chunk):
            if number := _ROW_NUMBER.search(tag):
                yield int(number[1])


def hidden_in_ods(package: zipfile.ZipFile, sheet: str) -> Iterator[int]:
    row, is_sheet = 1, False
    with package.open(ODS_CELLS) as stream:
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            if event == "start" and element.tag == f"{_ODS_TABLE}table":
                is_sheet = element.get(f"{_ODS_TABLE}name") == sheet
            elif event == "end" and element.tag == f"{_ODS_TABLE}table-row":
                if is_sheet:
                    end = min(row + int(element.get(f"{_ODS_TABLE}number-rows-repeated", "1")), MAX_ROWS + 1)
                    if element.get(f"{_ODS_TABLE}visibility") in ("collapse", "filter"):
                        yield from range(row, end)
                    row = end
                element.clear()


def hidden_in_xls(content: bytes, sheet: int) -> Iterator[int]:
    """`sheet` counts from 0. The workbook's own records come first, and say where each sheet's begin."""
    with OleFileIO(io.BytesIO(content)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    starts = [struct.unpack_from("<I", stream, at)[0] for at in _xls_records(stream, 0, _XLS_SHEET)]
    for at in _xls_records(stream, starts[sheet], _XLS_ROW):
        if stream[at + 12] & _XLS_HIDDEN:
            yield struct.unpack_from("<H", stream, at)[0] + 1


def _xls_records(stream: bytes, start: int, wanted: int) -> Iterator[int]:
    """Where each record of that kind has its data, from `start` to the end of that part."""
    kind = None
    while kind != _XLS_END and start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        if kind == wanted:
            yield start + 4
        start += 4 + size


def hidden_in_xlsb(package: zipfile.ZipFile, sheet: int) -> Iterator[int]:
    """`sheet` counts from 0. Its record in the workbook has the name of the link to its part."""
    if _XLSB_BOOK not in package.namelist():
        return
    book = package.read(_XLSB_BOOK)
    at = list(_xlsb_records(book, _XLSB_SHEET))[sheet]
    link = book[at + 12 :][: 2 * struct.unpack_from("<I", book, at + 8)[0]].decode("utf-16-le")
    stream = package.read(part) if (part := linked_part(package, _XLSB_BOOK, [link])) else b""
    for at in _xlsb_records(stream, _XLSB_ROW):
        if stream[at + 11] & _XLSB_HIDDEN:
            yield struct.unpack_from("<I", stream, at)[0] + 1


def _xlsb_records(stream: bytes, wanted: int) -> Iterator[int]:
    """Where each record of that kind has its data. Its kind and its size come first, seven bits to a byte."""
    at = 0
    while at < len(stream):
        kind, size = stream[at], stream[at + 1]
        at += 2
        if kind > 127:
            kind, size = kind - 128 + (size << 7), stream[at]
            at += 1
        shift = 7
        while size >> shift:
            size += (stream[at] - 1) << shift
            at, shift = at + 1, shift + 7
        if kind == wanted:
            yield at
        at += size


def add_number_formats(package: zipfile.ZipFile, part: str, extract: Extract) -> None:
    if _STYLES not in package.namelist():
        return
    styles = ElementTree.fromstring(package.read(_STYLES))
    codes = _BUILT_IN | {
        e.get("numFmtId", ""): e.get("formatCode", "") for e in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    top = next(chunks(package, part))
    for column in list(extract.columns.values())[: 1 if extract.addresses else None]:  # stacked, the values come first
        row = next((at for at, cell in enumerate(column.cells[:_ROWS_SEARCHED]) if type(cell) in (float, int)), None)
        if row is not None and (at := top.find(f' r="{extract.address(column, row)}"'.encode())) >= 0:
            style = re.search(rb' s="(\d+)"', top[top.rfind(b"<", 0, at) : top.find(b">", at)])
            if style and int(style[1]) < len(formats):
                column.number_format = formats[int(style[1])]
