"""Levels in one file in the window: the list, the default scene, saving, and mistakes."""

import gymnasium
import numpy as np
import pytest
from arcade import key
from PIL import Image, ImageDraw

from outlearn.levels import find_stage, simple
from outlearn.levels.opening import open_stage
from outlearn.levels.simple.source import example_files
from outlearn.players.baselines import RandomPlayer
from outlearn.recordings.format import save_recording
from outlearn.recordings.library import list_recordings
from outlearn.ui import theme
from outlearn.ui.graphics.offscreen import snapshot
from outlearn.ui.scenes import Figure, make_scene
from outlearn.ui.screens.menu import destinations
from outlearn.ui.screens.menu.briefing import BriefingScreen
from outlearn.ui.screens.menu.own_levels import OwnLevelsScreen
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.race.play import Phase, PlayScreen
from outlearn.ui.screens.race.result import ResultScreen
from outlearn.ui.screens.recordings.library import LibraryScreen
from outlearn.ui.screens.recordings.replay import ReplayScreen
from outlearn.ui.screens.watch.screen import WatchScreen
from tests.level_files import FILES, leaving_a_mark, line_of, write_level

SIZE = 640, 360


def picture(stage, states):
    scene = make_scene(stage)
    return np.array(
        snapshot(SIZE, lambda painter: scene.draw(painter, painter.rect, Figure(states))).convert("RGB")
    )


def in_colour(pixels, colour):
    return (np.abs(pixels.astype(int) - colour).sum(axis=-1) < 12).sum()


def dialog_words(window):
    return " ".join(getattr(widget, "text", "") for widget in window.top.dialog.widgets)


def race(driver, path, **options):
    driver.window.push(PlayScreen(driver.window, open_stage(path), **options))
    driver.press(key.ENTER)


@pytest.mark.parametrize(
    "path", [*example_files().values(), *sorted(FILES.glob("*.py"))], ids=lambda path: path.stem
)
def test_the_player_is_in_view_whatever_the_units(window, path):
    stage = open_stage(path)
    attempt = stage.attempt(2).driven_by(RandomPlayer(stage))
    for _ in range(20):
        attempt.advance()
    assert 30 < in_colour(picture(stage, attempt.states), theme.YOU) < 0.2 * SIZE[0] * SIZE[1]


def test_a_level_looks_the_same_in_metres_and_in_pixels(window, tmp_path):
    pictures = []
    for unit in (1, 250):
        scaled = [
            ("random.uniform(-0.5, 0.5), 0", f"0.3 * {unit}, 0"),
            ("0.25)", f"0.25 * {unit})"),
            ("(2 + n, -1), (2 + n, 1), 0.1", f"(2 * {unit}, -{unit}), (2 * {unit}, {unit}), 0.1 * {unit}"),
        ]
        stage = open_stage(write_level(tmp_path, *scaled))
        attempt = stage.attempt(0)
        pictures.append(picture(stage, attempt.states).astype(int))
    assert (np.abs(pictures[0] - pictures[1]).max(axis=-1) > 20).mean() < 0.005


@pytest.mark.parametrize("far", [[(200, 30), (200, 30)], [(340, 50), (60, 100)]])
def test_a_triangle_and_a_trapezoid_cover_their_own_area(window, far):
    corners = [(40, 300), (600, 200), *far]

    def paint(painter):
        painter.fill((0, 0, 0))
        painter.trapezoids(np.array(corners) * painter.rect.width / SIZE[0], theme.WHITE)

    wanted = Image.new("L", SIZE)
    ImageDraw.Draw(wanted).polygon(corners, 255)
    differs = np.abs(np.array(snapshot(SIZE, paint).convert("L"), int) - np.array(wanted)) > 128
    assert differs.sum() < 0.02 * np.count_nonzero(wanted)


def test_the_list_runs_a_file_only_when_it_is_opened(driver, home, tmp_path):
    window, mark = driver.window, tmp_path / "it ran"
    write_level(home / "levels", leaving_a_mark(mark))
    window.push(MenuScreen(window))
    driver.choose("Your levels")
    driver.frames(3)
    assert (window.top.goal.text, mark.exists()) == ("Slide to the right-hand wall.", False)
    driver.press(key.ENTER)
    driver.frames(3)
    assert isinstance(window.top, BriefingScreen)
    assert window.top.summary.text == "You race alone."
    driver.press(key.ENTER, key.ENTER)
    driver.hold(key.RIGHT, 3)
    assert isinstance(window.top, ResultScreen)
    assert (window.top.verdict.medal, driver.errors) == ("bronze", [])


def test_a_new_level_is_one_button_away(driver, home):
    driver.window.push(OwnLevelsScreen(driver.window))
    driver.choose("New level")
    assert str(home / "levels" / "my_level.py") in dialog_words(driver.window)
    assert driver.window.top.goal.text.startswith("Roll the ball")
    driver.choose("Play it")
    driver.frames(2)
    assert driver.window.top.stage.id == "file/my-level"


