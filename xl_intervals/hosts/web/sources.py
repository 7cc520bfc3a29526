"""The table behind the page: a file, pasted text, or cells selected in Excel. The Web Worker has put it at CONTENT."""

import datetime
import json
import re
import tempfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from xl_intervals.hosts.calls import excel_day_zero
from xl_intervals.inputs.files import load, refuse_large_file
from xl_intervals.inputs.files.extract import Extract
from xl_intervals.inputs.files.selection import read_selection

CONTENT = Path("/tmp/upload")

_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')  # the parts of a number format that are not codes


@dataclass(frozen=True)
class Upload:
    id: float  # a new one for each upload
    size: float
    name: str
    kind: Literal["file", "pasted", "selection"]
    sheet: str  # "" for the first that holds a table


@lru_cache(maxsize=1)
def read_upload(upload: Upload, visible: bool) -> Extract:
    """Every column of the table."""
    refuse_large_file(upload.name, int(upload.size))
    if upload.kind == "selection":
        return _selection(upload.name, **json.loads(CONTENT.read_bytes(), parse_int=float))
    with tempfile.TemporaryDirectory() as folder:
        named = Path(folder, upload.name.replace("/", "_"))  # messages and the report give the file's name
        named.symlink_to(CONTENT)
        return load(named, sheet=upload.sheet or None, visible=visible)


def sheet_of(extract: Extract) -> str:
    """The sheet that was read, in a workbook that has several. "" if some were read as one."""
    return extract.source.partition(', sheet "')[2].removesuffix('"')


def _selection(
    sheet: str,
    values: list[list[Any]],
    formats: list[list[str]],
    date_1904: bool,
    first_row: float,
    first_column: float,
) -> Extract:
    day_zero = datetime.datetime.combine(excel_day_zero(date_1904), datetime.time())

    def cell(value: Any, number_format: str) -> Any:
        if type(value) is float and 1 <= value < 2_900_000 and _is_date_format(number_format):
            return day_zero + datetime.timedelta(seconds=round(value * 86_400))
        return None if value == "" else value

    rows = [list(map(cell, *pair)) for pair in zip(values, formats, strict=True)]
    extract = read_selection(rows, sheet, (), int(first_row), int(first_column), every_column=True)
    for column in () if extract.across else extract.columns.values():
        at = (column.position or 0) + 1 - int(first_column)
        body = range(extract.first_row - int(first_row), len(rows))
        column.number_format = next((formats[row][at] for row in body if type(rows[row][at]) is float), "")
    return extract


@lru_cache(maxsize=256)
def _is_date_format(number_format: str) -> bool:
    return bool(re.search("[dy]|mmm", _LITERALS.sub("", number_format), re.IGNORECASE))
