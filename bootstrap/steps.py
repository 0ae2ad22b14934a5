"""Running an install's programs: one install at a time, with a line of progress, a log, and a clean stop."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from bootstrap.checkout import LOG, ROOT, WORK

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

SCRATCH = WORK / "tmp"
POLL_SECONDS = 0.1
MEGABYTES_A_LINE = 50  # where no terminal can rewrite one line
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
AGAIN = "Try again to go on from there."
NO_NETWORK = "A server could not be reached. Check the connection and any proxy."
NO_ROOM = "The disk is full. Make some room."
LONG_PATH = "A path is too long for Windows. Move the Outlearn folder to a short path, such as C:\\outlearn."
CAUSES = {
    "No space left on device": NO_ROOM,
    "not enough space on the disk": NO_ROOM,
    "Windows Long Path support": LONG_PATH,
    "[WinError 206]": LONG_PATH,
    "Retry(total=0": NO_NETWORK,  # pip's last try, after which it only says that it found no version
    "error sending request": NO_NETWORK,
}


class StepFailed(Exception):
    def __init__(self, output: str) -> None:
        super().__init__(_cause(output))
        self.output = output


def _cause(output: str) -> str:
    for sign, cause in CAUSES.items():
        if sign in output:
            return cause
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line[len("error:") :].strip() for line in lines if line.lower().startswith("error:")]
    last = (errors or lines or ["A program ended without a word"])[-1]
    return last.rstrip(".") + "."


class Steps:
    """If `watched`, the game reads the progress, and closes standard input to cancel."""

    def __init__(self, lock: int, *, watched: bool) -> None:
        self._lock, self._watched = lock, watched
        self._stop = Event()
        self._open_line = ""
        self._shown = ""
        self.begin_download()
        if watched:
            Thread(target=self._stop_at_end_of_input, daemon=True).start()

    def say(self, text: str) -> None:
        self._rewrite_line("")
        print(text, file=sys.stderr, flush=True)

    def wait_for_turn(self) -> None:
        if not _try_lock(self._lock):
            self.say("Another install is running in this folder. Waiting for it to end.")
            while not _try_lock(self._lock):
                self._pause()

    def begin_download(self, megabytes: int | None = None) -> None:
        """Count from zero, towards `megabytes` if the size is known."""
        self._expected = megabytes
        self._wheels: dict[str, int] = {}

    def run(self, title: str, command: Sequence[str | Path]) -> str:
        """Returns what the program wrote, or raises StepFailed."""
        shutil.rmtree(SCRATCH, ignore_errors=True)
        SCRATCH.mkdir(exist_ok=True)
        with LOG.open("ab", buffering=0) as log, LOG.open(encoding="utf-8", errors="replace") as reader:
            log.write(os.fsencode(f"\n== {' '.join(map(str, command))}\n"))
            reader.seek(0, os.SEEK_END)
            output, began = "", time.monotonic()
            process = self._start(command, log.fileno())
            try:
                while process.poll() is None:
                    output += reader.read()
                    self._show(title, output, time.monotonic() - began)
                    self._pause()
            finally:
                if process.returncode is None:
                    _kill_with_children(process)
                shutil.rmtree(SCRATCH, ignore_errors=True)
                self._rewrite_line("")
            output += reader.read()
        if process.returncode:
            raise StepFailed(output)
        return output

    def _start(self, command: Sequence[str | Path], log: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            cwd=ROOT,
            env={**os.environ, "TMPDIR": str(SCRATCH), "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            # The program shares the lock, so that it keeps other installs out even if this process is killed.
            pass_fds=() if sys.platform == "win32" else (self._lock,),
        )

    def _pause(self) -> None:
        time.sleep(POLL_SECONDS)
        if self._stop.is_set():
            raise KeyboardInterrupt

    def _stop_at_end_of_input(self) -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        self._stop.set()

    def _show(self, title: str, output: str, seconds: float) -> None:
        is_live = self._watched or sys.stderr.isatty()
        megabytes = self._megabytes_downloaded()
        if not is_live:
            megabytes -= megabytes % MEGABYTES_A_LINE
        line = title
        if "\nInstalling collected packages" in output:
            line += ": unpacking"
        elif megabytes and self._expected:
            line += f": {megabytes} of about {self._expected} MB"
        elif megabytes:
            line += f": {megabytes} MB"
        if sys.stderr.isatty():
            self._rewrite_line(f"{line} ({seconds:.0f} s)")
        elif line != self._shown:
            self.say(line)
        self._shown = line

    def _megabytes_downloaded(self) -> int:
        # Before 24.1, pip reports progress only to a terminal. Its temporary files show it in every version.
        with suppress(OSError):
            for wheel in SCRATCH.glob("pip-unpack-*/*.whl"):
                self._wheels[wheel.name] = wheel.stat().st_size
        return sum(self._wheels.values()) // 1_000_000

    def _rewrite_line(self, text: str) -> None:
        if text != self._open_line:
            print(f"\r{text:<{len(self._open_line)}}", end="" if text else "\r", file=sys.stderr, flush=True)
            self._open_line = text


@contextmanager
def only_install(*, watched: bool) -> Iterator[Steps]:
    """Waits until no other install runs. A failure or a stop ends the program with one line."""
    WORK.mkdir(exist_ok=True)
    handlers = {
        number: signal.signal(number, signal.default_int_handler)
        for number in STOP_SIGNALS
        if signal.getsignal(number) != signal.SIG_IGN
    }
    with (WORK / "lock").open("ab") as lock:
        steps = Steps(lock.fileno(), watched=watched)
        try:
            steps.wait_for_turn()
            yield steps
        except StepFailed as failure:
            sys.exit(f"The install failed. {failure} {AGAIN} The log is {LOG}.")
        except KeyboardInterrupt:
            with suppress(OSError):  # whoever was reading may be gone
                steps.say(f"The install was stopped. {AGAIN}")
            raise
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # it has just ended
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
