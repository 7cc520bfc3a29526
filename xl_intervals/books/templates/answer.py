"""The first sheet of a template: two sentences, a table, the settings, the chart and the checks, on one page."""

from collections.abc import Sequence
from typing import Any

from xl_intervals.books import charts
from xl_intervals.books.style import Role, Worksheet
from xl_intervals.books.templates.amounts import SYMBOLS, AmountWriter, write_symbol
from xl_intervals.books.templates.book import TYPED, Book
from xl_intervals.books.templates.data_sheet import PASTING, Data
from xl_intervals.books.templates.live import (
    LINE_BREAK,
    Live,
    call,
    chance,
    formula_of,
    linked,
    or_else,
    pad,
    padded,
    quoted,
    say,
    unless,
    until_pasted,
)
from xl_intervals.doors import rewordings
from xl_intervals.functions.declaration import Declaration, Rows
from xl_intervals.functions.worksheet.check import reg_check
from xl_intervals.wording.findings.sentences import FINDINGS, REMEDIES

LEVEL = 0.95
COLUMNS = ("fit", "lower", "upper")  # the options that pick one column of a result
TABLE_ROWS = 6  # rows 8 to 13; row 14 is for a total
FINDINGS_IN_VIEW = 6
_FINDINGS = 20
# Options that shape a range and not the model, and that some functions therefore refuse.
_RANGE_OPTIONS = ("one-sided", "one sided", "joint", "mean", "line only")
# REG_CHECK speaks to someone who writes formulas, so a cell swaps its words for those that suit a template.
_ALL_ADVICE = " ".join([*REMEDIES.values(), *(wording.remedy for wording in FINDINGS.values())])
_REWORDED = (("ys row", "Data row"), ("xs row", "Data row"), *rewordings("template", _ALL_ADVICE))
_ALARM = {"font_color": "#9C0006", "bold": True}

NEEDS_ADD_IN = (
    "Excel or LibreOffice Calc, with the xl-intervals add-in. Without it the saved values show in "
    "Protected View and previews, but results turn to #NAME? once the workbook recalculates."
)
TWO_RANGES = (
    "The prediction interval (PI) is where one new value should fall. The confidence interval (CI) is where the "
    "average of many such values lies, and is always narrower. To plan for a single case, use the PI."
)
ANY_NUMBER = {"validate": "decimal", "criteria": ">", "value": -1e15, "error_message": "Enter a number."}
KEY = (
    "One case: where a single new value should fall. This is the prediction interval (PI).",
    "Average: where the average of many such cases lies. This is the confidence interval (CI).",
)
NO_TARGET = 'target=""'
NO_ANSWER = "No answer yet: fill in the first row of the table, or see the checks beside the chart."


