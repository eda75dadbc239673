"""Lesson 4: priors side by side, before and after the same data."""

from collections.abc import Callable

from betadesk.core import Beta, Counts, Distribution
from betadesk.findings.cells import Amount, Chance
from betadesk.findings.figure import Figure, Mark, Rule
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import amount, chance_words, fraction, listed, plain
from betadesk.questions.common import densities
from betadesk.questions.common.beta_formulas import beta_name
from betadesk.questions.lessons.lesson import COIN, Exercise, Lesson, Scene, Slide, Step, need_shapes
from betadesk.study.analysis import Analysis
from betadesk.study.priors.basic import Shapes

_BATTERS = Scene(("Hit", "Out"), (), (("Newcomer", Shapes(2, 4)), ("Regular", Shapes(8, 16))))
_COINS = Scene(COIN, (), (("Trick shop", Shapes(2, 2)), ("Your pocket", Shapes(50, 50))))
_HALF = 0.5
_Beliefs = dict[str, Distribution]


def _beliefs(analysis: Analysis, is_after: bool) -> _Beliefs:
    priors = {prior.name: prior.belief() for prior in analysis.study.priors}
    for prior in priors.values():
        need_shapes(prior)
    return {name: analysis.posterior_under(prior) for name, prior in priors.items()} if is_after else priors


def _each(beliefs: _Beliefs, words: Callable[[Distribution], str]) -> str:
    texts = list(map(words, beliefs.values()))
    return listed(texts) if len(texts) < 4 else f"{texts[0]}, {texts[1]}, …"


def _means(beliefs: _Beliefs) -> str:
    return _each(beliefs, lambda belief: plain(belief.mean(), 3))


def _slide(
    analysis: Analysis, beliefs: _Beliefs, number: str, words: str, text: str, formula: str, half: bool
) -> Slide:
    marks: list[Mark] = [Rule("50%", 5, _HALF)] if half else []
    if analysis.counts.trials:
        marks.append(densities.observed_rule(analysis.counts))
    for series, (name, belief) in enumerate(beliefs.items()):
        label = f"{name}: {beta_name(need_shapes(belief))}"
        marks += densities.belief_marks(label, 2 * series, belief, [(_HALF, 1)] if half else [])
    x = densities.rate_axis_between(analysis.study.outcomes, 0, 1)
    figure = Figure(x, densities.density_axis(max(map(densities.peak, beliefs.values()))), tuple(marks))
    rows = tuple(
        (name, Amount(each.mean()), Amount(each.sd()), Amount(each.effective_sample_size), Chance(each.sf(_HALF)))
        for name, each in beliefs.items()
    )
    return Slide(
        number,
        f"{words}: {listed(list(beliefs))}",
        text,
        figure,
        Table(("", "Mean", "SD", "Worth", "Above 50%"), rows),
        formula,
    )


def _side_by_side(analysis: Analysis) -> Slide:
    priors = _beliefs(analysis, is_after=False)
    text = (
        "Two batters, before today's game. You have hardly seen the newcomer, but have often watched the regular. "
        "Two priors can expect the same rate of hits and still be different beliefs: look at their widths."
    )
    return _slide(analysis, priors, _means(priors), "are the priors' means", text, "mean = [[α // α + β]]", False)


def _worth(analysis: Analysis) -> Slide:
    priors = _beliefs(analysis, is_after=False)
    text = (
        "Read α as hits and β as outs that you might already have seen. The more trials a prior is worth, the "
        "narrower it is, and the less it allows for a star. The shaded chances of a rate above 50% are "
        f"{_each(priors, lambda prior: chance_words(prior.sf(_HALF)))}."
    )
    number = _each(priors, lambda prior: amount(prior.effective_sample_size))
    return _slide(analysis, priors, number, "trials' worth of experience", text, "worth = α + β", True)


def _after_a_game(analysis: Analysis) -> Slide:
    posteriors = _beliefs(analysis, is_after=True)
    text = (
        f"Now each batter hits {fraction(analysis.counts)}. Each new mean lies between the old one and the observed "
        "rate. A prior that is worth few trials gives way; one that is worth many holds its ground."
    )
    formula = "mean = [[α + k // α + β + n]]"
    return _slide(analysis, posteriors, _means(posteriors), "are the means afterwards", text, formula, False)


def _coin(analysis: Analysis) -> Slide:
    priors = _beliefs(analysis, is_after=False)
    text = (
        "With α equal to β, a prior is balanced about the 50% line. A coin from your pocket is almost surely close "
        "to fair. One from a trick shop could be anything, although you cannot say which way it leans."
    )
    number = _each(priors, lambda prior: plain(prior.sd(), 2))
    return _slide(analysis, priors, number, "are the standard deviations", text, "", True)


def _after_the_flips(analysis: Analysis) -> Slide:
    posteriors = _beliefs(analysis, is_after=True)
    text = (
        f"Each coin gives {fraction(analysis.counts)}. The area to the right of the line is the chance that it leans "
        "that way. The same flips teach different things, because you knew different things. With more flips, the "
        "curves would draw together."
    )
    number = _each(posteriors, lambda posterior: chance_words(posterior.sf(_HALF)))
    return _slide(analysis, posteriors, number, "that the rate is above 50%", text, "", True)


def _until_trials(
    before: Callable[[Analysis], Slide], after: Callable[[Analysis], Slide]
) -> Callable[[Analysis], Slide]:
    """Trials that are added at a step about the priors move the curves at once."""
    return lambda analysis: (after if analysis.counts.trials else before)(analysis)


def _exercises() -> tuple[Exercise, ...]:
    def means(counts: Counts, *priors: Beta) -> str:
        return listed([plain(prior.update(counts).mean(), 3) for prior in priors])

    return (
        Exercise(
            "The priors were Beta(2, 2) and Beta(50, 50). Each coin gives 700 heads in 1,000 flips. What are the two "
            "means, and does it still matter where the coin came from?",
            f"{means(Counts(700, 1000), Beta(2, 2), Beta(50, 50))}. Hardly: 1,000 flips outweigh either prior.",
            scene=_COINS._replace(batches=(("", 700, 1000),)),
        ),
        Exercise(
            "The batters' priors are Beta(2, 4) and Beta(8, 16). Each is out 6 times in a row. Give the new means.",
            f"{means(Counts(0, 6), Beta(2, 4), Beta(8, 16))}. The belief about the newcomer falls further.",
        ),
        Exercise(
            "Write a prior with a mean of 25% that is worth 40 trials.",
            "Beta(10, 30), since α is 25% of 40, and β is the rest.",
        ),
    )


LESSON = Lesson(
    "4 Priors",
    "Two priors side by side",
    "A prior says both what you expect and how sure you are. It is not a verdict: enough data overrule any prior "
    "that allows them. Under Prior you can choose either of the two and change it.",
    (
        Step(_BATTERS, _until_trials(_side_by_side, _after_a_game)),
        Step(_BATTERS, _until_trials(_worth, _after_a_game)),
        Step(_BATTERS._replace(batches=(("", 7, 10),)), _after_a_game),
        Step(_COINS, _until_trials(_coin, _after_the_flips)),
        Step(_COINS._replace(batches=(("", 15, 20),)), _after_the_flips),
    ),
    _exercises,
)
