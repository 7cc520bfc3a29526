"""Which drivers matter, and what each does: as a sentence, a ranked chart and a table."""

from itertools import takewhile

import numpy as np

from xl_intervals.inputs.cells import fold
from xl_intervals.model.drivers import Driver
from xl_intervals.study.answers import Answers
from xl_intervals.study.examples import names_of_rows
from xl_intervals.study.fitting import Study
from xl_intervals.study.turns import Turn, turn_of
from xl_intervals.wording.amounts import amount, amount_format, points_in_one
from xl_intervals.wording.document import AxisTitle, BarPlot, Content, ListColumn, Listing, heading, note
from xl_intervals.wording.numbers import POINTS, brief, counted, joined, percent
from xl_intervals.wording.report.formats import band_format, difference, x_cells
from xl_intervals.wording.report.names import capital, the_outcome, x_name, x_text, y_name

MOST_CHARTED = 8
_WEAK = 0.15  # of the variation in y
_TIE, _SLIGHT = 0.9, 0.05  # of the largest share
_MOST_UNUSUAL = 4
_NEAR = 0.02


def headline(study: Study) -> str:
    clear, tangled = study.clear_effects, ""
    if leaders := [x_name(study, driver.column) for driver in _tangled_leaders(study)]:
        go = "go" if leaders[1:] else "goes"
        tangled = f"{joined(leaders)} {go} most closely with {the_outcome(study)}, "
        tangled += "but the drivers overlap too much to say more."
    if tangled and not clear:
        return tangled
    if not clear:
        tried = [brief(name, 40) for name in study.idle_drivers]  # with those that the search dropped
        names = tried[0] if len(tried) == 1 else "any driver"
        gap = _unclear_gap(study, study.effects[0]) if len(tried) == 1 else ""
        return f"The data show no clear link between {the_outcome(study)} and {names}. {gap}".strip()
    answer = sentence(study, clear[0])
    if study.overlapping and not tangled:  # none of them ever changes with the other things equal
        names = joined([brief(name, 30) for name in study.overlapping], 5)
        answer = f"{names} matter most. They move together, so the data can hardly tell their effects apart."
    elif len(study.drivers) > 1:
        sure = next((driver for driver in clear[:3] if _is_sure(driver) or turn_of(study, driver)), None)
        answer = tangled or f"{''.join(_order_of(study, clear))}."
        answer += f" {sentence(study, sure)}" if sure else ""
    if study.share_explained is not None and study.share_explained < _WEAK:
        answer += f" But these data explain little of why {y_name(study)} varies."
    return answer


def _unclear_gap(study: Study, driver: Driver) -> str:
    """No clear link is no proof that there is none, so the reader is told how large it may still be."""
    if not driver.lower < driver.upper:
        return ""
    (start, end), margin = _ends(study, driver), _margin(driver)
    low, high = (
        f"{difference(study, abs(bound), margin)} {'higher' if bound > 0 else 'lower'}"
        for bound in (driver.lower, driver.upper)
    )
    return f"Going from {start} to {end}, it could be anything from {low} to {high}."


def _tangled_leaders(study: Study) -> list[Driver]:
    """Drivers that move together may explain most of y, though none of them is clear once the others are counted."""
    leaders = takewhile(lambda driver: study.idle_drivers.get(driver.name), study.effects)
    return list(leaders) if len(study.drivers) > 1 else []


def _order_of(study: Study, clear: list[Driver]) -> tuple[str, str]:
    """What matters most, and what comes next. A lead that is too slight to mean anything is called a tie."""
    names = [x_name(study, driver.column) for driver in clear[:3] if driver.share >= _SLIGHT * clear[0].share]
    tied = sum(driver.share >= _TIE * clear[0].share for driver in clear[:3])
    lead = f"{joined(names[:tied])} matter most, about equally" if tied > 1 else f"{names[0]} matters most"
    return lead, f", then {joined(names[tied:])}" if names[tied:] else ""


