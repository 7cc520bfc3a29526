"""The rows themselves: which were left out, whether there are enough, which steer the fit, which columns repeat."""

from collections.abc import Iterator

from xl_intervals.core.checks.copies import pasted_rows
from xl_intervals.core.checks.duplicates import near_duplicate
from xl_intervals.core.checks.errors import Errors
from xl_intervals.core.checks.harm import Harm
from xl_intervals.core.checks.influence import influence, lone_lever
from xl_intervals.core.checks.sample_size import sample_size
from xl_intervals.core.regression import Regression
from xl_intervals.core.terms import Number
from xl_intervals.inputs.table import TOTAL, Table
from xl_intervals.model.diagnosis.finding import Finding, Place, Status


def left_out(table: Table) -> Iterator[Finding]:
    for reason, rows in () if table.per else table.left_out.items():  # sums have those of their rows as remarks
        place = Place(table.ys, rows)
        yield Finding("Note", "rows_left_out", count=len(rows), reason=reason, place=place, are_totals=reason == TOTAL)
    for remark in table.remarks:
        yield Finding("Note", "reading", sentence=remark.sentence)


def enough_rows(regression: Regression) -> Finding:
    rows, terms = len(regression.y), regression.rank
    found = sample_size(rows, terms)
    if not found.harm:
        return Finding("OK", "enough_rows", rows=rows, terms=terms)
    is_serious = found.harm == Harm.SERIOUS
    return Finding(
        "Warning" if is_serious else "Note",
        "few_rows",
        rows=rows,
        terms=terms,
        widening=found.widening,
        enough=found.enough,
        is_unchecked=is_serious,
        can_shrink=terms > 2,
    )


def steering_rows(table: Table, errors: Errors) -> Finding:
    found = influence(errors)
    if found.harm:
        worst, *others = found.rows
        if found.narrowing > 0.995:
            effect: dict[str, float] = {"rest_are_exact": True}
        elif found.narrowing / 0.1 >= found.shift / 0.25:
            effect = {"narrowing": found.narrowing}
        else:
            effect = {"shift": found.shift}
        status: Status = "Warning" if found.harm == Harm.SERIOUS else "Note"
        place = Place(table.ys, [table.rows[worst]])
        return Finding(
            status,
            "outlier",
            None,
            found.harm.luck,
            place=place,
            y=table.y[worst],
            others=len(others) or None,
            **effect,
        )
    if (lever := lone_lever(errors)) is not None:
        return Finding("Note", "lone_x", place=Place(table.xs, [table.rows[lever]]))
    return Finding("OK", "no_outlier")


def copied(table: Table) -> Iterator[Finding]:
    if len(copies := pasted_rows(table.y, table.x)):
        yield Finding("Warning", "copied_rows", count=len(copies), place=Place(table.ys, table.rows[copies[:1]]))


def duplicates(regression: Regression) -> Iterator[Finding]:
    if spare := regression.design.size - regression.rank:
        yield Finding("Note", "redundant_terms", count=spare)
    elif found := near_duplicate(regression):
        design = regression.design
        own = [term.factors for term in design.terms if found.column in term.predictors]
        is_plain = len(own) == 1 and type(own[0][0]) is Number and found.column not in design.logged
        yield Finding(
            "Note",
            "near_duplicate",
            column=found.column,
            closest=found.closest,
            explained=min(found.explained, 0.999),
            is_plain=is_plain,
            has_others=len(regression.design.numeric) > 2,
        )
