"""The full reading: the steps from blocks of cells to a table, in order."""

from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.terms import MAX_TERMS
from xl_intervals.errors import IntervalError
from xl_intervals.inputs import predictors
from xl_intervals.inputs.block import Block, Others
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.columns import Column, Kind, read_column, with_periods
from xl_intervals.inputs.faults import (
    refuse_faults,
    refuse_if_without_else,
    refuse_two_units,
    refuse_words_in_predictor,
)
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.outcomes import with_outcomes
from xl_intervals.inputs.predictors import Predictor
from xl_intervals.inputs.remarks import Remark
from xl_intervals.inputs.table import record, refusals
from xl_intervals.inputs.table.captions import ACTUAL, EXAMPLE, PART, PLAN, captions_in, plainest, rows_called
from xl_intervals.inputs.table.ending import Words
from xl_intervals.inputs.table.filling import filled_down, meaning_of_blank, repeated_by_dittos
from xl_intervals.inputs.table.headers import (
    find_header,
    holds_numbers,
    name_in,
    refuse_header_beside_number,
)
from xl_intervals.inputs.table.mixed_periods import marked_periods, mixed_periods, rows_that_are_no_period
from xl_intervals.inputs.table.record import Table, default_name, find_column
from xl_intervals.inputs.table.stand_ins import without_missing
from xl_intervals.inputs.table.statuses import planned_rows
from xl_intervals.inputs.table.summaries import ends, find_totals
from xl_intervals.inputs.table.summaries.sums import is_grand_total

MAX_GROUPS = 5_000
_MOST_EXAMPLES = 3


