"""The keys that scores are kept under.

In version 1 of the scores file, the key of a person's own board ended with a checksum of the whole board,
its name and hint included. From version 2 it ends with the fingerprint of its geometry.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from outlearn import paths
from outlearn.errors import UserError
from outlearn.levels import Stage, find_level
from outlearn.levels.stage_files import stage_from_file
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import list_recordings
from outlearn.recordings.version_1 import OWN_BOARDS

VERSION_1_BOARD_KEYS = f"{OWN_BOARDS} v* ????????"  # a GLOB pattern


def score_key(stage: Stage) -> str:
    """Changed rules, or a board of another geometry, start afresh."""
    if stage.fingerprint:
        return f"{stage.id} v{stage.spec.rules_version} {stage.fingerprint}"
    return version_1_key(stage)


def version_1_key(stage: Stage) -> str:
    key = f"{stage.id} v{stage.spec.rules_version}"
    return f"{key} {_checksum(stage.options)}" if stage.options else key


def ghosts_folder() -> Path:
    return paths.home() / "ghosts"


def version_2_keys(version_1_keys: Iterable[str]) -> dict[str, str]:
    """The new key for each old one whose board the data folder still holds."""
    waiting, found = set(version_1_keys), {}
    boards = _stored_boards()
    while waiting and (board := next(boards, None)):
        checksum, fingerprint = board
        for key in [key for key in waiting if key.endswith(checksum)]:
            found[key] = key.removesuffix(checksum) + fingerprint
            waiting.remove(key)
    return found


def _checksum(options: Mapping[str, Any]) -> str:
    return f"{zlib.crc32(json.dumps(dict(options), sort_keys=True).encode()):08x}"


def _stored_boards() -> Iterator[tuple[str, str]]:
    """Checksums with their fingerprints. Every finish left a ghost, and other boards may be elsewhere."""
    yield from _recorded_boards(ghosts_folder())
    kind = find_level(OWN_BOARDS.partition("/")[0]).stage_file
    assert kind
    for path in kind.own_files():
        with suppress(UserError):
            stage = stage_from_file(OWN_BOARDS, path)
            yield _checksum(stage.options), stage.fingerprint
    yield from _recorded_boards(None)


def _recorded_boards(folder: Path | None) -> Iterator[tuple[str, str]]:
    for entry in list_recordings(OWN_BOARDS, source=folder).entries:
        with suppress(UserError):
            recording = load_recording(entry.path)
            yield _checksum(recording.setup.options), recording.summary.fingerprint
