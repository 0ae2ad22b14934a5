"""What is shown over a scene while it is played or watched."""

from collections.abc import Sequence, Sized
from typing import NamedTuple

from outlearn.campaign.compare import lead
from outlearn.campaign.race import Ghost
from outlearn.sim import Score, State
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.widgets import KeyHints, Widget
from outlearn.ui.widgets.marks import paint_bar
from outlearn.ui.widgets.medals import lead_color, lead_text

EDGE = 24
STANDING_HEIGHT = 32
NARROWEST_NOTE, NOTE_TAB = 400, 54


def paint_plate(painter: Painter, rect: Rect, color: theme.Color = theme.GLASS) -> None:
    painter.box(rect, color, 6, slant=theme.SLANT)


class Plate(Widget):
    """A heading over a line of small print, at the top left. Changed physics is named beneath."""

    def __init__(self, heading: str, detail: str = "") -> None:
        super().__init__(Rect(EDGE, 16, 400, 62))
        self.heading, self.detail, self.physics = heading, detail, ""

    def paint(self, painter: Painter) -> None:
        widest = max(painter.measure(self.heading, theme.HEADING), painter.measure(self.detail, theme.SMALL))
        plate = self.rect._replace(width=min(widest + 38, self.rect.width))
        paint_plate(painter, plate)
        upper, lower = plate.inset(18, 6).split_top(30, 0)
        painter.text(upper, self.heading, theme.HEADING)
        painter.text(lower, self.detail, theme.SMALL, theme.MUTED)
        if self.physics:
            width = min(painter.measure(self.physics, theme.SMALL) + 30, self.rect.width)
            strip = Rect(plate.x - 6, plate.bottom + 4, width, STANDING_HEIGHT)
            paint_plate(painter, strip)
            painter.text(strip.inset(14, 0), self.physics, theme.SMALL, theme.ACCENT)


class SavedCounter(Widget):
    """How many rounds have been recorded. Call `refresh` when `saved` changes."""

    def __init__(self, saved: Sized, row: int = 0) -> None:
        super().__init__(Rect(EDGE - 6, 82 + row * (STANDING_HEIGHT + 4), 210, STANDING_HEIGHT))
        self._saved = saved

    def paint(self, painter: Painter) -> None:
        paint_plate(painter, self.rect)
        painter.disc(self.rect.x + 22, self.rect.center[1], 6, theme.BAD)
        painter.text(self.rect.split_left(38, 0)[1], f"Recording · {len(self._saved)} saved", theme.SMALL)


class Clock(Widget):
    """The running score, with the gap beside it."""

    def __init__(self, view: Rect = FULL) -> None:
        super().__init__(Rect(view.center[0] - 95, 16, 190, 52))
        self.text = self.gap = ""
        self.gap_color = theme.MUTED

    def show_gap(self, words: str, color: theme.Color = theme.MUTED) -> None:
        self.gap, self.gap_color = words, color

    def paint(self, painter: Painter) -> None:
        paint_plate(painter, self.rect)
        painter.text(self.rect.inset(12, 0), self.text, theme.NUMBER, align="center")
        if self.gap:
            width = painter.measure(self.gap, theme.FIGURE) + 24
            pill = Rect(self.rect.right + 6, self.rect.y + 10, width, 32)
            paint_plate(painter, pill, self.gap_color)
            painter.text(pill, self.gap, theme.FIGURE, theme.INK, "center")


class Standing(NamedTuple):
    name: str
    color: theme.Color
    progress: float
    text: str = ""
    text_color: theme.Color = theme.TEXT
    gap: str = ""  # the person's, in words, unless they are level


def ghost_standing(score: Score, mine: State, ghost: Ghost, color: theme.Color) -> Standing:
    """Where a ghost is at the last moment of `mine`, with the person's gap to it."""
    theirs, ahead = ghost.states[: len(mine)][-1], lead(score, mine, ghost.states)
    if ahead is None or (theirs["ending"] and not theirs["success"]):
        return Standing(ghost.name, color, theirs["progress"], "out", theme.GOOD, "ahead")
    text, side = lead_text(score, ahead), "ahead" if ahead > 0 else "behind"
    gap = "" if text == lead_text(score, 0) else f"{text} {side}"
    return Standing(ghost.name, color, theirs["progress"], text, lead_color(score, ahead), gap)


