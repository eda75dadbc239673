"""Characters that a screen or a file format cannot hold."""

import re

_SURROGATES = re.compile("[\ud800-\udfff]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
UNREADABLE = "\N{REPLACEMENT CHARACTER}"


def readable(text: str) -> str:
    """Marks the bytes of a file's name that are not UTF-8. Qt would drop them, and encoders refuse them."""
    return _SURROGATES.sub(UNREADABLE, text)


def fit_for_xml(text: str) -> str:
    return _NOT_IN_XML.sub(" ", readable(text))
