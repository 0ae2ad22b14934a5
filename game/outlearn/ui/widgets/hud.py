"""What is shown over a scene while it is played or watched.

It keeps to a bar along the top, the two upper corners and a strip at the bottom. Scenes put their action
within `playfield`.
"""

import math
from collections.abc import Sequence, Sized
from typing import NamedTuple

import numpy as np

from outlearn.campaign.compare import lead
from outlearn.campaign.race import Ghost
from outlearn.sim import TICK_SECONDS, Outcome, Score, Spec, State
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.widgets import KeyHints, Widget
from outlearn.ui.widgets.marks import paint_bar
from outlearn.ui.widgets.medals import LEVEL, lead_color, lead_text, rounded_lead

EDGE = 20
BAR_TOP, BAR_HEIGHT = 8, 60
CLEAR_ABOVE, CLEAR_BELOW = 74, 52
LEAST_HUD_HEIGHT = 560  # a lower scene is a preview or one of several, with no HUD over it
PLATE_WIDTH, CLOCK_WIDTH, NOTE_WIDTH, STANDINGS_WIDTH = 384, 176, 222, 250
STANDING_HEIGHT = 32
MATCH_WARNING_SECONDS = 30  # few matches last as long as they may
NARROWEST_NOTE, NOTE_TAB = 400, 54
STANDING_STYLE = theme.Style(14, str(theme.BOLD_FONT))
COUNT_STYLE = theme.Style(62, str(theme.DISPLAY_FONT), capitals=True)


def playfield(rect: Rect) -> Rect:
    """The part of a scene's rectangle that lies between the HUD's bar and its strip."""
    if rect.height < LEAST_HUD_HEIGHT:
        return rect.inset(0, 0.02 * rect.height)
    return Rect(rect.x, rect.y + CLEAR_ABOVE, rect.width, rect.height - CLEAR_ABOVE - CLEAR_BELOW)


def paint_plate(painter: Painter, rect: Rect, color: theme.Color = theme.GLASS) -> None:
    painter.box(rect, color, 6, slant=theme.SLANT)


def _is_narrow(view: Rect) -> bool:
    """Whether a panel has taken part of the window."""
    return view.width < FULL.width


def _left_note(row: int) -> Rect:
    top = BAR_TOP + BAR_HEIGHT + 4 + row * (STANDING_HEIGHT + 4)
    return Rect(EDGE - 6, top, NOTE_WIDTH, STANDING_HEIGHT)


class Plate(Widget):
    """A heading over a line of small print, at the top left. Changed physics is listed beneath."""

    def __init__(self, heading: str, detail: str = "") -> None:
        super().__init__(Rect(EDGE, BAR_TOP, PLATE_WIDTH, BAR_HEIGHT))
        self.heading, self.detail, self.physics = heading, detail, ""

    @property
    def physics_rows(self) -> list[str]:
        return self.physics.split(", ") if self.physics else []

    def paint(self, painter: Painter) -> None:
        widest = max(painter.measure(self.heading, theme.HEADING), painter.measure(self.detail, theme.SMALL))
        plate = self.rect._replace(width=min(widest + 38, self.rect.width))
        paint_plate(painter, plate)
        upper, lower = plate.inset(18, 5).split_top(30, 0)
        painter.text(upper, self.heading, theme.HEADING)
        painter.text(lower, self.detail, theme.SMALL, theme.MUTED)
        for row, words in enumerate(self.physics_rows):
            strip = _left_note(row)._replace(width=min(painter.measure(words, theme.SMALL) + 30, NOTE_WIDTH))
            paint_plate(painter, strip)
            painter.text(strip.inset(14, 0), words, theme.SMALL, theme.ACCENT)


class SavedCounter(Widget):
    """How many rounds have been recorded, beneath `row` rows of physics. `refresh` it when that changes."""

    def __init__(self, saved: Sized, row: int = 0) -> None:
        super().__init__(_left_note(row))
        self._saved = saved

    def paint(self, painter: Painter) -> None:
        paint_plate(painter, self.rect)
        painter.disc(self.rect.x + 22, self.rect.center[1], 6, theme.BAD)
        painter.text(self.rect.split_left(38, 0)[1], f"Recording · {len(self._saved)} saved", theme.SMALL)


