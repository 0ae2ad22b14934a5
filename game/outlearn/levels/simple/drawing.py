"""A space's shapes and joints as plain numbers, so that a round can be drawn without the level's code.

A state record holds the bodies' poses and the key of a `Drawing`. A drawing can be found by its key for as
long as the world or the recording that it came from is kept.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple
from weakref import WeakValueDictionary

import pymunk
from pydantic import BaseModel, ConfigDict, Field

from outlearn.errors import UserError
from outlearn.levels.simple.description import MAX_BODIES, MAX_NUMBER

FIXED = -1  # in place of a body's index, for the space's own static body
DIGITS = 4

Length = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Point = tuple[Length, Length]
BodyIndex = Annotated[int, Field(ge=FIXED, lt=MAX_BODIES)]
Channel = Annotated[int, Field(ge=0, le=255)]


class Shape(NamedTuple):
    """One point makes a circle, two a segment, and more a convex polygon."""

    body: BodyIndex
    points: Annotated[tuple[Point, ...], Field(min_length=1)]
    radius: Length
    color: tuple[Channel, Channel, Channel] | None
    role: Literal["solid", "moving", "sensor"]


class Joint(NamedTuple):
    kind: Literal["rod", "spring", "pivot", "groove"]
    first_body: BodyIndex
    first_point: Point
    second_body: BodyIndex
    second_point: Point


@dataclass(frozen=True, eq=False)
class Drawing:
    key: int
    shapes: tuple[Shape, ...]
    joints: tuple[Joint, ...]
    players: tuple[tuple[int, ...], ...]  # for each seat: its body, then those that are joined to it

    def __reduce__(self) -> tuple[Any, ...]:
        return _known, (self.key, self.shapes, self.joints, self.players)


_drawings: WeakValueDictionary[int, Drawing] = WeakValueDictionary()


def _known(key: int, *parts: Any) -> Drawing:
    return _drawings.setdefault(key, Drawing(key, *parts))


def find_drawing(key: int) -> Drawing | None:
    return _drawings.get(int(key))


class StoredDrawings(BaseModel):
    """As a recording's layout holds them. Drawings share most shapes, so each shape stands once."""

    model_config = ConfigDict(allow_inf_nan=False)

    shapes: list[Shape]
    # By key: its shapes' places in that list, its joints, and its players.
    drawings: dict[int, tuple[list[int], tuple[Joint, ...], tuple[tuple[BodyIndex, ...], ...]]]

    @classmethod
    def of(cls, drawings: Iterable[Drawing]) -> dict[str, Any]:
        """Fit for JSON."""
        places: dict[Shape, int] = {}
        stored = {
            str(each.key): (
                [places.setdefault(shape, len(places)) for shape in each.shapes],
                each.joints,
                each.players,
            )
            for each in drawings
        }
        return {"shapes": list(places), "drawings": stored}

    def opened(self) -> list[Drawing]:
        return [
            _known(key, tuple(self.shapes[place] for place in places), joints, players)
            for key, (places, joints, players) in self.drawings.items()
        ]


