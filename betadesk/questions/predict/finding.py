"""The posterior predictive distribution of the successes to come."""

from functools import partial

import numpy as np

from betadesk.core import Distribution, Floats, PosteriorPredictive
from betadesk.findings.cells import Amount, Chance, Count, Rate
from betadesk.findings.figure import Axis, Bars, Curve, Figure, Mark, Rule, Style
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import RateFormat, chance_words, counted, off_the_edges, percent
from betadesk.questions.common.basis import basis
from betadesk.questions.common.bounds import interval_cell
from betadesk.questions.common.chances import honest
from betadesk.questions.common.count_bars import CountBars
from betadesk.questions.common.needs import Needs, need_posterior
from betadesk.questions.common.summary import interval_name
from betadesk.study.analysis import Analysis
from betadesk.study.observing import LOT
from betadesk.study.study import Study

RELATIONS = ("at least", "at most", "exactly")


class _Prediction(PosteriorPredictive):
    def __init__(self, belief: Distribution, study: Study) -> None:
        super().__init__(belief, study.settings.predict.trials)
        self.ends = study.interval.ends(self.interval(study.interval.central_level), 0, self.trials)
        self.bars = CountBars(self)

    def chance_of(self, relation: str, count: int) -> float:
        if _event(relation, count, self.trials) == (0, self.trials):
            return 1.0
        if relation == "exactly":
            chance = float(self.exactly(np.array([count]))[0])
        else:
            chance = self.at_least(count) if relation == "at least" else self.below(count + 1)
        settled = set(self.belief.support()) <= {(0, 0), (1, 1)}
        return chance if settled else off_the_edges(chance)


def _event(relation: str, count: int, trials: int) -> tuple[int, int]:
    return {"at least": (count, trials), "at most": (0, count), "exactly": (count, count)}[relation]


def find(analysis: Analysis) -> Finding:
    study, prior = analysis.study, analysis.belief
    settings, success = study.settings.predict, study.outcomes.success
    if size := study.observing.population:
        _need_items_left(size - analysis.counts.trials * study.observing.pool, settings.trials)
    need_posterior(analysis)
    rate = analysis.predictive_rate
    # Where rates vary the prior is that of their average, which predicts no single batch.
    beliefs = {"Before the data": prior} if prior.is_proper and not analysis.varies else {}
    beliefs |= {"After the data": rate} if analysis.counts.trials else {}
    forecasts = {name: _Prediction(belief, study) for name, belief in beliefs.items()}
    main = list(forecasts.values())[-1]
    level = percent(study.interval.level)
    event = f"{settings.relation} {settings.successes:,}"
    chance = main.chance_of(settings.relation, settings.successes)
    next_one = honest(rate, rate.mean())
    next_words = RateFormat.of(rate).words(next_one) if next_one < 0.001 else chance_words(next_one)
    expected = interval_cell(study.interval, *map(Count, main.ends)).text()
    trials = counted(settings.trials, "trial")
    where = f"one new {analysis.sample.unit} of {trials}" if analysis.varies else f"the next {trials}"
    which = "This predicts true cases among single samples, not test results. " if analysis.assay else ""
    return Finding(
        f"{which}The chance that the next trial is “{success}” is {next_words}. In {where}, expect {expected} "
        f"(with at least {level} probability). The chance of {event} is {chance_words(chance)}.",
        basis(analysis, interval_name(study.interval.without_hdi, "prediction")),
        _table(study, forecasts),
        _figure(study, forecasts, event),
        headline=Headline(
            expected.capitalize(),
            f"{'truly ' if analysis.assay else ''}“{success}” in {where}",
            f"{which}At least {level} sure of that. The chance of {event} is {chance_words(chance)}.",
        ),
        values=lambda: {"next": next_one, "trials": settings.trials, "interval": main.ends, event: chance},
    )


def _need_items_left(left: int, trials: int) -> None:
    if not left:
        raise Needs("The whole lot has been inspected, so nothing is left to predict.", LOT.remedy)
    if trials > left:
        rest = Action("trials", "Predict the rest of the lot", left)
        raise Needs(f"The lot has only {counted(left, 'item')} left, so it cannot give {trials:,}.", rest, LOT.remedy)


def _table(study: Study, forecasts: dict[str, _Prediction]) -> Table:
    settings = study.settings.predict
    names = [f"Next trial is “{study.outcomes.success}”", f"Expected in {settings.trials:,}"]
    names += [f"{percent(study.interval.level)} prediction {'bound' if study.interval.is_bound else 'interval'}"]
    names += [f"Chance of {relation} {settings.successes:,}" for relation in RELATIONS]
    columns = [
        (
            Rate(honest(each.belief, each.belief.mean()), RateFormat.of(each.belief)),
            Amount(each.belief.mean() * settings.trials),
            interval_cell(study.interval, *map(Count, each.ends)),
            *(Chance(each.chance_of(relation, settings.successes)) for relation in RELATIONS),
        )
        for each in forecasts.values()
    ]
    return Table(("", *forecasts), tuple(zip(names, *columns, strict=True)))


def _tops(forecast: _Prediction, low: float, high: float) -> tuple[Floats, Floats]:
    starts, ends, heights = forecast.bars.sample((0, forecast.trials), low, high)
    return np.column_stack([starts, ends]).ravel(), np.repeat(heights, 2)


def _figure(study: Study, forecasts: dict[str, _Prediction], event: str) -> Figure:
    settings, (*others, (name, main)) = study.settings.predict, forecasts.items()
    style: Style = "posterior" if name == "After the data" else "prior"
    first, last = _event(settings.relation, settings.successes, settings.trials)
    low, high = (0, settings.trials) if settings.trials <= 30 else main.bars.reach
    whole = 0, settings.trials
    top, interval = float(main.bars.sample(whole, low, high)[2].max()), (main.ends[0] - 0.5, main.ends[1] + 0.5)
    marks: list[Mark] = [
        Bars(event.capitalize(), style, partial(main.bars.sample, (first, last))),
        Bars("Other counts", style, partial(main.bars.sample, (0, first - 1)), is_faint=True),
        Bars("Other counts", style, partial(main.bars.sample, (last + 1, settings.trials)), is_faint=True),
        *(Rule("Ends of the range to expect", "guide", end) for end in interval),
    ]
    if not study.prior.is_vague:
        marks += (Curve(other, "prior", partial(_tops, forecast)) for other, forecast in others)

    def readout(x: float) -> str:
        count = min(max(round(x), 0), settings.trials)
        lines = (f"{label}: {chance_words(each.chance_of('exactly', count))}" for label, each in forecasts.items())
        return "\n".join((f"Exactly {count:,}", *lines))

    label = f"“{study.outcomes.success}” in the next {counted(settings.trials, 'trial')}"
    if study.observing.assay:
        label = f"True cases in the next {counted(settings.trials, 'sample')}"
    return Figure(
        Axis(label, low - 0.5, high + 0.5, "count", (-0.5, settings.trials + 0.5)),
        Axis("Chance", 0, top, "rate", (0, 1.15)),
        tuple(marks),
        readout=readout,
    )