class Standings(Widget):
    """Everyone's progress, at the top right."""

    def __init__(self, view: Rect = FULL) -> None:
        super().__init__(Rect(view.right - EDGE - 236, 16, 236, STANDING_HEIGHT))
        self.rows: Sequence[Standing] = ()

    def paint(self, painter: Painter) -> None:
        for row, place in zip(self.rows, self.rect.rows(len(self.rows), 3, STANDING_HEIGHT), strict=True):
            paint_plate(painter, place)
            inside = place.inset(12, 0)
            used = painter.text(inside.moved(0, -2), row.text, theme.FIGURE, row.text_color, "right")
            painter.text(inside.split_left(-used - 1, 8)[0].moved(0, -2), row.name, theme.SMALL, row.color)
            track = Rect(inside.x, place.bottom - 6, inside.width, 2)
            paint_bar(painter, track, row.progress, row.color, theme.LINE)


class Banner(Widget):
    """A word in the upper middle, over a sentence. A short word is huge, with no plate to hide the start."""

    def __init__(self, view: Rect = FULL) -> None:
        super().__init__(Rect(view.center[0] - 400, 110, 800, 120))
        self.color = theme.TEXT
        self.word = self.sentence = ""

    def show(self, word: str, sentence: str = "", color: theme.Color = theme.TEXT) -> None:
        self.word, self.sentence, self.color = word, sentence, color

    def paint(self, painter: Painter) -> None:
        if 0 < len(self.word) <= 2:
            for right, down in ((-2, -2), (3, -2), (-2, 4), (5, 6)):
                painter.text(self.rect.moved(right, down), self.word, theme.HERO, theme.INK, "center")
            painter.text(self.rect, self.word, theme.HERO, self.color, "center")
            return
        upper, lower = self.rect.split_top(62, 6)
        if self.word:
            plate = upper.centered(painter.measure(self.word, theme.TITLE) + 56, upper.height)
            paint_plate(painter, plate)
            painter.text(plate, self.word, theme.TITLE, self.color, "center")
        if self.sentence:
            width = min(painter.measure(self.sentence) + 44, self.rect.width)
            plate = (lower if self.word else upper)._replace(height=40).centered(width, 40)
            paint_plate(painter, plate)
            painter.text(plate.inset(20, 0), self.sentence, align="center")


class Notes(Widget):
    """The stage's goal, or else a tip, in the strip at the bottom, which scenes leave free."""

    def __init__(self, hint_bar: KeyHints) -> None:
        super().__init__(FULL)
        self._hint_bar = hint_bar
        self.goal = self.tip = ""

    def paint(self, painter: Painter) -> None:
        text = self.goal or self.tip
        if not text:
            return
        bar = self._hint_bar.rect
        room, strip = bar.width - self._hint_bar.extent(painter) - 10, bar.inset(-10, -3)
        if room < NARROWEST_NOTE:
            room, strip = bar.width, strip.moved(0, -strip.height - 6)
        room -= NOTE_TAB + 30
        fits = painter.measure(text) < room
        width = painter.measure(text) + 2 if fits else room
        card = strip.split_left(-width - NOTE_TAB - 30, 0)[1]
        tab, words = card.inset(5, 0).split_left(NOTE_TAB, 10)
        painter.box(card, theme.TEXT, theme.RADIUS)
        painter.box(tab.inset(0, 5), theme.AI if self.goal else theme.ACCENT, 6)
        painter.text(tab, "Goal" if self.goal else "Tip", theme.CAPTION, theme.INK, "center")
        if fits or painter.wrapped_height(text, words.width, theme.SMALL) < strip.height * 0.7:
            painter.text(words, text, theme.BODY if fits else theme.SMALL, theme.INK)
        else:
            painter.paragraph(words._replace(width=words.width - 8).inset(0, 1), text, theme.SMALL, theme.INK)
