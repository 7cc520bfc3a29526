"""Coverage-guided fuzzing of options, levels, text numbers, dates and periods, timelines, and finding a range's header.

pip install atheris; python tests/fuzz/fuzz_cells.py -max_total_time=120
"""

import calendar
import contextlib
import math
import sys
import warnings

import atheris

with atheris.instrument_imports(include=["xl_intervals"]):
    from xl_intervals import IntervalError
    from xl_intervals.inputs.block import block_of_columns
    from xl_intervals.inputs.columns import Kind, read_column
    from xl_intervals.inputs.level import read_level
    from xl_intervals.inputs.options import parse_options
    from xl_intervals.inputs.table import read_table
    from xl_intervals.inputs.timeline import timeline_of
    from xl_intervals.udfs import REG_PI

PIECES = [
    *"0123456789,.-+()%$€/: ;=eE'\n\0\xa0²٣",
    *("00", "12", "31", "234", "2024", "999", "Jan", "März", "Q", "T", "pm", "n/a", "Total", "Average", "TRUE", "#N/A"),
    *("degree", "category", "season", "log y", "total", "x", "Sales", "a b", "\ud800"),
    *("FY", "W", "P", "H", "k", "M", "*", " p", "(e)", "..", "Yes", "No", "+02:00", " 10:00", "53", "İ", "ſ"),
    *("h", "Uhr", " (Jan)", " MTD", "F", "月", "Z", "_"),
]


def text(source):
    if source.ConsumeIntInRange(0, 9) == 0:
        return source.ConsumeUnicode(8)
    return "".join(source.PickValueInList(PIECES) for _ in range(source.ConsumeIntInRange(0, 7)))


def cell(source):
    kind = source.ConsumeIntInRange(0, 5)
    return text(source) if kind == 0 else None if kind == 1 else float(source.ConsumeIntInRange(-1, 12))


def read_texts(source):
    texts = [text(source) for _ in range(source.ConsumeIntInRange(1, 5))]
    column = read_column(block_of_columns("xs", [texts]), 0)
    for typed, kind, value in zip(texts, column.kinds, column.values, strict=True):
        assert math.isfinite(value) == (kind in (Kind.NUMBER, Kind.TRUTH)), typed
        if kind == Kind.NUMBER and column.spelling.decimal_mark != ",":
            with contextlib.suppress(ValueError):
                assert value == float(typed), typed


def read_ranges(source):
    count, width = source.ConsumeIntInRange(1, 12), source.ConsumeIntInRange(1, 2)
    ys, xs = (tuple(tuple(cell(source) for _ in range(each)) for _ in range(count)) for each in (1, width))
    assert "nan" not in repr(REG_PI(ys, xs, xs[:2]))
    assert len(REG_PI(ys, xs)) == count


PERIODS = ["{y}{p:02}", "{y}{p}", "{y}.{p:02}", "{p}.{y}", "{s:02}{p:02}", "{y}{p:03}", "{y}01{p:02}", "{y}-{n:02}"]
PERIODS += ["FY{s:02} P{p}", "{p}Q{s:02}", "{y}-W{p}", "{s:02}-{m}", "{m}", "Q{p}", "Week {p}", "{s:02}-{p:02}-{n:02}"]
PERIODS += ["{y}-01-0{d} {p}:00+0{d}:00", "{y}-{p}-{n}", "{y}", "{p}"]
PERIODS += [
    "{m}-{s:02}F",
    "{y}-{p:02} ({m})",
    "{p:02} - {m} {y}",
    "{y} Q{d} M{p}",
    "Y{n} Q{p}",
    "{p:02}{y}",
    "{s}.{p:02}",
]
PERIODS += [
    "{unix}",
    "{unix}000",
    "{s:02}{p:02}0{d}",
    "0{d}{p:02}{y}",
    "{y}01{p:02}0{d}00",
    "{d}.{p}.{s:02}",
    "{n}",
    "{d}",
]
MONTHS = calendar.month_abbr[1:]


def read_timelines(source):
    """Whatever is read as periods must be written back as a cell that reads as the same time."""
    forms = [source.PickValueInList(PERIODS) for _ in range(source.ConsumeIntInRange(1, 3))]
    per_year = source.PickValueInList([1, 2, 4, 12, 13, 24, 52, 53])
    number, rows = source.ConsumeIntInRange(1895, 2105) * per_year, []
    for _ in range(source.ConsumeIntInRange(2, 30)):
        number += source.PickValueInList([1, 1, 1, 1, 1, 1, 0, 2, 3, -1, 12])
        y, earlier = divmod(number, per_year)
        parts = {"y": y, "s": y % 100, "n": (y + 1) % 100, "p": earlier + 1, "m": MONTHS[earlier % 12], "d": y % 9 + 1}
        parts["unix"] = round((number / per_year - 1970) * 365.25) * 86_400
        rows.append([cell(source) if source.ConsumeIntInRange(0, 60) == 1 else form.format(**parts) for form in forms])
    ys = block_of_columns("ys", [[10.0 + row % 3 for row in range(len(rows))]])
    xs = block_of_columns("xs", [list(cells) for cells in zip(*rows, strict=True)])
    table = read_table(ys, xs, None, parse_options(source.PickValueInList(["", "forecast"])).model)
    for predictor, value in zip(table.predictors, table.x[-1], strict=True):
        if predictor.periods and predictor.periods.has_years:
            again = read_column(block_of_columns("x0", [[predictor.write(value)]]), 0, predictor.spelling)
            assert again.values[0] == value, rows
    timeline = timeline_of(table)
    ahead = timeline.periods_at(timeline.following_rows(3))
    assert ahead[0] > timeline.periods[-1], rows
    timeline.years(ahead), timeline.dates(ahead), timeline.write(timeline.following(1)[0])


def read_settings(source):
    if source.ConsumeBool():
        assert 1 <= parse_options(text(source)).model.degree <= 10
    else:
        assert 0.5 <= read_level(text(source)) < 1


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    with contextlib.suppress(IntervalError):
        source.PickValueInList([read_texts, read_ranges, read_timelines, read_timelines, read_settings])(source)


if __name__ == "__main__":
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