class Answer:
    amounts: AmountWriter  # once `unit` has been called
    totals: AmountWriter  # once `round_totals` has been called

    def __init__(self, book: Book, data: Data, names_width: int = 26) -> None:
        self.book, self.data = book, data
        self.sheet = sheet = book.start_sheet("Answer", "", book.title)
        self._notice = data.notice
        self._warnings: list[tuple[str, Live | str]] = []
        if not book.lambdas:
            # REG_CHECK explains bad input and never fails, so an error means that it did not run.
            absent = Live("ISERROR(INDEX(REG_CHECK(1,1),1,1))", False)
            book.working("add_in_absent", "Is the add-in missing?", absent, array=True)
            warning = "Warning: the xl-intervals add-in is not running. Install it, or use the no-install template."
            self.warn("add_in_absent", warning)
        book.where(sheet, "A2", 'LEFT($A$2,7)="Warning"', **_ALARM)
        for column, width in enumerate([names_width, *[12] * 6, 2, 14, 19, 62]):
            sheet.set_column(column, column, width)
        for row, height in {2: 6, 3: 22, 4: 18, 5: 8, **dict.fromkeys(range(7, 14), 17), 14: 4, 15: 24}.items():
            sheet.set_row(row, height)
        book.header(sheet, "I7", ["Settings", "", ""], left=3, frozen=False)
        self._settings, self._chart_width, self._writers = 0, 7 * names_width + 534, list[AmountWriter]()
        self._is_one_sided = "FALSE"
        sheet.ignore_errors({"formula_differs": "A1:K22"})
        for row in range(16, 16 + FINDINGS_IN_VIEW):
            sheet.set_row(row, 55)
        book.styles.colour_statuses(sheet, f"I17:I{16 + FINDINGS_IN_VIEW}")
        sheet.print_area(0, 0, 15 + FINDINGS_IN_VIEW, 10)

    def warn(self, condition: str, warning: Live | str) -> None:
        """Replace the line under the title, where the condition holds. The first warning given comes first."""
        self._warnings.append((condition, warning))

    def setting(
        self, label: str, name: str, value: Any, note: Live | str, rule: dict[str, Any], number_format: str = "General"
    ) -> None:
        """A labelled, named and validated input cell."""
        book, row = self.book, 8 + self._settings
        self._settings += 1
        book.put(self.sheet, f"I{row}", label, book.styles("label"))
        look = book.styles("input", number_format, align="center", shrink=True)
        book.name(name, book.put(self.sheet, f"J{row}", value, look))
        book.put(self.sheet, f"K{row}", note, book.styles("note", indent=1))
        self.sheet.data_validation(f"J{row}", dict(rule))

    def set_level(
        self, name: str = "level", value: float = LEVEL, note: str = "How sure each range is. 80% gives narrower ones."
    ) -> None:
        rule = {"validate": "decimal", "criteria": "between", "minimum": 0.5, "maximum": 0.9999}
        rule |= {"error_message": "Enter a level from 50% to 99.99%, such as 95%."}
        self.setting("Level", name, value, note, rule, "0.0#%")
        self.level_cell = Live(name, value)
        points = Live(f'IF({name}="",95,IF({name}>1,{name},100*{name}))', round(100 * value))
        self.points = self.book.working("level_points", "The level, in points", points)

    def options(self, choices: Sequence[str], note: Live | str, value: str | None = None) -> None:
        """The Options cell. Also names `model_options`, for the functions that take no options about ranges."""
        message = "That is not on the list. Any option that the checks suggest works here."
        rule = {"validate": "list", "source": list(choices), "error_type": "information", "error_message": message}
        self.setting("Options", "options", value, note, rule)
        listed = 'SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(";"&TRIM(LOWER(options))&";",",",";"),"; ",";")," ;",";")'
        saved = f";{value or ''};".replace("; ", ";")
        kept = self.book.working("listed_options", "The options, each between semicolons", Live(listed, saved)).formula
        for option in _RANGE_OPTIONS:
            kept = f'SUBSTITUTE({kept},";{option};",";")'
        self._options = self.book.working("model_options", "Those that shape the model", Live(kept, saved)).value
        chosen = Live('IF(options="",""," Options: "&options&".")', f" Options: {value}." if value else "")
        self._notice = say("{rows}{chosen}", rows=self._notice, chosen=chosen)
        self._is_one_sided = has_option("one?sided")

    def all_options(self, more: str = "") -> Live:
        """The options for a call: those in the Options cell, and `more`."""
        return Live(f'options&"; {more}"' if more else "options", self._options + more)

    def model_options(self, more: str = "") -> Live:
        """The same without the options about ranges."""
        return Live(f'model_options&"{more}"' if more else "model_options", self._options + more)

    def call(self, function: Declaration, *arguments: Live) -> Live:
        """A call whose first two arguments are the ys and xs of the Data sheet."""
        return call(function, self.data.ys, self.data.xs, *arguments)

    def unit(self, spread: Live, sample_symbol: str = "", figures: int = 3, *, of_x: bool = False) -> None:
        """Write the setting for the currency or percent sign, and set up `amounts` to show `figures` of `spread`."""
        data, self._symbol = self.data, sample_symbol
        header, column = (data.x_name, data.x_column) if of_x else (data.y_name, data.y_column)
        is_money = write_symbol(self.book, header, column, sample_symbol)
        hint = "Your data are formatted as money. Choose or type their sign here."
        note = unless(is_money, hint, say("The sign of the results. Choose one, or type any, such as CHF."))
        self.book.where(self.sheet, f"K{8 + self._settings}", f'$K${8 + self._settings}="{hint}"', **_ALARM)
        rule = {"validate": "list", "source": [*SYMBOLS, "none"], "show_error": False}
        self.setting("Currency or %", "unit", None, note, rule)
        self.amounts = AmountWriter(self.book, "amount", spread, sample_symbol, figures)
        self._writers.append(self.amounts)

    def round_totals(self, lower: Live, upper: Live) -> None:
        """Set up `totals`. They are far larger than the data, and get only the digits that this range supports."""
        width = f"MAX({upper.formula}-{lower.formula},ABS({upper.formula})/1000)"
        self.totals = AmountWriter(self.book, "total", Live(width, upper.value - lower.value), self._symbol, 2)
        self._writers.append(self.totals)

    def target(self, label: str, value: float, note: str) -> None:
        self.setting(label, "target", until_pasted(value), note, ANY_NUMBER, TYPED)

    @property
    def level(self) -> Live:
        """The share between the two bounds, as text. Two one-sided 80% bounds hold 60%."""
        formula = f'IF({self._is_one_sided},ROUND(2*level_points-100,6),level_points)&"%"'
        return Live(formula, f"{self.points.value}%")

    def expected(self) -> Live:
        """What to call the fit."""
        is_median = f"AND(OR({has_option('log y')},{has_option('adaptive')}),NOT({has_option('mean')}))"
        return unless(is_median, "Median", say("Expected"))

    def bounds(self, subject: str = "") -> list[Live]:
        """Headers such as "95% range from" or "One case, 95% from", and "80% sure at least" for a one-sided bound."""
        first_line = f"{subject},{{line}}" if subject else ""
        two_sided = f"{first_line}{{p}}% " if subject else "{p}% range{line}"
        one_sided = f"{first_line}{{p}}% " if subject else "{p}% sure{line}"
        parts = {"p": self.points, "line": LINE_BREAK}
        return [
            unless(self._is_one_sided, say(one_sided + alone, **parts), say(two_sided + paired, **parts))
            for paired, alone in (("from", "at least"), ("to", "at most"))
        ]

    def ends(self) -> list[Live]:
        """Headers for a range that is never one-sided."""
        return [say(f"{{p}}% range {end}", p=self.points) for end in ("from", "to")]

    def both_bounds(self) -> list[Live]:
        return [*self.bounds("One case"), *self.bounds("Average")]

    def headline(self, first: Live, second: Live, fallback: Live | str = NO_ANSWER) -> None:
        self.book.put(self.sheet, "A4", or_else(first, fallback), self.book.styles("answer", font_size=13))
        second = unless(f"A4={formula_of(fallback)}", "", second)
        self.book.put(self.sheet, "A5", or_else(second, ""), self.book.styles("text"))

    def with_range(self, opening: Live, low: Live, high: Live) -> Live:
        return say("{opening}. The {p} range is {low} to {high}.", opening=opening, p=self.level, low=low, high=high)

    def odds(self, pattern: str, target: Live, share: Live, label: str = "target") -> Live:
        """`pattern` with its `{target}` and `{chance}` or, while the Target cell is empty, an invitation to fill it."""
        invitation = f"Enter a {label} under Settings to see the chance of meeting it."
        return unless(NO_TARGET, invitation, say(pattern, target=target, chance=chance(share)))

    def prediction(self, name: str, row: Sequence[float], first_column: str) -> None:
        """The headline for the table's first row, whose fit, PI and CI run from `first_column`."""
        names = ("fit", "low", "high", "mean_low", "mean_high")
        parts = dict(zip(names, self.amounts.said_along(first_column, 8, row), strict=True))
        parts |= {"who": Live('IF(A8="","First scenario",A8)', name), "what": self.data.y_name, "p": self.level}
        self.headline(
            say("{who}: expect {what} of about {fit}, and between {low} and {high} in {p} of such cases.", **parts),
            say("The average of many such cases is known more closely: {mean_low} to {mean_high}.", **parts),
        )

    def table(self, labels: Sequence[str | Live]) -> None:
        self.book.header(self.sheet, "A7", labels, frozen=False)

    def cells(self, corner: str, content: Any, digits: str | None = None, role: Role = "cell") -> str:
        """Write part of the table. Column A is for names."""
        if corner.startswith("A"):
            return self.book.put(self.sheet, corner, content, self.book.styles(role, shrink=True, align="left"))
        return self.numbers(self.sheet, corner, content, digits, role)

    def numbers(
        self, sheet: Worksheet, corner: str, content: Any, digits: str | None = None, role: Role = "cell"
    ) -> str:
        """Write results on any sheet: in the number format `digits`, or else as amounts."""
        if digits is None:
            return self.amounts.put(sheet, corner, content, role)
        return self.book.put(sheet, corner, content, self.book.styles(role, digits, align="right", shrink=True))

    def mirror(self, corner: str, source: str, rows: Rows, digits: str | None = None) -> None:
        """Show the first rows of a block on another sheet, which starts at `source`, such as "Unknowns!A5"."""
        sheet, _, first = source.partition("!")
        self.cells(corner, linked(sheet, first, pad(rows, TABLE_ROWS), inputs=True), digits)

    def key(self, *lines: Live | str) -> None:
        """Notes on how to read the table, at the foot of the settings."""
        for row, line in enumerate(lines, 15 - len(lines)):
            self.book.put(self.sheet, f"I{row}", line, self.book.styles("note"))

    def chart(self, heading: Live, chart: Any, alt_text: str) -> None:
        self.book.put(self.sheet, "A16", heading, self.book.styles("heading", font_size=12))
        charts.place(self.sheet, 16, 0, chart, alt_text, (self._chart_width, 436))

    def findings_heading(self, heading: Live | str) -> None:
        self.book.put(self.sheet, "I16", heading, self.book.styles("heading", font_size=12))

    def finding(self, index: int, *cells: Live | str) -> None:
        """A status, topic and sentence beside the chart."""
        for letter, cell, look in zip("IJK", cells, _finding_looks(self.book), strict=True):
            self.book.put(self.sheet, f"{letter}{17 + index}", cell, look)

    def checks(self, x0: Live, options: Live, advice: Sequence[tuple[str, str]] = ()) -> None:
        """REG_CHECK in full on the Checks sheet, and its worst findings here.

        `advice` pairs remedies that this template cannot follow with what to say instead.
        """
        found = self.call(reg_check, x0, self.level_cell, options)
        book = self.book
        sheet = book.start_sheet("Checks", "What REG_CHECK finds, worst first. It also explains any error.")
        book.header(sheet, "A4", ["Status", "Topic", "Finding"], [10, 20, 135], left=3)
        titles = {"check_status": "Status", "check_topic": "Topic", "check_finding": "Finding"}
        book.chart_columns(titles, padded(found, _FINDINGS))
        # The last findings say which other functions refuse an option, and that is no concern of a reader.
        shown = pad([row for row in found.value if row[1] != "Options"], _FINDINGS)
        texts = 'check_status:check_finding&""'
        swaps = dict((*_REWORDED, *advice))
        for words in sorted(swaps, key=len, reverse=True):  # a short one may be part of a long one
            instead = swaps[words]
            texts = f"SUBSTITUTE({texts},{quoted(words)},{quoted(instead)})"
            shown = [[cell.replace(words, instead) for cell in row] for row in shown]
        everything = Live(f'IF(check_topic&""="Options","",{texts})', shown)
        for row in range(4, 4 + _FINDINGS):
            sheet.set_row(row, 30)
        book.name("findings", book.put(sheet, "A5", everything, _finding_looks(book)))
        book.styles.colour_statuses(sheet, f"A5:A{4 + _FINDINGS}")
        sheet.fit_to_pages(1, 1)
        more = f'INDEX(findings,{FINDINGS_IN_VIEW + 1},3)<>""'
        short, long = "Can I trust this?", "Can I trust this? More on the Checks sheet"
        self.findings_heading(Live(f'IF({more},"{long}","{short}")', long if shown[FINDINGS_IN_VIEW][2] else short))
        book.put(self.sheet, "I17", linked("Checks", "A5", shown[:FINDINGS_IN_VIEW]), _finding_looks(book))

    def finish(self, answers: str, own_data: str, about: dict[str, str]) -> bytes:
        """Write the About sheet, and return the file."""
        notice = self._notice
        for condition, warning in reversed(self._warnings):
            notice = unless(condition, warning, notice)
        self.book.put(self.sheet, "A2", notice, self.book.styles("subtitle"))
        for writer in self._writers:
            writer.finish()
        topics: dict[str, str | Live] = {"What it answers": answers, "Your data": f"{PASTING} {own_data}", **about}
        topics.setdefault("Needs", NEEDS_ADD_IN)
        topics["Source"] = unless("pasted", "Your own data, on the Data sheet.", say(self.data.source))
        return self.book.finish(topics)


def has_option(option: str) -> str:
    """The condition that the Options cell holds it. `?` stands for any character."""
    return f'ISNUMBER(SEARCH(";{option};",listed_options))'


def _finding_looks(book: Book) -> list[Any]:
    return [
        book.styles("label", align="center", top=2, bottom=2, border_color="#FFFFFF"),
        book.styles("label", font_size=10, text_wrap=True, indent=1),
        book.styles("text", font_size=10, text_wrap=True, indent=1),
    ]
