import numpy as np
import pytest

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.recordings.demonstrations import (
    find_demonstrations,
    likeliest_actions,
    record_episodes,
    upcoming_actions,
)
from outlearn.runs.models import load_player
from tests.recorded import open_board, record, record_retuned, replace_members


def test_a_tick_is_labelled_with_the_next_decisions_ticks():
    spec = find_stage("cartpole/tutorial").spec
    actions = np.array([0, 1, 1, 0, 1, 1, 1])
    assert np.allclose(upcoming_actions(spec, actions)[:, 1], [3 / 5, 4 / 5, 4 / 5, 3 / 4, 1, 1, 1])
    theirs = np.array([True, True, False, False, False, False, False])
    assert np.allclose(upcoming_actions(spec, actions, theirs)[:2, 1], [1 / 2, 1])


def test_each_branch_takes_its_own_majority():
    spec = find_stage("sorter").spec
    actions = np.array([[1, 0, 2], [1, 2, 2], [1, 2, 0], [0, 2, 2], [2, 1, 1]])
    assert likeliest_actions(spec, upcoming_actions(spec, actions))[0].tolist() == [1, 2, 2]


def test_only_the_stages_successes_are_found_by_default():
    stage = find_stage("cartpole/balance")
    record(stage.id, succeed=False)
    with pytest.raises(UserError, match=r"only 1 failed.*outlearn record cartpole/balance"):
        find_demonstrations(stage)
    good, _ = record(stage.id)
    spoilt, _ = record(stage.id, seed=2)
    replace_members(spoilt, {"actions.npy": None})
    record("cartpole/tutorial")
    found = find_demonstrations(stage)
    assert [episode.recording.path for episode in found.episodes] == [good]
    assert [spoilt.name in line for line in found.skipped] == [True]
    assert len(find_demonstrations(stage, successful_only=False).episodes) == 2


def test_observations_are_rebuilt_for_the_learners_senses():
    record("labyrinth/01")
    blind = find_stage("labyrinth/01", sensing="blind")
    (episode,) = find_demonstrations(blind).episodes
    assert episode.observations().shape[1] == len(blind.spec.observations)
    assert len(blind.spec.observations) < len(find_stage("labyrinth/01").spec.observations)


def test_boards_of_one_name_keep_their_demonstrations_apart(tmp_path):
    def stage_with(finish):
        board = tmp_path / "mine.toml"
        board.write_text(
            f'name = "Mine"\nsize = [276, 231]\nstart = [20, 20]\nfinish = {finish}\nwalls = []\nholes = []'
        )
        return find_stage("labyrinth", board=str(board))

    ((path, _),) = record_episodes(load_player("scripted", stage_with([90, 30])), [1])
    assert find_demonstrations(stage_with([90, 30])).episodes[0].recording.path == path
    with pytest.raises(UserError, match="no demonstrations"):
        find_demonstrations(stage_with([30, 90]))


def found_paths(stage, **options):
    return [episode.recording.path for episode in find_demonstrations(stage, **options).episodes]


def test_a_boards_name_and_hint_do_not_hide_its_demonstrations():
    path, _ = record("labyrinth", board=open_board(hint="Go right."))
    record("labyrinth", board=open_board(finish=(30, 90), hint="Go right."))
    assert found_paths(find_stage("labyrinth", board=open_board("Renamed", hint="Go right!"))) == [path]


def test_released_demonstrations_are_found_after_the_board_is_renamed(released_home):
    board = find_stage("labyrinth", board=released_home / "boards" / "hook.toml").options["board"]
    renamed = find_stage("labyrinth", board=board | {"name": "Crook", "hint": "Another hint"})
    assert found_paths(renamed) == list((released_home / "demos").glob("labyrinth-custom-*"))


def test_physics_is_mixed_only_when_asked():
    stage = find_stage("cartpole/balance")
    own, _ = record(stage.id, parameters={"pole_length": 5, "reward_" + stage.spec.events[0].name: 3})
    short, _ = record(stage.id, parameters={"pole_length": 4})
    retuned = record_retuned(pole_length=4)
    assert found_paths(stage) == [own]
    assert find_demonstrations(stage).left_out == (
        "Left out for other physics: 1 with physics that was changed midway; 1 with pole_length=4."
    )
    assert found_paths(stage, accepts=lambda physics: physics == {"pole_length": 4}) == [short]
    assert found_paths(stage, accepts=lambda physics: True) == [own, short, retuned]
    assert find_demonstrations(stage, accepts=lambda physics: True).left_out == ""


def test_with_only_other_physics_the_error_gives_the_exact_option():
    stage = find_stage("cartpole/balance")
    record(stage.id, parameters={"pole_length": 4.1234567, "mass_ratio": 0.2})
    with pytest.raises(
        UserError, match=r"1 with pole_length=4.12346.*`--set pole_length=4.1234567 --set mass"
    ):
        find_demonstrations(stage)
