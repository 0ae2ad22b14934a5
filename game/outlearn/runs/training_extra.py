"""Whether the libraries that training needs are installed, and how to get them. None is imported here.

run.py reads this file before anything is installed, so it keeps to Python 3.9's standard library.
"""

from __future__ import annotations

import os
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

TORCH_VERSION = "2.13.0"
CPU_TORCH = f"torch=={TORCH_VERSION}+cpu"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# The pinned wheels that the extra adds to the game's. docs/installation.md says how to measure them.
DOWNLOAD_MEGABYTES = {"linux": 227, "win32": 147, "darwin": 146}
UNFINISHED = "outlearn-train-unfinished"  # lies in the environment until run.py has installed all of them
_MODULES = ("torch", "stable_baselines3", "sb3_contrib", "onnx", "tensorboard")


def is_installed() -> bool:
    if install_command() and Path(sys.prefix, UNFINISHED).exists():
        return False
    invalidate_caches()  # they may have arrived since this process began
    return all(find_spec(module) for module in _MODULES)


def install_command() -> list[str] | None:
    """What installs them until its input closes, if run.py started this process and so manages them."""
    run_py = os.environ.get("OUTLEARN_RUN_PY")
    return [sys.executable, run_py, "install", "train", "--while-input-open"] if run_py else None


def download_size() -> str:
    megabytes = DOWNLOAD_MEGABYTES.get(sys.platform)
    return f"The download is about {megabytes} MB." if megabytes else "The download is large."


def install_advice() -> str:
    if install_command():
        command = "py run.py install train" if sys.platform == "win32" else "python3 run.py install train"
    elif sys.platform == "linux":
        # Left to itself, pip would take PyPI's torch, with several GB of CUDA.
        command = f'pip install --no-deps {CPU_TORCH} --index-url {CPU_INDEX} && pip install ".[train]"'
    else:
        command = 'pip install ".[train]"'
    return f"{download_size()} In the Outlearn folder, run: {command}"
