"""The clean table, with the record of what was done to get it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import Block
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.predictors import Predictor
from xl_intervals.inputs.remarks import Remark

# Why a row is left out. Wholly empty rows, titles and the header are not data and have no reason.
FILTERED = "its weight is 0 or FALSE"
HIDDEN = "it is hidden"
NO_WEIGHT = "its weight is missing"
NO_Y = "its y is missing"
NO_X = "a predictor is missing"
TOTAL = "it is a total or an average of other rows"
NOTE = "it is a note or a repeated header"
BELOW = "it stands below the end of the table"
OTHER_PERIOD = "it is not a period like the others"
PART = "it is a part of another row"
PLAN = "it is a plan among actual figures"
EXAMPLE = "it is an example of how to fill in the table"
BESIDE_TOTAL = "it stands beyond the total, and is unlike the data"
# Such rows are no scenarios either.
NOT_DATA = (TOTAL, BESIDE_TOTAL, PART, PLAN, EXAMPLE, NOTE, BELOW, OTHER_PERIOD, HIDDEN)

_NAMES_SHOWN = 12


@dataclass(slots=True, eq=False)
class Table:
    """The used rows, in original units. Row numbers count from 0 within the ranges as they were given."""

    y: Floats
    x: Floats
    weights: Floats | None
    y_name: str
    predictors: tuple[Predictor, ...]
    ys: Block
    xs: Block  # a column for each predictor, with labels filled down
    left_out: dict[str, Ints]  # by reason
    used: Ints | None = None  # None if every row is
    header_row: int | None = None
    first_row: int = 0
    all_weights: Floats | None = None
    remarks: tuple[Remark, ...] = ()  # what else was changed or noticed
    outcomes: tuple[str, str] | None = None  # the words for 0 and 1, where y is in words
    groups: tuple[int, ...] = ()  # the predictors that the option `by` names
    given_names: tuple[str, ...] = ()  # every column of xs as given, dropped ones too. Empty if none was dropped
    per: str | None = None  # if set, the rows are sums for such periods, and `ys` and `xs` hold those sums
    # These options hold for scenarios too:
    missing: tuple[str, ...] = ()
    as_is: bool = False

    @property
    def rows(self) -> Ints:
        """The row number of each used row."""
        return np.arange(len(self.y)) if self.used is None else self.used

    @property
    def size(self) -> int:
        return len(self.ys.numbers)

    @property
    def given_width(self) -> int:
        """How many columns xs had as it was given, and so how many x0 has."""
        return len(self.given_names or self.predictors)

    def take(self, positions: Ints) -> "Table":
        """These of the used rows. Labels keep their codes, and rows their numbers."""
        weights = None if self.weights is None else self.weights[positions]
        return replace(self, y=self.y[positions], x=self.x[positions], weights=weights, used=self.rows[positions])

    def only(self, predictors: Sequence[int]) -> "Table":
        """The same rows with these predictors alone, as if the others had been dropped."""
        kept = list(predictors)
        return replace(
            self,
            x=self.x[:, kept],
            predictors=tuple(self.predictors[at] for at in kept),
            xs=self.xs.only(kept),
            groups=tuple(kept.index(at) for at in self.groups if at in kept),
            given_names=self.given_names or tuple(predictor.name for predictor in self.predictors),
        )


def default_name(index: int, width: int) -> str:
    return "x" if width == 1 else f"x{index + 1}"


def find_predictor(table: Table, wanted: str, option: str) -> int:
    """The index in `table.predictors` for `option=wanted`: a header, or a position from 1 in xs as it was given."""
    column = find_column(table.given_names or [predictor.name for predictor in table.predictors], wanted, option)
    for index, predictor in enumerate(table.predictors):
        if predictor.position == column:
            return index
    raise IntervalError(
        f"The option {option}={show(wanted)} names a column that another option leaves out of the model. "
        "Remove one of them."
    )


def find_column(names: Sequence[str], wanted: str, option: str) -> int:
    """The same among any names. Case and spaces count only where they tell two names apart."""
    key = "".join(fold(wanted).split())
    found = [at for at, name in enumerate(names) if "".join(fold(name).split()) == key]
    found = [at for at in found if names[at] == wanted] or found
    if len(found) == 1:
        return found[0]
    if found:
        positions = " or ".join(str(at + 1) for at in found[:_NAMES_SHOWN])
        raise IntervalError(
            f"The option {option}={show(wanted)} names {len(found)} columns. Use a position: {positions}."
        )
    if key.isdecimal() and len(key) < 5 and 1 <= int(key) <= len(names):
        return int(key) - 1
    headers = ", ".join(name for at, name in enumerate(names[:_NAMES_SHOWN]) if name != default_name(at, len(names)))
    choices = f"a header ({headers}) or " if headers else ""
    raise IntervalError(
        f"The option {option}={show(wanted)} names no predictor. Use {choices}a position from 1 to {len(names)}."
    )
