"""A report's conclusions: each answer with its cautions, and nothing of its grounds."""

from collections.abc import Iterator
from itertools import groupby

from betadesk.findings.shown_numbers import sentences
from betadesk.questions.write_up.runs import Bold
from betadesk.reports.blocks import Paragraph
from betadesk.reports.entries import Entry


def conclusions(answered: list[Entry], purpose: str, in_apa_style: bool) -> Iterator[Paragraph]:
    """The `purpose` leads the first. A question that is asked again of the same rows is stated once."""
    opening, sample = f"{purpose} ".lstrip(), ""
    for (scope, question), alike in groupby(answered, lambda entry: (entry.written.scope, entry.written.question)):
        replies = list(alike)
        caption = _caption(replies[0]) if len(replies) == 1 else ""
        lead = sentences(caption, scope) if caption or in_apa_style else sentences(scope, question)
        runs: list[str] = []
        for entry in replies:
            own = (_caption(entry) or entry.distinction) if len(replies) > 1 else "" if caption else entry.distinction
            reply = entry.written.reply(in_apa_style)
            if in_apa_style:
                # The size of the sample is told again only where it differs.
                sample, reply = reply[0], reply[1:] if reply[0] == sample else reply
            runs += (Bold(f"{own} ".lstrip()), *reply, " ")
        yield Paragraph(tuple(filter(None, (opening, Bold(f"{lead} ".lstrip()), *runs[:-1]))))
        opening = ""


def _caption(entry: Entry) -> str:
    return with_full_stop(entry.saved.caption.strip())


def with_full_stop(text: str) -> str:
    return text if not text or text.rstrip(')”"').endswith(tuple(".?!:…")) else f"{text}."
