"""The network that every method trains and that becomes the ONNX file."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import ceil

import torch
from torch import Tensor, nn

from outlearn.runs.config import TrainingConfig
from outlearn.sim import Array, ItemSet, Spec

ACTIVATIONS: dict[str, type[nn.Module]] = {"silu": nn.SiLU, "relu": nn.ReLU, "tanh": nn.Tanh}
NORMALISED_LIMIT = 5.0
VALUE_SCALE_SHARE = 0.2  # that each round has in the running size of the returns
FEWEST_HEADS = 6
# Twenty items must be told apart after a few dozen small steps of the optimiser.
ATTENTION_SHARPNESS = 300.0
_ABSENT = -1e6


class Normaliser(nn.Module):
    """Scales each column by the statistics of all that `update` has been shown."""

    count: Tensor
    mean: Tensor
    variance: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("count", torch.zeros(()))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    def update(self, batch: Tensor) -> None:
        self.count += len(batch)
        share = len(batch) / self.count
        mean = batch.mean(0)
        variance, shift = (batch - mean).square().mean(0), mean - self.mean
        self.variance += share * (variance - self.variance + (1 - share) * shift**2)
        self.mean += share * shift

    def forward(self, batch: Tensor) -> Tensor:
        # The floor keeps a column that has hardly varied yet from swamping the rest when it does.
        scaled = (batch - self.mean) * torch.rsqrt(self.variance + 1e-4)
        return scaled.clamp(-NORMALISED_LIMIT, NORMALISED_LIMIT)


class ValueScale(nn.Module):
    """Lets the critic learn in units of the returns' own size, and still answer in the reward's."""

    size: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("size", torch.ones(1))

    @torch.no_grad()
    def update(self, returns: Tensor, last_layer: nn.Module) -> None:
        """The critic's last layer changes the other way, so that its answers stay as they are."""
        share = VALUE_SCALE_SHARE if any(weights.any() for weights in last_layer.parameters()) else 1
        size = ((1 - share) * self.size.square() + share * returns.square().mean()).sqrt().clamp(min=1e-4)
        for weights in last_layer.parameters():
            weights.mul_(self.size / size)
        self.size.copy_(size)

    def forward(self, values: Tensor) -> Tensor:
        return values * self.size


class SetAttention(nn.Module):
    """Learns queries for what an item is. Each has a head for every choice of signs for its weights.

    With queries of zero every item counts alike, and with large ones each head picks out one extreme.
    The order of the rows never matters.
    No sign is favoured, and none can be lost: a lone head can lock onto the wrong extreme, and stall.
    `paired` keeps only each query's own signs and their opposite, and spends the heads on more queries.
    """

    def __init__(self, items: ItemSet, paired: bool) -> None:
        super().__init__()
        self.items = items
        keys = items.key_width - 1
        signs = list(product((1.0, -1.0), repeat=keys))
        self._signs = torch.tensor([signs[0], signs[-1]] if paired else signs)[:, None]
        self.queries = nn.Parameter(torch.zeros(ceil(FEWEST_HEADS / len(self._signs)), keys))
        self.width = len(self._signs) * len(self.queries) * items.width

    def weights(self, rows: Tensor) -> Tensor:
        """[batch, head, item], from rows of [batch, item, column]."""
        columns = rows.transpose(1, 2)
        present, keys = columns[:, :1], columns[:, 1 : self.items.key_width]
        logits = ((self._signs * self.queries).flatten(0, 1) * ATTENTION_SHARPNESS) @ keys
        return torch.softmax(logits + (1 - present) * _ABSENT, dim=2)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.bmm(self.weights(rows), rows).flatten(1)


class Encoder(nn.Module):
    """From an observation to what the actor and the critic read."""

    def __init__(self, spec: Spec, normalise: bool, paired: bool = False) -> None:
        super().__init__()
        items = spec.item_set
        self.plain_width = len(spec.observations) - (items.count * items.width if items else 0)
        self.normaliser = Normaliser(self.plain_width) if normalise else None
        self.attention = SetAttention(items, paired) if items else None
        self.width = self.plain_width + (self.attention.width if self.attention else 0)

    def rows(self, observations: Tensor) -> Tensor:
        assert self.attention
        items = self.attention.items
        return observations[:, self.plain_width :].reshape(-1, items.count, items.width)

    def forward(self, observations: Tensor) -> Tensor:
        plain = observations[:, : self.plain_width] if self.attention else observations
        if self.normaliser:
            plain = self.normaliser(plain)
        if self.attention:
            return torch.cat((plain, self.attention(self.rows(observations))), dim=1)
        return plain


class Agent(nn.Module):
    """A separate actor and critic behind one encoder.

    The actor's scores are logits, branch after branch, or the means of a continuous action.
    """

    def __init__(self, config: TrainingConfig) -> None:
        super().__init__()
        self.spec = spec = config.stage.spec
        network = config.network
        self.encoder = Encoder(spec, network.normalize, paired=network.attention_signs == "paired")
        if self.encoder.attention:
            nn.init.constant_(self.encoder.attention.queries, config.outlearn.initial_query)
        self._action_range = network.action_range
        widths = self.encoder.width, *network.layers
        activation = ACTIVATIONS[network.activation]
        self.actor_layers = _layers(widths, activation, len(spec.action_names), last_gain=0.01)
        self.critic_layers = _layers(widths, activation, 1, last_gain=0 if network.scaled_value else 1)
        self.value_scale = ValueScale() if network.scaled_value else None
        if not spec.branches:
            self.log_std = nn.Parameter(torch.full(spec.action_shape, config.initial_std).log())

    def update_statistics(self, observations: Array) -> None:
        """Show the normaliser, if the config asks for one, a batch of observations."""
        if self.encoder.normaliser:
            self.encoder.normaliser.update(torch.as_tensor(observations[:, : self.encoder.plain_width]))

    def actor(self, observations: Tensor) -> Tensor:
        return self._scores(self.encoder(observations), observations)

    def scores_and_value(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        features = self.encoder(observations)
        return self._scores(features, observations), self.value(features)

    def value(self, features: Tensor) -> Tensor:
        value = self.critic_layers(features)
        return self.value_scale(value) if self.value_scale else value

    def _scores(self, features: Tensor, observations: Tensor) -> Tensor:
        scores = self.actor_layers(features)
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

    def forward(self, observations: Tensor) -> dict[str, Tensor]:
        """The outputs of the ONNX file."""
        scores, value = self.scores_and_value(observations)
        if self.spec.branches:
            branches = scores.split(list(self.spec.branches), dim=1)
            choices = torch.stack([branch.argmax(dim=1) for branch in branches], dim=1)
            outputs = {
                "action": choices.reshape(-1, *self.spec.action_shape),
                "probabilities": torch.cat([branch.softmax(dim=1) for branch in branches], dim=1),
            }
        else:
            outputs = {"action": scores.clamp(-1, 1), "spread": self.log_std.exp().expand_as(scores)}
        outputs["value"] = value[:, 0]
        if self.encoder.attention:
            outputs["attention"] = self.encoder.attention.weights(self.encoder.rows(observations))
        return outputs


def _layers(
    widths: Sequence[int], activation: type[nn.Module], outputs: int, last_gain: float
) -> nn.Sequential:
    layers = nn.Sequential()
    for inputs, units in pairwise(widths):
        layers.extend((_linear(inputs, units, gain=2**0.5), activation()))
    return layers.append(_linear(widths[-1], outputs, last_gain))


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer
