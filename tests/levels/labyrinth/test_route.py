import numpy as np
import pytest

from outlearn.levels.labyrinth import BOARD_NAMES, shipped_board
from outlearn.levels.labyrinth.board import FINISH_RADIUS, HOLE_RADIUS, Board
from outlearn.levels.labyrinth.generator import random_course
from outlearn.levels.labyrinth.grid import WALL_CONTACT, as_complex, segment_distance
from outlearn.levels.labyrinth.route import course_of

SEEDS = range(40)


def assert_sound(course):
    """Measured on the board's own geometry, not on the grid that the route came from."""
    board, route = course.board, as_complex(course.route)
    walls = as_complex(np.concatenate([board.segments, board.rim]).reshape(-1, 2, 2))
    assert segment_distance(route[:, None], *walls.T).min() > WALL_CONTACT - 0.5
    assert np.abs(route[:, None] - as_complex(course.holes)).min(initial=99) > HOLE_RADIUS + 1
    assert route[0] == pytest.approx(complex(*board.start))
    assert abs(route[-1] - complex(*board.finish)) < FINISH_RADIUS
    assert np.abs(np.diff(route)).max() < 3
    assert sorted(map(tuple, course.holes.tolist())) == sorted(board.holes)


@pytest.mark.parametrize("name", BOARD_NAMES)
def test_shipped_routes_keep_clear_of_walls_and_holes(name):
    assert_sound(course_of(shipped_board(name)))


def test_the_shipped_boards_are_what_they_promise():
    assert not shipped_board("01").holes
    slalom, tour = (course_of(shipped_board(name)) for name in ("03", "08"))
    beside = np.abs(as_complex(slalom.route)[:, None] - as_complex(slalom.holes)).min(axis=0) < 25
    assert beside.sum() >= 10
    assert len(tour.holes) >= 40
    assert tour.length >= 1900
    assert len({shipped_board(name).hint for name in BOARD_NAMES}) == len(BOARD_NAMES)


def test_the_route_over_open_floor_is_nearly_straight():
    course = course_of(Board(start=(30, 30), finish=(240, 90)))
    assert course.length == pytest.approx(abs(210 + 60j), rel=0.03)


def test_holes_are_numbered_along_the_route():
    board = Board(start=(20, 100), finish=(250, 100), holes=((200, 120), (60, 80), (130, 120)))
    assert course_of(board).holes[:, 0].tolist() == [60, 130, 200]


def test_a_squeeze_between_holes_is_a_last_resort():
    def crossing(wall_top):
        walls = (100, 0, 100, 20), (100, 60, 100, wall_top)
        route = course_of(
            Board(start=(40, 40), finish=(160, 40), walls=walls, holes=((100, 30), (100, 50)))
        ).route
        return route[np.abs(route[:, 0] - 100).argmin(), 1]

    assert crossing(wall_top=120) > 120
    assert crossing(wall_top=231) == pytest.approx(40, abs=1)


def test_random_boards_are_solvable_and_full_of_holes():
    for course in map(random_course, SEEDS):
        assert_sound(course)
        assert len(course.holes) >= 30


def test_a_random_board_depends_on_its_seed_alone_and_survives_a_file():
    course = random_course(3)
    assert random_course.__wrapped__(3).board == course.board
    assert np.array_equal(course_of(Board(**course.board.as_option())).route, course.route)


def test_random_boards_differ_in_style():
    styles = set()
    for course in map(random_course, SEEDS):
        spans = np.diff(as_complex(course.board.segments.reshape(-1, 2, 2))).ravel()
        square = np.mean(np.minimum(abs(spans.real), abs(spans.imag)) < 0.2)
        curved, sparse = np.median(abs(spans)) < 16, abs(spans).sum() < 600
        styles.add("open" if sparse else "curved" if curved else "square" if square > 0.9 else "slanted")
    assert styles == {"open", "curved", "square", "slanted"}
