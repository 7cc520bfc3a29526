import pytest

from xl_intervals.errors import IntervalError
from xl_intervals.inputs import files
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.files import load


@pytest.fixture
def read(tmp_path):
    def read(content, wanted=("Sales", "Spend"), **keywords):
        path = tmp_path / "in.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, wanted, **keywords)

    return read


def cells(found):
    return {name: column.cells for name, column in found.columns.items()}


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("Spend,Sales\n1,2\n3,4\n", 2),
        ("Spend;Sales\r\n1;2\r\n3;4", 2),
        ("Spend\tSales\r1\t2\r3\t4\r", 2),
        ("Spend|Sales\n1|2\n3|4\n", 2),
        ('"Spend", "Sales"\n"1", "2"\n"3", "4"\n', 2),
        ("\ufeffSPEND ,sales\n1,2\n3,4\n\n,\n  \n", 2),
        ("sep=;\nSpend;Sales\n1;2\n3;4\n", 3),
        ("Sales, by spend\nExported;2024\n\nSpend;Sales\n1;2\n3;4\n", 5),
        ("Sales\n\nSpend,Sales\n1,2\n3,4\n", 4),
        ("Spend,Sales\n1,2,\n3,4,\n", 2),
        ("Spend,Money,\n,Cost,Sales\n1,0,2\n3,0,4\n", 3),
        ('Note,Spend,Sales\n"a,\nb",1,2\n5" disk,3,4\n', 2),
        ("Spend,spend,Sales\n1,9,2\n3,9,4\n", 2),
    ],
)
def test_layouts_give_the_same_cells(read, text, first_row):
    found = read(text)
    assert cells(found) == {"Sales": ["2", "4"], "Spend": ["1", "3"]}
    assert found.first_row == first_row


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_that_excel_saves(read, encoding):
    found = read("Région;Coût €\nSüd;1\nZürich;2\n".encode(encoding), ["région", "coût €"])
    assert cells(found) == {"région": ["Süd", "Zürich"], "coût €": ["1", "2"]}


def test_a_lone_column_keeps_its_decimal_commas(read):
    assert cells(read("Spend\n12,5\n13\n", ["Spend"])) == {"Spend": ["12,5", "13"]}


def test_short_rows_end_in_blanks(read):
    assert cells(read("Spend,Sales\n1,2\n3\n")) == {"Sales": ["2", None], "Spend": ["1", "3"]}


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ('Spend,Sales\n"1,234",5\n', "."),
        ('Spend,Sales\n"1,234","5,5"\n', ","),
        ("Spend;Sales\n1,234;5,25\n", ","),
        ("Spend;Sales\n1.234;5.25\n", "."),
        ("Spend;Sales\n1,234;5\n", None),
        ("Rate;Spend;Sales\n0,5;1.234;5\n", ","),
        ("Version;Spend;Sales\n1.2;1.234;5\n", None),
        ('Lines,Spend,Sales\n"1,2",1.234,5\n', "."),
        ('Change,Spend,Sales\n"0,01%","1.234",5\n', ","),
        ('Price,Spend,Sales\n"12,05","1.234",5\n', ","),
        ("Day;Spend;Sales\n31.01.2024;1,234;5\n", None),
    ],
)
def test_the_file_settles_the_decimal_mark_only_with_evidence(read, text, mark):
    assert read(text).decimal == mark


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Month,Spending,Sales\nJan,1,2\n", 'no column "Spend". Did you mean "Spending"\\? .*: Month, Spending, Sales'),
        ("Title\n\nMonth;Cost;Profit\nJan;1;2\n", "Its columns are: Month, Cost, Profit"),
        ("1,2\n3,4\n", "It has no header"),
        ("Spend,Sales\n", "no data under its header"),
        ("Spend,Sales,Sales\n1,2,3\n", '2 columns named "Sales"'),
        ("Spend,Sales\n1,2\n1,234,5\n3,4\n", "Row 3 .* has 3 fields"),
        ("Spend,Sales,Note\n1,2,\n1,234,5,\n3,4,\n", "Row 3 .* has 4 fields"),
        ('Spend,Sales,Note\n1,2,"open\n3,4,\n5,6,\n', "Row 2 .* never closed"),
        ('Spend,Sales,Note\n1,2,"open\n3,4,\n5,6,"shut"\n', "Row 2 .* never closed"),
        ('Spend,Sales,"a\nb', "Row 1 .* never closed"),
        pytest.param("1," * 2**20, "line of over a million", id="one endless line"),
        ("", "is empty"),
        ("\n\n", "holds no table"),
        ("<html><table><tr><td>Sales</td></tr></table>", "neither a workbook nor CSV"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(IntervalError, match=message):
        read(content)


def test_a_missing_file_a_folder_and_a_sheet_of_a_csv(read, tmp_path):
    with pytest.raises(IntervalError, match="There is no file"):
        load(tmp_path / "absent.csv", ["y"])
    with pytest.raises(IntervalError, match="is a folder"):
        load(tmp_path, ["y"])
    with pytest.raises(IntervalError, match="has no sheets"):
        read("Spend,Sales\n1,2\n", sheet="Data")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(IntervalError, match="limit of 256 MB"):
        load(path, ["y"])


def test_the_row_limit_is_a_full_sheet(read):
    full = "Spend,Sales\n" + "1,2\n" * (MAX_ROWS - 1)
    assert len(read(full).columns["Sales"].cells) == 1_048_575
    with pytest.raises(IntervalError, match="limit of 1,048,576 rows"):
        read(full + "1,2\n")


@pytest.mark.parametrize(("text", "last"), [("Shop\tSales, net\nA\t1,234,567\n", "1,234,567"), ("1,5;2,5\n", "2,5")])
def test_commas_in_numbers_part_no_fields(read, text, last):
    assert list(cells(read(text + text.splitlines()[-1], ())).values())[1] == [last, last]