class Sketcher:
    """Follows one space. Where its gravity points up, as in pixel coordinates, it is drawn upside down."""

    def __init__(self, space: pymunk.Space, most_bodies: int) -> None:
        self._space, self._most_bodies = space, most_bodies
        self.up = -1 if space.gravity.y > 0 else 1
        self._contents: object = None
        self._outlines: dict[pymunk.Shape, tuple[tuple[tuple[float, float], ...], float]] = {}

    def look(self, players: Sequence[pymunk.Body]) -> Drawing:
        """The same drawing, until a shape, a joint or a colour changes."""
        shapes, joints = self._space.shapes, self._space.constraints
        contents = shapes, joints, [getattr(shape, "color", None) for shape in shapes], players
        if contents != self._contents:
            self._drawing, self._contents = self._draw(shapes, joints, players), contents
        return self._drawing

    def poses(self) -> list[tuple[float, float, float]]:
        return [
            (at.x, self.up * at.y, self.up * body.angle) for body in self._bodies for at in [body.position]
        ]

    def _draw(
        self, shapes: list[pymunk.Shape], joints: list[pymunk.Constraint], players: Sequence[pymunk.Body]
    ) -> Drawing:
        fixed = self._space.static_body
        used = (
            *players,
            *(shape.body for shape in shapes),
            *(body for each in joints for body in (each.a, each.b)),
        )
        self._bodies = [body for body in dict.fromkeys(used) if body is not fixed]
        if len(self._bodies) > self._most_bodies:
            raise UserError(
                f"The level now has {len(self._bodies)} bodies, and room to draw {self._most_bodies}. "
                f"Remove those that are done with, or declare most_bodies = {2 * self._most_bodies}."
            )
        places = {body: index for index, body in enumerate(self._bodies)} | {fixed: FIXED}
        self._outlines = {shape: self._outlines.get(shape) or self._outline(shape) for shape in shapes}
        parts = (
            tuple(
                Shape(places[shape.body], points, radius, _color(shape), _role(shape))
                for shape, (points, radius) in self._outlines.items()
                if points
            ),
            tuple(joint for each in joints for joint in self._joints(each, places)),
            tuple(tuple(places[body] for body in joined_to(player, joints)) for player in players),
        )
        digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
        return _known(int.from_bytes(digest), *parts)

    def _outline(self, shape: Any) -> tuple[tuple[tuple[float, float], ...], float]:
        if isinstance(shape, pymunk.Poly):
            points = shape.get_vertices()
        else:
            points = [shape.a, shape.b] if isinstance(shape, pymunk.Segment) else [shape.offset]
        return tuple(map(self._point, points)), _rounded(shape.radius)

    def _joints(self, joint: Any, places: dict[pymunk.Body, int]) -> list[Joint]:
        """Motors, gears and limits have no place of their own to be drawn in."""
        if not hasattr(joint, "anchor_b"):
            return []
        first, second, end = places[joint.a], places[joint.b], self._point(joint.anchor_b)
        if isinstance(joint, pymunk.GrooveJoint):
            groove = Joint("groove", first, self._point(joint.groove_a), first, self._point(joint.groove_b))
            return [groove, Joint("pivot", second, end, second, end)]
        start = self._point(joint.anchor_a)
        if isinstance(joint, pymunk.PivotJoint):
            return [Joint("pivot", first, start, second, end)]
        return [
            Joint("spring" if isinstance(joint, pymunk.DampedSpring) else "rod", first, start, second, end)
        ]

    def _point(self, point: pymunk.Vec2d) -> tuple[float, float]:
        return _rounded(point.x), _rounded(self.up * point.y)


def joined_to(player: pymunk.Body, joints: Sequence[pymunk.Constraint]) -> list[pymunk.Body]:
    """The body, and then the moving bodies that joints lead to from it."""
    neighbours: dict[pymunk.Body, list[pymunk.Body]] = {}
    for joint in joints:
        neighbours.setdefault(joint.a, []).append(joint.b)
        neighbours.setdefault(joint.b, []).append(joint.a)
    group = [player]
    for body in group:
        for other in neighbours.get(body, ()):
            if other.body_type == pymunk.Body.DYNAMIC and other not in group:
                group.append(other)
    return group


def _rounded(length: float) -> float:
    return round(max(-MAX_NUMBER, min(MAX_NUMBER, length)), DIGITS)


def _role(shape: pymunk.Shape) -> Literal["solid", "moving", "sensor"]:
    return "sensor" if shape.sensor else "solid" if shape.body.body_type == pymunk.Body.STATIC else "moving"


def _color(shape: pymunk.Shape) -> tuple[int, int, int] | None:
    color = getattr(shape, "color", None)
    try:
        red, green, blue = (min(max(round(part), 0), 255) for part in tuple(color or (0, 0, 0))[:3])
    except (TypeError, ValueError):
        raise UserError(
            f"{color!r} is not a colour. Give red, green and blue, as in (250, 210, 60)."
        ) from None
    return (red, green, blue) if color else None
