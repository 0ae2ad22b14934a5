"""Runs the trainer for `outlearn train`: its progress bar or JSON lines, and the ways of stopping it."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column

from outlearn.api.training import TrainingPlan, carry_out
from outlearn.cli.launch import Launch
from outlearn.cli.output import as_typed, console, note, plain, print_json, say
from outlearn.cli.puzzles import report_attempt
from outlearn.levels.stage_files import stage_arguments
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import ENDING_WORDS, Point, Run
from outlearn_training.session import Observer, Result

if TYPE_CHECKING:
    from outlearn.coaching.puzzles import Puzzle

LOG_SECONDS = 5.0  # between two lines, where no terminal can show a bar


def train_and_report(plan: TrainingPlan, as_json: bool, launch: Launch, puzzle: "Puzzle | None") -> None:
    config = plan.config
    with _bar(disable=as_json) as bar:
        observer = _JsonLines() if as_json else _Bar(bar, config, launch.began, plan.resume)
        result = carry_out(plan, observer, launch.stop, began=launch.began)
    figures = {name: getattr(result, name) for name in ("steps", "train_seconds", "seconds", "ending")}
    summary = {"run_id": result.run.id, "model": result.model, **figures, "best": result.best.model_dump()}
    if puzzle:
        report_attempt(puzzle, config, result.run, summary, as_json, launch.began)
    elif as_json:
        _emit(summary)
    else:
        _print_result(result, config)


class _JsonLines(Observer):
    def started(self, run: Run) -> None:
        _emit({"event": "started", "run_id": run.id})

    def progressed(self, point: Point, seconds_left: float | None) -> None:
        _emit({"event": "progress", **point.model_dump(), "seconds_left": seconds_left})

    def noted(self, text: str) -> None:
        _emit({"event": "note", "text": text})


class _Bar(Observer):
    def __init__(self, bar: Progress, config: TrainingConfig, began: float, resume: bool) -> None:
        self._may_be_refused = resume or config.reads_files
        self._bar, self._config, self._began = bar, config, began
        self._task = bar.add_task("Loading PyTorch", total=None)
        self._logged_seconds = 0.0

    def loading(self) -> None:
        # A checkpoint, a model or a recording may yet be refused, and a refusal is one line.
        if self._bar.disable and not self._may_be_refused:
            self.noted("Loading PyTorch.")

    def started(self, run: Run) -> None:
        config = self._config
        self.noted(
            f"Training {run.id} on {config.stage.id} by {config.method_name}, seed {config.outlearn.seed}. "
            "Ctrl+C stops, and keeps the best model."
        )

    def progressed(self, point: Point, seconds_left: float | None) -> None:
        seconds = time.monotonic() - self._began
        parts = [f"{point.steps:,} steps"]
        if point.success_rate is not None and point.mean_reward is not None:
            parts += [f"success {point.success_rate:.0%}", f"reward {point.mean_reward:.2f}"]
        if point.elo is not None:
            parts.append(f"Elo {point.elo:.0f}")
        parts += self._config.lesson_labels(point.lessons)
        if seconds_left is not None:
            parts.append(f"<{max(seconds_left, 1):.0f} s left")
        done = self._config.share_done(point.steps, seconds)
        self._bar.update(self._task, total=1, completed=done, description=plain(", ".join(parts)))
        if self._bar.disable and seconds - self._logged_seconds >= LOG_SECONDS:
            self._logged_seconds = seconds
            self.noted(f"{done:4.0%}  {', '.join(parts)}")

    def noted(self, text: str) -> None:
        with suppress(OSError):  # a closed terminal must not cost the checkpoint
            note(text)


def _bar(disable: bool) -> Progress:
    columns = (
        BarColumn(bar_width=10, table_column=Column(min_width=10)),
        TextColumn("{task.description}", markup=False),
    )
    return Progress(
        *columns,
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
        disable=disable or not sys.stderr.isatty(),
    )


def _emit(value: dict[str, Any]) -> None:
    with suppress(OSError):  # the reader has gone, and the run still has to be saved
        print_json(value)


def _print_result(result: Result, config: TrainingConfig) -> None:
    best, stage, run_id = result.best, config.stage, as_typed(result.run.id)
    info = result.run.info()
    score = stage.spec.score
    scored = "" if best.mean_score is None else f", scoring {score.format(best.mean_score)}"
    where = as_typed(*stage_arguments(stage, result.run.stage_file_path))
    say(
        f"{result.run.id} {ENDING_WORDS[result.ending]} after {result.steps:,} steps "
        f"and {result.seconds:.1f} s."
    )
    say(
        f"Best model, at {best.steps:,} steps: {best.success_rate:.1%} success over {best.episodes} rounds"
        f"{scored}, reward {best.mean_reward:.2f}."
    )
    if config.test_opponents:
        say(f"Those were matches against {', '.join(config.test_opponents)}.")
    if info.physics_text:
        say(f"Physics: {info.physics_text}.")
    if info.lineage.phrases():
        say(f"Lineage: {info.lineage.text}.")
    say(result.model)
    verb = "Play" if stage.spec.is_duel else "Race"
    say(f"{verb} it: outlearn play {where} --vs {as_typed(result.run.as_model)}")
    if result.ending in ("stopped", "max_seconds"):
        say(f"Go on:   outlearn train {where} --run-id {run_id} --resume")
