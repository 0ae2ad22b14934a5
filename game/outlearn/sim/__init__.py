"""The simulation's vocabulary: a batched World, its Spec, and one seeded Attempt."""

from outlearn.sim.attempt import Attempt, Intervention
from outlearn.sim.episode import Episode
from outlearn.sim.outcome import Outcome
from outlearn.sim.spec import (
    OUT_OF_TIME,
    TICK_SECONDS,
    TIME_TAKEN,
    Array,
    Controls,
    Ending,
    Event,
    ItemSet,
    ObservedList,
    Parameter,
    Reading,
    Score,
    Spec,
    State,
    parameters_text,
)
from outlearn.sim.world import Parameters, World

__all__ = [
    "OUT_OF_TIME",
    "TICK_SECONDS",
    "TIME_TAKEN",
    "Array",
    "Attempt",
    "Controls",
    "Ending",
    "Episode",
    "Event",
    "Intervention",
    "ItemSet",
    "ObservedList",
    "Outcome",
    "Parameter",
    "Parameters",
    "Reading",
    "Score",
    "Spec",
    "State",
    "World",
    "parameters_text",
]
