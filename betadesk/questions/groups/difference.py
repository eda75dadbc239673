"""Two groups: by how much they differ, and whether they might share one rate."""

from functools import lru_cache

import numpy as np

from betadesk.core import Floats, Interval
from betadesk.core.groups import Difference, OddsRatio, Ratio
from betadesk.findings.cells import Chance, Gap, Logarithm
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Rule, Stems
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import RateFormat, chance_from_log_odds, chance_words, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import model_offers
from betadesk.questions.common.bounds import span_heading
from betadesk.questions.common.evidence import reconciled, verdict
from betadesk.questions.common.summary import interval_name, summarise
from betadesk.questions.groups import gaps, members, pair, reversals, stratified
from betadesk.study.analysis import Analysis, log_bf_different
from betadesk.study.settings.shared import IntervalSettings

_CURVE_POINTS = 101


def find(analysis: Analysis) -> Finding:
    study, both = analysis.study, pair.chosen(analysis)
    if strata := analysis.strata(both):
        return stratified.find(analysis, both, strata, by_how_much=True)
    reversal = reversals.reversal(analysis, both)
    settings, names = study.interval.without_hdi, [f"“{members.name_of(each)}”" for each in both]
    first, second = members.posteriors(both)
    gap, small, varies = Difference(first, second), members.too_small(analysis, both), any(each.varies for each in both)
    low, high = interval = gaps.gap_interval(gap, settings)
    estimate, formats = gap.median() if varies else gap.mean(), [summarise(each).format for each in both]
    digits = RateFormat(min(each.decimals for each in formats), all(each.in_ppm for each in formats))
    digits = digits.telling_apart([end for end in interval if abs(end) > 1e-12], [0])

    def row(name: str, centre: float, ends: Interval) -> Row:
        return name, Gap(round(centre, 14), digits), gaps.gap_cell(ends, settings, digits)

    rows = [row(f"Difference ({'median' if varies else 'mean'})", estimate, interval)]
    if not any(edge in each.atoms() for edge in (0, 1) for each in (first, second)):
        rows += (
            gaps.quotient_row("Ratio", Ratio(first, second), settings),
            gaps.quotient_row("Odds ratio", OddsRatio(first, second), settings),
        )
    higher = pair.chance_ahead(first, second), pair.chance_ahead(second, first)
    leader, label = int(higher[1] > higher[0]), f"{names[0]} minus {names[1]}"
    if small:
        said = [
            members.too_small_words(analysis, small),
            f"{label} is {gaps.gap_words(interval, settings, digits, unit=True)}.",
        ]
    else:
        said = [
            f"The chance that {names[leader]} has the higher {study.outcomes.rate} is {chance_words(higher[leader])}.",
            f"{label} is about {digits.points(estimate)}, and {gaps.gap_words(interval, settings, digits)}.",
        ]

    headline = (
        Headline("Too early to say", "", sentences(*said))
        if small
        else gaps.gap_headline(names, estimate, interval, settings, digits)
    )
    log_factor = None
    if varies:
        rows.append(("Bayes factor", None, "none, as rates vary within a group"))
    elif not small:
        log_factor = log_bf_different(both)
        shared, tail = chance_from_log_odds(-log_factor), (1 - settings.central_level) / 2
        ends = settings.ends((gap.averaged_quantile(tail, shared), gap.averaged_quantile(1 - tail, shared)), -1.0, 1.0)
        said.append(verdict(log_factor, "one shared rate", "different rates"))
        said.append(reconciled(log_factor, "interval", "0", low <= 0 <= high))
        rows += (
            ("Bayes factor for different rates", Logarithm(log_factor), ""),
            ("Chance of one shared rate", Chance(shared), "from even odds"),
            row("Difference, averaged over both", (1 - shared) * gap.mean(), ends),
        )
    only_data = log_factor is not None and not all(each.prior.is_vague for each in both)
    unused = members.unused_prior_words(study, both)
    return Finding(
        sentences(reversal.lead, *said, unused),
        members.pair_basis(
            analysis,
            both,
            members.models_words(both),
            members.priors_words(study, both),
            f"{interval_name(settings)}s",
            "The Bayes factor goes by the data alone" if only_data else "",
        ),
        Table(("", "Estimate", span_heading(settings)), tuple(rows)),
        _figure(gap, estimate, interval, label, settings),
        values=lambda: {
            "mean": gap.mean(),
            "median": gap.median(),
            "interval": interval,
            "first_higher": None if small else higher[0],
            "log_bf_different": log_factor,
            **reversal.values,
        },
        headline=reversal.headline or headline.followed_by(unused),
        offers=reversal.offers + model_offers(*both),
    )


def _figure(gap: Difference, centre: float, interval: Interval, label: str, settings: IntervalSettings) -> Figure:
    shown = [centre - 4 * gap.sd(), centre + 4 * gap.sd(), *(end for end in interval if abs(end) < 1)]
    reach = max(min(shown), -1), min(max(shown), 1)
    x = Axis(label, min(reach[0], 0), max(reach[1], 0), "rate", (-1, 1))

    @lru_cache(maxsize=2)
    def heights(low: float, high: float) -> tuple[Floats, Floats]:
        places = np.union1d(np.linspace(low, high, _CURVE_POINTS), np.clip([*interval, centre], low, high))
        return places, gap.density(places)

    def sample(low: float, high: float) -> tuple[Floats, Floats]:
        """The curve is dear, so it is worked out again only for a view that shows a small part of it."""
        return heights(low, high) if high - low < 0.5 * (reach[1] - reach[0]) else heights(*reach)

    marks: list[Mark] = [Rule("No difference", "guide", 0)]
    atoms, top = gap.atoms(), 0.0
    if sum(atoms.values()) < 1 - 1e-9:
        marks.append(Curve("", "posterior", sample, (interval,), interval_name(settings)))
        # An infinite peak is cut off.
        top = min(float(heights(*reach)[1].max()), 4 * float(np.sort(heights(*reach)[1])[-4])) or 1.0
    if atoms:
        marks.append(Stems("Exact values", "posterior", tuple(atoms), tuple(atoms.values())))
    return Figure(x, densities.density_axis(top), tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    return *pair.pickers(analysis.study), *members.prior_inputs(analysis.study)
