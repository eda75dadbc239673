"""Text in which some stretches are italic or bold."""


class Italic(str):
    __slots__ = ()


class Bold(str):
    __slots__ = ()


Runs = tuple[str, ...]
