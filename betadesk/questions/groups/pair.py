"""Two groups in detail."""

import math
from functools import lru_cache

import numpy as np

from betadesk.core import Distribution, Floats, Interval
from betadesk.core.groups import Difference, OddsRatio, Ratio, log_bayes_factor
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Rule, Stems
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import POINTS, Choice, Input, Number
from betadesk.findings.shown_numbers import (
    RateFormat,
    chance_cell,
    chance_from_log_odds,
    chance_words,
    from_log,
    off_the_edges,
    percent,
    plain,
)
from betadesk.questions.common import densities
from betadesk.questions.common.grouping import group_options
from betadesk.questions.common.summary import (
    NO_NUMBER,
    Summary,
    asides,
    fraction,
    interval_heading,
    interval_name,
    joined,
)
from betadesk.questions.groups.members import (
    Member,
    better_input,
    group_names,
    members,
    need_groups,
    priors_words,
)
from betadesk.questions.testing import hypotheses
from betadesk.study.study import Study

_CURVE_POINTS = 101


def chosen(study: Study) -> tuple[str, str]:
    names = group_names(study)
    first, second = study.groups.pair
    return (first, second) if first != second and first in names and second in names else (names[0], names[1])


def _pair(study: Study) -> list[Member]:
    need_groups(study)
    return members(study, list(chosen(study)))


def _basis(study: Study, pair: list[Member], *others: str) -> str:
    data = "Data: " + ", ".join(f"{fraction(each.counts)} in “{each.name}”" for each in pair) + asides(study)
    return joined(data, priors_words(study, list(chosen(study))), *others)


def _chance_ahead(ahead: Distribution, behind: Distribution, chance: float, margin: float) -> float:
    """`chance` is that of a lead above `margin`. It is 0 or 1 only where the possible rates settle the matter."""
    (least, most), (rivals_least, rivals_most) = _extremes(ahead), _extremes(behind)
    if most - rivals_least <= margin + 1e-15:
        return 0.0
    return 1.0 if least - rivals_most > margin + 1e-15 else off_the_edges(chance)


def _extremes(belief: Distribution) -> Interval:
    ends = [leaf.quantile(end) for leaf in belief.possibilities() for end in (0, 1)]
    return min(ends), max(ends)


def which_is_better(study: Study) -> Finding:
    pair, settings = _pair(study), study.groups
    posteriors = [each.posterior() for each in pair]
    # From here on, the first is better when the gap is positive.
    ahead, behind = posteriors if settings.better == "higher" else posteriors[::-1]
    gaps = Difference(ahead, behind), Difference(behind, ahead)

    def chances(margin: float) -> list[float]:
        orders = (ahead, behind), (behind, ahead)
        return [_chance_ahead(*order, gap.sf(margin), margin) for order, gap in zip(orders, gaps, strict=True)]

    better, clearly = chances(0.0), chances(settings.margin) if settings.margin else None
    losses, summaries = gaps[0].expected_losses(), [Summary.of(each, study.estimate) for each in posteriors]
    winner = int(better[1] > better[0])
    answer = (
        f"The chance that “{pair[winner].name}” is better than “{pair[1 - winner].name}”, with a {settings.better} "
        f"{study.outcomes.rate}, is {chance_words(better[winner])}."
    )
    if (tie := gaps[0].atoms().get(0.0, 0)) > 0.0005:
        answer += f" That they are exactly equal: {chance_words(off_the_edges(tie) if any(better) else 1)}."
    loss_format = RateFormat(
        max(each.format.decimals for each in summaries) + 1, all(each.format.in_ppm for each in summaries)
    )
    rows = [
        ("Estimate", *(each.mean_cell() for each in summaries)),
        (interval_heading(study.estimate), *(each.interval_cell() for each in summaries)),
        ("Chance that it is better", *map(chance_cell, better)),
        (
            "Expected loss if chosen",
            *(
                loss_format.cell(off_the_edges(loss) if rival else 0)
                for loss, rival in zip(losses, better[::-1], strict=True)
            ),
        ),
    ]
    if clearly:
        margin = percent(settings.margin).replace("%", " percentage points")
        answer += f" That it is better by more than {margin}: {chance_words(clearly[winner])}."
        rows.insert(3, ("Better by the margin", *map(chance_cell, clearly)))
    marks: list[Mark] = []
    for index, (each, summary) in enumerate(zip(pair, summaries, strict=True)):
        marks += densities.belief_marks(each.name, "posterior" if index == 0 else 1, summary.belief, summary.pieces)
    top = max(map(densities.peak, posteriors))
    return Finding(
        answer,
        _basis(study, pair, f"Means and {interval_name(study.estimate)}s"),
        Table(("", *(each.name for each in pair)), tuple(rows)),
        Figure(densities.rate_axis(study.outcomes, *posteriors), densities.density_axis(top), tuple(marks)),
        values=lambda: {"groups": [each.name for each in pair], "chance_better": better, "expected_loss": losses},
    )


def _signed(gap: float, digits: RateFormat) -> str:
    return ("−" if gap < 0 else "") + digits.cell(abs(gap))


def _points(gap: float, digits: RateFormat, unit: bool = True) -> str:
    shift, name = (6, " ppm") if digits.in_ppm else (2, " percentage points")
    return f"{gap * 10**shift:z.{max(digits.decimals - 1 - shift, 0)}f}".replace("-", "−") + name * unit


