"""The words for findings about the rows that were read."""

from xl_intervals.doors import by_door
from xl_intervals.wording.findings.filling import Wording

_MODEL = "a model with {terms:,} {terms:term|terms}"

# fmt: off
FINDINGS = {
    "rows_left_out": Wording("Rows left out",
        "{count:,} {count:row was left out|rows were left out, each} because {reason}: {place:120}.",
        '[?are_totals The option "as is" keeps {count:it|them}.]'),
    "reading": Wording("How the data were read", "{sentence}"),
    "enough_rows": Wording("Number of rows", "{rows:,} rows are enough for " + _MODEL + "."),
    "few_rows": Wording("Number of rows",
        "With only {rows:,} rows for " + _MODEL + ", a 95% range is {widening:wider} it would be with many rows."
        "[?is_unchecked  That is too few to check the model.]",
        "Aim for {enough:,} rows or more[?can_shrink , or use fewer drivers, labels or curves]."),
    "outlier": Wording("Rows that steer the fit",
        "{place:60} ({y:number}) is far out of line[?others , as {others:is|are} {others} {others:other|others}]: "
        "without it [?rest_are_exact the other rows fit almost exactly]"
        "[?narrowing the range is {narrowing:.0%} narrower]"
        "[?shift the fit moves by {shift:.1f} times its usual miss].",
        "Check for a typo, and "
        + by_door("give a one-off a weight of 0. REG_UNUSUAL marks such rows.", no_formula="clear a one-off.")),
    "lone_x": Wording("Rows that steer the fit",
        "{place:60} is so far from the other rows that it alone decides the fit there, even if it is wrong.",
        "Check its values, and compare the result " + by_door("with its weight set to 0.", no_formula="without it.")),
    "no_outlier": Wording("Rows that steer the fit", "No single row pulls the fit out of place."),
}
# fmt: on
