"""A belief's estimate and interval, and the phrases for them that every question shares."""

import math
from functools import lru_cache
from typing import NamedTuple

from betadesk.core import Counts, Distribution, Interval, Mixture, Point
from betadesk.findings.figure import Mark, Style, Whiskers
from betadesk.findings.shown_numbers import RateFormat, chance_cell, counted, listed, off_the_edges, percent
from betadesk.study.settings import EstimateSettings
from betadesk.study.study import Study

NO_NUMBER = "—"


class Summary(NamedTuple):
    """`mean` is None, and there are no `pieces` of an interval, where an improper belief has none."""

    belief: Distribution
    mean: float | None
    pieces: tuple[Interval, ...]
    format: RateFormat

    @classmethod
    @lru_cache(maxsize=32)
    def of(cls, belief: Distribution, settings: EstimateSettings) -> "Summary":
        if not belief.is_proper:
            return cls(belief, belief.mean() if belief.effective_sample_size else None, (), RateFormat())
        if settings.kind == "hdi":
            # An exact value takes no room, so the HDI has it however far the data have ruled it out.
            pieces = tuple(piece for piece in belief.hdi(settings.level) if not _is_ruled_out(belief, *piece))
            # Only an end that is a peak truly lies on an edge.
            exact = belief.modes() if pieces[0][0] == 0 or pieces[-1][1] == 1 else ()
        else:
            pieces, exact = (belief.central_interval(settings.level),), ()
        pieces = tuple(
            (
                low if low == 0 and 0 in exact else honest(belief, low),
                high if high == 1 and 1 in exact else honest(belief, high),
            )
            for low, high in pieces
        )
        return cls(belief, honest(belief, belief.mean()), pieces, RateFormat.of(belief))

    def whiskers(self, style: Style, y: float) -> list[Mark]:
        return [] if self.mean is None else [Whiskers("", style, y, self.mean, self.pieces)]

    def mean_cell(self) -> str:
        return NO_NUMBER if self.mean is None else self.format.cell(self.mean)

    def mean_words(self) -> str:
        if self.mean is None:
            return "unknown"
        words = self.format.words(self.mean)
        return f"about {words}" if words[0].isdigit() else words

    def interval_cell(self) -> str:
        ends = [dict.fromkeys(map(self.format.cell, piece)) for piece in self.pieces]
        return " and ".join(" to ".join(piece) for piece in ends) or NO_NUMBER

    def interval_words(self) -> str:
        """To follow "it is": "between 38% and 65%"."""
        ends = [list(dict.fromkeys(map(self.format.words, piece))) for piece in self.pieces]
        return listed([between(*piece) if len(piece) > 1 else piece[0] for piece in ends], "or")


def between(low: str, high: str) -> str:
    """An end that is too near an edge to print is said in words."""
    start = "almost never" if low.startswith("less") else low
    return f"between {start} and {'almost always' if high.startswith('more') else high}"


def _is_ruled_out(belief: Distribution, low: float, high: float) -> bool:
    return low == high and Point(low) in belief.possibilities() and belief.mass_between(low, high) < 1e-9


def honest(belief: Distribution, rate: float) -> float:
    """`rate`, kept off an edge that it can only have reached by rounding."""
    if rate in (0, 1) and Point(rate) in belief.possibilities():
        return rate
    return off_the_edges(rate)


def honest_chance(belief: Distribution, chance: float, low: float, high: float, closed: bool = False) -> float:
    """`chance`, which is that of the range from `low` to `high`, kept off 0 and 1 unless it is exactly either."""
    within = beyond = False
    for leaf in belief.possibilities():
        if isinstance(leaf, Point):
            inside = low <= leaf.value <= high if closed else low < leaf.value < high
            within, beyond = within or inside, beyond or not inside
        else:
            within = within or max(low, leaf.low) < min(high, leaf.high)
            beyond = beyond or leaf.low < low or leaf.high > high
    return off_the_edges(chance) if within and beyond else float(within)


def span_chances(belief: Distribution, low: float, high: float) -> tuple[float, float, float]:
    """Below, inside and above a range."""
    return (
        honest_chance(belief, belief.mass_below(low), -1, low),
        honest_chance(belief, belief.mass_between(low, high), low, high, closed=True),
        honest_chance(belief, belief.sf(high), high, 2),
    )


def weight_cell(mixture: Mixture, index: int) -> str:
    possible = [log_weight > -math.inf for log_weight in mixture.log_weights]
    weight = float(mixture.weights[index])
    return chance_cell(off_the_edges(weight) if possible[index] and sum(possible) > 1 else weight)


def interval_heading(settings: EstimateSettings) -> str:
    return f"{percent(settings.level)} {'interval' if settings.kind == 'central' else 'HDI'}"


def interval_name(settings: EstimateSettings) -> str:
    return (
        f"{percent(settings.level)} {'central interval' if settings.kind == 'central' else 'highest-density interval'}"
    )


def asides(study: Study) -> str:
    """Whatever the user has to know about the rows behind a total."""
    tally = study.trials.tally
    kinds = {"simulated": tally.simulated, "missing": tally.missing, "unticked": tally.unticked}
    remarks = ", ".join(f"{counted(rows, 'row')} {kind}" for kind, rows in kinds.items() if rows)
    return f" ({remarks})" if remarks else ""


def group_name(group: str) -> str:
    return group or "(no group)"


def fraction(counts: Counts) -> str:
    return f"{counts.successes:,} of {counts.trials:,}"


def scope(study: Study) -> str:
    if study.groups.shown is not None:
        return f" in group “{group_name(study.groups.shown)}”"
    return ", all groups together" if study.trials.has_groups else ""


def running_totals(study: Study) -> str:
    counts = study.trials.counts
    if not counts.trials:
        return f"No trials yet{asides(study)}"
    return (
        f"{fraction(counts)} “{study.outcomes.success}”, {percent(counts.successes / counts.trials, 3)}{asides(study)}"
    )


def basis(study: Study, *others: str, prior: bool = True) -> str:
    """The line under an answer that says what it rests on."""
    items = (
        [f"Data: {fraction(study.counts)}{scope(study)}{asides(study)}"] if len(study.trials) or scope(study) else []
    )
    items += [f"Prior: {study.prior_words()}"] if prior else []
    return joined(*items, *others)


def joined(*items: str) -> str:
    return "  ·  ".join(items)
