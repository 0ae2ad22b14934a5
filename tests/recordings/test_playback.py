from pathlib import Path

import numpy as np
import pytest

from outlearn.levels import all_stages, find_stage
from outlearn.players.baselines import KeyboardScript, ScriptedPlayer
from outlearn.recordings.format import load_recording, save_recording
from outlearn.recordings.playback import Playback, verify_recording
from tests.recorded import change_array, change_json, npy, record, replace_members

VERSION_1 = sorted((Path(__file__).parent / "version-1").glob("*.npz"))


def play(path):
    return Playback(load_recording(path))


@pytest.mark.parametrize("stage_id", ["cartpole/targets", "cartpole/classic", "labyrinth/random", "sorter/5"])
def test_playback_repeats_the_attempt_and_pairs_each_action_with_what_was_seen(stage_id):
    stage = find_stage(stage_id)
    attempt, player, seen, events = stage.attempt(3), KeyboardScript(stage, lapse_rate=0.2), [], []
    while not attempt.outcome:
        seen.append(attempt.world.observe(attempt.world.state)[0])
        events.append(attempt.follow(player))
    playback = play(save_recording(stage, attempt))
    assert playback.outcome is None
    for happened in events:
        playback.advance()
        assert playback.events_at(playback.ticks) == pytest.approx(happened, rel=1e-6)
    playback.advance()
    assert playback.outcome == attempt.outcome and playback.ticks == attempt.ticks
    assert np.array_equal(playback.actions, attempt.actions)
    assert np.allclose(playback.observations()[:-1], seen, atol=1e-4)
    assert np.allclose(playback.reward_terms, attempt.reward_terms, atol=1e-5)
    assert playback.drift() is None


@pytest.mark.parametrize("stage", {stage.level: stage for stage in all_stages()}.values(), ids=lambda s: s.id)
def test_shoves_and_slider_changes_are_simulated_again(stage):
    attempt, player = stage.attempt(5), ScriptedPlayer(stage)
    for _ in range(20):
        attempt.follow(player)
    attempt.intervene((1.0, 0.5))
    attempt.follow(player)
    attempt.intervene(**{setting.name: setting.high for setting in stage.spec.settings[:1]})
    attempt.finish(player)
    path = save_recording(stage, attempt)
    assert verify_recording(path).status == "ok"
    change_json(path, "setup.json", interventions=[])
    assert play(path).drift().tick == 21


def test_after_a_change_of_physics_the_ghost_is_unchanged_and_drift_is_reported():
    path, attempt = record("cartpole/balance")
    before = play(path).all_states
    parameters = load_recording(path).setup.parameters
    change_json(path, "setup.json", parameters=parameters | {"mass_ratio": 0.5, "since_removed": 1})
    change_json(path, "summary.json", rules_version=0)
    playback = play(path)
    assert np.array_equal(playback.all_states, before)
    playback.seek(10**6)
    assert playback.outcome == attempt.outcome
    verdict = verify_recording(path)
    assert verdict.status == "drifted" and "rules version 0" in verdict.message


def test_a_changed_action_is_found_at_its_tick():
    path, _ = record()
    change_array(
        path,
        "actions",
        lambda actions: np.where(np.arange(len(actions))[:, None] == 12, (actions + 1) % 3, actions),
    )
    assert play(path).drift().tick == 13


def test_a_forged_result_is_found():
    path, _ = record()
    change_json(path, "summary.json", score=0.5)
    assert play(path).drift().field == "result"


def test_it_opens_after_fields_and_events_have_come_and_gone():
    path, attempt = record()
    event = attempt.spec.events[0].name
    gone = {"state/gone.npy": npy(np.ones(attempt.ticks + 1)), "event/gone.npy": npy(np.ones(attempt.ticks))}
    replace_members(path, {"state/progress.npy": None, f"event/{event}.npy": None, **gone})
    playback = play(path)
    assert not playback.all_states["progress"].any() and not playback.all_events[:, 0].any()
    assert np.allclose(playback.observations(), attempt.world.observe(attempt.states), atol=1e-4)


def test_a_board_travels_inside_its_recording(tmp_path):
    board = tmp_path / "mine.toml"
    board.write_text(
        'name = "Mine"\nsize = [276, 231]\nstart = [20, 20]\nfinish = [90, 30]\nwalls = []\nholes = []\n'
    )
    stage = find_stage("labyrinth", board=str(board))
    attempt = stage.attempt(1)
    attempt.finish(ScriptedPlayer(stage))
    path = save_recording(stage, attempt)
    board.unlink()
    assert verify_recording(path).status == "ok"


@pytest.mark.parametrize("path", VERSION_1, ids=lambda path: path.stem)
def test_version_1_opens_forever(path):
    playback = play(path)
    assert playback.recording.summary.version == 1
    observations = playback.observations()
    assert observations.shape == (playback.length + 1, len(playback.spec.observations))
    assert (observations[0] != observations[-1]).any()
    playback.seek(playback.length)
    assert playback.outcome.sentence(playback.spec).endswith((".", "!"))