def _is_sure(driver: Driver) -> bool:
    return not driver.lower < 0 < driver.upper


def _of_turn(study: Study, driver: Driver, turn: Turn) -> str:
    swing = max(abs(turn.fit - turn.start_fit), abs(turn.fit - turn.end_fit))
    peak, first, last = (amount(fit, study.symbol, swing / 4) for fit in (turn.fit, turn.start_fit, turn.end_fit))
    (start, end), subject = _ends(study, driver), the_outcome(study)
    subject = f"Other things equal, {subject}" if len(study.drivers) > 1 else subject
    where = f"where {x_name(study, driver.column)} is about {_value(study, driver, turn.x)}"
    most = "highest" if turn.fit > turn.start_fit else "lowest"
    text = f"{subject} is {most} {where}. There it is about {peak}, against {first} at {start} and {last} at {end}."
    return capital(text) if study.is_yes_no else text


def sentence(study: Study, driver: Driver) -> str:
    if turn := turn_of(study, driver):
        return _of_turn(study, driver, turn)
    name, (start, end) = x_name(study, driver.column), _ends(study, driver)
    predictor, stretch = study.table.predictors[driver.column], driver.end - driver.start
    is_measure = not (predictor.levels or _is_time(study, driver) or _is_switch(study, driver))
    if is_measure:
        first, second = f"where {name} is high ({end})", f"where it is low ({start})"
    elif _is_switch(study, driver):
        first, second = f"with {name}", "without"
    elif predictor.is_date:
        first, second = f"at {end}", f"at {start}"
    else:
        first, second = f"where {name} is {end}", f"where it is {start}"
    is_alone, subject = len(study.drivers) == 1, the_outcome(study)
    if study.is_yes_no:  # the same change in the odds is many points or few, so both rates are said
        low = study.typical_fit(driver.column, driver.start)
        before, after = (amount(rate, "%", _margin(driver)) for rate in (low, low + driver.effect))
        lead = capital(subject) if is_alone else f"For an otherwise typical case, {subject}"
        return f"{lead} is about {after} {first}, against {before} {second}."
    margin = max(min(_margin(driver), _usual_margin(study)), abs(driver.effect) / 100)
    text = subject if is_alone else f"Other things equal, {subject}"
    text += f" is about {difference(study, abs(driver.effect), margin)} {'higher' if driver.effect > 0 else 'lower'}"
    text += f" {first} than {second}."
    if is_measure and stretch > 0 and study.is_straight_in(driver.column):
        step = 10.0 ** np.floor(np.log10(stretch / 2))
        step = step if (study.table.x[:, driver.column] % 1).any() else max(step, 1.0)
        each = difference(study, abs(driver.effect) * step / stretch, margin * step / stretch)
        unit = study.x_symbols[driver.column]
        points = points_in_one(unit) * step
        more = f"{points:g} {'point' if points == 1 else 'points'}" if points else amount(step, unit, step, trim=True)
        text += f" That is {each} for every {more} more." if step != stretch else ""
    return text


def accuracy(study: Study) -> str:
    """How much the drivers explain, and how near the predictions come."""
    rows, share = study.rows, study.share_explained
    if study.is_yes_no:
        rate = rows.mean_y()
        text = f"Over all {len(study.table.y):,} rows, {the_outcome(study)} is {amount(rate, '%', rate / 5)}."
        if fifths := rows.outer_fifths():
            low, high = fifths
            text += f" It was {high:.0%} in the fifth that the model rates highest, and {low:.0%} in the lowest."
        return text
    if not (miss := rows.median_miss()) > 0:
        return "" if np.isnan(miss) else "Half or more of the rows lie exactly on the fit."
    near = f"half of the rows lie within {difference(study, miss, miss)} of their prediction"
    if share is None or study.model.options.no_intercept:
        return f"{y_name(study)} averages {amount(rows.mean_y(), study.symbol, miss)}, and {near}."
    size = "over 99%" if share >= 0.995 else "under 1%" if share < 0.005 else f"{share:.0%}"
    subject = "The drivers account" if len(study.drivers) > 1 else f"{x_name(study, study.drivers[0])} accounts"
    scale = ", on a log scale" if study.model.options.log_y and study.is_least_squares else ""
    term = f" (R²{scale})" if study.is_least_squares else ""
    return f"{subject} for {size} of the variation in {y_name(study)}{term}, and {near}."


