"""Whether the libraries that training needs are installed, and how to get them. None is imported here."""

import os
import sys
from importlib import invalidate_caches
from importlib.util import find_spec

PIP_COMMAND = 'pip install ".[train]"'
_MODULES = ("torch", "stable_baselines3", "onnx", "tensorboard")


def is_installed() -> bool:
    invalidate_caches()  # they may have arrived since this process began
    return all(find_spec(module) for module in _MODULES)


def install_command() -> list[str] | None:
    """What installs them, if run.py started this process and so manages its environment."""
    run_py = os.environ.get("OUTLEARN_RUN_PY")
    return [sys.executable, run_py, "install", "train"] if run_py else None


def install_advice() -> str:
    command = "python3 run.py install train" if install_command() else PIP_COMMAND
    return f"In the Outlearn folder, run: {command}"
