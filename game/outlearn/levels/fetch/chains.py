"""The Markov chains that say where sticks land, drawn from the seed."""

import numpy as np

from outlearn.levels.fetch.park import N
from outlearn.sim import Array
from outlearn.sim.seeds import uniform, uniforms

MIX, START, TOUR, PEAK, RUNNERS_UP, STAY, REST, NEXT, LANDING = range(9)  # random streams
PEAKS = np.array([0.70, 0.75, 0.80, 0.85])  # the greatest chance in a row
LONG_SHOT = 0.05  # the third greatest; the second takes the rest
STAY_CHANCES = np.arange(0.2, 0.91, 0.05)
# In fog, wind i blows towards site i. [wind, site] is the chance that a stick lands there.
LANDINGS = np.array([np.roll([0.8, 0.1, 0, 0, 0, 0.1], wind) for wind in range(N)])


def peaked_matrices(seeds: Array) -> Array:
    """No self-transitions, and each row's favourite is the next stop of one tour through every state."""
    tour = uniforms(seeds, TOUR, N).argsort(axis=1)
    favourites = np.take_along_axis(np.roll(tour, -1, axis=1), tour.argsort(axis=1), axis=1)
    order = uniforms(seeds, RUNNERS_UP, N * N).reshape(-1, N, N)
    ranks = (order + np.eye(N) - np.eye(N)[favourites]).argsort().argsort()
    peak = PEAKS[(uniforms(seeds, PEAK, N) * len(PEAKS)).astype(int)][..., None]
    return np.select([ranks == 0, ranks == 1, ranks == 2], [peak, 1 - peak - LONG_SHOT, LONG_SHOT])


def steady_matrices(seeds: Array, rounds: Array) -> Array:
    """No two states are equally likely to stay. The rest of a row is split between two others."""
    seeds, rounds, options = seeds[:, None], rounds[:, None], len(STAY_CHANCES)
    stay = STAY_CHANCES[uniform(seeds, STAY, rounds * options + np.arange(options)).argsort()[:, :N, None]]
    order = uniform(seeds, RUNNERS_UP, rounds * N * N + np.arange(N * N)).reshape(-1, N, N)
    ranks = (order - np.eye(N)).argsort().argsort()
    lesser = np.floor((1 - stay) / LONG_SHOT / 3 + 0.5) * LONG_SHOT
    return np.select([ranks == 0, ranks == 1, ranks == 2], [stay, 1 - stay - lesser, lesser])
