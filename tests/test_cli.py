import csv
import io
import os
import pty
import subprocess
import sys
import tempfile
import time
from importlib import metadata, resources

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import xl_intervals as xi
from tests.support.reports import ANSWERS, CASES, SAMPLE, funnel, prose, question, saved_values, wandering_months
from xl_intervals.cli import main
from xl_intervals.hosts import setup
from xl_intervals.hosts.diagnosis import Diagnosis
from xl_intervals.wording import progress

TREES = str(resources.files("xl_intervals") / "data" / "trees.csv")
LINE = ("--y", "Sales", "--x", "Spend")
AS_R = ["fit", "pi_lower", "pi_upper", "ci_lower", "ci_upper"]


@pytest.fixture
def run(capsys):
    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def predict(run):
    def predict(*words):
        status, out, err = run("predict", *words)
        assert status == 0, err
        return pd.read_csv(io.StringIO(out))

    return predict


def test_a_new_values_weight_is_never_guessed(run, predict, tmp_path):
    (tmp_path / "w.csv").write_text("y,x,w\n1,1,1\n3,2,2\n2,3,1\n6,4,3\n,5,2\n,6,\n")
    question = (tmp_path / "w.csv", "--y", "y", "--x", "x", "--weights", "w")
    assert predict(*question)["x"].tolist() == [5]
    status, _, message = run("predict", *question, "--options", "total")
    assert (status, "its own weight" in message) == (1, True)


def test_the_published_answer_for_trees(predict):
    found = predict(TREES, "--y", "Volume", "--x", "Girth", "--at", "16")
    assert list(found) == ["Girth", "fit", "ci_lower", "ci_upper", "pi_lower", "pi_upper"]
    assert_allclose(found.to_numpy(), [[16, 44.11024, 42.01796, 46.20252, 35.1658, 53.05469]], atol=5e-6)


@pytest.mark.parametrize("name", CASES)
def test_predict_equals_r(name, predict):
    asked = question(name)
    words = [SAMPLE, "--y", "Sales", "--options", asked["options"], *(word for x in asked["x"] for word in ("--x", x))]
    words += ["--weights", "Weight"] if asked["weights"] else []
    at = [";".join(f"{name}={value}" for name, value in scenario.items()) for scenario in asked["at"]]
    assert_allclose(predict(*words, "--at", *at, "--level", "80%")[AS_R], ANSWERS[name]["new_80"], rtol=1e-9)
    assert_allclose(predict(*words)[AS_R], ANSWERS[name]["rows"], rtol=1e-9)


def german(data):
    text = data.assign(Day=pd.to_datetime(data.Day).dt.strftime("%d.%m.%Y"))
    for name in ("Spend", "Sales"):
        text[name] = [f"{value:,.2f} €".translate(str.maketrans(",.", ".,")) for value in data[name]]
    return ("Umsätze\n\n" + text.to_csv(index=False, sep=";", lineterminator="\r\n")).encode("cp1252")


def american(data):
    text = data.assign(Day=pd.to_datetime(data.Day).dt.strftime("%m/%d/%Y"), Sales=data.Sales.map("${:,.2f}".format))
    total = f'Total,,{data.Spend.sum():.2f},,"${data.Sales.sum():,.2f}"\n\nSource: the ledger\n'
    return (text.rename(columns=str.upper).to_csv(index=False) + total).encode("utf-8-sig")


def unicode_text(data):
    header, body = data.to_csv(index=False, sep="\t").split("\n", 1)
    return f"{header}\n\t\t-\t-\t-\n{body}".encode("utf-16")


def fenced(data):
    return f"```csv\n{data.to_csv(index=False)}```\n".encode()


def workbook(data):
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as writer:
        pd.DataFrame({"Read me": ["Sales"]}).to_excel(writer, sheet_name="Notes")
        data.assign(Day=pd.to_datetime(data.Day)).to_excel(writer, sheet_name="Figures", startrow=3, startcol=2)
    return content.getvalue()


