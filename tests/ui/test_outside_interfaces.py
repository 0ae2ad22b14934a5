"""What the command line and Gymnasium do when there is a display."""

import json
import subprocess
import sys

import pytest


def python(*arguments):
    """In a process of its own, because these open their own windows."""
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=180
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_doctor_finds_a_working_computer_healthy():
    findings = {
        finding["check"]: finding for finding in json.loads(python("-m", "outlearn", "doctor", "--json"))
    }
    assert findings["opengl"]["detail"].startswith("OpenGL ")


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    program = """
import json, sys, gymnasium, moviepy
from gymnasium.utils.env_checker import check_env
from outlearn.envs import env_id
from outlearn.levels import LEVEL_NAMES, find_stage

report = {}
for level in LEVEL_NAMES:
    env = gymnasium.make(env_id(find_stage(level)), render_mode="rgb_array")
    env.reset(seed=0)
    env.action_space.seed(0)
    first = env.render()
    for _ in range(3):
        env.step(env.action_space.sample())
    report[level] = {"shape": first.shape, "moved": bool((first != env.render()).any())}
    env.close()

cartpole = env_id(find_stage("cartpole"))
check_env(gymnasium.make(cartpole).unwrapped)  # also tries every render mode

env = gymnasium.wrappers.RecordVideo(gymnasium.make(cartpole, render_mode="rgb_array"), sys.argv[1])
env.reset(seed=0)
for _ in range(4):
    env.step(0)
env.close()
with moviepy.VideoFileClip(sys.argv[1] + "/rl-video-episode-0.mp4") as clip:
    report["video"] = {"size": clip.size, "frames": round(clip.duration * env.metadata["render_fps"])}

envs = gymnasium.make_vec(env_id(find_stage("sorter")), 2, render_mode="rgb_array")
envs.reset(seed=0)
left, right = envs.render()
report["arenas differ"] = bool((left != right).any())
print(json.dumps(report))
"""
    return json.loads(python("-c", program, folder / "new").splitlines()[-1])


def test_every_level_renders_its_present_state(rendered):
    from outlearn.levels import LEVEL_NAMES

    assert all(rendered[level] == {"shape": [360, 640, 3], "moved": True} for level in LEVEL_NAMES)


def test_record_video_writes_a_frame_for_each_step(rendered):
    assert rendered["video"] == {"size": [640, 360], "frames": 5}


def test_a_batch_renders_each_arena(rendered):
    assert rendered["arenas differ"]
