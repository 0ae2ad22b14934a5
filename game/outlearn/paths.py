"""Where shipped data and the user's own data live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data inside the package; a checkout keeps it at its root.
_IS_WHEEL = (_PACKAGE / "assets").is_dir()
_SHIPPED = _PACKAGE if _IS_WHEEL else _PACKAGE.parents[1]

ASSETS = _SHIPPED / "assets"
ICON = ASSETS / "icon.png"
PUZZLES = ASSETS / "puzzles"
EXAMPLES = ASSETS / "levels"
MODELS = _SHIPPED / "models"
RECIPES = (_PACKAGE.parent if _IS_WHEEL else _SHIPPED / "training") / "outlearn_training" / "recipes"


def home() -> Path:
    """The user's data folder, which may not exist yet."""
    if chosen := os.environ.get("OUTLEARN_HOME"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("outlearn", appauthor=False)
