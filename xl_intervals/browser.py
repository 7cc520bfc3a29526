"""What the Web Worker calls, for the page and the Office add-in. Requests and replies are JSON.

Each action imports what it needs, so that a worksheet call does not wait for the report's code.
"""

import base64
import io
import json
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from xl_intervals.doors import worded_for
from xl_intervals.errors import IntervalError
from xl_intervals.hosts.calls import failures_explained
from xl_intervals.hosts.web.calls import calculate
from xl_intervals.hosts.web.on_demand import PackFinder, PackNeeded
from xl_intervals.hosts.web.rebinding import rebind

TellProgress = Callable[..., None]  # with a stage and, where it is known, the share that is done

_FOR_WORKSHEETS: dict[str, Callable[..., Any]] = {"calculate": calculate, "rebind": rebind}
# The page's actions: the module of each, and what the user is told meanwhile.
_FOR_THE_PAGE = {
    "open_table": ("page", "Reading the table"),
    "answer": ("page", "Fitting and checking the model"),
    "section": ("page", "Working"),
    "table_rows": ("page", "Working"),
    "formula": ("formulas", "Writing the formula"),
}


def start() -> None:
    sys.meta_path.append(PackFinder())


def respond(action: str, request: str, tell_progress: TellProgress) -> str:
    try:
        with failures_explained():
            arguments = json.loads(request, parse_int=float)  # a cell's number is a float in every host
            if action in _FOR_WORKSHEETS:
                return json.dumps({"result": _FOR_WORKSHEETS[action](**arguments)}, allow_nan=False)
            return json.dumps(_reply_to_page(action, arguments, tell_progress), allow_nan=False)
    except PackNeeded as needed:
        return json.dumps({"needs": str(needed)})
    except IntervalError as error:
        return json.dumps({"fault": {"message": str(error)}})


def _reply_to_page(action: str, arguments: dict[str, Any], tell_progress: TellProgress) -> dict[str, Any]:
    from xl_intervals.hosts.web.choices import Choices
    from xl_intervals.hosts.web.sources import Upload

    arguments["upload"] = Upload(**arguments.pop("source"), sheet=arguments.pop("sheet"))
    if "choices" in arguments:
        arguments["choices"] = Choices(**arguments["choices"])
    try:
        if action == "report":
            return {"result": _report(**arguments, tell_progress=tell_progress)}
        module, stage = _FOR_THE_PAGE[action]
        tell_progress(stage)
        return {"result": getattr(import_module(f"xl_intervals.hosts.web.{module}"), action)(**arguments)}
    except IntervalError as error:
        return {"fault": {"message": worded_for("page", error.message), **getattr(error, "place", {})}}


def _report(upload: Any, choices: Any, tell_progress: TellProgress) -> dict[str, str]:
    from xl_intervals.books.report import write_report
    from xl_intervals.books.report.output import report_name
    from xl_intervals.hosts.web.choices import answers_for
    from xl_intervals.wording.progress import Progress

    class PageProgress(Progress):
        def advance(self, steps: int = 1) -> None:
            super().advance(steps)
            tell_progress("Writing the report", min(self._done / (self._stage[1] or 1), 1.0))

    workbook = io.BytesIO()
    write_report(answers_for(upload, choices), workbook, PageProgress())
    name = report_name(Path(upload.name).stem if upload.kind == "file" else choices.y)
    return {"name": name, "base64": base64.b64encode(workbook.getbuffer()).decode()}
