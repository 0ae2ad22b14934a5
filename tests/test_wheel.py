"""A really built wheel, installed away from the checkout, beside this environment's libraries."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from outlearn import paths
from outlearn.levels import all_stages

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The new environment's folder."""
    folder = tmp_path_factory.mktemp("wheel")
    environment = folder / "environment"
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(environment, symlinks=os.name != "nt")
    # Python reads no .pth file in a folder that a .pth file names, so the checkout stays out of sight.
    libraries = place(environment, "purelib") / "libraries.pth"
    libraries.write_text(sysconfig.get_path("purelib"))
    offline = ["--no-index", "--no-deps", "--ignore-installed"]
    run(environment, "python", "-m", "pip", "install", *offline, *folder.glob("*.whl"))
    return environment


def place(environment, name):
    return Path(sysconfig.get_path(name, "venv", {"base": environment, "platbase": environment}))


def run(environment, program, *arguments):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [place(environment, "scripts") / program, *arguments]
    return subprocess.check_output(command, cwd=environment, env=variables, text=True)


def files(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }


def test_it_lists_every_stage_with_its_own_models(installed):
    stages = json.loads(run(installed, "outlearn", "list", "--json"))
    assert [stage["id"] for stage in stages] == [stage.id for stage in all_stages()]
    for stage in stages:
        assert Path(stage["opponents"]["champion"]).is_relative_to(installed)


def test_it_scores_a_shipped_model_as_the_checkout_does(installed, outlearn):
    arguments = ["evaluate", "cartpole/balance", "--model", "champion", "--episodes", "3", "--json"]
    result = json.loads(run(installed, "outlearn", *arguments))
    assert result["success_rate"] == 1
    assert result["mean_score"] == outlearn(*arguments).json["mean_score"]


@pytest.mark.parametrize("name", ["ASSETS", "MODELS", "RECIPES"])
def test_it_finds_all_of_its_data(installed, name):
    folder = Path(run(installed, "python", "-c", f"from outlearn import paths; print(paths.{name})").strip())
    assert folder.is_relative_to(installed)
    assert files(folder) == files(getattr(paths, name)) != {}


def test_its_command_starts_at_the_light_entry(installed):
    (entry_points,) = place(installed, "purelib").glob("outlearn-*.dist-info/entry_points.txt")
    assert "outlearn = outlearn.__main__:main" in entry_points.read_text()
