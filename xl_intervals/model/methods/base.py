"""What a method offers. `Model` deals with cells, blank rows and errors once for all of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.regression import Regression
from xl_intervals.core.scale import Scale
from xl_intervals.core.summary import Coefficients
from xl_intervals.core.sums import independent_sum
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.inputs.table import Table

Weights = Floats | float
Answer = TypeVar("Answer")


class Linearised(NamedTuple):
    """A fit as weighted least squares, on which drivers are ranked and other terms are tried."""

    regression: Regression
    scale: Scale  # from the regression's y back to the table's
    sigma: float
    df: float  # of sigma; infinite if it is known
    robust: bool = False  # whether the fit's own uncertainty comes from HC3
    columns: list[int] | None = None  # of the table's x, where the regression's has only these
    explained: Callable[[], float] | None = None  # what stands for R², where the regression's own means little
    for_shares: Regression | None = None  # to share R² out on, where the weights make all drivers look alike
    rare_side: int = 0  # the side on which a CI is drawn in, as in core.methods.outcomes.links; 0 for neither


def pick(weights: Weights, rows: Ints | Mask) -> Weights:
    return weights[rows] if isinstance(weights, np.ndarray) else weights


class Labelled(Protocol):
    def labelled(self) -> dict[str, float]:
        """The rows of REG_STATS."""


class Method(ABC):
    """Fits on being made. Each x that it is given has a complete row for each scenario, in the table's own units."""

    title: ClassVar[str]  # as in "This does not apply to a forecast"
    usual_weight: float | None = None  # of a new y that is given none, where the table's weights do not suggest it
    groups_fitted = 1  # under `by`, how many such fits share the time of one call

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        self.positive: dict[int, str] = {}  # columns of x that must be above zero, each with the option that says so
        self._remembered: dict[str, tuple[object, Any]] = {}

    @property
    def checked_by(self) -> str:
        """The module of model.diagnosis that judges its ranges."""
        raise self._cannot("A check")

    @abstractmethod
    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        """Of one new y for each scenario."""

    @abstractmethod
    def total(self, x: Floats, weights: Weights) -> Distribution:
        """Of the sum of a new y for each scenario."""

    def fits(self, x: Floats) -> Distribution:
        """Of the fit itself: the CI."""
        raise self._cannot("A confidence interval")

    def means(self, x: Floats, weights: Weights) -> Distribution:
        """Of the mean of y, where the fit is something else."""
        return self.fits(x)

    def tolerance(self, x: Floats, weights: Weights, share: float, coverage: Coverage) -> Band:
        raise self._cannot('The option "tolerance"')

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        raise self._cannot("A confidence interval")

    def added(self, parts: list[Distribution]) -> Distribution:
        """The sum across groups that were each fitted by this kind of method."""
        return independent_sum(parts)

    def unusual(self, coverage: Coverage) -> Band:
        """The range for each row of the table, from a fit without it."""
        raise self._cannot("A search for unusual rows")

    def later_rows(self, x: Floats, weights: Weights, coverage: Coverage) -> Band:
        """The range for more rows like the table's own, to set beside their y."""
        return self.new_values(x, weights).band(coverage)

    def inverse(self, readings: Floats, weights: Weights, coverage: Coverage) -> Band:
        raise self._cannot("An inverse")

    def coefficients(self, coverage: Coverage) -> Coefficients:
        raise self._cannot("A table of coefficients")

    def statistics(self) -> Labelled:
        raise self._cannot("A table of statistics")

    def linearised(self) -> Linearised:
        raise self._cannot("A comparison of drivers or models")

    def next_periods(self, count: int, summed: bool = False) -> Floats:
        """Rows of x. Under `by` they are for each group in turn, or if `summed` for all at once."""
        raise self._cannot("A number of periods")

    def own_scenarios(self, rows: Scenarios) -> Scenarios:
        """Which of the table's own rows to answer, where x0 is omitted."""
        return rows

    def why_no_sum(self, x: Floats, is_total: bool) -> IntervalError | None:
        """Where the data would make a sum among these scenarios leave out a group, or count one twice."""
        return None

    def remember(self, question: str, asked_with: object, work: Callable[[], Answer]) -> Answer:
        """The last answer to a costly question about the fit, since a formula that is filled down asks it again."""
        known = self._remembered.get(question)
        if known is None or known[0] != asked_with:
            known = self._remembered[question] = asked_with, work()
        return known[1]

    def _cannot(self, question: str) -> IntervalError:
        return IntervalError(f"{question} does not apply to {self.title}. Remove that option, or use another function.")
