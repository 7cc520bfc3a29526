"""The option `per`: a list of orders summed to a table with a row for each group and period."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.block import MAX_ROWS, Block, block_of_columns
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.periods.units import PERIODS, first_dates, period_numbers
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table.part_filled import are_monthly, part_filled_ends
from xl_intervals.inputs.table.record import FILTERED, HIDDEN, NO_Y, Table
from xl_intervals.inputs.text.dates import LAST_SERIAL, LIKELY_SERIALS, are_years, days_of, write_date

_LAUNCH_WAIT = 6  # times a group's usual wait for an order: if its first took longer, it had not started yet
_FEWEST_AFTER_LAUNCH = 3
_FEWEST_TO_SHOW_A_STEP = 6
_STRAY_SHARE = 0.02  # of the dates


class _Layout(NamedTuple):
    """The periods, in order."""

    times: Floats  # a row for each, and a column for each predictor that names it
    of_rows: Ints  # the period of each used row
    is_history: Mask
    is_future: Mask
    remarks: list[Remark]


def summed(table: Table, unit: str, every_row: list[Floats]) -> Table:
    """`every_row` has each predictor's values, in the rows that were left out too."""
    if table.weights is not None and table.weights.min() < table.weights.max():
        raise IntervalError('With "per", weights can only leave rows out. Give 1 or 0 for each row, or no weights.')
    columns, is_dated = _time_columns(table, unit)
    layout = _by_dates(table, columns[0], unit, every_row[columns[0]]) if is_dated else _by_own_periods(table, columns)
    codes, group_of = _distinct_rows(table.x[:, list(table.groups)])
    shape = len(codes), len(layout.times)
    if shape[0] * shape[1] > MAX_ROWS:
        raise IntervalError(
            f"per={unit} makes {shape[1]:,} {unit}s for each of {shape[0]:,} groups, past the limit of {MAX_ROWS:,} "
            "rows. Use longer periods, fewer groups or a shorter history.",
            NUM,
        )
    cell_of = group_of * shape[1] + layout.of_rows
    sums = np.bincount(cell_of, table.y, shape[0] * shape[1]).reshape(shape)
    is_history = np.tile(layout.is_history, (shape[0], 1))
    if is_dated and table.groups:
        is_history &= np.arange(shape[1]) >= _launches(table.x[:, columns[0]], group_of, layout)[:, None]
    group, period = np.nonzero(is_history | layout.is_future)
    x = np.empty((len(group), len(table.predictors)))
    x[:, columns], x[:, list(table.groups)] = layout.times[period], codes[group]
    y = np.where(is_history[group, period], sums[group, period], np.nan)

    if not is_history.any():
        raise IntervalError(f"The rows do not cover one whole {unit}. Add history, or use a shorter period.", NUM)
    sentence = f"{len(table.y):,} rows were summed to {np.count_nonzero(layout.is_history):,} {unit}s."
    if empty := np.count_nonzero(is_history.ravel() & (np.bincount(cell_of, minlength=sums.size) == 0)):
        sentence += f" A {unit} with no rows counts as 0 ({empty:,} in all)."
    remarks = (*table.remarks, *_on_rows_left_out(table), Remark("Summed by period", sentence), *layout.remarks)
    predictors = list(table.predictors)
    if is_dated:
        predictors[columns[0]] = replace(predictors[columns[0]], is_date=True, per=unit)
    return _as_table(replace(table, predictors=tuple(predictors), remarks=remarks, per=unit), y, x)


def _time_columns(table: Table, unit: str) -> tuple[list[int], bool]:
    """The one or two predictors that name a row's period, and whether they are dates."""
    columns = [at for at in range(len(table.predictors)) if at not in table.groups]
    if not columns:
        raise IntervalError('The option "per" needs a column of dates. Add it to the predictors.')
    dated = [at for at in columns if _holds_dates(table, at)]
    years = [at for at in columns[:2] if not table.predictors[at].levels and are_years(table.x[:, at]).all()]
    time, own_unit = dated[:1] or columns[:1], None
    first = table.predictors[time[0]]
    if not dated and years and len(columns) > 1:
        places = len(np.unique(table.x[:, columns[1] if years[0] == columns[0] else columns[0]]))
        if places <= 53 and not (table.x[:, columns[:2]] % 1).any():
            time, own_unit = columns[:2], "week" if places > 13 else "month" if places > 4 else "quarter"
    elif first.periods or years:
        own_unit = first.periods.unit if first.periods else "year"
    if len(time) == 1 and not dated and not _numbers_periods(table, time[0]):
        raise IntervalError(
            f'The option "per" needs dates, but {table.xs.place(table.rows[0], time[0])} holds '
            f"{show(table.xs.cell(table.rows[0], time[0]))}. Put a column of dates with their year first."
        )
    if others := [table.predictors[at] for at in columns if at not in time]:
        name = others[0].name if others[0].has_header else others[0].position + 1
        grouping = f', or "by={name}" for a series for each of its labels' if others[0].levels else ""
        raise IntervalError(
            f'The option "per" sums {table.y_name} alone, and cannot tell what {others[0].name} is for a whole {unit}. '
            f'Add "drop={name}"{grouping}. To use it as a driver, make a table with one row for each {unit}.'
        )
    if own_unit in PERIODS and (PERIODS.index(own_unit) > PERIODS.index(unit) or (own_unit != unit and not dated)):
        raise IntervalError(
            f"per={unit} needs dates, but the rows only name their {own_unit}. "
            f'Use "per={own_unit}", or put a column of dates first.'
        )
    return time, bool(dated)


