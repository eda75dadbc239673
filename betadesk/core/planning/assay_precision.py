"""The tests needed for a narrow interval, where the test is imperfect or the samples are pooled."""

import math
from functools import cached_property, lru_cache

from betadesk.core import progress
from betadesk.core.counts import MAX_TRIALS, Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.numerics.counting import first_true
from betadesk.core.numerics.incomplete import binomial_below
from betadesk.core.sampling import Assay, ImperfectTest

_POWERS = range(10)
# Every number up to 100, and then all that have two digits.
_ROUND_NUMBERS = sorted({digits * 10**power for digits in range(100) for power in _POWERS})


@lru_cache(maxsize=256)
def _model(counts: Counts, assay: Assay) -> ImperfectTest:
    return ImperfectTest(counts, assay)


class AssayPrecision:
    """The width of the central interval at `level` that further tests stay within, with the chance `assurance`.

    Their positives are binomial, at the true `rate` and the mean accuracy. The width is taken at the count that leaves
    1 − `assurance` on whichever side is worse, which is exact if it only rises or only falls over the likely counts.
    """

    def __init__(
        self,
        prior: Distribution,
        counts: Counts,
        assay: Assay,
        level: float,
        rate: float,
        assurance: float,
        most: int = MAX_TRIALS,
    ) -> None:
        self._prior, self._counts, self._assay, self._level = prior, counts, assay, level
        self._apparent, self._assurance = assay.apparent_rate(rate), assurance
        self.most = min(10 ** _POWERS[-1], MAX_TRIALS - counts.trials, most)

    def width(self, further: int) -> float:
        def quantile(p: float) -> int:
            return first_true(lambda count: bool(binomial_below(count + 1, further, self._apparent) >= p), 0, further)

        progress.tell(0)
        positives = {quantile(self._assurance), quantile(1 - self._assurance)}
        return max(self._width_after(count, further) for count in positives)

    @cached_property
    def ladder(self) -> dict[int, float]:
        """The widths after none, and after each power of ten up to the `most` that there can be."""
        steps = sorted({0, *(min(10**power, self.most) for power in _POWERS)})
        return {each: self.width(each) for each in progress.each(steps)}

    @property
    def floor(self) -> float:
        """The narrowest of those. Doubt about the accuracy keeps it above zero."""
        return min(self.ladder.values())

    def trials_needed(self, width: float) -> int | None:
        """Rounded up to two digits. None if no number is enough."""
        enough = next((each for each, reached in self.ladder.items() if reached <= width), None)
        if not enough:
            return enough
        numbers = [*(each for each in _ROUND_NUMBERS if enough / 10 < each < enough), enough]
        return numbers[first_true(lambda index: self.width(numbers[index]) <= width, 0, len(numbers) - 1)]

    def _width_after(self, positives: int, further: int) -> float:
        counts = Counts(self._counts.successes + positives, self._counts.trials + further)
        model = _model(counts, self._assay)
        if model.log_evidence(self._prior) == -math.inf:
            return 1.0
        low, high = model.posterior(self._prior).central_interval(self._level)
        return high - low
