"""What every level's scene offers to the screens, and what it has to provide."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from arcade.types import Rect

from outlearn.levels import Stage
from outlearn.sim import Array, State, World
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, Sound
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.painter import Painter, current_painter
from outlearn.ui.scenes.particles import Particles
from outlearn.ui.scenes.shapes import Color
from outlearn.ui.theme import faded

CONFETTI = (theme.YOU, theme.TEXT, *theme.GHOSTS)
GHOST_OPACITY = 0.62
TAG_TEXT_SIZE = 13
TAG_WIDTH = 10  # at most, in text sizes
POINTER_REACH = 0.3  # of the rectangle's shorter side, from the centre to full input
MAX_TRACE_POINTS = 400


@dataclass
class SceneOptions:
    reduced_motion: bool = False  # no particles, shaking or drifting scenery
    flat_view: bool = False
    audible: bool = False
    text_scale: float = 1.0


@dataclass(frozen=True)
class Senses:
    """What the main figure's player perceives, and what its model makes of it."""

    observation: Array
    outputs: Mapping[str, Array]  # for this one observation; empty if the player is not a model
    world: World  # the player's own, which may sense otherwise than the scene's stage
    # The model's outputs, a row each, for any state records.
    probe: Callable[[State], Mapping[str, Array]] | None = None


class Scene(ABC):
    """Draws a stage from state records alone, into any rectangle."""

    def __init__(self, stage: Stage, options: SceneOptions) -> None:
        self.stage = stage
        self.options = options
        self.clock = 0.0  # seconds of cosmetic time
        self.particles = Particles()  # in the level's units; `paint` draws them
        self._confetti = Particles()
        self._ended_at: dict[tuple[str, int, int], float] = {}
        self._tags: list[tuple[float, float, Figure, float]] = []

    # What a level provides.

    @abstractmethod
    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        """Cover all of `painter.rect`, with the main figure on top of the ghosts."""

    @abstractmethod
    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        """Whole runs side by side, as paths or curves, in the figures' colours.

        The first is the main figure. It goes on top, and whatever shows one run's state shows its state.
        """

    def paint_senses(self, painter: Painter, main: Figure, senses: Senses) -> None:  # noqa: B027
        """What the policy senses, on top of `paint` and with the `look` that it left."""

    def react(self, events: Mapping[str, float], record: np.void) -> None:  # noqa: B027
        """Sound and particles for one tick of the main figure: its events, and the state that they led to."""

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        """The (right, up) for `World.steer` that a pointer at (x, y) asks for."""
        reach = POINTER_REACH * min(rect.width, rect.height)
        return np.clip(np.array([x - rect.x, y - rect.y]) / reach, -1, 1)

    # What screens call, besides `react` and `pointer_direction`.

    def draw(
        self, rect: Rect, main: Figure, ghosts: Sequence[Figure] = (), senses: Senses | None = None
    ) -> None:
        with current_painter().inside(rect) as painter:
            self.paint(painter, main, ghosts)
            if senses:
                self.paint_senses(painter, main, senses)
            painter.look()
            self._paint_tags(painter)
            painter.look(rect.x, rect.bottom, rect.height)
            self._confetti.draw(painter)

    def draw_trace(self, rect: Rect, figures: Sequence[Figure]) -> None:
        with current_painter().inside(rect) as painter:
            self.paint_trace(painter, figures)

    def update(self, seconds: float) -> None:
        """Let cosmetic time pass. Keep calling it after a run ends, for the ending plays out in it."""
        self.clock += seconds
        self.particles.update(seconds)
        self._confetti.update(seconds)

    def reset(self) -> None:
        """Forget the effects of the last run, on a restart or a jump in a replay."""
        self.particles.clear()
        self._confetti.clear()
        self._ended_at.clear()

    def celebrate(self) -> None:
        """The victory moment: confetti from both lower corners."""
        if self.options.reduced_motion:
            return
        for side in (-1, 1):
            self._confetti.burst(
                (0.6 * side, 0.0), CONFETTI, count=90, speed=3.4, size=0.026, life=3.0,
                heading=math.pi / 2 + 0.4 * side, spread=0.9, gravity=0.9, drag=2.6, spin=9.0,
            )  # fmt: skip

    # What a level's scene calls.

    def play(self, sound: Sound, volume: float = 1.0, pitch: float = 1.0) -> None:
        if self.options.audible:
            SPEAKER.play(sound, volume, pitch)

    def hum(self, sound: Sound, volume: float, pitch: float = 1.0) -> None:
        if self.options.audible:
            SPEAKER.hum(sound, volume, pitch)

    def burst(self, position: Sequence[float] | Array, colors: Sequence[Color], **style: float) -> None:
        """`Particles.burst`, unless motion is reduced."""
        if not self.options.reduced_motion:
            self.particles.burst(position, colors, count=int(style.pop("count")), **style)

    @property
    def sway(self) -> float:
        """The clock for motion that is only decoration; it stands still when motion is reduced."""
        return 0.0 if self.options.reduced_motion else self.clock

    def since_end(self, figure: Figure) -> float:
        """Seconds for which the figure has been shown at its end; 0 while it plays."""
        if not figure.ended:
            return 0.0
        key = (figure.label, int(figure.record["seed"]), int(figure.record["tick"]))
        if key not in self._ended_at and len(self._ended_at) > 64:
            del self._ended_at[next(iter(self._ended_at))]
        return self.clock - self._ended_at.setdefault(key, self.clock)

    def tag(self, painter: Painter, x: float, y: float, figure: Figure, opacity: float = 1.0) -> None:
        """Show the figure's label just above this point, on top of everything and clear of other labels."""
        if figure.label and opacity > 0:
            self._tags.append((*painter.place(x, y), figure, opacity))

    def _paint_tags(self, painter: Painter) -> None:
        size, rect = TAG_TEXT_SIZE * self.options.text_scale, painter.rect
        height = 1.4 * size
        taken: list[tuple[float, float, float]] = []
        for x, y, figure, opacity in reversed(self._tags):
            width = min(painter.text_width(figure.label, size), TAG_WIDTH * size) + size
            x = min(max(x, rect.left + width / 2), rect.right - width / 2)
            y = min(y + height / 2, rect.top - height / 2)
            for other_x, other_y, other_width in sorted(taken, key=lambda place: place[1]):
                if abs(x - other_x) < (width + other_width) / 2 and abs(y - other_y) < height:
                    y = other_y + height + 1
            taken.append((x, y, width))
            painter.box(x, y, width, height, faded(color_of(figure), 0.85 * opacity), radius=height)
            painter.text(figure.label, x, y, size, faded(theme.INK, opacity), room=TAG_WIDTH * size)
        self._tags.clear()


def color_of(figure: Figure) -> Color:
    return (figure.color or theme.YOU)[:3]


def thinned(states: State) -> State:
    """Few enough records to draw a whole run, the first and last among them."""
    return states[np.linspace(0, len(states) - 1, min(len(states), MAX_TRACE_POINTS)).astype(int)]


def fit(painter: Painter, width: float, height: float, x: float = 0.0, y: float = 0.0) -> float:
    """Look at `width` by `height` units round (x, y), as large as they fit. Returns the scale."""
    rect = painter.rect
    scale = min(rect.width / width, rect.height / height)
    painter.look(rect.x - x * scale, rect.y - y * scale, scale)
    return scale
