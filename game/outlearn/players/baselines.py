"""Players that learned nothing: random actions and hand-written scripts."""

from collections import deque
from collections.abc import Callable

import numpy as np

from outlearn.errors import UserError
from outlearn.levels import Stage, find_level
from outlearn.players.base import Player
from outlearn.players.names import KEYBOARD_SCRIPT, RANDOM, SCRIPTED
from outlearn.sim import TICK_SECONDS, Array, State, World
from outlearn.sim.seeds import uniform

# Far from the levels' own streams, so that a player's luck is unrelated to the layout.
RANDOM_STREAM, LAPSE_STREAM = 1000, 1001
LAPSE_TICKS = 5


def has_script(stage: Stage) -> bool:
    return find_level(stage.level).script is not None


def _given(script: Callable[..., Array] | None, stage: Stage) -> Callable[..., Array]:
    if script is None:
        raise UserError(
            f"{stage.title} has no scripted player. Name random, or a model that you have trained."
        )
    return script


class RandomPlayer(Player):
    def __init__(self, stage: Stage) -> None:
        super().__init__(RANDOM, stage, "random actions")
        self.plain_description = "moves at random"

    def act(self, world: World) -> Array:
        spec, state = world.spec, world.state
        parts = int(np.prod(spec.action_shape))
        indices = state["tick"][:, None] * parts + np.arange(parts)
        draws = uniform(state["seed"][:, None], RANDOM_STREAM, indices)
        actions = draws * spec.branches if spec.branches else draws * 2 - 1
        return actions.astype(spec.action_space.dtype).reshape(-1, *spec.action_shape)


class ScriptedPlayer(Player):
    def __init__(self, stage: Stage) -> None:
        super().__init__(SCRIPTED, stage, "a scripted controller, not a trained one")
        self.plain_description = "follows fixed rules, and learned nothing"
        self._script = _given(find_level(stage.level).script, stage)

    def act(self, world: World) -> Array:
        return self._script(world)


class KeyboardScript(Player):
    """A script with a person's handicaps: arrow keys only, a reaction delay, and lapses.

    In a `lapse_rate` share of tenths of a second, it holds random keys.
    """

    def __init__(self, stage: Stage, delay_seconds: float = 0.2, lapse_rate: float = 0.0) -> None:
        super().__init__(KEYBOARD_SCRIPT, stage, f"a keyboard script, {delay_seconds * 1000:.0f} ms late")
        self.plain_description = "follows fixed rules, with arrow keys and slow reactions"
        self.period = 1
        self._script = _given(find_level(stage.level).keyboard_script, stage)
        self._lapse_rate = lapse_rate
        delay_ticks = int(np.ceil(delay_seconds / TICK_SECONDS))
        self._seen: deque[State] = deque(maxlen=delay_ticks + 1)
        self._held: deque[Array] = deque(maxlen=delay_ticks)

    def act(self, world: World) -> Array:
        state = world.state
        if not state["tick"].any():
            self._seen.clear()
            self._held.clear()
        self._seen.append(state.copy())
        keys = self._script(world, self._seen[0], np.reshape(self._held, (-1, world.arenas, 2)))
        indices = state["tick"][:, None] // LAPSE_TICKS * 3 + np.arange(3)
        draws = uniform(state["seed"][:, None], LAPSE_STREAM, indices)
        keys = np.where(draws[:, :1] < self._lapse_rate, np.floor(draws[:, 1:] * 3) - 1, keys)
        self._held.append(keys)
        return world.steer(keys)
