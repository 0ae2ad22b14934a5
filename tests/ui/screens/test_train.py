import subprocess
import sys
import time

import pytest
from arcade import key

from outlearn import paths
from outlearn.levels import find_stage
from outlearn.levels.labyrinth.board import read_board
from outlearn.recordings.library import list_recordings
from outlearn.runs import training_extra
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run, list_runs
from outlearn.runs.models import load_player
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.screens import installing
from outlearn.ui.screens.arena_grid import ArenaGrid
from outlearn.ui.screens.live.screen import LiveScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.train.form import Form
from outlearn.ui.screens.train.screen import TrainScreen
from outlearn_training.session import train
from tests.ui.tour import PATIENCE_SECONDS, stand_in_trainer, wait_for


def change(driver, label, *symbols):
    driver.window.top.ui.focus = driver.find(label)
    driver.press(*symbols)
    driver.frames()


def test_the_choices_are_saved_as_yaml_that_the_command_takes(window, driver):
    stage = find_stage("sorter/5")
    window.push(screen := TrainScreen(window, stage))
    driver.press(key.M)
    change(driver, "Wrong tiles", key.LEFT)
    assert "Any other new tile is touched" in screen.explanation.text
    change(driver, "Curriculum", key.ENTER)
    change(driver, "Time budget", key.LEFT)
    driver.press(key.K, key.ENTER, key.K, key.ENTER)
    first, second = (paths.home() / "configs").iterdir()
    config = load_config(stage, first)
    assert config.evaluation_parameters["reward_wrong_tile"] == -20
    assert [lesson.sampler.typical for lesson in config.environment_parameters["num_tiles"]] == [0]
    assert (config.outlearn.max_seconds, config.outlearn.goal.is_set) == (30, False)

    driver.press(key.R)
    assert driver.find("Wrong tiles").weight == -12
    assert screen.on_file(second)
    assert driver.find("Wrong tiles").weight == -20


def test_every_level_and_method_makes_a_config_and_explains_each_control(window, driver):
    window.push(screen := TrainScreen(window))
    driver.press(key.M)
    for _ in driver.find("Level").options:
        for _ in driver.find("Method").options:
            change(driver, "Method", key.RIGHT)
            assert screen.form.config(seed=1).stage.level == screen.form.stage.level
        for control in screen.ui.controls:
            screen.ui.focus = control
            screen.update(0)
            assert screen.explanation.text
        change(driver, "Level", key.RIGHT)
    assert not driver.messages


def test_it_opens_simple_and_shows_only_what_the_method_uses(window, driver):
    def labels():
        return [getattr(control, "label", None) or control.text for control in window.top.ui.controls]

    window.push(screen := TrainScreen(window, find_stage("sorter/5")))
    assert labels() == [
        "Level",
        "Stage",
        "Method",
        "Time budget",
        "All controls",
        "My agents",
        "Start training",
    ]
    driver.press(key.M)
    assert {"Wrong tiles", "Curriculum", "Friction"} <= set(labels())
    screen.choose(method="clone")
    assert "Friction" in labels() and not {"Wrong tiles", "Curriculum", "Time budget"} & set(labels())


def test_each_aid_is_switched_on_and_explained_only_where_it_can_work(window, driver):
    window.push(screen := TrainScreen(window, find_stage("sorter/5")))
    driver.press(key.M)
    for label, words in {
        "Memory": "memory",
        "Curiosity": "surprises",
        "Novelty": "rarely",
        "Attention": "list",
    }.items():
        change(driver, label, key.ENTER)
        assert words in screen.explanation.text
    config = screen.form.config(seed=1)
    assert config.behavior.memory and config.attention_heads
    assert config.behavior.reward_signals.learned.keys() == {"curiosity", "rnd"}
    screen.choose(method="dqn")
    behavior = screen.form.config(seed=1).behavior
    assert (behavior.trainer_type, behavior.memory, behavior.reward_signals.learned) == ("dqn", None, {})
    screen.choose(method="gail")
    signals = screen.form.config(seed=1).behavior.reward_signals
    assert "gail" in signals.learned and not signals.extrinsic.strength


def test_a_dropped_file_takes_the_place_of_the_switches(window, driver):
    window.push(screen := TrainScreen(window, find_stage("sorter/5")))
    driver.press(key.M, key.K, key.ENTER)
    change(driver, "Curiosity", key.ENTER)
    screen.on_file(*(paths.home() / "configs").iterdir())
    assert not screen.form.config(seed=1).behavior.reward_signals.learned


def test_a_moved_weight_stays_when_the_recipe_beneath_it_changes(window, driver, tmp_path):
    recipe = tmp_path / "mine.yaml"
    recipe.write_text("environment_parameters: {reward_wrong_tile: -0.01}")
    window.push(screen := TrainScreen(window, find_stage("sorter/5")))
    screen.on_file(recipe)
    driver.press(key.M)
    change(driver, "Wrong tiles", key.LEFT)
    recipe.write_text("environment_parameters: {reward_wrong_tile: -10}")
    driver.press(key.M, key.M)
    assert driver.find("Wrong tiles").weight == -0.02


