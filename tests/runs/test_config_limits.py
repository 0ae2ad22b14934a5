"""Any input gives a config or a UserError, and input past a limit gets a quick one."""

import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn.runs.config.document import MAX_BYTES

RICH = """\
default_settings: {summary_freq: 5}
behaviors:
  Tiles:
    trainer_type: ppo
    hyperparameters: {batch_size: 8, learning_rate_schedule: linear}
    network_settings: {hidden_units: 4}
    reward_signals: {extrinsic: {gamma: 0.9}}
    behavioral_cloning: {steps: 4}
    init_path: earlier
environment_parameters:
  reward_right_tile: {sampler_type: multirangeuniform, sampler_parameters: {intervals: [[1, 2]]}}
  num_tiles:
    curriculum:
      - {name: first, value: 2, completion_criteria: {measure: success, threshold: 0.5}}
      - {value: {sampler_type: uniform, sampler_parameters: {min_value: 1, max_value: 3}}}
env_settings: {seed: 3}
checkpoint_settings: {force: false, initialize_from: null}
outlearn: {version: 1, layers: [4], arenas: 2, goal: {success_rate: 0.5}, base: null, behavior: Tiles}
"""
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | st.just("1e999")
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(SCALARS, inner, max_size=2),
    max_leaves=4,
)


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def loads_or_refuses(path, content):
    path.write_bytes(content)
    try:
        config = load_config(find_stage("sorter/20"), path)
    except UserError as error:
        assert "\n" not in str(error)
        return False
    path.write_bytes(config.to_yaml().encode())
    assert load_config(config.stage, path).to_document() == config.to_document()
    return True


def test_the_sample_is_valid(tmp_path):
    assert loads_or_refuses(tmp_path / "c.yaml", RICH.encode())


@settings(max_examples=250)
@given(place=st.sampled_from(list(places(yaml.safe_load(RICH)))), value=VALUES)
def test_any_value_in_any_place(tmp_path, place, value):
    document = section = yaml.safe_load(RICH)
    for key in place[:-1]:
        section = section[key]
    section[place[-1]] = value
    loads_or_refuses(
        tmp_path / "c.yaml", yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
    )


@settings(max_examples=150)
@given(
    start=st.integers(0, len(RICH)),
    length=st.integers(0, 30),
    patch=st.binary(max_size=4) | st.text("&*!<:-[]{}?|'\"#%\t\n a", max_size=5).map(str.encode),
)
def test_any_damage_to_the_text(tmp_path, start, length, patch):
    loads_or_refuses(tmp_path / "c.yaml", RICH.encode()[:start] + patch + RICH.encode()[start + length :])


def bomb(level):
    return "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {level(f'*a{n}')}\n" for n in range(15))


PAST_LIMITS = {
    "aliases": (bomb(lambda alias: f"[{', '.join([alias] * 10)}]"), "50,000 values"),
    "merges": (bomb(lambda alias: f"{{<<: [{', '.join([alias] * 10)}]}}"), "50,000 values"),
    "circle": ("a: &a [*a]", "20 levels"),
    "depth": ("a: " + "[" * (MAX_BYTES - 10), "20 levels"),
    "size": ("#" * (MAX_BYTES + 1), "262,144 bytes"),
    "network": ("outlearn: {layers: [1e9]}", "2048"),
    "buffer": ("behaviors: {A: {time_horizon: 1e6}}\noutlearn: {arenas: 4000}", "2,048,000"),
}
UNDER_A_CAP = """
import resource, sys
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.runs.config import load_config

stage = find_stage("sorter")
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for path in sys.argv[1:]:
    try:
        load_config(stage, path)
    except UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each thread's buffers would count against the cap
    for name, (text, _) in PAST_LIMITS.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-c", UNDER_A_CAP, *(tmp_path / name for name in PAST_LIMITS)]
    refusals = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for refusal, (_, limit) in zip(refusals, PAST_LIMITS.values(), strict=True):
        assert limit in refusal
