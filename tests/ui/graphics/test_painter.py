import math
import string

import numpy as np
import pytest

from outlearn.ui import theme
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.renderer import SHAPES_PER_DRAW, current_renderer
from outlearn.ui.graphics.surface import PictureCache
from tests.ui.scenes.pictures import painted

WHITE = (255, 255, 255)


def brightness(paint):
    return painted(paint)[..., 0] / 255


def test_a_disc_has_its_area_and_a_smooth_edge(window):
    light = brightness(lambda painter: painter.disc(100, 100, 40, WHITE))
    assert light.sum() == pytest.approx(math.pi * 40**2, rel=0.005)
    assert ((light > 0.1) & (light < 0.9)).sum() > 100


def test_no_shape_is_lost_between_draw_calls(window):
    count = SHAPES_PER_DRAW + 100
    centres = np.stack(np.divmod(np.arange(count), 60), 1) * 4 + 2
    assert brightness(lambda painter: painter.boxes(centres, 2, 2, WHITE)).sum() == pytest.approx(4 * count)


def test_y_runs_down_in_the_layout_and_up_under_a_levels_camera(window):
    def in_the_level(painter):
        painter.set_camera(100, 200, scale=10)
        painter.disc(3, 5, 2, WHITE)

    in_the_layout = brightness(lambda painter: painter.disc(130, 150, 20, WHITE))
    assert in_the_layout[150, 130] == 1
    assert np.array_equal(brightness(in_the_level), in_the_layout)


@pytest.mark.parametrize("radius", [0, 12])
def test_a_large_box_has_its_area_and_its_place_in_the_order(window, radius):
    def paint(painter):
        painter.disc(200, 100, 30, (90, 0, 0))
        painter.box(Rect(10, 10, 460, 250), WHITE, radius)
        painter.box(Rect(300, 100, 10, 10), (0, 0, 0))

    area = 460 * 250 - (4 - math.pi) * radius**2 - 100
    assert brightness(paint).sum() == pytest.approx(area, abs=10)


def test_nothing_shows_outside_the_part_being_painted(window):
    def paint(painter):
        with painter.inside(Rect(20, 30, 40, 50)) as part:
            part.disc(40, 55, 500, WHITE)

    light = brightness(paint)
    assert light[30:80, 20:60].sum() == light.sum() == 2000


def test_text_is_the_same_after_the_atlas_has_grown_and_been_emptied(window):
    def write(painter):
        painter.text(Rect(20, 100, 400, 40), "Zoë 12°", theme.TITLE, WHITE)

    def write_and_fill_the_atlas(painter):
        write(painter)
        for size in range(150, 158):
            painter.label(0, -500, string.ascii_letters, size, WHITE)

    before, renderer = brightness(write), current_renderer()
    assert before.sum() > 200
    assert np.array_equal(before, brightness(write_and_fill_the_atlas))
    full = renderer.atlas
    renderer.begin_frame(64, 64)
    assert renderer.atlas is not full
    assert np.array_equal(before, brightness(write))


def test_a_backdrop_is_painted_once_and_the_right_way_up(window):
    calls = []

    def paint(painter):
        paint_backdrop(painter, "a test's", lambda baker: calls.append(baker.box(Rect(0, 0, 40, 40), WHITE)))

    first, second = brightness(paint), brightness(paint)
    assert len(calls) == 1
    assert first[:40, :40].sum() == first.sum() == second.sum() == 1600


def test_the_picture_cache_drops_what_was_used_longest_ago():
    cache, made = PictureCache(max_pixels=30), []
    for key in "abcadab":
        cache.get(key, 10, lambda key=key: made.append(key))
    assert "".join(made) == "abcdb"
