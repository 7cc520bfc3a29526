"""The words for findings about a forecast."""

from xl_intervals.doors import OPTION, by_door
from xl_intervals.wording.findings.filling import NO_ANSWER, PERIODS, TRIED, Wording

# fmt: off
HELD = (" held {held:,} of {tried:,} " + TRIED + ".[?may_be_luck  That is low, but may be bad luck on so few.]"
    "[?beyond  The history is too short to try {beyond:,} ahead.]")
FINDINGS = {
    "spikes": Wording("Rows that steer the fit",
        "{place:60} {count:is|are} far out of line. The forecast treats {count:it as a one-off|them as one-offs}. "
        "Its range allows for more of them, as often as they came before.",
        by_door("If the cause will return, mark it with a 0/1 driver.", template="")),
    "last_is_odd": Wording("Rows that steer the fit",
        "The last value, {place:60} ({y:number}), is far out of line. It may be a one-off or a new level, and the "
        "forecast lies between the two.",
        "If it is a typo, a one-off or a part-filled {unit}, clear it."),
    "flat_end": Wording("Copied values",
        "The last {count:,} {unit}s all hold {y:number}, from {place:60}, though earlier ones vary. The forecast takes "
        "them for actual figures.",
        "If they are a plan or were filled down, clear them."),
    "new_level": Wording("Change of level",
        "{y_name} moved to a new level, from {when}[?others , and {others} {others:time|times} before]. "
        "The forecast goes on from the new level."),
    "forecast_backtest": Wording("Backtest", "Tested on past {unit}s, this {level:level} range" + HELD),
    "too_wide": Wording("Backtest",
        "Tested on past {unit}s, this {level:level} range was {times:times} as wide as it needed to be, in "
        "{tried:,} " + TRIED + ".",
        "If the early history was more unsettled than today, leave it out."),
    "no_backtest": Wording("Backtest",
        "The history is too short to test the forecast[?span 's total of {span:,} {unit}s] properly, "
        "so nothing shows that this range holds."),
    "short_history": Wording("Number of rows",
        "With only " + PERIODS + " of history, the forecast's range is wide and rough.", "Aim for {enough} or more."),
    "enough_history": Wording("Number of rows", PERIODS + " of history are enough."),
    "season": Wording("Season",
        "The forecast allows for a pattern that repeats every {cycle}."
        "[?is_rough  With under two full cycles, it is rough.]",
        "[?is_rough Add history if you can.]"),
    "no_season": Wording("Season",
        "The history is too short to show a pattern that repeats every {cycle}, so the forecast has none."
        "[?is_serious  If there is one, the range will not hold this far ahead.]",
        "It needs at least {needed:,} {unit}s in a row."),
    "holidays": Wording("Holidays",
        "The forecast allows for {count:,} {count:holiday|holidays}: {names}[?others  and {others:,} more]."),
    "closed_times": Wording("Season",
        "{y_name} was always zero at the same times of each cycle, and is forecast as zero then."),
    "yearly_break": Wording("Season",
        "{y_name} takes a break at the same time each year, such as {start}[?end  to {end}]. "
        "The forecast expects that again.",
        "If the dates will change, mark the breaks with a 0/1 driver."),
    "break_seen_once": Wording("Season",
        "{y_name} took a break, {start}[?end  to {end}]. The history is too short to show whether that happens each "
        "year, so the range allows for it at that time.",
        "If it was a one-off, clear those values."),
    "falls_to_zero": Wording("Outside the data",
        "{y_name} has been falling in a straight line, which reaches zero by {when}.[?goes_below  The forecast goes on "
        "below zero, as a balance may.]",
        f'If the fall will slow as it nears zero, add {OPTION} "log y".'),
    "has_actuals": Wording("Scenarios",
        "{place:60} already {count:has|have} a value. A total counts {count:it at that value|them at those values}; "
        "on {count:its|their} own {count:it is|they are} #N/A."),
    "gaps": Wording("Gaps",
        PERIODS + " within the history {count:has|have} no value.",
        "A gap counts as unknown: if it means zero, enter 0."),
    "far_ahead": Wording("Outside the data",
        "The forecast reaches {horizon:,} {unit}{horizon:|s} ahead, "
        "but there {span:is|are} only {span:,} {unit}{span:|s} of history.",
        "Forecast fewer periods, or treat the later ones as a guess."),
    "not_after_history": Wording("Why #N/A",
        NO_ANSWER + "it is not after the last {y_name}.", "Give times after {last}, or use REG_PI for the past."),
    "no_actual": Wording("Why #N/A",
        NO_ANSWER + "that period is past and has no value, so a total with it has no answer either.",
        "Fill it in, with 0 if there was none."),
    "between_periods": Wording("Why #N/A",
        NO_ANSWER + "it falls between the timeline's periods.", "Give a time in step with the history's."),
    "drivers_out_of_step": Wording("Why #N/A",
        NO_ANSWER + "in the history one driver follows exactly from the others, and here it does not.",
        "Keep them in step, or drop one driver."),
}
# fmt: on
for _code in ("forecast_backtest", "too_wide", "no_backtest"):
    FINDINGS[f"{_code}_of_total"] = FINDINGS[_code]._replace(topic="Backtest of the total")
