"""The network that every method trains and that becomes the ONNX file."""

from outlearn_training.networks.agent import Agent
from outlearn_training.networks.encoder import Encoder
from outlearn_training.networks.layers import ACTIVATIONS
from outlearn_training.networks.memory import Recall

__all__ = ["ACTIVATIONS", "Agent", "Encoder", "Recall"]
