import json
import os
import subprocess
import sys

import gymnasium
import pytest
from PIL import Image

from outlearn.cli.output import print_table
from outlearn.levels import all_stages, find_stage
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from tests.foreign_models import CLASSIC_GAINS, left_right_scores, linear

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def without_display(*arguments):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-m", "outlearn", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_help_names_every_command_and_imports_nothing_heavy():
    program = """
import sys
from outlearn.cli import main
assert main(["--help"]) == 0
assert not {"numpy", "gymnasium", "pymunk", "arcade", "onnxruntime", "torch"} & sys.modules.keys()"""
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8", check=True)
    commands = "play watch record demos replay train evaluate tournament render list runs lab doctor"
    assert all(f" {command} " in shown.stdout for command in commands.split())


def test_list_gives_what_gymnasium_and_onnxruntime_need(outlearn):
    listed = outlearn("list", "--json").json
    assert [entry["id"] for entry in listed] == [stage.id for stage in all_stages()]
    for entry in listed:
        assert gymnasium.make(entry["env_id"], **entry["env_kwargs"]).unwrapped.stage.id == entry["id"]
        assert all(os.path.isfile(path) for path in entry["opponents"].values())  # noqa: PTH113
    assert "sorter/20" in outlearn("list").out


def test_list_describes_a_stages_parameters(outlearn):
    assert "pole_length" in outlearn("list", "cartpole/storm").out


def test_evaluate_reports_the_seeds_that_it_was_given(outlearn):
    arguments = "evaluate", "sorter/3", "--model", "random", "--episodes", 4, "--seed", 7
    expected = evaluate(load_player("random", find_stage("sorter/3")), range(7, 11))
    result = outlearn(*arguments, "--json").json
    assert {name: result[name] for name in expected.summary()} == json.loads(json.dumps(expected.summary()))
    text = outlearn(*arguments).out
    assert "seeds 7 to 10" in text and "wrong_tile" in text and f"{expected.success_interval[1]:.1%}]" in text


def test_set_changes_the_environment(outlearn):
    arguments = "evaluate", "cartpole/classic", "--model", "scripted", "--episodes", 2, "--json"
    assert outlearn(*arguments, "--set", "reward_tick=2").json["mean_reward"] == 1000


def test_tournament_ranks_and_saves(outlearn, tmp_path):
    scores = left_right_scores(CLASSIC_GAINS)
    linear(tmp_path / "[red]poor.onnx", -scores)
    linear(tmp_path / "good.onnx", scores)
    (tmp_path / "empty.onnx").touch()
    result = outlearn(
        "tournament", "cartpole/classic", tmp_path, "--episodes", 8, "--csv", tmp_path / "t.csv"
    )
    assert result.status == 0
    rows = [line.split()[:3] for line in result.out.splitlines()[2:5]]
    assert rows == [["1", "good.onnx", "100.0%"], ["2", "[red]poor.onnx", "0.0%"], ["-", "empty.onnx", "-"]]
    assert len((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evalute sorter", "evaluate"),
        ("evaluate", "STAGE"),
        ("evaluate sortr", "Did you mean 'sorter'"),
        ("evaluate sorter/4", "sorter/20"),
        ("evaluate sorter --modle random", "--model"),
        ("evaluate sorter --model randm", "Did you mean 'random'"),
        ("evaluate sorter --model missing.onnx", "no model file"),
        ("evaluate sorter --model model.zip", "pickle"),
        ("evaluate sorter --episodes 0", "--episodes"),
        ("evaluate sorter --episodes many", "--episodes"),
        ("evaluate sorter --seed -1", "--seed must be from 0"),
        ("evaluate sorter --seed 4294967295", "smaller --seed"),
        ("evaluate sorter --board a.toml", "takes no board"),
        ("evaluate labyrinth --board missing.toml", "missing.toml"),
        ("evaluate cartpole --set pole_length", "gives no number"),
        ("evaluate cartpole --set pole_length=nan", "must be from"),
        ("evaluate cartpole --set length=1", "pole_length"),
        ("play sorter --vs missing.onnx", "no model file"),
        ("watch sorter --model nobody", "Unknown model"),
        ("render sorter --out a.png --size big", "1280x720"),
        ("tournament sorter missing", "no folder"),
        ("tournament sorter . --max-seconds nan", "--max-seconds"),
        ("tournament sorter . --csv best.onnx", "overwrite a model"),
    ],
)
def test_a_mistake_gets_one_line(outlearn, arguments, cause):
    assert outlearn(*arguments.split()).refused(cause)


def test_users_text_is_never_markup_or_escapes(outlearn):
    assert outlearn("evaluate", "sorter", "--model", "[/b]\x1b[2J\n.onnx").refused(
        rf"[{os.sep}b]\x1b[2J\n.onnx"
    )


def test_tables_line_up_wide_characters(capsys):
    print_table(("name", "n"), [("名前", 1), ("a\x1b", 20)], right=["n"])
    assert capsys.readouterr().out.splitlines() == ["name    n", "名前    1", r"a\x1b  20"]


@linux_only
def test_playing_without_a_display_gets_advice():
    result = without_display("play", "cartpole")
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and "needs a display" in result.stderr


@linux_only
def test_render_needs_no_display(tmp_path):
    out = tmp_path / "a picture.png"
    result = without_display(
        "render", "sorter", "--model", "scripted", "--size", "320x180", "--out", out, "--json"
    )
    assert json.loads(result.stdout)["path"] == str(out)
    assert Image.open(out).size == (320, 180)


@linux_only
def test_doctor_names_each_problem_and_still_checks_the_rest(home):
    home.write_text("a file, where the folder should be")
    result = without_display("doctor", "--json")
    findings = {finding["check"]: finding for finding in json.loads(result.stdout)}
    assert result.returncode == 1
    assert {check for check in findings if findings[check]["status"] == "problem"} == {
        "opengl",
        "data folder",
    }
    assert "OUTLEARN_HOME" in findings["data folder"]["detail"]
    assert findings["models"]["status"] == findings["training"]["status"] == "ok"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate cartpole --model champion --model rookie", "--model is given 2 times"),
        ("evaluate cartpole --seed 1 --seed=2", "--seed is given 2 times"),
        ("evaluate cartpole --set pole_length=1 --set pole_length=2", "pole_length twice"),
        ("train cartpole --run-id a --run-id b", "--run-id is given 2 times"),
        ("demos list --successful --failed", "--successful/--failed is given 2 times"),
    ],
)
def test_an_option_given_twice_is_refused(outlearn, arguments, cause):
    assert outlearn(*arguments.split()).refused(cause)
