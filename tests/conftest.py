import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from outlearn.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a data folder of its own, with spaces and accents in its name."""
    folder = tmp_path / "données de Zoë"
    monkeypatch.setenv("OUTLEARN_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_level_opened(monkeypatch):
    monkeypatch.setattr("outlearn.levels.simple._opened", {})


@pytest.fixture
def released_home(home):
    """The data folder, holding what release 0.1.0 stored. tests/released/README.md lists it."""
    shutil.copytree(Path(__file__).parent / "released" / "0.1.0", home)
    return home


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        """The last value. Every line must be JSON."""
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()][-1]

    def refused(self, cause):
        return self.status == 2 and not self.out and self.err.count("\n") == 1 and cause in self.err


@pytest.fixture
def outlearn(capfd):
    """Runs the command in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Result(status, *capfd.readouterr())

    return run
