"""The styles of wall for tight practice boards, whose lanes are hardly wider than the ball and a hole."""

import cmath
import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from outlearn.levels.labyrinth.board import WALL_RADIUS
from outlearn.levels.labyrinth.patterns import (
    CENTRE,
    HALF_DIAGONAL,
    HEIGHT,
    WIDTH,
    Cell,
    Sketch,
    carve,
    draw_lattice,
)
from outlearn.sim import Array

# In mm, between two walls. Only a broad lane has room to pass a hole.
NARROW_LANES, BROAD_LANES = (13.0, 20.0), (22.0, 30.0)
NARROW_SHARES = (0.1, 0.45)


def tight_maze(sketch: Sketch, rng: Generator) -> None:
    """Corridors of uneven widths, which may be crooked, bowed or turned, with a few walls left out."""
    turn = cmath.rect(1, rng.choice([0, 0, 0, rng.uniform(0, math.pi)]))
    sides = (WIDTH, HEIGHT) if turn == 1 else (1.2 * WIDTH, 1.2 * WIDTH)
    xs, ys = (_lane_edges(rng, side + 2 * WALL_RADIUS) for side in sides)
    columns, rows = len(xs) - 1, len(ys) - 1
    nudges = rng.choice([0, 0, 3, 6]) * rng.uniform(-1, 1, (2, columns + 1, rows + 1))
    corners = CENTRE + turn * (xs[:, None] + nudges[0] + 1j * (ys + nudges[1]))
    doors, bowed_share = carve(rng, columns, rows), rng.choice([0, 0, 0.3])
    open_share = rng.uniform(0, 0.15)

    def is_open(here: Cell, there: Cell) -> bool:
        return {here, there} in doors or rng.random() < open_share

    draw_lattice(sketch, rng, corners, is_open, bowed_share)


def tight_rings(sketch: Sketch, rng: Generator) -> None:
    """Circles within circles, each with one door."""
    centre = CENTRE + complex(*rng.uniform(-50, 50, 2))
    radii = rng.uniform(14, 30) + _lane_edges(rng, HALF_DIAGONAL) + HALF_DIAGONAL / 2
    for radius, outer in pairwise(radii):
        door, first = math.degrees(rng.uniform(20, 36) / radius), rng.uniform(0, 360)
        sketch.arc(centre, radius, first + door, first + 360)
        spoke = cmath.rect(1, math.radians(first))
        sketch.line(centre + radius * spoke, centre + outer * spoke)


def tight_lanes(sketch: Sketch, rng: Generator) -> None:
    """Long lanes at any angle, straight, wavy or zigzag, with doors at alternate ends."""
    along = cmath.rect(1, rng.choice([0, math.pi / 2, rng.uniform(0, math.pi)]))
    wave, wavelength, piece = rng.choice([0, 4, 6, 9]), rng.uniform(70, 150), rng.choice([5, 14])
    steps = np.arange(-HALF_DIAGONAL, HALF_DIAGONAL, 2.0)
    for number, offset in enumerate(_lane_edges(rng, 2 * HALF_DIAGONAL)):
        line = along * (steps + 1j * (offset + wave * np.sin(steps * math.tau / wavelength)))
        line = CENTRE + line[(abs(line.real) < CENTRE.real + 2) & (abs(line.imag) < CENTRE.imag + 2)]
        line = line[:: 1 if number % 2 else -1][rng.integers(10, 22) :]
        if len(line) >= 8:
            corners = [*line[: -1 : piece if wave else len(line)].tolist(), complex(line[-1])]
            for first, last in pairwise(corners):
                sketch.line(first, last)


def no_walls(sketch: Sketch, rng: Generator) -> None:
    """Nothing to lean on."""


def _lane_edges(rng: Generator, span: float) -> Array:
    """The centre lines of the walls between lanes that fill `span`, measured from its middle."""
    count = int(span / NARROW_LANES[0])
    is_narrow = rng.random(count) < rng.uniform(*NARROW_SHARES)
    narrow = NARROW_LANES[0] + np.ptp(NARROW_LANES) * rng.random(count) ** 2
    widths = np.where(is_narrow, narrow, rng.uniform(*BROAD_LANES, count))
    edges = np.r_[0, (widths + 2 * WALL_RADIUS).cumsum()]
    return np.r_[edges[edges < span - BROAD_LANES[0]], span] - span / 2


# How often each is drawn.
TIGHT_PATTERNS: dict[Callable[[Sketch, Generator], None], float] = {
    tight_maze: 0.4,
    tight_rings: 0.15,
    tight_lanes: 0.27,
    no_walls: 0.18,
}