def test_a_duel_offers_its_opponent_wherever_no_recipe_is_in_use(window, driver, tmp_path):
    recipe = tmp_path / "mine.yaml"
    lessons = "[{value: 1, completion_criteria: {measure: progress, threshold: 0.5}}, {value: 2}]"
    recipe.write_text(
        "outlearn: {base: sorter-duel, arenas: 4, goal: {success_rate: 0.9, episodes: 1}}\n"
        f"environment_parameters: {{reward_bump: {{curriculum: {lessons}}}}}"
    )
    stage = find_stage("sorter/duel")
    train(load_config(stage, recipe, max_steps=1, opponent="random"), Run("parent"))
    window.push(screen := TrainScreen(window, stage))
    screen.choose(method="continue", is_full=True)  # the longest that the plan gets
    assert all(map(driver.find, ("Agent", "Opponent", "Curriculum", "Stop at the goal", "Name")))
    screen.on_file(recipe)
    screen.choose(method="demos")
    change(driver, "Opponent", key.RIGHT)
    assert screen.form.config(seed=1).fixed_opponents == ["rookie"]


def test_a_newer_model_does_not_wipe_the_memory_of_a_round_in_play(window):
    stage = find_stage("file/hidden-door")
    grid = ArenaGrid(window, CONTENT, stage, (3, 3), lambda _: {})
    outcomes = {}
    for frame in range(50):
        if frame % 10 == 0:
            grid.player = load_player("champion", stage)
        grid.update(0.1)
        outcomes |= {row: grid.world.outcome(row).success for row in range(9) if grid.world.ended[row]}
    assert list(outcomes.values()) == [True] * 9


def test_physics_reaches_the_preview_and_the_config(window, driver):
    window.push(screen := TrainScreen(window, find_stage("cartpole/balance")))
    driver.press(key.M)
    change(driver, "Pole length", key.LEFT, key.LEFT)
    length = driver.find("Pole length").value
    assert length < screen.form.stage.spec.parameters["pole_length"].default
    assert screen.arenas.world.parameters["pole_length"][0] == length
    assert screen.form.config(seed=1).evaluation_parameters["pole_length"] == length


def test_the_count_of_demonstrations_follows_the_physics_and_the_board(window, driver, released_home):
    window.push(screen := TrainScreen(window, find_stage("cartpole/balance"), "clone"))
    assert driver.find("Record a round (1 so far)")  # of two: the other has a 2 m pole
    driver.press(key.M)
    change(driver, "Pole length", key.LEFT)
    assert driver.find("Record a round (0 so far)") and "physics" in screen.form.obstacle()
    length = driver.find("Pole length").value
    driver.press(key.T)
    assert window.top.record and window.top.race.parameters == {"pole_length": length}
    window.pop()
    screen.choose(values={"pole_length": 2.0})
    assert driver.find("Record a round (1 so far)")

    board = read_board(released_home / "boards" / "hook.toml").as_option()
    for changes, count in (({"hint": "Another hint."}, 1), ({"holes": []}, 0)):
        assert (
            Form(find_stage("labyrinth", board=board | changes), "clone").count_demonstrations()[0] == count
        )


def test_record_train_stop_and_race_with_real_keys(window, real_keys):
    driver = real_keys
    window.push(TrainScreen(window, find_stage("cartpole/balance"), "demos"))
    driver.xdotool("key", "Return")  # with nothing recorded, the main button records
    recording = window.top
    driver.frames(160)
    driver.xdotool("keydown", "Right")
    driver.frames(20)
    driver.xdotool("keyup", "Right")
    for _ in range(60):
        if not list_recordings().entries:
            driver.frames(10, seconds=0.1)
    assert recording.saved
    while not isinstance(window.top, TrainScreen):
        window.pop()

    driver.xdotool("key", "t")
    live = window.top
    wait_for(driver, lambda: live.trainer.ending or (live.arenas.player and len(live.trainer.points) > 1))
    assert live.arenas.world.arenas >= 9
    driver.xdotool("key", "Escape", "Right", "Return")
    wait_for(driver, lambda: live.trainer.ending)
    assert (live.trainer.failure, live.run.info().ending) == ("", "stopped")
    assert live.run.info().method == "ppo with demonstrations"

    driver.xdotool("key", "g")
    assert isinstance(window.top, PlayScreen)
    assert window.top.models == [live.run.id]
    driver.frames(300)
    assert window.top.race.ghost(live.run.id).run.ticks > 0


