import cmath
import math
import re
from itertools import pairwise

import numpy as np
import pytest

from outlearn.levels import find_stage
from outlearn.levels.labyrinth.blockage import NoWayError
from outlearn.levels.labyrinth.board import HOLE_RADIUS, Board, arc_segments
from outlearn.levels.labyrinth.grid import WALL_CONTACT, as_complex, segment_distance
from outlearn.levels.labyrinth.route import course_of
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate

SIDE = 200
KINDS = ("straight", "doorway", "post", "bend", "hairpin", "curve", "rim")


def pair(point):
    return float(point.real), float(point.imag)


def chain(*points):
    return list(pairwise(points))


def lane_board(kind, width, seed):
    """A board whose only way is a lane of `width`, at a place and an angle drawn from `seed`.

    But for the rim's, each lane leads out of a closed room that lies to the left of the origin.
    """
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    half = (width + 5) / 2
    if kind == "rim":
        return rim_board(rng, width)
    top, bottom = half * 1j, -half * 1j
    lines = chain(top, 30j, -40 + 30j, -40 - 30j, -30j, bottom)
    if kind == "straight":
        lines += [(top, top + 50), (bottom, bottom + 50)]
    elif kind == "post":
        lines += [(top, top + 30), (bottom, bottom - 12j), (bottom - 12j, bottom - 12j + 30)]
    elif kind == "bend":
        turn = cmath.rect(1, math.radians(rng.uniform(20, 110)))
        corner = 25 + top * (1 + turn) / (1 + turn.real)
        lines += chain(top, corner, corner + 25 * turn) + chain(bottom, 50 - corner, 50 - corner + 40 * turn)
    elif kind == "hairpin":
        lines += chain(top, top + 30) + chain(bottom, bottom + 30 + 2 * half, 3 * top + 30 + 2 * half)
        lines += [(3 * top + 30 + 2 * half, 3 * top + 25)]
    elif kind == "curve":
        radius = rng.uniform(20, 40)
        for arc_radius in radius - half, radius + half:
            lines += as_complex(arc_segments((0, radius, arc_radius, -90, 20)).reshape(-1, 2, 2)).tolist()
    # Lanes along the grid are the hardest, since all their cells are off centre by the same amount.
    degrees = rng.uniform(0, 360) if seed % 2 else 45 * rng.integers(8)
    centre = complex(*SIDE / 2 + rng.uniform(-2, 2, 2))

    def placed(point):
        return pair(centre + point * cmath.rect(1, math.radians(degrees)))

    walls = [placed(first) + placed(last) for first, last in lines]
    return Board(size=(SIDE, SIDE), start=placed(-22 + 10j), finish=placed(70 - 40j), walls=walls)


def rim_board(rng, width):
    side = 100 + rng.uniform(0, 2)
    mirrored, turned = rng.integers(2, size=2)

    def placed(x, y):
        y = side - y if mirrored else y
        return (y, x) if turned else (x, y)

    walls = [placed(30, side) + placed(30, width + 2.5), placed(30, width + 2.5) + placed(70, width + 2.5)]
    return Board(size=(side, side), start=placed(14, 60), finish=placed(85, 60), walls=walls)


def least_clearance(course):
    """Along the whole line, measured on the board's own geometry."""
    board, route = course.board, as_complex(course.route)
    line = np.linspace(route[:-1], route[1:], 8).ravel()
    walls = as_complex(np.concatenate([board.segments, board.rim]).reshape(-1, 2, 2))
    return segment_distance(line[:, None], *walls.T).min()


def refusal(board):
    with pytest.raises(NoWayError) as caught:
        course_of(board)
    return caught.value


@pytest.mark.parametrize("kind", KINDS)
def test_a_lane_of_13_mm_is_found_at_any_place_and_angle(kind):
    for seed in range(30):
        course = course_of(lane_board(kind, 13 if seed % 3 else 13 + seed / 15, seed))
        assert least_clearance(course) > WALL_CONTACT - 0.5, seed
        assert np.abs(np.diff(as_complex(course.route))).max() < 3, seed


