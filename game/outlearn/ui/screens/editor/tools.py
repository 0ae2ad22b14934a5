"""What each of the editor's tools does to a board. Points are complex, in millimetres."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from outlearn.levels.labyrinth.board import (
    BALL_RADIUS,
    FINISH_RADIUS,
    HOLE_RADIUS,
    WALL_RADIUS,
    Board,
    arc_segments,
)
from outlearn.levels.labyrinth.grid import as_complex, segment_distance
from outlearn.ui.screens.editor.draft import edited

REACH = 3.0  # mm beyond its edge within which the pointer picks a thing up, or snaps to a wall's end
HOLE_ROW_SPACING = 17.0  # mm; too close for the ball to pass between


@dataclass(frozen=True)
class Stroke:
    """A drag, or a click if both ends are in one place."""

    pressed: complex  # where the pointer went down, before snapping
    first: complex
    last: complex


@dataclass(frozen=True)
class Tool:
    name: str
    help: str
    apply: Callable[[Board, Stroke], Board]


def snapped(board: Board, point: complex, step: float) -> complex:
    """The end of a nearby wall, or else the nearest crossing of the grid or its meeting with the edge."""
    if step > 1:
        curves = [arc_segments(arc).reshape(-1, 2)[[0, -1]] for arc in board.arcs]
        ends = as_complex(np.concatenate([np.reshape(board.walls, (-1, 2)), *curves]))
        if len(ends) and np.abs(ends - point).min() < min(REACH, step / 2):
            return complex(*_pair(ends[np.abs(ends - point).argmin()]))

    def on_grid(value: float, side: float) -> float:
        return side if value > side - step / 2 else min(max(round(value / step) * step, 0), side)

    return complex(on_grid(point.real, board.size[0]), on_grid(point.imag, board.size[1]))


def resized(board: Board, size: tuple[float, float]) -> Board:
    """The same drawing, scaled to fit."""
    scale = min(size[0] / board.size[0], size[1] / board.size[1])

    def scaled(lengths: Any) -> Any:
        return (np.floor(np.multiply(lengths, scale * 10)) / 10).tolist()

    fields = {key: scaled(getattr(board, key)) for key in ("start", "finish", "walls", "holes")}
    return edited(board, size=size, arcs=[(*scaled(arc[:3]), *arc[3:]) for arc in board.arcs], **fields)


def _wall(board: Board, stroke: Stroke) -> Board:
    return _with(board, "walls", (*_pair(stroke.first), *_pair(stroke.last)))


def _curve(board: Board, stroke: Stroke) -> Board:
    """A quarter circle, which turns clockwise from the first point to the last."""
    if stroke.first == stroke.last:
        return board
    centre = (stroke.first + stroke.last) / 2 - 0.5j * (stroke.last - stroke.first)
    radius, angle = cmath.polar(stroke.first - centre)
    degrees = round(math.degrees(angle), 2)
    return _with(board, "arcs", (*_pair(centre), round(radius, 2), degrees, round(degrees - 90, 2)))


def _holes(board: Board, stroke: Stroke) -> Board:
    direction = cmath.rect(1, cmath.phase(stroke.last - stroke.first))
    count = int(abs(stroke.last - stroke.first) / HOLE_ROW_SPACING) + 1
    centres = [stroke.first + n * HOLE_ROW_SPACING * direction for n in range(count)]
    return _with(board, "holes", *map(_pair, centres))


def _place(end: str, board: Board, stroke: Stroke) -> Board:
    return edited(board, **{end: _pair(stroke.last)})


def _move(board: Board, stroke: Stroke) -> Board:
    found = _thing_at(board, stroke.pressed)
    if found is None or stroke.first == stroke.last:
        return board
    key, index = found
    if key in ("start", "finish"):
        return _place(key, board, stroke)
    entries, shift = list(getattr(board, key)), stroke.last - stroke.first
    entry = entries[index]
    if key == "holes":
        entries[index] = _pair(stroke.last)
    elif key == "arcs":
        entries[index] = (*_pair(complex(*entry[:2]) + shift), *entry[2:])
    else:
        ends = complex(*entry[:2]), complex(*entry[2:])
        held = [abs(end - stroke.pressed) < WALL_RADIUS + REACH for end in ends]
        if any(held):
            first, last = (stroke.last if is_held else end for end, is_held in zip(ends, held, strict=True))
        else:
            first, last = (end + shift for end in ends)
        entries[index] = (*_pair(first), *_pair(last))
    return edited(board, **{key: entries})


def _erase(board: Board, stroke: Stroke) -> Board:
    found = _thing_at(board, stroke.pressed, ("holes", "walls", "arcs"))
    if found is None:
        return board
    key, index = found
    entries = getattr(board, key)
    return edited(board, **{key: entries[:index] + entries[index + 1 :]})


def _thing_at(
    board: Board, point: complex, keys: tuple[str, ...] = ("start", "finish", "holes", "walls", "arcs")
) -> tuple[str, int] | None:
    """The field and the index of whatever is nearest, if it is within reach."""

    def distances(lines: Any) -> Any:
        return segment_distance(np.array(point), *as_complex(np.reshape(lines, (-1, 2, 2))).T)

    gaps = {
        "start": distances(board.start * 2) - BALL_RADIUS,
        "finish": distances(board.finish * 2) - FINISH_RADIUS,
        "holes": distances([hole * 2 for hole in board.holes]) - HOLE_RADIUS,
        "walls": distances(board.walls) - WALL_RADIUS,
        "arcs": np.array([distances(arc_segments(arc)).min() for arc in board.arcs]) - WALL_RADIUS,
    }
    key = min(keys, key=lambda key: gaps[key].min(initial=math.inf))
    return (key, int(gaps[key].argmin())) if gaps[key].min(initial=math.inf) < REACH else None


def _with(board: Board, key: str, *entries: tuple[float, ...]) -> Board:
    present = getattr(board, key)
    return edited(board, **{key: (*present, *(entry for entry in entries if entry not in present))})


def _pair(point: complex) -> tuple[float, float]:
    return round(float(point.real), 2), round(float(point.imag), 2)


ERASE = Tool(
    "Erase", "Click a wall or a hole to remove it. The right button does that with any tool.", _erase
)
TOOLS = (
    Tool("Wall", "Drag to draw a wall at any angle, or click for a post.", _wall),
    Tool("Curve", "Drag to draw a quarter circle, which turns clockwise.", _curve),
    Tool("Hole", "Click to drill a hole, or drag for a row of them.", _holes),
    Tool("Start", "Click where the ball starts.", partial(_place, "start")),
    Tool("Finish", "Click where it must go.", partial(_place, "finish")),
    Tool("Move", "Drag anything to move it. Drag a wall's end to turn or stretch it.", _move),
    ERASE,
)
