#!/usr/bin/env python3
"""Start Outlearn from this checkout, setting up .venv on first use.

python3 run.py                   open the game
python3 run.py ARGUMENTS...      run `outlearn ARGUMENTS...`, adding the extra that the command needs
python3 run.py install [EXTRA]   only set up; the extras are train, minari and test
python3 run.py test [ARGS...]    run every check; ARGS go to pytest
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "constraints.txt"
STAMP = VENV / "outlearn-installed.txt"  # the fingerprint of a finished install, then its extras
SUPPORTED_PYTHONS = ((3, 11), (3, 12), (3, 13))
EXTRAS = {"train", "minari", "test"}
DEBIAN_PACKAGES = (
    "xvfb xauth xdotool libgl1-mesa-dri libglx-mesa0 libegl1 libegl-mesa0 libgl1 libglu1-mesa fontconfig"
)


def set_up(extras: set[str]) -> None:
    """Install the game and `extras` into .venv, unless that was already done with the present pins."""
    recipe = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    fingerprint = hashlib.sha256(recipe).hexdigest()
    if not PYTHON.exists():
        if sys.version_info[:2] not in SUPPORTED_PYTHONS:
            version = sys.version.split()[0]
            sys.exit(f"Outlearn needs Python 3.11 to 3.13, not {version}. Try `python3.13 run.py`.")
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    installed = set(STAMP.read_text().split()) if STAMP.exists() else set()
    if {fingerprint, *extras} <= installed:
        return
    extras = extras | (installed & EXTRAS)
    target = f".[{','.join(sorted(extras))}]" if extras else "."
    print(f"Installing {target} into {VENV}. This happens once.", file=sys.stderr)
    # pip takes a half-unpacked package for a whole one. It writes INSTALLER after the package's files.
    for record in VENV.glob("[Ll]ib/**/site-packages/*.dist-info"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)
    if subprocess.call([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL):
        sys.exit("This Python cannot set up pip. On Debian or Ubuntu, run: sudo apt-get install python3-venv")
    if subprocess.call(
        [PYTHON, "-m", "pip", "install", "-c", PINS, "-e", target], cwd=ROOT, stdout=sys.stderr
    ):
        sys.exit("The install failed, for the reason that pip gives above. Run the same command to go on.")
    STAMP.write_text(" ".join([fingerprint, *sorted(extras)]))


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


def check(pytest_arguments: list[str]) -> int:
    checks: dict[str, list[str | Path]] = {
        "lint": [PYTHON, "-m", "ruff", "check"],
        "format": [PYTHON, "-m", "ruff", "format", "--check"],
        "types": [PYTHON, "-m", "mypy"],
        "imports": [SCRIPTS / "lint-imports", "--no-logo"],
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


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        set_up_display()
        set_up(EXTRAS)
        return check(arguments[1:])
    if arguments[:1] == ["install"]:
        if not set(arguments[1:]) <= EXTRAS:
            sys.exit(f"The extras are: {', '.join(sorted(EXTRAS))}.")
        set_up(set(arguments[1:]))
        return 0
    needs = {"train": arguments[:1] == ["train"], "minari": arguments[:2] == ["demos", "export"]}
    set_up({extra for extra, needed in needs.items() if needed and not {"-h", "--help"} & set(arguments)})
    os.environ["OUTLEARN_RUN_PY"] = str(ROOT / "run.py")  # lets the train screen offer to install its extra
    command = [str(PYTHON), "-P", "-m", "outlearn", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the game's to handle
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to go on.")
    except OSError as error:
        sys.exit(f"Cannot set up {VENV}: {error}. Use a checkout that you can write to.")
