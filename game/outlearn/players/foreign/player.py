"""A stranger's graph as a player, once it is known what to feed it."""

from collections.abc import Callable

import numpy as np

from outlearn.levels import Stage
from outlearn.players.base import Player
from outlearn.players.baselines import RandomPlayer
from outlearn.players.foreign.answers import find_decoding, wanted
from outlearn.players.foreign.graph import Feeds, Graph
from outlearn.players.onnx_file import checked_actions
from outlearn.sim import Array, World

# Not a size that any action has, so that a constant output cannot pass for one row an arena.
TRIAL_ARENAS = 7
TRIAL_DECISIONS = 4
SAMPLING_TRIALS = 8


class ForeignPlayer(Player):
    """Tries the graph on real observations at once, so that a misfit is refused before play begins."""

    def __init__(self, graph: Graph, stage: Stage, feeds: Callable[[World], Feeds], contract: str) -> None:
        self._graph, self._feeds = graph, feeds
        world = _world_in_play(stage, TRIAL_DECISIONS)
        answers = graph.try_out(feeds(world))
        decoding = find_decoding(stage.spec, answers)
        if decoding is None:
            given = ", ".join(f"{values.shape[1]} in {name!r}" for name, values in list(answers.items())[:5])
            raise graph.refusal(
                f"has no output that fits {stage.id}, which needs {wanted(stage.spec)} (it gives {given})",
                "Export its actions or its scores",
            )
        self._decoding = decoding
        outputs = ", ".join(map(repr, decoding.outputs))
        description = f"an outside model, assumed to be {contract}; {outputs} read as {decoding.meaning}"
        super().__init__(graph.name, stage, description)
        self.plain_description = "a model that was trained with another program"
        self.act(world)

    def act(self, world: World) -> Array:
        values = self._answers(self._feeds(world))
        # A score of minus infinity is a common way to rule an action out.
        if values.shape[1] != self._decoding.width or not (values < np.inf).all():
            cause = "gave NaN, infinity or an answer of another size"
            raise self._graph.refusal(cause, "Check that its training did not diverge, and export it again")
        return checked_actions(self._decoding.to_actions(values), world.spec, world.arenas, self.name)

    def samples(self) -> bool:
        """Whether the outputs that are read vary for the same observations.

        A trained policy is often sure of itself in mid-episode, so it is asked about first decisions too.
        """
        for decisions in (0, TRIAL_DECISIONS):
            feeds = self._feeds(_world_in_play(self.stage, decisions))
            first = self._answers(feeds)
            for _ in range(SAMPLING_TRIALS):
                if not np.array_equal(first, self._answers(feeds), equal_nan=True):
                    return True
        return False

    def _answers(self, feeds: Feeds) -> Array:
        return np.hstack(list(self._graph.run(feeds, self._decoding.outputs).values()))


def _world_in_play(stage: Stage, decisions: int) -> World:
    world = stage.world(TRIAL_ARENAS)
    world.reset(range(TRIAL_ARENAS))
    for _ in range(decisions):
        world.step(RandomPlayer(stage).act(world))
    return world
