"""From a clean table and its options to a design, and to its least-squares fit."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.regression import Regression
from xl_intervals.core.scale import LOG, PLAIN
from xl_intervals.core.terms import Design, Factor, Label, Number
from xl_intervals.doors import by_door
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.options import OPTIONS, Family, Options, option_names
from xl_intervals.inputs.options.row import Option
from xl_intervals.inputs.table import Table, find_predictor

_OF_TERMS = option_names(Family.TERMS)
_MOST_INTERACTING = 4
_MOST_LABELS_SHOWN = 8


def regress(table: Table, options: Options) -> Regression:
    design = design_of(table, options)
    refuse_own_labels(table, design)
    regression = Regression(design, table.x, y_on_scale(table, options), table.weights)
    refuse_constant_drivers(table, regression)
    return regression


def refuse_own_labels(table: Table, design: Design) -> None:
    if len(table.y) in design.levels:
        labels = table.predictors[design.levels.index(max(design.levels))]
        raise IntervalError(
            f"Too few rows: {labels.name} is read as labels such as {show(labels.levels[0])}, "
            "and every row has its own. Give it as numbers or dates, or leave it out"
            + by_door(" of xs.", no_formula="."),
            NUM,
        )


def refuse_constant_drivers(table: Table, regression: Regression) -> None:
    if regression.rank == regression.design.intercept:
        first = table.predictors[0]
        others = ", and no other predictor varies" if len(table.predictors) > 1 else ""
        raise IntervalError(
            f"{first.name} is {show(first.levels[0] if first.levels else float(table.x[0, 0]))} in every usable row"
            f"{others}, so it can explain nothing. Choose drivers that vary from row to row.",
            NUM,
        )


def y_on_scale(table: Table, options: Options) -> Floats:
    if options.scale.needs_positive:
        refuse_not_positive(table.y, table.ys, 0, table.used, "log y")
    return options.scale.forward(table.y)


def design_of(table: Table, options: Options, columns: Sequence[int] | None = None) -> Design:
    """The terms for all predictors, or for these columns of x alone."""
    columns = range(len(table.predictors)) if columns is None else columns
    if _OF_TERMS.isdisjoint(options.names):
        return _plain_design(tuple([(table.predictors[at].name, table.predictors[at].levels) for at in columns]))
    choices = _TermChoices(table, options, columns)
    factors = [choices.factor(place) for place in range(len(columns))]
    first_numeric = next((factor for factor in factors if not isinstance(factor, Label)), None)
    if first_numeric is None and (options.degree > 1 or options.log_x):
        name = "log x" if options.log_x else "degree"
        raise IntervalError(f'The option "{name}" needs a numeric predictor, but all hold labels. Remove it.')
    if options.degree > 1 and first_numeric and first_numeric.column in choices.kinds:
        raise _both_bend("degree", choices.kinds[first_numeric.column].name, first_numeric.name)
    return Design(factors, options.degree, not options.no_intercept, list(map(choices.interaction, options.interact)))


def _both_bend(first: str, second: str, predictor: str) -> IntervalError:
    return IntervalError(f'The options "{first}" and "{second}" both bend {predictor}. Keep one of them.')


@lru_cache(maxsize=64)
def _plain_design(predictors: tuple[tuple[str, tuple[str, ...]], ...]) -> Design:
    """Remembered, since making it costs as much as a small fit."""
    return Design(
        [Label(at, name, labels=labels) if labels else Number(at, name) for at, (name, labels) in enumerate(predictors)]
    )


def log_option(options: Options) -> str:
    """The option to name where a predictor has no log."""
    return "log x" if options.log_x else "log"


def refuse_not_positive(values: Floats, source: Block, column: int, rows: Ints | None, option: str) -> None:
    if (values <= 0).any():
        position = int((values <= 0).argmax())
        row = position if rows is None else int(rows[position])
        raise IntervalError(
            f"{source.place(row, column)} holds {show(source.cell(row, column))}, "
            f'but "{option}" needs values above zero. Leave that row out, or remove the option.',
            NUM,
        )


class _TermChoices:
    """The options that name predictors, as places among `columns`."""

    def __init__(self, table: Table, options: Options, columns: Sequence[int]) -> None:
        self._table, self._options, self._columns = table, options, columns
        self._logged = {self._numeric("log", name) for name in options.log}
        self.kinds: dict[int, Option] = {}  # of the numbers that are no straight line
        for keyword, names in options.shaped.items():
            for name in names:
                option = OPTIONS[keyword]
                place = self._numeric(option.name, name)
                if self.kinds.setdefault(place, option) is not option:
                    raise _both_bend(self.kinds[place].name, option.name, table.predictors[columns[place]].name)
        self._baselines: dict[int, int] = {}
        for place, code in map(self._baseline, options.baseline):
            if self._baselines.setdefault(place, code) != code:
                name = table.predictors[columns[place]].name
                raise IntervalError(f"The options give {name} two baselines. Keep one of them.")

    def factor(self, place: int) -> Factor:
        table, column = self._table, self._columns[place]
        predictor, values = table.predictors[column], table.x[:, column]
        if predictor.levels:
            return Label(place, predictor.name, labels=predictor.levels, baseline=self._baselines.get(place, 0))
        scale = PLAIN
        if place in self._logged or (self._options.log_x and not ((values == 0) | (values == 1)).all()):
            refuse_not_positive(values, table.xs, column, table.used, log_option(self._options))
            scale = LOG
        if place not in self.kinds:
            return Number(place, predictor.name, scale)
        make = import_module(f"xl_intervals.core.terms.{self.kinds[place].factor}").make
        return make(place, predictor.name, scale, scale.forward(values))

    def interaction(self, text: str) -> list[int]:
        names = text.split("*")
        places = [self._place("interact", name.strip()) for name in names] if len(names) > 1 else []
        if not 2 <= len(set(places)) == len(names) <= _MOST_INTERACTING:
            raise IntervalError(
                f"The option interact={show(text)} must name 2 to {_MOST_INTERACTING} different predictors, as in "
                '"interact=Spend*Region" or "interact=1*2".'
            )
        return places

    def _place(self, option: str, name: str) -> int:
        column = find_predictor(self._table, name, option)
        if column not in self._columns:
            raise IntervalError(
                f"The option {option}={show(name)} names {self._table.predictors[column].name}, which is no driver "
                "in this model. Name another column, or remove the option."
            )
        return self._columns.index(column)

    def _numeric(self, option: str, name: str) -> int:
        place = self._place(option, name)
        if labels := self._table.predictors[self._columns[place]].levels:
            raise IntervalError(
                f"The option {option}={show(name)} needs numbers, but that column holds labels such as "
                f"{show(labels[0])}. Name a column of numbers, or remove the option."
            )
        return place

    def _baseline(self, text: str) -> tuple[int, int]:
        if ":" not in text:
            raise IntervalError(f'The option baseline={show(text)} needs a label, as in "baseline=Region:North".')
        # A header may hold a colon, and so may a label.
        headers = {fold(predictor.name) for predictor in self._table.predictors}
        colons = [at for at, letter in enumerate(text) if letter == ":"]
        colon = next((at for at in colons if fold(text[:at]) in headers), colons[0])
        place, label = self._place("baseline", text[:colon].strip()), text[colon + 1 :].strip()
        predictor = self._table.predictors[self._columns[place]]
        if not predictor.levels:
            raise IntervalError(
                f"The option baseline={show(text)} needs labels, but {predictor.name} holds numbers. "
                f'Add "category={predictor.name}", or remove the option.'
            )
        folded = [fold(each) for each in predictor.levels]
        if fold(label) not in folded:
            known = ", ".join(predictor.levels[:_MOST_LABELS_SHOWN])
            raise IntervalError(f"{predictor.name} has no label {show(label)} to be its baseline. Use one of {known}.")
        return place, predictor.levels.index(label) if label in predictor.levels else folded.index(fold(label))