def test_only_a_confirmed_stop_ends_a_run_and_a_race_has_its_physics(window, driver):
    window.push(screen := TrainScreen(window, find_stage("cartpole/balance")))
    screen.choose(values={"pole_length": 2.0}, seconds=600)
    driver.press(key.ENTER, key.ENTER, key.ENTER, key.G, key.ESCAPE, key.ENTER, key.ESCAPE, key.ESCAPE)
    live = window.top
    assert isinstance(live, LiveScreen) and not live.dialog
    wait_for(driver, lambda: live.trainer.ending or (live.trainer.points and live.run.best_model.is_file()))

    driver.choose("Race it")
    assert window.top.race.parameters == {"pole_length": 2.0}
    assert window.top.plate.physics == "Pole length 2 m"
    reported = len(live.run.history())
    wait_for(driver, lambda: len(live.run.history()) > reported + 1)
    while window.top is not live:  # the race, and perhaps its result
        window.pop()
    driver.send("on_file_drop", 0, 0, [str(live.run.best_model)])
    driver.choose("Watch it")
    assert window.top.parameters == {"pole_length": 2.0}
    driver.press(key.ESCAPE, key.ESCAPE, key.ESCAPE)
    driver.choose("Stop")
    driver.press(key.ENTER)
    driver.frames()
    assert window.top is live and live.run.is_training() and not live.trainer.is_stopping

    driver.press(key.ESCAPE)
    driver.choose("Stop")
    driver.press(key.ESCAPE, key.ESCAPE, key.ESCAPE)
    wait_for(driver, lambda: live.trainer.ending)
    assert window.top is live and not live.dialog
    assert live.run.info().ending == "stopped"


def test_the_chart_marks_your_best_on_one_seed_under_the_stages_own_physics(window, driver, released_home):
    stage = find_stage("fetch/steady")
    marks = []
    for values in ({}, {"top_speed": 8.0}):
        with stand_in_trainer():
            window.push(live := LiveScreen(window, Form(stage, values=values).config(seed=1), Run("dog")))
        driver.frames()
        marks.append([series.name for series in live.score_chart.series if series.name.startswith("you")])
    assert marks == [["your best 18.6"], []]


GAME = """
import sys, time
from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run
from outlearn.runs.process import Trainer

trainer = Trainer(load_config(find_stage("sorter/20")), Run("left"), resume=False)
trainer.start()
while not (trainer.points or trainer.ending):
    trainer.listen()
    time.sleep(0.05)
print(trainer.failure, flush=True)
time.sleep(600)
"""


def test_when_the_game_is_killed_its_trainer_saves_and_leaves():
    with subprocess.Popen([sys.executable, "-c", GAME], stdout=subprocess.PIPE, text=True) as game:
        failure = game.stdout.readline()
        game.kill()
    assert failure == "\n"
    run, deadline = Run("left"), time.monotonic() + PATIENCE_SECONDS
    while run.is_training() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert run.status() == "stopped"
    assert run.best_model.is_file()


def test_one_ready_process_serves_run_after_run_as_the_command_would_and_ends_with_the_screen(window, driver):
    window.push(screen := TrainScreen(window, find_stage("cartpole/classic")))
    screen.choose(stops_at_goal=True)
    processes = []
    for _ in range(2):
        driver.frames(30)
        driver.press(key.T)
        live = window.top
        wait_for(driver, lambda trainer=live.trainer: trainer.ending)
        assert live.trainer.ending == "goal"
        processes.append(live.trainer.child.process)
        window.pop()
    assert processes[0] is processes[1] and processes[0].poll() is None
    assert train(live.run.config()).best.mean_reward == live.trainer.best.mean_reward
    window.pop()
    assert processes[0].poll() is not None


def test_a_trainer_that_fails_shows_why(window, driver):
    config = load_config(find_stage("sorter/3"))
    (Run("taken").folder / "notes").mkdir(parents=True)
    window.push(live := LiveScreen(window, config, Run("taken")))
    wait_for(driver, lambda: live.dialog)
    assert driver.find(live.trainer.failure).text.startswith("The run 'taken' exists")


def test_leaving_before_the_trainer_has_started_leaves_nothing(window, driver):
    window.push(TrainScreen(window))
    driver.press(key.T)
    trainer = window.top.trainer
    driver.press(key.ESCAPE)
    driver.choose("Stop")
    assert isinstance(window.top, TrainScreen)
    assert trainer.child.process.poll() is not None
    assert not list_runs()


@pytest.fixture
def missing_extra(monkeypatch, tmp_path):
    monkeypatch.setattr(training_extra, "_MODULES", ("pretend_torch",))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("OUTLEARN_RUN_PY", raising=False)


def test_without_the_extra_it_shows_the_command(window, driver, missing_extra):
    window.push(TrainScreen(window))
    driver.press(key.T)
    assert any('pip install ".[train]"' in getattr(w, "text", "") for w in window.top.dialog.widgets)


@pytest.mark.parametrize("works", [True, False])
def test_under_run_py_it_offers_to_install(window, driver, missing_extra, monkeypatch, tmp_path, works):
    script = (
        f"open({str(tmp_path / 'pretend_torch.py')!r}, 'w')" if works else "raise SystemExit('No room left')"
    )
    (tmp_path / "run.py").write_text(script)
    monkeypatch.setenv("OUTLEARN_RUN_PY", str(tmp_path / "run.py"))
    window.push(screen := TrainScreen(window))
    carried_on = []
    installing.with_training_extra(screen, lambda: carried_on.append(window.top))
    driver.choose("Install it")
    installer = window.top
    wait_for(driver, lambda: carried_on or "failed" in installer.heading.text)
    assert carried_on == [screen] if works else "No room left" in installer.remark.text
