"""What happens to a file of ours that can no longer be read, and how to tell it from a newer one."""

from itertools import count
from pathlib import Path

from pydantic import BaseModel

from outlearn.errors import explaining_os_errors


class _Versioned(BaseModel):
    version: int


def json_version(text: str | bytes) -> int:
    """For `refuse_newer`. Raises ValidationError if the text states none."""
    return _Versioned.model_validate_json(text).version


def set_aside(path: Path, cause: str) -> str:
    """Rename a damaged file, so that nothing overwrites it. Returns the message for the user."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    with explaining_os_errors(f"{path} is damaged and cannot be moved", "Move it away yourself."):
        path.rename(kept)
    return f"{path.name} was damaged ({cause[:120]}). It is kept as {kept.name}, and a new one begins."
