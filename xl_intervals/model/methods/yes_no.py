"""Logistic regression, for a y of yes or no, or of shares with their trials as weights."""

from functools import cached_property
from typing import cast

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import ABOVE, BELOW, Distribution
from xl_intervals.core.methods.outcomes.dispersion import ExtraScatter, extra_scatter, widening
from xl_intervals.core.methods.outcomes.likelihoods import Binomial
from xl_intervals.core.methods.outcomes.links import FEW_EVENTS, FitErrors, LogOdds
from xl_intervals.core.methods.outcomes.summary import LinkStatistics, area_under_curve
from xl_intervals.core.methods.outcomes.whole import share_counted
from xl_intervals.core.methods.outcomes.wins import Wins, summed_wins, total_wins
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import Table
from xl_intervals.model.methods.base import Weights
from xl_intervals.model.methods.linked import LinkedMethod, refuse_fractions

_TRIALS = "for a yes/no outcome a weight is a number of trials"


class YesNoMethod(LinkedMethod):
    """A new value is the number of wins in as many trials as its weight."""

    title, ratio_name, scale = "a yes/no outcome", "odds ratio", LogOdds()

    def __init__(self, table: Table, options: Options) -> None:
        self.trials = np.ones(len(table.y)) if table.weights is None else table.weights
        self.has_shares = bool(((table.y > 0) & (table.y < 1)).any())
        super().__init__(table, options)
        self.usual_weight = None if self.has_shares else 1.0
        self.wins = float(table.y.dot(self.trials))
        self.losses = float(self.trials.sum()) - self.wins
        self._rare_side = ABOVE if self.wins < FEW_EVENTS else BELOW if self.losses < FEW_EVENTS else 0

    def _likelihood(self) -> Binomial:
        y = self.table.y
        remedy = 'Correct it, or for a number of events use the option "count".'
        if self.table.weights is not None:
            remedy = "Correct it. If ys holds numbers of wins, divide them by their trials."
        self._refuse_values((y < 0) | (y > 1), f'"yes/no" needs 0 or 1, or a share between them. {remedy}')
        if self.has_shares:
            self._refuse_values(
                (y > 0) & (y < 1) & (self.trials == 1),
                'a single trial under "yes/no" is 0 or 1. Correct it, or give the shares their trials as weights.',
            )
        else:
            self._refuse_one_value("Add rows with the other outcome.")
        if self.table.weights is not None:
            refuse_fractions(self.trials, "weights", _TRIALS)
        return Binomial(y * self.trials, self.trials)

    @cached_property
    def scatter(self) -> ExtraScatter:
        """Of shares, beyond what their trials explain."""
        if not self.has_shares:
            return ExtraScatter()
        return extra_scatter(
            self.fit.likelihood.slopes(self.fit.link)[0], self.fit.weights, self.fit.leverage, self.trials
        )

    @cached_property
    def _widening(self) -> float:
        """Of the fit's variance, which on few rows is itself only an estimate."""
        return self.scatter.of_fit * widening(float(self.trials.sum()), self.fit.rank)

    def _fit_errors(self) -> FitErrors:
        return FitErrors(self.scatter.of_fit if self.scatter.is_likely else 1.0, self._rare_side)

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        return self._wins(*self.on_link(x), self._new_trials(x, weights))

    def total(self, x: Floats, weights: Weights) -> Distribution:
        link, trials = self.on_link(x)[0], self._new_trials(x, weights)
        slopes = trials * self.scale.slope(link)
        doubt = self._variance_of_sum(x, link, trials) * self._widening
        return total_wins(link, trials, slopes * self.scatter.of_trials(trials), doubt, (self.wins, self.losses))

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        link = self.on_link(x)[0]
        variance = self._variance_of_sum(x, link, np.ones(len(x))) * (self._widening if self._rare_side else 1.0)
        return self._sum_of_means(link, variance, LogOdds(len(x)))

    def _variance_of_sum(self, x: Floats, link: Floats, trials: Floats) -> Floats:
        """Of the expected wins. Drivers can explain a few events by luck, so they are then given no credit for it."""
        variance = self.fit.variance_of_sum(x, trials * self.scale.slope(link))
        if not self._rare_side:
            return variance
        rate = trials.dot(self.scale.back(link)) / trials.sum()
        of_link = sum(1 / max(seen * share_counted(seen), 1.0) for seen in (self.wins, self.losses))
        return np.maximum(variance, (trials.sum() * rate * (1 - rate)) ** 2 * of_link)

    def added(self, parts: list[Distribution]) -> Distribution:
        return summed_wins(cast(list[Wins], parts))

    def unusual(self, coverage: Coverage) -> Band:
        return self._as_recorded(*self.fit.left_out(), self.trials, coverage)

    def later_rows(self, x: Floats, weights: Weights, coverage: Coverage) -> Band:
        return self._as_recorded(*self.on_link(x), self._new_trials(x, weights), coverage)

    def statistics(self) -> LinkStatistics:
        auc = area_under_curve(self.fit.link, self.table.y * self.trials, self.trials)
        own = {"trials": float(self.trials.sum()), "yes": self.wins, "AUC": auc}
        return self._statistics(self.fit.rank, own)

    def _new_trials(self, x: Floats, weights: Weights) -> Floats:
        trials = np.zeros(len(x)) + weights
        refuse_fractions(trials, "new_weights", _TRIALS)
        return trials

    def _wins(self, link: Floats, variances: Floats, trials: Floats) -> Wins:
        slopes = trials * self.scale.slope(link)
        noise, doubt = slopes * self.scatter.of_trials(trials), slopes**2 * variances * self._widening
        return Wins(trials * self.scale.back(link), noise + doubt, trials, doubt, (self.wins, self.losses))

    def _as_recorded(self, link: Floats, variances: Floats, trials: Floats, coverage: Coverage) -> Band:
        """As shares, like y. Where y is 0 or 1, a row's weight only repeats it."""
        trials = trials if self.has_shares else np.ones(len(trials))
        wins = self._wins(link, variances, trials).band(coverage)
        return Band(wins.fit / trials, wins.lower / trials, wins.upper / trials)


METHOD = YesNoMethod
