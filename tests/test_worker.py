import os
import subprocess
import sys

import pytest

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.worker import worker_that

PARENT = """
import os, time
from outlearn.worker import worker_that
print(worker_that("waits").call(os.getpid), flush=True)
time.sleep(600)
"""


def test_one_child_serves_every_call_and_another_follows_a_crash():
    worker = worker_that("is tested")
    first = worker.call(os.getpid)
    with pytest.raises(UserError, match="Unknown level"):
        worker.call(find_stage, "nowhere")
    assert worker.call(os.getpid) == first != os.getpid()
    with pytest.raises(UserError, match="The process that is tested has stopped"):
        worker.call(os._exit, 1)
    assert worker.call(os.getpid) != first


def test_the_child_does_not_outlive_a_killed_parent():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        assert parent.communicate(timeout=60) == (b"", b"")  # the child shares standard error until it ends
