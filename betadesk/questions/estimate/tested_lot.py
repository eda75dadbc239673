"""The true cases in a lot under an imperfect test: the rate for a large population, times the size of the lot."""

import math
from typing import Any

from betadesk.findings.inputs import rounded
from betadesk.findings.shown_numbers import amount, sentences
from betadesk.questions.common.bounds import range_words
from betadesk.questions.common.summary import Summary
from betadesk.study.analysis import Analysis


def _cases(analysis: Analysis, rate: Summary) -> tuple[float, tuple[int, int]] | None:
    """The estimate and the interval, rounded outwards. Results that cannot be false limit both."""
    size, assay, seen = analysis.study.observing.population, analysis.assay, analysis.counts
    if not size or not assay or rate.estimate is None:
        return None
    least = seen.successes if assay.specificity.mean() == 1 else 0
    most = size - seen.failures * assay.pool if assay.sensitivity.mean() == 1 else size
    mean, low, high = (min(max(size * each, least), most) for each in (rate.estimate, rate.ends[0], rate.ends[-1]))
    return mean, (math.floor(low), math.ceil(high))


def in_the_lot_words(analysis: Analysis, rate: Summary, briefly: bool = False) -> str:
    if not (cases := _cases(analysis, rate)):
        return ""
    mean, ends = cases
    about = amount(round(mean) if mean >= 10 else rounded(mean, 2))
    spread = range_words(rate.settings, *(f"{end:,}" for end in ends))
    how = "That is the rate for a large population times the lot size, with no credit for the share that was tested."
    return sentences(
        f"Among all {analysis.study.observing.population:,}, that is about {about} ({spread}).", "" if briefly else how
    )


def in_the_lot_values(analysis: Analysis, rate: Summary) -> dict[str, Any]:
    if not (cases := _cases(analysis, rate)):
        return {}
    return {"population": analysis.study.observing.population, "count": {"mean": cases[0], "interval": cases[1]}}
