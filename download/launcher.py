"""Where the download's programs start. It stands in for Python, and keeps a log of crashes."""

import ctypes
import multiprocessing
import os
import runpy
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from outlearn import paths
from outlearn.__main__ import main as run_command

LOG_NAME, MOST_LOG_BYTES = "crash.log", 1_000_000
STANDARD_ERROR, ERROR_ICON = -12, 0x10  # Windows's numbers


def main() -> int:
    # Nobody reads standard error in a program with no console, or in a window opened from the desktop.
    is_unheard = sys.stderr is None or not (sys.argv[1:] or sys.stderr.isatty())
    if is_unheard:
        _write_to(_open_log())
    multiprocessing.freeze_support()  # a tournament's child ends here
    is_child = sys.argv[1:3] == ["-P", "-m"]  # how the game starts its other children
    try:
        status = _run_module() if is_child else run_command()
    except Exception:
        with _open_log() as log:
            print(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {sys.argv[1:]}\n{traceback.format_exc()}", file=log)
        print(f"Outlearn has crashed. The details are in {_log_path()}.", file=sys.stderr, flush=True)
        status = 1
    if status and is_unheard and not is_child:
        _show_last_line()
    return status


def _run_module() -> int:
    del sys.argv[:3]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    return 0


def _log_path() -> Path:
    return paths.home() / LOG_NAME


def _open_log() -> TextIO:
    path = _log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # there is none yet, or another process has it open
            if path.stat().st_size > MOST_LOG_BYTES:
                path.replace(path.with_suffix(".old"))
        return path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    except OSError:  # the game itself says what is wrong with the data folder
        return Path(os.devnull).open("w", encoding="utf-8")


def _write_to(log: TextIO) -> None:
    """Whatever a console would have shown, also from native libraries and from children."""
    os.dup2(log.fileno(), 2)
    sys.stdout, sys.stderr = sys.stdout or log, log
    if sys.platform == "win32":
        import msvcrt

        ctypes.windll.kernel32.SetStdHandle(STANDARD_ERROR, ctypes.c_void_p(msvcrt.get_osfhandle(2)))


def _show_last_line() -> None:
    if sys.platform == "win32":
        with suppress(OSError, IndexError):
            last = _log_path().read_text("utf-8", "replace").splitlines()[-1]
            ctypes.windll.user32.MessageBoxW(None, last, "Outlearn", ERROR_ICON)


if __name__ == "__main__":
    sys.exit(main())
