"""Where things are in the checkout, and what its .venv holds."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = ROOT / "pyproject.toml"
PINS = ROOT / "constraints.txt"
VENV = ROOT / ".venv"
STAMP = VENV / "outlearn-installed.txt"  # the fingerprint of a finished install, then its extras
WORK = ROOT / ".setup"  # outside .venv, which an install may have to make anew
LOG = WORK / "install.log"
EXTRAS = ("train", "minari", "pettingzoo", "test", "build")
RUN_PY = "py run.py" if os.name == "nt" else "python3 run.py"


def program(name: str, environment: Path = VENV) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


PYTHON = program("python")


def has(extras: set[str]) -> bool:
    """Whether the game and `extras` were installed with the present pins."""
    return PYTHON.exists() and {_fingerprint(), *extras} <= _stamp()


def noted_extras() -> set[str]:
    """The extras that were installed, with whichever pins."""
    return _stamp() & set(EXTRAS)


def note_installed(extras: set[str]) -> None:
    STAMP.write_text(" ".join([_fingerprint(), *sorted(extras)]))


def _stamp() -> set[str]:
    return set(STAMP.read_text().split()) if STAMP.exists() else set()


def _fingerprint() -> str:
    return hashlib.sha256(PINS.read_bytes() + PROJECT.read_bytes() + bytes(ROOT)).hexdigest()