@pytest.mark.parametrize("kind", KINDS)
def test_a_route_that_the_grid_misses_never_touches_a_wall(kind, monkeypatch):
    monkeypatch.setattr("outlearn.levels.labyrinth.route._on_grid", lambda *_: None)
    found = 0
    for seed, width in enumerate(np.linspace(12, 13.5, 30)):
        try:
            course = course_of.__wrapped__(lane_board(kind, width, seed))
        except NoWayError:
            assert width < 13, seed
        else:
            found += 1
            assert least_clearance(course) >= WALL_CONTACT, seed
    assert found >= 10


@pytest.mark.parametrize("kind", KINDS)
def test_a_lane_that_the_ball_cannot_pass_is_refused_with_its_place_and_width(kind):
    for seed, width in enumerate(np.linspace(8, 11.99, 12)):
        board = lane_board(kind, width, seed)
        error = refusal(board)
        told = re.search(r"^Walls cut .* two walls at \[(\d+), (\d+)\] is ([\d.]+) mm wide", str(error))
        assert told, (seed, error)
        assert float(told[3]) == pytest.approx(width, abs=0.3 if kind == "curve" else 0.06), seed
        (place,) = error.places
        assert abs(place - complex(int(told[1]), int(told[2]))) < 1
        walls = as_complex(np.concatenate([board.segments, board.rim]).reshape(-1, 2, 2))
        assert segment_distance(np.array(place), *walls.T).min() == pytest.approx(width / 2 + 2.5, abs=0.3)


@pytest.mark.parametrize("model", ["scripted", "champion"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_ball_gets_through(kind, model):
    for seed in range(2):
        stage = find_stage("labyrinth", board=lane_board(kind, 13, seed))
        assert all(outcome.success for outcome in evaluate(load_player(model, stage), range(2)).outcomes)


@pytest.mark.parametrize("radius", [30, 60.7, 121.3, 200.9])
def test_a_lane_between_two_arcs_is_found_however_long_their_pieces_are(radius):
    arcs = [(0, 0, radius, 0, 90), (0, 0, radius + 18, 0, 90)]
    middle = math.sqrt((radius + 8.9) ** 2 - 7**2)
    board = Board(size=(240, 240), start=(middle, 7), finish=(7, middle), arcs=arcs)
    assert least_clearance(course_of(board)) >= WALL_CONTACT


def two_doors(lower, holes, upper=30):
    """A wall across the board, with a door of `lower` mm at y = 30 and one of `upper` mm at y = 90."""
    ends = [0, 27.5 - lower / 2, 32.5 + lower / 2, 87.5 - upper / 2, 92.5 + upper / 2, 120]
    walls = [(80, low, 80, high) for low, high in zip(ends[::2], ends[1::2], strict=True)]
    return Board(size=(160, 120), start=(20, 60), finish=(140, 60), walls=walls, holes=holes)


def test_a_narrow_lane_is_taken_when_holes_block_the_wide_one():
    route = as_complex(course_of(two_doors(13, [(80, 90)], upper=24)).route)
    assert np.abs(route - (80 + 30j)).min() < 1.5
    assert np.abs(route - (80 + 90j)).min() > HOLE_RADIUS


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (two_doors(11.5, [(80, 90)], 20), r"^Walls .* \[80, 30\] is 11.5 mm .* holes block at \[80, \d+\]"),
        (two_doors(11.5, [(40, 90)], 8), r"^Walls cut .* \[80, 30\] is 11.5 mm wide. Widen it to 13 mm"),
        (two_doors(-5, [(80, 88)], 24), r"^Holes .* a hole and a wall at \[80, 96\] is 6.5 mm .* to 8 mm"),
        (two_doors(-5, [(80, 81.5), (80, 98.5)]), r"^Holes .* two holes at \[80, 90\] is 2 mm .* to 3 mm"),
        (two_doors(-5, [], -5), r"^Walls cut .* no gap at \[(78|80|82), \d+\]"),
        (
            Board(start=(80, 6.2), finish=(200, 200), walls=[(40, 14.9, 120, 14.9)]),
            r"start is hemmed in by walls.* is 12.4 mm wide",
        ),
    ],
    ids=["both", "walls", "hole and wall", "holes", "closed", "hemmed in"],
)
def test_a_refusal_names_the_cause_the_place_and_the_width(board, words):
    assert re.search(words, str(refusal(board)))
