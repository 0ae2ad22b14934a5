"""The cost of recordings: their size, saving and loading one, and listing 10,000.

python -m tests.benchmarks.recordings
"""

import json
import os
import subprocess
import sys
import tempfile
import timeit
from functools import partial

import numpy as np

from outlearn.levels import find_stage, level_names
from outlearn.recordings.format import load_recording, save_recording
from outlearn.recordings.library import demos_folder, list_recordings
from outlearn.recordings.playback import verify_recording
from outlearn.runs.models import load_player

LIBRARY_SIZE = 10_000
COMMAND = sys.executable, "-c", "import sys; from outlearn.cli import main; sys.exit(main())"


def fastest(work, repeat=3):
    return min(timeit.repeat(work, number=1, repeat=repeat))


def one_of_each_level():
    for level in level_names():
        stage = find_stage(level)
        attempt = stage.attempt(0)
        seconds = attempt.finish(load_player("keyboard-script", stage)).seconds
        path = save_recording(stage, attempt)
        works = (
            partial(save_recording, stage, attempt, path=path),
            partial(load_recording, path),
            partial(verify_recording, path),
        )
        save, load, verify = (1000 * fastest(work) for work in works)
        print(
            f"{stage.id}, {seconds:.0f} s: {path.stat().st_size * 60 / seconds / 1000:.0f} kB a minute; "
            f"save {save:.1f} ms, load {load:.1f} ms, verify {verify:.0f} ms"
        )


def summaries_by_numpy():
    for path in demos_folder().iterdir():
        with np.load(path) as members:
            json.loads(members["summary.json"])


def a_large_library():
    stage = find_stage("sorter/3")
    attempt = stage.attempt(0)
    attempt.finish(load_player("scripted", stage))
    content = save_recording(stage, attempt).read_bytes()
    for number in range(LIBRARY_SIZE - len(list_recordings().entries)):
        (demos_folder() / f"copy-{number}.npz").write_bytes(content)
    print(f"Listing {len(list_recordings().entries):,} recordings")
    print(f"  list_recordings: {fastest(list_recordings):.2f} s")
    print(f"  the same summaries through numpy.load: {fastest(summaries_by_numpy, 1):.2f} s")
    for arguments in (["demos", "list"], ["demos", "list", "--json"]):
        run = partial(subprocess.run, [*COMMAND, *arguments], stdout=subprocess.DEVNULL, check=True)
        print(f"  outlearn {' '.join(arguments)}, with start-up: {fastest(run):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        one_of_each_level()
        a_large_library()
