"""Ranks a folder of models on the same seeds. They play in a child process, so none can stop the rest."""

import csv
import io
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from outlearn.errors import UserError
from outlearn.evaluation import Evaluation, evaluate
from outlearn.files import write_atomically
from outlearn.levels import Stage, find_stage
from outlearn.players import load_model
from outlearn.sim import Score

MEMORY_LIMIT_BYTES = 4 * 2**30
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass(frozen=True)
class Entry:
    """A model's result, or with no `evaluation` the reason that it has none."""

    name: str  # its path within the folder
    note: str
    evaluation: Evaluation | None = None
    rank: int | None = None

    def row(self) -> dict[str, Any]:
        """Flat, and fit for JSON and CSV."""
        played = self.evaluation
        success_low, success_high = played.success_interval if played else (None, None)
        score_low, score_high = (played.score_interval if played else None) or (None, None)
        return {
            "rank": self.rank,
            "model": self.name,
            "episodes": played.episodes if played else 0,
            "success_rate": played and played.success_rate,
            "success_low": success_low,
            "success_high": success_high,
            "mean_score": played and played.mean_score,
            "score_low": score_low,
            "score_high": score_high,
            "mean_progress": played and played.mean_progress,
            "note": self.note,
        }


def find_models(folder: Path) -> list[Path]:
    """The .onnx files in a folder and below it, but for hidden ones such as macOS's `._` companions."""
    if not folder.is_dir():
        raise UserError(f"There is no folder at {folder}. Give the folder that holds the .onnx files.")
    models = [
        path
        for path in folder.rglob("*.[oO][nN][nN][xX]")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts) and not path.is_dir()
    ]
    if not models:
        raise UserError(f"There are no .onnx files in {folder}. Put the models there.")
    return sorted(models)


def play_all(
    stage: Stage,
    models: Mapping[str, Path],
    seeds: Sequence[int],
    parameters: Mapping[str, float],
    seconds_each: float,
) -> Iterator[Entry]:
    """Each model's entry in turn. One child serves them all, until a model hangs it or brings it down."""
    waiting = list(models.items())
    context = multiprocessing.get_context("spawn")
    while waiting:
        ours, theirs = context.Pipe()
        child = context.Process(
            target=_serve, args=(theirs, stage.id, dict(stage.options), seeds, parameters)
        )
        child.start()
        theirs.close()
        try:
            ours.recv()  # Its start-up is on no model's clock.
            while waiting:
                name, path = waiting.pop(0)
                try:
                    ours.send((name, path))
                    if not ours.poll(seconds_each):
                        yield Entry(
                            name, f"Not finished after {seconds_each:g} s. --max-seconds allows more."
                        )
                        break
                    yield ours.recv()
                except (EOFError, OSError):
                    yield Entry(name, "It crashed the process that ran it. Export it again.")
                    break
        finally:
            child.kill()
            child.join()
            ours.close()


def ranked(entries: Iterable[Entry], score: Score) -> list[Entry]:
    """Best first: by success rate, then mean score, then how far they got. Equals share a rank."""

    def merit(entry: Entry) -> tuple[float, ...]:
        played = entry.evaluation
        if played is None:
            return ()
        direction = 1 if score.higher_is_better else -1
        return (
            played.success_rate,
            round(direction * (played.mean_score or 0), 4),
            round(played.mean_progress, 4),
        )

    order = sorted(entries, key=merit, reverse=True)
    merits = list(map(merit, order))
    return [
        replace(entry, rank=merits.index(own) + 1 if own else None)
        for entry, own in zip(order, merits, strict=True)
    ]


def write_csv(entries: Sequence[Entry], path: Path) -> None:
    """A spreadsheet reads no name as a formula, and by the byte-order mark gets accents right."""

    def cell(value: object) -> object:
        if isinstance(value, str) and (
            value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS)
        ):
            return f"'{value}"
        return round(value, 4) if isinstance(value, float) else value

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(entries[0].row())
    writer.writerows(map(cell, entry.row().values()) for entry in entries)
    write_atomically(path, text.getvalue().encode("utf-8-sig", "backslashreplace"))


def _serve(
    parent: Connection,
    stage_id: str,
    options: Mapping[str, Any],
    seeds: Sequence[int],
    parameters: Mapping[str, float],
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends this process.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    stage = find_stage(stage_id, **options)
    _limit_memory()
    with suppress(EOFError, ConnectionError):
        parent.send("ready")
        while True:
            name, path = parent.recv()
            try:
                player = load_model(name, stage, path)
                entry = Entry(name, player.description, evaluate(player, seeds, parameters))
            except UserError as error:
                entry = Entry(name, str(error))
            except MemoryError:
                entry = Entry(name, "It ran out of memory. Use a smaller model.")
            parent.send(entry)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        # On top of what is reserved already, which grows with the number of cores.
        reserved = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        with suppress(ValueError):  # A lower limit is in force.
            resource.setrlimit(resource.RLIMIT_DATA, (reserved + MEMORY_LIMIT_BYTES,) * 2)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
