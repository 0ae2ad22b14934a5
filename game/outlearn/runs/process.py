"""Child processes that the window watches without ever waiting for them."""

import json
import os
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

from outlearn.errors import explaining_os_errors
from outlearn.levels.stage_files import save_stage_file, stage_arguments
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Ending, Measured, Point, Run

EXIT_WAIT_SECONDS = 8.0
NICENESS = 5  # the window's frames come first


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
        self.process.stdin.close()

    def end(self, patience: float = 0.0) -> None:
        """Close its input, and kill it if it is still there after `patience` seconds."""
        self.close_input()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        self.process.kill()
        self.process.wait()


class Trainer:
    """`outlearn train` as a child. It stops and saves when its input closes, as it does if the game dies."""

    def __init__(self, config: TrainingConfig, run: Run, *, resume: bool) -> None:
        self.points = run.history() if resume else []
        self.seconds_left: float | None = None
        self.note = ""
        self.has_started = self.is_stopping = False
        self.ending: Ending | None = None
        self.best: Measured | None = None
        self.failure = ""
        self._config, self._run, self._resume = config, run, resume

    def start(self) -> None:
        config = self._config
        self._scratch = tempfile.TemporaryDirectory(prefix="outlearn-")
        config_path = Path(self._scratch.name, f"{config.recipe}.yaml")
        config_path.write_bytes(config.to_yaml().encode())
        stage_path = Path(self._scratch.name, self._run.stage_file_path.name)
        save_stage_file(config.stage, stage_path)
        command = [sys.executable, "-P", "-m", "outlearn", "train"]
        command += stage_arguments(config.stage, stage_path)
        command += [f"--config={config_path}", f"--run-id={self._run.id}", "--json", "--while-input-open"]
        if self._resume:
            command.append("--resume")
        self.child = Child(command)

    @property
    def lessons(self) -> dict[str, int]:
        return next((point.lessons for point in reversed(self.points) if point.lessons), {})

    def stop(self) -> None:
        self.is_stopping = True
        self.child.close_input()

    def close(self) -> None:
        self.child.end(EXIT_WAIT_SECONDS if self.has_started else 0.0)
        self._scratch.cleanup()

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
                self.seconds_left = message["seconds_left"]
            case {"ending": ending, "best": best}:
                self.ending, self.best = ending, Measured.model_validate(best)


def _read_lines(stream: IO[str], lines: deque[str]) -> None:
    with stream:
        for line in stream:
            if line.strip():
                lines.append(line.strip())
