"""The table's measurements, in metres and seconds. A seat's own goal is on the left, and y is up."""

import numpy as np
import pymunk

from outlearn.sim import TICK_SECONDS, Array

HALF_LENGTH, HALF_WIDTH = 1.0, 0.6
CORNER = 0.1  # cut off each corner, so that the puck cannot lodge there
PUCK_RADIUS, MALLET_RADIUS, BUMPER_RADIUS = 0.04, 0.07, 0.07
PUCK_LIMIT = np.array([HALF_LENGTH, HALF_WIDTH]) - PUCK_RADIUS  # of its centre

GOAL_HALF_WIDTH, WIDEST_HALF_WIDTH = 0.26, HALF_WIDTH - CORNER
OVERTIME_FROM, OVERTIME_RISE = 8.0, 5.0  # into a point, and from then until its full strength

RAIL_THICKNESS = 0.6  # far more than the puck travels in a step
RAIL_BOUNCE, MALLET_BOUNCE, BUMPER_BOUNCE = 0.9, 0.8, 1.0
MALLET_MASS = 6.0  # in pucks
_RAILS, _MALLETS = 1, 2  # collision categories


def overtime(clock: Array) -> Array:
    """From 0 to 1, after this many ticks of a point. It widens the goals, and speeds the puck up."""
    return np.minimum(np.maximum((clock * TICK_SECONDS - OVERTIME_FROM) / OVERTIME_RISE, 0), 1)


def goal_half_width(clock: Array) -> Array:
    return GOAL_HALF_WIDTH + (WIDEST_HALF_WIDTH - GOAL_HALF_WIDTH) * overtime(clock)


def between_rails(y: Array) -> tuple[Array, Array]:
    """Where a puck is that would be at `y` with no side rails, and −1 where they have turned it round."""
    limit = PUCK_LIMIT[1]
    bounces = np.rint(y / (2 * limit))
    way = 1 - 2 * (bounces % 2)
    return (y - 2 * limit * bounces) * way, way


def rails(space: pymunk.Space, origin: Array) -> list[pymunk.Shape]:
    """The ends are closed too: a goal is the puck touching one within the mouth."""
    x, y, depth = HALF_LENGTH, HALF_WIDTH, RAIL_THICKNESS
    side = [(-x - depth, y), (x + depth, y), (x + depth, y + depth), (-x - depth, y + depth)]
    end = [(x, -y - depth), (x + depth, -y - depth), (x + depth, y + depth), (x, y + depth)]
    corner = [(x - CORNER, y), (x, y - CORNER), (x + CORNER, y), (x, y + CORNER)]
    straight = [(outline, (sign, sign)) for outline in (side, end) for sign in (-1, 1)]
    corners = [(corner, (across, up)) for across in (-1, 1) for up in (-1, 1)]
    shapes: list[pymunk.Shape] = []
    for outline, signs in straight + corners:
        shapes.append(pymunk.Poly(space.static_body, (origin + np.multiply(outline, signs)).tolist()))
        shapes[-1].elasticity = RAIL_BOUNCE
        if outline is not corner:
            shapes[-1].filter = pymunk.ShapeFilter(categories=_RAILS)
    return shapes


def bumper(space: pymunk.Space, place: Array) -> pymunk.Circle:
    shape = pymunk.Circle(space.static_body, BUMPER_RADIUS, place.tolist())
    shape.elasticity = BUMPER_BOUNCE
    return shape


def pieces() -> list[pymunk.Shape]:
    """Two mallets and a puck. The rules keep each mallet in its half, at less cost than contacts."""
    mallets = [pymunk.Circle(pymunk.Body(MALLET_MASS, float("inf")), MALLET_RADIUS) for _ in range(2)]
    for mallet in mallets:
        mallet.elasticity = MALLET_BOUNCE
        mallet.filter = pymunk.ShapeFilter(
            categories=_MALLETS, mask=pymunk.ShapeFilter.ALL_MASKS() ^ (_RAILS | _MALLETS)
        )
    puck = pymunk.Circle(pymunk.Body(1, float("inf")), PUCK_RADIUS)
    puck.elasticity = 1.0  # Pymunk multiplies this by the other shape's
    return [*mallets, puck]
