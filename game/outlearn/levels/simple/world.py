"""A simple level as a `World`. Each arena is an instance of the level, with a space of its own."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import chain
from random import Random
from typing import Any, Self

import numpy as np

from outlearn.errors import UserError
from outlearn.levels.simple.declarations import Rules
from outlearn.levels.simple.description import MAX_NUMBER, Description
from outlearn.levels.simple.drawing import Drawing, Sketcher, StoredDrawings, joined_to
from outlearn.levels.simple.mistakes import CAUGHT, blame, mistake_in
from outlearn.levels.simple.round import Round
from outlearn.levels.stage import needs_file
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, TIME_TAKEN, Array, Spec, State, World
from outlearn.sim.actions import POINTING, STICK_THRESHOLD
from outlearn.sim.outcome import encoded_words

SHOVE_SIZES = 2.0  # the speed of a shove, in the player's own widths a second
DRAWINGS = "drawings"  # the layout's key
_NUMBERS = int, float, np.number


class DescribedWorld(World):
    """What needs none of the level's code: enough to show a recording, and to learn from it."""

    def __init__(self, description: Description, spec: Spec, arenas: int) -> None:
        super().__init__(spec, arenas, rows_each=spec.seats)
        self._description = description
        self._ways = [
            np.array([POINTING[way] if way else (0, 0) for way in ways]).T
            for ways in description.actions.values()
        ]

    def observe(self, state: State) -> Array:
        return state["observation"].copy()

    def steer(self, direction: Array, analog: bool = False) -> Array:
        shares = [np.maximum(direction @ ways, 0) for ways in self._ways]
        if self._description.continuous:
            return np.column_stack([each[:, 1] - each[:, 0] for each in shares]).astype(np.float32)
        choices = [each.argmax(axis=1) * (each.max(axis=1) > STICK_THRESHOLD) for each in shares]
        return np.column_stack(choices).reshape(-1, *self.spec.action_shape)

    def _build(self, seeds: Array) -> None:
        """Arenas share nothing."""

    def _start(self, rows: Array) -> None:
        """A recording brings every state."""

    def _advance(self, actions: Array) -> None:
        raise needs_file(self._description.title)

    def shove(self, direction: Array) -> None:
        raise needs_file(self._description.title)


