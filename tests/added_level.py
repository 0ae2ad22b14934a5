"""The level that docs/add-a-level.md adds, in a registry that forgets it after the test."""

import re
import sys
from pathlib import Path
from types import ModuleType

import gymnasium
import pytest

from outlearn import levels

GUIDE = (Path(__file__).parents[1] / "docs" / "add-a-level.md").read_text(encoding="utf-8")
LEVEL_PROGRAM, SCENE_PROGRAM = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture(name="puck")
def puck_level(monkeypatch):
    monkeypatch.setattr(levels, "_loaders", dict(levels._loaders))
    monkeypatch.setitem(sys.modules, "puck", ModuleType("puck"))
    exec(LEVEL_PROGRAM, vars(sys.modules["puck"]))
    yield levels.find_level("puck")
    for env_id, spec in list(gymnasium.registry.items()):
        if spec.namespace == "outlearn" and spec.kwargs["level"] not in levels.SHIPPED_LEVELS:
            del gymnasium.registry[env_id]
