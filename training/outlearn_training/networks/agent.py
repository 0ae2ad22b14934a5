"""An actor and a critic behind one encoder."""

import torch
from torch import Tensor, nn

from outlearn.players.card import Network
from outlearn.players.memories import NEXT_MEMORY
from outlearn.runs.config import TrainingConfig
from outlearn.sim import Array
from outlearn_training.networks.encoder import Encoder
from outlearn_training.networks.layers import ACTIVATIONS, hidden_layers, linear
from outlearn_training.networks.memory import ACTOR, CRITIC, Memory, Recall, Tower
from outlearn_training.networks.scaling import ValueScale


class Agent(nn.Module):
    """The actor's scores are logits, branch after branch, or the means of a continuous action.

    One with memory needs a `Recall` wherever that may be given.
    """

    def __init__(self, config: TrainingConfig) -> None:
        super().__init__()
        self.spec = spec = config.stage.spec
        network = config.network
        self.encoder = Encoder(spec, network)
        if self.encoder.attention:
            nn.init.constant_(self.encoder.attention.queries, config.outlearn.initial_query)
        self._action_range, self.memory_size = network.action_range, network.memory_size
        width = self.encoder.width
        self.actor_layers = tower(network, width, len(spec.action_names), 0.01, ACTOR)
        self.critic_layers = tower(network, width, 1, 0 if network.scaled_value else 1, CRITIC)
        self.value_scale = ValueScale() if network.scaled_value else None
        if not spec.branches:
            self.log_std = nn.Parameter(torch.full(spec.action_shape, config.initial_std).log())

    def update_statistics(self, observations: Array) -> None:
        """Show the normalisers, if the config asks for them, a batch of observations."""
        self.encoder.update_statistics(torch.as_tensor(observations))

    def actor(self, observations: Tensor, recall: Recall | None = None) -> Tensor:
        return self._scores(self.encoder(observations), observations, recall)

    def scores_and_value(self, observations: Tensor, recall: Recall | None = None) -> tuple[Tensor, Tensor]:
        features = self.encoder(observations)
        return self._scores(features, observations, recall), self.value(features, recall)

    def value(self, features: Tensor, recall: Recall | None = None) -> Tensor:
        value = self.critic_layers(features, recall)
        return self.value_scale(value) if self.value_scale else value

    def _scores(self, features: Tensor, observations: Tensor, recall: Recall | None) -> Tensor:
        scores = self.actor_layers(features, recall)
        if self._action_range != 1:
            scores = scores / self._action_range
        return self.turned(scores, observations)

    def turned(self, scores: Tensor, observations: Tensor) -> Tensor:
        """From the frame in which the level observes to the one in which it acts."""
        if not self.spec.heading_first:
            return scores
        ahead = observations[:, :2]
        left = torch.stack((-ahead[:, 1], ahead[:, 0]), dim=1)
        return scores[:, :1] * ahead + scores[:, 1:] * left

    def likeliest(self, scores: Tensor) -> Tensor:
        if not self.spec.branches:
            return scores.clamp(-1, 1)
        choices = [branch.argmax(dim=1) for branch in scores.split(list(self.spec.branches), dim=1)]
        return torch.stack(choices, dim=1).reshape(-1, *self.spec.action_shape)

    def forward(self, observations: Tensor, memory: Tensor | None = None) -> dict[str, Tensor]:
        """The inputs and outputs of the ONNX file, whose `memory` is the actor's and then the critic's."""
        recall = None if memory is None else Recall(list(memory.split(self.memory_size, dim=1)))
        scores, value = self.scores_and_value(observations, recall)
        outputs = {"action": self.likeliest(scores)}
        if self.spec.branches:
            branches = scores.split(list(self.spec.branches), dim=1)
            outputs["probabilities"] = torch.cat([branch.softmax(dim=1) for branch in branches], dim=1)
        else:
            outputs["spread"] = self.log_std.exp().expand_as(scores)
        outputs |= {"value": value[:, 0]} | self.encoder.outputs(observations)
        return outputs | {NEXT_MEMORY: torch.cat(recall.states, dim=1)} if recall else outputs


def tower(network: Network, inputs: int, outputs: int, last_gain: float, owner: int | None = None) -> Tower:
    """With an `owner`, it has any memory that the network asks for, after its hidden layers."""
    layers = Tower(*hidden_layers((inputs, *network.layers), ACTIVATIONS[network.activation]))
    width = network.layers[-1]
    if network.memory_size and owner is not None:
        layers.append(memory := Memory(width, network.memory_size, owner))
        width = memory.width
    return layers.append(linear(width, outputs, last_gain))
