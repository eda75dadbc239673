"""A report's conclusions: each answer with its cautions, and nothing of its grounds."""

from collections.abc import Iterator
from itertools import groupby

from betadesk.findings.finding import Finding
from betadesk.findings.shown_numbers import sentences
from betadesk.questions.write_up.runs import Bold, sentences_in
from betadesk.reports.blocks import Paragraph
from betadesk.reports.entries import Entry

_MOST_WORDS, _MOST_WORDS_ALONE = 50, 100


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
            if gist := gist_of(entry.written.finding, len(answered), in_apa_style):
                reply = (sentences(gist, entry.written.caution),)
            elif in_apa_style:
                # The size of the sample is told again only where it differs.
                sample, reply = reply[0], reply[1:] if reply[0] == sample else reply
            runs += (Bold(f"{own} ".lstrip()), *reply, " ")
        yield Paragraph(tuple(filter(None, (opening, Bold(f"{lead} ".lstrip()), *runs[:-1]))))
        opening = ""


def gist_of(finding: Finding, findings: int, in_apa_style: bool) -> str:
    """A long answer is summed up by its headline, whose verdict holds its cautions."""
    headline, most = finding.headline, _MOST_WORDS if findings > 1 else _MOST_WORDS_ALONE
    if not headline or in_apa_style or len(finding.answer.split()) <= most:
        return ""
    has_number = any(map(str.isdigit, headline.number))
    lead = f"{sentences(headline.number, headline.words)}." if has_number else sentences_in(finding.answer)[0]
    gist = sentences("" if lead in headline.verdict else lead, headline.verdict)
    return gist if len(gist) < len(finding.answer) else ""


def _caption(entry: Entry) -> str:
    return with_full_stop(entry.saved.caption.strip())


def with_full_stop(text: str) -> str:
    return text if not text or text.rstrip(')”"').endswith(tuple(".?!:…")) else f"{text}."
