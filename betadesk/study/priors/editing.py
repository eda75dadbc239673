"""The controls of the Prior dock, and what each does to a prior. `index` picks the part that is being edited."""

import math
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from betadesk.core import Beta, PosteriorPredictive, elicitation
from betadesk.core.elicitation import LEAST_SHAPE, MOST_SHAPE
from betadesk.findings.inputs import (
    INNER_RATE,
    RATE,
    SIZE,
    Action,
    BriefChoice,
    Choice,
    Input,
    Number,
    Option,
    Toggle,
    rounded,
    rounded_rate,
)
from betadesk.findings.shown_numbers import sentences, trials_worth
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import GuessAndWorth, MeanAndSpread, Shapes, Standard
from betadesk.study.priors.earlier import EarlierStudy
from betadesk.study.priors.prior import DESCRIPTIONS, AnyDescription, Part, Prior
from betadesk.study.priors.statements import SureRange

_KINDS = tuple(Option(kind, kind.title, kind.example) for kind in DESCRIPTIONS)
_PLAIN: dict[type[AnyDescription], str] = {
    Standard: "Next to nothing",
    GuessAndWorth: "A best guess",
    SureRange: "A range",
    EarlierStudy: "Earlier studies",
}
_FIRST_DOUBT = 0.1
_TRIALS_IN_FEEDBACK = 20


def _is_plain(prior: Prior) -> bool:
    """Whether one of the four plain answers says all of it."""
    description = prior.parts[0].description
    if len(prior.parts) > 1:
        return False
    return (
        description.name in ("jeffreys", "uniform")
        if isinstance(description, Standard)
        else type(description) in _PLAIN
    )


def uses_more_ways(prior: Prior) -> bool:
    """Alpha and Beta are always in view, so they do not count."""
    is_in_view = _is_plain(prior) or isinstance(prior.parts[0].description, Shapes)
    return prior.is_mixed or bool(prior.parts[0].bounds) or not is_in_view


def main_inputs(prior: Prior) -> tuple[Input, ...]:
    description = prior.parts[0].description
    options = tuple(Option(kind, label, kind.example) for kind, label in _PLAIN.items())
    kind = BriefChoice(
        "plain_kind", "What did you know before?", type(description) if _is_plain(prior) else None, options=options
    )
    if not _is_plain(prior):
        return (kind,)
    if isinstance(description, Standard):
        tip = "The uniform prior. Without this tick it is Jeffreys' prior, which leaves a little more to the data."
        return kind, Toggle("flat", "Every rate equally likely", description.name == "uniform", tip)
    return kind, *description.inputs()


def shape_inputs(prior: Prior, index: int) -> tuple[Input, ...]:
    if not isinstance(belief := prior.parts[index].untruncated(), Beta):
        return ()
    tip = "The prior is a Beta distribution. {} acts like a number of {} that you have already seen."
    return (
        Number("alpha", "Alpha", belief.alpha, tip.format("Alpha", "successes"), quantity=SIZE),
        Number("beta", "Beta", belief.beta, tip.format("Beta", "failures"), quantity=SIZE),
    )


def further_inputs(prior: Prior, index: int) -> tuple[Input, ...]:
    part = prior.parts[index]
    tip = "Mixes in a uniform part, which takes over if the data contradict you."
    inputs: list[Input] = []
    if len(prior.parts) > 1:
        options = tuple(Option(at, f"Part {at + 1}", each.words()) for at, each in enumerate(prior.parts))
        inputs += (
            Choice("part", "You are editing", index, "The part of the mixture that you are editing.", options=options),
            Number("part_weight", "Weight of this part", part.weight, quantity=INNER_RATE, slider=True),
        )
    inputs.append(Choice("kind", "Describe it by", type(part.description), options=_KINDS))
    if isinstance(part.description, Standard) or not _is_plain(prior):
        inputs += part.description.inputs()
    inputs.append(Toggle("doubting", "Allow that I may be wrong", prior.doubt > 0, tip))
    if prior.doubt:
        inputs.append(Number("doubt", "Chance that I am wrong", prior.doubt, quantity=INNER_RATE, slider=True))
    if isinstance(part.untruncated(), Beta):
        inputs.append(Toggle("bounded", "Only a range is possible", bool(part.bounds), "Rules out every other rate."))
    if part.bounds:
        inputs += (
            Number("lowest", "Lowest possible rate", part.bounds[0], quantity=RATE, slider=True),
            Number("highest", "Highest possible rate", part.bounds[1], quantity=RATE, slider=True),
        )
    inputs.append(Action("add_part", "Mix in another belief", None, "The prior becomes a weighted mixture of parts."))
    if len(prior.parts) > 1:
        inputs.append(Action("remove_part", "Remove this part", None))
    return tuple(inputs)


