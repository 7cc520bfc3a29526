"""Named columns of cells out of CSV, TSV, xlsx, xlsb, xls and ods files. What a cell means is decided elsewhere."""

import os
import stat
from collections.abc import Sequence
from operator import length_hint
from pathlib import Path
from typing import Any

from xl_intervals.errors import IntervalError
from xl_intervals.inputs.files.down import CAPTION_COLUMNS, distinct_names
from xl_intervals.inputs.files.extract import Extract, FileColumn, Wanted
from xl_intervals.inputs.files.header import named_header, unknown_column
from xl_intervals.inputs.table.captions import captions_by_row
from xl_intervals.inputs.table.statuses import may_give_status

MAX_FILE_BYTES = 256 * 2**20

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def path_of(source: Any) -> Path | None:
    return Path(os.path.expanduser(source)) if isinstance(source, str | os.PathLike) else None


def load(
    source: Any,
    wanted: Sequence[str] = (),
    sheet: str | None = None,
    optional: Sequence[str] = (),
    *,
    every_column: bool = False,
    visible: bool = False,
) -> Extract:
    """The wanted columns of a file or a DataFrame. A file's content, not its extension, gives its format.

    `every_column` adds the table's other columns. `visible` leaves out the rows that a sheet hides.
    """
    request = Wanted(wanted, optional, every_column or not wanted)
    if not (path := path_of(source)):
        return _from_python(source, request)
    content = _content(path)
    if content.startswith((_ZIP, _COMPOUND_FILE)):
        from xl_intervals.inputs.files.workbook import read_workbook

        return read_workbook(content, path.name, request, sheet, visible)
    if sheet is not None:
        raise IntervalError(f"{path.name} is a text file, which has no sheets. Leave out the sheet's name.")
    from xl_intervals.inputs.files.delimited import read_delimited

    return read_delimited(content, path.name, request)


def _from_python(source: Any, wanted: Wanted) -> Extract:
    if not hasattr(source, "items"):
        raise IntervalError(f"A {type(source).__name__} is not a table. Give a file's path or a DataFrame.")
    if hasattr(source, "reset_index") and {*source.index.names} - {None, *source.columns}:
        source = source.reset_index()
    names, columns = [name for name, _ in source.items()], [cells for _, cells in source.items()]
    header = named_header(0, names, wanted.names)
    if header.missing or not names:
        raise unknown_column(header, "The table")
    positions = {name: at for name in wanted.all if (at := header.position(name, "The table")) is not None}
    if wanted.every_column:
        titles = distinct_names(header.names, len(names), 0)
        positions |= {title: at for at, title in enumerate(titles) if at not in positions.values()}
    found = {name: FileColumn(header.names[at] or name, None, columns[at]) for name, at in positions.items()}
    worded = [
        list(cells)
        for cells in columns[:CAPTION_COLUMNS]
        if getattr(getattr(cells, "dtype", None), "kind", "O") in "OU" and hasattr(cells, "__iter__")
    ]
    size = max(map(length_hint, (column.cells for column in found.values())), default=0)
    whole = ((name, cells) for name, cells in zip(header.names, columns, strict=True) if length_hint(cells, -1) == size)
    statuses = {name: cells for name, cells in whole if may_give_status(name, cells)}
    return Extract("a table in Python", 1, found, captions=captions_by_row(*worded), margin=statuses)


def refuse_large_file(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise IntervalError(
            f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB. "
            "Save only the columns that you need to a new file."
        )


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            known_too_large = stat.S_ISREG(status.st_mode) and status.st_size > MAX_FILE_BYTES
            content = b"" if known_too_large else file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise IntervalError(f"There is no file {path}. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(path):
            raise IntervalError(f"{path} is a folder. Name a CSV or workbook file in it.") from None
        cause = getattr(error, "strerror", None) or error
        raise IntervalError(f"{path} cannot be read ({cause}). If another program has it open, close it.") from None
    refuse_large_file(path.name, status.st_size if known_too_large else len(content))
    if not content:
        raise IntervalError(f"{path.name} is empty. Save or export it again.")
    return content
