"""The words for findings about rates and counts."""

from xl_intervals.doors import OPTION
from xl_intervals.wording.findings.filling import Wording

_EVENTS = (
    "{events:,.0f} [?is_count {events:event|events}][?rarer {rarer:cell}] in {cases:,.0f} cases "
    "for {terms:,} {terms:term|terms}"
)
_AIM = "Aim for {enough:,} or more[?can_shrink , or use fewer predictors, labels or powers]."

# fmt: off
FINDINGS = {
    "yes_no_as_amount": Wording("Kind of outcome",
        "{y_name} is always 0 or 1, but this model takes it for an amount, so its ranges can pass 0 and 1."),
    "count_as_amount": Wording("Kind of outcome",
        "{y_name} looks like a count, but this model takes it for an amount, so its range goes below zero."),
    "separation": Wording("Separation",
        "The drivers can fit {count:,} {count:row|rows}[?is_count  of zeros] perfectly ({place:44}), so the usual "
        "estimate is infinite. A cautious one (Firth's) is used.",
        "Merge rare labels, and remove any column known only afterwards."),
    "enough_events": Wording("Number of events", _EVENTS + " are enough."),
    "few_events": Wording("Number of events", "With only " + _EVENTS + ", the fit is rough and so are its ranges.",
        _AIM),
    "few_cases": Wording("Number of events",
        "With only {cases:,.0f} cases for {terms:,} {terms:term|terms}, the scatter of the counts is measured roughly, "
        "and so are their ranges.", _AIM),
    "calibrated": Wording("Calibration", "From its low end to its high end, the fit is close to what happened."),
    "calibration_untested": Wording("Calibration",
        "The fit was not checked against what happened: events are too few, or it has a term for each kind of row."),
    "off_along_driver": Wording("Calibration",
        "The fit is off along {column:name}: [?is_one_value at {low}][?is_range from {low} to {high}] it expects "
        "{expected:number} in all, and there were {seen:number}.",
        '[?may_curve Add ' + OPTION + ' "curve={column:option}". ]An interaction may be missing.'
        "[?can_search  REG_MODELS may find a better model.]"),
    "off_along_fit": Wording("Calibration",
        "The fit is off in places: over a band of like rows it expects {expected:number} in all, "
        "and there were {seen:number}.",
        "A curve or an interaction may be missing[?can_search , which REG_MODELS looks for]."),
    "shares_scatter": Wording("Over-dispersion",
        "The shares have {ratio:times} the variance that their trials explain. Ranges for new values allow for that, "
        "but those of the rate and the effects may be too narrow.",
        "Add more rows, or add what makes the rows differ as a driver."),
    "shares_widened": Wording("Over-dispersion",
        "The shares have {ratio:times} the variance that their trials explain, and all ranges are wider for that.",
        "For narrower ones, add what makes the rows differ as a driver."),
    "binomial_scatter": Wording("Over-dispersion", "The shares scatter about as much as their trials explain."),
    "counts_scatter": Wording("Over-dispersion",
        "A typical count has {ratio:times} the variance of a Poisson count, and the ranges allow for that."),
    "poisson_scatter": Wording("Over-dispersion", "The counts scatter about as much as Poisson counts do."),
    "counts_steady": Wording("Over-dispersion",
        "The counts have only {ratio:.0%} of the variance of Poisson counts, so the ranges are needlessly wide.",
        'Try "adaptive" in place of "count".'),
    "excess_zeros": Wording("Zeros",
        "There are {seen:,.0f} zeros where the fit expects {expected:,.0f}, so the chance of none is understated.",
        "If some rows could have no event, such as days when closed, mark them with a driver or leave them out."),
    "zeros_fit": Wording("Zeros", "Zeros are not too many: {seen:,.0f}, where the fit expects {expected:,.0f}."),
}
# fmt: on
