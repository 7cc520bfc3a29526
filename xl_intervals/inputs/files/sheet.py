"""The table in a sheet's cells, whichever way it runs. Files and selected ranges all come through here."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from xl_intervals.inputs.files.across import take_across
from xl_intervals.inputs.files.down import take_columns
from xl_intervals.inputs.files.extract import Extract, SourceCells, Wanted
from xl_intervals.inputs.files.header import Header


def find_table(
    sheet: SourceCells, header: Header, wanted: Wanted, body: Iterator[Sequence[Any]] | None = None
) -> Extract | None:
    """None if the sheet lacks a wanted name. `body` gives the rows under the header, where they need checks."""
    extract = take_across(sheet, header, wanted)
    if extract or header.missing or not header.names:
        return extract
    return take_columns(sheet, header, wanted, body or islice(sheet.rows(), header.row + 1, None))