def without_effect(study: Study) -> str:
    if not study.effects or len(study.idle_drivers) + len(study.clear_effects) == 1:
        return ""
    told = {*study.twins, *(driver.name for driver in _tangled_leaders(study))}
    idle = {brief(name, 30): is_linked for name, is_linked in study.idle_drivers.items() if name not in told}
    linked, others = [name for name in idle if idle[name]], [name for name in idle if not idle[name]]
    lines = [f"{brief(name, 30)} says much the same as {brief(twin, 30)}." for name, twin in study.twins.items()]
    if others:
        lines.append(f"No clear effect once the other drivers are counted: {joined(others, 10)}.")
    if linked:
        lines.append(f"Linked to {y_name(study)}, but the other drivers already tell as much: {joined(linked, 8)}.")
    return " ".join(lines)


def ranking(study: Study) -> BarPlot:
    effects, whole = study.effects[:MOST_CHARTED], 1.0
    axis = f"Share of the variation in {y_name(study, 30)} that it accounts for"
    if study.share_explained is None:
        axis, whole = "Share of what the drivers account for", sum(driver.share for driver in study.effects) or 1.0
    clear = [driver for driver in effects if driver in study.clear_effects]
    names = [x_name(study, driver.column, 32) + ("" if driver in clear else " (no clear effect)") for driver in effects]
    title = _order_of(study, clear)[0] if clear else "No driver shows a clear effect"
    if _tangled_leaders(study) or study.overlapping:
        title = "The leading drivers overlap, and share the credit"
    shares = np.array([driver.share for driver in effects]) / whole
    description = f"{title}. The drivers, largest first: {joined(names, 9)}."
    return BarPlot(title, description, AxisTitle(axis, "%"), names, shares, "0%" if shares.min() >= 0.01 else "0.0%")


def effect_table(study: Study, effects: list[Driver]) -> Content:
    if not effects:
        return []
    changes, lower, upper = np.array([(each.effect, each.lower, each.upper) for each in effects]).T
    digits = amount_format(
        [each.effect for each in study.clear_effects], study.symbol, _usual_margin(study), signed=True
    )
    if points := points_in_one(study.symbol):
        changes, lower, upper, digits = points * changes, points * lower, points * upper, POINTS
    level, unit = percent(study.request.level), ", in points" if points else ""
    columns = [
        ListColumn("Driver", [x_name(study, driver.column) for driver in effects], widest=200),
        ListColumn("Going from", [" to ".join(_ends(study, driver)) for driver in effects], "General", widest=230),
        ListColumn(f"Change{unit}", changes, digits),
    ]
    if np.isfinite(lower).any():
        columns += [ListColumn(f"Low ({level})", lower, digits), ListColumn(f"High ({level})", upper, digits)]
    remark = (
        "A number goes from a low value to a high one (its 10th to its 90th percentile). A category goes from the "
        "label with the lowest result to the one with the highest. The other drivers stay at typical values."
    )
    clear = [driver for driver in effects if driver in study.clear_effects]
    turning = [driver for driver in clear if turn_of(study, driver)]
    if turning:
        names = joined([x_name(study, driver.column) for driver in turning])
        remark += f" For {names}, the effect turns round between the two values, so it is larger than this change."
    if not all(_is_sure(driver) or driver in turning for driver in clear):
        remark += " Where Low is below zero and High above, the driver matters, but this one change is unsure."
    return [heading(f"What each driver does to {the_outcome(study)}"), Listing(columns), note(remark)]


