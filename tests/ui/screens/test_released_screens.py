"""What release 0.1.0 stored, seen in the real window."""

import pytest
from arcade import key

from outlearn.campaign.medals import Medal, medal_held
from outlearn.ui.screens.menu import destinations
from outlearn.ui.screens.menu.stages import StagesScreen
from outlearn.ui.screens.recordings.library import LibraryScreen
from tests.ui.tour import show


@pytest.fixture(autouse=True)
def released_window(released_home, window, driver):
    window.load_user_data()
    yield
    assert driver.errors == []


def test_the_library_lists_and_replays_every_recording(released_home, window, driver):
    library = show(driver, LibraryScreen)
    replayed = {}
    for _ in library.table.items:
        driver.frames(10)
        assert library.preview.shown, library.preview.problem
        driver.press(key.ENTER)
        driver.frames(5)
        playback = window.top.shown.playback
        assert playback.ticks > 0
        driver.press(key.END)
        driver.frames()
        assert playback.outcome.success and driver.errors == []
        replayed[playback.recording.path] = window.top.plate.physics
        driver.press(key.ESCAPE, key.DOWN)
    assert set(replayed) == set((released_home / "demos").iterdir())
    assert [physics for physics in replayed.values() if physics] == ["Pole length 2 m"]
    assert "Hook" in [library.table.cells(row)[0] for row in library.table.items]


def test_my_agents_lists_and_plays_every_run(released_home, driver):
    agents = show(driver, destinations.agents)
    shown = []
    for _ in agents.list.items:
        driver.frames(4, seconds=0.1)
        assert not agents.list.selected.problem and agents.arenas and driver.errors == []
        shown.append(agents.list.selected.run.id)
        driver.press(key.DOWN)
    assert sorted(shown) == sorted(path.parent.name for path in released_home.glob("runs/*/run.json"))


def test_the_stage_list_shows_the_medals(driver):
    stages = show(driver, StagesScreen)
    medals = {}
    for _ in stages.tabs.tallies:
        driver.press(key.TAB)
        driver.frames()
        medals |= {card.stage.id: medal_held(card.record) for card in stages.cards if card.best}
    assert medals == {
        "cartpole/tutorial": Medal("gold", slowed=True),
        "labyrinth/01": Medal("silver"),
        "sorter/3": Medal("gold"),
        "fetch/steady": Medal("bronze"),
    }
