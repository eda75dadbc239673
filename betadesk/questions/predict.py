"""What will the next trials bring?"""

import math
from typing import Any

import numpy as np

from betadesk.core import Distribution, Floats, Point, PosteriorPredictive
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Whiskers
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import COUNT, Input, Number, choice
from betadesk.findings.shown_numbers import (
    RateFormat,
    chance_cell,
    chance_words,
    counted,
    off_the_edges,
    percent,
    plain,
)
from betadesk.questions.common.question import Question, View, need_posterior
from betadesk.questions.common.summary import basis, honest
from betadesk.study.study import Study

_MOST_BARS = 120
_CURVE_POINTS = 240
_AROUND_A_SPIKE = np.linspace(-4, 4, 17)
_RELATIONS = ("at least", "at most", "exactly")


class _Prediction(PosteriorPredictive):
    def __init__(self, belief: Distribution, study: Study) -> None:
        super().__init__(belief, study.predict.trials)
        self.ends, self.seen = self.interval(study.estimate.level), self.reach()

    def chance_of(self, relation: str, count: int) -> float:
        if _event(relation, count, self.trials) == (0, self.trials):
            return 1.0
        if relation == "exactly":
            chance = float(self.exactly(np.array([count]))[0])
        else:
            chance = self.at_least(count) if relation == "at least" else self.below(count + 1)
        settled = all(leaf in (Point(0), Point(1)) for leaf in self.belief.possibilities())
        return chance if settled else off_the_edges(chance)

    def sample(self, low: float, high: float) -> tuple[Floats, Floats]:
        """The outline of a bar for each count, or a curve through the tops where bars would be too thin."""
        first, last = max(math.floor(low), 0), min(math.ceil(high), self.trials)
        if last - first <= _MOST_BARS:
            edges = np.repeat(np.arange(first, last + 2) - 0.5, 2)
            return edges, np.concatenate([[0], np.repeat(self.exactly(np.arange(first, last + 1)), 2), [0]])
        places = [np.linspace(*ends, _CURVE_POINTS) for ends in ((first, last), self.seen)]
        # An exact value makes a spike that even steps would miss.
        places += (
            self.trials * rate + math.sqrt(self.trials * rate * (1 - rate)) * _AROUND_A_SPIKE
            for rate in self.belief.atoms()
        )
        counts = np.unique(np.clip(np.concatenate(places), first, last).round().astype(np.int64))
        return counts.astype(float), self.exactly(counts)


def _event(relation: str, count: int, trials: int) -> tuple[int, int]:
    return {"at least": (count, trials), "at most": (0, count), "exactly": (count, count)}[relation]


def _find(study: Study) -> Finding:
    settings, success = study.predict, study.outcomes.success
    prior, posterior = study.prior.belief(), need_posterior(study)
    beliefs = {"Before the data": prior} if prior.is_proper else {}
    beliefs |= {"After the data": posterior} if study.counts.trials else {}
    forecasts = {name: _Prediction(belief, study) for name, belief in beliefs.items()}
    main = list(forecasts.values())[-1]
    (low, high), level = main.ends, percent(study.estimate.level)
    event = f"{settings.relation} {settings.successes:,}"
    chance = main.chance_of(settings.relation, settings.successes)
    next_one = honest(posterior, posterior.mean())
    next_words = RateFormat.of(posterior).words(next_one) if next_one < 0.001 else chance_words(next_one)
    expected = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return Finding(
        f"The chance that the next trial is “{success}” is {next_words}. In the next "
        f"{counted(settings.trials, 'trial')}, expect {expected} (with at least {level} probability). "
        f"The chance of {event} is {chance_words(chance)}.",
        basis(study, f"{level} central prediction interval"),
        _table(study, forecasts),
        _figure(study, forecasts, event),
        values=lambda: {"next": next_one, "trials": settings.trials, "interval": main.ends, event: chance},
    )


def _amount(count: float) -> str:
    return f"{count:,.0f}" if count >= 1000 else plain(count, 3)


def _table(study: Study, forecasts: dict[str, _Prediction]) -> Table:
    settings = study.predict
    names = [f"Next trial is “{study.outcomes.success}”", f"Expected in {settings.trials:,}"]
    names += [f"{percent(study.estimate.level)} prediction interval"]
    names += [f"Chance of {relation} {settings.successes:,}" for relation in _RELATIONS]
    columns = [
        (
            RateFormat.of(each.belief).cell(honest(each.belief, each.belief.mean())),
            _amount(each.belief.mean() * settings.trials),
            "{:,} to {:,}".format(*each.ends),
            *(chance_cell(each.chance_of(relation, settings.successes)) for relation in _RELATIONS),
        )
        for each in forecasts.values()
    ]
    return Table(("", *forecasts), tuple(zip(names, *columns, strict=True)))


def _figure(study: Study, forecasts: dict[str, _Prediction], event: str) -> Figure:
    settings, (*others, (name, main)) = study.predict, forecasts.items()
    style: Any = "posterior" if study.counts.trials else "prior"
    first, last = _event(settings.relation, settings.successes, settings.trials)
    low, high = (0, settings.trials) if settings.trials <= 30 else main.seen
    peaks = [float(each.sample(low, high)[1].max()) for each in forecasts.values()]
    top = min(max(peaks), 2 * peaks[-1])
    interval = main.ends[0] - 0.5, main.ends[1] + 0.5
    marks: list[Mark] = [Curve(other, "prior", forecast.sample) for other, forecast in others]
    marks += (
        Curve(name, style, main.sample, ((first - 0.5, last + 0.5),), event.capitalize()),
        Whiskers("Prediction interval", style, 1.08 * top, main.belief.mean() * settings.trials, (interval,)),
    )

    def readout(x: float) -> str:
        count = min(max(round(x), 0), settings.trials)
        lines = (f"{label}: {chance_words(each.chance_of('exactly', count))}" for label, each in forecasts.items())
        return "\n".join((f"Exactly {count:,}", *lines))

    label = f"“{study.outcomes.success}” in the next {counted(settings.trials, 'trial')}"
    return Figure(
        Axis(label, low - 0.5, high + 0.5, "count", (-0.5, settings.trials + 0.5)),
        Axis("Probability", 0, 1.12 * top, "rate", (0, 1.15)),
        tuple(marks),
        readout=readout,
    )


def _inputs(study: Study) -> tuple[Input, ...]:
    settings = study.predict
    return (
        Number("trials", "Trials to come", settings.trials, quantity=COUNT),
        choice(
            "relation",
            "Chance of",
            settings.relation,
            {relation: relation for relation in _RELATIONS},
            spoken="Which counts",
        ),
        Number("successes", "", settings.successes, "Number of successes", quantity=COUNT),
    )


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if name != "trials":
        return None
    # The count in question keeps its share, so it never exceeds the trials.
    share = study.predict.successes / study.predict.trials
    return study.with_settings("predict", trials=value, successes=round(share * value))


PREDICT = Question("predict", "Predict", "What will the next trials bring?", {"": View("", _find, _inputs)}, _edit)
