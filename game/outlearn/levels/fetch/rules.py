"""The numbers of Fetch's three stages, and its Spec."""

from functools import cache

import numpy as np
from gymnasium import spaces

from outlearn.levels.fetch.park import SITE_NAMES, N
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, Array, Ending, Event, ItemSet, Parameter, Reading, Spec
from outlearn.sim.spec import TIME_TAKEN, Score

STAGE_NAMES = ("park", "steady", "fog")
PARK, STEADY, FOG = range(3)

TOP_SPEED = 6.5  # m/s
MOMENTUM_SECONDS = 0.4  # to gain or lose 63% of a change of speed
SHOVE_SPEED = 6.0  # m/s

STICKS = np.array([10, 6, 10])  # to fetch, by stage
LIMIT_SECONDS = 60.0
REST_SECONDS = (1.0, 2.0)

STEADY_REST_SECONDS = 6.0
STEADY_CLOCK_SECONDS = LIMIT_SECONDS - STEADY_REST_SECONDS * STICKS[STEADY]
STEADY_STICKS = 3  # thrown at once
VANISH_SECONDS = 1.6
CHEW_SECONDS = 1.5  # lost to a wrong stick
COAST_SECONDS = 1.0  # at the start of a rest, in which keys still held from the chase do not count as a move
SIT_SECONDS = 0.8  # of stillness after a move, which ends the rest
STILL = 0.1  # the longest action that counts as none

SCALE = 5.0  # m, and m/s, in one unit of the observation
WHISKER_SECONDS, WHISKER_GAIN = 1.0, 3.0  # how far ahead the dog senses trunks, and how strongly
SITE_READINGS = ("real", "chance", "stick", "distance", "right", "up")
FETCHED_ALL = Ending("fetched_all", "Every stick fetched. Good dog!")


def to_ticks(seconds: float | Array) -> Array:
    return np.rint(np.asarray(seconds) / TICK_SECONDS).astype(int)


@cache
def fetch_spec(name: str) -> Spec:
    return Spec(
        observations=(
            *(Reading(axis, f"{SCALE:g} m") for axis in ("x", "y")),
            *(Reading(axis, f"{SCALE:g} m/s") for axis in ("vx", "vy")),
            *(Reading(f"whisker_{axis}") for axis in ("right", "up")),
            *(Reading(timer, "s") for timer in ("rest_left", "chew_left")),
            *(Reading(f"belief_{wind}") for wind in SITE_NAMES),
            *(Reading(f"matrix_{row}_{column}") for row in SITE_NAMES for column in SITE_NAMES),
            *(
                Reading(f"site_{site}_{part}", f"{SCALE:g} m" if part == "distance" else "")
                for site in SITE_NAMES
                for part in SITE_READINGS
            ),
        ),
        item_set=ItemSet(count=N, width=len(SITE_READINGS), key_width=2),
        action_space=spaces.Box(-1.0, 1.0, (2,), np.float32),
        action_names=("run right", "run up"),
        decision_period=5,
        max_ticks=int(to_ticks(LIMIT_SECONDS)),
        state_fields=(
            ("rules", "i1"),  # PARK, STEADY or FOG
            ("position", "f8", 2),
            ("velocity", "f8", 2),
            ("matrix", "f4", (N, N)),
            ("chain", "i1"),  # the chain's state: the last site or, in fog, the hidden wind
            ("belief", "f4", N),  # the forward filter's, about `chain`; certain unless in fog
            ("chances", "f4", N),  # of the next stick landing at each site or, in steady, staying there
            ("sticks", "?", N),
            ("site", "i1"),  # of the stick to fetch, or the last one fetched
            ("fetched", "i2"),
            ("timer", "i2"),  # ticks since the throw; negative in a rest
            ("chewing", "i2"),  # ticks left
            ("sitting", "i2"),  # in a steady rest: 0 until the dog has moved, then 1 + ticks of stillness
            ("chase_ticks", "i4"),
        ),
        events=(
            Event("fetched", 0.3, "Picking up the right stick.", "fetching"),
            Event("wrong_stick", -1.0, "Picking up a stick that would have vanished.", "wrong sticks"),
            Event("chasing", -1.0, "Each second with a stick waiting.", "being late"),
            Event("thrown", 0.0, "Each rest that ends in a throw.", "throws"),
            Event("throw_distance", -0.15, "Each metre from the stick when it lands.", "a bad guess"),
            Event("approach", 0.15, "Each metre gained on the stick.", "nearing a stick"),
            Event("vanished", 0.0, "Each wrong stick that vanishes.", "ignoring fakes"),
            Event("bump", -0.05, "Each m/s lost to a tree or the fence.", "bumping"),
        ),
        endings=(FETCHED_ALL, OUT_OF_TIME),
        settings=(
            Parameter("top_speed", TOP_SPEED, 2.0, 12.0, "m/s", "How fast the dog can run."),
            Parameter("momentum", MOMENTUM_SECONDS, 0.1, 1.5, "s", "How long the dog takes to turn or stop."),
            Parameter(
                "stage_mix",
                0.0,
                0.0,
                1.0,
                "",
                "The share of practice that is drawn from all three stages.",
                training_only=True,
                title="mixed practice",
            ),
        ),
        score=Score("time chasing", "s", higher_is_better=False) if name == "steady" else TIME_TAKEN,
    )
