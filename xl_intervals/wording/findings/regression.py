"""The words for findings about a fit, its errors and its scenarios."""

from xl_intervals.doors import by_door
from xl_intervals.wording.findings.filling import NO_ANSWER, Wording

_HELD_THERE = "[?held  There the {level:level} range held {held:,} of {tried:,} rows.]"
_FIRST_PLACE = "{place:52}[?among  (first of {among:,})]"
_INSIDE = " within the data[?is_forecast , apart from the timeline]."
_LOPSIDED = "The misses are lopsided (skewness {skewness:.1f}): the large ones are mostly "
_OF_THE_FIT = "[?is_partial  There are too many drivers to check each on its own.]"

# fmt: off
FINDINGS = {
    # The fit
    "perfect_fit": Wording("Perfect fit",
        "Every row lies exactly on the fit, so the ranges have no width.",
        "If that is a surprise, check that {y_name} is not calculated from the drivers."),
    "copied_rows": Wording("Copied values",
        "{count:,} rows repeat earlier ones exactly, from {place:60}. Copies make the fit look surer than it is.",
        "Remove any rows that were pasted twice."),
    "no_clear_slope": Wording("No clear slope",
        "At {level:level}, the slope could be zero, so the driver may explain nothing.",
        "Add rows over a wider range of its values, or try another driver."
        + by_door(" Until then REG_INVERSE is #NUM!.", no_formula="")),
    "redundant_terms": Wording("Near-duplicate drivers",
        "{count:,} {count:term adds|terms add} nothing to the others, so {count:its effect|their effects} cannot be "
        "measured. The ranges are sound.",
        by_door("REG_COEF shows #N/A there. ", no_formula="")
        + "To tidy up, remove each such column, or use fewer powers or interactions."),
    "near_duplicate": Wording("Near-duplicate drivers",
        "{column:name} is {explained:.1%} explained by {closest:name}[?has_others  and the other drivers]. "
        "The ranges still hold, but the effects are hard to tell apart.",
        'If you need them, leave {column:name} out[?is_plain  with "drop={column:option}"].'),
    "backtest": Wording("Backtest",
        "With each row predicted from the others, this {level:level} range held {held:,} of {tried:,} times."),

    # The scatter
    "curve": Wording("Curve",
        "The data curve away from the fit along {column:name}. That explains {share:.0%} of the fit's misses."),
    "no_curve": Wording("Curve", "The data show no curve that the fit lacks, or none that matters." + _OF_THE_FIT),
    "interaction": Wording("Interaction",
        "The effect of {first:name} depends on {second:name}, which the model does not allow for. "
        "That explains {share:.0%} of the fit's misses."),
    "spread_grows": Wording("Spread",
        "The spread grows with {column:name}: at the high end it is {ratio:times} that at the low end." + _HELD_THERE),
    "spread_shrinks": Wording("Spread",
        "The spread shrinks with {column:name}: at the low end it is {ratio:times} that at the high end."
        + _HELD_THERE),
    "spread_of_label": Wording("Spread",
        "The spread for {column:name} {label} is {ratio:times} that of the other rows." + _HELD_THERE),
    "even_spread": Wording("Spread",
        "The spread around the fit is even enough for one range to suit all rows." + _OF_THE_FIT),
    "skew_up": Wording("Skew", _LOPSIDED + "above the fit, so values pass the upper bound too often."),
    "skew_down": Wording("Skew", _LOPSIDED + "below the fit, so values fall under the lower bound too often."),
    "no_skew": Wording("Skew", "Large misses fall above and below the fit evenly enough."),

    # Rows in time order
    "running_total": Wording("Running total",
        "{y_name} looks like a running total, as it starts small and keeps building up. "
        "The fit then looks far more exact than it is.",
        'If so, use each {unit}\'s own amount instead[?has_timeline , and forecast with the option "total"].'),
    "backtest_in_time": Wording("Backtest",
        "Predicting from earlier {unit}s only, this {level:level} range held for {held:,} of the last {tried:,}."
        "[?may_be_luck  That is low, but may be bad luck on so few.]"),
    "runs": Wording("Runs in the errors",
        "A miss in one {unit} tends to repeat in the next (correlation {correlation:.2f}; {longest:,} in a row on one "
        "side of the fit), so ranges for the future and for totals are too narrow."),
    "no_runs": Wording("Runs in the errors", "A miss in one {unit} does not tend to repeat in the next."),
    "missed_season": Wording("Season",
        "A pattern that repeats every {season} {unit}s explains {share:.0%} of the misses, "
        "so the fit is off in the same {unit}s each time."),

    # The scenarios
    "unknown_label": Wording("Why #N/A",
        NO_ANSWER + "{column:name} holds {cell:cell}, which no row of the data has.",
        "Use one of its labels ({labels:labels})."),
    "missing_value": Wording("Why #N/A",
        NO_ANSWER + "{column:name} is missing.", "Fill it in, or clear the whole row."),
    "columns_out_of_step": Wording("Why #N/A",
        NO_ANSWER + "in the data one driver follows exactly from the others, and this scenario breaks that rule.",
        "Give values that follow it, or leave out one of those columns."),
    "labels_never_together": Wording("Why #N/A",
        NO_ANSWER + "no row of the data has {labels:values}, and the model lets them interact.",
        'Add such rows, or remove the option "interact".'),
    "outside_data": Wording("Outside the data",
        "{column:name} is {value} in " + _FIRST_PLACE + ", but the data run from {low} to {high}.",
        "The pattern may not go on out there. Add data, or treat the range as a guess."),
    "unseen_combination": Wording("Unseen combination",
        "{first.column:short name} {first} with {second.column:short name} {second}, in " + _FIRST_PLACE
        + ", is outside the data: each is in range, but no row combines them.",
        "Add such rows, or treat the range as a guess."),
    "scenario_inside": Wording("Scenarios", "The scenario lies" + _INSIDE),
    "scenarios_inside": Wording("Scenarios", "All {count:,} scenarios lie" + _INSIDE),
}
# fmt: on
