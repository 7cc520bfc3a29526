"""The banded algebra against the same model written out with dense matrices."""

from itertools import product

import numpy as np
import pytest

from xl_intervals.core.methods.forecast import candidates, cycles, persistence, posterior
from xl_intervals.core.methods.forecast.scales import Scales

PERIODS = np.array([-31, -30, -29, -27, -26, -25, -24, -12, -11, -10, -9, -8, -6, -5, -4, -3, -2, 0.0])
AHEAD = np.array([1, 2, 7, 40.0])
TRUST = 0.75
SHIFT_AT, SHIFT_VARIANCE = -9, 30.0


def covariance(kind, times, shift_variance=SHIFT_VARIANCE):
    """Of the errors' changes since period 0."""
    noise, walk, fading, factor = (
        part[kind] for part in (persistence.NOISE, persistence.WALK, persistence.FADING, persistence.FACTOR)
    )

    def half_variogram(lag):
        return noise * (lag != 0) + walk * np.abs(lag) / 2 + fading * (1 - factor ** np.abs(lag))

    shift = shift_variance * persistence.ONE_STEP[kind] * np.outer(times < SHIFT_AT, times < SHIFT_AT)
    return half_variogram(times)[:, None] + half_variogram(times) - half_variogram(times[:, None] - times) + shift


def dense_average(terms, y, season):
    """Each candidate is one joint normal of past and future, with a flat prior for the driver."""
    times, past = np.append(PERIODS[:-1], AHEAD), len(PERIODS) - 1
    rise, df, fits = y[:-1] - y[-1], past - 1, []
    for kind, pattern, trend in product(range(persistence.COUNT), range(len(season.variances)), range(6)):
        prior = persistence.ONE_STEP[kind] * np.append(season.variances[pattern], candidates.TREND[trend])
        errors = covariance(kind, times)
        inverse = np.linalg.inv(errors[:past, :past])
        normal = terms[:, :past] @ inverse @ terms[:, :past].T + np.diag(np.append(0, 1 / prior))
        beta = np.linalg.solve(normal, terms[:, :past] @ inverse @ rise)
        squares = rise @ inverse @ (rise - beta @ terms[:, :past])
        kriging = errors[past:, :past] @ inverse
        loading = terms[:, past:].T - kriging @ terms[:, :past].T
        spread = errors[past:, past:] - kriging @ errors[:past, past:] + loading @ np.linalg.solve(normal, loading.T)
        determinant = np.linalg.slogdet(normal)[1] - np.linalg.slogdet(inverse)[1] + np.log(prior).sum()
        log_prior = persistence.LOG_PRIOR[kind] + season.log_prior[pattern] + candidates.TREND_LOG_PRIOR[trend]
        log_weight = log_prior - TRUST / 2 * (determinant + df * np.log(squares))
        fits.append((log_weight, kriging @ rise + loading @ beta, spread * squares / df))
    log_weights, means, spreads = map(np.array, zip(*fits, strict=True))
    weights = np.exp(log_weights - np.logaddexp.reduce(log_weights))
    apart = means - weights @ means
    return weights @ means, np.tensordot(weights, spreads, 1) + apart.T * weights @ apart


@pytest.mark.parametrize("cells_at_once", [100_000, 1])
@pytest.mark.parametrize("length", [2, 4])
def test_average_over_a_history_with_gaps_and_a_shift(length, cells_at_once, monkeypatch):
    monkeypatch.setattr(posterior, "_NEGLIGIBLE", 0.0)
    monkeypatch.setattr(candidates, "_CELLS_AT_ONCE", cells_at_once)
    random, times = np.random.default_rng(3), np.append(PERIODS, AHEAD)
    season, driver = cycles.season("season", length, 31), random.normal(size=len(times)) * (times != 0)
    terms = np.vstack([driver, season.columns(times) - season.columns(np.zeros(1)), times])
    y = (0.3 * times + 2 * driver + 2 * (times % 4 == 1) + random.normal(size=len(times)).cumsum())[: len(PERIODS)]
    scales = Scales(y, log_y=True)

    whitener = persistence.Whitener(PERIODS, SHIFT_VARIANCE * (PERIODS[1:] == SHIFT_AT))
    kinds, past = np.arange(persistence.COUNT), terms[:, : len(PERIODS)]
    found = posterior.average(candidates.Candidates(whitener, kinds, past, [scales], len(PERIODS) - 2, TRUST), [season])

    mean, spread = dense_average(terms[:, times != 0], y, season)
    features = np.vstack([terms[:, len(PERIODS) :], np.ones(len(AHEAD)), persistence.faded(AHEAD)])
    shared = features.T @ found.covariance[0] @ features
    np.testing.assert_allclose(found.mean[0] @ features, mean, rtol=1e-7)
    variances = shared.diagonal() + found.parts[0] @ persistence.variogram(AHEAD)
    np.testing.assert_allclose(variances, spread.diagonal(), rtol=1e-7)
    shares = np.array([1, 0.2, 0, 3])
    of_sum = shares @ shared @ shares + found.parts[0] @ persistence.variogram_of_sum(AHEAD, shares)
    assert of_sum == pytest.approx(shares @ spread @ shares, rel=1e-7)


@pytest.mark.parametrize("kind", [1, 4, 8, 11, 13, 17])
def test_responses_give_the_variance_of_a_forecast(kind):
    times = np.append(np.arange(-300.0, 0), np.arange(1.0, 21))
    joint = covariance(kind, times, 0)
    given_past = joint[300:, 300:] - joint[300:, :300] @ np.linalg.solve(joint[:300, :300], joint[:300, 300:])
    from_responses = persistence.ONE_STEP[kind] * np.square(persistence.response(kind, 20)).cumsum()
    np.testing.assert_allclose(from_responses, given_past.diagonal(), rtol=0.05)