class Reader:
    """Each step narrows `_live`, the rows that are still in, or mends the cells."""

    def __init__(self, ys: Block, xs: Block, weights: Block | None, options: Options) -> None:
        if options.missing:
            ys, xs = without_missing(ys, options.missing), without_missing(xs, options.missing)
        self._ys, self._xs, self._options = ys, xs, options
        self._y, self._x = read_column(ys, 0), [read_column(xs, at) for at in range(xs.numbers.shape[1])]
        self._weight = read_column(weights, 0) if weights else None
        self._left_out: dict[str, Ints] = {}
        self._remarks = list(ys.remarks)
        self._blanks: dict[int, float | str] = {}  # by predictor: what its blank cells stand for
        self._read_heading()
        self._live = self._y.kinds != Kind.BLANK
        for column in self._x:
            self._live |= column.kinds != Kind.BLANK
        self._live[: self._first] = False
        self._present = self._live.copy()  # the filtered and hidden rows too, which a total may count

    def table(self) -> Table:
        if self._weight is not None:
            self._leave_out(record.FILTERED, self._weight.values == 0)
        if self._ys.hidden is not None:
            self._leave_out(record.HIDDEN, self._ys.hidden)
        if self._options.as_is:
            self._leave_out(record.NOTE, self._words().notes())
        else:
            self._leave_out_what_is_not_data()
        is_category = self._read_cells()
        self._leave_out_gaps(is_category)
        return self._finish(is_category)

    def every_row(self) -> list[Floats]:
        """The numbers of each predictor, in the rows that were left out too."""
        return [column.values for column in self._x]

    def _read_heading(self) -> None:
        """Find the header, and the columns that the options name by it."""
        options, width = self._options, len(self._x)
        by_position = {int(name) - 1 for name in options.drop if name.isdecimal() and len(name) < 5}
        columns = [self._y, *(column for column in self._x if column.index not in by_position)]
        is_named = bool(self._ys.names or self._xs.names)
        self._header, self._first = find_header(columns, list(filter(holds_numbers, columns)), is_named=is_named)
        self._y_name = self._ys.names[0] if self._ys.names else name_in(self._y, self._header)
        headers = list(self._xs.names or (name_in(column, self._header) for column in self._x))
        names = [header or default_name(at, width) for at, header in enumerate(headers)]

        dropped = sorted({find_column(names, name, "drop") for name in options.drop})
        groups = list(dict.fromkeys(find_column(names, name, "by") for name in options.by))
        forced = {
            *(find_column(names, name, "category") for name in options.category),
            *groups,
            *self._xs.label_columns,
        }
        kept = [at for at in range(width) if at not in dropped]
        if set(dropped) & set(groups):
            raise IntervalError('The options "by" and "drop" name the same column. Remove one of them.')
        if not kept:
            raise IntervalError('The option "drop" leaves no predictor. Keep at least one column.')
        self._dropped = [self._x[at] for at in dropped]
        self._outside = {self._x[at]: headers[at] for at in dropped}  # columns that are not in the model
        for at, name in enumerate(self._ys.margin.names or ()) if self._ys.margin else ():
            if self._ys.margin and name not in (self._y_name, *headers):
                self._outside[read_column(self._ys.margin, at)] = name
        if dropped:
            self._xs = self._xs.only(kept)
            self._x = [replace(self._x[old], block=self._xs, index=at) for at, old in enumerate(kept)]
        # From here on, a predictor goes by its index among those that are kept.
        self._positions, self._given_names = kept, tuple(names) if dropped else ()
        self._headers, self._names = [headers[at] for at in kept], [names[at] for at in kept]
        self._groups, self._is_forced = tuple(map(kept.index, groups)), [at in forced for at in kept]

        if self._header is None and not is_named and (self._weight is None or self._weight.values[0] != 0):
            refuse_header_beside_number([self._y, *self._x])
        if is_named and self._first:
            last = self._y.place(self._first - 1)
            self._remarks.append(
                Remark("Rows passed over", f"Units or codes above the data, down to {last}, were passed over.")
            )
        self._clear(0, self._first)

    def _leave_out_what_is_not_data(self) -> None:
        """From the coarse to the fine: other periods, other tables, notes, totals, and what lies beyond those."""
        filled = self._present.copy()
        self._read_ditto_marks()
        self._keep_one_kind_of_period()
        captions = plainest(self._ys.captions, captions_in([*self._x, *self._dropped], self._present))
        words = self._words()
        if (end := words.end_of_table(captions, self._ys.captions, list(self._outside))) is not None:
            self._set_aside(record.BELOW, np.arange(end, len(filled)))
            self._clear(end, len(filled))
        self._remarks += words.remarks
        self._set_aside(record.NOTE, words.notes())
        self._set_aside(record.PART, rows_called(captions, PART))
        examples = rows_called(captions, EXAMPLE)
        if 0 < len(examples) <= _MOST_EXAMPLES and self._live[: max(examples) + 1].sum() == len(examples):  # on top
            self._set_aside(record.EXAMPLE, examples)
        if not self._are_chosen(planned := self._planned(captions)):
            self._set_aside(record.PLAN, planned)

        numeric = [column for column in self._numeric() if column is not self._y]
        labels = [column for column in self._x if column not in numeric]
        if self._weight is not None and _holds_its_own_total(self._weight.values[self._present]):
            numeric.insert(0, self._weight)  # then a total row may hold means that are weighted by it
        search = find_totals(self._y, numeric, labels, captions, self._present, self._live)
        totals = (search.found & self._live).nonzero()[0]
        if len(totals) and not self._are_chosen(totals):
            self._set_aside(record.TOTAL, totals)
            self._leave_out(record.BESIDE_TOTAL, ends.beyond_totals(self._y.values, self._rows_with_y(), totals))
        for column, name in self._possible_timelines().items():
            strays = rows_that_are_no_period(column, name, self._y.values, self._live)
            self._leave_out(record.OTHER_PERIOD, strays)
        self._leave_out(record.BELOW, ends.closing_block(search, self._rows_with_y(), filled))
        self._fill_down(totals.tolist(), captions)
        self._read_blanks_as_no()

    def _planned(self, captions: dict[int, str]) -> Ints:
        """Plans among actual figures, unless the model tells them from those."""
        with_y, plans = self._present & ~np.isnan(self._y.values), np.zeros(len(self._live), bool)
        if len(rows_called(captions, ACTUAL)) > 2:
            called = rows_called(captions, PLAN)
            plans[[row for row in called if all(x.cell(row) != captions[row] for x in self._x)]] = True
        for column, name in self._outside.items():
            plans[planned_rows(column, name, with_y)] = True
        return np.flatnonzero(plans & with_y & self._live)

    def _words(self) -> Words:
        return Words([self._y, *self._x], self._numeric(), [self._y_name, *self._headers], self._live)

    def _numeric(self) -> list[Column]:
        return list(filter(holds_numbers, [self._y, *(x for x in self._x if not self._is_forced[x.index])]))

    def _rows_with_y(self) -> Ints:
        return (self._live & ~np.isnan(self._y.values)).nonzero()[0]

    def _are_chosen(self, rows: Ints) -> bool:
        """Whether a filter has left only these rows, such as the totals of each year. Then they are the data."""
        return bool(len(rows) and self._left_out and np.isin(self._rows_with_y(), rows).all())

    def _possible_timelines(self) -> dict[Column, str]:
        """The predictors and the columns outside the model, each with its header."""
        return {x: self._headers[x.index] for x in self._x if not self._is_forced[x.index]} | self._outside

    def _keep_one_kind_of_period(self) -> None:
        timelines = self._possible_timelines()
        for column, name in timelines.items():
            for reason, rows in marked_periods(column, self._present & ~np.isnan(self._y.values)).items():
                if len(rows) and not self._are_chosen(rows):
                    self._set_aside(reason, rows)
            mixed = mixed_periods(column, name, self._y.values, self._present, timelines)
            if mixed and not self._are_chosen(mixed.others):
                self._set_aside(record.OTHER_PERIOD, mixed.others)
                if column in self._x:
                    self._edit({}, {column.index: (mixed.others, [None] * len(mixed.others))})
                    if mixed.with_years:
                        self._edit({}, {column.index: mixed.with_years})
                        sentence = f"In {name or 'xs'}, a period with no year was given the year above it."
                        self._remarks.append(Remark("Years filled down", sentence))

    def _read_ditto_marks(self) -> None:
        edits: list[dict[int, Others]] = [{}, {}]
        for column in (self._y, *self._x):
            if repeated := repeated_by_dittos(column, self._present):
                edits[column is not self._y][column.index] = repeated
                sentence = f"A ditto mark was read as the cell above it: {column.place(repeated[0][0])}."
                self._remarks.append(Remark("Ditto marks", sentence))
        self._edit(*edits)

    def _read_blanks_as_no(self) -> None:
        for at, column in enumerate(self._x):
            if (cell := meaning_of_blank(column, self._headers[at], self._live)) is not None:
                rows = (self._live & (column.kinds == Kind.BLANK)).nonzero()[0]
                self._edit({}, {at: (rows, [cell] * len(rows))})
                self._blanks[at] = cell
                name, place = self._names[at], column.place(rows[0])
                sentence = f"{name} marks some rows only, so a blank was read as {show(cell)}: {place}."
                self._remarks.append(Remark("Blank cells", sentence))

    def _fill_down(self, totals: list[int], captions: dict[int, str]) -> None:
        rows = self._present.copy()
        for row in totals:  # a subtotal over its block may hold the block's label
            if row + 1 < len(rows) and rows[row + 1] and self._y.kinds[row + 1] != Kind.BLANK:
                over_a_gap = (column for column in self._x if column.kinds[row + 1] == Kind.BLANK)
                rows[row] |= any(c.kinds[row] != Kind.BLANK and c.cell(row) != captions.get(row) for c in over_a_gap)
        if edits := filled_down(self._x, self._headers, self._is_forced, rows):
            for at, (empty, _) in edits.items():
                name, place = self._names[at], self._x[at].place(empty[0])
                sentence = f"{name} is on the first row of each block only, and was filled down: {place}."
                self._remarks.append(Remark("Labels filled down", sentence))
            others = [self._y, *(column for column in self._x if column.index not in edits)]
            self._leave_out(record.NOTE, np.all([column.kinds == Kind.BLANK for column in others], axis=0))
            self._edit({}, edits)

    def _read_cells(self) -> list[bool]:
        """Refuse what cannot be read in the rows that are left. Returns which predictors hold labels."""
        options, live = self._options, self._live
        self._y, self._outcomes = with_outcomes(self._y, live)
        refuse_faults(self._y, live)
        refuse_if_without_else(self._y, live)
        history = live & ~np.isnan(self._y.values)
        timeline = (
            next((at for at in range(len(self._x)) if at not in self._groups), None) if options.forecast else None
        )
        is_category = []
        for at, (header, is_forced) in enumerate(zip(self._headers, self._is_forced, strict=True)):
            if not (options.as_is or is_forced):
                self._x[at] = with_periods(self._x[at], history, header, at == timeline, bool(self._groups))
            is_category.append(is_forced or predictors.holds_labels(self._x[at], live))
            if is_category[-1]:
                refuse_faults(self._x[at], live, Kind.ERROR)
            else:
                refuse_words_in_predictor(self._x[at], live, header or str(self._positions[at] + 1))
        for column in self._numeric() if not options.as_is else ():
            refuse_two_units(column, live)
        if self._weight is not None:
            refusals.check_weights(self._weight, live, self._header)
        return is_category

    def _leave_out_gaps(self, is_category: list[bool]) -> None:
        self._leave_out(record.NO_Y, np.isnan(self._y.values))
        no_x = np.zeros(len(self._live), dtype=bool)
        for column, holds_labels in zip(self._x, is_category, strict=True):
            if not column.is_plain:
                kinds = column.kinds
                no_x |= (kinds == Kind.BLANK) | (kinds == Kind.MISSING) if holds_labels else np.isnan(column.values)
        self._leave_out(record.NO_X, no_x)
        if self._weight is not None:
            self._leave_out(record.NO_WEIGHT, np.isnan(self._weight.values))

    def _finish(self, is_category: list[bool]) -> Table:
        used = self._live.nonzero()[0]
        if not len(used):
            raise refusals.no_rows([self._y, *self._x], self._left_out)
        values: Floats = np.empty((len(self._x), len(used)))
        found = []
        self._remarks += predictors.remarks_on(self._y_name or "y", self._y, used)
        for at, column in enumerate(self._x):
            named = Predictor(
                self._names[at], bool(self._headers[at]), position=self._positions[at], blank=self._blanks.get(at)
            )
            if is_category[at]:
                most = MAX_GROUPS if at in self._groups else MAX_TERMS
                predictor, values[at] = predictors.category(named, column, used, most, self._options.as_is)
            else:
                predictor, values[at] = predictors.numeric(named, column, used)
            found.append(predictor)
            self._remarks += predictor.remarks
        weights = None if self._weight is None else self._weight.values
        return Table(
            y=self._y.values[used],
            x=values.T,
            weights=None if weights is None else weights[used],
            y_name=self._y_name or "y",
            predictors=tuple(found),
            ys=self._ys,
            xs=self._xs,
            left_out=self._left_out,
            used=used,
            header_row=self._header,
            first_row=self._first,
            all_weights=weights,
            remarks=tuple(self._remarks),
            outcomes=self._outcomes,
            groups=self._groups,
            given_names=self._given_names,
            missing=self._options.missing,
        )

    def _set_aside(self, reason: str, rows: Ints | list[int]) -> None:
        """Leave out rows that no total counts either."""
        if len(rows):
            self._leave_out(reason, rows)
            self._present[rows] = False

    def _leave_out(self, reason: str, rows: Mask | Ints | list[int]) -> None:
        if not len(rows):
            return
        rows = np.unique(rows) if isinstance(rows, list) else rows
        leaving = (rows & self._live).nonzero()[0] if rows.dtype == bool else rows[self._live[rows]]
        if len(leaving):
            self._live[leaving] = False
            earlier = self._left_out.get(reason)
            self._left_out[reason] = leaving if earlier is None else np.union1d(earlier, leaving)

    def _clear(self, start: int, end: int) -> None:
        """Blank the numbers and dates among these rows, which must have no say in how their columns are read."""
        edits: list[dict[int, Others]] = [{}, {}]
        for column in (self._y, *self._x) if start < end else ():
            kinds = column.kinds[start:end]
            rows = ((kinds == Kind.NUMBER) | (kinds == Kind.AMBIGUOUS)).nonzero()[0]
            if len(rows):
                edits[column is not self._y][column.index] = rows + start, [None] * len(rows)
        self._edit(*edits)

    def _edit(self, y_edits: dict[int, Others], x_edits: dict[int, Others]) -> None:
        if y_edits:
            self._ys = self._ys.edited(y_edits)
            self._y = read_column(self._ys, 0)
        self._xs = self._xs.edited(x_edits)
        for at in x_edits:
            self._x[at] = read_column(self._xs, at)


def _holds_its_own_total(weights: Floats) -> bool:
    known = weights[~np.isnan(weights)]
    return len(known) > 2 and known.max() > 10 and is_grand_total(known.max(), known.sum())
