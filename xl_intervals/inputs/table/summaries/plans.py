"""A total among scenarios. They have no y, so only their caption and their predictors can show it."""

from collections.abc import Iterator

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.inputs.block import extremes_of
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.table.captions import MEAN, TOTAL, caption_of, captions_in
from xl_intervals.inputs.table.record import Table
from xl_intervals.inputs.table.summaries.evidence import EXACT, ROUNDED, UNLIKELY, Claims, grain_of, step_of
from xl_intervals.inputs.table.summaries.sums import sums_in


def totals_among_scenarios(
    table: Table, x: Floats, columns: list[Column], beside: list[Column], rows: Mask
) -> list[int]:
    """Among `rows` of x: those that are called a total, or that are the sum of others."""
    captions = columns[0].block.captions | captions_in(columns + beside, rows)
    labels = {key for predictor in table.predictors for key in predictor.keys}
    amounts = [at for at, predictor in enumerate(table.predictors) if not (predictor.levels or predictor.is_date)]
    called = [row for row, text in sorted(captions.items()) if rows[row] and fold(text) not in labels]
    found, start = [], 0
    plain = rows.copy()
    plain[called] = False
    for row in called:
        caption = caption_of(captions[row])
        if caption and caption.meaning in (TOTAL, MEAN):
            sums = np.nansum(x[start:row, amounts][plain[start:row]], axis=0)
            adds_up = np.isclose(x[row, amounts], sums, ROUNDED, 0).any()
            is_word_among_numbers = any(columns[at].kinds[row] == Kind.WORD for at in amounts)
            # "Average" may well be the name of a scenario, between "Low" and "High".
            if adds_up or is_word_among_numbers or caption.is_plain_total:
                found.append(row)
                start = row
    if found or not amounts or rows.sum() <= 2:
        return found
    asked, known = x[rows][:, amounts], table.x[:, amounts]
    totals = _subtotals(np.nan_to_num(asked), known) or ([-1] if closes_with_total(asked, known) else [])
    return list(rows.nonzero()[0][totals].tolist())


def proposed_totals(scenarios: Floats) -> Iterator[tuple[int, Claims]]:
    """Each set of scenarios that add up the others in some column, with that column."""
    first, rest = scenarios[:, 0], scenarios[:, 1:]
    return sums_in(first, rest, extremes_of(first[:, None]), extremes_of(rest))


def _subtotals(scenarios: Floats, data: Floats) -> list[int]:
    """Quarters among the months of a plan, or a total over it. They lie past the data, and add up in every amount."""
    best: list[int] = []
    for lead, claims in proposed_totals(scenarios):
        if (np.diff(scenarios[:, lead]) >= 0).all():  # a ladder, such as 25, 50, 75, 100, 250
            continue
        own, parts = scenarios[claims.rows], np.delete(scenarios, claims.rows, axis=0)
        running = np.vstack([np.zeros_like(own[0]), scenarios])
        running[claims.rows + 1] = 0.0
        is_sum = np.isclose(own, claims.over(running.cumsum(axis=0)), EXACT, 0)
        times_the_data = np.abs(own[:, lead]) / np.abs(data[:, lead]).max()
        chances = grain_of(parts[:, lead]) / np.abs(own[:, lead]) * np.where(times_the_data > 1.5, 0.01, 1.0)
        is_telling = np.unique(own[:, lead], return_index=True)[1]
        is_total = (
            is_sum[:, lead].all()
            and times_the_data.max() > 1
            and (is_sum | (np.abs(own) <= np.abs(parts).max(axis=0))).all()
        )
        if is_total and len(parts) > 2 and chances[is_telling].prod() <= UNLIKELY and len(own) > len(best):
            best = claims.rows.tolist()
            if np.allclose(parts[-1], parts[:-1].mean(axis=0), ROUNDED, 0) and best[-1] == len(scenarios) - 2:
                best.append(len(scenarios) - 1)  # an average under the total
    return best


def closes_with_total(scenarios: Floats, data: Floats) -> bool:
    """Whether the last scenario is the sum of the others, or of those and the data, in the columns that can add up."""
    chance = 1.0
    for asked, known in zip(scenarios.T, data.T, strict=True):
        last, above = float(asked[-1]), asked[:-1][~np.isnan(asked[:-1])]
        if not abs(last) > np.abs(above).max(initial=0.0):
            continue  # a price or a year, which a total row averages or repeats
        total, largest = float(above.sum()), float(np.abs(known).max())
        if abs(last - total - known.sum()) <= EXACT * abs(last):
            chance *= step_of(np.append(above, known)) / abs(last) / len(known)
        elif abs(last - total) <= EXACT * abs(last) and len(above) > 1:
            # People try round scenarios such as 10, 20 and 30, but seldom one far past the data.
            is_far = abs(last) > 1.5 * largest and len(above) > 2
            chance *= step_of(above) / abs(last) / len(asked) * (0.01 if is_far else 0.1 if abs(last) > largest else 1)
        else:
            return False
    return chance <= UNLIKELY
