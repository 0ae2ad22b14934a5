"""The campaign: a tab for each level and a card for each stage. Everything is open from the start."""

import math
from collections.abc import Callable
from functools import partial

from arcade import key

from outlearn.campaign.medals import (
    CAMPAIGN_SEED,
    medal_count,
    medal_held,
    next_challenge,
    next_medal_task,
    next_rung,
    worth,
)
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Best, Record
from outlearn.levels import Stage, all_levels, find_level, level_names
from outlearn.players.pupil import Pupil
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.scenes.cards import CARD_SIZE, card_picture
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.menu.briefing import BriefingScreen, Mode
from outlearn.ui.screens.menu.duel_briefing import DuelBriefingScreen
from outlearn.ui.screens.pupil_looks import current_pupil, medals_of_pupil, paint_pupil_row
from outlearn.ui.widgets import Button, Label, Widget
from outlearn.ui.widgets.hud import paint_plate
from outlearn.ui.widgets.medals import best_text, paint_medal_row
from outlearn.ui.window import GameWindow

TABS, _REST = CONTENT.split_top(48, 18)
GRID, GOAL = _REST.split_top(-30, 12)
CAPTION_HEIGHT = 86
TALLEST_PICTURE = 230  # a taller card has room for the goal too
MOST_IN_ONE_ROW = 5
YOU_STYLE = theme.Style(12, str(theme.BOLD_FONT))
HEADINGS = {
    "play": ("Campaign", "Finish for bronze. Beat the rookie, the rival and the champion for the rest."),
    "watch": ("Watch the AI", "Choose a stage."),
    "record": ("Teach by playing", "Record a few rounds, then train a clone of your own play."),
}


class Tabs(Widget):
    focusable = True

    def __init__(self, level: str, on_change: Callable[[str], object]) -> None:
        super().__init__(TABS)
        self.level, self._on_change = level, on_change
        self.tallies: dict[str, str] = {}
        self._names = names = level_names()
        self._places = dict(zip(names, TABS.columns(len(names), 8), strict=True))

    def paint(self, painter: Painter) -> None:
        highlight = theme.ACCENT if self.focused else theme.TEXT
        for name, place in self._places.items():
            fill, ink = (highlight, theme.INK) if name == self.level else (theme.PANEL, theme.MUTED)
            paint_plate(painter, place.inset(3, 0), fill)
            painter.text(place.inset(22, 0), find_level(name).title, theme.HEADING, ink)
            painter.text(place.inset(22, 0), self.tallies.get(name, ""), theme.SMALL, ink, "right")

    def turn(self, way: int) -> None:
        self._on_change(self._names[(self._names.index(self.level) + way) % len(self._names)])

    def on_key(self, symbol: int) -> bool:
        if symbol in (key.LEFT, key.RIGHT):
            self.turn(1 if symbol == key.RIGHT else -1)
        return symbol in (key.LEFT, key.RIGHT)

    def on_click(self, x: float, y: float) -> None:
        for name, place in self._places.items():
            if place.contains(x, y):
                self._on_change(name)


class StageCard(Button):
    def __init__(
        self, rect: Rect, stage: Stage, record: Record, best: Best | None, on_press: Callable[[], object]
    ) -> None:
        """`record` is over all seeds, and `best` is on the campaign's."""
        super().__init__(rect, stage.title, on_press)
        self.stage, self.record, self.best = stage, record, best
        self.is_next = False
        self.pupil, self.pupil_medals = Pupil(), 0

    @property
    def summary(self) -> str:
        medal, best = medal_held(self.record), self.best
        if self.stage.spec.is_duel:
            return f"next: the {next_rung(self.stage, self.record)}"
        if not medal:
            return "not finished"
        words = best_text(self.stage.spec.score, best) if best else "on another seed"
        already_marked = best is not None and best.slowed
        return f"{words} · slowed medal" if medal.slowed and not already_marked else words

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.RAISED if self.focused else theme.PANEL, theme.RADIUS)
        inside = self.rect.inset(6)
        tallest = max(TALLEST_PICTURE, inside.width * CARD_SIZE[1] / CARD_SIZE[0])
        picture, caption = inside.split_top(min(inside.height - CAPTION_HEIGHT, tallest), 0)
        painter.picture(picture, card_picture(self.stage), 6)
        if self.is_next:
            badge = Rect(picture.x + 10, picture.y + 8, painter.measure("Next", theme.CAPTION) + 20, 22)
            paint_plate(painter, badge, theme.ACCENT)
            painter.text(badge, "Next", theme.CAPTION, theme.INK, "center")
        title, rest = caption.inset(8, 2).split_top(34, 0)
        goal, rest = rest.split_top(-48, 0)
        facts, pupil_row = rest.rows(2, 0)
        if goal.height > CAPTION_HEIGHT:
            painter.paragraph(goal.inset(0, 6), self.stage.goal, color=theme.MUTED)
        title_color = theme.ACCENT if self.focused else theme.TEXT
        painter.text(title.moved(0, 2), self.text, theme.HEADING, title_color)
        painter.text(facts._replace(width=26), "You", YOU_STYLE, theme.YOU)
        paint_medal_row(painter, facts.x + 27, facts.center[1], 8, worth(self.record))
        paint_pupil_row(painter, pupil_row.x + 3, pupil_row.center[1], 8, self.pupil, self.pupil_medals)
        ink = theme.TEXT if self.best else theme.FAINT
        painter.paragraph(rest.split_left(100, 4)[1].inset(0, 2), self.summary, theme.SMALL, ink, "right")
        if self.focused:
            painter.box(self.rect, theme.ACCENT, theme.RADIUS, outline=3)


