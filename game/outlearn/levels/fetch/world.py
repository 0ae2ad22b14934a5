"""Fetch's rules over many arenas. Each arena may be playing another of the three stages."""

import numpy as np

from outlearn.levels.fetch import chains, park, rules
from outlearn.levels.fetch.park import REACH, SITES, N, length, unit
from outlearn.levels.fetch.rules import FOG, SCALE, STEADY, to_ticks
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, Array, State, World, markov
from outlearn.sim.physics import POSITION, VELOCITY, plot_origins
from outlearn.sim.seeds import uniform


class FetchWorld(World):
    def __init__(self, name: str, arenas: int) -> None:
        super().__init__(rules.fetch_spec(name), arenas)
        self.rules = rules.STAGE_NAMES.index(name)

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
        state["belief"][rows] = np.eye(N)[state["chain"][rows]]
        motion = np.zeros((len(rows), 6))
        motion[:, POSITION] = self._origins[rows]
        self.physics.write(rows, motion)
        self._rest(rows)

    def _advance(self, actions: Array) -> None:
        state, timer = self.state, self.state["timer"]
        chasing, effort = timer >= 0, length(actions)
        before = length(SITES[state["site"]] - state["position"])
        throttle = np.where(state["chewing"] == 0, 1 / np.maximum(effort, 1), 0)
        self._run(actions * throttle[:, None])
        gap = length(SITES[state["site"]] - state["position"])
        self._emit("approach", (before - gap) * chasing)
        self._emit("chasing", chasing * TICK_SECONDS)
        state["chase_ticks"] += chasing
        state["chewing"] -= state["chewing"] > 0
        timer += 1
        if (steady := state["rules"] == STEADY).any():
            self._throw_once_sitting(steady & ~chasing, moving=effort > rules.STILL)
            self._take_wrong_sticks()
        if (thrown := ~chasing & (timer == 0)).any():
            self._throw(thrown)
        if (caught := chasing & (gap < REACH) & (state["chewing"] == 0)).any():
            self._catch(caught)
        if self.rules == STEADY:
            state["score"] = state["chase_ticks"] * TICK_SECONDS
        self._end(steady & (state["chase_ticks"] >= to_ticks(rules.STEADY_CLOCK_SECONDS)), OUT_OF_TIME)

    def _run(self, effort: Array) -> None:
        state, parameters = self.state, self.parameters
        wanted = effort * parameters["top_speed"][:, None]
        push = (wanted - state["velocity"]) / parameters["momentum"][:, None]
        unhindered = state["velocity"] + push * TICK_SECONDS
        self.physics.step(push)
        motion = self.physics.read()
        state["position"], state["velocity"] = motion[:, POSITION] - self._origins, motion[:, VELOCITY]
        lost = length(state["velocity"] - unhindered)
        self._emit("bump", lost * (lost > 1.0))

    def _throw_once_sitting(self, resting: Array, moving: Array) -> None:
        timer, sitting = self.state["timer"], self.state["sitting"]
        has_coasted = timer > to_ticks(rules.COAST_SECONDS - rules.STEADY_REST_SECONDS)
        sitting[sitting > 0] += 1
        sitting[moving] = 1
        sitting[~(resting & has_coasted)] = 0
        timer[sitting > to_ticks(rules.SIT_SECONDS)] = 0

    def _take_wrong_sticks(self) -> None:
        state, timer = self.state, self.state["timer"]
        wrong = state["sticks"] & (np.arange(N) != state["site"][:, None])
        if wrong.any():
            bitten = wrong & (length(SITES - state["position"][:, None]) < REACH)
            vanished = wrong & ~bitten & (timer >= to_ticks(rules.VANISH_SECONDS))[:, None]
            state["chewing"][bitten.any(axis=1)] = to_ticks(rules.CHEW_SECONDS)
            state["sticks"] &= ~(bitten | vanished)
            self._emit("wrong_stick", bitten.sum(axis=1))
            self._emit("vanished", vanished.sum(axis=1))

    def _throw(self, thrown: Array) -> None:
        state, rows = self.state, np.flatnonzero(thrown)
        seeds, rounds, played = state["seed"][rows], state["fetched"][rows], state["rules"][rows]
        chain = markov.pick(state["matrix"][rows, state["chain"][rows]], uniform(seeds, chains.NEXT, rounds))
        draws = uniform(seeds[:, None], chains.LANDING, rounds[:, None] * N + np.arange(N))
        several = (draws.argsort().argsort() < rules.STEADY_STICKS) & (played == STEADY)[:, None]
        steadiest = (state["chances"][rows] * several).argmax(axis=1)
        site = np.choose(played, (chain, steadiest, markov.pick(chains.LANDINGS[chain], draws[:, 0])))
        expected = markov.advance(state["belief"][rows], state["matrix"][rows])
        belief = markov.condition(expected, chains.LANDINGS.T[site])
        state["belief"][rows] = np.where((played == FOG)[:, None], belief, np.eye(N)[site])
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
        state["progress"] = state["fetched"] / rules.STICKS[state["rules"]]
        self._end(state["progress"] >= 1, rules.FETCHED_ALL, success=True)
        self._rest(np.flatnonzero(caught))

    def _rest(self, rows: Array) -> None:
        state = self.state
        seeds, rounds, steady = state["seed"][rows], state["fetched"][rows], state["rules"][rows] == STEADY
        seconds = np.interp(uniform(seeds, chains.REST, rounds), (0, 1), rules.REST_SECONDS)
        state["timer"][rows] = -to_ticks(np.where(steady, rules.STEADY_REST_SECONDS, seconds))
        if steady.any():
            state["matrix"][rows[steady]] = chains.steady_matrices(seeds[steady], rounds[steady])
        self._forecast(rows)

    def _forecast(self, rows: Array) -> None:
        state = self.state
        matrix, played = state["matrix"][rows], state["rules"][rows]
        expected = markov.advance(state["belief"][rows], matrix)
        by_stage = (expected, matrix.diagonal(axis1=1, axis2=2), expected @ chains.LANDINGS)
        state["chances"][rows] = np.choose(played[:, None], by_stage)

    def observe(self, state: State) -> Array:
        position, velocity, timer = state["position"], state["velocity"], state["timer"]
        offsets = SITES - position[:, None]
        # Once thrown, a lone stick is certain and a bare site has no chance.
        landed = state["sticks"] * np.where((state["rules"] == STEADY)[:, None], state["chances"], 1)
        chances = np.where((timer < 0)[:, None], state["chances"], landed)
        distances = length(offsets) / SCALE
        sites = np.dstack([np.ones_like(chances), chances, state["sticks"], distances, unit(offsets)])
        whisker = park.in_the_way(position, velocity * rules.WHISKER_SECONDS) * rules.WHISKER_GAIN
        timers = np.column_stack([np.maximum(-timer, 0), state["chewing"]]) * TICK_SECONDS
        parts = (position / SCALE, velocity / SCALE, whisker, timers, state["belief"], state["matrix"], sites)
        return np.hstack([part.reshape(len(state), -1) for part in parts], dtype=np.float32)

    def steer(self, direction: Array, analog: bool = False) -> Array:
        return direction.astype(np.float32)

    def shove(self, direction: Array) -> None:
        for dog in self.physics.bodies:
            dog.apply_impulse_at_local_point((*(direction * rules.SHOVE_SPEED),))
        self.state["velocity"] = self.physics.read()[:, VELOCITY]
