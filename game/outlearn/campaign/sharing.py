"""Files that are made to be given away: challenges, clips and models to hand in."""

import re
from pathlib import Path

from outlearn import paths
from outlearn.files import unused_path
from outlearn.levels import Stage
from outlearn.recordings.format import save_recording
from outlearn.sim import Attempt

CHALLENGE_SUFFIX = ".challenge"  # a recording, whose name says what it is for
LONGEST_STEM = 50


def shared_folder() -> Path:
    return paths.home() / "shared"


def shared_path(stage: Stage, words: str, suffix: str) -> Path:
    """A free name that is safe on every system, whatever a board or a puzzle is called."""
    stem = re.sub(r"\W+", "-", f"{stage.level} {words}".lower())[:LONGEST_STEM].strip("-")
    return unused_path(shared_folder(), stem, suffix)


def save_challenge(stage: Stage, attempt: Attempt, game_speed: float) -> Path:
    """It holds the round's ghost, seed, physics and board."""
    path = shared_path(stage, stage.title, CHALLENGE_SUFFIX)
    return save_recording(stage, attempt, game_speed=game_speed, path=path)
