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
import copy, json, sys, gymnasium, moviepy
from gymnasium.utils.env_checker import check_env
from outlearn.levels.env_ids import env_id
from outlearn.levels import level_names, find_stage

report = {}
for level in level_names():
    env = gymnasium.make(env_id(find_stage(level)), render_mode="rgb_array")
    env.reset(seed=0)
    env.action_space.seed(0)
    first = env.render()
    for _ in range(3):
        env.step(env.action_space.sample())
    report[level] = {"shape": first.shape, "moved": bool((first != env.render()).any())}
    env.close()

cartpole = env_id(find_stage("cartpole"))
report["opengl in process"] = "pyglet" in sys.modules
report["copy looks alike"] = bool((copy.deepcopy(env).render() == env.render()).all())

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

keywords = {"render_mode": "rgb_array", "wrappers": [gymnasium.wrappers.AddRenderObservation]}
frames = []
for mode in ("sync", "async"):
    envs = gymnasium.make_vec(cartpole, 2, mode, **keywords)
    envs.reset(seed=0)
    frames.append(envs.step([1, 2])[0])
    envs.close()
report["workers draw alike"] = bool(frames[0].std() > 0 and (frames[0] == frames[1]).all())

if sys.platform == "linux":  # check_env has shown a window
    envs = gymnasium.make_vec(cartpole, 1, "async", {"context": "fork"}, render_mode="human")
    try:
        envs.reset()
    except ValueError as error:
        report["forked window"] = str(error)
print(json.dumps(report))
"""
    return json.loads(python("-c", program, folder / "new").splitlines()[-1])


def test_every_level_renders_its_present_state(rendered):
    from outlearn.levels import level_names

    assert all(rendered[level] == {"shape": [360, 640, 3], "moved": True} for level in level_names())


def test_record_video_writes_a_frame_for_each_step(rendered):
    assert rendered["video"] == {"size": [640, 360], "frames": 5}


def test_a_batch_renders_each_arena(rendered):
    assert rendered["arenas differ"]


def test_frames_leave_the_programs_own_opengl_alone(rendered):
    """Pygame, which HumanRendering and play use, would otherwise draw into our context."""
    assert not rendered["opengl in process"]


def test_a_copy_draws_the_same_frame(rendered):
    assert rendered["copy looks alike"]


def test_workers_draw_after_their_parent_has(rendered):
    assert rendered["workers draw alike"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_a_window_in_a_forked_worker_is_refused(rendered):
    assert "forked" in rendered["forked window"]
