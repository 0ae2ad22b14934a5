import shutil

import numpy as np
import pytest
from arcade import key
from pyglet.math import Vec2

from outlearn import players
from outlearn.campaign.score_keys import score_key
from outlearn.errors import UserError
from outlearn.levels import find_stage, level_names
from outlearn.levels.sorter.world import SLOT_DIRECTIONS, TILE_FACE_RADIUS
from outlearn.players.names import YOUR_BEST
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import list_recordings
from outlearn.runs.models import load_player
from outlearn.ui.scenes.sorter.scene import VISITED, WRONG
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.race.play import Phase, PlayScreen
from outlearn.ui.screens.race.result import TRACE, ResultScreen
from tests.recorded import record
from tests.ui.tour import let_script_steer, play_to_the_result, show


def start(driver, stage="sorter/3", ghosts=(), **options):
    play = show(driver, PlayScreen, find_stage(stage), ghosts, **options)
    driver.press(key.ENTER)
    return play


def action_for(play, right, up, analog=False):
    """What the level makes of that direction at the start."""
    return play.stage.attempt(play.race.seed).world.steer(np.array([[right, up]], float), analog)[0]


@pytest.mark.parametrize("level", level_names())
def test_real_keys_steer_restart_and_pause_every_level(real_keys, level):
    play = show(real_keys, PlayScreen, find_stage(level), ["scripted"])
    real_keys.xdotool("key", "Return")
    runs = {}
    for name, right in (("Left", -1), ("Right", 1)):
        real_keys.xdotool("keydown", name)
        real_keys.frames(25)
        real_keys.xdotool("keyup", name)
        runs[name] = play.race.attempt
        np.testing.assert_array_equal(runs[name].actions[0], action_for(play, right, 0))
        real_keys.xdotool("key", "r")
        assert play.race.attempt.ticks == 0
    assert runs["Left"].states[15] != runs["Right"].states[15]
    real_keys.xdotool("key", "Escape")
    assert real_keys.find("Paused")


def test_the_clock_waits_for_the_countdown_and_after_a_restart_for_input(driver):
    play = show(driver, PlayScreen, find_stage("sorter"), [])
    driver.hold(key.UP, 2)
    assert play.race.attempt.ticks == 0
    driver.frames(60)
    assert play.race.attempt.ticks > 0
    driver.press(key.R)
    driver.frames(300)
    assert play.race.attempt.ticks == 0


def test_a_tap_shorter_than_a_tick_is_applied_once(driver):
    play = start(driver, "cartpole")
    driver.press(key.RIGHT)
    driver.frames(9, seconds=0.005)
    assert play.race.attempt.actions.tolist() == [action_for(play, 1, 0), action_for(play, 0, 0)]


def test_tank_keys_drive_the_sorter_if_the_person_wants(driver):
    driver.window.settings.tank_driving = True
    play = start(driver)
    for keys in [(key.W,), (key.S, key.D), (key.E,), (key.Q, key.A), (key.W, key.S)]:
        driver.press(*keys)
        driver.send("on_update", 0.02)
    assert play.race.attempt.actions.tolist() == [[1, 0, 0], [2, 0, 2], [0, 1, 0], [0, 2, 1], [0, 0, 0]]


def test_neither_frame_rate_nor_game_speed_changes_a_result(driver):
    finals = []
    for seconds, speed in [(1 / 144, 1.0), (1 / 11, 1.0), (1 / 60, 0.5)]:
        driver.window.settings.game_speed = speed
        play = start(driver, "cartpole")
        driver.send("on_key_press", key.LEFT, 0)
        while not play.race.attempt.outcome:
            driver.send("on_update", seconds)
        finals.append(play.race.attempt.states[-1])
    assert finals[0] == finals[1] == finals[2]


