"""A total among scenarios. They have no y, so only their caption and their predictors can show it."""

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.table.captions import MEAN, TOTAL, caption_of, captions_in
from xl_intervals.inputs.table.record import Table
from xl_intervals.inputs.table.summaries.evidence import EXACT, ROUNDED, UNLIKELY, step_of


def totals_among_scenarios(
    table: Table, x: Floats, columns: list[Column], beside: list[Column], rows: Mask
) -> list[int]:
    """Among `rows` of x: those that are called a total, or a last one that is the sum of the others."""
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
    if not found and amounts and rows.sum() > 2 and closes_with_total(x[rows][:, amounts], table.x[:, amounts]):
        return [int(rows.nonzero()[0][-1])]
    return found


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
