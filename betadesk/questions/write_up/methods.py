"""What each view asks and how it answers, by its key. A citation has to be spelt as in `references.WORKS`."""

from typing import Literal, NamedTuple

from betadesk.findings.shown_numbers import sentences
from betadesk.questions.lessons import COURSE
from betadesk.study.locked_outcome import in_force
from betadesk.study.settings.plans import DESIGN_NAMES
from betadesk.study.study import Study


class Method(NamedTuple):
    """`asks` may name the {rate}, and any of the view's controls, in braces.

    `model` says what is added to `how`: the sampling model of the rate, that of the groups, or nothing. A view
    `lists_settings` unless its answer states them. A view that `uses_all_priors` has them listed. Each sentence in
    `where` is added only if the finding prints the phrase before it, so that only what was used is described.
    """

    asks: str
    how: str
    model: Literal["rate", "groups", "own"] = "rate"
    lists_settings: bool = True
    uses_all_priors: bool = False
    where: tuple[tuple[str, str], ...] = ()


HIERARCHY = (
    "a hierarchical Beta-binomial model (Gelman et al., 2013), with the stated prior on the mean of the rates and a "
    "half-normal prior of scale 1 on their spread"
)
_FACTOR = (
    "A Bayes factor is the ratio of the marginal likelihoods under the other rates and under exactly the tested "
    "value (Kass & Raftery, 1995)."
)
_LABELS = (" evidence for ", "Its strength is told by the conventional labels (Jeffreys, 1961).")
_SINCE_A_SHIFT = (
    "A rate that had shifted was estimated from the rows since the most probable change point (Smith, 1975)."
)
_BY_ROW = Method("How did the estimate of the {rate} develop?", "The posterior was worked out after each row in turn.")
_OTHER_PRIORS = Method(
    "Does the choice of prior change the estimate of the {rate}?",
    "The analysis was repeated under each prior in the table.",
    uses_all_priors=True,
)
_PATHS = (
    "Error rates, chances of stopping and expected sizes are exact binomial sums over every course that the study can "
    "take, for independent outcomes with one true rate. They hold if the rule is followed."
)
_STOPPING_RULES = {
    "predictive": (
        "The stopping counts follow from the predictive probability of success in the end (Lee & Liu, 2008), under the "
        "stated prior and a binomial likelihood."
    ),
    "posterior": (
        "The stopping counts follow from the posterior probability that the rate is beyond the target, under the "
        "stated prior and a binomial likelihood (Gelman et al., 2013)."
    ),
    "typed": "The stopping counts are fixed, and use no prior.",
    DESIGN_NAMES["best"]: (
        "Among designs with these looks and the required error rates, the stopping counts were searched for the least "
        "expected sample size under the null hypothesis, the criterion of the optimal design (Simon, 1989). They use "
        "no prior."
    ),
    DESIGN_NAMES["simon_optimal"]: (
        "Among two-stage designs with the required error rates, the optimal one has the least expected sample size "
        "under the null hypothesis (Simon, 1989). It uses no prior."
    ),
    DESIGN_NAMES["simon_minimax"]: (
        "Among two-stage designs with the required error rates, the minimax one has the least maximum sample size "
        "(Simon, 1989). It uses no prior."
    ),
}
_LOOKS = "A look concerns those first enrolled, and waits if pending outcomes could change its verdict."
_PREDICTION = "The chance of success in the end is a predictive probability (Lee & Liu, 2008)."

_LESSON = Method("What does this step of the lesson show?", "It is a worked example, for teaching.", "own")

