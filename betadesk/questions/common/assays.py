"""What an answer says where the trials are the results of an imperfect test, or of pools."""

from betadesk.core import Beta, Distribution
from betadesk.findings.shown_numbers import percent
from betadesk.study.analysis import Analysis

APPARENT = "Apparent rate (as tested)"


def apparent_belief(analysis: Analysis) -> Distribution:
    """Of the chance of a positive result, under Jeffreys. The user's prior is about true cases."""
    return Beta(0.5, 0.5).update(analysis.counts)


def apparent_words(analysis: Analysis) -> str:
    """Why the estimate is not the share of positive results."""
    assay, counts = analysis.assay, analysis.counts
    if not assay or not counts.trials:
        return ""
    tested = f" of the pools of {assay.pool:,}" if assay.pool > 1 else ""
    seen = f"{percent(counts.successes / counts.trials, 3)}{tested} tested “{analysis.study.outcomes.success}”"
    alarms, found = 1 - assay.specificity.mean(), assay.sensitivity.mean()
    if alarms and counts.successes <= alarms * counts.trials:
        return (
            f"{seen}, and false alarms alone would give about {percent(alarms, 2)}. "
            "There may be no true cases at all, or the test may be more specific than you said."
        )
    if counts.successes >= found * counts.trials and assay.pool > 1:
        return f"{seen}, so every pool may hold a case. The upper end rests on the prior: use smaller pools."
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
