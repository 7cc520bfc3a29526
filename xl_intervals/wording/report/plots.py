"""The charts: each states a finding in its title."""

from collections.abc import Sequence

import numpy as np

from xl_intervals.core.arrays import Ints
from xl_intervals.core.band import Band
from xl_intervals.model.methods.groups import Group
from xl_intervals.study import pictures
from xl_intervals.study.answers import Answers
from xl_intervals.study.fitting import Study
from xl_intervals.study.pictures import thinned
from xl_intervals.wording.amounts import amount
from xl_intervals.wording.document import AxisTitle, BarPlot, Content, Paragraph, Plot, Trace, note
from xl_intervals.wording.numbers import brief, counted, so_many_of
from xl_intervals.wording.report.formats import against_earlier, band_format, difference, margin_of
from xl_intervals.wording.report.names import (
    capital,
    case_name,
    outcome,
    range_name,
    the_outcome,
    time_text,
    x_name,
    x_text,
    y_name,
)


def has_curve(answers: Answers) -> bool:
    """Whether there is one numeric driver to draw along."""
    study = answers.study
    return len(study.drivers) == 1 and not study.table.predictors[study.drivers[0]].levels


def scatter(answers: Answers, group: Group, scenarios: Ints) -> Content:
    study, column = answers.study, answers.study.drivers[0]
    predictor, x, y = study.table.predictors[column], study.table.x[group.rows, column], study.table.y[group.rows]
    scenarios = scenarios[np.isfinite(answers.band.fit[scenarios])]
    asked = answers.cases.x[scenarios, column]
    curve, rows = pictures.curve_of(answers, group, asked), thinned(x, y)
    data = (
        Trace("Actual rate among similar rows", *pictures.binned(x, y))
        if study.is_yes_no
        else Trace("Data", x[rows], y[rows])
    )
    traces = [
        Trace(range_name(answers), curve.x, curve.band.lower, "pale shade", curve.band.upper),
        data,
        Trace("Expected", curve.x, curve.band.fit, "line"),
    ]
    if not answers.are_examples and len(asked):
        traces.append(Trace("Asked", asked, answers.band.fit[scenarios], "scenarios"))
    title = _trend(answers, curve.shape)
    axis = AxisTitle(x_name(study, column), study.x_symbols[column], predictor.is_date)
    description = f"{title}. The data as points, with the fitted line in its shaded range."
    return [Plot(title, description, axis, _y_axis(study), traces), _if_thinned(len(rows), len(x))]


def actual_against_expected(answers: Answers, group: Group | None = None) -> Content:
    study, band = answers.study, answers.study.rows.band
    positions = group.rows if group else np.arange(len(band.fit))
    positions = positions[np.isfinite(band.lower[positions] + band.upper[positions])]
    if not len(positions):
        return []
    y, band = study.table.y[positions], Band(band.fit[positions], band.lower[positions], band.upper[positions])
    ends = np.array([band.fit.min(), band.fit.max()])
    line = Trace("Actual equals expected", ends, ends, "line")
    if study.is_yes_no:
        title = "Expected and actual rates, in bands of similar rows"
        axes = AxisTitle(f"Expected {outcome(study)}", "%"), AxisTitle("Actual rate", "%")
        return [Plot(title, f"{title}.", *axes, [Trace("Bands of rows", *pictures.binned(band.fit, y)), line])]
    rows, usual = thinned(band.fit, y, y - band.fit), pictures.usual_band(band)
    traces = [
        Trace(f"Typical {range_name(answers)}", usual.fit, usual.lower, "pale shade", usual.upper),
        Trace("Data", band.fit[rows], y[rows]),
        line,
    ]
    miss, name = study.rows.median_miss(positions), y_name(study, 30)
    title = f"Half of the predictions are within {difference(study, miss, miss)} of the actual value"
    if not miss:
        title = f"The predictions match the actual {name}"
    axes = _y_axis(study, f"Expected {name}"), _y_axis(study, f"Actual {name}")
    return [Plot(title, f"Actual against expected. {title}.", *axes, traces), _if_thinned(len(rows), len(y))]


def ranges(answers: Answers, names: Sequence[str], band: Band, symbol: str, title: str) -> BarPlot:
    study = answers.study
    subject = capital(outcome(study, 30)) if symbol == "%" and study.is_yes_no else f"Expected {y_name(study, 30)}"
    axis = AxisTitle(f"{subject}, with its {range_name(answers)}", symbol)
    description = f"{title}. A bar for each expected value, with a whisker for its range."
    names = [brief(name, 34) for name in names]
    return BarPlot(title, description, axis, names, band.fit, band_format(study, band, symbol), band.lower, band.upper)


def bars(answers: Answers, rows: Ints) -> BarPlot | None:
    """For scenarios that are labels of a lone category."""
    study, band = answers.study, answers.band
    rows = rows[np.isfinite(band.fit[rows])]
    rows = rows[np.unique(answers.cases.x[rows], axis=0, return_index=True)[1]]
    if len(rows) < 2:
        return None
    rows = rows[np.argsort(-band.fit[rows], kind="stable")]
    column, labels = study.drivers[0], answers.cases.names
    codes = answers.cases.x[:, column]
    names = [case_name(answers, row) if labels[row] else x_text(study, column, codes[row]) for row in rows]
    title = f"{names[0]} is expected to be highest"
    if study.effects and not study.clear_effects:
        title = "The differences could be luck"
    return ranges(answers, names, Band(*answers.results[rows, :3].T), study.symbol, title)


