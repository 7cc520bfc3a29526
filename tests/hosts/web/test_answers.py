"""The page's Python side, without a browser."""

import itertools
import json

import pytest

from xl_intervals import browser
from xl_intervals.hosts.web import sources

_ids = itertools.count()


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Opens a table, and gives a function that asks about it with some of the proposed choices changed."""

    def open_table(text):
        monkeypatch.setattr(sources, "CONTENT", tmp_path / "upload")
        sources.CONTENT.write_text(text, encoding="utf-8")
        common = {"source": {"id": next(_ids), "size": 1, "name": "data.csv", "kind": "file"}, "sheet": ""}

        def respond(action, **more):
            reply = json.loads(browser.respond(action, json.dumps(common | more), lambda *_: None))
            return reply.get("result", reply)

        choices = respond("open_table")["choices"]
        return lambda action, **changes: respond(action, choices=choices | changes)

    return open_table


def line(count=12):
    """y = 10 + 2x, with errors that leave the fitted line exactly there."""
    return [(x, 10 + 2 * x + (1, -1, -1, 1)[x % 4]) for x in range(count)]


def test_a_slip_in_the_first_scenario_is_refused_and_not_taken_for_a_row_of_units(opened):
    ask = opened("x,y\n" + "".join(f"{x},{y}\n" for x, y in line()))
    fault = ask("answer", scenarios=[{"x": "fast"}, {"x": "3"}])["fault"]
    assert (fault["scenario"], fault["field"]) == (0, "scenario x")


def test_a_scenario_that_is_still_being_typed_keeps_the_others_in_their_places(opened):
    ask = opened("x,y\n" + "".join(f"{x},{y}\n" for x, y in line()))
    first, second, *_ = ask("answer", scenarios=[{"x": ""}, {"x": "5"}])["results"]
    assert first is None and float(second["value"]) == 20


def test_a_table_that_is_refused_can_be_mended_with_the_option_that_the_message_names(opened):
    ask = opened("x,y\n-999,14\n" + "".join(f"{x},{y}\n" for x, y in line(24)))
    fault = ask("answer")["fault"]
    assert (fault["column"], fault["row"]) == ("x", 0) and "missing=-999" in fault["message"]
    assert float(ask("answer", options="missing=-999", scenarios=[{"x": "5"}])["results"][0]["value"]) == 20


def test_a_formula_spans_columns_that_lie_apart_and_quotes_labels(opened):
    rows = [f"{x},{y + lift},{road}" for x, y in line() for road, lift in (("Dry", 0), ('"Say ""wet"""', 50))]
    ask = opened("\n".join(["x,y,Road", *rows]))
    found = ask("formula", y="y", x=["x", "Road"], scenarios=[{"x": "5", "Road": 'Say "wet"'}])
    assert found["text"] == '=REG_PI($B$1:$B$25,$A$1:$C$25,{5,"","Say ""wet"""},0.95,"drop=2")'


def test_a_formula_puts_the_timeline_first_wherever_it_stands(opened):
    rows = [f"{at * 7 % 5},{2022 + at // 12}-{at % 12 + 1:02}-01,{100 + at + at * at % 7}" for at in range(36)]
    ask = opened("\n".join(["Promotions,Month,Sales", *rows, "2,2025-01-01,"]))
    assert ask("formula", timeline="Month", x=["Promotions"])["text"].startswith(
        '=REG_FORECAST($C$1:$C$38,CHOOSE({1,2},IF($B$1:$B$38="","",$B$1:$B$38),IF($A$1:$A$38="","",$A$1:$A$38)),'
        '{"2025-01-01",2},0.95'
    )


def test_a_list_of_orders_is_forecast_once_its_rows_are_added_up(opened):
    days = [f"{2022 + month // 12}-{month % 12 + 1:02}-{day:02}" for month in range(30) for day in (1, 1, 9, 17, 28)]
    ask = opened("\n".join(["Date,Amount", *(f"{day},{50 + at * at % 13}" for at, day in enumerate(days))]))
    assert 'choose month under "Add the rows up by"' in ask("answer")["fault"]["message"]
    assert "next 12 months" in json.dumps(ask("answer", per="month")["headline"])
    assert "per=month" in ask("formula", per="month")["text"]


def test_a_forecast_that_the_study_chose_has_a_forecasts_controls(opened):
    lines = ["Month,Revenue,Costs,Profit"]
    for month in range(30):
        revenue, costs = 900 + 9 * month + month * month % 17, 500 + month**3 % 23
        lines.append(f"{2022 + month // 12}-{month % 12 + 1:02}-01,{revenue},{costs},{revenue - costs}")
    lines = [f"{line},{at**2 % 7 if at else 'Staff'}" for at, line in enumerate(lines)]
    assert "next 5 months" in json.dumps(opened("\n".join(lines))("answer", ahead="5")["headline"])
