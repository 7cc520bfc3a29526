"""The coefficient table and the statistics of fit, as in R's summary(glm)."""

from dataclasses import dataclass
from math import nan

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.methods.outcomes.fit import LinkFit
from xl_intervals.core.methods.outcomes.links import joint_normal_tail
from xl_intervals.core.special import gammaincc, ndtr, ndtri
from xl_intervals.core.summary import Coefficients
from xl_intervals.errors import NUM, IntervalError


@dataclass(frozen=True, eq=False)
class Ratios(Coefficients):
    """On the link's scale, where `t` holds z. The ratios are their exponentials, NaN where too large for a cell."""

    ratio_name: str
    ratio: Floats
    ratio_lower: Floats
    ratio_upper: Floats

    def labelled(self) -> dict[str, Floats]:
        columns = {"z" if label == "t" else label: values for label, values in super().labelled().items()}
        return columns | {self.ratio_name: self.ratio, "ratio lower": self.ratio_lower, "ratio upper": self.ratio_upper}


@dataclass(frozen=True)
class LinkStatistics:
    """`chi_squared` tests all the drivers at once. `own` has the rows that only this kind of outcome has."""

    rows_used: int
    rows_left_out: int
    df: int
    deviance: float
    null_deviance: float
    deviance_explained: float
    chi_squared: float
    chi_squared_p: float
    log_likelihood: float
    aic: float
    own: dict[str, float]

    def labelled(self) -> dict[str, float]:
        return {
            "rows used": self.rows_used,
            "rows left out": self.rows_left_out,
            "df": self.df,
            "deviance": self.deviance,
            "null deviance": self.null_deviance,
            "deviance explained": self.deviance_explained,
            "chi-squared": self.chi_squared,
            "p of chi-squared": self.chi_squared_p,
            "log-likelihood": self.log_likelihood,
            "AIC": self.aic,
            **self.own,
        }


def ratios(fit: LinkFit, coverage: Coverage, name: str, sigma: float) -> Ratios:
    estimate, rows = fit.regression.coefficients
    error = sigma * np.hypot.reduce(np.abs(rows), axis=1)
    tail = joint_normal_tail(coverage, fit.rank, fit.rank) if coverage.joint else coverage.tail()
    margin, z = -float(ndtri(tail)) * error, estimate / error
    if np.isinf(np.abs(estimate) + margin).any() or (error == 0).any():
        raise IntervalError("A coefficient is too large or too small for a cell. Rescale x.", NUM)
    bounds = estimate - margin, estimate + margin
    powers = np.exp([estimate, *bounds])
    powers[np.isinf(powers)] = nan
    return Ratios(fit.basis.design.names(), estimate.copy(), error, z, 2 * ndtr(-np.abs(z)), *bounds, name, *powers)


def statistics(fit: LinkFit, rows_left_out: int, parameters: int, own: dict[str, float]) -> LinkStatistics:
    deviance, null, height = (
        fit.likelihood.deviance(fit.link),
        fit.null_deviance(),
        fit.likelihood.log_likelihood(fit.link),
    )
    drivers_df, gain = fit.rank - fit.basis.design.intercept, max(null - deviance, 0.0)
    return LinkStatistics(
        rows_used=len(fit.link),
        rows_left_out=rows_left_out,
        df=len(fit.link) - fit.rank,
        deviance=deviance,
        null_deviance=null,
        deviance_explained=gain / null if null > 1e-9 else nan,
        chi_squared=gain,
        chi_squared_p=float(gammaincc(drivers_df / 2, gain / 2)) if drivers_df else nan,
        log_likelihood=height,
        aic=2 * (parameters - height),
        own=own,
    )


def area_under_curve(log_odds: Floats, wins: Floats, trials: Floats) -> float:
    """The chance that a win was given a higher rate than a loss, with ties as a half."""
    places = np.unique(log_odds.round(10), return_inverse=True)[1]
    won, lost = np.bincount(places, wins), np.bincount(places, trials - wins)
    return float(won @ (lost.cumsum() - lost / 2) / (won.sum() * lost.sum()))
