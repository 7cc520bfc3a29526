"""One look for all our workbooks: colours, cell formats, digits that suit the data, and print set-up."""

from typing import Any, Literal

from xl_intervals.wording.document import TextRole

# XlsxWriter ships no type information.
Workbook = Any
Worksheet = Any
Format = Any

FONT = "Calibri"
INK = "#1F2933"
MUTED = "#5F6B76"
NAVY = "#1F4E79"
BLUE = "#2F7ED8"
LIGHT_BLUE = "#9DC3EE"
PALE_BLUE = "#E3EDF8"
ORANGE = "#C55A11"
RULE = "#D9DEE3"

Role = TextRole | Literal["lead", "header", "cell", "total", "input"]

_ROLES: dict[Role, dict[str, Any]] = {
    "title": {"font_size": 18, "bold": True, "font_color": NAVY},
    "subtitle": {"font_color": MUTED},
    "heading": {"font_size": 13, "bold": True, "font_color": NAVY, "valign": "bottom"},
    "answer": {"font_size": 12, "bold": True},
    "lead": {"font_size": 12, "bold": True, "bg_color": PALE_BLUE, "indent": 1},
    "text": {},
    "note": {"font_size": 10, "font_color": MUTED},
    "label": {"bold": True},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": NAVY, "text_wrap": True},
    "cell": {"bottom": 1, "bottom_color": RULE},
    "total": {"bold": True, "top": 1, "bottom": 1, "border_color": INK},
    "input": {"font_color": "#0000C0", "bg_color": "#FFF9E5", "border": 1, "border_color": "#E6D9A8"},
}

_STATUS_COLOURS = {
    "Error": ("#9C0006", "#FDE0E0"),
    "Warning": ("#7F4A00", "#FFEBC2"),
    "Note": (NAVY, PALE_BLUE),
    "OK": ("#1E6030", "#E0F2E4"),
}


class Styles:
    """A workbook's cell formats: `styles("cell", "#,##0.0", align="right")`. Extras are XlsxWriter's properties."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._made: dict[object, Format] = {}

    def __call__(self, role: Role, number_format: str = "General", **extras: Any) -> Format:
        key = (role, number_format, *sorted(extras.items()))
        if key not in self._made:
            base = {"font_name": FONT, "font_color": INK, "valign": "vcenter", "num_format": number_format}
            self._made[key] = self._workbook.add_format(base | _ROLES[role] | extras)
        return self._made[key]

    def embolden(self, sheet: Worksheet, ranges: list[str]) -> None:
        """By a conditional format, for the totals in a streamed table, whose columns have one format each."""
        if ranges:
            look = self._workbook.add_format({"bold": True, "bg_color": PALE_BLUE})
            sheet.conditional_format(ranges[0], {"type": "no_errors", "format": look, "multi_range": " ".join(ranges)})

    def colour_statuses(self, sheet: Worksheet, cells: str) -> None:
        """Tint the cells of a range such as "A5:A12" that say Error, Warning, Note or OK."""
        for status, (ink, fill) in _STATUS_COLOURS.items():
            tint = self._workbook.add_format({"font_color": ink, "bg_color": fill})
            sheet.conditional_format(cells, {"type": "cell", "criteria": "==", "value": f'"{status}"', "format": tint})


def add_sheet(workbook: Workbook, name: str, *, landscape: bool = False, one_page: bool = False) -> Worksheet:
    """A sheet without gridlines that prints one page wide."""
    sheet = workbook.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.set_paper(9)  # A4; Excel scales it to Letter
    sheet.set_margins(left=0.5, right=0.5, top=0.6, bottom=0.7)
    sheet.set_footer("&L&9&A&R&9Page &P of &N")
    sheet.fit_to_pages(1, 1 if one_page else 0)
    if landscape:
        sheet.set_landscape()
    return sheet
