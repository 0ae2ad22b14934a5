"""The pupil as screens show it."""

from collections.abc import Callable, Sequence

from outlearn.coaching.pupil_exam import pupil_medals
from outlearn.levels import Stage
from outlearn.players import Player
from outlearn.players.pupil import Pupil, load_pupil
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Button
from outlearn.ui.widgets.faces import Mood, paint_face, pupil_color
from outlearn.ui.widgets.medals import paint_medal_row
from outlearn.ui.window import GameWindow


class PupilButton(Button):
    """A large button with the pupil's face, and a line of small print."""

    def __init__(self, rect: Rect, text: str, on_press: Callable[[], object], pupil: Pupil) -> None:
        super().__init__(rect, text, on_press)
        self.pupil, self.detail = pupil, ""

    def paint(self, painter: Painter) -> None:
        color = pupil_color(self.pupil) if self.enabled else theme.FAINT
        painter.box(self.rect, theme.ACCENT if self.focused else theme.RAISED, theme.RADIUS)
        if not self.focused:
            painter.box(self.rect, color, theme.RADIUS, outline=2)
        face, words = self.rect.inset(14, 7).split_left(0.72 * self.rect.height, 12)
        mood = Mood.GLAD if self.focused else Mood.CALM
        paint_face(painter, face.center[0], face.center[1] + 4, 0.32 * self.rect.height, self.pupil, mood)
        heading, detail = words.split_top(-20, 0)
        painter.text(heading, self.text, theme.HEADING, theme.INK if self.focused else color)
        painter.text(detail, self.detail, theme.SMALL, theme.INK if self.focused else theme.MUTED)


def current_pupil(window: GameWindow) -> Pupil:
    """A new one, and a message, if its file cannot be read."""
    with window.reporting():
        return load_pupil()
    return Pupil()


def medals_of_pupil(window: GameWindow, stage: Stage) -> int:
    """None, and a message, if its record cannot be read."""
    with window.reporting():
        return pupil_medals(stage)
    return 0


def ghost_colors(players: Sequence[Player | None]) -> list[theme.Color]:
    """The pupil keeps its own colour, and the others take the usual ones that are left."""
    own = [pupil_color(player.pupil) if player and player.pupil else None for player in players]
    free = (color for color in theme.GHOSTS if color not in own)
    return [color or next(free) for color in own]


def paint_pupil_row(painter: Painter, x: float, y: float, radius: float, pupil: Pupil, medals: int) -> None:
    """Its face, and then its medals."""
    paint_face(painter, x + 1.1 * radius, y + 0.1 * radius, 1.05 * radius, pupil)
    paint_medal_row(painter, x + 3 * radius, y, radius, medals)
