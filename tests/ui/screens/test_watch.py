import pytest
from arcade import key

from outlearn.levels import find_stage
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import list_recordings
from outlearn.recordings.playback import verify_recording
from outlearn.ui.screens.watch.screen import WatchScreen
from tests.ui.tour import show


@pytest.fixture
def watch(driver):
    return show(driver, WatchScreen, find_stage("cartpole"), ["scripted", "keyboard-script"], seed=3)


@pytest.mark.parametrize(("keys", "ticks"), [([key.Z] * 5, 5), ([], 20), ([key.X] * 5, 160), ([key.P], 0)])
def test_speed_runs_from_a_quarter_to_eight_times(driver, watch, keys, ticks):
    driver.press(*keys)
    driver.frames(5, seconds=0.08)
    assert watch.followed.attempt.ticks == ticks


def test_a_step_is_one_tick_for_every_model(driver, watch):
    driver.press(key.PERIOD, key.PERIOD)
    driver.frames(10)
    assert [watched.attempt.ticks for watched in watch.models] == [2, 2]


def test_a_shove_and_a_slider_reach_every_model(driver, watch):
    driver.press(key.SPACE, key.M)
    slider = driver.find("Pole length")
    driver.drag(slider.track.center, (0, 0))
    for watched in watch.models:
        assert watched.attempt.interventions[0].shove == (1, 0)
        assert watched.attempt.world.parameters["pole_length"][0] == slider.low
    driver.choose("Restart")
    assert watch.followed.attempt.world.parameters["pole_length"][0] == slider.low
    driver.choose("Reset the physics")
    assert watch.followed.attempt.world.parameters["pole_length"][0] > slider.low


def test_a_round_whose_physics_changed_part_way_is_not_counted(driver, watch):
    watch.set_parameter(watch.stage.spec.parameters["pole_length"], 4.0)
    for counted in (0, 1):
        while not watch.followed.attempt.outcome:
            watch.runner.step()
        assert watch.followed.rounds == counted
        watch.restart()
    driver.frames()
    assert watch.plate.physics == "Pole length 4 m"


def test_a_new_round_follows_the_last_ending(driver, watch):
    first = watch.followed.attempt
    while not watch.runner.over:
        watch.runner.step()
    driver.press(key.P)
    driver.frames(19, seconds=0.1)
    assert watch.followed.attempt is first
    driver.frames(3, seconds=0.1)
    assert watch.followed.attempt is not first and watch.followed.rounds == 1


def test_one_key_shows_the_inspector(driver, watch):
    before = driver.screenshot().getpixel((1275, 400))
    driver.press(key.I)
    assert driver.screenshot().getpixel((1275, 400)) != before


def test_the_inspector_turns_its_pages_whichever_model_is_followed(driver):
    watch = show(driver, WatchScreen, find_stage("labyrinth/01"), ["scripted", "random"])
    driver.press(key.I)
    watch.follow(watch.models[1])
    driver.frames()
    driver.press(key.PAGEDOWN)
    assert watch.inspector.page == 1
    driver.press(key.PAGEUP)
    driver.click(1200, 300)
    assert watch.inspector.page == 1


def test_a_pad_reaches_the_panel(driver, watch):
    buttons = {symbol: button for button, symbol in watch.hint_bar.pad_keys().items()}
    driver.window.pads.on_button_press(None, buttons[key.M])
    assert watch.panel_open


@pytest.mark.parametrize("answer", ["Keep", "Discard"])
def test_corrections_are_kept_only_if_wanted(driver, watch, answer):
    driver.frames(10, seconds=0.02)
    driver.send("on_key_press", key.LEFT, 0)
    driver.frames(3, seconds=0.02)
    driver.send("on_key_release", key.LEFT, 0)
    driver.press(key.R)
    driver.choose(answer)
    driver.window.finish_tasks()
    entries = list_recordings().entries
    assert len(entries) == (answer == "Keep")
    for entry in entries:
        assert load_recording(entry.path).in_control.nonzero()[0].tolist() == [10, 11, 12]
        assert entry.summary.helped == "scripted"
        assert verify_recording(entry.path).status == "ok"


def test_a_model_remembers_what_it_saw_while_the_person_steered(driver):
    """The door is lit only while the ball is held, so steering then changes nothing else."""
    for seed in range(3):
        watch = show(driver, WatchScreen, find_stage("file/hidden-door"), ["champion"], seed=seed)
        driver.hold(key.LEFT, 1.0)
        while not watch.followed.attempt.outcome:
            watch.runner.step()
        assert any(watch.followed.in_control) and watch.followed.attempt.outcome.success
