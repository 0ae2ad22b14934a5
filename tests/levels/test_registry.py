"""The registry takes levels from anywhere. The level here is the program in docs/add-a-level.md."""

import json
import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta

import gymnasium
import pytest

from outlearn import levels
from outlearn.campaign.medals import daily_challenge
from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage, level_names, register, with_sensing
from outlearn.levels.env_ids import env_id
from outlearn.levels.stage import StageFile
from outlearn.levels.stage_files import levels_by_suffix, save_stage_file, stage_arguments
from tests.added_level import puck_level  # noqa: F401


def test_commands_see_a_registered_level(puck, outlearn):
    assert level_names()[-1] == "puck"
    assert all_stages()[-1] is find_stage("puck")
    assert outlearn("list", "--json").json[-1]["id"] == "puck/near"
    assert outlearn("evaluate", "puck", "--model", "scripted", "--json").json["success_rate"] == 1
    assert outlearn("record", "puck", "--player", "scripted", "--episodes", 2).status == 0
    assert len(outlearn("demos", "list", "puck", "--json").json) == 2
    assert outlearn("list", "puck", "--board", "any.toml").refused("The level puck takes no board.")


def test_gymnasium_sees_levels_registered_before_and_after_its_import(puck):
    import outlearn.envs  # noqa: F401

    register(replace(puck, name="later", env_name="Later"))
    for name in (env_id(find_stage("puck")), "outlearn/Later-v0"):
        assert gymnasium.make(name).reset(seed=1)[0].shape == (2,)


def test_the_daily_challenge_stays_the_same_for_everyone(puck):
    days = [date(2027, 1, 1) + timedelta(count) for count in range(8)]
    assert {daily_challenge(day)[0].level for day in days} == set(levels.SHIPPED_LEVELS) - {"hockey"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "sorter"}, "already a level sorter"),
        ({"name": "../up"}, "cannot name a level"),
        ({"name": "empty", "stage_names": ()}, "has no stage"),
        ({"name": "twin", "env_name": "Sorter"}, "has the env_name Sorter"),
    ],
)
def test_an_unfit_level_is_refused(puck, change, cause):
    before = level_names()
    with pytest.raises(UserError, match=cause):
        register(replace(puck, **change))
    assert level_names() == before


def test_a_level_declares_its_own_kind_of_file_and_its_sensings(puck, outlearn, tmp_path):
    def stage(name, track=None, sensing=None):
        options = {"sensing": sensing} if sensing else {}
        if track:
            text = track["text"] if isinstance(track, dict) else (tmp_path / track).read_text()
            name, options["track"] = "own", {"text": text}
        return replace(puck.stage("near"), level="rally", name=name, options=options)

    def write(track, path):
        path.write_text(track["text"])

    kind = StageFile("track", "track", ".track", "own", write, own_files=list)
    register(
        replace(puck, name="rally", env_name="Rally", stage=stage, stage_file=kind, sensings=("far", "dim"))
    )
    mine, copy = tmp_path / "mine.track", tmp_path / "copy"
    mine.write_text("left, left")
    assert levels_by_suffix()[".track"].name == "rally"
    assert outlearn("list", "--board", mine, "--json").json[0]["id"] == "rally/own"

    dim = with_sensing(find_stage("rally", track=mine), "dim")
    assert (dim.sensing, with_sensing(dim, None).options) == ("dim", {"track": {"text": "left, left"}})
    with pytest.raises(UserError, match="Unknown sensing 'blind'"):
        with_sensing(dim, "blind")
    save_stage_file(dim, copy)
    (listed,) = outlearn("list", *stage_arguments(dim, copy), "--json").json
    assert listed["env_kwargs"] == {"stage": "own", "track": {"text": "left, left"}}


def test_a_shipped_level_loads_only_when_it_is_used():
    program = (
        "import json, sys; from outlearn.levels import find_stage, level_names; "
        "find_stage('sorter'); "
        "print(json.dumps([name for name in level_names() if f'outlearn.levels.{name}' in sys.modules]))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", program])) == ["sorter"]
