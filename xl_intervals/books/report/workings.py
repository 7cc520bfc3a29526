"""The formulas behind What if: a column for each scenario, running down from its inputs to its intervals.

All scenarios have the same formulas. Each is written once, with @ for the letter of the scenario's column.
"""

from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import xl_col_to_name, xl_range_abs, xl_rowcol_to_cell

from xl_intervals.books.report.page import Page
from xl_intervals.books.report.streamed import cell_text
from xl_intervals.books.style import Format, Styles, Worksheet
from xl_intervals.core.methods.outcomes.links import RARE_SKEW
from xl_intervals.study.calculator import ROUNDING, SCENARIOS, Calculator
from xl_intervals.wording.document import ListColumn
from xl_intervals.wording.report.what_if import CalculatorWords, InputRow

SHEET = "Workings"
FITS = "Group fits"
_CONSTANTS = SCENARIOS + 2  # the first column to the right of the scenarios


def scenario_header(title: str) -> list[ListColumn]:
    return [ListColumn(title, []), *(ListColumn(f"Scenario {s + 1}", [], "0") for s in range(SCENARIOS))]


def write_across(page: Page, formula: str, saved: Sequence[Any], cell_format: Format) -> str:
    """Fill the current row's scenario columns, and move on. Returns the row's cell, such as "@12"."""
    for column, value in enumerate(saved, 1):
        own = "=" + formula.replace("@", xl_col_to_name(column))
        page.sheet.write_formula(page.row, column, own, cell_format, value if value == value else "")
    page.row += 1
    return f"@{page.row}"


