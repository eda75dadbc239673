"""Dates as people and programs write them, turned into ISO 8601."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from functools import cache

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            *("january jan januar", "february feb februar", "march mar märz mär mrz", "april apr", "may mai"),
            *("june jun juni", "july jul juli", "august aug", "september sep sept", "october oct oktober okt"),
            *("november nov", "december dec dezember dez"),
        ),
        1,
    )
    for name in names.split()
}
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_WITH_NAME = (
    re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?P<month>[^\W\d]{3,9})\.?,?[ -]?(?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<month>[^\W\d]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})"),
)
_TIME = re.compile(r"(\d\d?):(\d\d)(:\d\d)?(?:[.,]\d+)? ?([ap]m)? ?(?:z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?)?", re.ASCII)
_FIRST_YEAR_OF_TWO_DIGITS = 1969


def reader(day_first: bool) -> Callable[[str], str | None]:
    """It gives None for what is no date. A time with an offset becomes UTC, and parts of a second are dropped."""
    day_of, time_of = cache(lambda text: _day(text, day_first)), cache(_time)

    def read(text: str) -> str | None:
        if (colon := text.find(":")) < 0:
            return day_of(text)
        day, time = day_of(text[: colon - 2 + (text[colon - 2] == " ")]), time_of(text[colon - 2 :])
        if not (day and time):
            return None
        if not time[1]:
            return f"{day} {time[0]}"
        return (datetime.fromisoformat(f"{day} {time[0]}") - timedelta(minutes=time[1])).isoformat(" ")

    return lambda text: read(text) if len(text) > 5 else None


def possible_orders(texts: Sequence[str]) -> list[bool]:
    """The values of `day_first` under which most of these are dates: both only if that makes a difference."""
    read = {order: list(map(reader(order), texts)) for order in (True, False)}
    found = {order: len(dates) - dates.count(None) for order, dates in read.items()}
    orders = [order for order, count in found.items() if count == max(found.values()) and count >= 0.9 * len(texts)]
    return orders[:1] if read[True] == read[False] else orders


def _day(text: str, day_first: bool) -> str | None:
    text = text.strip(" ,T").casefold()
    if found := _YEAR_FIRST.fullmatch(text):
        year, _, month, day = found.groups()
    elif found := _YEAR_LAST.fullmatch(text):
        day, mark, month, year = found.groups()
        # 1.2.10 is a version. Nobody puts the month first between full stops.
        if "." in mark and len(text) < len("1.2.2010"):
            return None
        if not day_first and "." not in mark:
            day, month = month, day
    elif found := _WITH_NAME[0].fullmatch(text) or _WITH_NAME[1].fullmatch(text):
        year, month, day = found["year"], str(_MONTHS.get(found["month"], 0)), found["day"]
    else:
        return None
    first = _FIRST_YEAR_OF_TWO_DIGITS
    whole_year = int(year) if len(year) > 2 else first + (int(year) - first) % 100
    try:
        return date(whole_year, int(month), int(day)).isoformat() if 1000 < whole_year < 9999 else None
    except ValueError:
        return None


def _time(text: str) -> tuple[str, int] | None:
    """The time on the clock, and the minutes by which that is ahead of UTC."""
    if not (found := _TIME.fullmatch(text.strip().casefold())):
        return None
    hours, minutes, seconds, half, offset, offset_minutes = found.groups("")
    hour = int(hours) % 12 + (12 if half == "pm" else 0) if half else int(hours)
    if hour > 23 or minutes > "59" or seconds > ":59":
        return None
    ahead = 60 * int(offset) + int(offset[0] + (offset_minutes or "0")) if offset else 0
    return f"{hour:02}:{minutes}{seconds}", ahead
