"""Scenarios to show where none was asked."""

from dataclasses import replace

import numpy as np

from xl_intervals.study.cases import Cases, cases_at, data_cases
from xl_intervals.study.fitting import Study
from xl_intervals.study.meaning import row_names

_MOST_LABELS = 12
_SHARES = (0.1, 0.5, 0.9)


def examples(study: Study) -> Cases:
    """One typical case for all groups; each label of a lone category; or real rows that are low, middling and high."""
    table = study.table
    if table.groups:
        x = np.tile(study.typical_x(), (len(study.models), 1))
        x[:, table.groups] = [group.codes for group in study.models]
        return cases_at(x)
    if len(table.predictors) == 1 and table.predictors[0].levels:
        commonest = np.argsort(-np.bincount(table.x[:, 0].astype(np.intp)), kind="stable")[:_MOST_LABELS]
        means = np.array([table.y[table.x[:, 0] == code].mean() for code in commonest])
        return cases_at(commonest[np.argsort(-means, kind="stable")].astype(float)[:, None])
    if len(table.predictors) == 1:
        return cases_at(np.unique(np.quantile(table.x, _SHARES, method="lower"))[:, None])
    order = np.argsort(study.rows.band.fit, kind="stable")
    rows = np.array(list(dict.fromkeys(order[int(share * len(order))] for share in _SHARES)))
    return replace(cases_at(table.x[rows]), names=np.array(names_of_rows(study, rows), dtype=object))


def every_row(study: Study) -> Cases:
    """The rows of the data as scenarios, group by group, without the groups that could not be fitted."""
    table, rows = study.table, np.concatenate([group.rows for group in study.models])
    if study.request.optional_columns:
        return data_cases(study.source, table).take(table.rows[rows])
    return cases_at(table.x[rows], None if table.weights is None else table.weights[rows])


def names_of_rows(study: Study, positions: np.ndarray) -> list[str]:
    """Names for some of the used rows: their label, or else their number in the source."""
    extract, rows = study.source.extract, study.table.rows[positions]
    ordered = np.sort(rows)
    names = dict(zip(ordered.tolist(), row_names(extract, study.request.label, ordered), strict=True))
    return [names[row] or f"{extract.row_word.capitalize()} {extract.row_name(row)}" for row in rows.tolist()]
