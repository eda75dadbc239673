"""For teaching: simulated trials from a secret or chosen rate, in a study that holds nothing else."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.findings.cells import Fraction
from betadesk.findings.figure import Rule
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import COUNT, RATE, Action, Input, Number
from betadesk.findings.shown_numbers import percent, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.needs import Needs
from betadesk.questions.common.summary import (
    estimate_headline,
    estimate_sentences,
    interval_heading,
    summarise,
    summary_name,
)
from betadesk.refusal import Refusal
from betadesk.study.analysis import Analysis
from betadesk.study.entering import with_trials
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import Standard
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.settings.shared import Viewpoint
from betadesk.study.study import Study

START = Action("start_coin_study", "Start a study for the coin", None)
_GAME = "In this game you flip a bent coin, and watch the guess at its chance of heads improve."
_APART = "The coin needs a study of its own, so that its flips never mix with your trials."


def own_study() -> Study:
    """The secret rate is as likely to be any as another, so the uniform prior is the right one."""
    priors = (Prior(parts=(Part(Standard("uniform")),)),)
    return Study(
        outcomes=Outcomes("Heads", "Tails", "flips"),
        priors=priors,
        viewpoint=Viewpoint("sequence", (("sequence", "coin"),)),
    )


def needs_own_study(study: Study) -> bool:
    return study.has_real_rows or study.viewpoint.lesson is not None


def find(analysis: Analysis) -> Finding:
    study, settings = analysis.study, analysis.study.settings.coin
    if needs_own_study(study):
        raise Needs(f"{_GAME} {_APART}", START)
    rate = None if settings.is_secret or not len(study.trials) else settings.coin_rate
    summary = summarise(analysis).beside([] if rate is None else [rate])
    figure, answer = densities.bayes_figure(analysis, summary), "Flip the coin, and see whether you can tell its rate."
    if analysis.counts.trials:
        answer = estimate_sentences(analysis, summary) if summary.pieces else "There is no interval yet. Flip again."
    truth = ""
    if rate is not None:
        side = f", {'inside' if summary.holds(rate) else 'outside'} the interval" if summary.pieces else ""
        truth = f"The coin's rate is {percent(rate)}{side}."
        figure = replace(figure, x=figure.x.taking_in(rate), marks=(*figure.marks, Rule("The coin's rate", 1, rate)))
    return Finding(
        sentences(answer, truth),
        basis(analysis, summary_name(analysis)),
        Table(
            ("Flips", "Estimate", interval_heading(study.interval)), ((Fraction(analysis.counts), *summary.cells()),)
        ),
        figure,
        headline=estimate_headline(analysis, summary, truth, when="at a best guess")
        if analysis.counts.trials
        else None,
        values=lambda: summary.values() | {"coin_rate": rate},
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    if needs_own_study(analysis.study):
        return ()
    settings = analysis.study.settings.coin
    flip = Action("flip", "Flip", None), Number("flips", "", settings.flips, "Number of flips", quantity=COUNT)
    rate: Input = (
        Action("reveal", "Reveal the rate", None, "Shows the coin's rate, which you can then change")
        if settings.is_secret or settings.coin_rate is None
        else Number("coin_rate", "Coin's rate", settings.coin_rate, quantity=RATE)
    )
    return *flip, rate, Action("new_coin", "New secret coin", None, "Also removes the flips")


def edit(analysis: Analysis, name: str, _: Any) -> Study | None:
    if name not in ("flip", "reveal", "new_coin"):
        return None
    study, random = analysis.study, np.random.default_rng()
    if needs_own_study(study):
        raise Refusal(_APART)
    if name == "new_coin":
        return replace(study, table=study.table.spliced(0, len(study.table)), is_simulation=False).with_settings(
            "coin", coin_rate=None, is_secret=True
        )
    rate = study.settings.coin.coin_rate
    rate = int(random.integers(5, 96)) / 100 if rate is None else rate
    if name == "reveal":
        return study.with_settings("coin", coin_rate=rate, is_secret=False)
    flips = random.random(study.settings.coin.flips) < rate
    flipped = replace(with_trials(study, flips, simulated=True), is_simulation=True)
    return flipped.with_settings("coin", coin_rate=rate).with_settings("viewpoint", step=None)
