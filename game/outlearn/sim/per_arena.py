"""Lets one rule serve a batch of arenas as arrays, and a lone arena as NumPy scalars.

NumPy takes about ten times as long over an array of one number as over the number, and rounds both alike.
Operators, `abs` and functions such as `np.sin` are quick on either. Those that are not have a stand-in here.

Two operations round differently on scalars: write `x * x` for `x**2`, and `np.abs` for a complex `abs`.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

from outlearn.sim.spec import Array

# An array whose first axis is arenas, or a lone arena's entry of one.
PerArena: TypeAlias = Any


class LoneArena:
    """Reads and writes the only entry of each named array. It is three times as fast as a NumPy record."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays

    def __getitem__(self, name: str) -> PerArena:
        return self._arrays[name][0]

    def __setitem__(self, name: str, value: PerArena) -> None:
        self._arrays[name][0] = value


def index_of_all(arenas: int) -> Any:
    """What picks out every arena along an array's axis of arenas. For a lone one, it drops the axis."""
    return 0 if arenas == 1 else slice(None)


def unbatched(values: Array) -> PerArena:
    """The only entry of `values`, or all of them if there are more."""
    return values[0] if len(values) == 1 else values


def anywhere(mask: PerArena) -> bool:
    return bool(np.count_nonzero(mask) if isinstance(mask, ndarray) else mask)


def rows_where(mask: PerArena) -> Array:
    return np.array(mask, copy=None, ndmin=1).nonzero()[0]


def where(mask: PerArena, chosen: PerArena, otherwise: PerArena) -> PerArena:
    if isinstance(mask, ndarray):
        return np.where(mask, chosen, otherwise)
    return chosen if mask else otherwise


def at_least(values: PerArena, low: PerArena) -> PerArena:
    if isinstance(values, ndarray):
        return np.maximum(values, low)
    return low if values <= low else values


def at_most(values: PerArena, high: PerArena) -> PerArena:
    if isinstance(values, ndarray):
        return np.minimum(values, high)
    return high if values >= high else values


def clamp(values: PerArena, low: PerArena, high: PerArena) -> PerArena:
    if isinstance(values, ndarray):
        return values.clip(low, high)
    return low if values <= low else high if values >= high else values


def whole(values: PerArena) -> PerArena:
    """Rounded towards zero, for use as an index."""
    return values.astype(np.intp) if isinstance(values, ndarray) else int(values)


def side_by_side(*columns: PerArena) -> Array:
    """[arena, column] in float32, as observations are."""
    return np.ascontiguousarray(np.array(columns, np.float32).reshape(len(columns), -1).T)
