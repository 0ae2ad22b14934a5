"""Fetch: a dog, six stick sites, and a Markov chain that says where the next stick will land."""

from functools import cache, partial

import numpy as np
import pymunk
from gymnasium import spaces

from outlearn.levels.stage import Level, Stage
from outlearn.sim import (
    OUT_OF_TIME,
    TICK_SECONDS,
    TIME_TAKEN,
    Array,
    Ending,
    Event,
    ItemSet,
    Parameter,
    Reading,
    Score,
    Spec,
    State,
    World,
    markov,
)
from outlearn.sim.physics import POSITION, VELOCITY, Physics
from outlearn.sim.seeds import uniform, uniforms

STAGE_NAMES = ("park", "steady", "fog")
PARK, STEADY, FOG = range(3)

# The park, in metres from its centre.
HALF_SIZE = np.array([10.5, 9.0])
SITE_NAMES = "ABCDEF"
SITES = np.array([[-4.2, 6.5], [4.0, 6.7], [8.3, 0.2], [4.3, -6.5], [-3.9, -6.7], [-8.3, -0.2]])
TREES = np.array([[0.0, 4.7], [4.6, -2.3], [-4.7, -2.4], [7.9, 5.3], [-8.1, 5.0], [0.3, -7.4]])
TRUNK_RADIUS = 0.6
DOG_RADIUS = 0.4
DOGS_PER_PARK = 256  # Pymunk pairs up all the dogs that overlap, even though they never collide
PARK_SPACING = 32.0
TREE_CLEARANCE = TRUNK_RADIUS + DOG_RADIUS + 0.1
REACH = 1.0  # m from a site, within which its stick is picked up
TOP_SPEED = 6.5  # m/s
MOMENTUM_SECONDS = 0.4  # to gain or lose 63% of a change of speed
BOUNCE = 0.3
SHOVE_SPEED = 6.0  # m/s

STICKS = np.array([10, 6, 10])  # to fetch, by stage
LIMIT_SECONDS = 60.0
REST_SECONDS = (1.0, 2.0)
PEAKS = np.array([0.70, 0.75, 0.80, 0.85])  # the greatest chance in a row
LONG_SHOT = 0.05  # the third greatest; the second takes the rest

STEADY_REST_SECONDS = 6.0
STEADY_CLOCK_SECONDS = LIMIT_SECONDS - STEADY_REST_SECONDS * STICKS[STEADY]
STEADY_STICKS = 3  # thrown at once
STAY_CHANCES = np.arange(0.2, 0.91, 0.05)
VANISH_SECONDS = 1.6
CHEW_SECONDS = 1.5  # lost to a wrong stick
COAST_SECONDS = 1.0  # at the start of a rest, in which keys still held from the chase do not count as a move
SIT_SECONDS = 0.8  # of stillness after a move, which ends the rest
STILL = 0.1  # the longest action that counts as none

N = len(SITES)
# In fog, wind i blows towards site i. [wind, site] is the chance that a stick lands there.
LANDINGS = np.array([np.roll([0.8, 0.1, 0, 0, 0, 0.1], wind) for wind in range(N)])

SCALE = 5.0  # m, and m/s, in one unit of the observation
WHISKER_SECONDS, WHISKER_GAIN = 1.0, 3.0  # how far ahead the dog senses trunks, and how strongly
SITE_READINGS = ("real", "chance", "stick", "distance", "right", "up")
MIX, START, TOUR, PEAK, RUNNERS_UP, STAY, REST, NEXT, LANDING = range(9)  # random streams
FETCHED_ALL = Ending("fetched_all", "Every stick fetched. Good dog!")


def to_ticks(seconds: float | Array) -> Array:
    return np.rint(np.asarray(seconds) / TICK_SECONDS).astype(int)


