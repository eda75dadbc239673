"""Numbers as people write them, in a field or in a file."""

import re
from decimal import Decimal

from betadesk.refusal import Refusal

DECIMAL_MARKS = (".", ",")

# Thousands may be parted by the other mark, a space or an apostrophe, and in the Indian way too.
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(\d{{1,30}}|[1-9]\d{{0,2}}(?P<gap>[{other} '’])(\d\d(?P=gap)){{0,9}}\d{{3}}((?P=gap)\d{{3}}){{0,5}}"
        rf"|(?=[{mark}]\d))([{mark}]\d{{0,30}})?(e[+-]?\d{{1,2}})?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}
_RATIO = re.compile(r"(.+?)(?:/|out of|of|in)(\s*\S.*?)(?: [^\d]*)?")
_LONGEST = 40


def exact_number(text: str, decimal_mark: str) -> Decimal | None:
    """The value of `text`, if it is a number under this decimal mark."""
    match = _NUMBERS[decimal_mark].fullmatch(text)
    if not match:
        return None
    return Decimal((text.replace(match["gap"], "") if match["gap"] else text).replace(",", "."))


def readings(text: str) -> set[Decimal]:
    """Every value that `text` can have: two for 1.000, none for a word."""
    return {value for mark in DECIMAL_MARKS if (value := exact_number(text, mark)) is not None}


def read_number(text: str, *, comma_means: str = "") -> float:
    """0.25, 0,25, 1e-6, 12 500 or 1,234,567. `comma_means` settles "1,500": "thousands" or "decimals"."""
    typed = re.sub(r"[\s'’]", "", text).replace("−", "-")
    values = readings(typed)
    if not values:
        raise Refusal(f"“{text.strip()[:_LONGEST]}” is not a number." if typed else "Type a number.")
    if len(values) > 1 and "," in typed and not comma_means:
        raise _ambiguous(typed, ",")
    pick = max if "," in typed and comma_means == "thousands" else min
    return float(pick(values, key=abs)) + 0.0  # no negative zero


def read_count(text: str) -> int:
    """A whole number that is not negative: 14, 10,088 or 1e6."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
        raise _ambiguous(text.strip(), ".")
    number = read_number(text, comma_means="thousands")
    if number < 0:
        raise Refusal("A count cannot be negative.")
    if number % 1:
        raise Refusal(f"{text.strip()} is a fraction. A count is a whole number.")
    return int(number)


def read_ratio(text: str) -> tuple[int, int] | None:
    """The two counts in "14 of 26", "14/26" or "1 in 25,000", or None if the text has no such form."""
    match = _RATIO.fullmatch(text.strip().lower())
    return (read_count(match[1]), read_count(match[2])) if match and match[1].strip()[-1:].isdigit() else None


def read_rate(text: str) -> float:
    """0.25, 25%, 0,25, 35 ppm or 1 in 4. A bare number above 1 is a percentage."""
    typed = text.strip().lower()
    if ratio := read_ratio(typed):
        rate = ratio[0] / ratio[1] if ratio[1] else -1
    elif typed.endswith("ppm"):
        rate = read_number(typed.removesuffix("ppm")) / 1e6
    else:
        number = read_number(typed.removesuffix("%"), comma_means="decimals")
        rate = float(f"{number / 100:.15g}") if typed.endswith("%") or number > 1 else number
    if not 0 <= rate <= 1:
        raise Refusal("This must lie between 0% and 100%. Type it like 25% or 0.25.")
    return rate


def read_percent(text: str) -> float:
    """A rate in a field that shows percentages, where a bare 1 is as likely to mean 1% as 100%."""
    if text.strip() == "1":
        raise Refusal("1 could mean 1% or 100%. Type the one that you mean.")
    return read_rate(text)


def read_inner_percent(text: str) -> float:
    """The same where 100% is impossible."""
    return 0.01 if text.strip() == "1" else read_rate(text)


def read_points(text: str) -> float:
    """A difference between rates. A bare number is in percentage points."""
    typed = re.sub(r"\s*(percentage )?(points?|pts?|pp)$", "", text.strip().lower())
    return read_rate(f"{typed}%" if typed[-1:].isdigit() else typed)


def read_signed_points(text: str) -> float:
    typed = text.strip()
    return 0.0 - read_points(typed[1:]) if typed.startswith(("-", "−", "–")) else read_points(typed)


def _ambiguous(typed: str, mark: str) -> Refusal:
    whole, fraction = typed.replace(mark, ""), float(typed.replace(mark, "."))
    return Refusal(f"{typed} could mean {whole} or {fraction:g}. Type the one that you mean.")
