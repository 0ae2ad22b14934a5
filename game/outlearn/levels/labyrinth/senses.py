"""What a policy is told, for each way of sensing.

Guided vectors are in the route's frame (ahead, left), in which every bend of every board looks alike.
"""

from dataclasses import dataclass

import numpy as np

from outlearn.levels.labyrinth.board import HOLE_RADIUS
from outlearn.levels.labyrinth.course_stack import CourseStack
from outlearn.levels.labyrinth.grid import GAP_REACH, as_complex, as_pairs, unit
from outlearn.sim import Array, Reading, State

SPEED_UNIT = 200.0  # mm/s
TILT_UNIT = 10.0  # degrees
FINISH_SIGHT = 150.0  # mm
# Which hops along the route are sensed. A hop is 8 to 12 mm.
ROUTE_HOPS = np.array([1, 2, 3, 4, 6, 8, 11, 15])
HEADING_POINT = 1  # of those, the one that "ahead" points to,
SCOUTED_POINTS = np.array([1, 3, 4, 5])  # and those whose surroundings are sensed too
NEAREST_HOLES = 3
HOLE_SIGHT = 22.0  # mm beyond a hole's edge
VERGE = 9.0  # mm to each side of the route at which walls and holes are sensed
FORECAST_SECONDS = np.array([0.08, 0.15, 0.22])  # the hole nearest to where the ball will be is sensed
FORECAST_PULL = 60.0  # mm/s² for each degree; half the true pull, since the tilt will not stay as it is
RAY_DEGREES = (0, 30, -30, 65, -65, 110, -110, 180)  # from ahead; one more ray follows the velocity
RAY_SAMPLES = np.array([3, 8, 14, 21, 28, 35, 42, 49, 56, 63], np.float32)  # mm
RAY_REACH = 70.0  # mm
IN_A_WALL = -1.5  # mm of gap, which rounding to a cell cannot explain
AT_A_HOLE = 1.0  # mm of gap
# Blind sensing also gives the position as waves: from x and y alone, a small network cannot learn a slalom.
WAVES_ACROSS = np.array([1, 2, 3])

_ROUTE_COLUMNS = ROUTE_HOPS - 1
_ROUTE_UNITS = 10.0 * ROUTE_HOPS  # mm
_FORECAST_GAINS = FORECAST_PULL * FORECAST_SECONDS / 2  # mm/s of mean speed for each degree
_SAMPLES = RAY_SAMPLES[:, None, None]
_CLEAR_GAPS = np.array([IN_A_WALL, AT_A_HOLE], np.float32).reshape(2, 1, 1, 1)
_RAY_TURNS = np.exp(1j * np.radians(RAY_DEGREES))
_RAY_NAMES = (*(f"ray {degrees:+}°" for degrees in RAY_DEGREES), "ray along velocity")
_SCOUTED_NAMES = tuple(f"route {point + 1}" for point in SCOUTED_POINTS)
_FORECAST_NAMES = tuple(f"ball in {seconds} s" for seconds in FORECAST_SECONDS)
_VERGE_NAMES = tuple(f"{side} of route {n}" for side in ("left", "right") for n in range(1, len(ROUTE_HOPS)))
_HOLE_NAMES = tuple(f"hole {number + 1}" for number in range(NEAREST_HOLES))


def _vectors(
    names: tuple[str, ...], unit: str = "", axes: tuple[str, str] = ("ahead", "left")
) -> list[Reading]:
    return [Reading(f"{name} {axis}", unit) for name in names for axis in axes]


_SPEED, _TILT, _NEARNESS = f"{SPEED_UNIT:g} mm/s", f"{TILT_UNIT:g}°", "nearness"
GUIDED_READINGS = (
    *_vectors(("heading",), axes=("x", "y")),
    *_vectors(("velocity",), _SPEED),
    *_vectors(("tilt",), _TILT),
    *(r for n, hops in enumerate(ROUTE_HOPS, 1) for r in _vectors((f"route {n}",), f"{10 * hops} mm")),
    *_vectors(_HOLE_NAMES, _NEARNESS),
    *_vectors(tuple(f"hole by {name}" for name in (*_SCOUTED_NAMES, *_FORECAST_NAMES)), _NEARNESS),
    *_vectors(("wall",), _NEARNESS),
    *_vectors(("next bounce",), _NEARNESS),
    Reading("speed", _SPEED),
    Reading("finish", _NEARNESS),
    *(Reading(name, _NEARNESS) for name in _HOLE_NAMES),
    *(Reading(f"wall by {name}", _NEARNESS) for name in ("ball", *_SCOUTED_NAMES)),
    *(Reading(f"{thing} on {name}", _NEARNESS) for thing in ("wall", "hole") for name in _RAY_NAMES),
    *(Reading(f"{thing} {name}", _NEARNESS) for thing in ("wall", "hole") for name in _VERGE_NAMES),
)
BLIND_READINGS = (
    *_vectors(("position",), "half boards", ("x", "y")),
    *_vectors(("velocity",), _SPEED, ("x", "y")),
    *_vectors(("tilt",), _TILT, ("x", "y")),
    *(
        Reading(f"position {axis} wave {n} {part}")
        for axis in "xy"
        for n in WAVES_ACROSS
        for part in ("cos", "sin")
    ),
)


@dataclass(frozen=True)
class Sensed:
    """What a guided policy senses, as [n, 2] points on the board."""

    route_points: Array
    holes: Array
    wall_points: Array  # where the ball would be when each ray meets a wall or runs out


