"""Saves the files of a release: `python -m tests.formats.save FOLDER`, in a Python that has that release installed."""

import csv
import datetime
import shutil
import sys
import tempfile
from pathlib import Path

import xl_intervals
from tests.support.calc import Calc

RELEASE = Path(xl_intervals.__file__).parents[1]
TREES = RELEASE / "xl_intervals/data/trees.csv"
DATA = "Data!$C$1:$C$32;Data!$A$1:$A$32"
DEALS = "Data!$P$1:$P$81;Data!$Q$1:$R$81"
SERIES = "Data!$M$1:$M$49;Data!$L$1:$L$49"

# Each sheet is named for what a later release owes its cells. Each call has the rows and columns of its array.
CALLS = {
    "Exact": [
        (f"REG_CI({DATA};Data!E2:E4)", 3, 3),
        ('REG_CI(Data!C:C;Data!A:B;Data!E2:F4;0.9;"header")', 4, 3),
        (f"REG_CI({DATA};16;;;Data!D1:D32)", 1, 3),
        (f'REG_PI({DATA};Data!E2:E4;0.8;"degree=2";Data!D1:D32;2)', 3, 3),
        (f'REG_PI({DATA};Data!E2:E4;;"log y; log x")', 3, 3),
        (f'REG_PI({DATA};Data!E2:E4;;"total")', 1, 3),
        (f"REG_PI({DATA};Data!G2:G5)", 4, 3),  # a blank, a zero and #N/A among the scenarios
        (f"REG_PI({DATA};Data!G3)", 1, 3),  # one blank cell
        ("REG_PI(LN(Data!C2:C32);Data!A2:A32;{16|12})", 2, 3),
        (f"REG_PROB({DATA};Data!E2:E4;30)", 3, 1),
        (f"REG_INVERSE({DATA};40;0.9)", 1, 3),
        (f"REG_UNUSUAL({DATA})", 32, 4),
        ("REG_COEF(Data!C1:C32;Data!A1:B32)", 4, 7),
        (f"REG_STATS({DATA})", 13, 2),
        ('REG_PI(Data!C1:C32;Data!A1:B32;Data!E2:F4;;"log=Height; curve=Girth; interact=1*2")', 3, 3),
        (f'REG_PI({DATA};Data!E2:E4;;"tolerance=90%")', 3, 3),
        (f'REG_CI({DATA};Data!E2:E4;;"log y; mean; rows=5")', 5, 3),
        (f"REG_QUANTILE({DATA};Data!E2:E4;{{0.1;0.5;0.8}})", 3, 3),
        (f'REG_SOLVE({DATA};"?";40;0.8)', 1, 1),
        (f'REG_INVERSE({DATA};40;;"degree=2; line only")', 1, 3),
        ("REG_DRIVERS(Data!C1:C32;Data!A1:B32)", 3, 8),
        (f'REG_COEF({DEALS};;"baseline=Source:Referral")', 5, 10),
        ('REG_PI(Data!Q1:Q81;Data!R1:S81;{"*";30000};;"by=Source")', 1, 3),
    ],
    "Ranges": [
        (f'REG_PI({DATA};Data!E2:E4;;"adaptive")', 3, 3),
        (f"REG_FORECAST({SERIES};Data!N2:N4)", 3, 3),
        (f'REG_FORECAST({SERIES};Data!N2:N4;0.8;"total; season=12")', 1, 3),
        (f'REG_PI({DEALS};Data!Q2:R41;;"total")', 1, 3),
        ('REG_CI(Data!Q1:Q81;Data!R1:S81;Data!R2:S4;;"count; drop=Value")', 3, 3),
    ],
    "Checks": [(f"REG_CHECK({DATA};16)", 1, 3), (f"REG_CHECK({DATA};16;0.05)", 1, 3)],
    "Models": [("REG_MODELS(Data!C1:C32;Data!A1:B32)", 3, 6)],
}


def read_csv(path):
    header, *rows = csv.reader(path.read_text().splitlines())
    return header, rows


def write_data(book):
    header, trees = read_csv(TREES)
    book.add_sheet("Data")
    book.set("Data!A1", [[*header, "Weight"], *([*map(float, row), 1 + i % 3] for i, row in enumerate(trees))])
    book.set("Data!E1", [["Girth", "Height"], [10, 70], [13, 75], [16, 80]])
    book.set("Data!G1", [["Girth"], [16], [None], [0]])
    book.enter("Data!G5", "=NA()")
    header, months = read_csv(RELEASE / "workbooks/samples/monthly-sales.csv")
    days = [(datetime.date.fromisoformat(month) - datetime.date(1899, 12, 30)).days for month, _ in months]
    book.set("Data!L1", [header, *([day, float(row[1])] for day, row in zip(days[:48], months, strict=False))])
    book.set("Data!N1", [["Month"], *([day] for day in days[48:])])
    _, deals = read_csv(RELEASE / "workbooks/samples/deals.csv")
    rows = ([result, float(meetings), source, float(value)] for _, result, value, meetings, source in deals[:80])
    book.set("Data!P1", [["Result", "Meetings", "Source", "Value"], *rows])


def write_calls(book):
    book.set("A1", [["Every function. The trees are R's data set of that name, and the rest are made up."]])
    for sheet, calls in CALLS.items():
        book.add_sheet(sheet)
        top = 1
        for call, height, width in calls:
            book.enter(f"{sheet}!A{top}:{'ABCDEFGHIJ'[width - 1]}{top + height - 1}", f"={call}", array=True)
            top += height + 1
    book.enter("Exact!L2:L4", f'=REG_PI({DATA};Data!G2;;"upper")')


def save(folder):
    folder.mkdir(exist_ok=True)
    for template in (RELEASE / "workbooks").glob("*.xlsx"):
        shutil.copy(template, folder)
    with tempfile.TemporaryDirectory() as scratch, Calc(add_in=True) as calc, calc.new() as book:
        trees = shutil.copy(TREES, scratch)
        scenarios = [{"Girth": 10, "Height": 70}, {"Girth": 16, "Height": 80}]
        xl_intervals.report(trees, y="Volume", x=["Girth", "Height"], at=scenarios, out=folder / "report.xlsx")
        regions = shutil.copy(RELEASE / "workbooks/samples/regional-sales.csv", scratch)
        xl_intervals.report(regions, "Sales", "Month", folder / "forecast-report.xlsx", by="Region", forecast=6)
        write_data(book)
        write_calls(book)
        book.recalculate()
        for suffix in (".xlsx", ".ods"):
            book.save_as(folder / f"saved-by-calc{suffix}")


if __name__ == "__main__":
    save(Path(sys.argv[1]))
