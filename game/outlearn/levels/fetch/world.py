"""Fetch's rules over many arenas. Each arena may be playing another of the three stages."""

import numpy as np

from outlearn.levels.fetch import chains, park, rules
from outlearn.levels.fetch.park import REACH, SITE_X, SITE_Y, SITES, N
from outlearn.levels.fetch.rules import FOG, SCALE, STEADY, to_ticks
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, Array, State, World, markov
from outlearn.sim.per_arena import (
    PerArena,
    anywhere,
    at_least,
    index_of_all,
    rows_where,
    side_by_side,
    unbatched,
    where,
)
from outlearn.sim.physics import POSITION, VELOCITY, VX, VY, X, Y, plot_origins
from outlearn.sim.seeds import uniform

_CLOCK_TICKS = int(to_ticks(rules.STEADY_CLOCK_SECONDS))
_COASTED_TICK = int(to_ticks(rules.COAST_SECONDS - rules.STEADY_REST_SECONDS))  # on the timer
_SIT_TICKS = int(to_ticks(rules.SIT_SECONDS))
_VANISH_TICKS = int(to_ticks(rules.VANISH_SECONDS))
_CHEW_TICKS = int(to_ticks(rules.CHEW_SECONDS))
_CERTAIN = np.eye(N)  # by site: the belief that it is that one
_OTHER_SITES = _CERTAIN == 0


