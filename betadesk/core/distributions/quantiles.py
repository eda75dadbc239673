"""Quantiles of a Beta distribution, as log odds so that rates next to 0 and next to 1 keep their digits."""

import math

from scipy.special import betaln, expit, log_expit
from scipy.special.cython_special import betaincc, betainccinv, betaincinv

from betadesk.core.numerics.incomplete import lower_tail
from betadesk.core.numerics.roots import find_root

_LOG_TINY = math.log(1e-300)
_CHECK_WIDTH = 1e-12


def log_odds_quantile(alpha: float, beta: float, below: float) -> float:
    """ln(x / (1 − x)) for the x that has probability `below` beneath it."""
    if below <= 0 or below >= 1:
        return math.inf if below >= 1 else -math.inf
    # scipy's scalar functions take only floats.
    alpha, beta, below = float(alpha), float(beta), float(below)
    if below <= lower_tail(alpha, beta, 0.5):
        return _in_lower_half(alpha, beta, below, upper_tail=False)
    return -_in_lower_half(beta, alpha, below, upper_tail=True)


def to_rate(log_odds: float) -> float:
    return math.exp(log_odds) if log_odds < _LOG_TINY else 1 / (1 + math.exp(-log_odds))


def _in_lower_half(alpha: float, beta: float, area: float, upper_tail: bool) -> float:
    """The log odds of the x ≤ ½ whose lower or upper tail has this area."""
    if area > 0.5:
        area, upper_tail = 1 - area, not upper_tail
    tail, inverse = (betaincc, betainccinv) if upper_tail else (lower_tail, betaincinv)

    def miss(x: float) -> float:
        return tail(alpha, beta, x) / area - 1

    # scipy's inverse is now and then plainly wrong (a shape of exactly 1000), so it is only a first guess.
    x = inverse(alpha, beta, area)
    if not (x > 1e-300 and miss(x * (1 - _CHECK_WIDTH)) * miss(x * (1 + _CHECK_WIDTH)) <= 0):
        # This close to zero the lower tail is x^α / (α·B(α, β)) to every digit.
        log_below = math.log1p(-area) if upper_tail else math.log(area)
        log_x = (log_below + math.log(alpha) + float(betaln(alpha, beta))) / alpha
        if log_x < _LOG_TINY:
            return log_x
        x = math.exp(find_root(lambda log_x: miss(math.exp(log_x)), _LOG_TINY, math.log(0.5), tolerance=1e-15))
    return math.log(x) - math.log1p(-x)


def equal_density_ends(alpha: float, beta: float, mass: float) -> tuple[float, float]:
    """The two rates of equal density that hold `mass` between them, for a density with one peak or one trough."""

    def ends(split: float) -> tuple[float, float]:
        """`split` is the log odds by which the remaining mass goes to the left rather than the right."""
        left, right = (1 - mass) * float(expit(split)), (1 - mass) * float(expit(-split))
        return log_odds_quantile(alpha, beta, left), -log_odds_quantile(beta, alpha, right)

    def log_density_ratio(split: float) -> float:
        low, high = ends(split)
        rates, rests = log_expit(low) - log_expit(high), log_expit(-low) - log_expit(-high)
        return float((alpha - 1) * rates + (beta - 1) * rests)

    # The narrow bracket nearly always holds the root, and saves most of the steps.
    for reach in (2.0, 600.0):
        split = find_root(log_density_ratio, -reach, reach, tolerance=1e-12)
        if abs(split) < reach:
            break
    low, high = ends(split)
    # A split at the end of the search means that one tail is too thin for a float to tell from none.
    return 0.0 if split == -reach else to_rate(low), 1.0 if split == reach else to_rate(high)
