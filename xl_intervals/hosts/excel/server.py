"""The Python process behind Excel: xlwings' COM server, and the way VBA's calls enter and leave it."""

import gc
import importlib
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import xlwings

from xl_intervals.errors import ERROR_NUMBERS, IntervalError
from xl_intervals.hosts.calls import failures_explained
from xl_intervals.hosts.excel.launch import LOG_FILES

_BRIDGE = "xl_intervals.hosts.excel.bridge"
_KEEP_LOGS_SECONDS = 7 * 24 * 3600


def entry_point(function: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    """Let VBA call a function. The reply is 0 and the function's items, or an Excel error number and the reason."""

    # Never a tuple, whose later items COM would take for output arguments.
    def reply(*request: Any) -> list[Any]:
        try:
            with failures_explained():
                return [0, *function(*request)]
        except IntervalError as error:
            return [ERROR_NUMBERS[error.code], str(error)]

    return reply


def _call_directly(_server: object, module: str, entry: str, request: tuple[Any, ...]) -> list[Any]:
    return getattr(importlib.import_module(module), entry)(*request)


def serve(class_id: str) -> None:
    # Loaded first, so that a broken library stops the start with its reason in the log.
    importlib.import_module(_BRIDGE)
    gc.freeze()  # or each full collection would walk through all of numpy and scipy
    # This becomes the default member of xlwings' private server class. To call a member by name, as CallUDF, VBA
    # must first look it up, which is a second trip between the processes.
    xlwings.com_server.XLPython._value_ = _call_directly
    _remove_old_logs(Path(sys.stderr.name).parent)
    xlwings.serve(class_id)


def _remove_old_logs(folder: Path) -> None:
    for log in folder.glob(LOG_FILES):
        with suppress(OSError):  # another Excel's Python holds it, or has just removed it
            if log.stat().st_mtime < time.time() - _KEEP_LOGS_SECONDS:
                log.unlink()
