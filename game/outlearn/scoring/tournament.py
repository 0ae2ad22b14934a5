"""Plays a folder of models on the same seeds, in a child process, so that none can stop the rest."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.levels.portable import PortableStage
from outlearn.players.onnx_file import PICKLE_SUFFIXES
from outlearn.players.policy import PolicyPlayer
from outlearn.runs.models import against, load_file
from outlearn.scoring.evaluation import evaluate
from outlearn.scoring.standings import Entrant
from outlearn.sim import Parameters

MEMORY_LIMIT_BYTES = 4 * 2**30
FEWEST_TELLING_SUCCESSES = 10  # different ones, before equal results mark two models as the same


def find_entrants(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files in a folder and below it that were handed in as models, and the other files there.

    Hidden ones, such as macOS's `._` companions, are in neither list, and nor are the models' data files.
    """
    if not folder.is_dir():
        raise UserError(f"There is no folder at {folder}. Give the folder that holds the .onnx files.")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if not (path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts))
    ]
    if not any(path.suffix.lower() == ".onnx" for path in files):
        found = f", only others such as {files[0].name}" if files else ""
        raise UserError(f"There are no .onnx files in {folder}{found}. Put the models there.")
    entrants = [path for path in files if path.suffix.lower() in (".onnx", *PICKLE_SUFFIXES)]
    others = [path for path in files if path.suffix.lower() not in (".onnx", ".data", *PICKLE_SUFFIXES)]
    return entrants, others


def play_all(
    stage: Stage,
    models: Mapping[str, Path],
    seeds: Sequence[int],
    parameters: Parameters,
    seconds_each: float,
    round_seconds: float | None = None,
    opponents: Sequence[str] = (),
) -> Iterator[Entrant]:
    """Each model's entry in turn. One child serves them all, until a model hangs it or brings it down."""
    waiting = list(models.items())
    context = multiprocessing.get_context("spawn")
    while waiting:
        ours, theirs = context.Pipe()
        arguments = theirs, PortableStage.of(stage), opponents, seeds, parameters, round_seconds
        child = context.Process(target=_serve, args=arguments)
        child.start()
        theirs.close()
        try:
            ours.recv()  # Its start-up is on no model's clock.
            while waiting:
                name, path = waiting.pop(0)
                try:
                    ours.send((name, path))
                    if not ours.poll(seconds_each):
                        note = f"Not finished after {seconds_each:g} s. --max-seconds allows more."
                        yield Entrant(name, note)
                        break
                    yield ours.recv()
                except (EOFError, OSError):
                    yield Entrant(name, "It crashed the process that ran it. Export it again.")
                    break
        finally:
            child.kill()
            child.join()
            ours.close()


def _serve(
    parent: Connection,
    portable: PortableStage,
    opponents: Sequence[str],
    seeds: Sequence[int],
    parameters: Parameters,
    round_seconds: float | None,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends this process.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    stage = against(portable.open(), *opponents)
    _limit_memory()
    with suppress(EOFError, ConnectionError):
        parent.send("ready")
        while True:
            name, path = parent.recv()
            try:
                entry = _play(name, path, stage, seeds, parameters, round_seconds)
            except UserError as error:
                entry = Entrant(name, str(error))
            except MemoryError:
                entry = Entrant(name, "It ran out of memory. Use a smaller model.")
            parent.send(entry)


def _play(
    name: str,
    path: Path,
    stage: Stage,
    seeds: Sequence[int],
    parameters: Parameters,
    round_seconds: float | None,
) -> Entrant:
    player = load_file(name, stage, path)
    played = evaluate(player, seeds, parameters, round_seconds)
    fingerprints = set()
    # Unrelated models can fail in just the same way, or get the same perfect result in every round.
    rounds = zip(played.outcomes, played.rewards, strict=True)
    if len({(outcome, reward) for outcome, reward in rounds if outcome.success}) >= FEWEST_TELLING_SUCCESSES:
        fingerprints.add(hashlib.sha256(repr(played).encode()).hexdigest())
    card = None
    if isinstance(player, PolicyPlayer):
        card = player.card
        fingerprints.add(player.fingerprint())
    else:
        # The weights may lie in a data file, so the same file must also have played the same.
        fingerprints.add(hashlib.sha256(path.read_bytes() + repr(played).encode()).hexdigest())
    return Entrant(name, player.description, played, card, frozenset(fingerprints))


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
