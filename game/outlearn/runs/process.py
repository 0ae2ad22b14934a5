"""Child processes that the window watches without ever waiting for them."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

from outlearn.errors import explaining_os_errors
from outlearn.levels import Stage
from outlearn.levels.stage_files import save_stage_file, stage_arguments
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Ending, Measured, Point, Run

EXIT_WAIT_SECONDS = 8.0
NICENESS = 10  # the window's frames come first


class Child:
    """Its output arrives in `lines`, and `last_remark` is the last thing that it wrote to standard error."""

    def __init__(self, command: Sequence[str]) -> None:
        self.lines: deque[str] = deque()
        self._remarks: deque[str] = deque(maxlen=1)
        with explaining_os_errors(f"Cannot start {command[0]}", "Restart the game."):
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + NICENESS)
        streams = (self.process.stdout, self.lines), (self.process.stderr, self._remarks)
        self._readers = [Thread(target=_read_lines, args=pair, daemon=True) for pair in streams]
        for reader in self._readers:
            reader.start()

    @property
    def has_exited(self) -> bool:
        return self.process.poll() is not None and not any(reader.is_alive() for reader in self._readers)

    @property
    def last_remark(self) -> str:
        return "".join(self._remarks).removeprefix("Error: ")

    def close_input(self) -> None:
        assert self.process.stdin
        with suppress(OSError):  # it may have ended with a request unread
            self.process.stdin.close()

    def end(self, patience: float = 0.0) -> None:
        """Close its input, and kill it if it is still there after `patience` seconds."""
        self.close_input()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        self.process.kill()
        self.process.wait()


class TrainerProcess(Child):
    """`outlearn trainer`, which loads its libraries at once and then trains one run after another."""

    def __init__(self) -> None:
        super().__init__([sys.executable, "-P", "-m", "outlearn", "trainer"])

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def prepare(self, stage: Stage) -> None:
        """Get ready for a run on this stage."""
        self.send(prepare=stage_arguments(stage, "")[0])

    def send(self, **request: object) -> None:
        """A request must be short, since a full pipe would hold up the window."""
        assert self.process.stdin
        with suppress(OSError):  # it has ended, which its reader will find out
            print(json.dumps(request), file=self.process.stdin, flush=True)


class WarmTrainer:
    """A process that is started ahead of a run and kept for the next, so that neither waits for torch."""

    def __init__(self) -> None:
        self._process: TrainerProcess | None = None

    @property
    def process(self) -> TrainerProcess:
        if not (self._process and self._process.is_running):
            self._process = TrainerProcess()
        return self._process

    def end(self) -> None:
        if self._process:
            self._process.end()


class Trainer:
    """One run in a trainer's process. That stops and saves when its input closes, as when the game dies."""

    def __init__(self, config: TrainingConfig, run: Run, *, resume: bool) -> None:
        self.points = run.history() if resume else []
        self.note = ""
        self.has_started = self.is_stopping = False
        self.ending: Ending | None = None
        self.best: Measured | None = None
        self.failure = ""
        self.result: dict[str, Any] = {}  # the last line of `train --json`
        self._scratch = tempfile.TemporaryDirectory(prefix="outlearn-")
        self._config, self._run, self._resume = config, run, resume
        self._began = time.monotonic()
        self._ended: float | None = None
        self._deadline = self._began + limit if (limit := config.outlearn.max_seconds) else None

    def start(self, ready: TrainerProcess | None = None) -> None:
        """In the process that is `ready`, which is left running if the run ends well, or in a new one."""
        config = self._config
        config_path = Path(self._scratch.name, f"{config.recipe}.yaml")
        config_path.write_bytes(config.to_yaml().encode())
        stage_path = Path(self._scratch.name, self._run.stage_file_path.name)
        save_stage_file(config.stage, stage_path)
        arguments = stage_arguments(config.stage, stage_path)
        arguments.append(f"--config={config_path}")
        if self._resume:
            arguments.append("--resume")
        self.start_command(arguments, ready)

    def start_command(self, arguments: list[str], ready: TrainerProcess | None = None) -> None:
        """With those arguments of `outlearn train` that give this config."""
        self._is_borrowed = ready is not None
        self.child = ready or TrainerProcess()
        self.child.send(train=[*arguments, f"--run-id={self._run.id}", "--json"])

    @property
    def seconds(self) -> float:
        """By the wall clock, from the start until now or until the end."""
        return (self._ended or time.monotonic()) - self._began

    @property
    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - time.monotonic(), 0)

    @property
    def lessons(self) -> dict[str, int]:
        return next((point.lessons for point in reversed(self.points) if point.lessons), {})

    def stop(self) -> None:
        self.is_stopping = True
        self.child.send(stop=True)

    def close(self) -> None:
        if not (self._is_borrowed and self.ending):
            self.child.end(EXIT_WAIT_SECONDS if self.has_started and not self.ending else 0.0)
        self._scratch.cleanup()

    def discard(self) -> None:
        """End it at once, and delete a run whose model is kept elsewhere, or is not wanted."""
        if not (self._is_borrowed and self.ending):
            self.child.end()
        self._scratch.cleanup()
        if self._run.folder.exists():
            self._run.delete()

    def listen(self) -> bool:
        """Take in what it has reported. Returns whether there was any news."""
        has_exited, news = self.child.has_exited, bool(self.child.lines)
        while self.child.lines:
            with suppress(ValueError):  # a library may print a line of its own
                self._hear(json.loads(self.child.lines.popleft()))
        if has_exited and not self.ending:
            self.ending, news = "crashed", True
            self.failure = self.child.last_remark
            if self.child.process.returncode < 0 or not self.failure:
                self.failure = (
                    f"The system ended the trainer (status {self.child.process.returncode}), perhaps for "
                    "lack of memory. The run can be resumed from My agents."
                )
        if self.ending and not self._ended:
            self._ended = time.monotonic()
            if not self._is_borrowed:
                self.child.close_input()
        return news

    def _hear(self, message: dict[str, Any]) -> None:
        match message:
            case {"event": "started"}:
                self.has_started = True
            case {"event": "note"}:
                self.note = message["text"]
            case {"event": "progress"}:
                point = Point.model_validate(message)
                while self.points and self.points[-1].steps >= point.steps:  # a kill lost these steps
                    self.points.pop()
                self.points.append(point)
                if message["seconds_left"] is not None:
                    self._deadline = time.monotonic() + message["seconds_left"]
            case {"ending": ending, "best": best}:
                self.ending, self.best = ending, Measured.model_validate(best)
                self.result = message


def _read_lines(stream: IO[str], lines: deque[str]) -> None:
    with stream:
        for line in stream:
            if line.strip():
                lines.append(line.strip())
