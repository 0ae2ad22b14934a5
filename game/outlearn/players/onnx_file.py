"""Opening and running ONNX files, whoever made them."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnxruntime

from outlearn.errors import UserError, explaining_os_errors, first_few
from outlearn.files import read_bytes
from outlearn.sim import Array, Spec
from outlearn.sim.actions import legal_actions

MAX_MODEL_BYTES = 100_000_000
PICKLE_SUFFIXES = (".zip", ".pkl", ".pickle", ".pt", ".pth", ".ckpt")
RECORDING_SUFFIX = ".npz"
_FATAL_ONLY = 4

# A tensor's `external_data` entry for "location" in protobuf, as far as the length of the file's name.
# The onnx package, which could parse it, is not among the game's dependencies.
_LOCATION = re.compile(rb"\x6a[\x80-\xff]*[\x00-\x7f]\x0a\x08location\x12([\x80-\xff]*[\x00-\x7f])")
# How onnxruntime reports the file's version and the highest that it runs.
_NEWER_IR = re.compile(r"IR version: (\d+), max supported IR version: (\d+)")
_NEWER_OPSET = re.compile(r"Opset (\d+) is under development.* domain (\S+) is till opset (\d+)")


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
        raise UserError(_why_unreadable(model, error)) from error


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


def data_files(path: Path) -> list[Path]:
    """The files in which this model says that its weights lie."""
    content = read_bytes(path, MAX_MODEL_BYTES)
    names = set()
    for entry in _LOCATION.finditer(content):
        length = sum((byte & 0x7F) << (7 * place) for place, byte in enumerate(entry[1]))
        names.add(content[entry.end() : entry.end() + length].decode(errors="replace"))
    return sorted({path.parent / name for name in names})


def _check_file(path: Path) -> None:
    if path.suffix.lower() in PICKLE_SUFFIXES:
        raise UserError(
            f"{path} is a {path.suffix} file, which can hold a pickle and is never opened. Export to .onnx."
        )
    if path.suffix.lower() == RECORDING_SUFFIX:
        raise UserError(
            f"{path} is a recording, not a model. "
            "Race it with `outlearn play STAGE --vs FILE`, or see it with `outlearn replay FILE`."
        )
    with explaining_os_errors(f"Cannot read {path}", "Check the path."):
        if not path.is_file():
            raise UserError(f"There is no model file at {path}. Check the path.")
        size = path.stat().st_size
        parts = [part for part in data_files(path) if part.is_file()] if size <= MAX_MODEL_BYTES else []
        size += sum(part.stat().st_size for part in parts)
    if size > MAX_MODEL_BYTES:
        whole = f"{path} with its weights in {_names(parts, path)}" if parts else path
        raise UserError(f"{whole} is over the limit of {MAX_MODEL_BYTES // 10**6} MB. Use a smaller model.")


def _why_unreadable(model: Path | bytes, error: Exception) -> str:
    name = model if isinstance(model, Path) else "The model"
    if newer := _NEWER_IR.search(str(error)):
        version, highest = newer.groups()
        return (
            f"{name} has ONNX IR version {version}, and the highest that runs here is {highest}. "
            f"Save it with ir_version {highest} or lower."
        )
    if newer := _NEWER_OPSET.search(str(error)):
        version, domain, highest = newer.groups()
        return (
            f"{name} uses opset {version} of {domain}, and the highest that runs here is {highest}. "
            f"Export it with opset {highest} or lower."
        )
    text = str(error).replace(str(name), "").lower()  # The file's own name is no clue.
    if "protobuf" in text or "does not have a graph" in text:
        return f"{name} is cut short or is not an ONNX model. Copy or export it again."
    if isinstance(model, Path) and (parts := data_files(model)):
        if missing := [part for part in parts if not part.is_file()]:
            return (
                f"{name} keeps its weights in {_names(missing, model)}, which is missing. "
                "Put that beside it, under that name."
            )
        if "external" in text:
            return (
                f"{name} cannot read its weights from {_names(parts, model)} ({_gist(error)}). "
                "Put the whole file beside it, or export it again."
            )
    return f"{name} cannot be loaded ({_gist(error)}). Export it again."


def _names(parts: Sequence[Path], model: Path) -> str:
    """As the model gives them."""
    return first_few([repr(str(part).removeprefix(f"{model.parent}{os.sep}")) for part in parts], 1)


def _gist(error: Exception) -> str:
    return " ".join(str(error).split(" : ")[-1].split())[:200]
