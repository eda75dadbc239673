from datetime import datetime

import pytest

from betadesk.findings import dates


def at(text):
    return (datetime.fromisoformat(text) - datetime(1970, 1, 1)).total_seconds()


@pytest.mark.parametrize(
    ("low", "high", "days", "labels"),
    [
        ("2025-11-15", "2026-07-01", 90, ["Jan 2026", "Apr 2026", "Jul 2026"]),
        ("1968-06-01", "1971-02-01", 365, ["1969", "1970", "1971"]),
        ("2024-02-27 08:00", "2024-03-01", 1, ["28 Feb", "29 Feb", "1 Mar"]),
        ("2024-02-27 08:00", "2024-02-28 13:00", 0.5, ["12:00", "28 Feb", "12:00"]),
    ],
)
def test_ticks_fall_on_round_dates(low, high, days, labels):
    spacing = next(each for each in dates.TICK_SPACINGS if each >= days * dates.DAY)
    assert [dates.tick_text(tick, spacing) for tick in dates.ticks(at(low), at(high), spacing)] == labels


def test_a_date_has_its_time_unless_that_is_midnight():
    assert [dates.date_words(at(each)) for each in ("2026-05-03", "1960-12-31 07:05")] == [
        "3 May 2026",
        "31 Dec 1960 07:05",
    ]
