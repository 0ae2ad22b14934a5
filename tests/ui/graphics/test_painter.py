import math
import string

import numpy as np
import pytest
from outlearn.ui.scenes.painter import SHAPES_PER_DRAW, current_painter

from outlearn.ui.graphics.surface import PictureCache
from outlearn.ui.scenes import Figure
from outlearn.ui.scenes.particles import MAX_PARTICLES, Particles
from tests.ui.scenes.pictures import picture

WHITE = (255, 255, 255)


def brightness(paint):
    return (
        picture(None, None, draw=lambda rect: paint(current_painter()) or current_painter().flush())[..., 0]
        / 255
    )


def test_a_disc_has_its_area_and_a_smooth_edge(window):
    light = brightness(lambda painter: painter.disc(100, 100, 40, WHITE))
    assert light.sum() == pytest.approx(math.pi * 40**2, rel=0.005)
    assert ((light > 0.1) & (light < 0.9)).sum() > 100


def test_no_shape_is_lost_between_draw_calls(window):
    count = SHAPES_PER_DRAW + 100
    centres = np.stack(np.divmod(np.arange(count), 60), 1) * 4 + 2
    assert brightness(lambda painter: painter.boxes(centres, 2, 2, WHITE)).sum() == pytest.approx(4 * count)


def test_text_is_the_same_after_the_atlas_has_overflowed(window):
    def write(painter):
        painter.text("Zoë 12°", 200, 100, 30, WHITE)

    before = brightness(write)
    for size in range(150, 158):
        brightness(lambda painter, size=size: painter.text(string.ascii_letters, 0, 0, size, WHITE))
    assert before.sum() > 200
    assert np.array_equal(before, brightness(write))


def test_a_backdrop_is_painted_once_and_the_right_way_up(window):
    calls = []

    def paint(painter):
        painter.backdrop("a test's", lambda: calls.append(painter.box(20, 20, 40, 40, WHITE)))

    first, second = brightness(paint), brightness(paint)
    assert len(calls) == 1
    assert first[:40, :40].sum() == first.sum() == second.sum() == 1600


def test_the_picture_cache_drops_what_was_used_longest_ago():
    cache, made = PictureCache(max_pixels=30), []
    for key in "abcadab":
        cache.get(key, 10, lambda key=key: made.append(key))
    assert "".join(made) == "abcdb"


def test_a_figure_blends_between_ticks_and_turns_the_short_way():
    states = np.array([(0.0, 3.0), (10.0, -3.0)], [("x", "f8"), ("angle", "f8")])
    assert [Figure(states, time).blend("x") for time in (-5, 0, 0.25, 1, 9, math.inf)] == [
        0,
        0,
        2.5,
        10,
        10,
        10,
    ]
    assert abs(Figure(states, 0.5).blend_angle("angle")) == pytest.approx(math.pi)


def test_particles_are_bounded_and_die_away():
    particles = Particles()
    for count in (100, 350, -1, 10**12):
        particles.burst((0, 0), [WHITE], count=count, speed=1, size=1, life=1)
    assert len(particles) == MAX_PARTICLES
    particles.update(1.0)
    assert len(particles) == 0
