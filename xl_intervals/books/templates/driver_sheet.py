"""The Drivers sheet: which drivers matter (REG_DRIVERS), and which model to use (REG_MODELS)."""

from xl_intervals.books import charts
from xl_intervals.books.charts import Axis
from xl_intervals.books.templates.answer import Answer
from xl_intervals.books.templates.bars import Bars
from xl_intervals.books.templates.data_sheet import MOST_DRIVERS
from xl_intervals.books.templates.live import Live, as_column, or_else, pad, padded, percent, say, unless
from xl_intervals.functions.worksheet.choosing import reg_drivers, reg_models

_MOST_MODELS = 8
_LUCK = 0.05  # the p from which a driver could be luck, whatever the level of the ranges
_CLEAR, _UNCLEAR = "Clear", "Could be luck"
_ALT_TEXT = "Bar chart of the share of the variation that each driver explains, largest first."


def write_driver_ranking(answer: Answer, options: Live, effect_digits: str | None = None) -> None:
    """The table, and the Answer sheet's chart. Effects are amounts, unless `effect_digits` gives their format."""
    book = answer.book
    note = "An effect runs from a driver's 10th percentile to its 90th, or from its lowest label to its highest."
    sheet = book.start_sheet("Drivers", note, "Which drivers matter")
    sheet.fit_to_pages(1, 1)
    ranking = answer.call(reg_drivers, answer.level_cell, options)
    rows = ranking.value
    names = ("name", "share", "f", "p", "vif", "effect", "lower", "upper")
    found = padded(ranking, MOST_DRIVERS, skip=1)
    columns = book.chart_columns({f"driver_{name}": label for name, label in zip(names, rows[0], strict=True)}, found)

    effect = say("Effect on {y}", y=answer.data.y_name)
    labels: list[Live | str] = ["Driver", "Share of the variation", effect, *answer.ends(), "Evidence"]
    book.header(sheet, "A4", labels, [34, *[14] * 5, 60], frozen=False)
    looks = [book.styles("cell"), book.styles("cell", "0%", align="right")]
    book.name("shares", book.put(sheet, "A5", Live("driver_name:driver_share", [r[:2] for r in found.value]), looks))
    effects = Live("driver_effect:driver_upper", [row[5:] for row in found.value])
    answer.numbers(sheet, "C5", effects, effect_digits)
    evidence = f'IF(ISNUMBER(driver_p),IF(driver_p<{_LUCK},"{_CLEAR}","{_UNCLEAR}"),"")'
    verdicts = as_column(_CLEAR if row[3] < _LUCK else _UNCLEAR for row in rows[1:])
    book.put(sheet, "F5", Live(evidence, pad(verdicts, MOST_DRIVERS)), book.styles("cell", align="right"))

    bars = Bars(book, Live("COUNT(driver_share)", len(rows) - 1), MOST_DRIVERS)
    lengths = bars.column("driver_bar", "IF(ISNUMBER(driver_share),driver_share,0)", [row[1] for row in rows[1:]])
    captions = [row[0] + (" (could be luck)" if row[3] >= _LUCK else "") for row in rows[1:]]
    caption = f'driver_name&IF(Drivers!$F$5:$F${4 + MOST_DRIVERS}="{_UNCLEAR}"," (could be luck)","")'
    named = bars.column("driver_caption", caption, captions, "")
    first, share = Live("INDEX(driver_name,1)", columns[0].values[0]), Live("INDEX(driver_share,1)", rows[1][1])
    finding = say(
        "The main driver is {first}, which explains {share} of the variation", first=first, share=percent(share)
    )
    finding = or_else(unless(f"INDEX(driver_p,1)>={_LUCK}", "No driver stands out from luck", finding), "")
    title = book.label("chart_title", say("What drives {y}", y=answer.data.y_name), "Which drivers matter")
    axis = Axis("Share of the variation explained", "0%", low=0)
    chart = charts.bar_chart(book.workbook, title, axis, named, lengths, "0%;;", ())  # an empty row has no label
    answer.chart(finding, chart, _ALT_TEXT)


def write_model_ranking(answer: Answer) -> Live:
    """The models worth trying, below the drivers. Returns advice for the Options cell."""
    book, sheet = answer.book, answer.book.sheets["Drivers"]
    top = MOST_DRIVERS + 9
    book.put(sheet, f"A{top - 3}", "Which model to use", book.styles("heading"))
    note = "Best first, judged on rows left out of the fit. To use one, type its options on the Answer sheet."
    book.put(sheet, f"A{top - 2}", note, book.styles("subtitle"))
    ranking = answer.call(reg_models, answer.level_cell)
    names = ("options", "terms", "error", "held", "width", "verdict")
    found = padded(ranking, _MOST_MODELS, skip=1)
    book.chart_columns({f"tried_{name}": label for name, label in zip(names, ranking.value[0], strict=True)}, found)

    labels = ["Options", "Terms", "Typical error", "Its ranges held", "Their width", "In use?"]
    book.header(sheet, f"A{top - 1}", labels, frozen=False)
    book.put(sheet, f"G{top - 1}", "Verdict", book.styles("header", indent=1))
    for row in range(top - 1, top - 1 + _MOST_MODELS):
        sheet.set_row(row, 42)

    def column(name: str) -> Live:
        return Live(f"tried_{name}", [[row[names.index(name)]] for row in found.value])

    shown = [[row[0] or ("(none)" if row[1] else "")] for row in found.value]
    options = Live('IF(ISNUMBER(tried_terms),IF(LEN(tried_options)=0,"(none)",tried_options),"")', shown)
    book.name("models", book.put(sheet, f"A{top}", options, book.styles("cell", text_wrap=True)))
    book.put(sheet, f"B{top}", column("terms"), book.styles("cell", align="right"))
    answer.amounts.put(sheet, f"C{top}", column("error"))
    book.put(sheet, f"D{top}", column("held"), book.styles("cell", "0%", align="right"))
    answer.amounts.put(sheet, f"E{top}", column("width"))
    same = '(SUBSTITUTE(";"&LOWER(tried_options)&";","; ",";")=model_options)*ISNUMBER(tried_terms)'
    in_use = Live(f'IF({same},"Yes","")', [["Yes" if row == ["(none)"] else ""] for row in shown])
    book.put(sheet, f"F{top}", in_use, book.styles("cell", align="right"))
    book.put(sheet, f"G{top}", column("verdict"), book.styles("cell", text_wrap=True, font_size=10, indent=1))

    best = Live("INDEX(models,1)", shown[0][0])
    advice = unless(f'Drivers!$F${top}<>"Yes"', say("The best model tried has the options: {best}", best=best), say(
        "This is the best of the models tried. The Drivers sheet compares them."))  # fmt: skip
    return unless('INDEX(models,1)=""', "Leave empty, unless the checks suggest an option.", advice)
