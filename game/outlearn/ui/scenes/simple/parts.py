"""A drawing as arrays that the painter takes, and those arrays where a moment's poses put them.

Points are complex numbers, which makes turning them one multiplication.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise, permutations

import numpy as np

from outlearn.levels.simple.drawing import FIXED, Drawing, Shape
from outlearn.sim import Array

NO_SEAT = -1


def xy(points: Array) -> Array:
    return np.stack((points.real, points.imag), axis=-1)


class Poses:
    """Of one moment. The last is that of the space's own static body, so that `FIXED` indexes it."""

    def __init__(self, poses: Array) -> None:
        self.places = np.append(poses[:, 0] + 1j * poses[:, 1], 0)
        self.turns = np.append(np.exp(1j * poses[:, 2]), 1)

    def of(self, bodies: Array, points: Array) -> Array:
        """`points` has a row for each of `bodies`. A damaged recording may name one that has no pose."""
        bodies = np.minimum(bodies, len(self.places) - 1)[:, None]
        return self.places[bodies] + self.turns[bodies] * points


class Layer:
    """Some shapes. Each has thick lines along its edges, and a polygon has pieces between them."""

    def __init__(self, shapes: Sequence[Shape], seat_of: Callable[[int], int]) -> None:
        self.shapes = shapes
        self.bodies = np.array([shape.body for shape in shapes], int)
        self.radii = np.array([shape.radius for shape in shapes], float)
        self.seats = np.array([seat_of(shape.body) for shape in shapes], int)
        self.is_round = np.array([len(shape.points) == 1 for shape in shapes], bool)
        self.is_polygon = np.array([len(shape.points) > 2 for shape in shapes], bool)
        self.is_colored = np.array([shape.color is not None for shape in shapes], bool)
        self.colors = np.array([shape.color or (0, 0, 0) for shape in shapes], float).reshape(-1, 3)
        edges, pieces, seams = [], [], []
        for index, shape in enumerate(shapes):
            first, *others = points = [complex(*point) for point in shape.points]
            ring = [*points, first] if len(points) != 2 else points
            edges += [(index, pair) for pair in pairwise(ring)]
            if whole := _as_trapezoid(points):
                pieces.append((index, whole))
            else:
                pieces += [(index, _as_tapered(first, *pair)) for pair in pairwise(others)]
                seams += [(index, (first, point)) for point in others[1:-1]]
        self.edge_shapes, self._edges = _columns(edges, 2)
        self.piece_shapes, self._pieces = _columns(pieces, 4)
        self.seam_shapes, self._seams = _columns(seams, 2)

    def edges(self, poses: Poses) -> Array:
        return poses.of(self.bodies[self.edge_shapes], self._edges)

    def pieces(self, poses: Poses) -> Array:
        return poses.of(self.bodies[self.piece_shapes], self._pieces)

    def seams(self, poses: Poses) -> Array:
        """Where two pieces of a polygon meet."""
        return poses.of(self.bodies[self.seam_shapes], self._seams)

    def bounds(self, poses: Poses, chosen: Array | None = None) -> Array:
        """[shape's corner, 2]: points that enclose its shapes, or the `chosen` ones."""
        keep = slice(None) if chosen is None else chosen[self.edge_shapes]
        points, reach = xy(self.edges(poses)[keep]), self.radii[self.edge_shapes][keep, None, None]
        return np.concatenate((points - reach, points + reach)).reshape(-1, 2)


class Parts:
    def __init__(self, drawing: Drawing) -> None:
        self.joints = drawing.joints
        self.players = [group[0] for group in drawing.players if group]
        seats = {body: seat for seat, group in reversed(list(enumerate(drawing.players))) for body in group}
        self.solid, self.moving, self.sensors = (
            Layer(
                [shape for shape in drawing.shapes if shape.role == role],
                lambda body: seats.get(body, NO_SEAT),
            )
            for role in ("solid", "moving", "sensor")
        )
        self.movers = sorted({shape.body for shape in self.moving.shapes} - {FIXED})
        self.joint_bodies = np.array(
            [(each.first_body, each.second_body) for each in self.joints], int
        ).ravel()
        ends = [complex(*point) for each in self.joints for point in (each.first_point, each.second_point)]
        self._joint_ends = np.array(ends, complex)[:, None]

    def joint_ends(self, poses: Poses) -> Array:
        return poses.of(self.joint_bodies, self._joint_ends).reshape(-1, 2)


@lru_cache(maxsize=128)
def parts_of(drawing: Drawing) -> Parts:
    return Parts(drawing)


def _as_trapezoid(points: list[complex]) -> list[complex] | None:
    """Boxes and strips of ground are such, and take half the pixels to draw that two triangles would."""
    for first in range(4) if len(points) == 4 else ():
        corners = points[first:] + points[:first]
        base, far = corners[1] - corners[0], corners[2] - corners[3]
        if abs(base) >= abs(far) and abs((far * base.conjugate()).imag) <= 1e-4 * abs(base) * abs(far):
            return corners
    return None


def _as_tapered(*triangle: complex) -> list[complex]:
    """The shortest side makes the base that needs the least slant, and so has the cleanest edges."""
    left, right, tip = min(permutations(triangle), key=lambda points: abs(points[1] - points[0]))
    return [left, right, tip, tip]


def _columns(rows: Sequence[tuple[int, Sequence[complex]]], width: int) -> tuple[Array, Array]:
    owners = np.array([owner for owner, _ in rows], int)
    return owners, np.array([points for _, points in rows], complex).reshape(-1, width)
