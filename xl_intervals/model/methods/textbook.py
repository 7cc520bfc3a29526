"""Least squares, with the intervals of R's predict.lm."""

from xl_intervals.core import summary
from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.inverse import invert
from xl_intervals.core.methods.textbook import Textbook
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import Table
from xl_intervals.model import terms
from xl_intervals.model.methods.base import Linearised, Method, Weights


class TextbookMethod(Method):
    title, checked_by = "the textbook model", "regression"
    robust = False  # whether the fit's own uncertainty comes from HC3

    def __init__(self, table: Table, options: Options) -> None:
        super().__init__(table, options)
        self.regression = terms.regress(table, options)
        for column in self.regression.design.logged:
            self.positive[column] = terms.log_option(options)
        self._textbook = Textbook(self.regression, options.scale, self.robust)

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        return self._textbook.new_values(x, weights)

    def total(self, x: Floats, weights: Weights) -> Distribution:
        return self._textbook.total(x, weights)

    def fits(self, x: Floats) -> Distribution:
        return self._textbook.fits(x)

    def means(self, x: Floats, weights: Weights) -> Distribution:
        return self._textbook.means(x, weights)

    def tolerance(self, x: Floats, weights: Weights, share: float, coverage: Coverage) -> Band:
        return self._textbook.tolerance(x, weights, share, coverage)

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        return self._textbook.total(x, weights, of_mean=True)

    def unusual(self, coverage: Coverage) -> Band:
        return self._textbook.left_out().band(coverage)

    def inverse(self, readings: Floats, weights: Weights, coverage: Coverage) -> Band:
        if self.regression.design.levels != (0,):
            raise IntervalError("An inverse needs one numeric predictor. Choose one column of numbers as xs.")
        return invert(self.regression, self.options.scale.forward(readings), weights, coverage)

    def coefficients(self, coverage: Coverage) -> summary.Coefficients:
        return summary.coefficients(self.regression, coverage, self.robust)

    def statistics(self) -> summary.Statistics:
        return summary.statistics(self.regression, sum(map(len, self.table.left_out.values())))

    def linearised(self) -> Linearised:
        return Linearised(self.regression, self.options.scale, self.regression.sigma, self.regression.df, self.robust)


METHOD = TextbookMethod