def _numbers_periods(table: Table, column: int) -> bool:
    """Labels, fractions and unknown codes for dates do not."""
    predictor, values = table.predictors[column], table.x[:, column]
    if predictor.periods:
        return not predictor.periods.lacks_its_year
    return not (predictor.levels or (values % 1).any() or values.max() > LIKELY_SERIALS[1])


def _holds_dates(table: Table, column: int) -> bool:
    predictor = table.predictors[column]
    if predictor.levels or predictor.periods:
        return bool(predictor.periods and predictor.periods.has_dates)
    return predictor.is_date or LIKELY_SERIALS[0] <= float(np.median(table.x[:, column])) <= LIKELY_SERIALS[1]


def _by_dates(table: Table, column: int, unit: str, every_date: Floats) -> _Layout:
    # Only a day can be part-filled by the hour, and distinct days are far fewer than orders.
    times = table.x[:, column] if unit == "day" else days_of(table.x[:, column])
    dates, numbers = np.unique(times), period_numbers(times, unit)
    _refuse_strays(table, column, times, dates)
    _refuse_longer_steps(dates, unit)
    is_filtered_by_date, dates, filtered = _with_filtered_rows(table, dates, unit, every_date)
    first, last = period_numbers(dates[[0, -1]], unit)
    planned = period_numbers(every_date[table.left_out.get(NO_Y, [])], unit)
    every = np.append(np.arange(first, last + 1), np.unique(planned[planned > last]))
    starts, of_rows = first_dates(every, unit), (numbers - first).astype(np.intp)
    is_future = every > last
    is_history = ~is_future
    if is_filtered_by_date:
        is_history &= ~np.isin(every, filtered) | (np.bincount(of_rows, minlength=len(every)) > 0)

    remarks = []
    starts_late, ends_early = part_filled_ends(dates, unit)
    if starts_late:
        is_history[0] = False
        sentence = f"The rows start on {write_date(dates[0])}, so their first {unit} is part-filled and was left out."
        remarks.append(Remark("Part-filled period", sentence))
    if ends_early:
        is_history[int(last - first)], is_future[int(last - first)] = False, True
        sentence = (
            f"The rows end on {write_date(dates[-1])}, so their last {unit} is part-filled, with "
            f"{table.y[numbers == last].sum():,.10g} so far. It is left out, and a forecast starts with that {unit}."
        )
        remarks.append(Remark("Part-filled period", sentence))
    return _Layout(starts[:, None], of_rows, is_history, is_future, remarks)


def _with_filtered_rows(table: Table, dates: Floats, unit: str, every_date: Floats) -> tuple[bool, Floats, Floats]:
    """Whether a filter chooses dates; the dates that show how far the list runs; and the filtered rows' periods.

    A filter that chooses a product leaves rows out of most periods. Then the others show when it had no orders.
    """
    others = np.concatenate([every_date[table.left_out.get(reason, [])] for reason in (FILTERED, HIDDEN)])
    others = np.unique(others[~np.isnan(others)])
    filtered = np.unique(period_numbers(others, unit))
    if np.isin(np.unique(period_numbers(dates, unit)), filtered).mean() < 0.5:
        return True, dates, filtered
    longest = np.diff(dates).max(initial=0)
    start = others[0] if 0 < dates[0] - others[0] <= longest else dates[0]
    end = others[-1] if 0 < others[-1] - dates[-1] <= longest else dates[-1]
    return False, np.union1d(dates, others[(others >= start) & (others <= end)]), filtered


