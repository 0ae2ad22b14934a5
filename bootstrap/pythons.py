"""Making a virtual environment with pip, on a Python that has wheels for the game's libraries."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

from bootstrap.checkout import LOG, PINS, PYTHON, STAMP, VENV, WORK, program
from bootstrap.steps import StepFailed, Steps

VERSIONS = ("3.11", "3.12", "3.13")  # the most tested first
NEEDED = f"Python {VERSIONS[0]} to {VERSIONS[-1]}"
PIP_INSTALL = ("-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--progress-bar=off")
PIP_WHEEL = "pip-25.3-py3-none-any.whl"  # it runs on Python 3.9
PIP_SHA256 = "9655943313a94722b7774661c21049070f6bbb0a1516bf02f7c8d5d9201514cd"
TIMEOUT_SECONDS = 30
# PyPy, 32-bit and free-threaded builds have no wheels.
DESCRIBE = """
import os, platform, sys, sysconfig
assert platform.python_implementation() == "CPython" and sys.maxsize > 2**32
assert not sysconfig.get_config_var("Py_GIL_DISABLED")
sys.stdout.buffer.write(os.fsencode("%d.%d " % sys.version_info[:2] + os.path.realpath(sys.executable)))
"""


def prepare_venv(steps: Steps) -> None:
    """Keep .venv if its Python suits, and otherwise make it."""
    if not _suitable([str(PYTHON)]):
        if PYTHON.exists() and not STAMP.exists():
            sys.exit(f"{VENV} is not on {NEEDED}, and run.py did not set it up. Move or delete it.")
        python = next(filter(None, map(_suitable, _candidates())), None)
        if python:
            _make_venv(steps, python, VENV)
        else:
            _make_venv_with_uv(steps)
    _add_pip(steps, VENV)


def _candidates() -> Iterator[list[str]]:
    yield [sys.executable]
    for name in (*(f"python{version}" for version in VERSIONS), "python3", "python"):
        # Every folder, since the first may hold a version manager's stand-in for a Python that is off.
        for folder in os.get_exec_path():
            if found := shutil.which(name, path=folder):
                yield [found]
    if launcher := shutil.which("py"):
        yield from ([launcher, f"-{version}"] for version in VERSIONS)


def _suitable(command: list[str]) -> str | None:
    """The real path of the Python that `command` starts, if it suits. A link may later lead to another."""
    try:
        answer = subprocess.check_output(
            [*command, "-I", "-c", DESCRIBE],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    version, _, path = os.fsdecode(answer).partition(" ")
    return path if version in VERSIONS else None


def _make_venv(steps: Steps, python: str, folder: Path) -> None:
    steps.run("Preparing Python", [python, "-m", "venv", "--clear", "--without-pip", folder])


def _make_venv_with_uv(steps: Steps) -> None:
    steps.say(f"Outlearn needs {NEEDED}, and this is {sys.version.split()[0]}. uv will find or download one.")
    tools = WORK / "uv"
    request = f"cpython>={VERSIONS[0]},<={VERSIONS[-1]}.99"
    try:
        _make_venv(steps, sys.executable, tools)
        _add_pip(steps, tools)
        steps.run("Getting uv", [program("python", tools), *PIP_INSTALL, "-c", PINS, "uv"])
        shutil.rmtree(VENV, ignore_errors=True)
        steps.run("Getting Python", [program("uv", tools), "venv", "--no-project", "--python", request, VENV])
    except StepFailed as failure:
        sys.exit(
            f"Outlearn needs {NEEDED}, and could neither find nor download one. {failure} "
            f"Or install Python {VERSIONS[-1]} yourself, and run the same command. The log is {LOG}."
        )
    finally:
        shutil.rmtree(tools, ignore_errors=True)


def _add_pip(steps: Steps, folder: Path) -> None:
    forget_half_unpacked(folder)
    if records(folder, "pip-*"):
        return
    python = program("python", folder)
    try:
        steps.run("Preparing Python", [python, "-m", "ensurepip"])
    except StepFailed:
        # Debian and Ubuntu keep ensurepip in python3-venv, which only an administrator can install.
        wheel = _download_pip()
        steps.run("Preparing Python", [python, wheel / "pip", "install", "--no-index", wheel])


def _download_pip() -> Path:
    page = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/pip/"
    try:
        with urlopen(page, timeout=TIMEOUT_SECONDS) as response:
            link = re.search(f'href="([^"#]*{re.escape(PIP_WHEEL)})[#"]', response.read().decode())
        if not link:
            raise ValueError(f"the index has no {PIP_WHEEL}")
        with urlopen(urljoin(response.url, link[1]), timeout=TIMEOUT_SECONDS) as response:
            content = response.read()
        if hashlib.sha256(content).hexdigest() != PIP_SHA256:
            raise ValueError("the download is damaged")
    except (OSError, ValueError, HTTPException) as error:
        sys.exit(
            f"This Python has no pip, and fetching it failed: {error}. "
            "On Debian or Ubuntu, run: sudo apt-get install python3-venv"
        )
    (WORK / PIP_WHEEL).write_bytes(content)
    return WORK / PIP_WHEEL


def records(folder: Path, pattern: str) -> list[Path]:
    """The records of the environment's packages whose `name-version` matches."""
    places = ("Lib", "lib/python*")
    return [path for place in places for path in folder.glob(f"{place}/site-packages/{pattern}.dist-info")]


def forget_half_unpacked(folder: Path) -> None:
    """pip takes a half-unpacked package for a whole one. It writes INSTALLER after the package's files."""
    for record in records(folder, "*"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)
