"""The command line. Each command imports what it needs, so that `doctor` runs even where numpy is broken."""

import argparse
import io
import os
import re
import shlex
import sys
import textwrap
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from xl_intervals.doors import worded_for
from xl_intervals.errors import IntervalError
from xl_intervals.threads import use_one_core

_TREES = Path(__file__).parent / "data" / "trees.csv"
_QUESTION = ("y", "x", "at", "new", "forecast", "by", "weights", "label", "target", "year_end", "level")


def main(argv: Sequence[str] | None = None) -> int:
    use_one_core()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # argparse takes "-1e3" for a flag, but not " -1e3".
    words = [f" {word}" if re.match(r"-[\d.$€£]", word) else word for word in (sys.argv[1:] if argv is None else argv)]
    parser = _parser()
    arguments = parser.parse_args(words)
    if arguments.run is None:
        parser.print_help()
        return 0
    try:
        status = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except IntervalError as error:
        _tell(error.message)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        _tell(f"{error.filename or 'The output'}: {error.strerror or error}.")
    except MemoryError:
        _tell("There is not enough memory for this. Close other programs, or use fewer rows or predictors.")
    except KeyboardInterrupt:
        _tell("Stopped.")
        return 130
    return 1


def _tell(message: str) -> None:
    message = worded_for("command", message)
    print("xl-intervals:", re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", message), file=sys.stderr)


class _Once(argparse.Action):
    """Replaces argparse's default action, which silently drops the first of two values."""

    def __call__(self, parser: argparse.ArgumentParser, namespace: Any, values: Any, flag: str | None = None) -> None:
        given = vars(namespace).setdefault("given", set())
        if self.dest in given:
            parser.error(f"{flag} is given twice, but takes one value. Keep one of them")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"xl-intervals: {message}. See {self.prog} --help.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print("xl-intervals", version("xl-intervals"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    about = "Regression confidence and prediction intervals for spreadsheets."
    parser = _Parser(prog="xl-intervals", description=about)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    parser.set_defaults(run=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(run: Any, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__[1:], help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(run=run)
        return added

    _add_question(command(_predict, "print the fit and both intervals for each scenario"), needs_y=True)
    report = command(_report, "write a workbook with the answer, charts and checks")
    _add_question(report, needs_y=False)
    report.add_argument("--like", metavar="OLD.xlsx", help="repeat an earlier report, and show how its forecast did")
    for writes in (report, command(_demo, "write a report on a sample of 31 trees, and print its answer")):
        writes.add_argument("-o", "--out", metavar="OUT.xlsx", help="the file to write or replace (default: a new one)")
    command(_templates, "copy the template workbooks to a folder").add_argument("directory", metavar="DIR", type=Path)
    web = command(_web, "serve the web page on this computer, or export it with the Office add-in")
    web.add_argument("--export", metavar="DIR", type=Path, help="write a static site to this folder instead")
    web.add_argument("--url", metavar="ADDRESS", help="the https address at which the exported site will be")
    web.add_argument("--port", type=int, default=8395, help="the port to serve on (default: 8395)")
    web.add_argument("--no-browser", action="store_true", help="do not open the page")
    command(_install, "add the REG_ functions to Excel and LibreOffice Calc")
    command(_uninstall, "remove them again")
    command(_doctor, "test the installation, and name the remedy for what fails")
    return parser


def _add_question(parser: argparse.ArgumentParser, needs_y: bool) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV, TSV, xlsx, xls or ods file")
    add("--y", required=needs_y, metavar="COL", help="the column to predict")
    add("--x", action="append", metavar="COL", help="a column to predict it from; repeat for more (default: the best)")
    add("--at", action="extend", nargs="+", metavar="VALUES", help='scenarios: 16, or "Girth=16;Height=80"')
    add("--new", metavar="FILE", help="a file of scenarios (default: the rows of FILE with a blank y)")
    add("--forecast", type=int, metavar="N", help="go N periods ahead; the first --x is the timeline")
    add("--year-end", metavar="MONTH", help="the outlook for the year that ends then: actuals so far plus the forecast")
    add("--by", action="append", metavar="COL", help="fit each group of this column on its own; may repeat")
    add("--target", metavar="VALUE|COL", help="give the chance of reaching this value, or those of a column")
    add("--label", metavar="COL", help="a column that names the rows and scenarios")
    add("--weights", metavar="COL", help="a column of weights (inverse variances); 0 leaves a row out")
    add("--level", metavar="L", help="how sure to be: 0.9, 90 or 90%% (default: 95%%)")
    add("--options", action="append", metavar="TEXT", help='as in a formula, such as "log y; degree=2"')
    add("--sheet", metavar="NAME", help="the sheet to read (default: the first that has the columns)")
    add("--visible", action="store_true", help="leave out hidden and filtered rows")


def _question(arguments: argparse.Namespace) -> dict[str, Any]:
    options = arguments.options and "; ".join(arguments.options)
    return {name: getattr(arguments, name) for name in _QUESTION} | {"options": options}


def _predict(arguments: argparse.Namespace) -> None:
    from xl_intervals.inputs.files import load
    from xl_intervals.study.analysis import analyse
    from xl_intervals.study.request import make_request
    from xl_intervals.study.source import extract_for
    from xl_intervals.wording import predictions
    from xl_intervals.wording.progress import Progress

    request = make_request(**_question(arguments))
    with Progress() as progress:
        extract = extract_for(request, partial(load, arguments.file, sheet=arguments.sheet, visible=arguments.visible))
        progress.begin("Fitting")
        answers = analyse(request, extract, for_report=False)
        remarks = predictions.remarks(answers)
    (predictions.write_table if sys.stdout.isatty() else predictions.write_csv)(answers, sys.stdout)
    sys.stdout.flush()
    for remark in remarks:
        _tell(remark)


def _report(arguments: argparse.Namespace) -> None:
    from xl_intervals.books.report import report

    how = {name: getattr(arguments, name) for name in ("out", "sheet", "visible", "like")}
    print(report(arguments.file, **_question(arguments), **how))


def _demo(arguments: argparse.Namespace) -> None:
    from tempfile import mkdtemp

    from xl_intervals.books.report import report
    from xl_intervals.inputs.files import load
    from xl_intervals.study.analysis import analyse
    from xl_intervals.study.request import make_request
    from xl_intervals.wording.report.headline import headline

    path = report(_TREES, "Volume", "Girth", arguments.out or mkdtemp(prefix="xl-intervals-demo-"), at=16)
    answers = analyse(make_request("Volume", "Girth", at=16), load(_TREES))
    print("The timber volume of 31 black cherry trees, predicted from their girth:\n")
    print(f"  xl-intervals report {shlex.quote(str(_TREES))} --y Volume --x Girth --at 16\n")
    print(*map(textwrap.fill, headline(answers)), sep="\n\n")
    print(f"\nThe report adds a chart, checks and a sheet for your own scenarios:\n\n  {path.resolve()}")


def _templates(arguments: argparse.Namespace) -> None:
    from xl_intervals.books.templates import write_templates

    print(*write_templates(arguments.directory), sep="\n")


def _web(arguments: argparse.Namespace) -> None:
    from xl_intervals.hosts.web.site.build import export
    from xl_intervals.hosts.web.site.serve import serve

    if arguments.export is None and arguments.url is None:
        serve(arguments.port, open_browser=not arguments.no_browser)
    elif arguments.export is None or arguments.url is None:
        raise IntervalError("--export and --url go together, as in --export site --url https://example.com/intervals/.")
    else:
        export(arguments.export, arguments.url)
        print(f"The site is in {arguments.export}. Publish it at {arguments.url}, and give manifest.xml to Excel.")


def _install(_: argparse.Namespace) -> None:
    from xl_intervals.hosts.setup import install

    print(*install(), sep="\n")


def _uninstall(_: argparse.Namespace) -> None:
    from xl_intervals.hosts.setup import uninstall

    print(*uninstall(), sep="\n")


def _doctor(_: argparse.Namespace) -> int:
    from xl_intervals.hosts.setup import doctor

    failed = False
    for diagnosis in doctor():
        print(f"{'ok  ' if diagnosis.ok else 'FAIL'}  {diagnosis.link}: {diagnosis.detail}", flush=True)
        if diagnosis.remedy:
            print(f"      {diagnosis.remedy}")
        failed |= not diagnosis.ok
    return int(failed)
