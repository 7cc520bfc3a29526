"""Win rates: the chance of each open deal, the number of wins among them all, and what moves the chance."""

from typing import Any

from xl_intervals.books.templates import samples
from xl_intervals.books.templates.answer import COLUMNS, Answer
from xl_intervals.books.templates.book import Book
from xl_intervals.books.templates.data_sheet import write_drivers
from xl_intervals.books.templates.driver_sheet import write_driver_ranking
from xl_intervals.books.templates.live import Live, fixed, or_else, percent, say, unless, whole
from xl_intervals.books.templates.model_sheet import write_model
from xl_intervals.books.templates.scenario_sheet import ScenarioSheet
from xl_intervals.functions.worksheet.intervals import reg_ci, reg_pi
from xl_intervals.wording.numbers import CHANCE

OPEN_DEALS: dict[str, list[Any]] = {
    "Deal 241": [24_000.0, 5.0, "Referral"],
    "Deal 242": [71_500.0, 3.0, "Outbound"],
    "Deal 243": [38_000.0, 4.0, "Inbound"],
    "Deal 244": [12_500.0, 2.0, "Inbound"],
    "Deal 245": [56_000.0, 6.0, "Outbound"],
    "Deal 246": [83_000.0, 6.0, "Referral"],
}
TARGET = 3.0
_MOST_DEALS = 200
_HINT = "Paste at A1, with headers: a name in A (or leave it empty), Won/Lost, Yes/No or 1/0 in B, drivers from C."
_IS_ABOUT_DEALS = 'COUNTIF(ys,"Won")+COUNTIF(ys,"Win")+COUNTIF(ys,"Lost")>0'


def build() -> bytes:
    sample = samples.deals()
    book = Book("How many deals will we win?", ["Answer", "Data", "Scenarios", "Drivers", "Checks", "Model"])
    answer = Answer(book, write_drivers(book, sample, _HINT))
    answer.set_level()
    answer.options(["log=1", "curve=1", "drop=1", "one-sided"], "Leave empty, unless the checks suggest an option.")
    answer.target("Target", TARGET, "A number to reach, among all the open cases.")

    is_about_deals = book.working("about_deals", "Is the outcome won or lost?", Live(_IS_ABOUT_DEALS, True)).formula

    def worded(of_deals: str, of_others: str, **parts: Live) -> Live:
        """A customer who leaves is no win."""
        parts["y"] = answer.data.y_name
        return unless(f"NOT({is_about_deals})", say(of_others, **parts), say(of_deals, **parts))

    book.put(answer.sheet, "A1", worded(book.title, "{y}: how many will be yes?"), book.styles("title"))
    deals = ScenarioSheet(answer, sample, OPEN_DEALS, "Open case", _MOST_DEALS)
    level, ranges, model = answer.level_cell, answer.all_options("yes/no"), answer.model_options("yes/no")
    labels = [worded("Chance of winning", "Chance of yes"), *answer.bounds()]
    deals.results("rates", answer.call(reg_ci, deals.x0, level, ranges), labels, "B8", CHANCE)
    answer.table([worded("Open deal", "Open case"), *labels])

    wins = [deals.total(reg_pi, level, answer.all_options(f"yes/no; {part}")) for part in COLUMNS]
    answer.cells("A14", worded("Wins among all {n}", "Yes among all {n}", n=deals.count), role="total")
    answer.cells("B14", wins[0], "#,##0.0", "total")
    answer.cells("C14", [wins[1:]], "#,##0", "total")
    book.name("wins", "Answer!$B$14:$D$14")
    odds = book.array_working("total_chance", "The chance of reaching the target", deals.total_chance(TARGET, model))
    expected = fixed(Live("B14", wins[0].value), Live("IF(B14<10,1,0)", 1))
    low, high = whole(Live("C14", wins[1].value)), whole(Live("D14", wins[2].value))
    first = worded("Of {n} open deals, expect to win about {k}", "Of {n} open cases, expect yes for about {k}",
                   n=deals.count, k=expected)  # fmt: skip
    second = answer.odds("The chance of at least {target} is {chance}.", Live("target", TARGET), odds)
    answer.headline(answer.with_range(first, low, high), second, deals.no_answer)
    answer.checks(deals.x0, ranges)

    write_driver_ranking(answer, model, "+0%;-0%;0%")
    fit = write_model(answer, 60, model)
    won, closed = fit.statistic("yes"), fit.statistic("trials")
    share = percent(Live(f"{won.formula}/{closed.formula}", won.value / closed.value))
    so_far = worded("Of {n} closed deals, {k} were won: {share}.", "Of {n} past cases, {k} were yes: {share}.",
                    n=whole(closed), k=whole(won), share=share)  # fmt: skip
    answer.key(
        or_else(so_far, ""),
        "A row's range is for the rate among cases like it: the confidence interval (CI).",
        "The total's range also counts luck: the prediction interval (PI).",
        deals.hint,
    )
    return answer.finish(
        "The chance of winning each open deal, how many of them will be won, and which drivers "
        "move the chance. It suits any yes or no outcome, such as renewals, defaults or replies.",
        "Keep one row for each closed deal, with up to six drivers; a column of text is a "
        f"category. Then list up to {_MOST_DEALS} open deals on the Scenarios sheet.",
        {
            "Drivers": "Use only what is known while a deal is still open. An effect on the Drivers sheet is a change "
            "in the chance, in percentage points. It shows what goes with winning, not what causes it.",
            "Method": "Logistic regression: the option yes/no in REG_CI, REG_PI, REG_PROB and REG_DRIVERS. Deals are "
            "taken to be won or lost independently. Estimates on the Model sheet are in log odds.",
        },
    )
