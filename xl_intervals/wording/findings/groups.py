"""The words for findings about groups and their sums."""

from xl_intervals.doors import by_door
from xl_intervals.wording.findings.filling import NO_ANSWER, PERIODS, Wording
from xl_intervals.wording.findings.forecasts import HELD

_SUMS = "[?groups the sum of {groups:,} groups][?sums {sums:,} {sums:subtotal|subtotals}]"
_ITS_END = "Its data end in {when}, " + PERIODS

# fmt: off
FINDINGS = {
    "group_not_fitted": Wording("Why #N/A", "This group has no answer, and neither has any sum that holds it. {cause}"),
    "no_such_group": Wording("Why #N/A", NO_ANSWER + "no row of the data has that combination of labels.",
        "Use one that the data hold, or * for all groups."),
    "groups_unchecked": Wording("Groups",
        "Only {checked:,} groups were checked, the largest of those asked about, and {count:,} were not.",
        by_door("To check one, name it in x0.", no_formula="")),
    "groups_by_luck": Wording("Groups",
        "{count:,} of {groups:,} groups {count:fails|fail} a check, but only by as much as luck would explain. "
        "The clearest {count:is|are} {names:labels}.",
        "To see a group's own checks, ask about it alone."),
    "groups_untested": Wording("Groups",
        "Only {checked:,} groups were tested alone, the largest of those asked about, and {count:,} were not.",
        by_door("To test one, name it alone in x0.", no_formula="")),
    "sound_forecasts": Wording("Groups",
        "Of {groups:,} {groups:group|groups} tested alone, {count:,} {count:has|have} no Warning."),
    "group_stopped": Wording("Groups end apart",
        _ITS_END + " before the others'. It is taken to have stopped, and adds nothing to any sum after that.",
        "If it has not, add its later {unit}s."),
    "group_behind": Wording("Groups end apart",
        _ITS_END + " before the others'. It is forecast from there, and is in every sum.",
        "If it has closed, filter it out."),
    "group_ahead": Wording("Groups end apart", _ITS_END + " after the others'. A sum counts those at their values."),
    "group_out_of_step": Wording("Why #N/A",
        "Its dates are not the same {unit}s as the other groups', so their sum (*) has no answer.",
        'Give all groups the same dates, or add "per=" with a period that suits them all.'),
    "group_is_total": Wording("Counted twice",
        "It is the sum of the other groups in every period, so a sum of them all counts everything twice.",
        "Leave its rows out."),
    "gap_in_sum": Wording("Why #N/A", NO_ANSWER + "its history has no y for that {unit}.",
        'Fill it in, or if a {unit} with no row is 0, add "per={unit}".'),
    "sum_backtest": Wording("Backtest of sums",
        "Tested on past {unit}s, the {level:level} range for " + _SUMS + HELD
        + "[?among  Only the {among:,} largest groups were in that test.]"
        "[?times  It was {times:times} as wide as it needed to be.]"),
    "no_sum_backtest": Wording("Backtest of sums",
        "The history is too short to try " + _SUMS + "[?span  over {span:,} {unit}s], so that range is untested."),
    "sound_groups": Wording("Groups",
        "{count:,} of {groups:,} groups {count:has|have} no Warning in {count:its|their} own checks."),
}
# fmt: on
