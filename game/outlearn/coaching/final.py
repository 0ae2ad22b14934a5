"""A tournament's leaders, and the rounds in which they meet on screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from outlearn.coaching.puzzles import Puzzle
from outlearn.levels import Stage
from outlearn.players import Player
from outlearn.runs.models import load_file
from outlearn.scoring.standings import Entrant
from outlearn.sim import Attempt, Parameters

MOST_FINALISTS = 6
GIVEN_NAMES = ("best", "latest")  # every run has these, so the folder says whose it is


@dataclass(frozen=True)
class Final:
    stage: Stage
    finalists: Sequence[tuple[Entrant, Player]]  # in the tournament's order
    entrants: int
    seeds: range
    parameters: Parameters
    puzzle: Puzzle | None

    @classmethod
    def of(
        cls,
        stage: Stage,
        entries: Sequence[Entrant],
        models: Mapping[str, Path],
        seeds: range,
        parameters: Parameters,
        puzzle: Puzzle | None,
    ) -> "Final":
        """Flagged models come last, so that they take nobody's place."""
        played = [entry for entry in entries if entry.evaluation]
        chosen = sorted(played, key=lambda entry: bool(entry.mark and entry.mark.flags))[:MOST_FINALISTS]
        finalists = [(entry, load_file(_owner(entry.name), stage, models[entry.name])) for entry in chosen]
        return cls(stage, finalists, len(played), seeds, parameters, puzzle)

    def attempts(self, number: int) -> list[Attempt]:
        """Each finalist's, in one of the tournament's own rounds."""
        index = number % len(self.seeds)
        physics = {
            name: float(np.broadcast_to(value, len(self.seeds))[index])
            for name, value in self.parameters.items()
        }
        return [
            player.stage.attempt(self.seeds[index], physics).driven_by(player) for _, player in self.finalists
        ]


def _owner(name: str) -> str:
    path = PurePosixPath(name)
    is_anonymous = path.stem in GIVEN_NAMES and path.parent.name
    return str(path.parent if is_anonymous else path.with_suffix(""))
