"""Each door gives advice in its own terms."""

import pandas as pd
import pytest

import xl_intervals as xi
from xl_intervals.books.templates import calibration
from xl_intervals.cli import main
from xl_intervals.doors import by_door, rewordings, worded_for
from xl_intervals.errors import IntervalError, errors_worded_for
from xl_intervals.wording.findings.sentences import REMEDIES

PART = by_door("in xs", no_formula="as a driver", command="with --x")


@pytest.mark.parametrize(
    ("door", "words"),
    [("formula", "in xs"), ("command", "with --x"), ("page", "as a driver"), ("report", "as a driver")],
)
def test_a_door_takes_its_own_words_or_else_the_nearest(door, words):
    assert worded_for(door, f"Give it {PART}.") == f"Give it {words}."
    with pytest.raises(IntervalError, match=f"^Give it {words}.$"), errors_worded_for(door):
        raise IntervalError(f"Give it {PART}.")


def test_a_template_is_told_only_what_differs():
    assert rewordings("template", f"{PART} or {by_door('a', page='b')}") == [("in xs", "as a driver")]


def test_a_users_own_text_is_never_reworded(tmp_path, capsys):
    typo = 'add the option "x"'
    pd.DataFrame({"x": range(9), "y": [1, 3, 2, 5, 4, typo, 8, 7, 9]}).to_csv(tmp_path / "a.csv", index=False)
    assert main(["predict", str(tmp_path / "a.csv"), "--y", "y", "--x", "x"]) == 1
    assert "add the option" in capsys.readouterr().err


def test_two_series_in_one_column_get_advice_for_each_door(tmp_path, capsys):
    months = list(pd.date_range("2020-01-01", periods=30, freq="MS")) * 2
    frame = pd.DataFrame({"Month": months, "Sales": [100 + row * 7 % 13 for row in range(60)]})
    with pytest.raises(IntervalError, match=r'add the option "per=month".* in xs and add "by="'):
        xi.fit(frame["Sales"], frame[["Month"]], forecast=True).forecast(periods=1)
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert main(["predict", str(tmp_path / "a.csv"), "--y", "Sales", "--x", "Month", "--forecast", "1"]) == 1
    said = capsys.readouterr().err
    assert 'add --options "per=month"' in said and "with --by" in said and "xs" not in said


def test_a_template_swaps_only_words_that_the_checks_really_say():
    """A cell finds them by their text, so a change of wording must not leave a swap behind."""
    said = worded_for("formula", " ".join(REMEDIES.values()))
    assert [words for words, _ in calibration._ADVICE if words not in said] == []
