"""What happens to a file of ours that can no longer be read."""

from itertools import count
from pathlib import Path

from outlearn.errors import UserError


def set_aside(path: Path, cause: str) -> str:
    """Rename a damaged file, so that nothing overwrites it. Returns the message for the user."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    try:
        path.rename(kept)
    except OSError as error:
        raise UserError(
            f"{path} is damaged and cannot be moved: {error.strerror}. Move it away yourself."
        ) from error
    return f"{path.name} was damaged ({cause[:120]}). It is kept as {kept.name}, and a new one begins."