def feedback(prior: Prior, index: int) -> str:
    """What the prior amounts to, in plain words."""
    belief = prior.belief()
    if not belief.is_proper:
        return "Worth 0 trials. This prior is improper: it cannot be drawn, and it predicts nothing."
    if prior.is_vague and prior.parts[0].description in (Standard(), Standard("uniform")):
        return "The answer rests on your trials. Whatever its shape, the dashed curve counts for next to nothing."
    worth = (
        "No data can change it"
        if math.isinf(belief.effective_sample_size)
        else f"Worth {trials_worth(belief.effective_sample_size)}"
    )
    low, high = PosteriorPredictive(belief, _TRIALS_IN_FEEDBACK).interval(0.95)
    sides = {f"fewer than {low}": low > 0, f"more than {high}": high < _TRIALS_IN_FEEDBACK}
    ends = [words for words, is_possible in sides.items() if is_possible]
    surprise = (
        f"You would be surprised by {' or '.join(ends)} successes in {_TRIALS_IN_FEEDBACK}."
        if ends
        else f"No result in {_TRIALS_IN_FEEDBACK} trials would surprise you."
    )
    return sentences(f"{worth}.", surprise, prior.parts[index].description.remark())


def edited(prior: Prior, index: int, name: str, value: Any) -> Prior:
    part = prior.parts[index]
    low, high = part.bounds or (0.0, 1.0)
    match name:
        case "doubting":
            return replace(prior, doubt=_FIRST_DOUBT if value else 0.0)
        case "doubt":
            return replace(prior, doubt=value)
        case "add_part":
            grown = replace(prior, parts=(*prior.parts, Part(MeanAndSpread(0.75, 0.08), weight=0.0)))
            return _reweighted(grown, len(prior.parts), 1 / len(grown.parts))
        case "remove_part":
            rest = _reweighted(prior, index, 0).parts
            return replace(prior, parts=rest[:index] + rest[index + 1 :])
        case "part_weight":
            return _reweighted(prior, index, value)
        case "kind":
            part = _described_as(part, value)
        case "plain_kind":
            return replace(
                prior,
                parts=(Part() if value is Standard else _described_as(replace(part, weight=1.0), value),),
                doubt=0.0 if value is Standard else prior.doubt,
            )
        case "flat":
            part = replace(part, description=Standard("uniform" if value else "jeffreys"))
        case "alpha" | "beta":
            part = _reshaped(part, name, value)
        case "handle":
            part = _through(part, *value)
        case "bounded":
            part = replace(part, bounds=(low, high) if value else None)
        case "lowest":
            part = replace(part, bounds=(value, high))
        case "highest":
            part = replace(part, bounds=(low, value))
        case _:
            part = replace(part, description=part.description.changed(name, value))
    return replace(prior, parts=(*prior.parts[:index], part, *prior.parts[index + 1 :]))


def _reweighted(prior: Prior, index: int, weight: float) -> Prior:
    """The other parts share the rest in the proportions that they had."""
    others = [part.weight for at, part in enumerate(prior.parts) if at != index]
    weights = [(1 - weight) * (each / sum(others) if sum(others) else 1 / len(others)) for each in others]
    weights.insert(index, weight)
    parts = tuple(replace(part, weight=each) for part, each in zip(prior.parts, weights, strict=True))
    return replace(prior, parts=parts)


def _described_as(part: Part, kind: type[AnyDescription]) -> Part:
    if type(part.description) is kind:
        return part
    belief, bounds = part.untruncated(), part.bounds if isinstance(kind().belief(), Beta) else None
    if isinstance(belief, Beta) and belief.is_proper:
        with suppress(Refusal):
            return Part(kind.like(belief), part.weight, bounds)
    return Part(kind(), part.weight, bounds)


def _reshaped(part: Part, name: str, value: float) -> Part:
    belief = part.untruncated()
    # Haldane's other shape cannot stay at zero.
    shapes = Shapes.like(belief) if isinstance(belief, Beta) and belief.is_proper else Shapes(value, value)
    reshaped = replace(part, description=replace(shapes, **{name: value}))
    kind = type(part.description)
    # Means lose their digits next to 100%, so they would not give these shapes back.
    if not isinstance(belief := reshaped.untruncated(), Beta) or belief.mean() >= 1 - 1e-6:
        return reshaped
    is_kept = kind is MeanAndSpread or (kind is GuessAndWorth and GuessAndWorth.can_describe(belief))
    return _described_as(reshaped, kind) if is_kept else reshaped


def _through(part: Part, rate: float, density: float) -> Part:
    """The part whose curve passes through a dragged point, at its mean. Its numbers are kept round."""
    mean = rounded_rate(min(max(rate, 1e-9), 1 - 1e-9), 3)
    gap = min(mean, 1 - mean)
    worth = elicitation.from_mean_density(
        mean, density, max(0.1, 2 * LEAST_SHAPE / gap), MOST_SHAPE / 2
    ).effective_sample_size
    belief, kind = elicitation.from_mean_worth(mean, rounded(worth, 3)), type(part.description)
    if kind is MeanAndSpread:
        return replace(part, description=MeanAndSpread.like(belief))
    if kind is Shapes or not GuessAndWorth.can_describe(belief) or rounded(worth, 3) < 2.1:
        return replace(part, description=Shapes.like(belief))
    return replace(part, description=GuessAndWorth(rounded_rate(belief.modes()[0], 3), rounded(worth, 3)))
