"""`run.py test`: every check of the project."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from bootstrap.checkout import PYTHON, ROOT, program

DEBIAN_PACKAGES = (
    "xvfb xauth xdotool libgl1-mesa-dri libglx-mesa0 libegl1 libegl-mesa0 libgl1 libglu1-mesa fontconfig"
)


def set_up_display() -> None:
    """On Linux, the tests of the window need Xvfb and OpenGL."""
    command = f"apt-get update && apt-get install -y --no-install-recommends {DEBIAN_PACKAGES}"
    if sys.platform != "linux":
        return
    if not shutil.which("dpkg"):
        if not shutil.which("Xvfb"):
            print(f"The window's tests need your system's equivalent of: {command}", file=sys.stderr)
    elif subprocess.run(["dpkg", "-s", *DEBIAN_PACKAGES.split()], capture_output=True).returncode:
        if os.geteuid() == 0:
            subprocess.call(command, shell=True, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
        else:
            print(f"For the window's tests, run: sudo sh -c '{command}'", file=sys.stderr)


def run_all(pytest_arguments: list[str]) -> int:
    checks: dict[str, list[str | Path]] = {
        "lint": [PYTHON, "-m", "ruff", "check"],
        "format": [PYTHON, "-m", "ruff", "format", "--check"],
        "types": [PYTHON, "-m", "mypy"],
        "imports": [program("lint-imports"), "--no-logo"],
        "tests": [PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *pytest_arguments],
    }
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for name, command in checks.items():
        print(f"== {name}", flush=True)
        if subprocess.call(command, cwd=ROOT, env=environment):
            failed.append(name)
    print(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return 1 if failed else 0