def _by_own_periods(table: Table, columns: list[int]) -> _Layout:
    """Periods that have no dates, such as FY24 Q1 or a year and a month. Each is taken to be whole."""
    times, of_rows = _distinct_rows(table.x[:, columns])
    if len(columns) == 1 and len(times) > 1:
        periods = table.predictors[columns[0]].periods
        per_step = periods.parts.per_year if periods and periods.has_years else 1
        numbers = np.round(times[:, 0] * per_step)
        if numbers[-1] - numbers[0] < MAX_ROWS:
            step = np.gcd.reduce(np.diff(numbers).astype(np.int64))
            of_rows = ((numbers - numbers[0]) // step).astype(np.intp)[of_rows]
            times = np.arange(numbers[0], numbers[-1] + 1, step)[:, None] / per_step
    return _Layout(times, of_rows, np.ones(len(times), bool), np.zeros(len(times), bool), [])


def _distinct_rows(values: Floats) -> tuple[Floats, Ints]:
    """As numpy's `unique` along an axis, which is too slow for a million rows."""
    which = np.zeros(len(values), np.intp)
    for column in values.T:
        distinct, among = np.unique(column, return_inverse=True)
        which = np.unique(which * len(distinct) + among, return_inverse=True)[1] if which.any() else among
    examples = np.empty(which.max() + 1, np.intp)
    examples[which] = np.arange(len(values))
    return values[examples], which


def _launches(dates: Floats, group_of: Ints, layout: _Layout) -> Ints:
    """For each group, the period at which its history starts. A new shop has no zeros before it opened."""
    first = np.full(group_of.max() + 1, np.inf)
    np.minimum.at(first, group_of, dates)
    days = np.unique(group_of * (2.0 * LAST_SERIAL) + np.floor(dates - dates.min())) // (2.0 * LAST_SERIAL)
    usual_wait = (dates.max() - first + 1) / np.bincount(days.astype(np.intp))
    starts = layout.times[:, 0].searchsorted(first - usual_wait, side="right")
    periods_left = np.append(np.cumsum(layout.is_history[::-1])[::-1], 0)[starts]
    is_launch = (first - dates.min() > _LAUNCH_WAIT * usual_wait) & (periods_left >= _FEWEST_AFTER_LAUNCH)
    return np.where(is_launch, starts, 0)


def _refuse_strays(table: Table, column: int, times: Floats, dates: Floats) -> None:
    """A mistyped year would add years of zeros."""
    gaps = np.diff(dates)
    few = max(1, int(_STRAY_SHARE * len(dates)))
    stray = dates[-1] if dates[-1] > LAST_SERIAL else dates[0] if dates[0] < -LAST_SERIAL else None
    if stray is None and len(gaps) > 4 * few:
        usual = gaps[few:-few].max()
        for at in (*range(few), *range(len(gaps) - few, len(gaps))):
            if gaps[at] > max(180, 10 * usual):
                stray = dates[at if at < few else at + 1]
    if stray is not None:
        place = table.xs.place(table.rows[int((times == stray).argmax())], column)
        raise IntervalError(
            f"{place} holds {write_date(stray) if 1 <= stray <= LAST_SERIAL else show(float(stray))}, far from the "
            "other dates, and each period between would count as 0. Correct it, or filter it out."
        )


def _refuse_longer_steps(dates: Floats, unit: str) -> None:
    numbers = np.unique(period_numbers(dates, unit))
    if len(numbers) >= _FEWEST_TO_SHOW_A_STEP and unit != "year":
        is_monthly = unit in ("day", "week") and are_monthly(np.unique(period_numbers(dates, "day")))
        if is_monthly or np.gcd.reduce(np.diff(numbers).astype(np.int64)) > 1:
            longer = "month" if is_monthly else PERIODS[PERIODS.index(unit) + 1]
            raise IntervalError(
                f"per={unit} is shorter than the regular step of the dates, so most {unit}s would count as 0. "
                f'Use a longer period, such as "per={longer}".'
            )


def _on_rows_left_out(table: Table) -> list[Remark]:
    remarks = []
    for reason, rows in table.left_out.items():
        count = "1 row is in no sum," if len(rows) == 1 else f"{len(rows):,} rows are in no sum, each"
        first = "" if len(rows) == 1 else "the first is "
        remarks.append(Remark("Rows left out", f"{count} because {reason}: {first}{table.ys.place(rows[0])}.", reason))
    return remarks


def _as_table(table: Table, y: Floats, x: Floats) -> Table:
    """As if the sums had been given as ranges. A message names a row by its period and group."""

    def locate(row: int, column: int) -> str:
        values = zip(table.predictors, x[row].tolist(), strict=True)
        return f"the {table.per} {', '.join(predictor.write(value) for predictor, value in values)}"

    used, later = np.flatnonzero(~np.isnan(y)), np.flatnonzero(np.isnan(y))
    ys = block_of_columns("ys", [np.where(np.isnan(y), None, y).tolist()])  # type: ignore[call-overload]
    return replace(
        table,
        y=y[used],
        x=x[used],
        weights=None,
        all_weights=None,
        ys=replace(ys, across=table.ys.across, locate=locate),
        xs=Block("xs", x, {}, table.xs.across, locate=locate),
        left_out={NO_Y: later} if len(later) else {},
        used=used,
        header_row=None,
        first_row=0,
        outcomes=None,
    )
