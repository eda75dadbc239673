"""Priors from what a person says, and from what earlier data showed."""

from betadesk.core.elicitation.beta_mixture import beta_mixture_like
from betadesk.core.elicitation.statements import (
    LEAST_SHAPE,
    MOST_SHAPE,
    StatementError,
    from_chips,
    from_mean_density,
    from_mean_sd,
    from_mean_worth,
    from_median_worth,
    from_mode,
    from_quantiles,
    from_range,
)

__all__ = [
    "LEAST_SHAPE",
    "MOST_SHAPE",
    "StatementError",
    "beta_mixture_like",
    "from_chips",
    "from_mean_density",
    "from_mean_sd",
    "from_mean_worth",
    "from_median_worth",
    "from_mode",
    "from_quantiles",
    "from_range",
]
