"""Opening and running ONNX files, whoever made them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import onnxruntime

from outlearn.errors import UserError
from outlearn.sim import Array, Spec
from outlearn.sim.actions import legal_actions

MAX_MODEL_BYTES = 100_000_000
PICKLE_SUFFIXES = (".zip", ".pkl", ".pickle", ".pt", ".pth", ".ckpt")
_FATAL_ONLY = 4


def open_session(model: Path | bytes) -> onnxruntime.InferenceSession:
    if isinstance(model, Path):
        _check_file(model)
    options = onnxruntime.SessionOptions()
    # The networks are tiny: more threads would only take a core from the window.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    onnxruntime.set_seed(0)  # so that a model that samples its actions plays the same way each time
    try:
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise UserError(_why_unreadable(model if isinstance(model, Path) else "The model", error)) from error


def run_session(
    session: onnxruntime.InferenceSession,
    name: str,
    outputs: Sequence[str],
    inputs: Mapping[str, Array],
    options: onnxruntime.RunOptions | None = None,
) -> list[Array]:
    try:
        return session.run(outputs, inputs, options)
    except Exception as error:
        raise UserError(f"The model {name} failed to run ({_gist(error)}). Export it again.") from error


def checked_actions(actions: Array, spec: Spec, arenas: int, name: str) -> Array:
    try:
        return legal_actions(spec, actions, arenas)
    except UserError as error:
        raise UserError(f"The model {name} misbehaved. {error} Export it again.") from error


def _check_file(path: Path) -> None:
    if path.suffix.lower() in PICKLE_SUFFIXES:
        raise UserError(
            f"{path} is a {path.suffix} file, which can hold a pickle and is never opened. Export to .onnx."
        )
    try:
        if not path.is_file():
            raise UserError(f"There is no model file at {path}. Check the path.")
        size = sum(part.stat().st_size for part in (path, Path(f"{path}.data")) if part.is_file())
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if size > MAX_MODEL_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_MODEL_BYTES // 10**6} MB. Use a smaller model.")


def _why_unreadable(model: Path | str, error: Exception) -> str:
    text = str(error).lower()
    if "external" in text or ".data" in text:
        return f"{model} needs its .onnx.data file, which is missing or damaged. Put that beside it."
    if "protobuf" in text or "does not have a graph" in text:
        return f"{model} is cut short or is not an ONNX model. Copy or export it again."
    return f"{model} cannot be loaded ({_gist(error)}). Export it again."


def _gist(error: Exception) -> str:
    return " ".join(str(error).split(" : ")[-1].split())[:200]
