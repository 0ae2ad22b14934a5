"""A trained Outlearn model as a player."""

import hashlib
from weakref import WeakKeyDictionary

import numpy as np
import onnxruntime

from outlearn.errors import UserError
from outlearn.levels import Stage, find_level, with_sensing
from outlearn.levels.stage import SENSING
from outlearn.players.base import Player
from outlearn.players.card import CARD_KEY, MAX_UNITS, Contract, ModelCard
from outlearn.players.memories import MEMORY, NEXT_MEMORY, ArenaMemories
from outlearn.players.onnx_file import checked_actions, run_session
from outlearn.players.origin import Origin
from outlearn.sim import Array, World

PROBES = 16  # observations, whose answers tell one network from another


class PolicyPlayer(Player):
    card: ModelCard

    def __init__(
        self, name: str, stage: Stage, session: onnxruntime.InferenceSession, origin: Origin | None = None
    ) -> None:
        card = ModelCard.parse(session.get_modelmeta().custom_metadata_map[CARD_KEY], name)
        if origin and card.version == 1:
            card = card.model_copy(update=origin.origin_fields())
        self.card = card
        if find_level(stage.level).sensings and card.contract.level == stage.level:
            stage = with_sensing(stage, card.options.get(SENSING))
        if stage.is_simple and card.contract.level == stage.level:
            if changes := card.contract.changes_in(stage):
                raise UserError(
                    f"The model {name} was trained on {card.stage}, and does not fit {stage.title} "
                    f"as it is now: {changes}. Undo that, or train a new one."
                )
        elif card.contract != Contract.of(stage):
            raise UserError(
                f"The model {name} was trained for {card.stage}, and does not fit what {stage.id} observes "
                f"and does. Use it on {card.stage}, or train one for {stage.id}."
            )
        super().__init__(name, stage, _description(card, stage))
        self.period = card.contract.decision_period
        self.physics = stage.spec.changed_physics(card.physics)
        self._session = session
        self._outputs = [output.name for output in session.get_outputs()]
        inputs = {each.name: each.shape for each in session.get_inputs()}
        self.memory_width = _memory_width(inputs[MEMORY], name) if MEMORY in inputs else 0
        self._memories: WeakKeyDictionary[World, ArenaMemories] = WeakKeyDictionary()

    def act(self, world: World) -> Array:
        observations = world.observe(world.state)
        if not self.memory_width:
            return self.decide(observations)
        if world not in self._memories:
            self._memories[world] = ArenaMemories(len(observations), self.memory_width, self.period)
        memories = self._memories[world]
        inputs = self._inputs(observations, memories.recall(world.state))
        actions, memories.following = run_session(self._session, self.name, ["action", NEXT_MEMORY], inputs)
        return checked_actions(actions, self.stage.spec, len(observations), self.name)

    def decide(self, observations: Array) -> Array:
        """A model with memory takes each observation for the first of a round."""
        (actions,) = run_session(self._session, self.name, ["action"], self._inputs(observations, None))
        return checked_actions(actions, self.stage.spec, len(observations), self.name)

    def inspect(self, observations: Array, memory: Array | None = None) -> dict[str, Array]:
        """Every output for a batch: `action`, `value` [batch], and where the model has them,
        `probabilities` or `q_values` [batch, choice], `attention` [batch, head, item] and `next_memory`."""
        results = run_session(self._session, self.name, self._outputs, self._inputs(observations, memory))
        return dict(zip(self._outputs, results, strict=True))

    def _inputs(self, observations: Array, memory: Array | None) -> dict[str, Array]:
        if not self.memory_width:
            return {"obs": observations}
        blank = np.zeros((len(observations), self.memory_width), np.float32)
        return {"obs": observations, MEMORY: blank if memory is None else blank + memory}

    def fingerprint(self) -> str:
        """Equal for two models of one network and its weights, whatever their names and cards say."""
        shape = PROBES, len(self.stage.spec.observations)
        answers = self.inspect(np.random.default_rng(0).random(shape, np.float32))
        return hashlib.sha256(b"".join(np.asarray(each).tobytes() for each in answers.values())).hexdigest()


def _memory_width(shape: list[object], name: str) -> int:
    match shape:
        case [_, int(width)] if 0 < width <= 2 * MAX_UNITS:
            return width
    raise UserError(f"The model {name} has a memory of the shape {shape}. Export it again.")


def _description(card: ModelCard, stage: Stage) -> str:
    own_training = f"trained on {card.stage} by {card.method} for {card.steps:,} steps"
    if physics := card.physics_text:
        own_training += f" with {physics}"
    if card.rules_version != stage.spec.rules_version:
        own_training += ", under other rules"
    return "; ".join([own_training, *card.lineage.phrases()])
