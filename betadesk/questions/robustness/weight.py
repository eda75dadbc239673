"""The estimate as the prior weighs more and more."""

import math

import numpy as np

from betadesk.core import elicitation, progress
from betadesk.findings.figure import Band, Figure, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.shown_numbers import percent, trials_worth
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.needs import need_trials
from betadesk.questions.common.summary import Summary, interval_heading, interval_name, summarise
from betadesk.questions.common.worth import steady_mean, worth_axis, worth_rule
from betadesk.study.analysis import Analysis

_LEAST_POWER = -1.0
_POINTS = 25


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    study, counts, mean = analysis.study, analysis.counts, steady_mean(analysis.belief)

    def under(worth: float) -> Summary:
        progress.tell(0)
        return summarise(analysis, analysis.posterior_under(elicitation.from_mean_worth(mean, worth)))

    powers = np.linspace(_LEAST_POWER, math.ceil(math.log10(counts.trials)) + 2, _POINTS)
    summaries = [under(10**power) for power in powers]
    lows, highs = np.array([(summary.ends[0], summary.ends[-1]) for summary in summaries]).T
    estimates = np.array([summary.estimate for summary in summaries])
    marks = (
        Band(interval_name(study.interval), "posterior", lambda low, high: (powers, lows, highs)),
        densities.observed_rule(counts, upright=False),
        line("Estimate", "posterior", powers, estimates),
        *worth_rule("Your prior", analysis.belief, powers),
    )
    digits = summaries[0].format
    if analysis.varies:
        worths = [10.0**power for power in range(5)]
        answer = (
            f"With next to no weight on the prior, the estimate is {summaries[0].estimate_words()}. With more it moves "
            f"to the prior's mean, {digits.words(mean)}. As the rate varies, the data weigh less than their "
            f"{counts.trials:,} trials would with one rate."
        )
    else:
        worths = [counts.trials * 10.0**power for power in range(-2, 3)]
        observed = digits.words(counts.successes / counts.trials)
        answer = (
            f"With no weight on the prior, the estimate is the observed {observed}. "
            f"With more it moves to the prior's mean, {digits.words(mean)}, and is halfway there when the prior is "
            f"worth {trials_worth(counts.trials)}."
        )
    firm = worths[2]
    said = (
        f"That is someone as sure as if they had already seen {trials_worth(firm)}. With an open mind, your trials "
        f"point to {summaries[0].estimate_words()}."
    )
    words = f"would be the answer of a stubborn believer in {digits.cell(mean)}"
    listed = {worth: under(worth) for worth in worths}
    return Finding(
        answer,
        basis(analysis, f"Priors: Beta with mean {percent(mean)}, of any worth", prior=False),
        Table(
            ("Prior worth", "Estimate", interval_heading(study.interval)),
            tuple((trials_worth(worth), *summary.cells()) for worth, summary in listed.items()),
        ),
        Figure(worth_axis(powers), densities.intervals_axis(study.outcomes, estimates, lows, highs), marks),
        headline=Headline(digits.cell(listed[firm].estimate or 0), words, said),
        values=lambda: {"by_worth": [{"worth": worth, **summary.values()} for worth, summary in listed.items()]},
    )
