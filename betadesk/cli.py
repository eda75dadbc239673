"""The command line."""

import argparse
import gc
import os
import sys
from pathlib import Path

from betadesk import __version__


def main() -> int:
    # Loading Qt, numpy and scipy makes no garbage, and looking for it would take a tenth of the start.
    gc.disable()
    # Our matrices are small. More threads for them would only spin, and take a core from the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["report"]:
        options = _report_parser().parse_args(sys.argv[2:])
        from betadesk import report_command

        return report_command.run(options)
    options = _window_parser().parse_args()
    if options.self_test:
        from betadesk import self_test

        return self_test.run()
    from betadesk import app

    return app.run(options.file)


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "betadesk",
        description="What is the true rate, and how sure can I be?",
        epilog="For results without a window, see: betadesk report --help",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a study, or a file of trials")
    parser.add_argument("--self-test", action="store_true", help="check that this copy of BetaDesk works")
    parser.add_argument("--version", action="version", version=f"BetaDesk {__version__}")
    return parser


def _report_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("betadesk report", description="Print or save the results, without a window.")
    parser.add_argument("file", metavar="FILE", type=Path, help="a study, or a file of trials")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the results as JSON")
    form.add_argument("--output", metavar="PATH", type=Path, help="save a report as .pdf, .docx or .html")
    parser.add_argument("--prior", nargs=2, metavar=("ALPHA", "BETA"), help="use this Beta prior; 0 0 is Haldane")
    reading = parser.add_argument_group("for a file of trials that is not evident")
    columns = {
        "outcome": "the outcome of each trial",
        "weight": "how many trials a row stands for",
        "successes": "a count of successes",
        "trials": "a count of trials",
        "failures": "a count of failures",
        "group": "the group",
    }
    for name, meaning in columns.items():
        reading.add_argument(f"--{name}", metavar="COLUMN", help=f"the column with {meaning}")
    for name, meaning in {"success": "a success", "failure": "a failure", "missing": "missing"}.items():
        reading.add_argument(
            f"--{name}", metavar="VALUE", action="append", help=f"a value that is {meaning}; repeatable"
        )
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument(
        "--running-totals", action=argparse.BooleanOptionalAction, help="whether counts are cumulative"
    )
    reading.add_argument("--skip-impossible", action="store_true", default=None, help="leave out rows such as 73 of 25")
    reading.add_argument("--decimal-mark", choices=(".", ","), metavar="MARK", help="settles numbers such as 1.000")
    reading.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    reading.add_argument("--encoding", metavar="NAME", help="the text encoding, such as utf-8 or cp1252")
    return parser
