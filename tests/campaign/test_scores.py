import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlearn.campaign.scores import VERSION, Best, Record, Scores, Tally
from outlearn.errors import UserError
from outlearn.sim import Outcome

WRITER = """
from outlearn.sim import Outcome
from outlearn.campaign.scores import Scores
scores = Scores(print)
for seed in range({rounds}):
    scores.add_duels(scores.add_round("stage", seed, Outcome(True, 1, 1, 1, "done"), -1, 1), {{"rival": 1}})
    print(seed, flush=True)
"""


@pytest.fixture
def scores():
    return Scores(pytest.fail)


def add(scores, seconds, results, success=True, speed=1.0, seed=1, stage="stage"):
    outcome = Outcome(success, seconds, seconds, 1.0, "done")
    scores.add_duels(scores.add_round(stage, seed, outcome, -seconds, speed), results)


def test_reading_creates_nothing(scores, home):
    assert scores.record("stage") == Record()
    assert not home.exists()


def test_the_record_counts_duels_and_prefers_full_speed(scores):
    add(scores, 5, {"rival": 1}, speed=0.5)
    assert scores.record("stage").best == Best(5, -5, slowed=True)
    add(scores, 9, {"rival": -1})
    add(scores, 8, {"rival": 0}, seed=2**63)
    add(scores, 1, {"rival": 1}, success=False)
    assert scores.record("stage") == Record(Best(8, -8, False), {"rival": Tally(2, 1, 1, True, False)})
    assert scores.record("stage", seed=1).best.score == 9


def test_names_stay_text(scores):
    name = "'); DROP TABLE rounds; -- Zoë"
    add(scores, 1, {name: 1}, stage=name)
    assert scores.record(name).against[name].wins == 1


def test_a_damaged_file_is_set_aside_with_a_message(home):
    home.mkdir()
    scores = Scores((messages := []).append)
    scores.path.write_bytes(content := b"not a database" * 50)
    add(scores, 3, {})
    assert scores.record("stage").best.score == 3
    assert (home / "scores.sqlite.damaged-1").read_bytes() == content
    assert "scores.sqlite.damaged-1" in messages[0]


def test_a_newer_file_is_refused_and_left_alone(scores):
    add(scores, 3, {})
    with closing(sqlite3.connect(scores.path)) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
    content = scores.path.read_bytes()
    with pytest.raises(UserError, match="newer"):
        add(scores, 2, {})
    assert scores.path.read_bytes() == content


def test_any_damage_gives_a_record_or_a_clear_error(scores):
    add(scores, 3, {"rival": 1})
    whole = scores.path.read_bytes()

    @given(
        st.sampled_from([index for index, byte in enumerate(whole) if byte]),
        st.binary(min_size=1, max_size=4),
    )
    def check(place, junk):
        scores.path.write_bytes(whole[:place] + junk + whole[place + len(junk) :])
        with suppress(UserError):
            record = Scores(lambda message: None).record("stage")
            assert record.best is None or isinstance(record.best.score, float)

    check()


def test_two_copies_and_a_kill_lose_nothing(scores):
    copies = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER.format(rounds=rounds)], stdout=subprocess.PIPE, text=True
        )
        for rounds in (30, 10_000)
    ]
    reported = [copies[1].stdout.readline() for _ in range(20)]
    copies[1].kill()
    for copy in copies:
        reported += copy.stdout.readlines()
        copy.communicate()
    assert copies[0].returncode == 0
    assert scores.record("stage").against["rival"].wins - len(reported) in (0, 1)
