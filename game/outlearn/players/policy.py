"""A trained Outlearn model as a player."""

import hashlib

import numpy as np
import onnxruntime

from outlearn.errors import UserError
from outlearn.levels import Stage, find_level, with_sensing
from outlearn.levels.stage import SENSING
from outlearn.players.base import Player
from outlearn.players.card import CARD_KEY, Contract, ModelCard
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

    def act(self, world: World) -> Array:
        return self.decide(world.observe(world.state))

    def decide(self, observations: Array) -> Array:
        (actions,) = run_session(self._session, self.name, ["action"], {"obs": observations})
        return checked_actions(actions, self.stage.spec, len(observations), self.name)

    def inspect(self, observations: Array) -> dict[str, Array]:
        """Every output for a batch: `action`, `value` [batch], and where the model has them,
        `probabilities` [batch, choice] and `attention` [batch, head, item]."""
        results = run_session(self._session, self.name, self._outputs, {"obs": observations})
        return dict(zip(self._outputs, results, strict=True))

    def fingerprint(self) -> str:
        """Equal for two models of one network and its weights, whatever their names and cards say."""
        shape = PROBES, len(self.stage.spec.observations)
        answers = self.inspect(np.random.default_rng(0).random(shape, np.float32))
        return hashlib.sha256(b"".join(np.asarray(each).tobytes() for each in answers.values())).hexdigest()


def _description(card: ModelCard, stage: Stage) -> str:
    own_training = f"trained on {card.stage} by {card.method} for {card.steps:,} steps"
    if physics := card.physics_text:
        own_training += f" with {physics}"
    if card.rules_version != stage.spec.rules_version:
        own_training += ", under other rules"
    return "; ".join([own_training, *card.lineage.phrases()])
