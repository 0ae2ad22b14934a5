"""Kills the game at random moments, and checks after each kill that nothing saved was lost.

python -m tests.benchmarks.kill_game [KILLS]
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from contextlib import suppress

from outlearn.campaign.race import Race
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Scores
from outlearn.levels import find_stage
from outlearn.players.names import YOUR_BEST
from outlearn.recordings.library import list_recordings
from outlearn.recordings.playback import verify_recording
from outlearn.ui.settings import SettingsFile

STAGE = "sorter/3"
LONGEST_LIFE_SECONDS = 0.25  # after its first round; rounds run flat out, so much of this is spent writing


def game(report):
    """Records round after round in the real window, and reports each once it is saved."""
    from arcade import key

    from outlearn.runs.models import load_player
    from outlearn.ui.app import open_window
    from outlearn.ui.screens.race.play import PlayScreen

    window, stage = open_window(), find_stage(STAGE)
    player = load_player("scripted", stage)
    window.push(play := PlayScreen(window, stage, ["scripted"], record=True))
    play.steering.action = lambda world: player.act(world)[0]
    while True:
        play.press(key.ENTER)
        while not play.race.attempt.outcome:
            window.on_update(0.1)
        window.finish_tasks()
        window.settings.hints_seen.append(str(play.race.seed))
        window.apply_settings()
        report.send((play.race.seed, play.saved[-1]))
        play.new_round()


def check(rounds):
    """Everything that was reported is there, and whatever else is there is whole."""
    stage, damage = find_stage(STAGE), []
    scores, settings, listing = Scores(damage.append), SettingsFile(), list_recordings()
    for seed, path in rounds:
        assert "scripted" in scores.record(score_key(stage), seed).against
        assert str(seed) in settings.settings.hints_seen
        assert verify_recording(path).status == "ok"
        assert Race(stage, seed).ghost(YOUR_BEST).outcome.success
    assert not (damage or settings.problem or listing.skipped)


def kill_once(moments):
    """Returns the rounds that the game reported before it died."""
    context = multiprocessing.get_context("spawn")
    inbox, report = context.Pipe(duplex=False)
    child = context.Process(target=game, args=(report,))
    child.start()
    report.close()
    rounds = [inbox.recv()]
    time.sleep(moments.uniform(0, LONGEST_LIFE_SECONDS))
    child.kill()
    child.join()
    with suppress(EOFError):
        while True:
            rounds.append(inbox.recv())
    return rounds


def main():
    import tests.ui.conftest  # noqa: F401  (starts the display)

    kills, moments, rounds = int(sys.argv[1]) if sys.argv[1:] else 50, random.Random(0), []
    with tempfile.TemporaryDirectory(prefix="données de Zoë ") as home:
        os.environ["OUTLEARN_HOME"] = home
        for _ in range(kills):
            rounds += (latest := kill_once(moments))
            check(latest)
        check(rounds)
    print(f"{kills} kills: all {len(rounds)} rounds kept their score, ghost, recording and settings")


if __name__ == "__main__":
    main()
