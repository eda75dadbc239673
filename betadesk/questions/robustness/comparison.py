"""The posteriors under the study's priors and under the standard ones."""

from typing import NamedTuple

from betadesk.core import ContradictionError, Distribution
from betadesk.findings.figure import Figure, Mark, Rule, Style, names_axis
from betadesk.findings.finding import Finding, Table
from betadesk.questions.common import densities
from betadesk.questions.common.question import need_trials
from betadesk.questions.common.summary import NO_NUMBER, Summary, basis, interval_heading, interval_name
from betadesk.study.priors.basic import Standard
from betadesk.study.study import Study

_STANDARD = Standard("jeffreys"), Standard("uniform"), Standard("haldane")
# How far the estimates may differ, in SDs of the posterior under Jeffreys, for each verdict.
# The ends of the intervals may differ twice as far.
_VERDICTS = {0.25: "hardly matters", 1.0: "matters a little"}


class Candidate(NamedTuple):
    name: str
    style: Style
    belief: Distribution


def candidates(study: Study) -> list[Candidate]:
    """The study's priors, then each standard prior that is not already among them."""
    standard_names: dict[Distribution, str] = {each.belief(): each.words() for each in _STANDARD}
    found = []
    for index, prior in enumerate(study.priors):
        standard = standard_names.pop(prior.belief(), prior.name)
        name = prior.name if standard == prior.name else f"{prior.name} ({standard})"
        found.append(Candidate(name, "posterior" if index == study.active else index, prior.belief()))
    others = enumerate(standard_names.items(), start=len(found))
    taken = {each.name for each in found}
    return found + [
        Candidate(name + " (standard)" * (name in taken), index, belief) for index, (belief, name) in others
    ]


def overlaid(study: Study) -> Finding:
    results = _results(study)
    proper = [(each, summary.belief) for each, summary in results if summary and summary.belief.is_proper]
    marks = [mark for each, belief in proper for mark in densities.belief_marks(each.name, each.style, belief)]
    beliefs = [belief for _, belief in proper]
    top = max(map(densities.peak, beliefs))
    axes = densities.rate_axis(study.outcomes, *beliefs), densities.density_axis(top)
    return _finding(study, results, Figure(*axes, (*marks, observed_rule(study))))


def side_by_side(study: Study) -> Finding:
    results = _results(study)
    marks: list[Mark] = [observed_rule(study)]
    for row, (each, summary) in enumerate(reversed(results)):
        marks += summary.whiskers(each.style, row) if summary else []
    x = densities.whiskers_axis(study.outcomes, marks)
    return _finding(study, results, Figure(x, names_axis([each.name for each, _ in reversed(results)]), tuple(marks)))


def observed_rule(study: Study, upright: bool = True) -> Rule:
    return Rule("Observed (maximum likelihood)", "guide", study.counts.successes / study.counts.trials, upright)


def _results(study: Study) -> list[tuple[Candidate, Summary | None]]:
    """A prior that the data contradict has no summary."""
    need_trials(study)
    results: list[tuple[Candidate, Summary | None]] = []
    for each in candidates(study):
        try:
            results.append((each, Summary.of(each.belief.update(study.counts), study.estimate)))
        except ContradictionError:
            results.append((each, None))
    return results


def _finding(study: Study, results: list[tuple[Candidate, Summary | None]], figure: Figure) -> Finding:
    reference = Summary.of(_STANDARD[0].belief().update(study.counts), study.estimate)
    digits = reference.format
    means = {each.name: summary.mean for each, summary in results if summary and summary.mean is not None}
    lowest, highest = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
    spread = (means[highest] - means[lowest]) / reference.belief.sd()
    hulls = [(summary.pieces[0][0], summary.pieces[-1][1]) for _, summary in results if summary and summary.pieces]
    shift = max(max(ends) - min(ends) for ends in zip(*hulls, strict=True)) / reference.belief.sd() / 2
    verdict = next((words for limit, words in _VERDICTS.items() if max(spread, shift) < limit), "matters")
    ends = digits.words(means[lowest]), digits.words(means[highest])
    extent = (
        f"every one gives an estimate of {ends[0]}"
        if ends[0] == ends[1]
        else f"the estimate runs from {ends[0]} under {lowest} to {ends[1]} under {highest}"
    ) + ", but the intervals differ" * (spread < min(_VERDICTS) <= shift)
    rows = [
        (each.name, summary._replace(format=digits).mean_cell(), summary._replace(format=digits).interval_cell())
        if summary
        else (each.name, NO_NUMBER, "contradicted by the data")
        for each, summary in results
    ]
    rows.append(("Observed", digits.cell(study.counts.successes / study.counts.trials), ""))
    return Finding(
        f"Among these priors the choice {verdict}: {extent}.",
        basis(study, f"Means and {interval_name(study.estimate)}s", prior=False),
        Table(("Prior", "Estimate", interval_heading(study.estimate)), tuple(rows)),
        figure,
        values=lambda: {"means": means},
    )
