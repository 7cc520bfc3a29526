"""The words for each code of finding and of remedy. `filling` explains the marks."""

from xl_intervals.doors import OPTION, by_door
from xl_intervals.wording.findings import forecasts, groups, outcomes, regression, rows

FINDINGS = rows.FINDINGS | groups.FINDINGS | regression.FINDINGS | outcomes.FINDINGS | forecasts.FINDINGS
LIKEWISE = " Likewise {count:,} more groups: {names:labels}."

_FORECAST = by_door("REG_FORECAST", no_formula="a forecast", command="--forecast N", template="the forecast template")
_USE_FORECAST = (
    f"use {_FORECAST}[?by  with " + by_door('"by={by:option}"', command='--by "{by:option}"') + "]"
    f'[?without , without {{without:options}}].[?or_adaptive  If not, add {OPTION} "adaptive".]'
)
_OR_SEARCH = by_door(", or let REG_MODELS look for a better model", no_formula="")
_ODD_ROWS = by_door("the rows that REG_UNUSUAL marks", no_formula="the rows that are furthest from the fit")
REMEDIES = {
    "none_needed": "The harm is small.",
    "yes_no": f'Add {OPTION} "yes/no".' + by_door(" Chances, percentiles and goal seek use it already.", no_formula=""),
    "count": f'Add {OPTION} "count", which gives whole numbers from 0 up.',
    "adaptive": f'Add {OPTION} "adaptive".',
    "adaptive_or_search": f'Add {OPTION} "adaptive"{_OR_SEARCH}.',
    "raise_degree": 'Raise the option to "degree={degree}", which passes these checks.',
    "adaptive_or_options": f'Add {OPTION} "{{options}}", which passes these checks, or "adaptive".',
    "adaptive_is_narrower": f'The range is wider than it needs to be: try {OPTION} "adaptive".',
    "adaptive_allows": 'The option "adaptive" allows for that.',
    "remove_option": 'Remove the option "{options}", as the data do not pass through zero.',
    "explain_rows": f"Look at {_ODD_ROWS}, and add what explains them as a driver.",
    "explain_change": "Something changed. Add it as a driver, or leave out the history before the change.",
    "forecast": "[?is_unsure If {timeline:name} is time, ]" + _USE_FORECAST,
    "move_timeline": "[?is_unsure If the rows run over time, ]put {timeline:name} first "
    + by_door("in xs", no_formula="among the drivers")
    + f" and {_USE_FORECAST}",
    "forecast_first": f"Try {_FORECAST} first, which may mend this too.",
}
