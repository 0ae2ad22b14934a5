"""Installing the game and its extras into .venv, at the pinned versions."""

from __future__ import annotations

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

from bootstrap import checkout, pythons
from bootstrap.checkout import EXTRAS, LOG, PINS, PROJECT, PYTHON, ROOT, RUN_PY, VENV
from bootstrap.steps import StepFailed, Steps, only_install

# The game tells people the same facts. It is not installed yet, so its file is read by path.
TRAINING = runpy.run_path(str(ROOT / "game" / "outlearn" / "runs" / "training_extra.py"))
NOT_FOUND = ("No matching distribution", "ResolutionImpossible")  # pip says either
# .venv's Python reads the project, since 3.9 has no tomllib.
READ_EXTRA = """
import json, sys, tomllib
with open(sys.argv[1], "rb") as file:
    print(json.dumps(tomllib.load(file)["project"]["optional-dependencies"][sys.argv[2]]))
"""


def install(extras: set[str], *, allow_cuda: bool, watched: bool) -> None:
    """Each part is noted as it ends, so the game still starts after an extra fails or is cancelled."""
    with only_install(watched=watched) as steps:
        if checkout.has(extras):  # another install did it meanwhile
            return
        LOG.write_bytes(b"")
        extras = extras | checkout.noted_extras()
        pythons.prepare_venv(steps)
        if not checkout.has(set()):
            steps.say(f"Installing the game into {VENV}. This happens once.")
            steps.begin_download()
            _pip(steps, "The game's libraries", "-e", ".")
            checkout.note_installed(set())
        for extra in EXTRAS:
            if extra not in extras or checkout.has({extra}):
                continue
            if extra == "train":
                _install_training(steps, allow_cuda=allow_cuda)
            else:
                steps.say(f"Installing the {extra} extra. This happens once.")
                steps.begin_download()
                _pip(steps, "Its libraries", *_requirements(extra))
            checkout.note_installed(checkout.noted_extras() | {extra})
        steps.say("Installed.")


def _install_training(steps: Steps, *, allow_cuda: bool) -> None:
    version, requirements = TRAINING["TORCH_VERSION"], _requirements("train")
    has_torch = pythons.records(VENV, f"torch-{version}") or pythons.records(VENV, f"torch-{version}+*")
    takes_cpu_build = sys.platform == "linux" and not has_torch and not allow_cuda
    if has_torch:
        steps.say("Installing the train extra. PyTorch is there already.")
        steps.begin_download()
    elif sys.platform == "linux" and allow_cuda:
        steps.say("Installing the train extra with CUDA. The download is several GB.")
        steps.begin_download()
    else:
        steps.say(f"Installing the train extra. {TRAINING['download_size']()}")
        steps.begin_download(TRAINING["DOWNLOAD_MEGABYTES"].get(sys.platform))
    unfinished = VENV / TRAINING["UNFINISHED"]
    unfinished.touch()
    if takes_cpu_build:
        _install_cpu_torch(steps)
    if pythons.records(VENV, f"torch-{version}+cpu"):
        requirements.append(TRAINING["CPU_TORCH"])  # or pip may swap it for CUDA's to settle a conflict
    _pip(steps, "The training libraries", *requirements)
    unfinished.unlink()


def _install_cpu_torch(steps: Steps) -> None:
    """PyPI's torch for Linux brings CUDA. Only the CPU build has a version that ends in +cpu."""
    index = os.environ.get("OUTLEARN_TORCH_INDEX") or TRAINING["CPU_INDEX"]
    # pip's own settings come first, since they may name a mirror or a folder of wheels.
    for source in ([], ["--index-url", index]):
        try:
            _pip(steps, "PyTorch", "--no-deps", *source, TRAINING["CPU_TORCH"])
            return
        except StepFailed as failure:
            if not any(sign in failure.output for sign in NOT_FOUND):
                raise
    sys.exit(
        f"PyTorch's CPU build could not be had from {index}. Check the connection and try again, or accept "
        f"the build with several GB of CUDA: {RUN_PY} install train --cuda. The log is {LOG}."
    )


def _requirements(extra: str) -> list[str]:
    """Asking pip for `.[extra]` would install the game again, which a cancel could leave half done."""
    return json.loads(subprocess.check_output([PYTHON, "-I", "-c", READ_EXTRA, PROJECT, extra]))


def _pip(steps: Steps, title: str, *arguments: str | Path) -> None:
    steps.run(title, [PYTHON, *pythons.PIP_INSTALL, "-c", PINS, *arguments])