class FetchWorld(World):
    def __init__(self, name: str, arenas: int) -> None:
        super().__init__(rules.fetch_spec(name), arenas)
        self.rules = rules.STAGE_NAMES.index(name)
        self._pushes = np.zeros((arenas, 2))

    def _build(self, seeds: Array) -> None:
        self._origins = plot_origins(np.arange(self.arenas) // park.DOGS_PER_PARK, park.PARK_SPACING)
        self.physics = park.build_parks(self._origins)

    def _start(self, rows: Array) -> None:
        state, seeds = self.state, self.state["seed"][rows]
        mixed = uniform(seeds, chains.MIX) < self.parameters["stage_mix"][rows]
        any_stage = uniform(seeds, chains.MIX, 1) * len(rules.STAGE_NAMES)
        state["rules"][rows] = np.where(mixed, any_stage, self.rules)
        state["matrix"][rows] = chains.peaked_matrices(seeds)
        state["site"][rows] = state["chain"][rows] = uniform(seeds, chains.START) * N
        state["belief"][rows] = _CERTAIN[state["chain"][rows]]
        motion = np.zeros((len(rows), 6))
        motion[:, POSITION] = self._origins[rows]
        self.physics.write(rows, motion)
        self._rest(rows)

    def _advance(self, actions: Array) -> None:
        now = self._now
        right, up = actions[self._each, X], actions[self._each, Y]
        resting, chasing, effort = now["timer"] < 0, now["timer"] >= 0, np.hypot(right, up)
        before = self._site_distance()
        throttle = where(now["chewing"] == 0, 1 / at_least(effort, 1), 0)
        self._run(right * throttle, up * throttle)
        gap = self._site_distance()
        self._emit("approach", (before - gap) * chasing)
        self._emit("chasing", where(chasing, TICK_SECONDS, 0))
        now["chase_ticks"] += chasing
        now["chewing"] = at_least(now["chewing"] - 1, 0)
        now["timer"] += 1
        if anywhere(steady := now["rules"] == STEADY):
            self._throw_once_sitting(steady & resting, moving=effort > rules.STILL)
            self._take_wrong_sticks()
        if anywhere(thrown := resting & (now["timer"] == 0)):
            self._throw(thrown)
        if anywhere(caught := chasing & (gap < REACH) & (now["chewing"] == 0)):
            self._catch(caught)
        if self.rules == STEADY:
            now["score"] = np.float64(now["chase_ticks"]) * TICK_SECONDS
        self._end(steady & (now["chase_ticks"] >= _CLOCK_TICKS), OUT_OF_TIME)

    def _site_distance(self) -> PerArena:
        site, position, each = self._now["site"], self.state["position"], self._each
        return np.hypot(SITES[site, X] - position[each, X], SITES[site, Y] - position[each, Y])

    def _run(self, right: PerArena, up: PerArena) -> None:
        each, position, velocity = self._each, self.state["position"], self.state["velocity"]
        top_speed, momentum = self.parameters["top_speed"][each], self.parameters["momentum"][each]
        vx, vy = velocity[each, X], velocity[each, Y]
        push_x, push_y = (top_speed * right - vx) / momentum, (top_speed * up - vy) / momentum
        free_vx, free_vy = vx + push_x * TICK_SECONDS, vy + push_y * TICK_SECONDS
        self._pushes[each, X], self._pushes[each, Y] = push_x, push_y
        self.physics.step(self._pushes)
        motion = self.physics.read()
        position[each, X] = motion[each, X] - self._origins[each, X]
        position[each, Y] = motion[each, Y] - self._origins[each, Y]
        velocity[each, X], velocity[each, Y] = vx, vy = motion[each, VX], motion[each, VY]
        lost = np.hypot(vx - free_vx, vy - free_vy)
        self._emit("bump", lost * (lost > 1.0))

    def _throw_once_sitting(self, resting: PerArena, moving: PerArena) -> None:
        now = self._now
        sitting = where(moving, 1, now["sitting"] + (now["sitting"] > 0))
        now["sitting"] = where(resting & (now["timer"] > _COASTED_TICK), sitting, 0)
        now["timer"] = where(now["sitting"] > _SIT_TICKS, 0, now["timer"])

    def _take_wrong_sticks(self) -> None:
        now, position = self._now, self.state["position"]
        wrong = now["sticks"] & _OTHER_SITES[now["site"]]
        if not anywhere(wrong):
            return
        distances = np.hypot(SITE_X - position[self._each, X], SITE_Y - position[self._each, Y])
        if anywhere(bitten := wrong & unbatched(distances.T < REACH)):
            now["chewing"] = where(bitten.any(axis=-1), _CHEW_TICKS, now["chewing"])
            now["sticks"] &= ~bitten
            self._emit("wrong_stick", bitten.sum(axis=-1))
        if anywhere(late := now["timer"] >= _VANISH_TICKS):
            vanished = wrong & ~bitten & late[..., None]
            now["sticks"] &= ~vanished
            self._emit("vanished", vanished.sum(axis=-1))

    def _throw(self, thrown: PerArena) -> None:
        state, rows = self.state, rows_where(thrown)
        seeds, rounds, played = state["seed"][rows], state["fetched"][rows], state["rules"][rows]
        chain = markov.pick(state["matrix"][rows, state["chain"][rows]], uniform(seeds, chains.NEXT, rounds))
        draws = uniform(seeds[:, None], chains.LANDING, rounds[:, None] * N + np.arange(N))
        several = (draws.argsort().argsort() < rules.STEADY_STICKS) & (played == STEADY)[:, None]
        steadiest = (state["chances"][rows] * several).argmax(axis=1)
        site = np.choose(played, (chain, steadiest, markov.pick(chains.LANDINGS[chain], draws[:, 0])))
        expected = markov.advance(state["belief"][rows], state["matrix"][rows])
        belief = markov.condition(expected, chains.LANDINGS.T[site])
        state["belief"][rows] = np.where((played == FOG)[:, None], belief, _CERTAIN[site])
        state["chain"][rows], state["site"][rows] = chain, site
        state["sticks"][rows] = several | (np.arange(N) == site[:, None])
        self._forecast(rows)
        self._emit("thrown", thrown)
        self._emit("throw_distance", self._site_distance() * thrown)

    def _catch(self, caught: PerArena) -> None:
        now, rows = self._now, rows_where(caught)
        self._emit("fetched", caught)
        now["fetched"] += caught
        self.state["sticks"][rows] = False
        now["progress"] = now["fetched"] / rules.STICKS[now["rules"]]
        self._end(now["progress"] >= 1, rules.FETCHED_ALL, success=True)
        self._rest(rows)

    def _rest(self, rows: Array) -> None:
        state = self.state
        seeds, rounds, steady = state["seed"][rows], state["fetched"][rows], state["rules"][rows] == STEADY
        seconds = np.interp(uniform(seeds, chains.REST, rounds), (0, 1), rules.REST_SECONDS)
        state["timer"][rows] = -to_ticks(np.where(steady, rules.STEADY_REST_SECONDS, seconds))
        if anywhere(steady):
            state["matrix"][rows[steady]] = chains.steady_matrices(seeds[steady], rounds[steady])
        self._forecast(rows)

    def _forecast(self, rows: Array) -> None:
        state = self.state
        matrix, played = state["matrix"][rows], state["rules"][rows]
        expected = markov.advance(state["belief"][rows], matrix)
        by_stage = (expected, matrix.diagonal(axis1=1, axis2=2), expected @ chains.LANDINGS)
        state["chances"][rows] = np.choose(played[:, None], by_stage)

    def observe(self, state: State) -> Array:
        parts = (
            _dog_readings(state),
            state["belief"],
            state["matrix"].reshape(-1, N * N),
            _site_readings(state),
        )
        return np.ascontiguousarray(np.concatenate(parts, axis=1))

    def steer(self, direction: Array, analog: bool = False) -> Array:
        return direction.astype(np.float32)

    def shove(self, direction: Array) -> None:
        for dog in self.physics.bodies:
            dog.apply_impulse_at_local_point((*(direction * rules.SHOVE_SPEED),))
        self.state["velocity"] = self.physics.read()[:, VELOCITY]


def _dog_readings(state: State) -> Array:
    each = index_of_all(len(state))
    x, y = state["position"][each, X], state["position"][each, Y]
    vx, vy = state["velocity"][each, X], state["velocity"][each, Y]
    whisker_x, whisker_y = park.whisker(x, y, vx * rules.WHISKER_SECONDS, vy * rules.WHISKER_SECONDS)
    return side_by_side(
        x / SCALE,
        y / SCALE,
        vx / SCALE,
        vy / SCALE,
        whisker_x * rules.WHISKER_GAIN,
        whisker_y * rules.WHISKER_GAIN,
        np.float64(at_least(-state["timer"][each], 0)) * TICK_SECONDS,
        np.float64(state["chewing"][each]) * TICK_SECONDS,
    )


def _site_readings(state: State) -> Array:
    """SITE_READINGS for one site after another. They are worked out as [site, arena]."""
    each = index_of_all(len(state))
    sticks, chances = state["sticks"].T, state["chances"].T
    # Once thrown, a lone stick is certain and a bare site has no chance.
    landed = sticks * where(state["rules"][each] == STEADY, chances, np.float32(1))
    chances = where(state["timer"][each] < 0, chances, landed)
    right, up = SITE_X - state["position"][each, X], SITE_Y - state["position"][each, Y]
    distances = np.hypot(right, up)
    lengths = np.maximum(distances, 1e-9)
    sites = np.empty((len(rules.SITE_READINGS), N, len(state)), np.float32)
    for index, reading in enumerate((1, chances, sticks, distances / SCALE, right / lengths, up / lengths)):
        sites[index] = reading
    return sites.T.reshape(len(state), -1)