def fan_chart(answers: Answers, groups: Sequence[Group], of_total: bool = False) -> Content:
    study, clock = answers.study, answers.study.clock
    if not len(answers.cases) or not (fan := pictures.fan_of(answers, groups)):
        return []
    x = np.append(fan.past_times[-1], fan.times)

    def onward(values: np.ndarray) -> np.ndarray:
        return np.append(fan.past[-1], values)

    traces = [Trace(range_name(answers), x, onward(fan.band.lower), "pale shade", onward(fan.band.upper))]
    if "week" not in clock.cycles:  # days swing too quickly for more lines to be told apart
        traces.append(Trace("50% range", x, onward(fan.inner.lower), "shade", onward(fan.inner.upper)))
        if np.isfinite(fan.earlier).sum() > 1:
            traces.append(Trace("A year earlier", fan.times, fan.earlier, "dashed"))
    traces += [Trace("Actual", fan.past_times, fan.past, "history"), Trace("Forecast", x, onward(fan.band.fit), "line")]
    name = f"Total {y_name(study, 30)}" if of_total else y_name(study, 30)
    if compared := against_earlier(float(fan.band.fit.mean()), float(fan.earlier.mean()), study.symbol):
        title = f"{name} should run {compared} a year earlier"
        if answers.span and answers.span.kind != "periods" and len(fan.times) > 1:  # the headline is of another span
            title += f" over the next {counted(len(fan.times), clock.unit)}"
    elif len(fan.times) > 1 and ("week" in clock.cycles or "day" in clock.cycles):
        mean = amount(float(fan.band.fit.mean()), study.symbol, margin_of(fan.band))
        title = f"{name} should average about {mean}{f' per {clock.unit}' if study.is_amount else ''}"
    else:
        last = amount(float(fan.band.fit[-1]), study.symbol, float(fan.band.upper[-1] - fan.band.lower[-1]) / 2)
        title = f"{name} should be about {last} for {time_text(study, float(fan.times[-1]))}"
    axes = _time_axis(study), _y_axis(study, f"{y_name(study, 30)} per {clock.unit}" if study.is_amount else None)
    plot = Plot(title, f"{title}. The history, then the forecast in its shaded range.", *axes, traces)
    shown = f"The chart shows the last {len(fan.past):,} of the {counted(fan.periods_known, clock.unit)} used."
    return [plot, note(shown)] if len(fan.past) < fan.periods_known else [plot]


def share_held(answers: Answers) -> str:
    study = answers.study
    held, tried = study.rows.count_held()
    if not tried:
        return ""
    if study.is_forecast:
        unit = study.clock.unit
        return f"One {unit} ahead, the {range_name(answers)} held for {so_many_of(held, tried, unit)}"
    return f"The {range_name(answers)} held for {so_many_of(held, tried, 'row')}, each predicted from the others"


def errors(answers: Answers) -> Content:
    """Each row's miss, as a share of its own range."""
    study, scaled = answers.study, answers.study.rows.scaled_misses()
    along = study.times_at(study.table.x) if study.is_forecast else study.rows.band.fit
    along, scaled = along[np.isfinite(scaled)], scaled[np.isfinite(scaled)]
    if len(scaled) < 3 or study.is_yes_no:
        return []
    rows, ends = thinned(along, scaled), np.array([along.min(), along.max()])
    traces = [
        Trace("Rows", along[rows], scaled[rows]),
        Trace(f"Edges of the {range_name(answers)}", ends, np.ones(2), "dashed"),
        Trace(None, ends, -np.ones(2), "dashed"),
    ]
    title = share_held(answers)
    x = _time_axis(study) if study.is_forecast else _y_axis(study, f"Expected {y_name(study, 30)}")
    advice = "The points should form an even band. If they fan out or bend, the model misses something."
    plot = Plot(title, f"{title}. {advice}", x, AxisTitle("Miss (±100% is the edge of the range)", "%"), traces)
    return [plot, note(advice)]


def _if_thinned(drawn: int, count: int) -> Paragraph | None:
    return note(f"The chart shows {drawn:,} of the {count:,} rows, the extremes among them.") if drawn < count else None


def _trend(answers: Answers, shape: str) -> str:
    study, column = answers.study, answers.study.drivers[0]
    subject = capital(the_outcome(study)) if study.is_yes_no else y_name(study)
    along = "over time" if study.table.predictors[column].is_date else f"with {x_name(study, column)}"
    is_unclear = not shape or (study.effects and not study.clear_effects)
    return f"{subject} {'shows no clear trend' if is_unclear else shape} {along}"


def _y_axis(study: Study, title: str | None = None) -> AxisTitle:
    return AxisTitle(title or (capital(outcome(study)) if study.is_yes_no else y_name(study)), study.symbol)


def _time_axis(study: Study) -> AxisTitle:
    return AxisTitle(x_name(study, study.drivers[0]), is_date=study.clock.has_dates)
