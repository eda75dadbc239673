"""Logarithms of the tails of many Betas at once, however far out."""

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.numerics.rates import TINY

# Below this, scipy's tail is about to underflow, and the continued fraction needs only a few terms.
_FAR = 1e-200
_TERMS = 4
# A range that keeps so little lies over 60 SDs from the peak.
_PRESSED = -2000


def log_lower_tails(alpha: Floats, beta: Floats, x: Floats) -> Floats:
    """ln P(rate ≤ x) for arrays of one shape."""
    tails = lower_tails(alpha, beta, x)
    logs = np.where(x > 0, np.log(np.maximum(tails, _FAR)), -np.inf)
    if (far := (tails < _FAR) & (x > 0)).any():
        logs[far] = _log_far_tails(alpha[far], beta[far], x[far])
    return logs


def _log_far_tails(a: Floats, b: Floats, x: Floats) -> Floats:
    """xᵃ·(1 − x)ᵇ / (a·B(a, b)), over the continued fraction of the incomplete Beta function."""
    fraction = np.ones(len(x))
    for m in range(_TERMS, -1, -1):
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1) * fraction)
        if m:
            fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m) * fraction)
    return np.asarray(xlogy(a, x) + xlog1py(b, -x) - np.log(a * fraction) - betaln(a, b))


class Cuts:
    """Betas, each cut to a range. One whose range lies above its mean is mirrored, so that its tails are small."""

    def __init__(self, alpha: Floats, beta: Floats, low: float | Floats, high: float | Floats) -> None:
        mirrored = alpha < low * (alpha + beta)
        self._mirrored, self._shapes = mirrored, (np.where(mirrored, beta, alpha), np.where(mirrored, alpha, beta))
        self._ends = np.where(mirrored, 1 - high, low), np.where(mirrored, 1 - low, high)
        outer, inner = (log_lower_tails(*self._shapes, end) for end in self._ends)
        self.log_masses: Floats = inner + np.log(np.maximum(-np.expm1(outer - inner), TINY))
        """What each keeps of its uncut Beta."""
        self._skipped = np.exp(outer - self.log_masses)
        """The tail beyond the outer bound, relative to what is kept."""

    def means(self) -> Floats:
        """By parts, (α + β)·mean is α less the rise of x(1 − x)·density from bound to bound. Far from the peak, or
        between close bounds, that cancels, but there the density is an exponential."""
        (a, b), (start, end) = self._shapes, self._ends
        log_area = betaln(a, b) + self.log_masses
        at_start, at_end = (np.exp(xlogy(a, x) + xlog1py(b, -x) - log_area) for x in self._ends)
        means = (a + at_start - at_end) / (a + b)
        width, spread = end - start, np.maximum(end * (1 - end), 1e-200)
        is_sliver = width * np.sqrt(a + b + 100) < 0.01 * spread
        fall = np.maximum((np.abs(a - (a + b) * end) + 1) / spread * width, 1e-4)
        exponential = end - width * (1 / fall - 1 / np.expm1(np.minimum(fall, 700)))
        means = np.clip(np.where(is_sliver | (self.log_masses < _PRESSED), exponential, means), start, end)
        return np.asarray(np.where(self._mirrored, 1 - means, means))

    def cdf(self, x: Floats, which: Ints) -> Floats:
        """P(rate ≤ x) for the Betas that `which` picks, with one x for each."""
        mirrored, (a, b), (start, end) = self._mirrored[which], self._shapes, self._ends
        place = np.minimum(np.maximum(np.where(mirrored, 1 - x, x), start[which]), end[which])
        share = np.exp(log_lower_tails(a[which], b[which], place) - self.log_masses[which]) - self._skipped[which]
        return np.asarray(np.where(mirrored, 1 - share, share))
