"""You against the AI: the verdict, both traces, the splits, and where it was lost."""

from collections.abc import Callable
from typing import NamedTuple

from arcade import key

from outlearn.campaign.compare import Split, costliest, splits
from outlearn.campaign.medals import MEDAL_FOR, TIER_FOR, next_medal_task, score_key
from outlearn.campaign.race import Ghost, Race, Verdict
from outlearn.levels import full_title
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.scenes import Figure, Scene
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.widgets import Panel
from outlearn.ui.widgets.medals import best_text, lead_color, lead_text, outcome_text, paint_medal
from outlearn.ui.window import GameWindow

LEFT, RIGHT = CONTENT.split_left(470)
SUMMARY, _REST = LEFT.split_top(150)
TABLE, BUTTONS = _REST.split_top(-104)
TRACE, SPLITS = RIGHT.split_top(-196)
EXTRA_TASK_SECONDS = 0.002  # nothing is being played, so the ghosts may hurry


class WaysOn(NamedTuple):
    """What the race beneath can do once its result has closed."""

    restart: Callable[[], object]
    new_round: Callable[[], object]
    next_challenge: Callable[[], object]


class ResultScreen(Screen):
    def __init__(
        self, window: GameWindow, race: Race, scene: Scene, verdict: Verdict, ways_on: WaysOn
    ) -> None:
        super().__init__(window)
        self.race, self.verdict, self.stage = race, verdict, race.stage
        self._scene, self._ways_on = scene, ways_on
        self.score = self.stage.spec.score
        self.rival = next(iter(verdict.rivals), None)
        self.colors = dict(zip(verdict.shown or verdict.rivals[:1], theme.GHOSTS, strict=False))
        self.splits: list[Split] = []
        self._was_settled = False
        self.add(Panel(SUMMARY, paint_with=self._paint_summary))
        self.add(Panel(TABLE, paint_with=self._paint_table))
        self.add(Panel(SPLITS, paint_with=self._paint_splits))
        upper, lower = BUTTONS.split_top(52, 8)
        actions = {
            "Race again": self._then(ways_on.restart),
            "Next challenge": self._then(ways_on.next_challenge),
            "New seed": self._then(ways_on.new_round),
            "Watch the AI": self._watch,
            "Leave": self.on_back,
        }
        self.ui.add_buttons(upper.columns(2, 4) + lower.columns(3, 4), actions)
        restart, new_round = window.binding("restart"), window.binding("new_round")
        self.set_hints(
            (key.ENTER, "Choose"), (restart, "Race again"), (new_round, "New seed"), (key.ESCAPE, "Leave")
        )
        self._refresh()

    def update(self, seconds: float) -> None:
        self.window.tasks.work(EXTRA_TASK_SECONDS)
        if self.verdict.settled and not self._was_settled:
            self._refresh()

    def draw_under(self, painter: Painter) -> None:
        painter.box(TRACE, theme.PANEL, theme.RADIUS)
        figures = [Figure(self.verdict.attempt.states, label="you", color=theme.YOU)]
        for ghost, color in self.colors.items():
            figures.append(Figure(ghost.states, label=ghost.name, color=color))
        with self.race.distrusted():
            self._scene.draw_trace(painter, TRACE.inset(8), figures)

    def on_key(self, symbol: int, modifiers: int) -> bool:
        for name, action in (("restart", self._ways_on.restart), ("new_round", self._ways_on.new_round)):
            if symbol == self.window.binding(name) and symbol not in self.window.MENU_KEYS:
                self._then(action)()
                return True
        return False

    def on_back(self) -> None:
        self._then(self.window.pop)()

    @property
    def headline(self) -> str:
        result = self.verdict.results.get(self.rival) if self.rival else None
        if not self.verdict.outcome.success:
            return "Out, but furthest" if result == 1 else "Not this time"
        if self.rival is None or result is None:
            return "Finished"
        name = self.rival.name
        if name in MEDAL_FOR:
            if result == 1:  # A win is named after the strongest tier that it beat.
                name = TIER_FOR.get(self.verdict.medal or "", name)
            name = f"the {name}"
        return {1: f"You beat {name}", 0: f"A draw with {name}", -1: f"{name} wins"}[result]

    def _then(self, action: Callable[[], object]) -> Callable[[], object]:
        def close_and_act() -> None:
            self.window.pop()
            action()

        return close_and_act

    def _watch(self) -> None:
        models = [ghost.model for ghost in self.colors if ghost.player] or None
        self.window.push(WatchScreen(self.window, self.stage, models, self.race.seed, self.race.parameters))

    def _refresh(self) -> None:
        verdict = self.verdict
        self._was_settled = verdict.settled
        self.record = self.window.record(score_key(self.stage))
        course = self.window.record(score_key(self.stage), verdict.attempt.seed)
        self.best = course.best if self.race.counts else None
        self.set_title(self.headline, f"{full_title(self.stage)} · seed {verdict.attempt.seed}")
        if verdict.settled and self.rival:
            self.splits = splits(self.score, verdict.attempt.states, self.rival.states)
        if verdict.is_new_medal:
            SPEAKER.play(sounds.MEDAL)
        for widget in self.ui.widgets:
            widget.refresh()

    def _paint_summary(self, painter: Painter) -> None:
        verdict, outcome = self.verdict, self.verdict.outcome
        badge, words = SUMMARY.inset(20).split_left(110, 20)
        paint_medal(painter, badge.center[0], badge.y + 44, 44, verdict.medal)
        name = f"New {verdict.medal}" if verdict.is_new_medal else verdict.medal or "No medal"
        tint = theme.MEDALS.get(verdict.medal or "", theme.FAINT)
        painter.text(badge.split_top(-14)[1].inset(-12, 0), name, theme.CAPTION, tint, "center")
        figure, rest = words.split_top(42, 4)
        color = theme.YOU if outcome.success else theme.BAD
        used = painter.text(figure, outcome_text(self.score, outcome), theme.NUMBER, color)
        marks = ["new best"] if verdict.is_new_best else []
        if verdict.game_speed < 1:
            marks.append("slowed")
        painter.text(figure.split_left(used, 12)[1].moved(0, 6), " · ".join(marks), theme.CAPTION, theme.GOOD)
        cause, advice = rest.split_top(-18, 2)
        painter.paragraph(cause, outcome.sentence(self.stage.spec))
        task = "Changed physics earns no medal."
        if self.race.counts:
            task = f"Next: {next_medal_task(self.stage, self.record).lower()}."
        painter.text(advice, task, theme.SMALL, theme.MUTED)

    def _paint_table(self, painter: Painter) -> None:
        verdict = self.verdict
        entries: list[Ghost | None] = [None, *verdict.rivals]  # None is the person
        if verdict.settled:
            entries.sort(key=self._rank, reverse=True)
        heading, body = TABLE.inset(10).split_top(26, 0)
        body, footer = body.split_top(-24, 0)
        height = min(body.height / len(entries), 42)
        titles = "Standings", self.score.name, "Record"
        self._paint_line(painter, heading, titles, theme.CAPTION, theme.MUTED)
        for entry, row in zip(entries, body.rows(len(entries), 0, height), strict=True):
            if entry:
                self._paint_rival(painter, row, entry)
            else:
                painter.box(row, theme.RAISED, 7)
                cells = "you", outcome_text(self.score, verdict.outcome), ""
                self._paint_line(painter, row, cells, theme.STRONG, theme.YOU)
        if self.best:
            best = f"Your best on seed {verdict.attempt.seed}: {best_text(self.score, self.best)}"
            painter.text(footer.inset(10, 0), best, theme.SMALL, theme.MUTED)

    def _rank(self, entry: Ghost | None) -> tuple[bool, float]:
        outcome = entry.outcome if entry else self.verdict.outcome
        assert outcome
        return outcome.rank(self.score)

    def _paint_rival(self, painter: Painter, row: Rect, ghost: Ghost) -> None:
        if medal := MEDAL_FOR.get(ghost.name):
            won = self.verdict.outcome.success and self.verdict.results.get(ghost) == 1
            paint_medal(painter, row.x + 160, row.center[1], 10, medal if won else None)
        tally = self.record.against.get(ghost.identity) if self.race.counts else None
        history = f"{tally.wins} – {tally.losses}" if tally else ""
        cells = ghost.name, outcome_text(self.score, ghost.outcome), history
        self._paint_line(painter, row, cells, theme.STRONG, self.colors.get(ghost, theme.TEXT))

    def _paint_line(
        self, painter: Painter, row: Rect, cells: tuple[str, str, str], style: theme.Style, color: theme.Color
    ) -> None:
        name, rest = row.inset(10, 0).split_left(140 if cells[0] in MEDAL_FOR else 180, 0)
        rest, history = rest.split_left(-104, 8)
        painter.text(name, cells[0], style, color)
        painter.text(rest, cells[1], style, color, "right")
        painter.text(history, cells[2], style, theme.MUTED, "right")

    def _paint_splits(self, painter: Painter) -> None:
        table, footer = SPLITS.inset(20, 14).split_top(-26, 8)
        if not (self.splits and self.rival):
            words = "The ghosts are still running…" if self.rival else "Race a ghost to see your splits."
            painter.text(SPLITS, words, color=theme.MUTED, align="center")
            return
        names, marks = table.split_left(110, 8)
        labels = ("Split", "you", self.rival.name, "Change")
        colors = theme.MUTED, theme.YOU, self.colors[self.rival], theme.MUTED
        styles = theme.CAPTION, theme.STRONG, theme.STRONG, theme.CAPTION
        for row, label, style, color in zip(names.rows(4, 0), labels, styles, colors, strict=True):
            painter.text(row, label, style, color)
        worst = costliest(self.splits)
        for index, column in enumerate(marks.columns(len(self.splits), 4)):
            if index == worst:
                painter.box(column, theme.faded(theme.BAD, 0.14), 8)
            self._paint_split(painter, column, self.splits[index])
        painter.text(footer, self.where_lost)

    def _paint_split(self, painter: Painter, column: Rect, split: Split) -> None:
        name, mine, theirs, change = column.rows(4, 0)
        painter.text(name, split.name, theme.SMALL, theme.MUTED, "center")
        for row, value in ((mine, split.mine), (theirs, split.theirs)):
            text = "–" if value is None else self.score.format(value).removesuffix(self.score.unit)
            painter.text(row, text.strip(), theme.FIGURE, align="center")
        if split.gained is not None:
            color = lead_color(self.score, split.gained)
            painter.text(change, lead_text(self.score, split.gained), theme.FIGURE, color, "center")

    @property
    def where_lost(self) -> str:
        outcome, worst = self.verdict.outcome, costliest(self.splits)
        ending = "" if outcome.success else f"Your round ended after {outcome.seconds:.1f} s. "
        if worst is None:
            return ending or "You lost nothing in any split."
        start = self.splits[worst - 1].name if worst else "the start"
        lost = self.score.format(-(self.splits[worst].gained or 0))
        return f"{ending}You lost most, {lost}, between {start} and {self.splits[worst].name}."
