"""The forecast's tuned settings, the same for every series. `benchmarks.forecast_settings` shows what each is worth."""

from typing import NamedTuple


class Settings(NamedTuple):
    # Averaging. No candidate model is the truth, so the best must not silence the rest.
    trust: float = 0.75  # the power of the likelihood

    # Surprises, in standard deviations of an ordinary error.
    spike: float = 2.8
    shift: float = 6.5
    few_rows: float = 60.0  # a history this short knows its ordinary error less well, so a spike's limit is doubled

    # Real futures hold more surprises than any model of the past.
    tail_df: float = 10.0  # the heaviness of the tails, however long the history
    near_doubt: float = 0.87  # takes back, at ordinary levels, the width that those tails add
    drift_doubt: float = 0.04  # a spread that grows with the horizon grows faster, by this power
    recent_share: float = 0.5  # of the variance, from the size of the latest errors
    bias_share: float = 1.4  # and from their mean: errors that keep to one side show that the model is falling behind
    half_life: float = 10.0  # of "latest", in periods
    stall: float = 0.26  # the share of the forecast growth that a bound does without
    unseen: float = 1.5  # the variance, over the model's, of each thing that weeks or days are too few to show

    # Ranges learnt from the history's own errors, on weeks and shorter periods.
    calibrated_from: int = 50  # rows
    calendar_spread: float = 0.17  # how far the log of the spread is expected to vary along the calendar
    tail_rows: float = 2.0  # errors in a tail at which it follows the history and Student's t equally
    calibrated_doubt: float = 1.05  # the errors of the past were made by a model that was chosen on them
    downside: float = 0.15  # how much longer the lower tail is expected to be, and how much shorter the upper
    pull: float = 0.65  # the share of the way back to the usual level that a bound allows for
    stay: float = 0.3  # and of the way to the last value


SETTINGS = Settings()
