"""Frames a simple level, whatever its units."""

from typing import NamedTuple

import numpy as np

from outlearn.sim import Array
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.simple.parts import Parts, Poses, xy

MARGIN = 1.08
SMALLEST_PLAYER = 0.02  # as a share of the view's width. A level that would make it smaller is followed.
FOLLOWED_PLAYER = 0.08
LARGEST_PLAYER = 0.45
MOST_GROWTH = 0.6  # on each side, as a share of the start's size, to keep moving bodies in view


class View(NamedTuple):
    x: float
    y: float
    scale: float


class Framing:
    """What a round's first moment says of where to look."""

    def __init__(self, parts: Parts, start: Poses, view_width: float | None) -> None:
        layers = parts.solid, parts.moving, parts.sensors
        joints = parts.joint_ends(start)
        # What hangs from a joint may swing all the way round it.
        hung = joints[[joint.kind != "groove" for joint in parts.joints]]
        swings = np.abs(hung[:, :1] - hung[:, 1:]) * np.array([1 + 1j, -1 - 1j]) + hung[:, :1]
        points = np.concatenate([*(layer.bounds(start) for layer in layers), xy(np.append(joints, swings))])
        own = parts.moving.bounds(start, parts.moving.seats == 0)
        self.player_size = float(np.ptp(own, axis=0).max()) if len(own) else 0.0
        points = points if len(points) else np.array([(-1, -1), (1, 1)])
        self.low, self.high = points.min(axis=0), points.max(axis=0)
        self.size = max(float((self.high - self.low).max()), 1e-3)
        # The size of the player's own body, without what is joined to it, for sparks and margins.
        body = parts.moving.bounds(start, parts.moving.bodies == 0)
        self.unit = float(np.ptp(body, axis=0).max()) if len(body) else self.size / 20
        # How far above its own place a player reaches.
        self.headroom = float(own[:, 1].max() - start.places[0].imag) if len(own) else self.unit
        self._view_width = view_width

    def whole(self, field: Rect, visited: Array) -> View:
        """All of the level, and the [n, 2] places that bodies have reached, within reason."""
        low, high = self.low, self.high
        if len(visited):
            room = max(MOST_GROWTH * self.size, 4 * self.player_size)
            low = np.minimum(low, np.maximum(visited.min(axis=0) - self.unit, low - room))
            high = np.maximum(high, np.minimum(visited.max(axis=0) + self.unit, high + room))
        width, height = np.maximum((high - low) * MARGIN, max(self.player_size / LARGEST_PLAYER, 1e-3))
        x, y = (low + high) / 2
        return View(x, y, field.fitting_scale(width, height))

    def follow(self, field: Rect, whole: View, player: complex, *, is_small: bool) -> View:
        """Close enough to see the player, and no further out than the level's own edges."""
        share = self.player_size * whole.scale / field.width
        if self._view_width:
            scale = field.width / self._view_width
        elif self.player_size and share < SMALLEST_PLAYER * (1.6 if is_small else 1):
            scale = whole.scale * FOLLOWED_PLAYER / share
        else:
            scale = whole.scale
        half = np.array([field.width, field.height]) / 2
        slack = np.maximum(half / whole.scale - half / scale, 0)
        middle, place = np.array(whole[:2]), xy(np.array(player))
        x, y = np.clip(place, middle - slack, middle + slack) if scale > whole.scale else middle
        if self._view_width or scale > whole.scale:  # it may have left the level's bounds
            x, y = np.clip((x, y), place - 0.8 * half / scale, place + 0.8 * half / scale)
        return View(x, y, scale)
