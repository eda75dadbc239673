"""Searches for one-arm designs that meet a false-positive rate and a power with the fewest trials."""

from betadesk.core.planning.one_arm.best_bounds import best_bounds, first_workable
from betadesk.core.planning.one_arm.requirements import Design, Requirements
from betadesk.core.planning.one_arm.simon import simon_designs

__all__ = [
    "Design",
    "Requirements",
    "best_bounds",
    "first_workable",
    "simon_designs",
]
