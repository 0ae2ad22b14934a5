"""run.py, with a real virtual environment and a real pip, on a tiny project that needs no network."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = r"""
import os, pathlib, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if pathlib.Path("offline").exists():
        raise SystemExit("the network is down")
    name = "outlearn-1-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.writestr("outlearn/__main__.py", "import json, sys; print(json.dumps(sys.argv[1:])); exit(3)")
        wheel.writestr("outlearn-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: outlearn\nVersion: 1\n")
        wheel.writestr("outlearn-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("outlearn-1.dist-info/RECORD", "")
    return name
"""


def test_it_installs_once_and_recovers_from_an_interrupted_install(tmp_path):
    checkout = tmp_path / "jeux de Zoë"
    checkout.mkdir()
    shutil.copy(ROOT / "run.py", checkout)
    for name, text in {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "constraints.txt": ""}.items():
        (checkout / name).write_text(text)

    def run(*arguments):
        command = [sys.executable, checkout / "run.py", *arguments]
        environment = {**os.environ, "PIP_NO_INDEX": "1", "PIP_NO_COMPILE": "0"}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    (checkout / "offline").touch()
    failed = run("list")
    assert failed.returncode == 1 and "Run the same command" in failed.stderr

    (checkout / "offline").unlink()
    half_unpacked = next(checkout.glob(".venv/**/site-packages")) / "numpy-2.dist-info"
    half_unpacked.mkdir()
    first = run("train", "a b", "--json")
    assert (first.returncode, json.loads(first.stdout)) == (3, ["train", "a b", "--json"])
    assert "Installing .[train]" in first.stderr and not half_unpacked.exists()

    assert run("list").stderr == run("train").stderr == ""

    (checkout / "constraints.txt").write_text("numpy==2\n")
    assert "Installing .[train]" in run("list").stderr


def test_every_dependency_is_pinned_within_its_range():
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines()[1:]]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            own = [pin for pin in pins if canonicalize_name(pin.name) == canonicalize_name(needed.name)]
            assert own, f"{needed.name} is not pinned"
            assert all(str(pin.specifier).removeprefix("==") in needed.specifier for pin in own)
