"""The download's launcher and its list of contents. Building one takes minutes, so no test does."""

import subprocess
import sys
from pathlib import Path

from download import contents
from download.licences import write_licences

ROOT = Path(__file__).parents[1]


def launch(*arguments):
    command = [sys.executable, "-m", "download.launcher", *arguments]
    return subprocess.run(command, cwd=ROOT, input="[1,2]", capture_output=True, text=True)


def test_it_runs_a_command_or_stands_in_for_python():
    assert launch("--version").stdout.startswith("outlearn ")
    assert launch("-P", "-m", "json.tool", "--compact").stdout == "[1,2]\n"


def test_a_crash_leaves_its_details_in_a_log(home):
    crashed = launch("-P", "-m", "outlearn.missing")
    assert crashed.returncode == 1 and "crash.log" in crashed.stderr and "Traceback" not in crashed.stderr
    assert "No module named outlearn.missing" in (home / "crash.log").read_text("utf-8")


def test_it_holds_the_trainer_and_its_data_but_no_tool_of_the_tests():
    excluded, names = set(contents.excluded_modules()), {Path(name) for name, _ in contents.data_files()}
    assert {"pytest", "hypothesis"} <= excluded and not {"torch", "arcade", "outlearn"} & excluded
    assert {"outlearn_training.methods.dqn", "pyglet.window.win32", "heapq"} <= set(contents.hidden_imports())
    needed = "arcade/VERSION", "outlearn/models/sorter/rival.onnx", "outlearn_training/recipes/file.yaml"
    assert set(map(Path, needed)) <= names


def test_the_licence_of_each_library_is_gathered(tmp_path):
    write_licences(tmp_path, tmp_path, ["arcade", "torch", "pymunk"])
    listing = (tmp_path / "CONTENTS.txt").read_text("utf-8")
    assert "arcade 3.3.3: MIT" in listing and "torch" in listing
    for name in "arcade", "pymunk":
        texts = [file.read_text("utf-8") for file in (tmp_path / name).iterdir()]
        assert any("Permission is hereby granted" in text for text in texts)
