"""For teaching: simulated trials from a secret or chosen rate."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.findings.figure import Rule
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import COUNT, RATE, Action, Input, Number
from betadesk.findings.shown_numbers import percent
from betadesk.questions.common.summary import Summary
from betadesk.questions.estimate import find as find_estimate
from betadesk.study.rows import Rows
from betadesk.study.study import Study


def find(study: Study) -> Finding:
    estimate, rate = find_estimate(study), study.sequence.coin_rate
    if rate is None or not study.trials.tally.simulated:
        answer = (
            "Flip the coin, and see whether you can tell its rate. The rows that this adds are marked as simulated."
        )
        return replace(estimate, answer=answer)
    if study.sequence.coin_is_secret or not estimate.figure:
        return estimate
    pieces = Summary.of(study.posterior(), study.estimate).pieces
    side = "inside" if any(low <= rate <= high for low, high in pieces) else "outside"
    figure = estimate.figure
    x = replace(figure.x, low=min(figure.x.low, rate), high=max(figure.x.high, rate))
    return replace(
        estimate,
        answer=f"{estimate.answer} The coin's rate is {percent(rate)}{f', {side} the interval' if pieces else ''}.",
        figure=replace(figure, x=x, marks=(*figure.marks, Rule("The coin's rate", 1, rate))),
    )


def inputs(study: Study) -> tuple[Input, ...]:
    settings = study.sequence
    flip = Action("flip", "Flip", None), Number("flips", "", settings.flips, "Number of flips", quantity=COUNT)
    rate: Input = (
        Action("reveal", "Reveal the rate", None, "Shows the coin's rate, which you can then change")
        if settings.coin_is_secret or settings.coin_rate is None
        else Number("coin_rate", "Coin's rate", settings.coin_rate, quantity=RATE)
    )
    return *flip, rate, Action("new_coin", "New secret coin", None, "Also removes the simulated rows")


def edit(study: Study, name: str, _: Any) -> Study | None:
    if name not in ("flip", "reveal", "new_coin"):
        return None
    random = np.random.default_rng()
    if name == "new_coin":
        real = study.trials.changed([range(len(study.trials))], lambda rows: rows[~rows.simulated])
        return replace(study, trials=real).with_settings("sequence", coin_rate=None, coin_is_secret=True)
    rate = study.sequence.coin_rate
    rate = int(random.integers(5, 96)) / 100 if rate is None else rate
    if name == "reveal":
        return study.with_settings("sequence", coin_rate=rate, coin_is_secret=False)
    flips = Rows.from_counts(random.random(study.sequence.flips) < rate).filled(simulated=True)
    return study.with_rows(flips).with_settings("sequence", coin_rate=rate, step=None)
