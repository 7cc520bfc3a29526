"""Weighs the rows that are under suspicion, by their arithmetic or by a mark, and finds those that are no data."""

from collections import Counter
from math import lgamma, log

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.doors import OPTION
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import extremes_of
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.columns import Column, Kind
from xl_intervals.inputs.table.captions import ACTUAL, PLAN, TOTAL, TOTAL_FOR, Caption, caption_of
from xl_intervals.inputs.table.summaries import sums
from xl_intervals.inputs.table.summaries.evidence import (
    EXACT,
    NO_MATCH,
    ROUNDED,
    UNLIKELY,
    Amounts,
    Claims,
    are_proportional,
    step_of,
)

# How often a row of real data has each mark, roughly.
_CAPTION_AMONG_NUMBERS = 1e-3
_CALLED_TOTAL = 5e-3
_WORD_AMONG_NUMBERS = 1e-2
_OTHER_MARK = _AT_AN_END = 0.1
_EVERYDAY_WORD = 0.5

_TRIES = 3  # each row is compared with several runs of rows
_CONTRADICTED = 10  # how much it counts against a mean that another column is none
_MOST_COLUMNS = 16
_MOST_BLOCKS = 200
_NO_ROWS = np.empty(0, np.intp)


class Search:
    """`found` grows as the search goes on, and `data` shrinks. Rows keep their numbers in the sheet."""

    def __init__(
        self, y: Column, numeric: list[Column], labels: list[Column], texts: dict[int, str], rows: Mask
    ) -> None:
        self.columns, self.labels, self.texts = [y, *numeric], labels, texts
        self.data, self.found, self.has_y = rows.copy(), np.zeros_like(rows), ~np.isnan(y.values)
        self.doubt: int | None = None
        self.is_filled = rows  # False in empty rows, and in those that were set aside
        self._times = Counter(texts.values())
        # Two rows running are not both the Average, and a table has one Budget. Those are labels, such as a rating.
        running = {text for row, text in texts.items() if texts.get(row + 1) == text}
        self.captions: dict[int, Caption] = {}
        for row, text in texts.items():
            if rows[row] and (caption := caption_of(text)) and caption.meaning != ACTUAL:
                is_label = self._times[text] > 1 if caption.meaning == PLAN else text in running
                if caption.meaning == TOTAL or not is_label:
                    self.captions[row] = caption
        # A "World" that is less than any country is neither their sum nor their mean, but the rest of the world.
        if blocs := [row for row in self.captions if texts[row].startswith(TOTAL_FOR)]:
            least = np.fmin.reduce(np.delete(y.values, blocs), initial=np.inf)
            too_small = {row for row in blocs if 0 < y.values[row] < least}
            self.captions = {row: each for row, each in self.captions.items() if row not in too_small}
        self.worded = np.zeros_like(rows)
        for column in numeric:
            if not column.is_plain:
                self.worded |= rows & self.has_y & (column.kinds == Kind.WORD)

    def take_summing_labels(self) -> None:
        """Take the rows of any label that is the sum of the other labels."""
        for column in self.labels:
            rows = (self.data & self.has_y & (column.kinds == Kind.WORD)).nonzero()[0] if column.texts else _NO_ROWS
            codes = column.text_codes[rows]
            if (label := sums.label_that_sums_the_others(self.columns[0].values[rows], codes)) is not None:
                self.take(rows[codes == label])

    def totals(self) -> Ints:
        """A coincidence can lead arithmetic astray, and then it misses a row that the marks prove."""
        added_up, marked = self._by_arithmetic(), self._by_marks()
        return added_up if set(marked.tolist()) <= set(added_up.tolist()) else marked

    def is_settled(self) -> bool:
        """Whether a total counts every row that is left. Then each is data, even a product called "Colgate Total"."""
        if not self.found.any():
            return False
        y = self.columns[0].values
        data = y[self.rows()]
        whole, step = data.sum(), step_of(data)
        is_exact = np.abs(y[self.found] - whole) < step / 2 + EXACT * abs(whole)
        return bool(is_exact.any() and abs(whole) > 30 * step and not (self.data & ~self.has_y).any())

    def rows(self) -> Ints:
        """Those that are left and have a y."""
        return (self.data & self.has_y).nonzero()[0]

    def is_label(self, row: int) -> bool:
        """Whether the row's caption is among the labels that the user chose as a predictor."""
        return any(self.texts[row] == column.cell(row) for column in self.labels)

    def is_only_one(self, row: int) -> bool:
        """Whether the row has a caption that no other has."""
        return row in self.captions and self._times[self.texts[row]] == 1

    def take(self, rows: Ints | list[int]) -> bool:
        """Whether there were any."""
        if len(rows):
            self.data[rows], self.found[rows] = False, True
        return len(rows) > 0

    def in_doubt(self, row: int, cause: str) -> IntervalError:
        y = self.columns[0]
        return IntervalError(
            f"{y.place(row)} holds {show(y.cell(row))}, {cause}. If it is, leave it out of the data. "
            f'If it is real data, add {OPTION} "as is".'
        )

    def _by_arithmetic(self) -> Ints:
        """The rows that add up furthest beyond chance. Where they look like data otherwise, it sets `doubt`."""
        among, best, self.doubt = self.data & self.has_y, _NO_ROWS, None
        among[[row for row, caption in self.captions.items() if caption.meaning != TOTAL and caption.is_alone]] = False
        rows = among.nonzero()[0]
        if len(rows) < sums.FEWEST_ROWS:
            return best
        numbers = np.array([column.values[rows] for column in self.columns])
        numbers[np.isnan(numbers) | [[column.is_date] for column in self.columns]] = 0.0
        y, x = numbers[0], numbers[1:].T
        least = log(UNLIKELY)
        for lead, (found, starts, ends) in sums.sums_in(y, x, extremes_of(y[:, None]), extremes_of(x)):
            chance, is_sure = self._weigh_sums(lead, Claims(rows[found], rows[starts], rows[ends - 1] + 1), among)
            if is_sure and (chance, -len(found)) < (least, -len(best)):
                best, least = rows[sums.with_second_list(numbers[lead], found)], chance
            elif chance <= log(UNLIKELY) and not is_sure and self.doubt is None:
                self.doubt = int(rows[found.min()])
            if len(best) > _MOST_BLOCKS:  # no other reading could explain as many sums
                break
        return best

    def _weigh_sums(self, lead: int, claims: Claims, among: Mask) -> tuple[float, bool]:
        """The log of the chance that data would add up so, and whether the rows are totals whatever else they hold."""
        rows, data = claims.rows, among | (self.data & ~self.has_y)
        data[rows] = False
        columns = [Amounts(column.values, data) for column in self.columns]
        amounts = columns.pop(lead)
        own, lengths, values = amounts.chance_of_sum(claims), amounts.parts(claims), amounts.values[data & among]
        if len(values) < sums.FEWEST_ROWS - 1 or (own == NO_MATCH).any() or np.mean(lengths < 2) > 0.75:
            return NO_MATCH, False
        # A design that repeats 1, 2, 3 is one coincidence, however often it does so.
        telling = np.unique(amounts.values[rows], return_index=True)[1]
        telling = telling[lengths[telling] > 1]

        def joint(chances: Floats) -> float:
            return float(np.log(np.minimum(chances[telling], 1.0)).sum())

        is_ordinary = any(self._has_everyday_label(column, claims, data) for column in self.labels)
        support, is_witnessed = 0.0, False
        for column in columns:
            as_sum = column.chance_of_sum(claims)
            is_sum = bool(as_sum.max() < NO_MATCH)
            if is_sum and are_proportional(values, column.values[data & among]):
                own = np.maximum(own, as_sum)  # such as units and their cost: the coarser one counts
                continue
            as_mean = np.minimum(column.chance_of_mean(claims), column.chance_of_mean(claims, weights=amounts))
            agreement = np.minimum(as_sum, as_mean)
            agreement[np.isnan(column.values[rows])] = _OTHER_MARK  # a row with a gap would not be fitted anyway
            is_ordinary |= bool((agreement == NO_MATCH).any())
            is_witnessed |= is_sum and joint(as_sum) <= log(10 * UNLIKELY)
            support += joint(2 * agreement)
        if len(rows) > 1:  # blocks can be drawn in many ways, and a sum that goes up and down may meet any row
            chance = log(10) + joint(own * lengths if values.min() < 0 < values.max() else own)
        else:  # the largest value could have stood anywhere
            stands_out = _are_at_an_end(rows, data & among)[0] and abs(amounts.values[rows[0]]) > np.nanmax(abs(values))
            chance = joint(own / (np.count_nonzero(values) + 1) if stands_out else own)
        if is_ordinary and not (is_witnessed and chance + support <= log(UNLIKELY / 100)):
            return chance, len(telling) > 2 and chance <= 2 * log(UNLIKELY)
        return chance + support, True

    def _has_everyday_label(self, column: Column, claims: Claims, data: Mask) -> bool:
        """A subtotal may have the label of its own block, but no other that the data have."""
        codes = column.text_codes if column.texts else column.values
        own = codes[claims.rows]
        neighbour = codes[np.where(claims.starts < claims.rows, claims.starts, claims.ends - 1)]
        is_everyday = np.isin(own, codes[data]) & (column.kinds[claims.rows] != Kind.BLANK)
        return bool((is_everyday & ((own != neighbour) | (len(own) == 1))).any())

    def _by_marks(self) -> Ints:
        """A suspect that is real data spoils the sums of the others, so the plain Totals are also tried alone."""
        if not (self.captions or self.worded.any()):
            return _NO_ROWS
        marked, totals = self.worded.copy(), [row for row, each in self.captions.items() if each.is_plain_total]
        marked[list(self.captions)] = True
        suspects = (marked & self.data).nonzero()[0]
        proven = self._weigh_marked(suspects) if len(suspects) else suspects
        if not len(proven) and totals and 0 < self.data[totals].sum() < len(suspects):
            return self._weigh_marked(np.intersect1d(suspects, totals))
        return proven

    def _weigh_marked(self, suspects: Ints) -> Ints:
        """The suspects whose marks and values together are more than chance would give, each alone or all at once."""
        data, y = self.data.copy(), self.columns[0].values
        data[suspects] = False
        if np.count_nonzero(data) < 2:
            return _NO_ROWS
        captions = [self.captions.get(row) for row in suspects.tolist()]
        columns = [Amounts(column.values, data) for column in self.columns[:_MOST_COLUMNS]]
        chances = _chances_of_summing_up(columns, suspects, captions)
        priors, matches = np.array([self._prior(row) for row in suspects.tolist()]), chances != NO_MATCH
        totals = suspects[[caption is not None and caption.meaning == TOTAL for caption in captions]]
        plain = suspects[[caption is not None and caption.is_plain_total for caption in captions]]
        if _agree_together(chances, float(priors.max())):  # then so do their namesakes, but for withheld values
            names = {self.texts.get(row, row) for row in suspects[matches].tolist()}
            return np.union1d(plain, [row for row in suspects.tolist() if self.texts.get(row, row) in names])
        if len(totals) > 1 and _add_up_together(y[totals], y[data]):
            return totals
        if len(plain) > 3 and _lie_within_their_blocks(y, plain, data):
            return plain
        # A few among many are the luck of the draw, unless each is strong.
        luck = np.where(_are_at_an_end(suspects, data), _AT_AN_END, len(suspects) if len(suspects) > 2 else 1)
        return suspects[chances * priors * luck <= UNLIKELY]

    def _prior(self, row: int) -> float:
        caption = self.captions.get(row)
        if self.worded[row]:
            return _CAPTION_AMONG_NUMBERS if caption else _WORD_AMONG_NUMBERS
        if caption and caption.is_plain_total and self.is_only_one(row):
            return _CALLED_TOTAL
        return _EVERYDAY_WORD if caption and caption.is_everyday else _OTHER_MARK