@pytest.mark.parametrize("mishap", ["focus lost", "stall", "pad unplugged"])
def test_a_mishap_pauses_with_no_burst_of_ticks(driver, mishap):
    play = start(driver)
    driver.send("on_key_press", key.UP, 0)
    driver.frames(10)
    ticks = play.race.attempt.ticks
    if mishap == "stall":
        driver.send("on_update", 2.0)
    elif mishap == "focus lost":
        driver.send("on_deactivate")
    else:
        driver.window.pads.on_disconnect(None)
    assert driver.find("Paused")
    assert not driver.window.held
    driver.choose("Resume")
    driver.frames(60)
    assert play.race.attempt.ticks == ticks


def test_a_drifting_stick_is_ignored_and_a_pushed_one_is_analogue(driver):
    play, pads = start(driver, "labyrinth"), driver.window.pads
    for push in (0.15, 0.7, 0.0):
        pads.on_stick_motion(None, "leftstick", Vec2(push, 0))
        driver.send("on_update", 0.02)
    np.testing.assert_allclose(play.race.attempt.actions[:2], [[0, 0], action_for(play, 0.625, 0, True)])
    pads.on_button_press(None, "x")
    assert play.race.attempt.ticks == 0


def test_the_mouse_steers_while_its_button_is_down(driver):
    play = start(driver, "labyrinth")
    driver.send("on_mouse_press", *driver.at(900, 200), 1, 0)
    driver.send("on_update", 0.02)
    assert (play.race.attempt.actions[0] > 0).all()


def test_a_restart_simulates_no_ghost_again(driver):
    play = start(driver, ghosts=["scripted"])
    driver.frames(30)
    ghost = play.race.shown[0]
    ticks = ghost.run.ticks
    driver.press(key.R)
    assert play.race.shown == [ghost]
    assert ghost.run.ticks == ticks > 0


def test_a_loss_names_its_cause(driver):
    play = show(driver, PlayScreen, find_stage("cartpole"), ["scripted"])
    result = play_to_the_result(driver)
    assert isinstance(result, ResultScreen)
    assert result.headline == "Not this time"
    assert play.banner.sentence == result.verdict.outcome.sentence(play.stage.spec)
    assert result.replay.episode is play.race.attempt and not result.splits
    assert driver.window.record(score_key(play.stage)).against["scripted"].losses == 1


def test_a_finish_wins_a_medal_and_becomes_the_ghost_of_your_best(driver):
    play = show(driver, PlayScreen, find_stage("sorter"), ["random", YOUR_BEST])
    let_script_steer(play)
    result = play_to_the_result(driver)
    assert result.headline == "You beat random"
    assert result.verdict.is_new_medal and result.verdict.is_new_best
    driver.press(key.R)
    assert driver.window.top is play and play.phase is Phase.READY
    assert play.race.shown[1].outcome.seconds == result.verdict.outcome.seconds


def test_recording_counts_rounds_and_drops_the_last(driver):
    play = show(driver, PlayScreen, find_stage("cartpole"), record=True)
    for _ in range(2):
        play_to_the_result(driver)
    first = play.saved[0]
    assert len({entry.summary.seed for entry in list_recordings().entries}) == 2
    driver.press(key.BACKSPACE)
    assert play.saved == [entry.path for entry in list_recordings().entries] == [first]


def test_countdowns_and_pauses_are_not_recorded(driver):
    play = show(driver, PlayScreen, find_stage("cartpole"), seed=4, record=True)
    driver.frames(160)
    driver.press(key.ESCAPE)
    driver.frames(100)
    driver.choose("Resume")
    play_to_the_result(driver)
    idle = play.stage.attempt(4)
    while not idle.outcome:
        idle.tick(action_for(play, 0, 0))
    assert load_recording(play.saved[0]).summary.ticks == idle.ticks


def test_a_home_that_cannot_be_written_costs_only_a_message(driver, home):
    home.write_text("A file stands where the folder should be, which stops even an administrator.")
    driver.window.load_user_data()
    let_script_steer(show(driver, PlayScreen, find_stage("sorter"), ["random"]))
    assert play_to_the_result(driver).headline == "You beat random"
    assert any("Cannot keep scores" in message for message in driver.messages)


