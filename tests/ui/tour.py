"""A way into every screen, for the tests and benchmarks that must visit them all."""

import sys
import time
from unittest import mock

from arcade import key

from outlearn.coaching.final import Final
from outlearn.coaching.puzzles import find_puzzle, shipped_paths
from outlearn.lab.stories import STORIES
from outlearn.levels import find_level, find_stage, level_names
from outlearn.players import TIERS, opponents, shipped_tiers
from outlearn.players.baselines import KeyboardScript
from outlearn.recordings.format import save_recording
from outlearn.runs.models import load_player
from outlearn.runs.process import Child
from outlearn.scoring.evaluation import evaluate
from outlearn.scoring.standings import Entrant, ranked
from outlearn.ui.screens.coach.puzzle import PuzzleScreen
from outlearn.ui.screens.editor.screen import EditorScreen
from outlearn.ui.screens.final import FinalScreen
from outlearn.ui.screens.lab.grid_screen import GridScreen
from outlearn.ui.screens.lab.hub import TOPICS, LabScreen
from outlearn.ui.screens.lab.markov_screen import MarkovScreen
from outlearn.ui.screens.menu import destinations
from outlearn.ui.screens.menu.briefing import BriefingScreen
from outlearn.ui.screens.menu.duel_briefing import DuelBriefingScreen
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.menu.stages import StagesScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.recordings.library import LibraryScreen
from outlearn.ui.screens.recordings.replay import ReplayScreen
from outlearn.ui.screens.settings import SettingsScreen
from outlearn.ui.screens.train.screen import TrainScreen
from outlearn.ui.screens.watch.screen import WatchScreen

PATIENCE_SECONDS = 120


def wait_for(driver, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, driver.messages
        driver.send("on_update", 0.05)
        time.sleep(0.03)
    driver.frames()


def stand_in_trainer():
    """Within this context, whatever the window starts is a process that only waits."""
    start = Child.__init__
    waiting = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    return mock.patch.object(Child, "__init__", lambda child, command: start(child, waiting))


def show(driver, screen, *arguments, **options):
    driver.window.push(screen(driver.window, *arguments, **options))
    return driver.window.top


def three_opponents(stage):
    return [*shipped_tiers(stage), "scripted", "random", "keyboard-script"][:3]


def let_script_steer(play, player=None):
    """A script takes the person's place. With none given, it has a person's reaction time."""
    player = player or KeyboardScript(play.stage, delay_seconds=0.15)
    play.steering.action = lambda world: player.act(world)[0]


def play_to_the_result(driver):
    play = driver.window.top
    driver.press(key.ENTER)
    while not play.race.attempt.outcome:
        driver.send("on_update", 0.1)
    driver.press(key.ENTER)
    driver.window.finish_tasks()
    driver.frames()
    return driver.window.top


def record_one(stage, seed=0):
    attempt = stage.attempt(seed)
    attempt.finish(load_player("scripted", stage))
    return save_recording(stage, attempt)


def busiest_stages():
    """Each level's stage with the most to draw."""
    chosen = {"cartpole": "storm", "labyrinth": "08", "sorter": "20"}
    ids = [f"{name}/{chosen.get(name, find_level(name).stage_names[-1])}" for name in level_names()]
    return list(map(find_stage, [*ids, "sorter/duel"]))


def race(driver, stage):
    play = show(driver, PlayScreen, stage, three_opponents(stage))
    let_script_steer(play, load_player("scripted", stage))
    driver.press(key.ENTER)


def own_race(driver, stage):
    """A level in one file has no script."""
    let_script_steer(show(driver, PlayScreen, stage, TIERS), load_player("rival", stage))
    driver.press(key.ENTER)


def own_inspector(driver, stage_id):
    show(driver, WatchScreen, find_stage(stage_id))
    driver.press(key.I)


def result(driver, stage):
    race(driver, stage)
    play_to_the_result(driver)


def lesson(driver, stage):
    result(driver, stage)
    driver.press(key.L)


def final(driver, stage):
    models, seeds = opponents(stage), range(3)
    entries = [Entrant(name, "", evaluate(load_player(name, stage), seeds)) for name in models]
    show(driver, FinalScreen, Final.of(stage, ranked(entries, stage.spec.score), models, seeds, {}, None))


def watch(driver, stage, *keys):
    models = ["scripted", *three_opponents(stage)][::-1]
    show(driver, WatchScreen, stage, models[:2] if stage.spec.is_duel else models, seed=1)
    driver.press(*keys)


def tour(stages):
    """The name of each sight, and a function that opens it with a driver. Races are on `stages`."""
    first = find_stage(level_names()[0])
    sights = {
        "menu": lambda driver: show(driver, MenuScreen),
        "stages": lambda driver: show(driver, StagesScreen).show_level("labyrinth"),
        "briefing": lambda driver: show(driver, BriefingScreen, find_stage("labyrinth/08")),
        "duel briefing": lambda driver: show(driver, DuelBriefingScreen, find_stage("hockey")),
        "two people": lambda driver: show(driver, PlayScreen, find_stage("hockey"), ["person"]),
        "train a duel": lambda driver: show(driver, TrainScreen, find_stage("hockey")).toggle_form(),
        "own levels": lambda driver: show(driver, destinations.own_levels),
        "own race": lambda driver: own_race(driver, find_stage("file/hill-car")),
        "own inspector": lambda driver: own_inspector(driver, "file/moon-lander"),
        "own memory": lambda driver: own_inspector(driver, "file/hidden-door"),
        "own attention": lambda driver: own_inspector(driver, "file/match-the-sign"),
        "own duel": lambda driver: own_race(driver, find_stage("file/sumo")),
        "own training": lambda driver: show(driver, TrainScreen, find_stage("file/hill-car")).toggle_form(),
        "settings": lambda driver: show(driver, SettingsScreen),
        "pause": lambda driver: (race(driver, find_stage("labyrinth/08")), driver.press(key.ESCAPE)),
        "watch panel": lambda driver: watch(driver, first, key.M),
        "train": lambda driver: show(driver, TrainScreen),
        "train in full": lambda driver: show(driver, TrainScreen, find_stage("labyrinth")).toggle_form(),
        "pupil": lambda driver: show(driver, destinations.pupil),
        "puzzles": lambda driver: show(driver, destinations.puzzles),
        "puzzle": lambda driver: show(driver, PuzzleScreen, find_puzzle(next(iter(shipped_paths())))),
        "lesson": lambda driver: lesson(driver, find_stage("sorter/3")),
        "final": lambda driver: final(driver, find_stage("sorter/3")),
        "agents": lambda driver: show(driver, destinations.agents),
        "library": lambda driver: (record_one(first), show(driver, LibraryScreen)),
        "replay": lambda driver: show(driver, ReplayScreen, record_one(first)),
        "editor": lambda driver: show(driver, EditorScreen),
        "lab": lambda driver: show(driver, LabScreen),
        "grid world": lambda driver: show(driver, GridScreen, STORIES[-1]),
    }
    for topic, (_, example) in TOPICS.items():
        sights[f"markov {topic.name.lower()}"] = lambda driver, topic=topic, example=example: show(
            driver, MarkovScreen, topic, example
        )
    for stage in stages:
        sights[f"race {stage.id}"] = lambda driver, stage=stage: race(driver, stage)
        sights[f"result {stage.id}"] = lambda driver, stage=stage: result(driver, stage)
        sights[f"watch 8× {stage.id}"] = lambda driver, stage=stage: watch(driver, stage, *[key.X] * 3)
        sights[f"inspector {stage.id}"] = lambda driver, stage=stage: watch(driver, stage, key.I)
    return sights
