"""The player's rounds, and how each went against the AI, in SQLite.

Each call opens the file and makes one transaction, so a kill or a second copy of the game harms nothing.
"""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, TypeVar

from outlearn import paths
from outlearn.campaign.score_keys import VERSION_1_BOARD_KEYS, score_key, version_1_key, version_2_keys
from outlearn.damaged_files import set_aside
from outlearn.errors import UserError, refuse_newer
from outlearn.files import WRITING_REMEDY
from outlearn.levels import Stage
from outlearn.sim import Outcome

T = TypeVar("T")
Feat = Literal["daily", "stump"]  # named by a challenge's date, or by a board's fingerprint
VERSION = 3
WAIT_SECONDS = 3.0  # for another copy's transaction
SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rounds (
    id INTEGER PRIMARY KEY,
    stage TEXT NOT NULL,
    seed TEXT NOT NULL,
    played_at TEXT NOT NULL,
    game_speed REAL NOT NULL,
    success INTEGER NOT NULL,
    score REAL NOT NULL,
    merit REAL NOT NULL,
    cause TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS duels (
    round INTEGER NOT NULL REFERENCES rounds,
    opponent TEXT NOT NULL,
    result INTEGER NOT NULL,
    PRIMARY KEY (round, opponent)
);
CREATE INDEX IF NOT EXISTS rounds_by_stage ON rounds (stage, seed);
COMMIT;
"""
FEATS = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS feats (kind TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (kind, name));
PRAGMA user_version = 3;
COMMIT;
"""
REKEY = "UPDATE rounds SET stage = ? WHERE stage = ?"
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@dataclass(frozen=True)
class Best:
    score: float
    merit: float  # greater is better, whichever way the score runs
    slowed: bool


@dataclass(frozen=True)
class Tally:
    """The rounds against one opponent."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    beaten: bool = False  # in a round that the player also finished
    beaten_at_full_speed: bool = False


@dataclass(frozen=True)
class Record:
    best: Best | None = None  # a round at full speed, if there is one
    against: Mapping[str, Tally] = field(default_factory=dict)


class Scores:
    def __init__(self, report: Callable[[str], object]) -> None:
        """`report` is told when a damaged file is set aside."""
        self.path = paths.home() / "scores.sqlite"
        self._report = report

    def add_round(self, stage: str, seed: int, outcome: Outcome, merit: float, game_speed: float) -> int:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = stage, str(seed), now, game_speed, outcome.success, outcome.score, merit, outcome.cause
        insert = "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._use(lambda database: database.execute(insert, row).lastrowid or 0, writing=True)

    def add_duels(self, round_id: int, results: Mapping[str, int]) -> None:
        """`results` holds 1, 0 or -1 for a win, a draw or a loss against each opponent."""
        rows = [(round_id, opponent, result) for opponent, result in results.items()]
        insert = "INSERT OR REPLACE INTO duels VALUES (?, ?, ?)"
        self._use(lambda database: database.executemany(insert, rows), writing=True)

    def record(self, stage: str, seed: int | None = None) -> Record:
        """The player's record on a stage. Medals take all seeds. A best to show or to beat takes one."""
        where = "stage = ?" if seed is None else "stage = ? AND seed = ?"
        values = (stage,) if seed is None else (stage, str(seed))
        best = f"""SELECT score + 0.0, merit + 0.0, game_speed < 1 AS slowed FROM rounds
            WHERE success AND {where} ORDER BY slowed, merit DESC LIMIT 1"""
        duels = f"""SELECT CAST(opponent AS TEXT), sum(result > 0), sum(result = 0), sum(result < 0),
            max(result > 0 AND success), max(result > 0 AND success AND game_speed >= 1)
            FROM rounds JOIN duels ON round = id WHERE {where} GROUP BY opponent"""

        def read(database: sqlite3.Connection) -> Record:
            row = database.execute(best, values).fetchone()
            against = {name: Tally(*counts) for name, *counts in database.execute(duels, values)}
            return Record(row and Best(*row), against)

        return self._use(read, writing=False)

    def add_feat(self, kind: Feat, name: str) -> None:
        insert = "INSERT OR IGNORE INTO feats VALUES (?, ?)"
        self._use(lambda database: database.execute(insert, (kind, name)), writing=True)

    def feats(self, kind: Feat) -> set[str]:
        names = "SELECT CAST(name AS TEXT) FROM feats WHERE kind = ?"
        return self._use(
            lambda database: {name for (name,) in database.execute(names, (kind,))}, writing=False
        )

    def claim(self, stage: Stage) -> None:
        """Take in a board's version 1 rounds, which the upgrade leaves if it finds the board nowhere."""
        old, new = version_1_key(stage), score_key(stage)
        any_round = "SELECT 1 FROM rounds WHERE stage = ?"
        if old == new:
            return
        if self._use(lambda database: database.execute(any_round, (old,)).fetchone(), writing=False):
            self._use(lambda database: database.execute(REKEY, (new, old)), writing=True)

    def _use(self, work: Callable[[sqlite3.Connection], T], *, writing: bool, may_retry: bool = True) -> T:
        try:
            if writing:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            file = self.path if writing or self.path.exists() else ":memory:"
            with closing(sqlite3.connect(file, timeout=WAIT_SECONDS)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                refuse_newer(self.path, version, VERSION, "Upgrade, or move the file away.")
                try:
                    _upgrade(database, version)
                except sqlite3.OperationalError as error:
                    if writing or error.sqlite_errorcode & 0xFF in DAMAGE:
                        raise
                    return _read_upgraded_copy(database, version, work)
                return work(database)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            # Text that cannot be decoded is damage too, and has no code.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if isinstance(error, OSError) or code not in DAMAGE or not may_retry:
                cause = getattr(error, "strerror", error)
                raise UserError(f"Cannot keep scores in {self.path}: {cause}. {WRITING_REMEDY}") from error
            self._report(set_aside(self.path, str(error)))
            return self._use(work, writing=writing, may_retry=False)


def _upgrade(database: sqlite3.Connection, version: int) -> None:
    """Each step is one transaction, and harmless if another copy of the game has just made it too."""
    if version < 1:
        database.executescript(SCHEMA)
    if version < 2:
        boards = "SELECT DISTINCT CAST(stage AS TEXT) FROM rounds WHERE stage GLOB ?"
        keys = version_2_keys(key for (key,) in database.execute(boards, (VERSION_1_BOARD_KEYS,)))
        with database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany(REKEY, [(new, old) for old, new in keys.items()])
            database.execute("PRAGMA user_version = 2")
    if version < 3:
        database.executescript(FEATS)


def _read_upgraded_copy(
    database: sqlite3.Connection, version: int, work: Callable[[sqlite3.Connection], T]
) -> T:
    """An older file still shows its scores where it cannot be written."""
    with closing(sqlite3.connect(":memory:")) as copy:
        database.backup(copy)
        _upgrade(copy, version)
        return work(copy)