@pytest.mark.parametrize("save", [german, american, unicode_text, fenced, workbook])
def test_files_as_people_save_them(save, predict, tmp_path):
    (tmp_path / "export").write_bytes(save(pd.read_csv(SAMPLE)))
    found = predict(tmp_path / "export", "--x", "Day", *LINE, "--options", "degree=5")
    assert_allclose(found[AS_R], ANSWERS["dates"]["rows"], rtol=1e-9)
    assert found.iloc[:, 0].tolist() == pd.read_csv(SAMPLE).Day.tolist()


def test_scenarios_come_from_at_then_new_and_only_failing_those_from_rows_with_no_y(predict, tmp_path):
    (tmp_path / "in.csv").write_text(SAMPLE.read_text() + ",,4500,,\n")
    (tmp_path / "new.csv").write_text("Plan;spend\nA;1,500\nB;1234,5\n")
    found = predict(tmp_path / "in.csv", *LINE, "--at", "-1e3", "--at", "1.125", "--new", tmp_path / "new.csv")
    assert found.Spend.tolist() == [-1000, 1.125, 1.5, 1234.5]
    assert_allclose(found[AS_R][3:], ANSWERS["line"]["new"][:1], rtol=1e-9)
    assert_allclose(predict(tmp_path / "in.csv", *LINE)[AS_R], ANSWERS["line"]["new"][1:], rtol=1e-9)


def test_a_scenario_that_names_a_group_goes_to_it_alone(predict):
    found = predict(SAMPLE, *LINE, "--by", "Region", "--at", "1234.5", "Region=north;Spend=4500")
    assert found.Region.tolist() == ["East", "North", "North", "South"]
    assert_allclose(found[AS_R][1:3], ANSWERS["groups"]["North"]["new"], rtol=1e-9)


def test_a_total_and_a_forecast(predict, tmp_path):
    total = predict(SAMPLE, *LINE, "--at", "1234.5", "4500", "--options", "total")
    assert total.Spend.tolist() == ["Total"]
    assert total.fit[0] == pytest.approx(sum(row[0] for row in ANSWERS["line"]["new"]))
    data = pd.read_csv(SAMPLE).assign(Day=pd.date_range("2020-01-31", periods=48, freq="ME"))
    data.to_csv(tmp_path / "in.csv")
    found = predict(tmp_path / "in.csv", "--y", "Sales", "--x", "Day", "--forecast", "2")
    assert found.Day.tolist() == ["2024-01-31", "2024-02-29"] and found.ci_lower.isna().all()
    assert_allclose(found.pi_upper, xi.fit(data.Sales, data.Day).forecast(periods=2).upper)


def test_an_unseen_label_fails_alone_and_is_explained(run):
    status, out, err = run("predict", SAMPLE, *LINE, "--x", "Region", "--at", "1;West", "1;East")
    assert status == 0 and out.splitlines()[1] == "1,West" + ",#N/A" * 5
    assert 'no Region "West", only East, North and South' in err


def test_printed_text_cannot_run_as_a_formula(run, tmp_path):
    (tmp_path / "in.csv").write_text(
        "=x,y\n" + "".join(f"{label},{y}\n" for y in (1, 4) for label in ("=A1", "@b", "-c"))
    )
    out = run("predict", tmp_path / "in.csv", "--y", "y", "--x", "=x")[1]
    assert {row[0] for row in csv.reader(io.StringIO(out))} == {"'=x", "'=A1", "'@b", "'-c"}


