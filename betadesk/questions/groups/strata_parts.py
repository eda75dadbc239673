"""The rows and the figures of a comparison within strata, or in pairs."""

import numpy as np

from betadesk.core import Counts
from betadesk.findings.cells import Count, Fraction
from betadesk.findings.figure import Axis, Figure, Mark, Style, Whiskers, names_axis
from betadesk.findings.finding import Row
from betadesk.questions.common import densities
from betadesk.questions.groups import members
from betadesk.study.analysis import Analysis
from betadesk.study.strata import Strata

MOST_PLOTTED = 40
_MOST_LISTED = 1000


def _counts(strata: Strata, at: int) -> tuple[Counts, Counts]:
    first, first_trials, second, second_trials = (int(each[at]) for each in strata.counts)
    return Counts(first, first_trials), Counts(second, second_trials)


def strata_rows(names: list[str], strata: Strata) -> list[Row]:
    rows: list[Row] = [("", names[0], names[1])]
    for at in range(min(len(strata.counts[0]), _MOST_LISTED)):
        first, second = map(Fraction, _counts(strata, at))
        rows.append((strata.label(at), first, second))
    return rows


def _kinds(pair: list[Analysis], strata: Strata) -> dict[str, int]:
    """How many pairs have a success in both groups, in either alone, and in neither."""
    first, second = map(members.name_of, pair)
    counts = np.bincount(2 * strata.counts[0] + strata.counts[2], minlength=4).tolist()[::-1]
    return dict(zip(("In both", f"Only in “{first}”", f"Only in “{second}”", "In neither"), counts, strict=True))


def kind_rows(pair: list[Analysis], strata: Strata) -> list[Row]:
    return [(kind, Count(count), "") for kind, count in _kinds(pair, strata).items()]


def strata_figure(analysis: Analysis, pair: list[Analysis], strata: Strata) -> Figure:
    """Each stratum's two rates, on their own and under Jeffreys."""
    shown, marks = range(min(len(strata.counts[0]), MOST_PLOTTED)), list[Mark]()
    styles: tuple[Style, Style] = "posterior", 1
    settings = analysis.study.interval
    for at in shown:
        for side, counts in enumerate(_counts(strata, at)):
            central = analysis.of_counts(counts).posterior.central_interval(settings.central_level)
            pieces = (settings.ends(central, 0.0, 1.0),)
            height, observed = len(shown) - 1 - at + 0.16 - 0.32 * side, counts.successes / counts.trials
            marks.append(
                Whiskers(members.name_of(pair[side]), styles[side], height, observed, pieces, hollow=bool(side))
            )
    return densities.forest(analysis.study.outcomes, [strata.label(at) for at in shown], marks)


def pairs_figure(analysis: Analysis, pair: list[Analysis], strata: Strata) -> Figure:
    kinds = _kinds(pair, strata)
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
    x = Axis(f"Pairs with “{analysis.study.outcomes.success}”", 0, max(kinds.values()), "count", (0, 1e300))
    return Figure(x, names_axis([f"{name}: {count:,}" for name, count in kinds.items()][::-1]), marks)
