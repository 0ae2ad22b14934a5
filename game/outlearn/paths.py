"""Where shipped data and the user's own data live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data inside the package; a checkout keeps it at its root.
_SHIPPED = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parents[1]

ASSETS = _SHIPPED / "assets"
MODELS = _SHIPPED / "models"
RECIPES = _PACKAGE.parent / "outlearn_training" / "recipes"
if _SHIPPED != _PACKAGE:
    RECIPES = _SHIPPED / "training" / "outlearn_training" / "recipes"


def home() -> Path:
    """The user's data folder, which may not exist yet."""
    chosen = os.environ.get("OUTLEARN_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("outlearn", False)
