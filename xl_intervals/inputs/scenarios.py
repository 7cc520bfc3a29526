"""The scenarios to answer, and the values that go with them. Each row keeps its place, though some ask nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.errors import NUM, VALUE, IntervalError
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.columns import Column, Kind, read_column
from xl_intervals.inputs.faults import refuse_faults
from xl_intervals.inputs.predictors import ALL_GROUPS, Predictor
from xl_intervals.inputs.table import NOT_DATA, Table
from xl_intervals.inputs.table.headers import find_header
from xl_intervals.inputs.table.stand_ins import without_missing
from xl_intervals.inputs.table.summaries.plans import proposed_totals, totals_among_scenarios

_HIGHEST_HEADER = 20


@dataclass(slots=True, eq=False)
class Scenarios:
    """A row of x for each row of the source, in original units; NaN where that row has no usable value."""

    x: Floats
    source: Block
    blank: Mask | None = None  # rows that ask nothing: empty ones, titles, headers, totals. None if x has no NaN
    label_row: int | None = None
    first_row: int = 0
    of_data: bool = False  # x0 was omitted, so these are the table's own rows
    order: list[int] | None = None  # the source's column for each predictor, if matched by name
    problems: dict[int, Ints] = field(default_factory=dict)  # by predictor: rows with a missing value or unseen label
    totals: Sequence[int] = ()  # rows that sum up the other scenarios, and so are blank

    @property
    def complete(self) -> Mask:
        return np.asarray(~np.isnan(self.x).any(axis=1))

    def source_column(self, predictor: int) -> int:
        return predictor if self.order is None else self.order[predictor]


def read_scenarios(table: Table, x0: Block) -> Scenarios:
    predictors, (count, width) = table.predictors, x0.numbers.shape
    if codes := table.missing and [code for code in table.missing if code != "0"]:  # a 0 is asked on purpose
        x0 = without_missing(x0, codes)
    is_plain = not (x0.others or x0.names or table.given_names) and width == len(predictors)
    if is_plain and all(map(_takes_numbers_as_they_are, predictors)) and not _may_hold_totals(x0.numbers):
        return Scenarios(x0.numbers, x0)

    label_row, order = _match_columns(table, x0)
    first = 0 if label_row is None else label_row + 1
    scenarios = Scenarios(np.empty((count, len(predictors))), x0, np.ones(count, bool), label_row, first, False, order)
    columns = _fill(scenarios, table)
    numeric = [column for column, predictor in zip(columns, predictors, strict=True) if not predictor.levels]
    may_have_units = x0.names and x0.locate and count > 1 and not table.as_is  # typed scenarios are read as is
    if may_have_units and any((column.kinds == Kind.NUMBER).any() for column in numeric):
        units = find_header(columns, numeric, is_named=True).first
        if not any(re.search("[1-9]", str(column.cell(row))) for column in numeric for row in range(units)):
            first = scenarios.first_row = units  # a file's row of units, and no scenario with a slip in it
    read = np.arange(count) >= first
    if x0.hidden is not None:
        read[x0.hidden] = False
    if count > 2 and not table.as_is:
        assert scenarios.blank is not None
        dropped = [read_column(x0, at) for at in x0.others if order and at not in order]
        scenarios.totals = totals_among_scenarios(table, scenarios.x, columns, dropped, read & ~scenarios.blank)
        read[scenarios.totals] = False
    for predictor, column in zip(predictors, columns, strict=True):
        may_be_header = label_row is None and count > 1 and column.kinds[0] == Kind.WORD
        remedy = " A header in x0 must repeat one in xs." if may_be_header else ""
        refuse_faults(column, read, Kind.ERROR if predictor.levels else Kind.WORD, remedy)
    return _close(scenarios, ~read)


def _may_hold_totals(x: Floats) -> bool:
    """A closing total is larger than the values just above it, which clears most scenarios without a sum."""
    for at in range(x.shape[1] if len(x) > 2 else 0):
        last = x.item(-1, at)
        is_larger = abs(x.item(-2, at)) < abs(last) > abs(x.item(-3, at))
        if is_larger and abs(sum(x[:, at].tolist()) - 2 * last) < 1e-6 * abs(last):
            return True
    return len(x) > 4 and any(proposed_totals(x))


def scenarios_of_data(table: Table) -> Scenarios:
    """Every row of the data, those left out of the fit too."""
    if table.used is None or len(table.used) == table.size:
        return Scenarios(table.x, table.xs, of_data=True)
    x = np.empty((table.size, len(table.predictors)))
    scenarios = Scenarios(x, table.xs, np.ones(table.size, bool), table.header_row, table.first_row, True)
    if table.per:
        x[:], scenarios.blank = table.xs.numbers, np.zeros(table.size, bool)
    elif table.left_out:
        _fill(scenarios, table)
    else:
        assert scenarios.blank is not None
        x[table.used], scenarios.blank[table.used] = table.x, False
    not_data = np.arange(table.size) < table.first_row
    for reason in NOT_DATA:
        not_data[table.left_out.get(reason, [])] = True
    return _close(scenarios, not_data)


def _takes_numbers_as_they_are(predictor: Predictor) -> bool:
    return not (predictor.levels or predictor.spelling.periods or predictor.per)


def _fill(scenarios: Scenarios, table: Table) -> list[Column]:
    assert scenarios.blank is not None
    columns = []
    for index, predictor in enumerate(table.predictors):
        column = read_column(
            scenarios.source, scenarios.source_column(index), predictor.spelling, table.x[:, index], scenarios.of_data
        )
        scenarios.x[:, index] = predictor.values_of(column)
        if index in table.groups and column.texts and not scenarios.of_data and "*" not in predictor.levels:
            stars = [code for code, text in enumerate(column.texts) if text.strip() == "*"]
            scenarios.x[np.isin(column.text_codes, stars), index] = ALL_GROUPS
        scenarios.blank &= column.kinds == Kind.BLANK
        columns.append(column)
    return columns


def _close(scenarios: Scenarios, not_asked: Mask) -> Scenarios:
    assert scenarios.blank is not None
    scenarios.blank |= not_asked
    scenarios.x[scenarios.blank] = np.nan
    failed = np.isnan(scenarios.x) & ~scenarios.blank[:, None]
    scenarios.problems = {index: failed[:, index].nonzero()[0] for index in np.flatnonzero(failed.any(axis=0)).tolist()}
    return scenarios


def _match_columns(table: Table, x0: Block) -> tuple[int | None, list[int] | None]:
    """x0's header row and its column for each predictor, where it names them or has columns that were dropped."""
    predictors, (count, width) = table.predictors, x0.numbers.shape
    names = table.given_names or tuple(predictor.name for predictor in predictors)
    is_named = any(predictor.has_header for predictor in predictors)
    if x0.names and (is_named or {fold(predictor.name) for predictor in predictors} <= set(map(fold, x0.names))):
        return None, _order(table, names, x0, list(x0.names))
    # A header that is also one of the labels, as "Promo" may be, proves nothing.
    headers = {fold(predictor.name) for predictor in predictors if predictor.has_header}
    headers -= {fold(label) for predictor in predictors for label in predictor.levels if headers}
    for row in range(min(count, _HIGHEST_HEADER) if headers else 0):
        cells = [x0.cell(row, column) for column in range(width)]
        if any(isinstance(cell, str) and fold(cell) in headers for cell in cells):
            dropped = set(range(len(names))) - {p.position for p in predictors} if width == len(names) else set()
            for column, cell in enumerate(cells):
                if column not in dropped and not (isinstance(cell, str) and fold(cell) in map(fold, names)):
                    raise IntervalError(
                        f"{x0.place(row, column)} holds {show(cell)} among its headers, but xs has no such predictor. "
                        f"Use {_listed(names)}."
                    )
            if width > len(names):
                break
            return row, _order(table, names, x0, [str(cell) for cell in cells])
        is_title = sum(cell is not None for cell in cells) <= 1 and not any(isinstance(c, float | int) for c in cells)
        if not is_title or (cells[0] is not None and len(names) == 1 and predictors[0].levels):
            break
    if width != len(names):
        beside = "row" if x0.across else "column"
        has = f"1 {beside}" if width == 1 else f"{width} {beside}s"
        needs = "is 1 predictor" if len(names) == 1 else f"are {len(names)} predictors"
        also = ", those left out too" if table.given_names else ""
        raise IntervalError(
            f"{x0.argument} has {has} but there {needs} ({_listed(names)}). Give a {beside} for each{also}."
        )
    return None, [predictor.position for predictor in predictors] if table.given_names else None


