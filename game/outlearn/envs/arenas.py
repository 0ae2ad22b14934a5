"""What every kind of environment shares."""

import time
from collections.abc import Mapping, Sequence
from copy import deepcopy
from os import PathLike
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from outlearn.errors import UserError, unknown
from outlearn.levels.opening import open_stage
from outlearn.levels.portable import PortableStage
from outlearn.levels.stage import FILE_LEVEL
from outlearn.sim import TICK_SECONDS, Array, World
from outlearn.sim.actions import legal_actions
from outlearn.sim.journal import Journal
from outlearn.sim.seeds import TRAINING_SEEDS

if TYPE_CHECKING:
    from outlearn.ui.export.camera_process import RemoteCamera
    from outlearn.ui.export.pictures import Camera

RENDER_MODES = ["human", "rgb_array"]
Info = dict[str, Any]


class Arenas:
    """A world, its parameters and its pictures."""

    metadata: dict[str, Any]
    np_random: np.random.Generator

    def __init__(
        self,
        arenas: int,
        level: str,
        stage: str | int | None = None,
        parameters: Mapping[str, float] | None = None,
        render_mode: str | None = None,
        opponent: str | PathLike[str] | None = None,
        path: str | PathLike[str] | type | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", render_mode, RENDER_MODES)
        is_misplaced = path is not None and level != FILE_LEVEL
        if is_misplaced or (level == FILE_LEVEL and path is None and stage is None):
            raise UserError('outlearn/File-v0, and no other, takes a level\'s file, as in path="lander.py".')
        self.stage = open_stage(path or (level if stage is None else f"{level}/{stage}"), **options)
        self.render_mode = render_mode
        if opponent is not None and not self.stage.spec.is_duel:
            raise UserError(f"{self.stage.id} has one seat, so it takes no opponent. Leave it out.")
        self._opponent = None if opponent is None else str(opponent)
        self._seat_opponent()
        self._journal = self._new_journal(arenas)
        self._step_seconds = self.stage.spec.decision_period * TICK_SECONDS
        # Gymnasium's tools take only a whole number.
        self.metadata = {**self.metadata, "render_fps": round(1 / self._step_seconds)}
        self._started = False
        self._cameras: dict[int, RemoteCamera] = {}  # by arena
        self._window: Camera | None = None
        self._next_frame_at = 0.0
        self._parameters: dict[str, float] = {}
        self.set_parameters(parameters or {})

    def __getstate__(self) -> Info:
        """For `deepcopy` and `pickle`. A copy opens a window of its own."""
        return {
            **self.__dict__,
            "stage": PortableStage.of(self.stage),
            "_journal": (self.world.arenas, self._journal.history()),
            "_window": None,
            "_next_frame_at": 0.0,
        }

    def __setstate__(self, attributes: Info) -> None:
        self.__dict__.update(attributes)
        arenas, history = attributes["_journal"]
        self.stage = attributes["stage"].open()
        self._seat_opponent()
        self._journal = self._new_journal(arenas)
        self._journal.repeat(history)

    def _seat_opponent(self) -> None:
        if self.stage.spec.is_duel:
            from outlearn.runs.models import (  # slow, and only duels need it
                against,
                lasting_name,
                usual_opponent,
            )

            self._opponent = lasting_name(self._opponent or usual_opponent(self.stage), self.stage)
            self.stage = against(self.stage, self._opponent)

    def _new_journal(self, arenas: int) -> Journal:
        world = self._new_world(arenas)
        if self.render_mode is None:
            world.skip_pictures()
        return Journal(world)

    def _new_world(self, arenas: int) -> World:
        return self.stage.world(arenas)

    @property
    def world(self) -> World:
        """For reading. A seeded reset or a copy can put another in its place."""
        return self._journal.world

    def set_parameters(self, parameters: Mapping[str, float]) -> None:
        """Change environment parameters for every episode that starts from now on."""
        for name, value in parameters.items():
            self.stage.spec.parameter(name).check(value)
        self._parameters.update(parameters)

    def _spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        """Copies, because a space holds the generator of its samples."""
        return deepcopy((self.stage.spec.observation_space, self.stage.spec.action_space))

    def _take_options(self, options: Info | None, *also_known: str) -> None:
        for name in (options or {}).keys() - {"parameters", *also_known}:
            raise unknown("reset option", name, ("parameters", *also_known))
        self.set_parameters((options or {}).get("parameters", {}))

    def _start(self, rows: Array, seeds: Sequence[int | None] | None = None) -> None:
        """A given seed is the game's round of that seed. The others are rounds kept for training."""
        chosen = self.np_random.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop, len(rows), np.uint64)
        for index, seed in enumerate(seeds or ()):
            if seed is not None:
                chosen[index] = seed
        # Only a new world repeats a run to the last bit, but it costs more than reusing one.
        fresh = not self._started or (seeds is not None and len(rows) == len(self.world.state))
        if fresh and self._started:
            self._journal = self._new_journal(self.world.arenas)
        self._journal.reset(chosen, None if fresh else rows, self._parameters)
        self._started = True

    def _play(self, actions: Any) -> Array:
        """Hold the actions for one decision, and return each arena's reward."""
        if not self._started:
            raise ResetNeeded("Call reset() before step().")
        world = self.world
        events = self._journal.step(legal_actions(world.spec, actions, len(world.state)))
        return np.add.reduce(world.reward_terms(events))

    def _observe(self) -> Array:
        """The observations to hand back, which is also when a watching human gets a new frame."""
        if self.render_mode == "human":
            self._show()
        world = self.world
        return world.observe(world.state)

    def _show(self) -> None:
        from outlearn.ui.export.pictures import Camera

        self._window = self._window or Camera(self.stage, visible=True)
        self._window.frame(self.world.state[0])
        time.sleep(max(self._next_frame_at - time.monotonic(), 0))
        self._next_frame_at = time.monotonic() + self._step_seconds

    def _result(self, row: int) -> Info:
        outcome = self.world.outcome(row)
        return {
            "success": outcome.success,
            "is_success": outcome.success,  # the name under which Stable-Baselines3 logs a success rate
            "score": outcome.score,
            "seconds": outcome.seconds,
            "cause": outcome.cause,
        }

    def _picture(self, row: int) -> Array:
        from outlearn.ui.export.camera_process import RemoteCamera

        if not self._started:
            raise ResetNeeded("Call reset() before render().")
        if row not in self._cameras:
            self._cameras[row] = RemoteCamera(self.stage)
        return self._cameras[row].frame(self.world.state[row])

    def _close_window(self) -> None:
        if self._window:
            self._window.close()
            self._window = None
