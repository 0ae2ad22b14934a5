"""What a run resumes from. A checkpoint holds only tensors and plain values."""

import io
import pickle
from pathlib import Path
from typing import Any

import torch

from outlearn.errors import UserError
from outlearn.files import write_atomically
from outlearn.store.runs import Run

FORMAT_VERSION = 1


def save_checkpoint(run: Run, steps: int, content: dict[str, Any], keep: int) -> None:
    buffer = io.BytesIO()
    torch.save({"version": FORMAT_VERSION, **content}, buffer)
    write_atomically(run.folder / "checkpoints" / f"{steps:016d}.pt", buffer.getvalue())
    for old in _newest_first(run)[keep:]:
        old.unlink()


def load_checkpoint(run: Run) -> dict[str, Any] | None:
    """The newest one, or None if the run was killed before its first."""
    for path in _newest_first(run)[:1]:
        try:
            content: dict[str, Any] = torch.load(path, weights_only=True)
            version = content["version"]
        except (OSError, RuntimeError, EOFError, KeyError, TypeError, pickle.UnpicklingError) as error:
            raise UserError(f"{path} is damaged. Delete it, to resume from the one before.") from error
        if version > FORMAT_VERSION:
            raise UserError(f"{path} was made by a newer Outlearn. Update to resume it.")
        return content
    return None


def _newest_first(run: Run) -> list[Path]:
    return sorted(run.folder.glob("checkpoints/*.pt"), reverse=True)
