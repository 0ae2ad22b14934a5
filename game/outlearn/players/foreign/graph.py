"""Runs a stranger's ONNX graph on any number of arenas, whatever its batch size and number type."""

import math
import threading
from collections.abc import Mapping, Sequence

import numpy as np
from onnxruntime import InferenceSession, RunOptions

from outlearn.errors import UserError
from outlearn.players.onnx_file import run_session
from outlearn.sim import Array

FIRST_ANSWER_SECONDS = 5.0
MAX_FIXED_BATCH = 4096
NUMBER_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(float16)": np.float16}

Feeds = Mapping[str, Array]


class Graph:
    """Feeds and answers are [arena, number] arrays, by tensor name."""

    def __init__(self, name: str, session: InferenceSession) -> None:
        self.name = name
        self._session = session
        self.outputs = [
            output.name
            for output in session.get_outputs()
            if output.type.startswith("tensor(") and output.type != "tensor(string)"
        ]
        self._inputs = {tensor.name: tensor for tensor in session.get_inputs()}
        # The shape of one arena's share of each input, with None for a free axis.
        self.inputs: dict[str, tuple[int | None, ...]] = {}
        self._batch: int | None = None
        for tensor in self._inputs.values():
            if tensor.type not in NUMBER_TYPES:
                raise self.refusal(f"takes {tensor.type} as {tensor.name!r}", "Export it with float inputs")
            shape = tuple(size if isinstance(size, int) and size > 0 else None for size in tensor.shape)
            batch, *row = (1, *shape) if len(shape) == 1 else shape or (None, None)
            self.inputs[tensor.name] = tuple(row)
            self._batch = batch or self._batch
        if not self.inputs:
            raise self.refusal("has no input", "Export it with the observation as its input")
        if (self._batch or 0) > MAX_FIXED_BATCH:
            raise self.refusal(f"has a fixed batch of {self._batch}", f"The limit is {MAX_FIXED_BATCH}")
        if not self.outputs:
            raise self.refusal("has no numeric output", "Export its actions or its scores")

    def refusal(self, cause: str, remedy: str) -> UserError:
        return UserError(f"The model {self.name} {cause}. {remedy}.")

    def width(self, tensor: str) -> int | None:
        """How many numbers an input takes for one arena, if the graph says."""
        shape = self.inputs[tensor]
        return None if None in shape else math.prod(size or 0 for size in shape)

    def try_out(self, feeds: Feeds) -> dict[str, Array]:
        """Every output for a first batch. Gives up on a graph that never returns."""
        options = RunOptions()
        watchdog = threading.Timer(FIRST_ANSWER_SECONDS, setattr, (options, "terminate", True))
        watchdog.start()
        try:
            if self._batch is None:
                # Some graphs declare a free batch, but were traced with a batch of one baked in.
                try:
                    return self.run(feeds, self.outputs, options)
                except UserError:
                    self._batch = 1
            return self.run(feeds, self.outputs, options)
        except UserError:
            if options.terminate:
                cause = f"gave no answer in {FIRST_ANSWER_SECONDS:g} s"
                raise self.refusal(cause, "Export a smaller network, without loops") from None
            raise
        finally:
            watchdog.cancel()

    def run(
        self, feeds: Feeds, outputs: Sequence[str], options: RunOptions | None = None
    ) -> dict[str, Array]:
        """An output that has no row for each arena, such as a constant, is left out."""
        arenas = len(next(iter(feeds.values())))
        batch = self._batch or arenas
        parts = []
        for start in range(0, arenas, batch):
            rows = slice(None) if batch == arenas else np.arange(start, start + batch) % arenas
            tensors = {name: self._tensor(name, values[rows]) for name, values in feeds.items()}
            parts.append(run_session(self._session, self.name, outputs, tensors, options))
        answers = {
            name: np.concatenate([piece.reshape(batch, -1) for piece in pieces])[:arenas]
            for name, *pieces in zip(outputs, *parts, strict=True)
            if all(piece.size == pieces[0].size > 0 and piece.size % batch == 0 for piece in pieces)
        }
        if not answers:
            raise self.refusal("gives no answer for each observation", "Export it again")
        return answers

    def _tensor(self, name: str, values: Array) -> Array:
        declared = self._inputs[name]
        row = [-1] if self.width(name) is None else [size for size in self.inputs[name] if size]
        shape = (-1,) if len(declared.shape) == 1 else (len(values), *row)
        return values.astype(NUMBER_TYPES[declared.type], copy=False).reshape(shape)
