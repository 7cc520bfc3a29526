"""A sheet written from the top down: lines of prose, tables and charts, with no merged cell and nothing clipped."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range

from xl_intervals.books import charts
from xl_intervals.books.report.streamed import StreamedColumn, StreamedRows, cell_text
from xl_intervals.books.report.widths import BOLD, PADDING, break_lines, fitted_width, lines_needed
from xl_intervals.books.style import Role, Styles, Worksheet
from xl_intervals.wording.document import ListColumn, Listing

PAGE_PIXELS = 740
_PRINTED_ROWS, _PRINTED_ROWS_ACROSS, _PRINTED_ROWS_WITH_TOTALS = 40, 25, 120
_LINE_POINTS = 15.5
_FONT_SCALE: dict[Role, float] = {"title": 1.72, "heading": 1.25, "lead": 1.2, "note": 0.93, "label": 1.05}


class Page:
    def __init__(
        self, sheet: Worksheet, styles: Styles, *tables: Sequence[ListColumn], least: int = PAGE_PIXELS
    ) -> None:
        """Columns are fitted to all the tables that the page will hold, and stretched to fill `least` pixels."""
        self.sheet, self.styles, self.row = sheet, styles, 0
        count = max(map(len, tables), default=1)
        fitted = [max((fitted_width(t[at]) for t in tables if at < len(t)), default=1) for at in range(count)]
        stretch = max(1.0, least / sum(fitted))
        self.widths = [min(math.ceil(width * stretch), 1700) for width in fitted]
        self.width = sum(self.widths)
        self.is_wide = self.width > 1.25 * PAGE_PIXELS
        for at, width in enumerate(self.widths):
            sheet.set_column_pixels(at, at, width)

    def say(self, text: str, role: Role = "text") -> None:
        """Prose, a line to a row: each line runs on over the empty cells to its right."""
        scale = _FONT_SCALE.get(role, 1.0)
        for line in break_lines(text, (min(self.width, 1100) - 16) / scale):
            self.gap(_LINE_POINTS * max(scale, 0.9) + 0.5, role if role == "lead" else None)
            self.sheet.write_string(self.row - 1, 0, cell_text(line), self.styles(role))

    def gap(self, points: float = 7, fill: Role | None = None) -> None:
        self.sheet.set_row(self.row, points)
        if fill:
            self.sheet.write_row(self.row, 0, [None] * len(self.widths), self.styles(fill))
        self.row += 1

    def heading(self, text: str) -> None:
        self.gap(9)
        self.say(text, "heading")

    def notes(self, texts: Sequence[str]) -> None:
        self.gap()
        for text in texts:
            self.say(text, "note")

    def lead(self, text: str) -> None:
        """The answer, in a tinted box."""
        self.gap()
        self.gap(5, "lead")
        self.say(text, "lead")
        self.gap(5, "lead")
        self.gap(5)

    def put(
        self, column: int, value: Any, role: Role = "cell", number_format: str | None = None, **extras: Any
    ) -> None:
        """One cell of the current row. Text is never taken for a formula or a link, and NaN is a blank."""
        cell_format = self.cell_format(role, number_format, **extras)
        if isinstance(value, str) and value:
            self.sheet.write_string(self.row, column, cell_text(value), cell_format)
        elif isinstance(value, int | float) and math.isfinite(value):
            self.sheet.write_number(self.row, column, value, cell_format)
        else:
            self.sheet.write_blank(self.row, column, None, cell_format)

    def cell_format(self, role: Role, number_format: str | None, **extras: Any) -> Any:
        if number_format is None:
            return self.styles(role, "General", **{"align": "left", "indent": 1, "text_wrap": True} | extras)
        return self.styles(role, number_format, **{"align": "right"} | extras)

    def header(self, columns: Sequence[ListColumn], spare: float = 0, **extras: Any) -> None:
        self._fit_row([column.title for column in columns], BOLD, spare)
        for at, column in enumerate(columns):
            self.put(at, column.title, "header", column.number_format and "General", **extras)
        self.row += 1

    def table(self, listing: Listing) -> None:
        """A short table. It is drawn to the page's edge, however few its columns."""
        empty = ListColumn("", [None] * len(listing))
        columns = [*listing.columns, *[empty] * (len(self.widths) - len(listing.columns))]
        # Left to the spreadsheet, a title that just fits on one line touches its neighbour.
        titles = (_broken(column.title, width) for column, width in zip(columns, self.widths, strict=True))
        self.header([replace(column, title=title) for column, title in zip(columns, titles, strict=True)])
        self._colour_statuses(listing)
        for number, values in enumerate(zip(*(column.cells() for column in columns), strict=True)):
            is_total = number in listing.totals
            self._fit_row(values, BOLD if is_total else 1.0)
            for at, (column, value) in enumerate(zip(columns, values, strict=True)):
                self.put(at, value, "total" if is_total else "cell", column.format_of(value))
            self.row += 1
        self.gap(3)

    def long_table(self, listing: Listing, digits: int = 15) -> StreamedRows:
        """A table of any length that closes the sheet, with a filter. Far down a page, its header cannot be frozen."""
        columns, count = listing.columns, len(listing)
        if self.row < 8:
            self.sheet.freeze_panes(self.row + 1, 0)
        self.sheet.repeat_rows(self.row)
        self.sheet.autofilter(self.row, 0, self.row + count, len(columns) - 1)
        most = _PRINTED_ROWS_WITH_TOTALS if listing.totals else _PRINTED_ROWS_ACROSS if self.is_wide else _PRINTED_ROWS
        if count > most and not self.sheet.hidden:  # Calc prints a hidden sheet that has a print area
            self.sheet.print_area(0, 0, self.row + most, len(self.widths) - 1)
            printed = f"The first {most} of {count:,} rows. Clear the print area to print all."
            self.sheet.set_footer(f"&L&9&A&C&9{printed}&R&9Page &P of &N")
        self.header(columns, spare=12, valign="top", indent=1)  # room for the filter's buttons
        self._colour_statuses(listing)
        totals = (self.row + at for at in listing.totals)
        self.styles.embolden(self.sheet, [xl_range(row, 0, row, len(columns) - 1) for row in totals])
        streamed, lines = [], np.ones(count)
        for column, width in zip(columns, self.widths, strict=False):
            needed = lines_needed(column.values, width - PADDING)
            if needed:
                lines = np.maximum(lines, [needed.get(value, 1) for value in column.values])
            cell_format = self.cell_format("cell", column.number_format, text_wrap=bool(needed))
            streamed.append(StreamedColumn(column.values, cell_format, digits))
        heights = np.minimum(lines * 15, 405) if lines.max() > 1 else None
        return StreamedRows(self.sheet, self.row, streamed, heights).reserve()

    def chart(self, chart: Any, alt_text: str, height: int) -> None:
        self.gap(5)
        # The shading of a band closes only up to this width.
        charts.place(self.sheet, self.row, 0, chart, alt_text[:1000], (min(self.width - 4, 800), height))
        for _ in range(math.ceil(height / 20)):
            self.gap(15)
        self.gap(4)

    def _colour_statuses(self, listing: Listing) -> None:
        for at, column in enumerate(listing.columns):
            if column.is_status:
                self.styles.colour_statuses(self.sheet, xl_range(self.row, at, self.row + len(listing) - 1, at))

    def _fit_row(self, values: Sequence[Any], scale: float, spare: float = 0) -> None:
        texts = [(value, width) for value, width in zip(values, self.widths, strict=False) if isinstance(value, str)]
        lines = max((len(_lines(text, width, scale)) for text, width in texts), default=1)
        self.sheet.set_row(self.row, min(lines * 15 + 3 + spare, 409))


def _lines(text: str, width: float, scale: float) -> list[str]:
    return break_lines(text[:2000], (width - PADDING + 5) / scale)


def _broken(title: str, width: float) -> str:
    """A title with line breaks, but only between words, so that a column's name stays whole."""
    lines = _lines(title, width, BOLD)
    return "\n".join(lines) if " ".join(lines) == title else title
