"""Two ways to read a list of things, in which the order of the rows never matters."""

from itertools import product
from math import ceil

import torch
from torch import Tensor, nn

from outlearn.sim import ItemSet, ObservedList
from outlearn_training.networks.layers import hidden_layers, linear
from outlearn_training.networks.scaling import Normaliser

FEWEST_HEADS = 6
# Twenty items must be told apart after a few dozen small steps of the optimiser.
ATTENTION_SHARPNESS = 300.0
KEY_WIDTH = 32
QUERY_GAIN = 0.1  # so that it begins by heeding all rows alike
_ABSENT = -1e6


class SignedAttention(nn.Module):
    """Learns queries for what an item is. Each has a head for every choice of signs for its weights.

    With queries of zero every item counts alike, and with large ones each head picks out one extreme.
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


class LearnedAttention(nn.Module):
    """Makes a key of each row, and a query for each head of the agent's own state.

    A head gives the mean of the rows, weighted by how well their keys answer its query.
    """

    def __init__(self, rows: ObservedList, own_width: int, heads: int, normalise: bool) -> None:
        super().__init__()
        self.rows, self._heads = rows, heads
        self.normaliser = Normaliser(rows.width - 1) if normalise else None  # one for all rows
        self.keys = hidden_layers((rows.width - 1, KEY_WIDTH), nn.ReLU)
        self.queries = hidden_layers((own_width + 1, KEY_WIDTH), nn.ReLU)
        self.queries.append(linear(KEY_WIDTH, heads * KEY_WIDTH, gain=QUERY_GAIN))
        self.width = heads * (rows.width - 1) + 1

    def update_statistics(self, observations: Tensor) -> None:
        rows = self._rows_in(observations).flatten(0, 1)
        if self.normaliser and (present := rows[:, 0] != 0).any():
            self.normaliser.update(rows[present, 1:])

    def forward(self, observations: Tensor, own: Tensor) -> tuple[Tensor, Tensor]:
        """What the heads have read, with how full the list is, and their weights as [batch, head, item]."""
        rows = self._rows_in(observations)
        present, things = rows[:, None, :, 0], rows[:, :, 1:]
        things = self.normaliser(things) if self.normaliser else things
        fullness = present.mean(dim=2)
        queries = self.queries(torch.cat((own, fullness), dim=1)).reshape(-1, self._heads, KEY_WIDTH)
        logits = torch.bmm(queries, self.keys(things).transpose(1, 2))
        weights = torch.softmax(logits + (1 - present) * _ABSENT, dim=2) * present
        return torch.cat((torch.bmm(weights, things).flatten(1), fullness), dim=1), weights

    def _rows_in(self, observations: Tensor) -> Tensor:
        columns = self.rows.columns
        return observations[:, columns.start : columns.stop].reshape(-1, self.rows.count, self.rows.width)
