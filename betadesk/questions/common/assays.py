"""What an answer says where the trials are the results of an imperfect test, or of pools."""

from collections.abc import Iterator

import numpy as np

from betadesk.core import ABOVE_ZERO, BELOW_ONE, Beta, Distribution
from betadesk.findings.shown_numbers import percent
from betadesk.study.analysis import Analysis

APPARENT = "Apparent rate (as tested)"
_HARDLY_ANY = 0.001
_MAIN = 0.9
_TOWARDS_AN_EDGE = np.append(np.linspace(0, 0.98, 50), 1 - np.geomspace(1e-2, 1e-8, 7))


def apparent_belief(analysis: Analysis) -> Distribution:
    """Of the chance of a positive result, under Jeffreys. The user's prior is about true cases."""
    return Beta(0.5, 0.5).update(analysis.counts)


def main_modes(belief: Distribution) -> list[float]:
    """False results leave a prior's poles in the posterior, though they may hold next to no probability."""
    (low, high), modes = belief.central_interval(_MAIN), belief.modes()
    inner = [mode for mode in modes if low < mode < high]
    return inner or sorted(modes, key=lambda mode: abs(mode - (low + high) / 2))[:1]


def stray_poles(belief: Distribution) -> Iterator[tuple[float, float]]:
    """Each edge that the density turns up towards only outside its central 90%, and the rate where it turns."""
    for edge, start in zip((0.0, 1.0), belief.central_interval(_MAIN), strict=True):
        rates = np.clip(start + (edge - start) * _TOWARDS_AN_EDGE, ABOVE_ZERO, BELOW_ONE)
        if 0 < (lowest := int(belief.log_pdf(rates).argmin())) < len(rates) - 1:
            yield edge, float(rates[lowest])


def _peaks_at_zero(belief: Distribution) -> bool:
    return 0 in belief.modes() and 0 not in dict(stray_poles(belief))


def apparent_words(analysis: Analysis) -> str:
    """Why the estimate is not the share of positive results."""
    assay, counts = analysis.assay, analysis.counts
    if not assay or not counts.trials:
        return ""
    tested = f"pools of {assay.pool:,}" if assay.pool > 1 else "samples"
    seen = f"Of the {tested}, {percent(counts.successes / counts.trials, 2)} tested “{analysis.study.outcomes.success}”"
    alarms, found = 1 - assay.specificity.mean(), assay.sensitivity.mean()
    if alarms and counts.successes <= alarms * counts.trials:
        return (
            f"{seen}, and false alarms alone would give about {percent(alarms, 2)}. "
            "There may be no true cases at all, or the test may be more specific than you said."
        )
    if alarms and analysis.prior.is_vague and _peaks_at_zero(analysis.posterior):
        return f"{seen}. False alarms alone might explain that, so a true rate near 0% stays plausible."
    if assay.pool > 1 and (1 - analysis.posterior.quantile(0.975)) ** assay.pool < _HARDLY_ANY:
        return f"{seen}, and every pool may hold a case. So this rests largely on the prior: use smaller pools."
    if found < 1 and counts.successes >= found * counts.trials:
        return (
            f"{seen}, and the test finds only about {percent(found, 2)} of true cases. "
            "All may be true cases, or the test may be more sensitive than you said."
        )
    if not alarms and found == 1:
        return f"{seen}. The estimate is for single samples."
    if assay.pool > 1:
        return f"{seen}. The estimate is for single samples, and allows for the test's errors."
    return f"{seen}. The estimate allows for the test's errors."