def _quotient(value: float, spread: float) -> str:
    """`spread` is the relative width of its interval, which sets the digits."""
    if not 0 < value < math.inf:
        return "unbounded" if value else "< 10⁻³⁰⁰"
    digits = 3 if spread > 0.2 else min(2 - math.floor(math.log10(max(spread, 1e-9))), 10)
    return plain(value, digits) if 1e-4 < value < 1e5 else from_log(math.log(value))


def _quotient_row(name: str, quotient: Ratio | OddsRatio, level: float) -> tuple[str, str, str]:
    low, high = quotient.central_interval(level)
    spread = 1 - low / high if 0 < high < math.inf else 1
    return name, _quotient(quotient.median(), spread), f"{_quotient(low, spread)} to {_quotient(high, spread)}"


def difference(study: Study) -> Finding:
    pair, level = _pair(study), study.estimate.level
    first, second = posteriors = [each.posterior() for each in pair]
    gap = Difference(first, second)
    formats = [RateFormat.of(each) for each in posteriors]
    digits = RateFormat(min(each.decimals for each in formats), all(each.in_ppm for each in formats))
    low, high = interval = gap.central_interval(level)

    def row(name: str, mean: float, ends: Interval) -> tuple[str, str, str]:
        return name, _signed(mean, digits), " to ".join(_signed(end, digits) for end in ends)

    rows = [row("Difference (mean)", gap.mean(), interval)]
    if not any(edge in each.atoms() for edge in (0, 1) for each in posteriors):
        rows.append(_quotient_row("Ratio (median)", Ratio(first, second), level))
        rows.append(_quotient_row("Odds ratio (median)", OddsRatio(first, second), level))
    answer = (
        f"“{pair[0].name}” minus “{pair[1].name}” is about {_points(gap.mean(), digits)}, and with {percent(level)} "
        f"probability between {_points(low, digits, unit=False)} and {_points(high, digits, unit=False)}."
    )
    priors = [each.prior for each in pair]
    log_factor = None
    if any(map(hypotheses.has_no_evidence, (*priors, study.prior.belief()))):
        rows.append(("Bayes factor", NO_NUMBER, "the prior is too vague for one"))
    else:
        log_factor = log_bayes_factor(priors, [each.counts for each in pair], study.prior.belief())
        shared, tail = chance_from_log_odds(-log_factor), (1 - level) / 2
        ends = gap.averaged_quantile(tail, shared), gap.averaged_quantile(1 - tail, shared)
        answer += " " + hypotheses.verdict(log_factor, "one shared rate", "different rates")
        rows += (
            ("Bayes factor for different rates", from_log(log_factor), ""),
            ("Chance of one shared rate", chance_cell(shared), "from even odds"),
            row("Difference, averaged over both", (1 - shared) * gap.mean(), ends),
        )
    return Finding(
        answer,
        _basis(study, pair, f"{percent(level)} central intervals"),
        Table(("", "Estimate", f"{percent(level)} interval"), tuple(rows)),
        _difference_figure(gap, interval, f"“{pair[0].name}” minus “{pair[1].name}”", level),
        values=lambda: {"mean": gap.mean(), "interval": interval, "log_bf_different": log_factor},
    )


def _difference_figure(gap: Difference, interval: Interval, label: str, level: float) -> Figure:
    reach = max(gap.mean() - 4 * gap.sd(), -1), min(gap.mean() + 4 * gap.sd(), 1)
    x = Axis(label, min(reach[0], 0), max(reach[1], 0), "rate", (-1, 1))

    @lru_cache(maxsize=2)
    def heights(low: float, high: float) -> tuple[Floats, Floats]:
        places = np.union1d(np.linspace(low, high, _CURVE_POINTS), np.clip(interval, low, high))
        return places, gap.density(places)

    def sample(low: float, high: float) -> tuple[Floats, Floats]:
        """The curve is dear, so it is worked out again only for a view that shows a small part of it."""
        return heights(low, high) if high - low < 0.5 * (reach[1] - reach[0]) else heights(*reach)

    marks: list[Mark] = [Rule("No difference", "guide", 0)]
    atoms, top = gap.atoms(), 0.0
    if sum(atoms.values()) < 1 - 1e-9:
        marks.append(Curve("Posterior", "posterior", sample, (interval,), f"{percent(level)} central interval"))
        # An infinite peak is cut off.
        top = min(float(heights(*reach)[1].max()), 4 * float(np.sort(heights(*reach)[1])[-4])) or 1.0
    if atoms:
        marks.append(Stems("Exact values", "posterior", tuple(atoms), tuple(atoms.values())))
    return Figure(x, densities.density_axis(top), tuple(marks))


def pair_inputs(study: Study) -> tuple[Input, ...]:
    if len(names := group_names(study)) < 2:
        return ()
    first, second = chosen(study)
    options = group_options(tuple(names))
    return Choice("first", "", first, "First group", options=options), Choice(
        "second", "and", second, spoken="Second group", options=options
    )


def better_inputs(study: Study) -> tuple[Input, ...]:
    tip = "A lead that is large enough to matter, in percentage points"
    margin = Number("margin", "Margin", study.groups.margin, tip, quantity=POINTS)
    return (*inputs, better_input(study), margin) if (inputs := pair_inputs(study)) else ()
