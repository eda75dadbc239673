"""The posteriors under the study's priors and under the standard ones."""

from typing import NamedTuple

from betadesk.core import ContradictionError, Distribution
from betadesk.findings.cells import Rate
from betadesk.findings.figure import Figure, Mark, Style
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.shown_numbers import RateFormat
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis, group_name
from betadesk.questions.common.needs import need_trials
from betadesk.questions.common.summary import Summary, interval_heading, interval_settings, summarise, summary_name
from betadesk.study.analysis import Analysis
from betadesk.study.priors.basic import Standard

_STANDARD = Standard("jeffreys"), Standard("uniform"), Standard("haldane")
# How far the estimates may differ, in SDs of the posterior under Jeffreys, for each verdict.
# The ends of the intervals may differ twice as far.
_VERDICTS = {0.25: "hardly matters", 1.0: "matters a little"}
_SHORT_VERDICTS = {"hardly matters": "Hardly at all", "matters a little": "A little", "matters": "Yes, it matters"}
_MOST_GROUPS_JUDGED = 12


class Candidate(NamedTuple):
    name: str
    style: Style
    belief: Distribution


_Results = list[tuple[Candidate, Summary | None]]
"""A prior that the data contradict has no summary."""


class _Judgement(NamedTuple):
    """`shift` is how far the priors move the result, in SDs."""

    shift: float
    extent: str
    format: RateFormat

    @property
    def verdict(self) -> str:
        return next((words for limit, words in _VERDICTS.items() if self.shift < limit), "matters")


def candidates(analysis: Analysis) -> list[Candidate]:
    """The study's priors, then each standard prior that is not already among them."""
    standard_names: dict[Distribution, str] = {each.belief(): each.words() for each in _STANDARD}
    found = []
    for index, prior in enumerate(analysis.study.priors):
        standard = standard_names.pop(prior.parts[0].belief(), prior.name) if prior.is_vague else prior.name
        name = prior.name if standard == prior.name else f"{prior.name} ({standard})"
        found.append(Candidate(name, "posterior" if prior is analysis.prior else index, prior.belief()))
    taken = {each.name for each in found}
    return found + [
        Candidate(f"{name} (standard)" if name in taken else name, index, belief)
        for index, (belief, name) in enumerate(standard_names.items(), start=len(found))
    ]


def overlaid(analysis: Analysis) -> Finding:
    # The count in a lot is whole, so it has no curves to lay over each other.
    if analysis.lot_size:
        return side_by_side(analysis)
    results = _results(analysis, candidates(analysis))
    proper = [(each, summary.belief) for each, summary in results if summary and summary.belief.is_proper]
    marks = [mark for each, belief in proper for mark in densities.belief_marks(each.name, each.style, belief)]
    beliefs = [belief for _, belief in proper]
    top = max(map(densities.peak, beliefs))
    axes = densities.rate_axis(analysis.study.outcomes, *beliefs), densities.density_axis(top)
    return _finding(analysis, results, Figure(*axes, (*marks, densities.observed_rule(analysis.counts))))


def side_by_side(analysis: Analysis) -> Finding:
    results = _results(analysis, candidates(analysis))
    marks: list[Mark] = [densities.observed_rule(analysis.counts)]
    for row, (each, summary) in enumerate(reversed(results)):
        marks += summary.whiskers(each.style, row) if summary else []
    return _finding(
        analysis, results, densities.forest(analysis.study.outcomes, [each.name for each, _ in results], marks)
    )


def _results(analysis: Analysis, priors: list[Candidate]) -> _Results:
    need_trials(analysis)
    results: _Results = []
    # Any result may be a false one, so no data make an improper prior proper.
    for each in (each for each in priors if each.belief.is_proper or not analysis.assay):
        try:
            results.append((each, summarise(analysis, analysis.posterior_under(each.belief))))
        except ContradictionError:
            results.append((each, None))
    return results


def _estimates(results: _Results) -> dict[str, float]:
    return {each.name: summary.estimate for each, summary in results if summary and summary.estimate is not None}


