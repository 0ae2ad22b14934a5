"""Ctrl+C while the program is still loading."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Python runs a sitecustomize module as it starts. This one presses Ctrl+C when a chosen module is imported.
PRESS = """
import signal, sys

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, details: event == "import" and details[0] == {module!r} and press())

def press():
    signal.raise_signal(signal.SIGINT)
"""


@pytest.mark.parametrize(
    ("start", "module"),
    [
        (["-m", "outlearn", "--version"], "typer"),
        (["-m", "outlearn", "--version"], "outlearn.errors"),
        ([ROOT / "run.py", "install", "no-such-extra"], "subprocess"),
    ],
)
def test_it_ends_quietly(tmp_path, start, module):
    (tmp_path / "sitecustomize.py").write_text(PRESS.format(module=module))
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, *start], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.parametrize(("cause", "status"), [("signal.raise_signal(signal.SIGINT)", 130), ("1 / 0", 1)])
def test_an_import_error_is_hidden_only_if_ctrl_c_caused_it(tmp_path, cause, status):
    (tmp_path / "sitecustomize.py").write_text(PRESS.format(module=None))
    (tmp_path / "typer.py").write_text(f"import signal\ntry: {cause}\nfinally: raise ImportError")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "outlearn"], env=environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, status == 1)


def test_the_entry_loads_nothing_before_it_can_catch_ctrl_c():
    program = "import sys; old = set(sys.modules); import outlearn.__main__; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert set(loaded.split()) == {"outlearn", "outlearn.__main__"}
