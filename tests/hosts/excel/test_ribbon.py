"""The ribbon's buttons, from their VBA to the files that they write."""

import ast
import datetime

import openpyxl
import pytest
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import NOTHING

from tests.support.excel import extend
from tests.support.forwarding_dll import forwarding_dll
from tests.support.reports import prose, table, wandering_months
from xl_intervals.books.report import report
from xl_intervals.ribbon import TEMPLATES_FOLDER

CANCEL, YES, NO = 2, 6, 7
PICK_RANGE = 8
OUTCOME, DRIVERS, SCENARIOS, FORECAST, YEAR, GROUPS, TARGET, NAMES, LEVEL, WEIGHTS, OPTIONS = map(str, range(1, 12))
WRITE = ""


@pytest.fixture
def prompts():
    return []


@pytest.fixture
def press_report(excel, user, tmp_path, prompts):
    """Select, press Report and answer its questions. Returns the workbook that opens.

    An answer is an address, text to type or False for Cancel, which is also what follows the last. `buttons` answer
    message boxes. With `like`, the button is Repeat report.
    """
    opened = []
    (tmp_path / "Sales.xlsx").write_text("as last saved")
    extend(excel.book, FullName=str(user.windows.path(tmp_path / "Sales.xlsx")))
    extend(excel.application.workbooks_, Open=opened.append)

    def press(selection, *answers, buttons=(), like=None):
        answers = list(answers)

        def input_box(Prompt, Title, Type):
            prompts.append(Prompt)
            answer = answers.pop(0) if answers else False
            return excel.range(answer) if answer and Type == PICK_RANGE else answer

        extend(excel.application, InputBox=input_box, GetOpenFilename=lambda **_: like and str(user.windows.path(like)))
        excel.app.interpreter.answers[:] = buttons
        excel.range(selection).vba_get("Select")
        excel.app.run("OnReport" if like is None else "OnRepeat", NOTHING)
        excel.app.interpreter.answers.clear()
        assert answers == []
        assert all(len(prompt) <= 255 for prompt in prompts)  # Excel's limit
        return user.windows.local(opened.pop()) if opened else None

    return press


@pytest.fixture
def keywords_for(trees, press_report):
    """What the ribbon asks of `report_from_cells`, whose stand-in gives its keywords as the file's name."""
    trees.write("D1", [["Site", "Name"], *(["north", f"Tree {number}"] for number in range(31))])
    trees.app.run("OnDoctor", NOTHING)  # starts Python
    module = "__import__('importlib').import_module('xl_intervals.books.report')"
    trees.in_server(f"setattr({module}, 'real', {module}.report_from_cells)")
    trees.in_server(
        f"setattr({module}, 'report_from_cells', lambda rows, **keywords: 'Z:/' + repr(keywords).encode().hex())"
    )

    def press(*answers, buttons=()):
        path = press_report("A1", "C1", *answers, WRITE, buttons=buttons)
        keywords = ast.literal_eval(bytes.fromhex(path.name).decode())
        assert (keywords.pop("y"), set(keywords.pop("formats"))) == ("Volume", {"General"})
        return {key: keywords[key] for key in keywords.keys() - {"name", "first_row", "first_column", "protect"}}

    yield press
    trees.in_server(f"setattr({module}, 'report_from_cells', {module}.real)")


