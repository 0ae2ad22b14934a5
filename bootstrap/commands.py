"""run.py's command line."""

from __future__ import annotations

import os
import signal
import subprocess
import sys

from bootstrap import checkout
from bootstrap.checkout import EXTRAS, PYTHON, ROOT

CUDA = "--cuda"
WHILE_INPUT_OPEN = "--while-input-open"


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        from bootstrap import checks

        checks.set_up_display()
        _set_up(set(EXTRAS) - {"build"})
        return checks.run_all(arguments[1:])
    if arguments == ["build"]:
        _set_up({"train", "build"})
        return subprocess.call([PYTHON, "-m", "download"], cwd=ROOT)
    if arguments[:1] == ["install"]:
        extras = set(arguments[1:]) - {CUDA, WHILE_INPUT_OPEN}
        if not extras <= set(EXTRAS):
            sys.exit(f"The extras are: {', '.join(sorted(EXTRAS))}.")
        _set_up(extras, allow_cuda=CUDA in arguments, watched=WHILE_INPUT_OPEN in arguments)
        return 0
    _set_up(_extras_for(arguments))
    return _start_game(arguments)


def _extras_for(arguments: list[str]) -> set[str]:
    if "-h" in arguments or "--help" in arguments:
        return set()
    if arguments[:1] in (["train"], ["sweep"]):
        return {"train"}
    if arguments[:2] == ["demos", "export"]:
        return {"minari"}
    return set()


def _set_up(extras: set[str], *, allow_cuda: bool = False, watched: bool = False) -> None:
    try:
        if not checkout.has(extras):
            from bootstrap.packages import install  # here, to keep later starts quick

            install(extras, allow_cuda=allow_cuda, watched=watched)
    except OSError as error:
        sys.exit(f"Cannot set up {checkout.VENV}: {error}. Use a checkout that you can write to, with room.")


def _start_game(arguments: list[str]) -> int:
    os.environ["OUTLEARN_RUN_PY"] = str(ROOT / "run.py")  # lets the train screen offer to install its extra
    command = [str(PYTHON), "-P", "-m", "outlearn", *arguments]
    if sys.platform != "win32":
        # Python answers Ctrl+C with a traceback while it starts, so hold it until outlearn.__main__ is ready.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the game's to handle
    return subprocess.call(command)
