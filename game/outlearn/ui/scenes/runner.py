"""Shows episodes in a scene as time passes. Whatever shows a round being played goes through this."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players import Player
from outlearn.players.pupil import Pupil
from outlearn.sim import TICK_SECONDS, Episode
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes import Figure, SceneOptions, make_scene
from outlearn.ui.scenes.figure import Look
from outlearn.ui.theme import Color
from outlearn.ui.widgets.faces import pupil_color
from outlearn.ui.words import name_words

HURRIED_SPEED = 4
STRAGGLER_TICKS = 400  # how long the ghosts are waited for after the main episode has ended
ON_THE_TICK = 1 - 1e-6  # the `between` that shows the newest tick whole, with the next not yet due

DrawEpisode = Callable[[Painter, Rect, Episode, Figure, Sequence[Figure]], None]


class Participant(NamedTuple):
    """An episode, and the label, colour and face of its figure."""

    episode: Episode
    label: str = ""
    color: Color | None = None
    pupil: Pupil | None = None
    opponent: Look | None = None  # by default, a labelled figure's has its name

    @classmethod
    def as_pupil(cls, episode: Episode, pupil: Pupil) -> "Participant":
        return cls(episode, pupil.name, pupil_color(pupil), pupil)

    def figure(self, time: float = math.inf) -> Figure:
        opponent = self.opponent or Look(name_words(self.episode.opponent_name) if self.label else "")
        return Figure(self.episode.states, time, self.label, self.color, self.pupil, opponent)


def opponent_look(stage: Stage) -> Look | None:
    """For a duel's opponent that has a face of its own."""
    opponent = stage.seating.opponent if stage.spec.is_duel else None
    if isinstance(opponent, Player) and opponent.pupil:
        return Look(opponent.name, pupil_color(opponent.pupil), opponent.pupil)
    return None


class Ticker:
    """Turns frames into ticks, so that neither the frame rate nor the speed changes a result."""

    def __init__(self) -> None:
        self.paused = False
        self.between = 0.0  # how far the picture is from the last tick but one to the last

    def run_ticks(self, seconds: float, tick: Callable[[], object]) -> None:
        due, self.between = divmod(self.between + seconds / TICK_SECONDS, 1)
        for _ in range(int(due)):
            if not self.paused:
                tick()

    def hold(self) -> None:
        """Pause on the newest tick, even in the middle of a frame."""
        self.paused, self.between = True, ON_THE_TICK


class SceneRunner(Ticker):
    """The first of `participants` is the main figure, which the scene reacts to. The others are its ghosts.

    An episode that is already past the runner's `ticks` is only shown, so it may be simulated ahead.
    """

    def __init__(
        self,
        stage: Stage,
        options: Callable[[], SceneOptions],
        after_tick: Callable[[], object] | None = None,
    ) -> None:
        """`options` is asked at each drawing, so that a change of settings shows at once."""
        super().__init__()
        self.scene = make_scene(stage, options())
        self._options, self._after_tick = options, after_tick
        self.participants: Sequence[Participant] = ()
        self.speed = 1.0
        self.ticks = 0
        self.lingered = 0.0  # seconds since it was over, or since the ghosts were given up on

    @property
    def time(self) -> float:
        """The moment on show, in ticks."""
        return round(self.ticks - 1 + self.between, 5)

    @property
    def over(self) -> bool:
        """Whether every episode is shown at its end."""
        return self.between == ON_THE_TICK and self._all_ended()

    def restart(self) -> None:
        """For new episodes. Their first tick is due after one tick's time."""
        self.jump(0)
        self.between = 0.0

    def jump(self, tick: int) -> None:
        """Show a tick that the episodes have reached, without the effects of those before it."""
        self.ticks, self.between, self.lingered = tick, ON_THE_TICK, 0.0
        self.scene.reset()

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def change_speed(self, speeds: Sequence[float], way: int) -> None:
        place = speeds.index(self.speed) + way
        if 0 <= place < len(speeds):
            self.speed = speeds[place]

    def step(self) -> None:
        self.hold()
        self._tick()

    def update(self, seconds: float) -> None:
        """Play on. Effects slow down with the play, but never hurry with it."""
        if self.paused:
            return
        self.run_ticks(seconds * self.speed, self._tick)
        self.scene.update(seconds * min(self.speed, 1))
        waited = self.ticks - self.participants[0].episode.ticks
        if self.over or waited > STRAGGLER_TICKS:
            self.lingered += seconds

    def figures(self) -> list[Figure]:
        time = self.time
        return [each.figure(time) for each in self.participants]

    def draw(self, painter: Painter, rect: Rect, instead: DrawEpisode | None = None) -> None:
        """`instead` draws in the scene's place, as the inspector does."""
        self.scene.options = self._options()
        self.scene.options.hurried = self.speed >= HURRIED_SPEED
        main, *ghosts = self.figures()
        if instead:
            instead(painter, rect, self.participants[0].episode, main, ghosts)
        else:
            self.scene.draw(painter, rect, main, ghosts)

    def _all_ended(self) -> bool:
        return all(episode.outcome and episode.ticks <= self.ticks for episode, *_ in self.participants)

    def _tick(self) -> None:
        if self._all_ended():
            self.between = ON_THE_TICK
            return
        try:
            for episode, *_ in self.participants:
                if episode.ticks <= self.ticks:
                    episode.advance()
        except UserError:
            self.hold()  # or a model that fails would do so in every frame
            raise
        self.ticks += 1
        main = self.participants[0].episode
        if main.ticks >= self.ticks:
            self.scene.react(main.events_at(self.ticks), main.all_states[self.ticks])
        if self._after_tick:
            self._after_tick()