@pytest.mark.parametrize("command", ["predict", "report"])
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--y", "Sale", "--x", "Spend"), 'Did you mean "Sales"? Its columns are: Day, Region, Spend, Weight, Sales'),
        (("--y", "Sales", "--x", "Spend,Day"), "Name each column on its own"),
        (("--y", "Sales", "--x", "sales"), "named twice"),
        (("--y", "Region", "--x", "Spend"), 'Region in row 2 holds "East"'),
        ((*LINE, "--y", "Weight"), "--y is given twice"),
        ((*LINE, "--level", "90", "--level", "80"), "--level is given twice"),
        ((*LINE, "--target", "Budget"), '--target is "Budget", but sample.csv has no such column'),
        ((*LINE, "--label", "Name"), '--label is "Name"'),
        (("--y", "Sales", "--x", "Day", "--year-end", "Smarch"), "as a name or a number from 1 to 12"),
        ((*LINE, "--level", "0.05"), "looks like an alpha"),
        ((*LINE, "--at", "12o"), '--at for Spend holds "12o"'),
        ((*LINE, "--at", "0", "--options", "log x"), "above zero"),
        ((*LINE, "--at", "1", "--weights", "Weight"), "Give each scenario one"),
        ((*LINE, "--options", "logy2"), "not an option"),
        ((*LINE, "--options", "margin"), "does not apply"),
        ((*LINE, "--options", "season=4"), "only to a forecast"),
        ((*LINE, "--options", "total"), "needs scenarios"),
        ((*LINE, "--forecast", "0"), "from 1 to 10,000"),
        ((*LINE, "--by", "Day"), "No group could be fitted"),
        ((*LINE, "--by", "Region", "--at", "Spend=1;Region=West"), "no such group"),
        ((*LINE, "--new", "absent.csv"), "There is no file absent.csv"),
    ],
)
def test_bad_input_gets_one_message(command, words, message, run, tmp_path):
    status, out, err = run(command, SAMPLE, *words, *(["-o", tmp_path / "out.xlsx"] if command == "report" else []))
    assert status != 0 and out == "" and len(err.splitlines()) == 1
    assert message in err
    assert not list(tmp_path.iterdir())