def test_a_dropped_file_asks_before_it_runs(driver, tmp_path):
    window, mark = driver.window, tmp_path / "it ran"
    path = write_level(tmp_path, leaving_a_mark(mark))
    window.push(MenuScreen(window))
    driver.send("on_file_drop", 0, 0, [str(path)])
    driver.press(key.ENTER)  # the first answer is no
    assert not mark.exists()
    driver.send("on_file_drop", 0, 0, [str(path)])
    driver.choose("Run it")
    assert window.top.stage.path == path


def test_saving_reloads_and_a_mistake_keeps_the_old_level(driver, tmp_path):
    window, path = driver.window, write_level(tmp_path)
    race(driver, path, record=True, seed=4)
    driver.hold(key.RIGHT, 1)
    write_level(tmp_path, ("def arrive(self):", "def arrive(self)"))
    driver.frames(40)
    assert f"slider.py, line {line_of(path, 'def arrive')} def arrive(self) SyntaxError" in dialog_words(
        window
    )
    write_level(tmp_path, ("seconds = 3", "seconds = 5"))
    driver.frames(40)
    screen = window.top
    assert (len(window.screens), screen.dialog, screen.phase) == (1, None, Phase.READY)
    assert (screen.stage.spec.max_ticks, screen.record, len(screen.saved)) == (250, True, 1)
    assert len(list_recordings().entries) == 1


@pytest.mark.parametrize("screen", [WatchScreen, BriefingScreen, PlayScreen])
def test_other_screens_follow_a_save_too(driver, tmp_path, screen):
    window = driver.window
    window.push(screen(window, open_stage(write_level(tmp_path))))
    driver.frames(500)  # by when a race has reached its result
    write_level(tmp_path, ("Slide to", "Glide to"))
    driver.frames(40)
    assert [(type(each), each.stage.goal[:5]) for each in window.screens] == [(screen, "Glide")]


def test_a_mistake_in_mid_round_is_shown_once_and_can_be_left(driver, tmp_path):
    window, path = driver.window, write_level(tmp_path, ('self.win("arrived", "There!")', "1 / 0"))
    race(driver, path)
    driver.hold(key.RIGHT, 2)
    assert f"line {line_of(path, '1 / 0')} 1 / 0 ZeroDivisionError" in dialog_words(window)
    driver.press(key.ENTER)
    driver.frames(30)
    assert window.top.dialog is None
    driver.press(key.R)
    assert window.top.race.attempt.ticks == 0


def test_a_recording_replays_without_its_file_and_races_with_it(driver, tmp_path):
    window, path = driver.window, write_level(tmp_path)
    stage = open_stage(path)
    attempt = stage.attempt(3)
    attempt.finish(RandomPlayer(stage))
    live, recording = picture(stage, attempt.states), save_recording(stage, attempt)
    race(driver, path, ghosts=[str(recording)], seed=3)
    assert len(window.top.race.shown) == 1
    window.close_screens()
    path.unlink()
    simple._opened.clear()
    window.push(ReplayScreen(window, recording))
    driver.frames(20)
    playback = window.top.shown.playback
    assert np.abs(picture(playback.stage, playback.all_states).astype(int) - live).max() < 8
    assert not driver.errors


def test_a_stored_run_or_recording_never_leads_the_window_to_its_file(
    driver, outlearn, tmp_path, monkeypatch
):
    window, mark = driver.window, tmp_path / "it ran"
    path = write_level(tmp_path, leaving_a_mark(mark))
    outlearn("train", path, "--max-steps", 1)
    outlearn("record", path, "--player", "random", "--episodes", 1)
    monkeypatch.chdir(tmp_path)
    mark.unlink()
    simple._opened.clear()
    for screen, buttons in (
        (destinations.agents, ["Race it", "Watch", "Timeline"]),
        (LibraryScreen, ["Teach a clone"]),
    ):
        window.push(opened := screen(window))
        driver.frames(60)
        for words in buttons:
            window.toasts.messages = {}
            driver.choose(words)
            assert window.top is opened
            assert "only runs when you name it" in driver.errors[0]
    assert not mark.exists()


def test_two_people_steer_the_same_way_up(driver):
    window = driver.window
    window.push(PlayScreen(window, find_stage("file/sumo"), ["person"], seed=0))
    driver.press(key.ENTER)
    driver.send("on_key_press", key.W, 0)
    driver.hold(key.UP, 0.4)
    poses = window.top.race.attempt.states["poses"]
    assert (poses[-1, :2, 1] > poses[0, :2, 1] + 0.2).all()


def test_the_inspector_and_gymnasiums_pictures_need_no_scene(driver, tmp_path):
    window = driver.window
    window.push(WatchScreen(window, find_stage("file/hill-car")))
    driver.press(key.I)
    driver.frames(30)
    assert (window.top.inspecting, driver.errors) == (True, [])
    with gymnasium.make(
        "outlearn.envs:outlearn/File-v0", path=write_level(tmp_path), render_mode="rgb_array"
    ) as env:
        env.reset(seed=0)
        frame = env.render()
    assert in_colour(frame, theme.YOU) + in_colour(frame, theme.AI) > 100
