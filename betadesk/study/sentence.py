"""A first batch typed as a sentence, such as "13 of 40 customers came back", whose words are kept."""

import re

from msgspec.structs import replace

from betadesk.refusal import Refusal
from betadesk.study import role_edits
from betadesk.study.outcome_words import opposite
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study

_WORDS = re.compile(r".*\d\s+(\D+?)[.!\s]*")
_LINKS = ("were", "was", "are", "is")
_PLURALS = ("people", "children", "men", "women", "mice", "sheep", "fish", "cattle", "staff")


def with_words_of(study: Study, sentence: str) -> Study:
    """Outcomes that have names already keep them. A noun alone says what the trials are, and names no outcome."""
    if study.outcomes != Outcomes() or not (found := _WORDS.fullmatch(sentence)):
        return study
    words = found[1].split()
    link = next((at for at, word in enumerate(words) if word.casefold() in _LINKS), None)
    if link is not None:
        subject, outcome = words[:link], words[link + 1 :]
    elif (first := words[0].casefold()) in _PLURALS or (first.endswith("s") and not first.endswith(("ss", "us"))):
        subject, outcome = words[:1], words[1:]
    else:
        subject, outcome = [], words
    name = " ".join(outcome)
    if not name:
        return study
    try:
        return role_edits.renamed(study, replace(Outcomes(name, opposite(name)), subject=" ".join(subject)))
    except Refusal:
        return study
