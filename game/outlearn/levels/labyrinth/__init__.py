"""The wooden tilt toy: roll a steel ball along the painted route, past the holes, to the finish."""

import math
from collections.abc import Mapping
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from outlearn.errors import UserError
from outlearn.levels.labyrinth.board import (
    Board,
    board_from_text,
    parse_board,
    read_board,
    user_board_files,
    write_board,
)
from outlearn.levels.labyrinth.generator import is_random_board
from outlearn.levels.labyrinth.route import Course, course_of
from outlearn.levels.labyrinth.rules import BLIND, GUIDED, SENSINGS, labyrinth_spec
from outlearn.levels.labyrinth.scripted import Follower, keyboard_script
from outlearn.levels.labyrinth.world import LabyrinthWorld
from outlearn.levels.stage import Level, Stage, StageFile
from outlearn.paths import ASSETS

BOARD_NAMES = ("01", "02", "03", "04", "05", "06", "07", "08", "09")
RANDOM, CUSTOM = "random", "custom"
BLIND_BOARD = "03"  # the one that the `blind` opponent knows by heart
USUAL_SECONDS, LONGEST_SECONDS = 120, 600
SLOWEST_PACE = 20.0  # mm/s; a longer route than the usual time allows at this pace gets more

BoardOption = Board | Mapping[str, Any] | str | PathLike[str]


@cache
def shipped_board(name: str) -> Board:
    return read_board(ASSETS / "boards" / f"{name}.toml")


def labyrinth_stage(name: str, board: BoardOption | None = None, sensing: str = GUIDED) -> Stage:
    """With a `board` the stage is `custom`, unless that only pins the board that `name` has anyway."""
    options: dict[str, Any] = {} if sensing == GUIDED else {"sensing": sensing}
    course = None
    if board is not None:
        course = _given_course(board)
        options["board"] = course.board.as_option()
        if not (isinstance(board, Mapping) and _is_own_board(name, course.board)):
            name = CUSTOM
    elif name != RANDOM:
        course = course_of(shipped_board(name))
    elif sensing == BLIND:
        raise UserError("Blind sensing learns one board by heart. Choose a fixed one, such as labyrinth/03.")

    if course is None or name == RANDOM:
        title, goal, seconds = "Random", "A new board for every seed. Follow the line.", USUAL_SECONDS
    else:
        title, goal = course.board.name, course.board.hint or "Follow the line to the finish."
        seconds = min(max(USUAL_SECONDS, 30 * math.ceil(course.length / SLOWEST_PACE / 30)), LONGEST_SECONDS)
    spec = labyrinth_spec(sensing, seconds)
    return Stage(
        level="labyrinth",
        name=name,
        title=title,
        goal=goal,
        spec=spec,
        world=partial(LabyrinthWorld, spec, course),
        policy="labyrinth",
        options=options,
        extra_opponents=(BLIND,) if name == BLIND_BOARD else (),
        fingerprint=course.board.fingerprint if course and name == CUSTOM else "",
    )


def _given_course(board: BoardOption) -> Course:
    source = "The board"
    if isinstance(board, Mapping):
        board = parse_board(board)
    elif isinstance(board, str | PathLike):
        source, board = str(board), read_board(Path(board))
    elif not isinstance(board, Board):
        raise UserError(f"A board cannot be a {type(board).__name__}. Give the path of a board file.")
    try:
        return course_of(board)
    except UserError as error:
        raise UserError(f"{source} has no way through. {error}") from error


def _is_own_board(name: str, board: Board) -> bool:
    if name == RANDOM:
        return is_random_board(board)
    return name in BOARD_NAMES and board == shipped_board(name)


LEVEL = Level(
    name="labyrinth",
    title="Labyrinth",
    blurb="Tilt the board and roll the ball past the holes.",
    tip="Follow the painted line, and tilt back early to brake. You can also hold the mouse button.",
    env_name="Labyrinth",
    stage_names=(*BOARD_NAMES, RANDOM),
    stage=labyrinth_stage,
    script=Follower(),
    keyboard_script=keyboard_script,
    stage_file=StageFile(
        option="board",
        noun="board",
        suffix=".toml",
        stage_name=CUSTOM,
        write=lambda fields, path: write_board(parse_board(fields), path),
        own_files=user_board_files,
        parse=board_from_text,
    ),
    sensings=SENSINGS,
)
