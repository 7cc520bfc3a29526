"""Every tuned number of the method. `python -m benchmarks.adaptive_settings` shows what each is worth."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AdaptiveSettings:
    # The expected size of each part of the middle, in units of the scatter.
    own_terms: float = 1.4  # the formula's own, as a multiple of what the textbook fit shows
    bend: float = 0.4  # the main axis, once it is evened out
    side_bend: float = 1.4  # all the other drivers together
    wave: float = 0.7  # a wave along an axis, as a share of these two

    # The expected change in the log of the spread.
    tilt: float = 0.25  # along the main axis
    spread_wave: float = 0.08  # in waves along it
    side_tilt: float = 0.05  # along each numeric driver
    side_wave: float = 0.04  # in a wave along it
    switch_tilt: float = 0.07  # with each label
    interaction_tilt: float = 0.03  # with each interaction that is found
    loosening: float = 0.4  # how far the square of each of these moves to what the data show
    spread_doubt: float = 2.6  # widening for each unit of variance in the log of the spread

    slope_beyond: float = 0.6  # how much of its last slope a bend or a change of spread keeps beyond the data

    # Wild rows.
    largest_pull: float = 4.5  # of one row on the spread, in mean absolute errors
    wild: float = 8.0  # in median absolute errors. A row further out moves the middle as if it were here

    # Interactions.
    least_sign: float = 9.0  # the squared t of some product of two terms, without which few rows are spared the search
    search_rounds: int = 6  # each can add one more driver to an interaction
    shortlist: int = 24  # products whose gain is worked out exactly in each round
    least_gain: float = 11.0  # the squared t that a product needs
    luck: float = 7.0  # the part of that squared t which is put down to luck, and shrunk away
    search_cost: float = 10.0  # degrees of freedom that each find costs, beyond its own
    most_ramps: int = 16  # side by side along one axis, and half as many on few rows. A power of 2

    zero_tilt: float = 13.0  # the expected changes in the log odds of a zero, as a multiple of those in the spread

    # The mean.
    correction: float = 0.3  # its expected size, as a share of that of the middle
    mean_search_cost: float = 2.0  # as search_cost, for the error of a mean
    least_spread: float = 0.3  # of a row, as a share of the mean spread, when errors are compared
    mean_skew: float = 1.0  # how far the errors' skewness stretches one side of its range

    # The shape of the scatter.
    tail_rows: float = 4.5  # with this many rows beyond a quantile, the data's own has half the say
    skew_rows: float = 85.0  # and with this many in all, so has their skewness
    heavy_tail: float = 0.025  # added to 1 / df: real scatter has longer tails than the normal's
    few_rows: float = 0.65  # widening, over df, that pays for choosing the curve and the scale from the same rows

    # The scales.
    curved_cost: float = 0.9  # the log of the odds against each but y itself, before any data
    room: float = 1.5  # between the largest y and the ceiling of the log, as a share of the span of y
    tail_room: float = 0.4  # between the data and a floor or a ceiling, as a share of the span of their last tenth
    likelihood_say: float = 0.08  # well under 1: no scale is the true one, and a mix does better
    score_say: float = 0.18  # that of its interval score, which sees where a log makes upper bounds too high
    scale_doubt: float = 3.0  # a total's further error, as a multiple of how far the scales disagree on it


SETTINGS = AdaptiveSettings()
