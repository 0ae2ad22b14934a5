"""The two stages that reproduce outside systems, so that their models and results carry over."""

import numpy as np
from gymnasium import spaces

from outlearn.levels.cartpole.rig import FELL, HIT_WALL, POINTS, POLE, RIG_STATE, CartPole, Rig
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, Array, Controls, Event, Reading, Spec, State
from outlearn.sim.per_arena import side_by_side
from outlearn.sim.physics import ANGLE
from outlearn.sim.seeds import uniforms

TUTORIAL_SPEED_STEP = 0.15  # m/s that a push adds to the cart in a tick

CLASSIC_RIG = Rig(
    pole_length=1, rail=2.4, fall_angle=np.radians(12), force=10, gravity=9.8, pushes=(-1, 1), substeps=1
)
TUTORIAL_RIG = Rig(
    pole_length=3,
    rail=8.85,
    fall_angle=np.radians(20),
    force=10 * TUTORIAL_SPEED_STEP / TICK_SECONDS,
    cart_mass=10,
    pushes=(-1, 1),
)


def _spec(rig: Rig, last: tuple[Reading, Reading], period: int, upright: Event, wall_weight: float) -> Spec:
    return Spec(
        observations=(Reading("position", "m"), Reading("velocity", "m/s"), *last),
        action_space=spaces.Discrete(2),
        action_names=("left", "right"),
        controls=Controls(vertical=False),
        decision_period=period,
        max_ticks=500,
        state_fields=RIG_STATE,
        events=(
            upright,
            Event("points", 0, "Each point scored by standing upright near the centre.", "scoring points"),
            Event("fell", 0, "The pole falls.", "falling"),
            Event("hit_wall", wall_weight, "The cart reaches the end of the rail.", "crashing"),
        ),
        endings=(FELL, HIT_WALL, OUT_OF_TIME),
        settings=rig.settings,
        score=POINTS,
    )


CLASSIC = _spec(
    CLASSIC_RIG,
    (Reading("angle", "rad"), Reading("spin", "rad/s")),
    period=1,
    upright=Event("tick", 1, "Each fiftieth of a second that the round lasts.", "time passing"),
    wall_weight=0,
)
TUTORIAL = _spec(
    TUTORIAL_RIG,
    (Reading("spin_left", "rad/s"), Reading("angle_left", "°")),
    period=5,
    upright=Event("upright", 0.1, "Each tick with the pole within 20°.", "staying upright"),
    wall_weight=-75,
)


class Classic(CartPole):
    """Gymnasium's CartPole-v1."""

    def _first_pose(self, rows: Array, seeds: Array) -> Array:
        return (uniforms(seeds, 0, 4) * 2 - 1) * 0.05

    def _advance(self, actions: Array) -> None:
        # Gymnasium takes gravity's torque from before the tick's turn, and Pymunk from after it.
        each, turn = self._each, self._now["spin"] * TICK_SECONDS
        torque = self._masses[each] * self._lengths[each] * turn * (self.rig.gravity / 2)
        self._loads[POLE, each, ANGLE] = torque
        super()._advance(actions)

    def _judge(self) -> None:
        self._emit("tick", 1)
        self._judge_balancing()

    def observe(self, state: State) -> Array:
        return side_by_side(state["x"], state["velocity"], state["angle"], state["spin"])


class Tutorial(CartPole):
    """The Unity "Super Cart Pole" tutorial, where counter-clockwise is positive."""

    def _first_pose(self, rows: Array, seeds: Array) -> Array:
        return (uniforms(seeds, 0, 4) * 2 - 1) * (2, 0, np.radians(5), 0)

    def _judge(self) -> None:
        self._emit("upright", abs(self._now["angle"]) <= self.rig.fall_angle)
        self._judge_balancing()

    def observe(self, state: State) -> Array:
        return side_by_side(state["x"], state["velocity"], -state["spin"], -np.degrees(state["angle"]))
