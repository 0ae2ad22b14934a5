"""Models that Outlearn did not export. They carry no contract, so one is assumed from their shapes."""

from onnxruntime import InferenceSession

from outlearn.levels import Stage
from outlearn.players.base import Player
from outlearn.players.foreign import ml_agents, plain
from outlearn.players.foreign.graph import Graph


def adapt(name: str, stage: Stage, session: InferenceSession) -> Player:
    """A player whose description says what was assumed. Raises UserError if the model cannot fit."""
    graph = Graph(name, session)
    return (ml_agents if ml_agents.made(graph) else plain).player(graph, stage)
