"""Dates as the user reads them, from seconds since 1970."""

import math
from datetime import datetime, timedelta

DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_EARLIEST, _LATEST = ((end - _EPOCH).total_seconds() for end in (datetime(1, 1, 1), datetime(9999, 12, 31)))
_YEAR = 365.25 * DAY
_MONTH = _YEAR / 12
_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
TICK_SPACINGS = (
    *(60 * minutes for minutes in (1, 5, 15, 60, 180, 360, 720)),
    *(DAY * days for days in (1, 2, 7, 14)),
    *(_MONTH * months for months in (1, 2, 3, 6)),
    *(_YEAR * years for years in (1, 2, 5, 10, 20, 50, 100, 500, 2000)),
)


def moment(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=min(max(seconds, _EARLIEST), _LATEST))


def seconds_of(when: datetime) -> float:
    return (when - _EPOCH).total_seconds()


def date_words(seconds: float) -> str:
    """3 May 2026, and the time unless it is midnight."""
    when = moment(seconds)
    day = f"{when.day} {_MONTHS[when.month - 1]} {when.year}"
    return f"{day} {when:%H:%M}" if seconds % DAY else day


def ticks(low: float, high: float, spacing: float) -> list[float]:
    """At one of the `TICK_SPACINGS`. Months and years start on their first day."""
    if spacing < _MONTH:
        return [step * spacing for step in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]
    first, last = (12 * each.year + each.month - 1 for each in (moment(low), moment(high)))
    months = (month for month in range(first, last + 1) if not month % round(spacing / _MONTH))
    return [start for month in months if (start := seconds_of(datetime(month // 12, month % 12 + 1, 1))) >= low]


def tick_text(seconds: float, spacing: float) -> str:
    when = moment(seconds)
    month = _MONTHS[when.month - 1]
    if spacing >= _MONTH:
        return str(when.year) if spacing >= _YEAR else f"{month} {when.year}"
    return f"{when:%H:%M}" if seconds % DAY and spacing < DAY else f"{when.day} {month}"
