"""What every level's scene offers to the screens, and what it has to provide."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from outlearn.levels import Stage
from outlearn.sim import Array, State, World
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, Sound
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.particles import Particles
from outlearn.ui.theme import Color, faded
from outlearn.ui.widgets.faces import Mood, mood_after, paint_face

CONFETTI = (theme.YOU, theme.TEXT, *theme.GHOSTS)
GHOST_OPACITY, GHOST_FACE_OPACITY = 0.62, 0.85
FACE_SHARE, SMALLEST_FACE = 0.028, 9  # a face's radius: of the picture's height, and at least
TAG_STYLE = theme.Style(13, str(theme.BOLD_FONT))
TAG_WIDTH, TAG_HEIGHT = 130, 18  # of its words at most, and of its plate, at the normal text size
POINTER_REACH = 0.3  # of the rectangle's shorter side, from the centre to full input
MAX_TRACE_POINTS = 400


@dataclass
class SceneOptions:
    reduced_motion: bool = False  # no particles, shaking or drifting scenery
    flat_view: bool = False
    audible: bool = False
    hurried: bool = False  # shown so fast that scenery which sways with the play would only flicker
    small: bool = False  # one of many in a grid, where fine detail would cost time and could not be seen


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
        self._ended_at: dict[tuple[Color | None, int, int], float] = {}
        self._tags: list[tuple[float, float, Figure, float]] = []
        self._faces: dict[Figure, tuple[float, float, float]] = {}  # the place and radius of each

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
        """What the policy senses, on top of `paint` and with the camera that it left."""

    def react(self, events: Mapping[str, float], record: np.void) -> None:  # noqa: B027
        """Sound and particles for one tick of the main figure: its events, and the state that they led to."""

    def replay_ticks(self, record: np.void) -> int:
        """How far back a match should replay from this state, such as to the shot before a goal."""
        return 0

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        """The (right, up) for `World.steer` that a pointer at (x, y) asks for."""
        reach = POINTER_REACH * min(rect.width, rect.height)
        return np.clip(np.array(rect.from_center(x, y)) / reach, -1, 1)

    # What screens call, besides `react` and `pointer_direction`.

    def draw(
        self,
        painter: Painter,
        rect: Rect,
        main: Figure,
        ghosts: Sequence[Figure] = (),
        senses: Senses | None = None,
    ) -> None:
        with painter.inside(rect) as clipped:
            self.paint(clipped, main, ghosts)
            if senses:
                self.paint_senses(clipped, main, senses)
            clipped.reset_camera()
            self._paint_faces(clipped, main)
            self._paint_tags(clipped)
            clipped.set_camera(rect.center[0], rect.bottom, rect.height)
            self._confetti.draw(clipped)

    def draw_trace(self, painter: Painter, rect: Rect, figures: Sequence[Figure]) -> None:
        with painter.inside(rect) as clipped:
            self.paint_trace(clipped, figures)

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
        key = (figure.color, int(figure.record["seed"]), int(figure.record["tick"]))
        if key not in self._ended_at and len(self._ended_at) > 64:
            del self._ended_at[next(iter(self._ended_at))]
        return self.clock - self._ended_at.setdefault(key, self.clock)

    def tag(self, painter: Painter, x: float, y: float, figure: Figure, opacity: float = 1.0) -> None:
        """Show the figure's label just above this point, on top of everything and clear of other labels.

        A pupil's face goes there too, unless `wear_face` has placed it.
        """
        x, y = painter.place(x, y)
        if figure.pupil and figure not in self._faces:
            radius = max(FACE_SHARE * painter.rect.height, SMALLEST_FACE)
            y = max(y, painter.rect.y + 2.5 * radius + TAG_HEIGHT)
            self._faces[figure] = x, y - radius, radius
            y -= 2.5 * radius
        if figure.label and opacity > 0:
            self._tags.append((x, y, figure, opacity))

    def wear_face(self, x: float, y: float, radius: float, figure: Figure) -> None:
        """Put a pupil's face on its body, which lies here in the layout. Call it before `tag`."""
        if figure.pupil:
            self._faces[figure] = x, y, radius

    def _paint_faces(self, painter: Painter, main: Figure) -> None:
        for figure, place in self._faces.items():
            assert figure.pupil
            mood = mood_after(figure.has_won) if figure.ended else Mood.CALM
            opacity = 1.0 if figure is main or figure.is_opponent else GHOST_FACE_OPACITY
            paint_face(painter, *place, figure.pupil, mood, opacity)

    def _paint_tags(self, painter: Painter) -> None:
        rect, height = painter.rect, TAG_HEIGHT * painter.text_scale
        taken = [Rect.around(x, y, 2 * radius, 2 * radius) for x, y, radius in self._faces.values()]
        for x, y, figure, opacity in reversed(self._tags):
            width = min(painter.measure(figure.label, TAG_STYLE), TAG_WIDTH * painter.text_scale) + 14
            left = min(max(x - width / 2, rect.x), rect.right - width)
            plate = Rect(left, max(y - height, rect.y), width, height)
            for other in sorted(taken, key=lambda other: -other.y):
                if plate.overlaps(other):
                    plate = plate._replace(y=other.y - height - 1)
            taken.append(plate)
            paint_tag(painter, plate, figure.label, color_of(figure), opacity)
        self._tags.clear()
        self._faces.clear()


def paint_tag(painter: Painter, plate: Rect, text: str, color: Color, opacity: float = 1.0) -> None:
    painter.box(plate, faded(color, 0.85 * opacity), plate.height)
    painter.text(plate.inset(6, 0), text, TAG_STYLE, faded(theme.INK, opacity), "center")


def color_of(figure: Figure) -> Color:
    return (figure.color or theme.YOU)[:3]


def thinned(states: State) -> State:
    """Few enough records to draw a whole run, the first and last among them."""
    return states[np.linspace(0, len(states) - 1, min(len(states), MAX_TRACE_POINTS)).astype(int)]
