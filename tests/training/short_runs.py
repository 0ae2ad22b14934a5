import io

import torch

from outlearn.players import load_model
from outlearn.players.card import ModelCard
from outlearn_training.export import Exporter
from outlearn_training.methods import make_method


def trained(config, steps):
    method = make_method(config.stage, config)
    while method.steps < steps:
        method.advance()
    return method


def exported(method, stage):
    return Exporter(method.agent, stage).export(
        ModelCard.of(stage, steps=method.steps, network=method.config.network)
    )


def as_player(method):
    return load_model("trained", method.config.stage, exported(method, method.config.stage))


def resumed(method):
    """Another, from a checkpoint of this one."""
    torch.save(method.state_dict(), file := io.BytesIO())
    other = trained(method.config, 0)
    other.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    return other