def _are_at_an_end(rows: Ints, data: Mask) -> Mask:
    return (rows < data.argmax()) | (rows >= len(data) - data[::-1].argmax())


def _chances_of_summing_up(columns: list[Amounts], suspects: Ints, captions: list[Caption | None]) -> Floats:
    """Each suspect against the rows up to the suspect before it, those down to the one after it, and all rows."""
    count = len(columns[0].values)
    is_called = np.array([caption is not None for caption in captions])
    may_be_sum = np.array([caption is None or caption.meaning == TOTAL for caption in captions])
    starts = np.array([np.append(0, suspects[:-1]), suspects, np.zeros_like(suspects)])
    ends = np.array([suspects, np.append(suspects[1:], count), np.full_like(suspects, count)])
    claims = Claims(np.tile(suspects, (3, 1)), starts, ends)
    as_sums = np.where(may_be_sum, [column.chance_of_sum(claims, is_announced=True) for column in columns], NO_MATCH)
    either = np.minimum(as_sums, np.where(is_called, [column.chance_of_mean(claims) for column in columns], NO_MATCH))
    has_sum = (as_sums[0] != NO_MATCH) | (is_called & (as_sums[1:] < 0.05).any(axis=0))
    values = np.array([column.values[claims.rows] for column in columns])
    return np.asarray(_joint(either, values, has_sum).min(axis=0))


