"""High-precision answers for a cut Beta, by mpmath's own quadrature."""

import mpmath as mp

mp.mp.dps = 60


def integral(a, b, low, high, times=lambda x: 1):
    """∫ times(x)·x^(a − 1)·(1 − x)^(b − 1) from low to high, taken over the log odds."""
    with mp.workdps(32):
        a, b, low, high = map(mp.mpf, (a, b, low, high))
        start, end = (mp.log(x) - mp.log(1 - x) for x in (low, high))
        peak = min(max(mp.log(a + 1e-30) - mp.log(b + 1e-30), start), end)
        x = 1 / (1 + mp.exp(-peak))
        scale = 1 / max(1, abs(a - (a + b) * x) + mp.sqrt((a + b) * x * (1 - x)))

        def log_kernel(t):
            return -a * mp.log1p(mp.exp(-t)) - b * mp.log1p(mp.exp(t))

        top, knots = log_kernel(peak), {peak}
        for side in (-1, 1):
            t, step = peak, side * scale
            while start <= t <= end and log_kernel(t) > top - 70:
                t, step = t + step, 2 * step
                knots.add(min(max(t, start), end))
        # mpmath's tolerance is absolute, so a tiny integral is scaled up to keep it from stopping early.
        unit = scale * times(1 / (1 + mp.exp(-peak - scale)))
        area = mp.quad(
            lambda t: mp.exp(log_kernel(t) - top) * times(1 / (1 + mp.exp(-t))) / unit,
            sorted(knots),
            method="gauss-legendre",
            maxdegree=4,
        )
        return area * unit * mp.exp(top)


def evidence(a, b, low, high, k, n):
    return mp.binomial(n, k) * integral(mp.mpf(a) + k, mp.mpf(b) + (n - k), low, high) / integral(a, b, low, high)
