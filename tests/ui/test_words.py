from pathlib import Path
from typing import get_args

import pytest

from outlearn.levels import all_stages, find_stage
from outlearn.runs.config.sections import MethodName
from outlearn.runs.models import load_player
from outlearn.ui import words


def test_a_model_is_described_by_titles():
    described = words.player_words(load_player("champion", find_stage("sorter/20")))
    assert described.startswith("learned by trial and error on Sorter · Full room, in ")
    assert "ppo" not in described and "sorter/" not in described


def test_a_released_model_names_its_physics_in_words(released_home):
    assert "with pole length 2 m" in words.player_words(load_player("tuned", find_stage("cartpole")))


def test_a_script_does_not_pass_for_a_learner():
    assert "learned nothing" in words.player_words(load_player("scripted", find_stage("fetch")))


def test_every_method_has_words_of_its_own():
    methods = [*get_args(MethodName), "ppo with demonstrations", "one from a later release"]
    assert len(set(map(words.method_words, methods))) == len(methods)


def test_physics_has_titles_and_units_and_survives_a_strange_name():
    spec = find_stage("cartpole/storm").spec
    physics = {"pole_length": 2, "gust_strength": 1.5, "moon_pull": 3}
    assert words.physics_words(spec, physics) == "Pole length 2 m, gust strength 1.5×, moon pull 3"
    assert words.physics_words(spec, {}) == ""


@pytest.mark.parametrize("stage_id", ["chess/1", "sorter/99", ""])
def test_a_stage_that_this_release_lacks_keeps_its_id(stage_id):
    assert words.stage_words(stage_id) == stage_id


def test_every_other_stage_has_a_title():
    assert not [stage.id for stage in all_stages() if "/" in words.stage_words(stage.id)]
    assert words.stage_words("labyrinth/custom") == "Labyrinth · your own board"


def test_a_saved_file_is_named_without_its_whole_path(home):
    assert (
        words.saved_words(home / "boards" / "a.toml") == "a.toml, in the boards folder of your Outlearn data"
    )
    assert words.saved_words(Path("/srv/class/clips/a.gif")) == "a.gif, in the folder clips"
