"""The files that hold the person's best finish on each course: a stage, its board and a seed."""

import zlib
from contextlib import suppress
from pathlib import Path

from outlearn.campaign.score_keys import ghosts_folder, score_key
from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.recordings.format import Recording, load_recording
from outlearn.recordings.library import SUFFIX


def best_run_path(stage: Stage, seed: int) -> Path:
    """Where a new best is written."""
    parts = stage.level, f"{zlib.crc32(score_key(stage).encode()):08x}", stage.fingerprint, str(seed)
    return ghosts_folder() / ("-".join(filter(None, parts)) + SUFFIX)


def find_best_run(stage: Stage, seed: int) -> Path | None:
    path = best_run_path(stage, seed)
    if path.is_file():
        return path

    def standing(recording: Recording) -> tuple[bool, tuple[bool, float]]:
        return recording.summary.game_speed >= 1, recording.outcome.rank(stage.spec.score)

    best = max(_version_1_runs(stage, seed), key=standing, default=None)
    return best.path if best else None


def _version_1_runs(stage: Stage, seed: int) -> list[Recording]:
    """A board has one for each name and hint that it had. They stay in place, and are known by content."""
    if not stage.fingerprint:
        return []
    wanted, found = (stage.id, stage.spec.rules_version, stage.fingerprint), []
    for path in sorted(ghosts_folder().glob(f"{stage.level}-????????-{seed}{SUFFIX}")):
        with suppress(UserError):
            recording = load_recording(path)
            summary = recording.summary
            if (summary.stage, summary.rules_version, summary.fingerprint) == wanted:
                found.append(recording)
    return found
