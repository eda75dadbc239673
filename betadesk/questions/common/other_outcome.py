"""Noticing a limit that was meant for the other outcome, such as 5% where 99% of the trials are successes."""

from msgspec.structs import replace

from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import fraction, percent, sentences
from betadesk.study.analysis import Analysis

_FEWEST_TRIALS = 10
_FAR = 0.5
_TIMES_NEARER = 4


def questioned(finding: Finding, analysis: Analysis, limit: float, side: str, mirroring: Action) -> Finding:
    """With that doubt and its button, if there is cause. `mirroring` serves where the outcomes cannot be swapped."""
    counts, outcomes, roles = analysis.counts, analysis.study.outcomes, analysis.study.roles
    if counts.trials < _FEWEST_TRIALS or analysis.assay:
        return finding
    rate = counts.successes / counts.trials
    gap, is_met = abs(rate - limit), side == ("above" if rate > limit else "below")
    if is_met or gap < _FAR or _TIMES_NEARER * abs(1 - rate - limit) > gap:
        return finding
    seen, other = f"{fraction(counts)} are “{outcomes.success}”", f"“{outcomes.failure}”"
    button = mirroring
    if roles.meaning.failure and not (roles.has_counts or roles.meaning.threshold):
        button = Action("role success", f"Count {other} instead", roles.meaning.failure, "For every question")
    question = f"Is the {percent(limit)} meant for {other}? So far {seen}."
    return replace(
        finding,
        answer=sentences(finding.answer, f"As {seen}, the {percent(limit)} may have been meant for {other}."),
        headline=finding.headline and replace(finding.headline, verdict=question),
        offers=(button, *finding.offers),
    )
