"""Refuses, before any training, a config whose model could not be loaded or that would run out of memory."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from outlearn.errors import UserError
from outlearn.players.card import MAX_CARD_CHARACTERS
from outlearn.players.onnx_file import MAX_MODEL_BYTES
from outlearn.runs.config import TrainingConfig

NUMBER_BYTES = 4
ATTENTION_OUTPUTS = 64  # at least as many as any level's heads give
ROLLOUT_COLUMNS = 6  # beside the observation and the action: reward, value, advantage and so on
SIGNAL_COPIES = 3  # what followed each observation, twice, and what the encoder makes of it
LSTM_GATES = 4
WEIGHT_COPIES = 12  # gradients, the optimiser's averages, checkpoints and exports
ACTIVATION_COPIES = 3  # before and after each activation, and the gradient
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_model_size(config: TrainingConfig) -> None:
    size = _weights(config) * NUMBER_BYTES + MAX_CARD_CHARACTERS
    if size > MAX_MODEL_BYTES:
        raise UserError(
            f"Layers of {config.layers} would make a model of {size / 1e6:.0f} MB, and the limit is "
            f"{MAX_MODEL_BYTES / 1e6:.0f} MB. Lower hidden_units or num_layers."
        )


def check_memory(config: TrainingConfig) -> None:
    needed = memory_needed(config)
    if not _can_allocate(needed):
        raise UserError(
            f"This config needs about {needed / 1e9:.1f} GB of memory, which is more than is free. "
            "Lower buffer_size, batch_size or the size of the network."
        )


def memory_needed(config: TrainingConfig) -> int:
    """In bytes, besides what the libraries and the world take."""
    spec, settings = config.stage.spec, config.behavior.hyperparameters
    observed, acted = len(spec.observations), len(spec.action_names)
    if config.behavior.trainer_type != "ppo":
        decisions, copies = settings.buffer_size, 2  # each observation, and the next
    elif config.outlearn.method == "ppo":
        # Each rollout is made before the last is freed, and the normaliser works on copies.
        decisions = config.arenas * config.rollout_steps
        copies = 3 if config.network.normalize else 2
        copies += SIGNAL_COPIES * bool(config.behavior.reward_signals.learned)
    else:
        decisions, copies = settings.batch_size, 1
    remembered = 2 * config.network.memory_size
    buffer = decisions * (copies * observed + acted + 2 * remembered + ROLLOUT_COLUMNS)
    units = 2 * sum(config.layers) + LSTM_GATES * remembered + _item_units(config)
    batch = min(settings.batch_size, decisions) * (observed + units * ACTIVATION_COPIES)
    pool = 2 * config.self_play.window if config.self_play else 0  # and its copy in a checkpoint
    return (buffer + batch + _weights(config) * (WEIGHT_COPIES + pool)) * NUMBER_BYTES


def _weights(config: TrainingConfig) -> int:
    """Of the actor and the critic together, rounded up."""
    spec = config.stage.spec
    network = config.network
    inputs = (1 + network.attention_heads) * len(spec.observations) + ATTENTION_OUTPUTS
    widths = inputs, *config.layers, len(spec.action_names)
    hidden = network.memory_size // 2
    memory = LSTM_GATES * hidden * (config.layers[-1] + hidden + 2)
    return 2 * (memory + sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths)))


def _item_units(config: TrainingConfig) -> int:
    rows = sum(each.count for each in config.stage.spec.all_lists)
    return ATTENTION_OUTPUTS * rows if config.attention_heads else 0


def _can_allocate(size: int) -> bool:
    # A container's limit lets the request through, and kills the process later.
    with suppress(OSError, ValueError):
        if size > int(CONTAINER_LIMIT.read_text()):
            return False
    try:
        np.empty(size, np.uint8)
    except MemoryError:
        return False
    return True
