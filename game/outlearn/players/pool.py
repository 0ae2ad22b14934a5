"""Several opponents as one."""

import math
from collections.abc import Sequence

import numpy as np

from outlearn.players.base import Player
from outlearn.sim import Array, World


class Pool(Player):
    """The seed chooses one for each match. Each gets two seeds running, and so plays both seats."""

    def __init__(self, players: Sequence[Player]) -> None:
        super().__init__(
            ", ".join(player.name for player in players), players[0].stage, "a pool of opponents"
        )
        self.period = math.gcd(*(player.period for player in players))
        self._players = players
        self._actions: list[Array] = []

    def act(self, world: World) -> Array:
        tick = int(world.state["tick"].max())
        self._actions = [
            self._actions[index] if self._actions and tick % player.period else player.act(world)
            for index, player in enumerate(self._players)
        ]
        chosen = world.state["seed"] // 2 % len(self._players)
        return np.stack(self._actions)[chosen, np.arange(world.arenas)]