class Workings:
    """`typed` has the cell of each input on What if. Once written, `cells` has that of each result, by its step."""

    def __init__(
        self, sheet: Worksheet, styles: Styles, calculator: Calculator, words: CalculatorWords, typed: list[str]
    ) -> None:
        self._calculator, self._fit, self._words, self._typed = calculator, calculator.fits[0], words, typed
        self._constants, self._constants_placed = self._fit.constants().tolist(), 0
        self._number = styles("text", "[=0]0;[=1]0;0.0000E+00", align="right")
        steps = ListColumn("Step", ["x" * 44, *self._fit.basis.design.names()], widest=320)
        self._page = Page(sheet, styles, [steps, *[ListColumn("Scenario 8", [-1.2345e-100], "0.0000E+00")] * SCENARIOS])
        widest = max(self._fit.basis.design.size, *map(len, self._fit.basis.constants()))
        self._next_list = _CONSTANTS + 2 + widest  # the next free column for a list of labels
        sheet.set_column_pixels(_CONSTANTS, self._next_list + len(typed), 104)
        self._group_start = ""  # the cell that says where the chosen group's constants begin
        self.saved, self.cells = calculator.steps(), dict[str, str]()
        self.lists: dict[int | None, str] = {}  # the range of each category's labels; None for the groups

    def write(self) -> None:
        page, basis, saved, calculator = self._page, self._fit.basis, self.saved, self._calculator
        inputs = self._words.inputs[: calculator.x.shape[1]]
        page.say("Workings", "title")
        page.say("The formulas behind What if. Nothing here needs changing.", "subtitle")
        page.heading("The fit")
        has_group = self._choose_group() if self._words.by else "TRUE"
        height, sigma = map(self._scalar, ("Height", "Residual standard error, s"))
        df = self._scalar("Degrees of freedom, or 0 if s is known")
        rare_side = self._scalar("Rare outcome: 1 for yes, -1 for no, or 0")
        tails = "2*(1-Level)" if calculator.coverage.one_sided else "(1-Level)"
        quantile = f"IF({df}>0,TINV({tails},{df}),NORMSINV(1-{tails}/2))"
        quantile = f'IF(ISNUMBER(Level),IF(AND(Level>=0.5,Level<1),{quantile},""),"")'
        t = self._scalar("Multiplier, t", quantile, saved["t"][0])

        self._header("Inputs as numbers", "Lowest", "Highest")
        values = [self._input(at, one) for at, one in enumerate(inputs)]
        has_all = f"COUNT({_run(values)})={len(values)}"
        self._header("Outside the data")
        outside = []
        for one, x, is_outside in zip(inputs, values, saved["outside"].T, strict=True):
            low, high = _beside(x, 0), _beside(x, 1)
            outside.append(self._row(one.title, f"IF(ISNUMBER({x}),IF(OR({x}<{low},{x}>{high}),1,0),0)", is_outside))
        self._header("Constants of each input", "Constants")
        constants = []
        for one, own in zip(inputs, basis.constants(), strict=True):
            row = self._row(one.title, "", [], constants=len(own))
            constants.append([_beside(row, at) for at in range(len(own))])
        self._header("Terms, z", "Coefficient", "Factor")
        terms = [
            self._row(name, f"IF({has_all},{formula},0)", z, constants=1 + basis.design.size)
            for name, formula, z in zip(
                basis.design.names(), basis.formulas(values, constants), saved["z"].T, strict=True
            )
        ]
        self._header("z times the factor", "Determined")
        turned = [
            self._row(f"Column {at}", f"SUMPRODUCT({_run(terms)},{_run_beside(terms, at)})", column, constants=1)
            for at, column in enumerate(saved["turned"].T, 1)
        ]

        self._header("Results")
        determined, squares = _run_beside(turned, 0), f"{_run(turned)},{_run(turned)}"
        self._step("h", "Leverage, h", f"SUMPRODUCT({determined},{squares})")
        typed_weight = "1" if calculator.weights is None else "IF(ISNUMBER({0}),{0},0)".format(self._typed[len(inputs)])
        weight = self._step("weight", "Weight", typed_weight)
        complete = self._step(
            "complete", "Has every input", f"IF(AND({has_all},{weight}>0,ISNUMBER({t}),{has_group}),1,0)"
        )
        is_determined = f"SUMPRODUCT(1-{determined},{squares})<={ROUNDING:G}*SUMSQ({_run(terms)})"
        self._step("answered", "The data determine it", f"IF({is_determined},{complete},0)")
        self._step("inputs outside", "Inputs outside the data", f"SUM({_run(outside)})")
        self._results(f"{height}+SUMPRODUCT({_run(terms)},{_run_beside(terms, 0)})", t, sigma, df, rare_side)
        page.sheet.print_area(0, 0, min(page.row, 70), SCENARIOS)

    def _results(self, fit: str, t: str, sigma: str, df: str, rare_side: str) -> None:
        calculator, back = self._calculator, self._calculator.scale.back_formula
        h, weight = self.cells["h"], self.cells["weight"]

        def result(key: str, label: str, formula: str) -> str:
            return self._step(key, label, f'IF({self.cells["answered"]}=1,{formula},"")')

        centre = result("centre", "Fit, on the model's scale", fit)
        spread = result("spread", "Spread of a new value, s·√(1/weight + h)", f"{sigma}*SQRT(1/{weight}+{h})")
        result("fit", "Expected", back(f"{centre}+{sigma}^2/{weight}/2" if calculator.gives_mean else centre))
        below = above = f"{t}*{sigma}*SQRT({h})"
        if not calculator.has_pi:
            drawn_in = f"LN(1+{RARE_SKEW}*{above})/{RARE_SKEW}"
            below, above = (f"IF({rare_side}={side},{drawn_in},{above})" for side in (-1, 1))
        result("ci low", "CI low, fit - t·s·√h", back(f"{centre}-{below}"))
        result("ci high", "CI high", back(f"{centre}+{above}"))
        if calculator.has_pi:
            result("pi low", "PI low, fit - t·spread", back(f"{centre}-{t}*{spread}"))
            result("pi high", "PI high", back(f"{centre}+{t}*{spread}"))
            target = self._typed[-1]
            score = f'IF(ISNUMBER({target}),IFERROR(({centre}-{calculator.scale.formula(target)})/{spread},""),"")'
            score = result("score", "Spreads above the target", score)
            chance = f'IF(ISNUMBER({score}),0.5+SIGN({score})*(0.5-TDIST(ABS({score}),{df},1)),"")'
            result("chance", "Chance to reach the target", chance)

    def _choose_group(self) -> str:
        """Returns the condition that the typed group exists."""
        names = [fit.name for fit in self._calculator.fits]
        number = self._scalar("Group number", self._position(None, "Groups", names, "Group"), 1)
        start = f"IF(ISNUMBER({number}),{number}-1,0)*{len(self._constants)}"
        self._group_start = self._scalar(f"Its start on {FITS}", start)
        return f"ISNUMBER({number})"

    def _position(self, key: int | None, title: str, labels: Sequence[str], cell: str) -> str:
        """Write a list of labels, and return a formula for the place of a typed one in it."""
        sheet, column = self._page.sheet, self._next_list
        sheet.write_string(2, column, cell_text(title), self._page.styles("label"))
        for row, label in enumerate(labels, 3):
            sheet.write_string(row, column, cell_text(label))
        self.lists[key], self._next_list = xl_range_abs(3, column, 2 + len(labels), column), column + 1
        matches = f'({self.lists[key]}={cell}&"")'  # MATCH would take * and ? in a label for wildcards
        return f'IF(SUMPRODUCT({matches}*1)=1,SUMPRODUCT({matches}*ROW({self.lists[key]}))-3,"")'

    def _input(self, at: int, one: InputRow) -> str:
        cell, x = self._typed[at], self._calculator.x[:, at]
        if one.labels:
            return self._row(one.title, self._position(at, one.title, one.labels, cell), x + 1, constants=2)
        value = f'IF({cell}>0,{cell},"")' if one.is_positive else cell
        return self._row(one.title, f'IF(ISNUMBER({cell}),{value},"")', x, constants=2)

    def _header(self, title: str, *constants: str) -> None:
        self._page.gap(12)
        for at, name in enumerate(constants, _CONSTANTS):
            self._page.put(at, name, "header", "General")
        self._page.header(scenario_header(title))

    def _step(self, key: str, label: str, formula: str) -> str:
        self.cells[key] = self._row(label, formula, self.saved[key])
        return self.cells[key]

    def _row(self, label: str, formula: str, saved: Any, constants: int = 0) -> str:
        self._page.put(0, label, "text")
        self._place_constants(_CONSTANTS, constants)
        return write_across(self._page, formula, list(map(float, saved)), self._number)

    def _scalar(self, label: str, formula: str = "", saved: float = 0) -> str:
        """A row with one value for all scenarios: a formula, or else the fit's next constant."""
        self._page.put(0, label, "text")
        self._place_constants(1, 0 if formula else 1)
        write_across(self._page, formula, [saved] if formula else [], self._number)
        return f"$B${self._page.row}"

    def _place_constants(self, first_column: int, count: int) -> None:
        """Put the fit's next constants in the current row: as numbers, or looked up for the chosen group."""
        sheet, row = self._page.sheet, self._page.row
        for column in range(first_column, first_column + count):
            value = self._constants[self._constants_placed]
            self._constants_placed += 1
            if self._words.by:
                formula = f"=INDEX(Group_fits,{self._group_start}+{self._constants_placed})"
                sheet.write_formula(row, column, formula, self._number, value)
            else:
                sheet.write_number(row, column, value, self._number)


def _run(cells: list[str]) -> str:
    return f"{cells[0]}:{cells[-1]}"


def _beside(cell: str, constant: int) -> str:
    """The cell of one of the constants in the same row."""
    return xl_rowcol_to_cell(int(cell.removeprefix("@")) - 1, _CONSTANTS + constant, True, True)


def _run_beside(cells: list[str], constant: int) -> str:
    return _run([_beside(cell, constant) for cell in cells])
