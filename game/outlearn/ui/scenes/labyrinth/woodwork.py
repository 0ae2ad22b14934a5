"""The board and its case: pictures that are painted once, and the few faces that show them in 3D.

Without multisampling or a depth buffer, edges stay smooth because each side face ends under the soft edge
of a top, and on a painted footprint of its own colour.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from arcade.gl import BufferDescription, Framebuffer

from outlearn.levels.labyrinth.board import FINISH_RADIUS, HOLE_RADIUS, WALL_RADIUS, Board
from outlearn.levels.labyrinth.route import Course
from outlearn.sim import Array
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import baking, shade
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.renderer import Renderer
from outlearn.ui.graphics.surface import MULTIPLY, OVER, REPLACE, PictureCache, load_program, set_blending
from outlearn.ui.scenes.labyrinth.view import CASE_MARGIN, View
from outlearn.ui.theme import Color, faded, mixed

# Millimetres.
WALL_HEIGHT = 6.0  # any higher, and a wall hides the hole behind it
RIM_RADIUS, UNDERSIDE = 4.0, -9.0
CASE_RADIUS, CASE_TOP, CASE_BOTTOM = 6.5, -7.0, -46.0
SHADOW = np.array([2.6, -3.0])  # how far the top of a wall casts it
BEVEL = 0.55
TUCK = 0.25  # how far side faces stand inside the outline
SOFT_EDGE = 1.0  # how far a top reaches outside it
GENTLE_BEND = 0.6  # rad
ARROW_EVERY = 30  # route points

OVERSAMPLING = 1.2
CACHE_PIXELS = 6_000_000
SIDE_SHADES = (0.42, 0.68)  # at the foot of a wall, and at its top
FLOOR_GRAIN, WALL_GRAIN = 0.2, 0.26

MAPLE, WALNUT, CASE_WOOD = (250, 218, 164), (186, 116, 62), (132, 78, 48)
INK, ROUTE_RED, START_GREEN, PIT = (62, 36, 24), (198, 58, 44), (44, 140, 96), (14, 9, 10)
CHALK, BRASS = (255, 250, 238), (226, 186, 104)

Light = tuple[float, float, float]  # the brightness at the origin, and its change along x and y
Walls = list[tuple[Array, float]]  # [n, 4] centre lines, and their radius

_TRIANGLES = [0, 1, 2, 0, 2, 3]
_END_ANGLES = np.linspace(-np.pi / 2, np.pi / 2, 5)
_FINISH_SQUARES = np.array([(-2, 0), (-1, -1), (-1, 1), (0, -2), (0, 0), (0, 2), (1, -1), (1, 1), (2, 0)])


class PlanPicture:
    """A picture of the board from above, with a `margin` of millimetres round it."""

    def __init__(self, size: tuple[float, float], margin: float, resolution: float) -> None:
        width, height = (int(np.ceil((side + 2 * margin) * resolution)) for side in size)
        self._pixels, self._margin, self._resolution = (width, height), margin, resolution
        self.bounds = -margin, -margin, width / resolution, height / resolution

    @contextmanager
    def painted(self, ground: Color) -> Iterator[tuple[Painter, Framebuffer]]:
        with baking(Rect(0, 0, *self._pixels), self._pixels, ground) as (painter, picture):
            margin = self._margin * self._resolution
            painter.set_camera(margin, painter.rect.bottom - margin, self._resolution)
            yield painter, picture


class Solid:
    """Triangles of (x, y, height, place in the picture, shade)."""

    def __init__(self, picture: Framebuffer, plan: PlanPicture, quads: Array) -> None:
        self._picture, self._plan = picture, plan
        vertices = picture.ctx.buffer(data=quads[:, _TRIANGLES].astype("f4").tobytes())
        layout = BufferDescription(vertices, "3f 3f", ["in_corner", "in_paint"])
        self._geometry = picture.ctx.geometry([layout])

    def draw(
        self, painter: Painter, view: View, light: Light, blend: tuple[int, int, int, int] = OVER
    ) -> None:
        painter.flush()
        context = painter.renderer.context
        program = load_program(context, "slab", "slab")
        program["camera"] = view.matrix.T.ravel()
        program["plan"] = self._plan.bounds
        program["light"] = light
        self._picture.color_attachments[0].use(0)
        set_blending(context, blend)
        with context.enabled(context.CULL_FACE):
            self._geometry.render(program)


def _level_quads(corners: Array, height: float) -> Array:
    """[n, 4, 2] anticlockwise corners as quads that show the picture where it lies."""
    ones = np.ones((*corners.shape[:2], 1))
    return np.concatenate([corners, height * ones, corners, ones], axis=2)


def _wall_quads(
    segments: Array, radius: float, low: float, high: float, shades: tuple[float, float]
) -> tuple[Array, Array]:
    """The sides and tops of round-ended walls. Pieces of one curve meet edge to edge, to save faces."""
    ends = segments[:, ::2] + 1j * segments[:, 1::2]
    along, is_open = _end_directions(ends)
    # Each wall's outline runs round its last end, back along one side, and round its first end.
    centres, facing = (np.repeat(each[:, ::-1], len(_END_ANGLES), axis=1) for each in (ends, along))
    outline = centres + (radius - TUCK) * facing * np.exp(1j * np.r_[_END_ANGLES, _END_ANGLES + np.pi])
    corner, centre = _side_corners(outline), _side_corners(centres)
    heights, shade = (np.broadcast_to([a, a, b, b], corner.shape) for a, b in ((low, high), shades))
    sides = np.stack([corner.real, corner.imag, heights, centre.real, centre.imag, shade], 3)
    is_shown = np.repeat(is_open[:, ::-1], len(_END_ANGLES), axis=1)
    is_shown[:, len(_END_ANGLES) - 1 :: len(_END_ANGLES)] = True  # the two long sides
    each_end = [0, 1, 1, 0]
    reach = is_open[:, each_end] * np.array([-1, 1, 1, -1]) + np.array([-1j, -1j, 1j, 1j])
    top = ends[:, each_end] + (radius + SOFT_EDGE) * along[:, each_end] * reach
    return sides[is_shown], _level_quads(np.stack([top.real, top.imag], 2), high)


def _side_corners(rings: Array) -> Array:
    """[wall, side, 4]: from each point of a ring to the next, and back."""
    following = np.roll(rings, -1, axis=1)
    return np.stack([rings, following, following, rings], 2)


def _end_directions(ends: Array) -> tuple[Array, Array]:
    """[wall, end]: the way that the wall runs there, and whether it stops or runs on into the next."""
    own = np.exp(1j * np.angle(ends[:, 1] - ends[:, 0]))
    bends = np.angle(own[1:] / own[:-1])
    runs_on = (np.abs(ends[1:, 0] - ends[:-1, 1]) < 1e-6) & (np.abs(bends) < GENTLE_BEND)
    along, is_open = np.stack([own, own], 1), np.ones(ends.shape, bool)
    half_turn = np.exp(0.5j * bends * runs_on)
    along[:-1, 1] *= half_turn
    along[1:, 0] /= half_turn
    is_open[:-1, 1] = is_open[1:, 0] = ~runs_on
    return along, is_open


def _frame(size: tuple[float, float], offset: float) -> Array:
    """[4, 4] centre lines that run `offset` outside the board, anticlockwise."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.add(size, 2 * offset) - offset
    return np.hstack([corners, np.roll(corners, -1, axis=0)])


