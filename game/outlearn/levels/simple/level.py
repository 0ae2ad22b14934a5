"""The class that a level in one file is written against."""

import math
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

import pymunk

from outlearn.sim import TICK_SECONDS

Touchable = pymunk.Shape | pymunk.Body | Iterable[pymunk.Shape | pymunk.Body]


class _Elapsed:
    """Worked out when it is asked for. Unlike a property, it lets a level use the name for something else."""

    def __get__(self, level: "SimpleLevel | None", kind: type) -> float:
        return 0.0 if level is None else level._round.ticks * TICK_SECONDS


class SimpleLevel:
    """A level of ordinary Pymunk. Subclass it, declare `actions`, and write `start`, `observe` and `tick`.

    Each round gets an instance of its own. The subclass's name is the level's title, and the first paragraph
    of its docstring is the goal that a player reads.
    """

    actions: ClassVar[Mapping[str, Any]] = {}
    """By name, either a value for each held direction, as in `{None: 0, "left": -1, "right": 1}`, or the
    directions at the two ends of a continuous axis from -1 to 1, as in `("left", "right")`."""

    rewards: ClassVar[Mapping[str, float]] = {"won": 1.0, "lost": -1.0}
    """The weight of each event. The parameter `reward_NAME` changes one."""

    parameters: ClassVar[Mapping[str, tuple[float, float, float]]] = {}
    """Each one's default, least and most. It becomes an attribute, and is whole if all three are."""

    seconds: ClassVar[float] = 20
    """The time limit of a round."""

    decision_period: ClassVar[int] = 4
    """The ticks, of 0.02 s each, for which an agent holds an action."""

    substeps: ClassVar[int] = 1
    """The steps of the physics in one tick. More keep fast bodies from passing through thin walls."""

    score_unit: ClassVar[str] = ""
    """Such as "coins". With one, `score` decides between two wins. With none, the quicker is better."""

    lower_score_wins: ClassVar[bool] = False

    most_things: ClassVar[int] = 8
    """The entries that an agent senses of an observed list of dicts. Later ones are left out."""

    needs_memory: ClassVar[bool] = False
    """Set it if the level hides what it has shown. An agent is then trained with a memory."""

    most_bodies: ClassVar[int | None] = None
    """How many can be drawn. By default there is room for twice those of a start, and at least 32."""

    view_width: ClassVar[float | None] = None
    """How much the camera shows as it follows the player. By default it chooses for itself."""

    seats: ClassVar[int] = 1
    """With 2, `observe` and `tick` take the seat, 0 or 1, first. Each win is then a point in a match."""

    points_to_win: ClassVar[int] = 3

    space: pymunk.Space
    random: Random
    elapsed = _Elapsed()
    """The seconds since `start`."""

    score = 0.0
    progress = 0.0
    """How far the player has got, from 0 to 1. It decides between two rounds that were both lost."""

    message = ""
    """A line for the player, shown over the scene."""

    player: Any = None
    """The body that wears the player's colour, or a list with one for each seat. By default, the first."""

    _file: ClassVar[str] = ""
    _round: Any  # the `Round` that plays it

    def start(self, random: Random) -> None:
        """Lay out a round in the empty `self.space`. Take all that is left to chance from `random`."""
        raise NotImplementedError

    if TYPE_CHECKING:  # their arguments depend on the level
        observe: Callable[..., Any]
        tick: Callable[..., None]
    else:

        def observe(self):
            """What the agent senses: a dict of numbers, of vectors, and of lists of dicts of those."""
            raise NotImplementedError

        def tick(self, **actions):
            """Apply the actions, which come by name, and the rules. The physics then moves on by 0.02 s."""
            raise NotImplementedError

    def time_up(self) -> None:
        """Called if the time limit comes first. Call `win` here in a level that is about lasting."""

    def emit(self, event: str, amount: float = 1.0, seat: int | None = None) -> None:
        """Add `amount` times the event's weight to the reward. `seat` is by default the one in `tick`."""
        playing = self._round
        try:
            (playing.own_events if seat is None else playing.events[seat])[event] += amount
        except KeyError:
            raise playing.cannot_emit(event) from None

    def win(self, event: str = "won", sentence: str = "", seat: int | None = None) -> None:
        """End the round as a success, emit `event`, and tell the player `sentence`."""
        self._round.end(event, sentence, seat, success=True)

    def lose(self, event: str = "lost", sentence: str = "", seat: int | None = None) -> None:
        """End the round as a failure, emit `event`, and tell the player `sentence`."""
        self._round.end(event, sentence, seat, success=False)

    def on_touch(self, first: Touchable, second: Touchable, callback: Callable[[], object]) -> None:
        """Call `callback` whenever the two begin to touch, before they bounce.

        Each is a shape, a body or a list of those.
        """
        self._round.watch(first, second, callback)

    def rays(
        self,
        body: pymunk.Body,
        count: int,
        length: float,
        spread: float = math.tau,
        heading: float = 0.0,
        ignore: Iterable[pymunk.Body] = (),
    ) -> list[float]:
        """How far each ray from `body` gets, from 0 to 1, where 1 is all of `length`.

        They fan out over `spread` radians around `heading`, and turn with the body. They pass through
        sensors, the body itself, and those in `ignore`.
        """
        origin, unseen, everything = body.position, {body, *ignore}, pymunk.ShapeFilter()
        gap = spread / (count if spread >= math.tau else max(count - 1, 1))
        first = body.angle + heading - (0 if spread >= math.tau else gap * (count - 1) / 2)
        reaches = []
        for index in range(count):
            angle = first + index * gap
            end = origin.x + length * math.cos(angle), origin.y + length * math.sin(angle)
            hits = self.space.segment_query(origin, end, 0, everything)
            solid = (
                hit.alpha for hit in hits if hit.shape and not (hit.shape.sensor or hit.shape.body in unseen)
            )
            reaches.append(min(solid, default=1.0))
        return reaches