class StagesScreen(Screen):
    def __init__(self, window: GameWindow, mode: Mode = "play") -> None:
        super().__init__(window, *HEADINGS[mode])
        self.mode, self.pupil = mode, current_pupil(window)
        self.cards: list[StageCard] = []
        self.records = window.records()
        self.stage = next_challenge(self.records)
        self.tabs = self.add(Tabs(self.stage.level, self.show_level))
        self.goal = self.add(Label(GOAL, color=theme.MUTED))
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints((arrows, "Move"), (key.ENTER, "Choose"), (key.TAB, "Next level"), (key.ESCAPE, "Back"))

    def on_show(self) -> None:
        self._awaits_results = bool(self.window.tasks)  # the last round's duels may still be running
        self.records = self.window.records()
        for level in all_levels():
            won, offered = medal_count([level.stage(name) for name in level.stage_names], self.records)
            self.tabs.tallies[level.name] = f"{won} / {offered}"
        self.tabs.refresh()
        self.show_level(self.stage.level)
        self.ui.focus = next(card for card in self.cards if card.stage.id == self.stage.id)

    def show_level(self, name: str) -> None:
        level, suggested = find_level(name), next_challenge(self.records)
        self.tabs.level = name
        self.ui.remove(*self.cards)
        count = len(level.stage_names)
        across = count if count <= MOST_IN_ONE_ROW else math.ceil(count / 2)
        rows = GRID.rows(math.ceil(count / across), 14)
        places = [place for row in rows for place in row.columns(across, 14)]
        self.cards = []
        for stage, place in zip(map(level.stage, level.stage_names), places, strict=False):
            best = self.window.record(score_key(stage), CAMPAIGN_SEED).best
            card = StageCard(place, stage, self.records[stage.id], best, partial(self._choose, stage))
            card.pupil, card.pupil_medals = self.pupil, medals_of_pupil(self.window, stage)
            card.is_next = stage.id == suggested.id and self.mode == "play"
            self.cards.append(self.add(card))

    def update(self, seconds: float) -> None:
        if self._awaits_results and not self.window.tasks:
            self.on_show()
        focus = self.ui.focus
        if isinstance(focus, StageCard):
            self.stage = focus.stage
            task = f"  {next_medal_task(focus.stage, focus.record)}." if self.mode == "play" else ""
            self.goal.text = focus.stage.goal + task
        else:
            self.stage, self.goal.text = self.cards[0].stage, find_level(self.tabs.level).blurb

    def on_key(self, symbol: int, modifiers: int) -> bool:
        if symbol == key.TAB:
            self.tabs.turn(-1 if modifiers & key.MOD_SHIFT else 1)
            self.ui.focus = self.cards[0]
        return symbol == key.TAB

    def _choose(self, stage: Stage) -> None:
        self.stage = stage
        open_briefing(self.window, stage, self.mode)


def open_briefing(window: GameWindow, stage: Stage, mode: Mode = "play") -> None:
    window.push((DuelBriefingScreen if stage.spec.is_duel else BriefingScreen)(window, stage, mode))
