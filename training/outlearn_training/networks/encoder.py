"""From an observation to what the actor and the critic read."""

import torch
from torch import Tensor, nn

from outlearn.players.card import Network
from outlearn.sim import Spec
from outlearn_training.networks.attention import LearnedAttention, SignedAttention
from outlearn_training.networks.scaling import Normaliser


class Encoder(nn.Module):
    def __init__(self, spec: Spec, network: Network) -> None:
        super().__init__()
        heads, width = network.attention_heads, len(spec.observations)
        items = None if heads else spec.item_set
        read = spec.all_lists if heads else spec.all_lists[-1:] if items else ()
        edges = [0, *(edge for each in read for edge in (each.first, each.columns.stop)), width]
        self._spans = [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b] or [(0, 0)]
        self.plain_width = sum(stop - start for start, stop in self._spans)
        self.normaliser = Normaliser(self.plain_width) if network.normalize and self.plain_width else None
        self.attention = SignedAttention(items, network.attention_signs == "paired") if items else None
        lists = [LearnedAttention(each, self.plain_width, heads, network.normalize) for each in read if heads]
        self.lists = nn.ModuleList(lists)
        self._readers = lists
        self._has_rows = bool(read)
        self.width = self.plain_width + sum(each.width for each in (self.attention, *lists) if each)

    def update_statistics(self, observations: Tensor) -> None:
        if self.normaliser:
            self.normaliser.update(self._plain(observations))
        for reader in self._readers:
            reader.update_statistics(observations)

    def forward(self, observations: Tensor) -> Tensor:
        own = self._own(observations)
        if self.attention:
            return torch.cat((own, self.attention(self._items(observations))), dim=1)
        if self._readers:
            return torch.cat((own, *(reader(observations, own)[0] for reader in self._readers)), dim=1)
        return own

    def outputs(self, observations: Tensor) -> dict[str, Tensor]:
        """For the ONNX file: any attention as [batch, head, item], list after list."""
        if self.attention:
            return {"attention": self.attention.weights(self._items(observations))}
        if self._readers:
            own = self._own(observations)
            return {"attention": torch.cat([reader(observations, own)[1] for reader in self._readers], dim=2)}
        return {}

    def _own(self, observations: Tensor) -> Tensor:
        plain = self._plain(observations)
        return self.normaliser(plain) if self.normaliser else plain

    def _plain(self, observations: Tensor) -> Tensor:
        if not self._has_rows:
            return observations
        parts = [observations[:, start:stop] for start, stop in self._spans]
        return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]

    def _items(self, observations: Tensor) -> Tensor:
        assert self.attention
        items = self.attention.items
        return observations[:, self.plain_width :].reshape(-1, items.count, items.width)
