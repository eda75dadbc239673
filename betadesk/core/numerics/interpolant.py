from collections.abc import Callable

import numpy as np

from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Floats


class Interpolant:
    """A costly function as a polynomial between each two knots. Beyond them it goes on straight, with the `slopes`.

    With a `tolerance`, which gives the error allowed at each value, panels are halved until they meet it.
    """

    def __init__(
        self,
        function: Callable[[Floats], Floats],
        knots: Floats,
        slopes: tuple[float, float] = (0, 0),
        tolerance: Callable[[Floats], Floats] | None = None,
    ) -> None:
        starts, ends, done = knots[:-1], knots[1:], []
        while len(starts):
            values = function(mesh.nodes_between(starts, ends).ravel()).reshape(len(starts), -1)
            # Splitting cannot cure the function's own rounding.
            errors = mesh.rounding_of(values) - 1e-14 * np.abs(values).max(axis=1) - 1e-10 / (ends - starts)
            rough = errors > (tolerance(values).min(axis=1) if tolerance else np.inf)
            done.append((starts[~rough], values[~rough]))
            middles = (starts + ends)[rough] / 2
            starts, ends = np.append(starts[rough], middles), np.append(middles, ends[rough])
        starts, values = map(np.concatenate, zip(*done, strict=True))
        self.knots = np.append(np.sort(starts), knots[-1])
        self._powers, self._slopes = mesh.to_powers(values[starts.argsort()]).T[::-1].copy(), slopes

    def within(self, x: Floats) -> Floats:
        """The same, but quicker, for x that lie between the knots."""
        panels = self.knots[1:-1].searchsorted(x)
        shares = (x - self.knots[panels]) / np.diff(self.knots)[panels]
        return np.asarray(np.polyval(self._powers.take(panels, axis=1), shares))

    def __call__(self, x: Floats) -> Floats:
        nearest = np.clip(x, self.knots[0], self.knots[-1])
        slopes = np.where(x < nearest, *self._slopes)
        return np.asarray(self.within(nearest) + slopes * np.where(slopes == 0, 0.0, x - nearest))
