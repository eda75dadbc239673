import re
from typing import Any, ClassVar, Self

import numpy as np
from msgspec.structs import replace

from betadesk.core import MAX_TRIALS, Beta, Distribution, elicitation
from betadesk.core.sampling import VaryingRates
from betadesk.findings.inputs import RATE, Input, LongText, Number
from betadesk.findings.shown_numbers import percent
from betadesk.findings.typed_numbers import read_ratio
from betadesk.refusal import Refusal
from betadesk.study.priors.description import Description, check_rates

_MOST_STUDIES = 100
# A comma before exactly three digits is a thousands mark.
_BETWEEN_STUDIES = re.compile(r"\s*(?:[;\n]|,\s|,(?!\d{3}\b)|\band\b)\s*")


class EarlierStudy(Description, frozen=True, tag="earlier-study"):
    """One study gives a power prior: Jeffreys, updated with its counts times the weight. With `others`, the prior is
    the rate to expect in one more study like them (Schmidli et al., 2014)."""

    title: ClassVar[str] = "Earlier studies"
    example: ClassVar[str] = "“Other studies found 5 of 10, and 12 of 40”"

    successes: int = 5
    trials: int = 10
    weight: float = 1.0
    others: tuple[tuple[int, int], ...] = ()

    @property
    def results(self) -> tuple[tuple[int, int], ...]:
        return (self.successes, self.trials), *self.others

    def belief(self) -> Distribution:
        check_rates(self.weight)
        for successes, trials in self.results:
            if not 0 <= successes <= trials:
                raise Refusal(f"{successes:,} of {trials:,} is more successes than trials.")
        if len(self.results) > _MOST_STUDIES or sum(trials for _, trials in self.results) > MAX_TRIALS:
            raise Refusal(f"There can be up to {_MOST_STUDIES} earlier studies, with {MAX_TRIALS:,} trials in all.")
        if not self.others:
            return Beta(0.5 + self.weight * self.successes, 0.5 + self.weight * (self.trials - self.successes))
        if not all(trials for _, trials in self.results):
            raise Refusal("Each earlier study needs at least one trial.")
        return elicitation.beta_mixture_like(VaryingRates(*np.array(self.results).T).predictive_rate(Beta(0.5, 0.5)))

    def inputs(self) -> tuple[Input, ...]:
        typed = "; ".join(f"{successes:,} of {trials:,}" for successes, trials in self.results)
        results = LongText("results", "They found (separate several with ;)", typed, spoken="Their results")
        tip = "100% treats those trials like your own. 0% ignores them, and leaves the Jeffreys prior."
        weight = Number("weight", "Count it at a weight of", self.weight, tip, quantity=RATE, slider=True)
        return (results,) if self.others else (results, weight)

    def changed(self, name: str, value: Any) -> Self:
        if name != "results":
            return replace(self, **{name: value})
        typed = [read_ratio(each) for each in _BETWEEN_STUDIES.split(value) if each]
        if not typed or None in typed:
            raise Refusal("Type each result like “5 of 10”, with a semicolon between them.")
        (successes, trials), *others = filter(None, typed)
        return replace(self, successes=successes, trials=trials, others=tuple(others))

    def words(self) -> str:
        if self.others:
            successes, trials = map(sum, zip(*self.results, strict=True))
            return f"a new study like {len(self.results)} earlier ones, which had {successes:,} of {trials:,} in all"
        return f"an earlier {self.successes:,} of {self.trials:,} at a weight of {percent(self.weight)}"

    def remark(self) -> str:
        return "It allows for studies differing, so it is worth less than all their trials." if self.others else ""

    @classmethod
    def like(cls, belief: Beta) -> Self:
        successes, failures = (max(round(shape - 0.5), 0) for shape in (belief.alpha, belief.beta))
        return cls(successes, successes + failures) if successes + failures else cls()
