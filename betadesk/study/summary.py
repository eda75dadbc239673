"""A belief's estimate and interval, and the phrases for them that every question shares."""

from typing import NamedTuple

from betadesk.core import Counts, Distribution, Interval, Point
from betadesk.study.settings import EstimateSettings
from betadesk.study.shown_numbers import RateFormat, counted, listed, off_the_edges, percent
from betadesk.study.study import Study

NO_NUMBER = "—"


class Summary(NamedTuple):
    """`mean` is None, and there are no `pieces` of an interval, where an improper belief has none."""

    belief: Distribution
    mean: float | None
    pieces: tuple[Interval, ...]
    format: RateFormat

    @classmethod
    def of(cls, belief: Distribution, settings: EstimateSettings) -> "Summary":
        if not belief.is_proper:
            return cls(belief, belief.mean() if belief.worth else None, (), RateFormat())
        if settings.kind == "hdi":
            pieces = tuple(belief.hdi(settings.level))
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
        return listed([f"between {piece[0]} and {piece[1]}" if len(piece) > 1 else piece[0] for piece in ends], "or")


def honest(belief: Distribution, rate: float) -> float:
    """`rate`, kept off an edge that it can only have reached by rounding."""
    if rate in (0, 1) and any(leaf == Point(rate) for _, leaf in belief.leaves()):
        return rate
    return off_the_edges(rate)


def honest_chance(belief: Distribution, chance: float, low: float, high: float, closed: bool = False) -> float:
    """`chance`, which is that of the range from `low` to `high`, kept off 0 and 1 unless it is exactly either."""
    within = beyond = False
    for _, leaf in belief.leaves():
        if isinstance(leaf, Point):
            inside = low <= leaf.value <= high if closed else low < leaf.value < high
            within, beyond = within or inside, beyond or not inside
        else:
            within = within or max(low, leaf.low) < min(high, leaf.high)
            beyond = beyond or leaf.low < low or leaf.high > high
    return off_the_edges(chance) if within and beyond else float(within)


def interval_name(settings: EstimateSettings) -> str:
    return (
        f"{percent(settings.level)} {'central interval' if settings.kind == 'central' else 'highest-density interval'}"
    )


def _asides(study: Study) -> str:
    """Whatever the user has to know about the rows behind a total."""
    tally = study.trials.tally
    kinds = {"simulated": tally.simulated, "missing": tally.missing, "unticked": tally.unticked}
    asides = ", ".join(f"{counted(rows, 'row')} {kind}" for kind, rows in kinds.items() if rows)
    return f" ({asides})" if asides else ""


def fraction(counts: Counts) -> str:
    return f"{counts.successes:,} of {counts.trials:,}"


def running_totals(study: Study) -> str:
    counts = study.trials.counts
    if not counts.trials:
        return f"No trials yet{_asides(study)}"
    return (
        f"{fraction(counts)} “{study.outcomes.success}”, {percent(counts.successes / counts.trials, 3)}{_asides(study)}"
    )


def basis(study: Study, *others: str, prior: bool = True) -> str:
    """The line under an answer that says what it rests on."""
    items = [f"Data: {fraction(study.counts)}{_asides(study)}"] if len(study.trials) else []
    items += [f"Prior: {study.prior_words()}"] if prior else []
    return "  ·  ".join((*items, *others))
