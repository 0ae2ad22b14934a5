"""A labyrinth board as data, and its TOML file. Lengths are millimetres from the bottom left corner."""

import hashlib
import json
import math
import re
import reprlib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from outlearn import paths
from outlearn.errors import UserError, refuse_newer, unknown
from outlearn.files import read_text, write_atomically
from outlearn.levels.labyrinth.typed import look_alike, tidied
from outlearn.sim import Array

BALL_RADIUS = 6.0
HOLE_RADIUS = 7.5
WALL_RADIUS = 2.5  # walls are 5 mm thick, with round ends
FINISH_RADIUS = 9.0
STANDARD_SIZE = (276.0, 231.0)
ARC_SAG = 0.25  # how far the straight pieces of an arc may stray from the true curve

FORMAT_VERSION = 1
MIN_SIDE, MAX_SIDE = 60, 500
MAX_WALLS = 1000  # straight pieces, those of arcs included
MAX_HOLES = 500
MAX_FILE_BYTES = 200_000
HEADER = "# An Outlearn labyrinth board, in millimetres from the bottom left corner."
MAX_DOTS_IN_A_KEY = 20  # tomllib's cost grows with the square of this

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Point = tuple[Number, Number]
Wall = tuple[Number, Number, Number, Number]
Arc = tuple[Number, Number, Number, Number, Number]

_FORMS = {
    "version": f"the number {FORMAT_VERSION}",
    "name": "1 to 60 printable characters in quotes",
    "hint": "up to 200 printable characters in quotes",
    "size": "two numbers, [width, height]",
    "start": "two numbers, [x, y]",
    "finish": "two numbers, [x, y]",
    "walls": "four numbers, [x1, y1, x2, y2]",
    "arcs": "five numbers, [x, y, radius, from degrees, to degrees]",
    "holes": "two numbers, [x, y]",
}
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # unprintable, but part of emoji and of some scripts
_LISTS = ("walls", "arcs", "holes")
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DOTS_IN_A_KEY}}}"""
)


class Board(BaseModel):
    """Everything lies on the board, but there may be no way through: `route.course_of` decides that."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Annotated[int, Field(strict=True, ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    name: Annotated[str, Field(min_length=1, max_length=60)] = "Untitled"
    hint: Annotated[str, Field(max_length=200)] = ""
    size: Point = STANDARD_SIZE
    start: Point
    finish: Point
    walls: tuple[Wall, ...] = ()  # centre lines
    arcs: tuple[Arc, ...] = ()  # curved walls, from one angle to the other; 0° is right and 90° is up
    holes: tuple[Point, ...] = ()

    @property
    def segments(self) -> Array:
        """[n, 4] centre lines of every wall, with the arcs cut into straight pieces. The rim is apart."""
        return np.concatenate([np.reshape(self.walls, (-1, 4)), *map(arc_segments, self.arcs)])

    @property
    def rim(self) -> Array:
        """[4, 4] centre lines of the implied rim, whose inner faces are the board's edges."""
        low, right, top = -WALL_RADIUS, self.size[0] + WALL_RADIUS, self.size[1] + WALL_RADIUS
        corners = np.array([[low, low], [right, low], [right, top], [low, top]])
        return np.hstack([corners, np.roll(corners, -1, axis=0)])

    @property
    def fingerprint(self) -> str:
        """Of the geometry alone: the name, the hint and the order of the entries do not count."""
        geometry = [self.size, self.start, self.finish, *(sorted(getattr(self, key)) for key in _LISTS)]
        return hashlib.sha256(json.dumps(geometry).encode()).hexdigest()[:16]

    def as_option(self) -> dict[str, Any]:
        """The form, fit for JSON, that the stage option `board` takes."""
        return self.model_dump(mode="json")

    def as_toml(self) -> str:
        lines = [HEADER]
        for key, value in self:
            if key in _LISTS and value:
                lines += [f"{key} = [", *(f"    {_numbers(entry)}," for entry in value), "]"]
            elif value:
                text = _numbers(value) if isinstance(value, tuple) else json.dumps(value, ensure_ascii=False)
                lines.append(f"{key} = {text}")
        return "\n".join(lines) + "\n"

    @field_validator("name", "hint")
    @classmethod
    def _printable(cls, text: str) -> str:
        text = " ".join(text.split()) or text
        if not text.translate(_JOINERS).isprintable():
            raise ValueError("not printable")
        return text

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not all(MIN_SIDE <= side <= MAX_SIDE for side in self.size):
            raise ValueError(f"size is {_numbers(self.size)}. Make each side {MIN_SIDE} to {MAX_SIDE} mm.")
        if len(self.holes) > MAX_HOLES:
            raise ValueError(f"There are {len(self.holes)} holes. Keep to {MAX_HOLES}.")
        for number, arc in enumerate(self.arcs, 1):
            if not (0 < arc[2] <= 2 * MAX_SIDE and 0 < abs(arc[4] - arc[3]) <= 360):
                raise ValueError(
                    f"arcs entry {number}, {_numbers(arc)}, is no arc. Give it a radius of up to "
                    f"{2 * MAX_SIDE} mm, and two different angles within 360 of each other."
                )
        pieces = len(self.walls) + sum(map(_piece_count, self.arcs))
        if pieces > MAX_WALLS:
            raise ValueError(f"There are {pieces} walls, counting each piece of an arc. Keep to {MAX_WALLS}.")
        self._check_inside("start", self.start)
        self._check_inside("finish", self.finish)
        for key in _LISTS:
            for number, entry in enumerate(getattr(self, key), 1):
                self._check_inside(f"{key} entry {number}", entry, is_arc=key == "arcs")
        return self

    def _check_inside(self, where: str, entry: tuple[float, ...], is_arc: bool = False) -> None:
        numbers = arc_segments(entry).ravel().tolist() if is_arc else entry
        width, height = self.size
        # A wall may end inside the rim, as one that is meant to meet it often does.
        slack = 2 * WALL_RADIUS if len(entry) > 2 else 0
        xs, ys = numbers[::2], numbers[1::2]
        if min(numbers) < -slack or max(xs) > width + slack or max(ys) > height + slack:
            raise ValueError(
                f"{where}, {_numbers(entry)}, is off the board. "
                f"Keep x from 0 to {width:g} and y from 0 to {height:g}, or change size."
            )


