"""The styles of wall from which random boards are made. Each adds its walls to a Sketch."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np
from numpy.random import Generator

from outlearn.levels.labyrinth.board import STANDARD_SIZE, arc_segments
from outlearn.sim import Array

Cell = tuple[int, int]

WIDTH, HEIGHT = STANDARD_SIZE
CENTRE = complex(WIDTH, HEIGHT) / 2
HALF_DIAGONAL = abs(CENTRE)


@dataclass
class Sketch:
    """Walls, cut off where they leave the board."""

    walls: list[tuple[float, ...]] = field(default_factory=list)

    def line(self, first: complex, last: complex) -> None:
        span, low, high = last - first, 0.0, 1.0
        for origin, step, side in (first.real, span.real, WIDTH), (first.imag, span.imag, HEIGHT):
            enters, leaves = sorted((edge - origin) / (step or 1e-12) for edge in (0, side))
            low, high = max(low, enters), min(high, leaves)
        if low < high:
            first, last = first + low * span, first + high * span
            self.walls.append(tuple(round(mm, 1) for mm in (first.real, first.imag, last.real, last.imag)))

    def arc(self, centre: complex, radius: float, first: float, last: float) -> None:
        for x1, y1, x2, y2 in arc_segments((centre.real, centre.imag, radius, first, last)).tolist():
            self.line(complex(x1, y1), complex(x2, y2))

    def bow(self, first: complex, last: complex, bulge: float) -> None:
        """A curve whose middle stands off the straight line by `bulge` times its length."""
        span = last - first
        points = [first + span * complex(t, 4 * bulge * t * (1 - t)) for t in (0, 0.25, 0.5, 0.75, 1)]
        for ends in pairwise(points):
            self.line(*ends)


def maze(sketch: Sketch, rng: Generator) -> None:
    """Corridors on a lattice, which may be crooked and bowed, with a few rooms cleared in it."""
    columns = rng.integers(5, 11)
    rows = columns - rng.integers(1, 3)
    crookedness = rng.choice([0, 0, 0.12, 0.25])
    bowed_share = rng.choice([0, 0, 0.5])
    nudges = rng.uniform(-crookedness, crookedness, (2, columns + 1, rows + 1))
    nudges[0, [0, -1]] = nudges[1, :, [0, -1]] = 0
    x, y = np.indices(nudges.shape[1:]) + nudges
    corners = x * WIDTH / columns + 1j * y * HEIGHT / rows
    doors = carve(rng, int(columns), int(rows))
    rooms = np.zeros((columns, rows), int)
    for number in range(1, rng.integers(1, 2 + columns * rows // 20)):
        left, bottom = rng.integers(columns - 1), rng.integers(rows - 1)
        rooms[left : left + rng.integers(2, 4), bottom : bottom + 2] = number

    def is_open(here: Cell, there: Cell) -> bool:
        return {here, there} in doors or 0 < rooms[here] == rooms[there]

    draw_lattice(sketch, rng, corners, is_open, bowed_share)


def draw_lattice(
    sketch: Sketch, rng: Generator, corners: Array, is_open: Callable[[Cell, Cell], bool], bowed_share: float
) -> None:
    """A wall between each two neighbouring cells, unless the way between them is open."""
    columns, rows = corners.shape[0] - 1, corners.shape[1] - 1
    for x, y, (right, up) in product(range(columns), range(rows), ((1, 0), (0, 1))):
        there = x + right, y + up
        if there[0] == columns or there[1] == rows or is_open((x, y), there):
            continue
        first, last = complex(corners[there]), complex(corners[x + 1, y + 1])
        if rng.random() < bowed_share:
            sketch.bow(first, last, rng.uniform(-0.2, 0.2))
        else:
            sketch.line(first, last)


def rings(sketch: Sketch, rng: Generator) -> None:
    """Circles within circles, each with a door or two, and spokes between them."""
    centre = CENTRE + complex(*rng.uniform(-60, 60, 2))
    spacing = rng.uniform(32, 48)
    for radius in np.arange(rng.uniform(22, 40), HALF_DIAGONAL + 30, spacing):
        door = math.degrees(rng.uniform(28, 42) / radius)
        first, pieces = rng.uniform(0, 360), 1 if radius < 100 else 3
        for start in first + np.arange(pieces) * 360 / pieces:
            sketch.arc(centre, radius, start + door, start + 360 / pieces)
        spoke = cmath.rect(1, math.radians(first - rng.uniform(0, 40)))
        sketch.line(centre + radius * spoke, centre + (radius + spacing) * spoke)


def lanes(sketch: Sketch, rng: Generator) -> None:
    """Long lanes at any angle, straight or wavy, with doors at alternate ends and baffles along them."""
    along = cmath.rect(1, rng.choice([0, math.pi / 2, rng.uniform(0, math.pi), rng.uniform(0, math.pi)]))
    wave, wavelength, baffles = rng.choice([0, 0, 8, 14]), rng.uniform(90, 150), rng.integers(3)
    widths = np.full(20, rng.uniform(31, 58))
    widths[rng.random(20) < rng.choice([0, 0.3, 0.6])] = rng.uniform(20, 27) + wave / 2
    offsets = widths.cumsum() - widths - HALF_DIAGONAL
    steps = np.arange(-HALF_DIAGONAL, HALF_DIAGONAL, 2.0)
    for number, (offset, width) in enumerate(zip(offsets, widths, strict=True)):
        line = along * (steps + 1j * (offset + wave * np.sin(steps * math.tau / wavelength)))
        line = CENTRE + line[(abs(line.real) < CENTRE.real) & (abs(line.imag) < CENTRE.imag)]
        line = line[:: 1 if number % 2 else -1][rng.integers(13, 28) :]
        if len(line) < 8:
            continue
        for first, last in pairwise([*line[: -1 : 5 if wave else len(line)].tolist(), complex(line[-1])]):
            sketch.line(first, last)
        for foot in line[rng.integers(5, 40) :: 35][: baffles * (width > 30)].tolist():
            sketch.line(foot, foot + along * cmath.rect(width - 26, rng.uniform(1.0, 2.1)))


def scatter(sketch: Sketch, rng: Generator) -> None:
    """Open floor, with a post, a stroke, a corner or a cup here and there, and often one long divide."""
    columns, rows = rng.integers(2, 5), rng.integers(2, 4)
    reach = min(WIDTH / columns, HEIGHT / rows) / 2
    for column, row in product(range(columns), range(rows)):
        at = complex((column + rng.uniform(0.3, 0.7)) * WIDTH / columns, (row + 0.5) * HEIGHT / rows)
        stroke = cmath.rect(reach * rng.uniform(0.6, 1), rng.integers(12) * math.tau / 12)
        match rng.integers(5):
            case 0:
                sketch.line(at, at + 1)
            case 1:
                sketch.line(at - stroke, at + stroke)
            case 2:
                sketch.line(at, at + stroke)
                sketch.line(at, at + stroke * cmath.rect(1, rng.uniform(0.9, 2.2)))
            case 3:
                first = rng.uniform(0, 360)
                sketch.arc(at, 0.8 * abs(stroke), first, first + rng.uniform(120, 240))
    if rng.random() < 0.8:
        across = cmath.rect(1, rng.uniform(0, math.tau))
        sketch.line(CENTRE - rng.uniform(20, 70) * across, CENTRE + HALF_DIAGONAL * across)


def carve(rng: Generator, columns: int, rows: int) -> set[frozenset[Cell]]:
    """The doors of a depth-first maze, which has long winding corridors."""
    trail = [(int(rng.integers(columns)), int(rng.integers(rows)))]
    unseen = set(product(range(columns), range(rows))) - set(trail)
    doors = set()
    while trail:
        x, y = trail[-1]
        choices = [cell for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if cell in unseen]
        if not choices:
            trail.pop()
            continue
        trail.append(choices[int(rng.random() * len(choices))])
        unseen.remove(trail[-1])
        doors.add(frozenset(trail[-2:]))
    return doors


# How often each is drawn.
PATTERNS: dict[Callable[[Sketch, Generator], None], float] = {
    maze: 0.45,
    rings: 0.17,
    lanes: 0.23,
    scatter: 0.15,
}