def test_demo_prints_the_answer_that_its_report_leads_with(run, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    status, out, _ = run("demo")
    (path,) = tmp_path.glob("*/trees report.xlsx")
    answer = " ".join(out.split("\n\n")[2].split())
    assert status == 0 and answer.startswith("For Girth = 16, expect Volume of about 4")
    assert answer in prose(saved_values(path)["Summary"])
    assert out.endswith(f"{path}\n")


def test_predict_warns_on_standard_error_and_still_answers_as_asked(run, tmp_path):
    funnel().to_csv(tmp_path / "in.csv", index=False)
    status, out, err = run("predict", tmp_path / "in.csv", "--y", "Cost", "--x", "Size", "--at", "45")
    assert status == 0 and "Warning: The spread grows with Size" in err
    assert pd.read_csv(io.StringIO(out)).pi_upper[0] == pytest.approx(
        xi.fit(funnel().Cost, funnel().Size).pi(45).upper[0]
    )


def test_without_x_the_drivers_are_chosen_and_named(run, tmp_path):
    data = pd.read_csv(SAMPLE).drop(columns="Day")
    data = data.assign(
        **{"Order ID": range(100, 148), "Sales in k": data.Sales / 1000, "Memo": [f"call back {n}" for n in range(48)]}
    )
    data.to_csv(tmp_path / "in.csv", index=False)
    status, out, err = run("predict", tmp_path / "in.csv", "--y", "Sales")
    assert status == 0 and "Predicted from Region and Spend" in err
    assert "Order ID (an ID), Sales in k (made from the outcome) and Memo (names or free text)" in err
    assert_allclose(pd.read_csv(io.StringIO(out))[AS_R], ANSWERS["category"]["rows"], rtol=1e-9)


def test_by_repeats_and_gives_subtotals_that_add_up(predict, tmp_path):
    names = [(region, product) for region in "NS" for product in "ab"]
    parts = [wandering_months(36, seed).assign(Region=r, Product=p) for seed, (r, p) in enumerate(names)]
    pd.concat(parts).to_csv(tmp_path / "in.csv", index=False)
    words = (tmp_path / "in.csv", "--y", "Sales", "--x", "Month", "--by", "Region", "--by", "Product", "--forecast", 2)
    months, totals = predict(*words), predict(*words, "--options", "total")
    lines = [*names, ("N", "Total"), ("S", "Total"), ("Total", "Total")]
    assert list(zip(totals.Region, totals.Product, strict=True)) == lines and set(totals.Month) == {"Total"}
    assert_allclose(months.fit.to_numpy().reshape(7, 2).sum(axis=1), totals.fit)
    assert_allclose(totals.fit[4:], [totals.fit[:2].sum(), totals.fit[2:4].sum(), totals.fit[:4].sum()])


def test_a_target_gets_its_chance_and_a_label_names_the_line(predict):
    fit, _, upper, *_ = ANSWERS["line"]["new"][0]
    at = [f"Spend=1234.5;Plan={name};Goal={goal}" for name, goal in (("A", fit), ("B", upper))]
    found = predict(SAMPLE, *LINE, "--at", *at, "--label", "Plan", "--target", "Goal")
    assert found.Plan.tolist() == ["A", "B"]
    assert_allclose(found.chance, [0.5, 0.025], rtol=1e-7)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Quarter": [f"FY{20 + n // 4} Q{n % 4 + 1}" for n in range(16)]}, [["FY24 Q1"], ["FY24 Q2"]]),
        ({"Month": [202301 + n // 12 * 100 + n % 12 for n in range(16)]}, [["202405"], ["202406"]]),
        ({"Year": [2023] * 12 + [2024] * 4, "Month": [n % 12 + 1 for n in range(16)]}, [["2024", "5"], ["2024", "6"]]),
    ],
)
def test_periods_are_answered_in_the_users_spelling(columns, expected, run, tmp_path):
    pd.DataFrame(columns).assign(Sales=wandering_months(16).Sales).to_csv(tmp_path / "in.csv", index=False)
    timeline = [word for name in columns for word in ("--x", name)]
    for words in (timeline, []):
        out = run("predict", tmp_path / "in.csv", "--y", "Sales", *words, "--forecast", 2)[1]
        assert [line.split(",")[: len(columns)] for line in out.splitlines()[1:]] == expected


def test_hidden_rows_are_counted_or_left_out(run, predict, tmp_path):
    data = pd.read_csv(SAMPLE)
    with pd.ExcelWriter(tmp_path / "in.xlsx", engine="xlsxwriter") as writer:
        pd.concat([data, data[:2].assign(Sales=9e4)]).to_excel(writer, index=False)
        for row in (49, 50):
            writer.book.worksheets()[0].set_row(row, options={"hidden": True})
    assert "2 hidden or filtered rows are included" in run("predict", tmp_path / "in.xlsx", *LINE)[2]
    assert_allclose(predict(tmp_path / "in.xlsx", *LINE, "--visible")[AS_R], ANSWERS["line"]["rows"], rtol=1e-9)
    for flags, said, rows in (([], "including", 50), (["--visible"], "without its", 48)):
        run("report", tmp_path / "in.xlsx", *LINE, *flags, "-o", tmp_path / "out.xlsx")
        sheets = saved_values(tmp_path / "out.xlsx")
        assert f"{said} 2 hidden rows" in prose(sheets["Summary"]) and len(sheets["Data"]) == 1 + rows


def test_the_thin_commands(run, tmp_path, monkeypatch):
    assert run("--version")[1] == f"xl-intervals {metadata.version('xl-intervals')}\n"
    assert sorted(run("templates", tmp_path)[1].splitlines()) == sorted(map(str, tmp_path.glob("*.xlsx"))) != []
    for name in ("install", "uninstall"):
        monkeypatch.setattr(setup, name, lambda name=name: [name, "done"])
        assert run(name) == (0, f"{name}\ndone\n", "")
    monkeypatch.setattr(
        setup, "doctor", lambda: [Diagnosis("Python", True, "fine"), Diagnosis("Excel", False, "no", "Fix.")]
    )
    assert run("doctor")[:2] == (1, "ok    Python: fine\nFAIL  Excel: no\n      Fix.\n")


def test_a_terminal_gets_a_table_and_start_up_stays_light():
    reader, terminal = pty.openpty()
    script = "import sys; from xl_intervals.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, "predict", TREES, "--y", "Volume", "--x", "Girth", "--at", "16"]
    done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True, timeout=300, check=True)
    assert b"16  44.11" in os.read(reader, 9999)
    assert not {"pandas", "xlsxwriter", "tqdm", "scipy.stats", "xlwings", "xl_intervals.books"} & set(
        done.stderr.split()
    )
    os.close(reader), os.close(terminal)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_a_bar_only_on_a_terminal(is_terminal, monkeypatch):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda _: is_terminal})()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.Progress() as bar:
        bar.begin("Writing", 4)
        bar.advance(2)
        deadline = time.monotonic() + (60 if is_terminal else 0.5)
        while "50%" not in screen.getvalue() and time.monotonic() < deadline:
            time.sleep(0.05)
    assert "Writing:  50%" in screen.getvalue() if is_terminal else screen.getvalue() == ""


