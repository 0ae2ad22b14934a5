import pytest
from arcade import key

from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run, list_runs
from outlearn.ui.screens.agents import screen
from outlearn.ui.screens.menu import destinations
from outlearn.ui.screens.train.screen import TrainScreen
from outlearn_training.session import train


@pytest.fixture
def agents(window):
    stage = find_stage("cartpole/balance")
    for name, length in (("short", 3), ("long", 6)):
        train(load_config(stage, max_steps=1, parameters={"pole_length": length}), Run(name))
    window.push(destinations.agents(window))
    return window.top


def test_with_no_agents_it_leads_to_training(window, driver):
    window.push(destinations.agents(window))
    driver.press(key.G, key.DELETE)
    driver.frames()
    driver.press(key.ENTER)
    assert isinstance(window.top, TrainScreen)


def test_compare_rename_and_delete(agents, driver):
    driver.press(key.C, key.DOWN)
    driver.frames()
    assert [series.name for series in agents.chart.series] == ["short", "long"]
    assert agents.details.differences == {"environment_parameters.pole_length": [3, 6]}

    driver.press(key.F2, key.DELETE)
    driver.type("long")
    driver.press(key.ENTER)
    assert "already a run called 'long'" in driver.messages[-1]
    driver.type("er one")
    driver.press(key.ENTER)
    assert agents.list.selected.run == Run("longer one")

    driver.press(key.DELETE, key.ENTER)  # the safe answer has the focus
    assert len(list_runs()) == 2
    driver.press(key.DELETE)
    driver.choose("Delete")
    assert list_runs() == [Run("long")]

    (Run("long").folder / "run.json").write_text("{")
    agents.on_show()
    driver.frames()
    assert "damaged" in agents.list.selected.problem


def test_watch_timeline_and_resume_keep_the_runs_physics(agents, window, driver, monkeypatch):
    driver.press(key.V)
    assert window.top.parameters == {"pole_length": 6}
    window.pop()

    driver.press(key.M)
    timeline = window.top
    driver.frames(60, seconds=0.1)
    driver.press(key.C)
    driver.frames()
    assert [player.card.steps for player in timeline.players] == [0, Run("long").info().steps]
    assert len({attempt.seed for attempt in timeline.attempts}) == 1
    assert all(attempt.ticks and attempt.parameters == {"pole_length": 6} for attempt in timeline.attempts)
    window.pop()

    resumed = []
    monkeypatch.setattr(
        screen, "LiveScreen", lambda _, *args, resume: resumed.append(args) or destinations.agents(window)
    )
    driver.press(key.T, key.ENTER)
    before = Run("long").info().steps
    config, run = resumed[0]
    assert train(config.with_outlearn(max_seconds=1e-6), run, resume=True).steps > before
