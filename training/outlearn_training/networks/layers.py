"""Stacks of plain layers, as every network here builds them."""

from collections.abc import Sequence
from itertools import pairwise

from torch import nn

ACTIVATIONS: dict[str, type[nn.Module]] = {"silu": nn.SiLU, "relu": nn.ReLU, "tanh": nn.Tanh}


def hidden_layers(widths: Sequence[int], activation: type[nn.Module] = nn.SiLU) -> nn.Sequential:
    layers = nn.Sequential()
    for inputs, units in pairwise(widths):
        layers.extend((linear(inputs, units, gain=2**0.5), activation()))
    return layers


def linear(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer
