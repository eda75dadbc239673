"""Text in which some stretches are italic."""


class Italic(str):
    __slots__ = ()


Runs = tuple[str, ...]
