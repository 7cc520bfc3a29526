"""Whether a column holds periods: all its values fit one spelling, and its steps confirm it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.periods.column import Periods, running_on
from xl_intervals.inputs.periods.names import names_periods, names_years, unit_counted, unit_in_header
from xl_intervals.inputs.periods.spellings import (
    CODES,
    CODES_OF_TIMELINES,
    STARTING_AGAIN,
    UNIX,
    Form,
    Readings,
    read_all,
)
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR, first_place_of
from xl_intervals.inputs.text.dates import could_be_days, hours_to_midnight, is_in_order
from xl_intervals.inputs.text.months import month_named

_CHANCE = 1e-5  # that plain numbers fall on periods as a column's do
_YEARS_AMONG_NUMBERS = 0.02  # the share of four-digit numbers that could be a year
_FEWEST_TO_SHOW_A_TYPO = 12
_FEWEST_IN_A_RUN = 3
_FEWEST_TO_EVEN_OUT = 5
_MOST_YEARS_APART = 50
_ROWS_PROBED = 16


def may_be_periods(x: Floats) -> bool:
    """A quick test of plain numbers. If it fails, no column of x holds codes."""
    for column, values in enumerate(x[:_ROWS_PROBED].T.tolist()):
        misfits = set()
        for value in values:
            if not _is_shaped_like_a_code(value):
                misfits.add(value)
                if len(misfits) > 1:
                    break
        else:
            are_years = 1900 <= min(values) <= 2100 and not any(value % 1 for value in values)
            if not are_years or np.ptp(x[:, column]) > 53:
                return True
    return False


def _is_shaped_like_a_code(value: float) -> bool:
    """True of every value that one of CODES reads, and of few others."""
    if value % 1:
        return 1900 < value < 2101 or (value < 54 and 0.189 < value % 1 < 0.211)
    if value > 1e9:
        return any(1.9 < value / size < 2.11 for size in (1e9, 1e11, 1e13)) and value % 100 < 60
    has_year = value < 10_000 or 190_000 < value < 211_000 or 1.9e6 < value < 2.11e6 or 1.9e7 < value < 2.11e7
    return 19_001 <= value <= 21_009 or (value > 500 and has_year and value % 100 <= 53)


def periods_of_numbers(values: Floats, name: str, is_timeline: bool) -> Periods | None:
    """`is_timeline` says that the caller wants a forecast along this column."""
    form = STARTING_AGAIN.get(values.max()) if is_timeline else None
    if form and len(values) <= values.max() and abs(values.argmax() - values.argmin()) == 1:
        # Weeks 40 to 52 and then 1 to 11. Sorted as numbers, they would be out of order.
        texts = [f"{value:g}" for value in dict.fromkeys(values.tolist())]
        return _run_without_years(form, texts, np.arange(len(texts)), True) if len(texts) == len(values) else None
    forms = _fitting_both_ends(CODES, values) if may_be_periods(values[:, None]) else []
    periods = _confirmed(forms, np.unique(values), name) if forms else None
    return periods or (_unix_times(values) or _evening_out(values, name) if is_timeline else None)


def numbers_periods(name: str, values: Floats) -> bool:
    """Whether plain numbers would serve as a timeline: 1, 2, 3… under "Day", or Unix times under "created_at"."""
    if re.search(r"time|date|created|epoch|\bts\b", name, re.IGNORECASE):
        return _unix_times(values) is not None
    return unit_counted(name) is not None and len(values) > 2 and bool((np.diff(values) == 1).all())


def _fitting_both_ends(forms: Sequence[Form], values: Floats) -> list[Form]:
    return [form for form in forms if len(read_all(form, values[[0, -1]]).years)]


def _unix_times(values: Floats) -> Periods | None:
    """The latest is from 2001 to 2039. Numbers that count in ones are sooner IDs."""
    ends = np.array([values.min(), values.max()])
    zeros = next((zeros for zeros in (0, 3, 6, 9) if 1e9 <= ends[1] / 10**zeros < 2.2e9), None)
    if zeros is None or np.ptp(ends) / 10**zeros <= 2 * len(values):
        return None
    form = Form("time", UNIX + "0" * zeros)
    if len(read_all(form, ends).years) < 2:
        return None
    if hours_to_midnight(Periods.of(form, read_all(form, ends)).times_of_codes(values)):
        form = form._replace(unit="day")
    return Periods.of(form, read_all(form, ends))


def _evening_out(values: Floats, name: str) -> Periods | None:
    """The code by which these numbers step most evenly, and more so than as they stand. A header may break a tie."""
    if values.min() < 1 or (values.max() < 100_000 and (values == np.floor(values)).all()):
        return None  # counts, years and the serials of dates
    forms = _fitting_both_ends(CODES_OF_TIMELINES, values)
    if not forms or len(values := np.unique(values)) < _FEWEST_TO_EVEN_OUT:
        return None
    best, to_beat = None, max(_evenness(values) + (0.1 if unit_in_header(name) is None else -0.1), 0.5)
    for form in forms:
        if len((found := read_all(form, values)).years) == len(values):
            periods = Periods.of(form, found)
            if (evenness := _evenness(periods.times_of_codes(values))) > to_beat:
                best, to_beat = periods, evenness
    return best


def _evenness(times: Floats) -> float:
    """1 for even steps, and less the more of the span is in gaps."""
    steps = np.diff(np.sort(times))
    return min(float(np.median(steps) / steps.mean()), 1.0)


def periods_of_texts(
    forms: Sequence[Form], texts: list[str], codes: Ints, name: str, is_timeline: bool, has_groups: bool
) -> Periods | None:
    """For rows that hold `texts[codes]`, in one of these forms."""
    for form in forms:
        if form.has_years:
            continue
        if form.unit == "count" and re.fullmatch(r"\D\W?\d+", texts[0]) and not (is_timeline or names_periods(name)):
            continue  # S1, S2, S3 may as well be shops
        if has_groups and form.unit != "count":
            periods = _one_year_for_all(form, texts, codes) if is_timeline else None
        else:
            periods = _run_without_years(form, texts, codes, is_timeline and not has_groups)
        if periods:
            return periods
    return _confirmed([form for form in forms if form.has_years], texts, name)


def _confirmed(forms: Sequence[Form], cells: list[str] | Floats, name: str) -> Periods | None:
    """`cells` are distinct. If one does not fit, the others must leave no doubt; it is then refused, not guessed at."""
    named_unit, with_typo = unit_in_header(name), None
    most_typos = 1 if len(cells) > _FEWEST_TO_SHOW_A_TYPO else 0
    for form in sorted(forms, key=lambda form: form.unit != named_unit):
        found = read_all(form, cells)
        if len(cells) - len(found.years) > most_typos or not (periods := _in_their_years(form, found)):
            continue
        if _start_again_in_each_quarter(found):
            continue
        times = periods.parts.times(found.years, found.places)
        times = np.sort(times[~np.isnan(times)])
        if len(times) == len(cells) and _steps_confirm(periods, found, times, name, False):
            return periods
        if most_typos and len(times) == len(cells) - 1 and _steps_confirm(periods, found, times, "", True):
            with_typo = with_typo or periods
    return with_typo


def _start_again_in_each_quarter(found: Readings) -> bool:
    """As "2024 Q1 M1" and "2024 Q2 M1" do, which are not one month."""
    periods = {(text.year, text.place, text.part("within")[:2].lower()) for text in found.texts if text.part("within")}
    return len({period[:2] for period in periods}) < len(periods)


def _in_their_years(form: Form, found: Readings) -> Periods | None:
    """Only the order of the rows shows when the year of "FY24 Jul" starts, or which year "Nov-Jan 2024" names."""
    has_names = form.unit == "month" and any(found.spelt("name"))
    is_fiscal = any(found.spelt("fiscal", "next"))
    if not (has_names or (form.unit in ("month", "quarter") and found.texts and not is_fiscal)):
        return Periods.of(form, found)
    per_year = MOST_IN_A_YEAR[form.unit]
    spans_a_new_year = has_names and any(month_named(text.part("opening")) > text.place for text in found.texts)
    is_long_run = len(found.texts) > max(per_year, 7)  # "Jan 2024" is fiscal too, if it follows "Dec 2024"
    if not (is_fiscal or spans_a_new_year or is_long_run):
        return Periods.of(form, found)
    first_place = first_place_of(found.years, found.places, per_year)
    if first_place is None and (is_fiscal or (spans_a_new_year and not is_in_order(12 * found.years + found.places))):
        return None
    periods = Periods.of(form, found, first_place or 1)
    is_shown = is_fiscal or spans_a_new_year or is_in_order(periods.parts.times(found.years, found.places))
    return periods if is_shown else Periods.of(form, found)


def _steps_confirm(periods: Periods, found: Readings, times: Floats, name: str, has_typo: bool) -> bool:
    """By what the table of spellings asks of this form. A header that speaks of time alone asks for less."""
    form, per_year, is_named = periods.form, periods.parts.per_year, unit_in_header(name) is not None
    if not form.is_code and _is_sure(periods, found):
        return True
    numbers = np.unique(np.round((times - times[0]) / periods.parts.length)).astype(np.int64)
    # Months may be the ends of quarters. "Mar-15", "Mar-16" are the ends of years only if the header says so.
    step = np.gcd.reduce(numbers, initial=12 if names_years(name) else 3) if periods.unit == "month" else 1
    count, span = len(numbers), int(numbers[-1] // step) + 1
    is_full, is_one_year = count / span >= form.fill, not np.ptp(found.years)
    if form.goes_round and (is_one_year or found.places.max() < MOST_IN_A_YEAR[form.unit]):
        return False
    if not form.is_code:
        may_be_days = per_year == 12 and could_be_days(found.years % 100) and len(min(found.spelt("year"))) == 2
        return is_full and count >= (form.fewest or 0) and not may_be_days

    codes = found.codes
    are_plain_years = codes[0] >= 1900 and codes[-1] <= 2100 and not (is_named and np.ptp(codes) > 53)
    is_a_counter = is_one_year and not found.places.all()  # 202400, 202401…, sooner than a week 0
    if count < 3 or codes[-1] < 1000 or are_plain_years or is_a_counter:
        return False
    if is_named and (is_full or form.fewest):
        return True
    if not form.fill:
        return count >= (form.fewest or 0)
    # Within one year, codes step as any close numbers do, so only an all but unbroken run tells them apart.
    is_run = count / span >= 0.85 if is_one_year else is_full
    if is_run and form.fewest and count >= form.fewest and not has_typo:
        return True
    # Amounts can look like codes one by one. They do not also fill the periods and skip the numbers between.
    room = int(np.ptp(codes)) // int(np.gcd.reduce(np.diff(codes).astype(np.int64))) + 1
    chance = _CHANCE / _YEARS_AMONG_NUMBERS if "YYYY" in form.pattern else _CHANCE
    return is_full and _log_ways(span, count) - _log_ways(room, count) <= math.log(chance)


def _is_sure(periods: Periods, found: Readings) -> bool:
    """Such as "FY24", "Jan 2024", "2012-13" and "2024-01". But "1988:1" may be a year and a batch."""
    if all(prefix[:1].lower() == "f" for prefix in found.spelt("fiscal")):
        return True
    is_padded_month = periods.unit == "month" and all(len(place) == 2 for place in found.spelt("place"))
    has_whole_years = all(len(year) == 4 for year in found.spelt("year"))
    has_whole_years &= (
        np.diff(np.unique(found.years)).max(initial=0) <= _MOST_YEARS_APART
    )  # unlike "V6 1800", "V8 2000"
    return has_whole_years and (any(map(str.isalpha, periods.example)) or periods.unit == "year" or is_padded_month)


def _log_ways(room: int, count: int) -> float:
    """The log of the number of ways to put `count` values in `room` places, both ends being taken."""
    return math.lgamma(room - 1) - math.lgamma(count - 1) - math.lgamma(room - count + 1)


def _run_without_years(form: Form, texts: list[str], codes: Ints, is_timeline: bool) -> Periods | None:
    """Jan, Feb, Mar… in order. If they come round again they are seasons, and so labels, unless a forecast says not."""
    come_round = len(texts) < len(codes)
    if len(codes) < _FEWEST_IN_A_RUN or (come_round and not is_timeline):
        return None
    found = read_all(form, texts)
    if len(found.texts) < len(texts):
        return None
    periods = Periods.of(form, found)
    times = running_on(found.places[codes], periods.parts.per_year) if periods.lacks_its_year else found.places[codes]
    steps = np.diff(times) * np.sign(times[-1] - times[0])
    # A long step among months that come round is January to October for one shop, and then for the next.
    if steps.min() < 1 or np.mean(steps == 1) < 0.75 or (come_round and steps.max() > 2):
        return None
    return replace(periods, first=times.min(), last=times.max(), looks_ahead=is_timeline)


def _one_year_for_all(form: Form, texts: list[str], codes: Ints) -> Periods | None:
    """With groups, months that come round again are the next group's, and not the next year's."""
    order = codes[np.sort(np.unique(codes, return_index=True)[1])]
    periods = _run_without_years(form, texts, order, is_timeline=True)
    if not periods or np.diff(periods.times_of(texts, order, is_history=True))[0] != 1:
        return None
    # A year that starts later than January might only be a first group that does.
    return None if periods.first > 1 and np.ptp(np.bincount(codes)) else replace(periods, is_one_year=True)