def _judged(analysis: Analysis, results: _Results) -> _Judgement:
    reference, estimates = summarise(analysis, analysis.posterior_under(_STANDARD[0].belief())), _estimates(results)
    sd = reference.belief.sd()
    if analysis.lot_size:
        sd = max(analysis.lot(reference.belief).sd(), 1) / analysis.lot_size
    elif analysis.varies or analysis.assay:
        low, high = reference.belief.central_interval(0.68)
        sd = (high - low) / 2
    lowest, highest = min(estimates, key=estimates.__getitem__), max(estimates, key=estimates.__getitem__)
    spread = (estimates[highest] - estimates[lowest]) / sd
    hulls = [(summary.ends[0], summary.ends[-1]) for _, summary in results if summary and summary.pieces]
    shift = max(max(ends) - min(ends) for ends in zip(*hulls, strict=True)) / sd / 2
    digits = reference.format
    if spread >= min(_VERDICTS):
        digits = digits.telling_apart([estimates[lowest]], [estimates[highest] / 2 + estimates[lowest] / 2])
    least, most = digits.words(estimates[lowest]), digits.words(estimates[highest])
    extent = (
        f"every one gives an estimate of {least}"
        if least == most
        else f"the estimate runs from {least} under {lowest} to {most} under {highest}"
    )
    if spread < min(_VERDICTS) <= shift:
        extent += ", but the intervals differ"
    return _Judgement(max(spread, shift), extent, digits)


def _most_swayed_group(analysis: Analysis) -> tuple[str, _Judgement] | None:
    """Groups are compared by their own rates, on which a prior weighs more than on that of them all."""
    totals = analysis.trials.groups if analysis.group is None and not analysis.lot_size else {}
    own = dict(analysis.study.groups.priors)
    # A prior sways most where the rarer outcome has been seen least.
    names = sorted(
        (name for name, (_, trials) in totals.items() if trials),
        key=lambda name: (name not in own, min(totals[name][0], totals[name][1] - totals[name][0])),
    )
    if len(names) < 2 or analysis.assay:
        return None
    judgements = {}
    for group in analysis.groups(names[:_MOST_GROUPS_JUDGED]):
        others = {prior.belief() for prior in analysis.study.priors if prior is not group.prior and not prior.is_vague}
        priors = [each for each in candidates(group) if each.belief not in others]
        judgements[group_name(group.group)] = _judged(group, _results(group, priors))
    return max(judgements.items(), key=lambda item: item[1].shift)


def _finding(analysis: Analysis, results: _Results, figure: Figure) -> Finding:
    whole, counts = _judged(analysis, results), analysis.counts
    answer, verdict = f"Among these priors the choice {whole.verdict}: {whole.extent}.", whole.verdict
    said = f"The answer was worked out from {len(results):,} starting beliefs (priors): {whole.extent}."
    if swayed := _most_swayed_group(analysis):
        name, group = swayed
        verdict = max(whole, group).verdict
        said = answer = (
            f"For comparing the groups, the choice of prior {group.verdict}: in “{name}”, where it counts most, "
            f"{group.extent}. For all groups together it {whole.verdict}: {whole.extent}."
        )
    rows: list[Row] = [
        (each.name, *(summary._replace(format=whole.format).cells() if summary else (None, "contradicted by the data")))
        for each, summary in results
    ]
    rows.append(("Observed", Rate(counts.successes / counts.trials, whole.format), ""))
    return Finding(
        answer,
        basis(analysis, summary_name(analysis), prior=False),
        Table(("Prior", "Estimate", interval_heading(interval_settings(analysis))), tuple(rows)),
        figure,
        headline=Headline(_SHORT_VERDICTS[verdict], "", said),
        values=lambda: {
            "verdict": verdict,
            "means": {
                each.name: summary.estimate if analysis.lot_size else summary.belief.mean()
                for each, summary in results
                if summary
            },
            "estimates": _estimates(results),
        },
    )
