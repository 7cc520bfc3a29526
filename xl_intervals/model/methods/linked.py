"""What `yes/no` and `count` share: terms that add up on a link's scale, and whole numbers as outcomes."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.methods.outcomes import summary
from xl_intervals.core.methods.outcomes.fit import LinkFit, least_squares
from xl_intervals.core.methods.outcomes.likelihoods import Likelihood
from xl_intervals.core.methods.outcomes.links import FitErrors, NormalOnLink
from xl_intervals.core.scale import Scale
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import Table
from xl_intervals.model import terms
from xl_intervals.model.methods.base import Linearised, Method


class LinkedMethod(Method):
    checked_by = "outcomes"
    ratio_name: ClassVar[str]
    scale: Scale  # from the link to the average y, at an exposure of 1

    def __init__(self, table: Table, options: Options, exposure: int | None = None) -> None:
        """`exposure` is the column of x whose log is added on the link's scale. The others are the drivers."""
        super().__init__(table, options)
        self.exposure = exposure
        self.drivers = [column for column in range(len(table.predictors)) if column != exposure]
        self.driver_table = table if exposure is None else table.only(self.drivers)
        likelihood, x = self._likelihood(), self.driver_table.x
        design = terms.design_of(table, options, self.drivers)
        if not design.size:
            raise IntervalError('With "no intercept" and no driver, nothing is left to fit. Remove that option.')
        # A row that sums up many trials or a long time is enough for a term of its own, as in an A/B test.
        if exposure is None and (table.weights is None or table.weights.max() <= 1):
            terms.refuse_own_labels(self.driver_table, design)
        with np.errstate(all="ignore"):
            basis = least_squares(design, x, table.y)
            if self.drivers:
                terms.refuse_constant_drivers(self.driver_table, basis)
            self.fit = LinkFit(basis, x, likelihood, self._offset(table.x))
        self.positive = {self.drivers[place]: terms.log_option(options) for place in design.logged}

    @abstractmethod
    def _likelihood(self) -> Likelihood:
        """Refuses a y that is not of this kind."""

    @abstractmethod
    def _fit_errors(self) -> FitErrors: ...

    @property
    def sigma(self) -> float:
        """What the standard errors of R's glm are multiplied by."""
        return self._fit_errors().widening ** 0.5

    def drivers_in(self, x: Floats) -> Floats:
        return x if self.exposure is None else x[:, self.drivers]

    def on_link(self, x: Floats) -> tuple[Floats, Floats]:
        """The fit for each scenario on the link's scale, and its variance."""
        link, variances = self.fit.at(self.drivers_in(x))
        return link + self._offset(x), variances

    def fits(self, x: Floats) -> Distribution:
        return NormalOnLink(self.scale, *self.on_link(x), self.fit.rank, self._fit_errors())

    def coefficients(self, coverage: Coverage) -> summary.Ratios:
        return summary.ratios(self.fit, coverage, self.ratio_name, self.sigma)

    def linearised(self) -> Linearised:
        return Linearised(
            self.fit.regression,
            self.scale,
            self.sigma,
            np.inf,
            explained=lambda: self._statistics(0, {}).deviance_explained,
            for_shares=self.fit.basis if self.fit.separated.all() else None,
            rare_side=self._fit_errors().rare_side,
        )

    def _offset(self, x: Floats) -> Floats | float:
        return 0.0 if self.exposure is None else np.log(x[:, self.exposure])

    def _sum_of_means(self, link: Floats, variance: Floats, scale: Scale) -> Distribution:
        """By the delta method, on a scale that keeps its bounds possible."""
        summed = scale.forward(self.scale.back(link).sum(keepdims=True))
        on_scale = np.where(np.isinf(summed), 0.0, variance / np.maximum(scale.slope(summed) ** 2, 1e-300))
        return NormalOnLink(scale, summed, on_scale, 1, self._fit_errors())

    def _statistics(self, parameters: int, own: dict[str, float]) -> summary.LinkStatistics:
        return summary.statistics(self.fit, sum(map(len, self.table.left_out.values())), parameters, own)

    def _refuse_values(self, is_wrong: Mask, needed: str) -> None:
        if is_wrong.any():
            ys, row = self.table.ys, int(self.table.rows[is_wrong.argmax()])
            raise IntervalError(f"{ys.place(row, 0)} holds {show(ys.cell(row, 0))}, but {needed}", NUM)

    def _refuse_one_value(self, remedy: str) -> None:
        table = self.table
        if table.y.min() == table.y.max():
            value = show(table.ys.cell(int(table.rows[0]), 0))
            raise IntervalError(
                f"{table.y_name} is {value} in every usable row, so nothing shows what changes it. {remedy}", NUM
            )


def refuse_fractions(weights: Floats, argument: str, meaning: str) -> None:
    is_wrong = weights != np.round(weights)
    if is_wrong.any():
        raise IntervalError(
            f"{argument} holds {show(float(weights[is_wrong.argmax()]))}, but {meaning}. Give whole numbers.", NUM
        )