def _order(table: Table, names: Sequence[str], x0: Block, headers: list[str]) -> list[int]:
    given, wanted = [fold(header) for header in headers], [fold(name) for name in names]
    if given == wanted:
        return [predictor.position for predictor in table.predictors]
    for predictor in table.predictors:
        name = fold(predictor.name)
        if given.count(name) != 1 or wanted.count(name) != 1:
            problem = "two columns share the name" if name in given else "no column is named"
            raise IntervalError(
                f'In {x0.argument}, {problem} "{predictor.name}". Give one column for each of {_listed(names)}.'
            )
    return [given.index(fold(predictor.name)) for predictor in table.predictors]


def _listed(names: Sequence[str]) -> str:
    return ", ".join([*names[:8], "…"] if len(names) > 8 else names)


def read_values(block: Block, context: Floats | None = None) -> Scenarios:
    """One number for each row, such as targets or readings, with or without a header."""
    count, width = block.numbers.shape
    if width != 1:
        raise IntervalError(f"{block.argument} must be one value, one column or one row. Select a single one.")
    if not block.others:
        return Scenarios(block.numbers, block)
    column = read_column(block, 0, None, context)
    blank = column.kinds == Kind.BLANK
    top = int(blank.argmin())
    heading = column.cell(top) if column.kinds[top] == Kind.WORD and count > 1 else ""
    label_row = top if heading.strip()[:1].isalpha() else None
    first = 0 if label_row is None else top + 1
    refuse_faults(column, np.arange(count) >= first)
    return _close(Scenarios(column.values[:, None], block, blank, label_row, first), np.arange(count) < first)