def contents(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return {sheet.title: list(sheet.values) for sheet in book}


def numbers(rows):
    return [cell for row in rows for cell in row if isinstance(cell, int | float)]


def test_report_on_unsaved_cells_is_the_command_lines_report(trees, press_report, tmp_path):
    path = press_report("B7", "C9", "A1:C1", WRITE)
    assert path is not None, trees.messages
    assert path.parent == tmp_path

    source = tmp_path / "trees.csv"
    source.write_text("\n".join(",".join(map(str, row)) for row in trees.app.sheet(1).value("A1:C32")))
    ours, expected = contents(path), contents(report(source, y="Volume", x=["Girth", "Height"]))
    assert list(ours) == list(expected)
    for sheet in ("Summary", "Model", "Data"):
        assert numbers(ours[sheet]) == pytest.approx(numbers(expected[sheet]), rel=1e-9)

    before = path.read_bytes()
    assert press_report("A:C", "A5", "C2", WRITE) not in (None, path)
    assert path.read_bytes() == before
    assert (tmp_path / "Sales.xlsx").read_text() == "as last saved"


def test_report_keeps_dates_as_dates_and_every_digit_of_currency(excel, press_report):
    sales = [3.123456, 4.2, 6.1, 6.4, 8.9, 9.1]
    excel.write("C4", [["Day", "Note", "Sales"], *([45292.0 + day, "x", amount] for day, amount in enumerate(sales))])
    excel.range("C5:C10").vba_set("NumberFormat", "yyyy-mm-dd")
    excel.range("E5:E10").vba_set("NumberFormat", "$#,##0.00")
    path = press_report("D6", "E9", "C4", WRITE)
    assert path is not None, excel.messages
    cells = [cell for row in contents(path)["Data"] for cell in row]
    assert datetime.datetime(2024, 1, 1) in cells
    assert 3.123456 in cells


def test_scenarios_level_and_options_give_the_command_lines_report(trees, press_report, tmp_path):
    trees.write("H1", [["Girth", "Goal"], [10.0, 15.0], [16.0, 50.0]])
    more = [SCENARIOS, "H1:I3", TARGET, "Goal", LEVEL, "80%", OPTIONS, "log y; log x"]
    path = press_report("A1", "C1", "A1", *more, WRITE)
    assert path is not None, trees.messages
    data = {name: cells for name, *cells in zip(*trees.app.sheet(1).value("A1:C32"), strict=True)}
    question = {"new": {"Girth": [10, 16], "Goal": [15, 50]}, "target": "Goal", "level": 80, "options": "log y; log x"}
    expected = contents(report(data, "Volume", "Girth", tmp_path / "expected.xlsx", **question))["Scenarios"]
    assert contents(path)["Scenarios"][0] == expected[0]
    assert numbers(contents(path)["Scenarios"]) == pytest.approx(numbers(expected), rel=1e-9)


def test_repeat_asks_an_earlier_reports_question_and_judges_its_forecast(excel, press_report, user, tmp_path):
    # The xlsx reader needs this system DLL, which Windows has and Wine 8 lacks.
    (library := tmp_path / "bcryptprimitives.dll").write_bytes(
        forwarding_dll("ProcessPrng", "advapi32.SystemFunction036")
    )
    excel.app.run("OnDoctor", NOTHING)  # starts Python
    excel.in_server(f"bool(__import__('ctypes').WinDLL(r'{user.windows.path(library)}'))")
    data = wandering_months(30)
    old = report(data[:27], "Sales", "Month", tmp_path / "old.xlsx", forecast=3, level=80)
    serials = (data.Month - datetime.datetime(1899, 12, 30)).dt.days.astype(float)
    excel.write("A1", [["Month", "Sales"], *map(list, zip(serials, data.Sales, strict=True))])
    excel.range("A2:A31").vba_set("NumberFormat", "yyyy-mm-dd")
    assert press_report("A1", like=False) is None
    path = press_report("A1", FORECAST, "6", WRITE, like=old)
    assert path is not None, excel.messages
    sheets = contents(path)
    assert "Over the next 6 months" in prose(sheets["Summary"]) and "The chance is 80%" in prose(sheets["Summary"])
    assert [row["Actual"] for row in table(sheets["Last forecast"], "Month")] == pytest.approx(list(data.Sales[27:]))


def test_a_refusal_names_the_menus_entry_and_keeps_the_answers(trees, press_report):
    trees.write("H1", [[10.0], [16.0]])
    path = press_report("A1", "C1", "A1", OPTIONS, "total", WRITE, SCENARIOS, "H1:H2", WRITE)
    assert "Pick the menu's Scenarios" in trees.messages[-1]
    assert "Over the 2 scenarios, expect Volume to total" in prose(contents(path)["Summary"])


@pytest.mark.parametrize(
    ("selection", "answers", "message"),
    [
        ("H50", [], "Click a cell in your data"),
        ("A1", ["F1", "A1", WRITE], "Outcome lie outside the data"),
        ("A1", ["A1:B1", False, WRITE], "Outcome takes one column"),
        ("A1", ["C1", "H5", WRITE], "Drivers lie outside the data"),
        ("A1:C2", ["C1", "A1:B1", WRITE], "row"),
        ("A1", ["C1", "A1", FORECAST, "a year", WRITE], "whole number, such as 12, for the number of periods"),
        ("A1", ["C1", "A1", YEAR, "2.5", WRITE], "whole number, such as 12, for the month"),
        ("A1", ["C1", "A1", NAMES, "A1:B1", WRITE], "Row names takes one column"),
        ("A1", ["C1", "A1", LEVEL, "sure", WRITE], "level"),
        ("A1", ["C1", "A1", OPTIONS, "7", WRITE], "option"),
        ("A1", ["C1", "A1", OUTCOME, False, WRITE], "as the menu's Outcome"),
        ("A1", ["C1", "A1", SCENARIOS, "A2,A4"], "one block of cells"),
    ],
)
def test_report_says_what_to_do_instead(trees, press_report, selection, answers, message):
    assert press_report(selection, *answers) is None
    shown = trees.messages[-1]
    assert message in shown
    assert "fault" not in shown


def test_cancel_does_nothing(trees, press_report, tmp_path):
    assert (press_report("A1", False), press_report("A1", "C1", "A1", False)) == (None, None)
    assert [path.name for path in tmp_path.iterdir()] == ["Sales.xlsx"]


def test_the_report_keeps_a_columns_currency_sign(trees, press_report):
    trees.range("C2:C32").vba_set("NumberFormat", "$#,##0.00")
    summary = contents(press_report("A1", "C1", "A1", WRITE))["Summary"]
    assert "Volume is about $" in str(summary)


def test_only_the_questions_that_were_answered_are_passed_on(keywords_for):
    assert keywords_for(False) == {}
    assert keywords_for(False, GROUPS, False, TARGET, " ", "12", "what?") == {}
    assert keywords_for("A1", LEVEL, "80", LEVEL, False, DRIVERS, "B1") == {"x": ["Height"]}
    assert keywords_for("A1", SCENARIOS, "B2") == {"x": ["Girth"], "at": [(70.0,)]}


def test_every_entry_of_the_menu_is_passed_on(keywords_for, prompts):
    picked = [SCENARIOS, "A1:A2", GROUPS, "D1", NAMES, "E9", WEIGHTS, "B1"]
    typed = [FORECAST, "12", YEAR, "3", TARGET, "1250.5", LEVEL, "90", OPTIONS, "log y"]
    expected = {"x": ["Girth"], "new": {"Girth": [8.3]}, "by": ["Site"], "label": "Name", "weights": "Height"}
    expected |= {"forecast": 12, "year_end": 3, "target": 1250.5, "level": 90.0, "options": "log y"}
    assert repr(sorted(keywords_for("A1:C1", *picked, *typed).items())) == repr(sorted(expected.items()))
    assert prompts[-1].count("(set)") == 11


def test_report_asks_about_hidden_and_filtered_rows(trees, keywords_for, press_report):
    trees.range("A1:E32").vba_get("AutoFilter", [1, "<20"])  # hides the last tree
    trees.range("3:3").vba_set("Hidden", True)
    assert keywords_for(False, buttons=[YES]) == {"hidden": [2, 31], "visible": True}
    assert "Hidden or filtered rows in this data: 2." in trees.messages[-1]
    assert keywords_for(False, buttons=[NO]) == {"hidden": [2, 31], "visible": False}
    assert press_report("A1", "C1", False, buttons=[CANCEL]) is None


def test_rows_that_are_left_out_as_hidden_have_no_say_in_the_report(trees, press_report):
    trees.write("A33", [[9.0, 70.0, 5000.0]])
    trees.range("33:33").vba_set("Hidden", True)
    assert 5000 not in numbers(contents(press_report("A1", "C1", "A1", WRITE, buttons=[YES]))["Data"])
    assert 5000 in numbers(contents(press_report("A1", "C1", "A1", WRITE, buttons=[NO]))["Data"])


@pytest.mark.parametrize("full_name", ["https://contoso.example/Documents/Sales.xlsx", "Book1"])
def test_a_workbook_with_no_folder_gets_its_report_in_excels_default_one(
    trees, press_report, user, tmp_path, full_name
):
    extend(trees.book, FullName=full_name)
    extend(trees.application, DefaultFilePath=str(user.windows.path(tmp_path)))
    trees.write("C1", [["Volume [ft3]"]])
    assert press_report("A1", "C1", "A1", WRITE) == tmp_path / "Volume _ft3_ report.xlsx"


def test_templates_are_offered_and_an_edited_one_is_kept(excel, user, tmp_path):
    offered = []
    dialog = extend(VBAObject(), InitialFileName="", Show=True)
    extend(dialog, Execute=lambda: offered.append(user.windows.local(dialog.vba_get("InitialFileName"))))
    extend(excel.application, DefaultFilePath=str(user.windows.path(tmp_path)), FileDialog=lambda kind: dialog)

    excel.app.run("OnTemplates", NOTHING)
    assert offered == [tmp_path / TEMPLATES_FOLDER], excel.messages
    edited, *others = offered[0].glob("*.xlsx")
    assert len(others) >= 4
    edited.write_text("my data")
    excel.app.run("OnTemplates", NOTHING)
    assert (len(offered), edited.read_text()) == (2, "my data")
    assert len(list(offered[0].iterdir())) == len(others) + 1


def test_doctor_fits_in_a_message_box_and_starts_no_second_python(excel, user):
    excel.app.run("OnDoctor", NOTHING)
    assert not list(user.log_folder.glob("excel-doctor-*"))
    [message] = excel.messages
    assert "Excel add-in, xlwings' DLLs, Python behind Excel." in message
    assert len(message) < 1000
