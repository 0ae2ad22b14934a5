"""The main menu, with the AI playing behind it."""

from collections.abc import Callable
from functools import partial
from itertools import cycle

from arcade import key

from outlearn.campaign.medals import (
    daily_challenge,
    daily_streak,
    medal_count,
    next_challenge,
    next_medal_task,
    worth,
)
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Record
from outlearn.levels import SHIPPED_LEVELS, Stage, all_stages, find_level, full_title
from outlearn.players import Player
from outlearn.players.pupil import Pupil
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.menu.backdrop import Backdrop
from outlearn.ui.screens.menu.destinations import DESTINATIONS
from outlearn.ui.screens.pupil_looks import current_pupil, medals_of_pupil
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.widgets import Button, Drawing, Label
from outlearn.ui.widgets.faces import paint_face
from outlearn.ui.widgets.hud import paint_plate
from outlearn.ui.widgets.medals import best_text, paint_medal_row
from outlearn.ui.window import GameWindow
from outlearn.ui.words import player_words

STAGE_VIEW = FULL.split_left(450, 0)[1]
COLUMN = Rect(theme.MARGIN - 4, 198, 380, 440)
CARDS = Rect(560, 590, 690, 106)


class ChallengeCard(Button):
    def __init__(self, rect: Rect, text: str, on_press: Callable[[], object]) -> None:
        super().__init__(rect, text, on_press)
        self.heading = self.task = ""
        self.worth = 0

    def show(self, stage: Stage, record: Record, task: str) -> None:
        self.heading = full_title(stage)
        self.task, self.worth = task, worth(record)

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.INK, theme.RADIUS)
        edge, thickness = (theme.ACCENT, 3) if self.focused else (theme.LINE, 1)
        painter.box(self.rect, edge, theme.RADIUS, outline=thickness)
        caption, heading, task = self.rect.inset(18, 10).rows(3, 0)
        painter.text(caption, self.text, theme.CAPTION, theme.ACCENT)
        paint_medal_row(painter, caption.right - 72, caption.center[1], 8, self.worth)
        painter.text(heading, self.heading, theme.HEADING)
        painter.text(task, self.task, theme.SMALL, theme.MUTED)


class MenuScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window)
        self.backdrop = self.add(Backdrop(window, STAGE_VIEW, map(_showpiece, cycle(SHIPPED_LEVELS))))
        self.add(Drawing(FULL, _paint_title))
        upper, lower = COLUMN.split_top(4 * 54 - 8, 12)
        *pairs, last = lower.rows(5, 5, 34)
        places = [*upper.rows(4), *(cell for row in pairs for cell in row.columns(2, 2)), last]
        actions = {text: partial(self._open, make) for text, make in DESTINATIONS.items()}
        self.ui.add_buttons(places, {**actions, "Quit": window.pop})
        self.progress = self.add(Label(Rect(theme.MARGIN, 620, 390, 24), "", theme.SMALL, theme.MUTED))
        self.pupil = Pupil()
        self.face = self.add(Drawing(places[list(DESTINATIONS).index("Your pupil")], self._paint_face))
        first, second = CARDS.columns(2)
        self.next_card = self.add(ChallengeCard(first, "Next challenge", self._play_next))
        self.daily_card = self.add(ChallengeCard(second, "Daily challenge", self._play_daily))
        self._credited: Player | None = None
        self.credit = self.add(Drawing(FULL, self._paint_credit))
        self.set_hints(((key.UP, key.DOWN, key.LEFT, key.RIGHT), "Move"), (key.ENTER, "Choose"))

    def on_show(self) -> None:
        self._is_stale = True

    def update(self, seconds: float) -> None:
        # The records need every level loaded, which the first frame should not wait for.
        if self._is_stale and self.backdrop.has_drawn and not self.window.tasks:
            self._read_records()
        self.backdrop.update(seconds)
        if self.backdrop.player is not self._credited:
            self._credited = self.backdrop.player
            self.credit.refresh()

    def on_back(self) -> None:
        self.confirm("Leave Outlearn?", "Your medals and settings are saved.", "Quit", self.window.pop)

    def _open(self, make: Callable[[GameWindow], Screen]) -> None:
        self.window.push(make(self.window))

    def _play_next(self) -> None:
        self.window.push(PlayScreen(self.window, next_challenge(self.window.records())))

    def _play_daily(self) -> None:
        stage, seed = daily_challenge()
        self.window.push(PlayScreen(self.window, stage, seed=seed))

    def _read_records(self) -> None:
        self._is_stale = False
        records = self.window.records()
        stage = next_challenge(records)
        record = records.get(stage.id, Record())
        self.next_card.show(stage, record, next_medal_task(stage, record))
        stage, seed = daily_challenge()
        today = self.window.record(score_key(stage), seed)
        streak = 0
        with self.window.reporting():
            streak = daily_streak(self.window.scores.feats("daily"))
        task = "Finish it to keep your streak" if streak else "The same round for everyone today"
        best = f"Your best today: {best_text(stage.spec.score, today.best)}"
        self.daily_card.show(stage, today, best if today.best else task)
        self.daily_card.text = f"Daily · {streak}-day streak" if streak else "Daily challenge"
        won, offered = medal_count(all_stages(), records)
        self.pupil = current_pupil(self.window)
        pupil_won = sum(medals_of_pupil(self.window, stage) for stage in all_stages())
        self.progress.text = f"You have {won} of {offered} medals, and {self.pupil.name} has {pupil_won}"
        self.face.refresh()

    def _paint_face(self, painter: Painter) -> None:
        button = self.face.rect
        painter.disc(button.x + 52, button.center[1], 23, theme.INK)
        paint_face(painter, button.x + 52, button.center[1] + 2, 15, self.pupil)

    def _paint_credit(self, painter: Painter) -> None:
        if self._credited:
            credit = f"{self._credited.name}: {player_words(self._credited)}"
            width = min(painter.measure(credit, theme.SMALL) + 46, 660)
            plate = Rect(theme.WIDTH - 30 - width, 20, width, 32)
            paint_plate(painter, plate)
            painter.disc(plate.x + 18, plate.center[1], 4, theme.AI)
            painter.text(plate.inset(14, 0).split_left(16, 0)[1], credit, theme.SMALL)


def _showpiece(level_name: str) -> Stage:
    level = find_level(level_name)
    return level.stage(level.stage_names[:3][-1])


def _paint_title(painter: Painter) -> None:
    # A slanted edge between the menu and the scene.
    edge = Rect(STAGE_VIEW.x - 60, -4, 100, theme.HEIGHT + 8)
    painter.box(edge, theme.BACKGROUND, slant=0.1)
    painter.box(edge._replace(x=edge.right, width=6), theme.ACCENT, slant=0.1)
    painter.box(edge._replace(x=edge.right + 6, width=3), theme.AI, slant=0.1)
    word = Rect(theme.MARGIN, 50, 440, 100)
    used = painter.text(word, "Out", theme.HERO, theme.YOU)
    painter.text(word.moved(used, 0), "learn", theme.HERO)
    motto = Rect(theme.MARGIN + 2, 156, 420, 28)
    painter.text(motto, "Race an AI. Then coach one of your own.", color=theme.MUTED)
