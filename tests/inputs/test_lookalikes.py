"""Labels that look like numbers, dates or periods stay labels; and their lookalikes that are no labels are read."""

import datetime as dt

import pytest

from tests.inputs.test_periods import ahead, table_of
from tests.inputs.test_text import read, serial
from xl_intervals.inputs.timeline import timeline_of


@pytest.mark.parametrize(
    "labels",
    [
        ["CAD101", "CAD102"],
        ["NOK3310", "NOK6230"],
        ["1RM", "5RM", "10RM"],
        ["1E5", "2E3", "4E1"],
        ["101B", "102B"],
        ["5K", "10K"],
        ["F10", "F16", "F35"],
        ["GJ01", "GJ05", "GJ18"],
        ["Set 10", "Set 20", "Set 45"],
        ["Gen 12", "Gen 13"],
        ["V6 1800", "V8 2000"],
        ["1600E", "1800E", "2000E"],
        ["3-1", "2-0", "1-1"],
        ["1.2.3", "1.2.4"],
    ],
)
def test_codes_that_repeat_are_labels(labels):
    assert sorted(table_of(labels * 4).predictors[0].levels) == sorted(labels)


def test_amounts_with_letters_do_not_repeat():
    assert read("USD1200", "USD1350", "USD990", "USD1200").values.tolist() == [1200, 1350, 990, 1200]


@pytest.mark.parametrize(
    "text", ["2024-03-01 18:00:00 +0100", "1. 3. 2024 18:00", "1.3.2024. 18:00", "1 Mar 2024 6:00 p. m. AEST"]
)
def test_a_date_with_its_time(text):
    assert read(text).values.tolist() == [serial(2024, 3) + 0.75]


@pytest.mark.parametrize(
    ("cells", "unit", "following"),
    [
        ([10.0 * year + half for year in range(2019, 2024) for half in (1, 2)], "half-year", "20241"),
        ([100.0 * year + quarter for year in (2022, 2023) for quarter in (1, 2, 3, 4)], "quarter", "202401"),
        ([f"{dt.date(2023, month, 1):%b-%y}A" for month in range(1, 13)], "month", "Jan-24"),
        ([f"{part} FY{year}" for year in (22, 23) for part in ("I", "II", "III", "IV")], "quarter", "I FY24"),
    ],
)
def test_periods(cells, unit, following):
    timeline = timeline_of(table_of(cells))
    assert (timeline.unit, timeline.gaps, ahead(timeline, 1)) == (unit, 0, [following])
