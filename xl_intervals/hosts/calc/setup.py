"""Installs, removes and examines the Calc add-in for the current user."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from xl_intervals.errors import IntervalError
from xl_intervals.hosts.calc import package
from xl_intervals.hosts.calc.extension.link import Link, WorkerError
from xl_intervals.hosts.calc.office import Crashed, Office, find_office
from xl_intervals.hosts.diagnosis import Diagnosis

_GET_OFFICE = (
    "Install LibreOffice from libreoffice.org or your distribution. Snap and Flatpak builds are not supported."
)
_GET_PYTHON = "Install python3-uno (Debian, Ubuntu) or libreoffice-pyuno (Fedora, openSUSE)."
_REINSTALL = "Close LibreOffice and run xl-intervals install."

# y = 2x exactly, so the fit at 21 is 42.
_PROBE_ARGUMENTS = {"ys": ((2.0,), (4.0,), (6.0,)), "xs": ((1.0,), (2.0,), (3.0,)), "x0": 21.0}
_PROBE_ANSWER = 42
_PROBE_SHEET = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="Probe"><table:table-row>
<table:table-cell table:formula="of:=ROUND(XL_INTERVALS.REG_CI_ARRAY({2|4|6};{1|2|3};21))"/>
</table:table-row></table:table></office:spreadsheet></office:body></office:document>
"""


def is_present() -> bool:
    return find_office() is not None


def install() -> list[str]:
    office = find_office()
    if office is None:
        raise IntervalError(f"LibreOffice was not found. {_GET_OFFICE}")
    if not office.runs_python:
        raise IntervalError(f"This LibreOffice cannot run Python extensions. {_GET_PYTHON}")
    try:
        _add_to(office)
    except Crashed:  # unopkg does so now and then, and only a throwaway draft is lost
        _add_to(office)
    return ["Installed the add-in for LibreOffice Calc. Open Calc and type =REG_CI( in a cell."]


def _add_to(office: Office) -> None:
    with office.changing_extensions() as draft:
        try:
            draft.run("unopkg", "add", "--force", package.build(draft.profile / package.FILE_NAME))
        except IntervalError as error:
            is_root = sys.platform != "win32" and os.geteuid() == 0
            remedy = "Install as the user who opens Calc, not as root." if is_root else "Run xl-intervals doctor."
            raise type(error)(f"{error} Nothing was changed. {remedy}") from error


def uninstall() -> list[str]:
    office = find_office()
    if office is None or _installed_folder(office) is None:
        return ["The add-in for LibreOffice Calc was not installed."]
    with office.changing_extensions() as draft:
        draft.run("unopkg", "remove", package.IDENTIFIER)
    return ["Removed the add-in for LibreOffice Calc."]


def doctor() -> Iterator[Diagnosis]:
    """Test each link from LibreOffice to an answer in a cell, as far as the first that is broken."""
    office = find_office()
    if office is None:
        yield Diagnosis("LibreOffice", False, "not found", _GET_OFFICE)
        return
    yield Diagnosis("LibreOffice", True, str(office.programs))
    links = {
        "LibreOffice's Python": (_check_python, _GET_PYTHON),
        "Calc worker": (_check_worker, "Run the install script again."),
        "Calc add-in": (_check_add_in, _REINSTALL),
        "Calc formula": (_check_formula, f"Enable xl-intervals under Tools > Extensions, or else: {_REINSTALL}"),
    }
    for link, (check, remedy) in links.items():
        try:
            yield Diagnosis(link, True, check(office))
        except (IntervalError, WorkerError, OSError) as error:
            yield Diagnosis(link, False, str(error), remedy)
            return


def _check_python(office: Office) -> str:
    if not office.runs_python:
        raise IntervalError("missing")
    return "present"


def _check_worker(_office: Office) -> str:
    link = Link(package.worker_command())
    try:
        fit = link.ask("REG_CI", _PROBE_ARGUMENTS, (1899, 12, 30))[0][0]
    finally:
        link.close()
    if not abs(fit - _PROBE_ANSWER) < 1e-9:
        raise IntervalError(f"answered {fit}, not {_PROBE_ANSWER}")
    return f"answers from {sys.executable}"


def _check_add_in(office: Office) -> str:
    folder = _installed_folder(office)
    if folder is None:
        raise IntervalError("not installed")
    for name, text in package.contents(package.worker_command()).items():
        if (folder / name).read_text("utf-8") != text:
            raise IntervalError("installed from another version or another Python")
    return f"installed in {office.profile}"


def _check_formula(office: Office) -> str:
    with office.draft() as draft:
        probe = draft.profile / "probe.fods"
        probe.write_text(_PROBE_SHEET, "utf-8")
        draft.run("soffice", "--headless", "--convert-to", "csv", "--outdir", draft.profile, probe)
        shown = probe.with_suffix(".csv").read_text("utf-8").strip()
    if shown != str(_PROBE_ANSWER):
        raise IntervalError(f"a test cell shows {shown}, not {_PROBE_ANSWER}")
    return "a test cell calculates"


def _installed_folder(office: Office) -> Path | None:
    # unopkg leaves the folders of removed extensions for a while, so only it can tell which one is live.
    unpacked = office.extensions / "cache" / "uno_packages"
    if not any(unpacked.glob(f"*/{package.FILE_NAME}")):
        return None
    with office.draft() as draft:
        live = re.search(rf"[^/\s]+/{re.escape(package.FILE_NAME)}", draft.run("unopkg", "list"))
    return unpacked / live[0] if live else None