@pytest.mark.parametrize("statistics", [["mean"], ["sum", "mean"], ["min", "max", "median", "std", "count"]])
def test_statistics_under_the_data_are_known_by_captions_in_another_column(statistics, predict, tmp_path):
    data = pd.read_csv(SAMPLE)[["Spend", "Sales"]].set_axis([*(f"Shop {n}" for n in range(47)), "Max"])
    footer = data.agg(statistics).rename({"mean": "Average:", "sum": "Total", "std": "St. dev."}).round()
    pd.concat([data, footer]).to_csv(tmp_path / "in.csv")
    assert_allclose(predict(tmp_path / "in.csv", *LINE)[AS_R], ANSWERS["line"]["rows"], rtol=1e-9)
    assert len(predict(tmp_path / "in.csv", *LINE, "--options", "as is")) == 48 + len(statistics)


def test_subtotals_are_known_by_captions_in_another_column(predict, tmp_path):
    data = pd.read_csv(SAMPLE)[["Day", "Spend", "Sales"]]
    subtotal = pd.DataFrame([{"Day": "First half total", "Spend": 2222, "Sales": data.Sales[:24].sum()}])
    pd.concat([data[:24], subtotal, data[24:]]).to_csv(tmp_path / "in.csv", index=False)
    assert_allclose(predict(tmp_path / "in.csv", *LINE)[AS_R], ANSWERS["line"]["rows"], rtol=1e-9)


def test_an_exposure_need_not_be_named_twice_and_a_target_may_be_the_word_for_yes(tmp_path, capsys):
    rows = (f"{n % 7},{10 + n},{n % 5},{'Won' if n % 3 else 'Lost'}" for n in range(40))
    (path := tmp_path / "in.csv").write_text("\n".join(["Discount,Policies,Claims,Result", *rows]))

    def printed(*flags):
        assert main(["predict", str(path), "--x", "Discount", *flags]) == 0
        return capsys.readouterr().out

    claims = ["--y", "Claims", "--options", "count; exposure=Policies", "--at", "3;20"]
    assert printed(*claims) == printed(*claims, "--x", "Policies")
    assert printed("--y", "Result", "--target", "won") == printed("--y", "Result", "--target", "1")


def test_labels_with_commas_and_quotes_read_back_from_the_csv(tmp_path, capsys):
    labels = ['Smith, "Big" Jo', "Plain", "a,b"]
    data = pd.DataFrame({"Who, exactly": labels * 4, "y": [3, 5, 8, 2, 6, 9, 4, 4, 7, 3, 6, 8]})
    data.to_csv(tmp_path / "in.csv", index=False)
    assert main(["predict", str(tmp_path / "in.csv"), "--y", "y", "--x", "Who, exactly"]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out))["Who, exactly"].tolist() == labels * 4
