"""Which rules of the calendar pick out the days on which a history departs from its usual week.

Each rule starts with a chance of being a holiday, and each of its days adds evidence for or against. One odd Monday
thus leaves several rules with a small chance each, and the next year settles which it was.
"""

from calendar import day_name, month_name
from typing import NamedTuple, TypeVar

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.forecast.dates import FRIDAY, MONDAY, SATURDAY, THURSDAY, Dates

_MOST_RULES = 40
_LEAST_CHANCE = 0.1
_SETTLED = 0.7  # a rule with this chance leaves its days as no evidence for another
_SHOWS, _SHOWS_AT_WEEKEND = 0.9, 0.4  # the chance that a holiday can be seen in the data
_DIP = 0.7  # the chance that a holiday is a dip and not a peak
_ORDINARY, _UNUSUAL = 1.2, 5.0  # the scale of the scores of an ordinary day, and of a holiday or a stray event
_STRAY = 0.02  # the share of days that are unusual for no reason in the calendar

T = TypeVar("T", int, Ints)

# Each rule has a number: first the fixed dates, then the nth weekdays of a month, then the days around Easter.
LAST = 4
_WEEKS = ("First", "Second", "Third", "Fourth", "Last")
_NEAR_EASTER = 64
_FIRST_NTH = 13 * 32
_EASTER = _FIRST_NTH + 13 * 7 * 5 + _NEAR_EASTER
_BLACK_FRIDAY = _EASTER + _NEAR_EASTER + 1
RULES = _BLACK_FRIDAY + 1


def fixed(month: T, day: T) -> T:
    return 32 * month + day


def nth(month: T, weekday: T, week: T | int) -> T:
    return _FIRST_NTH + (7 * month + weekday) * 5 + week


def easter(days_after: T) -> T:
    return _EASTER + days_after


# Rules that many countries keep: a name, and the chance that a history of which nothing is known keeps it too.
_COMMON = {
    fixed(1, 1): ("New Year's Day", 0.8),
    fixed(5, 1): ("1 May", 0.3),
    fixed(7, 4): ("4 July", 0.2),
    fixed(12, 24): ("Christmas Eve", 0.6),
    fixed(12, 25): ("Christmas Day", 0.8),
    fixed(12, 26): ("26 December", 0.6),
    fixed(12, 31): ("New Year's Eve", 0.6),
    nth(5, MONDAY, LAST): ("Last Monday of May", 0.3),
    nth(9, MONDAY, 0): ("First Monday of September", 0.2),
    nth(11, THURSDAY, 3): ("Thanksgiving", 0.2),
    _BLACK_FRIDAY: ("Black Friday", 0.2),
    easter(-3): ("Maundy Thursday", 0.1),
    easter(-2): ("Good Friday", 0.5),
    easter(-1): ("Easter Saturday", 0.2),
    easter(0): ("Easter Sunday", 0.3),
    easter(1): ("Easter Monday", 0.4),
    easter(39): ("Ascension Day", 0.15),
    easter(50): ("Whit Monday", 0.15),
    easter(60): ("Corpus Christi", 0.05),
}
# A country has about five holidays on other fixed dates, two on other Mondays, and few of any other kind.
_PRIOR_CHANCES = np.where(np.arange(RULES) < _FIRST_NTH, 5 / 365, 0.001)
_PRIOR_CHANCES[nth(np.arange(1, 13)[:, None], np.array(MONDAY), np.arange(5))] = 2 / 60
_PRIOR_CHANCES[list(_COMMON)] = [chance for _, chance in _COMMON.values()]


def rule_name(rule: int) -> str:
    if rule in _COMMON:
        return _COMMON[rule][0]
    if rule < _FIRST_NTH:
        return f"{rule % 32} {month_name[rule // 32]}"
    if rule < _EASTER - _NEAR_EASTER:
        place, week = divmod(rule - _FIRST_NTH, 5)
        return f"{_WEEKS[week]} {day_name[place % 7]} of {month_name[place // 7]}"
    return f"{abs(rule - _EASTER)} days {'after' if rule > _EASTER else 'before'} Easter"


def rules_of(dates: Dates) -> Ints:
    """The rules that each day meets, a row for each kind of rule. Rule 0 is none."""
    is_near_easter = np.abs(dates.after_easter) <= _NEAR_EASTER
    is_black_friday = (dates.weekday == FRIDAY) & dates.between(1123, 1129)
    return np.array(
        [
            fixed(dates.month, dates.day),
            nth(dates.month, dates.weekday, (dates.day - 1) // 7) * (dates.day <= 28),
            nth(dates.month, dates.weekday, LAST) * (dates.days_left < 7),
            easter(dates.after_easter) * is_near_easter + _BLACK_FRIDAY * is_black_friday,
        ]
    )


class Recurring(NamedTuple):
    rule: int
    chance: float  # that it holds on its next day
    sign: int
    missed: Ints  # its days on which nothing happened


def learn(dates: Dates, scores: Floats) -> list[Recurring]:
    """`scores` are the days' departures in standard deviations."""
    rules, is_weekend = rules_of(dates), dates.weekday >= SATURDAY
    ratios = _likelihood_ratios(np.clip(scores, -1e3, 1e3))
    shows = np.where(is_weekend, _SHOWS_AT_WEEKEND, _SHOWS)
    evidence = np.log(shows * ratios + 1 - shows)

    def by_rule(values: Floats) -> Floats:
        return np.array([np.bincount(rules.ravel(), np.tile(row, len(rules)), RULES) for row in values])

    prior = np.log(_PRIOR_CHANCES / (1 - _PRIOR_CHANCES) * [[_DIP], [1 - _DIP]])
    prior[by_rule((ratios > 1).astype(float)) == 0] = prior[:, 0] = -np.inf
    log_odds, found = prior + by_rule(evidence), list[Recurring]()
    while len(found) < _MOST_RULES:
        side, rule = divmod(int(log_odds.argmax()), RULES)
        chance = float(np.exp(-np.logaddexp(0, -log_odds[side, rule])))
        if chance < _LEAST_CHANCE:
            break
        on = (rules == rule).any(axis=0)
        missed = on & ~is_weekend & (ratios[side] < 0.2)
        found.append(Recurring(rule, chance * (1 - missed.sum() / (on.sum() + 1)), 2 * side - 1, dates.days[missed]))
        prior[:, rule] = log_odds[:, rule] = -np.inf
        if chance > _SETTLED:
            explained = np.maximum(evidence, 0) * on
            evidence -= explained
            log_odds -= [np.bincount(rules[:, on].ravel(), np.tile(row[on], len(rules)), RULES) for row in explained]
    return found


def _likelihood_ratios(scores: Floats) -> Floats:
    """Of a holiday that is a dip, and of one that is a peak, against any other day."""
    ordinary = np.exp(-np.square(scores / _ORDINARY) / 2) / (_ORDINARY * np.sqrt(2 * np.pi))
    unusual = 1 / (np.pi * _UNUSUAL * (1 + np.square(scores / _UNUSUAL)))
    holiday = 2.5 * unusual * -np.expm1(-np.square(scores / 2))  # on one side, and seldom near zero
    return np.array([scores < 0, scores > 0]) * holiday / ((1 - _STRAY) * ordinary + _STRAY * unusual)
