"""A trained Outlearn model as a player."""

import onnxruntime

from outlearn.errors import UserError
from outlearn.levels import Stage, find_level, find_stage
from outlearn.players.base import Player
from outlearn.players.card import CARD_KEY, Contract, ModelCard
from outlearn.players.onnx_file import checked_actions, run_session
from outlearn.sim import Array, World


class PolicyPlayer(Player):
    def __init__(self, name: str, stage: Stage, session: onnxruntime.InferenceSession) -> None:
        self.card = card = ModelCard.parse(session.get_modelmeta().custom_metadata_map[CARD_KEY], name)
        if "sensing" in find_level(stage.level).option_names and card.contract.level == stage.level:
            stage = sensing_as(stage, card.sensing)
        if card.contract != Contract.of(stage):
            raise UserError(
                f"The model {name} was trained for {card.stage}, and does not fit what {stage.id} observes "
                f"and does. Use it on {card.stage}, or train one for {stage.id}."
            )
        description = f"trained on {card.stage} by {card.method} for {card.steps:,} steps"
        if card.rules_version != stage.spec.rules_version:
            description += ", under other rules"
        super().__init__(name, stage, description)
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


def sensing_as(stage: Stage, sensing: str | None) -> Stage:
    if stage.options.get("sensing") == sensing:
        return stage
    return find_stage(stage.id, **{**stage.options, "sensing": sensing})
