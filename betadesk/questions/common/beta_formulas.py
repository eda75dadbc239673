"""The formulas of a Beta distribution, with its own numbers."""

from betadesk.core import Counts, Distribution
from betadesk.findings.shown_numbers import RateFormat, plain, scientific, shape

Shapes = tuple[float, float]


def powers(successes: float, failures: float) -> str:
    return f"x^{{{shape(successes)}}} (1 − x)^{{{shape(failures)}}}"


def beta_name(shapes: Shapes) -> str:
    return f"Beta({shape(shapes[0])}, {shape(shapes[1])})"


def kernel(shapes: Shapes) -> str:
    return powers(shapes[0] - 1, shapes[1] - 1)


def conjugacy(prior: Shapes, counts: Counts) -> str:
    after = prior[0] + counts.successes, prior[1] + counts.failures
    return f"{kernel(prior)} × {powers(counts.successes, counts.failures)} = {kernel(after)}"


def mean(belief: Distribution, shapes: Shapes) -> str:
    value = RateFormat.of(belief).proportion(belief.mean())
    return f"mean = [[α // α + β]] = [[{shape(shapes[0])} // {shape(sum(shapes))}]] = {value}"


def variance(belief: Distribution, shapes: Shapes) -> str:
    (alpha, beta), worth, value = shapes, sum(shapes), belief.sd() ** 2
    numbers = f"[[{shape(alpha)} × {shape(beta)} // {shape(worth)}^{{2}} × {shape(worth + 1)}]]"
    return f"variance = [[α β // (α + β)^{{2}} (α + β + 1)]] = {numbers} = {small(value)}"


def small(value: float) -> str:
    return scientific(value, 3) if 0 < value < 1e-5 else plain(value, 3)
