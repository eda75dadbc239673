"""What the table shows that would make a sound number mislead. It is said beside the number."""

import numpy as np

from betadesk.core import Counts
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import counted, fraction, listed, percent, sentences
from betadesk.questions.common import shifts
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.question import TURN_TO, Caution
from betadesk.study.analysis import Analysis

_MANY_PENDING = 0.1
_LEAST_PENDING = 5
_LEAST_REPEATING = 5
_MOST_GROUPS_NAMED = 4
_SEE_THE_SHIFT = Action(TURN_TO, "Show the shift", "sequence/models")


def of_one_rate(analysis: Analysis) -> Caution:
    latest = shifts.latest_shifts(analysis)
    return _after_any_shift(analysis, latest, "This mixes old and new.", besides_a_shift(analysis).words)


def besides_a_shift(analysis: Analysis) -> Caution:
    return Caution(sentences(_repeated(analysis) or _unweighted(analysis), _pending(analysis)))


def of_groups(analysis: Analysis) -> Caution:
    latest, pending = shifts.among_groups(analysis), _pending_in_groups(analysis)
    return _after_any_shift(analysis, latest, "A comparison over all rows mixes old and new.", pending)


def _after_any_shift(analysis: Analysis, latest: list[shifts.Shifted], consequence: str, words: str) -> Caution:
    if not latest:
        return Caution(words)
    offers = *shifts.offers(analysis, latest), _SEE_THE_SHIFT
    return Caution(sentences(shifts.words(latest, 2), consequence, words), offers)


def _pending_in_groups(analysis: Analysis) -> str:
    trials = analysis.trials
    if not _has_many_pending(analysis) or not 2 <= len(trials.groups) <= _MOST_GROUPS_NAMED:
        return _pending(analysis)
    each = [f"{trials.of_group(name).tally.pending:,} in “{group_name(name)}”" for name in trials.groups]
    return f"Many have no outcome, {listed(each)}. If they are unlike the rest, that could reverse this."


def _rate(counts: Counts) -> str:
    return percent(counts.successes / counts.trials, 2)


def _has_many_pending(analysis: Analysis) -> bool:
    tally = analysis.trials.tally
    return tally.pending >= max(_LEAST_PENDING, _MANY_PENDING * (tally.pending + tally.counted)) and tally.trials > 0


def _pending(analysis: Analysis) -> str:
    if not _has_many_pending(analysis):
        return ""
    rows = counted(analysis.trials.tally.pending, analysis.trials.noun)
    return f"It leaves out {rows} with no outcome, which may be unlike the rest."


def _unweighted(analysis: Analysis) -> str:
    """The average is over units, so small ones can carry it far from the rate of all the trials."""
    if not (analysis.varies and analysis.prior.is_vague and analysis.posterior.is_proper):
        return ""
    counts, (low, high) = analysis.counts, analysis.posterior.central_interval(0.9)
    if low <= counts.successes / counts.trials <= high or counts.successes in (0, counts.trials):
        return ""
    return f"Each {analysis.sample.unit} counts about alike in that average. Over all trials it is {_rate(counts)}."


def _repeated(analysis: Analysis) -> str:
    """One outcome that is copied into each of a person's rows is one trial."""
    if not (analysis.varies and analysis.sample.by == "unit" and (units := analysis.sample.units).repeats):
        return ""
    is_success = units.successes == units.trials
    is_alike = is_success | (units.successes == 0)
    if not is_alike.all() or is_success.all() or not is_success.any() or np.sum(units.trials > 1) < _LEAST_REPEATING:
        return ""
    once = Counts(int(is_success.sum()), len(is_success))
    return f"Each {analysis.sample.unit} has one outcome throughout: counted once, {fraction(once)}, or {_rate(once)}."