class Clock(Widget):
    """The running score, over the time left if the score is not a time. The gap is beside it."""

    def __init__(self, view: Rect = FULL) -> None:
        super().__init__(Rect(view.center[0] - CLOCK_WIDTH / 2, BAR_TOP, CLOCK_WIDTH, BAR_HEIGHT))
        self.text = self.time_left = self.gap = ""
        self.gap_color = theme.MUTED
        self.aside = False  # a banner has its place, and that of the gap
        self._view = view

    @property
    def place(self) -> Rect:
        if self.aside and not _is_narrow(self._view):
            return self.rect._replace(x=self._view.x + EDGE + PLATE_WIDTH + 8)
        return self.rect

    @property
    def beside(self) -> Rect:
        """What is left of the bar on its right."""
        left = self.place.right + 6
        right = self._view.right - EDGE - (0 if _is_narrow(self._view) else STANDINGS_WIDTH + 8)
        return Rect(left, BAR_TOP, right - left, BAR_HEIGHT)

    def show(self, spec: Spec, record: np.void, outcome: Outcome | None = None) -> None:
        self.text = spec.score.format(outcome.score if outcome else record["score"])
        seconds = (spec.max_ticks - int(record["tick"])) * TICK_SECONDS
        is_far_off = spec.is_duel and seconds > MATCH_WARNING_SECONDS
        self.time_left = "" if spec.score.unit == "s" or is_far_off else f"{seconds:.1f} s left"
        if spec.is_duel:
            self.text = f"{record['points']} – {record['other_points']}"

    def show_gap(self, words: str, color: theme.Color = theme.MUTED) -> None:
        self.gap, self.gap_color = words, color

    def paint(self, painter: Painter) -> None:
        paint_plate(painter, self.place)
        inside = self.place.inset(12, 3)
        if self.time_left:
            upper, lower = inside.split_top(32, 0)
            painter.text(upper, self.text, theme.Style(32, theme.NUMBER.font), align="center")
            painter.text(lower, self.time_left, theme.FIGURE, theme.ACCENT, "center")
        else:
            painter.text(inside, self.text, theme.NUMBER, align="center")
        if self.gap and not self.aside:
            width = min(painter.measure(self.gap, theme.FIGURE) + 26, self.beside.width)
            pill = self.beside._replace(width=width).inset(0, 12)
            paint_plate(painter, pill, self.gap_color)
            painter.text(pill.inset(12, 0), self.gap, theme.FIGURE, theme.INK, "center")


class Standing(NamedTuple):
    name: str
    color: theme.Color
    progress: float
    text: str = ""  # how this one stands, such as "1.46 s ahead" for a ghost that leads the person
    text_color: theme.Color = theme.TEXT
    gap: str = ""  # how the person stands against it, unless they are level
    lead: float | None = None  # a ghost's over the person, by which a race's rows are ordered


def ghost_standing(score: Score, mine: State, ghost: Ghost, color: theme.Color) -> Standing:
    """Where a ghost is at the last moment of `mine`. Its words are green if the person leads it."""
    theirs, name = ghost.states[: len(mine)][-1], ghost.name
    row = Standing(name, color, theirs["progress"])
    my_lead = lead(score, mine, ghost.states)
    if _is_out(mine[-1]) and not _is_out(theirs):
        text = "finished" if theirs["success"] else "still going"
        return row._replace(text=text, text_color=theme.BAD, lead=math.inf)
    if _is_out(mine[-1]) and theirs["progress"] > mine["progress"][-1]:
        return row._replace(text="got further", text_color=theme.BAD, lead=math.inf)
    if my_lead is None or _is_out(theirs):
        return row._replace(text="out", text_color=theme.GOOD, gap=f"{name} is out", lead=-math.inf)
    row = row._replace(text=lead_text(score, -my_lead), text_color=lead_color(score, my_lead))
    if row.text == LEVEL:
        return row._replace(lead=0.0)
    gap = f"{lead_text(score, my_lead)} of {name}" if my_lead > 0 else f"{lead_text(score, my_lead)} {name}"
    return row._replace(gap=gap, lead=-rounded_lead(score, my_lead))


def _is_out(record: np.void) -> bool:
    return bool(record["ending"] and not record["success"])


