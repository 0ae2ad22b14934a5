"""run.py, with a real virtual environment and a real pip, on a tiny project that needs no network."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from outlearn.runs import training_extra

ROOT = Path(__file__).parents[1]
TORCH = training_extra.TORCH_VERSION
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux's torch or its signals.")

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project.optional-dependencies]
train = ["torch"]
"""
BACKEND = r"""
import os, pathlib, time, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if pathlib.Path("full").exists():
        raise SystemExit("No space left on device")
    while pathlib.Path("slow").exists():
        pathlib.Path(f"building-{os.getpid()}").touch()
        time.sleep(0.05)
    name = "outlearn-1-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.writestr("outlearn/__main__.py", "import json, sys; print(json.dumps(sys.argv[1:])); exit(3)")
        wheel.writestr("outlearn-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: outlearn\nVersion: 1\n")
        wheel.writestr("outlearn-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("outlearn-1.dist-info/RECORD", "")
    return name
"""


class Checkout:
    """Its pip sees two indexes in folders: a PyPI whose torch brings CUDA, and PyTorch's, at first empty."""

    def __init__(self, parent):
        self.folder, self.pypi, self.pytorch = parent / "jeux de Zoë", parent / "pypi", parent / "pytorch"
        shutil.copytree(ROOT / "bootstrap", self.folder / "bootstrap")
        for name in ("run.py", "game/outlearn/runs/training_extra.py"):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)
        texts = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "constraints.txt": f"torch=={TORCH}\n"}
        for name, text in texts.items():
            (self.folder / name).write_text(text)
        publish(self.pypi, "torch", TORCH, "Requires-Dist: cuda\n")
        publish(self.pypi, "cuda", "1")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
        self.environment |= {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": self.pypi.as_uri(),
            "PIP_NO_COMPILE": "0",
            "OUTLEARN_TORCH_INDEX": self.pytorch.as_uri(),
        }

    def start(self, *arguments):
        command = [sys.executable, self.folder / "run.py", *arguments]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=self.folder.parent, env=self.environment, text=True, **pipes)

    def run(self, *arguments):
        process = self.start(*arguments)
        out, err = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def packages(self):
        found = {path.stem for path in self.folder.glob(".venv/**/site-packages/*.dist-info")}
        return {name for name in found if not name.startswith(("pip-", "setuptools-"))}

    def builders(self):
        return [int(path.name.removeprefix("building-")) for path in self.folder.glob("building-*")]


def publish(index, name, version, more=""):
    folder, record = index / name, f"{name}-{version}.dist-info"
    folder.mkdir(parents=True)
    file = f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(folder / file, "w") as wheel:
        wheel.writestr(
            f"{record}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}"
        )
        wheel.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{record}/RECORD", "")
    (folder / "index.html").write_text(f'<!DOCTYPE html><a href="{file}">{file}</a>')


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process_id):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{process_id}/status").read_text()
    except OSError:
        return False


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path)
    yield checkout
    (checkout.folder / "slow").unlink(missing_ok=True)


@pytest.fixture
def signals_heard():
    """A job in the background, or under nohup, would pass its deafness on to run.py."""
    numbers = (signal.SIGINT, signal.SIGHUP)
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_it_installs_once_and_recovers_from_an_interrupted_install(checkout):
    publish(checkout.pytorch, "torch", f"{TORCH}+cpu")
    (checkout.folder / "full").touch()
    failed = checkout.run("list")
    assert failed.returncode == 1 and "The disk is full" in failed.stderr.splitlines()[-1]
    assert "Obtaining" not in failed.stderr
    assert "Obtaining" in (checkout.folder / ".setup" / "install.log").read_text(encoding="utf-8")

    (checkout.folder / "full").unlink()
    half_unpacked = next(checkout.folder.glob(".venv/**/site-packages")) / "numpy-2.dist-info"
    half_unpacked.mkdir()
    first = checkout.run("train", "a b", "--json")
    assert (first.returncode, json.loads(first.stdout)) == (3, ["train", "a b", "--json"])
    assert training_extra.download_size() in first.stderr and not half_unpacked.exists()

    assert checkout.run("list").stderr == checkout.run("train").stderr == ""

    (checkout.folder / "constraints.txt").write_text(f"torch=={TORCH}\nnumpy==2\n")
    assert "Installing the train extra" in checkout.run("list").stderr


