"""The figures of a comparison within strata, or in pairs."""

from collections.abc import Sequence

from betadesk.core import Interval
from betadesk.findings.cells import Gap
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Style, Whiskers, names_axis
from betadesk.questions.common import densities
from betadesk.questions.groups import members, strata_words
from betadesk.questions.groups.strata_table import MOST_ESTIMATED, Comparison

_STYLES: tuple[Style, Style] = "posterior", 1
# Room for a dot that lies at 0% or 100%.
_PAST_THE_EDGE = 0.02


def limit_words(found: Comparison) -> str:
    return f"The plot shows the first {MOST_ESTIMATED}" if len(found.each) > MOST_ESTIMATED else ""


def rates(found: Comparison) -> Figure:
    """Each stratum's two observed rates, joined, and a line at each group's average."""
    if found.average.model == "pairs":
        return _pairs(found)
    shown, names = found.each[:MOST_ESTIMATED], list(map(members.name_of, found.pair))
    marks: list[Mark] = [
        Rule(f"Average {found.digits.words(rate)}: {name}", style, rate)
        for name, style, rate in zip(names, _STYLES, found.average.rates, strict=True)
    ]
    seen = [[counts.successes / counts.trials for counts in each.counts] for each in shown]
    for height, own in enumerate(reversed(seen)):
        marks.append(Whiskers("", "guide", height, own[0], ((min(own), max(own)),)))
        marks += (Whiskers(names[side], _STYLES[side], height, own[side], (), hollow=bool(side)) for side in (0, 1))
    ends = [*found.average.rates, *(rate for own in seen for rate in own)]
    room = _PAST_THE_EDGE * (max(ends) - min(ends) or 1)
    label = densities.whiskers_axis(found.study.outcomes, marks).label
    x = Axis(label, min(ends) - room, max(ends) + room, "rate", (-room, 1 + room))
    return Figure(x, names_axis([each.label for each in reversed(shown)]), tuple(marks))


def differences(found: Comparison) -> Figure:
    """The average on top, and each stratum's own difference below it."""
    shown, estimate = found.each[:MOST_ESTIMATED], found.average.estimate
    marks: list[Mark] = [Rule("No difference", "guide", 0)]
    marks.append(
        Whiskers("", "posterior", len(shown), estimate, (found.interval,), text=Gap(estimate, found.digits).text())
    )
    for height, each in enumerate(reversed(shown)):
        if each.interval:
            text = Gap(each.difference, found.digits).text()
            marks.append(Whiskers("", 1, height, each.difference, (each.interval,), text=text))
        else:
            marks.append(Whiskers("Observed", 1, height, each.difference, (), hollow=True))
    rows = [(estimate, found.interval), *((each.difference, each.interval) for each in shown)]
    x = gap_axis(" minus ".join(found.names), rows)
    return Figure(x, names_axis([*(each.label for each in reversed(shown)), "On average"]), tuple(marks))


def gap_axis(label: str, rows: Sequence[tuple[float, Interval | None]]) -> Axis:
    """For estimates with their intervals, of which a bound's open end is left out."""
    ends = [0, *(estimate for estimate, _ in rows), *(end for _, own in rows for end in own or () if abs(end) < 1)]
    return Axis(label, min(ends), max(ends), "rate", (-1, 1))


def _pairs(found: Comparison) -> Figure:
    kinds = strata_words.kinds(found)
    marks = tuple(
        Whiskers(
            "Changed" if at in (1, 2) else "Stayed the same",
            "posterior" if at in (1, 2) else "guide",
            3 - at,
            count,
            ((0, count),),
        )
        for at, count in enumerate(kinds.values())
    )
    x = Axis(f"Pairs with “{found.study.outcomes.success}”", 0, max(kinds.values()), "count", (0, 1e300))
    return Figure(x, names_axis([f"{name}: {count:,}" for name, count in kinds.items()][::-1]), marks)
