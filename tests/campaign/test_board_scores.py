"""Geometry alone identifies a board, also for the scores and ghosts that release 0.1.0 stored."""

import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing

import pytest

from outlearn.campaign import scores as scores_module
from outlearn.campaign.medals import Medal, medal_held
from outlearn.campaign.race import Race
from outlearn.campaign.score_keys import score_key, version_1_key
from outlearn.campaign.scores import Record, Scores
from outlearn.levels import find_stage
from outlearn.levels.labyrinth.board import read_board
from outlearn.players.names import YOUR_BEST
from outlearn.recordings.format import save_recording
from outlearn.runs.models import load_player
from tests.campaign.test_medals import settled

HOOK_KEY = "labyrinth/custom v1 96d1c5b4"
READER = """
import os, sqlite3, sys
from outlearn.campaign.scores import Scores

def connect(*arguments, connect=sqlite3.connect, **options):
    database = connect(*arguments, **options)
    database.set_trace_callback(lambda statement: statement.startswith(sys.argv[2]) and os._exit(9))
    return database

sqlite3.connect = connect
print(Scores(print).record(sys.argv[1], 1).best.score)
"""


@pytest.fixture
def hook(released_home):
    """Makes the stage of the stored board, with changes. The board's own file is gone."""
    board = read_board(released_home / "boards" / "hook.toml").as_option()
    for folder in ("boards", "demos"):
        shutil.move(released_home / folder, released_home.parent)
    return lambda **changes: find_stage("labyrinth", board=board | changes)


@pytest.fixture
def scores(released_home):
    return Scores(pytest.fail)


def query(scores, statement, *values):
    with closing(sqlite3.connect(scores.path)) as database, database:
        return database.execute(statement, values).fetchall()


def best_ghost(stage, seed=1):
    race = Race(stage, seed)
    race.show(YOUR_BEST, Record())
    return [ghost.outcome.score for ghost in race.shown]


def play_as_released(scores, stage, seed, model, game_speed=1.0):
    """A finish, stored in the way of release 0.1.0."""
    attempt, key = stage.attempt(seed), version_1_key(stage)
    outcome = attempt.finish(load_player(model, stage))
    row = key, str(seed), game_speed, outcome.score, -outcome.score
    query(scores, "INSERT INTO rounds VALUES (NULL, ?, ?, '', ?, 1, ?, ?, 'finished')", *row)
    path = scores.path.parent / "ghosts" / f"labyrinth-{zlib.crc32(key.encode()):08x}-{seed}.npz"
    save_recording(stage, attempt, game_speed=game_speed, path=path)
    return outcome.score


def test_the_stored_keys_never_change(hook):
    assert version_1_key(hook()) == HOOK_KEY
    assert score_key(hook()) == "labyrinth/custom v1 a56880dd583f9990"


def test_a_board_renamed_before_the_upgrade_keeps_its_medal_best_and_ghost(hook, scores):
    duels, stage = query(scores, "SELECT * FROM duels"), hook(name="Crook", hint="Another hint.")
    assert best_ghost(stage) == [1.26]
    assert medal_held(scores.record(score_key(stage))) == Medal("silver")
    assert scores.record(score_key(stage), 1).best.score == 1.26
    assert query(scores, "PRAGMA user_version") == [(3,)]
    assert query(scores, "SELECT * FROM duels") == duels

    moved = hook(holes=[[35, 81]])
    assert scores.record(score_key(moved)) == Record() and not best_ghost(moved)


def test_the_keys_of_one_geometry_are_merged(hook, scores):
    slow = play_as_released(scores, hook(hint="a"), 1, "scripted")
    play_as_released(scores, hook(hint="b"), 2, "champion", game_speed=0.5)
    at_full_speed = play_as_released(scores, hook(hint="c"), 2, "scripted")
    assert slow > 1.26
    stage = hook(hint="d")
    for seed, best in ((1, 1.26), (2, at_full_speed)):
        assert [scores.record(score_key(stage), seed).best.score] == best_ghost(stage, seed) == [best]

    assert not settled(Race(stage, 1), load_player("scripted", stage), scores).is_new_best
    verdict = settled(Race(stage, 2), load_player("champion", stage), scores)
    assert verdict.is_new_best
    assert best_ghost(hook(hint="e"), 2) == [verdict.outcome.score]


@pytest.mark.parametrize("folder", ["boards", "demos"])
def test_a_board_with_no_ghost_is_found_elsewhere(released_home, hook, scores, folder):
    shutil.rmtree(released_home / "ghosts")
    shutil.move(released_home.parent / folder, released_home)
    assert scores.record(score_key(hook(hint="Another hint.")), 1).best.score == 1.26


def test_a_board_that_is_nowhere_in_the_folder_claims_its_rounds_when_opened(released_home, hook, scores):
    for path in (released_home / "ghosts").iterdir():
        path.write_bytes(b"damaged")
    assert scores.record(score_key(hook())) == Record()
    scores.claim(hook())
    assert scores.record(score_key(hook(hint="Another hint.")), 1).best.score == 1.26


def test_a_file_that_cannot_be_written_still_shows_its_scores(hook, scores, monkeypatch):
    monkeypatch.setattr(scores_module, "WAIT_SECONDS", 0)
    with closing(sqlite3.connect(scores.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert scores.record(score_key(hook()), 1).best.score == 1.26
    assert query(scores, "PRAGMA user_version") == [(1,)]


def test_a_kill_and_several_windows_upgrade_once_and_lose_nothing(hook, scores):
    command = [sys.executable, "-c", READER, score_key(hook())]
    rounds = query(scores, "SELECT * FROM rounds")
    assert subprocess.run([*command, "COMMIT"], check=False).returncode == 9
    assert query(scores, "PRAGMA user_version") == [(1,)]
    assert query(scores, "SELECT * FROM rounds") == rounds

    windows = [subprocess.Popen([*command, "never"], stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [window.communicate()[0] for window in windows] == ["1.26\n"] * 3
    upgraded = [tuple(score_key(hook()) if cell == HOOK_KEY else cell for cell in row) for row in rounds]
    assert query(scores, "SELECT * FROM rounds") == upgraded
