"""The command line."""

import argparse
import errno
import gc
import io
import os
import sys
from pathlib import Path

from betadesk import __version__

# What a shell reports for a program that SIGPIPE or SIGINT has ended.
_BROKEN_PIPE, _INTERRUPTED = 141, 130
_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
_OUTPUT_FAULTS = (*_READER_HAS_GONE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The name of a file, or an option's value, need not be UTF-8.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            return _run()
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if error.errno not in _OUTPUT_FAULTS:
            raise
        # Python flushes once more as it ends, and would report the same fault.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in _READER_HAS_GONE:
            return _BROKEN_PIPE
        print(f"betadesk: The results could not be written: {error.strerror}.", file=sys.stderr)
        return 1


def _run() -> int:
    # Loading Qt, numpy and scipy makes no garbage, and looking for it would take a tenth of the start.
    gc.disable()
    # Our matrices are small. More threads for them would only spin, and take a core from the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:] == ["--serve-reader"]:
        from betadesk.files.readers.serving import serve

        return serve()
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
    parser.add_argument(
        "--ask", metavar="KEY", action="append", default=[], help="also answer this, such as test/value; repeatable"
    )
    parser.add_argument(
        "--set", metavar="NAME=VALUE", action="append", default=[], help="set a control, such as level=0.9; repeatable"
    )
    roles = parser.add_argument_group("roles of columns; an empty name takes a role away")
    for name, meaning in {
        "unit": "says who or what gave the trials",
        "within": "a comparison allows for",
        "order": "gives the order of the trials",
    }.items():
        roles.add_argument(f"--{name}", metavar="COLUMN", help=f"the column that {meaning}")
    roles.add_argument(
        "--only", metavar="COLUMN=VALUE", action="append", default=[], help="keep only such rows, or 5..10; repeatable"
    )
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
    reading.add_argument("--blank", choices=("failure", "success", "zero", "missing"), help="what an empty cell is")
    reading.add_argument(
        "--counts", metavar="COLUMN", action="append", help="a column that counts one group's outcomes; repeatable"
    )
    reading.add_argument(
        "--per", metavar="N", type=int, help="100 if the successes are percentages, 1 if proportions, 0 if counts"
    )
    reading.add_argument(
        "--beside", metavar="COLUMN", action="append", help="another group's column of outcomes; repeatable"
    )
    reading.add_argument("--paired", action=argparse.BooleanOptionalAction, help="whether such a row is one person")
    reading.add_argument("--day-first", action=argparse.BooleanOptionalAction, help="settles dates such as 01/02/2027")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument(
        "--running-totals", action=argparse.BooleanOptionalAction, help="whether counts are cumulative"
    )
    reading.add_argument("--skip-impossible", action="store_true", default=None, help="leave out rows such as 73 of 25")
    for name, meaning in {"totals": "rows that add up others", "hidden": "rows that the sheet hides"}.items():
        reading.add_argument(
            f"--skip-{name}", action=argparse.BooleanOptionalAction, help=f"whether to leave out {meaning}"
        )
    reading.add_argument("--decimal-mark", choices=(".", ","), metavar="MARK", help="settles numbers such as 1.000")
    reading.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    reading.add_argument("--encoding", metavar="NAME", help="the text encoding, such as utf-8 or cp1252")
    return parser
