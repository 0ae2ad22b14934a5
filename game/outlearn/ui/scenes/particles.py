"""Sparks, dust and confetti. They have a generator of their own, and never touch the simulation."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from outlearn.sim import Array
from outlearn.ui.graphics import Painter
from outlearn.ui.theme import Color

MAX_PARTICLES = 400

_PARTICLE = np.dtype(
    [
        ("position", "2f8"),
        ("velocity", "2f8"),
        ("color", "3u1"),
        *((name, "f8") for name in ("age", "life", "size", "gravity", "drag", "spin")),
    ]
)


class Particles:
    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self.clear()

    def __len__(self) -> int:
        return len(self._alive)

    def clear(self) -> None:
        self._alive = np.zeros(0, _PARTICLE)

    def burst(
        self,
        position: Sequence[float] | Array,
        colors: Sequence[Color],
        *,
        count: int,
        speed: float,
        size: float,
        life: float = 0.6,
        heading: float = 0.0,
        spread: float = math.tau,
        gravity: float = 0.0,
        drag: float = 3.0,
        spin: float = 0.0,
    ) -> None:
        """In the scene's units, seconds and radians. With `spin` they are fluttering paper, else round."""
        count = min(max(count, 0), MAX_PARTICLES)
        new, uniform = np.zeros(count, _PARTICLE), self._random.uniform
        angle = heading + spread * uniform(-0.5, 0.5, count)
        new["position"] = position
        new["velocity"] = np.stack([np.cos(angle), np.sin(angle)], 1) * speed * uniform(0.3, 1, (count, 1))
        new["color"] = self._random.choice([color[:3] for color in colors], count)
        new["life"], new["size"] = life * uniform(0.6, 1, count), size * uniform(0.6, 1, count)
        new["gravity"], new["drag"] = gravity, drag
        new["spin"] = spin * uniform(0.4, 1, count) * self._random.choice([-1, 1], count)
        self._alive = np.concatenate([self._alive, new])[-MAX_PARTICLES:]

    def update(self, seconds: float) -> None:
        alive = self._alive
        if not len(alive):
            return
        alive["age"] += seconds
        alive["velocity"] *= np.exp(-alive["drag"] * seconds)[:, None]
        alive["velocity"][:, 1] -= alive["gravity"] * seconds
        alive["position"] += alive["velocity"] * seconds
        self._alive = alive[alive["age"] < alive["life"]]

    def draw(
        self, painter: Painter, project: Callable[[Array], Array] | None = None, scale: float = 1.0
    ) -> None:
        """`project` maps [n, 2] positions to the painter's units, in which sizes are `scale` times theirs."""
        alive = self._alive
        if not len(alive):
            return
        left = 1 - alive["age"] / alive["life"]
        paper, turned = alive["spin"] != 0, alive["spin"] * alive["age"]
        size = alive["size"] * scale * np.where(paper, 1, np.sqrt(left))
        centres = project(alive["position"]) if project else alive["position"]
        height = size * np.where(paper, 0.15 + 0.5 * np.abs(np.cos(1.7 * turned)), 1)
        radius, opacity = np.where(paper, 0, size), np.minimum(3 * left, 1)
        painter.boxes(centres, size, height, alive["color"], radius=radius, angle=turned, opacity=opacity)
