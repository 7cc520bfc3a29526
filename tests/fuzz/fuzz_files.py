"""Fuzz the finding of a header and the reading of --at: any input gives a result or an IntervalError.

python tests/fuzz/fuzz_files.py header -max_total_time=60
python tests/fuzz/fuzz_files.py across -max_total_time=60
python tests/fuzz/fuzz_files.py at -max_total_time=60
"""

import contextlib
import io
import sys

import atheris

with atheris.instrument_imports(include=["xl_intervals.inputs.files", "xl_intervals.study"]):
    from xl_intervals.errors import IntervalError
    from xl_intervals.inputs.files.delimited import read_delimited
    from xl_intervals.inputs.files.extract import Wanted
    from xl_intervals.inputs.files.selection import column_names, read_selection
    from xl_intervals.study.analysis import ask, fit_study
    from xl_intervals.study.at import parse_at
    from xl_intervals.study.request import make_request
    from xl_intervals.wording import predictions

PIECES = [
    *'xyg,;\t|\n\r" =-123.',
    "X",
    "\n1,2",
    "\n3,5,a",
    "\n4,4,b",
    "x,y,g\n",
    "1,5",
    "Total",
    "#N/A",
    "2024-01-31",
    "é",
    "\0",
]
PIECES += ["x=", "y=", "g=", "```", "\ufeff", "TRUE", "n/a", "1e300", "(kg)", "Column 2"]
DATA = b"x,y,g\n1,2,a\n2,5,a\n3,5,a\n4,9,b\n5,8,b\n6,14,b\n7,13,b\n"


def text_of(data):
    """Mostly the pieces that tables are made of, since random bytes seldom get past the header."""
    return "".join(PIECES[byte % len(PIECES)] if byte < 240 else chr(byte * 33) for byte in data)


def print_predictions(content, x, **question):
    with contextlib.suppress(IntervalError):
        request = make_request("y", x, **question)
        extract = read_delimited(content, "fuzz.csv", Wanted(request.columns))
        assert len({len(column.cells) for column in extract.columns.values()}) == 1
        answers = ask(fit_study(request, extract, choose=False), request, for_report=False)
        for write in (predictions.write_csv, predictions.write_table):
            write(answers, io.StringIO())
        list(predictions.remarks(answers))


def header(data):
    text = text_of(data[1:])
    print_predictions(data[1:] if data[:1] == b"\0" else text.encode(), ["x"], by="g" if data[:1] > b"\x7f" else None)
    cells = [[float(c) if c in ("1", "2") else c or None for c in line.split(",")] for line in text.split("\n")]
    rows = [row + [None] * (max(map(len, cells)) - len(row)) for row in cells]
    names = column_names(rows)
    assert len(set(names)) == len(rows[0])
    try:
        read_selection(rows, "range", names, 1, 1)
    except IntervalError as error:
        assert "no data" in str(error)


ROWS = [
    *(",Jan,Feb,Mar,Apr", "Year,Jan,Feb,Mar,Apr,Total", "2022,Q1,Q2,Q3,Q4", "g,2021,2022,2023,2024", ",2021,,2022,"),
    *(
        ",Jan-24A,Feb-24A,Mar-24F,Apr-24F",
        ",y 2021,y 2022,y 2023,y 2024",
        "x,2024-01-01,2024-02-01,2024-03-01,May 2024",
    ),
    *(
        ",Actual,Actual,Actual,Budget",
        ",Actual,Budget,Actual,Budget",
        "",
        "y",
        "2023",
        "g,Year,Q1,Q2,Q3,Q4",
        "x,1,2,3,4",
    ),
    *(
        f"{side},{at},5,7,{at + 6}"
        for at, side in enumerate(("y", "a", "", "2021", "2022", "Jan", "Feb", "1", "a,2021"))
    ),
]


def across(data):
    """Rows of periods, titles and numbers in any order, some of them cut short."""
    lines, choice = [ROWS[byte % len(ROWS)][: 8 if byte > 235 else None] for byte in data[1:]], sum(data[:1])
    names = (["y"], ["y", "x"], ["y", "Period"], ["y", "Period", "g"], ["y", "g"], [])[choice % 6]
    with contextlib.suppress(IntervalError):
        extract = read_delimited(
            "\n".join([*lines, " "]).encode(), "fuzz.csv", Wanted(names, (), choice > 127 or not names)
        )
        assert len({len(column.cells) for column in extract.columns.values()}) == 1
        assert set(names) <= set(extract.columns)
        assert all(0 <= row < extract.size for row in extract.captions)


def at(data):
    text = text_of(data)
    for names in (["x"], ["x", "g"]):
        with contextlib.suppress(IntervalError):
            assert all(set(scenario) == set(names) for scenario in parse_at(text, names))
        print_predictions(DATA, names, at=[text])
    print_predictions(DATA, ["x"], at=[text], by="g")


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], *sys.argv[2:]], {"header": header, "across": across, "at": at}[sys.argv[1]])
    atheris.Fuzz()
