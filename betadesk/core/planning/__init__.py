"""How many trials a goal needs, and when to stop."""

from betadesk.core.planning.demonstration import Demonstration, demonstrations
from betadesk.core.planning.goal import chance_of_success
from betadesk.core.planning.monitoring import Characteristics, Look, Monitoring
from betadesk.core.planning.precision import Precision, TrialsNeeded
from betadesk.core.planning.stopping_rules import plan_monitoring, posterior_monitoring

__all__ = [
    "Characteristics",
    "Demonstration",
    "Look",
    "Monitoring",
    "Precision",
    "TrialsNeeded",
    "chance_of_success",
    "demonstrations",
    "plan_monitoring",
    "posterior_monitoring",
]
