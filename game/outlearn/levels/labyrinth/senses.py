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
SCOUTED_POINTS = [1, 3, 4, 5]  # and those whose surroundings are sensed too
NEAREST_HOLES = 3
HOLE_SIGHT = 22.0  # mm beyond a hole's edge
VERGE = 9.0  # mm to each side of the route at which walls and holes are sensed
FORECAST_SECONDS = np.array([0.08, 0.15, 0.22])  # the hole nearest to where the ball will be is sensed
FORECAST_PULL = 60.0  # mm/s² for each degree; half the true pull, since the tilt will not stay as it is
RAY_DEGREES = (0, 30, -30, 65, -65, 110, -110, 180)  # from ahead; one more ray follows the velocity
RAY_SAMPLES = np.array([3, 8, 14, 21, 28, 35, 42, 49, 56, 63], np.float32)  # mm
RAY_REACH = 70.0  # mm
IN_A_WALL = -1.5  # mm of gap, which rounding to a cell cannot explain
# Blind sensing also gives the position as waves: from x and y alone, a small network cannot learn a slalom.
WAVES_ACROSS = np.array([1, 2, 3])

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
        self._courses, self._slots, self._state = courses, slots[:, None], state
        self.ball = ball = as_complex(state["position"])[:, None]
        self.velocity = as_complex(state["velocity"])[:, None]
        self.route = courses.route_ahead(slots, ball[:, 0], ROUTE_HOPS[-1])[:, ROUTE_HOPS - 1]
        self.heading = np.exp(1j * np.angle(self.route[:, HEADING_POINT, None] - ball))
        self.holes = self._nearest_holes(ball, NEAREST_HOLES)[:, 0]
        self.rays = np.hstack([self.heading * _RAY_TURNS, unit(self.velocity)])
        self.to_wall, self.to_hole = self._cast()

    def observation(self) -> Array:
        courses, ball = self._courses, self.ball
        tilt = as_complex(self._state["tilt"])[:, None]
        forecasts = ball + (self.velocity + tilt * (FORECAST_PULL * FORECAST_SECONDS / 2)) * FORECAST_SECONDS
        scouts = np.hstack([self.route[:, SCOUTED_POINTS], forecasts])
        scouted_holes = self._nearest_holes(scouts, 1)[..., 0] - scouts
        holes = self.holes - ball
        hole_nearness = _hole_nearness(holes)
        bounce = ball + self.rays[:, -1:] * self.to_wall[:, -1:]
        cells = courses.cell_at(self._slots, np.hstack([ball, bounce, scouts[:, : len(SCOUTED_POINTS)]]))
        wall_nearness = 1 - courses.wall_gap(cells) / GAP_REACH
        ray_nearness = 1 - np.hstack([self.to_wall, self.to_hole]) / RAY_REACH
        normals = courses.wall_normal(cells[:, :2])
        vectors = [
            self.velocity / SPEED_UNIT,
            tilt / TILT_UNIT,
            (self.route - ball) / (10 * ROUTE_HOPS),
            unit(holes) * hole_nearness,
            unit(scouted_holes) * _hole_nearness(scouted_holes),
            -normals[:, :1] * wall_nearness[:, :1],
            normals[:, 1:] * ray_nearness[:, len(RAY_DEGREES), None],
        ]
        turned = np.hstack([self.heading, np.hstack(vectors) * self.heading.conj()])
        columns = [
            as_pairs(turned).reshape(len(ball), 2 * turned.shape[1]),
            np.abs(self.velocity) / SPEED_UNIT,
            np.maximum(1 - self._state["to_go"][:, None] / FINISH_SIGHT, 0),
            hole_nearness,
            wall_nearness[:, :1],
            wall_nearness[:, 2:],
            ray_nearness,
            self._verges(),
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def sensed(self) -> Sensed:
        """For the first arena."""
        holes = self.holes[0]
        in_sight = holes[_hole_nearness(holes - self.ball[0]) > 0]
        return Sensed(*map(as_pairs, (self.route[0], in_sight, (self.ball + self.rays * self.to_wall)[0])))

    def _verges(self) -> Array:
        points = self.route[:, :-1]
        left = 1j * VERGE * unit(self.route[:, 1:] - np.hstack([self.ball, self.route[:, :-2]]))
        cells = self._courses.cell_at(self._slots, np.hstack([points + left, points - left]))
        return 1 - np.hstack([self._courses.wall_gap(cells), self._courses.hole_gap(cells)]) / GAP_REACH

    def _nearest_holes(self, points: Array, count: int) -> Array:
        near = self._courses.holes_near(self._slots, points)
        distances = np.abs(near - points[..., None].astype(np.complex64))
        order = distances.argmin(axis=-1, keepdims=True) if count == 1 else distances.argsort(kind="stable")
        return np.take_along_axis(near, order[..., :count], axis=-1)

    def _cast(self) -> tuple[Array, Array]:
        """How far the ball could roll along each ray before it met a wall, and before it met a hole."""
        points = self.ball.astype(np.complex64) + self.rays.astype(np.complex64) * RAY_SAMPLES[:, None, None]
        cells = self._courses.cell_at(self._slots, points)
        walls, holes = self._courses.wall_gap(cells), self._courses.hole_gap(cells)
        to_wall = _first_hit(walls, walls < IN_A_WALL)
        to_hole = _first_hit(holes, holes < 1)
        return to_wall, np.where(to_hole < to_wall, to_hole, RAY_REACH)


def _first_hit(gaps: Array, hit: Array) -> Array:
    distances = np.where(hit, RAY_SAMPLES[:, None, None] + gaps, np.float32(RAY_REACH))
    return np.maximum(distances.min(axis=0), 0)


def _hole_nearness(offsets: Array) -> Array:
    """1 at a hole's edge, and falling ever more gently to 0 at the limit of sight."""
    return np.maximum(1 - (np.abs(offsets) - HOLE_RADIUS) / HOLE_SIGHT, 0) ** 2
