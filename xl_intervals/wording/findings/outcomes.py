"""The words for findings about rates and counts."""

from xl_intervals.doors import OPTION, by_door
from xl_intervals.wording.findings.filling import Wording

_EVENTS = "{events:,.0f} [?is_count {events:event|events}][?rarer {rarer:cell}] in {cases:,.0f} cases"
_FOR_THE_MODEL = " for a model with {terms:,} {terms:term|terms}"
_SEARCH = by_door(" REG_MODELS may find a better model.", no_formula="")
_AIM = "Aim for {enough:,} or more[?can_shrink , or use fewer drivers, labels or curves]."

# fmt: off
FINDINGS = {
    "yes_no_as_amount": Wording("Kind of outcome",
        "{y_name} is always 0 or 1, but this model takes it for an amount, so its ranges can pass 0 and 1."),
    "count_as_amount": Wording("Kind of outcome",
        "{y_name} looks like a count, but this model takes it for an amount, so its range goes below zero."),
    "separation": Wording("Separation",
        "The drivers predict {count:,} {count:row|rows}[?is_count  of zeros] without fail ({place:44}), which would "
        "make an effect infinite. A cautious estimate (Firth's) is used.",
        "Merge rare labels, and remove any column known only afterwards."),
    "enough_events": Wording("Number of events", _EVENTS + " are enough" + _FOR_THE_MODEL + "."),
    "few_events": Wording("Number of events",
        "With only " + _EVENTS + _FOR_THE_MODEL + ", the fit is rough and so are its ranges.", _AIM),
    "few_cases": Wording("Number of events",
        "With only {cases:,.0f} cases for {terms:,} {terms:term|terms}, the scatter of the counts is measured roughly, "
        "and so are their ranges.", _AIM),
    "calibrated": Wording("Calibration", "Low and high predictions alike are close to what really happened."),
    "calibration_untested": Wording("Calibration",
        "The fit was not compared with what happened. Either events are too few, or each kind of row simply gets its "
        "own past rate."),
    "off_along_driver": Wording("Calibration",
        "The fit is off where {column:name} is [?is_one_value {low}][?is_range from {low} to {high}]: it expects "
        "{expected:number} events in those rows, and there were {seen:number}.",
        '[?may_curve Add ' + OPTION + ' "curve={column:option}". ]Its effect may depend on another driver.'
        "[?can_search " + _SEARCH + "]"),
    "off_along_fit": Wording("Calibration",
        "The fit is off in places: among rows with similar predictions it expects {expected:number} events, "
        "and there were {seen:number}.",
        "A driver's effect may be curved, or depend on another driver.[?can_search " + _SEARCH + "]"),
    "shares_untested": Wording("Over-dispersion",
        "So few rows cannot show whether the rates differ more than luck explains. If they do, the ranges of the rate "
        "and the effects are too narrow.",
        "Add more rows, such as one for each day."),
    "shares_widened": Wording("Over-dispersion",
        "The rates differ more than is usual by luck ({ratio:times} the variance), and all ranges are wider for that.",
        "For narrower ones, add what makes the rows differ as a driver."),
    "binomial_scatter": Wording("Over-dispersion", "The rates differ about as much as luck explains."),
    "counts_scatter": Wording("Over-dispersion",
        "The counts vary more than purely random (Poisson) events do, with {ratio:times} the variance. "
        "The ranges allow for that."),
    "poisson_scatter": Wording("Over-dispersion", "The counts vary about as much as purely random (Poisson) events."),
    "counts_steady": Wording("Over-dispersion",
        "The counts are steadier than purely random (Poisson) events, with {ratio:.0%} of the variance, "
        "so the ranges are needlessly wide.",
        'Try "adaptive" in place of "count".'),
    "excess_zeros": Wording("Zeros",
        "There are {seen:,.0f} zeros where the fit expects {expected:,.0f}, so the chance of none is understated.",
        "If some rows could have no event, such as days when closed, mark them with a driver or leave them out."),
    "zeros_fit": Wording("Zeros", "There are {seen:,.0f} zeros, and the fit expects {expected:,.0f}. That is fine."),
}
# fmt: on
