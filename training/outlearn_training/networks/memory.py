"""An LSTM, and the sequences of decisions that it learns from."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

ACTOR, CRITIC = range(2)


@dataclass
class Recall:
    """The memories with which a batch begins. Running the network replaces them with what follows.

    With no `starts`, each row of the batch is one decision in an arena of its own. Otherwise the rows are
    whole sequences, one after another, and `starts` marks the first row of each.
    """

    states: list[Tensor]  # the actor's and the critic's, each [sequence, memory_size]
    starts: Tensor | None = None

    @classmethod
    def blank(cls, sequences: int, memory_size: int, starts: Tensor | None = None) -> "Recall":
        return cls([torch.zeros(sequences, memory_size) for _ in (ACTOR, CRITIC)], starts)

    def forget(self, where: Tensor) -> None:
        self.states = [state.masked_fill(where[:, None], 0) for state in self.states]


class Memory(nn.Module):
    """As in ML-Agents, half of `memory_size` is the LSTM's output, and the other half its cells."""

    def __init__(self, inputs: int, memory_size: int, owner: int) -> None:
        super().__init__()
        self.width, self._owner = memory_size // 2, owner
        self.lstm = nn.LSTM(inputs, self.width)
        for name, weights in self.lstm.named_parameters():
            if name.startswith("weight"):
                for gate in weights.data.chunk(4):
                    nn.init.xavier_uniform_(gate)
            else:
                nn.init.zeros_(weights)
                weights.data[self.width : 2 * self.width] = 1  # the forget gate begins by keeping most

    def forward(self, rows: Tensor, recall: Recall) -> Tensor:
        state = recall.states[self._owner][None]
        carried = state[..., : self.width].contiguous(), state[..., self.width :].contiguous()
        if recall.starts is None:
            outputs, carried = self.lstm(rows[None], carried)
            recall.states[self._owner] = torch.cat(carried, dim=2)[0]
            return outputs[0]
        # Only the LSTM sees padding, and only after the end of a sequence, where it changes nothing.
        sequence, count = recall.starts.cumsum(0) - 1, state.shape[1]
        time = torch.arange(len(rows)) - recall.starts.nonzero()[:, 0][sequence]
        places, length = time * count + sequence, int(time.max()) + 1
        padded = rows.new_zeros(length * count, rows.shape[1]).index_copy(0, places, rows)
        outputs, _ = self.lstm(padded.view(length, count, -1), carried)
        return outputs.flatten(0, 1).index_select(0, places)


class Tower(nn.Sequential):
    """Layers in a row, of which one may be a memory."""

    def forward(self, values: Tensor, recall: Recall | None = None) -> Tensor:
        for layer in self:
            values = layer(values, recall) if isinstance(layer, Memory) else layer(values)
        return values


class Sequences:
    """Consecutive decisions, cut wherever `breaks` is true, and into pieces of at most `length`."""

    def __init__(self, breaks: Tensor, length: int) -> None:
        rows = torch.arange(len(breaks))
        self.starts = (rows - (rows * breaks).cummax(0).values) % length == 0
        self._firsts = rows[self.starts]
        self._lengths = self._firsts.diff(append=torch.tensor([len(rows)]))

    def shuffled(self, batches: int, generator: torch.Generator | None = None) -> Iterator[Tensor]:
        """The rows of each batch. Every sequence is in one of them, whole."""
        order = torch.randperm(len(self._firsts), generator=generator)
        for chosen in order.tensor_split(min(batches, len(order))):
            lengths = self._lengths[chosen]
            shifts = self._firsts[chosen] - (lengths.cumsum(0) - lengths)
            yield torch.arange(int(lengths.sum())) + shifts.repeat_interleave(lengths)
