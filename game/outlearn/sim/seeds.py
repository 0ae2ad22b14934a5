"""Randomness as a pure function of a seed.

A draw depends only on (seed, stream, index). So arenas share no generator, a state holds no hidden
generator, and one seed gives one round on every computer.
"""

import numpy as np

from outlearn.sim.spec import Array

# Three ranges that never meet, so that no reported score comes from a round that shaped the model.
PLAY_SEEDS = range(2**32)
SELECTION_SEEDS = range(2**32, 2**33)
TRAINING_SEEDS = range(2**33, 2**62)


def uniform(seeds: Array, stream: int, index: Array | int = 0) -> Array:
    """Numbers in [0, 1), one for each seed and index, which broadcast together. This is SplitMix64."""
    counter = np.asarray(index).astype(np.uint64) + np.uint64((stream + 1) << 32)
    return (_mix(_mix(np.asarray(seeds, np.uint64)) + counter) >> np.uint64(11)) * 2.0**-53


def uniforms(seeds: Array, stream: int, count: int) -> Array:
    """`count` numbers in [0, 1) for each seed."""
    return uniform(seeds[:, None], stream, np.arange(count))


def _mix(bits: Array) -> Array:
    bits = (bits + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