def test_a_named_ghost_must_load_but_a_remembered_one_may_be_gone(driver):
    stage = find_stage("sorter")
    with pytest.raises(UserError, match="deleted-run"):
        show(driver, PlayScreen, stage, ["deleted-run"])
    driver.window.settings.ghosts[stage.id] = ["deleted-run", "scripted"]
    assert [ghost.name for ghost in show(driver, PlayScreen, stage).race.shown] == ["scripted"]
    assert "Racing without deleted-run" in driver.messages[0]


def test_a_dropped_model_can_be_raced(driver, tmp_path):
    path = shutil.copy(players.opponents(find_stage("sorter"))["champion"], tmp_path / "champion.onnx")
    show(driver, MenuScreen)
    driver.send("on_file_drop", 0, 0, [str(path)])
    driver.choose("Race it")
    assert driver.window.top.stage.level == "sorter"
    assert [ghost.name for ghost in driver.window.top.race.shown] == ["champion.onnx"]


def test_a_dropped_recording_is_raced_on_its_seed_until_a_new_one_or_replayed(driver, tmp_path):
    path, attempt = record("labyrinth/random", seed=7, name="person", path=tmp_path / "Ada.npz")
    show(driver, MenuScreen)
    driver.send("on_file_drop", 0, 0, [str(path)])
    driver.choose("Race it")
    play = driver.window.top
    assert (play.stage.id, play.race.seed) == ("labyrinth/random", 7)
    let_script_steer(play, load_player("champion", play.stage))
    result = play_to_the_result(driver)
    assert result.headline == "You beat Ada"
    assert result.rival.outcome.score == attempt.outcome.score
    driver.press(key.N)
    assert "Racing without Ada, recorded on seed 7." in driver.messages
    assert play.race.shown and all(ghost.player for ghost in play.race.shown)

    driver.send("on_file_drop", 0, 0, [str(path)])
    driver.choose("Replay it")
    assert type(driver.window.top).__name__ == "ReplayScreen"


def test_the_results_map_shows_the_persons_round_whoever_the_ghosts_are(driver):
    def to_the_highest_tile(world):
        state = world.state[0]
        way = TILE_FACE_RADIUS * SLOT_DIRECTIONS[state["numbers"].argmax()] - (state["x"], state["y"])
        return world.steer(way[None] / np.abs(way).max(), analog=True)[0]

    play = show(driver, PlayScreen, find_stage("sorter/3"), [YOUR_BEST])
    let_script_steer(play)
    assert play_to_the_result(driver).verdict.is_new_best
    driver.press(key.R)
    assert play.verdict is None and play.clock.text == "0.00 s"
    play.steering.action = to_the_highest_tile
    assert play_to_the_result(driver).verdict.outcome.cause == "wrong_tile"
    driver.press(key.M)
    (left, bottom), (right, top) = driver.at(TRACE.x, TRACE.bottom), driver.at(TRACE.right, TRACE.y)
    trace = np.asarray(driver.screenshot(), int)[::-1][bottom:top, left:right]
    wrong, ticked = ((np.abs(trace - color).max(axis=2) < 12).sum() for color in (WRONG, VISITED))
    assert wrong > 200 and ticked == 0


def test_a_result_compares_with_the_best_on_its_own_seed(driver, released_home):
    play = show(driver, PlayScreen, find_stage("sorter/3"), [], seed=2)
    let_script_steer(play, load_player("random", play.stage))
    assert play_to_the_result(driver).best.score == pytest.approx(95.82)  # seed 1's is 5.18


@pytest.mark.parametrize("name", ["broken.onnx", "model.zip", "round.npz", "board.toml"])
def test_a_bad_dropped_file_is_refused_by_name(driver, tmp_path, name):
    (tmp_path / name).write_text("not what it says")
    menu = show(driver, MenuScreen)
    driver.send("on_file_drop", 0, 0, [str(tmp_path / name)])
    assert driver.window.top is menu and not menu.dialog
    assert name in driver.messages[0]