class RunningWorld(DescribedWorld):
    """What one seat and two share. The level's own code is most of the cost, so this is plain Python."""

    def __init__(self, rules: Rules, spec: Spec, arenas: int) -> None:
        super().__init__(rules.description, spec, arenas)
        self._rules, self._event_names = rules, list(rules.description.rewards)
        self._rounds: dict[int, Round] = {}  # by arena, as are the next two
        self._sketchers: dict[int, Sketcher] = {}
        self._drawings: dict[int, dict[int, Drawing]] = {}
        self._is_drawn = True
        # The arguments of `tick` for each discrete action, by its place in the grid of all choices.
        self._strides = np.cumprod((1, *spec.branches[:0:-1]))[::-1]
        self._decoded: dict[int, dict[str, Any]] = {}

    @abstractmethod
    def _play(self, actions: list[dict[str, Any]], ticks: int) -> dict[int, list[float]]:
        """Returns the events of each row that was still playing."""

    def skip_pictures(self) -> None:
        self._is_drawn = False

    def share_with(self, original: Self) -> None:
        self.spec, self._rules = original.spec, original._rules

    def layout(self) -> dict[str, Any]:
        return {DRAWINGS: StoredDrawings.of(self._drawings[0].values())} if self._drawings else {}

    def step(self, actions: Array, ticks: int | None = None) -> Array:
        events = np.zeros(self._events.shape)
        amounts = self._guarded(self._play, self._decode(actions), ticks or self.spec.decision_period)
        if amounts:
            rows = list(amounts)
            events[:, slice(None) if len(rows) == len(self.state) else rows] = self._checked(amounts).T
            self._guarded(self._publish, rows)
        return events

    def shove(self, direction: Array) -> None:
        pushes = np.broadcast_to(direction, (self.arenas, 2)).tolist()
        for arena, playing in self._rounds.items():
            space, (right, up) = playing.level.space, pushes[arena]
            for player in playing.players()[:1]:
                width = max((shape.bb.right - shape.bb.left for shape in player.shapes), default=1)
                speed = SHOVE_SIZES * width
                for body in joined_to(player, space.constraints):
                    body.velocity += speed * right, speed * (-up if space.gravity.y > 0 else up)

    def _start(self, rows: Array) -> None:
        seats, seeds = self.spec.seats, self.state["seed"]
        for row in rows[::seats].tolist():
            self._drawings.pop(row // seats, None)
            self._guarded(self._begin_round, row // seats, Random(seeds.item(row)))
        self._guarded(self._publish, rows.tolist())

    def _begin_round(self, arena: int, random: Random) -> None:
        playing = Round(self._rules.kind, self._event_names, random, self._attributes(arena))
        self._rounds[arena], playing.is_drawn = playing, self._is_drawn
        if self._is_drawn:
            self._sketchers[arena] = Sketcher(playing.level.space, self._description.most_bodies)

    def _retune(self, rows: Array) -> None:
        for arena, playing in self._rounds.items():
            vars(playing.level).update(self._attributes(arena))

    def _attributes(self, arena: int) -> dict[str, float]:
        values = self._values[:, arena * self.spec.seats].tolist()
        return self._rules.attributes(dict(zip(self.spec.parameters, values, strict=True)))

    def _guarded(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return work(*arguments)
        except MemoryError:
            raise
        except CAUGHT as error:
            raise blame(error, self._rules.kind._file) from error

    def _decode(self, actions: Array) -> list[dict[str, Any]]:
        """The arguments of `tick`, for each row."""
        rows = actions.reshape(len(self.state), -1)
        if self._description.continuous:
            names = self._description.actions
            return [dict(zip(names, row, strict=True)) for row in rows.tolist()]
        known = self._decoded
        return [
            known.get(place) or self._decode_choices(int(place)) for place in rows.dot(self._strides).tolist()
        ]

    def _decode_choices(self, place: int) -> dict[str, Any]:
        pairs = zip(self._rules.choices, np.unravel_index(place, self.spec.branches), strict=True)
        return self._decoded.setdefault(place, {name: values[choice] for (name, values), choice in pairs})

    def _checked(self, amounts: dict[int, list[float]]) -> Array:
        events = _table(list(amounts.values()))
        if not _is_within_limit(events):
            row, column = np.argwhere(~(np.abs(events) <= MAX_NUMBER))[0]
            for playing in self._rounds.values():
                playing.check_masses()
            problem = f"emit() was given {events[row, column]:g} for {self._event_names[column]!r}."
            raise mistake_in(self._rules.kind, "tick", f"{problem} Give a number up to {MAX_NUMBER:,.0f}.")
        return events

    def _publish(self, rows: list[int]) -> None:
        """Bring these rows of the state up to date with their levels."""
        rounds, senses = self._rounds, self._rules.senses
        if self.spec.is_duel:
            observed = [rounds[row // 2].level.observe(row % 2) for row in rows]
        else:
            observed = [rounds[row].level.observe() for row in rows]
        try:
            numbers = _table(list(map(senses.flatten, observed)))
            is_sound = numbers.size == len(rows) * len(senses.columns) and _is_within_limit(numbers)
        except (KeyError, TypeError, ValueError, UserError):
            is_sound = False
        if not is_sound:
            numbers = self._diagnosed(observed)
        self.state["observation"][slice(None) if len(rows) == len(self.state) else rows] = numbers
        if self._is_drawn:
            for row in rows:
                self._picture(row)

    def _diagnosed(self, observed: Sequence[Any]) -> Array:
        """The slow way, which names what is wrong. Numbers that are only too large are held at the limit."""
        for playing in self._rounds.values():
            playing.check_masses()
        try:
            for each in observed:
                self._rules.senses.check(each)
        except UserError as error:
            raise mistake_in(self._rules.kind, "observe", str(error)) from error
        return np.clip(list(map(self._rules.senses.flatten, observed)), -MAX_NUMBER, MAX_NUMBER)

    def _picture(self, row: int) -> None:
        arena, seat = divmod(row, self.spec.seats)
        playing, sketcher, record = self._rounds[arena], self._sketchers[arena], self.state[row]
        drawing = sketcher.look(playing.players())
        self._drawings.setdefault(arena, {})[drawing.key] = drawing
        record["drawing"], record["seat"] = drawing.key, seat
        pushes = [(push.x, sketcher.up * push.y) for push in playing.pushes]
        for field, values in (("poses", sketcher.poses()), ("pushes", pushes)):
            if values:
                # Unlike `clip`, these turn NaN into a number too.
                record[field][: len(values)] = np.fmax(np.fmin(values, MAX_NUMBER), -MAX_NUMBER)
        ends, message = playing.ends.values(), playing.level.message
        words = next(iter(ends)).sentence if ends else "" if record["ending"] else message
        record["words"] = encoded_words(words if isinstance(words, str) else "")


class SimpleWorld(RunningWorld):
    """For one seat."""

    def __init__(self, rules: Rules, spec: Spec, arenas: int) -> None:
        super().__init__(rules, spec, arenas)
        self._ending_codes = {ending.name: spec.ending_code(ending) for ending in spec.endings}

    def stop(self) -> None:
        for row in np.flatnonzero(~self.ended).tolist():
            self._note_standing(row)
        super().stop()

    def _play(self, actions: list[dict[str, Any]], ticks: int) -> dict[int, list[float]]:
        amounts, most, rounds, is_drawn = {}, self.spec.max_ticks, self._rounds, self._is_drawn
        clock = self.state["tick"].tolist()
        for row, ending in enumerate(self.state["ending"].tolist()):
            if not ending:
                playing, left = rounds[row], most - clock[row]
                playing.play(actions[row], ticks if ticks < left else left)
                clock[row] = playing.ticks
                if playing.ends or left <= ticks:
                    self._finish(row, playing)
                elif is_drawn:
                    self._note_standing(row)
                amounts[row] = playing.take_events(0)
        self.state["tick"] = clock
        return amounts

    def _finish(self, row: int, playing: Round) -> None:
        """A round that is won by lasting still ends by the time limit, so a learner looks beyond it."""
        state, ran_out = self.state, not playing.ends
        if ran_out:
            playing.level.time_up()
        success, event, sentence = playing.ends.get(0, (False, "", ""))
        self._note_standing(row)
        state["ending"][row] = self._ending_codes[OUT_OF_TIME.name if ran_out else event]
        if sentence:
            state["words"][row] = encoded_words(sentence)
        if success:
            state["success"][row] = state["progress"][row] = 1

    def _note_standing(self, row: int) -> None:
        playing = self._rounds[row]
        progress, score = playing.level.progress, playing.level.score
        if isinstance(progress, _NUMBERS) and math.isfinite(progress):
            self.state["progress"][row] = min(max(progress, 0), 1)
        if self.spec.score is TIME_TAKEN:
            score = playing.ticks * TICK_SECONDS
        elif not (isinstance(score, _NUMBERS) and abs(score) <= MAX_NUMBER):
            problem = f"self.score is {score!r}. Make it a number up to {MAX_NUMBER:,.0f}."
            raise mistake_in(self._rules.kind, "tick", problem)
        self.state["score"][row] = score


def _table(rows: Sequence[Sequence[float]]) -> Array:
    """About twice as fast as `np.array`, which looks at every number for its shape first."""
    return np.fromiter(chain.from_iterable(rows), float).reshape(len(rows), -1)


def _is_within_limit(numbers: Array) -> bool:
    """Not if any is NaN."""
    return bool(np.maximum.reduce(np.abs(numbers), axis=None, initial=0) <= MAX_NUMBER)
