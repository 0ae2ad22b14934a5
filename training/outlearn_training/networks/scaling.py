"""Brings observations and returns of any size to one that a network learns well."""

import torch
from torch import Tensor, nn

NORMALISED_LIMIT = 5.0
VALUE_SCALE_SHARE = 0.2  # that each round has in the running size of the returns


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
