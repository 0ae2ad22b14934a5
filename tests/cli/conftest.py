import json
from dataclasses import dataclass

import pytest

from outlearn.cli import main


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
