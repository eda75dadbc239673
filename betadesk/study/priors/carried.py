"""A result as the prior of the next study."""

from betadesk.core import Distribution, elicitation
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import MOST_PARTS, Part, Prior
from betadesk.study.priors.values import ListOfValues


def prior_from(name: str, belief: Distribution) -> Prior:
    """Exactly this belief where Betas and points can say it, and otherwise a mixture of Betas fitted to it."""
    if not belief.is_proper:
        raise Refusal("This posterior is improper, so it cannot serve as a prior. Add trials or choose another prior.")
    parts = [part for weight, component in belief.continuous_components() for part in _parts(weight, component)]
    if atoms := belief.atoms():
        total = sum(atoms.values())
        parts.append(
            Part(ListOfValues(tuple((weight / total, value) for value, weight in atoms.items())), min(total, 1))
        )
    if len(parts) > MOST_PARTS and not atoms:
        parts = _parts(1.0, belief)
    return Prior(name, tuple(parts))


def _parts(weight: float, component: Distribution) -> list[Part]:
    if not (shapes := component.shapes):
        fitted = elicitation.beta_mixture_like(component).continuous_components()
        return [part for share, beta in fitted for part in _parts(weight * share, beta)]
    (bounds,) = component.support()
    return [Part(Shapes(*shapes), weight, None if bounds == (0, 1) else bounds)]
