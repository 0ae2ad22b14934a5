"""Times the command line, Gymnasium and the Python API, on small and large inputs.

python -m tests.benchmarks.interfaces [commands|gymnasium|features]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium

from outlearn.cli.output import print_table
from outlearn.levels import find_stage, level_names
from outlearn.levels.env_ids import env_id, env_kwargs
from outlearn.players import opponents

ARENAS = 256
EXAMPLES = "moon-lander", "hidden-door", "match-the-sign"
SECONDS_EACH = 2.0
GYMNASIUM_STAGES = {"sorter": "sorter/20", "labyrinth": "labyrinth/08"}  # else a level's default stage


def seconds_of(command, repeats):
    def once():
        began = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(repeats))


def time_commands(scratch):
    os.environ["OUTLEARN_HOME"] = str(scratch / "home")
    for count in (2, 50):
        (scratch / f"{count}-models").mkdir()
        for number in range(count):
            shutil.copy(
                opponents(find_stage("sorter"))["champion"], scratch / f"{count}-models/{number}.onnx"
            )
    os.chdir(scratch)
    cases = [  # arguments, repeats, target
        ("--help", 9, "0.3"),
        ("list", 3, ""),
        ("evaluate cartpole --episodes 1", 3, ""),
        ("evaluate cartpole --episodes 1000", 1, ""),
        ("evaluate sorter/20 --episodes 1", 3, ""),
        ("evaluate sorter/20 --episodes 1000", 1, "10"),
        ("evaluate labyrinth/08 --episodes 1", 3, ""),
        ("evaluate labyrinth/08 --episodes 1000", 1, ""),
        ("evaluate labyrinth/random --episodes 100", 1, ""),
        ("tournament sorter/5 2-models", 1, ""),
        ("tournament sorter/5 50-models", 1, ""),
        ("render sorter/20 --out picture.png", 1, ""),
        ("render sorter/20 --seconds 5 --out clip.gif", 1, ""),
    ]
    rows = [("python -c 'import typer' (the floor)", f"{seconds_of(['-c', 'import typer'], 9):.2f}", "")]
    for arguments, repeats, target in cases:
        seconds = seconds_of(["-m", "outlearn", *arguments.split()], repeats)
        rows.append((f"outlearn {arguments}", f"{seconds:.2f}", target))
    print_table(("command", "seconds", "target"), rows, ("seconds", "target"))


def time_features(scratch):
    """Each as a whole command, and as a call in a process that has made one before."""
    from outlearn import api

    os.environ["OUTLEARN_HOME"] = str(scratch / "home")
    tests = [("hockey/table", {"vs": "rival"}), *((f"file/{name}", {}) for name in EXAMPLES)]
    aids = [{}, {"method": "dqn"}, *({"aids": [aid]} for aid in ("memory", "curiosity", "rnd", "gail"))]
    cases = [(api.evaluate, stage, more, "episodes", (1, 200)) for stage, more in tests]
    cases += [(api.train, "cartpole/storm", more, "max_steps", (8192, 65536)) for more in aids]
    seconds_of(["-m", "outlearn", "record", "cartpole/storm", "--player", "rival", "--episodes", "3"], 1)
    rows = []
    for call, stage, more, size_name, sizes in cases:
        words = [
            f"--with={value[0]}" if name == "aids" else f"--{name}={value}" for name, value in more.items()
        ]
        command, option = [call.__name__, stage, *words], size_name.replace("_", "-")
        times = [seconds_of(["-m", "outlearn", *command, f"--{option}={size}"], 1) for size in sizes]
        for size in sizes[0], *sizes:
            began = time.perf_counter()
            call(stage, **more, **{size_name: size})
            times.append(time.perf_counter() - began)
        del times[len(sizes)]
        rows.append((" ".join(command), *(f"{seconds:.2f}" for seconds in times)))
    figures = "command, small", "command, large", "Python, small", "Python, large"
    print_table(("seconds", *figures), rows, figures)


def steps_per_second(env, arenas):
    """Random actions, drawn beforehand, with the resets that they lead to."""
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(256)]
    env.reset(seed=0)
    steps, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < SECONDS_EACH:
        _, _, terminated, truncated, _ = env.step(actions[steps % len(actions)])
        steps += 1
        if arenas == 1 and (terminated or truncated):
            env.reset()
    env.close()
    return steps * arenas / elapsed


def time_gymnasium():
    stages = [find_stage(GYMNASIUM_STAGES.get(level, level)) for level in level_names()]
    subjects = [(s.id, env_id(s), env_kwargs(s)) for s in (find_stage("cartpole/classic"), *stages)]
    rows = []
    for label, name, keywords in [("Gymnasium's CartPole-v1", "CartPole-v1", {}), *subjects]:
        single = steps_per_second(gymnasium.make(name, **keywords), 1)
        looped = steps_per_second(gymnasium.make_vec(name, ARENAS, "sync", **keywords), ARENAS)
        batched = steps_per_second(gymnasium.make_vec(name, ARENAS, **keywords), ARENAS)
        rows.append(
            (label, *(f"{rate:,.0f}" for rate in (single, looped, batched)), f"{batched / looped:.0f}")
        )
    figures = "one env", f"SyncVectorEnv of {ARENAS}", f"make_vec of {ARENAS}", "ratio (target 10)"
    print_table(("steps a second", *figures), rows, figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("commands", "gymnasium", "features"))
    part = parser.parse_args().part
    if part in (None, "gymnasium"):
        time_gymnasium()
    for name, time_part in {"features": time_features, "commands": time_commands}.items():
        if part in (None, name):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                time_part(Path(scratch))


if __name__ == "__main__":
    main()
