"""How an earlier report's forecast did."""

import numpy as np

from xl_intervals.study.answers import Answers
from xl_intervals.study.earlier import JudgedForecast
from xl_intervals.wording.amounts import amount, change
from xl_intervals.wording.document import ListColumn, Listing, Paragraph, Section
from xl_intervals.wording.numbers import GROWTH, counted, percent
from xl_intervals.wording.report.formats import band_format, difference, margin_of
from xl_intervals.wording.report.names import by_name, time_text, x_name, y_name


def track_sentence(answers: Answers, record: JudgedForecast | None) -> str:
    study = answers.study
    if record is None or not study.is_forecast:
        return ""
    lead = f"The forecast made on {record.made}"
    if not len(record.actual):
        return f"{lead} cannot be judged yet: none of its periods has come in."
    first, last = (time_text(study, float(time)) for time in (record.times.min(), record.times.max()))
    when, count = first if first == last else f"{first} to {last}", len(record.actual)
    inside = record.places.count("Inside")
    if count == 1:
        held = f"That is {'inside' if inside else 'outside'} its {percent(record.level)} range."
    else:
        held = f"Its {percent(record.level)} range held for {inside:,} of {counted(count, 'figure')}."
    margin = margin_of(record.band)
    if count > 1 and not study.is_amount:
        miss = difference(study, record.mean_miss, margin)
        return f"{lead} missed {when} by {miss} on average. {held}"
    fit, actual = float(record.band.fit.sum()), float(record.actual.sum())
    side = f", {change(actual / fit - 1)} {'more' if actual > fit else 'less'}" if fit > 0 and actual != fit else ""
    expected, came = (amount(value, study.symbol, margin) for value in (fit, actual))
    return f"{lead} put {when} at {expected}, and {y_name(study)} came to {came}{side}. {held}"


def last_forecast_sheet(answers: Answers, record: JudgedForecast | None) -> Section | None:
    study = answers.study
    if record is None or not len(record.actual):
        return None
    band, level, number_format = record.band, percent(record.level), band_format(study, record.band)
    times = {time: time_text(study, time) for time in set(record.times.tolist())}
    columns = [
        *([ListColumn(by_name(study), [group.name for group in record.groups])] if study.table.groups else []),
        ListColumn(x_name(study, study.drivers[0]), [times[time] for time in record.times.tolist()]),
        ListColumn("Forecast then", band.fit, number_format),
        ListColumn(f"Low then ({level})", band.lower, number_format),
        ListColumn(f"High then ({level})", band.upper, number_format),
        ListColumn("Actual", record.actual, number_format),
        ListColumn("Actual against forecast", np.where(band.fit > 0, record.misses / band.fit, np.nan), GROWTH),
        ListColumn("Range", record.places),
    ]
    title = Paragraph("How the last forecast did", "title")
    return Section("Last forecast", [title, track_sentence(answers, record), Listing(columns, is_long=True)])