@linux_only
def test_without_a_cpu_build_it_stops_and_takes_cuda_only_when_asked(checkout):
    refused = checkout.run("train")
    assert refused.returncode == 1 and "install train --cuda" in refused.stderr.splitlines()[-1]
    assert checkout.packages() == {"outlearn-1"}
    assert checkout.run("list").stderr == ""

    assert checkout.run("install", "train", "--cuda").returncode == 0
    assert checkout.packages() == {"outlearn-1", f"torch-{TORCH}", "cuda-1"}

    (checkout.folder / "constraints.txt").write_text(f"torch=={TORCH}\nnumpy==2\n")
    assert checkout.run("train").returncode == 3
    assert f"torch-{TORCH}" in checkout.packages()


@linux_only
@pytest.mark.parametrize("source", ["PyTorch's index", "pip's own settings"])
def test_linux_gets_the_cpu_build(checkout, tmp_path, source):
    if source == "PyTorch's index":
        publish(checkout.pytorch, "torch", f"{TORCH}+cpu")
    else:
        publish(tmp_path / "wheels", "torch", f"{TORCH}+cpu")
        checkout.environment["PIP_FIND_LINKS"] = (tmp_path / "wheels" / "torch").as_uri()
    assert checkout.run("install", "train").returncode == 0
    assert checkout.packages() == {"outlearn-1", f"torch-{TORCH}+cpu"}
    assert not (checkout.folder / ".venv" / training_extra.UNFINISHED).exists()


@linux_only
def test_every_way_of_cancelling_ends_pip_and_its_children(checkout, signals_heard):
    (checkout.folder / "slow").touch()
    for earlier, number in enumerate([None, signal.SIGINT, signal.SIGTERM, signal.SIGHUP]):
        with checkout.start("install", "--while-input-open") as install:
            wait_until(lambda earlier=earlier: len(checkout.builders()) > earlier)
            if number:
                install.send_signal(number)
            else:
                install.stdin.close()
            assert install.wait(120) == 130 and "Traceback" not in install.stderr.read()
        wait_until(lambda: not any(map(is_running, checkout.builders())))


@linux_only
def test_a_second_install_waits_even_for_the_pip_of_a_killed_one(checkout):
    (checkout.folder / "slow").touch()
    with checkout.start("install") as first:
        wait_until(checkout.builders)
        first.kill()
    with checkout.start("list") as second:
        remark, builders = second.stderr.readline(), checkout.builders()
        (checkout.folder / "slow").unlink()
        assert "Another install is running" in remark and len(builders) == 1
        assert second.wait() == 3


def test_the_game_does_not_trust_an_unfinished_install(monkeypatch, tmp_path):
    monkeypatch.setattr(training_extra, "_MODULES", ("json",))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setenv("OUTLEARN_RUN_PY", "run.py")
    assert training_extra.is_installed()
    (tmp_path / training_extra.UNFINISHED).touch()
    assert not training_extra.is_installed()


@linux_only
def test_the_advice_for_pip_takes_the_cpu_build_first_as_the_manual_does(monkeypatch):
    monkeypatch.delenv("OUTLEARN_RUN_PY", raising=False)
    first, second = training_extra.install_advice().partition("run: ")[2].split(" && ")
    assert f"torch=={TORCH}+cpu" in first
    assert f"{first}\n{second}" in (ROOT / "docs" / "installation.md").read_text(encoding="utf-8")


def test_every_dependency_is_pinned_within_its_range():
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines()[1:]]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert Requirement(f"torch=={TORCH}") in pins
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            own = [pin for pin in pins if canonicalize_name(pin.name) == canonicalize_name(needed.name)]
            assert own, f"{needed.name} is not pinned"
            assert all(str(pin.specifier).removeprefix("==") in needed.specifier for pin in own)