def unusual_rows(answers: Answers) -> Content:
    study = answers.study
    rows, band = study.rows.most_unusual(_MOST_UNUSUAL), study.rows.band
    if not len(rows):
        return []
    number_format, gap = band_format(study, band), study.rows.misses[rows]
    leading = [driver.column for driver in study.effects[:1] if driver in study.clear_effects]
    columns = [
        ListColumn(brief(study.request.label or "Source"), [brief(name) for name in names_of_rows(study, rows)]),
        *(ListColumn(x_name(study, at, 24), *x_cells(study, at, study.table.x[rows, at])) for at in leading),
        ListColumn("Actual", study.table.y[rows], "#,##0" if study.model.options.count else number_format),
        ListColumn("Expected", band.fit[rows], number_format),
        ListColumn("Difference", gap, f"+{number_format};-{number_format};{number_format}"),
    ]
    if points := points_in_one(study.symbol):
        columns[-1] = ListColumn("Difference, in points", points * gap, POINTS)
    count, level = int(np.count_nonzero(study.rows.flags)), study.rows.flag_level
    usual = f"{'up to about' if study.model.options.count else 'about'} {max(1, round(len(band.fit) * (1 - level))):,}"
    remark = (
        f"{counted(count, 'row')} {'lies' if count == 1 else 'lie'} outside the {percent(level)} range. Chance "
        f"alone would put {usual} there. The Data sheet marks them."
    )
    return [heading("Most unusual rows"), Listing(columns), note(remark)]


def _ends(study: Study, driver: Driver) -> tuple[str, str]:
    """The two values of a driver that its effect lies between."""
    predictor, ends = study.table.predictors[driver.column], (driver.start, driver.end)
    if _is_switch(study, driver):
        return "No", "Yes"
    # A percentile falls between two values. The nearest stands for it, unless the effect would then be misstated.
    values = study.table.x[:, driver.column]
    first, last = (float(values[np.abs(values - end).argmin()]) for end in ends)
    stretch = driver.end - driver.start
    if predictor.periods or predictor.is_date or abs(last - first - stretch) <= _NEAR * stretch:
        ends = first, last
    return _value(study, driver, ends[0]), _value(study, driver, ends[1])


def _value(study: Study, driver: Driver, value: float) -> str:
    if study.table.predictors[driver.column].levels or _is_time(study, driver):
        return x_text(study, driver.column, value)
    return amount(value, study.x_symbols[driver.column], (driver.end - driver.start) / 4, trim=True)


def _margin(driver: Driver) -> float:
    """Never so small that an effect would get more than four digits."""
    margin = (driver.upper - driver.lower) / 2 if np.isfinite(driver.upper) else abs(driver.effect) / 2
    return max(margin, abs(driver.effect) / 100)


def _usual_margin(study: Study) -> float:
    """One margin for all effects, so that a sentence and the table round alike."""
    margins = [_margin(driver) for driver in study.clear_effects]
    return float(np.median(margins)) if margins else np.nan


def _is_time(study: Study, driver: Driver) -> bool:
    predictor, values = study.table.predictors[driver.column], study.table.x[:, driver.column]
    are_years = 1900 <= driver.start <= driver.end <= 2100 and not (values % 1).any()
    return bool(predictor.periods) or predictor.is_date or are_years


def _is_switch(study: Study, driver: Driver) -> bool:
    """Whether the driver is one that a row has or lacks."""
    predictor, values = study.table.predictors[driver.column], study.table.x[:, driver.column]
    if predictor.levels:
        return tuple(map(fold, predictor.levels)) in (("no", "yes"), ("n", "y"), ("false", "true"))
    return bool(np.isin(values, (0, 1)).all())
