"""Other models for the same table, from a stepwise search on each scale of y and for each kind of outcome."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.drivers.space import in_small_units
from xl_intervals.core.scale import LOG
from xl_intervals.core.search.pool import Pool
from xl_intervals.core.search.stepwise import DROPPED, SearchChoices, Shape, search
from xl_intervals.core.terms import Design, Factor, Number, Spline
from xl_intervals.core.terms.spline import knots_for
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import tidy
from xl_intervals.inputs.columns import Column, read_column
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import FILTERED, NOT_DATA, Table, find_predictor
from xl_intervals.model.methods import Method, fit_method
from xl_intervals.model.outcomes import kinds_of

MAX_DRIVERS = 30
# The steps are chosen on an even sample of a larger table, which shows all that is worth adding.
_MOST_ROWS, _MOST_VALUES = 10_000, 75_000
_FEWEST_VALUES_TO_CURVE = 6
_FEWEST_ROWS_OF_LABEL, _FEWEST_ROWS_OF_TWO_LABELS = 8, 3  # for an interaction
_PLAIN_NAME = re.compile(r'[^,;*:="]{1,30}')
_LONGEST_TEXT = 255  # that Excel takes between quotes, or in a cell of an array


class Proposal(NamedTuple):
    options: Options
    added: Options  # the part of them that was not given
    kept: tuple[int, ...]  # the predictors that it does not drop

    def fit(self, table: Table) -> Method:
        return fit_method(table if len(self.kept) == len(table.predictors) else table.only(self.kept), self.options)


def proposals(
    method: Method,
    *,
    droppable: Collection[int] = (),
    frozen: Collection[int] = (),
    caution: float = 1.0,
    other_methods: bool = True,
    most_steps: int | None = None,
) -> list[list[Proposal]]:
    """The steps of each search, from its start to its best. The first starts at the model as given.

    `frozen` predictors keep their form and enter no product.
    """
    table, linearised = method.table, method.linearised()
    regression, drivers = linearised.regression, linearised.columns or list(range(len(table.predictors)))
    others = [column for column in range(len(table.predictors)) if column not in drivers]
    if others:  # such as an exposure, which every model keeps. From here on, columns count among the drivers
        table = table.only(drivers)
        droppable, frozen = ([drivers.index(at) for at in each if at in drivers] for each in (droppable, frozen))
    rows = _sample(table)
    x, design = table.x[rows], regression.design
    forms = [{"": factor} if factor.column in frozen else _forms(table, design, factor) for factor in design.factors]
    columns = [[_columns(design, form, x) for form in own.values()] for own in forms]
    given = frozenset((min(term.predictors), max(term.predictors)) for term in design.terms if len(term.predictors) > 1)
    free = [column for column in range(len(forms)) if column not in frozen]
    choices = SearchChoices(
        Shape((0,) * len(forms), given),
        [list(map(len, own)) for own in columns],
        frozenset(droppable) - _named(table, method.options, design),
        frozenset(pair for pair in combinations(free, 2) if _may_interact(design, x, *pair)),
    )
    spellings = [[name_in_options(table, column, short) for column in range(len(forms))] for short in (False, True)]
    paths, pool, pool_weights = [], None, None
    for start, started in _starts(method, other_methods):
        fit = started.linearised().regression
        if pool is None or fit.weights is not pool_weights:
            pool_weights = fit.weights
            pool = Pool(columns, None if fit.weights is None else fit.weights[rows], design.intercept)
        shapes = islice(search(pool, fit.y[rows], choices, caution), most_steps)
        found = (_proposal(method, start, shape, given, forms, spellings) for shape in shapes)
        first, *steps = (
            each._replace(kept=tuple(sorted(others + [drivers[at] for at in each.kept]))) for each in found
        )
        paths.append([first, *(step for step in steps if len(step.options.text) <= _LONGEST_TEXT)])
    return paths


def _starts(method: Method, other_methods: bool) -> Iterator[tuple[dict[str, Any], Method]]:
    """The model as given, and with each switch that suits its y."""
    yield {}, method
    table, options = method.table, method.options
    has_scale = options.log_y or options.no_intercept or options.adaptive  # which tries logs by itself
    may_log = not has_scale and _has_logs(table, read_column(table.ys, 0))
    switches: list[dict[str, Any]] = [{"log_y": True}] if may_log else []
    if other_methods and options.method == "textbook" and not options.log_y:
        switches += [{kind: True} for kind in kinds_of(table)]
    for switch in switches:
        try:
            yield switch, fit_method(table, replace(options, **switch))
        except IntervalError:
            continue


def _has_logs(table: Table, column: Column) -> bool:
    """In every row that may come to count: a drop brings back the rows where only that column was missing."""
    unfit = column.values <= 0
    for reason in (FILTERED, *NOT_DATA):
        unfit[table.left_out.get(reason, [])] = False
    return not unfit.any()


def _sample(table: Table) -> Ints:
    """The same rows, whatever their order in the sheet."""
    count, most = len(table.y), min(_MOST_ROWS, _MOST_VALUES // max(len(table.predictors), 1))
    if count <= most:
        return np.arange(count)
    return np.lexsort((table.x[:, 0], table.y))[(2 * np.arange(most, dtype=np.int64) + 1) * count // (2 * most)]


def _forms(table: Table, design: Design, given: Factor) -> dict[str, Factor]:
    """A driver as given, and then by the option that would change it."""
    forms = {"": given}
    if type(given) is Number and given.column != design.curved:
        values = given.values(table.x)
        distinct = len(np.unique(values))
        predictor = table.predictors[given.column]
        is_amount = distinct > 2 and not (predictor.is_date or predictor.periods)
        if (
            is_amount
            and given.scale is not LOG
            and _has_logs(table, read_column(table.xs, given.column, predictor.spelling))
        ):
            forms["log"] = replace(given, scale=LOG)
        if distinct >= _FEWEST_VALUES_TO_CURVE and (knots := knots_for(values)):
            forms["curve"] = Spline(given.column, given.name, given.scale, knots)
    return forms


def _columns(design: Design, factor: Factor, x: Floats) -> Floats:
    column = factor.column
    if factor is design.factors[column] and (column == design.curved or not design.intercept):
        return design.columns(*in_small_units(design, x))[design.spans[column]]
    return factor.columns(x)


def _named(table: Table, options: Options, design: Design) -> set[int]:
    """The drivers that the given options rest on."""
    named = {column for term in design.terms if len(term.factors) > 1 for column in term.predictors}
    for name in chain(options.log, options.category, *options.shaped.values()):
        with suppress(IntervalError):  # it may name a column of groups
            named.add(find_predictor(table, name, ""))
    if options.log_x:
        named |= set(design.logged[:1])
    if options.baseline or options.no_intercept:
        named |= {column for column, labels in enumerate(design.levels) if labels}
    return named


def _may_interact(design: Design, x: Floats, first: int, second: int) -> bool:
    """Only where every label, or pair of labels, has rows enough to answer for it."""
    categories = [column for column in (first, second) if design.levels[column]]
    if not categories:
        return True
    sizes = [design.levels[column] for column in categories]
    cells = np.ravel_multi_index(tuple(x[:, categories].T.astype(np.intp)), sizes)
    fewest = _FEWEST_ROWS_OF_LABEL if len(categories) == 1 else _FEWEST_ROWS_OF_TWO_LABELS
    return bool(np.bincount(cells, minlength=int(np.prod(sizes))).min() >= fewest)


def _proposal(
    method: Method,
    start: dict[str, Any],
    shape: Shape,
    given: frozenset[tuple[int, int]],
    forms: list[dict[str, Factor]],
    spellings: list[list[str]],
) -> Proposal:
    kept = tuple(column for column, form in enumerate(shape.forms) if form != DROPPED)
    changes = ["drop" if form == DROPPED else list(own)[form] for own, form in zip(forms, shape.forms, strict=True)]
    for names in spellings:
        added: dict[str, Any] = {
            option: tuple(name for name, change in zip(names, changes, strict=True) if change == option)
            for option in ("log", "curve", "drop")
        }
        added["interact"] = tuple(f"{names[first]}*{names[second]}" for first, second in sorted(shape.pairs - given))
        joined = {option: getattr(method.options, option) + more for option, more in added.items()}
        options = replace(method.options, **start, **joined)
        if len(options.text) <= _LONGEST_TEXT:
            break
    return Proposal(options, Options(**start, **added), kept)


def name_in_options(table: Table, column: int, by_position: bool = False) -> str:
    """Its header, or its position where the header is missing, repeats, or holds a sign that options use."""
    predictor = table.predictors[column]
    header = tidy(predictor.name)
    is_plain = predictor.has_header and header.isprintable() and _PLAIN_NAME.fullmatch(header)
    # A header such as "2" hides the position 2, which "02" still names.
    names = [f"{predictor.position + 1:0{digits}}" for digits in (1, 2, 3, 4)]
    for name in [header, *names] if is_plain and not by_position else names:
        with suppress(IntervalError):
            if find_predictor(table, name, "") == column:
                break
    return name
