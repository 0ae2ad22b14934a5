"""Randomness as a pure function of a seed.

A draw depends only on (seed, stream, index). So arenas share no generator, a state holds no hidden
generator, and one seed gives one round on every computer.
"""

import numpy as np

from outlearn.sim.spec import Array

# Ranges that never meet, so that no reported score comes from a round that shaped the model.
PLAY_SEEDS = range(2**32)
SELECTION_SEEDS = range(2**32, 2**33)
TRAINING_SEEDS = range(2**33, 2**62)
EXAM_SEEDS = range(2**62, 2**63 - 1)  # for puzzles and the pupil's medals; no option can name one

# NumPy would convert a plain number or a scalar anew in every operation.
_ONE, _GAMMA, _FIRST_MIX, _SECOND_MIX, _SHIFT_11, _SHIFT_27, _SHIFT_30, _SHIFT_31 = (
    np.array(number, np.uint64)
    for number in (1, 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 11, 27, 30, 31)
)


def uniform(seeds: Array, stream: int, index: Array | int = 0) -> Array:
    """Numbers in [0, 1), one for each seed and index, which broadcast together. This is SplitMix64."""
    counter = np.asarray(index).astype(np.uint64) + np.uint64((stream + 1) << 32)
    return (_mix(_mix(np.asarray(seeds, np.uint64)) + counter) >> _SHIFT_11) * 2.0**-53


def uniforms(seeds: Array, stream: int, count: int) -> Array:
    """`count` numbers in [0, 1) for each seed."""
    return uniform(seeds[:, None], stream, np.arange(count))


def _mix(bits: Array) -> Array:
    bits = (bits + _ONE) * _GAMMA
    bits = (bits ^ (bits >> _SHIFT_30)) * _FIRST_MIX
    bits = (bits ^ (bits >> _SHIFT_27)) * _SECOND_MIX
    return bits ^ (bits >> _SHIFT_31)