@cache
def fetch_spec(name: str) -> Spec:
    return Spec(
        observations=(
            *(Reading(axis, f"{SCALE:g} m") for axis in ("x", "y")),
            *(Reading(axis, f"{SCALE:g} m/s") for axis in ("vx", "vy")),
            *(Reading(f"whisker_{axis}") for axis in ("right", "up")),
            *(Reading(timer, "s") for timer in ("rest_left", "chew_left")),
            *(Reading(f"belief_{wind}") for wind in SITE_NAMES),
            *(Reading(f"matrix_{row}_{column}") for row in SITE_NAMES for column in SITE_NAMES),
            *(
                Reading(f"site_{site}_{part}", f"{SCALE:g} m" if part == "distance" else "")
                for site in SITE_NAMES
                for part in SITE_READINGS
            ),
        ),
        item_set=ItemSet(count=N, width=len(SITE_READINGS), key_width=2),
        action_space=spaces.Box(-1.0, 1.0, (2,), np.float32),
        action_names=("run right", "run up"),
        decision_period=5,
        max_ticks=int(to_ticks(LIMIT_SECONDS)),
        state_fields=(
            ("rules", "i1"),  # PARK, STEADY or FOG
            ("position", "f8", 2),
            ("velocity", "f8", 2),
            ("matrix", "f4", (N, N)),
            ("chain", "i1"),  # the chain's state: the last site or, in fog, the hidden wind
            ("belief", "f4", N),  # the forward filter's, about `chain`; certain unless in fog
            ("chances", "f4", N),  # of the next stick landing at each site or, in steady, staying there
            ("sticks", "?", N),
            ("site", "i1"),  # of the stick to fetch, or the last one fetched
            ("fetched", "i2"),
            ("timer", "i2"),  # ticks since the throw; negative in a rest
            ("chewing", "i2"),  # ticks left
            ("sitting", "i2"),  # in a steady rest: 0 until the dog has moved, then 1 + ticks of stillness
            ("chase_ticks", "i4"),
        ),
        events=(
            Event("fetched", 0.3, "picked up the right stick"),
            Event("wrong_stick", -1.0, "picked up a stick that would have vanished"),
            Event("chasing", -1.0, "seconds with a stick waiting"),
            Event("thrown", 0.0, "a rest ended in a throw"),
            Event("throw_distance", -0.15, "metres from the stick when it landed"),
            Event("approach", 0.15, "metres gained on the stick"),
            Event("vanished", 0.0, "wrong sticks that vanished"),
            Event("bump", -0.05, "m/s lost to a tree or the fence"),
        ),
        endings=(FETCHED_ALL, OUT_OF_TIME),
        settings=(
            Parameter("top_speed", TOP_SPEED, 2.0, 12.0, "m/s", "how fast the dog can run"),
            Parameter("momentum", MOMENTUM_SECONDS, 0.1, 1.5, "s", "how long the dog takes to turn or stop"),
            Parameter("stage_mix", 0.0, 0.0, 1.0, "", "share of episodes in any stage", training_only=True),
        ),
        score=Score("time chasing", "s", higher_is_better=False) if name == "steady" else TIME_TAKEN,
    )


def peaked_matrices(seeds: Array) -> Array:
    """No self-transitions, and each row's favourite is the next stop of one tour through every state."""
    tour = uniforms(seeds, TOUR, N).argsort(axis=1)
    favourites = np.take_along_axis(np.roll(tour, -1, axis=1), tour.argsort(axis=1), axis=1)
    order = uniforms(seeds, RUNNERS_UP, N * N).reshape(-1, N, N)
    ranks = (order + np.eye(N) - np.eye(N)[favourites]).argsort().argsort()
    peak = PEAKS[(uniforms(seeds, PEAK, N) * len(PEAKS)).astype(int)][..., None]
    return np.select([ranks == 0, ranks == 1, ranks == 2], [peak, 1 - peak - LONG_SHOT, LONG_SHOT])


def steady_matrices(seeds: Array, rounds: Array) -> Array:
    """No two states are equally likely to stay. The rest of a row is split between two others."""
    seeds, rounds, options = seeds[:, None], rounds[:, None], len(STAY_CHANCES)
    stay = STAY_CHANCES[uniform(seeds, STAY, rounds * options + np.arange(options)).argsort()[:, :N, None]]
    order = uniform(seeds, RUNNERS_UP, rounds * N * N + np.arange(N * N)).reshape(-1, N, N)
    ranks = (order - np.eye(N)).argsort().argsort()
    lesser = np.floor((1 - stay) / LONG_SHOT / 3 + 0.5) * LONG_SHOT
    return np.select([ranks == 0, ranks == 1, ranks == 2], [stay, 1 - stay - lesser, lesser])