def arc_segments(arc: tuple[float, ...]) -> Array:
    x, y, radius, first, last = arc
    angles = np.radians(np.linspace(first, last, _piece_count(arc) + 1))
    points = np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], axis=1)
    return np.hstack([points[:-1], points[1:]])


def parse_board(fields: Mapping[str, Any], source: str = "The board") -> Board:
    """A Board, or a UserError that names the entry at fault."""
    refuse_newer(source, fields.get("version"), FORMAT_VERSION)
    for key in fields:
        if key not in _FORMS:
            raise UserError(f"{source}: {unknown('key', str(key)[:60], _FORMS)}")
    try:
        return Board.model_validate(fields)
    except ValidationError as error:
        raise UserError(f"{source}: {_explain(error, fields)}") from error


def read_board(path: Path) -> Board:
    return board_from_text(read_text(path, MAX_FILE_BYTES), path)


def board_from_text(text: str, path: Path) -> Board:
    """The board in `text`, which was read from `path`."""
    text = tidied(text)
    too_deep = UserError(f"{path} is nested too deeply for a board. Use plain keys and lists of numbers.")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        fields = tomllib.loads(text)
    except RecursionError as error:
        raise too_deep from error
    except ValueError as error:
        if mistake := look_alike(text):
            raise UserError(f"{path}: {mistake}") from error
        raise UserError(f"{path} is not valid TOML: {error}. Correct it there.") from error
    if fields.get("name", "") == "":
        fields["name"] = "".join(filter(str.isprintable, path.stem))[:60] or "Untitled"
    return parse_board(fields, str(path))


def write_board(board: Board, path: Path) -> None:
    write_atomically(path, board.as_toml().encode())


def user_boards_folder() -> Path:
    return paths.home() / "boards"


def user_board_files() -> list[Path]:
    return sorted(user_boards_folder().glob("*.toml"))


def _piece_count(arc: tuple[float, ...]) -> int:
    widest = min(math.sqrt(8 * ARC_SAG / arc[2]), math.pi / 4)
    return max(1, math.ceil(math.radians(abs(arc[4] - arc[3])) / widest))


def _numbers(entry: tuple[float, ...]) -> str:
    return f"[{', '.join(repr(number).removesuffix('.0') for number in entry)}]"


def _explain(error: ValidationError, fields: Mapping[str, Any]) -> str:
    problem = error.errors(include_input=False)[0]
    if not problem["loc"]:
        return problem["msg"].removeprefix("Value error, ")
    key, *deeper = problem["loc"]
    form = _FORMS[str(key)]
    if key not in fields:
        return f"{key} is missing. Add it as {form}."
    if key not in _LISTS:
        return f"{key} is {reprlib.repr(fields[str(key)])}. Write it as {form}."
    if not deeper:
        return f"{key} is not a list. Write it as a list in which each entry is {form}."
    index = int(deeper[0])
    return f"{key} entry {index + 1} is {reprlib.repr(fields[str(key)][index])}. Write each entry as {form}."
