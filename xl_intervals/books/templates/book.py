"""The parts that every template has: named cells, Workings, Chart data and About."""

import io
import textwrap
from collections.abc import Callable, Sequence
from datetime import datetime
from importlib.metadata import version
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_cell_to_rowcol, xl_col_to_name, xl_range_abs, xl_rowcol_to_cell

from xl_intervals.books import style
from xl_intervals.books.charts import Cells
from xl_intervals.books.style import Format, Worksheet
from xl_intervals.books.templates.live import Live, as_column, linked, pad, until_pasted
from xl_intervals.functions.declaration import Rows

ANY_SIZE = "0.0000"  # until `any_size` refines it. With three decimals, the point could be read as a thousands mark
TYPED = "[<10000]General;#,##0"  # for input cells
_CHART_DATA_TOP = 4


class Book:
    """A template being written. `lambdas` is for the one that needs no add-in, but an Excel with LAMBDA."""

    def __init__(self, title: str, own_sheets: Sequence[str], *, lambdas: bool = False) -> None:
        self.title = title
        self.lambdas = lambdas
        self._file = io.BytesIO()
        options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
        self.workbook = xlsxwriter.Workbook(self._file, options)
        # A fixed date keeps the file the same from build to build.
        self.workbook.set_properties({"title": title, "author": "xl-intervals", "created": datetime(2026, 1, 1)})
        self.styles = style.Styles(self.workbook)
        self.sheets = {
            name: style.add_sheet(self.workbook, name, landscape=name != "Data", one_page=name == own_sheets[0])
            for name in (*own_sheets, "About", "Workings", "Chart data", "Sample")
        }
        for name in ("Workings", "Chart data", "Sample"):
            self.sheets[name].set_tab_color(style.RULE)
            self.sheets[name].fit_to_pages(1, 1)
        self._workings_row = 3
        self._chart_columns = 0

        workings = self.start_sheet("Workings", "Single values that other sheets use by name. Nothing to type here.")
        self.header(workings, "A4", ["What", "Name", "Value"], [58, 20, 110], left=3)
        note = "Columns that charts and tables read. Spare points repeat one, since text would plot as zero."
        self.start_sheet("Chart data", note)

    def start_sheet(self, name: str, subtitle: str, title: str | None = None) -> Worksheet:
        sheet = self.sheets[name]
        sheet.set_row(0, 30)
        sheet.write_string(0, 0, title or name, self.styles("title"))
        if subtitle:
            sheet.write_string(1, 0, subtitle, self.styles("subtitle"))
        return sheet

    def start_page(self, name: str, subtitle: str, title: str | None = None) -> Worksheet:
        """A sheet that prints on one upright page."""
        sheet = self.start_sheet(name, subtitle, title)
        sheet.set_portrait()
        sheet.fit_to_pages(1, 1)
        return sheet

    def where(self, sheet: Worksheet, cells: str, condition: str, **look: Any) -> None:
        """A conditional format. Where several hold, the first is used."""
        rule = {"type": "formula", "criteria": "=" + condition, "format": self.workbook.add_format(look)}
        sheet.conditional_format(cells, rule | {"stop_if_true": True})

    def header(
        self,
        sheet: Worksheet,
        corner: str,
        labels: Sequence[str | Live],
        widths: Sequence[float] = (),
        *,
        left: int = 1,
        frozen: bool = True,
    ) -> None:
        """A table's header row. The first `left` labels are over text, and the others over numbers."""
        row, first = xl_cell_to_rowcol(corner)
        sheet.set_row(row, 32 if left < len(labels) else 20)
        for offset, label in enumerate(labels):
            look = self.styles("header", align="left" if offset < left else "right")
            self.put(sheet, xl_rowcol_to_cell(row, first + offset), label, look)
        for column, width in enumerate(widths, first):
            sheet.set_column(column, column, width)
        if frozen:
            sheet.freeze_panes(row + 1, 0)
            sheet.repeat_rows(row)

    def put(self, sheet: Worksheet, corner: str, content: Any, looks: Format | Sequence[Format]) -> str:
        """Write a constant, rows of constants or a formula, and return its reference.

        `looks` is one format, or one for each column.
        """
        row, column = xl_cell_to_rowcol(corner)
        is_array = isinstance(content, Live) and isinstance(content.value, list)
        rows = content.value if is_array else content if isinstance(content, list) else [[content]]
        looks = looks if isinstance(looks, Sequence) else [looks] * len(rows[0])
        box = (row, column, row + len(rows) - 1, column + len(rows[0]) - 1)
        spills = is_array and "_xlfn." in content.formula
        for down, cells in enumerate(rows):
            for along, (cell, look) in enumerate(zip(cells, looks, strict=True)):
                at = (row + down, column + along)
                if is_array and not down and not along:
                    write = sheet.write_dynamic_array_formula if spills else sheet.write_array_formula
                    write(*box, "=" + content.formula, look, _saved(cell))
                elif isinstance(cell, Live):
                    sheet.write_formula(*at, "=" + cell.formula, look, _saved(cell.value))
                elif isinstance(cell, str) and (cell or not spills):
                    sheet.write_string(*at, cell, look)
                else:
                    sheet.write(*at, cell, look)
        return f"{quote_sheetname(sheet.name)}!{xl_range_abs(*box)}"

    def name(self, name: str, refers_to: str) -> None:
        self.workbook.define_name(name, "=" + refers_to)

    def working(self, name: str, meaning: str, live: Live, *, array: bool = False) -> Live:
        """Calculate a value once, in a named cell of Workings."""
        self._workings_row += 1
        sheet, row = self.sheets["Workings"], self._workings_row + 1
        self.put(sheet, f"A{row}", [[meaning, name]], self.styles("cell"))
        content = Live(live.formula, [[live.value]]) if array else live
        self.name(name, self.put(sheet, f"C{row}", content, self.styles("cell", align="left", shrink=True)))
        return Live(name, live.value)

    def array_working(self, name: str, meaning: str, live: Live) -> Live:
        """`working` for an array formula. A plain formula repeats it, since only those keep a saved value in Calc."""
        return self.working(name, meaning, self.working(f"{name}_array", meaning, live, array=True))

    def label(self, name: str, live: Live, in_calc: str | None = None) -> Cells:
        """Text for the chart. Calc never updates a title, so it gets `in_calc`, which is true of any data."""
        self.working(name, "Text on the chart", live)
        return Cells("Workings", self._workings_row, 2, [in_calc or live.value])

    def chart_block(self, titles: dict[str, str], height: int) -> tuple[Worksheet, list[str], int]:
        """Set columns aside, with the names and headings in `titles`. Returns their letters and top row."""
        sheet, first = self.sheets["Chart data"], self._chart_columns
        self._chart_columns += len(titles)
        top, bottom = _CHART_DATA_TOP, _CHART_DATA_TOP + height - 1
        self.header(sheet, xl_rowcol_to_cell(top - 1, first), [*titles.values()], [13] * len(titles), left=0)
        for column, name in enumerate(titles, first):
            self.name(name, f"'Chart data'!{xl_range_abs(top, column, bottom, column)}")
        return sheet, [xl_col_to_name(column) for column in range(first, self._chart_columns)], top + 1

    def chart_columns(self, titles: dict[str, str], live: Live) -> list[Cells]:
        """Columns of Chart data filled by one array formula."""
        first = self._chart_columns
        sheet, letters, top = self.chart_block(titles, len(live.value))
        self.put(sheet, f"{letters[0]}{top}", live, self.styles("text"))
        return [Cells(sheet.name, top - 1, first + i, values) for i, values in enumerate(zip(*live.value, strict=True))]

    def chart_steps(self, name: str, title: str, step: Callable[[str], str], values: Sequence[Any]) -> None:
        """A column in which each cell's formula is `step(the cells above it)`. It ends at the first empty one."""
        sheet, (letter,), top = self.chart_block({name: title}, len(values))
        for row, value in enumerate(values, top):
            formula = f'IF({letter}{row - 1}="","",{step(f"{letter}${top - 1}:{letter}{row - 1}")})'
            self.put(sheet, f"{letter}{row}", Live(formula, [[value]]), self.styles("text"))

    def chart_column(self, name: str, title: str, formula: str, values: Any, height: int = 0, spare: Any = "") -> Cells:
        """One such column. With `height`, the rows below the sample's `values` hold `spare`."""
        rows = as_column(values)
        return self.chart_columns({name: title}, Live(formula, pad(rows, height or len(rows), spare)))[0]

    def drawn(self, source: Cells) -> Cells:
        """A cell-by-cell copy of a column that needs the add-in or LAMBDA, for the chart to read. See `linked`."""
        sheet, column = self.sheets["Chart data"], self._chart_columns
        self._chart_columns += 1
        corner = xl_rowcol_to_cell(source.row, source.column)
        self.header(sheet, xl_rowcol_to_cell(source.row - 1, column), [f"Drawn: column {corner[:-1]}"], [13], left=0)
        copies = linked("", corner, as_column(source.values))
        self.put(sheet, xl_rowcol_to_cell(source.row, column), copies, self.styles("text"))
        return Cells(sheet.name, source.row, column, source.values)

    def any_size(self, sheet: Worksheet, cells: str) -> None:
        """Fit each cell's digits to its own size, for cells whose format is ANY_SIZE."""
        first = cells.partition(":")[0]
        for condition, digits in (
            (f"OR(ABS({first})>=1E+12,AND({first}<>0,ABS({first})<0.01))", "0.00E+00"),
            (f"OR(ABS({first})>=1000,{first}=INT({first}))", "#,##0"),
            (f"ABS({first})>=10", "0.00"),
        ):
            self.where(sheet, cells, condition, num_format=digits)

    def inputs(self, sheet: Worksheet, corner: str, rows: Rows, height: int, align: str = "right") -> str:
        """A block of cells to type in, starting with the sample's `rows`."""
        rows = [[until_pasted(cell) if isinstance(cell, str | float) else cell for cell in row] for row in rows]
        return self.put(sheet, corner, pad(rows, height, None), self.styles("input", TYPED, align=align, shrink=True))

    def finish(self, about: dict[str, str | Live]) -> bytes:
        """Write the About sheet, and return the file."""
        self.sheets["Chart data"].print_area(0, 0, 40, min(self._chart_columns - 1, 15))
        sheet = self.start_sheet("About", self.title)
        sheet.set_column(0, 0, 20)
        sheet.set_column(1, 1, 110)
        about = about | {"Made by": f"xl-intervals {version('xl-intervals')}"}
        for row, (topic, text) in enumerate(about.items(), 3):
            lines = textwrap.wrap(text if isinstance(text, str) else text.value, 118)
            sheet.set_row(row, 15 * len(lines) + 9)
            sheet.write_string(row, 0, topic, self.styles("cell", bold=True))
            self.put(sheet, f"B{row + 1}", text, self.styles("cell", text_wrap=True))
        self.workbook.close()
        return self._file.getvalue()


def _saved(value: Any) -> Any:
    return "\N{NO-BREAK SPACE}" if value == "" else value  # "" and " " would count as no saved value
