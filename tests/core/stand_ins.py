"""Other classes of distribution that should behave exactly like a Beta."""

from scipy.special import log_expit

from betadesk.core import Distribution, Numerical


def numerical(beta):
    return Numerical(lambda t: beta.alpha * log_expit(t) + beta.beta * log_expit(-t), beta.low, beta.high)


def _delegate(name):
    return lambda self, *arguments: getattr(self.inner, name)(*arguments)


_Delegating = type("_Delegating", (Distribution,), {name: _delegate(name) for name in Distribution.__abstractmethods__})


class Foreign(_Delegating):
    """Has the abstract methods and nothing else."""

    def __init__(self, inner):
        self.inner = inner

    def update(self, counts):
        return Foreign(self.inner.update(counts))
