"""Which stretch of an axis to show."""

from betadesk.core import Interval
from betadesk.findings.figure import Axis

_MARGIN = 0.15
_MOST_SLACK = 1.7


def framed(axis: Axis, shown: Interval | None = None) -> Interval:
    """What is `shown`, for as long as that still suits. Steady axes look calmer, and moving them is most of a frame."""
    margin = _MARGIN * (axis.high - axis.low) or 0.5
    low, high = max(axis.low - margin, axis.limits[0]), min(axis.high + margin, axis.limits[1])
    if shown and axis.limits[0] <= shown[0] <= axis.low and axis.high <= shown[1] <= axis.limits[1]:
        return shown if shown[1] - shown[0] <= _MOST_SLACK * (high - low) else (low, high)
    return low, high