def walls_and_rim(board: Board) -> Walls:
    return [(board.segments, WALL_RADIUS), (_frame(board.size, RIM_RADIUS), RIM_RADIUS)]


# The parts of a board from above, under a camera in millimetres. The editor paints with them too.


def paint_grain(painter: Painter, strength: float) -> None:
    shade(painter, "wood", MULTIPLY, strength=strength)


def paint_wall_tops(painter: Painter, walls: Walls, wood: Color = WALNUT) -> None:
    passes = ((0.0, 0.0, mixed(wood, INK, 0.3)), (0.25, 0.25, mixed(wood, CHALK, 0.45)), (BEVEL, -0.08, wood))
    for inset, towards_light, color in passes:
        for segments, radius in walls:
            shifted = segments + np.array([-1, 1, -1, 1]) * towards_light
            painter.lines(shifted[:, :2], shifted[:, 2:], color, 2 * (radius - inset))


def paint_route(painter: Painter, route: Array) -> None:
    painter.path(route[np.append(np.arange(0, len(route) - 1, 2), -1)], ROUTE_RED, 1.3)
    for index in range(ARROW_EVERY // 2, len(route) - ARROW_EVERY // 3, ARROW_EVERY):
        step = route[index + 2] - route[index - 2]
        x, y = route[index]
        painter.box(Rect.around(x, y, 4.6, 4.4), ROUTE_RED, angle=np.arctan2(step[1], step[0]), taper=1)


def paint_ends(painter: Painter, board: Board) -> None:
    painter.disc(*board.start, FINISH_RADIUS, mixed(MAPLE, START_GREEN, 0.3))
    painter.disc(*board.start, FINISH_RADIUS, START_GREEN, outline=1.2)
    painter.label(*board.start, "GO", 7.5, START_GREEN)
    painter.disc(*board.finish, FINISH_RADIUS + 1, CHALK)
    painter.boxes(3.5 * _FINISH_SQUARES + board.finish, 3.5, 3.5, PIT)
    painter.disc(*board.finish, FINISH_RADIUS + 1.2, ROUTE_RED, outline=2.2)


def paint_holes(painter: Painter, holes: Array) -> None:
    painter.discs(holes + np.array([0.3, -0.4]), HOLE_RADIUS + 0.5, faded(CHALK, 0.6))
    painter.discs(holes, HOLE_RADIUS + 0.25, mixed(MAPLE, INK, 0.6))
    painter.discs(holes + np.array([0.0, -0.75]), HOLE_RADIUS - 0.65, PIT)


def paint_hole_numbers(painter: Painter, holes: Array) -> None:
    for number, (x, y) in enumerate(holes.tolist(), 1):
        painter.label(x, y - 0.7, str(number), 6.4, mixed(MAPLE, PIT, 0.25))


def paint_wall_feet(painter: Painter, walls: Walls) -> None:
    for segments, radius in walls:
        cast = segments + np.tile(SHADOW, 2) * 0.6
        painter.lines(cast[:, :2], cast[:, 2:], faded(INK, 0.3), 2 * radius + 2.2, blur=4.5)
    foot = mixed(PIT, WALNUT, 0.85 * SIDE_SHADES[0])
    for segments, radius in walls:
        painter.lines(segments[:, :2], segments[:, 2:], foot, 2 * radius + 0.4)


class Tray:
    """The part that tilts."""

    def __init__(self, course: Course, resolution: float) -> None:
        size, walls = course.board.size, walls_and_rim(course.board)
        rim = _frame(size, RIM_RADIUS)
        plan = PlanPicture(size, 2 * RIM_RADIUS + 2, resolution)
        with plan.painted(MAPLE) as (painter, floor):
            paint_route(painter, course.route)
            paint_ends(painter, course.board)
            paint_grain(painter, FLOOR_GRAIN)
            paint_holes(painter, course.holes)
            paint_hole_numbers(painter, course.holes)
            paint_wall_feet(painter, walls)
        with plan.painted(faded(mixed(WALNUT, INK, 0.3), 0)) as (painter, tops):
            paint_wall_tops(painter, walls)
            paint_grain(painter, WALL_GRAIN)
        skirt, _ = _wall_quads(rim, RIM_RADIUS, UNDERSIDE, 0, (0.12, SIDE_SHADES[0]))
        inner, outer = (_wall_quads(*wall, 0, WALL_HEIGHT, SIDE_SHADES) for wall in walls)
        self._skirt = Solid(tops, plan, skirt)
        self._floor = Solid(floor, plan, _level_quads(rim[None, :, :2], 0))
        self._sides = Solid(tops, plan, np.concatenate([inner[0], outer[0]]))
        self._tops = Solid(tops, plan, np.concatenate([inner[1], outer[1]]))

    def draw(self, painter: Painter, view: View, light: Light) -> None:
        self.draw_floor(painter, view, light)
        self.draw_walls(painter, view, light)

    def draw_floor(self, painter: Painter, view: View, light: Light) -> None:
        self._skirt.draw(painter, view, light, REPLACE)
        self._floor.draw(painter, view, light, REPLACE)

    def draw_walls(self, painter: Painter, view: View, light: Light) -> None:
        self._sides.draw(painter, view, light, REPLACE)
        self._tops.draw(painter, view, light)


@cache
def _trays(renderer: Renderer) -> PictureCache[Tray]:
    return PictureCache(CACHE_PIXELS)


def tray_for(painter: Painter, course: Course, view: View) -> Tray:
    # Pixels per millimetre, in steps, so that resizing the window seldom paints the board again.
    resolution = max(round(4 * OVERSAMPLING * view.scale * painter.scale), 1) / 4
    pixels = int(2 * np.prod(course.board.size) * resolution**2)
    return _trays(painter.renderer).get((course, resolution), pixels, lambda: Tray(course, resolution))


def paint_case(painter: Painter, size: tuple[float, float], view: View) -> None:
    """The box in which the tray hangs, as seen in a level `view`."""
    frame = _frame(size, CASE_MARGIN - CASE_RADIUS)
    plan = PlanPicture(size, CASE_MARGIN + 2, OVERSAMPLING * view.scale * painter.scale)
    with plan.painted(faded(mixed(CASE_WOOD, INK, 0.3), 0)) as (baker, tops):
        paint_wall_tops(baker, [(frame, CASE_RADIUS)], CASE_WOOD)
        paint_grain(baker, WALL_GRAIN)
        baker.discs(frame[:, :2], 2.6, (70, 46, 24))
        baker.discs(frame[:, :2], 2.1, BRASS)
        baker.boxes(frame[:, :2], 3.4, 0.6, (110, 76, 36), angle=np.arange(4) + 0.4)
    well = _level_quads(frame[None, :, :2], CASE_BOTTOM)
    well[..., 3:] = *frame[0, :2] + 4, 0.1
    sides, top = _wall_quads(frame, CASE_RADIUS, CASE_BOTTOM, CASE_TOP, (0.1, 0.6))
    # The far side comes first and the near one last, so that each hides what is behind it.
    far_to_near = sides.reshape(4, -1, 4, 6)[[2, 1, 3, 0]].reshape(-1, 4, 6)
    Solid(tops, plan, np.concatenate([well, far_to_near, top])).draw(painter, view, (1, 0, 0))
