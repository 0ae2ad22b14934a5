"""The boards that the person has painted and the matrices that they have edited: `lab.json`."""

from collections.abc import Sized
from dataclasses import replace
from typing import Annotated, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from outlearn import paths
from outlearn.errors import UserError
from outlearn.json_files import JsonFile
from outlearn.lab.grid import Grid, Tile
from outlearn.lab.process import MOST_AMOUNT, MOST_DISCOUNT, STATE_COUNTS, Process
from outlearn.lab.stories import STORIES, Story

VERSION = 1

T = TypeVar("T")
Chance = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=MOST_AMOUNT)]


class StoredProcess(BaseModel):
    """What can be edited of a `Process`. A row need not sum to 1, since it may be half edited."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    states: Annotated[list[str], Field(min_length=STATE_COUNTS[0], max_length=STATE_COUNTS[-1])]
    matrices: tuple[list[list[Chance]], list[list[Chance]]]
    start: list[Amount]
    rewards: list[Annotated[float, Field(ge=-MOST_AMOUNT, le=MOST_AMOUNT)]]
    clue_chances: list[Chance]
    cost: Amount
    discount: Annotated[float, Field(ge=0, le=MOST_DISCOUNT)]

    @model_validator(mode="after")
    def _square(self) -> Self:
        rows = [row for matrix in self.matrices for row in matrix]
        lists: list[Sized] = [self.start, self.rewards, self.clue_chances, *self.matrices, *rows]
        if any(len(each) != len(self.states) for each in lists):
            raise ValueError("every list must have an entry for each state")
        return self

    @classmethod
    def of(cls, process: Process) -> Self:
        return cls(**{name: np.asarray(getattr(process, name)).tolist() for name in cls.model_fields})

    def applied_to(self, example: Process) -> Process:
        return replace(
            example,
            states=tuple(self.states),
            matrices=np.array(self.matrices),
            start=np.array(self.start),
            rewards=np.array(self.rewards),
            clue_chances=np.array(self.clue_chances),
            cost=self.cost,
            discount=self.discount,
        )


class StoredWork(BaseModel):
    """Only what differs from the lab's own, by the name of its story or example."""

    model_config = ConfigDict(extra="forbid")

    version: int = Field(default=VERSION, ge=1)
    boards: dict[str, str] = {}
    processes: dict[str, StoredProcess] = {}

    @model_validator(mode="after")
    def _boards_fit(self) -> Self:
        for story in STORIES:
            if story.name in self.boards:
                _check_board(self.boards[story.name], story)
        return self


def _check_board(picture: str, story: Story) -> None:
    width, height = story.grid.width, story.grid.height
    if [len(row) for row in picture.split()] != [width] * height:
        raise ValueError(f"the board {story.name} must have {height} rows of {width} tiles")
    tiles = Grid.drawn(picture).tiles
    if tiles.count(Tile.START) != 1 or tiles.count(Tile.FINISH) != 1:
        raise ValueError(f"the board {story.name} must have one start and one finish")


class LabWork:
    """It is empty if the file is missing or unusable, and `problem` then says why."""

    def __init__(self) -> None:
        self._file = JsonFile(paths.home() / "lab.json", StoredWork, VERSION, "Your boards and matrices")
        stored, self.problem = self._file.load()
        self._work = stored or StoredWork()
        self._unsaved_boards: set[str] = set()
        self._unsaved_processes: set[str] = set()

    def board(self, story: Story) -> Grid:
        picture = self._work.boards.get(story.name)
        return Grid.drawn(picture) if picture else story.grid

    def keep_board(self, story: Story, grid: Grid) -> None:
        _put(self._work.boards, story.name, None if grid == story.grid else grid.picture)
        self._unsaved_boards.add(story.name)

    def has_own(self, example: Process) -> bool:
        return example.name in self._work.processes

    def process(self, example: Process) -> Process:
        """A copy, for editing."""
        stored = self._work.processes.get(example.name)
        return stored.applied_to(example) if stored else example.copy()

    def keep_process(self, example: Process, process: Process) -> None:
        stored = StoredProcess.of(process)
        _put(self._work.processes, example.name, None if stored == StoredProcess.of(example) else stored)
        self._unsaved_processes.add(example.name)

    def save(self) -> None:
        """Write what has changed here over what the file holds, which another window may have changed."""
        if not (self._unsaved_boards or self._unsaved_processes):
            return
        damage = self._file.update(self._merged)
        self._unsaved_boards, self._unsaved_processes = set(), set()
        if damage:
            raise UserError(damage)

    def _merged(self, stored: StoredWork | None) -> StoredWork:
        if stored is None:
            return self._work
        for name in self._unsaved_boards:
            _put(stored.boards, name, self._work.boards.get(name))
        for name in self._unsaved_processes:
            _put(stored.processes, name, self._work.processes.get(name))
        return stored


def _put(entries: dict[str, T], name: str, value: T | None) -> None:
    if value is None:
        entries.pop(name, None)
    else:
        entries[name] = value
