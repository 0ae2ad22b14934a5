"""What a run resumes from. A checkpoint holds only tensors and plain values."""

import io
import pickle
from typing import Any

import torch

from outlearn.errors import UserError, refuse_newer
from outlearn.files import tidy_away, write_atomically
from outlearn.runs.folders import Run

FORMAT_VERSION = 1


def save_checkpoint(run: Run, steps: int, content: dict[str, Any], keep: int) -> None:
    buffer = io.BytesIO()
    torch.save({"version": FORMAT_VERSION, **content}, buffer)
    write_atomically(run.checkpoint(steps), buffer.getvalue())
    tidy_away(run.checkpoints()[keep:])


def load_checkpoint(run: Run) -> dict[str, Any] | None:
    """The newest one, or None if the run was killed before its first."""
    checkpoints = run.checkpoints()
    if not checkpoints:
        return None
    path = checkpoints[0]
    try:
        content: dict[str, Any] = torch.load(path, weights_only=True)
        version = content["version"]
    except (OSError, RuntimeError, EOFError, KeyError, TypeError, pickle.UnpicklingError) as error:
        remedy = "Delete it, to resume from the one before."
        if len(checkpoints) == 1:
            remedy = f"To build on the run's best model, start a new run with --init {run.id!r}."
        raise UserError(f"{path} is damaged. {remedy}") from error
    refuse_newer(path, version, FORMAT_VERSION)
    return content
