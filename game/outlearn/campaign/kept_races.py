"""Each race that ends is kept as a demonstration, in a folder of its own within the library."""

import re
import uuid
from datetime import datetime
from pathlib import Path

from outlearn.files import delete_file
from outlearn.levels import Stage
from outlearn.recordings.format import save_recording
from outlearn.recordings.library import SUFFIX, demos_folder, list_recordings
from outlearn.sim import Attempt

MOST_FOR_A_STAGE, MOST_IN_ALL = 20, 600
# Only a file that still has this name and place is ever removed, so renaming or moving one keeps it.
_GIVEN_NAME = re.compile(r"race-\d{8}-\d{6}-[0-9a-f]{8}")


def races_folder() -> Path:
    return demos_folder() / "races"


def keep_race(stage: Stage, attempt: Attempt, game_speed: float) -> Path:
    name = f"race-{datetime.now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:8]}{SUFFIX}"
    return save_recording(stage, attempt, game_speed=game_speed, path=races_folder() / name)


def drop_old_races(stage: Stage, newest: Path) -> None:
    """Past a limit, the oldest of the lost rounds go first, and then the oldest finishes."""
    folder = races_folder()
    older = [
        entry
        for entry in list_recordings(source=folder).entries
        if entry.path != newest and entry.path.parent == folder and _GIVEN_NAME.fullmatch(entry.path.stem)
    ]
    older.sort(key=lambda entry: not entry.summary.success)
    here = [entry.path for entry in older if entry.summary.course == (stage.id, stage.fingerprint)]
    dropped = here[MOST_FOR_A_STAGE - 1 :]
    others = [entry.path for entry in older if entry.path not in dropped]
    for path in dropped + others[MOST_IN_ALL - 1 :]:
        delete_file(path)
