"""Text in which some stretches are italic or bold."""

import re

_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z“\d])")


class Italic(str):
    __slots__ = ()


class Bold(str):
    __slots__ = ()


Runs = tuple[str, ...]


def sentences_in(text: str) -> list[str]:
    return _SENTENCE_END.split(text)