def blind_observation(state: State, size: tuple[float, float]) -> Array:
    position = state["position"] / size * 2 - 1
    turns = np.exp(1j * np.pi * position[..., None] * WAVES_ACROSS)
    waves = as_pairs(turns).reshape(-1, 4 * len(WAVES_ACROSS))
    parts = position, state["velocity"] / SPEED_UNIT, state["tilt"] / TILT_UNIT, waves
    return np.concatenate(parts, axis=1, dtype=np.float32)


class Survey:
    """The surroundings of each ball in `state`. Every array is [arena, item]."""

    def __init__(self, courses: CourseStack, slots: Array, state: State) -> None:
        self._courses, self._state = courses, state
        self._slots = slots[0] if len(slots) == 1 else slots[:, None]
        self.ball = ball = as_complex(state["position"])[:, None]
        self.velocity = as_complex(state["velocity"])[:, None]
        self.tilt = as_complex(state["tilt"])[:, None]
        self.route = courses.route_ahead(slots, ball[:, 0], ROUTE_HOPS[-1]).take(_ROUTE_COLUMNS, axis=1)
        self.to_route = self.route - ball
        ahead = self.to_route[:, HEADING_POINT, None]
        self.heading = np.exp(1j * np.arctan2(ahead.imag, ahead.real))
        self.scouts = self.route.take(SCOUTED_POINTS, axis=1)
        self.to_holes = self._find_holes()
        self.rays = _joined(self.heading * _RAY_TURNS, unit(self.velocity))
        self.to_wall, self.to_hole = self._cast()

    def observation(self) -> Array:
        courses, ball = self._courses, self.ball
        bounce = ball + self.rays[:, -1:] * self.to_wall[:, -1:]
        cells = courses.cell_at(self._slots, _joined(ball, bounce, self.scouts, *self._verges()))
        nearness = 1 - courses.gaps(cells) / GAP_REACH
        wall_nearness, verges = nearness[0], nearness[:, :, -len(_VERGE_NAMES) :]
        hole_nearness = _hole_nearness(self.to_holes)
        ray_nearness = 1 - _joined(self.to_wall, self.to_hole) / RAY_REACH
        normals = courses.wall_normal(cells[:, :2])
        vectors = _joined(
            self.velocity / SPEED_UNIT,
            self.tilt / TILT_UNIT,
            self.to_route / _ROUTE_UNITS,
            unit(self.to_holes) * hole_nearness,
            -normals[:, :1] * wall_nearness[:, :1],
            normals[:, 1:] * ray_nearness[:, len(RAY_DEGREES), None],
        )
        columns = [
            self.heading.view(float),
            (vectors * self.heading.conj()).view(float),
            np.abs(self.velocity) / SPEED_UNIT,
            np.maximum(1 - self._state["to_go"][:, None] / FINISH_SIGHT, 0.0),
            hole_nearness[:, :NEAREST_HOLES],
            wall_nearness[:, :1],
            wall_nearness[:, 2 : 2 + len(SCOUTED_POINTS)],
            ray_nearness,
            verges[0],
            verges[1],
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def sensed(self) -> Sensed:
        """For the first arena."""
        to_holes = self.to_holes[0, :NEAREST_HOLES]
        in_sight = self.ball[0] + to_holes[_hole_nearness(to_holes) > 0]
        return Sensed(*map(as_pairs, (self.route[0], in_sight, (self.ball + self.rays * self.to_wall)[0])))

    def _verges(self) -> tuple[Array, Array]:
        """Points to the left of the route, and to its right."""
        points = self.route[:, :-1]
        left = 1j * VERGE * unit(self.route[:, 1:] - _joined(self.ball, self.route[:, :-2]))
        return points + left, points - left

    def _find_holes(self) -> Array:
        """The ways from the ball to its nearest few holes, then from each scout and forecast to its own."""
        forecasts = self.ball + (self.velocity + self.tilt * _FORECAST_GAINS) * FORECAST_SECONDS
        points = _joined(self.ball, self.scouts, forecasts)
        near = self._courses.holes_near(self._slots, points)
        distances = np.abs(near - points.astype(np.complex64)[..., None])
        firsts = np.arange(0, near.size, near.shape[2]).reshape(points.shape)  # where each list begins
        by_ball = firsts[:, :1] + distances[:, 0].argsort(kind="stable")[:, :NEAREST_HOLES]
        by_others = firsts[:, 1:] + distances[:, 1:].argmin(axis=2)
        return _joined(near.take(by_ball) - self.ball, near.take(by_others) - points[:, 1:])

    def _cast(self) -> tuple[Array, Array]:
        """How far the ball could roll along each ray before it met a wall, and before it met a hole."""
        points = self.ball.astype(np.complex64) + self.rays.astype(np.complex64) * _SAMPLES
        gaps = self._courses.gaps(self._courses.cell_at(self._slots, points))
        # A sample that hits nothing reads as the ray's whole reach, or more.
        distances = np.maximum(_SAMPLES + gaps, (gaps >= _CLEAR_GAPS) * np.float32(RAY_REACH))
        first_hits = distances.min(axis=1)
        to_wall, to_hole = first_hits[0], first_hits[1]
        return to_wall, np.where(to_hole < to_wall, to_hole, RAY_REACH)


def _joined(*parts: Array) -> Array:
    return np.concatenate(parts, axis=1)


def _hole_nearness(offsets: Array) -> Array:
    """1 at a hole's edge, and falling ever more gently to 0 at the limit of sight."""
    return np.maximum(1 - (np.abs(offsets) - HOLE_RADIUS) / HOLE_SIGHT, 0.0) ** 2
