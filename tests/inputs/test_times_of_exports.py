"""Each spelling of a timeline gives the times that it was written from, and the forecast that plain dates give."""

import calendar
import datetime as dt

import numpy as np
import pytest

from tests.inputs.test_periods import ahead, table_of
from tests.support.cells import assert_same, column
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import block_of_columns
from xl_intervals.inputs.scenarios import read_scenarios
from xl_intervals.inputs.table import record
from xl_intervals.inputs.timeline import timeline_of
from xl_intervals.udfs import REG_FORECAST

MONTHS = [dt.datetime(2021 + at // 12, at % 12 + 1, 1) for at in range(40)]
QUARTERS = [dt.datetime(2018 + at // 4, at % 4 * 3 + 1, 1) for at in range(20)]
DAYS = [dt.datetime(2023, 11, 20) + dt.timedelta(at) for at in range(60)]
HOURS = [dt.datetime(2024, 1, 30) + dt.timedelta(hours=at) for at in range(100)]
YEARLESS = ("={d:%m%d}", "={d:%m.%d}")
NAMES = {
    "czech": "leden únor březen duben květen červen červenec srpen září říjen listopad prosinec",
    "finnish": "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu",
    "hungarian": "jan. febr. márc. ápr. máj. jún. júl. aug. szept. okt. nov. dec.",
    "greek": "Ιαν Φεβ Μαρ Απρ Μαΐ Ιουν Ιουλ Αυγ Σεπ Οκτ Νοε Δεκ",
    "turkish": "OCAK ŞUBAT MART NİSAN MAYIS HAZİRAN TEMMUZ AĞUSTOS EYLÜL EKİM KASIM ARALIK",
}


def spelt(spelling, dates):
    """A leading = makes numbers."""
    texts = [
        spelling.removeprefix("=").format(
            d=date, q=(date.month + 2) // 3, unix=calendar.timegm(date.timetuple()), next=date + dt.timedelta(hours=1),
            **{language: names.split()[date.month - 1] for language, names in NAMES.items()},
        )
        for date in dates
    ]  # fmt: skip
    return list(map(float, texts)) if spelling[0] == "=" else texts


def dates_read(*columns, names=None):
    timeline = timeline_of(table_of(*columns, names=names, options="forecast"))
    return timeline.dates(timeline.periods).tolist()


SPELLINGS = [
    *((MONTHS, each) for each in ("={unix}", "={unix}000", "={d:%m%Y}", "={d:%y.%m}", "={d:%m.%y}", "={d:%d%m%Y}")),
    *((MONTHS, each) for each in ("{d:%b-%y}A", "{d:%b %Y} (Actual)", "{d:%Y-%m (%b)}", "{d:%m - %b %Y}", "{d:%y-%m}")),
    *((MONTHS, each) for each in ("{d:%Y-%m %B}", "{d:%b (%Y)}", "{d:%Y}-Q{q}-{d:%b}", "{d:%Y}-Q{q}-M{d:%m}")),
    *((MONTHS, each) for each in ("{czech} {d:%Y}", "{finnish} {d:%Y}", "{d:%Y}. {hungarian}", "{greek}-{d:%y}")),
    *((MONTHS, each) for each in ("{turkish} {d:%Y}", "{d:%Y}/0{d:%m}", "{d:%a %b %d} 00:00:00 UTC {d:%Y}")),
    *((QUARTERS, each) for each in ("{q}-{d:%Y}", "{q}Q{d:%y}A", "{d:%Y}年第{q}季度", "{q}º trimestre de {d:%Y}")),
    *((DAYS, each) for each in ("={unix}", "={unix}000000", "={d:%y%m%d}", "={d:%m%d%Y}", "={d:%Y%j}", "{d:%Y_%m_%d}")),
    *((DAYS, each) for each in ("1 WE {d:%m/%d/%y}", "{d:%d.%m.%Y} r.", "{d:%d-%b-%y} 12.00.00.000000 AM")),
    *((HOURS, each) for each in ("={unix}", "={d:%Y%m%d%H%M}", "={d:%Y%m%d%H%M%S}", "{d:%Y%m%dT%H%M%S}")),
    *((HOURS, each) for each in ("{d:%d.%m.%Y %H.%M}", "{d:%d/%m/%Y %Hh%M}", "{d:%Y-%m-%d %H:%M}-{next:%H:%M}")),
]


@pytest.mark.parametrize(("dates", "spelling"), SPELLINGS, ids=[spelling for _, spelling in SPELLINGS])
def test_the_history_and_x0_are_read_as_their_dates(dates, spelling):
    cells = spelt(spelling, dates)
    table = table_of(cells[:-3], options="forecast")
    timeline = timeline_of(table)
    assert timeline.dates(timeline.periods).tolist() == dates[:-3]
    for future in (cells[-3:], cells[-1:], ahead(timeline, 3)):
        x0 = read_scenarios(table, block_of_columns("x0", [future])).x
        assert timeline.dates(timeline.periods_at(x0)).tolist() == dates[-len(future) :]


@pytest.mark.parametrize("spelling", ["={unix}", "{d:%Y-%m-%dT%H:%M:%S}Z"])
@pytest.mark.parametrize(("dates", "winter", "summer"), [(MONTHS, 1, 2), (MONTHS, 9, 9), (DAYS, 0, 1), (DAYS, 1, 2)])
def test_local_midnights_given_in_utc_keep_their_days(spelling, dates, winter, summer):
    in_utc = [date - dt.timedelta(hours=summer if date.month in (6, 7, 11) else winter) for date in dates]
    assert dates_read(spelt(spelling, in_utc)) == dates


@pytest.mark.parametrize(
    "numbers",
    [range(240101, 240125), range(1_000_000_001, 1_000_000_030), np.arange(10.01, 10.125, 0.01).round(2).tolist()],
)
def test_numbers_that_step_evenly_as_they_stand_are_no_codes(numbers):
    assert table_of(list(map(float, numbers)), options="forecast").predictors[0].periods is None


def test_unix_times_are_numbers_outside_a_forecast_and_cannot_be_summed_as_such():
    stamps = spelt("={unix}", DAYS)
    assert table_of(stamps).x[:, 0].tolist() == stamps
    with pytest.raises(IntervalError, match='"per" needs dates'):
        table_of(stamps, options="per=month")


def test_the_last_moment_of_a_month_is_in_that_month():
    ends = [month - dt.timedelta(1) for month in MONTHS]
    assert dates_read([f"{end:%Y-%m-%d} 23:59:59.997" for end in ends]) == ends


@pytest.mark.parametrize(
    ("spelling", "header", "cycles"),
    [
        ("Month {}", "x", {"year": 12}),
        ("Q{}", "x", {"year": 4}),
        ("Wk{}", "x", {"year": 365.25 / 7}),
        ("{}", "Months since launch", {"year": 12}),
        ("{}", "Day", {"week": 7, "year": 365.25}),
        ("{}", "Batch", {}),
        ("{}", "Week of month", {}),
    ],
)
def test_counted_periods_have_the_cycles_of_their_unit(spelling, header, cycles):
    cells = [spelling.format(count) for count in range(1, 41)]
    assert timeline_of(table_of(cells, names=[header], options="forecast")).cycles == cycles


def test_counted_months_are_forecast_as_fiscal_ones_are():
    ys = column("Sales", *(500 + 80 * np.sin(np.arange(36) * np.pi / 6) + np.random.default_rng(0).normal(0, 5, 36)))
    fiscal = REG_FORECAST(ys, column("Month", *(f"FY{21 + at // 12} P{at % 12 + 1}" for at in range(36))), "FY24 P4")
    assert_same(REG_FORECAST(ys, column("Month", *np.arange(1.0, 37).tolist()), 40.0), fiscal, rel=1e-9)


@pytest.mark.parametrize(
    ("dates", "columns"),
    [
        (MONTHS, {"Year": "={d:%Y}", "Quarter": "Qtr {q}", "Month": "{d:%B}"}),
        (DAYS, {"Day": "={d:%d}", "Month": "={d:%m}", "Year": "={d:%Y}"}),
        (HOURS, {"Year": "={d:%Y}", "Month": "={d:%m}", "Day": "={d:%d}", "Hour": "={d:%H}"}),
    ],
)
def test_a_date_in_three_or_more_columns(dates, columns):
    cells = [spelt(spelling, dates) for spelling in columns.values()]
    table = table_of(*(each[:-2] for each in cells), names=list(columns), options="forecast")
    timeline = timeline_of(table)
    assert timeline.dates(timeline.periods).tolist() == dates[:-2]
    x0 = read_scenarios(table, block_of_columns("x0", [each[-2:] for each in cells])).x
    assert timeline.following_rows(2).tolist() == x0.tolist()


def test_years_that_count_from_one():
    years, quarters = [1.0 + at // 4 for at in range(15)], [1.0 + at % 4 for at in range(15)]
    two = timeline_of(table_of(years, quarters, names=["Year", "Quarter"], options="forecast"))
    assert (two.cycles, ahead(two, 2)) == ({"year": 4}, ["Year 4 Quarter 4", "Year 5 Quarter 1"])
    one = timeline_of(table_of([f"Y{1 + at // 4} Q{1 + at % 4}" for at in range(15)]))
    assert (one.cycles, ahead(one, 2)) == ({"year": 4}, ["Y4 Q4", "Y5 Q1"])


@pytest.mark.parametrize(
    ("actual", "later", "is_plan"),
    [("A", "F", True), ("", " Budget", True), (" Act", " Fcst", True), ("A", "E", True), ("", "E", False)],
)
def test_periods_marked_as_a_plan_are_no_history(actual, later, is_plan):
    table = table_of([f"{month:%b-%y}{actual if at < 32 else later}" for at, month in enumerate(MONTHS)])
    assert list(table.left_out.get(record.PLAN, [])) == (list(range(32, 40)) if is_plan else [])
    assert ahead(timeline_of(table), 1) == ["Sep-23" if is_plan else "May-24"]


@pytest.mark.parametrize(
    "labels",
    [
        ["1.2.10", "1.2.11", "1.3.10", "2.1.14"],
        ["3.9.18", "3.10.12", "3.11.4"],
        ["08:00-12:00", "12:00-16:00"],
        ["Jan 2024 (North)", "Jan 2024 (South)", "Feb 2024 (North)"],
        [f"2024 Q{quarter} M{month}" for quarter in (1, 2, 3) for month in (1, 2, 3)],
        ["F-16B", "F-15E", "F-35A"],
    ],
)
def test_lookalikes_stay_labels(labels):
    assert set(table_of(labels * 4).predictors[0].levels) == set(labels)


def test_short_dotted_dates_that_keep_a_step_are_dates():
    assert dates_read([f"1.{month.month}.{month:%y}" for month in MONTHS]) == MONTHS


@pytest.mark.parametrize("last", ["Jan 2024 MTD", "Jan 2024 (partial)", "Jan 1-8, 2024"])
def test_a_part_of_a_month_is_no_history(last):
    table = table_of(["Dec 20-31, 2020", *spelt("{d:%b %Y}", MONTHS[:36]), last], options="forecast")
    assert (table.left_out[record.OTHER_PERIOD].tolist(), ahead(timeline_of(table), 1)) == ([0, 37], ["Jan 2024"])


def test_an_event_of_several_days_stays_among_others():
    assert not table_of([*spelt("{d:%b %d, %Y}", DAYS[:20]), "Jan 1-8, 2024"]).left_out


@pytest.mark.parametrize(
    ("days", "a_year", "following"),
    [
        (np.round(np.arange(25) * 30.44 + np.tile([0, 3, -3, 2], 7)[:25]), 12, 761),  # a meter, read near the 1st
        (28 * np.arange(40) + 7 * (np.arange(40) > 25), 13, 1127),  # a 53rd week
        (np.cumsum([0, *[12, 16, 15, 13, 12, 12, 16, 16] * 3]), 26, 350),
    ],
)
def test_dates_that_drift_are_one_period_each(days, a_year, following):
    timeline = timeline_of(table_of((44197.0 + days).tolist()))
    assert (timeline.gaps, timeline.cycles, timeline.following(1) - 44197) == (0, {"year": a_year}, following)
    assert timeline.periods_of(44197.0 + following + np.array([-2, 2])).tolist() == [timeline.periods[-1] + 1] * 2


@pytest.mark.parametrize("days", [(1, 11, 21), (1, 8, 15, 22)])
def test_fixed_days_of_each_month(days):
    dates = [str(month.date().replace(day=day)) for month in MONTHS[:12] for day in days]
    timeline = timeline_of(table_of(dates[:-4]))
    assert (timeline.gaps, ahead(timeline, 4)) == (0, dates[-4:])


@pytest.mark.parametrize("spelling", ["2024-{d:%m}-{d:%y}", "{d:%Y}-01-{d:%m}"])
def test_months_that_a_spreadsheet_took_for_days_are_refused(spelling):
    with pytest.raises(IntervalError, match="months that a spreadsheet misread"):
        dates_read(spelt(spelling, MONTHS))


@pytest.mark.parametrize("spelling", ["{d:%d/%m/%Y %H:%M}", "{d:%m/%d/%Y %I %p}"])
def test_hours_that_run_through_midnight_show_which_part_is_the_day(spelling):
    assert dates_read(spelt(spelling, HOURS[48:])) == HOURS[48:]


@pytest.mark.parametrize(("dates", "row", "year"), [(DAYS, 20, 2042), (DAYS, 59, 2025), (MONTHS, 30, 2025)])
def test_a_mistyped_year_does_not_move_the_forecast(dates, row, year):
    typed = [f"{date.replace(year=year) if at == row else date:%Y-%m-%d}" for at, date in enumerate(dates)]
    with pytest.raises(IntervalError, match=f"ends far beyond its other periods: xs row {row + 1}"):
        dates_read(typed)


def test_a_series_may_start_again_after_a_long_break():
    assert dates_read(spelt("{d:%Y-%m-%d}", MONTHS[:24] + MONTHS[-1:])) == MONTHS[:24] + MONTHS[-1:]


def test_a_sparse_group_may_end_where_the_others_do():
    months = spelt("{d:%Y-%m}", MONTHS + MONTHS[:10] + MONTHS[-1:])
    ys, xs = column(*range(100, 151)), tuple(zip(months, ["A"] * 40 + ["B"] * 11, strict=True))
    assert np.isfinite(REG_FORECAST(ys, xs, (("2024-05", "B"),), 0.95, "by=2")).all()


def test_weeks_stay_weeks_with_a_new_weekday_or_a_stray_date():
    days = 45_000.0 + 7 * np.arange(40)
    timeline = timeline_of(table_of((days + 3 * (days < 45_100)).tolist()))
    assert (timeline.unit, timeline.gaps, timeline.following(1)) == ("week", 0, 45_280)
    with pytest.raises(IntervalError, match=r"repeats a week.*per=week"):
        timeline_of(table_of([*days.tolist(), days[-1] + 2]))


def test_the_b_of_a_cohort_is_no_budget():
    assert not table_of([f"{year}{half}" for year in range(2018, 2024) for half in "AB"]).left_out


@pytest.mark.parametrize("numbers", [[1.0, 1e12, 2.0], [-1e11, 1.5e9, 3.0], [1.7e9, 1.6e9, 1.7e12]])
def test_unix_times_are_all_of_one_size(numbers):
    assert table_of(numbers, options="forecast").predictors[0].periods is None


@pytest.mark.parametrize(("monday", "week"), [(dt.date(2024, 6, 3), "1 of 2024"), (dt.date(2022, 6, 6), "52 of 2023")])
def test_an_iso_week_beside_its_calendar_year_is_refused(monday, week):
    days = [monday + dt.timedelta(7 * at + 6 * (monday.year == 2022)) for at in range(45)]
    years, weeks = [float(day.year) for day in days], [float(day.isocalendar()[1]) for day in days]
    with pytest.raises(IntervalError, match=f"Week {week} stands at the other end"):
        dates_read(years, weeks, names=["Year", "Week"])


@pytest.mark.parametrize("as_serials", [False, True])
def test_dates_that_were_swapped_where_they_could_be_are_refused(as_serials):
    weeks = [dt.datetime(2022, 1, 7) + dt.timedelta(7 * at) for at in range(60)]
    swapped = [dt.datetime(day.year, day.day, day.month) if day.day <= 12 else day for day in weeks]
    with pytest.raises(IntervalError, match=r"day and month swapped: xs row 1 .* 2022-07-01"):
        dates_read([float((day - dt.datetime(1899, 12, 30)).days) for day in swapped] if as_serials else swapped)
    for order in (weeks[::-1], sorted(weeks, key=lambda day: f"{day:%d/%m/%Y}"), weeks[30:] + weeks[:30]):
        assert dates_read(order) == weeks


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        *(
            (spelt(each, DAYS[42:] + [DAYS[-1] + dt.timedelta(at) for at in range(1, 60)]), "hundred")
            for each in YEARLESS
        ),
        ([800.0 + 100 * (at // 4) + 15 * (at % 4) for at in range(30)], "hundred"),
        (spelt("={d:%d}", DAYS[30:55]), "starts again"),
        (spelt("{d:%H:%M}", HOURS[18:38]), "starts again"),
        ([float(year % 100) for year in range(1992, 2011)], "starts again"),
    ],
)
def test_codes_and_cycles_with_no_year_are_no_timeline(cells, cause):
    with pytest.raises(IntervalError, match=cause):
        dates_read(cells)


@pytest.mark.parametrize(
    ("names", "following"), [(calendar.month_abbr[1:], "Apr 2024"), (["Q1", "Q2", "Q3", "Q4"], "Q2 2024")]
)
def test_a_year_that_changes_in_april_is_fiscal(names, following):
    count = len(names)
    cells = [f"{names[(at + count // 4) % count]} {2021 + at // count}" for at in range(3 * count)]
    timeline = timeline_of(table_of(cells))
    assert (timeline.order.tolist(), ahead(timeline, 1)) == (list(range(3 * count)), [following])
    latest_year_first = [f"{name} {year}" for year in (2023, 2022, 2021) for name in names]
    assert ahead(timeline_of(table_of(latest_year_first)), 1) == [f"{names[0]} 2024"]
