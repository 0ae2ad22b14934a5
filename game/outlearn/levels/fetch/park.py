"""The park, in metres from its centre, and the Pymunk space that holds it."""

import numpy as np
import pymunk

from outlearn.sim import Array
from outlearn.sim.per_arena import PerArena, anywhere, at_least, unbatched
from outlearn.sim.physics import Physics

HALF_SIZE = np.array([10.5, 9.0])
SITE_NAMES = "ABCDEF"
SITES = np.array([[-4.2, 6.5], [4.0, 6.7], [8.3, 0.2], [4.3, -6.5], [-3.9, -6.7], [-8.3, -0.2]])
N = len(SITES)
TREES = np.array([[0.0, 4.7], [4.6, -2.3], [-4.7, -2.4], [7.9, 5.3], [-8.1, 5.0], [0.3, -7.4]])
TRUNK_RADIUS = 0.6
DOG_RADIUS = 0.4
DOGS_PER_PARK = 256
PARK_SPACING = 32.0
TREE_CLEARANCE = TRUNK_RADIUS + DOG_RADIUS + 0.1
REACH = 1.0  # m from a site, within which its stick is picked up
BOUNCE = 0.3

# Each is [item, 1], so that it broadcasts against the arenas.
SITE_X, SITE_Y = SITES.T[..., None].copy()
_TREE_X, _TREE_Y = TREES.T[..., None].copy()


def build_parks(origins: Array) -> Physics:
    """A dog at each origin. Those of one park pass through each other."""
    space = pymunk.Space()
    space.collision_slop = 0.005
    corners = (HALF_SIZE + 1) * [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    dogs = [pymunk.Body(1.0, float("inf")) for _ in origins]
    shapes: list[pymunk.Shape] = []
    for origin in origins[::DOGS_PER_PARK]:
        posts = (corners + origin).tolist()
        shapes += (pymunk.Circle(space.static_body, TRUNK_RADIUS, at) for at in (TREES + origin).tolist())
        shapes += (pymunk.Segment(space.static_body, posts[i - 1], posts[i], 1.0) for i in range(4))
    for dog, origin in zip(dogs, origins.tolist(), strict=True):
        dog.position = origin
        shapes.append(pymunk.Circle(dog, DOG_RADIUS))
        shapes[-1].filter = pymunk.ShapeFilter(group=1)
    for shape in shapes:
        shape.elasticity = BOUNCE**0.5
    space.add(*dogs, *shapes)
    return Physics(space, dogs)


def length(vectors: Array) -> Array:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def in_the_way(position: Array, course: Array) -> Array:
    """`whisker` for [arena, 2] arrays."""
    return np.column_stack(whisker(*position.T, *course.T))


def whisker(x: PerArena, y: PerArena, course_x: PerArena, course_y: PerArena) -> tuple[PerArena, PerArena]:
    """It points across the course at any trunk on it, the longer the sharper the turn to miss it."""
    reach = np.hypot(course_x, course_y)
    ahead_x, ahead_y = course_x / at_least(reach, 1e-9), course_y / at_least(reach, 1e-9)
    tree_x, tree_y = _TREE_X - x, _TREE_Y - y
    along, across = tree_x * ahead_x + tree_y * ahead_y, tree_y * ahead_x - tree_x * ahead_y
    blocking = (along > 0) & (along < reach) & (abs(across) < TREE_CLEARANCE)
    turn = 0.0
    if anywhere(blocking):
        turns = (np.copysign(TREE_CLEARANCE, across) - across) / np.maximum(along, 0.5) * blocking
        turn = unbatched(turns.sum(axis=0))
    return -ahead_y * turn, ahead_x * turn
