import numpy as np
import pytest

from outlearn.errors import UserError
from outlearn.levels import find_stage, level_names
from outlearn.players.baselines import KeyboardScript
from outlearn.recordings.format import load_recording, save_recording
from outlearn.recordings.playback import Playback
from outlearn.runs.models import load_player
from outlearn.sim import TICK_SECONDS
from outlearn.ui.scenes import SceneOptions
from outlearn.ui.scenes.runner import Participant, SceneRunner
from tests.ui.scenes.pictures import painted

pytestmark = pytest.mark.usefixtures("window")


def live(stage, model="scripted"):
    return stage.attempt(3).driven_by(load_player(model, stage))


def running(stage, *episodes):
    """A runner, and the list of what its scene has reacted to."""
    runner, reactions = SceneRunner(stage, lambda: SceneOptions(reduced_motion=True)), []
    runner.participants = [Participant(episode) for episode in episodes]
    runner.scene.react = lambda events, record: reactions.append((int(record["tick"]), set(events)))
    return runner, reactions


def picture_by(runner):
    return painted(lambda painter: runner.draw(painter, painter.rect))


@pytest.mark.parametrize(("frame_rate", "speed"), [(10, 1), (144, 0.25), (60, 8)])
def test_neither_frame_rate_nor_speed_changes_a_result(frame_rate, speed):
    stage = find_stage("sorter/3")
    expected, player, events = stage.attempt(3), KeyboardScript(stage), []
    while not expected.outcome:
        happened = expected.follow(player)
        events.append((expected.ticks, set(happened)))
    attempt = stage.attempt(3).driven_by(KeyboardScript(stage))
    runner, reactions = running(stage, attempt)
    runner.speed, frames = speed, 0
    while not attempt.outcome:
        runner.update(1 / frame_rate)
        frames += 1
    assert np.array_equal(attempt.states, expected.states)
    assert reactions == events
    assert frames == pytest.approx(expected.ticks * TICK_SECONDS * frame_rate / speed, abs=1.001)


@pytest.mark.parametrize("level", level_names())
def test_a_recording_and_a_live_attempt_are_shown_alike(level):
    stage = find_stage(level)
    recorded = stage.attempt(3)
    recorded.finish(load_player("scripted", stage))
    playback = Playback(load_recording(save_recording(stage, recorded)))
    pictures, seen = [], []
    for episode in (live(stage), playback):
        runner, reactions = running(stage, episode)
        for _ in range(50):
            runner.update(1 / 60)
        pictures.append(picture_by(runner))
        seen.append(reactions)
    assert seen[0] == seen[1] and len(seen[0]) == 41
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.01  # a recording holds single precision


def test_ghosts_keep_pace_whether_or_not_they_were_simulated_ahead():
    stage = find_stage("cartpole")
    main, behind, ahead = live(stage), live(stage), live(stage)
    for _ in range(30):
        ahead.advance()
    runner, _ = running(stage, main, behind, ahead)
    runner.update(10.5 * TICK_SECONDS)
    assert (main.ticks, behind.ticks, ahead.ticks) == (10, 10, 30)
    assert len({figure.blend("x") for figure in runner.figures()}) == 1


def test_it_is_over_when_the_last_episode_has_ended():
    stage = find_stage("cartpole")
    main, ghost = live(stage, "random"), live(stage)
    runner, reactions = running(stage, main, ghost)
    while not runner.over:
        runner.update(0.1)
    assert len(reactions) == main.ticks < ghost.ticks == runner.time
    lingered = runner.lingered
    runner.update(0.5)
    assert runner.time == ghost.ticks and runner.lingered == pytest.approx(lingered + 0.5)


def test_runs_that_were_finished_beforehand_are_shown_from_their_start():
    stage = find_stage("cartpole")
    short, long = stage.attempt(3), stage.attempt(3)
    short.finish(load_player("random", stage))
    long.finish(load_player("scripted", stage))
    runner, reactions = running(stage, short, long)
    runner.update((short.ticks + 5.5) * TICK_SECONDS)
    assert [figure.ended for figure in runner.figures()] == [True, False]
    assert len(reactions) == short.ticks


def test_a_step_shows_one_more_tick_and_pauses():
    stage = find_stage("cartpole")
    runner, _ = running(stage, live(stage))
    runner.step()
    runner.update(1.0)
    assert (runner.time, runner.scene.clock) == (1, 0)


def test_a_failing_driver_pauses_it_and_leaves_nobody_ahead():
    def fail(attempt):
        raise UserError("It gave no action.")

    stage = find_stage("cartpole")
    main, ghost = live(stage), live(stage)
    working, ghost.driver = ghost.driver, fail
    runner, reactions = running(stage, main, ghost)
    with pytest.raises(UserError):
        runner.update(0.1)
    assert runner.paused
    ghost.driver = working
    runner.step()
    assert main.ticks == ghost.ticks == len(reactions) == 1


@pytest.mark.parametrize(("speed", "hurried"), [(2, False), (4, True)])
def test_the_scene_is_told_when_it_is_hurried(speed, hurried):
    stage = find_stage("cartpole")
    runner, _ = running(stage, live(stage))
    runner.speed = speed
    picture_by(runner)
    assert runner.scene.options.hurried is hurried
