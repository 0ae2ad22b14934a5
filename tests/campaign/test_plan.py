"""Racing recordings and model files."""

import shutil
from pathlib import Path

import pytest

from outlearn.campaign.plan import plan_race, plan_watch
from outlearn.campaign.race import Race
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Scores
from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage
from outlearn.players import opponents
from outlearn.recordings.format import save_recording
from outlearn.runs.folders import Run
from outlearn.runs.models import load_player
from tests.campaign.test_medals import settled
from tests.recorded import change_json

BOARD = {"name": "Mine", "size": [140, 100], "start": [20, 20], "finish": [120, 20]}


@pytest.fixture
def recorded(tmp_path):
    def make(stage, seed=5, parameters=None, name="friend", player="person", shove=None):
        attempt = stage.attempt(seed, parameters)
        if shove:
            attempt.intervene(shove)
        attempt.finish(load_player("random", stage))
        return str(save_recording(stage, attempt, player, path=tmp_path / f"{name}.npz"))

    return make


def test_a_recording_brings_its_seed_and_physics_over_a_models(recorded, released_home):
    stage = find_stage("cartpole/balance")
    ghosts = [recorded(stage, parameters={"pole_length": 3}), "short pole"]
    plan = plan_race(stage, ghosts)
    assert (plan.seed, plan.parameters) == (5, {"pole_length": 3})
    assert plan_race(stage, ghosts, 5, {"pole_length": 3}).parameters == plan.parameters


def test_a_recording_brings_its_board_whatever_the_hint(recorded):
    own = find_stage("labyrinth", board=BOARD)
    for asked in find_stage("labyrinth"), find_stage("labyrinth", board=BOARD | {"hint": "New"}):
        assert score_key(plan_race(asked, [recorded(own)]).stage) == score_key(own)
    with pytest.raises(UserError, match="another board"):
        plan_race(find_stage("labyrinth", board=BOARD | {"holes": [[70, 80]]}), [recorded(own)])


@pytest.mark.parametrize("stage_id", ["labyrinth/03", "labyrinth/random", "fetch/park"])
def test_a_race_against_a_recording_counts_on_the_campaigns_stage(recorded, stage_id):
    stage = find_stage(stage_id)
    assert score_key(plan_race(stage, [recorded(stage)]).stage) == score_key(stage)


def test_any_other_round_than_the_recorded_one_is_refused(recorded):
    stage = find_stage("cartpole/balance")
    friend, old = recorded(stage), recorded(stage, name="old")
    change_json(Path(old), "summary.json", rules_version=0)
    refusals = {
        "seed 5, not 6": (stage, [friend], 6),
        "own physics, not pole_length=2": (stage, [friend], None, {"pole_length": 2}),
        "outlearn play cartpole/balance": (find_stage("cartpole/storm"), [friend]),
        "one at a time": (stage, [friend, recorded(stage, seed=6, name="other")]),
        "shoved": (stage, [recorded(stage, name="shoved", shove=(1, 0))]),
        "other rules": (stage, [old]),
        "nobody": (stage, [friend, "nobody"]),
        "Cannot read": (stage, ["missing.npz"]),
    }
    for cause, arguments in refusals.items():
        with pytest.raises(UserError, match=cause):
            plan_race(*arguments)
    with pytest.raises(UserError, match="outlearn replay"):
        plan_watch(stage, [friend])


@pytest.mark.parametrize("plan", [plan_race, plan_watch])
def test_a_model_brings_its_physics_beneath_those_given(released_home, plan):
    stage = find_stage("cartpole/balance")
    assert plan(stage, ["champion", "short pole"]).parameters == {"pole_length": 2}
    assert plan(stage, ["short pole"], None, {"pole_length": 4}).parameters == {"pole_length": 4}


def test_shipped_opponents_leave_every_stage_as_it_is():
    for stage in all_stages():
        assert all(plan_watch(stage, [name]).parameters == {} for name in opponents(stage))


def test_a_run_with_a_reserved_id_is_raced_as_itself(released_home):
    (player,) = plan_race(find_stage("labyrinth/01"), [Run("keyboard-script").as_model]).players
    assert "sac" in player.description


def test_ghosts_have_labels_and_records_of_their_own(recorded, tmp_path):
    stage, scores = find_stage("sorter/3"), Scores(pytest.fail)
    ghosts = [recorded(stage, name=name) for name in ("champion", "you", "a/friend", "b/friend")]
    ghosts.append(recorded(stage, name="pupil", player="rookie"))
    for name in ("a/best.onnx", "b/best.onnx", "rival.onnx"):
        ghosts.append(str(shutil.copy(opponents(stage)["rookie"], tmp_path / name)))
    race = Race(stage, 5)
    race.invite(ghosts)
    race.shown = [race.ghost(ghost) for ghost in ghosts]
    assert [ghost.name for ghost in race.shown] == [
        *("champion (file)", "you (2)", "friend", "friend (2)", "pupil (rookie)"),
        *("a/best.onnx", "b/best.onnx", "rival.onnx"),
    ]
    verdict = settled(race, load_player("rookie", stage), scores)
    against = scores.record(score_key(stage)).against
    assert len(against) == len(ghosts)
    assert "champion" not in against and verdict.medal != "platinum"
    assert Race(stage, 5).ghost(ghosts[-2]).identity == race.ghost(ghosts[-2]).identity
