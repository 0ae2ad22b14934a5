"""The labyrinth's Spec: its events, endings and parameters."""

from functools import cache, partial

import numpy as np
from gymnasium import spaces

from outlearn.levels.labyrinth.senses import BLIND_READINGS, GUIDED_READINGS
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, Ending, Event, Parameter, Spec

SENSINGS = GUIDED, BLIND = "guided", "blind"
MAX_TILT_DEGREES = 10.0
DECISION_PERIOD = 4

FINISHED = Ending("finished", "The ball reached the finish.")
FELL = Ending("fell", "The ball dropped into a hole.")

# Each event's weight with guided sensing and with blind, its title and its meaning.
_EVENTS = (
    (
        "progress",
        0.01,
        0.0,
        "getting on",
        "Each millimetre gained along the route; rolling back counts against it.",
    ),
    ("time", -0.1, -0.1, "time passing", "Each second that passes."),
    ("fell", -5.0, -1.0, "falling in", "Dropping into a hole."),
    ("finished", 2.0, 8.0, "finishing", "Reaching the finish."),
    ("new_cell", 0.0, 0.1, "new ground", "Entering a 16 mm square for the first time in the episode."),
    ("wall_hit", 0.0, 0.0, "bumping", "Knocking a wall, by the change of speed in m/s."),
    ("rim", -0.1, 0.0, "grazing holes", "Each tick spent grazing a hole, from 0 to 1 by how closely."),
    (
        "rush",
        0.0,
        0.0,
        "rolling fast",
        "Each second of rolling, by the square of the speed in units of 100 mm/s.",
    ),
    ("jerk", -0.002, 0.0, "jerking", "Changing the wanted tilt, by the square of the change."),
)
_practice = partial(Parameter, training_only=True)
_SETTINGS = (
    Parameter(
        "max_tilt",
        MAX_TILT_DEGREES,
        2,
        15,
        "°",
        "How far the board can tilt on each axis.",
        title="steepest tilt",
    ),
    Parameter("bounce", 0.3, 0, 0.7, "", "The share of its speed that the ball keeps when it hits a wall."),
    Parameter(
        "rolling_resistance", 40, 0, 200, "mm/s²", "How strongly the wood slows the ball.", title="drag"
    ),
    _practice(
        "random_starts",
        0,
        0,
        1,
        "",
        "The share of practice that starts partway along the route.",
        title="part-way starts",
    ),
    _practice(
        "practice_seconds",
        600,
        1,
        600,
        "s",
        "Practice episodes are cut off after this long.",
        title="practice length",
    ),
    _practice(
        "board_pool",
        200,
        1,
        1000,
        "boards",
        "How many random boards are practised at a time.",
        title="practice boards",
    ),
    _practice("board_reuse", 100, 1, 100_000, "episodes", "How often each is played before it is replaced."),
    _practice("tight_boards", 0, 0, 1, "", "The share of them with narrow lanes, or holes and no walls."),
)
_STATE = (
    ("position", "f8", 2),  # mm
    ("velocity", "f8", 2),  # mm/s
    ("tilt", "f8", 2),  # degrees, positive where the ball rolls right or up
    ("command", "f8", 2),  # the latest action
    ("to_go", "f8"),  # mm along the route
    ("board_seed", "u8"),  # which random board this is
    ("hole", "i2"),  # the number of the hole that the ball fell in, or 0
)


@cache
def labyrinth_spec(sensing: str, seconds: int) -> Spec:
    guided = sensing == GUIDED
    return Spec(
        observations=GUIDED_READINGS if guided else BLIND_READINGS,
        action_space=spaces.Box(-1, 1, (2,), np.float32),
        action_names=("tilt right", "tilt up"),
        decision_period=DECISION_PERIOD,
        max_ticks=round(seconds / TICK_SECONDS),
        state_fields=_STATE,
        events=tuple(
            Event(name, sighted if guided else blind, text, title)
            for name, sighted, blind, title, text in _EVENTS
        ),
        endings=(FINISHED, FELL, OUT_OF_TIME),
        settings=_SETTINGS,
        heading_first=guided,
    )
