"""Every option, once. The parser, Python's keywords, the refusals and the reference page all derive from here."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any

from xl_intervals.core.scale import LOG, PLAIN, Scale
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.options.row import Family as Family
from xl_intervals.inputs.options.row import Option, as_share, one_of, repeated, setting, switch, whole_up_to
from xl_intervals.inputs.periods.units import PERIODS

MAX_DEGREE = 10
MAX_SEASON = 400


class _Choices:
    """The fields of a subclass are options."""

    @cached_property
    def given(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        record: Any = self
        return {each.name: value for each in fields(record) if (value := getattr(self, each.name)) != each.default}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(OPTIONS[keyword].name for keyword in self.given)

    @property
    def text(self) -> str:
        """As a formula takes them."""
        parts = []
        for keyword, value in self.given.items():
            option = OPTIONS[keyword]
            values = value if option.repeats else [value]
            parts += [f"{option.name}={each}" if option.read else option.name for each in values]
        return "; ".join(parts)

    def _of_family(self, family: Family) -> list[str]:
        return [keyword for keyword in self.given if OPTIONS[keyword].family is family]


@dataclass(frozen=True)
class Options(_Choices):
    """What shapes the model. Calls with the same ranges and the same of these share a fit."""

    log_y: bool = switch(
        "log y",
        Family.SCALE,
        "For a y that changes by percentages: fit its natural log. Predictions stay in y's own units, and the fit is "
        "the median. Coefficients and statistics are those of the logs.",
    )
    degree: int = setting(
        "degree=N",
        Family.TERMS,
        f"A polynomial, up to degree {MAX_DEGREE}, in the first numeric predictor.",
        default=1,
        example="2",
        read=whole_up_to(MAX_DEGREE),
    )
    no_intercept: bool = switch(
        "no intercept", Family.TERMS, "Force the line through zero. R² is then measured about zero, as in R and LINEST."
    )
    log_x: bool = switch(
        "log x", Family.TERMS, "Fit on the natural log of every numeric predictor, except columns of 0s and 1s."
    )
    log: tuple[str, ...] = repeated(
        "log=NAME", Family.TERMS, "For diminishing returns: use that predictor's natural log.", example="Spend"
    )
    curve: tuple[str, ...] = repeated(
        "curve=NAME",
        Family.TERMS,
        "Let that predictor's effect bend within the data, and run straight beyond them. "
        "This is a natural cubic spline, R's `ns(x, df=3)`.",
        example="Age",
        factor="spline",
    )
    interact: tuple[str, ...] = repeated(
        "interact=A*B",
        Family.TERMS,
        "Let the effect of A depend on B, by adding their product as R's `A*B` does. "
        "A logged or curved predictor enters as such.",
        example="Spend*Region",
    )
    baseline: tuple[str, ...] = repeated(
        "baseline=NAME:LABEL",
        Family.TERMS,
        "In `REG_COEF`, compare that column's other labels with this one, not with the first in the alphabet.",
        example="Region:North",
    )
    category: tuple[str, ...] = repeated(
        "category=NAME",
        Family.READING,
        "Treat a column of numbers, such as store numbers, as labels.",
        example="Region",
    )
    drop: tuple[str, ...] = repeated(
        "drop=NAME",
        Family.READING,
        "Ignore that column of xs. x0 still has a place for it, unless x0 has headers.",
        example="Notes",
    )
    missing: tuple[str, ...] = repeated(
        "missing=VALUE", Family.READING, "Cells that hold this code, such as -999, - or 0, are missing.", example="-999"
    )
    as_is: bool = switch(
        "as is",
        Family.READING,
        "Take every cell as it stands. Totals stay in, blank labels are not filled down, and nothing is taken for a "
        "period or a missing-value code.",
    )
    by: tuple[str, ...] = repeated(
        "by=NAME",
        Family.GROUPS,
        "A separate fit for each label of that column, or each combination of several. A scenario goes to its own "
        "group, and `*` as its label means all groups summed.",
        example="Region",
    )
    per: str | None = setting(
        "per=PERIOD",
        Family.READING,
        "Sum the rows by `day`, `week`, `month`, `quarter` or `year` first, as a list of orders needs. A period with "
        "no rows is 0, and a part-filled first or last one is left out. A scenario is any date in its period.",
        example="month",
        read=one_of(PERIODS),
    )
    adaptive: bool = switch(
        "adaptive",
        Family.METHOD,
        "For data whose scatter grows, is lopsided or bends: `REG_PI` learns its range from the data, and its fit is "
        "the median. `REG_CI` and `REG_COEF` use robust (HC3) standard errors.",
    )
    yes_no: bool = switch(
        "yes/no",
        Family.METHOD,
        "Logistic regression. y is 0 or 1, TRUE or FALSE, Yes or No, or a share with its number of trials as weights. "
        "`REG_CI` bounds the rate, and `REG_PI` the number of wins.",
        refuses=("log y", "tolerance"),
    )
    count: bool = switch(
        "count",
        Family.METHOD,
        "For a number of events: negative binomial regression, which is Poisson where the counts scatter no more than "
        "that. `REG_PI` gives whole numbers.",
        refuses=("log y", "tolerance"),
    )
    exposure: str | None = setting(
        "exposure=NAME",
        Family.READING,
        "With `count`: the column that has each row's size, such as policies or hours. Twice the size means twice the"
        " events.",
        example="Policies",
        needs="count",
    )
    forecast: bool = switch(
        "forecast",
        Family.METHOD,
        "Treat the first column of xs as a timeline, and use the model of `REG_FORECAST`.",
        refuses=("degree", "no intercept", "log x"),
    )
    season: int | None = setting(
        "season=N",
        Family.READING,
        f"A forecast's one cycle, of up to {MAX_SEASON} periods; 1 for none. Without it, a forecast uses each cycle of "
        "its dates that the history has been through: day, week and year.",
        example="12",
        read=whole_up_to(MAX_SEASON),
        needs="forecast",
    )
    holidays: str | None = setting(
        "holidays=CODE",
        Family.READING,
        "A country's public holidays for a forecast, such as `US`, `GB-ENG` or `DE-BY`, beside those that it learns "
        "from the history. `none` for no holidays at all.",
        example="US",
        needs="forecast",
    )
    stopped: bool = switch(
        "stopped",
        Family.GROUPS,
        "In a forecast's `*`, a group whose data end more than six periods before the others' has stopped, and adds 0. "
        "Without it, such a sum is an error that names the group.",
        needs="forecast",
    )

    @cached_property
    def scale(self) -> Scale:
        return LOG if self.log_y else PLAIN

    @cached_property
    def shaped(self) -> dict[str, tuple[str, ...]]:
        """For each kind of term that is asked for, by its keyword, the predictors that it names."""
        return {keyword: names for keyword, names in self.given.items() if OPTIONS[keyword].factor}

    @cached_property
    def method(self) -> str:
        """The name of a module in model.methods."""
        method = ["textbook", *self._of_family(Family.METHOD)][-1]
        if refused := self.refused_by(method):
            raise IntervalError(
                f'The option "{refused[0]}" does not apply to a model with "{OPTIONS[method].name}". Remove it.'
            )
        return method

    def refused_by(self, method: str) -> list[str]:
        """Those of these options that cannot go with a method."""
        return [name for name in self.names if name not in taken_by(method)]


@dataclass(frozen=True)
class Question(_Choices):
    """What is asked of the model, and how the answer is laid out."""

    total: bool = switch(
        "total",
        Family.VALUE,
        "One result for the sum of all scenarios, with a range of its own. Its fit is the sum's mean, in y's own "
        "units. With x0 omitted, it sums the rows whose y is missing.",
    )
    mean: bool = switch(
        "mean",
        Family.VALUE,
        "Give the mean as the fit, so that the scenarios add up to their total. Without it, `log y`, `adaptive` and "
        "forecasts give the median. `REG_CI` then bounds that mean.",
    )
    tolerance: float | None = setting(
        "tolerance=P",
        Family.VALUE,
        "`REG_PI` gives a tolerance interval: a range that holds the share P of all values, with the confidence "
        "`level`.",
        example="90%",
        read=as_share,
    )
    line_only: bool = switch(
        "line only",
        Family.VALUE,
        "`REG_INVERSE` takes y0 as exact and allows only for doubt about the line, as a lab's standard addition needs.",
    )
    one_sided: bool = switch(
        "one-sided",
        Family.BOUNDS,
        "For when only one bound matters. At a level of 0.8, y stays under upper 8 times in 10, and over lower 8 "
        "times in 10.",
    )
    joint: bool = switch(
        "joint", Family.BOUNDS, "Wider ranges, so that the level is the chance that all of them hold at once."
    )
    fit: bool = switch("fit", Family.COLUMN, "Only the first column, for Excel Tables and versions that do not spill.")
    lower: bool = switch("lower", Family.COLUMN, "Only the lower bound.")
    upper: bool = switch("upper", Family.COLUMN, "Only the upper bound.")
    margin: bool = switch(
        "margin",
        Family.COLUMN,
        "Only the ± figure: the distance from the fit to either bound. `#VALUE!` where those two differ.",
    )
    header: bool = switch("header", Family.LAYOUT, "A label row on top, unless there is one already.")
    rows: int | None = setting(
        "rows=N",
        Family.LAYOUT,
        "Results for exactly N rows, cut short or filled with blanks, to suit a Ctrl+Shift+Enter block.",
        example="500",
        read=whole_up_to(MAX_ROWS),
    )

    @cached_property
    def column(self) -> str | None:
        columns = self._of_family(Family.COLUMN)
        if len(columns) > 1:
            raise IntervalError(f"The options ask for both column {columns[0]} and {columns[1]}. Keep one of them.")
        return columns[0] if columns else None

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """For the Model's questions."""
        asked = self._of_family(Family.VALUE) + self._of_family(Family.BOUNDS)
        return {keyword: self.given[keyword] for keyword in asked}


@dataclass(frozen=True)
class Chosen:
    model: Options
    question: Question

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.names + self.question.names

    def refuse_all_but(self, allowed: frozenset[str], function: str) -> None:
        for name in self.names:
            if name not in allowed:
                raise IntervalError(f'The option "{name}" does not apply to {function}. Remove it.')
        for keyword in self.model.given:
            if (method := OPTIONS[keyword].needs) and method not in self.model.names:
                raise IntervalError(
                    f'The option "{OPTIONS[keyword].name}" applies only with the option "{method}". '
                    "Add that, or remove it."
                )


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in (*fields(Options), *fields(Question))}


@cache
def option_names(*wanted: Family | str) -> frozenset[str]:
    """The names in these families, and these single ones."""
    return frozenset(option.name for option in OPTIONS.values() if option.family in wanted or option.name in wanted)


@cache
def taken_by(method: str) -> frozenset[str]:
    """The names of the options that can go with a method."""
    if method not in OPTIONS:
        return option_names(*Family)
    return option_names(*Family) - option_names(Family.METHOD, *OPTIONS[method].refuses) | {OPTIONS[method].name}
