"""What `doctor` looks at. Nothing here changes a saved file."""

import platform
import shutil
import tempfile
from collections.abc import Callable
from importlib.metadata import version

from outlearn import paths
from outlearn.errors import UserError, explaining_os_errors
from outlearn.levels import all_stages
from outlearn.players import TIERS, opponents
from outlearn.runs import training_extra
from outlearn.runs.models import load_player
from outlearn.scoring.findings import ABSENT, OK, PROBLEM, Finding
from outlearn.ui import devices

LEAST_FREE_BYTES = 50_000_000


def run_checks() -> list[Finding]:
    return [
        _look("system", _system),
        _look("opengl", devices.graphics),
        _look("sound", devices.sound, ABSENT),
        _look("pads", devices.pads, ABSENT),
        _look("models", _models),
        _look("data folder", _data_folder),
        _look("training", _training, ABSENT),
    ]


def _look(check: str, probe: Callable[[], str], on_failure: str = PROBLEM) -> Finding:
    try:
        return Finding(check, OK, probe())
    except UserError as error:
        return Finding(check, on_failure, str(error))


def _system() -> str:
    system = f"{platform.system()} {platform.machine()}"
    return f"Outlearn {version('outlearn')} on Python {platform.python_version()}, {system}"


def _models() -> str:
    tried = set()
    for stage in all_stages():
        shipped = opponents(stage)
        for name in (*TIERS, *stage.extra_opponents):
            if name not in shipped:
                raise UserError(f"{stage.id} has no {name} in {paths.MODELS}. Install Outlearn again.")
            if shipped[name] not in tried:
                player = load_player(name, stage)
                player.stage.attempt(seed=0).follow(player)
                tried.add(shipped[name])
    return f"all {len(tried)} opponents load and act, on onnxruntime {version('onnxruntime')}"


def _data_folder() -> str:
    home = paths.home()
    with explaining_os_errors(f"Cannot write to {home}", "Set OUTLEARN_HOME to a writable folder."):
        nearest = next(folder for folder in (home, *home.parents) if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free
    if free < LEAST_FREE_BYTES:
        raise UserError(f"The disk of {home} has only {free / 1e6:.0f} MB free. Make some room.")
    return f"{home}, with {free / 1e9:.1f} GB free"


def _training() -> str:
    if not training_extra.is_installed():
        raise UserError(f"The training extra is not installed. {training_extra.install_advice()}")
    return ", ".join(f"{name} {version(name)}" for name in ("stable-baselines3", "torch"))