def length(vectors: Array) -> Array:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def in_the_way(position: Array, course: Array) -> Array:
    """A whisker: it points across `course` at any trunk on it, the longer the sharper the turn to miss it."""
    ahead, trees = unit(course), TREES - position[:, None]
    left = ahead[:, ::-1] * [-1, 1]
    along, across = (trees * ahead[:, None]).sum(axis=2), (trees * left[:, None]).sum(axis=2)
    blocking = (along > 0) & (along < length(course)[:, None]) & (np.abs(across) < TREE_CLEARANCE)
    turns = (np.copysign(TREE_CLEARANCE, across) - across) / np.maximum(along, 0.5) * blocking
    return left * turns.sum(axis=1, keepdims=True)


class FetchWorld(World):
    """All dogs share one park, and pass through each other."""

    def __init__(self, name: str, arenas: int) -> None:
        super().__init__(fetch_spec(name), arenas)
        self.rules = STAGE_NAMES.index(name)

    def _build(self, seeds: Array) -> None:
        space = pymunk.Space()
        space.collision_slop = 0.005
        corners = (HALF_SIZE + 1) * [[-1, -1], [1, -1], [1, 1], [-1, 1]]
        dogs = [pymunk.Body(1.0, float("inf")) for _ in seeds]
        self._origins = np.outer(np.arange(self.arenas) // DOGS_PER_PARK, (PARK_SPACING, 0))
        shapes: list[pymunk.Shape] = []
        for origin in self._origins[::DOGS_PER_PARK]:
            posts = (corners + origin).tolist()
            shapes += (pymunk.Circle(space.static_body, TRUNK_RADIUS, at) for at in (TREES + origin).tolist())
            shapes += (pymunk.Segment(space.static_body, posts[i - 1], posts[i], 1.0) for i in range(4))
        for dog, origin in zip(dogs, self._origins.tolist(), strict=True):
            dog.position = origin
            shapes.append(pymunk.Circle(dog, DOG_RADIUS))
        for shape in shapes:
            shape.elasticity = BOUNCE**0.5
            shape.filter = pymunk.ShapeFilter(group=int(shape.body is not space.static_body))
        space.add(*dogs, *shapes)
        self.physics = Physics(space, dogs)

    def _start(self, rows: Array) -> None:
        state, seeds = self.state, self.state["seed"][rows]
        mixed = uniform(seeds, MIX) < self.parameters["stage_mix"][rows]
        state["rules"][rows] = np.where(mixed, uniform(seeds, MIX, 1) * len(STAGE_NAMES), self.rules)
        state["matrix"][rows] = peaked_matrices(seeds)
        state["site"][rows] = state["chain"][rows] = uniform(seeds, START) * N
        state["belief"][rows] = np.eye(N)[state["chain"][rows]]
        motion = np.zeros((len(rows), 6))
        motion[:, POSITION] = self._origins[rows]
        self.physics.write(rows, motion)
        self._rest(rows)

    def _advance(self, actions: Array) -> None:
        state, timer = self.state, self.state["timer"]
        chasing, effort = timer >= 0, length(actions)
        before = length(SITES[state["site"]] - state["position"])
        self._run(actions * ((state["chewing"] == 0) / np.maximum(effort, 1))[:, None])
        gap = length(SITES[state["site"]] - state["position"])
        self._emit("approach", (before - gap) * chasing)
        self._emit("chasing", chasing * TICK_SECONDS)
        state["chase_ticks"] += chasing
        state["chewing"] -= state["chewing"] > 0
        timer += 1
        if (steady := state["rules"] == STEADY).any():
            self._steady_rules(steady, chasing, effort > STILL)
        if (thrown := ~chasing & (timer == 0)).any():
            self._throw(thrown)
        if (caught := chasing & (gap < REACH) & (state["chewing"] == 0)).any():
            self._catch(caught)
        if self.rules == STEADY:
            state["score"] = state["chase_ticks"] * TICK_SECONDS
        self._end(steady & (state["chase_ticks"] >= to_ticks(STEADY_CLOCK_SECONDS)), OUT_OF_TIME)

    def _run(self, effort: Array) -> None:
        state, parameters = self.state, self.parameters
        push = (effort * parameters["top_speed"][:, None] - state["velocity"]) / parameters["momentum"][
            :, None
        ]
        unhindered = state["velocity"] + push * TICK_SECONDS
        self.physics.step(push)
        motion = self.physics.read()
        state["position"], state["velocity"] = motion[:, POSITION] - self._origins, motion[:, VELOCITY]
        lost = length(state["velocity"] - unhindered)
        self._emit("bump", lost * (lost > 1.0))

    def _steady_rules(self, steady: Array, chasing: Array, moving: Array) -> None:
        state, timer, sitting = self.state, self.state["timer"], self.state["sitting"]
        listening = steady & ~chasing & (timer > to_ticks(COAST_SECONDS - STEADY_REST_SECONDS))
        sitting[:] = np.where(moving, 1, sitting + (sitting > 0)) * listening
        timer[sitting > to_ticks(SIT_SECONDS)] = 0
        wrong = state["sticks"] & (np.arange(N) != state["site"][:, None])
        if wrong.any():
            bitten = wrong & (length(SITES - state["position"][:, None]) < REACH)
            vanished = wrong & ~bitten & (timer >= to_ticks(VANISH_SECONDS))[:, None]
            state["chewing"][bitten.any(axis=1)] = to_ticks(CHEW_SECONDS)
            state["sticks"] &= ~(bitten | vanished)
            self._emit("wrong_stick", bitten.sum(axis=1))
            self._emit("vanished", vanished.sum(axis=1))

    def _throw(self, thrown: Array) -> None:
        state, rows = self.state, np.flatnonzero(thrown)
        seeds, rounds, rules = state["seed"][rows], state["fetched"][rows], state["rules"][rows]
        chain = markov.pick(state["matrix"][rows, state["chain"][rows]], uniform(seeds, NEXT, rounds))
        draws = uniform(seeds[:, None], LANDING, rounds[:, None] * N + np.arange(N))
        several = (draws.argsort().argsort() < STEADY_STICKS) & (rules == STEADY)[:, None]
        steadiest = (state["chances"][rows] * several).argmax(axis=1)
        site = np.choose(rules, (chain, steadiest, markov.pick(LANDINGS[chain], draws[:, 0])))
        expected = markov.advance(state["belief"][rows], state["matrix"][rows])
        belief = markov.condition(expected, LANDINGS.T[site])
        state["belief"][rows] = np.where((rules == FOG)[:, None], belief, np.eye(N)[site])
        state["chain"][rows], state["site"][rows] = chain, site
        state["sticks"][rows] = several | (np.arange(N) == site[:, None])
        self._forecast(rows)
        self._emit("thrown", thrown)
        self._emit("throw_distance", length(SITES[state["site"]] - state["position"]) * thrown)

    def _catch(self, caught: Array) -> None:
        state = self.state
        self._emit("fetched", caught)
        state["fetched"] += caught
        state["sticks"][caught] = False
        state["progress"] = state["fetched"] / STICKS[state["rules"]]
        self._end(state["progress"] >= 1, FETCHED_ALL, success=True)
        self._rest(np.flatnonzero(caught))

    def _rest(self, rows: Array) -> None:
        state = self.state
        seeds, rounds, steady = state["seed"][rows], state["fetched"][rows], state["rules"][rows] == STEADY
        seconds = np.interp(uniform(seeds, REST, rounds), (0, 1), REST_SECONDS)
        state["timer"][rows] = -to_ticks(np.where(steady, STEADY_REST_SECONDS, seconds))
        if steady.any():
            state["matrix"][rows[steady]] = steady_matrices(seeds[steady], rounds[steady])
        self._forecast(rows)

    def _forecast(self, rows: Array) -> None:
        state = self.state
        matrix, rules = state["matrix"][rows], state["rules"][rows]
        expected = markov.advance(state["belief"][rows], matrix)
        by_stage = (expected, matrix.diagonal(axis1=1, axis2=2), expected @ LANDINGS)
        state["chances"][rows] = np.choose(rules[:, None], by_stage)

    def observe(self, state: State) -> Array:
        position, velocity, timer = state["position"], state["velocity"], state["timer"]
        offsets = SITES - position[:, None]
        # Once thrown, a lone stick is certain and a bare site has no chance.
        landed = state["sticks"] * np.where((state["rules"] == STEADY)[:, None], state["chances"], 1)
        chances = np.where((timer < 0)[:, None], state["chances"], landed)
        sites = np.dstack(
            [np.ones_like(chances), chances, state["sticks"], length(offsets) / SCALE, unit(offsets)]
        )
        whisker = in_the_way(position, velocity * WHISKER_SECONDS) * WHISKER_GAIN
        timers = np.column_stack([np.maximum(-timer, 0), state["chewing"]]) * TICK_SECONDS
        parts = (position / SCALE, velocity / SCALE, whisker, timers, state["belief"], state["matrix"], sites)
        return np.hstack([part.reshape(len(state), -1) for part in parts], dtype=np.float32)

    def steer(self, direction: Array, analog: bool = False) -> Array:
        return direction.astype(np.float32)

    def shove(self, direction: Array) -> None:
        for dog in self.physics.bodies:
            dog.apply_impulse_at_local_point((*(direction * SHOVE_SPEED),))
        self.state["velocity"] = self.physics.read()[:, VELOCITY]


# The scripted dog and the keyboard script.

CHASE_GAIN, PARKING_GAIN = 1.5, 4.0  # how hard speed errors are corrected; m/s wanted per metre to go


def run_to(position: Array, velocity: Array, offset: Array, stop: Array) -> Array:
    """The action that covers `offset` round any tree: at full tilt, or braking where `stop` is set."""
    speed = np.where(stop, np.minimum(PARKING_GAIN * length(offset), TOP_SPEED), TOP_SPEED)
    wanted = unit(unit(offset) - in_the_way(position, offset)) * speed[:, None]
    action = (wanted + CHASE_GAIN * (wanted - velocity)) / TOP_SPEED
    return action / np.maximum(length(action), 1)[:, None]


def wait_in_the_centre(world: FetchWorld) -> Array:
    """Never reads the matrix. Of several sticks, it edges towards them all until only one is left."""
    state = world.state
    count = state["sticks"].sum(axis=1, keepdims=True)
    target = state["sticks"] @ SITES / np.maximum(count, 1)
    action = run_to(state["position"], state["velocity"], target - state["position"], count[:, 0] != 1)
    return action.astype(np.float32)


def read_and_run(world: FetchWorld, seen: State, held: Array) -> Array:
    """Heads for the likeliest site, allowing for the keys that it has held since it last saw the dog."""
    position, velocity = seen["position"], seen["velocity"]
    for keys in held:
        effort = keys / np.maximum(length(keys), 1)[:, None]
        position = position + velocity * TICK_SECONDS
        velocity = velocity + (effort * TOP_SPEED - velocity) * TICK_SECONDS / MOMENTUM_SECONDS
    resting = seen["timer"] < 0
    offset = SITES[(seen["chances"] + seen["sticks"]).argmax(axis=1)] - position
    action = run_to(position, velocity, offset, resting)
    keys = np.sign(action) * (np.abs(action) > np.sin(np.pi / 8) * length(action)[:, None])
    return keys * ~(resting & (length(offset - velocity * MOMENTUM_SECONDS) < REACH))[:, None]


GOALS = {
    "park": "Fetch 10 sticks. The matrix says where the next one tends to land: be there first.",
    "steady": "Three sticks land, and only the one likeliest to stay is real. Fetch 6.",
    "fog": "A hidden wind carries the sticks. Follow the belief about it, and fetch 10.",
}


def fetch_stage(name: str) -> Stage:
    return Stage(
        "fetch", name, name.title(), GOALS[name], fetch_spec(name), partial(FetchWorld, name), "fetch"
    )


LEVEL = Level(
    name="fetch",
    title="Fetch",
    blurb="Read a Markov chain, and be there before the stick lands.",
    env_name="Fetch",
    stage_names=STAGE_NAMES,
    stage=fetch_stage,
    script=wait_in_the_centre,
    keyboard_script=read_and_run,
    tip="Find the lit figures of the matrix, and run to the biggest before the stick lands.",
)
