"""Formulas, and how they are typeset in the HTML that Qt knows.

A formula is text in which x^{2} is a power and [[a // b]] a fraction. Single letters are variables.
"""

import re
from html import escape

_LONGEST_TERM = 16
_FRACTION = re.compile(r"\[\[(.+?) // (.+?)\]\]")
_POWER = re.compile(r"\^\{(.+?)\}")
_VARIABLE = re.compile(r"\b([xknαβ])\b")


def typeset(formula: str, ink: str = "#000") -> str:
    """One line. `ink` is the colour of the fractions' bars."""
    pieces = [_inline(piece) for piece in _FRACTION.split(formula)]
    upper = "".join(
        f'<td align="center" style="border-bottom: 1px solid {ink}">{piece}</td>'
        if at % 3
        else f'<td rowspan="2" valign="middle">{piece}</td>'
        for at, piece in enumerate(pieces)
        if at % 3 < 2
    )
    lower = "".join(f'<td align="center">{piece}</td>' for piece in pieces[2::3])
    return f'<table cellspacing="0" style="border-collapse: collapse"><tr>{upper}</tr><tr>{lower}</tr></table>'


def term(name: str) -> str:
    """A user's name, short enough for a formula and without the signs that build one."""
    return " ".join(re.sub(r"[\[\]/^]", " ", name).split())[:_LONGEST_TERM]


def spoken(formula: str) -> str:
    return _POWER.sub(r" to the power (\1)", _FRACTION.sub(r"(\1) ÷ (\2)", formula))


def _inline(text: str) -> str:
    return _POWER.sub(r"<sup>\1</sup>", _VARIABLE.sub(r"<i>\1</i>", escape(text))).replace(" ", "&nbsp;")
