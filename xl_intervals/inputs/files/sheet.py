"""The table in a sheet's cells, whichever way it runs. Files and selected ranges all come through here."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from xl_intervals.inputs.files.across import take_across
from xl_intervals.inputs.files.continued import carry_on, in_series, joined
from xl_intervals.inputs.files.down import NoRows, take_columns
from xl_intervals.inputs.files.extract import Extract, SourceCells, Wanted
from xl_intervals.inputs.files.header import Header, blocks_of, first_name, named_header

_MOST_BLOCKS = 60


def find_table(
    sheet: SourceCells, header: Header, wanted: Wanted, body: Iterator[Sequence[Any]] | None = None
) -> Extract | None:
    """None if the sheet lacks a wanted name. `body` gives the rows under the header, where they need checks."""
    extract = take_across(sheet, header, wanted)
    if extract or header.missing or not header.names:
        return extract
    if extract := _side_by_side(sheet, header, wanted):
        deque(body or (), maxlen=0)  # for its checks
    return extract or take_columns(sheet, header, wanted, body or _body(sheet, header))


def _body(sheet: SourceCells, header: Header) -> Iterator[Sequence[Any]]:
    return islice(sheet.rows(), header.row + 1, None)


def _side_by_side(sheet: SourceCells, header: Header, wanted: Wanted) -> Extract | None:
    """Where the same header stands again to the side, over the next year's rows."""
    header = named_header(header.row, sheet.head[header.row] if header.row >= 0 else (), wanted.names)  # as it stands
    blocks = [span for span in blocks_of(header) if all(set(header.positions(name)) & {*span} for name in wanted.names)]
    if not 1 < len(blocks) <= _MOST_BLOCKS:
        return None
    over = [row for row in sheet.head[max(header.row - 2, 0) : header.row] if first_name(row[blocks[1].start :])]
    titles = [first_name(over[-1][span.start : span.stop]) if over else "" for span in blocks]
    if over:
        blocks = [blocks[titles.index(title)] for title in dict.fromkeys(in_series(titles[0], titles))]
    parts = []
    for span in blocks:
        with suppress(NoRows):
            parts.append(take_columns(sheet, header, wanted, _body(sheet, header), span))
    if not carry_on(parts, are_titled=bool(over)):
        return None
    sentence = f"The periods carry on through {len(parts)} blocks side by side, which were read as one table."
    return joined(parts, sheet.source, sentence)
