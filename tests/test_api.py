"""`outlearn.api`, sweeps, and the programs in their guides."""

import csv
import json
import random
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from PIL import Image

from outlearn import api
from outlearn.levels.opening import open_stage
from outlearn.runs.folders import list_runs
from outlearn.scoring.comparison import Group, Trial, conclusions
from tests.level_files import SLIDER, write_level

DOCS = Path(__file__).parents[1] / "docs"


def python(*arguments, folder):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=200, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_train_and_evaluate_give_what_the_commands_do(outlearn):
    state, threads = random.getstate(), torch.get_num_threads()
    run = api.train("cartpole/balance", settings={"learning_rate": 0.002}, seed=3, max_steps=4000)
    assert (random.getstate(), torch.get_num_threads()) == (state, threads)
    again = outlearn(
        "train",
        "cartpole/balance",
        "--set",
        "learning_rate=0.002",
        "--seed",
        3,
        "--max-steps",
        4000,
        "--json",
    ).json
    assert run.model.read_bytes() == Path(again["model"]).read_bytes()
    assert run.history[-1].steps == run.steps == again["steps"]
    assert api.load_run(run.id) == run
    report = api.evaluate("cartpole/balance", run, episodes=7, seed=2, parameters={"pole_length": 2})
    printed = outlearn(
        "evaluate",
        "cartpole",
        "--model",
        run.model,
        "--episodes",
        7,
        "--seed",
        2,
        "--set",
        "pole_length=2",
        "--json",
    ).json
    assert json.loads(json.dumps({name: getattr(report, name) for name in printed})) == printed


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.train("cartpol"), "Did you mean"),
        (lambda: api.train("cartpole", settings={"learning_rat": 1}), "learning_rate"),
        (lambda: api.train(int), "subclass of outlearn.api.SimpleLevel"),
        (lambda: api.evaluate("cartpole", episodes=0), "from 1 to"),
        (lambda: api.evaluate("cartpole", seed=-1), "seeds must lie"),
        (lambda: api.evaluate("hockey"), "second player"),
        (lambda: api.load_run("nothing"), "Unknown run"),
    ],
)
def test_a_mistake_is_a_user_error(call, cause):
    with pytest.raises(api.UserError, match=cause):
        call()


def test_a_script_with_no_guard_trains_and_sweeps_its_own_class(tmp_path):
    program = """
from outlearn import api
print("once")
print(api.evaluate(Slider, api.train(Slider, max_steps=6000)).success_rate)
print(len(api.sweep(Slider, {"power": [4, 8]}, seeds=1, max_steps=1, episodes=2, jobs=1, out="found").groups))
"""
    path = write_level(tmp_path, text=SLIDER + program)
    assert python(path, folder=tmp_path).split() == ["once", "1.0", "2"]


def test_a_class_from_a_module_beside_the_script_reaches_the_tests(tmp_path):
    write_level(tmp_path, name="my_levels.py")
    program = (
        "from my_levels import Slider\nfrom outlearn import api\nprint(api.train(Slider, max_steps=1).stage)"
    )
    assert python(write_level(tmp_path, text=program, name="go.py"), folder=tmp_path) == "file/slider\n"


def test_a_class_that_is_defined_anew_has_other_rules():
    def rules_version(text):
        exec(text, cell := {"__name__": "__main__"})
        return open_stage(cell["Slider"]).spec.rules_version

    text = "EDGE = -2\n" + SLIDER.replace("< -2", "< EDGE")
    edits = text, text.replace("EDGE = -2", "EDGE = -3"), text.replace("0.25", "0.3"), f"# A remark\n{text}"
    first, *others, remarked = map(rules_version, edits)
    assert first == remarked not in others


def test_a_mistake_in_the_level_ends_a_sweep(outlearn, tmp_path):
    path = write_level(tmp_path, ('self.win("arrived", "There!")', "1 / 0"))
    result = outlearn("sweep", path, "--out", tmp_path / "out")
    assert (result.status, "ZeroDivisionError" in result.err) == (2, True)


def test_a_file_that_trains_itself_as_it_loads_is_told_so(tmp_path):
    path = write_level(tmp_path, text=f"{SLIDER}\nimport outlearn.api\noutlearn.api.train(__file__)\n")
    with pytest.raises(api.UserError, match="opens itself as it loads"):
        api.train(path)


