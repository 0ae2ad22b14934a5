"""Unity ML-Agents exports, for the two scenes that Outlearn reproduces."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from outlearn.levels import Stage
from outlearn.levels.sorter.world import (
    ROOM_RADIUS,
    SLOT_DIRECTIONS,
    SLOTS,
    TILE_CENTRE_RADIUS,
    UNITY_FRICTION,
    in_own_frame,
)
from outlearn.players.foreign.graph import Feeds, Graph
from outlearn.players.foreign.player import ForeignPlayer
from outlearn.sim import Array, World

MASKS, MEMORY = "action_masks", "recurrent_in"
SAMPLED, LIKELIEST = "discrete_actions", "deterministic_discrete_actions"


class SorterSensors:
    """What Unity's Sorter agent senses. Its x and z are our x and y, and headings agree."""

    def __init__(self) -> None:
        self._last_pose = np.zeros(4)

    def __call__(self, world: World) -> list[Array]:
        state = world.state
        position, heading = np.stack((state["x"], state["y"]), 1), state["heading"]

        tiles = np.zeros((world.arenas, SLOTS, SLOTS + 3), np.float32)
        arena, slot = np.nonzero(state["numbers"])
        row = (np.cumsum(state["numbers"] > 0, axis=1) - 1)[arena, slot]
        tiles[arena, row, state["numbers"][arena, slot]] = 1
        # As in Unity, the position overwrites the mark of tile 20.
        offsets = SLOT_DIRECTIONS[slot] * TILE_CENTRE_RADIUS - position[arena]
        tiles[arena, row, SLOTS : SLOTS + 2] = offsets / ROOM_RADIUS
        tiles[arena, row, SLOTS + 2] = state["visited"][arena, slot]

        body = np.zeros((world.arenas, 10))  # a place and an unturned quaternion, then a velocity
        body[:, 6] = 1
        body[:, 7], body[:, 9] = in_own_frame(state["vx"], state["vy"], heading)

        pose = np.column_stack((position / ROOM_RADIUS, np.sin(heading), np.cos(heading)))
        before = self._last_pose if self._last_pose.shape == pose.shape else np.zeros_like(pose)
        self._last_pose = pose
        before = np.where(state["tick"][:, None] > 0, before, 0)
        return [tiles, body, np.hstack((before, pose))]


def _tutorial_sensors(world: World) -> list[Array]:
    return [world.observe(world.state)]


@dataclass(frozen=True)
class _Scene:
    title: str
    played_on: str  # a stage, or a level for all of its stages
    shapes: tuple[tuple[int, ...], ...]
    sensors: Callable[[], Callable[[World], list[Array]]]
    unwanted_output: str  # an export has both its likeliest actions and sampled ones
    physics: Mapping[str, float] = field(default_factory=dict)  # where Unity's differ from the stage's


_SCENES = (
    _Scene("the Super Cart Pole tutorial", "cartpole/tutorial", ((4,),), lambda: _tutorial_sensors, SAMPLED),
    # Unity samples by default, and its Sorter model finishes more full rooms that way.
    _Scene(
        f"Unity's Sorter, which has friction={UNITY_FRICTION}, sampling its actions",
        "sorter",
        ((20, 23), (10,), (8,)),
        SorterSensors,
        LIKELIEST,
        {"friction": UNITY_FRICTION},
    ),
)


def made(graph: Graph) -> bool:
    return "version_number" in graph.outputs or {"obs_0", MASKS} <= graph.inputs.keys()


def player(graph: Graph, stage: Stage) -> ForeignPlayer:
    if MEMORY in graph.inputs:
        raise graph.refusal("is an ML-Agents export with memory", "Train it without the `memory` setting")
    observations = sorted(graph.inputs.keys() - {MASKS})
    shapes = tuple(graph.inputs[tensor] for tensor in observations)
    scene = next((scene for scene in _SCENES if scene.shapes == shapes), None)
    if scene is None:
        raise graph.refusal(
            f"is an ML-Agents export for an unknown scene, which observes {[list(s) for s in shapes[:5]]}",
            "Only those for the Super Cart Pole tutorial and for the Sorter can play here",
        )
    if scene.played_on not in (stage.id, stage.level):
        cause = f"is an ML-Agents export whose observations are not those of {stage.id}"
        raise graph.refusal(cause, f"Use it on {scene.played_on}")
    choices = sum(stage.spec.branches)
    if MASKS not in graph.inputs or graph.width(MASKS) != choices:
        cause = f"is an ML-Agents export whose actions are not the discrete ones of {stage.id}"
        raise graph.refusal(cause, f"Train it with branches of size {list(stage.spec.branches)}")
    if {SAMPLED, LIKELIEST} <= set(graph.outputs):
        graph.outputs.remove(scene.unwanted_output)
    sense = scene.sensors()

    def feeds(world: World) -> Feeds:
        return {**dict(zip(observations, sense(world), strict=True)), MASKS: np.ones((world.arenas, choices))}

    model = ForeignPlayer(graph, stage, feeds, f"an ML-Agents export for {scene.title}")
    model.plain_description = "a model that was trained in Unity, with ML-Agents"
    model.physics = dict(scene.physics)
    return model