def ranked(rows: Sequence[Standing]) -> list[tuple[str, Standing]]:
    """A race's rows from the leader down, each with its place. Other rows stay as they are, with none."""
    if all(row.lead is None for row in rows):
        return [("", row) for row in rows]
    leads = [row.lead or 0.0 for row in rows]
    places = []
    for row in sorted(rows, key=lambda row: -(row.lead or 0.0)):
        place = 1 + sum(other > (row.lead or 0.0) for other in leads)
        if row.lead is None and place == 1 and leads.count(0.0) == 1:
            row = row._replace(text=row.text or "in the lead", text_color=theme.GOOD)
        places.append((str(place), row))
    return places


class Standings(Widget):
    """Everyone's progress, at the top right."""

    def __init__(self, view: Rect = FULL) -> None:
        left = view.right - EDGE - STANDINGS_WIDTH
        super().__init__(Rect(left, BAR_TOP, STANDINGS_WIDTH, STANDING_HEIGHT))
        self.rows: Sequence[Standing] = ()

    def paint(self, painter: Painter) -> None:
        places = self.rect.rows(len(self.rows), 3, STANDING_HEIGHT)
        for (rank, row), place in zip(ranked(self.rows), places, strict=True):
            paint_plate(painter, place)
            inside = place.inset(11, 0)
            words = inside.moved(0, -2)
            if rank:
                number, words = words.split_left(12, 4)
                painter.text(number, rank, STANDING_STYLE, theme.TEXT)
            used = painter.text(words, row.text, STANDING_STYLE, row.text_color, "right")
            painter.text(words.split_left(-used - 1, 4)[0], row.name, theme.SMALL, row.color)
            track = Rect(inside.x, place.bottom - 6, inside.width, 2)
            paint_bar(painter, track, row.progress, row.color, theme.LINE)


class Banner(Widget):
    """A word over a sentence, in the bar. `clock` makes way for it, and a countdown covers that."""

    def __init__(self, view: Rect = FULL, clock: Clock | None = None) -> None:
        width = view.width - 2 * (EDGE + PLATE_WIDTH) if not _is_narrow(view) else view.width / 2
        super().__init__(Rect(view.center[0] - width / 2, BAR_TOP, width, BAR_HEIGHT))
        self.color = theme.TEXT
        self.word = self.sentence = ""
        self._clock = clock

    @property
    def _is_count(self) -> bool:
        return 0 < len(self.word) <= 2 and not self.sentence

    def show(self, word: str, sentence: str = "", color: theme.Color = theme.TEXT) -> None:
        self.word, self.sentence, self.color = word, sentence, color
        if self._clock:
            self._clock.aside = bool(word or sentence) and not self._is_count

    def paint(self, painter: Painter) -> None:
        if self._is_count:
            plate = self.rect.centered(CLOCK_WIDTH, BAR_HEIGHT)
            paint_plate(painter, plate, self.color)
            painter.text(plate, self.word, COUNT_STYLE, theme.INK, "center")
        elif self.word:
            self._paint_word(painter)
        elif self.sentence:
            plate = self._plate(painter.measure(self.sentence)).inset(0, 8)
            paint_plate(painter, plate)
            painter.text(plate.inset(18, 0), self.sentence, align="center")

    def _paint_word(self, painter: Painter) -> None:
        style = theme.Style(34, theme.TITLE.font, capitals=True) if self.sentence else theme.TITLE
        plate = self._plate(max(painter.measure(self.word, style), painter.measure(self.sentence)))
        paint_plate(painter, plate, self.color)
        inside = plate.inset(18, 3)
        upper, lower = inside.split_top(32, 0)
        painter.text(upper if self.sentence else inside, self.word, style, theme.INK, "center")
        painter.text(lower, self.sentence, theme.BODY, theme.INK, "center")

    def _plate(self, text_width: float) -> Rect:
        if self._clock and self._clock.visible:
            room = self._clock.beside
            return room._replace(width=min(max(text_width + 40, 260), room.width))
        return self.rect.centered(min(text_width + 40, self.rect.width), BAR_HEIGHT)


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
        if fits or painter.measure(text, theme.SMALL) / max(painter.text_scale, 1) < words.width:
            painter.text(words, text, theme.BODY if fits else theme.SMALL, theme.INK)
        else:
            painter.paragraph(words._replace(width=words.width - 8).inset(0, 1), text, theme.SMALL, theme.INK)