def test_a_sweep_goes_on_after_a_kill_and_writes_its_table_and_plot(outlearn, tmp_path):
    out = tmp_path / "résultats =1"
    arguments = [
        "sweep",
        write_level(tmp_path),
        "--vary",
        "learning_rate=3e-7, 3e-3",
        "--vary",
        "power=8",
        "--seeds",
        3,
    ]
    arguments += ["--max-steps", 6000, "--episodes", 40, "--out", out, "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "outlearn", *map(str, arguments)], stderr=subprocess.PIPE, text=True
    ) as killed:
        next(line for line in killed.stderr if line.startswith("1 of 6"))
        assert outlearn(*arguments).refused("Another sweep")
        killed.kill()
    deadline = time.monotonic() + 20
    while any(run.is_training() for run in list_runs()):
        assert time.monotonic() < deadline, "a trainer has outlived its sweep"
        time.sleep(0.05)

    result = outlearn(*arguments)
    stuck, sound = result.json
    assert not result.err.startswith("0 of 6")
    assert stuck["settings"] == {"learning_rate": 3e-7, "power": 8}
    assert sorted(stuck["runs"] + sound["runs"]) == sorted(run.id for run in list_runs())
    assert [api.load_run(run_id).best.episodes > 0 for run_id in sound["runs"]] == [True] * 3
    assert sound["success_interval"][0] < sound["success_rate"] == 1
    with (out / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(float(row["learning_rate"]), row["seed"]) for row in rows[:3]] == [
        (3e-7, seed) for seed in "012"
    ]
    assert Image.open(out / "curves.png").width > 1000

    trained_at = [run.info().created for run in list_runs()]
    table = outlearn(*arguments[:-1])
    assert table.err == "6 of 6 runs are done.\n"
    assert "across 3 seeds" in table.out
    assert [run.info().created for run in list_runs()] == trained_at


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--vary", "gama=0.9,0.99"], "Did you mean 'gamma'"),
        (["--vary", "gamma=0.9,2"], "gamma"),
        (["--vary", "gamma=0.9,high"], "no list of numbers"),
        (["--vary", "gamma=0.9,0.9"], "each given once"),
        (["--vary", "gamma=0.9", "--set", "gamma=0.8"], "both set and varied"),
        (["--vary", "gamma=0.9", "--seeds", 10**9], "1,000 runs"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(outlearn, tmp_path, options, cause):
    assert outlearn("sweep", "cartpole", "--out", tmp_path / "out", *options).refused(cause)
    assert not (tmp_path / "out").exists()


def test_a_sweep_never_writes_over_someone_elses_results(outlearn, tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    assert outlearn("sweep", "cartpole", "--out", tmp_path).refused("that no sweep wrote")
    (tmp_path / "sweep.json").write_text('{"version": 2}')
    assert outlearn("sweep", "cartpole", "--out", tmp_path).refused("needs a newer Outlearn")


def group(value, rates, steps=(1, 1, 1), episodes=100):
    facts = {
        "run_id": "",
        "seed": 0,
        "train_seconds": 1,
        "ending": "goal",
        "mean_reward": 0,
        "mean_score": None,
        "curve": [],
    }
    pairs = zip(rates, steps, strict=False)
    return Group({"x": value}, [Trial(success_rate=r, steps=s, episodes=episodes, **facts) for r, s in pairs])


@pytest.mark.parametrize(
    ("groups", "words"),
    [
        (
            [group(1, [0.9, 0.92, 0.94]), group(2, [0.2, 0.3, 0.25])],
            "x=1 succeeds most, and by more than the noise",
        ),
        (
            [group(1, [0.9, 0.3, 0.8]), group(2, [0.2, 0.7, 0.5])],
            "Every difference in success is within the noise",
        ),
        ([group(1, [1, 1, 1], episodes=10), group(2, [0.9] * 3, episodes=10)], "within the noise"),
        (
            [group(1, [0.9, 0.92, 0.94]), group(2, [0.9, 0.9, 0.94]), group(3, [0, 0, 0])],
            "noise of x=2. The rest are worse",
        ),
        ([group(1, [1] * 3, (90, 100, 95)), group(2, [1] * 3, (20, 25, 22))], "x=2 reaches the goal soonest"),
        ([group(1, [1]), group(2, [0])], "With one seed"),
    ],
)
def test_a_difference_counts_only_beyond_the_noise(groups, words):
    assert words in " ".join(conclusions(groups))


def test_evaluate_varies_one_parameter(outlearn, tmp_path):
    command = (
        "evaluate",
        "cartpole/balance",
        "--model",
        "rookie",
        "--episodes",
        10,
        "--vary",
        "pole_length=1,8",
    )
    rows = outlearn(*command, "--json", "--out", tmp_path / "poles.png").json
    assert [row["parameters"] for row in rows] == [{"pole_length": 1}, {"pole_length": 8}]
    assert rows[1] == outlearn(*command[:-2], "--set", "pole_length=8", "--json").json
    assert Image.open(tmp_path / "poles.png").width > 500
    assert len(re.findall(r"[#.]{25}", outlearn(*command).out)) == 2
    assert outlearn(*command[:-1], "pole_length=1,800").refused("must be from")
    assert outlearn(*command, "--out", tmp_path / "poles.onnx").refused(".png")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_guide_leads_from_an_empty_file_to_an_agent_that_wins(outlearn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hover.py").write_text(blocks("own-levels.md", "python")[0], "utf-8")
    commands = [
        shlex.split(line, comments=True)
        for block in blocks("own-levels.md", "sh")
        for line in block.splitlines()
    ]
    for _, *arguments in commands:
        if arguments[0] not in ("play", "watch", "record"):  # tests/ui/ plays the window
            assert outlearn(*arguments).status == 0, arguments
    assert {finding["status"] for finding in outlearn("check", "hover.py", "--json").json} == {"ok"}
    assert api.evaluate("hover.py", "mine").success_rate > 0.9


@pytest.mark.parametrize("program", blocks("experiments.md", "python"))
def test_the_programs_about_experiments_run(tmp_path, program):
    (tmp_path / "program.py").write_text(program, "utf-8")
    assert python("program.py", folder=tmp_path)