def _joint(chances: Floats, values: Floats, has_sum: Mask) -> Floats:
    """Over the columns. Unless one holds a sum, y must match, and a predictor that does not counts against it."""
    is_contradicted = ((chances == NO_MATCH) & ~np.isnan(values)).any(axis=0) & ~has_sum
    joint = np.minimum(_TRIES * chances, 1.0).prod(axis=0) * np.where(is_contradicted, _CONTRADICTED, 1.0)
    return np.where(has_sum | (chances[0] != NO_MATCH), joint, NO_MATCH)


def _agree_together(chances: Floats, prior: float) -> bool:
    """Whether most of the suspects match, and more closely than any such share of them would by luck."""
    matched = chances[chances != NO_MATCH]
    count, hits = len(chances), len(matched)
    ways = lgamma(count + 1) - lgamma(hits + 1) - lgamma(count - hits + 1)
    ordinary = np.sort(matched)[hits // 10 :]  # among hundreds, a few match closely by luck
    evidence = ways + np.log(np.minimum(_TRIES * ordinary, 1.0)).sum() + log(prior)
    return bool(hits > 1 and 2 * hits > count and evidence <= log(UNLIKELY))


def _add_up_together(totals: Floats, data: Floats) -> bool:
    """As in a long list with all the rows for men, then those for women, then those for both."""
    whole = abs(float(np.nansum(data)))
    miss = abs(float(np.nansum(totals) - np.nansum(data)))
    return miss <= ROUNDED * whole and 2 * miss + step_of(data) <= UNLIKELY * whole


def _lie_within_their_blocks(y: Floats, totals: Ints, data: Mask) -> bool:
    """As weighted means and medians do. By luck, a row lies within n others about n - 1 times in n + 1."""
    blocks = [block[~np.isnan(block)] for block in np.split(np.where(data, y, np.nan), totals[:_MOST_BLOCKS])]
    for side in (blocks[:-1], blocks[1:]):
        pairs = [(value, block) for value, block in zip(y[totals], side, strict=False) if len(block) > 1]
        chances = [(len(block) - 1) / (len(block) + 1) for value, block in pairs if block.min() <= value <= block.max()]
        if len(chances) > 0.95 * len(pairs) and np.prod(chances) <= UNLIKELY:
            return True
    return False
