import json

import pytest

from outlearn.errors import UserError
from outlearn.lab.grid import Tile
from outlearn.lab.process import EXAMPLES, TWO_STATES, WEATHER
from outlearn.lab.saved import LabWork, StoredProcess
from outlearn.lab.stories import GIVING_UP, SHORTEST_WAY, STORIES

PAINTED = GIVING_UP.grid.painted(0, Tile.WALL)
TOWN = StoredProcess.of(TWO_STATES).model_dump()


@pytest.fixture
def path(home):
    home.mkdir()
    return home / "lab.json"


def test_every_story_and_example_has_a_name_of_its_own():
    assert len({each.name for each in STORIES}) == len(STORIES)
    assert len({each.name for each in EXAMPLES}) == len(EXAMPLES)


def test_two_windows_work_both_lasts_even_a_half_edited_row():
    first, second = LabWork(), LabWork()
    edited = WEATHER.resized(5)
    edited.matrices[1, 4, 0], edited.rewards[3], edited.discount = 1 / 3, -2.5, 0.5
    first.keep_board(GIVING_UP, PAINTED)
    second.keep_process(WEATHER, edited)
    first.save()
    second.save()
    both = LabWork()
    assert both.board(GIVING_UP) == PAINTED and both.board(SHORTEST_WAY) == SHORTEST_WAY.grid
    assert StoredProcess.of(both.process(WEATHER)) == StoredProcess.of(edited)


@pytest.mark.parametrize(
    "content",
    [
        "{",
        {"boards": {GIVING_UP.name: "SF"}},
        {"boards": {GIVING_UP.name: PAINTED.picture.replace("S", ".")}},
        {"boards": {GIVING_UP.name: PAINTED.picture.replace("x", "?")}},
        {"processes": {"town": TOWN | {"start": [1]}}},
        {"processes": {"town": TOWN | {"discount": 1}}},
    ],
)
def test_a_damaged_file_is_set_aside(path, content):
    path.write_text(text := content if isinstance(content, str) else json.dumps(content))
    work = LabWork()
    assert "lab.json.damaged-1" in work.problem and work.board(GIVING_UP) == GIVING_UP.grid
    work.keep_board(GIVING_UP, PAINTED)
    work.save()
    assert path.with_name("lab.json.damaged-1").read_text() == text
    assert LabWork().board(GIVING_UP) == PAINTED


def test_a_newer_file_is_left_alone(path):
    path.write_text(content := '{"version": 2, "mazes": []}')
    work = LabWork()
    work.keep_board(GIVING_UP, PAINTED)
    with pytest.raises(UserError, match="newer"):
        work.save()
    assert "newer" in work.problem and path.read_text() == content