def align_values(block: Block, scenarios: Scenarios, context: Floats | None = None) -> tuple[Floats, Mask]:
    """A value for each scenario, from one or from as many as there are scenarios, and which are blank."""
    given = read_values(block, context)
    values = given.x[:, 0]
    blank = np.zeros(len(values), bool) if given.blank is None else given.blank
    count, first = len(scenarios.x), scenarios.first_row
    if len(values) == 1:
        return np.repeat(values, count), np.repeat(blank, count)
    if len(values) == count and given.first_row <= first and np.isnan(values[:first]).all():
        return values, blank
    if len(values) - given.first_row == count - first:
        keep = slice(given.first_row, None)
        return np.append(np.full(first, np.nan), values[keep]), np.append(np.ones(first, bool), blank[keep])
    asked = "1 scenario" if count - first == 1 else f"{count - first:,} scenarios"
    raise IntervalError(
        f"{block.argument} has {len(values) - given.first_row:,} values for {asked}. "
        "Give one value, or one for each scenario."
    )


def new_weights_for(table: Table, scenarios: Scenarios, given: Block | None) -> Floats | float:
    """The weight of each new y; NaN where a row has none."""
    if given is not None:
        values = align_values(given, scenarios)[0]
        if (values < 0).any():
            raise IntervalError(
                f"{given.argument} holds {show(float(np.nanmin(values)))}, but a weight cannot be negative. "
                "Correct it.",
                NUM,
            )
        if len(given.numbers) == 1 and values[0] == 0:
            raise IntervalError(
                f"{given.argument} is 0, which would make the interval endless. Give a positive weight.", NUM
            )
        if len(given.numbers) > 1 or not np.isnan(values[0]):
            return np.where(values > 0, values, np.nan)
    if table.weights is None:
        return 1.0
    if table.weights.min() == table.weights.max():
        return float(table.weights[0])
    if scenarios.of_data and table.all_weights is not None:
        return np.where(table.all_weights > 0, table.all_weights, np.nan)
    raise IntervalError(
        "The weights differ from row to row, so the scatter of a new y depends on its own weight. "
        "Give new_weights: one value, or one for each scenario.",
        VALUE,
    )
