"""The puzzles, in the order that teaches. All are open from the start."""

import math
from collections.abc import Callable
from functools import partial

from arcade import key

from outlearn.coaching.attempts import stars_held
from outlearn.coaching.marking import MOST_STARS
from outlearn.coaching.puzzle_block import PuzzleBlock
from outlearn.coaching.puzzles import shipped_blocks
from outlearn.levels import find_level, find_stage
from outlearn.runs.process import WarmTrainer
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.scenes.cards import card_picture
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.coach.puzzle import open_puzzle
from outlearn.ui.widgets import Button, Label
from outlearn.ui.widgets.faces import paint_stars
from outlearn.ui.window import GameWindow

GRID, STORY = CONTENT.split_top(-46, 12)
ACROSS = 4
TALLEST_CARD = 130


class PuzzleCard(Button):
    def __init__(self, rect: Rect, number: int, block: PuzzleBlock, on_press: Callable[[], object]) -> None:
        super().__init__(rect, block.title, on_press)
        self.number, self.block, self.stars = number, block, 0
        self._stage = find_stage(block.stage)

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.RAISED if self.focused else theme.PANEL, theme.RADIUS)
        picture, words = self.rect.inset(6).split_left(92, 12)
        painter.picture(picture, card_picture(self._stage), 6)
        caption, rest = words.inset(0, 4).split_top(18, 2)
        title, stars = rest.split_top(-22, 0)
        painter.text(
            caption, f"{self.number} · {find_level(self._stage.level).title}", theme.CAPTION, theme.MUTED
        )
        painter.paragraph(title, self.text, theme.STRONG, theme.ACCENT if self.focused else theme.TEXT)
        paint_stars(painter, stars.x, stars.center[1], 22, self.stars, MOST_STARS)
        if self.focused:
            painter.box(self.rect, theme.ACCENT, theme.RADIUS, outline=3)


class PuzzlesScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window)
        self._trainer = WarmTrainer()
        blocks = shipped_blocks()
        down = math.ceil(len(blocks) / ACROSS)
        rows = GRID.rows(down, 10, min(GRID.rows(down, 10)[0].height, TALLEST_CARD))
        places = [place for row in rows for place in row.columns(ACROSS, 10)]
        self.cards: dict[str, PuzzleCard] = {}
        for number, (name, place) in enumerate(zip(blocks, places, strict=False), 1):
            card = PuzzleCard(place, number, blocks[name], partial(open_puzzle, self, name, self._trainer))
            self.cards[name] = self.add(card)
        self.story = self.add(Label(STORY, color=theme.MUTED, wrap=True))
        self._has_chosen = False
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints((arrows, "Move"), (key.ENTER, "Choose"), (key.ESCAPE, "Back"))

    def on_show(self) -> None:
        for name, card in self.cards.items():
            card.stars = stars_held(name)
        won = sum(card.stars for card in self.cards.values())
        stars = f"{won} of {MOST_STARS * len(self.cards)} stars"
        self.set_title("Puzzles", f"Each agent goes wrong for a reason. Find it, and mend it. {stars}.")
        focus = self.ui.focus
        if not self._has_chosen or (isinstance(focus, PuzzleCard) and focus.stars):
            self.ui.focus = next((card for card in self.cards.values() if not card.stars), focus)
        self._has_chosen = True

    def on_close(self) -> None:
        self._trainer.end()

    def update(self, seconds: float) -> None:
        if isinstance(card := self.ui.focus, PuzzleCard):
            self.story.text = card.block.story