METHODS = {
    **{f"lessons/{key}": _LESSON for key in COURSE},
    "estimate": Method("What is the {rate}?", ""),
    "sequence/path": _BY_ROW,
    "sequence/replay": _BY_ROW,
    "sequence/models": Method(
        "Is the {rate} steady, or did it change?",
        "A steady rate was compared with rival models by their marginal likelihoods (Kass & Raftery, 1995). One "
        "change of rate was taken to be equally likely after any row but the last (Smith, 1975).",
        "own",
        uses_all_priors=True,
        where=(
            ("sigma", "The control limits are exact binomial ones, with the tail areas of three standard deviations."),
        ),
    ),
    "sequence/coin": Method("What is the hidden coin's {rate}?", "The flips were simulated."),
    "test/value": Method(
        "Is the {rate} above or below {value}?",
        "The chance of each side is a posterior probability.",
        where=(("Bayes factor", _FACTOR), _LABELS, ("Since the shift", _SINCE_A_SHIFT)),
    ),
    "test/equivalence": Method(
        "Is the {rate} within {from} to {to}?",
        "The posterior was set against a region of practical equivalence (Kruschke, 2018).",
    ),
    "test/each": Method(
        "Where is the {rate} clearly above or below {value}?",
        "Each credible interval was set against the tested value.",
        "own",
        where=(
            ("drawn towards the rest", f"The rates were estimated with {HIERARCHY}."),
            ("Prior for each group", "Each group was taken alone, with rates that vary between batches if they did."),
            ("since it shifted", _SINCE_A_SHIFT),
        ),
    ),
    "test/sequence": Method(
        "How did the evidence about a {rate} of exactly {value} build up?",
        f"{_FACTOR} It was taken after each row.",
        where=(_LABELS,),
    ),
    "test/width": Method(
        "Does the evidence about a {rate} of exactly {value} depend on the prior?",
        f"{_FACTOR} It was taken under wider and narrower priors with the same mean.",
    ),
    "test/rivals": Method(
        "Which of two beliefs about the {rate} foresaw the data better?",
        "The Bayes factor is the ratio of the marginal likelihoods under the two priors (Kass & Raftery, 1995).",
        uses_all_priors=True,
    ),
    "robustness/posteriors": _OTHER_PRIORS,
    "robustness/intervals": _OTHER_PRIORS,
    "robustness/average": Method(
        "What is the {rate}, if the priors are averaged?",
        "Each prior's weight was multiplied by its marginal likelihood, and the posteriors were averaged with the "
        "resulting weights (Kass & Raftery, 1995).",
        uses_all_priors=True,
    ),
    "robustness/weight": Method(
        "How far does the estimate of the {rate} depend on the weight of the prior?",
        "The analysis was repeated under Beta priors with one mean and a growing sum of shapes.",
    ),
    "robustness/tipping": Method(
        "How firm a sceptic would still doubt that the {rate} is {side} {threshold}?",
        "The weight of a sceptical Beta prior was raised until the claim lost the stated probability.",
    ),
    "robustness/information": Method(
        "How much did the trials teach about the {rate}?",
        "Information is the Kullback–Leibler divergence of the posterior from the prior (Lindley, 1956).",
    ),
    "predict": Method(
        "What will further trials bring?", "Counts to come follow the posterior predictive distribution."
    ),
    "groups/pair": Method(
        "How do “{first}” and “{second}” compare in their {rate}?",
        "The chance that one rate exceeds the other was integrated over their posteriors (Thompson, 1933).",
        "groups",
    ),
    "groups/difference": Method(
        "By how much does the {rate} differ between “{first}” and “{second}”?",
        "The posterior of each measure of difference was integrated from those of the groups.",
        "groups",
    ),
    "groups/all": Method(
        "How do the groups rank in their {rate}?",
        "Each group's chance of coming first was integrated over all the posteriors (Thompson, 1933).",
        "groups",
    ),
    "groups/control": Method(
        "Does any group do better than the control, “{control}”, in its {rate}?",
        "Each group was compared with the control. The expected loss of a choice is the posterior mean of its "
        "shortfall from the best rate.",
        "groups",
    ),
    "groups/pooled": Method(
        "How much does the {rate} vary, and what is it on average?",
        f"The rates were partially pooled, with {HIERARCHY}.",
        "own",
    ),
    "groups/funnel": Method(
        "Does any stand out in its {rate}, by more than chance explains?",
        "Each observed rate was set against limits for its number of trials, in a funnel plot (Spiegelhalter, 2005).",
        "own",
    ),
    "groups/accuracy": Method(
        "How well does the test tell who has the condition?",
        "Sensitivity and specificity have independent posteriors. The likelihood ratios, and the predictive values at "
        "the stated prevalence, follow from those (Mossman & Berger, 2001).",
        "own",
    ),
    "plan/precision": Method(
        "How many trials does it take to know the {rate} closely enough?",
        "The chance that the credible interval is narrow enough was worked out for each number of trials, at the "
        "expected rate.",
    ),
    "plan/demonstration": Method(
        "How many trials does it take to show that the {rate} is {side} {target}?",
        "The plan has the fewest trials that reach the stated posterior probability and, under a vague prior, also "
        "pass the exact classical test (Clopper & Pearson, 1934). Its risk of a false pass is taken at a rate that "
        "just misses the target.",
    ),
    "plan/comparison": Method(
        "How many trials does each group need?",
        "Success is a posterior probability, above the stated certainty, that the difference between the groups passes "
        "the margin. Power and the false-positive rate are sums over the outcomes of two binomial samples.",
        "own",
    ),
    "plan/acceptance": Method(
        "How many items must be inspected, and when is the lot accepted?",
        "The plan is the single sampling plan with the fewest items that meets both the producer's and the consumer's "
        "risk. The risks are exact, and no prior enters them.",
        "own",
        where=(("hypergeometric", "The size of the lot is known, so they are hypergeometric."),),
    ),
    "plan/design": Method(
        "When can the study stop?",
        "A design stops at a look if the successes do not exceed that look's bound. Error rates and expected sizes "
        "are exact binomial sums, and the two-stage designs are the optimal and the minimax one (Simon, 1989).",
        "own",
    ),
    "plan/monitoring": Method(
        "Should this study of the {rate} go on, or stop?", f"{_LOOKS} {_PATHS}", "own", lists_settings=False
    ),
    "plan/operating": Method(
        "What is the design, and what are its operating characteristics?", _PATHS, "own", lists_settings=False
    ),
}


def method_of(key: str, study: Study) -> Method | None:
    """That of a plan depends on what was fixed beforehand."""
    if key == "plan/comparison" and study.settings.two_arms.sizes:
        return METHODS[key]._replace(asks="How likely is the study to succeed?")
    is_locked_design = key == "plan/design" and in_force(study)
    if not is_locked_design and key not in ("plan/operating", "plan/monitoring"):
        return METHODS.get(key)
    method, settings = METHODS["plan/operating" if is_locked_design else key], study.settings.monitoring
    kind = settings.origin if settings.rule == "typed" and settings.origin in DESIGN_NAMES.values() else settings.rule
    predicts = key == "plan/monitoring" and study.counts.trials and kind != "predictive"
    how = sentences(_STOPPING_RULES[kind], method.how, _PREDICTION if predicts else "")
    return method._replace(asks=METHODS[key].asks, how=how)
