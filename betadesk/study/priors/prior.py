"""A named prior: one or more described parts, each perhaps cut to a range."""

from functools import lru_cache
from typing import get_args

from msgspec import Struct

from betadesk.core import Beta, Distribution, Mixture
from betadesk.core.elicitation import StatementError
from betadesk.findings.shown_numbers import percent, shape
from betadesk.refusal import Refusal
from betadesk.study.outcomes import check_name
from betadesk.study.priors.basic import GuessAndWorth, MeanAndSpread, Shapes, Standard
from betadesk.study.priors.description import Description, check_rates, within_limits
from betadesk.study.priors.earlier import EarlierStudy
from betadesk.study.priors.statements import ChipsInBins, LikeliestAndBound, Quantiles, SureRange
from betadesk.study.priors.values import ListOfValues, OneValue

AnyDescription = (
    Standard
    | GuessAndWorth
    | MeanAndSpread
    | SureRange
    | LikeliestAndBound
    | Quantiles
    | EarlierStudy
    | ChipsInBins
    | Shapes
    | OneValue
    | ListOfValues
)
DESCRIPTIONS: tuple[type[AnyDescription], ...] = get_args(AnyDescription)

MOST_PARTS = 8
DEFAULT_NAME = "My prior"
_NARROWEST_BOUNDS = 1e-9
_VAGUE_WORTH = 2 + 1e-9


@lru_cache(maxsize=256)
def _believed(description: Description) -> Distribution:
    try:
        belief = description.belief()
    except StatementError as error:
        raise Refusal(error.worded(percent)) from error
    return within_limits(belief) if isinstance(belief, Beta) and belief.effective_sample_size else belief


@lru_cache(maxsize=256)
def _truncated(whole: Distribution, low: float, high: float) -> Beta:
    if not isinstance(whole, Beta) or not whole.is_proper:
        raise Refusal("Haldane and exact values cannot be cut to a range. Untick the range first.")
    if high - low < _NARROWEST_BOUNDS:
        raise Refusal("The lower end of the range must be below the upper end.")
    return Beta(whole.alpha, whole.beta, low, high)


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    description: AnyDescription = Standard()
    weight: float = 1.0
    bounds: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        check_rates(self.weight, *(self.bounds or ()))
        self.belief()

    def untruncated(self) -> Distribution:
        return _believed(self.description)

    def belief(self) -> Distribution:
        whole = self.untruncated()
        return _truncated(whole, *self.bounds) if self.bounds else whole

    def words(self) -> str:
        whole = self.untruncated()
        phrases = (
            self.description.words(),
            f"Beta({shape(whole.alpha)}, {shape(whole.beta)})" if isinstance(whole, Beta) else "",
            f"cut to {percent(self.bounds[0])}–{percent(self.bounds[1])}" if self.bounds else "",
        )
        return ", ".join(filter(None, phrases))


class Prior(Struct, frozen=True, forbid_unknown_fields=True):
    """`doubt` is the weight of a uniform part that allows for all the others being wrong. `credence` is this
    prior's weight, relative to the study's others, when they are averaged. Settings refer to it by its `id`."""

    name: str = DEFAULT_NAME
    parts: tuple[Part, ...] = (Part(),)
    doubt: float = 0.0
    credence: float = 1.0
    id: int = 0

    def __post_init__(self) -> None:
        check_name(self.name, "A prior")
        if not 1 <= len(self.parts) <= MOST_PARTS:
            raise Refusal(f"A prior has from 1 to {MOST_PARTS} parts.")
        if not 0 <= self.doubt < 1:
            raise Refusal("The chance that you are wrong must be below 100%.")
        if not 1e-9 <= self.credence <= 1e9:
            raise Refusal("The weight of a prior must be above 0, and at most a billion.")
        if not sum(part.weight for part in self.parts):
            raise Refusal("At least one part needs a weight above 0%.")
        if self.is_mixed and not all(part.belief().is_proper for part in self.parts):
            raise Refusal("Haldane has no weight to share, so it cannot be mixed. Near-Haldane can.")

    @property
    def is_mixed(self) -> bool:
        return len(self.parts) > 1 or self.doubt > 0

    @property
    def is_vague(self) -> bool:
        """Whether it is a single Beta, not truncated, that is worth at most 2 trials."""
        part = self.parts[0]
        shapes = None if self.is_mixed or part.bounds else part.belief().shapes
        return shapes is not None and sum(shapes) <= _VAGUE_WORTH

    def weighted_parts(self) -> list[tuple[float, Part]]:
        """Every part, that for the doubt included, with weights that sum to 1."""
        scale = (1 - self.doubt) / sum(part.weight for part in self.parts)
        # What every part rules out stays impossible.
        ends = [end for part in self.parts for end in part.bounds or (0.0, 1.0)]
        bounds = None if (min(ends), max(ends)) == (0, 1) else (min(ends), max(ends))
        vague = [(self.doubt, Part(Standard("uniform"), bounds=bounds))] if self.doubt else []
        return [(part.weight * scale, part) for part in self.parts] + vague

    def belief(self) -> Distribution:
        return _mixed(self) if self.is_mixed else self.parts[0].belief()

    def words(self) -> str:
        """The prior as it was described, without its name."""
        if not self.is_mixed:
            return self.parts[0].words()
        return " + ".join(f"{percent(weight, 3)} of [{part.words()}]" for weight, part in self.weighted_parts())


JEFFREYS = Prior("Jeffreys", id=-1)
"""For a group that no prior of the study describes."""


@lru_cache(maxsize=64)
def _mixed(prior: Prior) -> Mixture:
    weighted = prior.weighted_parts()
    return Mixture([weight for weight, _ in weighted], [part.belief() for _, part in weighted])
