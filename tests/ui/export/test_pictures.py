import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.runs.models import load_player
from outlearn.ui.export.pictures import Camera, render

SIZE = (160, 90)


def players(stage_id, *models):
    return [load_player(model, find_stage(stage_id)) for model in models]


def test_a_clip_moves_at_the_speed_of_the_game(tmp_path):
    render(
        players("sorter/5", "scripted", "random"), tmp_path / "é.GIF", seed=1, size=SIZE, start=0.5, seconds=1
    )
    with Image.open(tmp_path / "é.GIF") as clip:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(clip)]
        assert clip.size == SIZE
    assert len(durations) > 20
    assert sum(durations) == pytest.approx(1000, abs=40)


def test_a_picture_depends_on_the_seed_and_the_moment_alone(tmp_path):
    def content(**options):
        render(players("sorter/5", "scripted"), tmp_path / "a.png", size=SIZE, **options)
        return (tmp_path / "a.png").read_bytes()

    assert content(seed=1) == content(seed=1)
    assert (
        len({content(seed=1), content(seed=2), content(seed=1, start=0), content(seed=1, inspect=True)}) == 4
    )


def test_a_picture_shows_the_physics_that_it_is_given(tmp_path):
    def content(parameters):
        cast = players("cartpole/balance", "scripted")
        render(cast, tmp_path / "a.png", seed=0, size=SIZE, start=0, parameters=parameters)
        return (tmp_path / "a.png").read_bytes()

    assert content(None) == content({"pole_length": 5}) != content({"pole_length": 1})


@pytest.mark.parametrize("stage_id", ["sorter/3", "labyrinth/01"])
@pytest.mark.parametrize("folder", ["", "a class of thirty pupils/" * 4])
def test_the_last_letter_of_a_label_is_in_the_picture(tmp_path, stage_id, folder):
    def content(ending):
        cast = players(stage_id, "scripted", "scripted")
        cast[0].name, cast[1].name = f"{folder}best-a", f"{folder}best-{ending}"
        render(cast, tmp_path / "a.png", seed=0, size=(320, 180))
        return (tmp_path / "a.png").read_bytes()

    assert content("b") != content("d")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.mp4", {}, "End the name with"),
        ("a.png", {"size": (0, 100)}, "Make each side"),
        ("a.png", {"size": (100, 100_000)}, "Make each side"),
        ("a.png", {"start": -1}, "The start"),
        ("a.png", {"start": float("nan")}, "The start"),
        ("a.png", {"start": 1e300}, "too late"),
        ("a.gif", {"seconds": 0}, "the length"),
        ("a.gif", {"size": (4000, 4000), "seconds": 1e308}, "shorter or smaller"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(tmp_path, name, options, cause):
    with pytest.raises(UserError, match=cause):
        render(players("sorter", "scripted"), tmp_path / name, seed=0, **options)
    assert not (tmp_path / name).exists()


def test_cameras_share_a_process_with_each_other_and_with_the_game(window):
    import arcade

    stage = find_stage("sorter/5")
    run = stage.attempt(0)
    run.finish(load_player("scripted", stage))
    hidden, shown = Camera(stage, SIZE), Camera(stage, SIZE, visible=True)
    first = hidden.frame(run.states[0])
    assert (first.shape, first.dtype) == ((90, 160, 3), np.uint8)
    assert np.array_equal(first, shown.frame(run.states[0]))
    shown.close()
    assert not np.array_equal(first, hidden.frame(run.states[40]))
    assert np.array_equal(first, hidden.frame(run.states[0]))  # a reset leaves no trail
    assert arcade.get_window() is window


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_a_picture_needs_no_display(tmp_path):
    program = "from outlearn.cli import main; raise SystemExit(main())"
    arguments = [
        "render",
        "labyrinth",
        "--model",
        "scripted",
        "--size",
        "160x90",
        "--out",
        tmp_path / "a.png",
    ]
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    subprocess.run([sys.executable, "-c", program, *arguments], env=environment, check=True)
    with Image.open(tmp_path / "a.png") as saved:
        assert len(saved.getcolors(1 << 16)) > 500
